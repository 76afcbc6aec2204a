/* The commands that make textures and put them to use. Their contents are piglit's patterns. */
#include "run/script/session.h"

/* Red, green, blue and white; then the far half of the 3D pattern. */
static const texel palette[8] = {
    {{1, 0, 0, 1}}, {{0, 1, 0, 1}}, {{0, 0, 1, 1}}, {{1, 1, 1, 1}},
    {{1, 1, 0, 1}}, {{1, 0, 1, 1}}, {{0, 1, 1, 1}}, {{0, 0, 0, 1}},
};

/* What a command names after `texture`, or after `texparameter`. */
static const char *const shape_names[] = {"1D", "2D", "3D", "Cube", "Rect", "1DArray", "2DArray"};
static const char *const shadow_names[] = {"shadow1D",   "shadow2D",      NULL,           NULL,
                                           "shadowRect", "shadow1DArray", "shadow2DArray"};
static const struct {
    ir_dimension dimension;
    bool is_array;
    unsigned axes;
} shapes[] = {
    {IR_DIM_1D, false, 1},   {IR_DIM_2D, false, 2}, {IR_DIM_3D, false, 3}, {IR_DIM_CUBE, false, 1},
    {IR_DIM_RECT, false, 2}, {IR_DIM_1D, true, 2},  {IR_DIM_2D, true, 3},
};

enum {
    SHAPE_1D,
    SHAPE_2D,
    SHAPE_3D,
    SHAPE_CUBE,
};

static uint32_t take_unit(session *s, scanner *line)
{
    s->active_unit = take_bounded(line, "texture unit", 0, TEXTURE_UNITS - 1);
    return s->active_unit;
}

static const texel_format *take_format(session *s, scanner *line)
{
    const char *name = take_word(line);
    const texel_format *format = texel_format_named(name);
    if (!format)
        fail_at(s->ctx, line->loc, "unknown texture format '%s'", name);
    return format;
}

static texture *bind_new(session *s, scanner *line, unsigned shape, const texel_format *format)
{
    texture *image =
        texture_new(&s->ctx->memory, shapes[shape].dimension, shapes[shape].is_array, format);
    s->textures[take_unit(s, line)] = image;
    return image;
}

/* A cube is given one size. */
static texture_level *take_level(session *s, scanner *line, texture *image, unsigned shape)
{
    uint32_t size[3] = {1, 1, 1};
    for (unsigned axis = 0; axis < shapes[shape].axes; axis++)
        size[axis] = take_bounded(line, "texture size", 1, TEXTURE_MAX_SIZE);
    if (shape == SHAPE_CUBE)
        return texture_add_level(&s->ctx->memory, image, size[0], size[0], CUBE_FACES);
    return texture_add_level(&s->ctx->memory, image, size[0], size[1], size[2]);
}

/* Whether a texel is in the second of two bands that alternate. Two halves cover an odd size. */
static bool is_second(uint32_t position, uint32_t band, uint32_t size)
{
    return band >= size / 2 ? position >= band : position / MAX(band, 1) % 2;
}

/* Tiles a texture with four colours: bottom left, bottom right, top left and top right. */
static void fill_quarters(const texture *image, const texel quarters[4], uint32_t width,
                          uint32_t height)
{
    texel colors[4];
    for (unsigned i = 0; i < 4; i++)
        colors[i] = texel_round(image->format, quarters[i]);

    const texture_level *level = &image->levels[0];
    texel *next = level->texels;
    for (uint32_t y = 0; y < level->size[1]; y++) {
        const texel *pair = &colors[2 * is_second(y, height, level->size[1])];
        for (uint32_t x = 0; x < level->size[0]; x++)
            *next++ = pair[is_second(x, width, level->size[0])];
    }
}

static unsigned accept_shape(scanner *line)
{
    for (unsigned i = 0; i < COUNT_OF(shape_names); i++) {
        if (accept(line, shape_names[i]))
            return i;
    }
    return SHAPE_2D;
}

/* Each layer of an array, or face of a cube, has one colour. */
static void make_rgbw(session *s, scanner *line)
{
    unsigned shape = accept_shape(line);
    texture *image = bind_new(s, line, shape, &texel_rgba8);
    if (shape == SHAPE_1D || shape == SHAPE_3D) {
        uint32_t side = shape == SHAPE_3D ? 2 : 1;
        texture_level *level = texture_add_level(&s->ctx->memory, image, 4 / side, side, side);
        memcpy(level->texels, palette, level_texel_count(level) * sizeof(texel));
        return;
    }

    texture_level *level = take_level(s, line, image, shape);
    if (!at_end(line))
        image->format = take_format(s, line);
    if (!image->is_array && shape != SHAPE_CUBE) {
        fill_quarters(image, palette, level->size[0] / 2, level->size[1] / 2);
        return;
    }
    size_t per_layer = level->size[0] * (image->dimension == IR_DIM_1D ? 1 : level->size[1]);
    for (size_t i = 0; i < level_texel_count(level); i++)
        level->texels[i] = palette[i / per_layer % (image->is_array ? 4 : CUBE_FACES)];
}

static void make_miptree(session *s, scanner *line)
{
    texture *image = bind_new(s, line, SHAPE_2D, &texel_rgba8);
    image->sampler.mip = FILTER_NEAREST;
    for (unsigned number = 0; number < 4; number++) {
        texture_level *level =
            texture_add_level(&s->ctx->memory, image, 8 >> number, 8 >> number, 1);
        for (size_t i = 0; i < level_texel_count(level); i++)
            level->texels[i] = palette[number];
    }
}

static texture *begin_bordered(session *s, scanner *line)
{
    texture *image = bind_new(s, line, SHAPE_2D, &texel_rgba8);
    take_bounded(line, "level", 0, 0);
    take_level(s, line, image, SHAPE_2D);
    image->sampler.wrap[0] = image->sampler.wrap[1] = WRAP_BORDER;
    image->sampler.border = palette[0];
    return image;
}

static void make_checkerboard(session *s, scanner *line)
{
    const texture *image = begin_bordered(s, line);
    texel colors[4];
    take_floats(line, colors[0].f, 4);
    take_floats(line, colors[1].f, 4);
    colors[2] = colors[1];
    colors[3] = colors[0];
    fill_quarters(image, colors, image->levels[0].size[0] / 2, image->levels[0].size[1] / 2);
}

static void make_quads(session *s, scanner *line)
{
    const texture *image = begin_bordered(s, line);
    uint32_t x = take_bounded(line, "width of a quarter", 0, TEXTURE_MAX_SIZE);
    uint32_t y = take_bounded(line, "height of a quarter", 0, TEXTURE_MAX_SIZE);
    texel colors[4];
    for (unsigned i = 0; i < 4; i++)
        take_floats(line, colors[i].f, 4);
    fill_quarters(image, colors, x, y);
}

/* Red counts the texels, from the alpha value. */
static void make_integer(session *s, scanner *line)
{
    texture *image = bind_new(s, line, SHAPE_2D, &texel_rgba8);
    texture_level *level = take_level(s, line, image, SHAPE_2D);
    uint32_t blue = (uint32_t)take_int(line);
    uint32_t alpha = (uint32_t)take_int(line);
    image->format = take_format(s, line);
    for (uint32_t i = 0; i < level_texel_count(level); i++)
        level->texels[i] = texel_round(image->format, (texel){.u = {i + alpha, 0, blue, alpha}});
}

static void make_junk(session *s, scanner *line)
{
    unsigned shape = TAKE_CHOICE(line, shape_names);
    texture_level *level = take_level(s, line, bind_new(s, line, shape, &texel_rgba8), shape);
    memset(level->texels, 0, level_texel_count(level) * sizeof(texel));
}

/* Depth rises from 0 at the left to 1 at the right. */
static void make_shadow(session *s, scanner *line)
{
    unsigned shape = TAKE_CHOICE(line, shadow_names);
    texture *image = bind_new(s, line, shape, &texel_depth32);
    texture_level *level = take_level(s, line, image, shape);
    image->sampler.compare = COMPARE_GREATER;
    uint32_t width = level->size[0];
    for (size_t i = 0; i < level_texel_count(level); i++)
        level->texels[i] = (texel){{(float)(i % width) / (float)MAX(width - 1, 1), 0, 0, 1}};
}

static texture *bound_texture(session *s, const scanner *line)
{
    if (!s->textures[s->active_unit])
        fail_at(s->ctx, line->loc, "unit %u has no texture", s->active_unit);
    return s->textures[s->active_unit];
}

static bool set_sampler_mode(sampler_state *sampler, scanner *line)
{
    static const char *const functions[] = {"lequal", "gequal",   "less",   "greater",
                                            "equal",  "notequal", "always", "never"};
    static const char *const depth_modes[] = {"luminance", "intensity", "alpha", "red"};
    static const char *const filters[] = {"nearest",
                                          "linear",
                                          "nearest_mipmap_nearest",
                                          "linear_mipmap_nearest",
                                          "nearest_mipmap_linear",
                                          "linear_mipmap_linear"};
    static const char *const wraps[] = {"repeat", "clamp_to_edge", "clamp", "clamp_to_border",
                                        "mirrored_repeat"};
    static const char *const lanes[] = {"red", "green", "blue", "alpha", "zero", "one"};
    static const char *const wrap_names[] = {"wrap_s", "wrap_t", "wrap_r"};
    static const char *const swizzle_names[] = {"swizzle_r", "swizzle_g", "swizzle_b", "swizzle_a"};

    for (unsigned i = 0; i < 4; i++) {
        if (i < 3 && accept(line, wrap_names[i])) {
            sampler->wrap[i] = TAKE_CHOICE(line, wraps);
            return true;
        }
        if (accept(line, swizzle_names[i])) {
            sampler->swizzle[i] = (uint8_t)TAKE_CHOICE(line, lanes);
            return true;
        }
    }

    if (accept(line, "compare_func")) {
        sampler->compare = TAKE_CHOICE(line, functions);
    } else if (accept(line, "depth_mode")) {
        sampler->depth_mode = TAKE_CHOICE(line, depth_modes);
    } else if (accept(line, "mag")) {
        sampler->mag = FILTER_NEAREST + take_choice(line, filters, 2);
    } else if (accept(line, "min")) {
        unsigned choice = TAKE_CHOICE(line, filters);
        sampler->min = FILTER_NEAREST + choice % 2;
        sampler->mip = choice / 2;
    } else {
        return false;
    }
    return true;
}

static void set_parameter(session *s, scanner *line)
{
    TAKE_CHOICE(line, shape_names);
    sampler_state *sampler = &bound_texture(s, line)->sampler;
    if (accept(line, "lod_bias"))
        sampler->bias = take_float(line);
    else if (accept(line, "base_level"))
        sampler->base_level = take_bounded(line, "level", 0, INT32_MAX);
    else if (accept(line, "max_level"))
        sampler->max_level = take_bounded(line, "level", 0, INT32_MAX);
    else if (accept(line, "border_color"))
        take_floats(line, sampler->border.f, 4);
    else if (!set_sampler_mode(sampler, line))
        fail_at(s->ctx, line->loc, "unknown texture parameter '%s'", take_word(line));
}

static void bind_image(session *s, scanner *line)
{
    uint32_t unit = take_unit(s, line);
    texture *image = bound_texture(s, line);
    const texel_format *format = take_format(s, line);
    if (format->class != image->format->class || format->bits != image->format->bits ||
        format->channels != image->format->channels)
        fail_at(s->ctx, line->loc, "the runner cannot view a texture of %s as %s",
                image->format->name, format->name);
    s->images[unit] = image;
}

static void bind_targets(session *s, scanner *line)
{
    framebuffer bound = {0};
    for (unsigned i = 0; i == 0 || (i < COLOR_TARGETS && !at_end(line)); i++) {
        take_unit(s, line);
        bound.colors[i] = bound_texture(s, line);
        const uint32_t *size = bound.colors[i]->levels[0].size;
        bound.width = i == 0 ? size[0] : MIN(bound.width, size[0]);
        bound.height = i == 0 ? size[1] : MIN(bound.height, size[1]);
    }
    s->target = bound;
}

const command texture_commands[] = {
    {"texture rgbw", make_rgbw},
    {"texture miptree", make_miptree},
    {"texture checkerboard", make_checkerboard},
    {"texture quads", make_quads},
    {"texture integer", make_integer},
    {"texture junk", make_junk},
    {"texture", make_shadow},
    {"texparameter", set_parameter},
    {"image texture", bind_image},
    {"fb tex 2d", bind_targets},
    {"fb tex layered", bind_targets},
    {0},
};
