/* Gives files to a reader, each with every choice of target, options and passes.
 *
 *     repeat_inputs [READER FILE...]
 *
 * Without arguments it repeats what the fuzzer has found: tests/fuzz/found/READER-CAUSE. */
#include "base/buffer.h"
#include "base/context.h"
#include "fuzz/harness.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct repetition {
    const char *reader; /* null if the name of the file gives it */
    const char *path;
} repetition;

static void repeat_file(context *ctx, void *data)
{
    const repetition *given = data;
    FILE *stream = fopen(given->path, "rb");
    if (!stream)
        fail_at(ctx, NO_LOC, "cannot read the file");
    buffer contents = {.memory = &ctx->memory};
    for (int byte; (byte = getc(stream)) != EOF;)
        buffer_putc(&contents, (char)byte);
    fclose(stream);

    const char *reader = given->reader;
    if (!reader) {
        const char *name = strrchr(given->path, '/') + 1;
        reader = arena_string(&ctx->memory, name, strcspn(name, "-"));
    }
    fuzz_input input = {contents.bytes.items, contents.bytes.count, 0};
    for (; input.choices < FUZZ_CHOICES; input.choices++) {
        if (!fuzz_reader(reader, input))
            fail_at(ctx, NO_LOC, "there is no reader '%s'", reader);
    }
}

static bool repeat_files(const char *reader, char **paths, size_t count)
{
    bool passes = count > 0;
    for (size_t i = 0; passes && i < count; i++) {
        fprintf(stderr, "%s\n", paths[i]);
        context ctx;
        context_init(&ctx);
        passes = context_run(&ctx, repeat_file, &(repetition){reader, paths[i]});
        if (!passes && ctx.diagnostics.count > 0)
            fputs(ctx.diagnostics.items[0].rendered, stderr);
        context_free(&ctx);
    }
    return passes;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return repeat_files(argv[1], argv + 2, (size_t)argc - 2) ? EXIT_SUCCESS : EXIT_FAILURE;

    glob_t found = {0};
    bool passes = glob("tests/fuzz/found/*", 0, NULL, &found) == 0 &&
                  repeat_files(NULL, found.gl_pathv, found.gl_pathc);
    globfree(&found);
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
