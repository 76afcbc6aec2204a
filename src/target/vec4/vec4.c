/* The vec4 targets from end to end. */
#include "ir/text.h"
#include "link/link.h"
#include "target/vec4/backend.h"

void vec4_refuse(const backend *be, source_loc loc, const char *what)
{
    const char *dialect = speaks(be, VEC4_TGSI) ? "TGSI" : "Mesa IR";
    if (speaks(be, VEC4_ARB))
        dialect =
            arena_printf(&be->ctx->memory, "an ARB %s program", ir_stage_name(be->shader->stage));
    error_at(be->ctx, loc != NO_LOC ? loc : be->shader->loc, "%s cannot express %s", dialect, what);
    context_refuse(be->ctx);
}

static void prepare(program *linked, const target_options *options)
{
    pass_args keyed = {.key = &options->key};
    bool is_last_vertex_stage = true;
    for (ir_stage stage = IR_STAGE_COMPUTE; stage-- > 0;) {
        ir_shader *shader = linked->stages[stage];
        if (!shader)
            continue;
        if (stage == IR_STAGE_FRAGMENT) {
            run_pass_with(shader, PASS_lower_two_sided_color, keyed);
            run_pass_with(shader, PASS_lower_shade_model, keyed);
            run_pass_with(shader, PASS_lower_color_clamp, keyed);
        } else if (is_last_vertex_stage) {
            is_last_vertex_stage = false;
            run_pass_with(shader, PASS_lower_color_clamp, keyed);
            run_pass_with(shader, PASS_lower_clip_planes, keyed);
        }
        if (run_pass_with(shader, PASS_io_to_temporaries, (pass_args){.mask = BIT(IR_MODE_OUTPUT)}))
            run_pass(shader, PASS_variables_to_ssa);
    }
    link_list_symbols(linked);
}

static vec4_dialect dialect_of(const target *chosen, ir_stage stage)
{
    if (chosen == &vec4_arb_target)
        return stage == IR_STAGE_VERTEX ? VEC4_ARB_VERTEX : VEC4_ARB_FRAGMENT;
    return chosen == &vec4_tgsi_target ? VEC4_TGSI : VEC4_MESA;
}

static stage_statistics count_statistics(const backend *be, const buffer *text)
{
    stage_statistics counted = {
        .stage = be->shader->stage,
        .instructions = be->code->instrs.count,
        .unrolled_instructions = be->unrolled_instructions,
        .code_bytes = text->bytes.count,
        .registers = be->register_counts[VEC4_FILE_TEMP],
    };
    for (uint32_t i = 0; i < be->code->instrs.count; i++)
        counted.loops += be->code->instrs.items[i].op == VEC4_BGNLOOP;
    return counted;
}

static void dump(const backend *be, unsigned kind, const char *moment)
{
    if (!(be->options->dumps & kind))
        return;
    buffer_printf(be->options->dump, "# The %s shader, %s\n", ir_stage_name(be->shader->stage),
                  moment);
    if (kind == DUMP_LOWERED)
        ir_print(be->shader, be->options->dump);
    else
        vec4_write_tgsi(be->code, be->options->dump);
    buffer_putc(be->options->dump, '\n');
}

static void compile_stage(backend *be, target_output *output)
{
    ir_stage stage = be->shader->stage;
    be->stage->dialect = dialect_of(be->options->target, stage);
    be->stage->code = be->code = ARENA_NEW(&be->ctx->memory, vec4_program);
    be->code->stage = stage;
    be->code->loc = be->shader->loc;
    vec4_properties_from_ir(be->shader, be->code->properties);
    if (!speaks(be, VEC4_TGSI) && stage != IR_STAGE_VERTEX && stage != IR_STAGE_FRAGMENT)
        vec4_refuse(be, NO_LOC,
                    arena_printf(&be->ctx->memory, "a %s shader", ir_stage_name(stage)));

    arena_mark mark = arena_save(&be->ctx->scratch);
    vec4_legalize(be);
    dump(be, DUMP_LOWERED, "lowered");
    vec4_select(be);
    dump(be, DUMP_NODES, "with a temporary for each value");
    vec4_allocate(be);

    if (speaks(be, VEC4_TGSI))
        vec4_write_tgsi(be->code, &output->listing);
    else if (speaks(be, VEC4_MESA))
        vec4_write_mesa(be, &output->listing);
    else
        vec4_write_arb(be, &output->listing);
    be->stage->text = buffer_string(&output->listing);
    output->label = ir_stage_extension(stage);
    VEC_PUSH(&be->ctx->memory, &output->statistics, count_statistics(be, &output->listing));
    if (output->reflection)
        vec4_reflect(be, output->reflection);
    arena_restore(&be->ctx->scratch, mark);
}

static void emit(program *linked, const target_options *options, target_output *output)
{
    vec4_output *details = ARENA_NEW(&linked->ctx->memory, vec4_output);
    output->details = details;
    backend shared = {.ctx = linked->ctx, .linked = linked, .options = options};
    vec4_number_varyings(&shared);

    target_output *last = NULL;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (!linked->stages[stage])
            continue;
        backend be = shared;
        be.shader = linked->stages[stage];
        be.stage = &details->stages[stage];
        last = last ? add_target_output(linked->ctx, options, last) : output;
        compile_stage(&be, last);
    }
}

/* clang-format off */
#define STYLES(...) \
    {{__VA_ARGS__}, {__VA_ARGS__}, {__VA_ARGS__}, {__VA_ARGS__}, {__VA_ARGS__}, {__VA_ARGS__}}
/* clang-format on */

const target vec4_mesa_target = {
    .name = "vec4",
    .is_text = true,
    .styles = STYLES(.unroll_limit = 1024, .flatten_limit = 8),
    .prepare = prepare,
    .emit = emit,
};

const target vec4_tgsi_target = {
    .name = "tgsi",
    .is_text = true,
    .styles = STYLES(.unroll_limit = 4096, .flatten_limit = 16),
    .prepare = prepare,
    .emit = emit,
};

const target vec4_arb_target = {
    .name = "arb",
    .is_text = true,
    .styles = STYLES(.unroll_limit = 1 << 16, .flatten_limit = UINT32_MAX - 1),
    .prepare = prepare,
    .emit = emit,
};
