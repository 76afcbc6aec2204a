/* The Mali target from end to end. */
#include "ir/text.h"
#include "link/link.h"
#include "target/mali/backend.h"
#include "target/mali/listing.h"
#include "target/mali/mbs.h"
#include "target/mali/steps.h"

static void prepare_vertex(ir_shader *shader, pass_args keyed)
{
    run_pass_with(shader, PASS_lower_clip_planes, keyed);
    run_pass(shader, PASS_lower_viewport);
    run_pass_with(shader, PASS_clamp_point_size, (pass_args){.limit = MALI_MAX_POINT_SIZE});
}

static void prepare_fragment(ir_shader *shader, pass_args keyed)
{
    run_pass_with(shader, PASS_lower_clip_to_discard, keyed);
    run_pass_with(shader, PASS_lower_two_sided_color, keyed);
    run_pass_with(shader, PASS_lower_shade_model, keyed);
    run_pass_with(shader, PASS_lower_window_origin, keyed);
}

static void prepare(program *linked, const target_options *options)
{
    mali_check_stages(linked);
    pass_args keyed = {.key = &options->key};
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        ir_shader *shader = linked->stages[stage];
        if (!shader)
            continue;
        run_pass_with(shader, PASS_lower_color_clamp, keyed);
        if (stage == IR_STAGE_VERTEX)
            prepare_vertex(shader, keyed);
        else
            prepare_fragment(shader, keyed);
        mali_store_outputs_once(shader);
        if (!options->optimizes)
            optimize_if_it_casts(shader, &options->target->styles[stage]);
    }
    link_list_symbols(linked);
}

static void dump_lowered(const ir_shader *shader, const target_options *options)
{
    if (!(options->dumps & DUMP_LOWERED))
        return;
    buffer_printf(options->dump, "# The %s shader, with its interface lowered\n",
                  ir_stage_name(shader->stage));
    ir_print(shader, options->dump);
    buffer_putc(options->dump, '\n');
}

static void emit(program *linked, const target_options *options, target_output *output)
{
    arena *memory = &linked->ctx->memory;
    mali_program *compiled = ARENA_NEW(memory, mali_program);
    compiled->linked = linked;
    mali_lower_interfaces(linked, options, compiled);

    ir_shader *vertex = linked->stages[IR_STAGE_VERTEX];
    if (vertex) {
        mali_gp_code *code = ARENA_NEW(memory, mali_gp_code);
        dump_lowered(vertex, options);
        gp_compile(vertex, compiled, options, code);
        compiled->gp = code;
        VEC_PUSH(memory, &output->statistics, code->statistics);
    }
    ir_shader *fragment = linked->stages[IR_STAGE_FRAGMENT];
    if (fragment) {
        mali_pp_code *code = ARENA_NEW(memory, mali_pp_code);
        dump_lowered(fragment, options);
        pp_compile(fragment, options, code);
        compiled->pp = code;
        VEC_PUSH(memory, &output->statistics, code->statistics);
    }

    output->details = compiled;
    mbs_write(compiled, &output->binary);
    if (options->wants_listing)
        mali_list_own(linked->ctx, &output->binary, &output->listing);
    if (options->wants_reflection)
        mali_reflect(compiled, options->target, output->reflection);
    if (options->wants_reflection && options->keeps_debug_info)
        mali_map_code(compiled, output->reflection);
}

#define MALI_TARGET(chip)                                                                          \
    {                                                                                              \
        .name = (chip), .styles[IR_STAGE_VERTEX] = {.unroll_limit = 160, .flatten_limit = 32},     \
        .styles[IR_STAGE_FRAGMENT] = {.unroll_limit = 2000,                                        \
                                      .flatten_limit = 8,                                          \
                                      .has_narrow_floats = true},                                  \
        .prepare = prepare, .emit = emit, .disassemble = mali_disassemble,                         \
    }

const target mali_400_target = MALI_TARGET("mali-400");
const target mali_450_target = MALI_TARGET("mali-450");
