/* Statements (GLSL 4.60, chapter 6). Each rule appends to the list that is being built. */
#include "front/glsl/parse/parser.h"

static void parse_statement(glsl_parser *p);

glsl_statement *glsl_add_statement(glsl_parser *p, glsl_statement_kind kind, source_loc loc,
                                   glsl_expr *expr)
{
    glsl_statement *statement = arena_alloc(p->memory, sizeof *statement);
    *statement = (glsl_statement){.kind = (uint8_t)kind, .loc = loc, .expr = expr};
    *p->tail = statement;
    p->tail = &statement->next;
    return statement;
}

static void parse_or_recover(glsl_parser *p)
{
    uint32_t braces = p->open_braces;
    parse_statement(p);
    if (p->is_recovering)
        glsl_recover(p, braces);
}

void glsl_parse_statements(glsl_parser *p)
{
    while (!is_at(p, TOKEN_RIGHT_BRACE) && !is_at(p, TOKEN_END))
        parse_or_recover(p);
}

static void parse_braces(glsl_parser *p)
{
    glsl_open_brace(p);
    glsl_parse_statements(p);
    glsl_close_brace(p);
}

/* The statement that a branch or loop governs, as a list. Braces open no further scope. */
static glsl_statement *parse_body(glsl_parser *p)
{
    glsl_statement *body = NULL;
    glsl_statement **outer = p->tail;
    p->tail = &body;
    p->around.branches++;
    if (is_at(p, TOKEN_LEFT_BRACE))
        parse_braces(p);
    else
        parse_statement(p);
    p->around.branches--;
    p->tail = outer;
    return body;
}

static glsl_statement *parse_scoped_body(glsl_parser *p)
{
    enter_scope(p);
    glsl_statement *body = parse_body(p);
    glsl_leave_scope(p);
    return body;
}

static glsl_expr *parse_test(glsl_parser *p, const char *owner)
{
    expect(p, TOKEN_LEFT_PAREN);
    glsl_expr *condition = glsl_parse_expression(p);
    expect(p, TOKEN_RIGHT_PAREN);
    glsl_check_condition(p, condition, owner);
    return condition;
}

/* 'if' '(' expression ')' statement ['else' statement] */
static void parse_if(glsl_parser *p, source_loc loc)
{
    glsl_statement *branch = glsl_add_statement(p, STATEMENT_IF, loc, parse_test(p, "if"));
    branch->body = parse_scoped_body(p);
    if (accept(p, TOKEN_ELSE))
        branch->otherwise = parse_scoped_body(p);
}

static void parse_loop_body(glsl_parser *p, glsl_statement *loop, bool opens_scope)
{
    glsl_surroundings outer = p->around;
    p->around.is_in_loop = true;
    p->around.selection = NULL;
    loop->body = opens_scope ? parse_scoped_body(p) : parse_body(p);
    p->around = outer;
}

/* condition: expression | type name '=' initializer */
static glsl_expr *parse_loop_condition(glsl_parser *p, const char *owner)
{
    bool is_declaration =
        is_at_qualifier(p) || (is_at(p, TOKEN_TYPE) && glsl_peek(p) == TOKEN_IDENTIFIER);
    glsl_expr *condition =
        is_declaration ? glsl_parse_declaring_condition(p) : glsl_parse_expression(p);
    glsl_check_condition(p, condition, owner);
    return condition;
}

/* 'while' '(' condition ')' statement */
static void parse_while(glsl_parser *p, source_loc loc)
{
    enter_scope(p);
    expect(p, TOKEN_LEFT_PAREN);
    glsl_expr *condition = parse_loop_condition(p, "while");
    expect(p, TOKEN_RIGHT_PAREN);
    parse_loop_body(p, glsl_add_statement(p, STATEMENT_WHILE, loc, condition), false);
    glsl_leave_scope(p);
}

/* 'do' statement 'while' '(' expression ')' ';' */
static void parse_do(glsl_parser *p, source_loc loc)
{
    glsl_statement *loop = glsl_add_statement(p, STATEMENT_DO, loc, NULL);
    parse_loop_body(p, loop, true);
    expect(p, TOKEN_WHILE);
    loop->expr = parse_test(p, "while");
    expect(p, TOKEN_SEMICOLON);
}

/* simple: declaration | [expression] ';' */
static inline void parse_simple_statement(glsl_parser *p)
{
    source_loc loc = p->token.loc;
    if (accept(p, TOKEN_SEMICOLON) || (glsl_is_at_declaration(p) && glsl_parse_declaration(p)))
        return;
    glsl_add_statement(p, STATEMENT_EXPRESSION, loc, glsl_parse_expression(p));
    expect(p, TOKEN_SEMICOLON);
}

/* 'for' '(' simple [condition] ';' [expression] ')' statement */
static void parse_for(glsl_parser *p, source_loc loc)
{
    enter_scope(p);
    expect(p, TOKEN_LEFT_PAREN);
    parse_simple_statement(p);
    glsl_statement *loop = glsl_add_statement(p, STATEMENT_WHILE, loc, NULL);
    if (!is_at(p, TOKEN_SEMICOLON))
        loop->expr = parse_loop_condition(p, "for");
    expect(p, TOKEN_SEMICOLON);
    if (!is_at(p, TOKEN_RIGHT_PAREN))
        loop->step = glsl_parse_expression(p);
    expect(p, TOKEN_RIGHT_PAREN);
    parse_loop_body(p, loop, false);
    glsl_leave_scope(p);
}

typedef struct switch_labels {
    const ir_type *type; /* of the selector */
    map locs;            /* by value */
    source_loc default_loc;
} switch_labels;

/* Null after an error. */
static glsl_expr *check_case_value(glsl_parser *p, const switch_labels *labels, glsl_expr *value)
{
    int64_t number;
    if (!glsl_constant_integer(p, value, "a case label", &number) ||
        !is_integer_scalar(labels->type))
        return NULL;
    if (!glsl_is_constant(value)) {
        glsl_error(p, value->loc, "a case label cannot be a specialisation constant");
        return NULL;
    }
    if (value->type != labels->type && !glsl_can_convert(p, value->type, labels->type) &&
        !glsl_can_convert(p, labels->type, value->type)) {
        glsl_error(p, value->loc, "this label is '%s', but the switch is on '%s'",
                   value->type->name, labels->type->name);
        return NULL;
    }
    uint64_t bits = (uint64_t)number & low_bits(ir_kind_bits(ir_base_kind(labels->type->base)));
    return glsl_literal(p, labels->type->base, bits, value->loc);
}

/* label: ('case' expression | 'default') ':' */
static void parse_label(glsl_parser *p, switch_labels *labels)
{
    source_loc loc = p->token.loc;
    source_loc earlier = NO_LOC;
    glsl_expr *value = NULL;
    if (accept(p, TOKEN_DEFAULT)) {
        earlier = labels->default_loc;
        labels->default_loc = loc;
    } else {
        advance(p);
        value = check_case_value(p, labels, glsl_parse_expression(p));
    }
    if (value) {
        uint32_t *known = map_insert(p->memory, &labels->locs, value->bits);
        earlier = *known == MAP_ABSENT ? NO_LOC : *known;
        *known = loc;
    }
    if (earlier != NO_LOC) {
        glsl_error(p, loc, "this switch already has this label");
        glsl_note(p, earlier, "the earlier label is here");
    }
    expect(p, TOKEN_COLON);
    glsl_add_statement(p, STATEMENT_CASE, loc, value);
}

static void parse_switch_body(glsl_parser *p, switch_labels *labels)
{
    source_loc open_label = NO_LOC;
    glsl_open_brace(p);
    if (!is_at(p, TOKEN_CASE) && !is_at(p, TOKEN_DEFAULT) && !is_at(p, TOKEN_RIGHT_BRACE))
        glsl_error(p, p->token.loc, "a switch must begin with a label");

    while (!is_at(p, TOKEN_RIGHT_BRACE) && !is_at(p, TOKEN_END)) {
        bool is_label = is_at(p, TOKEN_CASE) || is_at(p, TOKEN_DEFAULT);
        open_label = is_label ? p->token.loc : NO_LOC;
        if (is_label)
            parse_label(p, labels);
        else
            parse_or_recover(p);
    }
    if (open_label != NO_LOC && p->dialect->is_vulkan)
        warning_at(p->ctx, open_label,
                   "the last label of a switch should have a statement after it");
    else if (open_label != NO_LOC)
        glsl_error(p, open_label, "the last label of a switch needs a statement after it");
    glsl_close_brace(p);
}

static void finish_switch(glsl_statement *selection)
{
    for (const glsl_statement *statement = selection->body; statement;
         statement = statement->next) {
        selection->inner_breaks -= statement->kind == STATEMENT_BREAK;

        /* A later case can see this variable without passing its initialiser. */
        if (statement->kind == STATEMENT_INITIALIZE)
            statement->variable->qualifiers.flags |= IR_IS_WRITTEN;
    }
}

/* 'switch' '(' expression ')' '{' {label | statement} '}' */
static void parse_switch(glsl_parser *p, source_loc loc)
{
    glsl_needs(p, FEATURE_SWITCH, loc, NULL);
    expect(p, TOKEN_LEFT_PAREN);
    glsl_expr *selector = glsl_parse_expression(p);
    expect(p, TOKEN_RIGHT_PAREN);
    if (!is_error(selector) && !is_integer_scalar(selector->type)) {
        glsl_error(p, selector->loc, "a switch needs an integer, not '%s'",
                   type_name(p, selector->type));
    }

    glsl_statement *selection = glsl_add_statement(p, STATEMENT_SWITCH, loc, selector);
    glsl_surroundings outer = p->around;
    p->around.branches++;
    p->around.selection = selection;
    p->tail = &selection->body;
    enter_scope(p);
    parse_switch_body(p, &(switch_labels){.type = selector->type});
    glsl_leave_scope(p);
    p->tail = &selection->next;
    p->around = outer;

    finish_switch(selection);
    if (outer.selection)
        outer.selection->has_continue |= selection->has_continue;
}

static void parse_break(glsl_parser *p, source_loc loc)
{
    if (p->around.selection)
        p->around.selection->inner_breaks++;
    else if (!p->around.is_in_loop)
        glsl_error(p, loc, "'break' is outside any loop or switch");
    glsl_add_statement(p, STATEMENT_BREAK, loc, NULL);
    expect(p, TOKEN_SEMICOLON);
}

static void parse_continue(glsl_parser *p, source_loc loc)
{
    if (!p->around.is_in_loop)
        glsl_error(p, loc, "'continue' is outside any loop");
    if (p->around.selection)
        p->around.selection->has_continue = true;
    glsl_add_statement(p, STATEMENT_CONTINUE, loc, NULL);
    expect(p, TOKEN_SEMICOLON);
}

static glsl_expr *check_result(glsl_parser *p, glsl_expr *value)
{
    const glsl_function *function = p->function;
    if (is_error(value))
        return value;
    if (function->result == &ir_void_type)
        return glsl_error(p, value->loc, "%s() is void, so it returns no value", function->name);
    if (glsl_can_convert(p, value->type, function->result)) {
        glsl_needs(p, FEATURE_RETURN_CONVERSIONS, value->loc,
                   arena_printf(p->memory, "returning '%s' as '%s'", value->type->name,
                                function->result->name));
    }
    return glsl_convert(p, value, function->result, "return");
}

/* 'return' [expression] ';' */
static void parse_return(glsl_parser *p, source_loc loc)
{
    const glsl_function *function = p->function;
    glsl_expr *value = NULL;
    if (!is_at(p, TOKEN_SEMICOLON))
        value = check_result(p, glsl_parse_expression(p));
    else if (function->result->base != IR_VOID)
        glsl_error(p, loc, "%s() must return a '%s'", function->name,
                   type_name(p, function->result));
    p->has_returned = true;
    glsl_add_statement(p, STATEMENT_RETURN, loc, value);
    expect(p, TOKEN_SEMICOLON);
}

static void parse_discard(glsl_parser *p, source_loc loc)
{
    if (p->dialect->stage != IR_STAGE_FRAGMENT)
        glsl_error(p, loc, "only a fragment shader can discard");
    glsl_add_statement(p, STATEMENT_DISCARD, loc, NULL);
    expect(p, TOKEN_SEMICOLON);
}

static void parse_demote(glsl_parser *p, source_loc loc)
{
    glsl_set_property(p, IR_PROPERTY_DEMOTES, 1, loc);
    parse_discard(p, loc);
}

static ir_hint hint_of(const char *attribute)
{
    static const struct {
        char name[16];
        ir_hint hint;
    } hints[] = {
        {"unroll", IR_HINT_EXPAND},     {"flatten", IR_HINT_EXPAND}, {"dont_unroll", IR_HINT_KEEP},
        {"dont_flatten", IR_HINT_KEEP}, {"loop", IR_HINT_KEEP},      {"branch", IR_HINT_KEEP},
    };
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        if (strcmp(attribute, hints[i].name) == 0)
            return hints[i].hint;
    }
    return IR_HINT_NONE;
}

/* attributes: '[' '[' name [arguments] {',' name [arguments]} ']' ']' statement */
static void parse_attributes(glsl_parser *p, source_loc loc)
{
    if (!is_at(p, TOKEN_LEFT_BRACKET)) {
        glsl_syntax_error(p, "'[[' and an attribute");
        return;
    }
    glsl_needs(p, FEATURE_ATTRIBUTES, loc, NULL);
    advance(p);
    ir_hint hint = IR_HINT_NONE;
    do {
        if (is_at(p, TOKEN_IDENTIFIER) && hint == IR_HINT_NONE)
            hint = hint_of(spelling(p, p->token.name));
        expect(p, TOKEN_IDENTIFIER);
        if (is_at(p, TOKEN_LEFT_PAREN))
            glsl_pop_operands(p, glsl_parse_arguments(p));
    } while (accept(p, TOKEN_COMMA));
    expect(p, TOKEN_RIGHT_BRACKET);
    expect(p, TOKEN_RIGHT_BRACKET);

    /* A `for` comes after the statements that initialise it. */
    glsl_statement **first = p->tail;
    parse_statement(p);
    glsl_statement *last = *first;
    while (last && last->next)
        last = last->next;
    if (last)
        last->hint = (uint8_t)hint;
}

static void parse_stray_label(glsl_parser *p, source_loc loc)
{
    glsl_error(p, loc, "a label must stand directly within a switch");
    if (!is_at(p, TOKEN_COLON))
        glsl_parse_expression(p);
    expect(p, TOKEN_COLON);
}

static void parse_statement(glsl_parser *p)
{
    /* Each starts after its first token. */
    static void (*const rules[TOKEN_KIND_COUNT])(glsl_parser *, source_loc) = {
        [TOKEN_IF] = parse_if,
        [TOKEN_WHILE] = parse_while,
        [TOKEN_DO] = parse_do,
        [TOKEN_FOR] = parse_for,
        [TOKEN_SWITCH] = parse_switch,
        [TOKEN_CASE] = parse_stray_label,
        [TOKEN_DEFAULT] = parse_stray_label,
        [TOKEN_BREAK] = parse_break,
        [TOKEN_CONTINUE] = parse_continue,
        [TOKEN_RETURN] = parse_return,
        [TOKEN_DISCARD] = parse_discard,
        [TOKEN_DEMOTE] = parse_demote,
        [TOKEN_LEFT_BRACKET] = parse_attributes,
    };
    glsl_token_kind kind = p->token.kind;
    descend(p, &p->statement_depth, "statements");
    if (rules[kind]) {
        advance(p);
        rules[kind](p, p->previous_loc);
    } else if (kind == TOKEN_LEFT_BRACE) {
        enter_scope(p);
        parse_braces(p);
        glsl_leave_scope(p);
    } else {
        parse_simple_statement(p);
    }
    p->statement_depth--;
}
