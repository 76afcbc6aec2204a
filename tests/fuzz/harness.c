#include "fuzz/harness.h"

#include "run/mali/replay.h"
#include "run/run.h"
#include "shale/shale.h"

#include <stdio.h>
#include <stdlib.h>

static bool contains(const char *bytes, size_t size, const char *word)
{
    size_t length = strlen(word);
    for (size_t i = 0; i + length <= size; i++) {
        if (bytes[i] == word[0] && memcmp(bytes + i, word, length) == 0)
            return true;
    }
    return false;
}

static void check_message(const char *message)
{
    if (strstr(message, "internal error: ")) {
        fprintf(stderr, "%s\n", message);
        abort();
    }
}

static void finish(shale_job *job, shale_status status)
{
    bool has_error = false;
    for (size_t i = 0; shale_diagnostic_at(job, i); i++) {
        check_message(shale_diagnostic_at(job, i)->message);
        has_error |= shale_diagnostic_at(job, i)->severity == SHALE_ERROR;
    }
    if (has_error != (status != SHALE_OK)) {
        fputs("a job fails if, and only if, it has an error\n", stderr);
        abort();
    }
    shale_destroy(job);
}

/* The sanitisers make work near the default limits too slow to tell from a hang. */
static shale_job *new_job(void)
{
    static const char *const limits[] = {"memory=67108864", "instructions=20000", "type-size=20000",
                                         "macro-tokens=50000"};
    shale_job *job = shale_create(NULL);
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        if (shale_set_option(job, "limit", limits[i]) != SHALE_OK)
            abort();
    }
    return job;
}

static void compile(const char *path, const char *bytes, size_t size)
{
    static const char *const targets[] = {"mali-450", "spirv", "tgsi", "arb", "vec4"};
    size_t choices = size / COUNT_OF(targets);
    shale_job *job = new_job();
    shale_set_option(job, "target", targets[size % COUNT_OF(targets)]);
    shale_set_option(job, "optimize", choices % 3 == 0 ? "0" : "1");
    shale_set_option(job, "reflection", NULL);
    if (choices % 2 == 0)
        shale_set_option(job, "separate", NULL);
    if (choices % 7 == 0) {
        shale_set_option(job, "listing", NULL);
        shale_set_option(job, "debug-info", NULL);
        shale_set_option(job, "dump", "all");
    }
    shale_add_source(job, path, bytes, size);
    finish(job, shale_compile(job));
}

static const char *glsl_path(const char *bytes, size_t size)
{
    if (contains(bytes, size, " shader]"))
        return "input.shader_test";
    if (contains(bytes, size, "local_size"))
        return "input.comp";
    return contains(bytes, size, "gl_Position") ? "input.vert" : "input.frag";
}

static void run(const char *bytes, size_t size)
{
    static const char *const targets[] = {"ir", "mali-450", "tgsi"};
    if (contains(bytes, size, "spirv]"))
        return; /* that would start spirv-as */

    pipeline_job job = {0};
    job.options.target = find_target(targets[size % COUNT_OF(targets)]);
    job.options.optimizes = size % 2 == 0;
    context ctx;
    context_init(&ctx);
    ctx.limits.memory_bytes = 64 << 20;
    run_request request = {"input.shader_test", bytes, size, &job, false, size % 5 == 0};
    check_message(run_script(&ctx, &request).reason);
    context_free(&ctx);
}

static void replay(const char *bytes, size_t size)
{
    context ctx;
    context_init(&ctx);
    ctx.limits.memory_bytes = 64 << 20;
    mali_replay(&ctx, bytes, size, (mali_options){.allows_unproven = size % 2 == 0});
    context_free(&ctx);
}

bool fuzz_reader(const char *reader, const char *bytes, size_t size)
{
    if (strcmp(reader, "glsl") == 0) {
        compile(glsl_path(bytes, size), bytes, size);
    } else if (strcmp(reader, "spirv") == 0) {
        compile("input.spv", bytes, size - size % 4);
    } else if (strcmp(reader, "tgsi") == 0) {
        compile("input.tgsi", bytes, size);
    } else if (strcmp(reader, "arb") == 0) {
        compile(contains(bytes, size, "!!ARBvp") ? "input.vp" : "input.fp", bytes, size);
    } else if (strcmp(reader, "ir") == 0) {
        compile("input.ir", bytes, size);
    } else if (strcmp(reader, "binary") == 0) {
        shale_job *job = new_job();
        finish(job, shale_disassemble(job, "input.bin", bytes, size));
    } else if (strcmp(reader, "script") == 0) {
        run(bytes, size);
    } else if (strcmp(reader, "capture") == 0) {
        replay(bytes, size);
    } else {
        return false;
    }
    return true;
}
