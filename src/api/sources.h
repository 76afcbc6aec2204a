/* What a path says of its source. */
#ifndef SHALE_API_SOURCES_H
#define SHALE_API_SOURCES_H

#include <stdbool.h>

/* Whether a path ends in a dot and that extension, in any case. */
bool has_extension(const char *path, const char *extension);

/* Whether its extension is one that shale_add_source() knows. */
bool is_source_path(const char *path);

#endif
