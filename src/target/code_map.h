/* The code map of a reflection: the code, operation by operation, with the source of each, and how
 * much of each limit it uses. docs/report.md describes the keys. */
#ifndef SHALE_TARGET_CODE_MAP_H
#define SHALE_TARGET_CODE_MAP_H

#include "base/context.h"
#include "base/fact.h"

/* Adds the map, with its version and the sources, and returns it. */
fact *code_map_begin(context *ctx, fact *reflection);

/* These append to a stage's "limits", and to an instruction's "operations". */
void code_map_add_limit(fact *list, const char *name, uint32_t used, uint32_t available);
void code_map_add_operation(fact *list, context *ctx, const char *unit, const char *text,
                            source_loc loc);

#endif
