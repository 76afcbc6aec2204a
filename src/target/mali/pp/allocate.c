/* Register allocation, lane by lane, on the scheduled code.
 *
 * Every operand has a swizzle, so a temporary needs only enough lanes of one register that are free
 * while its own are live. A table says, for each instruction and each of the 24 lanes, which uses
 * of that lane are taken; temporaries are fitted into it one by one. */
#include "target/mali/pp/schedule.h"

/* The uses of a lane in one instruction. Two values can share the lane if they have none in common:
 * a reader takes the writes that would reach it, or that would be made beside it. */
enum {
    ON_ENTRY = 1 << 0,
    BY_VARYING = 1 << 1,
    BY_VMUL = 1 << 2,
    BY_SMUL = 1 << 3,
    BY_VADD = 1 << 4,
    BY_SADD = 1 << 5,
    BY_COMBINER = 1 << 6,
    ON_EXIT = 1 << 7, /* taken by any unit's write, since none may overwrite another's */

    TO_MULTIPLIERS = ON_ENTRY | BY_VARYING,
    TO_ADDERS = TO_MULTIPLIERS | BY_VMUL | BY_SMUL,
    TO_COMBINER = TO_ADDERS | BY_VADD | BY_SADD,
    THROUGHOUT = 0xff,
};

static const uint8_t reading_uses[UNIT_COUNT] = {
    [PP_VARYING] = ON_ENTRY,
    [PP_SAMPLER] = TO_MULTIPLIERS,
    [PP_LOAD] = TO_MULTIPLIERS,
    [PP_VMUL] = TO_MULTIPLIERS | BY_SMUL,
    [PP_SMUL] = TO_MULTIPLIERS | BY_VMUL,
    [PP_VADD] = TO_ADDERS | BY_SADD,
    [PP_SADD] = TO_ADDERS | BY_VADD,
    [PP_COMBINE] = TO_COMBINER,
    [PP_STORE] = TO_COMBINER | BY_COMBINER,
    [PP_BRANCH] = TO_COMBINER | BY_COMBINER,
};

static const uint8_t writing_uses[UNIT_COUNT] = {
    [PP_VMUL] = BY_VMUL | ON_EXIT,        [PP_SMUL] = BY_SMUL | ON_EXIT,
    [PP_VADD] = BY_VADD | ON_EXIT,        [PP_SADD] = BY_SADD | ON_EXIT,
    [PP_COMBINE] = BY_COMBINER | ON_EXIT,
};

enum {
    ATTEMPTS = 6,
    WORDS = REGISTER_LANES / sizeof(uint64_t),
};

/* The uses of each lane of each register. */
typedef union lane_table {
    uint8_t lanes[REGISTER_LANES];
    uint64_t words[WORDS];
} lane_table;

typedef struct allocator {
    pp_graph *graph;
    pp_allocation result;
    uint32_t (
        *open)[4]; /* by temporary and lane: the range, plus 1, whose write is not found yet */
    uint32_t block_start;    /* the first instruction of the block in hand */
    uint32_t earlier_ranges; /* those of the blocks before it */
    lane_table *taken;       /* by instruction */
} allocator;

/* Until a write is found, a range reaches back to the start of its block. */
static void note_read(allocator *a, uint32_t temp, unsigned mask, uint32_t at, unsigned uses)
{
    pp_home *home = &a->result.homes[temp];
    FOR_EACH_BIT(lane, mask) {
        uint32_t open = a->open[temp][lane];
        if (open > a->earlier_ranges) {
            if (a->result.ranges.items[open - 1].last == at)
                a->result.ranges.items[open - 1].last_uses |= (uint8_t)uses;
            continue;
        }
        VEC_PUSH(a->graph->memory, &a->result.ranges,
                 (pp_range){a->block_start, at, home->first_range, THROUGHOUT, (uint8_t)uses,
                            (uint8_t)lane});
        home->first_range = a->open[temp][lane] = a->result.ranges.count;
    }
    home->lanes |= (uint8_t)mask;
}

static void note_write(allocator *a, const pp_node *node, uint32_t at, unsigned unit)
{
    FOR_EACH_BIT(lane, node->mask) {
        assert(a->open[node->dest][lane] > a->earlier_ranges);
        pp_range *range = &a->result.ranges.items[a->open[node->dest][lane] - 1];
        a->open[node->dest][lane] = 0;
        range->first = at;
        range->first_uses = unit == PP_VARYING ? THROUGHOUT & ~ON_ENTRY : writing_uses[unit];
        if (range->last == at && unit != PP_VARYING)
            range->last_uses = THROUGHOUT;
    }
}

static void find_ranges(allocator *a, const pp_block *block, const pp_schedule *schedule)
{
    uint32_t end = schedule->starts[block->number + 1];
    a->block_start = schedule->starts[block->number];
    a->earlier_ranges = a->result.ranges.count;
    for (uint32_t i = 0; i < block->live_out.count && end > a->block_start; i++) {
        pp_lanes live = block->live_out.items[i];
        note_read(a, live.temp, live.mask, end - 1, THROUGHOUT);
    }
    for (uint32_t at = end; at-- > a->block_start;) {
        const pp_bundle *bundle = schedule->bundles.items[at];
        for (unsigned units = bundle->units; units != 0; units &= ~BIT(highest_bit(units))) {
            unsigned unit = highest_bit(units);
            const pp_node *node = bundle->nodes[unit];
            if (pp_writes_register(node))
                note_write(a, node, at, unit);
            for (unsigned i = 0; i < node->source_count; i++) {
                pp_source source = node->sources[i];
                if (source.kind == SOURCE_TEMP)
                    note_read(a, source.index, source.reads, at, reading_uses[unit]);
            }
        }
    }
}

static unsigned uses_at(const pp_range *range, uint32_t at)
{
    return (at == range->first ? range->first_uses : THROUGHOUT) &
           (at == range->last ? range->last_uses : THROUGHOUT);
}

/* Gives each lane in `left` one of its choices, all different. High lanes go first, since it is the
 * low ones that varyings are pinned to. */
static bool match_lanes(const unsigned choices[4], unsigned left, unsigned taken, uint8_t *places)
{
    if (left == 0)
        return true;
    unsigned lane = highest_bit(left);
    for (unsigned free = choices[lane] & ~taken; free != 0; free &= ~BIT(highest_bit(free))) {
        unsigned place = highest_bit(free);
        if (match_lanes(choices, left & ~BIT(lane), taken | BIT(place), places)) {
            *places |= (uint8_t)(place << 2 * lane);
            return true;
        }
    }
    return false;
}

static bool fit_register(pp_home *home, unsigned pinned, const lane_table conflicts[4],
                         unsigned reg)
{
    unsigned choices[4];
    bool is_free_in_place = true;
    FOR_EACH_BIT(lane, home->lanes) {
        const uint8_t *uses = &conflicts[lane].lanes[4 * reg];
        choices[lane] =
            (uses[0] ? 0U : 1) | (uses[1] ? 0U : 2) | (uses[2] ? 0U : 4) | (uses[3] ? 0U : 8);
        if (pinned & BIT(lane))
            choices[lane] &= BIT(lane);
        if (choices[lane] == 0)
            return false;
        is_free_in_place &= choices[lane] >> lane & 1;
    }
    home->reg = (uint8_t)reg;
    if (is_free_in_place && !pp_is_one_lane(home->lanes)) {
        home->places = PP_IDENTITY_SWIZZLE;
        return true;
    }
    home->places = 0;
    return match_lanes(choices, home->lanes, 0, &home->places);
}

static bool place(allocator *a, uint32_t temp)
{
    pp_home *home = &a->result.homes[temp];
    const pp_range *ranges = a->result.ranges.items;
    lane_table conflicts[4] = {0};
    for (uint32_t i = home->first_range; i != 0; i = ranges[i - 1].next) {
        const pp_range *range = &ranges[i - 1];
        for (uint32_t at = range->first; at <= range->last; at++) {
            uint64_t uses = uses_at(range, at) * UINT64_C(0x0101010101010101);
            for (unsigned word = 0; word < WORDS; word++)
                conflicts[range->lane].words[word] |= a->taken[at].words[word] & uses;
        }
    }

    unsigned pinned = a->graph->temps.items[temp].pinned;
    home->is_placed = false;
    for (unsigned reg = 0; reg < PP_REGISTER_COUNT && !home->is_placed; reg++)
        home->is_placed = fit_register(home, pinned, conflicts, reg);
    if (!home->is_placed)
        return false;

    for (uint32_t i = home->first_range; i != 0; i = ranges[i - 1].next) {
        const pp_range *range = &ranges[i - 1];
        unsigned lane = pp_scalar_number(home->reg, pp_swizzled_lane(home->places, range->lane));
        for (uint32_t at = range->first; at <= range->last; at++)
            a->taken[at].lanes[lane] |= (uint8_t)uses_at(range, at);
    }
    return true;
}

/* The wide and the pinned go first; then the small ones fill the gaps, long ones before short. */
static unsigned rank_of(const allocator *a, uint32_t temp)
{
    const pp_home *home = &a->result.homes[temp];
    bool is_pinned = (a->graph->temps.items[temp].pinned & home->lanes) != 0;
    unsigned lanes = pp_lane_count(home->lanes);
    return (4 - lanes) * 3 + (home->length > 8 * lanes ? 0 : is_pinned ? 1 : 2);
}

/* The temporaries that need a register, in the order in which they get one. Returns their number.
 */
static uint32_t sort_temps(allocator *a, uint32_t *sorted)
{
    enum {
        RANKS = 12
    };
    uint32_t starts[RANKS + 1] = {0};
    for (uint32_t temp = 0; temp < a->graph->temps.count; temp++) {
        pp_home *home = &a->result.homes[temp];
        for (uint32_t i = home->first_range; i != 0; i = a->result.ranges.items[i - 1].next)
            home->length +=
                a->result.ranges.items[i - 1].last - a->result.ranges.items[i - 1].first;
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

/* Those that found no room go first next time. */
static void promote_homeless(allocator *a, uint32_t *sorted, uint32_t count)
{
    uint32_t end = count;
    for (uint32_t i = count; i-- > 0;) {
        if (a->result.homes[sorted[i]].is_placed)
            sorted[--end] = sorted[i];
    }
    memcpy(sorted, a->result.homeless.items, end * sizeof *sorted);
    a->result.homeless.count = 0;
}

pp_allocation pp_allocate(pp_graph *graph, const pp_schedule *schedule)
{
    arena *memory = graph->memory;
    allocator a = {.graph = graph};
    a.result.homes = ARENA_ARRAY(memory, pp_home, graph->temps.count);
    a.open = arena_alloc_zeroed(memory, graph->temps.count, sizeof *a.open);
    VEC_RESERVE(memory, &a.result.ranges, 2 * graph->temps.count);
    for (uint32_t i = 0; i < graph->blocks.count; i++)
        find_ranges(&a, graph->blocks.items[i], schedule);

    uint32_t *sorted = ARENA_ARRAY(memory, uint32_t, graph->temps.count);
    uint32_t count = sort_temps(&a, sorted);
    unsigned attempts = schedule->least_needed > REGISTER_LANES ? 1 : ATTEMPTS;
    for (;;) {
        a.taken = ARENA_ARRAY(memory, lane_table, schedule->bundles.count);
        for (uint32_t i = 0; i < count; i++) {
            if (!place(&a, sorted[i]))
                VEC_PUSH(memory, &a.result.homeless, sorted[i]);
        }
        if (a.result.homeless.count == 0 || --attempts == 0)
            return a.result;
        promote_homeless(&a, sorted, count);
    }
}
