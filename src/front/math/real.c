/* Functions of floats. Operands are built in statements of their own, because C leaves the order
 * of arguments open and the order of instructions must not depend on the compiler. */
#include "front/math/expansions.h"

#include <math.h>

static ir_value exponential(ir_builder *b, ir_value x, double factor)
{
    return ir_unary(b, OP_fexp2, math_scale(b, x, factor * M_LOG2E));
}

static ir_value logarithm(ir_builder *b, ir_value x, double factor)
{
    return math_scale(b, ir_unary(b, OP_flog2, x), factor * M_LN2);
}

static ir_value one_minus(ir_builder *b, ir_value x)
{
    return ir_fsub(b, math_number(b, x, 1), x);
}

ir_value math_expand_radians(ir_builder *b, ir_value *x)
{
    return math_scale(b, x[0], M_PI / 180);
}

ir_value math_expand_degrees(ir_builder *b, ir_value *x)
{
    return math_scale(b, x[0], 180 / M_PI);
}

ir_value math_expand_tan(ir_builder *b, ir_value *x)
{
    ir_value sine = ir_unary(b, OP_fsin, x[0]);
    return ir_binary(b, OP_fdiv, sine, ir_unary(b, OP_fcos, x[0]));
}

ir_value math_expand_sinh(ir_builder *b, ir_value *x)
{
    ir_value rising = exponential(b, x[0], 1);
    return math_scale(b, ir_fsub(b, rising, exponential(b, x[0], -1)), 0.5);
}

ir_value math_expand_cosh(ir_builder *b, ir_value *x)
{
    ir_value rising = exponential(b, x[0], 1);
    return math_scale(b, ir_fadd(b, rising, exponential(b, x[0], -1)), 0.5);
}

/* In terms of exp(-2|x|), which cannot overflow. */
ir_value math_expand_tanh(ir_builder *b, ir_value *x)
{
    ir_value decay = exponential(b, ir_unary(b, OP_fabs, x[0]), -2);
    ir_value difference = one_minus(b, decay);
    ir_value magnitude = ir_binary(b, OP_fdiv, difference, math_offset(b, decay, 1));
    return ir_fmul(b, magnitude, ir_unary(b, OP_fsign, x[0]));
}

/* log(x + sqrt(x * x + addend)) */
static ir_value area(ir_builder *b, ir_value x, double addend)
{
    ir_value root = ir_unary(b, OP_fsqrt, math_offset(b, ir_fmul(b, x, x), addend));
    return logarithm(b, ir_fadd(b, x, root), 1);
}

ir_value math_expand_asinh(ir_builder *b, ir_value *x)
{
    ir_value magnitude = area(b, ir_unary(b, OP_fabs, x[0]), 1);
    return ir_fmul(b, magnitude, ir_unary(b, OP_fsign, x[0]));
}

ir_value math_expand_acosh(ir_builder *b, ir_value *x)
{
    return area(b, x[0], -1);
}

ir_value math_expand_atanh(ir_builder *b, ir_value *x)
{
    ir_value sum = math_offset(b, x[0], 1);
    return logarithm(b, ir_binary(b, OP_fdiv, sum, one_minus(b, x[0])), 0.5);
}

ir_value math_expand_exp(ir_builder *b, ir_value *x)
{
    return exponential(b, x[0], 1);
}

ir_value math_expand_log(ir_builder *b, ir_value *x)
{
    return logarithm(b, x[0], 1);
}

static bool is_everywhere(ir_value value, double number)
{
    bool is_equal = ir_is_constant(value);
    for (unsigned lane = 0; is_equal && lane < value.lanes; lane++)
        is_equal = ir_constant_float(value, lane) == number;
    return is_equal;
}

ir_value math_expand_fclamp(ir_builder *b, ir_value *x)
{
    if (is_everywhere(x[1], 0) && is_everywhere(x[2], 1))
        return ir_unary(b, OP_fsat, x[0]);
    return ir_binary(b, OP_fmin, ir_binary(b, OP_fmax, x[0], x[1]), x[2]);
}

ir_value math_expand_step(ir_builder *b, ir_value *x)
{
    return ir_convert(b, OP_b2f, ir_kind_of(x[0]), ir_binary(b, OP_fge, x[1], x[0]));
}

ir_value math_expand_smoothstep(ir_builder *b, ir_value *x)
{
    ir_value start = ir_unary(b, OP_fneg, x[0]);
    ir_value width = ir_fadd(b, x[1], start);
    ir_value t = ir_unary(b, OP_fsat, ir_binary(b, OP_fdiv, ir_fadd(b, x[2], start), width));
    ir_value square = ir_fmul(b, t, t);
    return ir_fmul(b, square, math_offset(b, math_scale(b, t, -2), 3));
}

ir_value math_expand_mix_by_bool(ir_builder *b, ir_value *x)
{
    return ir_select(b, x[2], x[1], x[0]);
}

/* Rewrites may otherwise assume that values are finite. */
static ir_value compare_exactly(ir_builder *b, ir_op op, ir_value left, ir_value right)
{
    ir_builder exact = *b;
    exact.flags |= IR_EXACT;
    return ir_binary(&exact, op, left, right);
}

ir_value math_expand_is_nan(ir_builder *b, ir_value *x)
{
    return compare_exactly(b, OP_fne, x[0], x[0]);
}

ir_value math_expand_is_inf(ir_builder *b, ir_value *x)
{
    ir_value magnitude = ir_unary(b, OP_fabs, x[0]);
    return compare_exactly(b, OP_feq, magnitude, math_number(b, x[0], INFINITY));
}

ir_value math_expand_modf(ir_builder *b, ir_value *x)
{
    x[1] = ir_unary(b, OP_ftrunc, x[0]);
    return ir_fsub(b, x[0], x[1]);
}

ir_value math_expand_frexp(ir_builder *b, ir_value *x)
{
    x[1] = ir_unary(b, OP_frexp_exponent, x[0]);
    return ir_unary(b, OP_frexp_significand, x[0]);
}

ir_value math_expand_dot(ir_builder *b, ir_value *x)
{
    return ir_dot(b, x[0], x[1]);
}

ir_value math_expand_length(ir_builder *b, ir_value *x)
{
    if (x[0].lanes == 1)
        return ir_unary(b, OP_fabs, x[0]);
    return ir_unary(b, OP_fsqrt, ir_dot(b, x[0], x[0]));
}

ir_value math_expand_distance(ir_builder *b, ir_value *x)
{
    ir_value difference = ir_fsub(b, x[0], x[1]);
    return math_expand_length(b, &difference);
}

ir_value math_expand_cross(ir_builder *b, ir_value *x)
{
    const unsigned yzx = IR_SWIZZLE(1, 2, 0, 0);
    const unsigned zxy = IR_SWIZZLE(2, 0, 1, 0);
    ir_value forward = ir_fmul(b, ir_swizzle(x[0], 3, yzx), ir_swizzle(x[1], 3, zxy));
    return ir_fsub(b, forward, ir_fmul(b, ir_swizzle(x[0], 3, zxy), ir_swizzle(x[1], 3, yzx)));
}

ir_value math_expand_normalize(ir_builder *b, ir_value *x)
{
    if (x[0].lanes == 1)
        return ir_unary(b, OP_fsign, x[0]);
    return ir_fmul(b, x[0], ir_unary(b, OP_frsq, ir_dot(b, x[0], x[0])));
}

static ir_value is_negative(ir_builder *b, ir_value x)
{
    return ir_binary(b, OP_flt, x, math_number(b, x, 0));
}

ir_value math_expand_faceforward(ir_builder *b, ir_value *x)
{
    ir_value faces = is_negative(b, ir_dot(b, x[2], x[1]));
    return ir_select(b, faces, x[0], ir_unary(b, OP_fneg, x[0]));
}

ir_value math_expand_reflect(ir_builder *b, ir_value *x)
{
    return ir_fadd(b, x[0], ir_fmul(b, x[1], math_scale(b, ir_dot(b, x[1], x[0]), -2)));
}

ir_value math_expand_refract(ir_builder *b, ir_value *x)
{
    ir_kind kind = ir_kind_of(x[0]);
    ir_value eta = ir_kind_of(x[2]) == kind ? x[2] : ir_convert(b, OP_f2f, kind, x[2]);
    ir_value cosine = ir_dot(b, x[1], x[0]);
    ir_value sine_squared = one_minus(b, ir_fmul(b, cosine, cosine));
    ir_value k = one_minus(b, ir_fmul(b, ir_fmul(b, eta, eta), sine_squared));

    ir_value root = ir_unary(b, OP_fsqrt, k);
    ir_value along_normal = ir_fmul(b, x[1], ir_fadd(b, ir_fmul(b, eta, cosine), root));
    ir_value refracted = ir_fsub(b, ir_fmul(b, x[0], eta), along_normal);
    ir_value is_reflected = is_negative(b, k);
    return ir_select(b, is_reflected, math_number(b, k, 0), refracted);
}
