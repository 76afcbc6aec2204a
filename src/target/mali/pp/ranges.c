/* Where each lane of each temporary is live in the scheduled code, down to the stage. */
#include "target/mali/pp/allocator.h"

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

/* The ranges of a temporary whose writes are not found yet. */
typedef struct open_ranges {
    uint32_t ranges[4]; /* by lane */
    uint32_t block;     /* in any other block, there are none */
    uint8_t mask;
} open_ranges;

typedef struct finder {
    pp_graph *graph;
    pp_allocation result;
    open_ranges *open; /* by temporary */
    uint32_t block;
    uint32_t block_start; /* its first instruction */
} finder;

static pp_range *add_range(finder *f, uint32_t temp, pp_range range)
{
    pp_home *home = &f->result.homes[temp];
    range.next = home->first_range;
    VEC_PUSH(f->graph->memory, &f->result.ranges, range);
    home->first_range = f->result.ranges.count;
    home->lanes |= range.mask;
    return &VEC_LAST(&f->result.ranges);
}

/* Until a write is found, a range reaches back to the start of its block. */
static void note_read(finder *f, uint32_t temp, unsigned mask, uint32_t at, unsigned uses)
{
    open_ranges *open = &f->open[temp];
    if (open->block != f->block) {
        open->block = f->block;
        open->mask = 0;
    }
    for (unsigned known = mask & open->mask; known != 0;) {
        pp_range *range = &f->result.ranges.items[open->ranges[lowest_bit(known)]];
        if (range->last == at)
            range->last_uses |= (uint8_t)uses;
        known &= ~(unsigned)range->mask;
    }
    unsigned added = mask & ~(unsigned)open->mask;
    if (added == 0)
        return;
    FOR_EACH_BIT(lane, added)
        open->ranges[lane] = f->result.ranges.count;
    open->mask |= (uint8_t)added;
    add_range(f, temp,
              (pp_range){f->block_start, at, 0, temp, THROUGHOUT, (uint8_t)uses, (uint8_t)added});
}

static void note_write(finder *f, const pp_node *node, uint32_t at, unsigned unit)
{
    open_ranges *open = &f->open[node->dest];
    assert(open->block == f->block && (node->mask & ~open->mask) == 0);
    open->mask &= (uint8_t)~node->mask;
    for (unsigned left = node->mask; left != 0;) {
        pp_range *range = &f->result.ranges.items[open->ranges[lowest_bit(left)]];
        if (range->mask & ~left) {
            pp_range written = *range;
            written.mask &= (uint8_t)left;
            range->mask &= (uint8_t)~left;
            range = add_range(f, node->dest, written);
        }
        range->first = at;
        range->first_uses = unit == PP_VARYING ? THROUGHOUT & ~ON_ENTRY : writing_uses[unit];
        if (range->last == at && unit != PP_VARYING && !pp_outlasts(range))
            range->last_uses = range->first_uses;
        left &= ~(unsigned)range->mask;
    }
}

static void find_ranges(finder *f, const pp_block *block, const pp_schedule *schedule)
{
    uint32_t end = schedule->starts[block->number + 1];
    f->block_start = schedule->starts[block->number];
    f->block = block->number;
    for (uint32_t i = 0; i < block->live_out.count && end > f->block_start; i++) {
        pp_lanes live = block->live_out.items[i];
        note_read(f, live.temp, live.mask, end - 1, THROUGHOUT);
    }
    for (uint32_t at = end; at-- > f->block_start;) {
        const pp_bundle *bundle = schedule->bundles.items[at];
        for (unsigned units = bundle->units; units != 0; units &= ~BIT(highest_bit(units))) {
            unsigned unit = highest_bit(units);
            const pp_node *node = bundle->nodes[unit];
            if (pp_writes_register(node))
                note_write(f, node, at, unit);
            for (unsigned i = 0; i < node->source_count; i++) {
                pp_source source = node->sources[i];
                if (source.kind == SOURCE_TEMP)
                    note_read(f, source.index, source.reads, at, reading_uses[unit]);
            }
        }
    }
}

pp_allocation pp_find_ranges(pp_graph *graph, const pp_schedule *schedule)
{
    finder f = {.graph = graph};
    f.result.homes = ARENA_ARRAY(graph->memory, pp_home, graph->temps.count);
    f.open = ARENA_ARRAY(graph->memory, open_ranges, graph->temps.count);
    VEC_RESERVE(graph->memory, &f.result.ranges, graph->temps.count);
    for (uint32_t i = 0; i < graph->blocks.count; i++)
        find_ranges(&f, graph->blocks.items[i], schedule);
    return f.result;
}
