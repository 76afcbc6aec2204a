#include "ir/vec4/words.h"

/* clang-format off */
#define FILE_WORD(name) #name,
#define WORD(name, ...) #name,
const char *const vec4_file_words[] = {VEC4_FILES(FILE_WORD) NULL};
const char *const vec4_target_words[] = {VEC4_TARGETS(WORD) NULL};
const char *const vec4_semantic_words[] = {VEC4_SEMANTICS(WORD) NULL};
const char *const vec4_property_words[] = {VEC4_PROPERTIES(WORD) NULL};
const char *const vec4_stage_words[] = {
    "VERT", "TESS_CTRL", "TESS_EVAL", "GEOM", "FRAG", "COMP", NULL,
};
const char *const vec4_origin_words[] = {"UPPER_LEFT", "LOWER_LEFT", NULL};
const char *const vec4_center_words[] = {"HALF_INTEGER", "INTEGER", NULL};
const char *const vec4_primitive_words[] = {
    "POINTS", "LINES", "LINE_LOOP", "LINE_STRIP", "TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN",
    "QUADS", "QUAD_STRIP", "POLYGON", "LINES_ADJACENCY", "LINE_STRIP_ADJACENCY",
    "TRIANGLES_ADJACENCY", NULL,
};
const char *const vec4_format_words[] = {
    "NONE",
    "R32G32B32A32_FLOAT", "R16G16B16A16_FLOAT", "R32_FLOAT", "R8G8B8A8_UNORM", "R8G8B8A8_SNORM",
    "R32G32_FLOAT", "R16G16_FLOAT", "R11G11B10_FLOAT", "R16_FLOAT", "R16G16B16A16_UNORM",
    "R10G10B10A2_UNORM", "R16G16_UNORM", "R8G8_UNORM", "R16_UNORM", "R8_UNORM",
    "R16G16B16A16_SNORM", "R16G16_SNORM", "R8G8_SNORM", "R16_SNORM", "R8_SNORM",
    "R32G32B32A32_SINT", "R16G16B16A16_SINT", "R8G8B8A8_SINT", "R32_SINT", "R32G32_SINT",
    "R16G16_SINT", "R8G8_SINT", "R16_SINT", "R8_SINT",
    "R32G32B32A32_UINT", "R16G16B16A16_UINT", "R8G8B8A8_UINT", "R32_UINT", "R10G10B10A2_UINT",
    "R32G32_UINT", "R16G16_UINT", "R8G8_UINT", "R16_UINT", "R8_UINT", NULL,
};

_Static_assert(COUNT_OF(vec4_format_words) == VEC4_FORMAT_COUNT + 1, "each format has a word");

/* The second bit is for atomic counters. */
const uint8_t vec4_membar_meanings[VEC4_MEMBAR_BITS] = {
    IR_BARRIER_BUFFERS, IR_BARRIER_BUFFERS, IR_BARRIER_IMAGES, IR_BARRIER_SHARED,
    IR_BARRIER_WORKGROUP,
};

#define SHAPE(name, dimension, layers, compares, samples) \
    {IR_DIM_##dimension, IR_FLOAT, layers, compares, samples},
const ir_shape vec4_target_shapes[VEC4_TARGET_COUNT] = {VEC4_TARGETS(SHAPE)};

#define SEMANTIC(name, builtin, base, lanes) {IR_BUILTIN_##builtin, IR_##base, lanes},
const vec4_semantic_info vec4_semantics[VEC4_SEMANTIC_COUNT] = {VEC4_SEMANTICS(SEMANTIC)};

#define PROPERTY(name, same, words) {IR_PROPERTY_##same, words},
const vec4_property_info vec4_properties[VEC4_PROPERTY_COUNT] = {VEC4_PROPERTIES(PROPERTY)};
/* clang-format on */

/* Gallium's numbers for the IR's. */
static const uint32_t primitive_numbers[] = {
    [IR_PRIMITIVE_NONE] = UINT32_MAX,  [IR_PRIMITIVE_POINTS] = 0,
    [IR_PRIMITIVE_LINES] = 1,          [IR_PRIMITIVE_LINES_ADJACENCY] = 10,
    [IR_PRIMITIVE_LINE_STRIP] = 3,     [IR_PRIMITIVE_TRIANGLES] = 4,
    [IR_PRIMITIVE_TRIANGLE_STRIP] = 5, [IR_PRIMITIVE_TRIANGLES_ADJACENCY] = 12,
    [IR_PRIMITIVE_QUADS] = 7,          [IR_PRIMITIVE_ISOLINES] = 1,
};
static const uint32_t spacing_numbers[] = {
    [IR_SPACING_EQUAL] = 2,
    [IR_SPACING_FRACTIONAL_EVEN] = 1,
    [IR_SPACING_FRACTIONAL_ODD] = 0,
};

/* The first that has the number, or 0. */
static uint32_t find_number(const uint32_t *numbers, size_t count, uint32_t number)
{
    for (uint32_t i = 0; i < count; i++) {
        if (numbers[i] == number)
            return i;
    }
    return 0;
}

static uint32_t primitive_of(uint32_t number)
{
    return find_number(primitive_numbers, COUNT_OF(primitive_numbers), number);
}

/* A property's name starts with that of its stage. */
static bool belongs_to(vec4_property property, ir_stage stage)
{
    static const char prefixes[IR_STAGE_COUNT][3] = {"VS", "TC", "TE", "GS", "FS", "CS"};
    return strncmp(vec4_property_words[property], prefixes[stage], 2) == 0;
}

void vec4_properties_to_ir(const uint32_t properties[VEC4_PROPERTY_COUNT], ir_shader *shader)
{
    uint32_t *out = shader->properties;
    for (vec4_property i = 0; i < VEC4_PROPERTY_COUNT; i++) {
        if (vec4_properties[i].same != IR_PROPERTY_COUNT && belongs_to(i, shader->stage))
            out[vec4_properties[i].same] = properties[i];
    }

    if (shader->stage == IR_STAGE_GEOMETRY) {
        out[IR_PROPERTY_INPUT_PRIMITIVE] =
            primitive_of(properties[VEC4_PROPERTY_GS_INPUT_PRIMITIVE]);
        out[IR_PROPERTY_OUTPUT_PRIMITIVE] =
            primitive_of(properties[VEC4_PROPERTY_GS_OUTPUT_PRIMITIVE]);
    } else if (shader->stage == IR_STAGE_TESS_EVALUATION) {
        ir_primitive domain = primitive_of(properties[VEC4_PROPERTY_TES_PRIM_MODE]);
        out[IR_PROPERTY_INPUT_PRIMITIVE] =
            domain == IR_PRIMITIVE_LINES ? IR_PRIMITIVE_ISOLINES : domain;
        out[IR_PROPERTY_SPACING] = find_number(spacing_numbers, COUNT_OF(spacing_numbers),
                                               properties[VEC4_PROPERTY_TES_SPACING]);
    }
}

void vec4_properties_from_ir(const ir_shader *shader, uint32_t properties[VEC4_PROPERTY_COUNT])
{
    const uint32_t *in = shader->properties;
    for (vec4_property i = 0; i < VEC4_PROPERTY_COUNT; i++) {
        if (vec4_properties[i].same != IR_PROPERTY_COUNT && belongs_to(i, shader->stage))
            properties[i] = in[vec4_properties[i].same];
    }

    uint32_t input = primitive_numbers[MAX(in[IR_PROPERTY_INPUT_PRIMITIVE], IR_PRIMITIVE_POINTS)];
    if (shader->stage == IR_STAGE_GEOMETRY) {
        properties[VEC4_PROPERTY_GS_INPUT_PRIMITIVE] = input;
        properties[VEC4_PROPERTY_GS_OUTPUT_PRIMITIVE] =
            primitive_numbers[MAX(in[IR_PROPERTY_OUTPUT_PRIMITIVE], IR_PRIMITIVE_POINTS)];
    } else if (shader->stage == IR_STAGE_TESS_EVALUATION) {
        properties[VEC4_PROPERTY_TES_PRIM_MODE] = input;
        properties[VEC4_PROPERTY_TES_SPACING] = spacing_numbers[in[IR_PROPERTY_SPACING]];
    }
}

uint32_t vec4_attribute_alias(ir_builtin builtin, uint32_t unit)
{
    if (builtin == IR_BUILTIN_MULTI_TEX_COORD)
        return 8 + unit;
    return builtin == IR_BUILTIN_VERTEX ? 0 : 2 + builtin - IR_BUILTIN_NORMAL;
}

unsigned vec4_coordinate_count(ir_shape shape)
{
    return ir_dimension_lanes(shape.dimension) + shape.is_array;
}

unsigned vec4_reference_channel(ir_shape shape)
{
    return MAX(vec4_coordinate_count(shape), 2);
}
