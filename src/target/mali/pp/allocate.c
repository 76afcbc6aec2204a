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
    MOST_PROMOTED = 24, /* with more homeless than this, another order will not help */
    WORDS = REGISTER_LANES / sizeof(uint64_t),
};

#define EACH_BYTE UINT64_C(0x0101010101010101)

/* A byte of uses for each lane, two registers to a word. */
typedef struct lane_table {
    uint64_t words[WORDS];
} lane_table;

/* The ranges of a temporary whose writes are not found yet. */
typedef struct open_ranges {
    uint32_t ranges[4]; /* by lane */
    uint32_t block;     /* in any other block, there are none */
    uint8_t mask;
} open_ranges;

typedef struct allocator {
    pp_graph *graph;
    pp_allocation result;
    open_ranges *open; /* by temporary */
    uint32_t block;
    uint32_t block_start; /* its first instruction */
    lane_table *taken;    /* by instruction */
} allocator;

static pp_range *add_range(allocator *a, uint32_t temp, pp_range range)
{
    pp_home *home = &a->result.homes[temp];
    range.next = home->first_range;
    VEC_PUSH(a->graph->memory, &a->result.ranges, range);
    home->first_range = a->result.ranges.count;
    home->lanes |= range.mask;
    return &VEC_LAST(&a->result.ranges);
}

/* Until a write is found, a range reaches back to the start of its block. */
static void note_read(allocator *a, uint32_t temp, unsigned mask, uint32_t at, unsigned uses)
{
    open_ranges *open = &a->open[temp];
    if (open->block != a->block) {
        open->block = a->block;
        open->mask = 0;
    }
    for (unsigned known = mask & open->mask; known != 0;) {
        pp_range *range = &a->result.ranges.items[open->ranges[lowest_bit(known)]];
        if (range->last == at)
            range->last_uses |= (uint8_t)uses;
        known &= ~(unsigned)range->mask;
    }
    unsigned added = mask & ~(unsigned)open->mask;
    if (added == 0)
        return;
    FOR_EACH_BIT(lane, added)
        open->ranges[lane] = a->result.ranges.count;
    open->mask |= (uint8_t)added;
    add_range(a, temp,
              (pp_range){a->block_start, at, 0, THROUGHOUT, (uint8_t)uses, (uint8_t)added});
}

static void note_write(allocator *a, const pp_node *node, uint32_t at, unsigned unit)
{
    open_ranges *open = &a->open[node->dest];
    assert(open->block == a->block && (node->mask & ~open->mask) == 0);
    open->mask &= (uint8_t)~node->mask;
    for (unsigned left = node->mask; left != 0;) {
        pp_range *range = &a->result.ranges.items[open->ranges[lowest_bit(left)]];
        if (range->mask & ~left) {
            pp_range written = *range;
            written.mask &= (uint8_t)left;
            range->mask &= (uint8_t)~left;
            range = add_range(a, node->dest, written);
        }
        range->first = at;
        range->first_uses = unit == PP_VARYING ? THROUGHOUT & ~ON_ENTRY : writing_uses[unit];
        if (range->last == at && unit != PP_VARYING && !pp_outlasts(range))
            range->last_uses = range->first_uses;
        left &= ~(unsigned)range->mask;
    }
}

static void find_ranges(allocator *a, const pp_block *block, const pp_schedule *schedule)
{
    uint32_t end = schedule->starts[block->number + 1];
    a->block_start = schedule->starts[block->number];
    a->block = block->number;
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

/* A bit for each byte that is not zero. */
static uint32_t nonzero_bytes(uint64_t word)
{
    uint64_t high_bits = (((word & 0x7f * EACH_BYTE) + 0x7f * EACH_BYTE) | word) & 0x80 * EACH_BYTE;
    return (uint32_t)(high_bits * UINT64_C(0x0002040810204081) >> 56);
}

/* A bit for each of the 24 lanes that a range cannot have. */
static uint32_t find_conflicts(const lane_table *taken, const pp_range *range)
{
    uint64_t first = range->first_uses * EACH_BYTE;
    uint64_t last = range->last_uses * EACH_BYTE;
    if (range->first == range->last)
        first = last = first & last;
    lane_table met;
    for (unsigned i = 0; i < WORDS; i++)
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

static void take_lanes(lane_table *taken, const pp_range *range, const pp_home *home)
{
    uint64_t lanes = 0;
    FOR_EACH_BIT(lane, range->mask)
        lanes |= UINT64_C(1) << 8 * pp_scalar_number(home->reg % 2,
                                                     pp_swizzled_lane(home->places, lane));
    unsigned word = home->reg / 2;
    unsigned uses = range->first_uses;
    for (uint32_t at = range->first; at < range->last; at++) {
        taken[at].words[word] |= lanes * uses;
        uses = THROUGHOUT;
    }
    taken[range->last].words[word] |= lanes * (uses & range->last_uses);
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
static bool find_home(pp_home *home, const uint32_t free[4])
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
        if (pp_lane_count(of_use >> 4 * reg & ALL_LANES) < pp_lane_count(home->lanes))
            continue;
        home->reg = (uint8_t)reg;
        home->places = fits_in_place & BIT(4 * reg) ? PP_IDENTITY_SWIZZLE : 0;
        if (home->places != 0 || match_lanes(free, reg, home->lanes, 0, &home->places))
            return true;
    }
    return false;
}

static bool place(allocator *a, uint32_t temp)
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

    home->is_placed = find_home(home, free);
    for (uint32_t i = home->first_range; i != 0 && home->is_placed; i = ranges[i - 1].next)
        take_lanes(a->taken, &ranges[i - 1], home);
    return home->is_placed;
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
        for (uint32_t i = home->first_range; i != 0; i = a->result.ranges.items[i - 1].next) {
            const pp_range *range = &a->result.ranges.items[i - 1];
            home->length += (range->last - range->first) * pp_lane_count(range->mask);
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
    a.open = ARENA_ARRAY(memory, open_ranges, graph->temps.count);
    VEC_RESERVE(memory, &a.result.ranges, graph->temps.count);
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
        if (a.result.homeless.count == 0 || --attempts == 0 ||
            a.result.homeless.count > MOST_PROMOTED)
            return a.result;
        promote_homeless(&a, sorted, count);
    }
}
