#include "run/texture.h"

#include <math.h>

static const texel incomplete = {{0, 0, 0, 1}};

texture *texture_new(arena *memory, ir_dimension dimension, bool is_array,
                     const texel_format *format)
{
    texture *image = ARENA_NEW(memory, texture);
    image->dimension = dimension;
    image->is_array = is_array;
    image->format = format;
    image->sampler = (sampler_state){
        .min = FILTER_NEAREST,
        .mag = FILTER_NEAREST,
        .wrap = {WRAP_EDGE, WRAP_EDGE, WRAP_EDGE},
        .min_lod = -1000,
        .max_lod = 1000,
        .max_level = 1000,
        .swizzle = {0, 1, 2, 3},
    };
    return image;
}

texture_level *texture_add_level(arena *memory, texture *image, uint32_t width, uint32_t height,
                                 uint32_t depth)
{
    assert(image->level_count < TEXTURE_MAX_LEVELS);
    texture_level *level = &image->levels[image->level_count++];
    size_t count = array_bytes(array_bytes(width, height), depth);
    *level = (texture_level){
        .size = {width, height, depth},
        .texels = arena_alloc(memory, array_bytes(count, sizeof(texel))),
    };
    return level;
}

texture *texture_new_black(arena *memory, ir_shape shape)
{
    texture *image = texture_new(memory, sampled_dimension(shape), shape.is_array, &texel_rgba8);
    uint32_t faces = image->dimension == IR_DIM_CUBE ? CUBE_FACES : 1;
    texture_level *level = texture_add_level(memory, image, 1, 1, faces);
    for (uint32_t face = 0; face < faces; face++)
        level->texels[face] = incomplete;
    image->sampler.compare = COMPARE_NEVER;
    return image;
}

bool texture_suits(const texture *image, ir_shape shape)
{
    return image && image->dimension == sampled_dimension(shape) &&
           image->is_array == shape.is_array && texture_level_count(image) > 0;
}

uint32_t texture_level_count(const texture *image)
{
    const sampler_state *sampler = &image->sampler;
    if (sampler->base_level >= image->level_count)
        return 0;
    uint32_t last = MIN(MAX(sampler->max_level, sampler->base_level), image->level_count - 1);
    return last - sampler->base_level + 1;
}

const texture_level *texture_level_at(const texture *image, uint32_t level)
{
    if (level >= texture_level_count(image))
        return NULL;
    return &image->levels[image->sampler.base_level + level];
}

bool compare_passes(compare_function function, float incoming, float stored)
{
    switch (function) {
    case COMPARE_LEQUAL:
        return incoming <= stored;
    case COMPARE_GEQUAL:
        return incoming >= stored;
    case COMPARE_LESS:
        return incoming < stored;
    case COMPARE_GREATER:
        return incoming > stored;
    case COMPARE_EQUAL:
        return incoming == stored;
    case COMPARE_NOTEQUAL:
        return incoming != stored;
    default:
        return function == COMPARE_ALWAYS;
    }
}

/* A lookup with any cube direction turned into a place on a face. */
typedef struct footprint {
    const texture *image;
    const texture_lookup *lookup;
    unsigned axes; /* that are filtered */
    float coord[3];
    float ddx[3];
    float ddy[3];
    int32_t layer;
} footprint;

/* NaN gives `low`. */
static float clamped(float value, float low, float high)
{
    return value > low ? MIN(value, high) : low;
}

static void project_onto_face(footprint *place)
{
    /* For each face, the axes that give s and t, and their signs. */
    static const struct {
        uint8_t axis[2];
        float sign[2];
    } faces[CUBE_FACES] = {
        {{2, 1}, {-1, -1}}, {{2, 1}, {1, -1}}, {{0, 2}, {1, 1}},
        {{0, 2}, {1, -1}},  {{0, 1}, {1, -1}}, {{0, 1}, {-1, -1}},
    };
    const texture_lookup *lookup = place->lookup;
    const float *direction = lookup->coord;
    unsigned major = fabsf(direction[1]) > fabsf(direction[0]) ? 1 : 0;
    if (fabsf(direction[2]) > fabsf(direction[major]))
        major = 2;

    unsigned face = 2 * major + (direction[major] < 0);
    float length = fabsf(direction[major]);
    for (unsigned i = 0; i < 2; i++) {
        unsigned axis = faces[face].axis[i];
        float scale = faces[face].sign[i] / (2 * length);
        float slope = direction[axis] / direction[major];
        place->coord[i] = direction[axis] * scale + 0.5F;
        place->ddx[i] = (lookup->ddx[axis] - slope * lookup->ddx[major]) * scale;
        place->ddy[i] = (lookup->ddy[axis] - slope * lookup->ddy[major]) * scale;
    }
    place->axes = 2;
    place->layer = CUBE_FACES * place->layer + (int32_t)face;
}

static footprint locate(const texture *image, const texture_lookup *lookup)
{
    footprint place = {image, lookup, .axes = ir_dimension_lanes(image->dimension)};
    bool is_cube = image->dimension == IR_DIM_CUBE;
    if (image->is_array) {
        const uint32_t *size = image->levels[0].size;
        uint32_t layers = is_cube ? size[2] / CUBE_FACES : size[place.axes];
        place.layer = (int32_t)rintf(clamped(lookup->coord[place.axes], 0, (float)layers - 1));
    }

    memcpy(place.coord, lookup->coord, sizeof place.coord);
    memcpy(place.ddx, lookup->ddx, sizeof place.ddx);
    memcpy(place.ddy, lookup->ddy, sizeof place.ddy);
    if (is_cube)
        project_onto_face(&place);
    return place;
}

static float texels_per_unit(const footprint *place, const texture_level *level, unsigned axis)
{
    return place->image->dimension == IR_DIM_RECT ? 1 : (float)level->size[axis];
}

static float level_of_detail(const footprint *place)
{
    float lod = place->lookup->lod + place->image->sampler.bias;
    if (place->lookup->has_lod)
        return lod;

    double across = 0;
    double down = 0;
    for (unsigned axis = 0; axis < place->axes; axis++) {
        double scale = texels_per_unit(place, texture_level_at(place->image, 0), axis);
        across += place->ddx[axis] * scale * place->ddx[axis] * scale;
        down += place->ddy[axis] * scale * place->ddy[axis] * scale;
    }
    return lod + (float)(log2(MAX(across, down)) / 2);
}

static float clamp_lod(const footprint *place, float lod)
{
    const sampler_state *sampler = &place->image->sampler;
    if (place->lookup->min_lod > 0)
        lod = MAX(lod, place->lookup->min_lod);
    return clamped(lod, sampler->min_lod, sampler->max_lod);
}

/* With a fraction if two levels are blended. */
static float chosen_level(const texture *image, float lod)
{
    if (image->sampler.mip == FILTER_NONE)
        return 0;
    float level = image->sampler.mip == FILTER_NEAREST ? ceilf(lod + 0.5F) - 1 : lod;
    return clamped(level, 0, (float)texture_level_count(image) - 1);
}

/* The result is outside the level where the border is meant. */
static int32_t wrap_index(texture_wrap wrap, int32_t index, int32_t size)
{
    switch (wrap) {
    case WRAP_REPEAT:
        return (index % size + size) % size;
    case WRAP_EDGE:
        return MAX(0, MIN(index, size - 1));
    case WRAP_MIRROR:
        index = wrap_index(WRAP_REPEAT, index, 2 * size);
        return index < size ? index : 2 * size - 1 - index;
    default:
        return index;
    }
}

/* The texels on either side of a place along each axis, and the weight of the second. */
typedef struct taps {
    int32_t index[3][2];
    float weight[3];
} taps;

static taps find_taps(const footprint *place, const texture_level *level, texture_filter filter)
{
    taps found = {0};
    for (unsigned axis = 0; axis < place->axes; axis++) {
        int32_t size = (int32_t)level->size[axis];
        texture_wrap wrap = place->image->sampler.wrap[axis];
        float position = place->coord[axis] * texels_per_unit(place, level, axis) +
                         (float)place->lookup->offset[axis];
        if (wrap == WRAP_CLAMP)
            position = clamped(position, 0, (float)size);
        if (wrap == WRAP_CLAMP && filter == FILTER_NEAREST)
            wrap = WRAP_EDGE;

        position = clamped(filter == FILTER_LINEAR ? position - 0.5F : position, -1e9F, 1e9F);
        float first = floorf(position);
        found.index[axis][0] = wrap_index(wrap, (int32_t)first, size);
        found.index[axis][1] = wrap_index(wrap, (int32_t)first + 1, size);
        found.weight[axis] = position - first;
    }
    if (place->axes < 3)
        found.index[place->axes][0] = place->layer;
    return found;
}

/* `corner` has a bit for each axis on which the second tap is meant. */
static texel read_tap(const footprint *place, const texture_level *level, const taps *found,
                      unsigned corner)
{
    const sampler_state *sampler = &place->image->sampler;
    const texel *stored =
        level_texel(level, found->index[0][corner & 1], found->index[1][corner >> 1 & 1],
                    found->index[2][corner >> 2]);
    texel value = stored ? *stored : sampler->border;
    if (place->lookup->compares)
        value.f[0] =
            compare_passes(sampler->compare, saturate(place->lookup->reference), value.f[0]);
    return value;
}

static void accumulate(texel *sum, texel value, float weight)
{
    for (unsigned i = 0; i < 4; i++)
        sum->f[i] += value.f[i] * weight;
}

static texel filter_level(const footprint *place, uint32_t number, texture_filter filter)
{
    const texture_level *level = texture_level_at(place->image, number);
    taps found = find_taps(place, level, filter);
    if (filter != FILTER_LINEAR)
        return read_tap(place, level, &found, 0);

    texel sum = {0};
    for (unsigned corner = 0; corner < BIT(place->axes); corner++) {
        float weight = 1;
        for (unsigned axis = 0; axis < place->axes; axis++)
            weight *= corner & BIT(axis) ? found.weight[axis] : 1 - found.weight[axis];
        accumulate(&sum, read_tap(place, level, &found, corner), weight);
    }
    return sum;
}

static texel swizzled(const texture *image, texel value)
{
    if (image->format->class == TEXEL_DEPTH) {
        float depth = value.f[0];
        const texel spread[] = {
            [DEPTH_MODE_LUMINANCE] = {{depth, depth, depth, 1}},
            [DEPTH_MODE_INTENSITY] = {{depth, depth, depth, depth}},
            [DEPTH_MODE_ALPHA] = {{0, 0, 0, depth}},
            [DEPTH_MODE_RED] = {{depth, 0, 0, 1}},
        };
        value = spread[image->sampler.depth_mode];
    }

    texel result;
    for (unsigned i = 0; i < 4; i++) {
        unsigned choice = image->sampler.swizzle[i];
        if (choice < SWIZZLE_ZERO)
            result.u[i] = value.u[choice];
        else if (texel_is_integer(image->format))
            result.u[i] = choice == SWIZZLE_ONE;
        else
            result.f[i] = choice == SWIZZLE_ONE ? 1.0F : 0.0F;
    }
    return result;
}

texel texture_sample(const texture *image, const texture_lookup *lookup)
{
    if (texture_level_count(image) == 0)
        return incomplete;

    footprint place = locate(image, lookup);
    float lod = clamp_lod(&place, level_of_detail(&place));
    float level = chosen_level(image, lod);
    uint32_t first = (uint32_t)level;
    if (texel_is_integer(image->format))
        return swizzled(image, filter_level(&place, first, FILTER_NEAREST));

    texture_filter filter = lod > 0 ? image->sampler.min : image->sampler.mag;
    texel value = filter_level(&place, first, filter);
    float fraction = level - (float)first;
    if (fraction > 0) {
        texel blend = {0};
        accumulate(&blend, value, 1 - fraction);
        accumulate(&blend, filter_level(&place, first + 1, filter), fraction);
        value = blend;
    }
    return swizzled(image, value);
}

texel texture_gather(const texture *image, const texture_lookup *lookup, unsigned component)
{
    static const uint8_t corners[4] = {2, 3, 1, 0};
    const texture_level *level = texture_level_at(image, 0);
    if (!level || image->dimension == IR_DIM_1D)
        return incomplete;

    footprint place = locate(image, lookup);
    taps found = find_taps(&place, level, FILTER_LINEAR);
    texel result;
    for (unsigned i = 0; i < 4; i++) {
        texel value = read_tap(&place, level, &found, corners[i]);
        result.u[i] = lookup->compares ? value.u[0] : swizzled(image, value).u[component];
    }
    return result;
}

texel texture_fetch(const texture *image, const int32_t coord[3], uint32_t level)
{
    const texture_level *source = texture_level_at(image, level);
    const texel *stored = source ? level_texel(source, coord[0], coord[1], coord[2]) : NULL;
    return stored ? swizzled(image, *stored) : (texel){0};
}

void texture_query_lod(const texture *image, const texture_lookup *lookup, float result[2])
{
    result[0] = result[1] = 0;
    if (texture_level_count(image) == 0)
        return;
    footprint place = locate(image, lookup);
    result[1] = level_of_detail(&place);
    result[0] = chosen_level(image, clamp_lod(&place, result[1]));
}
