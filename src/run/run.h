/* Runs .shader_test scripts. Scripts share nothing, so threads may run several at once. */
#ifndef SHALE_RUN_RUN_H
#define SHALE_RUN_RUN_H

#include "api/shader_test.h"
#include "run/machine.h"

enum {
    MAX_WINDOW_SIZE = 4096
};

typedef enum verdict {
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_SKIP, /* the target cannot hold the program */
    VERDICT_COUNT
} verdict;

/* For a caller that wants to see the draws, and not the verdict: probes of pixels are left out. */
typedef struct run_viewer {
    uint32_t width; /* of the window, in place of the script's */
    uint32_t height;
    uint32_t first_row; /* only these rows of it are kept */
    uint32_t row_count;
    const uint8_t *wanted; /* if not null, a byte for each pixel of the window: 0 leaves it out */

    /* May change the call, with memory from ctx->scratch. */
    void (*before_draw)(void *data, context *ctx, const program *linked, draw_call *call);

    /* Sees each quad of the window before it is shaded, and may shade it too. May be null. */
    void (*see_quad)(void *data, machine *self, const raster_primitive *primitive,
                     const raster_quad *quad);
    void *data;
} run_viewer;

typedef struct run_request {
    const char *path;
    const char *bytes;
    size_t size;
    const pipeline_job *job; /* the target, options and any further shaders; its key is unused */
    bool wants_picture;      /* shades every pixel, and not only those that are probed */
    bool wants_capture;
    const run_viewer *viewer; /* may be null */
} run_request;

typedef struct run_result {
    verdict verdict;
    const char *reason; /* one line; empty after a pass */
    buffer png;         /* if wanted: the window as the script left it; empty if it never began */
    buffer capture;     /* if wanted: JSON Lines; empty if the target's machine cannot capture */
    const texture *window; /* null if the script never began */
} run_result;

/* The result lives in `ctx`, which is freshly initialised. Do not call it inside context_run(). */
run_result run_script(context *ctx, const run_request *request);

/* The size of a script's window. */
void script_window_size(context *ctx, const shader_test *test, uint32_t size[2]);

/* "pass", "fail" or "skip". */
const char *verdict_name(verdict outcome);

#endif
