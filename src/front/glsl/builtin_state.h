/* The structures of OpenGL's built-in uniform state. */
#ifndef SHALE_FRONT_GLSL_BUILTIN_STATE_H
#define SHALE_FRONT_GLSL_BUILTIN_STATE_H

#include "ir/type.h"

/* The structure of the uniform with that name, which must have one. */
const ir_type *glsl_state_type(const char *variable_name);

#endif
