/* Every pixel that some probe looks at is shaded. The colour buffer holds floats, already rounded
 * to 8 bits, so that what is undefined can stay a NaN and fail its probe. */
#include "run/mali/replay.h"

#include "run/mali/record.h"

typedef struct replay {
    const char *line;
    size_t size;
    json_t *object;
    mali_options options;
    replay_result result;

    draw_record record;
    mali_chip **chips; /* one for each program */
    framebuffer window;
    probed_pixels probed;
    bool depth_is_defined;
    drawing_meter meter;
} replay;

typedef struct painter {
    const framebuffer *window;
    const record_draw *draw;
    const mali_chip *chip;
    bool shades_alike;
    bool has_shared; /* then this result stands for the rest of the primitive */
    fragment_result shared;
} painter;

static texel round_color(texel color)
{
    texel rounded = texel_round(&texel_rgba8, color);
    for (unsigned lane = 0; lane < 4; lane++) {
        if (is_undefined(color.f[lane]))
            rounded.f[lane] = NAN;
    }
    return rounded;
}

static bool begin_primitive(void *data, const raster_primitive *primitive)
{
    painter *p = data;
    p->has_shared = false;
    p->shades_alike = mali_shades_alike(p->chip, primitive);
    return p->shades_alike;
}

static void paint_quad(void *data, const raster_primitive *primitive, const raster_quad *quad)
{
    painter *p = data;
    fragment_result results[QUAD_PIXELS];
    if (!p->has_shared) {
        mali_shade_quad(p->chip, primitive, quad, results);
        for (unsigned left = quad->coverage; left; left &= left - 1)
            results[lowest_bit(left)].colors[0] = round_color(results[lowest_bit(left)].colors[0]);
        p->has_shared = p->shades_alike;
        if (p->has_shared)
            p->shared = results[lowest_bit(quad->coverage)];
    }

    FOR_EACH_BIT(i, quad->coverage) {
        const int32_t pixel[3] = {quad->x + (int32_t)(i % 2), quad->y + (int32_t)(i / 2), 0};
        framebuffer_write(p->window, p->draw->depth, pixel, quad->pixels[i].z,
                          p->has_shared ? &p->shared : &results[i]);
    }
}

static void run_draw(context *ctx, replay *state, const record_draw *draw)
{
    if (draw->depth.is_enabled && draw->depth.function != COMPARE_ALWAYS &&
        !state->depth_is_defined)
        fail_at(ctx, NO_LOC, "a draw tests a depth buffer that was never cleared");
    count_drawing(&state->meter, (uint64_t)draw->vertex_count + draw->index_count);

    arena_mark mark = arena_save(&ctx->scratch);
    mali_chip *chip = state->chips[draw->program];
    mali_state uploaded = draw->state;
    uploaded.meter = &state->meter;
    mali_begin_draw(chip, &uploaded);
    raster_vertex *vertices = ARENA_ARRAY(&ctx->scratch, raster_vertex, draw->vertex_count);
    for (uint32_t i = 0; i < draw->vertex_count; i++)
        mali_shade_vertex(chip, draw->vertices[i], &vertices[i]);

    painter p = {.window = &state->window, .draw = draw, .chip = chip};
    raster_state raster = {
        .bounds = rect_intersection(draw->scissor, state->probed.bounds),
        .wanted = state->probed.marks,
        .wanted_stride = state->window.width,
        .front_is_clockwise = !draw->front_is_clockwise, /* the rasteriser puts row 0 lowest */
        .point_size = draw->point_size,
        .is_constant = begin_primitive,
        .take_quad = paint_quad,
        .data = &p,
    };

    uint32_t count = draw->indices ? draw->index_count : draw->vertex_count;
    assembled corners;
    for (uint32_t number = 0; assemble(draw->topology, count, number, &corners); number++) {
        raster_primitive primitive = {.count = corners.count};
        for (unsigned i = 0; i < 3; i++) {
            uint32_t index = corners.vertices[MIN(i, corners.count - 1)];
            primitive.vertices[i] = &vertices[draw->indices ? draw->indices[index] : index];
        }
        count_drawing(&state->meter, rasterize(&raster, &primitive));
    }
    arena_restore(&ctx->scratch, mark);
}

static void run_clear(replay *state, const record_clear *clear)
{
    texel color;
    memcpy(color.f, clear->color, sizeof color);
    color = round_color(color);
    count_items(&state->meter, rect_area(state->probed.window));
    if (clear->has_color)
        framebuffer_clear_color(&state->window, color.f);
    if (clear->has_depth)
        framebuffer_clear_depth(&state->window, clear->depth);
    state->depth_is_defined |= clear->has_depth;
}

static void open_window(context *ctx, replay *state)
{
    const draw_record *record = &state->record;
    bool has_depth = false;
    for (uint32_t i = 0; i < record->steps.count; i++) {
        const record_step *step = &record->steps.items[i];
        has_depth |= (step->kind == STEP_DRAW && step->draw.depth.is_enabled) ||
                     (step->kind == STEP_PROBE && step->probe.is_depth);
    }

    state->window = framebuffer_new(&ctx->memory, record->width, record->height, has_depth);
    state->window.colors[0]->format = texel_format_named("GL_RGBA32F");
    framebuffer_clear_color(&state->window, (const float[]){NAN, NAN, NAN, NAN});

    state->probed = probed_pixels_new(&ctx->memory, &state->window);
    for (uint32_t i = 0; i < record->steps.count; i++) {
        const record_step *step = &record->steps.items[i];
        if (step->kind == STEP_PROBE)
            count_items(&state->meter, mark_probed_pixels(&state->probed, step->probe.rect));
    }
}

static void parse_line(context *ctx, replay *state)
{
    size_t values = 0;
    for (const char *next = state->line; next < state->line + state->size; next++)
        values += *next == ',' || *next == '[' || *next == '{';
    if (values > ctx->limits.memory_bytes / RECORD_BYTES_PER_VALUE)
        context_out_of_memory(ctx);

    json_error_t error;
    state->object = json_loadb(state->line, state->size, JSON_DECODE_INT_AS_REAL, &error);
    if (!state->object)
        fail_at(ctx, NO_LOC, "not JSON, at column %d: %s", error.column, error.text);
}

static void run_record(context *ctx, void *data)
{
    replay *state = data;
    parse_line(ctx, state);
    const char *name = json_string_value(json_object_get(state->object, "name"));
    if (name)
        state->result.name = arena_string(&ctx->memory, name, strlen(name));

    state->record = read_draw_record(ctx, state->object);
    const draw_record *record = &state->record;
    state->chips = ARENA_ARRAY(&ctx->memory, mali_chip *, record->programs.count);
    for (uint32_t i = 0; i < record->programs.count; i++)
        state->chips[i] = mali_load(ctx, &record->programs.items[i], state->options);
    open_window(ctx, state);

    for (uint32_t i = 0; i < record->steps.count; i++) {
        const record_step *step = &record->steps.items[i];
        buffer reason = {.memory = &ctx->memory};
        if (step->kind == STEP_CLEAR)
            run_clear(state, &step->clear);
        else if (step->kind == STEP_DRAW)
            run_draw(ctx, state, &step->draw);
        else if (!framebuffer_probe(&state->window, &step->probe, &reason))
            fail_at(ctx, NO_LOC, "%s", buffer_string(&reason));
    }
}

replay_result mali_replay(context *ctx, const char *line, size_t size, mali_options options)
{
    replay state = {line, size, .options = options, .result.reason = "", .meter.ctx = ctx};
    state.result.passes = context_run(ctx, run_record, &state);
    json_decref(state.object);

    if (!state.result.passes)
        state.result.reason = ctx->diagnostics.count > 0
                                  ? ctx->diagnostics.items[0].message
                                  : "out of memory, or past the limit 'memory'";
    return state.result;
}
