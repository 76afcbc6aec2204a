/* Where an allocation has failed, the next round is to leave more room: around the most crowded
 * instructions that each homeless temporary crosses. */
#include "target/mali/pp/spill.h"

/* In lanes. Three block as much as four, for anything but a scalar. */
static int32_t size_of(unsigned mask)
{
    unsigned lanes = ir_lane_count(mask);
    return lanes == 3 ? 4 : (int32_t)lanes;
}

/* The end of the instructions from which a range lives on to the next; at least its first. */
static uint32_t end_of(const pp_range *range)
{
    return MAX(range->last + pp_outlasts(range), range->first + 1);
}

static const int32_t *find_demands(arena *memory, const pp_allocation *allocation, uint32_t count)
{
    int32_t *demands = ARENA_ARRAY(memory, int32_t, count + 1);
    for (uint32_t i = 0; i < allocation->ranges.count; i++) {
        const pp_range *range = &allocation->ranges.items[i];
        demands[range->first] += size_of(range->mask);
        demands[range->last + pp_outlasts(range)] -= size_of(range->mask);
    }
    for (uint32_t at = 1; at < count; at++)
        demands[at] += demands[at - 1];
    return demands;
}

static void mark_crowds(const pp_allocation *allocation, uint32_t temp, const int32_t *demands,
                        bool *is_tight)
{
    const pp_range *ranges = allocation->ranges.items;
    uint32_t first_range = allocation->homes[temp].first_range;
    int32_t worst = 0;
    for (uint32_t i = first_range; i != 0; i = ranges[i - 1].next) {
        for (uint32_t at = ranges[i - 1].first; at < end_of(&ranges[i - 1]); at++)
            worst = MAX(worst, demands[at]);
    }
    for (uint32_t i = first_range; i != 0; i = ranges[i - 1].next) {
        for (uint32_t at = ranges[i - 1].first; at < end_of(&ranges[i - 1]); at++)
            is_tight[at] |= demands[at] == worst;
    }
}

void pp_reserve_room(pp_spiller *spiller, const pp_schedule *schedule,
                     const pp_allocation *allocation)
{
    arena *memory = spiller->graph->memory;
    uint32_t count = schedule->bundles.count;
    const int32_t *demands = find_demands(memory, allocation, count);
    bool *is_tight = ARENA_ARRAY(memory, bool, count + 2); /* with a margin at each end */
    for (uint32_t i = 0; i < allocation->homeless.count; i++)
        mark_crowds(allocation, allocation->homeless.items[i], demands, is_tight + 1);

    for (uint32_t at = 0; at < count; at++) {
        if (!is_tight[at] && !is_tight[at + 1] && !is_tight[at + 2])
            continue;
        const pp_bundle *bundle = schedule->bundles.items[at];
        uint32_t end = MIN(bundle->end_passed + 1, schedule->plain_order.count);
        for (uint32_t i = bundle->first_passed; i < end; i++) {
            const pp_node *node = schedule->plain_order.items[i];
            spiller->steps[node->origin].reserve = (uint8_t)(node->reserve + RESERVE_STEP);
        }
    }
}
