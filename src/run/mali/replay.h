/* Runs draw records on the Mali simulator. Records share nothing, so threads may run several at
 * once. */
#ifndef SHALE_RUN_MALI_REPLAY_H
#define SHALE_RUN_MALI_REPLAY_H

#include "base/context.h"
#include "run/mali/binary.h"

typedef struct replay_result {
    bool passes;
    const char *name;   /* null if the record has none, or is not JSON */
    const char *reason; /* one line; empty after a pass */
} replay_result;

/* Replays one line of JSON. The result lives in `ctx`, which is freshly initialised. Do not call it
 * inside context_run(). */
replay_result mali_replay(context *ctx, const char *line, size_t size, mali_options options);

#endif
