/* Built-in variables, constants and functions. They are static tables, searched by name: ask once
 * for each name that no scope declares. */
#ifndef SHALE_FRONT_GLSL_BUILTINS_H
#define SHALE_FRONT_GLSL_BUILTINS_H

#include "front/glsl/dialect.h"
#include "ir/builder.h"

/* The gl_Max constants and their kin, as GLSL_MaxDrawBuffers. */
typedef enum glsl_limit {
#define LIMIT(name, ...) GLSL_##name,
#include "front/glsl/limits.def"
    GLSL_LIMIT_COUNT
} glsl_limit;

int32_t glsl_limit_value(glsl_limit limit);

static inline bool glsl_is_reserved_name(const char *name)
{
    return name[0] == 'g' && name[1] == 'l' && name[2] == '_';
}

/* gl_in and gl_out are unsized arrays of a block named gl_PerVertex, whose members carry their
 * ir_builtin. gl_WorkGroupSize comes as a system value; making it a constant is the checker's. */
typedef struct glsl_builtin_variable {
    const char *name;
    const ir_type *type;
    ir_mode mode;             /* IR_MODE_GLOBAL for a constant */
    ir_qualifiers qualifiers; /* its ir_builtin, precision in ES, `flat`, `patch` and any INDEX */
    const uint64_t *constant; /* the lanes of a constant, or null */
    uint32_t max_length;      /* of an unsized array such as gl_TexCoord, or 0 */
    bool is_per_vertex;       /* a member of the nameless gl_PerVertex (or gl_PerFragment) block */
} glsl_builtin_variable;

/* False if this dialect and stage have no such variable. */
bool glsl_find_builtin_variable(const glsl_dialect *dialect, const char *name,
                                glsl_builtin_variable *variable);

/* A structure such as gl_LightSourceParameters, or null. Each is one static object. */
const ir_type *glsl_find_builtin_struct(const glsl_dialect *dialect, const char *name);

/* The gl_PerVertex block, whole, as this dialect has it. A new type on each call. */
const ir_type *glsl_per_vertex_block(const glsl_dialect *dialect);

/* If another dialect or stage has a built-in of that name, adds a note to the last error that says
 * which. */
void glsl_explain_builtin(const glsl_dialect *dialect, const char *name, source_loc loc);

/* The names in the tables, of any dialect and with repeats, for suggestions. Null past the last. */
const char *glsl_variable_row_name(size_t index);
const char *glsl_function_row_name(size_t index);
const char *glsl_texture_row_name(size_t index);

/* All the built-in functions of one name. */
typedef struct glsl_builtin_function glsl_builtin_function;

enum {
    GLSL_MAX_BUILTIN_PARAMETERS = 6,
    GLSL_MAX_IMPLIED_ARGUMENTS = 2,
};

typedef enum glsl_passing {
    GLSL_PASS_VALUE,
    GLSL_PASS_CONSTANT,    /* a value that must be a constant expression */
    GLSL_PASS_OUT,         /* an l-value, which the caller stores to afterwards */
    GLSL_PASS_OPAQUE,      /* a reference to a sampler, image or atomic counter */
    GLSL_PASS_MEMORY,      /* a reference into a buffer or shared variable, of exactly this type */
    GLSL_PASS_INTERPOLANT, /* a reference into an input, of exactly this type */
} glsl_passing;

/* Where a result gets its precision in ES. */
typedef enum glsl_result_precision {
    GLSL_PRECISION_OF_ARGUMENTS, /* the highest among them */
    GLSL_PRECISION_OF_FIRST,
    GLSL_PRECISION_LOW,
    GLSL_PRECISION_MEDIUM,
    GLSL_PRECISION_HIGH,
} glsl_result_precision;

typedef struct glsl_overload {
    const ir_type *result;
    const ir_type *parameters[GLSL_MAX_BUILTIN_PARAMETERS];
    uint8_t passing[GLSL_MAX_BUILTIN_PARAMETERS]; /* glsl_passing */
    uint8_t parameter_count;
    uint8_t precision; /* glsl_result_precision */
    bool can_fold;     /* with constant arguments it is a constant expression, and emits nothing */
    bool reads_image;  /* so the image must not be `writeonly` */
    bool writes_image;

    /* Of an atomic operation that states them, as SPIR-V numbers them. */
    uint8_t scope;
    uint16_t semantics;

    /* Built-in variables, by name, whose values go after the arguments: ftransform() reads two. */
    uint8_t implied_count;
    const char *const *implied;

    const struct glsl_signature *signature; /* the row that it came from */
} glsl_overload;

/* Null unless the dialect and stage have at least one overload of that name. */
const glsl_builtin_function *glsl_find_builtin_function(const glsl_dialect *dialect,
                                                        const char *name);

bool glsl_takes_exactly(const glsl_overload *overload, const ir_type *const *arguments,
                        uint32_t count);

/* The fast path: finds the overload whose parameters have exactly these types. */
bool glsl_match_builtin(const glsl_dialect *dialect, const glsl_builtin_function *function,
                        const ir_type *const *arguments, uint32_t count, glsl_overload *overload);

/* The overloads that conversions might make fit: those with `count` parameters that take the
 * arguments' opaque types. With null `arguments`, every overload. No two have the same parameters.
 * Returns their number, and an array in `memory`. */
uint32_t glsl_builtin_overloads(arena *memory, const glsl_dialect *dialect,
                                const glsl_builtin_function *function,
                                const ir_type *const *arguments, uint32_t count,
                                glsl_overload **overloads);

/* A scalar, vector or reference is parts[0]. A matrix is its columns; the array of
 * textureGatherOffsets() is its elements. Vulkan's sampler2D(t, s) is the references t and s; for
 * any other sampler parts[1] is IR_NONE. Other parts need not be set. */
typedef struct glsl_operand {
    ir_value parts[4];
} glsl_operand;

/* Emits a call, with arguments that have the parameters' types, and sets the `out` ones. It adds no
 * control flow. A constant argument out of its range is reported, at the builder's place. */
glsl_operand glsl_emit_builtin(ir_builder *b, const glsl_overload *overload,
                               glsl_operand *arguments);

#endif
