/* The opcodes that compute. Most are one IR opcode, which the table names. */
#include "front/vec4/lift.h"

static ir_value number(lifter *l, double value)
{
    return ir_float(&l->b, IR_F32, value);
}

static ir_value word(lifter *l, int64_t value)
{
    return ir_integer(&l->b, IR_I32, value);
}

/* Under the legacy rules, a product with a zero factor is zero, even against infinity or NaN. */
static bool has_legacy_rules(const lifter *l)
{
    const uint32_t *properties = l->code->properties;
    return properties[VEC4_PROPERTY_LEGACY_MATH_RULES] || properties[VEC4_PROPERTY_MUL_ZERO_WINS];
}

static ir_value multiply(lifter *l, ir_value x, ir_value y)
{
    ir_builder *b = &l->b;
    if (ir_kind_of(x) != IR_F32 || !has_legacy_rules(l))
        return ir_fmul(b, x, y);
    ir_value zero = number(l, 0);
    ir_value is_x_zero = ir_binary(b, OP_feq, x, zero);
    ir_value has_zero = ir_binary(b, OP_ior, is_x_zero, ir_binary(b, OP_feq, y, zero));
    return ir_select(b, has_zero, zero, ir_fmul(b, x, y));
}

static ir_value dot(lifter *l, ir_value x, ir_value y)
{
    if (has_legacy_rules(l))
        return ir_reduce_lanes(&l->b, OP_fadd, multiply(l, x, y));
    return ir_dot(&l->b, x, y);
}

static ir_value compare_to_float(ir_builder *b, ir_op op, ir_value x, ir_value y)
{
    return ir_convert(b, OP_b2f, IR_F32, ir_binary(b, op, x, y));
}

static ir_value derivative(lifter *l, ir_op op, ir_derivative control, ir_value x)
{
    if (l->code->stage != IR_STAGE_FRAGMENT)
        return ir_splat(number(l, 0), x.lanes);
    ir_instr *instr = ir_emit(&l->b, op, IR_F32, x.lanes, &x, 1);
    instr->immediate = control;
    return ir_result(instr);
}

/* Works lane by lane on sources that are already read. */
static ir_value compute(lifter *l, const ir_value *s)
{
    ir_builder *b = &l->b;
    vec4_op op = l->instr->op;
    switch (op) {
    case VEC4_MOV:
    case VEC4_UARL:
        return s[0];
    case VEC4_SUB:
        return ir_fsub(b, s[0], s[1]);
    case VEC4_MUL:
        return multiply(l, s[0], s[1]);
    case VEC4_MAD:
    case VEC4_DMAD:
        return ir_fadd(b, multiply(l, s[0], s[1]), s[2]);
    case VEC4_UMAD:
        return ir_binary(b, OP_iadd, ir_binary(b, OP_imul, s[0], s[1]), s[2]);
    case VEC4_LRP:
        return ir_ternary(b, OP_flrp, s[2], s[1], s[0]);
    case VEC4_CLAMP:
        return ir_binary(b, OP_fmin, ir_binary(b, OP_fmax, s[0], s[1]), s[2]);
    case VEC4_SAD:
        return ir_fadd(b, ir_unary(b, OP_fabs, ir_fsub(b, s[0], s[1])), s[2]);
    case VEC4_SLT:
        return compare_to_float(b, OP_flt, s[0], s[1]);
    case VEC4_SGT:
        return compare_to_float(b, OP_flt, s[1], s[0]);
    case VEC4_SGE:
        return compare_to_float(b, OP_fge, s[0], s[1]);
    case VEC4_SLE:
        return compare_to_float(b, OP_fge, s[1], s[0]);
    case VEC4_SEQ:
    case VEC4_SNE:
        return compare_to_float(b, op == VEC4_SEQ ? OP_feq : OP_fne, s[0], s[1]);
    case VEC4_CMP:
        return ir_select(b, ir_binary(b, OP_flt, s[0], number(l, 0)), s[1], s[2]);
    case VEC4_UCMP:
        return ir_select(b, ir_binary(b, OP_ine, s[0], word(l, 0)), s[1], s[2]);
    case VEC4_ARL:
    case VEC4_ARR:
        return ir_convert(b, OP_f2i, IR_I32,
                          ir_unary(b, op == VEC4_ARL ? OP_ffloor : OP_fround, s[0]));
    case VEC4_DDX:
    case VEC4_DDY:
        return derivative(l, op == VEC4_DDX ? OP_ddx : OP_ddy, IR_DERIVATIVE_ANY, s[0]);
    case VEC4_DDX_FINE:
    case VEC4_DDY_FINE:
        return derivative(l, op == VEC4_DDX_FINE ? OP_ddx : OP_ddy, IR_DERIVATIVE_FINE, s[0]);
    default:
        return ir_arithmetic(b, vec4_ops[op].ir_op, lift_kind_of_letter(vec4_ops[op].signature[0]),
                             s);
    }
}

/* The channels of a 32-bit source, and those of a 64-bit one. */
static ir_value compute_on(lifter *l, unsigned narrow_mask, unsigned wide_mask)
{
    ir_value sources[VEC4_MAX_SOURCES] = {0};
    const char *types = vec4_source_types(l->instr->op);
    for (unsigned i = 0; types[i]; i++)
        sources[i] =
            lift_operand(l, i, types[i] == 'd' || types[i] == 'l' ? wide_mask : narrow_mask);
    return compute(l, sources);
}

static void lift_pairs(lifter *l, vec4_form form)
{
    const vec4_destination *destination = &l->instr->destinations[0];
    if (form == VEC4_FORM_NARROWING) {
        lift_destination(l, destination,
                         compute_on(l, 0, count_bits(destination->mask) > 1 ? 15 : 3));
        return;
    }

    unsigned lanes = (destination->mask & 3 ? 1U : 0U) | (destination->mask & 12 ? 2U : 0U);
    unsigned firsts = (lanes & 1) | (lanes & 2) << 1;
    ir_value result = compute_on(l, form == VEC4_FORM_WIDENING ? lanes : firsts, firsts * 3);
    if (ir_kind_of(result) == IR_B1) {
        lift_channels(l, ir_swizzle(result, 4, lanes == 3 ? IR_SWIZZLE(0, 0, 1, 1) : 0));
        return;
    }
    if (destination->mask != firsts * 3)
        fail_at(l->ctx, l->b.loc, "a 64-bit result needs the mask .xy, .zw or all four");
    lift_destination(l, destination, result);
}

static ir_value pack_fields(lifter *l, ir_value fields)
{
    ir_builder *b = &l->b;
    unsigned bits = 32U / fields.lanes;
    ir_value result = word(l, 0);
    for (unsigned lane = 0; lane < fields.lanes; lane++) {
        ir_value operands[] = {result, ir_lane(fields, lane), word(l, bits * lane), word(l, bits)};
        result = ir_arithmetic(b, OP_bit_insert, IR_I32, operands);
    }
    return result;
}

static ir_value pack_normalized(lifter *l, unsigned mask, double least, double scale)
{
    ir_builder *b = &l->b;
    ir_value x = ir_binary(b, OP_fmax, lift_operand(l, 0, mask), number(l, least));
    x = ir_fmul(b, ir_binary(b, OP_fmin, x, number(l, 1)), number(l, scale));
    return pack_fields(l, ir_convert(b, OP_f2i, IR_I32, ir_unary(b, OP_fround, x)));
}

static ir_value dot_operands(lifter *l, unsigned mask)
{
    ir_value first = lift_operand(l, 0, mask);
    return dot(l, first, lift_operand(l, 1, mask));
}

static ir_value reduce(lifter *l)
{
    ir_builder *b = &l->b;
    switch (l->instr->op) {
    case VEC4_DPH: {
        ir_value product = dot_operands(l, 7);
        return ir_fadd(b, product, lift_operand(l, 1, 8));
    }
    case VEC4_DP2A: {
        ir_value product = dot_operands(l, 3);
        return ir_fadd(b, product, lift_operand(l, 2, 1));
    }
    case VEC4_PK2H: {
        ir_value halves = ir_convert(b, OP_f2f, IR_F16, lift_operand(l, 0, 3));
        return pack_fields(
            l, ir_convert(b, OP_u2u, IR_I32, ir_convert(b, OP_as_integer, IR_I16, halves)));
    }
    case VEC4_PK2US:
        return pack_normalized(l, 3, 0, 65535);
    case VEC4_PK4B:
        return pack_normalized(l, 15, -1, 127);
    case VEC4_PK4UB:
        return pack_normalized(l, 15, 0, 255);
    default:
        return dot_operands(l, ir_lane_mask(2 + l->instr->op - VEC4_DP2));
    }
}

static ir_value unpack(lifter *l, vec4_op op)
{
    ir_builder *b = &l->b;
    uint64_t bits = op == VEC4_UP2H || op == VEC4_UP2US ? 16 : 8;
    ir_value offsets =
        ir_constant(b->shader, IR_I32, 4, (uint64_t[]){0, bits, 2 * bits % 32, 3 * bits % 32});
    ir_value fields = ir_ternary(b, op == VEC4_UP4B ? OP_ibit_extract : OP_ubit_extract,
                                 lift_operand(l, 0, 1), offsets, word(l, (int64_t)bits));
    if (op == VEC4_UP2H) {
        ir_value halves = ir_convert(b, OP_as_float, IR_F16, ir_convert(b, OP_u2u, IR_I16, fields));
        return ir_convert(b, OP_f2f, IR_F32, halves);
    }
    ir_value scale = number(l, op == VEC4_UP4B ? 127 : (double)low_bits((unsigned)bits));
    return ir_binary(b, OP_fmax,
                     ir_binary(b, OP_fdiv, ir_convert(b, OP_i2f, IR_F32, fields), scale),
                     number(l, -1));
}

/* Zero to the power zero is one here. */
static ir_value light(lifter *l, ir_value a)
{
    ir_builder *b = &l->b;
    ir_value zero = number(l, 0);
    ir_value one = number(l, 1);
    ir_value exponent = ir_binary(b, OP_fmin, ir_binary(b, OP_fmax, ir_lane(a, 3), number(l, -128)),
                                  number(l, 128));
    ir_value facing = ir_binary(b, OP_fmax, ir_lane(a, 1), zero);
    ir_value base = ir_select(b, ir_binary(b, OP_feq, exponent, zero), one, facing);
    ir_value power = ir_binary(b, OP_fpow, base, exponent);
    ir_value specular = ir_select(b, ir_binary(b, OP_flt, zero, ir_lane(a, 0)), power, zero);
    return ir_vec(b, (ir_value[]){one, ir_binary(b, OP_fmax, ir_lane(a, 0), zero), specular, one},
                  4);
}

static ir_value compute_vector(lifter *l)
{
    ir_builder *b = &l->b;
    vec4_op op = l->instr->op;
    if (op >= VEC4_UP2H)
        return unpack(l, op);

    ir_value one = number(l, 1);
    ir_value a = lift_operand(l, 0, 15);
    ir_value x = ir_lane(a, 0);
    ir_value other = op == VEC4_XPD || op == VEC4_DST ? lift_operand(l, 1, 15) : IR_NONE;
    switch (op) {
    case VEC4_XPD: {
        const unsigned yzx = IR_SWIZZLE(1, 2, 0, 0);
        const unsigned zxy = IR_SWIZZLE(2, 0, 1, 0);
        ir_value backward = multiply(l, ir_swizzle(a, 3, zxy), ir_swizzle(other, 3, yzx));
        ir_value forward = multiply(l, ir_swizzle(a, 3, yzx), ir_swizzle(other, 3, zxy));
        ir_value cross = ir_fsub(b, forward, backward);
        return ir_vec(b, (ir_value[]){cross, one}, 2);
    }
    case VEC4_DST:
        return ir_vec(b,
                      (ir_value[]){one, multiply(l, ir_lane(a, 1), ir_lane(other, 1)),
                                   ir_lane(a, 2), ir_lane(other, 3)},
                      4);
    case VEC4_SCS: {
        ir_value cosine = ir_unary(b, OP_fcos, x);
        return ir_vec(b, (ir_value[]){cosine, ir_unary(b, OP_fsin, x), number(l, 0), one}, 4);
    }
    case VEC4_EXP: {
        ir_value scale = ir_unary(b, OP_fexp2, ir_unary(b, OP_ffloor, x));
        ir_value fraction = ir_unary(b, OP_ffract, x);
        return ir_vec(b, (ir_value[]){scale, fraction, ir_unary(b, OP_fexp2, x), one}, 4);
    }
    case VEC4_LOG: {
        ir_value magnitude = ir_unary(b, OP_fabs, x);
        ir_value logarithm = ir_unary(b, OP_flog2, magnitude);
        ir_value exponent = ir_unary(b, OP_ffloor, logarithm);
        ir_value fraction = ir_binary(b, OP_fdiv, magnitude, ir_unary(b, OP_fexp2, exponent));
        return ir_vec(b, (ir_value[]){exponent, fraction, logarithm, one}, 4);
    }
    default:
        return light(l, a);
    }
}

void lift_arithmetic(lifter *l)
{
    const vec4_destination *destination = &l->instr->destinations[0];
    vec4_form form = vec4_ops[l->instr->op].form;
    if (form == VEC4_FORM_LANEWISE || form == VEC4_FORM_SCALAR)
        lift_destination(l, destination,
                         compute_on(l, form == VEC4_FORM_SCALAR ? 1 : destination->mask, 0));
    else if (form == VEC4_FORM_REDUCING)
        lift_destination(l, destination, reduce(l));
    else if (form == VEC4_FORM_VECTOR)
        lift_channels(l, compute_vector(l));
    else
        lift_pairs(l, form);
}
