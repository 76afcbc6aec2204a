/* Runs .shader_test scripts. Scripts share nothing, so threads may run several at once. */
#ifndef SHALE_RUN_RUN_H
#define SHALE_RUN_RUN_H

#include "api/pipeline.h"

typedef enum verdict {
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_SKIP, /* the target cannot hold the program */
    VERDICT_COUNT
} verdict;

typedef struct run_request {
    const char *path;
    const char *bytes;
    size_t size;
    const pipeline_job *job; /* the target and options; it has no inputs, and its key is unused */
    bool wants_picture;      /* shades every pixel, and not only those that are probed */
    bool wants_capture;
} run_request;

typedef struct run_result {
    verdict verdict;
    const char *reason; /* one line; empty after a pass */
    buffer png;         /* if wanted: the window as the script left it; empty if it never began */
    buffer capture;     /* if wanted: JSON Lines; empty if the target's machine cannot capture */
} run_result;

/* The result lives in `ctx`, which is freshly initialised. Do not call it inside context_run(). */
run_result run_script(context *ctx, const run_request *request);

/* "pass", "fail" or "skip". */
const char *verdict_name(verdict outcome);

#endif
