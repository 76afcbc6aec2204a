/* Rules for Make and Ninja that say what an output was made from. */
#ifndef SHALE_CLI_DEPFILE_H
#define SHALE_CLI_DEPFILE_H

#include "cli/command_line.h"

/* Appends a path so that it stays one word, and is not expanded. */
void depfile_put_path(context *ctx, buffer *rule, const char *path);

/* Ends a rule that has its targets, and writes it. A file that was read twice is named once. */
void depfile_write(context *ctx, const char *path, buffer *rule, const string_list *sources,
                   const string_list *includes);

#endif
