/* What a path says of its source. */
#ifndef SHALE_API_SOURCES_H
#define SHALE_API_SOURCES_H

#include "ir/shader.h"

/* Whether a path ends in a dot and that extension, in any case. */
bool has_extension(const char *path, const char *extension);

#endif
