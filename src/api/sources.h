/* What a path says of its source. */
#ifndef SHALE_API_SOURCES_H
#define SHALE_API_SOURCES_H

#include "ir/shader.h"

/* Whether a path ends in a dot and that extension, in any case. */
bool has_extension(const char *path, const char *extension);

/* Of "a.frag", "a.fsh" or "a.frag.glsl". IR_STAGE_COUNT if the name is not one of GLSL's. */
ir_stage glsl_stage_of_path(const char *path);

/* Whether its extension is one that shale_add_source() knows. */
bool is_source_path(const char *path);

#endif
