/* Arithmetic, conversions and comparisons. */
#include "front/spirv/reader.h"

typedef enum operation_form {
    PLAIN,
    SWAPPED,
    NEGATED,
    SWAPPED_NEGATED,
    CONVERTED, /* the result's type gives the kind */
    COMPOSED,  /* of several opcodes */
    PAIRED,    /* the result is a structure of two */
    DERIVED,
} operation_form;

typedef struct operation {
    char pattern[5];
    uint8_t form;
    uint16_t code; /* an opcode or a math_function */
} operation;

/* clang-format off */
static const operation operations[] = {
    [SpvOpSNegate] = {"i", PLAIN, OP_ineg},
    [SpvOpFNegate] = {"f", PLAIN, OP_fneg},
    [SpvOpIAdd] = {"ii", PLAIN, OP_iadd},
    [SpvOpFAdd] = {"ff", PLAIN, OP_fadd},
    [SpvOpISub] = {"ii", PLAIN, OP_isub},
    [SpvOpIMul] = {"ii", PLAIN, OP_imul},
    [SpvOpFMul] = {"ff", PLAIN, OP_fmul},
    [SpvOpUDiv] = {"ii", PLAIN, OP_udiv},
    [SpvOpSDiv] = {"ii", PLAIN, OP_idiv},
    [SpvOpFDiv] = {"ff", PLAIN, OP_fdiv},
    [SpvOpUMod] = {"ii", PLAIN, OP_urem},
    [SpvOpSRem] = {"ii", PLAIN, OP_irem},
    [SpvOpFMod] = {"ff", PLAIN, OP_fmod},
    [SpvOpVectorTimesScalar] = {"fF", PLAIN, OP_fmul},
    [SpvOpLogicalEqual] = {"bb", PLAIN, OP_ieq},
    [SpvOpLogicalNotEqual] = {"bb", PLAIN, OP_ine},
    [SpvOpLogicalOr] = {"bb", PLAIN, OP_ior},
    [SpvOpLogicalAnd] = {"bb", PLAIN, OP_iand},
    [SpvOpLogicalNot] = {"b", PLAIN, OP_inot},
    [SpvOpIEqual] = {"ii", PLAIN, OP_ieq},
    [SpvOpINotEqual] = {"ii", PLAIN, OP_ine},
    [SpvOpULessThan] = {"ii", PLAIN, OP_ult},
    [SpvOpSLessThan] = {"ii", PLAIN, OP_ilt},
    [SpvOpUGreaterThanEqual] = {"ii", PLAIN, OP_uge},
    [SpvOpSGreaterThanEqual] = {"ii", PLAIN, OP_ige},
    [SpvOpFOrdEqual] = {"ff", PLAIN, OP_feq},
    [SpvOpFUnordNotEqual] = {"ff", PLAIN, OP_fne},
    [SpvOpFOrdLessThan] = {"ff", PLAIN, OP_flt},
    [SpvOpFOrdGreaterThanEqual] = {"ff", PLAIN, OP_fge},
    [SpvOpShiftRightLogical] = {"ii", PLAIN, OP_ushr},
    [SpvOpShiftRightArithmetic] = {"ii", PLAIN, OP_ishr},
    [SpvOpShiftLeftLogical] = {"ii", PLAIN, OP_ishl},
    [SpvOpBitwiseOr] = {"ii", PLAIN, OP_ior},
    [SpvOpBitwiseXor] = {"ii", PLAIN, OP_ixor},
    [SpvOpBitwiseAnd] = {"ii", PLAIN, OP_iand},
    [SpvOpNot] = {"i", PLAIN, OP_inot},
    [SpvOpBitFieldInsert] = {"iiII", PLAIN, OP_bit_insert},
    [SpvOpBitFieldSExtract] = {"iII", PLAIN, OP_ibit_extract},
    [SpvOpBitFieldUExtract] = {"iII", PLAIN, OP_ubit_extract},
    [SpvOpBitReverse] = {"i", PLAIN, OP_bit_reverse},
    [SpvOpDot] = {"ff", PLAIN, MATH_dot},
    [SpvOpAny] = {"b", PLAIN, MATH_any},
    [SpvOpAll] = {"b", PLAIN, MATH_all},
    [SpvOpIsNan] = {"f", PLAIN, MATH_is_nan},
    [SpvOpIsInf] = {"f", PLAIN, MATH_is_inf},
    [SpvOpUGreaterThan] = {"ii", SWAPPED, OP_ult},
    [SpvOpSGreaterThan] = {"ii", SWAPPED, OP_ilt},
    [SpvOpULessThanEqual] = {"ii", SWAPPED, OP_uge},
    [SpvOpSLessThanEqual] = {"ii", SWAPPED, OP_ige},
    [SpvOpFOrdGreaterThan] = {"ff", SWAPPED, OP_flt},
    [SpvOpFOrdLessThanEqual] = {"ff", SWAPPED, OP_fge},
    [SpvOpFUnordLessThan] = {"ff", NEGATED, OP_fge},
    [SpvOpFUnordGreaterThanEqual] = {"ff", NEGATED, OP_flt},
    [SpvOpFUnordGreaterThan] = {"ff", SWAPPED_NEGATED, OP_fge},
    [SpvOpFUnordLessThanEqual] = {"ff", SWAPPED_NEGATED, OP_flt},
    [SpvOpConvertFToU] = {"f", CONVERTED, OP_f2u},
    [SpvOpConvertFToS] = {"f", CONVERTED, OP_f2i},
    [SpvOpConvertSToF] = {"i", CONVERTED, OP_i2f},
    [SpvOpConvertUToF] = {"i", CONVERTED, OP_u2f},
    [SpvOpUConvert] = {"i", CONVERTED, OP_u2u},
    [SpvOpSConvert] = {"i", CONVERTED, OP_i2i},
    [SpvOpFConvert] = {"f", CONVERTED, OP_f2f},
    [SpvOpConvertPtrToU] = {"i", CONVERTED, OP_u2u},
    [SpvOpConvertUToPtr] = {"i", CONVERTED, OP_u2u},
    [SpvOpFSub] = {"ff", COMPOSED, 0},
    [SpvOpFRem] = {"ff", COMPOSED, 0},
    [SpvOpSMod] = {"ii", COMPOSED, 0},
    [SpvOpFOrdNotEqual] = {"ff", COMPOSED, 0},
    [SpvOpFUnordEqual] = {"ff", COMPOSED, 0},
    [SpvOpQuantizeToF16] = {"f", COMPOSED, 0},
    [SpvOpBitcast] = {"a", COMPOSED, 0},
    [SpvOpBitCount] = {"i", COMPOSED, 0},
    [SpvOpIAddCarry] = {"ii", PAIRED, MATH_add_carry},
    [SpvOpISubBorrow] = {"ii", PAIRED, MATH_subtract_borrow},
    [SpvOpUMulExtended] = {"ii", PAIRED, MATH_umul_extended},
    [SpvOpSMulExtended] = {"ii", PAIRED, MATH_imul_extended},
    [SpvOpDPdx] = {"f", DERIVED, OP_ddx},
    [SpvOpDPdy] = {"f", DERIVED, OP_ddy},
    [SpvOpFwidth] = {"f", DERIVED, IR_OP_COUNT},
    [SpvOpDPdxFine] = {"f", DERIVED, OP_ddx},
    [SpvOpDPdyFine] = {"f", DERIVED, OP_ddy},
    [SpvOpFwidthFine] = {"f", DERIVED, IR_OP_COUNT},
    [SpvOpDPdxCoarse] = {"f", DERIVED, OP_ddx},
    [SpvOpDPdyCoarse] = {"f", DERIVED, OP_ddy},
    [SpvOpFwidthCoarse] = {"f", DERIVED, IR_OP_COUNT},
};
/* clang-format on */

void spirv_read_operands(spirv_reader *r, uint32_t first, const char *pattern, ir_value *operands)
{
    for (uint32_t i = 0; pattern[i] != '\0'; i++) {
        bool is_scalar = pattern[i] <= 'Z';
        unsigned lanes = i > 0 ? operands[0].lanes : 0;
        operands[i] = is_scalar ? spirv_operand(r, first + i, (char)(pattern[i] - 'A' + 'a'), 1)
                                : spirv_operand(r, first + i, pattern[i], lanes);
    }
}

void spirv_define_pair(spirv_reader *r, ir_value first, ir_value second)
{
    const ir_type *type = spirv_data_type(r, 1);
    ir_value parts[] = {first, second};
    bool fits = type->base == IR_STRUCT && type->length == 2;
    for (uint32_t i = 0; fits && i < 2; i++)
        fits = spirv_is_alike(r, type->members[i].type,
                              ir_kind_type(ir_kind_of(parts[i]), parts[i].lanes));
    spirv_require_result_fits(r, fits);
    spirv_define_parts(r, arena_copy(r->memory, parts, sizeof parts));
}

static ir_value convert(spirv_reader *r, ir_op op, ir_kind kind, ir_value x)
{
    bool gives_float = op == OP_i2f || op == OP_u2f || op == OP_f2f;
    spirv_require_result_fits(r, gives_float ? ir_kind_is_float(kind) : ir_kind_is_integer(kind));
    return kind == ir_kind_of(x) ? x : ir_convert(&r->b, op, kind, x);
}

/* The remainder with the sign of the divisor. */
static ir_value signed_modulo(ir_builder *b, ir_value x, ir_value y)
{
    ir_value zero = ir_integer(b, ir_kind_of(x), 0);
    ir_value remainder = ir_binary(b, OP_irem, x, y);
    ir_value signs_differ = ir_binary(b, OP_ilt, ir_binary(b, OP_ixor, remainder, y), zero);
    ir_value wraps = ir_binary(b, OP_iand, signs_differ, ir_binary(b, OP_ine, remainder, zero));
    return ir_select(b, wraps, ir_binary(b, OP_iadd, remainder, y), remainder);
}

static ir_value is_ordered_and_unequal(ir_builder *b, ir_value x, ir_value y)
{
    ir_value is_less = ir_binary(b, OP_flt, x, y);
    return ir_binary(b, OP_ior, is_less, ir_binary(b, OP_flt, y, x));
}

/* Unlike a conversion, it makes zero of what would be subnormal in 16 bits. */
static ir_value quantize_to_half(spirv_reader *r, ir_kind kind, ir_value x)
{
    ir_builder *b = &r->b;
    ir_value least_normal = ir_float(b, ir_kind_of(x), 0x1p-14);
    ir_value is_tiny = ir_binary(b, OP_flt, ir_unary(b, OP_fabs, x), least_normal);
    ir_value flushed = ir_select(b, is_tiny, ir_float(b, ir_kind_of(x), 0), x);
    return convert(r, OP_f2f, kind, convert(r, OP_f2f, IR_F16, flushed));
}

static ir_value compose(spirv_reader *r, const ir_type *type, const ir_value *x)
{
    ir_builder *b = &r->b;
    ir_kind kind = ir_base_kind(type->base);
    switch (r->op) {
    case SpvOpFSub:
        return ir_fsub(b, x[0], x[1]);
    case SpvOpFRem:
        return ir_fsub(b, x[0],
                       ir_fmul(b, x[1], ir_unary(b, OP_ftrunc, ir_binary(b, OP_fdiv, x[0], x[1]))));
    case SpvOpSMod:
        return signed_modulo(b, x[0], x[1]);
    case SpvOpFOrdNotEqual:
        return is_ordered_and_unequal(b, x[0], x[1]);
    case SpvOpFUnordEqual:
        b->flags |= IR_EXACT;
        return ir_unary(b, OP_inot, is_ordered_and_unequal(b, x[0], x[1]));
    case SpvOpQuantizeToF16:
        b->flags |= IR_EXACT;
        return quantize_to_half(r, kind, x[0]);
    case SpvOpBitCount:
        return convert(r, OP_u2u, kind, ir_unary(b, OP_bit_count, x[0]));
    default:
        spirv_require(r,
                      ir_type_is_value(type) && kind != IR_B1 &&
                          ir_kind_bits(kind) * type->lanes ==
                              ir_kind_bits(ir_kind_of(x[0])) * x[0].lanes,
                      "a bit cast changes the number of bits");
        return math_bitcast(b, x[0], kind);
    }
}

static ir_derivative derivative_control(SpvOp op)
{
    if (op >= SpvOpDPdxCoarse)
        return IR_DERIVATIVE_COARSE;
    return op >= SpvOpDPdxFine ? IR_DERIVATIVE_FINE : IR_DERIVATIVE_ANY;
}

static ir_value compute(spirv_reader *r, const operation *row, const ir_type *type, ir_value *x)
{
    ir_builder *b = &r->b;
    ir_op op = (ir_op)row->code;
    switch (row->form) {
    case SWAPPED:
        return ir_binary(b, op, x[1], x[0]);
    case NEGATED:
        b->flags |= IR_EXACT;
        return ir_unary(b, OP_inot, ir_binary(b, op, x[0], x[1]));
    case SWAPPED_NEGATED:
        b->flags |= IR_EXACT;
        return ir_unary(b, OP_inot, ir_binary(b, op, x[1], x[0]));
    case CONVERTED:
        return convert(r, op, ir_base_kind(type->base), x[0]);
    case COMPOSED:
        return compose(r, type, x);
    case DERIVED:
        return math_derivative(b, op, derivative_control(r->op), x[0]);
    default:
        return math_apply(b, (math_function)row->code, x);
    }
}

static void read_product(spirv_reader *r)
{
    ir_builder *b = &r->b;
    if (r->op == SpvOpOuterProduct) {
        ir_value column = spirv_operand(r, 3, 'f', 0);
        spirv_define_matrix(r, math_outer_product(b, column, spirv_operand(r, 4, 'f', 0)));
        return;
    }

    math_matrix matrix = spirv_matrix(r, r->op == SpvOpVectorTimesMatrix ? 4 : 3);
    if (r->op == SpvOpVectorTimesMatrix) {
        spirv_define(r, math_vector_times_matrix(
                            b, spirv_operand(r, 3, 'f', matrix.columns[0].lanes), &matrix));
    } else if (r->op == SpvOpMatrixTimesVector) {
        spirv_define(r,
                     math_matrix_times_vector(b, &matrix, spirv_operand(r, 4, 'f', matrix.count)));
    } else if (r->op == SpvOpMatrixTimesMatrix) {
        math_matrix right = spirv_matrix(r, 4);
        spirv_require(r, right.columns[0].lanes == matrix.count,
                      "two matrices do not fit each other");
        spirv_define_matrix(r, math_matrix_times_matrix(b, &matrix, &right));
    } else if (r->op == SpvOpTranspose) {
        spirv_define_matrix(r, math_transpose(b, &matrix));
    } else {
        ir_value scalar = spirv_operand(r, 4, 'f', 1);
        for (unsigned i = 0; i < matrix.count; i++)
            matrix.columns[i] = ir_fmul(b, matrix.columns[i], scalar);
        spirv_define_matrix(r, matrix);
    }
}

/* An operand of an integer dot product: a vector, or four bytes in a word. */
static ir_value dot_operand(spirv_reader *r, uint32_t position, bool is_signed, ir_kind kind)
{
    static const uint64_t offsets[] = {0, 8, 16, 24};
    ir_value x = spirv_operand(r, position, 'i', 0);
    if (x.lanes == 1)
        x = ir_ternary(&r->b, is_signed ? OP_ibit_extract : OP_ubit_extract, x,
                       ir_constant(r->shader, IR_I32, 4, offsets), ir_integer(&r->b, IR_I32, 8));
    return convert(r, is_signed ? OP_i2i : OP_u2u, kind, x);
}

static void read_integer_dot(spirv_reader *r)
{
    ir_kind kind = ir_base_kind(spirv_result_type(r)->base);
    ir_value x = dot_operand(r, 3, r->op != SpvOpUDot, kind);
    ir_value y = dot_operand(r, 4, r->op == SpvOpSDot, kind);
    spirv_require(r, x.lanes == y.lanes, "a vector has the wrong number of lanes");
    spirv_define(r, ir_reduce_lanes(&r->b, OP_iadd, ir_binary(&r->b, OP_imul, x, y)));
}

bool spirv_read_arithmetic(spirv_reader *r)
{
    if (r->op >= SpvOpSDot && r->op <= SpvOpSUDot) {
        read_integer_dot(r);
        return true;
    }
    if (r->op == SpvOpTranspose ||
        (r->op >= SpvOpMatrixTimesScalar && r->op <= SpvOpOuterProduct)) {
        spirv_result_type(r);
        read_product(r);
        return true;
    }
    if (r->op >= COUNT_OF(operations) || operations[r->op].pattern[0] == '\0')
        return false;

    const operation *row = &operations[r->op];
    const ir_type *type = spirv_result_type(r);
    ir_value x[IR_MAX_OPERANDS];
    spirv_read_operands(r, 3, row->pattern, x);
    ir_value result = compute(r, row, type, x);
    if (row->form != PAIRED)
        spirv_define(r, result);
    else if (result.def)
        spirv_define_pair(r, result, x[2]); /* and the carry */
    else
        spirv_define_pair(r, x[3], x[2]); /* the low and high halves of a product */
    return true;
}
