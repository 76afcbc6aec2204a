/* A checked shader: what the parser makes and the lowering reads.
 *
 * Names are resolved, every expression has its type, and implicit conversions are written out as
 * constructors. Nothing is folded until its value is needed. The depth of a tree is bounded by the
 * nesting limit, except down the left of a chain of binary operators: see glsl_chain_start(). */
#ifndef SHALE_FRONT_GLSL_TREE_H
#define SHALE_FRONT_GLSL_TREE_H

#include "front/glsl/builtins.h"
#include "front/glsl/glsl.h"
#include "front/glsl/token.h"

typedef struct glsl_variable glsl_variable;
typedef struct glsl_function glsl_function;
typedef struct glsl_expr glsl_expr;
typedef struct glsl_statement glsl_statement;

/* Which way a parameter is copied. */
enum {
    GLSL_COPY_IN = 1 << 0,
    GLSL_COPY_OUT = 1 << 1,
};

struct glsl_variable {
    const char *name; /* empty for an anonymous block or an unnamed parameter */
    const ir_type *type;
    source_loc loc;
    uint8_t mode;   /* ir_mode */
    uint8_t copies; /* of a parameter */
    bool is_const;
    bool is_nonuniform;
    bool is_builtin;
    bool is_redeclared;   /* a built-in one that the shader declares as well */
    bool is_per_vertex;   /* a member of the nameless gl_PerVertex block */
    bool is_specialized;  /* its value is only a default */
    bool has_initializer; /* which does not count as a write */
    bool has_open_length; /* an unsized array that stays so */
    ir_qualifiers qualifiers;
    const uint64_t *value; /* of a constant; the initial one of a global or uniform; or null */
    const glsl_operand *derivation; /* of a specialised value: see parse/formula.c */
    glsl_function *subroutine;      /* the type of a subroutine uniform */

    uint32_t uses;
    uint32_t overwrites;      /* the uses that do not read it */
    uint32_t extent;          /* of an unsized array: its largest constant index, plus 1 */
    uint32_t max_length;      /* of an unsized built-in array, or 0 */
    uint32_t *member_extents; /* of a block: an extent for each member */

    /* Set by the lowering. */
    glsl_variable *first;      /* the same global, as an earlier shader declares it, or null */
    ir_instr *ref;             /* where it is kept */
    const glsl_operand *bound; /* instead, the value of a local that never changes */
};

typedef enum glsl_expr_kind {
    EXPR_ERROR, /* has been reported, so nothing more is said of what holds it */
    EXPR_LITERAL,
    EXPR_VARIABLE,
    EXPR_INDEX, /* of an array, a matrix or a vector */
    EXPR_MEMBER,
    EXPR_SWIZZLE,
    EXPR_POINTEE, /* the block that a buffer reference points to */
    EXPR_LENGTH,  /* of an array whose size is not known yet */
    EXPR_CONSTRUCT,
    EXPR_UNARY,
    EXPR_BINARY, /* the logical operators and the comma too */
    EXPR_SELECT,
    EXPR_ASSIGN,  /* `op` is TOKEN_ASSIGN, or the binary operator to apply first */
    EXPR_POSTFIX, /* the same, but it gives the old value */
    EXPR_CALL,
    EXPR_SUBROUTINE, /* a call whose last operand is the uniform that chooses the function */
    EXPR_BUILTIN,    /* the overload's implied arguments come last */
    EXPR_PRINT,
} glsl_expr_kind;

/* An expression has the traits of all its operands. */
enum {
    TRAIT_VARIES = 1 << 0,      /* it is no constant expression */
    TRAIT_SPECIALIZED = 1 << 1, /* it depends on a specialisation constant */
    TRAIT_SEQUENCE = 1 << 2,    /* it holds a comma operator */
    TRAIT_EFFECTS = 1 << 3,
    TRAIT_NONUNIFORM = 1 << 4,
};

enum {
    GLSL_MAX_WEIGHT = UINT8_MAX, /* also of anything that must not be evaluated needlessly */
    GLSL_MAX_NUMERIC_OPERANDS = 16,
    GLSL_MAX_XFB_BUFFERS = 4,
    GLSL_MAX_STREAMS = 4,
};

struct glsl_expr {
    uint8_t kind;      /* glsl_expr_kind */
    uint8_t op;        /* glsl_token_kind */
    uint8_t precision; /* ir_precision */
    uint8_t traits;
    uint8_t weight;       /* roughly, how many operations it takes */
    bool is_overwritten;  /* of a variable or member: it is not read here */
    bool is_whole_number; /* of min(), max() or clamp(): its arguments were all integers */
    source_loc loc;
    uint32_t count;
    const ir_type *type;
    union {
        uint64_t bits;
        glsl_variable *variable;
        uint32_t member;
        uint32_t swizzle;
        const glsl_expr *outer; /* the binary expression of which this one is the left operand */
        glsl_function *function;
        const glsl_overload *overload;
        const char *format;
    };
    glsl_expr *operands[];
};

typedef enum glsl_statement_kind {
    STATEMENT_EXPRESSION,
    STATEMENT_INITIALIZE,
    STATEMENT_IF,
    STATEMENT_WHILE, /* `for` too */
    STATEMENT_DO,
    STATEMENT_SWITCH, /* its body is a list of labels and statements */
    STATEMENT_CASE,   /* a literal; or no expression, for `default` */
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_RETURN,
    STATEMENT_DISCARD,
} glsl_statement_kind;

/* Statements form lists. Scopes are settled, so a block is only a part of its parent's list. */
struct glsl_statement {
    uint8_t kind;      /* glsl_statement_kind */
    bool has_continue; /* of a switch */
    uint8_t hint;      /* ir_hint */
    source_loc loc;
    glsl_statement *next;
    glsl_expr *expr; /* the condition, selector or value; may be null */
    glsl_statement *body;
    union {
        glsl_statement *otherwise;
        glsl_expr *step;
        glsl_variable *variable;
        uint32_t inner_breaks; /* of a switch: those within its statements, not among them */
    };
};

typedef struct glsl_call {
    glsl_function *callee;
    source_loc loc;
} glsl_call;

struct glsl_function {
    const char *name;
    source_loc loc;
    const ir_type *result;
    uint8_t precision; /* of the result */
    bool is_defined;
    bool is_exact; /* it computes a `precise` value */
    bool is_overloaded;
    bool is_subroutine_type;
    bool has_index;
    uint32_t index; /* of a subroutine */
    uint32_t parameter_count;
    glsl_variable **parameters;
    glsl_statement *body;
    glsl_function *next_overload;
    VEC(const glsl_function *) subroutine_types; /* that it can stand for */
    VEC(glsl_call) calls;

    /* Set by the lowering. */
    glsl_function *definition; /* itself, or one in another shader, or null */
    uint32_t height;           /* the longest chain of calls from it; 0 until it is visited */
    bool is_on_path;
    ir_function *lowered;
};

struct glsl_unit {
    glsl_dialect dialect;
    source_loc loc;
    VEC(glsl_variable *) globals;
    VEC(glsl_function *) functions;
    glsl_function startup; /* the initialisers of globals that are not constant */

    uint32_t properties[IR_PROPERTY_COUNT];
    source_loc property_locs[IR_PROPERTY_COUNT]; /* NO_LOC for each that is not given */
    uint32_t xfb_strides[GLSL_MAX_XFB_BUFFERS];
    source_loc xfb_stride_locs[GLSL_MAX_XFB_BUFFERS];
    source_loc per_vertex_loc;   /* where the nameless gl_PerVertex block is redeclared */
    uint64_t per_vertex_members; /* a hash of their names and order there */
};

static inline bool glsl_is_constant(const glsl_expr *expr)
{
    return !(expr->traits & (TRAIT_VARIES | TRAIT_SPECIALIZED));
}

/* The innermost operator of a chain such as a + b + c. A chain may be as long as the source, so it
 * is walked from here by `outer`, never by recursion. */
static inline const glsl_expr *glsl_chain_start(const glsl_expr *expr)
{
    while (expr->operands[0]->kind == EXPR_BINARY)
        expr = expr->operands[0];
    return expr;
}

static inline bool glsl_is_access(const glsl_expr *expr)
{
    return expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER || expr->kind == EXPR_SWIZZLE;
}

/* What an index, member or swizzle is taken from, in the end. */
static inline const glsl_expr *glsl_access_root(const glsl_expr *expr)
{
    while (glsl_is_access(expr))
        expr = expr->operands[0];
    return expr;
}

/* The variable that something is a part of, or null. */
static inline glsl_variable *glsl_root_variable(const glsl_expr *access)
{
    const glsl_expr *root = glsl_access_root(access);
    return root->kind == EXPR_VARIABLE ? root->variable : NULL;
}

static inline bool glsl_is_unsized(const ir_type *type)
{
    return type->base == IR_ARRAY && type->length == 0;
}

static inline bool glsl_has_unsized(const ir_type *type)
{
    while (type->base == IR_ARRAY && type->length > 0)
        type = type->element;
    return type->base == IR_ARRAY;
}

static inline bool glsl_is_integer(ir_base base)
{
    return base >= IR_INT8 && base <= IR_UINT64;
}

static inline bool glsl_is_unsigned(ir_base base)
{
    return base == IR_UINT8 || base == IR_UINT16 || base == IR_UINT || base == IR_UINT64;
}

static inline bool glsl_is_float(ir_base base)
{
    return base >= IR_HALF && base <= IR_DOUBLE;
}

/* Whether an input or output has an outer array with an element for each vertex. */
static inline bool glsl_is_arrayed(ir_stage stage, ir_mode mode, uint32_t flags)
{
    if (flags & (IR_PATCH | IR_PER_VERTEX))
        return (flags & IR_PER_VERTEX) != 0;
    if (mode == IR_MODE_OUTPUT)
        return stage == IR_STAGE_TESS_CONTROL;
    return mode == IR_MODE_INPUT && stage > IR_STAGE_VERTEX && stage < IR_STAGE_FRAGMENT;
}

/* The length that a shader's properties give to such arrays, or 0 if they do not yet. */
static inline uint32_t glsl_arrayed_length(ir_stage stage, ir_mode mode,
                                           const uint32_t properties[IR_PROPERTY_COUNT])
{
    static const uint8_t vertices[IR_PRIMITIVE_ISOLINES + 1] = {
        [IR_PRIMITIVE_POINTS] = 1,
        [IR_PRIMITIVE_LINES] = 2,
        [IR_PRIMITIVE_TRIANGLES] = 3,
        [IR_PRIMITIVE_LINES_ADJACENCY] = 4,
        [IR_PRIMITIVE_TRIANGLES_ADJACENCY] = 6,
    };
    if (mode == IR_MODE_OUTPUT)
        return properties[IR_PROPERTY_OUTPUT_VERTICES];
    if (stage == IR_STAGE_FRAGMENT)
        return vertices[IR_PRIMITIVE_TRIANGLES];
    if (stage == IR_STAGE_GEOMETRY)
        return vertices[properties[IR_PROPERTY_INPUT_PRIMITIVE]];
    return (uint32_t)glsl_limit_value(GLSL_MaxPatchVertices);
}

#endif
