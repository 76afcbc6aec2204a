#include "support/file.h"

#include <stdio.h>

const char *read_text_file(context *ctx, const char *path)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        fail_at(ctx, NO_LOC, "cannot read %s", path);
    buffer text = {.memory = &ctx->memory};
    char chunk[4096];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, stream)) > 0;)
        buffer_append(&text, chunk, size);
    fclose(stream);
    return buffer_string(&text);
}
