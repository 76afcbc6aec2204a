/* Whole files, in and out. "-" is the standard input or output. */
#ifndef SHALE_CLI_FILES_H
#define SHALE_CLI_FILES_H

#include "base/context.h"

/* All of these abandon the compilation with the reason if they cannot. */
buffer read_file(context *ctx, const char *path);

/* The lines that hold something, with any byte order mark dropped. */
typedef struct file_line {
    const char *text; /* terminated */
    size_t size;
    uint32_t number;
} file_line;

typedef VEC(file_line) line_list;
line_list read_lines(context *ctx, const char *path);

/* The same, of a file that has been read. It changes `contents`. */
line_list lines_of(context *ctx, const char *path, buffer *contents);

/* A regular file is replaced whole, or else left as it was. */
void write_file(context *ctx, const char *path, const void *bytes, size_t size);

#endif
