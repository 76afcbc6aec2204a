/* Textures, sampled by OpenGL's rules. */
#ifndef SHALE_RUN_TEXTURE_H
#define SHALE_RUN_TEXTURE_H

#include "ir/type.h"
#include "pass/key.h"
#include "run/texel.h"

enum {
    TEXTURE_MAX_LEVELS = 15,
    TEXTURE_MAX_SIZE = 1 << (TEXTURE_MAX_LEVELS - 1),
    CUBE_FACES = 6,
};

typedef enum texture_filter {
    FILTER_NONE, /* between levels only: there is no mipmapping */
    FILTER_NEAREST,
    FILTER_LINEAR,
} texture_filter;

typedef enum texture_wrap {
    WRAP_REPEAT,
    WRAP_EDGE,
    WRAP_CLAMP, /* the coordinate is clamped, so that a linear filter takes in the border */
    WRAP_BORDER,
    WRAP_MIRROR,
} texture_wrap;

enum {
    SWIZZLE_ZERO = 4, /* below this, a lane */
    SWIZZLE_ONE,
};

typedef struct sampler_state {
    texture_filter min;
    texture_filter mag;
    texture_filter mip;
    texture_wrap wrap[3];
    float min_lod;
    float max_lod;
    float bias;
    uint32_t base_level;
    uint32_t max_level;
    texel border;
    compare_function compare;
    depth_mode depth_mode;
    uint8_t swizzle[4];
} sampler_state;

/* Layers lie along the first axis that the dimension leaves free. The faces of a cube are layers,
 * in the order +x, -x, +y, -y, +z, -z. */
typedef struct texture_level {
    uint32_t size[3];
    texel *texels; /* x runs fastest */
} texture_level;

typedef struct texture {
    ir_dimension dimension;
    bool is_array;
    const texel_format *format;
    sampler_state sampler;
    uint32_t level_count;
    texture_level levels[TEXTURE_MAX_LEVELS];
} texture;

/* It has no levels, takes the nearest texel, clamps to the edge and does not mipmap. */
texture *texture_new(arena *memory, ir_dimension dimension, bool is_array,
                     const texel_format *format);

/* What OpenGL reads where a unit has no complete texture of a sampler's shape. */
texture *texture_new_black(arena *memory, ir_shape shape);

/* Whether a sampler of that shape reads the texture, which may be null. */
bool texture_suits(const texture *image, ir_shape shape);

/* The dimension of the textures that a sampler reads. */
static inline ir_dimension sampled_dimension(ir_shape shape)
{
    bool is_flat = shape.dimension == IR_DIM_EXTERNAL || shape.dimension == IR_DIM_SUBPASS;
    return is_flat ? IR_DIM_2D : (ir_dimension)shape.dimension;
}

/* Appends a level, which the caller fills. There must be room for it. */
texture_level *texture_add_level(arena *memory, texture *image, uint32_t width, uint32_t height,
                                 uint32_t depth);

static inline size_t level_texel_count(const texture_level *level)
{
    return (size_t)level->size[0] * level->size[1] * level->size[2];
}

/* Null outside the level. */
static inline texel *level_texel(const texture_level *level, int32_t x, int32_t y, int32_t z)
{
    const uint32_t *size = level->size;
    if ((uint32_t)x >= size[0] || (uint32_t)y >= size[1] || (uint32_t)z >= size[2])
        return NULL;
    return &level->texels[((size_t)z * size[1] + (size_t)y) * size[0] + (size_t)x];
}

/* The levels that a lookup can reach, from the base level. */
uint32_t texture_level_count(const texture *image);

/* A level counted from the base level, or null. */
const texture_level *texture_level_at(const texture *image, uint32_t level);

typedef struct texture_lookup {
    float coord[4]; /* after any projection; a layer follows the dimension's lanes */
    float ddx[3];   /* how the coordinate changes from pixel to pixel */
    float ddy[3];
    bool has_lod; /* `lod` is the level, and not a bias to what the derivatives give */
    float lod;
    float min_lod;
    bool compares;
    float reference;
    int32_t offset[3];
} texture_lookup;

/* A depth, or the result of comparing one, is spread over the lanes by the depth mode. */
texel texture_sample(const texture *image, const texture_lookup *lookup);

/* One component of each of the four texels that a linear filter would take from the base level. */
texel texture_gather(const texture *image, const texture_lookup *lookup, unsigned component);

/* Zeros outside the texture. */
texel texture_fetch(const texture *image, const int32_t coord[3], uint32_t level);

/* The level that a lookup would read, and its level of detail before clamping. */
void texture_query_lod(const texture *image, const texture_lookup *lookup, float result[2]);

bool compare_passes(compare_function function, float incoming, float stored);

#endif
