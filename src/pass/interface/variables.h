/* What the lowerings of draw state share. */
#ifndef SHALE_PASS_INTERFACE_VARIABLES_H
#define SHALE_PASS_INTERFACE_VARIABLES_H

#include "pass/pass.h"

/* Each finds a variable, or else declares it. A `length` of 0 asks for no array. */
ir_variable *require_state(ir_shader *shader, const char *name, unsigned lanes, uint32_t length);
ir_variable *require_builtin(ir_shader *shader, ir_mode mode, ir_builtin builtin,
                             const ir_type *type, const char *name);

/* The built-in meaning of what a load reads, if that is a whole variable of that mode. */
ir_builtin loaded_builtin(const ir_instr *instr, ir_mode mode);

/* Calls `finish` at each place where the outputs are complete: before each vertex that a geometry
 * shader emits, and otherwise at the end. */
typedef void output_finisher(ir_builder *b, const void *data);
void finish_outputs(ir_shader *shader, output_finisher *finish, const void *data);

#endif
