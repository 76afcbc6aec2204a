/* The step limit stops one invocation; this stops a script or capture that asks for too many. */
#ifndef SHALE_RUN_DRAWING_LIMIT_H
#define SHALE_RUN_DRAWING_LIMIT_H

#include "base/context.h"

/* Adds some vertices, primitives, quads of pixels or work groups to a running total. */
static inline void count_drawing(context *ctx, uint64_t *total, uint64_t amount)
{
    *total += amount;
    if (*total > ctx->limits.drawing)
        fail_at(
            ctx, NO_LOC,
            "the vertices, primitives, quads and work groups are past the limit 'drawing' of %u",
            ctx->limits.drawing);
}

#endif
