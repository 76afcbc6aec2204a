/* Expressions whose values fit in SSA values. Operands are evaluated from left to right. */
#include "front/glsl/lower/lower.h"

enum {
    MAX_SPECULATED_WEIGHT = 8
};

/* Whether it is cheaper, and as right, to evaluate an operand than to branch around it. */
static bool may_speculate(const glsl_expr *expr)
{
    return glsl_is_constant(expr) ||
           (!(expr->traits & TRAIT_EFFECTS) && expr->weight <= MAX_SPECULATED_WEIGHT);
}

static glsl_operand lower_constant(glsl_lowering *l, const glsl_expr *expr)
{
    return glsl_constant_operand(l->b.shader, expr->type, glsl_evaluate(&l->evaluator, expr));
}

static glsl_operand lower_load(glsl_lowering *l, const glsl_expr *expr)
{
    ir_value ref = glsl_lower_ref(l, expr);
    builder_for(l, expr);
    return glsl_load(l, ref);
}

static glsl_operand lower_variable(glsl_lowering *l, const glsl_expr *expr)
{
    if (expr->variable->bound)
        return *expr->variable->bound;
    const uint64_t *value = glsl_fixed_value(l, expr->variable);
    return value ? glsl_constant_operand(l->b.shader, expr->type, value) : lower_load(l, expr);
}

static bool is_in_memory(const glsl_expr *expr)
{
    return expr->kind == EXPR_MEMBER || expr->kind == EXPR_INDEX ||
           (expr->kind == EXPR_VARIABLE && !expr->variable->bound);
}

static glsl_operand lower_vector_lane(glsl_lowering *l, const glsl_expr *expr)
{
    const glsl_expr *index = expr->operands[1];
    ir_value vector = glsl_lower_value(l, expr->operands[0]);
    ir_value lane =
        glsl_is_constant(index) ? lower_constant(l, index).parts[0] : glsl_lower_value(l, index);
    return (glsl_operand){{ir_extract_lane(builder_for(l, expr), vector, lane)}};
}

static glsl_operand lower_matrix_column(glsl_lowering *l, const glsl_expr *expr)
{
    uint64_t column = *glsl_evaluate(&l->evaluator, expr->operands[1]);
    return (glsl_operand){{glsl_lower_operand(l, expr->operands[0]).parts[column]}};
}

static glsl_operand lower_index(glsl_lowering *l, const glsl_expr *expr)
{
    const glsl_expr *whole = expr->operands[0];
    const glsl_expr *index = expr->operands[1];
    if (ir_type_is_value(whole->type))
        return lower_vector_lane(l, expr);
    if (ir_type_is_matrix(whole->type) && glsl_is_constant(index) && !is_in_memory(whole))
        return lower_matrix_column(l, expr);
    return lower_load(l, expr);
}

static ir_value lower_length(glsl_lowering *l, const glsl_expr *expr)
{
    ir_value array = glsl_lower_ref(l, expr->operands[0]);
    ir_builder *b = builder_for(l, expr);
    uint32_t length = array.def->ref.type->length;
    if (length > 0)
        return ir_integer(b, IR_I32, length);
    return ir_result(ir_emit(b, OP_array_length, IR_I32, 1, &array, 1));
}

/* Compares two values in memory, part by part. */
static ir_value compare_parts(glsl_lowering *l, glsl_token_kind op, ir_value left, ir_value right)
{
    const ir_type *type = left.def->ref.type;
    if (glsl_fits_operand(type)) {
        glsl_operand x = glsl_load(l, left);
        glsl_operand y = glsl_load(l, right);
        return glsl_apply_binary(&l->b, op, type, &x, type, &y).parts[0];
    }

    ir_value verdict = IR_NONE;
    for (uint32_t i = 0; i < type->length; i++) {
        ir_value left_part = ir_deref_part(&l->b, left, i);
        ir_value part = compare_parts(l, op, left_part, ir_deref_part(&l->b, right, i));
        verdict =
            i == 0 ? part : ir_binary(&l->b, op == TOKEN_EQUAL ? OP_iand : OP_ior, verdict, part);
        glsl_check_size(l);
    }
    return verdict;
}

static ir_value lower_aggregate_comparison(glsl_lowering *l, const glsl_expr *expr)
{
    ir_value left = glsl_lower_ref(l, expr->operands[0]);
    if (expr->operands[1]->traits & TRAIT_EFFECTS) {
        ir_value before = glsl_temporary(l, expr->operands[0]->type, "left");
        ir_copy(&l->b, before, left);
        left = before;
    }
    ir_value right = glsl_lower_ref(l, expr->operands[1]);
    builder_for(l, expr);
    return compare_parts(l, expr->op, left, right);
}

static ir_value lower_short_circuit(glsl_lowering *l, const glsl_expr *expr, ir_value left)
{
    ir_builder *b = builder_for(l, expr);
    ir_value result = glsl_temporary(l, expr->type, "condition");
    ir_store(b, result, left);
    ir_construct *branch = ir_begin_if(b, left);
    if (expr->op == TOKEN_OR)
        ir_enter_else(b, branch);
    glsl_lower_into(l, result, expr->operands[1]);
    ir_leave(b, branch);
    return ir_load(b, result);
}

/* One operator of a chain, which replaces the value on its left. */
static void lower_operator(glsl_lowering *l, const glsl_expr *expr, glsl_operand *left)
{
    const ir_type *left_type = expr->operands[0]->type;
    const glsl_expr *right = expr->operands[1];
    if (ir_type_is_matrix(left_type) || ir_type_is_matrix(right->type)) {
        glsl_operand value = glsl_lower_operand(l, right);
        *left =
            glsl_apply_binary(builder_for(l, expr), expr->op, left_type, left, right->type, &value);
    } else if ((expr->op == TOKEN_AND || expr->op == TOKEN_OR) && !may_speculate(right)) {
        left->parts[0] = lower_short_circuit(l, expr, left->parts[0]);
    } else {
        ir_value value = glsl_lower_value(l, right);
        left->parts[0] = glsl_apply_to_values(builder_for(l, expr), expr->op, left_type->base,
                                              left->parts[0], value);
    }
}

static bool continues_chain(const glsl_expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->op != TOKEN_COMMA &&
           glsl_fits_operand(expr->operands[0]->type);
}

/* The last operator of `matrix * matrix * ... * vector`, if `step` is the first of one; else null.
 * Such a product is far cheaper from the right. Only vertex shaders are sure of 32-bit floats,
 * whose range makes the order safe. */
static const glsl_expr *find_vector_product(const glsl_lowering *l, const glsl_expr *step,
                                            const glsl_expr *last)
{
    enum {
        MAX_MATRICES = 8
    };
    if (!ir_type_is_matrix(step->type) || !ir_type_is_matrix(step->operands[0]->type) ||
        !l->folds || l->exactness || l->b.shader->stage != IR_STAGE_VERTEX)
        return NULL;
    for (unsigned i = 0; i < MAX_MATRICES && step->op == TOKEN_STAR; i++, step = step->outer) {
        const ir_type *right = step->operands[1]->type;
        if (!ir_type_is_matrix(right))
            return right->lanes > 1 ? step : NULL;
        if (step == last)
            break;
    }
    return NULL;
}

static glsl_operand lower_vector_product(glsl_lowering *l, const glsl_expr *step,
                                         const ir_type *matrix_type, const glsl_operand *matrix)
{
    const ir_type *type = step->operands[1]->type;
    glsl_operand right = glsl_lower_operand(l, step->operands[1]);
    if (ir_type_is_matrix(type)) {
        right = lower_vector_product(l, step->outer, type, &right);
        type = type->element;
    }
    return glsl_apply_binary(builder_for(l, step), TOKEN_STAR, matrix_type, matrix, type, &right);
}

static void lower_binary(glsl_lowering *l, const glsl_expr *expr, glsl_operand *value)
{
    if (expr->op == TOKEN_COMMA) {
        glsl_lower_effects(l, expr->operands[0]);
        lower_parts(l, expr->operands[1], value);
        return;
    }
    if (!continues_chain(expr)) {
        value->parts[0] = lower_aggregate_comparison(l, expr);
        return;
    }

    const glsl_expr *step = expr;
    while (continues_chain(step->operands[0]))
        step = step->operands[0];
    lower_parts(l, step->operands[0], value);
    for (;; step = step->outer) {
        const glsl_expr *product = find_vector_product(l, step, expr);
        if (product) {
            *value = lower_vector_product(l, step, step->operands[0]->type, value);
            step = product;
        } else {
            lower_operator(l, step, value);
        }
        if (step == expr)
            return;
    }
}

static glsl_operand lower_select(glsl_lowering *l, const glsl_expr *expr)
{
    ir_value condition = glsl_lower_value(l, expr->operands[0]);
    if (l->folds && ir_is_constant(condition))
        return glsl_lower_operand(l, expr->operands[ir_constant_bits(condition, 0) ? 1 : 2]);

    if (may_speculate(expr->operands[1]) && may_speculate(expr->operands[2])) {
        glsl_operand yes = glsl_lower_operand(l, expr->operands[1]);
        glsl_operand no = glsl_lower_operand(l, expr->operands[2]);
        ir_builder *b = builder_for(l, expr);
        for (unsigned column = 0; column < glsl_column_count(expr->type); column++)
            yes.parts[column] = ir_select(b, condition, yes.parts[column], no.parts[column]);
        return yes;
    }

    ir_construct *branch = ir_begin_if(builder_for(l, expr), condition);
    ir_value result = glsl_temporary(l, expr->type, "choice");
    glsl_lower_into(l, result, expr->operands[1]);
    ir_enter_else(&l->b, branch);
    glsl_lower_into(l, result, expr->operands[2]);
    ir_leave(builder_for(l, expr), branch);
    return glsl_load(l, result);
}

static void lower_plain_assignment(glsl_lowering *l, const glsl_expr *expr, glsl_operand *value)
{
    glsl_place place = glsl_lower_place(l, expr->operands[0]);
    lower_parts(l, expr->operands[1], value);
    builder_for(l, expr->operands[0])->loc = expr->loc;
    glsl_store_place(l, &place, value);
}

static glsl_operand lower_assignment(glsl_lowering *l, const glsl_expr *expr)
{
    glsl_operand value = {0};
    if (expr->op == TOKEN_ASSIGN) {
        lower_plain_assignment(l, expr, &value);
        return value;
    }

    const glsl_expr *target = expr->operands[0];
    glsl_place place = glsl_lower_place(l, target);
    lower_parts(l, expr->operands[1], &value);
    builder_for(l, target);
    glsl_operand old = glsl_load_place(l, &place);
    value = glsl_apply_binary(builder_for(l, expr), expr->op, target->type, &old,
                              expr->operands[1]->type, &value);
    glsl_store_place(l, &place, &value);
    return expr->kind == EXPR_POSTFIX ? old : value;
}

static glsl_operand lower_construction(glsl_lowering *l, const glsl_expr *expr)
{
    /* Not on the stack, which must hold one such frame for each level of nesting. */
    glsl_operand *operands = arena_alloc(&l->ctx->scratch, expr->count * sizeof *operands);
    for (uint32_t i = 0; i < expr->count; i++)
        lower_parts(l, expr->operands[i], &operands[i]);
    return glsl_apply(builder_for(l, expr), expr, operands);
}

glsl_operand glsl_lower_operand(glsl_lowering *l, const glsl_expr *expr)
{
    switch (expr->kind) {
    case EXPR_LITERAL:
    case EXPR_SWIZZLE:
        return (glsl_operand){{glsl_lower_value(l, expr)}};
    case EXPR_VARIABLE:
        return lower_variable(l, expr);
    case EXPR_INDEX:
        return glsl_is_constant(expr) ? lower_constant(l, expr) : lower_index(l, expr);
    case EXPR_MEMBER:
        return glsl_is_constant(expr) ? lower_constant(l, expr) : lower_load(l, expr);
    case EXPR_LENGTH:
        return (glsl_operand){{lower_length(l, expr)}};
    case EXPR_UNARY: {
        glsl_operand operand = glsl_lower_operand(l, expr->operands[0]);
        return glsl_apply(builder_for(l, expr), expr, &operand);
    }
    case EXPR_CONSTRUCT:
        return l->folds && glsl_is_constant(expr) ? lower_constant(l, expr)
                                                  : lower_construction(l, expr);
    case EXPR_BINARY: {
        glsl_operand value = {0};
        lower_binary(l, expr, &value);
        return value;
    }
    case EXPR_SELECT:
        return lower_select(l, expr);
    case EXPR_ASSIGN:
    case EXPR_POSTFIX:
        return lower_assignment(l, expr);
    case EXPR_BUILTIN:
        return glsl_lower_builtin_call(l, expr);
    default:
        return lower_load(l, expr);
    }
}

__attribute__((noinline)) static ir_value lower_swizzle(glsl_lowering *l, const glsl_expr *expr)
{
    ir_value whole = glsl_lower_value(l, expr->operands[0]);
    builder_for(l, expr);
    return ir_swizzle(whole, expr->type->lanes, expr->swizzle);
}

__attribute__((noinline)) static ir_value lower_computed(glsl_lowering *l, const glsl_expr *expr)
{
    glsl_operand value;
    if (expr->kind == EXPR_BINARY)
        lower_binary(l, expr, &value);
    else
        value = glsl_lower_operand(l, expr);
    return value.parts[0];
}

/* Most expressions are leaves, for which this needs no frame. */
ir_value glsl_lower_value(glsl_lowering *l, const glsl_expr *expr)
{
    if (expr->kind == EXPR_VARIABLE && expr->variable->bound)
        return expr->variable->bound->parts[0];
    if (expr->kind == EXPR_VARIABLE && expr->variable->ref && !expr->variable->value)
        return ir_load(builder_for(l, expr), ir_result(expr->variable->ref));
    if (expr->kind == EXPR_LITERAL)
        return ir_constant(l->b.shader, ir_base_kind(expr->type->base), 1, &expr->bits);
    return expr->kind == EXPR_SWIZZLE ? lower_swizzle(l, expr) : lower_computed(l, expr);
}

static bool is_sequence(const glsl_expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->op == TOKEN_COMMA;
}

static void lower_sequence(glsl_lowering *l, const glsl_expr *expr)
{
    const glsl_expr *step = expr;
    while (is_sequence(step->operands[0]))
        step = step->operands[0];
    glsl_lower_effects(l, step->operands[0]);
    for (; step != expr; step = step->outer)
        glsl_lower_effects(l, step->operands[1]);
    glsl_lower_effects(l, expr->operands[1]);
}

void glsl_lower_effects(glsl_lowering *l, const glsl_expr *expr)
{
    if (!(expr->traits & TRAIT_EFFECTS))
        return;

    if (expr->kind == EXPR_ASSIGN && expr->op == TOKEN_ASSIGN && glsl_fits_operand(expr->type)) {
        glsl_operand value;
        lower_plain_assignment(l, expr, &value);
    } else if (is_sequence(expr)) {
        lower_sequence(l, expr);
    } else if (expr->kind == EXPR_PRINT) {
        glsl_lower_print(l, expr);
    } else if (expr->kind == EXPR_SELECT) {
        ir_value condition = glsl_lower_value(l, expr->operands[0]);
        ir_construct *branch = ir_begin_if(builder_for(l, expr), condition);
        glsl_lower_effects(l, expr->operands[1]);
        ir_enter_else(&l->b, branch);
        glsl_lower_effects(l, expr->operands[2]);
        ir_leave(&l->b, branch);
    } else if (expr->kind == EXPR_CONSTRUCT) {
        for (uint32_t i = 0; i < expr->count; i++)
            glsl_lower_effects(l, expr->operands[i]);
    } else if (expr->kind == EXPR_BUILTIN ||
               (expr->kind != EXPR_CALL && glsl_fits_operand(expr->type))) {
        glsl_lower_operand(l, expr);
    } else {
        glsl_lower_ref(l, expr);
    }
}
