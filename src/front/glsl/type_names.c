#include "front/glsl/type_names.h"

/* Passes `prefix` if the text starts with it. */
static inline bool take(const char **text, const char *prefix)
{
    const char *at = *text;
    for (; *prefix != '\0'; prefix++, at++) {
        if (*at != *prefix)
            return false;
    }
    *text = at;
    return true;
}

static glsl_feature first_missing(const glsl_dialect *dialect, const glsl_feature *needs,
                                  unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (needs[i] != FEATURE_ALWAYS && !glsl_has(dialect, needs[i]))
            return needs[i];
    }
    return FEATURE_ALWAYS;
}

glsl_feature glsl_missing_for_base(const glsl_dialect *dialect, ir_base base)
{
    static const glsl_feature needs[IR_NUMERIC_BASE_COUNT] = {
        [IR_BOOL] = FEATURE_ALWAYS,   [IR_INT8] = FEATURE_INT8,    [IR_UINT8] = FEATURE_INT8,
        [IR_INT16] = FEATURE_INT16,   [IR_UINT16] = FEATURE_INT16, [IR_INT] = FEATURE_ALWAYS,
        [IR_UINT] = FEATURE_UNSIGNED, [IR_INT64] = FEATURE_INT64,  [IR_UINT64] = FEATURE_INT64,
        [IR_HALF] = FEATURE_FLOAT16,  [IR_FLOAT] = FEATURE_ALWAYS, [IR_DOUBLE] = FEATURE_DOUBLES,
    };
    return first_missing(dialect, &needs[base], 1);
}

static glsl_feature shape_feature(ir_base base, ir_shape shape)
{
    if (shape.is_multisample && base == IR_IMAGE)
        return FEATURE_DESKTOP;
    if (shape.is_multisample)
        return shape.is_array ? FEATURE_MULTISAMPLE_ARRAYS : FEATURE_MULTISAMPLE;
    if (shape.is_array)
        return shape.dimension == IR_DIM_CUBE ? FEATURE_CUBE_ARRAYS : FEATURE_TEXTURE_ARRAYS;
    switch (shape.dimension) {
    case IR_DIM_3D:
        return FEATURE_TEXTURE_3D;
    case IR_DIM_CUBE:
        return shape.is_shadow ? FEATURE_CUBE_SHADOW : FEATURE_ALWAYS;
    case IR_DIM_RECT:
        return FEATURE_RECTANGLES;
    case IR_DIM_BUFFER:
        return FEATURE_TEXTURE_BUFFERS;
    case IR_DIM_EXTERNAL:
        return FEATURE_EXTERNAL_TEXTURES;
    default:
        return FEATURE_ALWAYS;
    }
}

glsl_feature glsl_missing_for_opaque(const glsl_dialect *dialect, ir_base base, ir_shape shape)
{
    glsl_feature needs[5];
    unsigned count = 0;
    if (base == IR_TEXTURE || base == IR_SAMPLER_STATE || shape.dimension == IR_DIM_SUBPASS)
        needs[count++] = FEATURE_VULKAN;
    else if (base == IR_IMAGE)
        needs[count++] = FEATURE_IMAGES;
    if (base == IR_SAMPLER_STATE || shape.dimension == IR_DIM_SUBPASS)
        return first_missing(dialect, needs, count);

    if (shape.dimension == IR_DIM_1D)
        needs[count++] = FEATURE_DESKTOP;
    if (base != IR_IMAGE || dialect->is_es)
        needs[count++] = shape_feature(base, shape);
    if (shape.is_shadow)
        needs[count++] = base == IR_IMAGE ? FEATURE_NEVER : FEATURE_SHADOW_SAMPLERS;
    if (shape.texel != IR_FLOAT)
        needs[count++] = shape.dimension == IR_DIM_RECT && base != IR_IMAGE
                             ? FEATURE_INTEGER_RECTANGLES
                             : FEATURE_INTEGER_SAMPLERS;
    return first_missing(dialect, needs, count);
}

/* The versions that set aside the names of opaque types before they had the types. */
static bool is_reserved_opaque(const glsl_dialect *dialect, ir_base base, ir_shape shape)
{
    bool is_cube_array = shape.dimension == IR_DIM_CUBE && shape.is_array;
    if (base == IR_IMAGE && shape.dimension != IR_DIM_SUBPASS)
        return glsl_is_at_least(dialect, 130, 300) && !(shape.is_shadow && dialect->version >= 420);
    if (base != IR_SAMPLER || shape.dimension == IR_DIM_EXTERNAL)
        return false;
    if (is_cube_array)
        return glsl_is_at_least(dialect, 0, 310);
    if (shape.dimension == IR_DIM_BUFFER)
        return glsl_is_at_least(dialect, shape.texel == IR_FLOAT ? 130 : 0, 300);
    bool is_classic = shape.texel == IR_FLOAT && !shape.is_array && !shape.is_multisample &&
                      shape.dimension != IR_DIM_CUBE;
    return is_classic || glsl_is_at_least(dialect, 0, 300);
}

static bool read_dimension(const char **at, ir_shape *shape)
{
    static const struct {
        char name[12];
        uint8_t dimension;
    } dimensions[] = {
        {"2DRect", IR_DIM_RECT},
        {"2D", IR_DIM_2D},
        {"Cube", IR_DIM_CUBE},
        {"3D", IR_DIM_3D},
        {"1D", IR_DIM_1D},
        {"Buffer", IR_DIM_BUFFER},
        {"ExternalOES", IR_DIM_EXTERNAL},
    };
    for (size_t i = 0; i < COUNT_OF(dimensions); i++) {
        if (take(at, dimensions[i].name)) {
            shape->dimension = dimensions[i].dimension;
            return true;
        }
    }
    return false;
}

static bool is_real_shape(ir_base base, ir_shape shape)
{
    unsigned dimension = BIT(shape.dimension);
    unsigned layered = BIT(IR_DIM_1D) | BIT(IR_DIM_2D) | BIT(IR_DIM_CUBE);
    bool is_plain_sampler = base == IR_SAMPLER && shape.texel == IR_FLOAT;
    if (shape.is_multisample && (shape.dimension != IR_DIM_2D || shape.is_shadow))
        return false;
    if (shape.is_array && !(dimension & layered))
        return false;
    if (shape.is_shadow && base == IR_IMAGE) /* only reserved */
        return shape.texel == IR_FLOAT && shape.dimension <= IR_DIM_2D;
    if (shape.is_shadow)
        return is_plain_sampler && (dimension & (layered | BIT(IR_DIM_RECT)));
    return shape.dimension != IR_DIM_EXTERNAL || is_plain_sampler;
}

static bool read_opaque(const char *at, glsl_type_name *type)
{
    ir_shape *shape = &type->shape;
    if (take(&at, "subpassInput")) {
        type->base = IR_IMAGE;
        shape->dimension = IR_DIM_SUBPASS;
        shape->is_multisample = take(&at, "MS");
        return *at == '\0';
    }
    if (take(&at, "sampler"))
        type->base = IR_SAMPLER;
    else if (take(&at, "texture"))
        type->base = IR_TEXTURE;
    else if (take(&at, "image"))
        type->base = IR_IMAGE;
    else
        return false;

    if (!read_dimension(&at, shape)) {
        bool is_state = type->base == IR_SAMPLER && shape->texel == IR_FLOAT;
        type->base = IR_SAMPLER_STATE;
        shape->is_shadow = take(&at, "Shadow");
        return is_state && *at == '\0';
    }
    shape->is_multisample = take(&at, "MS");
    shape->is_array = take(&at, "Array");
    shape->is_shadow = take(&at, "Shadow");
    return *at == '\0' && is_real_shape(type->base, *shape);
}

/* 2 to 4, or 0. */
static unsigned read_size(const char **at)
{
    return **at >= '2' && **at <= '4' ? (unsigned)(*(*at)++ - '0') : 0;
}

typedef struct prefix_row {
    char text[4];
    uint8_t base;     /* ir_base */
    uint16_t feature; /* besides that of the base */
} prefix_row;

static const prefix_row sized_prefixes[] = {
    {"i8", IR_INT8, FEATURE_ALWAYS},      {"u8", IR_UINT8, FEATURE_ALWAYS},
    {"i16", IR_INT16, FEATURE_ALWAYS},    {"i32", IR_INT, FEATURE_SIZED_32},
    {"i64", IR_INT64, FEATURE_ALWAYS},    {"u16", IR_UINT16, FEATURE_ALWAYS},
    {"u32", IR_UINT, FEATURE_SIZED_32},   {"u64", IR_UINT64, FEATURE_ALWAYS},
    {"f16", IR_HALF, FEATURE_ALWAYS},     {"f32", IR_FLOAT, FEATURE_SIZED_32},
    {"f64", IR_DOUBLE, FEATURE_SIZED_64},
};

static prefix_row read_prefix(const char **at)
{
    const char *name = *at;
    bool is_sized = name[0] != '\0' && name[1] >= '1' && name[1] <= '8';
    for (size_t i = 0; is_sized && i < COUNT_OF(sized_prefixes); i++) {
        if (take(at, sized_prefixes[i].text))
            return sized_prefixes[i];
    }

    prefix_row prefix = {.base = IR_FLOAT, .feature = FEATURE_ALWAYS};
    if (name[0] == 'i' && name[1] != 'm') /* not of "image" */
        prefix.base = IR_INT;
    else if (name[0] == 'u')
        prefix.base = IR_UINT;
    else if (name[0] == 'b')
        prefix.base = IR_BOOL;
    else if (name[0] == 'd')
        prefix.base = IR_DOUBLE;
    *at += prefix.base != IR_FLOAT;
    return prefix;
}

static bool read_numeric(const glsl_dialect *dialect, const char *at, const prefix_row *prefix,
                         glsl_type_name *type)
{
    ir_base base = (ir_base)prefix->base;
    bool is_matrix = base >= IR_HALF && take(&at, "mat");
    if (!is_matrix && !take(&at, "vec"))
        return false;
    unsigned size = read_size(&at);
    bool has_two_sizes = is_matrix && take(&at, "x");
    unsigned rows = has_two_sizes ? read_size(&at) : size;
    if (size == 0 || rows == 0 || *at != '\0')
        return false;

    glsl_feature needs[] = {(glsl_feature)prefix->feature, glsl_missing_for_base(dialect, base),
                            has_two_sizes ? FEATURE_NON_SQUARE_MATRICES : FEATURE_ALWAYS};
    type->numeric = ir_matrix_type(base, is_matrix ? size : 1, rows);
    type->missing = first_missing(dialect, needs, COUNT_OF(needs));
    type->is_reserved = base == IR_DOUBLE && prefix->feature == FEATURE_ALWAYS && !is_matrix;
    return true;
}

/* `name` is what follows the prefix. */
__attribute__((noinline)) static bool read_stem(const glsl_dialect *dialect, const char *name,
                                                prefix_row prefix, glsl_type_name *type)
{
    *type = (glsl_type_name){.shape.texel = prefix.base};
    if (read_numeric(dialect, name, &prefix, type))
        return true;

    bool is_texel = prefix.feature == FEATURE_ALWAYS &&
                    (prefix.base == IR_FLOAT || prefix.base == IR_INT || prefix.base == IR_UINT);
    bool is_wide =
        (prefix.base == IR_INT64 || prefix.base == IR_UINT64) && strncmp(name, "image", 5) == 0;
    if (!(is_texel || is_wide) || !read_opaque(name, type))
        return false;
    if (is_wide) {
        type->missing = first_missing(dialect, &(glsl_feature){FEATURE_INT64_IMAGES}, 1);
        return true;
    }
    type->missing = glsl_missing_for_opaque(dialect, type->base, type->shape);
    type->is_reserved = is_reserved_opaque(dialect, type->base, type->shape);
    return true;
}

bool glsl_read_type_name(const glsl_dialect *dialect, const char *name, glsl_type_name *type)
{
    /* Two letters turn nearly all other names away. */
    static const char second_letters[UINT8_MAX + 1][2] = {
        ['v'] = {'e', 'e'}, ['m'] = {'a', 'a'}, ['s'] = {'a', 'u'},
        ['t'] = {'e', 'e'}, ['i'] = {'m', 'm'},
    };
    prefix_row prefix = read_prefix(&name);
    const char *seconds = second_letters[(uint8_t)name[0]];
    return seconds[0] != '\0' && (name[1] == seconds[0] || name[1] == seconds[1]) &&
           read_stem(dialect, name, prefix, type);
}
