/* The PP's fields that reach outside the registers: varyings, textures, uniforms and the stack. */
#include "run/mali/pp_pixel.h"

static int32_t index_value(pp_pixel *pixel, unsigned scalar_number)
{
    float value = pp_use(pixel, pp_read_scalar(pixel, scalar_number));
    if (is_address(value))
        return (int32_t)value;
    pp_complain(pixel, "an index is not a whole number");
    return 0;
}

/* In scalars. One that is negative becomes too large for any memory. */
static uint32_t first_scalar(pp_pixel *pixel, const pp_address *address)
{
    int32_t index = address->is_indexed ? index_value(pixel, address->index) : 0;
    return (uint32_t)(address->offset + index) * address->lanes;
}

static mali_row interpolate_varying(pp_quad *quad, unsigned index, const pp_address *address)
{
    const mali_rows *vertices = quad->inputs->varyings;
    uint32_t first = first_scalar(&quad->pixels[index], address);
    mali_row value = undefined_row();
    for (unsigned i = 0; i < address->lanes; i++) {
        float a = read_lane(vertices[0], first / 4, first % 4 + i);
        float b = read_lane(vertices[1], first / 4, first % 4 + i);
        float c = read_lane(vertices[2], first / 4, first % 4 + i);
        if (!is_undefined(a) && !is_undefined(b) && !is_undefined(c))
            value.lanes[i] = interpolate(quad->raster->pixels[index].weights, a, b, c);
    }
    return value;
}

static mali_row read_input(pp_quad *quad, unsigned index, const pp_varying *unit)
{
    const raster_pixel *place = &quad->raster->pixels[index];
    mali_row value = undefined_row();
    if (pp_source_is_register(unit->source)) {
        for (unsigned lane = 0; lane < 4; lane++)
            value.lanes[lane] = pp_read(&quad->pixels[index], &unit->operand, lane);
    } else if (unit->source == PP_FROM_FRAG_COORD) {
        int32_t column = quad->raster->x + (int32_t)(index % 2);
        int32_t row = quad->raster->y + (int32_t)(index / 2);
        float y = (float)quad->inputs->window_height - (float)row - 0.5F;
        value = (mali_row){{(float)column + 0.5F, y, place->z, 1 / place->inverse_w}};
    } else if (unit->source == PP_FROM_POINT_COORD) {
        memcpy(value.lanes, place->point_coord, sizeof place->point_coord);
    } else if (unit->source == PP_FROM_FRONT_FACING) {
        value.lanes[0] = quad->inputs->is_front;
    } else {
        value = interpolate_varying(quad, index, &unit->address);
    }
    return value;
}

/* A lane that was undefined stays so: a lookup need not read all that are divided. */
static void divide(mali_row *value, unsigned lanes, float divisor)
{
    for (unsigned lane = 0; lane < 4; lane++) {
        float *dividend = &value->lanes[lane];
        *dividend =
            lane < lanes && !is_undefined(*dividend) ? *dividend / divisor : undefined_value();
    }
}

void pp_run_varying(pp_quad *quad, unsigned index)
{
    const pp_varying *unit = &quad->step->instr.varying;
    pp_pixel *pixel = &quad->pixels[index];
    mali_row value = read_input(quad, index, unit);

    if (unit->source == PP_FROM_VARYING_BY_Z || unit->source == PP_FROM_REGISTER_BY_Z) {
        divide(&value, 2, pp_use(pixel, value.lanes[2]));
    } else if (unit->source == PP_FROM_VARYING_BY_W || unit->source == PP_FROM_REGISTER_BY_W) {
        divide(&value, 3, pp_use(pixel, value.lanes[3]));
    } else if (unit->source == PP_FROM_REGISTER_NORMALIZED) {
        float squared = 0;
        for (unsigned lane = 0; lane < 3; lane++)
            squared += pp_use(pixel, value.lanes[lane]) * value.lanes[lane];
        divide(&value, 3, sqrtf(squared));
    }

    pixel->coordinates = value;
    if (unit->destination == PP_REG_NONE)
        return;
    for (unsigned lane = 0; lane < 4; lane++)
        value.lanes[lane] = pp_round(quad, value.lanes[lane]);
    pp_write(pixel, unit->destination, unit->mask, &value);
}

/* How a coordinate changes across the quad, along x for `step` 1 and along y for 2. Where a
 * neighbour has gone another way, any level is as good as another, so it does not change. */
static float slope(const pp_quad *quad, unsigned index, unsigned step, unsigned lane)
{
    unsigned low = index & ~step;
    unsigned high = index | step;
    if (!(quad->active & BIT(low)) || !(quad->active & BIT(high)))
        return 0;
    return quad->pixels[high].coordinates.lanes[lane] - quad->pixels[low].coordinates.lanes[lane];
}

static unsigned coordinate_count(const texture *image)
{
    if (image->dimension == IR_DIM_3D || image->dimension == IR_DIM_CUBE)
        return 3;
    return image->dimension == IR_DIM_1D ? 1 : 2;
}

void pp_run_sampler(pp_quad *quad, unsigned index)
{
    const pp_sampler *unit = &quad->step->instr.sampler;
    pp_pixel *pixel = &quad->pixels[index];
    uint32_t number = unit->number;
    if (unit->is_indexed)
        number += (uint32_t)index_value(pixel, unit->index);

    const texture *image = number < PP_SAMPLER_COUNT ? quad->inputs->samplers[number] : NULL;
    if (!image || unit->is_cube != (image->dimension == IR_DIM_CUBE)) {
        pp_complain(pixel, "the sampler has no texture of that kind");
        return;
    }

    texture_lookup lookup = {.has_lod = unit->lod_is_explicit};
    if (unit->has_lod)
        lookup.lod = pp_use(pixel, pp_read_scalar(pixel, unit->lod));
    for (unsigned lane = 0; lane < coordinate_count(image); lane++) {
        lookup.coord[lane] = pp_use(pixel, pixel->coordinates.lanes[lane]);
        lookup.ddx[lane] = slope(quad, index, 1, lane);
        lookup.ddy[lane] = slope(quad, index, 2, lane);
    }
    if (pixel->problem)
        return;

    texel sample = texture_sample(image, &lookup);
    for (unsigned lane = 0; lane < 4; lane++)
        pixel->registers[PP_REG_SAMPLER].lanes[lane] = pp_round(quad, sample.f[lane]);
}

void pp_run_load(const pp_quad *quad, pp_pixel *pixel)
{
    const pp_load *unit = &quad->step->instr.load;
    mali_rows memory = quad->inputs->uniforms;
    uint32_t first = first_scalar(pixel, &unit->address);
    if (unit->from_stack) {
        memory = (mali_rows){pixel->stack, quad->code->stack_slots};
        first += 4 * memory.count;
    }
    for (unsigned i = 0; i < unit->address.lanes; i++)
        pixel->registers[PP_REG_LOAD].lanes[i] = read_lane(memory, first / 4, first % 4 + i);
}

void pp_run_store(const pp_quad *quad, pp_pixel *pixel)
{
    const pp_store *unit = &quad->step->instr.store;
    uint32_t first = first_scalar(pixel, &unit->address) + 4 * quad->code->stack_slots;
    if (first / 4 >= quad->code->stack_slots) {
        pp_complain(pixel, "it stores outside the declared stack");
        return;
    }
    for (unsigned i = 0; i < unit->address.lanes; i++)
        pixel->stack[first / 4].lanes[first % 4 + i] = pp_read_scalar(pixel, unit->source + i);
}
