/* The matcher of algebraic rules. Declared in rules.h. */
#include "pass/optimize/rules.h"

#include <math.h>

_Static_assert((int)IR_OP_COUNT <= (int)RULE_X, "opcodes and leaves share a byte");

typedef struct match {
    const rule *candidate;
    ir_value bound[RULE_VARIABLE_COUNT];
    unsigned swaps;           /* a bit for each commuting opcode: take its operands in reverse */
    unsigned commuting_count; /* how many of those have been met */
} match;

static const double literal_values[] = {0.0, -0.0, 0.5, 1, -1, 2, 3, 4};

uint64_t rule_literal_bits(rule_leaf leaf, ir_kind kind)
{
    double value = literal_values[leaf - RULE_ZERO];
    if (ir_kind_is_float(kind))
        return ir_encode_float(kind, value);
    return (uint64_t)(int64_t)value & low_bits(ir_kind_bits(kind));
}

static bool match_leaf(match *state, rule_leaf leaf, ir_value value)
{
    if (leaf == RULE_UNDEF)
        return value.def->op == OP_undef;
    if (leaf >= RULE_K && !ir_is_constant(value))
        return false;

    if (leaf >= RULE_ZERO) {
        uint64_t bits = rule_literal_bits(leaf, ir_kind_of(value));
        for (unsigned i = 0; i < value.lanes; i++) {
            if (ir_constant_bits(value, i) != bits)
                return false;
        }
        return true;
    }

    ir_value *bound = &state->bound[leaf - RULE_X];
    if (!bound->def)
        *bound = value;
    return ir_same_value(*bound, value);
}

/* Returns the token after the expression, or null. */
static const uint8_t *match_expression(match *state, const uint8_t *token, ir_value value)
{
    if (*token >= RULE_X)
        return match_leaf(state, *token, value) ? token + 1 : NULL;

    const ir_instr *def = value.def;
    if (def->op != *token++ ||
        ((def->flags & IR_EXACT) && (state->candidate->conditions & RULE_INEXACT)))
        return NULL;

    unsigned swap = ir_has(def, IR_OP_COMMUTES) ? state->swaps >> state->commuting_count++ & 1 : 0;
    for (uint32_t i = 0; token && i < def->source_count; i++) {
        ir_value operand = def->sources[i < 2 ? i ^ swap : i];
        token = match_expression(state, token, ir_swizzle(operand, value.lanes, value.swizzle));
    }
    return token;
}

static bool is_normal(double value, ir_kind kind, uint64_t mask)
{
    bool is_narrow = kind == IR_F16 || (mask & SIMPLIFY_NARROW_FLOATS);
    double smallest = is_narrow ? 0x1p-14 : 0x1p-126;
    return fabs(value) >= smallest && fabs(value) <= 1 / smallest;
}

static bool constants_qualify(const match *state, unsigned lane, uint64_t mask)
{
    unsigned conditions = state->candidate->conditions;
    ir_value first = state->bound[RULE_K - RULE_X];
    double k = ir_constant_float(first, lane);
    if (conditions & RULE_K_IS_POWER_OF_TWO) {
        int exponent;
        return is_normal(k, ir_kind_of(first), mask) && frexp(fabs(k), &exponent) == 0.5;
    }

    double l = ir_constant_float(state->bound[RULE_L - RULE_X], lane);
    if (conditions & RULE_PRODUCT_IS_NORMAL)
        return k == 0 || l == 0 || is_normal(k * l, ir_kind_of(first), mask);
    return fabs(k) < 512 && fabs(l) < 512;
}

static bool meets_conditions(const match *state, const ir_instr *instr, uint64_t mask)
{
    unsigned conditions = state->candidate->conditions;
    if (((conditions & RULE_OF_FLOATS) && !ir_kind_is_float(instr->kind)) ||
        ((conditions & RULE_OF_BOOLS) && instr->kind != IR_B1) ||
        ((conditions & RULE_X_IS_BOOL) && ir_kind_of(state->bound[0]) != IR_B1) ||
        ((conditions & RULE_KEEPS_KIND) && ir_kind_of(state->bound[0]) != instr->kind))
        return false;

    if (conditions & (RULE_K_IS_POWER_OF_TWO | RULE_PRODUCT_IS_NORMAL | RULE_ADDENDS_ARE_SMALL)) {
        for (unsigned lane = 0; lane < instr->lanes; lane++) {
            if (!constants_qualify(state, lane, mask))
                return false;
        }
    }
    return true;
}

static unsigned expression_length(const uint8_t *tokens)
{
    unsigned length = 0;
    for (unsigned open = 1; open > 0; open--) {
        uint8_t token = tokens[length++];
        open += token < RULE_X ? ir_ops[token].arity : 0;
    }
    return length;
}

static bool brings_new_opcode(const rule *candidate)
{
    unsigned from_length = expression_length(candidate->from);
    for (unsigned i = expression_length(candidate->to); i-- > 0;) {
        uint8_t token = candidate->to[i];
        if (token < RULE_X && token != OP_fneg && !memchr(candidate->from, token, from_length))
            return true;
    }
    return false;
}

/* `kind` is what the expression's place requires, for those that cannot tell by themselves. */
static ir_value build(ir_builder *b, const match *state, const uint8_t **tokens, ir_kind kind)
{
    uint8_t token = *(*tokens)++;
    if (token >= RULE_ZERO) {
        uint64_t bits = rule_literal_bits(token, kind);
        return ir_constant(b->shader, kind, 1, &bits);
    }
    if (token >= RULE_X)
        return state->bound[token - RULE_X];

    /* A literal that is compared stands second, and takes the kind of the first operand. */
    ir_value operands[IR_MAX_OPERANDS];
    char result_letter = ir_ops[token].signature[0];
    for (unsigned i = 0; i < ir_ops[token].arity; i++) {
        bool follows_first = i > 0 && ir_source_letter(token, i) != result_letter;
        operands[i] = build(b, state, tokens, follows_first ? ir_kind_of(operands[0]) : kind);
    }
    bool converts =
        token == OP_b2f || token == OP_b2i || token == OP_as_float || token == OP_as_integer;
    return ir_arithmetic(b, token, converts ? kind : IR_NO_VALUE, operands);
}

ir_value apply_rule(ir_builder *b, const rule *candidate, ir_instr *instr, uint64_t mask)
{
    ir_value root = ir_result(instr);

    unsigned order_count = 1;
    for (unsigned swaps = 0; swaps < order_count; swaps++) {
        match state = {.candidate = candidate, .swaps = swaps};
        bool matches = match_expression(&state, candidate->from, root) != NULL;
        order_count = MAX(order_count, 1U << state.commuting_count);
        if (!matches || !meets_conditions(&state, instr, mask))
            continue;
        if ((mask & SIMPLIFY_LOWERED) && brings_new_opcode(candidate))
            break;

        const uint8_t *tokens = candidate->to;
        ir_value result = build(b, &state, &tokens, instr->kind);
        return result.lanes == instr->lanes ? result : ir_splat(result, instr->lanes);
    }
    return IR_NONE;
}

/* The token that says most about an operand: its opcode, or the leaf that it is. */
static uint8_t classify(ir_value value)
{
    if (!ir_is_constant(value))
        return value.def->op == OP_undef ? RULE_UNDEF : value.def->op;
    if (!ir_same_value(value, ir_splat(value, value.lanes)) || !ir_kind_is_float(ir_kind_of(value)))
        return RULE_L; /* it may be any literal */

    double number = ir_constant_float(value, 0);
    for (unsigned i = 0; i < COUNT_OF(literal_values); i++) {
        if (number == literal_values[i] && !signbit(number) == !signbit(literal_values[i]))
            return (uint8_t)(RULE_ZERO + i);
    }
    return RULE_K;
}

static bool is_any_value(uint8_t token)
{
    return token >= RULE_X && token < RULE_K;
}

static bool admits(uint8_t token, uint8_t operand)
{
    if (token == operand || is_any_value(token))
        return true;
    if (token == RULE_K || token == RULE_L)
        return operand >= RULE_K && operand != RULE_UNDEF;
    return token >= RULE_ZERO && operand == RULE_L;
}

/* Nearly all rules fail on their first two operands, which can be seen without the matcher. */
static bool may_match(const rule *candidate, const ir_instr *instr, uint8_t first, uint8_t second)
{
    const uint8_t *operands = candidate->from + 1;
    bool commutes = ir_has(instr, IR_OP_COMMUTES);
    if (!admits(operands[0], first) && !(commutes && admits(operands[0], second)))
        return false;
    if (instr->source_count == 1)
        return true;

    uint8_t next = operands[expression_length(operands)];
    if (is_any_value(next) && next == operands[0])
        return instr->sources[0].def == instr->sources[1].def;
    return admits(next, second) || (commutes && admits(next, first));
}

/* Quicker still: an opcode that a rule names first must be that of some operand, and a constant
 * that it names after a variable needs some operand to be one. */
static bool lacks_first_need(const rule *candidate, uint8_t first, uint8_t second)
{
    uint8_t token = candidate->from[1];
    if (token < RULE_X)
        return token != first && token != second;
    return candidate->from[2] >= RULE_K && first < RULE_K && second < RULE_K;
}

ir_value apply_rules(ir_builder *b, ir_instr *instr, uint64_t mask)
{
    const rule_set *set = &rule_sets[instr->op];
    if (set->count == 0)
        return IR_NONE;

    uint8_t first = classify(instr->sources[0]);
    uint8_t second = instr->source_count > 1 ? classify(instr->sources[1]) : first;
    for (uint32_t i = 0; i < set->count; i++) {
        if (lacks_first_need(&set->rules[i], first, second) ||
            !may_match(&set->rules[i], instr, first, second))
            continue;
        ir_value result = apply_rule(b, &set->rules[i], instr, mask);
        if (result.def)
            return result;
    }
    return IR_NONE;
}
