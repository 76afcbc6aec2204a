/* What fp16 does to a picture. It is drawn on the interpreter and on the Mali simulator, and where
 * the two differ, the interpreter finds the lines whose rounding is to blame.
 *
 * The picture is cut into bands, which threads may draw at once. */
#ifndef SHALE_RUN_PREVIEW_PREVIEW_H
#define SHALE_RUN_PREVIEW_PREVIEW_H

#include "run/run.h"

enum {
    PREVIEW_BANDS = 16, /* fixed, so that the result does not depend on the number of threads */
    PREVIEW_VISIBLE_ERROR = 8, /* a pixel is wrong if a channel is off by more, of 255 */
};

typedef struct uniform_setting {
    const char *name; /* may end in an index */
    const double *values;
    uint32_t count;
} uniform_setting;

typedef struct texture_setting {
    const char *name; /* null: the first sampler that has none */
    const texture *image;
} texture_setting;

typedef struct preview_request {
    pipeline_job job; /* for a Mali target; its inputs are the shaders, unless there is a script */
    const char *path; /* of the script, or null */
    buffer script;
    uint32_t size[2]; /* zeros: the script's, or a default */
    VEC(uniform_setting) uniforms;
    VEC(texture_setting) textures;
} preview_request;

typedef struct preview preview;

/* Compiles the shaders, and fails on what is wrong with them or the settings. Appends a line to
 * `assumptions` for each uniform whose value it had to guess. The request must outlive it. */
preview *preview_begin(context *ctx, const preview_request *request, buffer *assumptions);

/* Each band is drawn once, on any thread. */
void preview_draw_band(preview *self, uint32_t band);

typedef struct preview_summary {
    double wrong_share; /* of the pixels */
    unsigned largest_error;
    bool is_sound;
    bool is_one_color; /* in full precision, so the inputs may not reach what matters */
} preview_summary;

/* Fails if a band did. Reports a warning and a remedy for each line to blame, the worst first, and
 * writes a PNG of three panels: full precision, Mali, and their difference. */
preview_summary preview_finish(context *ctx, const preview *self, buffer *png);

#endif
