/* The draw state that changes code. A zeroed key asks for nothing. */
#ifndef SHALE_PASS_KEY_H
#define SHALE_PASS_KEY_H

#include "base/util.h"

typedef enum compare_function {
    COMPARE_LEQUAL, /* OpenGL's default */
    COMPARE_GEQUAL,
    COMPARE_LESS,
    COMPARE_GREATER,
    COMPARE_EQUAL,
    COMPARE_NOTEQUAL,
    COMPARE_ALWAYS,
    COMPARE_NEVER,
} compare_function;

/* Which lanes a four-lane shadow lookup fills. */
typedef enum depth_mode {
    DEPTH_MODE_LUMINANCE, /* r, r, r, 1 */
    DEPTH_MODE_INTENSITY, /* r, r, r, r */
    DEPTH_MODE_ALPHA,     /* 0, 0, 0, r */
    DEPTH_MODE_RED,       /* r, 0, 0, 1 */
} depth_mode;

enum {
    KEY_SAMPLERS = 32,
    KEY_CLIP_PLANES = 8,
};

typedef struct draw_key {
    uint8_t clip_planes; /* a bit for each that is enabled */
    bool is_two_sided;
    bool is_flat_shaded;
    bool clamps_vertex_color;
    bool clamps_fragment_color;
    bool flips_y; /* the hardware's y runs against OpenGL's, as it may when drawing to a texture */
    uint8_t patch_points; /* of an input patch; 0 if it is not known */
    struct {
        uint8_t compare;      /* compare_function */
        uint8_t depth_mode;   /* depth_mode */
    } samplers[KEY_SAMPLERS]; /* by the number that the linker gives each sampler */
} draw_key;

#endif
