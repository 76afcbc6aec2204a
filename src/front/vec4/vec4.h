/* The front ends for register programs: TGSI text and ARB assembly. See docs/vec4.md. Each ends in
 * fail_at() at the first error. */
#ifndef SHALE_FRONT_VEC4_VEC4_H
#define SHALE_FRONT_VEC4_VEC4_H

#include "ir/vec4/program.h"

const vec4_program *tgsi_parse(context *ctx, const source_file *file);

/* The header must agree with `stage`. */
const vec4_program *arb_parse(context *ctx, const source_file *file, ir_stage stage);

/* Checks the program's registers and nesting, and translates it. */
ir_shader *vec4_lift(context *ctx, const vec4_program *code);

/* The uniform, an array of vec4, that holds a constant buffer with no name of its own. */
const char *vec4_buffer_name(arena *memory, ir_stage stage, uint32_t number);

#endif
