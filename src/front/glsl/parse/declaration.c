/* Declarations: telling their kinds apart, and those of variables (GLSL 4.60, chapter 4). */
#include "front/glsl/parse/parser.h"

#define PLAIN_WORDS (WORD(CONST) | PRECISION_WORDS | WORD(PRECISE) | WORD(NONUNIFORM))

static bool is_global_scope(const glsl_parser *p)
{
    return p->function == &p->unit->startup;
}

static ir_mode check_storage(glsl_parser *p, const glsl_qualifiers *qualifiers)
{
    if (is_global_scope(p))
        return glsl_global_mode(p, qualifiers);
    glsl_allow_words(p, qualifiers, PLAIN_WORDS | MEMORY_WORDS, "a local variable");
    return IR_MODE_LOCAL;
}

static void check_specialization(glsl_parser *p, const glsl_declarator *declarator,
                                 glsl_variable *variable)
{
    if (!variable->is_const || !ir_type_is_numeric(variable->type) || variable->type->scalars > 1)
        glsl_error(p, declarator->loc, "a specialisation constant must be a 'const' scalar");
    variable->mode = IR_MODE_SPECIALIZATION;
    variable->is_specialized = true;
}

__attribute__((noinline)) static void
check_variable(glsl_parser *p, const glsl_declarator *declarator, glsl_variable *variable)
{
    const glsl_qualifiers *qualifiers = declarator->qualifiers;
    if (variable->type->holds_opaque && variable->mode != IR_MODE_UNIFORM) {
        glsl_error(p, declarator->loc, "'%s' must be a uniform or a parameter, since it %s opaque",
                   variable->name, ir_type_is_opaque(variable->type) ? "is" : "holds something");
        return;
    }

    switch (variable->mode) {
    case IR_MODE_INPUT:
    case IR_MODE_OUTPUT:
        glsl_check_interface(p, declarator, variable);
        break;
    case IR_MODE_UNIFORM:
        glsl_check_uniform(p, declarator, variable);
        break;
    case IR_MODE_BUFFER:
        glsl_error(p, declarator->loc, "a buffer variable must be a member of a block");
        break;
    case IR_MODE_SHARED:
        glsl_allow_words(p, qualifiers,
                         WORD(SHARED) | PRECISION_WORDS | WORD(PRECISE) | MEMORY_WORDS,
                         glsl_mode_subject(p, IR_MODE_SHARED));
        break;
    case IR_MODE_GLOBAL: {
        const char *subject = glsl_mode_subject(p, IR_MODE_GLOBAL);
        glsl_allow_words(p, qualifiers, PLAIN_WORDS | WORD(LAYOUT) | MEMORY_WORDS, subject);
        glsl_check_memory_words(p, declarator);
        glsl_allow_layouts(p, qualifiers, LAYOUT(CONSTANT_ID), subject);
        if (find_layout(qualifiers, LAYOUT_CONSTANT_ID))
            check_specialization(p, declarator, variable);
        break;
    }
    default:
        glsl_check_memory_words(p, declarator);
        break;
    }
}

__attribute__((always_inline)) static inline glsl_variable *
new_declared_variable(glsl_parser *p, const glsl_declarator *declarator, ir_mode mode)
{
    const glsl_qualifiers *qualifiers = declarator->qualifiers;
    glsl_variable *variable = glsl_new_variable(p, spelling(p, declarator->name), declarator->type,
                                                mode, declarator->loc);
    if (variable->type == &ir_void_type) {
        glsl_error(p, declarator->loc, "a variable cannot be 'void'");
        variable->type = &glsl_error_type;
    }
    if (qualifiers->words) {
        variable->is_const = (qualifiers->words & WORD(CONST)) != 0;
        variable->is_nonuniform = (qualifiers->words & WORD(NONUNIFORM)) != 0;
        glsl_apply_qualifiers(qualifiers, &variable->qualifiers);
    }
    variable->qualifiers.precision =
        (uint8_t)precision_of(p, qualifiers, variable->type, declarator->loc);
    if ((qualifiers->words || variable->type->holds_opaque) && variable->type != &glsl_error_type)
        check_variable(p, declarator, variable);
    return variable;
}

/* Whether the language lets this initialiser count as a constant expression. */
static bool counts_as_constant(const glsl_parser *p, const glsl_expr *value)
{
    return !(value->traits & TRAIT_VARIES) &&
           !(value->traits & TRAIT_SEQUENCE && glsl_is_at_least(p->dialect, 430, 300));
}

static bool may_have_initializer(glsl_parser *p, const glsl_variable *variable, source_loc loc)
{
    if (variable->mode == IR_MODE_UNIFORM)
        return glsl_needs(p, FEATURE_UNIFORM_INITIALIZERS, loc, NULL);
    if (variable->mode == IR_MODE_LOCAL || variable->mode == IR_MODE_GLOBAL ||
        variable->mode == IR_MODE_SPECIALIZATION)
        return true;
    glsl_error(p, loc, "%s cannot have an initialiser", glsl_mode_subject(p, variable->mode));
    return false;
}

static void check_varying_initializer(glsl_parser *p, glsl_variable *variable, source_loc loc)
{
    if (variable->mode == IR_MODE_LOCAL) {
        if (variable->is_const && !has_feature(p, FEATURE_NON_CONSTANT_CONST)) {
            glsl_error(p, loc, "'%s' is 'const', so its initialiser must be a constant expression",
                       variable->name);
            glsl_note(p, variable->loc, "drop 'const'; a read-only variable %s",
                      glsl_feature_advice(p->dialect, FEATURE_NON_CONSTANT_CONST));
            variable->type = &glsl_error_type;
        }
    } else if (variable->is_const || variable->mode == IR_MODE_UNIFORM) {
        glsl_error(p, loc, "the initialiser of %s must be a constant expression",
                   variable->is_const ? "a global constant" : "a uniform");
    } else {
        glsl_needs(p, FEATURE_VARYING_GLOBAL_INITIALIZERS, loc, NULL);
    }
}

static void initialize(glsl_parser *p, glsl_variable *variable, glsl_expr *value)
{
    variable->type = value->type;
    variable->has_initializer = true;
    p->function->is_exact |= (variable->qualifiers.flags & IR_PRECISE) != 0;

    bool is_constant = counts_as_constant(p, value);
    if (!is_constant)
        check_varying_initializer(p, variable, value->loc);

    /* What depends on a specialisation constant has a default, but is computed when it runs. */
    bool is_derived = (value->traits & TRAIT_SPECIALIZED) != 0;
    if (is_derived && BIT(variable->mode) & IR_READ_ONLY_MODES)
        glsl_error(p, value->loc, "the default of %s cannot depend on a specialisation constant",
                   glsl_mode_subject(p, variable->mode));
    if (is_constant && (variable->is_const || (variable->mode != IR_MODE_LOCAL && !is_derived))) {
        variable->value = glsl_evaluate(&p->evaluator, value);
        variable->is_specialized |= is_derived;
        if (is_derived)
            glsl_derive(p, variable, value);
    }
    if (!variable->value || is_derived)
        glsl_add_statement(p, STATEMENT_INITIALIZE, variable->loc, value)->variable = variable;
}

static void parse_initial_value(glsl_parser *p, glsl_variable *variable)
{
    source_loc loc = p->previous_loc;
    glsl_expr *value = glsl_parse_initializer(p, variable->type);
    if (is_error(value)) {
        if (variable->is_const || glsl_has_unsized(variable->type))
            variable->type = &glsl_error_type;
    } else if (may_have_initializer(p, variable, loc)) {
        if (variable->extent > value->type->length) {
            glsl_error(p, loc, "'%s' has been indexed at %u, so it needs more elements",
                       variable->name, variable->extent - 1);
        }
        initialize(p, variable, value);
    }
}

static void check_uninitialized(glsl_parser *p, glsl_variable *variable)
{
    const ir_type *type = variable->type;
    bool may_be_unsized =
        !p->dialect->is_es || has_feature(p, FEATURE_NONUNIFORM) ||
        glsl_is_arrayed(p->dialect->stage, variable->mode, variable->qualifiers.flags);
    if (variable->is_const)
        glsl_error(p, variable->loc, "the constant '%s' needs a value", variable->name);
    else if (type->base == IR_ARRAY && glsl_has_unsized(type->element))
        glsl_error(p, variable->loc, "only the first size of an array can be left out");
    else if (glsl_is_unsized(type) && !may_be_unsized)
        glsl_error(p, variable->loc, "in GLSL ES, an array needs a size or an initialiser");
    else
        return;
    variable->type = &glsl_error_type;
}

/* The name comes into scope after its initialiser. */
static glsl_variable *parse_variable(glsl_parser *p, const glsl_declarator *declarator,
                                     ir_mode mode)
{
    const glsl_symbol *symbol = glsl_lookup(p, declarator->name);
    glsl_variable *earlier = symbol ? glsl_redeclare(p, symbol, declarator, mode) : NULL;
    glsl_variable *variable = earlier ? earlier : new_declared_variable(p, declarator, mode);
    if (accept(p, TOKEN_ASSIGN))
        parse_initial_value(p, variable);
    else if (!earlier && variable->type != &glsl_error_type)
        check_uninitialized(p, variable);
    if (earlier)
        return earlier;

    glsl_declare(p, SYMBOL_VARIABLE, declarator->name, declarator->loc)->variable = variable;
    if (mode != IR_MODE_LOCAL)
        VEC_PUSH(p->memory, &p->unit->globals, variable);
    return variable;
}

glsl_expr *glsl_parse_declaring_condition(glsl_parser *p)
{
    glsl_qualifiers qualifiers;
    parse_qualifiers(p, &qualifiers);
    glsl_declarator declarator = {.qualifiers = &qualifiers, .type = parse_type(p)};
    glsl_allow_words(p, &qualifiers, PLAIN_WORDS, "a local variable");
    if (!expect_name(p, "a name", &declarator.name, &declarator.loc))
        return glsl_error_expr(p, qualifiers.loc);
    expect(p, TOKEN_ASSIGN);

    glsl_variable *variable = new_declared_variable(p, &declarator, IR_MODE_LOCAL);
    glsl_expr *value = glsl_parse_initializer(p, variable->type);
    glsl_declare(p, SYMBOL_VARIABLE, declarator.name, declarator.loc)->variable = variable;

    variable->is_const = false;
    glsl_expr *target = glsl_use_variable(p, variable, declarator.loc);
    glsl_expr *assignment = glsl_assign(p, TOKEN_ASSIGN, target, value, declarator.loc);
    variable->is_const = (qualifiers.words & WORD(CONST)) != 0;
    return assignment;
}

/* A declaration of a type alone: `struct S { ... };` */
static void check_nameless(glsl_parser *p, const glsl_qualifiers *qualifiers, const ir_type *type)
{
    if (type->base == IR_ATOMIC_COUNTER) {
        glsl_set_counter_offset(p, qualifiers);
    } else if (qualifiers->words & PRECISION_WORDS) {
        precision_of(p, qualifiers, type, qualifiers->loc);
    } else if (type->base != IR_STRUCT && type != &glsl_error_type) {
        warning_at(p->ctx, qualifiers->loc, "this declares nothing");
    }
}

/* declarators: name (parameters | sizes ['=' initializer] {',' name sizes ['=' initializer]}) */
static void parse_declarators(glsl_parser *p, const glsl_qualifiers *qualifiers,
                              const ir_type *type, glsl_function *subroutine)
{
    glsl_declarator declarator = {.qualifiers = qualifiers, .type = type};
    if (!expect_name(p, "a name", &declarator.name, &declarator.loc))
        return;
    if (is_at(p, TOKEN_LEFT_PAREN)) {
        glsl_parse_function(p, &declarator);
        return;
    }

    ir_mode mode = check_storage(p, qualifiers);
    if (qualifiers->words & WORD(SUBROUTINE) && !subroutine && type != &glsl_error_type)
        glsl_error(p, declarator.loc, "a subroutine uniform must have a subroutine type");
    do {
        declarator.type = parse_array_sizes(p, type);
        glsl_variable *variable = parse_variable(p, &declarator, mode);
        variable->subroutine = subroutine;
    } while (accept(p, TOKEN_COMMA) && expect_name(p, "a name", &declarator.name, &declarator.loc));
    expect(p, TOKEN_SEMICOLON);
}

/* What may follow qualifiers, where a name does that is no type. Returns false if it is to be
 * reported as a type after all. */
static bool parse_untyped(glsl_parser *p, const glsl_qualifiers *qualifiers)
{
    uint32_t name = p->token.name;
    source_loc loc = p->token.loc;
    const glsl_symbol *symbol = glsl_lookup(p, name);
    glsl_token_kind next = glsl_peek(p);
    if (next == TOKEN_LEFT_BRACE ||
        (next == TOKEN_SEMICOLON && find_layout(qualifiers, LAYOUT_REFERENCE))) {
        advance(p);
        glsl_parse_block(p, qualifiers, name, loc);
    } else if ((next == TOKEN_SEMICOLON || next == TOKEN_COMMA) && !glsl_is_at_type(p)) {
        advance(p);
        glsl_parse_requalification(p, qualifiers, name, loc);
    } else if (symbol && symbol->kind == SYMBOL_SUBROUTINE_TYPE &&
               qualifiers->words == (qualifiers->words | WORD(SUBROUTINE) | WORD(UNIFORM))) {
        advance(p);
        parse_declarators(p, qualifiers, parse_array_sizes(p, ir_scalar_type(IR_UINT)),
                          symbol->subroutine);
    } else {
        return false;
    }
    return true;
}

bool glsl_is_at_declaration(glsl_parser *p)
{
    if (is_at(p, TOKEN_NONUNIFORM))
        return glsl_peek(p) != TOKEN_LEFT_PAREN;
    if (!is_at(p, TOKEN_IDENTIFIER))
        return is_at(p, TOKEN_TYPE) || p->token.kind >= TOKEN_STRUCT;

    const glsl_symbol *symbol = glsl_lookup(p, p->token.name);
    if (symbol && !stands_for_unknown(symbol))
        return symbol->kind == SYMBOL_TYPE;

    /* Two names in a row can only be a declaration, with a type that is misspelled. */
    return glsl_peek(p) == TOKEN_IDENTIFIER || glsl_is_at_foreign_qualifier(p);
}

bool glsl_parse_declaration(glsl_parser *p)
{
    if (is_at(p, TOKEN_PRECISION)) {
        glsl_parse_default_precision(p);
        return true;
    }

    /* As in `static const`. */
    if (is_at(p, TOKEN_IDENTIFIER) && glsl_is_at_foreign_qualifier(p) &&
        glsl_peek(p) >= TOKEN_FIRST_QUALIFIER)
        advance(p);

    glsl_qualifiers qualifiers;
    parse_qualifiers(p, &qualifiers);
    if (qualifiers.words && accept(p, TOKEN_SEMICOLON)) {
        glsl_declare_defaults(p, &qualifiers);
        return true;
    }
    if (qualifiers.words && is_at(p, TOKEN_IDENTIFIER) && parse_untyped(p, &qualifiers))
        return true;

    bool defines_struct = is_at(p, TOKEN_STRUCT);
    const ir_type *type = parse_type(p);
    if (!qualifiers.words && is_at(p, TOKEN_LEFT_PAREN) && !is_global_scope(p)) {
        p->pending_type = type;
        p->pending_loc = qualifiers.loc;
        return false;
    }
    if (is_at(p, TOKEN_SEMICOLON) || (defines_struct && !is_at(p, TOKEN_IDENTIFIER))) {
        expect(p, TOKEN_SEMICOLON);
        check_nameless(p, &qualifiers, type);
    } else {
        parse_declarators(p, &qualifiers, type, NULL);
    }
    return true;
}
