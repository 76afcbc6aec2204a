/* The parser, which checks as it goes: recursive descent from tokens to a typed tree.
 *
 * After a wrong expression comes an EXPR_ERROR, and after a wrong type glsl_error_type; whatever
 * holds one is not reported again. After a syntax error the input seems to end, so that every rule
 * returns in silence, up to the nearest list of statements, which calls glsl_recover(). */
#ifndef SHALE_FRONT_GLSL_PARSE_PARSER_H
#define SHALE_FRONT_GLSL_PARSE_PARSER_H

#include "base/names.h"
#include "front/glsl/arithmetic.h"
#include "front/glsl/parse/qualifiers.h"
#include "front/glsl/preprocess.h"

typedef enum glsl_symbol_kind {
    SYMBOL_VARIABLE,
    SYMBOL_MEMBER, /* of an anonymous block */
    SYMBOL_TYPE,
    SYMBOL_SUBROUTINE_TYPE,
} glsl_symbol_kind;

typedef struct glsl_symbol {
    glsl_symbol_kind kind;
    uint32_t name;
    uint32_t depth; /* of its scope; 0 is the global one */
    uint32_t member;
    source_loc loc;
    union {
        glsl_variable *variable;
        const ir_type *type;
        glsl_function *subroutine;
    };
    ir_type *pointee; /* of a buffer reference */
    struct glsl_symbol *shadowed;
    struct glsl_symbol *previous; /* the local that was declared before it */
} glsl_symbol;

/* What the letters of a name choose from a vector. */
typedef struct glsl_swizzle {
    uint8_t lanes; /* 0 until they have been read */
    uint8_t choice;
    uint8_t highest_lane;
} glsl_swizzle;

/* All that one name stands for at present. */
typedef struct glsl_meaning {
    glsl_symbol *symbol;
    glsl_function *overloads;
    struct glsl_builtin_memo *builtin; /* once a call has found one */
    uint32_t member_hint;              /* its place in the last structure that declared it */
    uint16_t block_modes;              /* a bit for each mode that has a block of this name */
    bool was_unknown;                  /* a use of it has been reported */
    glsl_swizzle swizzle;
} glsl_meaning;

typedef struct glsl_member_hint {
    uint32_t name;
    uint32_t position;
} glsl_member_hint;

typedef struct glsl_default_precision {
    const ir_type *type;
    ir_precision precision;
    uint32_t depth;
} glsl_default_precision;

typedef struct glsl_type_summary {
    uint32_t bases; /* a bit for each ir_base that it is or holds */
    uint32_t depth;
} glsl_type_summary;

/* The loops and switches around a statement. */
typedef struct glsl_surroundings {
    uint32_t branches; /* of all kinds */
    bool is_in_loop;
    glsl_statement *selection; /* the innermost switch, unless a loop is nearer */
} glsl_surroundings;

/* What `layout(...) uniform;` and its kin have set for later declarations. */
typedef struct glsl_defaults {
    uint32_t uniform_flags;
    uint32_t buffer_flags;
    uint32_t stream;
    uint32_t xfb_buffer;
    map counter_offsets;         /* the next offset, by binding */
    uint32_t arrayed_lengths[2]; /* the first that an input states, and an output */
    glsl_variable *workgroup_constants[3];
} glsl_defaults;

typedef struct glsl_parser {
    context *ctx;
    arena *memory;
    const glsl_source *source;
    const glsl_options *options;
    bool uses_vulkan; /* it has met something that OpenGL lacks */
    glsl_unit *unit;
    const glsl_dialect *dialect;
    glsl_evaluator evaluator;

    glsl_preprocessor *pp;
    glsl_token token;
    glsl_token ahead;
    source_loc previous_loc;
    bool has_ahead;
    bool is_recovering;
    uint8_t interrupted_kind; /* of the token, while recovering */
    uint32_t open_braces;
    uint32_t expression_depth;
    uint32_t statement_depth;
    uint32_t type_depth;
    const ir_type *pending_type; /* read as a declaration's, but it begins a constructor */
    source_loc pending_loc;
    VEC(glsl_expr *) operands; /* a stack, for lists that are being read */

    VEC(glsl_meaning) meanings;        /* by name */
    VEC(glsl_member_hint) outer_hints; /* to put back after a structure within another */
    glsl_symbol *locals;
    uint32_t scope_depth;
    VEC(glsl_default_precision) precisions;
    VEC(glsl_type_summary) summaries; /* of structures */
    map summary_numbers;
    VEC(glsl_expr *) specialized_sizes; /* of arrays */
    map sizing_numbers;                 /* by an array's formula */
    map pointee_strides; /* in bytes, of the blocks that buffer references point to */
    glsl_defaults defaults;

    glsl_function *function; /* outside any, the unit's startup */
    glsl_statement **tail;   /* where the next statement goes */
    glsl_surroundings around;
    bool has_returned;
    VEC(const glsl_expr *) writeonly_uses;
} glsl_parser;

/* A name, with its type and qualifiers. */
typedef struct glsl_declarator {
    const glsl_qualifiers *qualifiers;
    const ir_type *type;
    uint32_t name;
    source_loc loc;
} glsl_declarator;

extern const ir_type glsl_error_type;

/* ---- parser.c: tokens and errors ---- */

/* The rest of advance(), after a peek or during a recovery. */
void glsl_advance_held(glsl_parser *p);

static inline void advance(glsl_parser *p)
{
    p->previous_loc = p->token.loc;
    if (p->has_ahead || p->is_recovering)
        glsl_advance_held(p);
    else
        glsl_next_token(p->pp, &p->token);
}

static inline bool is_at(const glsl_parser *p, glsl_token_kind kind)
{
    return p->token.kind == kind;
}

static inline bool accept(glsl_parser *p, glsl_token_kind kind)
{
    if (p->token.kind != kind)
        return false;
    advance(p);
    return true;
}

/* Reports that `what` was expected here, and starts the recovery. */
COLD void glsl_syntax_error(glsl_parser *p, const char *what);
COLD void glsl_missing_token(glsl_parser *p, glsl_token_kind kind);

static inline void expect(glsl_parser *p, glsl_token_kind kind)
{
    if (!accept(p, kind))
        glsl_missing_token(p, kind);
}

/* The kind of the token after this one. */
glsl_token_kind glsl_peek(glsl_parser *p);

/* Returns false after a syntax error. */
static inline bool expect_name(glsl_parser *p, const char *what, uint32_t *name, source_loc *loc)
{
    if (!is_at(p, TOKEN_IDENTIFIER)) {
        glsl_syntax_error(p, what);
        return false;
    }
    *name = p->token.name;
    *loc = p->token.loc;
    advance(p);
    return true;
}

/* These keep count, so that a recovery knows where its statement ends. */
void glsl_open_brace(glsl_parser *p);
void glsl_close_brace(glsl_parser *p);

/* Skips the rest of a statement that began within `braces` open braces. */
void glsl_recover(glsl_parser *p, uint32_t braces);

/* Returns an EXPR_ERROR. */
COLD glsl_expr *glsl_error(glsl_parser *p, source_loc loc, const char *format, ...)
    PRINTF_LIKE(3, 4);
COLD glsl_expr *glsl_error_expr(glsl_parser *p, source_loc loc);
COLD void glsl_note(glsl_parser *p, source_loc loc, const char *format, ...) PRINTF_LIKE(3, 4);

/* Reports a feature that the dialect lacks. A null `subject` is the feature's own description. */
bool glsl_needs(glsl_parser *p, glsl_feature feature, source_loc loc, const char *subject);

_Noreturn void glsl_too_deep(glsl_parser *p, const char *what);

/* Counts one more level of nesting. The caller counts it off again. */
static inline void descend(glsl_parser *p, uint32_t *depth, const char *what)
{
    if (++*depth > p->ctx->limits.nesting)
        glsl_too_deep(p, what);
}

static inline bool has_feature(const glsl_parser *p, glsl_feature feature)
{
    return glsl_has(p->dialect, feature);
}

static inline const char *spelling(const glsl_parser *p, uint32_t name)
{
    return glsl_name(p->pp, name);
}

static inline const char *type_name(const glsl_parser *p, const ir_type *type)
{
    return ir_type_name(p->memory, type);
}

static inline bool is_error(const glsl_expr *expr)
{
    return expr->kind == EXPR_ERROR;
}

static inline bool is_scalar(const ir_type *type, ir_base base)
{
    return type == ir_scalar_type(base);
}

static inline bool is_integer_scalar(const ir_type *type)
{
    return glsl_is_integer(type->base) && type->lanes == 1;
}

/* ---- unit.c ---- */

/* Parses by the options alone. Returns whether the shader uses what only Vulkan has. */
bool glsl_parse_source(context *ctx, glsl_source *source, const glsl_options *options);

/* ---- scope.c: what names mean ---- */

void glsl_grow_meanings(glsl_parser *p, uint32_t name);

/* Valid until the next call. */
static inline glsl_meaning *meaning_of(glsl_parser *p, uint32_t name)
{
    if (name >= p->meanings.count)
        glsl_grow_meanings(p, name);
    return &p->meanings.items[name];
}

/* Whether a symbol is only there to keep an error from being repeated. */
static inline bool stands_for_unknown(const glsl_symbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE && symbol->variable->type == &glsl_error_type;
}

static inline void enter_scope(glsl_parser *p)
{
    p->scope_depth++;
}

void glsl_leave_scope(glsl_parser *p);

/* Null if no built-in variable or structure has that name. */
glsl_symbol *glsl_declare_builtin(glsl_parser *p, uint32_t name);

/* Null if nothing has that name, or only functions do. Built-ins are declared as they are met. */
static inline glsl_symbol *glsl_lookup(glsl_parser *p, uint32_t name)
{
    glsl_symbol *symbol = meaning_of(p, name)->symbol;
    return symbol || !glsl_is_reserved_name(spelling(p, name)) ? symbol
                                                               : glsl_declare_builtin(p, name);
}

/* Reports a reserved name, and one that its scope has already. */
glsl_symbol *glsl_declare(glsl_parser *p, glsl_symbol_kind kind, uint32_t name, source_loc loc);
void glsl_check_not_reserved(glsl_parser *p, uint32_t name, source_loc loc);
void glsl_report_redeclaration(glsl_parser *p, const char *name, source_loc loc, source_loc first);

glsl_variable *glsl_new_variable(glsl_parser *p, const char *name, const ir_type *type,
                                 ir_mode mode, source_loc loc);

/* Gives a block, or an array of them, its `member_extents`. */
void glsl_track_members(glsl_parser *p, glsl_variable *variable);

/* `what` is "name", "function" or "type". Suggests what may have been meant. */
void glsl_report_unknown(glsl_parser *p, const char *what, uint32_t name, source_loc loc);

/* ---- suggest.c ---- */

/* "; did you mean 'x'?" for the likeliest of all the names in scope, or nothing. */
const char *glsl_suggest_name(glsl_parser *p, const char *wrong);

/* ---- expression.c, operator.c, access.c, constructor.c, call.c ---- */

glsl_expr *glsl_parse_expression(glsl_parser *p);
glsl_expr *glsl_parse_assignment(glsl_parser *p);
glsl_expr *glsl_parse_conditional(glsl_parser *p);

/* Reads `(a, b)` onto the stack of operands, and returns how many there were. */
uint32_t glsl_parse_arguments(glsl_parser *p);

/* Takes them off again. The array lasts until the next push. Null if one is an error. */
glsl_expr **glsl_pop_operands(glsl_parser *p, uint32_t count);

/* Reports anything but a constant integer scalar, and then returns false. */
bool glsl_constant_integer(glsl_parser *p, const glsl_expr *expr, const char *what, int64_t *value);

/* Most callers know the count, so that the loop goes. */
__attribute__((always_inline)) static inline glsl_expr *
glsl_new_expr(glsl_parser *p, glsl_expr_kind kind, const ir_type *type, source_loc loc,
              glsl_expr *const *operands, uint32_t count)
{
    glsl_expr *expr = arena_alloc(p->memory, sizeof *expr + count * sizeof(glsl_expr *));
    unsigned traits = 0;
    unsigned precision = IR_PRECISION_NONE;
    unsigned weight = kind >= EXPR_UNARY ? MAX(type->columns, 1U) : 0;
    for (uint32_t i = 0; i < count; i++) {
        expr->operands[i] = operands[i];
        traits |= operands[i]->traits;
        precision = MAX(precision, operands[i]->precision);
        weight = MIN(weight + operands[i]->weight, (unsigned)GLSL_MAX_WEIGHT);
    }
    expr->kind = (uint8_t)kind;
    expr->op = TOKEN_END;
    expr->precision = (uint8_t)precision;
    expr->traits = (uint8_t)traits;
    expr->weight = (uint8_t)weight;
    expr->is_overwritten = false;
    expr->is_whole_number = false;
    expr->loc = loc;
    expr->count = count;
    expr->type = type;
    expr->bits = 0;
    return expr;
}

glsl_expr *glsl_literal(glsl_parser *p, ir_base base, uint64_t bits, source_loc loc);

static inline glsl_expr *glsl_use_variable(glsl_parser *p, glsl_variable *variable, source_loc loc)
{
    if (variable->type == &glsl_error_type)
        return glsl_error_expr(p, loc);

    variable->uses++;
    glsl_expr *expr = glsl_new_expr(p, EXPR_VARIABLE, variable->type, loc, NULL, 0);
    expr->variable = variable;
    expr->precision = variable->qualifiers.precision;
    if (!variable->is_const || !variable->value)
        expr->traits = variable->is_nonuniform ? TRAIT_VARIES | TRAIT_NONUNIFORM : TRAIT_VARIES;
    else if (variable->is_specialized)
        expr->traits = TRAIT_SPECIALIZED;
    return expr;
}

/* Each of these checks its operands and makes an expression. */
glsl_expr *glsl_unary(glsl_parser *p, glsl_token_kind op, glsl_expr *operand, source_loc loc);
glsl_expr *glsl_binary(glsl_parser *p, glsl_token_kind op, glsl_expr *left, glsl_expr *right,
                       source_loc loc);
glsl_expr *glsl_select(glsl_parser *p, glsl_expr *condition, glsl_expr *yes, glsl_expr *no,
                       source_loc loc);
glsl_expr *glsl_assign(glsl_parser *p, glsl_token_kind op, glsl_expr *target, glsl_expr *value,
                       source_loc loc);
glsl_expr *glsl_increment(glsl_parser *p, glsl_expr_kind kind, glsl_token_kind op,
                          glsl_expr *target, source_loc loc);
glsl_expr *glsl_use_symbol(glsl_parser *p, const glsl_symbol *symbol, source_loc loc);
glsl_expr *glsl_index(glsl_parser *p, glsl_expr *whole, glsl_expr *index, source_loc loc);
glsl_expr *glsl_field(glsl_parser *p, glsl_expr *whole, uint32_t name, source_loc loc);
glsl_expr *glsl_length(glsl_parser *p, glsl_expr *whole, source_loc loc);

/* The most elements that an unsized member of a built-in block may get; 0 for any other. */
uint32_t glsl_member_max_length(const ir_member *member);

/* Reports a condition that is not a bool. `owner` is what it is the condition of. */
void glsl_check_condition(glsl_parser *p, const glsl_expr *condition, const char *owner);

/* Reports a value that cannot be copied or compared as a whole. `verb` is "assigned" or such. */
bool glsl_check_aggregate(glsl_parser *p, const glsl_expr *expr, const char *verb);

static inline bool check_whole(glsl_parser *p, const glsl_expr *expr, const char *verb)
{
    return glsl_fits_operand(expr->type) || glsl_check_aggregate(p, expr, verb);
}

/* These three start at the opening parenthesis. */
glsl_expr *glsl_parse_constructor(glsl_parser *p, const ir_type *type, source_loc loc);
glsl_expr *glsl_parse_call(glsl_parser *p, uint32_t name, source_loc loc);
glsl_expr *glsl_parse_subroutine_call(glsl_parser *p, glsl_expr *chooser);

/* Its type is `type`, with any missing array sizes filled in. */
glsl_expr *glsl_parse_initializer(glsl_parser *p, const ir_type *type);

/* ---- builtin_call.c ---- */

/* The arguments have been converted. */
glsl_expr *glsl_builtin_call(glsl_parser *p, const char *name, const glsl_overload *overload,
                             glsl_expr **arguments, source_loc loc);

/* Takes the scope and the semantics off the arguments of an atomic function that has them
 * (GL_KHR_memory_scope_semantics). Returns how many arguments are left. */
uint32_t glsl_take_semantics(glsl_parser *p, const char *name, glsl_expr *const *arguments,
                             uint32_t count, uint32_t *scope, uint32_t *semantics);

/* ---- print.c ---- */

glsl_expr *glsl_parse_print(glsl_parser *p);

/* ---- reference.c: buffer references ---- */

/* `steps` whole blocks, in bytes, as a 64-bit integer. */
glsl_expr *glsl_pointer_offset(glsl_parser *p, const ir_type *pointer, glsl_expr *steps);

/* The blocks from `right` to `left`. */
glsl_expr *glsl_pointer_difference(glsl_parser *p, glsl_expr *left, glsl_expr *right,
                                   source_loc loc);

/* Fills in what a reference points to, once its block has been read. */
void glsl_define_pointee(glsl_parser *p, ir_type *pointee, const ir_type *block,
                         const glsl_qualifiers *qualifiers, const ir_qualifiers *resolved);

/* ---- formula.c ---- */

/* Notes how a constant follows from specialisation constants. */
void glsl_derive(glsl_parser *p, glsl_variable *constant, const glsl_expr *value);

/* The array, with a length that follows its size when that is specialised. */
const ir_type *glsl_specialize_length(glsl_parser *p, const ir_type *array, glsl_expr *size);

/* The length() of such an array. */
glsl_expr *glsl_specialized_length(glsl_parser *p, const ir_type *array, source_loc loc);

/* ---- lvalue.c ---- */

/* Reports what cannot be written, and notes the write. `is_read` is set if it is read as well. */
bool glsl_check_writable(glsl_parser *p, glsl_expr *target, bool is_read);

/* Notes that a use of a variable does not read it. */
void glsl_note_unread(glsl_expr *access);

/* The flags of a variable and of the members on the way to a part of it. */
uint32_t glsl_access_flags(const glsl_expr *access);

/* The checks that need to have seen every use. */
void glsl_check_uses(glsl_parser *p);

/* ---- conversion.c ---- */

bool glsl_can_convert(const glsl_parser *p, const ir_type *from, const ir_type *to);

/* The expression as that type, or null if there is no implicit conversion. */
glsl_expr *glsl_try_convert(glsl_parser *p, glsl_expr *expr, const ir_type *type);

/* The same, but a failure is reported. `purpose` is "assignment" or such. */
glsl_expr *glsl_convert(glsl_parser *p, glsl_expr *expr, const ir_type *type, const char *purpose);

/* Of two numeric operands whose base types differ, converts one to the other's, if either can be.
 */
bool glsl_unify_bases(glsl_parser *p, glsl_expr **left, glsl_expr **right);

/* Adds to an error, if a later version would have converted a value. */
void glsl_explain_conversion(glsl_parser *p, const glsl_expr *expr, const ir_type *to);

/* ---- statement.c ---- */

glsl_statement *glsl_add_statement(glsl_parser *p, glsl_statement_kind kind, source_loc loc,
                                   glsl_expr *expr);

/* Up to a closing brace, in the scope that is open. */
void glsl_parse_statements(glsl_parser *p);

/* ---- type.c, precision.c ---- */

bool glsl_is_at_type(glsl_parser *p);

/* Whether a reserved word stands before a type or a qualifier, as `static` or `unsigned` do in C.
 */
bool glsl_is_at_foreign_qualifier(glsl_parser *p);

/* Any type that is not a single TOKEN_TYPE. */
const ir_type *glsl_parse_other_type(glsl_parser *p);

/* Starts at the first bracket. */
const ir_type *glsl_parse_array_type(glsl_parser *p, const ir_type *element);

static inline const ir_type *parse_array_sizes(glsl_parser *p, const ir_type *element)
{
    return is_at(p, TOKEN_LEFT_BRACKET) ? glsl_parse_array_type(p, element) : element;
}

/* type: (built-in | struct | name) sizes */
static inline const ir_type *parse_type(glsl_parser *p)
{
    const ir_type *type;
    if (is_at(p, TOKEN_TYPE)) {
        type = p->token.type;
        advance(p);
    } else {
        type = glsl_parse_other_type(p);
    }
    return parse_array_sizes(p, type);
}

const ir_type *glsl_array_of(glsl_parser *p, const ir_type *element, uint32_t length,
                             source_loc loc);
uint32_t glsl_type_bases(glsl_parser *p, const ir_type *type);

typedef VEC(glsl_declarator) glsl_member_list;

/* `{ members }`, of a structure or a block. */
glsl_member_list glsl_parse_members(glsl_parser *p, bool is_block);
ir_member glsl_new_member(glsl_parser *p, const glsl_declarator *declarator);
ir_type *glsl_struct_of(glsl_parser *p, const char *name, const ir_member *members, uint32_t count,
                        source_loc loc);

void glsl_parse_default_precision(glsl_parser *p);

/* The precision that a declaration gives or inherits. None in desktop OpenGL, which ignores it. */
ir_precision glsl_find_precision(glsl_parser *p, const glsl_qualifiers *qualifiers,
                                 const ir_type *type, source_loc loc);

static inline ir_precision precision_of(glsl_parser *p, const glsl_qualifiers *qualifiers,
                                        const ir_type *type, source_loc loc)
{
    bool is_silent =
        !(qualifiers->words & PRECISION_WORDS) && !p->dialect->is_es && !p->dialect->is_vulkan;
    return is_silent ? IR_PRECISION_NONE : glsl_find_precision(p, qualifiers, type, loc);
}

/* ---- qualifiers.c, layout.c ---- */

static inline bool is_at_qualifier(const glsl_parser *p)
{
    return p->token.kind >= TOKEN_FIRST_QUALIFIER;
}

/* Starts at the first one. */
void glsl_add_qualifiers(glsl_parser *p, glsl_qualifiers *qualifiers);

static inline void parse_qualifiers(glsl_parser *p, glsl_qualifiers *qualifiers)
{
    *qualifiers = (glsl_qualifiers){.loc = p->token.loc};
    if (is_at_qualifier(p))
        glsl_add_qualifiers(p, qualifiers);
}

void glsl_parse_layout(glsl_parser *p, glsl_qualifiers *qualifiers);

COLD void glsl_refuse_words(glsl_parser *p, const glsl_qualifiers *qualifiers, uint32_t wrong,
                            const char *subject);

/* These two report a qualifier that is not allowed on `subject`. */

static inline bool glsl_allow_words(glsl_parser *p, const glsl_qualifiers *qualifiers,
                                    uint32_t allowed, const char *subject)
{
    uint32_t wrong = qualifiers->words & ~allowed;
    if (wrong)
        glsl_refuse_words(p, qualifiers, wrong, subject);
    return !wrong;
}

bool glsl_allow_layouts(glsl_parser *p, const glsl_qualifiers *qualifiers, uint64_t allowed,
                        const char *subject);

/* Adds the flags and layouts that the IR keeps. */
void glsl_apply_qualifiers(const glsl_qualifiers *qualifiers, ir_qualifiers *to);

/* ---- declaration.c, function.c, interface.c, uniform.c, block.c, redeclare.c, stage.c ---- */

bool glsl_is_at_declaration(glsl_parser *p);

/* Reads a declaration or a function. Returns false if it finds a constructor instead. */
bool glsl_parse_declaration(glsl_parser *p);

/* `type name = value`, in a loop's condition. */
glsl_expr *glsl_parse_declaring_condition(glsl_parser *p);

/* Starts at the parameters. */
void glsl_parse_function(glsl_parser *p, const glsl_declarator *declarator);

/* "f(out vec2, int)". */
const char *glsl_function_text(glsl_parser *p, const glsl_function *function);

/* The mode that the storage qualifier of a global gives it. */
ir_mode glsl_global_mode(glsl_parser *p, const glsl_qualifiers *qualifiers);

/* "a vertex input", "a uniform". */
const char *glsl_mode_subject(const glsl_parser *p, ir_mode mode);

/* The words and layouts that an input or output may have here. */
uint32_t glsl_interface_words(const glsl_parser *p, ir_mode mode);
uint64_t glsl_interface_layouts(const glsl_parser *p, ir_mode mode);
bool glsl_may_be_invariant(const glsl_parser *p, ir_mode mode);

/* These check a variable or a member, and complete its qualifiers. */
void glsl_check_interface_type(glsl_parser *p, const glsl_declarator *declarator, ir_mode mode,
                               uint32_t flags);
void glsl_check_interface_layout(glsl_parser *p, const glsl_qualifiers *qualifiers,
                                 const ir_type *type, ir_mode mode, ir_qualifiers *result);
void glsl_check_interface(glsl_parser *p, const glsl_declarator *declarator,
                          glsl_variable *variable);
void glsl_check_uniform(glsl_parser *p, const glsl_declarator *declarator, glsl_variable *variable);
void glsl_check_binding(glsl_parser *p, const glsl_qualifiers *qualifiers, const ir_type *type);
void glsl_check_memory_words(glsl_parser *p, const glsl_declarator *declarator);

/* `layout(binding = 0, offset = 4) uniform atomic_uint;` */
void glsl_set_counter_offset(glsl_parser *p, const glsl_qualifiers *qualifiers);

/* Starts after the block's name. */
void glsl_parse_block(glsl_parser *p, const glsl_qualifiers *qualifiers, uint32_t name,
                      source_loc loc);

/* `flags`, with the packing and matrix order that the qualifiers give in place of its own. */
uint32_t glsl_apply_packing(glsl_parser *p, const glsl_qualifiers *qualifiers, ir_mode mode,
                            uint32_t flags);

/* Returns the variable that a declaration declares again, or null if it is a new one. */
glsl_variable *glsl_redeclare(glsl_parser *p, const glsl_symbol *symbol,
                              const glsl_declarator *declarator, ir_mode mode);
void glsl_redeclare_per_vertex(glsl_parser *p, const char *name, const glsl_declarator *block,
                               ir_mode mode, const glsl_member_list *members);

/* `invariant a, b;` starting after the first name. */
void glsl_parse_requalification(glsl_parser *p, const glsl_qualifiers *qualifiers, uint32_t name,
                                source_loc loc);

/* `layout(...) in;` and its kin. */
void glsl_declare_defaults(glsl_parser *p, const glsl_qualifiers *qualifiers);
void glsl_set_property(glsl_parser *p, ir_property property, uint32_t value, source_loc loc);
void glsl_check_stream(glsl_parser *p, const glsl_qualifiers *qualifiers);

/* `stride` may be null. */
void glsl_declare_xfb_buffer(glsl_parser *p, uint32_t xfb_buffer, const glsl_layout *stride,
                             source_loc loc);

/* Gives an array with an element for each vertex its size, if that is known, or checks it. */
void glsl_size_arrayed(glsl_parser *p, glsl_variable *variable, source_loc loc);

/* The value of gl_WorkGroupSize. */
glsl_expr *glsl_workgroup_size(glsl_parser *p, source_loc loc);

#endif
