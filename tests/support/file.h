#ifndef SHALE_TESTS_SUPPORT_FILE_H
#define SHALE_TESTS_SUPPORT_FILE_H

#include "base/context.h"

/* A whole file, in the context's memory. One that cannot be read ends in fail_at(). */
const char *read_text_file(context *ctx, const char *path);

#endif
