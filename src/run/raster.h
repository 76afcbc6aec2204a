/* The rasteriser: primitives in, quads of 2x2 pixels out.
 *
 * It knows nothing of varyings. Each pixel gets a weight for each vertex, and the machine that made
 * the vertices interpolates its own outputs. Row 0 is y = 0, centres lie at halves, and an edge
 * through a centre belongs to the triangle on its side of greater x, or else of greater y. */
#ifndef SHALE_RUN_RASTER_H
#define SHALE_RUN_RASTER_H

#include "base/util.h"

enum {
    RASTER_CLIP_DISTANCES = 8,
    QUAD_PIXELS = 4, /* pixel i is at (x + i % 2, y + i / 2) */
};

typedef struct pixel_rect {
    int32_t x;
    int32_t y;
    int32_t width;
    int32_t height;
} pixel_rect;

/* window = normalised * scale + offset */
typedef struct viewport {
    float scale[3];
    float offset[3];
} viewport;

typedef struct raster_vertex {
    float position[4]; /* clip coordinates; or window x, y, z, and the reciprocal of the clip w */
    bool is_in_window;
    bool has_point_size;
    uint8_t clip_mask; /* the distances that clip: a pixel is dropped where one is negative */
    uint8_t cull_mask; /* the distances that are negative, of those that cull */
    float point_size;
    float clip_distances[RASTER_CLIP_DISTANCES];
    uint32_t layer;
    uint32_t viewport_index;
    const void *outputs; /* the machine's own */
} raster_vertex;

typedef struct raster_primitive {
    unsigned count;                   /* 1 for a point, 2 for a line, 3 for a triangle */
    const raster_vertex *vertices[3]; /* the last one repeats up to three */
    const raster_vertex *provoking;   /* gives the flat varyings */
    uint32_t id;
    bool is_front; /* set by rasterize() */
} raster_primitive;

typedef struct raster_pixel {
    float weights[3];        /* with perspective */
    float linear_weights[3]; /* without */
    float z;
    float inverse_w;
    float point_coord[2]; /* each grows with x or y */
} raster_pixel;

/* Pixels that are not covered are extrapolated, for derivatives. */
typedef struct raster_quad {
    int32_t x; /* both even */
    int32_t y;
    unsigned coverage; /* a bit for each pixel */
    raster_pixel pixels[QUAD_PIXELS];
} raster_quad;

typedef struct raster_state {
    viewport viewport;     /* for vertices in clip coordinates */
    pixel_rect bounds;     /* nothing outside is covered; within the framebuffer */
    const uint8_t *wanted; /* if not null, a byte for each pixel, 0 where it is to be left out */
    uint32_t wanted_stride;
    bool front_is_clockwise; /* seen with y upwards */
    float point_size;        /* of a vertex that has none */

    /* Asked before the first quad of a primitive, unless null. If it says that nothing will look at
     * them, later quads may come with their coverage and z alone. */
    bool (*is_constant)(void *data, const raster_primitive *primitive);
    void (*take_quad)(void *data, const raster_primitive *primitive, const raster_quad *quad);
    void *data;
} raster_state;

/* Returns the number of quads that it looked at, covered or not. */
uint32_t rasterize(const raster_state *state, raster_primitive *primitive);

/* Equal values give that value exactly. */
static inline float interpolate(const float weights[3], float a, float b, float c)
{
    if (a == b && a == c)
        return a;
    return (float)((double)weights[0] * a + (double)weights[1] * b + (double)weights[2] * c);
}

pixel_rect rect_intersection(pixel_rect a, pixel_rect b);

static inline uint64_t rect_area(pixel_rect rect)
{
    return (uint64_t)rect.width * (uint64_t)rect.height;
}

#endif
