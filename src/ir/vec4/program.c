#include "ir/vec4/program.h"

enum {
    T = VEC4_TGSI,
    M = VEC4_MESA,
    V = VEC4_ARB_VERTEX,
    F = VEC4_ARB_FRAGMENT,
};

const vec4_op_info vec4_ops[VEC4_OP_COUNT] = {
#define VEC4_OP(name, signature, form, ir, dialects)                                               \
    {#name, signature, VEC4_FORM_##form, OP_##ir, dialects},
#include "ir/vec4/opcodes.def"
};

vec4_source vec4_splat(vec4_source source, unsigned channel)
{
    memset(source.swizzle, source.swizzle[channel], sizeof source.swizzle);
    source.negated = source.negated & BIT(channel) ? 15 : 0;
    return source;
}
