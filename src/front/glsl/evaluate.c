/* Constant expressions. A value is a flat array of lanes, so the parts of an aggregate are slices
 * of it. Arithmetic is built as IR, by a builder that folds every instruction. */
#include "front/glsl/arithmetic.h"

ir_builder *glsl_evaluator_builder(glsl_evaluator *evaluator, source_loc loc)
{
    if (!evaluator->builder.shader) {
        ir_shader *shader = ir_new_shader(evaluator->ctx, IR_STAGE_VERTEX);
        evaluator->builder = ir_build_at_end(ir_add_function(shader, "constants"));
    }
    evaluator->builder.loc = loc;
    return &evaluator->builder;
}

static uint64_t *new_value(glsl_evaluator *evaluator, const ir_type *type)
{
    return arena_alloc(&evaluator->ctx->memory, array_bytes(type->scalars, sizeof(uint64_t)));
}

static const uint64_t *flatten(glsl_evaluator *evaluator, const ir_type *type, glsl_operand operand)
{
    uint64_t *value = new_value(evaluator, type);
    for (unsigned i = 0; i < type->scalars; i++) {
        assert(ir_is_constant(operand.parts[i / type->lanes]));
        value[i] = ir_constant_bits(operand.parts[i / type->lanes], i % type->lanes);
    }
    return value;
}

static bool values_are_equal(const ir_type *type, const uint64_t *left, const uint64_t *right)
{
    if (type->length == 0) {
        ir_kind kind = ir_base_kind(type->base);
        if (ir_kind_is_float(kind))
            return ir_decode_float(kind, *left) == ir_decode_float(kind, *right);
        return *left == *right;
    }
    for (uint32_t i = 0; i < type->length; i++) {
        uint32_t first = ir_part_first_scalar(type, i);
        if (!values_are_equal(ir_part_type(type, i), left + first, right + first))
            return false;
    }
    return true;
}

static const uint64_t *evaluate_operator(glsl_evaluator *evaluator, const glsl_expr *expr,
                                         const uint64_t *left)
{
    static const uint64_t truths[] = {false, true};
    const uint64_t *right = glsl_evaluate(evaluator, expr->operands[1]);
    const ir_type *left_type = expr->operands[0]->type;
    const ir_type *right_type = expr->operands[1]->type;
    if (expr->op == TOKEN_COMMA)
        return right;
    if (expr->op == TOKEN_EQUAL || expr->op == TOKEN_NOT_EQUAL)
        return &truths[values_are_equal(left_type, left, right) == (expr->op == TOKEN_EQUAL)];

    ir_builder *b = glsl_evaluator_builder(evaluator, expr->loc);
    glsl_operand x = glsl_constant_operand(b->shader, left_type, left);
    glsl_operand y = glsl_constant_operand(b->shader, right_type, right);
    glsl_operand result = glsl_apply_binary(b, expr->op, left_type, &x, right_type, &y);
    return flatten(evaluator, expr->type, result);
}

static const uint64_t *evaluate_chain(glsl_evaluator *evaluator, const glsl_expr *expr)
{
    const glsl_expr *step = glsl_chain_start(expr);
    const uint64_t *value = glsl_evaluate(evaluator, step->operands[0]);
    for (; step != expr; step = step->outer)
        value = evaluate_operator(evaluator, step, value);
    return evaluate_operator(evaluator, expr, value);
}

static const uint64_t *evaluate_numeric(glsl_evaluator *evaluator, const glsl_expr *expr)
{
    glsl_operand operands[GLSL_MAX_NUMERIC_OPERANDS];
    for (uint32_t i = 0; i < expr->count; i++) {
        const uint64_t *value = glsl_evaluate(evaluator, expr->operands[i]);
        ir_shader *shader = glsl_evaluator_builder(evaluator, expr->loc)->shader;
        operands[i] = glsl_constant_operand(shader, expr->operands[i]->type, value);
    }
    ir_builder *b = glsl_evaluator_builder(evaluator, expr->loc);
    return flatten(evaluator, expr->type,
                   expr->kind == EXPR_BUILTIN ? glsl_emit_builtin(b, expr->overload, operands)
                                              : glsl_apply(b, expr, operands));
}

static bool is_concatenation(const glsl_expr *expr)
{
    const ir_type *type = expr->type;
    if (!glsl_fits_operand(type))
        return true;

    uint32_t scalars = 0;
    for (uint32_t i = 0; i < expr->count; i++) {
        const ir_type *part = expr->operands[i]->type;
        if (part->base != type->base || ir_type_is_matrix(part))
            return false;
        scalars += part->scalars;
    }
    return scalars == type->scalars;
}

static const uint64_t *concatenate(glsl_evaluator *evaluator, const glsl_expr *expr)
{
    uint64_t *value = new_value(evaluator, expr->type);
    uint64_t *next = value;
    for (uint32_t i = 0; i < expr->count; i++) {
        size_t scalars = expr->operands[i]->type->scalars;
        memcpy(next, glsl_evaluate(evaluator, expr->operands[i]), scalars * sizeof *next);
        next += scalars;
    }
    return value;
}

static const uint64_t *evaluate_part(glsl_evaluator *evaluator, const glsl_expr *expr)
{
    const ir_type *whole = expr->operands[0]->type;
    uint64_t index =
        expr->kind == EXPR_MEMBER ? expr->member : *glsl_evaluate(evaluator, expr->operands[1]);

    /* Only the default of a specialisation constant can be out of range here. */
    index = MIN(index, whole->length - 1);
    return glsl_evaluate(evaluator, expr->operands[0]) +
           ir_part_first_scalar(whole, (uint32_t)index);
}

const uint64_t *glsl_evaluate(glsl_evaluator *evaluator, const glsl_expr *expr)
{
    assert(!(expr->traits & TRAIT_VARIES));
    switch (expr->kind) {
    case EXPR_LITERAL:
        return &expr->bits;
    case EXPR_VARIABLE:
        return expr->variable->value;
    case EXPR_INDEX:
    case EXPR_MEMBER:
        return evaluate_part(evaluator, expr);
    case EXPR_BINARY:
        return evaluate_chain(evaluator, expr);
    case EXPR_SELECT: {
        bool is_first = *glsl_evaluate(evaluator, expr->operands[0]);
        return glsl_evaluate(evaluator, expr->operands[is_first ? 1 : 2]);
    }
    case EXPR_CONSTRUCT:
        return is_concatenation(expr) ? concatenate(evaluator, expr)
                                      : evaluate_numeric(evaluator, expr);
    default:
        return evaluate_numeric(evaluator, expr);
    }
}
