#include "target/mali/gp/lower.h"

#include "ir/clone.h"
#include "pass/expand/expand.h"
#include "target/mali/gp/isa.h"

enum {
    EXPANSIONS = EXPAND_FMOD | EXPAND_FPOW | EXPAND_FLRP | EXPAND_FFMA | EXPAND_FROUND |
                 EXPAND_FSIN_FCOS | EXPAND_FASIN_FACOS | EXPAND_FATAN | EXPAND_FATAN2,

    /* For each element, selects take an instruction a lane; branches about four, and one more for
     * every four lanes. */
    LANES_THAT_MERIT_BRANCHES = 6,

    /* Up to here, selects are no longer than waiting for memory. */
    SCALARS_IN_REGISTERS = 12,
};

typedef struct survey {
    unsigned kinds; /* a bit for each that some value has */
    bool has_indexed_input;
    uint32_t scratch_rows;
    const ir_instr *indexed_uniform; /* the one that reaches furthest */
    const ir_instr *large_local;     /* an access to one that scratch memory would hold */
} survey;

static void survey_access(survey *found, const ir_instr *instr)
{
    bool is_indexed = ir_io_index(instr).def != NULL;
    found->has_indexed_input |= instr->op == OP_load_input && is_indexed;
    if (instr->op == OP_load_scratch || instr->op == OP_store_scratch)
        found->scratch_rows = MAX(found->scratch_rows, instr->io.slot + instr->io.slot_count);
    if (instr->op == OP_load_uniform && is_indexed &&
        (!found->indexed_uniform || instr->io.slot_count > found->indexed_uniform->io.slot_count))
        found->indexed_uniform = instr;
}

static survey take_survey(const ir_function *function)
{
    survey found = {0};
    IR_FOR_EACH(instr, function) {
        found.kinds |= BIT(instr->kind);
        for (uint32_t i = 0; i < instr->source_count; i++)
            found.kinds |= BIT(instr->sources[i].def->kind);
        if (ir_ops[instr->op].payload == IR_PAYLOAD_IO)
            survey_access(&found, instr);
        if (instr->op == OP_deref && !ir_is_constant(instr->sources[1]) &&
            instr->ref.variable->type->scalars > SCALARS_IN_REGISTERS)
            found.large_local = instr;
    }
    return found;
}

static void lower_locals(ir_shader *shader, const target_options *options)
{
    if (options->mali_unproven)
        run_pass_with(shader, PASS_locals_to_scratch, (pass_args){.limit = SCALARS_IN_REGISTERS});
    run_pass(shader, PASS_expand_local_indexing);
    run_pass(shader, PASS_variables_to_ssa);
    if (options->optimizes)
        optimize_shader(shader, &options->target->styles[IR_STAGE_VERTEX]);
}

/* Most shaders need none of these passes. Splitting into lanes is left to the translation. */
gp_lowering gp_lower(ir_shader *shader, const target_options *options)
{
    survey found = take_survey(shader->entry);
    const ir_instr *costly = found.indexed_uniform ? found.indexed_uniform : found.large_local;
    gp_lowering result = {.has_costly_index = costly && !options->mali_unproven,
                          .costly_index = costly ? costly->loc : NO_LOC};
    if (found.kinds & BIT(IR_REF)) {
        lower_locals(shader, options);
        found = take_survey(shader->entry);
    }
    result.scratch_rows = found.scratch_rows;

    uint64_t indexed = (found.has_indexed_input ? INDEXED_INPUTS : 0) |
                       (found.indexed_uniform && !options->mali_unproven ? INDEXED_UNIFORMS : 0);
    if (indexed)
        run_pass_with(shader, PASS_expand_slot_indexing,
                      (pass_args){.mask = indexed, .limit = LANES_THAT_MERIT_BRANCHES});
    if (found.kinds & BIT(IR_I32))
        run_pass(shader, PASS_integers_to_floats);
    run_pass_with(shader, PASS_expand_arithmetic, (pass_args){.mask = EXPANSIONS});
    if (found.kinds & (BIT(IR_B1) | BIT(IR_I32)))
        run_pass(shader, PASS_booleans_to_floats);
    return result;
}

uint32_t gp_count_loops_to_unroll(const ir_function *function)
{
    uint32_t count = 0;
    IR_FOR_EACH(instr, function)
        count += instr->op == OP_loop && instr->construct->trip_count > 0;
    return count;
}

void gp_unroll_copy(ir_shader *shader, const ir_function *original, const target_options *options,
                    uint32_t limit)
{
    shader->functions.count = 0;
    ir_function *copy = shader->entry = ir_add_function(shader, original->name);
    copy->loc = original->loc;
    for (uint32_t i = 0; i < original->locals.count; i++)
        VEC_PUSH(&shader->ctx->memory, &copy->locals, original->locals.items[i]);
    ir_builder b = ir_build_at_end(copy);
    ir_cloner cloner = {.builder = &b,
                        .values = ARENA_ARRAY(&shader->ctx->scratch, ir_value, original->id_count)};
    ir_clone(&cloner, original->begin.next, original->end.previous);

    optimize_style style = options->target->styles[IR_STAGE_VERTEX];
    style.unroll_limit = limit;
    optimize_shader(shader, &style);
}
