/* Makes every integer a float with a whole value, the indices of slots included. Results are right
 * as long as the target's floats hold them exactly. Operations on bits are refused, but for
 * signed shifts by a constant. */
#include "pass/expand/retype.h"

#include <math.h>

enum {
    FLOAT_DIGITS = 24
};

static bool is_power_of_two(ir_value value)
{
    if (!ir_is_constant(value))
        return false;
    for (unsigned lane = 0; lane < value.lanes; lane++) {
        int exponent;
        if (fabs(frexp(ir_constant_float(value, lane), &exponent)) != 0.5)
            return false;
    }
    return true;
}

/* A chip's reciprocal may be a little small, so that 9 * rcp(9) < 1. Moving the dividend half a
 * unit from zero keeps an inexact quotient between the same whole numbers as the true one. */
static ir_value divide(ir_builder *b, ir_value dividend, ir_value divisor, bool is_signed)
{
    if (!is_power_of_two(divisor)) {
        ir_value margin = ir_float(b, IR_F32, 0.5);
        if (is_signed)
            margin = ir_fmul(b, ir_unary(b, OP_fsign, dividend), margin);
        dividend = ir_fadd(b, dividend, margin);
    }
    return ir_unary(b, is_signed ? OP_ftrunc : OP_ffloor, ir_binary(b, OP_fdiv, dividend, divisor));
}

/* Only by a constant, since a chip's exp2 is not exact. */
static ir_value shift(ir_builder *b, ir_value x, ir_value count, bool is_left)
{
    if (!ir_is_constant(count))
        return IR_NONE;
    uint64_t factors[IR_MAX_LANES];
    for (unsigned lane = 0; lane < count.lanes; lane++) {
        double places = ir_constant_float(count, lane);
        if (!(places >= 0 && places < FLOAT_DIGITS))
            return IR_NONE;
        factors[lane] = ir_encode_float(IR_F32, ldexp(1, (int)(is_left ? places : -places)));
    }
    ir_value scaled = ir_fmul(b, x, ir_constant(b->shader, IR_F32, count.lanes, factors));
    return is_left ? scaled : ir_unary(b, OP_ffloor, scaled);
}

/* IR_NONE if floats cannot do it. */
static ir_value translate_integer_op(ir_builder *b, const ir_instr *instr)
{
    ir_value x = instr->sources[0];
    ir_value y = instr->sources[instr->source_count - 1];
    switch (instr->op) {
    case OP_ineg:
        return ir_unary(b, OP_fneg, x);
    case OP_iabs:
        return ir_unary(b, OP_fabs, x);
    case OP_isign:
        return ir_unary(b, OP_fsign, x);
    case OP_iadd:
        return ir_fadd(b, x, y);
    case OP_isub:
        return ir_fsub(b, x, y);
    case OP_imul:
        return ir_fmul(b, x, y);
    case OP_idiv:
    case OP_udiv:
        return divide(b, x, y, instr->op == OP_idiv);
    case OP_irem:
    case OP_urem:
        return ir_fsub(b, x, ir_fmul(b, y, divide(b, x, y, instr->op == OP_irem)));
    case OP_ishl:
    case OP_ishr:
        return shift(b, x, y, instr->op == OP_ishl);
    case OP_imin:
    case OP_umin:
        return ir_binary(b, OP_fmin, x, y);
    case OP_imax:
    case OP_umax:
        return ir_binary(b, OP_fmax, x, y);
    case OP_ilt:
    case OP_ult:
        return ir_binary(b, OP_flt, x, y);
    case OP_ige:
    case OP_uge:
        return ir_binary(b, OP_fge, x, y);
    case OP_ieq:
        return ir_binary(b, OP_feq, x, y);
    case OP_ine:
        return ir_binary(b, OP_fne, x, y);
    case OP_i2f:
    case OP_u2f:
        return instr->kind == IR_F32 ? x : ir_convert(b, OP_f2f, (ir_kind)instr->kind, x);
    case OP_i2i:
    case OP_u2u:
        return x;
    case OP_f2i:
    case OP_f2u:
        x = ir_unary(b, instr->op == OP_f2i ? OP_ftrunc : OP_ffloor, x);
        return ir_kind_of(x) == IR_F32 ? x : ir_convert(b, OP_f2f, IR_F32, x);
    case OP_b2i:
        return ir_convert(b, OP_b2f, IR_F32, x);
    default:
        return IR_NONE;
    }
}

static bool works_on_integers(const ir_instr *instr)
{
    if (instr->op == OP_select)
        return false;
    char letter = ir_source_letter((ir_op)instr->op, 0);
    if (letter == 'l')
        return ir_kind_of(instr->sources[0]) != IR_B1;
    return ir_kind_is_integer((ir_kind)instr->kind) || letter == 'i' || instr->op == OP_fldexp;
}

static ir_value translate(ir_builder *b, ir_instr *instr)
{
    if (!works_on_integers(instr))
        return IR_NONE;
    ir_value result = translate_integer_op(b, instr);
    if (!result.def) {
        error_at(b->shader->ctx, instr->loc,
                 "'%s' works on the bits of a number, and this target has only floats",
                 ir_ops[instr->op].name);
        context_refuse(b->shader->ctx);
    }
    return result;
}

bool integers_to_floats(ir_shader *shader, pass_args args)
{
    (void)args;
    return retype_as_floats(
        shader, (retyping){BIT(IR_I8) | BIT(IR_I16) | BIT(IR_I32) | BIT(IR_I64), translate});
}
