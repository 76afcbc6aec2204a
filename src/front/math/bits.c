/* Functions of integers and booleans, and packing. */
#include "front/math/expansions.h"

static ir_value word(ir_builder *b, int64_t value)
{
    return ir_integer(b, IR_I32, value);
}

ir_value math_expand_iclamp(ir_builder *b, ir_value *x)
{
    return ir_binary(b, OP_imin, ir_binary(b, OP_imax, x[0], x[1]), x[2]);
}

ir_value math_expand_uclamp(ir_builder *b, ir_value *x)
{
    return ir_binary(b, OP_umin, ir_binary(b, OP_umax, x[0], x[1]), x[2]);
}

ir_value math_expand_any(ir_builder *b, ir_value *x)
{
    return ir_reduce_lanes(b, OP_ior, x[0]);
}

ir_value math_expand_all(ir_builder *b, ir_value *x)
{
    return ir_reduce_lanes(b, OP_iand, x[0]);
}

ir_value math_expand_add_carry(ir_builder *b, ir_value *x)
{
    ir_value sum = ir_binary(b, OP_iadd, x[0], x[1]);
    x[2] = ir_convert(b, OP_b2i, ir_kind_of(sum), ir_binary(b, OP_ult, sum, x[0]));
    return sum;
}

ir_value math_expand_subtract_borrow(ir_builder *b, ir_value *x)
{
    x[2] = ir_convert(b, OP_b2i, ir_kind_of(x[0]), ir_binary(b, OP_ult, x[0], x[1]));
    return ir_binary(b, OP_isub, x[0], x[1]);
}

static ir_value multiply_extended(ir_builder *b, ir_op high, ir_value *x)
{
    x[2] = ir_binary(b, high, x[0], x[1]);
    x[3] = ir_binary(b, OP_imul, x[0], x[1]);
    return IR_NONE;
}

ir_value math_expand_umul_extended(ir_builder *b, ir_value *x)
{
    return multiply_extended(b, OP_umul_high, x);
}

ir_value math_expand_imul_extended(ir_builder *b, ir_value *x)
{
    return multiply_extended(b, OP_imul_high, x);
}

/* Where each of so many fields starts in a word. */
static ir_value field_offsets(ir_builder *b, unsigned count)
{
    uint64_t width = 32 / count;
    return ir_constant(b->shader, IR_I32, count, (uint64_t[]){0, width, 2 * width, 3 * width});
}

/* The lanes of i32 have no bits above their share of the word. */
static ir_value join_fields(ir_builder *b, ir_value fields)
{
    return ir_reduce_lanes(b, OP_ior,
                           ir_binary(b, OP_ishl, fields, field_offsets(b, fields.lanes)));
}

static ir_value split_fields(ir_builder *b, ir_op extract, ir_value whole, unsigned count)
{
    ir_value offsets = field_offsets(b, count);
    return ir_ternary(b, extract, whole, offsets, word(b, 32 / count));
}

ir_value math_expand_pack_unorm(ir_builder *b, ir_value *x)
{
    double scale = (double)low_bits(32U / x[0].lanes);
    ir_value scaled = math_scale(b, ir_unary(b, OP_fsat, x[0]), scale);
    return join_fields(b, ir_convert(b, OP_f2u, IR_I32, ir_unary(b, OP_fround, scaled)));
}

static ir_value clamp_signed(ir_builder *b, ir_value x)
{
    ir_value low = math_number(b, x, -1);
    return math_expand_fclamp(b, (ir_value[]){x, low, math_number(b, x, 1)});
}

ir_value math_expand_pack_snorm(ir_builder *b, ir_value *x)
{
    unsigned width = 32U / x[0].lanes;
    ir_value scaled = math_scale(b, clamp_signed(b, x[0]), (double)low_bits(width - 1));
    ir_value fields = ir_convert(b, OP_f2i, IR_I32, ir_unary(b, OP_fround, scaled));
    return join_fields(b, ir_binary(b, OP_iand, fields, word(b, (int64_t)low_bits(width))));
}

static ir_value unpack_unorm(ir_builder *b, ir_value whole, unsigned count)
{
    ir_value fields = ir_convert(b, OP_u2f, IR_F32, split_fields(b, OP_ubit_extract, whole, count));
    return ir_binary(b, OP_fdiv, fields, math_number(b, fields, (double)low_bits(32 / count)));
}

static ir_value unpack_snorm(ir_builder *b, ir_value whole, unsigned count)
{
    ir_value fields = ir_convert(b, OP_i2f, IR_F32, split_fields(b, OP_ibit_extract, whole, count));
    ir_value scale = math_number(b, fields, (double)low_bits(32 / count - 1));
    ir_value quotient = ir_binary(b, OP_fdiv, fields, scale);
    return ir_binary(b, OP_fmax, quotient, math_number(b, fields, -1));
}

ir_value math_expand_unpack_unorm_2(ir_builder *b, ir_value *x)
{
    return unpack_unorm(b, x[0], 2);
}

ir_value math_expand_unpack_snorm_2(ir_builder *b, ir_value *x)
{
    return unpack_snorm(b, x[0], 2);
}

ir_value math_expand_unpack_unorm_4(ir_builder *b, ir_value *x)
{
    return unpack_unorm(b, x[0], 4);
}

ir_value math_expand_unpack_snorm_4(ir_builder *b, ir_value *x)
{
    return unpack_snorm(b, x[0], 4);
}

ir_value math_expand_pack_half(ir_builder *b, ir_value *x)
{
    return math_bitcast(b, ir_convert(b, OP_f2f, IR_F16, x[0]), IR_I32);
}

ir_value math_expand_unpack_half(ir_builder *b, ir_value *x)
{
    return ir_convert(b, OP_f2f, IR_F32, math_bitcast(b, x[0], IR_F16));
}

/* Integers of twice the width, from pairs of lanes. */
static ir_value join_pairs(ir_builder *b, ir_value halves)
{
    unsigned lanes = halves.lanes / 2U;
    ir_value low = ir_swizzle(halves, lanes, IR_SWIZZLE(0, 2, 0, 0));
    ir_value high = ir_swizzle(halves, lanes, IR_SWIZZLE(1, 3, 0, 0));
    if (ir_kind_of(halves) == IR_I32)
        return ir_arithmetic(b, OP_pack_64, IR_I64, (ir_value[]){low, high});

    ir_kind wide = (ir_kind)(ir_kind_of(halves) + 1);
    high = ir_convert(b, OP_u2u, wide, high);
    high = ir_binary(b, OP_ishl, high, word(b, ir_kind_bits(ir_kind_of(halves))));
    return ir_binary(b, OP_ior, ir_convert(b, OP_u2u, wide, low), high);
}

static ir_value split_pairs(ir_builder *b, ir_value wholes)
{
    ir_kind half = (ir_kind)(ir_kind_of(wholes) - 1);
    ir_value low = ir_convert(b, OP_u2u, half, wholes);
    ir_value high = half == IR_I32
                        ? ir_unary(b, OP_high_32, wholes)
                        : ir_convert(b, OP_u2u, half,
                                     ir_binary(b, OP_ushr, wholes, word(b, ir_kind_bits(half))));
    ir_value lanes[] = {ir_lane(low, 0), ir_lane(high, 0), ir_lane(low, 1), ir_lane(high, 1)};
    return ir_vec(b, lanes, 2U * wholes.lanes);
}

/* Between bytes and words there is no stop at 16 bits, which a device may lack. */
static ir_value cast_bytes(ir_builder *b, ir_value value)
{
    if (ir_kind_of(value) == IR_I8)
        return join_fields(b, ir_convert(b, OP_u2u, IR_I32, value));
    return ir_convert(b, OP_u2u, IR_I8, ir_binary(b, OP_ushr, value, field_offsets(b, 4)));
}

ir_value math_bitcast(ir_builder *b, ir_value value, ir_kind kind)
{
    ir_kind from = ir_kind_of(value);
    if (from == kind)
        return value;
    if (ir_kind_is_float(from))
        value = ir_convert(b, OP_as_integer, (ir_kind)(from - IR_F16 + IR_I16), value);
    if ((from == IR_I8 && ir_kind_bits(kind) == 32) || (ir_kind_bits(from) == 32 && kind == IR_I8))
        value = cast_bytes(b, value);
    while (ir_kind_bits(ir_kind_of(value)) < ir_kind_bits(kind))
        value = join_pairs(b, value);
    while (ir_kind_bits(ir_kind_of(value)) > ir_kind_bits(kind))
        value = split_pairs(b, value);
    return ir_kind_is_float(kind) ? ir_convert(b, OP_as_float, kind, value) : value;
}
