/* Register allocation, lane by lane, on the scheduled code.
 *
 * Every operand has a swizzle, so a temporary needs only enough lanes of one register that are free
 * while its own are live. A table says, for each instruction and each of the 24 lanes, which uses
 * of that lane are taken; temporaries are fitted into it one by one, and those that find no room
 * displace others. */
#include "target/mali/pp/allocator.h"

#define EACH_BYTE UINT64_C(0x0101010101010101)

/* A bit for each byte that is not zero. */
static uint32_t nonzero_bytes(uint64_t word)
{
    uint64_t high_bits = (((word & 0x7f * EACH_BYTE) + 0x7f * EACH_BYTE) | word) & 0x80 * EACH_BYTE;
    return (uint32_t)(high_bits * UINT64_C(0x0002040810204081) >> 56);
}

/* A bit for each of the 24 lanes that a range cannot have. */
static uint32_t find_conflicts(const pp_lane_table *taken, const pp_range *range)
{
    uint64_t first = range->first_uses * EACH_BYTE;
    uint64_t last = range->last_uses * EACH_BYTE;
    if (range->first == range->last)
        first = last = first & last;
    pp_lane_table met;
    for (unsigned i = 0; i < COUNT_OF(met.words); i++)
        met.words[i] =
            (taken[range->first].words[i] & first) | (taken[range->last].words[i] & last);
    for (uint32_t at = range->first + 1; at < range->last; at++) {
        met.words[0] |= taken[at].words[0];
        met.words[1] |= taken[at].words[1];
        met.words[2] |= taken[at].words[2];
    }
    return nonzero_bytes(met.words[0]) | nonzero_bytes(met.words[1]) << 8 |
           nonzero_bytes(met.words[2]) << 16;
}

static inline void mark_uses(uint64_t *word, uint64_t uses, const pp_home *home)
{
    *word = home->is_placed ? *word | uses : *word & ~uses;
}

static void mark_lanes(pp_lane_table *taken, const pp_range *range, const pp_home *home)
{
    uint64_t lanes = 0;
    FOR_EACH_BIT(lane, range->mask)
        lanes |= UINT64_C(1) << 8 * pp_scalar_number(home->reg % 2,
                                                     pp_swizzled_lane(home->places, lane));

    unsigned word = home->reg / 2;
    uint32_t first = range->first;
    uint32_t last = range->last;
    if (first == last) {
        mark_uses(&taken[first].words[word], lanes * (range->first_uses & range->last_uses), home);
        return;
    }
    mark_uses(&taken[first].words[word], lanes * range->first_uses, home);
    mark_uses(&taken[last].words[word], lanes * range->last_uses, home);
    for (uint32_t at = first + 1; at < last; at++)
        mark_uses(&taken[at].words[word], lanes * THROUGHOUT, home);
}

void pp_occupy(pp_allocator *a, uint32_t temp, bool is_placed)
{
    pp_home *home = &a->result.homes[temp];
    const pp_range *ranges = a->result.ranges.items;
    home->is_placed = is_placed;
    for (uint32_t i = home->first_range; i != 0; i = ranges[i - 1].next)
        mark_lanes(a->taken, &ranges[i - 1], home);
}

/* Gives each lane in `left` one of its choices, all different. High lanes go first, since it is the
 * low ones that varyings are pinned to. */
static bool match_lanes(const uint32_t choices[4], unsigned reg, unsigned left, unsigned taken,
                        uint8_t *places)
{
    if (left == 0)
        return true;
    unsigned lane = highest_bit(left);
    for (unsigned free = choices[lane] >> 4 * reg & ALL_LANES & ~taken; free != 0;
         free &= ~BIT(highest_bit(free))) {
        unsigned place = highest_bit(free);
        if (match_lanes(choices, reg, left & ~BIT(lane), taken | BIT(place), places)) {
            *places |= (uint8_t)(place << 2 * lane);
            return true;
        }
    }
    return false;
}

/* `free` has, for each lane of the temporary, a bit for each of the 24 that it could have. */
static bool choose_lanes(pp_home *home, const uint32_t free[4])
{
    if (pp_is_one_lane(home->lanes)) {
        uint32_t choices = free[lowest_bit(home->lanes)];
        if (choices == 0)
            return false;
        home->reg = (uint8_t)(lowest_bit(choices) / 4);
        home->places =
            (uint8_t)(highest_bit(choices >> 4 * home->reg & ALL_LANES) * IR_SWIZZLE(1, 1, 1, 1));
        return true;
    }

    uint32_t fits_in_place = UINT32_MAX;
    uint32_t of_use = 0;
    FOR_EACH_BIT(lane, home->lanes) {
        fits_in_place &= free[lane] >> lane;
        of_use |= free[lane];
    }
    for (unsigned reg = 0; reg < PP_REGISTER_COUNT; reg++) {
        if (ir_lane_count(of_use >> 4 * reg & ALL_LANES) < ir_lane_count(home->lanes))
            continue;
        home->reg = (uint8_t)reg;
        home->places = fits_in_place & BIT(4 * reg) ? PP_IDENTITY_SWIZZLE : 0;
        if (home->places != 0 || match_lanes(free, reg, home->lanes, 0, &home->places))
            return true;
    }
    return false;
}

bool pp_find_home(pp_allocator *a, uint32_t temp)
{
    pp_home *home = &a->result.homes[temp];
    const pp_range *ranges = a->result.ranges.items;
    const uint32_t all = BIT(REGISTER_LANES) - 1;
    uint32_t free[4] = {all, all, all, all};
    FOR_EACH_BIT(lane, a->graph->temps.items[temp].pinned)
        free[lane] = all / ALL_LANES << lane;
    for (uint32_t i = home->first_range; i != 0; i = ranges[i - 1].next) {
        uint32_t conflicts = find_conflicts(a->taken, &ranges[i - 1]);
        FOR_EACH_BIT(lane, ranges[i - 1].mask)
            free[lane] &= ~conflicts;
    }

    if (choose_lanes(home, free))
        pp_occupy(a, temp, true);
    return home->is_placed;
}

/* The wide and the pinned go first; then the small ones fill the gaps, long ones before short. */
static unsigned rank_of(const pp_allocator *a, uint32_t temp)
{
    const pp_home *home = &a->result.homes[temp];
    bool is_pinned = (a->graph->temps.items[temp].pinned & home->lanes) != 0;
    unsigned lanes = ir_lane_count(home->lanes);
    return (4 - lanes) * 3 + (home->length > 8 * lanes ? 0 : is_pinned ? 1 : 2);
}

/* The temporaries that need a register, in the order in which they get one. Returns how many. */
static uint32_t sort_temps(pp_allocator *a, uint32_t *sorted)
{
    enum {
        RANKS = 12
    };
    uint32_t starts[RANKS + 1] = {0};
    for (uint32_t temp = 0; temp < a->graph->temps.count; temp++) {
        pp_home *home = &a->result.homes[temp];
        for (uint32_t i = home->first_range; i != 0; i = a->result.ranges.items[i - 1].next) {
            const pp_range *range = &a->result.ranges.items[i - 1];
            home->length += (range->last - range->first) * ir_lane_count(range->mask);
        }
        if (home->lanes)
            starts[rank_of(a, temp) + 1]++;
    }
    for (unsigned rank = 0; rank < RANKS; rank++)
        starts[rank + 1] += starts[rank];
    for (uint32_t temp = 0; temp < a->graph->temps.count; temp++) {
        if (a->result.homes[temp].lanes)
            sorted[starts[rank_of(a, temp)]++] = temp;
    }
    return starts[RANKS];
}

pp_allocation pp_allocate(pp_graph *graph, const pp_schedule *schedule)
{
    arena *memory = graph->memory;
    pp_allocator a = {.graph = graph,
                      .result = pp_find_ranges(graph, schedule),
                      .taken = ARENA_ARRAY(memory, pp_lane_table, schedule->bundles.count),
                      .instruction_count = schedule->bundles.count};
    uint32_t *sorted = ARENA_ARRAY(memory, uint32_t, graph->temps.count);
    uint32_t count = sort_temps(&a, sorted);
    for (uint32_t i = 0; i < count; i++) {
        if (!pp_find_home(&a, sorted[i]))
            VEC_PUSH(memory, &a.result.homeless, sorted[i]);
    }
    if (a.result.homeless.count > 0)
        pp_displace(&a);
    return a.result;
}
