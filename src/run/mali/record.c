/* Reads a draw record. A reader of a value is given the name of its key, for the message. */
#include "run/mali/record.h"

#include "run/mali/words.h"

#include <stdlib.h>

const record_names record_primitives = {{
    [TOPOLOGY_POINTS] = "points",
    [TOPOLOGY_LINES] = "lines",
    [TOPOLOGY_TRIANGLES] = "triangles",
    [TOPOLOGY_TRIANGLE_STRIP] = "triangle_strip",
    [TOPOLOGY_TRIANGLE_FAN] = "triangle_fan",
}};
const record_names record_depth_tests = {{
    [COMPARE_LEQUAL] = "lequal",
    [COMPARE_GEQUAL] = "gequal",
    [COMPARE_LESS] = "less",
    [COMPARE_GREATER] = "greater",
    [COMPARE_EQUAL] = "equal",
    [COMPARE_NOTEQUAL] = "notequal",
    [COMPARE_ALWAYS] = "always",
    [COMPARE_NEVER] = "never",
}};
const record_names record_targets = {{
    [IR_DIM_1D] = "1d",
    [IR_DIM_2D] = "2d",
    [IR_DIM_3D] = "3d",
    [IR_DIM_CUBE] = "cube",
    [IR_DIM_RECT] = "rectangle",
}};
const record_names record_filters = {{
    [FILTER_NONE] = "none",
    [FILTER_NEAREST] = "nearest",
    [FILTER_LINEAR] = "linear",
}};
const record_names record_wraps = {{
    [WRAP_REPEAT] = "repeat",
    [WRAP_EDGE] = "edge",
    [WRAP_CLAMP] = "clamp",
    [WRAP_BORDER] = "border",
    [WRAP_MIRROR] = "mirror",
}};

/* The value and the name of a key, as two arguments. */
#define KEY(object, name) json_object_get(object, name), name

_Noreturn static void reject(context *ctx, const char *key, const char *expected)
{
    fail_at(ctx, NO_LOC, "bad record: \"%s\" must be %s", key, expected);
}

static int32_t read_integer(context *ctx, const json_t *value, const char *key, int64_t least,
                            int64_t most)
{
    double number = json_number_value(value);
    if (!json_is_number(value) || number != trunc(number) || number < (double)least ||
        number > (double)most)
        reject(ctx, key,
               arena_printf(&ctx->memory, "a whole number from %d to %d", (int)least, (int)most));
    return (int32_t)number;
}

static uint32_t read_index(context *ctx, const json_t *value, const char *key, uint32_t count)
{
    return (uint32_t)read_integer(ctx, value, key, 0, (int64_t)count - 1);
}

static uint32_t read_length(context *ctx, const json_t *value, const char *key, size_t least,
                            size_t most)
{
    size_t length = json_array_size(value);
    if (!json_is_array(value) || length < least || length > most)
        reject(ctx, key, arena_printf(&ctx->memory, "an array of %zu to %zu items", least, most));
    return (uint32_t)length;
}

static unsigned read_name(context *ctx, const json_t *value, const char *key,
                          const record_names *choices)
{
    const char *text = json_string_value(value);
    buffer expected = {.memory = &ctx->memory};
    for (unsigned i = 0; i < COUNT_OF(choices->names); i++) {
        if (text && choices->names[i] && strcmp(text, choices->names[i]) == 0)
            return i;
    }
    for (unsigned i = 0; i < COUNT_OF(choices->names); i++) {
        if (choices->names[i])
            buffer_printf(&expected, "%s %s", expected.bytes.count ? "," : "one of",
                          choices->names[i]);
    }
    reject(ctx, key, buffer_string(&expected));
}

static float read_value(context *ctx, const json_t *value, const char *key)
{
    static const record_names special_names = {{"inf", "-inf", "nan"}};
    static const float specials[] = {INFINITY, -INFINITY, NAN};
    if (json_is_string(value))
        return specials[read_name(ctx, value, key, &special_names)];
    if (json_is_null(value))
        return undefined_value();
    if (!json_is_number(value))
        reject(ctx, key, "made of numbers");
    return (float)json_number_value(value);
}

static unsigned read_values(context *ctx, const json_t *array, const char *key, unsigned least,
                            unsigned most, float *values)
{
    unsigned count = read_length(ctx, array, key, least, most);
    for (unsigned i = 0; i < count; i++)
        values[i] = read_value(ctx, json_array_get(array, i), key);
    return count;
}

static mali_rows read_rows(context *ctx, const json_t *array, const char *key, size_t most)
{
    mali_rows memory = mali_new_rows(&ctx->memory, read_length(ctx, array, key, 0, most));
    for (uint32_t i = 0; i < memory.count; i++)
        read_values(ctx, json_array_get(array, i), key, 4, 4, memory.rows[i].lanes);
    return memory;
}

static pixel_rect read_rect(context *ctx, const json_t *array, const char *key)
{
    int32_t values[4];
    read_length(ctx, array, key, 4, 4);
    for (unsigned i = 0; i < 4; i++)
        values[i] =
            read_integer(ctx, json_array_get(array, i), key, i < 2 ? INT16_MIN : 0, INT16_MAX);
    return (pixel_rect){values[0], values[1], values[2], values[3]};
}

/* Programs */

static const uint32_t *read_code(context *ctx, const json_t *stage, uint32_t *word_count)
{
    const char *text = json_string_value(json_object_get(stage, "code"));
    const uint32_t *words = text ? mali_parse_words(&ctx->memory, text, word_count) : NULL;
    if (!words)
        reject(ctx, "code", "a string of 8-digit hexadecimal words");
    return words;
}

static void read_output(context *ctx, const json_t *value, mali_binary *binary)
{
    static const record_names slots = {
        {"f32x1", "f32x2", "f32x3", "f32x4", "f16x1", "f16x2", "f16x3", "f16x4"}};
    const char *text = json_string_value(value);
    mali_output *output = &binary->outputs[binary->output_count];
    if (text && strcmp(text, "position") == 0) {
        *output = (mali_output){MALI_OUTPUT_POSITION, 4};
    } else if (text && strcmp(text, "point_size") == 0) {
        *output = (mali_output){MALI_OUTPUT_POINT_SIZE, 1};
    } else {
        unsigned slot = read_name(ctx, value, "outputs", &slots);
        *output = (mali_output){MALI_OUTPUT_VARYING, slot % 4 + 1};
        binary->half_outputs |= slot / 4 << binary->output_count;
    }
    binary->output_count++;
}

static mali_binary read_program(context *ctx, const json_t *object)
{
    mali_binary binary = {.depth_register = MALI_NO_REGISTER};
    const json_t *gp = json_object_get(object, "gp");
    binary.gp_words = read_code(ctx, gp, &binary.gp_word_count);
    binary.prefetch = read_index(ctx, KEY(gp, "prefetch"), GP_MAX_INSTRUCTIONS);
    uint32_t output_count = read_length(ctx, KEY(gp, "outputs"), 1, GP_OUTPUT_ROWS);
    for (uint32_t i = 0; i < output_count; i++)
        read_output(ctx, json_array_get(json_object_get(gp, "outputs"), i), &binary);

    const json_t *pp = json_object_get(object, "pp");
    binary.pp_words = read_code(ctx, pp, &binary.pp_word_count);
    binary.first_length = read_index(ctx, KEY(pp, "first"), PP_MAX_INSTR_WORDS + 1);
    binary.stack_slots = read_index(ctx, KEY(pp, "stack"), MALI_MAX_STACK_SLOTS + 1);
    binary.color_register = (int)read_index(ctx, KEY(pp, "color"), PP_REGISTER_COUNT);
    if (json_object_get(pp, "depth"))
        binary.depth_register = (int)read_index(ctx, KEY(pp, "depth"), PP_REGISTER_COUNT);
    binary.discards = json_is_true(json_object_get(pp, "discard"));
    return binary;
}

/* Textures */

static void read_level(context *ctx, const json_t *object, texture *image)
{
    uint32_t size[3];
    read_length(ctx, KEY(object, "size"), 3, 3);
    for (unsigned axis = 0; axis < 3; axis++) {
        const json_t *value = json_array_get(json_object_get(object, "size"), axis);
        size[axis] = (uint32_t)read_integer(ctx, value, "size", 1, TEXTURE_MAX_SIZE);
    }
    if (image->dimension == IR_DIM_CUBE && size[2] != CUBE_FACES)
        reject(ctx, "size", "6 deep for a cube");

    uint64_t count = (uint64_t)size[0] * size[1] * size[2];
    const char *digits = json_string_value(json_object_get(object, "rgba"));
    if (!digits || strlen(digits) != 8 * count ||
        strspn(digits, "0123456789abcdefABCDEF") != 8 * count)
        reject(ctx, "rgba", "8 hexadecimal digits for each texel");
    const json_t *exact = json_object_get(object, "exact");
    if (exact)
        read_length(ctx, exact, "exact", (size_t)count, (size_t)count);

    texel *texels = texture_add_level(&ctx->memory, image, size[0], size[1], size[2])->texels;
    for (size_t i = 0; i < 4 * count; i++) {
        const char byte[] = {digits[2 * i], digits[2 * i + 1], '\0'};
        texels[i / 4].f[i % 4] = (float)strtoul(byte, NULL, 16) / 255;
    }
    for (size_t i = 0; i < count && exact; i++)
        read_values(ctx, json_array_get(exact, i), "exact", 4, 4, texels[i].f);
}

static void read_sampler_state(context *ctx, const json_t *object, sampler_state *sampler)
{
    sampler->min = read_name(ctx, KEY(object, "min"), &record_filters);
    sampler->mag = read_name(ctx, KEY(object, "mag"), &record_filters);
    sampler->mip = read_name(ctx, KEY(object, "mip"), &record_filters);
    if (sampler->min == FILTER_NONE || sampler->mag == FILTER_NONE)
        reject(ctx, sampler->min == FILTER_NONE ? "min" : "mag", "nearest or linear");

    uint32_t axes = read_length(ctx, KEY(object, "wrap"), 1, 3);
    for (uint32_t axis = 0; axis < axes; axis++) {
        const json_t *value = json_array_get(json_object_get(object, "wrap"), axis);
        sampler->wrap[axis] = read_name(ctx, value, "wrap", &record_wraps);
    }

    if (json_object_get(object, "lod")) {
        float range[2];
        read_values(ctx, KEY(object, "lod"), 2, 2, range);
        sampler->min_lod = range[0];
        sampler->max_lod = range[1];
    }
    if (json_object_get(object, "bias"))
        sampler->bias = read_value(ctx, KEY(object, "bias"));
    if (json_object_get(object, "border"))
        read_values(ctx, KEY(object, "border"), 4, 4, sampler->border.f);
}

static texture *read_texture(context *ctx, const json_t *object)
{
    ir_dimension dimension = read_name(ctx, KEY(object, "target"), &record_targets);
    texture *image = texture_new(&ctx->memory, dimension, false, &texel_rgba8);
    read_sampler_state(ctx, object, &image->sampler);
    uint32_t level_count = read_length(ctx, KEY(object, "levels"), 1, TEXTURE_MAX_LEVELS);
    for (uint32_t i = 0; i < level_count; i++)
        read_level(ctx, json_array_get(json_object_get(object, "levels"), i), image);
    return image;
}

/* Steps */

static record_clear read_clear(context *ctx, const json_t *object)
{
    record_clear clear = {.has_color = json_object_get(object, "color"),
                          .has_depth = json_object_get(object, "depth")};
    if (clear.has_color)
        read_values(ctx, KEY(object, "color"), 4, 4, clear.color);
    if (clear.has_depth)
        clear.depth = read_value(ctx, KEY(object, "depth"));
    return clear;
}

static void read_vertices(context *ctx, const json_t *object, record_draw *draw)
{
    const json_t *vertices = json_object_get(object, "vertices");
    draw->vertex_count = read_length(ctx, vertices, "vertices", 0, INT32_MAX);
    draw->vertices = ARENA_ARRAY(&ctx->memory, mali_rows, draw->vertex_count);
    for (uint32_t i = 0; i < draw->vertex_count; i++)
        draw->vertices[i] =
            read_rows(ctx, json_array_get(vertices, i), "vertices", GP_ATTRIBUTE_ROWS);

    const json_t *indices = json_object_get(object, "indices");
    if (!indices)
        return;
    draw->index_count = read_length(ctx, indices, "indices", 0, INT32_MAX);
    draw->indices = ARENA_ARRAY(&ctx->memory, uint32_t, draw->index_count);
    for (uint32_t i = 0; i < draw->index_count; i++)
        draw->indices[i] =
            read_index(ctx, json_array_get(indices, i), "indices", draw->vertex_count);
}

static mali_state read_state(context *ctx, const json_t *object, const draw_record *record)
{
    mali_state state = {.window_height = record->height};
    state.gp_uniforms = read_rows(ctx, KEY(object, "gp_uniforms"), GP_MEMORY_ROWS);
    if (json_object_get(object, "pp_uniforms"))
        state.pp_uniforms = read_rows(ctx, KEY(object, "pp_uniforms"), PP_UNIFORM_ROWS);

    const json_t *samplers = json_object_get(object, "samplers");
    uint32_t count = samplers ? read_length(ctx, samplers, "samplers", 0, PP_SAMPLER_COUNT) : 0;
    for (uint32_t i = 0; i < count; i++) {
        const json_t *value = json_array_get(samplers, i);
        if (!json_is_null(value))
            state.samplers[i] =
                record->textures.items[read_index(ctx, value, "samplers", record->textures.count)];
    }
    return state;
}

static record_draw read_draw(context *ctx, const json_t *object, const draw_record *record)
{
    static const record_names windings = {{"ccw", "cw"}};
    record_draw draw = {.scissor = {0, 0, RECORD_MAX_SIZE, RECORD_MAX_SIZE}, .point_size = 1};
    draw.program = read_index(ctx, KEY(object, "program"), record->programs.count);
    draw.topology = read_name(ctx, KEY(object, "primitive"), &record_primitives);
    draw.state = read_state(ctx, object, record);
    read_vertices(ctx, object, &draw);

    if (json_object_get(object, "scissor"))
        draw.scissor = read_rect(ctx, KEY(object, "scissor"));
    if (json_object_get(object, "point_size"))
        draw.point_size = read_value(ctx, KEY(object, "point_size"));
    if (json_object_get(object, "front"))
        draw.front_is_clockwise = read_name(ctx, KEY(object, "front"), &windings);
    draw.depth.is_enabled = json_object_get(object, "depth_test");
    if (draw.depth.is_enabled)
        draw.depth.function = read_name(ctx, KEY(object, "depth_test"), &record_depth_tests);
    return draw;
}

static probe read_probe(context *ctx, const json_t *object)
{
    probe wanted = {.is_depth = json_object_get(object, "depth"), .channels = 1};
    wanted.rect = read_rect(ctx, KEY(object, "rect"));
    if (wanted.rect.width == 0 || wanted.rect.height == 0)
        reject(ctx, "rect", "at least one pixel");
    if (wanted.is_depth)
        wanted.expected[0] = read_value(ctx, KEY(object, "depth"));
    else
        wanted.channels = read_values(ctx, KEY(object, "color"), 1, 4, wanted.expected);
    read_values(ctx, KEY(object, "tolerance"), wanted.channels, 4, wanted.tolerance);
    return wanted;
}

static void read_steps(context *ctx, const json_t *steps, draw_record *record)
{
    static const record_names ops = {
        {[STEP_CLEAR] = "clear", [STEP_DRAW] = "draw", [STEP_PROBE] = "probe"}};

    unsigned kinds = 0;
    uint32_t count = read_length(ctx, steps, "steps", 0, INT32_MAX);
    for (uint32_t i = 0; i < count; i++) {
        const json_t *object = json_array_get(steps, i);
        record_step step = {.kind = read_name(ctx, KEY(object, "op"), &ops)};
        if (step.kind == STEP_CLEAR)
            step.clear = read_clear(ctx, object);
        else if (step.kind == STEP_DRAW)
            step.draw = read_draw(ctx, object, record);
        else
            step.probe = read_probe(ctx, object);
        VEC_PUSH(&ctx->memory, &record->steps, step);
        kinds |= BIT(step.kind);
    }
    if (!(kinds & BIT(STEP_DRAW)) || !(kinds & BIT(STEP_PROBE)))
        reject(ctx, "steps", "at least a draw and a probe");
}

draw_record read_draw_record(context *ctx, const json_t *object)
{
    if (json_object_get(object, "version"))
        read_integer(ctx, KEY(object, "version"), 1, RECORD_VERSION);

    draw_record record = {0};
    const json_t *size = json_object_get(object, "size");
    read_length(ctx, size, "size", 2, 2);
    record.width = (uint32_t)read_integer(ctx, json_array_get(size, 0), "size", 1, RECORD_MAX_SIZE);
    record.height =
        (uint32_t)read_integer(ctx, json_array_get(size, 1), "size", 1, RECORD_MAX_SIZE);

    const json_t *programs = json_object_get(object, "programs");
    uint32_t count = read_length(ctx, programs, "programs", 1, INT32_MAX);
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(&ctx->memory, &record.programs, read_program(ctx, json_array_get(programs, i)));

    const json_t *textures = json_object_get(object, "textures");
    count = textures ? read_length(ctx, textures, "textures", 0, INT32_MAX) : 0;
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(&ctx->memory, &record.textures, read_texture(ctx, json_array_get(textures, i)));

    read_steps(ctx, json_object_get(object, "steps"), &record);
    return record;
}
