/* Arrays whose sizes depend on specialisation constants (GL_KHR_vulkan_glsl). Such a size is built
 * as IR in the evaluator's shader, where each of the constants is a variable, and its formula is
 * read off from there. */
#include "ir/formula.h"

#include "front/glsl/parse/parser.h"

/* Each of these gives an operand without parts for what no formula can follow. */
static glsl_operand follow(glsl_parser *p, const glsl_expr *expr);

static glsl_operand follow_variable(glsl_parser *p, ir_builder *b, glsl_variable *variable)
{
    if (!variable->derivation && variable->mode == IR_MODE_SPECIALIZATION) {
        ir_variable *twin =
            ir_add_variable(b->shader, IR_MODE_SPECIALIZATION, variable->type, variable->name);
        twin->qualifiers = variable->qualifiers;
        twin->initializer = variable->value;
        glsl_operand loaded = {{ir_load(b, ir_variable_ref(twin))}};
        variable->derivation = arena_copy(p->memory, &loaded, sizeof loaded);
    }
    return variable->derivation ? *variable->derivation : (glsl_operand){0};
}

static glsl_operand follow_chain(glsl_parser *p, ir_builder *b, const glsl_expr *expr)
{
    const glsl_expr *step = glsl_chain_start(expr);
    glsl_operand value = follow(p, step->operands[0]);
    for (;; step = step->outer) {
        glsl_operand right = follow(p, step->operands[1]);
        if (!value.parts[0].def || !right.parts[0].def || step->op == TOKEN_COMMA)
            return (glsl_operand){0};
        value = glsl_apply_binary(b, step->op, step->operands[0]->type, &value,
                                  step->operands[1]->type, &right);
        if (step == expr)
            return value;
    }
}

static glsl_operand follow_operation(glsl_parser *p, ir_builder *b, const glsl_expr *expr)
{
    glsl_operand x[GLSL_MAX_NUMERIC_OPERANDS] = {0};
    for (uint32_t i = 0; i < expr->count; i++) {
        x[i] = follow(p, expr->operands[i]);
        if (!x[i].parts[0].def)
            return x[i];
    }
    switch (expr->kind) {
    case EXPR_SELECT:
        return (glsl_operand){{ir_select(b, x[0].parts[0], x[1].parts[0], x[2].parts[0])}};
    case EXPR_INDEX:
        return (glsl_operand){{ir_extract_lane(b, x[0].parts[0], x[1].parts[0])}};
    case EXPR_BUILTIN:
        return glsl_emit_builtin(b, expr->overload, x);
    default:
        return glsl_apply(b, expr, x);
    }
}

static glsl_operand follow(glsl_parser *p, const glsl_expr *expr)
{
    ir_builder *b = glsl_evaluator_builder(&p->evaluator, expr->loc);
    if (!ir_type_is_value(expr->type))
        return (glsl_operand){0};
    if (glsl_is_constant(expr))
        return glsl_constant_operand(b->shader, expr->type, glsl_evaluate(&p->evaluator, expr));
    if (expr->kind == EXPR_VARIABLE)
        return follow_variable(p, b, expr->variable);
    return expr->kind == EXPR_BINARY ? follow_chain(p, b, expr) : follow_operation(p, b, expr);
}

void glsl_derive(glsl_parser *p, glsl_variable *constant, const glsl_expr *value)
{
    glsl_operand derived = follow(p, value);
    constant->derivation = arena_copy(p->memory, &derived, sizeof derived);
}

const ir_type *glsl_specialize_length(glsl_parser *p, const ir_type *array, glsl_expr *size)
{
    size = glsl_new_expr(p, EXPR_CONSTRUCT, ir_scalar_type(IR_INT), size->loc, &size, 1);
    ir_value length = follow(p, size).parts[0];
    const ir_formula *formula = length.def ? ir_formula_of(p->memory, length) : NULL;
    if (!formula) {
        warning_at(p->ctx, size->loc,
                   "this array keeps the size %u when it is specialised; only a short formula of "
                   "integers and booleans can follow the constants",
                   array->length);
        return array;
    }
    if (formula->op == OP_constant)
        return array;

    ir_type *specialized = arena_copy(p->memory, array, sizeof *array);
    ir_set_formula(specialized, formula);
    *map_insert(p->memory, &p->sizing_numbers, pointer_key(formula)) = p->specialized_sizes.count;
    VEC_PUSH(p->memory, &p->specialized_sizes, size);
    return specialized;
}

glsl_expr *glsl_specialized_length(glsl_parser *p, const ir_type *array, source_loc loc)
{
    glsl_expr *size =
        p->specialized_sizes.items[map_get(&p->sizing_numbers, pointer_key(array->formula))];
    return glsl_new_expr(p, EXPR_CONSTRUCT, size->type, loc, &size, 1);
}
