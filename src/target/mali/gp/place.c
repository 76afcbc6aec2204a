/* How each operation occupies the units. A function here may leave claims behind when it fails:
 * gp_place_operation() restores them. */
#include "target/mali/gp/scheduler.h"

static unsigned free_units(const gp_scheduler *s, int32_t time, unsigned units)
{
    return units & ~(unsigned)s->claims[time].units;
}

/* Only operand A can come from the complex unit, so the two may change places. */
static bool route_pair(gp_scheduler *s, gp_id a, gp_id b, gp_work *work, bool *is_swapped)
{
    gp_operand first = gp_route(s, a, s->now, a != b);
    if (first == GP_NONE)
        return false;
    gp_operand second = a == b ? first : gp_route(s, b, s->now, first != GP_COMPLEX_BACK1);
    if (second == GP_NONE)
        return false;
    *is_swapped = second == GP_COMPLEX_BACK1;
    work->a = (uint8_t)(*is_swapped ? second : first);
    work->b = (uint8_t)(*is_swapped ? first : second);
    return true;
}

/* Where both need the same port, either one may be the one that an earlier move can fetch. */
static bool route_binary(gp_scheduler *s, const gp_node *node, gp_work *work, bool *is_swapped)
{
    gp_id a = node->sources[0];
    gp_id b = node->sources[1];
    unsigned a_home = s->placements[a].home;
    unsigned b_home = s->placements[b].home;
    bool compete = a_home == HOME_PORT ? b_home == HOME_PORT : a_home && b_home > HOME_PORT;
    if (!compete)
        return route_pair(s, a, b, work, is_swapped);

    gp_checkpoint saved = gp_save_claims(s);
    if (route_pair(s, a, b, work, is_swapped))
        return true;
    gp_restore_claims(s, &saved);
    if (!route_pair(s, b, a, work, is_swapped))
        return false;
    *is_swapped = !*is_swapped;
    return true;
}

static gp_unit find_adder(const gp_scheduler *s, gp_add_op op)
{
    unsigned units = free_units(s, s->now, ADDERS);
    if (!units || (units != ADDERS && s->claims[s->now].add_op != op))
        return GP_UNIT_NONE;
    return (gp_unit)lowest_bit(units);
}

static bool place_on_adder(gp_scheduler *s, gp_id id)
{
    static const uint8_t ops[NODE_OP_COUNT] = {
        [NODE_ADD] = GP_ADD, [NODE_FLOOR] = GP_FLOOR, [NODE_SIGN] = GP_SIGN, [NODE_GE] = GP_GE,
        [NODE_LT] = GP_LT,   [NODE_MIN] = GP_MIN,     [NODE_MAX] = GP_MAX,   [NODE_MOVE] = GP_ADD,
    };
    const gp_node *node = &s->nodes[id];
    gp_unit unit = find_adder(s, ops[node->op]);
    if (unit == GP_UNIT_NONE)
        return false;

    gp_work work = {.result = id, .b = GP_NONE, .negations = node->negations};
    bool is_swapped = false;
    if (node->source_count == 1) {
        work.a = (uint8_t)gp_route(s, node->sources[0], s->now, true);
        if (work.a == GP_NONE)
            return false;
    } else if (!route_binary(s, node, &work, &is_swapped)) {
        return false;
    }
    if (node->op == NODE_MOVE) {
        work.b = GP_IDENTITY;
        work.negations |= 2;
    }
    if (is_swapped) {
        work.negations = (uint8_t)((work.negations & 1) << 1 | work.negations >> 1);
        if (node->op == NODE_GE || node->op == NODE_LT)
            work.negations ^= 3; /* a < b is -b < -a */
    }
    s->claims[s->now].add_op = ops[node->op];
    gp_assign(s, s->now, unit, work);
    return true;
}

/* mul0 is left for last, since a complex function needs it. */
static bool place_on_multiplier(gp_scheduler *s, gp_id id)
{
    const gp_node *node = &s->nodes[id];
    unsigned units = free_units(s, s->now, MULTIPLIERS);
    if (!units)
        return false;
    gp_work work = {.result = id, .b = GP_IDENTITY, .negations = node->negations};
    bool is_swapped;
    if (node->op == NODE_MOVE)
        work.a = (uint8_t)gp_route(s, node->sources[0], s->now, true);
    if (node->op == NODE_MOVE ? work.a == GP_NONE : !route_binary(s, node, &work, &is_swapped))
        return false;
    gp_assign(s, s->now, (gp_unit)highest_bit(units), work);
    return true;
}

/* For the pass or the complex unit. It takes the node's last source. */
static bool place_on_single_unit(gp_scheduler *s, gp_id id, gp_unit unit, unsigned op)
{
    const gp_node *node = &s->nodes[id];
    if (!free_units(s, s->now, BIT(unit)))
        return false;
    gp_operand operand = gp_route(s, node->sources[node->source_count - 1], s->now, true);
    if (operand == GP_NONE)
        return false;
    gp_id result = node->op == NODE_MOVE ? id : 0;
    gp_assign(s, s->now, unit, (gp_work){result, (uint8_t)operand, GP_NONE, 0, (uint8_t)op});
    return true;
}

static bool place_move(gp_scheduler *s, gp_id id)
{
    if (!s->nodes[id].negations && place_on_single_unit(s, id, GP_UNIT_PASS, GP_PASS_MOVE))
        return true;
    return place_on_adder(s, id) || place_on_multiplier(s, id);
}

static bool place_select(gp_scheduler *s, gp_id id)
{
    if (free_units(s, s->now, MULTIPLIERS) != MULTIPLIERS)
        return false;
    uint8_t operands[GP_MAX_SOURCES];
    for (unsigned i = 0; i < GP_MAX_SOURCES; i++) {
        operands[i] = (uint8_t)gp_route(s, s->nodes[id].sources[i], s->now, i > 0);
        if (operands[i] == GP_NONE)
            return false;
    }
    s->claims[s->now].mul_op = GP_SELECT;
    gp_assign(s, s->now, GP_UNIT_MUL0, (gp_work){id, operands[2], operands[0], 0, 0});
    gp_assign(s, s->now, GP_UNIT_MUL1, (gp_work){0, operands[1], GP_NONE, 0, 0});
    return true;
}

static bool has_room_for_function(const gp_scheduler *s, int32_t time)
{
    unsigned first = COMPLEX_UNIT | BIT(GP_UNIT_MUL0);
    return free_units(s, time, first) == first &&
           free_units(s, time + 1, MULTIPLIERS) == MULTIPLIERS;
}

/* Every complex function has these two cycles, and reads its argument in both. */
static void begin_function(gp_scheduler *s, int32_t time, gp_complex_op op, gp_operand argument)
{
    uint8_t x = (uint8_t)argument;
    s->claims[time].mul_op = GP_COMPLEX2;
    gp_assign(s, time, GP_UNIT_COMPLEX, (gp_work){0, x, GP_NONE, 0, (uint8_t)op});
    gp_assign(s, time, GP_UNIT_MUL0, (gp_work){0, x, x, 0, 0});
}

static void finish_function(gp_scheduler *s, int32_t time, gp_id result, gp_operand argument)
{
    s->claims[time].mul_op = GP_COMPLEX1;
    gp_assign(s, time, GP_UNIT_MUL0, (gp_work){result, GP_COMPLEX_BACK1, GP_MUL0_BACK1, 0, 0});
    gp_assign(s, time, GP_UNIT_MUL1, (gp_work){0, GP_COMPLEX_BACK1, (uint8_t)argument, 0, 0});
}

static bool place_function(gp_scheduler *s, gp_id id, gp_complex_op op)
{
    gp_id argument = s->nodes[id].sources[0];
    if (!has_room_for_function(s, s->now))
        return false;
    gp_operand first = gp_route(s, argument, s->now, false);
    if (first == GP_NONE)
        return false;
    begin_function(s, s->now, op, first);
    gp_operand second = gp_route(s, argument, s->now + 1, false);
    if (second == GP_NONE)
        return false;
    s->placements[argument].spare_relay = 0;

    finish_function(s, s->now + 1, op == GP_LOG2 ? 0 : id, second);
    if (op == GP_LOG2)
        gp_assign(s, s->now + 3, GP_UNIT_PASS,
                  (gp_work){id, GP_MUL0_BACK2, GP_NONE, 0, GP_POSTLOG2});
    return true;
}

static bool place_exp2(gp_scheduler *s, gp_id id)
{
    if (!has_room_for_function(s, s->now + 1) ||
        !place_on_single_unit(s, id, GP_UNIT_PASS, GP_PREEXP2))
        return false;
    begin_function(s, s->now + 1, GP_EXP2, GP_PASS_BACK1);
    finish_function(s, s->now + 2, id, GP_PASS_BACK2);
    return true;
}

/* Address register 0 is for stores alone. */
static bool place_address(gp_scheduler *s, gp_id id)
{
    unsigned number = 1;
    while (number < ADDRESS_REGISTERS && s->address_free_from[number] > s->now)
        number++;
    if (number == ADDRESS_REGISTERS ||
        !place_on_single_unit(s, id, GP_UNIT_COMPLEX, GP_SET_ADDRESS0 + number))
        return false;
    s->address_free_from[number] = INT32_MAX;
    s->placements[id].row = (uint16_t)number;
    return true;
}

/* The lanes that a cycle saves share the setting of the address. */
static bool place_save(gp_scheduler *s, gp_id id)
{
    const gp_node *node = &s->nodes[id];
    bool has_address =
        s->saves_done_from == s->now + GP_MEMORY_DELAY && s->saved_row == node->sources[1];
    if (!has_address && !place_on_single_unit(s, id, GP_UNIT_COMPLEX, GP_SET_ADDRESS0))
        return false;
    gp_unit unit = gp_move(s, node->sources[0], s->now, ALL_UNITS);
    if (unit == GP_UNIT_NONE || !gp_save_result(s, unit, node->place))
        return false;
    s->saved_row = node->sources[1];
    return true;
}

/* With no store in its cycle or the one before, the target may fetch any register at once. */
static bool place_branch(gp_scheduler *s, gp_id id)
{
    return !s->cycles[s->now].stored_lanes && !s->cycles[s->now - 1].stored_lanes &&
           s->now + 1 >= s->saves_done_from &&
           place_on_single_unit(s, id, GP_UNIT_PASS, GP_PASS_MOVE);
}

static bool place(gp_scheduler *s, gp_id id)
{
    switch (s->nodes[id].op) {
    case NODE_MUL:
        return place_on_multiplier(s, id);
    case NODE_SELECT:
        return place_select(s, id);
    case NODE_RCP:
        return place_function(s, id, GP_RCP);
    case NODE_RSQRT:
        return place_function(s, id, GP_RSQRT);
    case NODE_LOG2:
        return place_function(s, id, GP_LOG2);
    case NODE_EXP2:
        return place_exp2(s, id);
    case NODE_MOVE:
        return place_move(s, id);
    case NODE_ADDRESS:
        return place_address(s, id);
    case NODE_SAVE:
        return place_save(s, id);
    case NODE_BRANCH:
        return place_branch(s, id);
    default:
        return place_on_adder(s, id);
    }
}

bool gp_place_operation(gp_scheduler *s, gp_id id)
{
    gp_checkpoint saved = gp_save_claims(s);
    if (place(s, id))
        return true;
    gp_restore_claims(s, &saved);
    return false;
}
