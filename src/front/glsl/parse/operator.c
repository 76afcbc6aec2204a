/* The types that operators take and give (GLSL 4.60, sections 5.8 and 5.9). */
#include "front/glsl/parse/parser.h"

static bool is_arithmetic(const ir_type *type)
{
    return type->base > IR_BOOL && type->base <= IR_DOUBLE;
}

static void require_integer_operators(glsl_parser *p, glsl_token_kind op, source_loc loc)
{
    if (!has_feature(p, FEATURE_INTEGER_OPERATORS)) {
        glsl_needs(p, FEATURE_INTEGER_OPERATORS, loc,
                   arena_printf(p->memory, "the operator '%s'", glsl_token_kind_text(op)));
    }
}

void glsl_check_condition(glsl_parser *p, const glsl_expr *condition, const char *owner)
{
    if (is_error(condition) || is_scalar(condition->type, IR_BOOL))
        return;

    const char *advice = condition->type->base == IR_BOOL ? "; use any() or all()" : "";
    if (condition->kind == EXPR_ASSIGN && condition->op == TOKEN_ASSIGN)
        advice = "; did you mean '=='?";
    glsl_error(p, condition->loc, "the condition of '%s' must be a bool, not '%s'%s", owner,
               type_name(p, condition->type), advice);
}

bool glsl_check_aggregate(glsl_parser *p, const glsl_expr *expr, const char *verb)
{
    const ir_type *type = expr->type;
    if (type->base == IR_VOID)
        glsl_error(p, expr->loc, "'void' has no value, so it cannot be %s", verb);
    else if (type->holds_opaque)
        glsl_error(p, expr->loc, "'%s' %s opaque, so it cannot be %s", type_name(p, type),
                   ir_type_is_opaque(type) ? "is" : "holds something", verb);
    else if (ir_type_without_arrays(type)->is_block)
        glsl_error(p, expr->loc, "a block cannot be %s as a whole", verb);
    else if (glsl_is_unsized(type))
        glsl_error(p, expr->loc, "an array without a size cannot be %s", verb);
    else
        return type->base != IR_ARRAY || glsl_needs(p, FEATURE_FIRST_CLASS_ARRAYS, expr->loc, NULL);
    return false;
}

glsl_expr *glsl_unary(glsl_parser *p, glsl_token_kind op, glsl_expr *operand, source_loc loc)
{
    if (is_error(operand))
        return operand;

    const ir_type *type = operand->type;
    const char *wanted = NULL;
    if (op == TOKEN_BANG) {
        wanted = is_scalar(type, IR_BOOL) ? NULL : "a bool";
    } else if (op == TOKEN_TILDE) {
        require_integer_operators(p, op, loc);
        wanted = glsl_is_integer(type->base) ? NULL : "an integer";
    } else if (!is_arithmetic(type)) {
        wanted = "a number, vector or matrix";
    }
    if (wanted) {
        return glsl_error(p, loc, "'%s' needs %s, not '%s'%s", glsl_token_kind_text(op), wanted,
                          type_name(p, type),
                          op == TOKEN_BANG && type->base == IR_BOOL ? "; use not()" : "");
    }

    glsl_expr *expr = glsl_new_expr(p, EXPR_UNARY, type, loc, &operand, 1);
    expr->op = (uint8_t)op;
    return expr;
}

/* The operands of a binary operator, which a rule may convert; and why it refuses them. */
typedef struct operation {
    glsl_token_kind op;
    glsl_expr *operands[2];
    const char *fault;
} operation;

static const ir_type *refuse(operation *o, const char *fault)
{
    o->fault = fault;
    return NULL;
}

static const ir_type *product_type(operation *o, const ir_type *left, const ir_type *right)
{
    unsigned left_width = ir_type_is_matrix(left) ? left->columns : left->lanes;
    if (left_width != right->lanes)
        return refuse(o, "the left needs as many columns as the right has rows");
    if (!ir_type_is_matrix(left))
        return ir_vector_type(left->base, right->columns);
    return ir_matrix_type(left->base, right->columns, left->lanes);
}

static const ir_type *arithmetic_type(glsl_parser *p, operation *o)
{
    if (!is_arithmetic(o->operands[0]->type) || !is_arithmetic(o->operands[1]->type))
        return refuse(o, "it needs numbers, vectors or matrices");
    if (o->operands[0]->type->base != o->operands[1]->type->base &&
        !glsl_unify_bases(p, &o->operands[0], &o->operands[1]))
        return refuse(o, "neither converts to the other");

    const ir_type *left = o->operands[0]->type;
    const ir_type *right = o->operands[1]->type;
    if (right->scalars == 1)
        return left;
    if (left->scalars == 1)
        return right;
    if (o->op == TOKEN_STAR && (ir_type_is_matrix(left) || ir_type_is_matrix(right)))
        return product_type(o, left, right);
    return left == right ? left : refuse(o, "their sizes differ");
}

static const ir_type *integer_type(glsl_parser *p, operation *o)
{
    const ir_type *left = o->operands[0]->type;
    const ir_type *right = o->operands[1]->type;
    if (left->base == IR_BOOL && o->op >= TOKEN_AMPERSAND)
        return refuse(o, "it needs integers; for bools use &&, || and ^^");
    if (!glsl_is_integer(left->base) || !glsl_is_integer(right->base))
        return refuse(o, o->op == TOKEN_PERCENT ? "it needs integers; use mod() for floats"
                                                : "it needs integers");
    if (o->op != TOKEN_SHIFT_LEFT && o->op != TOKEN_SHIFT_RIGHT)
        return arithmetic_type(p, o);
    if (right->lanes != 1 && right->lanes != left->lanes)
        return refuse(o, "the count must be a scalar, or of the same size");
    return left;
}

static const ir_type *relation_type(glsl_parser *p, operation *o)
{
    const ir_type *type = arithmetic_type(p, o);
    if (!type)
        return NULL;
    if (type->scalars > 1)
        return refuse(o, "it needs scalars; for vectors use lessThan() and its kin");
    return ir_scalar_type(IR_BOOL);
}

/* Gives two values one type, if either converts to the other's. */
static bool unify(glsl_parser *p, glsl_expr *pair[2])
{
    for (unsigned i = 0; i < 2; i++) {
        glsl_expr *converted = glsl_try_convert(p, pair[i], pair[1 - i]->type);
        if (converted) {
            pair[i] = converted;
            return true;
        }
    }
    return false;
}

static const ir_type *equality_type(glsl_parser *p, operation *o)
{
    if (!check_whole(p, o->operands[0], "compared") || !check_whole(p, o->operands[1], "compared"))
        return NULL;
    return unify(p, o->operands) ? ir_scalar_type(IR_BOOL) : refuse(o, "their types differ");
}

static const ir_type *logical_type(operation *o)
{
    if (!is_scalar(o->operands[0]->type, IR_BOOL) || !is_scalar(o->operands[1]->type, IR_BOOL))
        return refuse(o, "it needs two bools");
    return ir_scalar_type(IR_BOOL);
}

static const ir_type *pointer_step_type(glsl_parser *p, operation *o)
{
    const ir_type *pointer = o->operands[0]->type;
    if (!is_integer_scalar(o->operands[1]->type))
        return refuse(o, "a buffer reference moves by an integer");
    o->operands[1] = glsl_pointer_offset(p, pointer, o->operands[1]);
    return is_error(o->operands[1]) ? NULL : pointer;
}

static const ir_type *operation_type(glsl_parser *p, operation *o, source_loc loc)
{
    if (o->op == TOKEN_COMMA)
        return o->operands[1]->type;
    if (o->op <= TOKEN_MINUS && o->operands[0]->type->base == IR_POINTER)
        return pointer_step_type(p, o);
    if (o->op <= TOKEN_SLASH)
        return arithmetic_type(p, o);
    if (o->op <= TOKEN_CARET) {
        require_integer_operators(p, o->op, loc);
        return integer_type(p, o);
    }
    if (o->op <= TOKEN_GREATER_EQUAL)
        return relation_type(p, o);
    return o->op <= TOKEN_NOT_EQUAL ? equality_type(p, o) : logical_type(o);
}

COLD static void report_operation(glsl_parser *p, const operation *o, const glsl_expr *left,
                                  const glsl_expr *right, source_loc loc)
{
    glsl_error(p, loc, "cannot apply '%s' to '%s' and '%s': %s", glsl_token_kind_text(o->op),
               type_name(p, left->type), type_name(p, right->type), o->fault);
    glsl_explain_conversion(p, left, right->type);
    glsl_explain_conversion(p, right, left->type);
}

/* Null after an error. */
static const ir_type *check_operation(glsl_parser *p, operation *o, source_loc loc)
{
    const glsl_expr *left = o->operands[0];
    const glsl_expr *right = o->operands[1];
    if (is_error(left) || is_error(right))
        return NULL;

    const ir_type *type = operation_type(p, o, loc);
    if (o->fault)
        report_operation(p, o, left, right, loc);
    return type;
}

static inline glsl_expr *new_binary(glsl_parser *p, glsl_token_kind op, const ir_type *type,
                                    glsl_expr *left, glsl_expr *right, source_loc loc)
{
    glsl_expr *expr = glsl_new_expr(p, EXPR_BINARY, type, loc, (glsl_expr *[]){left, right}, 2);
    expr->op = (uint8_t)op;
    if (left->kind == EXPR_BINARY)
        left->outer = expr;
    return expr;
}

__attribute__((noinline)) static glsl_expr *
check_binary(glsl_parser *p, glsl_token_kind op, glsl_expr *left, glsl_expr *right, source_loc loc)
{
    if (op == TOKEN_MINUS && left->type->base == IR_POINTER && left->type == right->type)
        return glsl_pointer_difference(p, left, right, loc);

    operation o = {.op = op, .operands = {left, right}};
    const ir_type *type = check_operation(p, &o, loc);
    if (!type)
        return glsl_error_expr(p, loc);

    glsl_expr *expr = new_binary(p, op, type, o.operands[0], o.operands[1], loc);
    if (op == TOKEN_COMMA) {
        expr->traits |= TRAIT_SEQUENCE;
        expr->precision = right->precision;
    } else if (op == TOKEN_SHIFT_LEFT || op == TOKEN_SHIFT_RIGHT) {
        expr->precision = left->precision;
    } else if (!glsl_fits_operand(left->type)) {
        expr->weight = GLSL_MAX_WEIGHT;
    }
    return expr;
}

/* The commonest operations are + - * / on floats, of one type or with a scalar. Null for others. */
static const ir_type *plain_float_type(glsl_token_kind op, const ir_type *left,
                                       const ir_type *right)
{
    if (op < TOKEN_PLUS || op > TOKEN_SLASH || left->base != IR_FLOAT || right->base != IR_FLOAT)
        return NULL;
    if (right->scalars == 1 || (left == right && !ir_type_is_matrix(left)))
        return left;
    return left->scalars == 1 ? right : NULL;
}

glsl_expr *glsl_binary(glsl_parser *p, glsl_token_kind op, glsl_expr *left, glsl_expr *right,
                       source_loc loc)
{
    const ir_type *type = plain_float_type(op, left->type, right->type);
    return type ? new_binary(p, op, type, left, right, loc) : check_binary(p, op, left, right, loc);
}

glsl_expr *glsl_select(glsl_parser *p, glsl_expr *condition, glsl_expr *yes, glsl_expr *no,
                       source_loc loc)
{
    glsl_check_condition(p, condition, "?:");
    if (!is_scalar(condition->type, IR_BOOL) || is_error(yes) || is_error(no))
        return glsl_error_expr(p, loc);

    glsl_expr *operands[] = {condition, yes, no};
    if (!unify(p, operands + 1)) {
        glsl_expr *error =
            glsl_error(p, loc, "the two values of '?:' differ in type: '%s' and '%s'",
                       type_name(p, yes->type), type_name(p, no->type));
        glsl_explain_conversion(p, yes, no->type);
        glsl_explain_conversion(p, no, yes->type);
        return error;
    }
    if (yes->type != &ir_void_type && !check_whole(p, yes, "chosen with '?:'"))
        return glsl_error_expr(p, loc);

    glsl_expr *expr = glsl_new_expr(p, EXPR_SELECT, operands[1]->type, loc, operands, 3);
    expr->precision = MAX(yes->precision, no->precision);
    return expr;
}

static inline glsl_expr *new_assignment(glsl_parser *p, glsl_expr_kind kind, glsl_token_kind op,
                                        glsl_expr *target, glsl_expr *value, source_loc loc)
{
    glsl_expr *expr = glsl_new_expr(p, kind, target->type, loc, (glsl_expr *[]){target, value}, 2);
    expr->op = (uint8_t)op;
    expr->traits |= TRAIT_VARIES | TRAIT_EFFECTS;
    return expr;
}

__attribute__((noinline)) static glsl_expr *assign_result(glsl_parser *p, glsl_token_kind op,
                                                          glsl_expr *target, glsl_expr *value,
                                                          source_loc loc)
{
    operation o = {.op = op, .operands = {target, value}};
    const ir_type *type = check_operation(p, &o, loc);
    if (!type)
        return glsl_error_expr(p, loc);
    if (type != target->type) {
        return glsl_error(p, loc, "'%s=' gives '%s' here, which cannot be stored in '%s'",
                          glsl_token_kind_text(op), type_name(p, type), type_name(p, target->type));
    }
    return new_assignment(p, EXPR_ASSIGN, op, target, o.operands[1], loc);
}

glsl_expr *glsl_assign(glsl_parser *p, glsl_token_kind op, glsl_expr *target, glsl_expr *value,
                       source_loc loc)
{
    if (is_error(target) || !glsl_check_writable(p, target, op != TOKEN_ASSIGN) || is_error(value))
        return glsl_error_expr(p, loc);
    if (op != TOKEN_ASSIGN)
        return assign_result(p, op, target, value, loc);
    if (!check_whole(p, target, "assigned"))
        return glsl_error_expr(p, loc);
    if (value->type != target->type)
        value = glsl_convert(p, value, target->type, "assignment");
    return is_error(value) ? value : new_assignment(p, EXPR_ASSIGN, op, target, value, loc);
}

glsl_expr *glsl_increment(glsl_parser *p, glsl_expr_kind kind, glsl_token_kind op,
                          glsl_expr *target, source_loc loc)
{
    if (is_error(target))
        return target;
    if (!is_arithmetic(target->type)) {
        return glsl_error(p, loc, "'%s' needs a number, vector or matrix, not '%s'",
                          glsl_token_kind_text(op), type_name(p, target->type));
    }
    if (!glsl_check_writable(p, target, true))
        return glsl_error_expr(p, loc);

    ir_base base = target->type->base;
    uint64_t one = glsl_is_float(base) ? ir_encode_float(ir_base_kind(base), 1) : 1;
    return new_assignment(p, kind, op == TOKEN_INCREMENT ? TOKEN_PLUS : TOKEN_MINUS, target,
                          glsl_literal(p, base, one, loc), loc);
}
