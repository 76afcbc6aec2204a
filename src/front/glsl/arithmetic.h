/* What GLSL's operators and constructors compute. Code and constant expressions both go through
 * here, so the two cannot disagree. */
#ifndef SHALE_FRONT_GLSL_ARITHMETIC_H
#define SHALE_FRONT_GLSL_ARITHMETIC_H

#include "front/glsl/tree.h"
#include "front/math/math.h"

static inline unsigned glsl_column_count(const ir_type *type)
{
    return MAX(type->columns, 1U);
}

/* A scalar, vector, matrix or pointer: what a glsl_operand can hold. */
static inline bool glsl_fits_operand(const ir_type *type)
{
    return ir_type_is_numeric(type) || type->base == IR_POINTER;
}

math_matrix glsl_as_matrix(const ir_type *type, const glsl_operand *operand);
glsl_operand glsl_constant_operand(ir_shader *shader, const ir_type *type, const uint64_t *bits);

/* Between numeric types of one shape. */
glsl_operand glsl_convert_operand(ir_builder *b, glsl_operand x, const ir_type *from,
                                  const ir_type *to);

/* Both sides of && and || have been evaluated. The first is for operands that are no matrices. */
ir_value glsl_apply_to_values(ir_builder *b, glsl_token_kind op, ir_base base, ir_value left,
                              ir_value right);
glsl_operand glsl_apply_binary(ir_builder *b, glsl_token_kind op, const ir_type *left_type,
                               const glsl_operand *left, const ir_type *right_type,
                               const glsl_operand *right);

/* A swizzle, a unary operator, or the constructor of what fits an operand. */
glsl_operand glsl_apply(ir_builder *b, const glsl_expr *expr, const glsl_operand *operands);

/* Evaluates constant expressions. Start one as `glsl_evaluator evaluator = {.ctx = ctx}`. */
typedef struct glsl_evaluator {
    context *ctx;
    ir_builder builder; /* over a shader of its own, made on first use */
} glsl_evaluator;

ir_builder *glsl_evaluator_builder(glsl_evaluator *evaluator, source_loc loc);

/* The lanes of an expression without TRAIT_VARIES. Specialisation constants take their defaults. */
const uint64_t *glsl_evaluate(glsl_evaluator *evaluator, const glsl_expr *expr);

#endif
