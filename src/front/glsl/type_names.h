/* The names of built-in types that follow a pattern: "u16vec3", "dmat2x4", "isampler2DArray". */
#ifndef SHALE_FRONT_GLSL_TYPE_NAMES_H
#define SHALE_FRONT_GLSL_TYPE_NAMES_H

#include "front/glsl/dialect.h"

typedef struct glsl_type_name {
    const ir_type *numeric; /* null for an opaque type, which has the next two */
    ir_base base;
    ir_shape shape;
    glsl_feature missing; /* a feature that it needs and the dialect lacks, or FEATURE_ALWAYS */
    bool is_reserved;     /* it is no ordinary name, even if a feature is missing */
} glsl_type_name;

/* False if no dialect has a type of that name. */
bool glsl_read_type_name(const glsl_dialect *dialect, const char *name, glsl_type_name *type);

/* FEATURE_ALWAYS if the dialect has the type. */
glsl_feature glsl_missing_for_base(const glsl_dialect *dialect, ir_base base);
glsl_feature glsl_missing_for_opaque(const glsl_dialect *dialect, ir_base base, ir_shape shape);

#endif
