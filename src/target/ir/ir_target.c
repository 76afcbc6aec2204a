#include "target/ir/ir_target.h"

#include "ir/text.h"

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
                (uint32_t)MIN(statistics->unrolled_instructions + times, UINT32_MAX);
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
    .emit = emit,
};
