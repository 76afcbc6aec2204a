/* Checks each algebraic rule by evaluation: builds its pattern in random kinds, lets the matcher
 * rewrite it, and compares both on edge and random values. An exact rule keeps every bit but those
 * of a NaN. An inexact one stays close on ordinary numbers, and leaves exact instructions alone. */
#include "pass/optimize/rules.h"

#include "ir/validate.h"
#include "random/dice.h"
#include "support/unit.h"

#include <inttypes.h>
#include <math.h>

enum {
    LANES = 2,
    MATCHES_PER_RULE = 48,
    MAX_ATTEMPTS = 50000,
    VALUES_PER_MATCH = 48,
};

typedef struct trial {
    const rule *candidate;
    dice *dice;
    ir_builder b;
    ir_value variables[RULE_VARIABLE_COUNT];
    bool is_condition[RULE_VARIABLE_COUNT]; /* a float there is 0 or 1 */
    uint64_t inputs[RULE_VARIABLE_COUNT][LANES];
    uint64_t undef_bits;
} trial;

static uint64_t edge_float(dice *d, ir_kind kind)
{
    static const double values[] = {0, 0, 1, 1, 0.5, 2, 3, 4, 0.1, 255, 0x1p23, INFINITY, NAN};
    uint64_t infinity = ir_encode_float(kind, INFINITY);
    uint64_t smallest_normal = infinity & (0 - infinity);
    uint64_t one = ir_encode_float(kind, 1);
    const uint64_t neighbours[] = {1, smallest_normal, infinity - 1, one - 1, one + 1};

    uint64_t bits = one_in(d, 3) ? neighbours[roll(d, COUNT_OF(neighbours))]
                                 : ir_encode_float(kind, values[roll(d, COUNT_OF(values))]);
    return bits | (uint64_t)roll(d, 2) << (ir_kind_bits(kind) - 1);
}

static uint64_t random_lane(const trial *t, ir_kind kind)
{
    dice *d = t->dice;
    unsigned width = ir_kind_bits(kind);
    if (ir_kind_is_float(kind) && t->candidate->conditions & RULE_INEXACT) {
        double magnitude = 0.5 + roll(d, 224) / 64.0;
        return ir_encode_float(kind, one_in(d, 2) ? magnitude : -magnitude);
    }
    if (one_in(d, 3))
        return roll_bits(d) & low_bits(width);
    if (ir_kind_is_float(kind))
        return edge_float(d, kind);

    uint64_t corner = one_in(d, 2) ? 0 : one_in(d, 2) ? width : UINT64_C(1) << (width - 1);
    return (corner + roll(d, 5) - 2) & low_bits(width);
}

static ir_kind random_kind(dice *d, char letter)
{
    switch (letter) {
    case 'b':
        return IR_B1;
    case 'n':
        return IR_I32;
    case 'f':
    case 'g':
        return (ir_kind)(IR_F16 + roll(d, 3));
    case 'i':
    case 'j':
        return (ir_kind)(IR_I16 + roll(d, 3));
    default:
        return one_in(d, 3) ? IR_B1 : (ir_kind)(IR_B1 + roll(d, IR_F64));
    }
}

static ir_value build_leaf(trial *t, rule_leaf leaf, ir_kind kind)
{
    if (leaf == RULE_UNDEF)
        return ir_undef(t->b.shader, kind, LANES);
    if (leaf >= RULE_ZERO) {
        uint64_t bits = rule_literal_bits(leaf, kind);
        return ir_splat(ir_constant(t->b.shader, kind, 1, &bits), LANES);
    }

    ir_value *variable = &t->variables[leaf - RULE_X];
    if (!variable->def && leaf < RULE_K)
        *variable = ir_add_parameter(t->b.function, ir_kind_type(kind, LANES));
    if (!variable->def) {
        uint64_t bits[LANES];
        bits[0] = random_lane(t, kind);
        bits[1] = one_in(t->dice, 2) ? bits[0] : random_lane(t, kind);
        *variable = ir_constant(t->b.shader, kind, LANES, bits);
    }
    return *variable;
}

/* IR_NONE if the kinds that were drawn do not fit together. */
static ir_value build_pattern(trial *t, const uint8_t **tokens, ir_kind kind)
{
    uint8_t token = *(*tokens)++;
    if (token >= RULE_X)
        return build_leaf(t, token, kind);

    ir_kind kinds['z' - 'a' + 1] = {0}; /* by letter */
    kinds[ir_ops[token].signature[0] - 'a'] = kind;
    ir_value sources[IR_MAX_OPERANDS];
    for (unsigned i = 0; i < ir_ops[token].arity; i++) {
        char letter = ir_source_letter(token, i);
        if (kinds[letter - 'a'] == IR_NO_VALUE)
            kinds[letter - 'a'] = random_kind(t->dice, letter);
        if (letter == 'c' && **tokens >= RULE_X && **tokens < RULE_UNDEF)
            t->is_condition[**tokens - RULE_X] = true;
        sources[i] = build_pattern(t, tokens, kinds[letter - 'a']);
        if (!sources[i].def)
            return IR_NONE;
    }
    ir_instr *instr = ir_emit(&t->b, token, kind, LANES, sources, ir_ops[token].arity);
    return ir_find_fault(t->b.shader, instr) ? IR_NONE : ir_result(instr);
}

static uint64_t evaluate(const trial *t, ir_value value, unsigned lane)
{
    const ir_instr *def = value.def;
    if (def->op == OP_constant)
        return ir_constant_bits(value, lane);
    if (def->op == OP_undef)
        return t->undef_bits;

    lane = ir_def_lane(value, lane);
    for (unsigned i = 0; i < RULE_VARIABLE_COUNT; i++) {
        if (t->variables[i].def == def)
            return t->inputs[i][lane];
    }
    ir_kind kinds[IR_MAX_OPERANDS] = {0};
    uint64_t operands[IR_MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < def->source_count; i++) {
        kinds[i] = ir_kind_of(def->sources[i]);
        operands[i] = evaluate(t, def->sources[i], lane);
    }
    return ir_evaluate(def->op, def->kind, kinds, operands);
}

static bool results_agree(const rule *candidate, ir_kind kind, uint64_t before, uint64_t after)
{
    if (before == after || !ir_kind_is_float(kind))
        return before == after;

    double expected = ir_decode_float(kind, before);
    double got = ir_decode_float(kind, after);
    if (!(candidate->conditions & RULE_INEXACT))
        return isnan(expected) && isnan(got);

    /* Some roundings of the largest value on the way, which is seldom above 8. Our transcendental
     * functions are only made for 32 bits. Outside its domain a function is undefined. */
    double rounding = kind == IR_F16 ? 0x1p-11 : 0x1p-24;
    return isnan(expected) || fabs(got - expected) <= 4 * rounding * MAX(fabs(expected), 8);
}

static void draw_inputs(trial *t)
{
    for (unsigned i = 0; i < RULE_K - RULE_X; i++) {
        ir_kind kind = t->variables[i].def ? ir_kind_of(t->variables[i]) : IR_B1;
        for (unsigned lane = 0; lane < LANES; lane++) {
            bool is_flag = t->is_condition[i] && ir_kind_is_float(kind);
            t->inputs[i][lane] =
                is_flag ? ir_encode_float(kind, roll(t->dice, 2)) : random_lane(t, kind);
        }
    }
}

static const char *compare_values(trial *t, ir_value before, ir_value after)
{
    for (unsigned round = 0; round < VALUES_PER_MATCH; round++) {
        draw_inputs(t);
        for (unsigned lane = 0; lane < LANES; lane++) {
            /* An undefined value may be whatever suits the rule. */
            uint64_t got = evaluate(t, after, lane);
            t->undef_bits = got;
            uint64_t expected = evaluate(t, before, lane);
            if (!results_agree(t->candidate, ir_kind_of(before), expected, got))
                return arena_printf(&t->b.shader->ctx->memory,
                                    "gives 0x%" PRIx64 " for 0x%" PRIx64 " with x = 0x%" PRIx64
                                    " and y = 0x%" PRIx64,
                                    got, expected, t->inputs[0][lane], t->inputs[1][lane]);
        }
    }
    return NULL;
}

static const char *check_rewrite(trial *t, ir_value before, ir_value after)
{
    if (ir_kind_of(after) != ir_kind_of(before) || after.lanes != before.lanes)
        return "changes the kind or the lanes";
    IR_FOR_EACH(instr, t->b.function) {
        if (ir_find_fault(t->b.shader, instr))
            return "builds an invalid instruction";
    }

    if (t->candidate->needs != 0 && !apply_rules(&t->b, before.def, 0).def)
        return "is kept from the matcher by its traits";

    before.def->flags |= IR_EXACT;
    if (t->candidate->conditions & RULE_INEXACT &&
        apply_rule(&t->b, t->candidate, before.def, 0).def)
        return "rewrites an exact instruction";
    return compare_values(t, before, after);
}

/* What is wrong with a rule, or null. */
static const char *check_rule(context *ctx, const rule *candidate)
{
    dice d = seed_dice(1);
    ir_shader *shader = ir_new_shader(ctx, IR_STAGE_FRAGMENT);
    unsigned matches = 0;
    for (unsigned attempt = 0; attempt < MAX_ATTEMPTS && matches < MATCHES_PER_RULE; attempt++) {
        trial t = {.candidate = candidate, .dice = &d};
        t.b = ir_build_at_end(ir_add_function(shader, "trial"));
        const uint8_t *tokens = candidate->from;
        ir_value before = build_pattern(&t, &tokens, random_kind(&d, ir_ops[*tokens].signature[0]));
        ir_value after = before.def ? apply_rule(&t.b, candidate, before.def, 0) : IR_NONE;
        const char *fault = after.def ? check_rewrite(&t, before, after) : NULL;
        if (fault)
            return fault;
        matches += after.def != NULL;
    }
    return matches < MATCHES_PER_RULE ? "hardly ever matches" : NULL;
}

static void every_rule_holds(context *ctx, void *unused)
{
    (void)unused;
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        for (uint32_t i = 0; i < rule_sets[op].count; i++) {
            const rule *candidate = &rule_sets[op].rules[i];
            arena_mark mark = arena_save(&ctx->memory);
            const char *fault =
                candidate->from[0] == op ? check_rule(ctx, candidate) : "is in the wrong set";
            if (fault)
                error_at(ctx, NO_LOC, "rule %u of %s %s", i + 1, ir_ops[op].name, fault);
            else
                arena_restore(&ctx->memory, mark);
        }
    }
}

static void wrong_rules_are_caught(context *ctx, void *unused)
{
    (void)unused;
    static const rule wrong[] = {
        {0, 0, {OP_fadd, RULE_X, RULE_ZERO}, {RULE_X}, 0},                      /* -0 */
        {0, 0, {OP_inot, OP_flt, RULE_X, RULE_Y}, {OP_fge, RULE_X, RULE_Y}, 0}, /* NaN */
        {0, 0, {OP_frcp, OP_frcp, RULE_X}, {RULE_X}, 0},                        /* rounding */
        {0, 0, {OP_idiv, RULE_X, RULE_TWO}, {OP_ishr, RULE_X, RULE_ONE}, 0}, /* negative numbers */
        {0, 0, {OP_fsqrt, OP_fmul, RULE_X, RULE_X}, {RULE_X}, RULE_INEXACT}, /* negative numbers */
        {0, 0, {OP_select, RULE_X, RULE_ONE, RULE_ZERO}, {RULE_X}, RULE_OF_FLOATS}, /* kinds */
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_non_null(check_rule(ctx, &wrong[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(every_rule_holds),
        CONTEXT_TEST(wrong_rules_are_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
