/* The PP's loader: it holds the code against the rules, and against the facts reported with it. */
#include "run/mali/pp.h"
#include "target/mali/pp/rules.h"

void pp_fault(const pp_code *code, uint32_t number, const char *problem)
{
    fail_at(code->ctx, NO_LOC, "PP instruction %u: %s", number, problem);
}

static bool is_outside_stack(const pp_address *address, const mali_binary *binary)
{
    int first = address->offset * (int)address->lanes;
    return !address->is_indexed && (first >= 0 || first < -4 * (int)binary->stack_slots);
}

static const char *check_against_facts(const pp_instr *instr, const mali_binary *binary)
{
    if (pp_has(instr, PP_BRANCH) && instr->branch.discards && !binary->discards)
        return "it discards, and the driver was not told";
    if (pp_has(instr, PP_STORE) && instr->store.kind != PP_STORE_STACK)
        return "framebuffer reads are not simulated";
    if (pp_has(instr, PP_STORE) && is_outside_stack(&instr->store.address, binary))
        return "it stores outside the declared stack";
    if (pp_has(instr, PP_LOAD) && instr->load.from_stack &&
        is_outside_stack(&instr->load.address, binary))
        return "it loads outside the declared stack";
    return NULL;
}

static bool falls_through(const pp_instr *instr)
{
    if (instr->stops)
        return false;
    return !pp_has(instr, PP_BRANCH) ||
           (!instr->branch.discards && instr->branch.condition != PP_ALWAYS);
}

static void prepare_step(pp_code *code, const pp_instr *instr, pp_step *step)
{
    step->instr = *instr;
    for (unsigned i = 0; i < 8; i++) {
        float value = half_from_bits(instr->constants[i / 4][i % 4]);
        step->constants[i / 4].lanes[i % 4] = round_to_half(value);
    }
    for (pp_field field = PP_VMUL; field <= PP_SADD; field++)
        step->lanes_used[field] = pp_lanes_used(instr, field);

    code->takes_derivatives |=
        pp_takes_derivative(instr, PP_VADD) || pp_takes_derivative(instr, PP_SADD);
    code->reads_position |=
        instr->varying.source == PP_FROM_FRAG_COORD || instr->varying.source == PP_FROM_POINT_COORD;
    if (pp_has(instr, PP_SAMPLER) && !instr->sampler.lod_is_explicit)
        code->implicit_lookups |=
            instr->sampler.is_indexed ? BIT(PP_SAMPLER_COUNT) - 1 : BIT(instr->sampler.number);
}

static void check_facts(context *ctx, const mali_binary *binary, const pp_instr *first)
{
    if (binary->first_length != pp_length(first->fields))
        fail_at(ctx, NO_LOC, "the first PP instruction is not of the declared length");
    if (binary->stack_slots > MALI_MAX_STACK_SLOTS)
        fail_at(ctx, NO_LOC, "the PP's stack is larger than its addresses reach");
    if (binary->color_register < 0 || binary->color_register >= PP_REGISTER_COUNT ||
        binary->depth_register < MALI_NO_REGISTER || binary->depth_register >= PP_REGISTER_COUNT ||
        binary->depth_register == binary->color_register)
        fail_at(ctx, NO_LOC, "the PP's outputs are not in different registers from 0 to %d",
                PP_REGISTER_COUNT - 1);
}

pp_code pp_load_code(context *ctx, const mali_binary *binary, mali_options options)
{
    pp_program decoded = pp_decode_program(&ctx->memory, binary->pp_words, binary->pp_word_count);
    pp_code code = {.ctx = ctx, .count = decoded.instrs.count, .is_wide = options.is_wide};
    if (decoded.problem)
        pp_fault(&code, decoded.problem_number, decoded.problem);
    if (code.count == 0)
        fail_at(ctx, NO_LOC, "the PP has no code");
    if (falls_through(&VEC_LAST(&decoded.instrs)))
        pp_fault(&code, code.count - 1, "execution runs off the end");
    if (decoded.omits_prefetch && !options.allows_unproven)
        fail_at(ctx, NO_LOC, "PP code: unproven: an instruction without the prefetch bit");
    check_facts(ctx, binary, &decoded.instrs.items[0]);

    pp_step *steps = ARENA_ARRAY(&ctx->memory, pp_step, code.count);
    for (uint32_t i = 0; i < code.count; i++) {
        const pp_instr *instr = &decoded.instrs.items[i];
        const char *problem = pp_broken_rule(instr);
        if (!problem)
            problem = check_against_facts(instr, binary);
        if (problem)
            pp_fault(&code, i, problem);

        uint32_t unproven = pp_unproven_features(instr);
        if (unproven && !options.allows_unproven)
            fail_at(ctx, NO_LOC, "PP instruction %u: unproven: %s", i,
                    pp_unproven_name(lowest_bit(unproven)));
        prepare_step(&code, instr, &steps[i]);
    }
    code.steps = steps;
    code.stack_slots = binary->stack_slots;
    code.stacks = ARENA_ARRAY(&ctx->memory, mali_row, QUAD_PIXELS * code.stack_slots);
    return code;
}
