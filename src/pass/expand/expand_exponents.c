/* Spells out frexp and ldexp on the bits of a float, for targets that have integers but not these.
 * What frexp gives for an infinity or a NaN is undefined, as it is in GLSL. */
#include "pass/pass.h"

typedef struct float_format {
    ir_kind kind;
    ir_kind bits_kind; /* the integer of its width */
    unsigned fraction_bits;
    int bias;
} float_format;

static float_format format_of(ir_kind kind)
{
    if (kind == IR_F16)
        return (float_format){kind, IR_I16, 10, 15};
    return kind == IR_F32 ? (float_format){kind, IR_I32, 23, 127}
                          : (float_format){kind, IR_I64, 52, 1023};
}

static ir_value with_number(ir_builder *b, ir_op op, ir_value x, int64_t number)
{
    return ir_binary(b, op, x, ir_integer(b, ir_kind_of(x), number));
}

static ir_value resized(ir_builder *b, ir_kind kind, ir_value x)
{
    return ir_kind_of(x) == kind ? x : ir_convert(b, OP_i2i, kind, x);
}

static ir_value power_of_two(ir_builder *b, float_format format, ir_value exponent)
{
    ir_value biased = resized(b, format.bits_kind, with_number(b, OP_iadd, exponent, format.bias));
    return ir_convert(b, OP_as_float, format.kind,
                      with_number(b, OP_ishl, biased, format.fraction_bits));
}

/* In two steps, because the exponent may be twice what one factor can have. */
static ir_value scale(ir_builder *b, ir_value x, ir_value exponent)
{
    float_format format = format_of(ir_kind_of(x));
    exponent = with_number(b, OP_imax, exponent, 2 - 2 * format.bias);
    exponent = with_number(b, OP_imin, exponent, 2 * format.bias);
    ir_value half = with_number(b, OP_ishr, exponent, 1);
    ir_value part = ir_fmul(b, x, power_of_two(b, format, half));
    return ir_fmul(b, part, power_of_two(b, format, ir_binary(b, OP_isub, exponent, half)));
}

static ir_value split(ir_builder *b, ir_op op, ir_value x)
{
    float_format format = format_of(ir_kind_of(x));
    int64_t exponent_mask = 2 * format.bias + 1;
    ir_value is_zero = ir_binary(b, OP_feq, x, ir_float(b, format.kind, 0));

    /* A subnormal number is first made normal. */
    ir_value least_normal = power_of_two(b, format, ir_integer(b, IR_I32, 1 - format.bias));
    ir_value is_tiny = ir_binary(b, OP_flt, ir_unary(b, OP_fabs, x), least_normal);
    ir_value lift = ir_select(b, is_tiny, ir_integer(b, IR_I32, format.fraction_bits),
                              ir_integer(b, IR_I32, 0));
    ir_value bits = ir_convert(b, OP_as_integer, format.bits_kind,
                               ir_fmul(b, x, power_of_two(b, format, lift)));

    if (op == OP_frexp_significand) {
        bits = with_number(b, OP_iand, bits, ~(exponent_mask << format.fraction_bits));
        bits = with_number(b, OP_ior, bits, (int64_t)(format.bias - 1) << format.fraction_bits);
        return ir_select(b, is_zero, x, ir_convert(b, OP_as_float, format.kind, bits));
    }
    ir_value biased =
        with_number(b, OP_iand, with_number(b, OP_ushr, bits, format.fraction_bits), exponent_mask);
    ir_value exponent = with_number(b, OP_iadd, resized(b, IR_I32, biased), 1 - format.bias);
    return ir_select(b, is_zero, ir_integer(b, IR_I32, 0), ir_binary(b, OP_isub, exponent, lift));
}

static bool expand(ir_builder *b, ir_instr *instr, void *data)
{
    (void)data;
    b->flags |= IR_EXACT;
    if (instr->op == OP_fldexp)
        return ir_rewrite_to(b, instr, scale(b, instr->sources[0], instr->sources[1]));
    return ir_rewrite_to(b, instr, split(b, (ir_op)instr->op, instr->sources[0]));
}

bool expand_exponents(ir_shader *shader, pass_args args)
{
    (void)args;
    return ir_rewrite_ops(shader, IR_OPS(OP_fldexp, OP_frexp_significand, OP_frexp_exponent),
                          expand, NULL);
}
