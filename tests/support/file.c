#include "support/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

char *read_whole_file(const char *path, size_t *size)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 ? fopen(path, "rb") : NULL;
    if (!file)
        return NULL;

    char *bytes = calloc((size_t)status.st_size + 1, 1);
    *size = bytes ? fread(bytes, 1, (size_t)status.st_size, file) : 0;
    fclose(file);
    return bytes;
}

const char *read_text_file(context *ctx, const char *path)
{
    size_t size = 0;
    char *bytes = read_whole_file(path, &size);
    if (!bytes)
        fail_at(ctx, NO_LOC, "cannot read %s", path);
    const char *text = arena_string(&ctx->memory, bytes, size);
    free(bytes);
    return text;
}
