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
        if (*token < RULE_X && operand.def->op != *token)
            return NULL;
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

static uint64_t float_traits(double number)
{
    if (number == 0)
        return signbit(number) ? RULE_TRAIT(RULE_MINUS_ZERO) : RULE_TRAIT(RULE_ZERO);
    uint64_t traits = 0;
    for (unsigned leaf = RULE_HALF; leaf <= RULE_FOUR; leaf++)
        traits |= number == literal_values[leaf - RULE_ZERO] ? RULE_TRAIT(leaf) : 0;
    return traits;
}

static uint64_t constant_traits(ir_value value)
{
    uint64_t traits = RULE_TRAIT(RULE_K) | RULE_TRAIT(RULE_L);
    if (!ir_is_splat(value))
        return traits;
    if (ir_kind_is_float(ir_kind_of(value)))
        return traits | float_traits(ir_constant_float(value, 0));

    uint64_t bits = ir_constant_bits(value, 0);
    if (bits == low_bits(ir_kind_bits(ir_kind_of(value))))
        traits |= RULE_TRAIT(RULE_MINUS_ONE);
    static const uint8_t small[] = {RULE_ZERO, RULE_ONE, RULE_TWO, RULE_THREE, RULE_FOUR};
    return bits < COUNT_OF(small) ? traits | RULE_TRAIT(small[bits]) : traits;
}

static uint64_t operand_traits(const ir_instr *instr)
{
    uint64_t traits = 0;
    const ir_instr *previous = NULL;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        const ir_instr *def = instr->sources[i].def;
        if (def->op == OP_constant)
            traits |= constant_traits(instr->sources[i]);
        else if (def->op == OP_undef)
            traits |= RULE_TRAIT(RULE_UNDEF);
        else
            traits |= RULE_OPCODE_TRAIT(def->op);
        traits |= def == previous ? RULE_TRAIT_TWINS : 0;
        previous = def;
    }

    /* The first two may have changed places. */
    bool are_ends_twins = instr->source_count == 3 && instr->sources[0].def == previous;
    return traits | (are_ends_twins ? RULE_TRAIT_TWINS : 0);
}

/* An outer swizzle may pick any lanes of an inner constant, so that may be any literal. */
static uint64_t inner_traits(const ir_instr *instr)
{
    const uint64_t any_literal = RULE_TRAIT_TWINS - RULE_TRAIT(RULE_K);
    uint64_t traits = 0;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        const ir_instr *operand = instr->sources[i].def;
        for (uint32_t j = 0; ir_has(operand, IR_OP_LANEWISE) && j < operand->source_count; j++) {
            const ir_instr *inner = operand->sources[j].def;
            traits |= ir_has(inner, IR_OP_FLOATS) ? any_literal : RULE_OPCODE_TRAIT(inner->op);
            for (uint32_t k = 0; k < instr->source_count; k++)
                traits |= instr->sources[k].def == inner ? RULE_TRAIT_NESTED : 0;
        }
    }
    return traits;
}

ir_value apply_rules(ir_builder *b, ir_instr *instr, uint64_t mask)
{
    const rule_set *set = &rule_sets[instr->op];
    if (set->count == 0)
        return IR_NONE;

    uint64_t lacking = ~operand_traits(instr);
    uint64_t inner_lacking = 0; /* found on demand */
    for (const rule *candidate = set->rules; candidate < set->rules + set->count; candidate++) {
        if (candidate->needs & lacking)
            continue;
        if (candidate->inner_needs && !inner_lacking)
            inner_lacking = ~inner_traits(instr);
        if (candidate->inner_needs & inner_lacking)
            continue;
        ir_value result = apply_rule(b, candidate, instr, mask);
        if (result.def)
            return result;
    }
    return IR_NONE;
}
