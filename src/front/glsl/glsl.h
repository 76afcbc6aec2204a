/* The GLSL front end: source text in, IR out. */
#ifndef SHALE_FRONT_GLSL_GLSL_H
#define SHALE_FRONT_GLSL_GLSL_H

#include "ir/shader.h"

/* Finds an #include, and adds it with source_add_text(). Returns null if there is none. */
typedef const source_file *glsl_includer(void *data, context *ctx, const char *name, bool is_system,
                                         const source_file *includer);

/* Whose rules glsl_parse_program() tries first, where the user has named none. */
typedef enum glsl_guess {
    GLSL_NO_GUESS, /* `is_vulkan` decides */
    GLSL_GUESS_OPENGL,
    GLSL_GUESS_VULKAN,
} glsl_guess;

typedef struct glsl_options {
    uint32_t default_version; /* of a shader with no #version; 0 is 110 */
    bool default_is_es;
    bool may_be_es;      /* with no default, a program that fits ES 1.00 better than 1.10 is that */
    bool forces_version; /* the default holds whatever #version says */
    bool is_vulkan;
    glsl_guess guess;
    bool requires_bindings;     /* on every block and opaque uniform */
    bool requires_locations;    /* on every input, output and loose uniform */
    const char *const *defines; /* "NAME" or "NAME=VALUE" */
    uint32_t define_count;
    glsl_includer *include; /* may be null */
    void *include_data;
} glsl_options;

/* One shader, parsed and checked. */
typedef struct glsl_unit glsl_unit;

/* Reports all the errors that it finds, and returns null if there were any. */
glsl_unit *glsl_parse(context *ctx, const source_file *file, ir_stage stage,
                      const glsl_options *options);

typedef struct glsl_source {
    const source_file *file;
    ir_stage stage;
    glsl_unit *unit; /* the result, as from glsl_parse() */
} glsl_source;

/* Parses all by OpenGL's rules or all by Vulkan's: if the guess gives errors and the other rules
 * give fewer, those stand. */
void glsl_parse_program(context *ctx, glsl_source *sources, uint32_t count,
                        const glsl_options *options);

typedef enum glsl_lowering_style {
    GLSL_LOWER_LITERALLY,
    GLSL_LOWER_BOUND,  /* a local that is never assigned is only a name for its value */
    GLSL_LOWER_FOLDED, /* and constants are folded */
} glsl_lowering_style;

/* Links the units of one stage, and makes IR of main() and what it calls. Every input, output and
 * uniform that was declared is there; of the built-in ones, those that are used or redeclared.
 * The units are used up. */
ir_shader *glsl_lower(context *ctx, glsl_unit *const *units, uint32_t count,
                      glsl_lowering_style style);

#endif
