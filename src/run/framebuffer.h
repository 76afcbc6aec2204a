/* Framebuffers: what becomes of shaded fragments, and how probes judge them. */
#ifndef SHALE_RUN_FRAMEBUFFER_H
#define SHALE_RUN_FRAMEBUFFER_H

#include "base/buffer.h"
#include "run/raster.h"
#include "run/texture.h"

enum {
    COLOR_TARGETS = 8
};

typedef struct framebuffer {
    uint32_t width;
    uint32_t height;
    uint32_t first_row; /* above 0 if the textures hold only a band, which cannot be probed */
    texture *colors[COLOR_TARGETS]; /* drawn at level 0; null where there is none */
    texture *depth;                 /* may be null */
} framebuffer;

/* What a fragment shader made of one pixel. */
typedef struct fragment_result {
    bool is_discarded;
    bool has_depth;
    uint8_t color_mask; /* a bit for each target that was written */
    float depth;
    texel colors[COLOR_TARGETS];
} fragment_result;

typedef struct depth_test {
    bool is_enabled; /* depth is written only then */
    compare_function function;
} depth_test;

typedef struct probe {
    pixel_rect rect;
    bool is_depth;     /* then there is one channel */
    unsigned channels; /* that are compared */
    float expected[4];
    float tolerance[4];
} probe;

/* The pixels that probes will read. No others need be shaded. */
typedef struct probed_pixels {
    pixel_rect window;
    pixel_rect bounds; /* of the marked ones */
    uint8_t *marks;    /* a byte for each pixel of the window */
} probed_pixels;

static inline pixel_rect framebuffer_rect(const framebuffer *whole)
{
    return (pixel_rect){0, 0, (int32_t)whole->width, (int32_t)whole->height};
}

/* One RGBA8 target of zeros and, if asked, a depth buffer of ones. */
framebuffer framebuffer_new(arena *memory, uint32_t width, uint32_t height, bool has_depth);

void framebuffer_clear_color(const framebuffer *target, const float color[4]);
void framebuffer_clear_depth(const framebuffer *target, float depth);

/* Rounds the colours to the formats of their targets. */
void framebuffer_round(const framebuffer *target, fragment_result *fragment);

/* Tests and writes a fragment that the rasteriser put at depth `z`. Says if it survived. */
bool framebuffer_write(const framebuffer *target, depth_test test, const int32_t pixel[3], float z,
                       const fragment_result *rounded);

/* On a failure, appends the first pixel that is wrong, and the expected and observed values. */
bool framebuffer_probe(const framebuffer *target, const probe *wanted, buffer *reason);

/* None are marked at first. */
probed_pixels probed_pixels_new(arena *memory, const framebuffer *window);

/* Each returns the number of pixels that it went over. */
uint64_t mark_probed_pixels(probed_pixels *pixels, pixel_rect rect);
uint64_t unmark_probed_pixels(probed_pixels *pixels);

#endif
