/* Repeats what the fuzzer has found: the files of tests/fuzz/found/, each named READER-CAUSE. Each
 * runs at many lengths, padded with newlines, so that it meets every target. */
#include "base/buffer.h"
#include "base/context.h"
#include "fuzz/harness.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LENGTHS = 30
};

static void repeat_file(context *ctx, void *data)
{
    const char *path = data;
    const char *name = strrchr(path, '/') + 1;
    const char *reader = arena_string(&ctx->memory, name, strcspn(name, "-"));
    FILE *stream = fopen(path, "rb");
    if (!stream)
        fail_at(ctx, NO_LOC, "cannot read %s", path);
    buffer input = {.memory = &ctx->memory};
    for (int byte; (byte = getc(stream)) != EOF;)
        buffer_putc(&input, (char)byte);
    fclose(stream);

    for (unsigned i = 0; i < LENGTHS; i++, buffer_putc(&input, '\n')) {
        if (!fuzz_reader(reader, input.bytes.items, input.bytes.count))
            fail_at(ctx, NO_LOC, "there is no reader '%s'", reader);
    }
}

int main(void)
{
    glob_t found = {0};
    bool passes = glob("tests/fuzz/found/*", 0, NULL, &found) == 0;
    for (size_t i = 0; passes && i < found.gl_pathc; i++) {
        fprintf(stderr, "%s\n", found.gl_pathv[i]);
        context ctx;
        context_init(&ctx);
        passes = context_run(&ctx, repeat_file, found.gl_pathv[i]);
        context_free(&ctx);
    }
    globfree(&found);
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
