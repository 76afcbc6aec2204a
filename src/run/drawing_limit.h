/* Work is counted in steps, which take about the same time on every machine: one instruction for a
 * few invocations. The limit `steps` stops one run of a shader, and `drawing` a whole script or
 * capture. So that it bounds the time, whatever else input can repeat or enlarge is counted too. */
#ifndef SHALE_RUN_DRAWING_LIMIT_H
#define SHALE_RUN_DRAWING_LIMIT_H

#include "base/context.h"

enum {
    LANES_PER_STEP = 4,  /* but on Mali, whose instructions hold many operations, 1 */
    ITEMS_PER_STEP = 64, /* pixels or scalars that are only filled, copied or compared */
};

static inline uint32_t steps_for_lanes(uint32_t lanes)
{
    return (lanes + LANES_PER_STEP - 1) / LANES_PER_STEP;
}

/* `what` names the shader. */
_Noreturn static inline void fail_past_steps(context *ctx, const char *what)
{
    fail_at(ctx, NO_LOC, "%s had not ended within the limit 'steps' of %u", what,
            ctx->limits.steps);
}

typedef struct drawing_meter {
    context *ctx;
    uint64_t total;
} drawing_meter;

/* Without a meter there is no limit. */
static inline void count_drawing(drawing_meter *meter, uint64_t steps)
{
    if (!meter)
        return;
    meter->total += steps;
    if (meter->total > meter->ctx->limits.drawing)
        fail_at(meter->ctx, NO_LOC, "the work so far is past the limit 'drawing' of %u steps",
                meter->ctx->limits.drawing);
}

static inline void count_items(drawing_meter *meter, uint64_t items)
{
    count_drawing(meter, 1 + items / ITEMS_PER_STEP);
}

#endif
