/* The PP's multipliers, adders and combiner. Only the lanes that something needs are computed, so
 * the others may hold anything. */
#include "base/portable_math.h"
#include "run/mali/pp_pixel.h"

/* On silicon rcp, sqrt, rsqrt and exp2 come out slightly small. This factor fits the verdicts of
 * piglit's tests there; it is not the circuit. */
#define SHORTFALL (1 - 0x1p-12)

/* What lies between the halves of an arctangent is unknown. Lane z holds this mark, so that the
 * second half can tell that it follows the first. */
#define ARCTANGENT_MARK 0x1.a5cp9F

static mali_row spread(float value)
{
    return (mali_row){{value, value, value, value}};
}

static float modify(pp_pixel *pixel, pp_modifier modifier, float value)
{
    switch (modifier) {
    case PP_SATURATE:
        return saturate(pp_use(pixel, value));
    case PP_POSITIVE:
        return pp_use(pixel, value) > 0 ? value : 0;
    case PP_TRUNCATE:
        return truncf(pp_use(pixel, value));
    default:
        return value;
    }
}

static bool truth(pp_pixel *pixel, float value)
{
    if (pp_use(pixel, value) != 0 && value != 1)
        pp_complain(pixel, "a condition is neither 0 nor 1");
    return value != 0;
}

/* Both kinds of unit number their comparisons ne, gt, ge, eq. All are false for a NaN. */
static float compare(unsigned op, float a, float b)
{
    switch (op % 4) {
    case 0:
        return (float)(a < b || a > b);
    case 1:
        return (float)(a > b);
    case 2:
        return (float)(a >= b);
    default:
        return (float)(a == b);
    }
}

static float multiply_lane(const pp_quad *quad, pp_pixel *pixel, const pp_alu *unit, unsigned lane)
{
    static const double scales[8] = {1, 2, 4, 8, 0x1p-4, 0x1p-3, 0x1p-2, 0x1p-1};

    float a = pp_read(pixel, &unit->a, lane);
    if (unit->op == PP_MUL_MOVE)
        return a;
    if (unit->op == PP_MUL_NOT)
        return (float)!truth(pixel, a);

    pp_use(pixel, a);
    float b = pp_use(pixel, pp_read(pixel, &unit->b, lane));
    if (unit->op < COUNT_OF(scales))
        return pp_round(quad, (double)a * b * scales[unit->op]);

    switch (unit->op) {
    case PP_MUL_AND:
        return (float)(truth(pixel, a) && truth(pixel, b));
    case PP_MUL_OR:
        return (float)(truth(pixel, a) || truth(pixel, b));
    case PP_MUL_XOR:
        return (float)(truth(pixel, a) != truth(pixel, b));
    case PP_MUL_MIN:
        return fminf(a, b);
    case PP_MUL_MAX:
        return fmaxf(a, b);
    default:
        return compare(unit->op, a, b);
    }
}

mali_row pp_run_multiplier(const pp_quad *quad, pp_pixel *pixel, pp_field field)
{
    const pp_alu *unit = pp_alu_of(&quad->step->instr, field);
    mali_row result = undefined_row();
    for (unsigned lanes = quad->step->lanes_used[field]; lanes; lanes &= lanes - 1) {
        unsigned lane = lowest_bit(lanes);
        result.lanes[lane] = modify(pixel, unit->modifier, multiply_lane(quad, pixel, unit, lane));
    }
    return field == PP_SMUL ? spread(result.lanes[0]) : result;
}

/* It is undefined where the neighbour has gone another way. */
static float derivative(pp_quad *quad, unsigned index, const pp_alu *unit, unsigned lane)
{
    unsigned from_a = unit->op == PP_ADD_DX ? index | 1 : index & 1;
    unsigned from_b = unit->op == PP_ADD_DX ? index & 2 : index | 2;
    if (!(quad->active & BIT(from_a)) || !(quad->active & BIT(from_b)))
        return undefined_value();

    pp_pixel *pixel = &quad->pixels[index];
    float a = pp_use(pixel, pp_read(&quad->pixels[from_a], &unit->a, lane));
    float b = pp_use(pixel, pp_read(&quad->pixels[from_b], &unit->b, lane));
    return pp_round(quad, (double)a + b);
}

static float add_lane(pp_quad *quad, unsigned index, const pp_alu *unit, float a, unsigned lane)
{
    pp_pixel *pixel = &quad->pixels[index];
    switch (unit->op) {
    case PP_ADD_MOVE:
        return a;
    case PP_ADD_SELECT:
        return truth(pixel, pixel->smul.lanes[0]) ? a : pp_read(pixel, &unit->b, lane);
    case PP_ADD_DX:
    case PP_ADD_DY:
        return derivative(quad, index, unit, lane);
    case PP_ADD_FRACT:
        return pp_round(quad, (double)pp_use(pixel, a) - floorf(a));
    case PP_ADD_FLOOR:
        return floorf(pp_use(pixel, a));
    case PP_ADD_CEIL:
        return ceilf(pp_use(pixel, a));
    default:
        break;
    }

    pp_use(pixel, a);
    float b = pp_use(pixel, pp_read(pixel, &unit->b, lane));
    if (unit->op == PP_ADD)
        return pp_round(quad, (double)a + b);
    if (unit->op == PP_ADD_MIN || unit->op == PP_ADD_MAX)
        return unit->op == PP_ADD_MIN ? fminf(a, b) : fmaxf(a, b);
    return compare(unit->op, a, b);
}

static float sum_lanes(const pp_quad *quad, pp_pixel *pixel, const pp_alu *unit,
                       const mali_row *source)
{
    double lanes[4];
    for (unsigned lane = 0; lane < (unit->op == PP_ADD_SUM4 ? 4 : 3); lane++)
        lanes[lane] = pp_use(pixel, pp_read_lane(source, &unit->a, lane));
    double rest = unit->op == PP_ADD_SUM4 ? pp_round(quad, lanes[2] + lanes[3]) : lanes[2];
    return pp_round(quad, pp_round(quad, lanes[0] + lanes[1]) + rest);
}

mali_row pp_run_adder(pp_quad *quad, unsigned index, pp_field field)
{
    const pp_alu *unit = pp_alu_of(&quad->step->instr, field);
    pp_pixel *pixel = &quad->pixels[index];
    const mali_row *source = &pixel->registers[unit->a.reg];
    if (unit->chains)
        source = field == PP_VADD ? &pixel->vmul : &pixel->smul;
    if (unit->op == PP_ADD_SUM3 || unit->op == PP_ADD_SUM4)
        return spread(modify(pixel, unit->modifier, sum_lanes(quad, pixel, unit, source)));

    mali_row result = undefined_row();
    for (unsigned lanes = quad->step->lanes_used[field]; lanes; lanes &= lanes - 1) {
        unsigned lane = lowest_bit(lanes);
        float value = add_lane(quad, index, unit, pp_read_lane(source, &unit->a, lane), lane);
        result.lanes[lane] = modify(pixel, unit->modifier, value);
    }
    return field == PP_SADD ? spread(result.lanes[0]) : result;
}

static double scalar_function(pp_combine_op op, double x, double shortfall)
{
    switch (op) {
    case PP_RCP:
        return shortfall / x;
    case PP_SQRT:
        return shortfall * sqrt(x);
    case PP_RSQRT:
        return shortfall / sqrt(x);
    case PP_EXP2:
        return shortfall * portable_exp2(x);
    case PP_LOG2:
        return portable_log2(x);
    case PP_SIN:
        return portable_sin(2 * MATH_PI * x);
    default:
        return portable_cos(2 * MATH_PI * x);
    }
}

/* The two-operand form leaves a product of x and y to the code, so leaving that out shows. */
static mali_row start_arctangent(const pp_quad *quad, pp_pixel *pixel, const pp_combine *unit)
{
    float a = pp_use(pixel, pp_read(pixel, &unit->a, 0));
    bool has_two = unit->op == PP_ATAN2;
    float b = has_two ? pp_use(pixel, pp_read(pixel, &unit->b, 0)) : 1;
    float angle = pp_round(quad, portable_atan2(a, b));
    return (mali_row){{has_two ? 2 * angle : angle, 0.5F, ARCTANGENT_MARK}};
}

mali_row pp_run_combiner(const pp_quad *quad, pp_pixel *pixel)
{
    const pp_combine *unit = &quad->step->instr.combine;
    if (unit->form == PP_COMBINE_ATAN_START)
        return start_arctangent(quad, pixel, unit);
    if (unit->form == PP_COMBINE_ATAN_FINISH) {
        if (pp_read(pixel, &unit->b, 2) != ARCTANGENT_MARK || pp_read(pixel, &unit->b, 1) != 0.5F)
            pp_complain(pixel, "the second half of an arctangent does not follow the first");
        return spread(pp_read(pixel, &unit->b, 0));
    }

    float a = pp_read(pixel, &unit->a, 0);
    if (unit->form == PP_COMBINE_SCALAR) {
        double shortfall = quad->code->is_wide ? 1 : SHORTFALL;
        if (unit->op != PP_COMBINE_MOVE)
            a = pp_round(quad, scalar_function(unit->op, pp_use(pixel, a), shortfall));
        return spread(modify(pixel, unit->modifier, a));
    }

    mali_row result = undefined_row();
    for (unsigned lanes = unit->mask; lanes; lanes &= lanes - 1) {
        float b = pp_use(pixel, pp_read(pixel, &unit->b, lowest_bit(lanes)));
        result.lanes[lowest_bit(lanes)] = pp_round(quad, (double)pp_use(pixel, a) * b);
    }
    return result;
}
