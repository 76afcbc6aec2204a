/* Statements. The IR has only `if` and an endless loop, and its jumps leave the innermost loop. */
#include "front/glsl/lower/lower.h"

static void lower_list(glsl_lowering *l, const glsl_statement *statement);
static void lower_statement(glsl_lowering *l, const glsl_statement *statement);

static ir_builder *builder_at(glsl_lowering *l, const glsl_statement *statement)
{
    l->b.loc = statement->loc;
    l->b.flags = l->exactness;
    return &l->b;
}

static void lower_initializer(glsl_lowering *l, const glsl_statement *statement)
{
    if (glsl_fits_operand(statement->variable->type)) {
        glsl_operand value;
        lower_parts(l, statement->expr, &value);
        builder_at(l, statement);
        glsl_bind_variable(l, statement->variable, &value);
    } else {
        glsl_lower_into(l, glsl_variable_ref(l, statement->variable), statement->expr);
    }
}

static void lower_if(glsl_lowering *l, const glsl_statement *statement)
{
    /* What a constant rules out may call a function that has no body. */
    ir_value condition = glsl_is_constant(statement->expr)
                             ? ir_bool(&l->b, *glsl_evaluate(&l->evaluator, statement->expr))
                             : glsl_lower_value(l, statement->expr);
    ir_builder *b = builder_at(l, statement);
    if (statement->body && statement->body->kind == STATEMENT_DISCARD && !statement->body->next &&
        !statement->otherwise && l->folds) {
        ir_discard(builder_at(l, statement->body), condition);
        return;
    }

    ir_construct *branch = ir_begin_if(b, condition);
    branch->hint = (ir_hint)statement->hint;
    bool is_known = ir_is_constant(condition);
    if (!is_known || ir_constant_bits(condition, 0))
        lower_list(l, statement->body);
    ir_enter_else(b, branch);
    if (!is_known || !ir_constant_bits(condition, 0))
        lower_list(l, statement->otherwise);
    ir_leave(b, branch);
}

static void break_unless(glsl_lowering *l, const glsl_expr *condition, ir_construct *loop)
{
    ir_value goes_on = glsl_lower_value(l, condition);
    ir_builder *b = builder_for(l, condition);
    ir_construct *branch = ir_begin_if(b, goes_on);
    ir_enter_else(b, branch);
    ir_jump(b, OP_break, loop);
    ir_leave(b, branch);
}

/* What comes between one trip and the next. Each `continue` has its own copy. */
static void lower_loop_tail(glsl_lowering *l, const glsl_jump_scope *scope)
{
    const glsl_statement *loop = scope->statement;
    if (loop->kind == STATEMENT_DO)
        break_unless(l, loop->expr, scope->loop);
    else if (loop->step)
        glsl_lower_effects(l, loop->step);
}

static void lower_loop(glsl_lowering *l, const glsl_statement *statement)
{
    glsl_jump_scope scope = {statement, ir_begin_loop(builder_at(l, statement)), IR_NONE, l->jumps};
    scope.loop->hint = (ir_hint)statement->hint;
    l->jumps = &scope;
    if (statement->kind == STATEMENT_WHILE && statement->expr)
        break_unless(l, statement->expr, scope.loop);
    lower_list(l, statement->body);
    lower_loop_tail(l, &scope);
    l->jumps = scope.outer;
    ir_leave(&l->b, scope.loop);
}

static void lower_continue(glsl_lowering *l)
{
    const glsl_jump_scope *scope = l->jumps;
    if (scope->wants_continue.def) {
        ir_store(&l->b, scope->wants_continue, ir_bool(&l->b, true));
        ir_jump(&l->b, OP_break, scope->loop);
    } else {
        lower_loop_tail(l, scope);
        ir_jump(&l->b, OP_continue, scope->loop);
    }
}

static ir_value either(ir_builder *b, ir_value x, ir_value y)
{
    return x.def ? ir_binary(b, OP_ior, x, y) : y;
}

static ir_value matches_label(glsl_lowering *l, const glsl_statement *selection,
                              const glsl_statement *label, ir_value selector)
{
    ir_builder *b = builder_at(l, label);
    if (label->expr)
        return ir_binary(b, OP_ieq, selector, glsl_lower_value(l, label->expr));

    ir_value any = IR_NONE;
    for (const glsl_statement *other = selection->body; other; other = other->next) {
        if (other->kind == STATEMENT_CASE && other->expr)
            any = either(b, any, matches_label(l, selection, other, selector));
    }
    return any.def ? ir_unary(b, OP_inot, any) : ir_bool(b, true);
}

static bool is_jump(const glsl_statement *statement)
{
    return statement->kind >= STATEMENT_BREAK && statement->kind <= STATEMENT_RETURN;
}

/* Each case is an `if`, entered by its labels or by falling from the one before. */
static void lower_cases(glsl_lowering *l, const glsl_statement *selection, ir_value selector)
{
    ir_value is_entered = IR_NONE;
    for (const glsl_statement *statement = selection->body; statement;) {
        for (; statement && statement->kind == STATEMENT_CASE; statement = statement->next)
            is_entered =
                either(&l->b, is_entered, matches_label(l, selection, statement, selector));

        ir_construct *branch = ir_begin_if(&l->b, is_entered);
        for (; statement && statement->kind != STATEMENT_CASE; statement = statement->next) {
            if (is_entered.def && statement->kind != STATEMENT_BREAK)
                lower_statement(l, statement);
            if (is_jump(statement))
                is_entered = IR_NONE;
        }
        ir_leave(&l->b, branch);
    }
}

/* A break from within a statement needs a loop to leave, which runs once. */
static void lower_switch(glsl_lowering *l, const glsl_statement *statement)
{
    ir_value selector = glsl_lower_value(l, statement->expr);
    ir_builder *b = builder_at(l, statement);
    if (statement->inner_breaks == 0) {
        lower_cases(l, statement, selector);
        return;
    }

    glsl_jump_scope scope = {.statement = statement, .outer = l->jumps};
    if (statement->has_continue) {
        scope.wants_continue = glsl_temporary(l, ir_scalar_type(IR_BOOL), "continues");
        ir_store(b, scope.wants_continue, ir_bool(b, false));
    }
    scope.loop = ir_begin_loop(b);
    l->jumps = &scope;
    lower_cases(l, statement, selector);
    ir_jump(builder_at(l, statement), OP_break, scope.loop);
    l->jumps = scope.outer;
    ir_leave(b, scope.loop);

    if (statement->has_continue) {
        ir_construct *branch = ir_begin_if(b, ir_load(b, scope.wants_continue));
        lower_continue(l);
        ir_leave(b, branch);
    }
}

static void lower_statement(glsl_lowering *l, const glsl_statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_EXPRESSION:
        glsl_lower_effects(l, statement->expr);
        break;
    case STATEMENT_INITIALIZE:
        lower_initializer(l, statement);
        break;
    case STATEMENT_IF:
        lower_if(l, statement);
        break;
    case STATEMENT_WHILE:
    case STATEMENT_DO:
        lower_loop(l, statement);
        break;
    case STATEMENT_SWITCH:
        lower_switch(l, statement);
        break;
    case STATEMENT_BREAK:
        ir_jump(builder_at(l, statement), OP_break, l->jumps->loop);
        break;
    case STATEMENT_CONTINUE:
        builder_at(l, statement);
        lower_continue(l);
        break;
    case STATEMENT_RETURN:
        if (statement->expr)
            glsl_lower_into(l, l->result, statement->expr);

        /* At the very end of a function, it goes without saying. */
        if (l->b.cursor != &l->b.function->end)
            ir_return(builder_at(l, statement));
        break;
    default:
        ir_discard(builder_at(l, statement), ir_bool(&l->b, true));
        break;
    }
    glsl_check_size(l);
}

/* What follows a jump in its list never runs. */
static void lower_list(glsl_lowering *l, const glsl_statement *statement)
{
    for (; statement; statement = is_jump(statement) ? NULL : statement->next)
        lower_statement(l, statement);
}

void glsl_lower_body(glsl_lowering *l, const glsl_function *function)
{
    l->exactness = function->is_exact ? IR_EXACT : 0;
    lower_list(l, function->body);
}
