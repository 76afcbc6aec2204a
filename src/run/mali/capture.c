/* A failed allocation leaves by a jump, so whatever is built here belongs to the record before the
 * next allocation from the context. */
#include "run/mali/capture.h"

#include "run/mali/words.h"

typedef struct recorder {
    context *ctx;
    framebuffer window;
    json_t *record; /* owns the next three */
    json_t *programs;
    json_t *textures;
    json_t *steps;
    bool has_draw;
    bool has_probe;
    uint64_t bytes; /* reckoned for all that was written, kept or not */
    buffer *out;
} recorder;

enum {
    VALUES_PER_ROW = 5,   /* with the array */
    VALUES_PER_STEP = 32, /* at most, apart from its rows and indices */
    DIGITS_PER_TEXEL = 8,
};

static void reserve_bytes(recorder *r, uint64_t bytes)
{
    r->bytes += bytes;
    if (r->bytes > r->ctx->limits.memory_bytes)
        context_out_of_memory(r->ctx);
}

static void reserve_values(recorder *r, uint64_t count)
{
    reserve_bytes(r, count * RECORD_BYTES_PER_VALUE);
}

static json_t *write_value(float value)
{
    if (is_undefined(value))
        return json_null();
    if (isnan(value))
        return json_string("nan");
    if (isinf(value))
        return json_string(value > 0 ? "inf" : "-inf");
    return json_real(value);
}

static json_t *write_values(const float *values, unsigned count)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < count; i++)
        json_array_append_new(array, write_value(values[i]));
    return array;
}

static json_t *write_rows(mali_rows memory)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < memory.count; i++)
        json_array_append_new(array, write_values(memory.rows[i].lanes, 4));
    return array;
}

void *mali_begin_capture(context *ctx, const char *path, const framebuffer *window)
{
    recorder *r = ARENA_NEW(&ctx->memory, recorder);
    *r = (recorder){.ctx = ctx, .window = *window};
    r->programs = json_array();
    r->textures = json_array();
    r->steps = json_array();

    /* The name is null if the path is not UTF-8. */
    r->record =
        json_pack("{s:o?, s:i, s:[ii], s:o, s:o, s:o}", "name", json_string(path), "version",
                  RECORD_VERSION, "size", (int)window->width, (int)window->height, "programs",
                  r->programs, "textures", r->textures, "steps", r->steps);

    /* A script's window starts cleared, and a record's undefined. */
    mali_capture_clear(r, (const float[]){0, 0, 0, 0}, (const float[]){1});
    return r;
}

void mali_capture_clear(void *capture, const float *color, const float *depth)
{
    recorder *r = capture;
    reserve_values(r, VALUES_PER_STEP);
    json_array_append_new(r->steps, json_pack("{s:s, s:o*, s:o*}", "op", "clear", "color",
                                              color ? write_values(color, 4) : NULL, "depth",
                                              depth ? write_value(*depth) : NULL));
}

void mali_capture_probe(void *capture, const probe *wanted)
{
    recorder *r = capture;
    const pixel_rect *rect = &wanted->rect;
    if (rect->width == 0 || rect->height == 0)
        return; /* it checks nothing, and the format has none such */

    reserve_values(r, VALUES_PER_STEP);
    json_int_t top = (json_int_t)r->window.height - rect->y - rect->height;
    json_t *expected = wanted->is_depth ? write_value(wanted->expected[0])
                                        : write_values(wanted->expected, wanted->channels);
    json_array_append_new(r->steps,
                          json_pack("{s:s, s:[iIii], s:o, s:o}", "op", "probe", "rect", rect->x,
                                    top, rect->width, rect->height,
                                    wanted->is_depth ? "depth" : "color", expected, "tolerance",
                                    write_values(wanted->tolerance, wanted->channels)));
    r->has_probe = true;
}

static const char *print_code(const recorder *r, const uint32_t *words, uint32_t word_count)
{
    buffer text = {.memory = &r->ctx->memory};
    mali_print_words(words, word_count, &text);
    return buffer_string(&text);
}

static json_t *write_output(const mali_binary *binary, uint32_t row)
{
    const mali_output *output = &binary->outputs[row];
    if (output->role != MALI_OUTPUT_VARYING)
        return json_string(output->role == MALI_OUTPUT_POSITION ? "position" : "point_size");
    return json_sprintf("f%dx%u", binary->half_outputs & BIT(row) ? 16 : 32, output->lanes);
}

uint32_t mali_capture_program(void *capture, const mali_binary *binary)
{
    recorder *r = capture;
    const char *gp_text = print_code(r, binary->gp_words, binary->gp_word_count);
    const char *pp_text = print_code(r, binary->pp_words, binary->pp_word_count);
    json_t *outputs = json_array();
    for (uint32_t row = 0; row < binary->output_count; row++)
        json_array_append_new(outputs, write_output(binary, row));
    json_t *gp = json_pack("{s:s, s:i, s:o}", "code", gp_text, "prefetch", (int)binary->prefetch,
                           "outputs", outputs);

    json_t *pp =
        json_pack("{s:s, s:i, s:i, s:i}", "code", pp_text, "first", (int)binary->first_length,
                  "stack", (int)binary->stack_slots, "color", binary->color_register);
    if (binary->depth_register != MALI_NO_REGISTER)
        json_object_set_new(pp, "depth", json_integer(binary->depth_register));
    if (binary->discards)
        json_object_set_new(pp, "discard", json_true());

    json_array_append_new(r->programs, json_pack("{s:o, s:o}", "gp", gp, "pp", pp));
    return (uint32_t)json_array_size(r->programs) - 1;
}

/* As a lookup sees it: counted from the base level, and swizzled. */
static json_t *write_level(recorder *r, const texture *image, uint32_t number)
{
    const texture_level *level = texture_level_at(image, number);
    const uint32_t *size = level->size;
    bool has_bytes = image->format->class == TEXEL_UNORM && image->format->bits == 8;
    size_t count = level_texel_count(level);
    reserve_bytes(r, (uint64_t)count * DIGITS_PER_TEXEL);
    reserve_values(r, has_bytes ? 0 : (uint64_t)count * VALUES_PER_ROW);
    char *digits = ARENA_ARRAY(&r->ctx->scratch, char, count *DIGITS_PER_TEXEL + 1);
    char *next = digits;
    json_t *exact = has_bytes ? NULL : json_array();

    for (size_t i = 0; i < count; i++) {
        const int32_t place[3] = {(int32_t)(i % size[0]), (int32_t)(i / size[0] % size[1]),
                                  (int32_t)(i / size[0] / size[1])};
        texel value = texture_fetch(image, place, number);
        for (unsigned lane = 0; lane < 4; lane++) {
            unsigned byte = (unsigned)rintf(saturate(value.f[lane]) * 255);
            *next++ = "0123456789abcdef"[byte / 16];
            *next++ = "0123456789abcdef"[byte % 16];
        }
        if (exact)
            json_array_append_new(exact, write_values(value.f, 4));
    }
    return json_pack("{s:[iii], s:s, s:o*}", "size", (int)size[0], (int)size[1], (int)size[2],
                     "rgba", digits, "exact", exact);
}

static json_t *write_texture(const texture *image, json_t *levels)
{
    const sampler_state *sampler = &image->sampler;
    const char *const *filters = record_filters.names;
    const char *const *wraps = record_wraps.names;
    return json_pack("{s:s, s:s, s:s, s:s, s:[sss], s:[oo], s:o, s:o, s:o}", "target",
                     record_targets.names[image->dimension], "min", filters[sampler->min], "mag",
                     filters[sampler->mag], "mip", filters[sampler->mip], "wrap",
                     wraps[sampler->wrap[0]], wraps[sampler->wrap[1]], wraps[sampler->wrap[2]],
                     "lod", write_value(sampler->min_lod), write_value(sampler->max_lod), "bias",
                     write_value(sampler->bias), "border", write_values(sampler->border.f, 4),
                     "levels", levels);
}

/* A texture that several draws use is kept once. */
static json_t *write_sampler(recorder *r, const texture *image)
{
    if (!image)
        return json_null();

    size_t last = json_array_size(r->textures);
    reserve_values(r, VALUES_PER_STEP + last); /* which also bounds the search */
    json_t *levels = json_array();
    json_t *object = write_texture(image, levels);
    json_array_append_new(r->textures, object);
    for (uint32_t i = 0; i < texture_level_count(image); i++)
        json_array_append_new(levels, write_level(r, image, i));

    size_t index = 0;
    while (index < last && !json_equal(object, json_array_get(r->textures, index)))
        index++;
    if (index < last)
        json_array_remove(r->textures, last);
    return json_integer((json_int_t)index);
}

/* A topology that the format lacks becomes a list of triangles or lines. */
static void write_primitive(const record_draw *draw, json_t *step)
{
    topology kind = draw->topology;
    if (kind >= COUNT_OF(record_primitives.names) || !record_primitives.names[kind]) {
        json_t *indices = json_array();
        assembled corners = {.count = 3};
        for (uint32_t number = 0; assemble(kind, draw->vertex_count, number, &corners); number++) {
            drop_adjacency(&corners);
            for (unsigned i = 0; i < corners.count; i++)
                json_array_append_new(indices, json_integer(corners.vertices[i]));
        }
        json_object_set_new(step, "indices", indices);
        kind = corners.count == 2 ? TOPOLOGY_LINES : TOPOLOGY_TRIANGLES;
    }
    json_object_set_new(step, "primitive", json_string(record_primitives.names[kind]));
}

void mali_capture_draw(void *capture, const framebuffer *drawn_to, const record_draw *draw)
{
    recorder *r = capture;
    if (drawn_to->colors[0] != r->window.colors[0])
        return;

    uint64_t rows = (uint64_t)draw->state.gp_uniforms.count + draw->state.pp_uniforms.count;
    for (uint32_t i = 0; i < draw->vertex_count; i++)
        rows += draw->vertices[i].count + 1; /* the one more allows for indices */
    reserve_values(r, VALUES_PER_STEP + rows * VALUES_PER_ROW);

    json_t *step = json_pack("{s:s, s:i}", "op", "draw", "program", (int)draw->program);
    json_array_append_new(r->steps, step);
    write_primitive(draw, step);

    json_t *vertices = json_array();
    for (uint32_t i = 0; i < draw->vertex_count; i++)
        json_array_append_new(vertices, write_rows(draw->vertices[i]));
    json_object_set_new(step, "vertices", vertices);
    json_object_set_new(step, "gp_uniforms", write_rows(draw->state.gp_uniforms));
    json_object_set_new(step, "pp_uniforms", write_rows(draw->state.pp_uniforms));

    uint32_t sampler_count = PP_SAMPLER_COUNT;
    while (sampler_count > 0 && !draw->state.samplers[sampler_count - 1])
        sampler_count--;
    json_t *samplers = json_array();
    json_object_set_new(step, "samplers", samplers);
    for (uint32_t i = 0; i < sampler_count; i++)
        json_array_append_new(samplers, write_sampler(r, draw->state.samplers[i]));

    if (draw->topology == TOPOLOGY_POINTS)
        json_object_set_new(step, "point_size", write_value(draw->point_size));
    if (draw->depth.is_enabled)
        json_object_set_new(step, "depth_test",
                            json_string(record_depth_tests.names[draw->depth.function]));
    r->has_draw = true;
}

static void write_record(context *ctx, void *data)
{
    const recorder *r = data;
    const size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(9); /* nine digits keep every float */
    size_t size = json_dumpb(r->record, NULL, 0, flags);
    char *text = arena_alloc(&ctx->scratch, size + 1);
    json_dumpb(r->record, text, size, flags);
    text[size] = '\n';
    buffer_append(r->out, text, size + 1);
}

void mali_end_capture(void *capture, buffer *out)
{
    recorder *r = capture;
    r->out = out;
    if (r->has_draw && r->has_probe && !r->ctx->ran_out_of_memory)
        context_run(r->ctx, write_record, r);
    json_decref(r->record);
}
