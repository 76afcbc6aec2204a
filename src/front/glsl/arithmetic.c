#include "front/glsl/arithmetic.h"

glsl_operand glsl_constant_operand(ir_shader *shader, const ir_type *type, const uint64_t *bits)
{
    glsl_operand result = {0};
    ir_kind kind = ir_base_kind(type->base);
    for (unsigned column = 0; column < glsl_column_count(type); column++)
        result.parts[column] = ir_constant(shader, kind, type->lanes, bits + column * type->lanes);
    return result;
}

static ir_op conversion_opcode(ir_base from, ir_base to)
{
    if (from == IR_BOOL)
        return glsl_is_float(to) ? OP_b2f : OP_b2i;
    if (glsl_is_float(from)) {
        if (glsl_is_float(to))
            return OP_f2f;
        return glsl_is_unsigned(to) ? OP_f2u : OP_f2i;
    }
    if (glsl_is_float(to))
        return glsl_is_unsigned(from) ? OP_u2f : OP_i2f;
    return glsl_is_unsigned(from) ? OP_u2u : OP_i2i;
}

static inline ir_value convert(ir_builder *b, ir_value x, ir_base from, ir_base to)
{
    ir_kind kind = ir_base_kind(to);
    if (kind == ir_kind_of(x))
        return x;
    if (to != IR_BOOL)
        return ir_convert(b, conversion_opcode(from, to), kind, x);
    if (glsl_is_float(from))
        return ir_binary(b, OP_fne, x, ir_float(b, ir_kind_of(x), 0));
    return ir_binary(b, OP_ine, x, ir_integer(b, ir_kind_of(x), 0));
}

glsl_operand glsl_convert_operand(ir_builder *b, glsl_operand x, const ir_type *from,
                                  const ir_type *to)
{
    for (unsigned column = 0; column < glsl_column_count(to); column++)
        x.parts[column] = convert(b, x.parts[column], from->base, to->base);
    return x;
}

math_matrix glsl_as_matrix(const ir_type *type, const glsl_operand *operand)
{
    math_matrix matrix = {.count = type->columns};
    memcpy(matrix.columns, operand->parts, type->columns * sizeof *matrix.columns);
    return matrix;
}

static glsl_operand linear_product(ir_builder *b, const ir_type *left_type,
                                   const glsl_operand *left, const ir_type *right_type,
                                   const glsl_operand *right)
{
    math_matrix x = glsl_as_matrix(left_type, left);
    math_matrix y = glsl_as_matrix(right_type, right);
    if (!ir_type_is_matrix(right_type))
        return (glsl_operand){{math_matrix_times_vector(b, &x, right->parts[0])}};
    if (!ir_type_is_matrix(left_type))
        return (glsl_operand){{math_vector_times_matrix(b, left->parts[0], &y)}};

    glsl_operand product;
    math_matrix z = math_matrix_times_matrix(b, &x, &y);
    memcpy(product.parts, z.columns, sizeof product.parts);
    return product;
}

static ir_value apply_by_lane(ir_builder *b, glsl_token_kind op, ir_base base, ir_value x,
                              ir_value y)
{
    /* For floats, signed integers and unsigned ones. */
    static const uint8_t opcodes[TOKEN_XOR + 1][3] = {
        [TOKEN_PLUS] = {OP_fadd, OP_iadd, OP_iadd},
        [TOKEN_MINUS] = {OP_fadd, OP_isub, OP_isub},
        [TOKEN_STAR] = {OP_fmul, OP_imul, OP_imul},
        [TOKEN_SLASH] = {OP_fdiv, OP_idiv, OP_udiv},
        [TOKEN_PERCENT] = {0, OP_irem, OP_urem},
        [TOKEN_SHIFT_LEFT] = {0, OP_ishl, OP_ishl},
        [TOKEN_SHIFT_RIGHT] = {0, OP_ishr, OP_ushr},
        [TOKEN_AMPERSAND] = {0, OP_iand, OP_iand},
        [TOKEN_BAR] = {0, OP_ior, OP_ior},
        [TOKEN_CARET] = {0, OP_ixor, OP_ixor},
        [TOKEN_LESS] = {OP_flt, OP_ilt, OP_ult},
        [TOKEN_GREATER] = {OP_flt, OP_ilt, OP_ult},
        [TOKEN_LESS_EQUAL] = {OP_fge, OP_ige, OP_uge},
        [TOKEN_GREATER_EQUAL] = {OP_fge, OP_ige, OP_uge},
        [TOKEN_EQUAL] = {OP_feq, OP_ieq, OP_ieq},
        [TOKEN_NOT_EQUAL] = {OP_fne, OP_ine, OP_ine},
        [TOKEN_AND] = {0, OP_iand, 0},
        [TOKEN_OR] = {0, OP_ior, 0},
        [TOKEN_XOR] = {0, OP_ixor, 0},
    };
    unsigned family = glsl_is_float(base) ? 0 : 1U + glsl_is_unsigned(base);
    ir_op opcode = (ir_op)opcodes[op][family];
    if (op == TOKEN_MINUS && glsl_is_float(base))
        return ir_fsub(b, x, y);
    if (op == TOKEN_GREATER || op == TOKEN_LESS_EQUAL)
        return ir_binary(b, opcode, y, x);
    return ir_binary(b, opcode, x, y);
}

static ir_op combining_opcode(glsl_token_kind equality)
{
    return equality == TOKEN_EQUAL ? OP_iand : OP_ior;
}

ir_value glsl_apply_to_values(ir_builder *b, glsl_token_kind op, ir_base base, ir_value left,
                              ir_value right)
{
    if (op != TOKEN_EQUAL && op != TOKEN_NOT_EQUAL)
        return apply_by_lane(b, op, base, left, right);
    return ir_reduce_lanes(b, combining_opcode(op), apply_by_lane(b, op, base, left, right));
}

glsl_operand glsl_apply_binary(ir_builder *b, glsl_token_kind op, const ir_type *left_type,
                               const glsl_operand *left, const ir_type *right_type,
                               const glsl_operand *right)
{
    bool left_is_matrix = ir_type_is_matrix(left_type);
    bool right_is_matrix = ir_type_is_matrix(right_type);
    if (op == TOKEN_STAR && (left_is_matrix || right_is_matrix) && left_type->lanes > 1 &&
        right_type->lanes > 1)
        return linear_product(b, left_type, left, right_type, right);

    glsl_operand result = {0};
    unsigned columns = glsl_column_count(left_is_matrix ? left_type : right_type);
    for (unsigned column = 0; column < columns; column++) {
        result.parts[column] =
            apply_by_lane(b, op, left_type->base, left->parts[left_is_matrix ? column : 0],
                          right->parts[right_is_matrix ? column : 0]);
    }
    if (op != TOKEN_EQUAL && op != TOKEN_NOT_EQUAL)
        return result;

    ir_op combine = combining_opcode(op);
    ir_value verdicts = result.parts[0];
    for (unsigned column = 1; column < columns; column++)
        verdicts = ir_binary(b, combine, verdicts, result.parts[column]);
    return (glsl_operand){{ir_reduce_lanes(b, combine, verdicts)}};
}

static glsl_operand apply_unary(ir_builder *b, const glsl_expr *expr, glsl_operand x)
{
    if (expr->op == TOKEN_PLUS)
        return x;

    ir_op opcode = OP_inot;
    if (expr->op == TOKEN_MINUS)
        opcode = glsl_is_float(expr->type->base) ? OP_fneg : OP_ineg;
    for (unsigned column = 0; column < expr->type->columns; column++)
        x.parts[column] = ir_unary(b, opcode, x.parts[column]);
    return x;
}

/* A matrix from a scalar, which fills the diagonal, or from a matrix, which covers the identity. */
static glsl_operand construct_matrix(ir_builder *b, const ir_type *type, const ir_type *from,
                                     const glsl_operand *source)
{
    glsl_operand converted = *source;
    for (unsigned column = 0; column < MIN(from->columns, type->columns); column++)
        converted.parts[column] = convert(b, source->parts[column], from->base, type->base);

    bool is_resize = ir_type_is_matrix(from);
    ir_value zero = ir_float(b, ir_base_kind(type->base), 0);
    ir_value diagonal = is_resize ? ir_float(b, ir_kind_of(zero), 1) : converted.parts[0];
    glsl_operand result = {0};
    for (unsigned column = 0; column < type->columns; column++) {
        ir_value lanes[IR_MAX_LANES];
        for (unsigned row = 0; row < type->lanes; row++) {
            if (is_resize && column < from->columns && row < from->lanes)
                lanes[row] = ir_lane(converted.parts[column], row);
            else
                lanes[row] = row == column ? diagonal : zero;
        }
        result.parts[column] = ir_vec(b, lanes, type->lanes);
    }
    return result;
}

static glsl_operand construct_by_lane(ir_builder *b, const glsl_expr *expr,
                                      const glsl_operand *operands)
{
    const ir_type *type = expr->type;
    ir_value pieces[GLSL_MAX_NUMERIC_OPERANDS];
    unsigned count = 0;
    unsigned missing = type->scalars;
    for (uint32_t i = 0; i < expr->count; i++) {
        const ir_type *from = expr->operands[i]->type;
        for (unsigned column = 0; column < from->columns && missing > 0; column++) {
            ir_value piece = operands[i].parts[column];
            if (piece.lanes > missing)
                piece = ir_lanes(piece, 0, missing);
            missing -= piece.lanes;
            pieces[count++] = convert(b, piece, from->base, type->base);
        }
    }
    if (!ir_type_is_matrix(type))
        return (glsl_operand){{ir_vec(b, pieces, count)}};

    ir_value lanes[GLSL_MAX_NUMERIC_OPERANDS];
    unsigned filled = 0;
    for (unsigned i = 0; i < count; i++) {
        for (unsigned lane = 0; lane < pieces[i].lanes; lane++)
            lanes[filled++] = ir_lane(pieces[i], lane);
    }
    glsl_operand result = {0};
    for (unsigned column = 0; column < type->columns; column++)
        result.parts[column] = ir_vec(b, lanes + column * type->lanes, type->lanes);
    return result;
}

static glsl_operand construct(ir_builder *b, const glsl_expr *expr, const glsl_operand *operands)
{
    const ir_type *type = expr->type;
    const ir_type *from = expr->operands[0]->type;
    if (expr->count > 1)
        return construct_by_lane(b, expr, operands);
    if (type->base == IR_POINTER || from->base == IR_POINTER)
        return (glsl_operand){{math_bitcast(b, operands[0].parts[0], ir_base_kind(type->base))}};
    if (ir_type_is_matrix(type) && (from->scalars == 1 || ir_type_is_matrix(from)))
        return construct_matrix(b, type, from, operands);
    if (from->scalars > 1)
        return construct_by_lane(b, expr, operands);

    ir_value scalar = convert(b, operands[0].parts[0], from->base, type->base);
    return (glsl_operand){{ir_splat(scalar, type->lanes)}};
}

glsl_operand glsl_apply(ir_builder *b, const glsl_expr *expr, const glsl_operand *operands)
{
    if (expr->kind == EXPR_SWIZZLE)
        return (glsl_operand){{ir_swizzle(operands[0].parts[0], expr->type->lanes, expr->swizzle)}};
    if (expr->kind == EXPR_UNARY)
        return apply_unary(b, expr, operands[0]);
    return construct(b, expr, operands);
}
