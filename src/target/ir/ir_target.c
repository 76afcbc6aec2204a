#include "target/ir/ir_target.h"

#include "ir/text.h"
#include "link/link.h"
#include "pass/pass.h"

static bool has_colors(const ir_shader *shader)
{
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        ir_builtin builtin = shader->variables.items[i]->qualifiers.builtin;
        if (builtin >= IR_BUILTIN_COLOR && builtin <= IR_BUILTIN_BACK_SECONDARY_COLOR)
            return true;
    }
    return false;
}

/* A stage that the key does not concern is left as it is, even if it is not normalised. */
static void prepare(program *linked, const target_options *options)
{
    const draw_key *key = &options->key;
    pass_args keyed = {.key = key};
    bool is_last_vertex_stage = true;
    for (ir_stage stage = IR_STAGE_COMPUTE; stage-- > 0;) {
        ir_shader *shader = linked->stages[stage];
        if (shader && stage == IR_STAGE_FRAGMENT) {
            if (!options->optimizes && (key->is_two_sided || key->clamps_fragment_color))
                normalize_shader(shader);
            run_pass_with(shader, PASS_lower_two_sided_color, keyed);
            run_pass_with(shader, PASS_lower_shade_model, keyed);
            run_pass_with(shader, PASS_lower_color_clamp, keyed);
        } else if (shader && is_last_vertex_stage) {
            is_last_vertex_stage = false;
            if (!key->clip_planes && !(key->clamps_vertex_color && has_colors(shader)))
                continue;
            if (!options->optimizes)
                normalize_shader(shader);
            run_pass_with(shader, PASS_lower_color_clamp, keyed);
            run_pass_with(shader, PASS_lower_clip_planes, keyed);
        }
    }
    link_list_symbols(linked);
}

static void count_function(ir_function *function, stage_statistics *statistics)
{
    VEC(uint64_t) repeats = {0};
    arena *scratch = &function->shader->ctx->scratch;
    arena_mark mark = arena_save(scratch);
    VEC_PUSH(scratch, &repeats, 1);

    IR_FOR_EACH(instr, function) {
        uint64_t times = VEC_LAST(&repeats);
        if (instr->op == OP_loop) {
            statistics->loops++;
            times *= MAX(instr->construct->trip_count, 1);
            VEC_PUSH(scratch, &repeats, MIN(times, UINT32_MAX));
        } else if (instr->op == OP_end_loop) {
            repeats.count--;
        } else if (!ir_ends_region(instr)) {
            statistics->instructions++;
            statistics->unrolled_instructions =
                saturate_u32(statistics->unrolled_instructions + times);
        }
    }
    arena_restore(scratch, mark);
}

static void emit(program *linked, const target_options *options, target_output *output)
{
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const ir_shader *shader = linked->stages[stage];
        if (!shader)
            continue;

        stage_statistics statistics = {.stage = stage};
        for (uint32_t i = 0; i < shader->functions.count; i++)
            count_function(shader->functions.items[i], &statistics);
        VEC_PUSH(&linked->ctx->memory, &output->statistics, statistics);
        if (options->wants_listing)
            ir_print(shader, &output->listing);
    }
}

#define STYLE                                                                                      \
    {                                                                                              \
        .unroll_limit = 512, .flatten_limit = 8                                                    \
    }

const target ir_target = {
    .name = "ir",
    .takes_raw_ir = true,
    .is_text = true,
    .styles = {STYLE, STYLE, STYLE, STYLE, STYLE, STYLE},
    .prepare = prepare,
    .emit = emit,
};
