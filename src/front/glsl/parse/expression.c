/* The grammar of expressions. Binary operators are read by precedence climbing. */
#include "front/glsl/parse/parser.h"

glsl_expr *glsl_literal(glsl_parser *p, ir_base base, uint64_t bits, source_loc loc)
{
    glsl_expr *expr = glsl_new_expr(p, EXPR_LITERAL, ir_scalar_type(base), loc, NULL, 0);
    expr->bits = bits;
    return expr;
}

bool glsl_constant_integer(glsl_parser *p, const glsl_expr *expr, const char *what, int64_t *value)
{
    if (is_error(expr))
        return false;
    if (!is_integer_scalar(expr->type)) {
        glsl_error(p, expr->loc, "%s must be an integer, not '%s'", what, type_name(p, expr->type));
        return false;
    }
    if (expr->traits & TRAIT_VARIES) {
        glsl_error(p, expr->loc, "%s must be a constant expression", what);
        return false;
    }
    uint64_t bits = *glsl_evaluate(&p->evaluator, expr);
    *value = glsl_is_unsigned(expr->type->base)
                 ? (int64_t)MIN(bits, (uint64_t)INT64_MAX)
                 : ir_decode_signed(ir_base_kind(expr->type->base), bits);
    return true;
}

/* arguments: '(' ['void' | assignment {',' assignment}] ')' */
uint32_t glsl_parse_arguments(glsl_parser *p)
{
    uint32_t count = 0;
    expect(p, TOKEN_LEFT_PAREN);
    if (is_at(p, TOKEN_TYPE) && p->token.type == &ir_void_type) {
        advance(p);
    } else if (!is_at(p, TOKEN_RIGHT_PAREN)) {
        do {
            glsl_expr *argument = glsl_parse_assignment(p);
            VEC_PUSH(p->memory, &p->operands, argument);
            count++;
        } while (accept(p, TOKEN_COMMA));
    }
    if (!accept(p, TOKEN_RIGHT_PAREN))
        glsl_syntax_error(p, "',' or ')'");
    return count;
}

glsl_expr **glsl_pop_operands(glsl_parser *p, uint32_t count)
{
    /* A call may add operands of its own. */
    VEC_RESERVE(p->memory, &p->operands, p->operands.count + GLSL_MAX_IMPLIED_ARGUMENTS);
    p->operands.count -= count;
    glsl_expr **operands = p->operands.items + p->operands.count;
    for (uint32_t i = 0; i < count; i++) {
        if (is_error(operands[i]))
            return NULL;
    }
    return operands;
}

static glsl_expr *parse_index(glsl_parser *p, glsl_expr *whole)
{
    source_loc loc = p->token.loc;
    advance(p);
    glsl_expr *index = glsl_parse_expression(p);
    expect(p, TOKEN_RIGHT_BRACKET);
    return glsl_index(p, whole, index, loc);
}

static glsl_expr *parse_method(glsl_parser *p, glsl_expr *whole, uint32_t name, source_loc loc)
{
    uint32_t count = glsl_parse_arguments(p);
    glsl_pop_operands(p, count);
    if (strcmp(spelling(p, name), "length") != 0)
        return glsl_error(p, loc, "unknown method '%s'; there is only length()", spelling(p, name));
    if (count > 0)
        return glsl_error(p, loc, "length() takes no arguments");
    return glsl_length(p, whole, loc);
}

static inline glsl_expr *parse_field(glsl_parser *p, glsl_expr *whole)
{
    uint32_t name;
    source_loc loc;
    advance(p);
    if (!expect_name(p, "the name of a member", &name, &loc))
        return glsl_error_expr(p, whole->loc);
    return is_at(p, TOKEN_LEFT_PAREN) ? parse_method(p, whole, name, loc)
                                      : glsl_field(p, whole, name, loc);
}

static glsl_expr *parse_subroutine_use(glsl_parser *p, glsl_variable *uniform, source_loc loc)
{
    glsl_expr *chooser = glsl_use_variable(p, uniform, loc);
    while (is_at(p, TOKEN_LEFT_BRACKET))
        chooser = parse_index(p, chooser);
    if (is_at(p, TOKEN_DOT) && chooser->type->base == IR_ARRAY)
        return parse_field(p, chooser);
    if (is_at(p, TOKEN_LEFT_PAREN))
        return glsl_parse_subroutine_call(p, chooser);
    return glsl_error(p, loc, "the subroutine uniform '%s' can only be called", uniform->name);
}

/* Starts after a name that is more than a plain variable. */
__attribute__((noinline)) static glsl_expr *parse_other_name(glsl_parser *p, uint32_t name,
                                                             source_loc loc)
{
    const glsl_symbol *symbol = glsl_lookup(p, name);
    if (symbol && symbol->kind == SYMBOL_TYPE)
        return glsl_parse_constructor(p, parse_array_sizes(p, symbol->type), loc);
    if (symbol && symbol->kind == SYMBOL_VARIABLE && symbol->variable->subroutine)
        return parse_subroutine_use(p, symbol->variable, loc);
    if (is_at(p, TOKEN_LEFT_PAREN))
        return glsl_parse_call(p, name, loc);
    if (symbol)
        return glsl_use_symbol(p, symbol, loc);

    if (meaning_of(p, name)->overloads || glsl_find_builtin_function(p->dialect, spelling(p, name)))
        return glsl_error(p, loc, "the function '%s' can only be called", spelling(p, name));
    glsl_report_unknown(p, "name", name, loc);
    return glsl_error_expr(p, loc);
}

__attribute__((always_inline)) static inline glsl_expr *parse_name(glsl_parser *p)
{
    uint32_t name = p->token.name;
    source_loc loc = p->token.loc;
    advance(p);
    const glsl_symbol *symbol = meaning_of(p, name)->symbol;
    bool is_plain = symbol && symbol->kind == SYMBOL_VARIABLE && !symbol->variable->is_builtin &&
                    !symbol->variable->subroutine && !is_at(p, TOKEN_LEFT_PAREN);
    return is_plain ? glsl_use_variable(p, symbol->variable, loc) : parse_other_name(p, name, loc);
}

static glsl_expr *parse_parenthesis(glsl_parser *p)
{
    expect(p, TOKEN_LEFT_PAREN);
    if (is_at(p, TOKEN_TYPE) && glsl_peek(p) == TOKEN_RIGHT_PAREN) {
        const char *name = p->token.type->name;
        glsl_expr *error = glsl_error(p, p->token.loc, "GLSL has no casts; write %s(...)", name);
        advance(p);
        advance(p);
        glsl_parse_conditional(p);
        return error;
    }
    glsl_expr *inner = glsl_parse_expression(p);
    expect(p, TOKEN_RIGHT_PAREN);
    return inner;
}

/* It is the indexing of descriptors that must know. */
static void mark_nonuniform(glsl_expr *expr)
{
    expr->traits |= TRAIT_NONUNIFORM;
    for (uint32_t i = 0; i < expr->count && expr->kind != EXPR_BINARY &&
                         !glsl_fits_operand(expr->operands[i]->type);
         i++)
        mark_nonuniform(expr->operands[i]);
}

static glsl_expr *parse_nonuniform(glsl_parser *p)
{
    source_loc loc = p->token.loc;
    advance(p);
    glsl_expr *expr = parse_parenthesis(p);
    glsl_needs(p, FEATURE_NONUNIFORM, loc, NULL);
    mark_nonuniform(expr);
    return expr;
}

static glsl_expr *parse_literal(glsl_parser *p)
{
    source_loc loc = p->token.loc;
    if (p->token.base == IR_VOID) {
        advance(p);
        return glsl_error(p, loc, "a string can only be the format of debugPrintfEXT()");
    }
    glsl_expr *literal = glsl_literal(p, p->token.base, p->token.bits, loc);
    advance(p);
    return literal;
}

static glsl_expr *parse_pending_constructor(glsl_parser *p)
{
    const ir_type *type = p->pending_type;
    p->pending_type = NULL;
    return glsl_parse_constructor(p, type, p->pending_loc);
}

/* primary: name | literal | '(' expression ')' | (name | type) arguments
 * Those that start with a name are left to parse_name(). */
static glsl_expr *parse_primary(glsl_parser *p)
{
    source_loc loc = p->token.loc;
    switch (p->token.kind) {
    case TOKEN_LITERAL:
        return parse_literal(p);
    case TOKEN_TYPE:
    case TOKEN_UNSIGNED:
        return glsl_parse_constructor(p, parse_type(p), loc);
    case TOKEN_LEFT_PAREN:
        return p->pending_type ? parse_pending_constructor(p) : parse_parenthesis(p);
    case TOKEN_PRINT:
        return glsl_parse_print(p);
    case TOKEN_NONUNIFORM:
        return parse_nonuniform(p);
    default:
        glsl_syntax_error(p, "an expression");
        return glsl_error_expr(p, loc);
    }
}

static bool is_at_postfix(const glsl_parser *p)
{
    static const bool starts_one[TOKEN_KIND_COUNT] = {[TOKEN_DOT] = true,
                                                      [TOKEN_LEFT_BRACKET] = true,
                                                      [TOKEN_INCREMENT] = true,
                                                      [TOKEN_DECREMENT] = true};
    return starts_one[p->token.kind];
}

/* postfixes: {'[' expression ']' | '.' name [arguments] | '++' | '--'} */
__attribute__((noinline)) static glsl_expr *parse_postfixes(glsl_parser *p, glsl_expr *expr)
{
    uint32_t depth = p->expression_depth;
    do {
        if (is_at(p, TOKEN_DOT)) {
            expr = parse_field(p, expr);
        } else if (is_at(p, TOKEN_LEFT_BRACKET)) {
            expr = parse_index(p, expr);
        } else {
            expr = glsl_increment(p, EXPR_POSTFIX, p->token.kind, expr, p->token.loc);
            advance(p);
        }
        descend(p, &p->expression_depth, "expressions");
    } while (is_at_postfix(p));
    p->expression_depth = depth;
    return expr;
}

static glsl_expr *parse_prefixed(glsl_parser *p);

/* unary: ('!' | '~' | '++' | '--' | '+' | '-') unary | primary postfixes */
__attribute__((always_inline)) static inline glsl_expr *parse_unary(glsl_parser *p)
{
    glsl_expr *expr;
    if (is_at(p, TOKEN_IDENTIFIER))
        expr = parse_name(p);
    else if (p->token.kind >= TOKEN_BANG && p->token.kind <= TOKEN_MINUS)
        return parse_prefixed(p);
    else
        expr = parse_primary(p);
    return is_at_postfix(p) ? parse_postfixes(p, expr) : expr;
}

static glsl_expr *parse_prefixed(glsl_parser *p)
{
    glsl_token_kind op = p->token.kind;
    source_loc loc = p->token.loc;
    advance(p);
    descend(p, &p->expression_depth, "expressions");
    glsl_expr *operand = parse_unary(p);
    p->expression_depth--;
    if (op == TOKEN_INCREMENT || op == TOKEN_DECREMENT)
        return glsl_increment(p, EXPR_ASSIGN, op, operand, loc);
    return glsl_unary(p, op, operand, loc);
}

/* 0 for a token that is no binary operator. */
static const uint8_t precedences[TOKEN_KIND_COUNT] = {
    [TOKEN_OR] = 1,         [TOKEN_XOR] = 2,         [TOKEN_AND] = 3,
    [TOKEN_BAR] = 4,        [TOKEN_CARET] = 5,       [TOKEN_AMPERSAND] = 6,
    [TOKEN_EQUAL] = 7,      [TOKEN_NOT_EQUAL] = 7,   [TOKEN_LESS] = 8,
    [TOKEN_GREATER] = 8,    [TOKEN_LESS_EQUAL] = 8,  [TOKEN_GREATER_EQUAL] = 8,
    [TOKEN_SHIFT_LEFT] = 9, [TOKEN_SHIFT_RIGHT] = 9, [TOKEN_PLUS] = 10,
    [TOKEN_MINUS] = 10,     [TOKEN_STAR] = 11,       [TOKEN_SLASH] = 11,
    [TOKEN_PERCENT] = 11,
};

/* Adds to `left` the operators that bind more tightly than `floor`. */
static glsl_expr *parse_operators(glsl_parser *p, glsl_expr *left, unsigned floor)
{
    while (precedences[p->token.kind] > floor) {
        glsl_token_kind op = p->token.kind;
        source_loc loc = p->token.loc;
        advance(p);
        glsl_expr *right = parse_unary(p);
        if (precedences[p->token.kind] > precedences[op]) {
            descend(p, &p->expression_depth, "expressions");
            right = parse_operators(p, right, precedences[op]);
            p->expression_depth--;
        }
        left = glsl_binary(p, op, left, right, loc);
    }
    return left;
}

/* Starts at the question mark. */
static glsl_expr *parse_choices(glsl_parser *p, glsl_expr *condition)
{
    source_loc loc = p->token.loc;
    advance(p);
    glsl_expr *yes = glsl_parse_expression(p);
    expect(p, TOKEN_COLON);
    return glsl_select(p, condition, yes, glsl_parse_assignment(p), loc);
}

/* conditional: binary ['?' expression ':' assignment] */
__attribute__((always_inline)) static inline glsl_expr *parse_conditional(glsl_parser *p)
{
    descend(p, &p->expression_depth, "expressions");
    glsl_expr *expr = parse_unary(p);
    if (precedences[p->token.kind] > 0)
        expr = parse_operators(p, expr, 0);
    if (is_at(p, TOKEN_QUESTION))
        expr = parse_choices(p, expr);
    p->expression_depth--;
    return expr;
}

glsl_expr *glsl_parse_conditional(glsl_parser *p)
{
    return parse_conditional(p);
}

/* assignment: conditional [('=' | '+=' | ...) assignment]
 * Most are a lone name, which takes no further call. */
glsl_expr *glsl_parse_assignment(glsl_parser *p)
{
    glsl_expr *target = parse_conditional(p);
    glsl_token_kind op = p->token.kind;
    if (op < TOKEN_ASSIGN || op > TOKEN_CARET_ASSIGN)
        return target;

    source_loc loc = p->token.loc;
    advance(p);
    descend(p, &p->expression_depth, "expressions");
    glsl_expr *value = glsl_parse_assignment(p);
    p->expression_depth--;
    if (op != TOKEN_ASSIGN)
        op = op - TOKEN_PLUS_ASSIGN + TOKEN_PLUS;
    return glsl_assign(p, op, target, value, loc);
}

/* expression: assignment {',' assignment} */
glsl_expr *glsl_parse_expression(glsl_parser *p)
{
    glsl_expr *expr = glsl_parse_assignment(p);
    while (is_at(p, TOKEN_COMMA)) {
        source_loc loc = p->token.loc;
        advance(p);
        expr = glsl_binary(p, TOKEN_COMMA, expr, glsl_parse_assignment(p), loc);
    }
    return expr;
}
