/* The rows behind the built-in functions. builtin_functions.def and builtin_textures.def explain
 * their notation. */
#ifndef SHALE_FRONT_GLSL_SIGNATURE_H
#define SHALE_FRONT_GLSL_SIGNATURE_H

#include "front/glsl/builtins.h"
#include "front/math/math.h"

/* Sets of stages, for the tables. */
enum {
    IN_VERTEX = BIT(IR_STAGE_VERTEX),
    IN_CONTROL = BIT(IR_STAGE_TESS_CONTROL),
    IN_EVALUATION = BIT(IR_STAGE_TESS_EVALUATION),
    IN_GEOMETRY = BIT(IR_STAGE_GEOMETRY),
    IN_FRAGMENT = BIT(IR_STAGE_FRAGMENT),
    IN_COMPUTE = BIT(IR_STAGE_COMPUTE),
    IN_TESSELLATION = IN_CONTROL | IN_EVALUATION,
    IN_EMITTERS = IN_VERTEX | IN_EVALUATION | IN_GEOMETRY, /* those that put out single vertices */
    IN_GRAPHICS = IN_EMITTERS | IN_CONTROL | IN_FRAGMENT,
    IN_ALL = IN_GRAPHICS | IN_COMPUTE,
};

/* How a call is emitted, and what the row's `code` and `detail` then mean. */
typedef enum glsl_form {
    FORM_APPLY,   /* a math_function; the forms up to FORM_OUTER_PRODUCT fold */
    FORM_SWAPPED, /* the same, with the two arguments exchanged */
    FORM_BITCAST,
    FORM_OF_THREE, /* the least or greatest, by an opcode; with a second opcode, the middle one */
    FORM_EACH_COLUMN, /* an opcode */
    FORM_TRANSPOSE,
    FORM_DETERMINANT,
    FORM_INVERSE,
    FORM_OUTER_PRODUCT,
    FORM_TRANSFORM,
    FORM_NOISE,
    FORM_DERIVATIVE,  /* as for math_derivative() */
    FORM_INSTRUCTION, /* an opcode and its immediate */
    FORM_STREAM,      /* an opcode */
    FORM_BARRIER,     /* its arguments are scopes and semantics */
    FORM_COUNTER,     /* an ir_atomic; a counter_step */
    FORM_SUBGROUP,    /* a math_function that also takes an implied argument; any fixed operand */
    FORM_REDUCE,      /* the opcode that combines; reduce or a scan */
    FORM_WIDE,        /* an opcode whose first two lanes are the result; its immediate */
    FORM_TEXTURE,     /* an opcode; an ir_atomic */
} glsl_form;

typedef enum counter_step {
    COUNTER_GIVEN,
    COUNTER_NEGATED,
    COUNTER_READ,
    COUNTER_UP,
    COUNTER_DOWN,
} counter_step;

typedef struct glsl_signature {
    char name[32];
    char pattern[20];
    uint32_t choices;     /* the bases of the generic type, or the shapes of a texture */
    uint16_t features[2]; /* both are needed */
    uint16_t code;
    uint8_t detail;
    uint8_t form; /* glsl_form */
    uint8_t stages;
    uint8_t precision; /* glsl_result_precision */
} glsl_signature;

/* The rows of one name stand together. */
struct glsl_builtin_function {
    glsl_signature first;
};

static inline bool glsl_has_derivatives(const glsl_dialect *dialect)
{
    return dialect->stage == IR_STAGE_FRAGMENT ||
           (dialect->stage == IR_STAGE_COMPUTE && glsl_has(dialect, FEATURE_COMPUTE_DERIVATIVES));
}

/* builtin_functions.c and builtin_textures.c: the first row of that name, or null. */
const glsl_signature *glsl_find_function_rows(const char *name);
const glsl_signature *glsl_find_texture_rows(const char *name);

/* The type that two letters of a pattern stand for, if they name no variable: "f4", "u1". */
const ir_type *glsl_fixed_type(const char *letters);

/* The overload that a row has for arguments like these. It may still not fit them. */
bool glsl_deduce_function(const glsl_signature *row, const ir_type *const *arguments,
                          uint32_t count, glsl_overload *overload);
bool glsl_deduce_texture(const glsl_dialect *dialect, const glsl_signature *row,
                         const ir_type *const *arguments, uint32_t count, glsl_overload *overload);

typedef struct glsl_overload_list {
    arena *memory;
    VEC(glsl_overload) overloads;
} glsl_overload_list;

/* Adds all the overloads of a row; given a `texture`, only those for it. */
void glsl_list_function(const glsl_dialect *dialect, const glsl_signature *row,
                        glsl_overload_list *list);
void glsl_list_texture(const glsl_dialect *dialect, const glsl_signature *row,
                       const ir_type *texture, glsl_overload_list *list);

ir_value glsl_emit_texture(ir_builder *b, const glsl_overload *overload, glsl_operand *arguments);

/* A note that a built-in needs a feature or, with FEATURE_ALWAYS, another stage. */
void glsl_note_missing(const glsl_dialect *dialect, const char *name, glsl_feature feature,
                       source_loc loc);

/* builtin_variables.c: false if no dialect has such a variable. */
bool glsl_explain_variable(const glsl_dialect *dialect, const char *name, source_loc loc);

#endif
