/* The fragment stage: interpolation on the way in, and colours on the way out. */
#include "base/number.h"
#include "run/ir/ir_machine.h"
#include "run/ir/stages.h"

static float record_float(const raster_vertex *vertex, uint32_t scalar)
{
    const uint64_t *record = vertex->outputs;
    return float_from_bits((uint32_t)record[scalar]);
}

static void feed_varyings(const stage_unit *unit, uint32_t invocation,
                          const raster_primitive *primitive, const raster_pixel *pixel)
{
    const raster_vertex *const *vertices = primitive->vertices;
    const uint64_t *flat = primitive->provoking->outputs;
    for (uint32_t i = 0; i < unit->inputs.count; i++) {
        const connection *input = &unit->inputs.items[i];
        const float *weights =
            input->flags & IR_NOPERSPECTIVE ? pixel->linear_weights : pixel->weights;
        uint64_t *lanes =
            interpreter_variable(unit->code, input->to, invocation) + input->first_scalar;
        for (uint32_t from = input->from.first; from < input->from.first + input->from.count;
             from++) {
            if (input->is_interpolated)
                *lanes++ = float_to_bits(interpolate(weights, record_float(vertices[0], from),
                                                     record_float(vertices[1], from),
                                                     record_float(vertices[2], from)));
            else
                *lanes++ = flat[from];
        }
    }
}

/* A geometry shader numbers the primitives that it makes. */
static uint64_t primitive_id(const ir_machine *self, const raster_primitive *primitive)
{
    scalar_span written = self->last_vertex_stage->builtins[IR_BUILTIN_PRIMITIVE_ID];
    const uint64_t *record = primitive->provoking->outputs;
    return written.count > 0 ? record[written.first] : primitive->id;
}

static void set_floats(const stage_unit *unit, ir_builtin builtin, uint32_t invocation, texel value)
{
    for (unsigned i = 0; i < IR_MAX_LANES; i++)
        interpreter_system(unit->code, builtin, invocation)[i] = value.u[i];
}

static void feed_system_values(const ir_machine *self, uint32_t invocation,
                               const raster_primitive *primitive, const raster_quad *quad)
{
    const stage_unit *unit = &self->stages[IR_STAGE_FRAGMENT];
    const uint32_t *properties = unit->shader->properties;
    unsigned corner = invocation % QUAD_PIXELS;
    const raster_pixel *pixel = &quad->pixels[corner];
    int32_t x = quad->x + (int32_t)(corner % 2);
    int32_t y = quad->y + (int32_t)(corner / 2);
    if (properties[IR_PROPERTY_ORIGIN_UPPER_LEFT])
        y = (int32_t)self->call->target->height - 1 - y;
    float centre = properties[IR_PROPERTY_PIXEL_CENTER_INTEGER] ? 0 : 0.5F;
    bool is_covered = quad->coverage & BIT(corner);

    set_floats(unit, IR_BUILTIN_FRAG_COORD, invocation,
               (texel){{(float)x + centre, (float)y + centre, pixel->z, pixel->inverse_w}});
    set_floats(unit, IR_BUILTIN_POINT_COORD, invocation,
               (texel){{pixel->point_coord[0], 1 - pixel->point_coord[1]}});
    set_floats(unit, IR_BUILTIN_SAMPLE_POSITION, invocation, (texel){{0.5F, 0.5F}});
    set_system(unit, IR_BUILTIN_FRONT_FACING, invocation, primitive->is_front);
    set_system(unit, IR_BUILTIN_HELPER_INVOCATION, invocation, !is_covered);
    set_system(unit, IR_BUILTIN_SAMPLE_MASK_IN, invocation, is_covered);
    set_system(unit, IR_BUILTIN_PRIMITIVE_ID, invocation, primitive_id(self, primitive));
    set_system(unit, IR_BUILTIN_LAYER, invocation, primitive->provoking->layer);
    set_system(unit, IR_BUILTIN_VIEWPORT_INDEX, invocation, primitive->provoking->viewport_index);
}

static void take_color(fragment_result *result, uint32_t location, const uint64_t *lanes,
                       uint32_t component, uint32_t count)
{
    if (location >= COLOR_TARGETS)
        return;
    if (!(result->color_mask & BIT(location)))
        result->colors[location] = (texel){{0, 0, 0, 1}};
    result->color_mask |= (uint8_t)BIT(location);
    for (uint32_t i = 0; i < count && component + i < IR_MAX_LANES; i++)
        result->colors[location].u[component + i] = (uint32_t)lanes[i];
}

/* Outputs with no location take the first ones, in order. */
static void take_result(const ir_machine *self, uint32_t invocation, fragment_result *result)
{
    const stage_unit *unit = &self->stages[IR_STAGE_FRAGMENT];
    uint32_t next_location = 0;
    for (uint32_t i = 0; i < self->linked->fragment_outputs.count; i++) {
        const program_symbol *symbol = &self->linked->fragment_outputs.items[i];
        const symbol_place *place = &symbol->places[IR_STAGE_FRAGMENT];
        const uint32_t *layouts = symbol->qualifiers->layouts;
        if (!interpreter_mentions(unit->code, place->variable) || layouts[IR_LAYOUT_INDEX] != 0)
            continue;

        const uint64_t *lanes =
            interpreter_variable(unit->code, place->variable, invocation) + place->first_scalar;
        ir_builtin builtin = symbol_builtin(symbol);
        uint32_t width = ir_type_without_arrays(symbol->type)->lanes;
        if (builtin == IR_BUILTIN_FRAG_DEPTH) {
            result->has_depth = true;
            result->depth = float_from_bits((uint32_t)lanes[0]);
        } else if (builtin == IR_BUILTIN_FRAG_COLOR) {
            for (uint32_t location = 0; location < COLOR_TARGETS; location++) {
                if (self->call->target->colors[location])
                    take_color(result, location, lanes, 0, width);
            }
        } else if (builtin == IR_BUILTIN_NONE || builtin == IR_BUILTIN_FRAG_DATA) {
            uint32_t first = symbol->location == NO_LOCATION ? next_location : symbol->location;
            for (uint32_t k = 0; k < symbol->type->vectors; k++)
                take_color(result, first + k, lanes + k * width, layouts[IR_LAYOUT_COMPONENT],
                           width);
            next_location = first + symbol->type->vectors;
        }
    }
}

static void shade_group(ir_machine *self, const raster_primitive *primitive,
                        const raster_quad *quads, uint32_t count, fragment_result *results)
{
    const stage_unit *unit = &self->stages[IR_STAGE_FRAGMENT];
    shader_traits traits = interpreter_traits(unit->code);
    const ir_variable *id = ir_find_builtin(unit->shader, IR_MODE_INPUT, IR_BUILTIN_PRIMITIVE_ID);
    invocation_state uncovered = traits.looks_at_neighbours ? INVOCATION_HELPER : INVOCATION_ABSENT;
    invocation_state states[GROUP_SIZE];

    for (uint32_t i = 0; i < count; i++) {
        const raster_quad *quad = &quads[i / QUAD_PIXELS];
        states[i] = quad->coverage & BIT(i % QUAD_PIXELS) ? INVOCATION_LIVE : uncovered;
        if (states[i] == INVOCATION_ABSENT)
            continue;
        feed_varyings(unit, i, primitive, &quad->pixels[i % QUAD_PIXELS]);
        if (traits.tells_invocations_apart)
            feed_system_values(self, i, primitive, quad);
        if (id)
            *interpreter_variable(unit->code, id, i) = primitive_id(self, primitive);
    }

    run_stage(self, unit, count, states);
    for (uint32_t i = 0; i < count; i++) {
        results[i].is_discarded = states[i] != INVOCATION_LIVE;
        results[i].has_depth = false;
        results[i].color_mask = 0;
        if (!results[i].is_discarded)
            take_result(self, i, &results[i]);
    }
}

void ir_shade_quads(machine *opaque, const raster_primitive *primitive, const raster_quad *quads,
                    uint32_t count, fragment_result *results)
{
    uint32_t pixels = count * QUAD_PIXELS;
    for (uint32_t first = 0; first < pixels; first += GROUP_SIZE) {
        shade_group(opaque, primitive, quads + first / QUAD_PIXELS, MIN(GROUP_SIZE, pixels - first),
                    results + first);
    }
}

void ir_shade_filtered(machine *opaque, const float_filter *filter,
                       const raster_primitive *primitive, const raster_quad *quad,
                       fragment_result results[QUAD_PIXELS])
{
    ir_machine *self = opaque;
    self->host.filter = filter;
    shade_group(self, primitive, quad, QUAD_PIXELS, results);
    self->host.filter = NULL;
}

bool ir_shades_alike(machine *opaque, const raster_primitive *primitive)
{
    const ir_machine *self = opaque;
    const stage_unit *unit = &self->stages[IR_STAGE_FRAGMENT];
    shader_traits traits = interpreter_traits(unit->code);
    if (traits.has_effects || traits.tells_invocations_apart)
        return false;

    const uint64_t *first = primitive->vertices[0]->outputs;
    for (uint32_t i = 0; i < unit->inputs.count; i++) {
        const connection *input = &unit->inputs.items[i];
        for (unsigned k = 1; input->is_interpolated && k < primitive->count; k++) {
            const uint64_t *other = primitive->vertices[k]->outputs;
            if (memcmp(first + input->from.first, other + input->from.first,
                       input->from.count * sizeof *first) != 0)
                return false;
        }
    }
    return true;
}
