/* Rules for Make and Ninja that say what an output was made from. */
#ifndef SHALE_CLI_DEPFILE_H
#define SHALE_CLI_DEPFILE_H

#include "base/context.h"

/* Appends a path so that it stays one word, and is not expanded. */
void depfile_put_path(context *ctx, buffer *rule, const char *path);

#endif
