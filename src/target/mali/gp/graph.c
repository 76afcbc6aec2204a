/* Builds nodes. Splitting vectors shows identities and repeats that the optimiser could not see, in
 * a single lane, so they are simplified here as they are made. */
#include "target/mali/gp/graph.h"

#include "base/number.h"

#include <math.h>

const gp_node_info gp_node_infos[NODE_OP_COUNT] = {
#define X(name, text, sources, latency) {text, sources, latency},
    GP_NODE_OPS(X)
#undef X
};

/* Only a value with very many users can hide a repeat, and that costs one operation. */
#define USERS_SEARCHED 32

static const gp_value no_value = {0};

static const gp_node *node_of(const gp_graph *graph, gp_value value)
{
    return &graph->nodes.items[value.id];
}

gp_id gp_add_node(gp_graph *graph, gp_node_op op, gp_id source, uint32_t place)
{
    VEC_PUSH(graph->memory, &graph->nodes,
             (gp_node){.op = (uint8_t)op,
                       .source_count = gp_node_infos[op].source_count,
                       .sources = {source},
                       .place = place,
                       .block = graph->blocks.count - 1,
                       .loc = graph->loc});
    return graph->nodes.count - 1;
}

gp_id gp_add_variable(gp_graph *graph)
{
    gp_id id = gp_add_node(graph, NODE_VARIABLE, 0, graph->variables.count);
    VEC_PUSH(graph->memory, &graph->variables, (gp_variable){.node = id});
    return id;
}

gp_id gp_add_write(gp_graph *graph, gp_id variable, gp_id source)
{
    gp_id write = gp_add_node(graph, NODE_WRITE, source, variable);
    VEC_PUSH(graph->memory, &gp_variable_of(graph, variable)->writes, write);
    return write;
}

gp_id gp_add_save(gp_graph *graph, gp_id source, gp_id row, unsigned lane)
{
    gp_id save = gp_add_node(graph, NODE_SAVE, source, lane);
    graph->nodes.items[save].sources[1] = row;
    return save;
}

gp_value gp_leaf(gp_graph *graph, gp_node_op op, uint32_t place)
{
    uint32_t *id = map_insert(graph->memory, &graph->leaves, (uint64_t)place << 5 | op);
    if (*id == MAP_ABSENT)
        *id = gp_add_node(graph, op, 0, place);
    return gp_value_of(*id);
}

/* A number and its negative share a lane of memory. */
gp_value gp_constant(gp_graph *graph, float number)
{
    float magnitude = fabsf(number);
    gp_value value = gp_leaf(graph, NODE_CONSTANT, float_to_bits(magnitude));
    graph->nodes.items[value.id].traits =
        (uint8_t)(IS_NOT_NEGATIVE | (magnitude == floorf(magnitude) ? IS_WHOLE : 0) |
                  (magnitude <= 1 ? IS_AT_MOST_ONE : 0));
    return signbit(number) ? gp_negate(value) : value;
}

static bool is_constant(const gp_graph *graph, gp_value value)
{
    return node_of(graph, value)->op == NODE_CONSTANT;
}

static float number_of(const gp_graph *graph, gp_value value)
{
    float number = float_from_bits(node_of(graph, value)->place);
    return value.is_negated ? -number : number;
}

static bool is_number(const gp_graph *graph, gp_value value, float number)
{
    return is_constant(graph, value) && number_of(graph, value) == number;
}

static unsigned traits_of(const gp_graph *graph, gp_value value)
{
    unsigned traits = node_of(graph, value)->traits;
    return value.is_negated ? traits & IS_WHOLE : traits;
}

static bool is_boolean(const gp_graph *graph, gp_value value)
{
    return traits_of(graph, value) == IS_BOOLEAN;
}

static gp_value source_of(const gp_node *node, unsigned source)
{
    gp_value value = gp_value_of(node->sources[source]);
    return node->negations & BIT(source) ? gp_negate(value) : value;
}

static unsigned infer_traits(const gp_graph *graph, gp_node_op op, const gp_value *sources)
{
    unsigned x = traits_of(graph, sources[0]);
    unsigned y = traits_of(graph, sources[1]);
    unsigned is_square_or_abs = sources[0].id == sources[1].id ? IS_NOT_NEGATIVE : 0;
    switch (op) {
    case NODE_GE:
    case NODE_LT:
        return IS_BOOLEAN;
    case NODE_FLOOR:
    case NODE_SIGN:
        return x | IS_WHOLE;
    case NODE_ADD:
        return x & y & (IS_NOT_NEGATIVE | IS_WHOLE);
    case NODE_MUL:
        return x & y & IS_NOT_NEGATIVE ? x & y : (x & y & IS_WHOLE) | is_square_or_abs;
    case NODE_MIN:
        return (x & y) | ((x | y) & IS_AT_MOST_ONE);
    case NODE_MAX:
        return (x & y) | ((x | y) & IS_NOT_NEGATIVE) | is_square_or_abs;
    case NODE_SELECT:
        return y & traits_of(graph, sources[2]);
    default:
        return 0;
    }
}

/* Sources that the operation does not have are zeroed. */
static gp_value find_or_add(gp_graph *graph, gp_node_op op, const gp_value sources[GP_MAX_SOURCES])
{
    gp_id ids[GP_MAX_SOURCES] = {sources[0].id, sources[1].id, sources[2].id};
    unsigned negations = sources[0].is_negated | (unsigned)sources[1].is_negated << 1;
    gp_id newest = MAX(MAX(ids[0], ids[1]), ids[2]);
    gp_id id = graph->nodes.items[newest].first_user;
    for (unsigned i = 0; id && i < USERS_SEARCHED; i++) {
        const gp_node *user = &graph->nodes.items[id];
        if (user->block != graph->blocks.count - 1)
            break;
        if (user->op == op && user->negations == negations &&
            memcmp(user->sources, ids, sizeof ids) == 0)
            return gp_value_of(id);
        id = user->next_user;
    }

    id = gp_add_node(graph, op, 0, 0);
    gp_node *node = &graph->nodes.items[id];
    memcpy(node->sources, ids, sizeof ids);
    node->negations = (uint8_t)negations;
    node->traits = (uint8_t)infer_traits(graph, op, sources);
    node->next_user = graph->nodes.items[newest].first_user;
    graph->nodes.items[newest].first_user = id;
    return gp_value_of(id);
}

static gp_value fold(gp_graph *graph, gp_node_op op, gp_value x, gp_value y)
{
    static const uint8_t ir_equivalents[NODE_OP_COUNT] = {
        [NODE_ADD] = OP_fadd,   [NODE_FLOOR] = OP_ffloor, [NODE_SIGN] = OP_fsign,
        [NODE_GE] = OP_sge,     [NODE_LT] = OP_slt,       [NODE_MIN] = OP_fmin,
        [NODE_MAX] = OP_fmax,   [NODE_MUL] = OP_fmul,     [NODE_RCP] = OP_frcp,
        [NODE_RSQRT] = OP_frsq, [NODE_EXP2] = OP_fexp2,   [NODE_LOG2] = OP_flog2,
    };
    static const ir_kind kinds[IR_MAX_OPERANDS] = {IR_F32, IR_F32};
    uint64_t bits[IR_MAX_OPERANDS] = {float_to_bits(number_of(graph, x)),
                                      float_to_bits(number_of(graph, y))};
    uint64_t result = ir_evaluate(ir_equivalents[op], IR_F32, kinds, bits);
    return gp_constant(graph, float_from_bits((uint32_t)result));
}

gp_id gp_plain(gp_graph *graph, gp_value value)
{
    if (!value.is_negated)
        return value.id;
    if (is_constant(graph, value))
        return gp_leaf(graph, NODE_CONSTANT, float_to_bits(number_of(graph, value))).id;
    return find_or_add(graph, NODE_MOVE, (gp_value[GP_MAX_SOURCES]){value}).id;
}

gp_value gp_unary(gp_graph *graph, gp_node_op op, gp_value x)
{
    if (op != NODE_ADDRESS && is_constant(graph, x))
        return fold(graph, op, x, x);
    if (op == NODE_FLOOR && (traits_of(graph, x) & IS_WHOLE))
        return x;
    if (op == NODE_RCP && x.is_negated)
        return gp_negate(gp_unary(graph, op, gp_negate(x)));
    if (op != NODE_FLOOR && op != NODE_SIGN)
        x = gp_value_of(gp_plain(graph, x));
    return find_or_add(graph, op, (gp_value[GP_MAX_SOURCES]){x});
}

/* Both are without negation, and only `y` may be constant. */
static gp_value multiply(gp_graph *graph, gp_value x, gp_value y)
{
    if (is_number(graph, y, 1))
        return x;
    if (is_number(graph, y, 0) && !graph->is_exact)
        return y;
    return find_or_add(graph, NODE_MUL, (gp_value[GP_MAX_SOURCES]){x, y});
}

/* Of a commuting operation, only `y` may be constant. */
static gp_value simplify(gp_graph *graph, gp_node_op op, gp_value x, gp_value y)
{
    switch (op) {
    case NODE_ADD:
        return is_number(graph, y, 0) && !graph->is_exact ? x : no_value;
    case NODE_MIN:
        return is_number(graph, y, 1) && (traits_of(graph, x) & IS_AT_MOST_ONE) ? x : no_value;
    case NODE_MAX:
        if (x.id == y.id && x.is_negated == y.is_negated)
            return x;
        return is_number(graph, y, 0) && (traits_of(graph, x) & IS_NOT_NEGATIVE) ? x : no_value;
    case NODE_GE:
        return is_number(graph, x, 0) && is_boolean(graph, y) ? gp_not(graph, y) : no_value;
    case NODE_LT:
        return is_number(graph, x, 0) && is_boolean(graph, y) ? y : no_value;
    default:
        return no_value;
    }
}

gp_value gp_binary(gp_graph *graph, gp_node_op op, gp_value x, gp_value y)
{
    if (is_constant(graph, x) && is_constant(graph, y))
        return fold(graph, op, x, y);

    bool commutes = op != NODE_GE && op != NODE_LT;
    if (commutes && (is_constant(graph, x) || (x.id > y.id && !is_constant(graph, y)))) {
        gp_value first = y;
        y = x;
        x = first;
    }
    if (op == NODE_MUL) {
        gp_value product = multiply(graph, gp_value_of(x.id), gp_value_of(y.id));
        return x.is_negated != y.is_negated ? gp_negate(product) : product;
    }
    gp_value simpler = simplify(graph, op, x, y);
    return simpler.id ? simpler : find_or_add(graph, op, (gp_value[GP_MAX_SOURCES]){x, y});
}

/* Comparisons are turned round only where NaN does not matter. */
gp_value gp_not(gp_graph *graph, gp_value condition)
{
    gp_node node = *node_of(graph, condition);
    bool can_turn = !graph->is_exact && !condition.is_negated;
    if (can_turn && (node.op == NODE_GE || node.op == NODE_LT)) {
        gp_value sources[GP_MAX_SOURCES] = {source_of(&node, 0), source_of(&node, 1)};
        return find_or_add(graph, node.op == NODE_GE ? NODE_LT : NODE_GE, sources);
    }
    gp_value one = gp_constant(graph, 1);
    gp_value result = gp_binary(graph, NODE_ADD, one, gp_negate(condition));
    graph->nodes.items[result.id].traits = IS_BOOLEAN;
    return result;
}

gp_value gp_abs(gp_graph *graph, gp_value x)
{
    x.is_negated = false;
    if (traits_of(graph, x) & IS_NOT_NEGATIVE)
        return x;
    return gp_binary(graph, NODE_MAX, x, gp_negate(x));
}

gp_value gp_truncate(gp_graph *graph, gp_value x)
{
    if (traits_of(graph, x) & (IS_NOT_NEGATIVE | IS_WHOLE))
        return gp_unary(graph, NODE_FLOOR, x);
    gp_value magnitude = gp_unary(graph, NODE_FLOOR, gp_abs(graph, x));
    return gp_binary(graph, NODE_MUL, magnitude, gp_unary(graph, NODE_SIGN, x));
}

gp_value gp_select(gp_graph *graph, gp_value condition, gp_value yes, gp_value no)
{
    if (is_constant(graph, condition))
        return is_number(graph, condition, 0) ? no : yes;
    if (yes.id == no.id && yes.is_negated == no.is_negated)
        return yes;

    /* A select takes both multipliers. A product takes one, but 0 * x is 0 only for a finite x. */
    bool is_finite =
        is_boolean(graph, yes) || (is_constant(graph, yes) && isfinite(number_of(graph, yes)));
    if (is_finite && is_number(graph, no, 0) && !graph->is_exact)
        return gp_binary(graph, NODE_MUL, condition, yes);
    if (yes.is_negated && no.is_negated)
        return gp_negate(gp_select(graph, condition, gp_negate(yes), gp_negate(no)));

    gp_value sources[GP_MAX_SOURCES] = {condition, yes, no};
    for (unsigned i = 0; i < GP_MAX_SOURCES; i++)
        sources[i] = gp_value_of(gp_plain(graph, sources[i]));
    return find_or_add(graph, NODE_SELECT, sources);
}
