/* What the code map needs of a schedule: where each operation came from, and what is live. */
#include "target/mali/pp/schedule.h"

const mali_origins *pp_find_origins(const pp_graph *graph, const pp_schedule *schedule,
                                    const pp_allocation *allocation)
{
    mali_origins *origins = ARENA_ARRAY(&graph->ctx->memory, mali_origins, schedule->bundles.count);
    for (uint32_t at = 0; at < schedule->bundles.count; at++) {
        const pp_bundle *bundle = schedule->bundles.items[at];
        FOR_EACH_BIT(unit, bundle->units)
            origins[at].locs[unit] = bundle->nodes[unit]->loc;
    }
    for (uint32_t i = 0; i < allocation->ranges.count; i++) {
        const pp_range *range = &allocation->ranges.items[i];
        for (uint32_t at = range->first; at < range->last + pp_outlasts(range); at++)
            origins[at].live_lanes += ir_lane_count(range->mask);
    }
    return origins;
}
