/* A draw record: code, data and expected pixels, as one JSON object. See docs/mali-simulator.md. */
#ifndef SHALE_RUN_MALI_RECORD_H
#define SHALE_RUN_MALI_RECORD_H

#include "run/assemble.h"
#include "run/mali/chip.h"

#include <jansson.h>

enum {
    RECORD_VERSION = 1,
    RECORD_MAX_SIZE = 4096, /* of the window, in pixels */

    /* jansson takes its memory from the heap, and not from a context. So that the limit 'memory'
     * holds there too, each value of a record is reckoned at this much. */
    RECORD_BYTES_PER_VALUE = 128,
};

/* The format's names for the values of an enumeration; null where it has none. */
typedef struct record_names {
    const char *names[8];
} record_names;

extern const record_names record_primitives;  /* topology */
extern const record_names record_depth_tests; /* compare_function */
extern const record_names record_targets;     /* ir_dimension */
extern const record_names record_filters;     /* texture_filter */
extern const record_names record_wraps;       /* texture_wrap */

typedef struct record_draw {
    uint32_t program;
    topology topology;
    mali_state state;
    mali_rows *vertices; /* the attributes of each */
    uint32_t vertex_count;
    uint32_t *indices; /* or null, for the vertices in order */
    uint32_t index_count;
    pixel_rect scissor;
    float point_size;
    bool front_is_clockwise; /* seen with row 0 at the top */
    depth_test depth;
} record_draw;

typedef struct record_clear {
    bool has_color;
    bool has_depth;
    float color[4];
    float depth;
} record_clear;

typedef enum step_kind {
    STEP_CLEAR,
    STEP_DRAW,
    STEP_PROBE,
} step_kind;

typedef struct record_step {
    step_kind kind;
    union {
        record_clear clear;
        record_draw draw;
        probe probe;
    };
} record_step;

typedef struct draw_record {
    uint32_t width;
    uint32_t height;
    VEC(mali_binary) programs;
    VEC(texture *) textures;
    VEC(record_step) steps;
} draw_record;

/* The result does not refer to the JSON. What is malformed ends in fail_at(). */
draw_record read_draw_record(context *ctx, const json_t *object);

#endif
