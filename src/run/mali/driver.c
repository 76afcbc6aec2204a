/* It knows only what a real driver would: the code, the reported facts, and the places of symbols.
 *
 * It flips y in the viewport, as for a window, so that the chip counts rows from the top. The
 * runner counts from the bottom, so positions and quads are turned over on their way between. */
#include "run/mali/driver.h"

#include "pass/interface/state.h"
#include "run/mali/capture.h"

/* The chip writes something for a lane of the colour that is undefined. No test expects this. */
#define ARBITRARY_CHANNEL 0.37F

typedef struct driver {
    context *ctx;
    const mali_program *compiled;
    mali_chip *chip; /* null if a stage is missing */
    void *capture;
    uint32_t captured_program;
} driver;

static mali_binary describe_binary(const mali_program *compiled)
{
    const mali_pp_code *pp = compiled->pp;
    mali_binary binary = {
        .gp_words = compiled->gp->words,
        .gp_word_count = compiled->gp->word_count,
        .prefetch = compiled->gp->prefetch,
        .output_count = compiled->output_count,
        .pp_words = pp->words,
        .pp_word_count = pp->word_count,
        .first_length = pp->word_count > 0 ? pp->words[0] & 31 : 0,
        .stack_slots = pp->stack_slots,
        .color_register = pp->color_register,
        .depth_register = pp->depth_register,
        .discards = pp->discards,
    };
    memcpy(binary.outputs, compiled->outputs, sizeof compiled->outputs);
    return binary;
}

static machine *load(context *ctx, const program *linked, const target_output *output,
                     const target_options *options, void *capture)
{
    (void)linked;
    const mali_program *compiled = output->details;
    driver *self = ARENA_NEW(&ctx->memory, driver);
    *self = (driver){.ctx = ctx, .compiled = compiled, .capture = capture};
    if (!compiled->gp || !compiled->pp)
        return self;

    mali_binary binary = describe_binary(compiled);
    if (capture)
        self->captured_program = mali_capture_program(capture, &binary);
    self->chip = mali_load(ctx, &binary, (mali_options){.allows_unproven = options->mali_unproven});
    return self;
}

static float to_float(ir_base base, uint64_t bits)
{
    switch (base) {
    case IR_FLOAT:
        return float_from_bits((uint32_t)bits);
    case IR_INT:
        return (float)(int32_t)(uint32_t)bits;
    default:
        return (float)(uint32_t)bits;
    }
}

static void upload(const driver *self, const program_symbol *symbol, ir_stage stage,
                   const uint64_t *scalars, mali_rows memory)
{
    const symbol_place *place = &symbol->places[stage];
    const ir_type *element = ir_type_without_arrays(symbol->type);
    for (uint32_t vector = 0; vector < place->vector_count && place->is_placed; vector++) {
        for (unsigned lane = 0; lane < element->lanes; lane++) {
            uint32_t at = 4 * place->slot + place->component + vector * place->stride_lanes + lane;
            if (at / 4 >= memory.count)
                fail_at(self->ctx, NO_LOC, "'%s' lies past the reported rows", symbol->name);
            memory.rows[at / 4].lanes[at % 4] =
                to_float(element->base, scalars[vector * element->lanes + lane]);
        }
    }
}

/* The value of a uniform, unless it is one that the driver itself supplies through `own`. */
static const uint64_t *uniform_value(const draw_call *call, const program *linked, uint32_t index,
                                     uint64_t own[3])
{
    const char *name = linked->uniforms.items[index].name;
    const float *scale = call->viewport.scale;
    const float *offset = call->viewport.offset;
    float height = (float)call->target->height;
    mali_row value;
    if (strcmp(name, STATE_VIEWPORT_SCALE) == 0)
        value = (mali_row){{scale[0], -scale[1], scale[2]}};
    else if (strcmp(name, STATE_VIEWPORT_OFFSET) == 0)
        value = (mali_row){{offset[0], height - offset[1], offset[2]}};
    else
        return call->uniforms[index];

    for (unsigned lane = 0; lane < 3; lane++)
        own[lane] = float_to_bits(value.lanes[lane]);
    return own;
}

static const texture *bind_texture(arena *memory, const texture *bound, ir_shape shape)
{
    if (!texture_suits(bound, shape))
        return texture_new_black(memory, shape);
    if (!shape.is_shadow)
        return bound;

    /* The shader compares and spreads the result itself, so it needs the plain depth. */
    texture *plain = arena_copy(memory, bound, sizeof *bound);
    plain->sampler.depth_mode = DEPTH_MODE_INTENSITY;
    return plain;
}

static void bind_samplers(const driver *self, const draw_call *call, uint32_t index,
                          mali_state *state)
{
    const program_symbol *symbol = &self->compiled->linked->uniforms.items[index];
    const symbol_place *place = &symbol->places[IR_STAGE_FRAGMENT];
    for (uint32_t i = 0; i < place->vector_count && place->is_placed; i++) {
        if (place->slot + i >= self->compiled->sampler_count)
            fail_at(self->ctx, NO_LOC, "'%s' lies past the reported samplers", symbol->name);
        uint64_t unit = call->uniforms[index][i];
        state->samplers[place->slot + i] =
            bind_texture(&self->ctx->scratch, unit < TEXTURE_UNITS ? call->textures[unit] : NULL,
                         ir_type_without_arrays(symbol->type)->shape);
    }
}

static mali_state build_state(const driver *self, const draw_call *call)
{
    const mali_program *compiled = self->compiled;
    const mali_gp_code *gp = compiled->gp;
    arena *scratch = &self->ctx->scratch;
    mali_state state = {
        .gp_uniforms = mali_new_rows(scratch, compiled->gp_uniform_rows + gp->constant_rows),
        .pp_uniforms = mali_new_rows(scratch, compiled->pp_uniform_rows),
        .window_height = call->target->height,
        .meter = call->meter,
    };
    for (uint32_t i = 0; i < 4 * gp->constant_rows; i++)
        state.gp_uniforms.rows[compiled->gp_uniform_rows + i / 4].lanes[i % 4] = gp->constants[i];

    for (uint32_t i = 0; i < compiled->linked->uniforms.count; i++) {
        const program_symbol *symbol = &compiled->linked->uniforms.items[i];
        if (ir_type_is_opaque(ir_type_without_arrays(symbol->type))) {
            bind_samplers(self, call, i, &state);
            continue;
        }
        uint64_t own[3];
        const uint64_t *value = uniform_value(call, compiled->linked, i, own);
        upload(self, symbol, IR_STAGE_VERTEX, value,
               (mali_rows){state.gp_uniforms.rows, compiled->gp_uniform_rows});
        upload(self, symbol, IR_STAGE_FRAGMENT, value, state.pp_uniforms);
    }
    return state;
}

static mali_rows fetch_attributes(const driver *self, const draw_call *call, uint32_t vertex)
{
    mali_rows memory = mali_new_rows(&self->ctx->scratch, self->compiled->attribute_count);
    for (uint32_t i = 0; i < memory.count; i++)
        memory.rows[i] = (mali_row){{0, 0, 0, 1}};

    const symbol_list *attributes = &self->compiled->linked->attributes;
    for (uint32_t i = 0; i < attributes->count; i++) {
        const attribute_feed *feed = &call->attributes[i];
        upload(self, &attributes->items[i], IR_STAGE_VERTEX,
               feed->lanes + (size_t)vertex * feed->stride, memory);
    }
    return memory;
}

static void shade_vertices(machine *opaque, const draw_call *call, raster_vertex *vertices)
{
    const driver *self = opaque;
    if (!self->chip)
        fail_at(self->ctx, NO_LOC, "Mali draws only with a vertex and a fragment shader");

    record_draw draw = {
        .program = self->captured_program,
        .topology = call->topology,
        .state = build_state(self, call),
        .vertices = ARENA_ARRAY(&self->ctx->scratch, mali_rows, call->vertex_count),
        .vertex_count = call->vertex_count,
        .point_size = call->point_size,
        .depth = call->depth,
    };
    for (uint32_t i = 0; i < draw.vertex_count; i++)
        draw.vertices[i] = fetch_attributes(self, call, i);
    if (self->capture)
        mali_capture_draw(self->capture, call->target, &draw);

    mali_begin_draw(self->chip, &draw.state);
    for (uint32_t i = 0; i < draw.vertex_count; i++) {
        mali_shade_vertex(self->chip, draw.vertices[i], &vertices[i]);
        vertices[i].position[1] = (float)call->target->height - vertices[i].position[1];
    }
}

/* The pixel above or below, in the same quad. */
static unsigned turn_over(unsigned pixel)
{
    return pixel ^ 2;
}

static void shade_quad(const driver *self, const raster_primitive *primitive,
                       const raster_quad *quad, fragment_result *results)
{
    raster_quad turned = {.x = quad->x,
                          .y = (int32_t)self->chip->state.window_height - 2 - quad->y};
    for (unsigned i = 0; i < QUAD_PIXELS; i++) {
        turned.pixels[i] = quad->pixels[turn_over(i)];
        turned.pixels[i].point_coord[1] = 1 - turned.pixels[i].point_coord[1];
        turned.coverage |= (quad->coverage >> turn_over(i) & 1) << i;
    }

    fragment_result shaded[QUAD_PIXELS];
    mali_shade_quad(self->chip, primitive, &turned, shaded);
    for (unsigned left = quad->coverage; left; left &= left - 1) {
        fragment_result *result = &results[lowest_bit(left)];
        *result = shaded[turn_over(lowest_bit(left))];
        for (unsigned lane = 0; lane < 4; lane++) {
            if (is_undefined(result->colors[0].f[lane]))
                result->colors[0].f[lane] = ARBITRARY_CHANNEL;
        }
    }
}

static void shade_quads(machine *opaque, const raster_primitive *primitive,
                        const raster_quad *quads, uint32_t count, fragment_result *results)
{
    for (uint32_t i = 0; i < count; i++)
        shade_quad(opaque, primitive, &quads[i], results + (size_t)i * QUAD_PIXELS);
}

static bool shades_alike(machine *opaque, const raster_primitive *primitive)
{
    const driver *self = opaque;
    return mali_shades_alike(self->chip, primitive);
}

const machine_class mali_machine = {
    .prefix = "mali-",
    .load = load,
    .shade_vertices = shade_vertices,
    .shade_quads = shade_quads,
    .shades_alike = shades_alike,
    .begin_capture = mali_begin_capture,
    .capture_clear = mali_capture_clear,
    .capture_probe = mali_capture_probe,
    .end_capture = mali_end_capture,
};
