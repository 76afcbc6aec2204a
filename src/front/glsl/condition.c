/* #if and its kin, and the integer expressions that they test. */
#include "front/glsl/preprocessor.h"

typedef struct evaluator {
    glsl_preprocessor *pp;
    prep_lexeme next;
    bool is_dead; /* in an operand that '&&' or '||' does not evaluate */
    bool has_failed;
} evaluator;

static void advance(evaluator *e)
{
    e->next = prep_next_expanded(e->pp);
}

static int64_t fail_expecting(evaluator *e, const char *expected)
{
    if (!e->has_failed)
        error_at(e->pp->ctx, e->next.loc, "expected %s in the directive, but found %s", expected,
                 prep_describe(e->pp, e->next));
    e->has_failed = true;
    return 0;
}

static int64_t evaluate_defined(evaluator *e)
{
    e->next = prep_next_written(e->pp);
    bool is_enclosed = e->next.kind == TOKEN_LEFT_PAREN;
    if (is_enclosed)
        e->next = prep_next_written(e->pp);
    if (e->next.kind != LEXEME_NAME)
        return fail_expecting(e, "a macro's name after 'defined'");

    bool is_defined = prep_word_of(e->pp, e->next)->macro != NULL;
    if (is_enclosed) {
        e->next = prep_next_written(e->pp);
        if (e->next.kind != TOKEN_RIGHT_PAREN)
            return fail_expecting(e, "')'");
    }
    advance(e);
    return is_defined;
}

static int64_t evaluate_name(evaluator *e)
{
    if (prep_is_name(e->pp, e->next, "defined"))
        return evaluate_defined(e);

    /* GLSL ES 1.00 and 3.00, section 3.4. */
    if (e->pp->dialect->is_es && !e->is_dead) {
        error_at(e->pp->ctx, e->next.loc, "'%s' is not a macro, and GLSL ES does not take it as 0",
                 prep_spelling(e->pp, e->next));
    }
    advance(e);
    return 0;
}

static int64_t evaluate_binary(evaluator *e, unsigned weakest);

static int64_t evaluate_operand(evaluator *e)
{
    prep_lexeme first = e->next;
    uint64_t value = 0;
    if (first.kind == LEXEME_NAME)
        return evaluate_name(e);
    if (first.kind == LEXEME_NUMBER) {
        e->has_failed |= !prep_convert_integer(e->pp, first, &value);
        advance(e);
        return (int64_t)value;
    }
    if (first.kind != TOKEN_LEFT_PAREN && first.kind != TOKEN_PLUS && first.kind != TOKEN_MINUS &&
        first.kind != TOKEN_TILDE && first.kind != TOKEN_BANG)
        return fail_expecting(e, "an integer");

    prep_nest(e->pp, first.loc);
    advance(e);
    value =
        (uint64_t)(first.kind == TOKEN_LEFT_PAREN ? evaluate_binary(e, 1) : evaluate_operand(e));
    e->pp->depth--;
    switch (first.kind) {
    case TOKEN_LEFT_PAREN:
        if (e->next.kind != TOKEN_RIGHT_PAREN)
            return fail_expecting(e, "')'");
        advance(e);
        return (int64_t)value;
    case TOKEN_MINUS:
        return (int64_t)(0 - value);
    case TOKEN_TILDE:
        return (int64_t)~value;
    case TOKEN_BANG:
        return value == 0;
    default:
        return (int64_t)value;
    }
}

/* 0 for what is not a binary operator. */
static unsigned precedence_of(prep_lexeme lexeme)
{
    static const uint8_t precedences[TOKEN_KIND_COUNT] = {
        [TOKEN_OR] = 1,          [TOKEN_AND] = 2,           [TOKEN_BAR] = 3,
        [TOKEN_CARET] = 4,       [TOKEN_AMPERSAND] = 5,     [TOKEN_EQUAL] = 6,
        [TOKEN_NOT_EQUAL] = 6,   [TOKEN_LESS] = 7,          [TOKEN_GREATER] = 7,
        [TOKEN_LESS_EQUAL] = 7,  [TOKEN_GREATER_EQUAL] = 7, [TOKEN_SHIFT_LEFT] = 8,
        [TOKEN_SHIFT_RIGHT] = 8, [TOKEN_PLUS] = 9,          [TOKEN_MINUS] = 9,
        [TOKEN_STAR] = 10,       [TOKEN_SLASH] = 10,        [TOKEN_PERCENT] = 10,
    };
    return lexeme.kind < TOKEN_KIND_COUNT ? precedences[lexeme.kind] : 0;
}

static int64_t divide(evaluator *e, prep_lexeme op, int64_t left, int64_t right)
{
    if (right == 0) {
        if (!e->is_dead && !e->has_failed)
            error_at(e->pp->ctx, op.loc, "the directive divides by zero");
        return 0;
    }
    if (right == -1)
        return op.kind == TOKEN_SLASH ? (int64_t)(0 - (uint64_t)left) : 0;
    return op.kind == TOKEN_SLASH ? left / right : left % right;
}

/* Arithmetic wraps. */
static int64_t apply(evaluator *e, prep_lexeme op, int64_t left, int64_t right)
{
    uint64_t x = (uint64_t)left;
    uint64_t y = (uint64_t)right;
    switch (op.kind) {
    case TOKEN_OR:
        return left || right;
    case TOKEN_AND:
        return left && right;
    case TOKEN_BAR:
        return left | right;
    case TOKEN_CARET:
        return left ^ right;
    case TOKEN_AMPERSAND:
        return left & right;
    case TOKEN_EQUAL:
        return left == right;
    case TOKEN_NOT_EQUAL:
        return left != right;
    case TOKEN_LESS:
        return left < right;
    case TOKEN_GREATER:
        return left > right;
    case TOKEN_LESS_EQUAL:
        return left <= right;
    case TOKEN_GREATER_EQUAL:
        return left >= right;
    case TOKEN_SHIFT_LEFT:
        return (int64_t)(x << y % 64);
    case TOKEN_SHIFT_RIGHT:
        return (int64_t)(left < 0 ? ~(~x >> y % 64) : x >> y % 64);
    case TOKEN_PLUS:
        return (int64_t)(x + y);
    case TOKEN_MINUS:
        return (int64_t)(x - y);
    case TOKEN_STAR:
        return (int64_t)(x * y);
    default:
        return divide(e, op, left, right);
    }
}

static int64_t evaluate_binary(evaluator *e, unsigned weakest)
{
    int64_t left = evaluate_operand(e);
    while (!e->has_failed && precedence_of(e->next) >= weakest) {
        prep_lexeme op = e->next;
        bool was_dead = e->is_dead;
        e->is_dead |= op.kind == (left != 0 ? TOKEN_OR : TOKEN_AND);
        advance(e);
        int64_t right = evaluate_binary(e, precedence_of(op) + 1);
        e->is_dead = was_dead;
        left = apply(e, op, left, right);
    }
    return left;
}

bool prep_evaluate(glsl_preprocessor *pp, prep_lexeme *next, int64_t *value)
{
    evaluator e = {.pp = pp, .next = *next};
    *value = evaluate_binary(&e, 1);
    *next = e.next;
    return !e.has_failed;
}

static bool test_expression(glsl_preprocessor *pp)
{
    evaluator e = {.pp = pp, .next = prep_next_expanded(pp)};
    bool is_true = evaluate_binary(&e, 1) != 0;
    if (e.next.kind != TOKEN_END)
        fail_expecting(&e, "an operator");

    /* Reading on closes the expansions that are open. */
    while (e.next.kind != TOKEN_END)
        e.next = prep_next_written(pp);
    return is_true && !e.has_failed;
}

static bool test_defined(glsl_preprocessor *pp, const char *directive)
{
    prep_lexeme name = prep_lex(pp);
    if (name.kind != LEXEME_NAME) {
        error_at(pp->ctx, name.loc, "expected a macro's name after #%s, but found %s", directive,
                 prep_describe(pp, name));
        return false;
    }
    prep_expect_line_end(pp, directive);
    return prep_word_of(pp, name)->macro != NULL;
}

typedef enum conditional {
    CONDITIONAL_IF,
    CONDITIONAL_IFDEF,
    CONDITIONAL_IFNDEF,
    CONDITIONAL_ELIF,
    CONDITIONAL_ELSE,
    CONDITIONAL_ENDIF,
    NOT_CONDITIONAL,
} conditional;

static const char conditional_names[NOT_CONDITIONAL][8] = {"if",   "ifdef", "ifndef",
                                                           "elif", "else",  "endif"};

static conditional find_conditional(const glsl_preprocessor *pp, prep_lexeme name)
{
    if (name.kind != LEXEME_NAME)
        return NOT_CONDITIONAL;
    const char *spelling = prep_word_of(pp, name)->spelling;
    unsigned found = 0;
    while (found < NOT_CONDITIONAL &&
           memcmp(spelling, conditional_names[found], sizeof *conditional_names) != 0)
        found++;
    return (conditional)found;
}

/* Obeys #elif, #else or #endif. Returns whether the text after it is read. */
static bool continue_condition(glsl_preprocessor *pp, conditional directive, source_loc loc)
{
    const char *name = conditional_names[directive];
    if (pp->conditions.count == pp->input.outer_conditions) {
        error_at(pp->ctx, loc, "this #%s has no #if", name);
        return true;
    }
    if (directive != CONDITIONAL_ELIF)
        prep_expect_line_end(pp, name);
    if (directive == CONDITIONAL_ENDIF) {
        pp->conditions.count--;
        return true;
    }

    prep_condition *open = &VEC_LAST(&pp->conditions);
    if (open->has_else)
        error_at(pp->ctx, loc, "this #%s comes after the #else of its #if", name);
    open->has_else |= directive == CONDITIONAL_ELSE;
    if (open->was_taken)
        return false;
    open->was_taken = directive == CONDITIONAL_ELSE || test_expression(pp);
    return open->was_taken;
}

/* Skips text up to the directive that resumes it, without making lexemes of it. */
static void skip_groups(glsl_preprocessor *pp)
{
    uint32_t depth = 0;
    while (prep_skip_to_directive(pp) != NO_LOC) {
        prep_lexeme name = prep_lex(pp);
        conditional directive = find_conditional(pp, name);
        if (directive == NOT_CONDITIONAL)
            continue;
        if (directive <= CONDITIONAL_IFNDEF)
            depth++;
        else if (depth > 0)
            depth -= directive == CONDITIONAL_ENDIF;
        else if (continue_condition(pp, directive, name.loc))
            return;
    }
}

bool prep_obey_conditional(glsl_preprocessor *pp, prep_lexeme name)
{
    conditional directive = find_conditional(pp, name);
    if (directive == NOT_CONDITIONAL)
        return false;

    bool is_read;
    if (directive <= CONDITIONAL_IFNDEF) {
        is_read = directive == CONDITIONAL_IF ? test_expression(pp)
                                              : test_defined(pp, conditional_names[directive]) ==
                                                    (directive == CONDITIONAL_IFDEF);
        VEC_PUSH(pp->memory, &pp->conditions, (prep_condition){name.loc, is_read, false});
    } else {
        is_read = continue_condition(pp, directive, name.loc);
    }
    if (!is_read)
        skip_groups(pp);
    return true;
}
