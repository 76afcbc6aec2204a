/* The PP simulator's own: the state of a quad, and the units that act on it. */
#ifndef SHALE_RUN_MALI_PP_PIXEL_H
#define SHALE_RUN_MALI_PP_PIXEL_H

#include "run/mali/pp.h"

typedef struct pp_pixel {
    mali_row registers[PP_REG_LOAD + 1];
    mali_row coordinates; /* the varying field's value, before any rounding */
    mali_row vmul, smul;  /* a scalar result fills all lanes */
    mali_row vadd, sadd;
    mali_row *stack;
    uint32_t next;       /* instruction */
    const char *problem; /* the first, or null */
} pp_pixel;

typedef struct pp_quad {
    const pp_code *code;
    const pp_inputs *inputs;
    const raster_quad *raster;
    const pp_step *step;
    unsigned active; /* the pixels that execute it */
    pp_pixel pixels[QUAD_PIXELS];
} pp_quad;

static inline void pp_complain(pp_pixel *pixel, const char *problem)
{
    if (!pixel->problem)
        pixel->problem = problem;
}

/* The value as the input of arithmetic. */
static inline float pp_use(pp_pixel *pixel, float value)
{
    if (is_undefined(value))
        pp_complain(pixel, "it computes with a value that was never written");
    return value;
}

static inline float pp_round(const pp_quad *quad, double value)
{
    return quad->code->is_wide ? (float)value : round_to_half(value);
}

static inline float pp_read_scalar(const pp_pixel *pixel, unsigned number)
{
    return pixel->registers[number / 4].lanes[number % 4];
}

static inline float pp_read_lane(const mali_row *source, const pp_operand *operand, unsigned lane)
{
    float value = source->lanes[pp_swizzled_lane(operand->swizzle, lane)];
    if (operand->absolute)
        value = fabsf(value);
    return operand->negates ? -value : value;
}

static inline float pp_read(const pp_pixel *pixel, const pp_operand *operand, unsigned lane)
{
    return pp_read_lane(&pixel->registers[operand->reg], operand, lane);
}

static inline void pp_write(pp_pixel *pixel, unsigned reg, unsigned mask, const mali_row *value)
{
    for (; mask; mask &= mask - 1)
        pixel->registers[reg].lanes[lowest_bit(mask)] = value->lanes[lowest_bit(mask)];
}

/* pp_memory.c. Each runs the field of the quad's current instruction for one pixel. */
void pp_run_varying(pp_quad *quad, unsigned index);
void pp_run_sampler(pp_quad *quad, unsigned index);
void pp_run_load(const pp_quad *quad, pp_pixel *pixel);
void pp_run_store(const pp_quad *quad, pp_pixel *pixel);

/* pp_arithmetic.c. These return the result, and write no register. */
mali_row pp_run_multiplier(const pp_quad *quad, pp_pixel *pixel, pp_field field);
mali_row pp_run_adder(pp_quad *quad, unsigned index, pp_field field);
mali_row pp_run_combiner(const pp_quad *quad, pp_pixel *pixel);

#endif
