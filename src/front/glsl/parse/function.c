/* Prototypes and definitions of functions and subroutines (GLSL 4.60, section 6.1). */
#include "front/glsl/parse/parser.h"

enum {
    MAX_SUBROUTINES = 256,
    MAX_OVERLOADS = 1024, /* each declaration and each call looks at all of one name */
};

/* A prototype, with the names of its parameters. */
typedef struct signature {
    glsl_function *function;
    VEC(uint32_t) names; /* NAME_ABSENT for a parameter without one */
} signature;

const char *glsl_function_text(glsl_parser *p, const glsl_function *function)
{
    static const char directions[][8] = {"", "", "out ", "inout "};
    buffer out = {.memory = p->memory};
    buffer_printf(&out, "%s %s(", type_name(p, function->result), function->name);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const glsl_variable *parameter = function->parameters[i];
        buffer_printf(&out, "%s%s%s", i > 0 ? ", " : "", directions[parameter->copies],
                      type_name(p, parameter->type));
    }
    buffer_putc(&out, ')');
    return buffer_string(&out);
}

static void check_parameter(glsl_parser *p, glsl_variable *parameter)
{
    source_loc loc = parameter->loc;
    bool is_output = (parameter->copies & GLSL_COPY_OUT) != 0;
    if (is_output && parameter->is_const)
        glsl_error(p, loc, "an 'out' or 'inout' parameter cannot be 'const'");
    else if (is_output && parameter->type->holds_opaque)
        glsl_error(p, loc, "an 'out' or 'inout' parameter cannot be opaque");
    else if (is_output && parameter->type->base == IR_ARRAY)
        glsl_needs(p, FEATURE_OUTPUT_ARRAYS, loc, NULL);

    if (parameter->type == &ir_void_type)
        glsl_error(p, loc, "a parameter cannot be 'void'");
    else if (glsl_has_unsized(parameter->type))
        glsl_error(p, loc, "an array that is a parameter needs a size");
    else
        return;
    parameter->type = &glsl_error_type;
}

/* parameter: qualifiers type [name sizes] */
static glsl_variable *parse_parameter(glsl_parser *p, uint32_t *name)
{
    glsl_qualifiers qualifiers;
    parse_qualifiers(p, &qualifiers);
    glsl_declarator declarator = {.qualifiers = &qualifiers, .loc = p->token.loc};
    declarator.type = parse_type(p);
    *name = NAME_ABSENT;
    if (is_at(p, TOKEN_IDENTIFIER)) {
        expect_name(p, "a name", name, &declarator.loc);
        declarator.type = parse_array_sizes(p, declarator.type);
    }

    glsl_variable *parameter = glsl_new_variable(p, *name == NAME_ABSENT ? "" : spelling(p, *name),
                                                 declarator.type, IR_MODE_LOCAL, declarator.loc);
    parameter->is_const = (qualifiers.words & WORD(CONST)) != 0;
    parameter->is_nonuniform = (qualifiers.words & WORD(NONUNIFORM)) != 0;
    parameter->copies = qualifiers.words & WORD(OUT) ? 0 : GLSL_COPY_IN;
    parameter->copies |= qualifiers.words & (WORD(OUT) | WORD(INOUT)) ? GLSL_COPY_OUT : 0;
    glsl_allow_words(p, &qualifiers,
                     WORD(CONST) | DIRECTION_WORDS | PRECISION_WORDS | WORD(PRECISE) |
                         MEMORY_WORDS | WORD(NONUNIFORM),
                     "a parameter");
    if (qualifiers.words & ~DIRECTION_WORDS) {
        glsl_check_memory_words(p, &declarator);
        glsl_apply_qualifiers(&qualifiers, &parameter->qualifiers);
    }
    parameter->qualifiers.precision =
        (uint8_t)precision_of(p, &qualifiers, declarator.type, declarator.loc);
    check_parameter(p, parameter);
    return parameter;
}

/* parameters: '(' ['void' | parameter {',' parameter}] ')' */
static void parse_parameters(glsl_parser *p, signature *declared)
{
    VEC(glsl_variable *) parameters = {0};
    advance(p);
    if (is_at(p, TOKEN_TYPE) && p->token.type == &ir_void_type &&
        glsl_peek(p) == TOKEN_RIGHT_PAREN) {
        advance(p);
    } else if (!is_at(p, TOKEN_RIGHT_PAREN)) {
        do {
            uint32_t name;
            glsl_variable *parameter = parse_parameter(p, &name);
            VEC_PUSH(p->memory, &parameters, parameter);
            VEC_PUSH(p->memory, &declared->names, name);
        } while (accept(p, TOKEN_COMMA));
    }
    if (!accept(p, TOKEN_RIGHT_PAREN))
        glsl_syntax_error(p, "',' or ')'");
    declared->function->parameters = parameters.items;
    declared->function->parameter_count = parameters.count;
}

static void check_result(glsl_parser *p, const glsl_declarator *declarator, glsl_function *function)
{
    const glsl_qualifiers *qualifiers = declarator->qualifiers;
    const ir_type *type = function->result;
    glsl_allow_words(p, qualifiers,
                     PRECISION_WORDS | WORD(PRECISE) | WORD(SUBROUTINE) | WORD(LAYOUT),
                     "a function");
    glsl_allow_layouts(p, qualifiers, qualifiers->subroutine_types ? LAYOUT(INDEX) : 0,
                       "a function");
    function->precision = (uint8_t)precision_of(p, qualifiers, type, declarator->loc);
    function->is_exact = (qualifiers->words & WORD(PRECISE)) != 0;

    if (type->holds_opaque)
        glsl_error(p, function->loc, "a function cannot return anything opaque");
    else if (glsl_has_unsized(type))
        glsl_error(p, function->loc, "an array that is returned needs a size");
    else if (type->base == IR_ARRAY)
        glsl_needs(p, FEATURE_FIRST_CLASS_ARRAYS, function->loc, "returning an array");

    if (strcmp(function->name, "main") != 0)
        return;
    if (type != &ir_void_type)
        glsl_error(p, function->loc, "main() must return 'void'");
    if (function->parameter_count > 0)
        glsl_error(p, function->loc, "main() cannot have parameters");
}

static bool have_same_parameters(const glsl_function *a, const glsl_function *b)
{
    if (a->parameter_count != b->parameter_count)
        return false;
    for (uint32_t i = 0; i < a->parameter_count; i++) {
        if (!ir_type_equal(a->parameters[i]->type, b->parameters[i]->type))
            return false;
    }
    return true;
}

/* How two functions with the same parameter types differ, or null. */
static const char *signature_difference(const glsl_function *a, const glsl_function *b)
{
    if (!ir_type_equal(a->result, b->result))
        return "in its result type";
    if (a->precision != b->precision)
        return "in the precision of its result";
    for (uint32_t i = 0; i < a->parameter_count; i++) {
        const glsl_variable *x = a->parameters[i];
        const glsl_variable *y = b->parameters[i];
        if (x->copies != y->copies || x->is_const != y->is_const ||
            (x->qualifiers.flags ^ y->qualifiers.flags) & MEMORY_FLAGS)
            return "in the qualifiers of a parameter";
    }
    return NULL;
}

/* GLSL ES 1.00 lets a built-in function be overloaded, and later versions not even that. */
static void check_against_builtins(glsl_parser *p, const glsl_function *function)
{
    const glsl_builtin_function *builtin = glsl_find_builtin_function(p->dialect, function->name);
    if (!builtin)
        return;

    bool is_clash = p->dialect->version >= 300;
    if (!is_clash && function->parameter_count <= GLSL_MAX_BUILTIN_PARAMETERS) {
        const ir_type *types[GLSL_MAX_BUILTIN_PARAMETERS];
        for (uint32_t i = 0; i < function->parameter_count; i++)
            types[i] = function->parameters[i]->type;
        glsl_overload overload;
        is_clash =
            glsl_match_builtin(p->dialect, builtin, types, function->parameter_count, &overload);
    }
    if (is_clash) {
        glsl_error(p, function->loc, "%s cannot declare the built-in function %s() again",
                   glsl_dialect_name(p->dialect), function->name);
    }
}

static void check_name(glsl_parser *p, const glsl_function *function, uint32_t name)
{
    const glsl_meaning *meaning = meaning_of(p, name);
    const glsl_symbol *symbol = meaning->symbol;
    glsl_check_not_reserved(p, name, function->loc);
    if (symbol && symbol->depth == p->scope_depth && !stands_for_unknown(symbol) &&
        (symbol->kind != SYMBOL_VARIABLE || has_feature(p, FEATURE_ONE_NAMESPACE)))
        glsl_report_redeclaration(p, function->name, function->loc, symbol->loc);
    else if (meaning->block_modes)
        glsl_error(p, function->loc, "'%s' is already the name of a block", function->name);
    if (meaning->was_unknown && !meaning->overloads) {
        glsl_note(p, function->loc, "%s() is declared only here; move it up, or add a prototype",
                  function->name);
    }
    if (p->dialect->is_es)
        check_against_builtins(p, function);
}

/* Returns the earlier declaration of the same function, or else adds this one and returns it. */
static glsl_function *declare_function(glsl_parser *p, glsl_function *function, uint32_t name,
                                       bool is_definition)
{
    check_name(p, function, name);
    glsl_function **link = &meaning_of(p, name)->overloads;
    for (uint32_t count = 1; *link && !have_same_parameters(*link, function); count++) {
        if (count == MAX_OVERLOADS)
            fail_at(p->ctx, function->loc, "%s() is past the limit of %d overloads", function->name,
                    MAX_OVERLOADS);
        (*link)->is_overloaded = function->is_overloaded = true;
        link = &(*link)->next_overload;
    }

    glsl_function *earlier = *link;
    if (!earlier) {
        *link = function;
        VEC_PUSH(p->memory, &p->unit->functions, function);
        return function;
    }

    const char *difference = signature_difference(earlier, function);
    bool is_es_100 = p->dialect->is_es && p->dialect->version == 100;
    if (difference)
        glsl_error(p, function->loc, "%s() differs %s from its earlier declaration", function->name,
                   difference);
    else if (earlier->is_defined && is_definition)
        glsl_error(p, function->loc, "%s() is already defined", function->name);
    else if (is_es_100 && !is_definition && !earlier->is_defined)
        glsl_error(p, function->loc, "GLSL ES 1.00 allows only one prototype of a function");
    else
        return earlier;
    glsl_note(p, earlier->loc, "the earlier declaration is here");
    return function;
}

static void make_subroutine(glsl_parser *p, const glsl_qualifiers *qualifiers,
                            glsl_function *function)
{
    for (uint32_t i = 0; i < qualifiers->subroutine_type_count; i++) {
        const glsl_function *type = qualifiers->subroutine_types[i];
        if (!have_same_parameters(type, function) || signature_difference(type, function)) {
            glsl_error(p, function->loc, "%s() does not match its subroutine type, %s",
                       function->name, glsl_function_text(p, type));
        }
        VEC_PUSH(p->memory, &function->subroutine_types, type);
    }

    const glsl_layout *index = find_layout(qualifiers, LAYOUT_INDEX);
    if (!index)
        return;
    glsl_needs(p, FEATURE_UNIFORM_LOCATIONS, index->loc, "an index on a subroutine");
    if (index->value >= MAX_SUBROUTINES)
        glsl_error(p, index->loc, "a subroutine's index must be below %d", MAX_SUBROUTINES);
    function->has_index = true;
    function->index = index->value;
}

/* The parameters and the outermost statements share a scope. */
static void parse_definition(glsl_parser *p, glsl_function *function, const signature *declared)
{
    function->is_defined = true;
    function->is_exact = declared->function->is_exact;
    function->loc = declared->function->loc;
    function->parameters = declared->function->parameters;

    glsl_statement **outer_tail = p->tail;
    p->function = function;
    p->tail = &function->body;
    p->has_returned = false;
    enter_scope(p);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        glsl_variable *parameter = function->parameters[i];
        uint32_t name = declared->names.items[i];
        if (name != NAME_ABSENT)
            glsl_declare(p, SYMBOL_VARIABLE, name, parameter->loc)->variable = parameter;
        else if (!p->dialect->is_vulkan)
            glsl_error(p, parameter->loc, "a parameter needs a name in a function's definition");
    }

    uint32_t earlier_errors = p->ctx->error_count;
    p->unit->dialect.is_in_function = true;
    glsl_open_brace(p);
    glsl_parse_statements(p);
    p->unit->dialect.is_in_function = false;
    glsl_close_brace(p);
    if (function->result->base != IR_VOID && !p->has_returned &&
        p->ctx->error_count == earlier_errors) {
        glsl_error(p, function->loc, "%s() must return a '%s', but has no return statement",
                   function->name, type_name(p, function->result));
    }
    glsl_leave_scope(p);
    p->function = &p->unit->startup;
    p->tail = outer_tail;
}

/* function: qualifiers type name parameters (';' | '{' {statement} '}') */
void glsl_parse_function(glsl_parser *p, const glsl_declarator *declarator)
{
    const glsl_qualifiers *qualifiers = declarator->qualifiers;
    signature declared = {.function = ARENA_NEW(p->memory, glsl_function)};
    glsl_function *function = declared.function;
    function->name = spelling(p, declarator->name);
    function->loc = declarator->loc;
    function->result = declarator->type;
    parse_parameters(p, &declared);
    check_result(p, declarator, function);

    bool is_definition = is_at(p, TOKEN_LEFT_BRACE);
    if (p->scope_depth > 0 && is_definition) {
        glsl_error(p, function->loc, "%s() is defined within %s(); is a '}' missing before it?",
                   function->name, p->function->name);
        context_abandon(p->ctx);
    }
    if (p->scope_depth > 0 && glsl_is_at_least(p->dialect, 120, 100))
        glsl_error(p, function->loc, "a function cannot be declared within another");

    if (qualifiers->words & WORD(SUBROUTINE) && !qualifiers->subroutine_types && !is_definition) {
        function->is_subroutine_type = true;
        glsl_declare(p, SYMBOL_SUBROUTINE_TYPE, declarator->name, function->loc)->subroutine =
            function;
    } else {
        if (qualifiers->words & WORD(SUBROUTINE) &&
            !(qualifiers->subroutine_types && is_definition))
            glsl_error(p, function->loc, "a subroutine needs both a list of types and a body");
        function = declare_function(p, function, declarator->name, is_definition);
        make_subroutine(p, qualifiers, function);
    }

    if (is_definition)
        parse_definition(p, function, &declared);
    else
        expect(p, TOKEN_SEMICOLON);
}
