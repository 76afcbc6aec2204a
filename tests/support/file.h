#ifndef SHALE_TESTS_SUPPORT_FILE_H
#define SHALE_TESTS_SUPPORT_FILE_H

#include "base/context.h"

/* A file's bytes with a terminator after them, to free(); or null. */
char *read_whole_file(const char *path, size_t *size);

/* A whole file, in the context's memory. One that cannot be read ends in fail_at(). */
const char *read_text_file(context *ctx, const char *path);

#endif
