/* Selection of arithmetic. Negation and abs become parts of a source; clamps and truncation become
 * the output modifier of the node before, where nothing else wants its result. */
#include "target/mali/pp/select.h"

#include <math.h>

enum {
    LANES_XYZ = 7,
};

static pp_node new_node(pp_selector *s, pp_node_op op, unsigned mask)
{
    return (pp_node){.op = (uint8_t)op, .dest = pp_new_temp(s->graph, mask), .mask = (uint8_t)mask};
}

static inline pp_source finish(pp_selector *s, pp_node node)
{
    pp_add_node(s, node);
    return pp_temp_source(node.dest, node.mask);
}

static pp_source unary(pp_selector *s, pp_node_op op, unsigned mask, pp_source a)
{
    pp_node node = new_node(s, op, mask);
    node.sources[node.source_count++] = a;
    return finish(s, node);
}

static pp_source binary(pp_selector *s, pp_node_op op, unsigned mask, pp_source a, pp_source b)
{
    pp_node node = new_node(s, op, mask);
    node.sources[node.source_count++] = a;
    node.sources[node.source_count++] = b;
    return finish(s, node);
}

static pp_source on_values(pp_selector *s, pp_node_op op, ir_value x, ir_value y)
{
    pp_source a = pp_operand_of(s, x);
    return binary(s, op, ir_lane_mask(x.lanes), a, pp_operand_of(s, y));
}

/* The chip flushes a tiny constant to 0, and would so disarm the epsilon in `x < 1e-6` or
 * `max(x, 1e-6)`. Rounded in the right direction, it compares rightly with every fp16 value. */
static pp_source rounded_operand(pp_selector *s, ir_value value, bool rounds_up)
{
    pp_source source = pp_operand_of(s, value);
    for (unsigned lane = 0; lane < value.lanes && ir_is_constant(value); lane++) {
        uint16_t *bits = &s->graph->constants.items[source.index].lanes[lane];
        double exact = ir_constant_float(value, lane);
        if ((*bits & ~HALF_SIGN) == 0 && (rounds_up ? exact > 0 : exact < 0))
            *bits |= HALF_LEAST_NORMAL;
    }
    return source;
}

static pp_source on_bounds(pp_selector *s, pp_node_op op, ir_value x, ir_value y)
{
    pp_source a = rounded_operand(s, x, op == NODE_GT || op == NODE_MAX);
    return binary(s, op, ir_lane_mask(x.lanes), a,
                  rounded_operand(s, y, op == NODE_GE || op == NODE_MAX));
}

static bool has_one_user(const pp_selector *s, ir_value value)
{
    return s->values[value.def->id].users == 1;
}

/* Whether all lanes are one constant, and which. */
static bool is_splat_constant(ir_value value, double *number)
{
    if (!ir_is_constant(value))
        return false;
    *number = ir_constant_float(value, 0);
    for (unsigned lane = 1; lane < value.lanes; lane++) {
        if (ir_constant_float(value, lane) != *number)
            return false;
    }
    return true;
}

static bool is_zero(ir_value value)
{
    double number;
    return is_splat_constant(value, &number) && number == 0;
}

/* Gives the modifier to the nodes that compute `x`, if they all take one. */
static bool fold_modifier(pp_selector *s, ir_value x, pp_modifier modifier)
{
    const pp_value *made = &s->values[x.def->id];
    if (made->block != s->block || made->users != 1 || made->source.modifiers != 0)
        return false;
    pp_node *nodes = s->block->nodes.items;
    for (uint32_t i = made->first_node; i < made->end_node; i++) {
        bool takes_one = nodes[i].op <= NODE_COS && nodes[i].modifier == PP_UNMODIFIED;
        if (nodes[i].dest == made->source.index && !takes_one)
            return false;
    }
    for (uint32_t i = made->first_node; i < made->end_node; i++) {
        if (nodes[i].dest == made->source.index)
            nodes[i].modifier = (uint8_t)modifier;
    }
    return true;
}

static pp_source modified(pp_selector *s, const ir_instr *instr, ir_value x, pp_modifier modifier)
{
    if (fold_modifier(s, x, modifier)) {
        s->values[instr->id].first_node = s->values[x.def->id].first_node;
        s->values[instr->id].end_node = s->values[x.def->id].end_node;
        return pp_peek(s, x);
    }
    pp_node node = new_node(s, NODE_MOVE, ir_lane_mask(x.lanes));
    node.sources[node.source_count++] = pp_operand_of(s, x);
    node.modifier = (uint8_t)modifier;
    return finish(s, node);
}

/* The combiner does one lane at a time; a lane that repeats is done once. */
static pp_source lane_by_lane(pp_selector *s, pp_node_op op, ir_value x)
{
    pp_source a = pp_operand_of(s, x);
    uint32_t dest = pp_new_temp(s->graph, a.reads);
    pp_source whole = pp_whole_source(a.kind, a.index);
    whole.modifiers = a.modifiers;
    FOR_EACH_BIT(lane, a.reads) {
        pp_node node = pp_move(dest, BIT(lane), whole);
        node.op = (uint8_t)op;
        pp_add_node(s, node);
    }
    a.modifiers = 0;
    return pp_redirect(a, pp_whole_source(SOURCE_TEMP, dest));
}

/* There is no sum of two lanes, but with a constant factor a third one can be zero. */
static pp_source select_dot(pp_selector *s, ir_value x, ir_value y)
{
    if (ir_is_constant(x) && !ir_is_constant(y))
        return select_dot(s, y, x);
    if (x.lanes == 2 && ir_is_constant(y)) {
        pp_source a = pp_operand_of(s, x);
        pp_source b = pp_narrow(pp_whole_source(SOURCE_CONSTANT, pp_peek(s, y).index), LANES_XYZ);
        return unary(s, NODE_SUM3, 1, binary(s, NODE_MUL, LANES_XYZ, a, b));
    }
    pp_source products = on_values(s, NODE_MUL, x, y);
    if (x.lanes == 1)
        return products;
    if (x.lanes == 2)
        return binary(s, NODE_ADD, 1, pp_scalar(products, 0), pp_scalar(products, 1));
    return unary(s, x.lanes == 3 ? NODE_SUM3 : NODE_SUM4, 1, products);
}

/* The node that computes a scalar condition, cut down to that lane, if doing it again where the
 * condition is used keeps no more lanes alive than using its result does. */
static bool find_comparison(pp_selector *s, ir_value condition, pp_node *comparison)
{
    const pp_node *producer = pp_producer(s, condition);
    if (!producer || producer->op < NODE_MIN || producer->op > NODE_GE ||
        producer->modifier != PP_UNMODIFIED)
        return false;
    *comparison = *producer;
    pp_reshape(comparison, pp_peek(s, condition).swizzle, 1);
    return has_one_user(s, condition) || comparison->sources[0].kind != SOURCE_TEMP ||
           comparison->sources[1].kind != SOURCE_TEMP;
}

static bool loads_other_row(const pp_node *node, pp_source source)
{
    for (unsigned i = 0; source.kind == SOURCE_UNIFORM && i < node->source_count; i++) {
        if (node->sources[i].kind == SOURCE_UNIFORM && node->sources[i].index != source.index)
            return true;
    }
    return false;
}

static void add_condition(pp_selector *s, pp_node *select, ir_value condition)
{
    pp_node test;
    if (!find_comparison(s, condition, &test) || loads_other_row(select, test.sources[0]) ||
        loads_other_row(select, test.sources[1]))
        test = pp_move(NO_TEMP, 1, pp_operand_of(s, condition));
    select->condition = test.op;
    for (unsigned i = 0; i < test.source_count; i++)
        select->sources[select->source_count++] = test.sources[i];
}

/* One condition serves a whole node, so there is a node for each different one. */
static pp_source select_choice(pp_selector *s, const ir_instr *instr)
{
    ir_value conditions = instr->sources[0];
    pp_source yes = pp_operand_of(s, instr->sources[1]);
    pp_source no = pp_operand_of(s, instr->sources[2]);
    unsigned lanes = ir_lane_mask(instr->lanes);
    uint32_t dest = pp_new_temp(s->graph, lanes);
    for (unsigned left = lanes; left != 0;) {
        ir_value condition = ir_lane(conditions, lowest_bit(left));
        unsigned mask = 0;
        FOR_EACH_BIT(lane, left) {
            if (ir_same_value(ir_lane(conditions, lane), condition))
                mask |= BIT(lane);
        }
        pp_node node = pp_move(dest, mask, yes);
        node.op = NODE_SELECT;
        node.sources[node.source_count++] = pp_narrow(no, mask);
        add_condition(s, &node, condition);
        pp_add_node(s, node);
        left &= ~mask;
    }
    return pp_temp_source(dest, lanes);
}

/* A branch has no negation, but -a > k is a < -k. */
static void move_negation_to_constant(pp_selector *s, pp_node *test, unsigned negated)
{
    pp_source *other = &test->sources[1 - negated];
    if (test->sources[negated].modifiers != SOURCE_NEGATED || other->kind != SOURCE_CONSTANT ||
        other->modifiers != 0)
        return;
    uint16_t bits = s->graph->constants.items[other->index].lanes[lowest_bit(other->reads)];
    *other = pp_scalar(pp_constant_source(s, (pp_constant){{bits ^ HALF_SIGN}}), 0);
    test->sources[negated].modifiers = 0;
    if (test->condition == PP_IF_GREATER || test->condition == (PP_IF_GREATER | PP_IF_EQUAL))
        test->condition ^= PP_IF_GREATER | PP_IF_LESS;
}

pp_node pp_select_test(pp_selector *s, pp_node_op op, ir_value condition)
{
    static const uint8_t conditions[NODE_OP_COUNT] = {
        [NODE_NE] = PP_IF_LESS | PP_IF_GREATER,
        [NODE_EQ] = PP_IF_EQUAL,
        [NODE_GT] = PP_IF_GREATER,
        [NODE_GE] = PP_IF_GREATER | PP_IF_EQUAL,
    };
    pp_node test = {.op = (uint8_t)op, .dest = NO_TEMP, .source_count = 2};
    pp_node comparison;
    if (find_comparison(s, condition, &comparison) && conditions[comparison.op] != 0) {
        test.condition = conditions[comparison.op];
        test.sources[0] = comparison.sources[0];
        test.sources[1] = comparison.sources[1];
        move_negation_to_constant(s, &test, 0);
        move_negation_to_constant(s, &test, 1);
        if (test.sources[0].modifiers == 0 && test.sources[1].modifiers == 0)
            return test;
    }
    test.condition = conditions[NODE_NE];
    test.sources[0] = pp_operand_of(s, condition);
    test.sources[1] = pp_scalar(pp_constant_source(s, (pp_constant){0}), 0);
    return test;
}

/* The three lanes between the halves are opaque, so they stay in their register. */
static pp_source select_arctangent(pp_selector *s, const ir_instr *instr)
{
    uint32_t dest = pp_new_temp(s->graph, ir_lane_mask(instr->lanes));
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        pp_node start = new_node(s, instr->op == OP_fatan ? NODE_ATAN : NODE_ATAN2, LANES_XYZ);
        s->graph->temps.items[start.dest].pinned = LANES_XYZ;
        s->graph->temps.items[start.dest].resists_spilling = true;
        for (uint32_t i = 0; i < instr->source_count; i++)
            start.sources[start.source_count++] =
                pp_operand_of(s, ir_lane(instr->sources[i], lane));
        pp_source halfway = finish(s, start);
        if (instr->op == OP_fatan2) {
            pp_node product = pp_move(start.dest, 1, halfway);
            product.op = NODE_MUL;
            product.sources[product.source_count++] = pp_scalar(halfway, 1);
            pp_add_node(s, product);
        }
        pp_add_node(s, (pp_node){.op = NODE_ATAN_FINISH,
                                 .dest = dest,
                                 .mask = (uint8_t)BIT(lane),
                                 .source_count = 1,
                                 .sources = {halfway}});
    }
    return pp_temp_source(dest, ir_lane_mask(instr->lanes));
}

/* Matches x * rsq(dot(x, x)) for three lanes, where the factor serves nothing else. */
static bool is_normalization(const pp_selector *s, ir_value x, ir_value factor)
{
    if (x.lanes != 3 || factor.def->op != OP_frsq || !has_one_user(s, factor))
        return false;
    const ir_instr *dot = factor.def->sources[0].def;
    return dot->op == OP_fdot && ir_same_value(dot->sources[0], x) &&
           ir_same_value(dot->sources[1], x);
}

static pp_source select_normalization(pp_selector *s, ir_value x)
{
    pp_node node = new_node(s, NODE_NORMALIZE, LANES_XYZ);
    s->graph->temps.items[node.dest].pinned = LANES_XYZ;
    node.sources[node.source_count++] = pp_operand_of(s, x);
    node.fetch.source = PP_FROM_REGISTER_NORMALIZED;
    return finish(s, node);
}

/* Folds a factor of 1/8 to 8 into the product that it scales. */
static bool scale_product(pp_selector *s, ir_value product, ir_value factor)
{
    pp_node *producer = pp_producer(s, product);
    double number;
    int exponent;
    if (!producer || producer->op != NODE_MUL || producer->scale != 0 ||
        producer->modifier != PP_UNMODIFIED || !has_one_user(s, product) ||
        !is_splat_constant(factor, &number) || frexp(number, &exponent) != 0.5 || exponent < -2 ||
        exponent > 4)
        return false;
    producer->scale = (uint8_t)((unsigned)(exponent - 1) & 7);
    return true;
}

static pp_source select_product(pp_selector *s, const ir_instr *instr)
{
    for (unsigned i = 0; i < 2 && s->graph->allows_unproven; i++) {
        ir_value x = instr->sources[i];
        ir_value factor = instr->sources[1 - i];
        if (is_normalization(s, x, factor))
            return select_normalization(s, x);
        if (scale_product(s, x, factor))
            return pp_peek(s, x);
    }
    return on_values(s, NODE_MUL, instr->sources[0], instr->sources[1]);
}

static pp_source select_maximum(pp_selector *s, const ir_instr *instr)
{
    ir_value x = instr->sources[0];
    ir_value y = instr->sources[1];
    if (is_zero(x) || is_zero(y))
        return modified(s, instr, is_zero(y) ? x : y, PP_POSITIVE);
    return on_bounds(s, NODE_MAX, x, y);
}

static pp_source with_modifiers(pp_selector *s, ir_value x, unsigned kept, unsigned flipped)
{
    pp_source source = pp_peek(s, x);
    source.modifiers = (uint8_t)((source.modifiers & kept) ^ flipped);
    return source;
}

pp_source pp_select_arithmetic(pp_selector *s, const ir_instr *instr)
{
    static const uint8_t node_ops[IR_OP_COUNT] = {
        [OP_ffloor] = NODE_FLOOR, [OP_fceil] = NODE_CEIL, [OP_ffract] = NODE_FRACT,
        [OP_ddx] = NODE_DDX,      [OP_ddy] = NODE_DDY,    [OP_fadd] = NODE_ADD,
        [OP_seq] = NODE_EQ,       [OP_sne] = NODE_NE,     [OP_frcp] = NODE_RCP,
        [OP_fsqrt] = NODE_SQRT,   [OP_frsq] = NODE_RSQRT, [OP_fexp2] = NODE_EXP2,
        [OP_flog2] = NODE_LOG2,   [OP_fsin] = NODE_SIN,   [OP_fcos] = NODE_COS,
    };
    const ir_value *sources = instr->sources;
    switch (instr->op) {
    case OP_fneg:
        return with_modifiers(s, sources[0], SOURCE_ABSOLUTE | SOURCE_NEGATED, SOURCE_NEGATED);
    case OP_fabs:
        return with_modifiers(s, sources[0], 0, SOURCE_ABSOLUTE);
    case OP_fsat:
        return modified(s, instr, sources[0], PP_SATURATE);
    case OP_ftrunc:
        return modified(s, instr, sources[0], PP_TRUNCATE);
    case OP_fmax:
        return select_maximum(s, instr);
    case OP_fmul:
        return select_product(s, instr);
    case OP_slt:
        return on_bounds(s, NODE_GT, sources[1], sources[0]);
    case OP_sge:
        return on_bounds(s, NODE_GE, sources[0], sources[1]);
    case OP_fmin:
        return on_bounds(s, NODE_MIN, sources[0], sources[1]);
    case OP_fdot:
        return select_dot(s, sources[0], sources[1]);
    case OP_select:
        return select_choice(s, instr);
    case OP_fatan:
    case OP_fatan2:
        return select_arctangent(s, instr);
    default:
        break;
    }

    pp_node_op op = node_ops[instr->op];
    if (op == NODE_MOVE) {
        error_at(s->graph->ctx, instr->loc, "a Mali-400 fragment shader cannot do '%s'",
                 ir_ops[instr->op].name);
        context_refuse(s->graph->ctx);
    }
    if (pp_node_infos[op].units == BIT(PP_COMBINE))
        return lane_by_lane(s, op, sources[0]);
    if (instr->source_count == 2)
        return on_values(s, op, sources[0], sources[1]);
    return unary(s, op, ir_lane_mask(instr->lanes), pp_operand_of(s, sources[0]));
}
