/* The expansions behind math_apply(), and what they share. */
#ifndef SHALE_FRONT_MATH_EXPANSIONS_H
#define SHALE_FRONT_MATH_EXPANSIONS_H

#include "front/math/math.h"

typedef ir_value math_expansion(ir_builder *b, ir_value *x);

#define X(name) math_expansion math_expand_##name;
MATH_FUNCTIONS(X)
#undef X

/* A constant of the same kind as `like`. */
static inline ir_value math_number(ir_builder *b, ir_value like, double value)
{
    return ir_float(b, ir_kind_of(like), value);
}

static inline ir_value math_scale(ir_builder *b, ir_value x, double factor)
{
    return ir_fmul(b, x, math_number(b, x, factor));
}

static inline ir_value math_offset(ir_builder *b, ir_value x, double addend)
{
    return ir_fadd(b, x, math_number(b, x, addend));
}

#endif
