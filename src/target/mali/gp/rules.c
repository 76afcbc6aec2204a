#include "target/mali/gp/rules.h"

static bool takes_both_multipliers(gp_mul_op op)
{
    return op == GP_SELECT || op == GP_COMPLEX1;
}

bool gp_unit_is_busy(const gp_instr *instr, gp_unit unit)
{
    switch (unit) {
    case GP_UNIT_ADD0:
    case GP_UNIT_ADD1:
        return instr->add[unit - GP_UNIT_ADD0].a != GP_NONE;
    case GP_UNIT_MUL0:
        return instr->mul[0].a != GP_NONE;
    case GP_UNIT_MUL1:
        return instr->mul[1].a != GP_NONE && !takes_both_multipliers(instr->mul_op);
    case GP_UNIT_PASS:
        return instr->pass != GP_NONE;
    case GP_UNIT_COMPLEX:
        return instr->complex_op != GP_COMPLEX_IDLE && instr->complex_op < GP_SET_ADDRESS0;
    default:
        return false;
    }
}

static const char *check_adders(const gp_instr *instr)
{
    for (unsigned i = 0; i < 2; i++) {
        const gp_adder *adder = &instr->add[i];
        if (adder->a == GP_NONE)
            continue;
        if (adder->b == GP_IDENTITY && instr->add_op != GP_ADD)
            return "the identity is operand B of something other than an add";
        if (adder->b == GP_NONE && instr->add_op != GP_FLOOR && instr->add_op != GP_SIGN)
            return "an adder lacks operand B";
    }
    return NULL;
}

static const char *check_multipliers(const gp_instr *instr)
{
    gp_mul_op op = instr->mul_op;
    for (unsigned i = 0; i < 2; i++) {
        const gp_multiplier *multiplier = &instr->mul[i];
        bool is_special = takes_both_multipliers(op) || (op == GP_COMPLEX2 && i == 0);
        if (multiplier->a == GP_NONE && !is_special)
            continue;
        if (is_special && multiplier->negates)
            return "a select or a complex step is negated";
        if (is_special && multiplier->b == GP_IDENTITY)
            return "the identity is operand B of something other than a mul";

        bool takes_b = op != GP_SELECT || i == 0;
        if (multiplier->a == GP_NONE || takes_b != (multiplier->b != GP_NONE))
            return "a multiplier has the wrong number of operands";
    }
    return NULL;
}

static const char *check_stores(const gp_instr *instr)
{
    for (unsigned lane = 0; lane < 4; lane++) {
        gp_unit unit = instr->stored[lane];
        const gp_store *store = &instr->store[lane / 2];
        if (store->to_memory && (store->to_output || store->row != 0 || instr->branches))
            return "a memory store has a row, an output bit or a branch";
        if (unit != GP_UNIT_NONE && !gp_unit_is_busy(instr, unit))
            return "a store takes a unit that gives no result";
        if (unit == GP_UNIT_MUL0 && instr->mul_op == GP_COMPLEX1)
            return "a store takes complex1, which is not ready";
    }
    return NULL;
}

const char *gp_broken_rule(const gp_instr *instr)
{
    if (instr->load_row >= GP_MEMORY_ROWS)
        return "a load is past the end of memory";
    if (instr->complex_op != GP_COMPLEX_IDLE && instr->complex == GP_NONE)
        return "the complex unit lacks its operand";
    if (instr->branches && (instr->pass == GP_NONE || instr->pass_op != GP_PASS_MOVE))
        return "the pass unit does not move the branch's condition";

    const char *problem = check_adders(instr);
    if (!problem)
        problem = check_multipliers(instr);
    return problem ? problem : check_stores(instr);
}
