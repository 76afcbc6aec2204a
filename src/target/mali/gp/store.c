/* Stores, and the choice of registers. A cycle stores lanes x and y to one row, and z and w to one
 * row, so which registers a result can go to depends on what else its cycle stores. */
#include "target/mali/gp/scheduler.h"

#define X_LANES UINT64_C(0x1111111111111111)

static uint64_t row_lanes(unsigned row)
{
    return UINT64_C(0xf) << 4 * (row & ROW_NUMBER);
}

static uint64_t empty_rows(const gp_scheduler *s)
{
    uint64_t pairs = s->free_registers & s->free_registers >> 1;
    return (pairs & pairs >> 2 & X_LANES) * 0xf;
}

bool gp_can_store(const gp_scheduler *s, int32_t time, unsigned count)
{
    const uint8_t *rows = s->cycles[time].store_rows;
    unsigned lanes = (rows[0] == ROW_FREE ? 2U : 0U) + (rows[1] == ROW_FREE ? 2U : 0U);
    uint64_t empty = empty_rows(s);
    bool has_two_rows = empty && (empty >> lowest_bit(empty)) > 0xf;
    return count <= lanes && has_two_rows;
}

static uint64_t prefer(uint64_t choices, uint64_t better)
{
    return choices & better ? choices & better : choices;
}

/* Values that are made together tend to be used together, so a row is filled before the next is
 * begun. Returns 4 * row + lane, or -1. */
static int choose_register(const gp_scheduler *s, int32_t time)
{
    const gp_cycle *cycle = &s->cycles[time];
    uint64_t in_begun_pairs = 0;
    uint64_t in_new_pairs = 0;
    for (unsigned pair = 0; pair < 2; pair++) {
        uint64_t lanes = X_LANES * (3U << 2 * pair & ~(unsigned)cycle->stored_lanes);
        if (cycle->store_rows[pair] == ROW_FREE)
            in_new_pairs |= lanes;
        else if (cycle->store_rows[pair] & ROW_REGISTER)
            in_begun_pairs |= lanes & row_lanes(cycle->store_rows[pair]);
    }
    uint64_t choices = (in_begun_pairs | in_new_pairs) & s->free_registers;
    if (!choices)
        return -1;

    uint64_t even = s->free_registers & s->free_registers >> 1 & (X_LANES * 5);
    choices = prefer(choices, in_begun_pairs);
    choices = prefer(choices, even);
    choices = prefer(choices, row_lanes(s->last_stored_row));
    return (int)lowest_bit(prefer(choices, empty_rows(s)));
}

static void store(gp_scheduler *s, int32_t time, gp_unit unit, unsigned row, unsigned lane)
{
    gp_cycle *cycle = &s->cycles[time];
    cycle->stored_lanes |= (uint8_t)BIT(lane);
    cycle->stored_units[lane] = (uint8_t)unit;
    cycle->store_rows[lane / 2] = (uint8_t)row;
}

static bool is_lane_free(const gp_cycle *cycle, unsigned row, unsigned lane)
{
    unsigned taken = cycle->store_rows[lane / 2];
    return !(cycle->stored_lanes & BIT(lane)) && (taken == ROW_FREE || taken == row);
}

bool gp_save_result(gp_scheduler *s, gp_unit unit, unsigned lane)
{
    if (!is_lane_free(&s->cycles[s->now], ROW_MEMORY, lane))
        return false;
    store(s, s->now, unit, ROW_MEMORY, lane);
    s->saves_done_from = s->now + GP_MEMORY_DELAY;
    return true;
}

static void set_home(gp_placement *value, unsigned row, unsigned lane, int32_t stored)
{
    value->home = HOME_PORT;
    value->row = (uint16_t)row;
    value->lane = (uint8_t)lane;
    value->home_from = stored + GP_REGISTER_DELAY;
}

static void take_register(gp_scheduler *s, unsigned row, unsigned lane)
{
    s->free_registers &= ~(UINT64_C(1) << (4 * (row & ROW_NUMBER) + lane));
    s->last_stored_row = row;
}

bool gp_store_result(gp_scheduler *s, int32_t time, gp_unit unit)
{
    int chosen = choose_register(s, time);
    if (chosen < 0)
        return false;
    unsigned row = ROW_REGISTER + (unsigned)chosen / 4;
    unsigned lane = (unsigned)chosen % 4;
    gp_placement *value = &s->placements[s->cycles[time].work[unit].result];
    take_register(s, row, lane);
    store(s, time, unit, row, lane);
    set_home(value, row, lane, time);
    value->owns_register = true;
    return true;
}

static void cancel_store(gp_cycle *cycle, unsigned lane)
{
    cycle->stored_lanes &= (uint8_t)~BIT(lane);
    if (!(cycle->stored_lanes & BIT(lane ^ 1)))
        cycle->store_rows[lane / 2] = ROW_FREE;
}

void gp_release_register(gp_scheduler *s, gp_id value)
{
    gp_placement *place = &s->placements[value];
    uint64_t bit = UINT64_C(1) << (4 * (place->row & ROW_NUMBER) + place->lane);
    place->owns_register = false;
    if (place->last_fetch < 0 && s->nodes[value].op != NODE_VARIABLE) {
        cancel_store(&s->cycles[place->home_from - GP_REGISTER_DELAY], place->lane);
        place->home = HOME_NONE;
        s->free_registers |= bit;
    } else {
        int32_t reusable = MAX(place->last_fetch, s->now - 1) + FORWARDING;
        s->released_registers[reusable % RELEASE_DELAY] |= bit;
    }
}

/* Where a WRITE or an OUTPUT could go in that cycle. A variable gets its register at its first
 * write. */
static bool find_destination(const gp_scheduler *s, const gp_node *node, int32_t time,
                             unsigned *row, unsigned *lane)
{
    if (node->op == NODE_OUTPUT) {
        *row = ROW_OUTPUT + node->place / 4;
        *lane = node->place % 4;
    } else if (s->placements[node->place].home == HOME_PORT) {
        const gp_placement *variable = &s->placements[node->place];
        if (variable->last_fetch > time)
            return false;
        *row = variable->row;
        *lane = variable->lane;
    } else {
        int chosen = choose_register(s, time);
        *row = ROW_REGISTER + (unsigned)chosen / 4;
        *lane = (unsigned)chosen % 4;
        return chosen >= 0;
    }
    return is_lane_free(&s->cycles[time], *row, *lane);
}

static bool try_store(gp_scheduler *s, const gp_node *node, int32_t time, bool moves)
{
    gp_id source = node->sources[0];
    gp_unit unit = GP_UNIT_NONE;
    if (!moves) {
        bool is_complex1 = s->claims[time].mul_op == GP_COMPLEX1;
        unit = gp_find_copy(s, source, time, is_complex1 ? ALL_UNITS & ~MULTIPLIERS : ALL_UNITS);
        if (unit == GP_UNIT_NONE)
            return false;
    }
    unsigned row;
    unsigned lane;
    if (!find_destination(s, node, time, &row, &lane))
        return false;
    if (moves && (unit = gp_move(s, source, time, ALL_UNITS)) == GP_UNIT_NONE)
        return false;

    store(s, time, unit, row, lane);
    s->placements[source].spare_relay = 0;
    if (node->op == NODE_WRITE) {
        take_register(s, row, lane);
        set_home(&s->placements[node->place], row, lane, time);
        if (s->placements[source].home == HOME_NONE)
            set_home(&s->placements[source], row, lane, time);
    }
    return true;
}

bool gp_place_store(gp_scheduler *s, gp_id id)
{
    const gp_node *node = &s->nodes[id];
    if (node->op == NODE_WRITE && s->placements[node->place].uses_left > 0)
        return false; /* the old value is still needed */

    int32_t first = gp_first_open_cycle(s);
    int32_t last_copy = MIN(s->placements[node->sources[0]].last_copy, s->now);
    for (int32_t time = first; time <= last_copy; time++) {
        if (try_store(s, node, time, false))
            return true;
    }
    for (int32_t time = first; time <= s->now; time++) {
        if (try_store(s, node, time, true))
            return true;
    }
    return false;
}
