#include "fuzz/harness.h"

#include "api/job.h"
#include "run/mali/replay.h"
#include "run/run.h"

#include <stdio.h>
#include <stdlib.h>

static size_t choose(fuzz_input *input, size_t count)
{
    size_t choice = input->choices % count;
    input->choices /= count;
    return choice;
}

static bool contains(fuzz_input input, const char *word)
{
    size_t length = strlen(word);
    for (size_t i = 0; i + length <= input.size; i++) {
        if (input.bytes[i] == word[0] && memcmp(input.bytes + i, word, length) == 0)
            return true;
    }
    return false;
}

_Noreturn static void report_fault(const char *message)
{
    fprintf(stderr, "fault: %s\n", message);
    abort();
}

static void check_message(const char *message)
{
    if (strstr(message, "internal error: "))
        report_fault(message);
}

static void finish(shale_job *job, shale_status status)
{
    bool has_error = false;
    for (size_t i = 0; shale_diagnostic_at(job, i); i++) {
        check_message(shale_diagnostic_at(job, i)->message);
        has_error |= shale_diagnostic_at(job, i)->severity == SHALE_ERROR;
    }
    if (has_error != (status != SHALE_OK))
        report_fault("a job fails if, and only if, it has an error");
    if (status == SHALE_BAD_USAGE)
        report_fault(shale_diagnostic_at(job, 0)->message);
    shale_destroy(job);
}

/* The sanitisers make work near the default limits too slow to tell from a hang. */
static shale_job *new_job(void)
{
    static const char *const limits[] = {
        "memory=16777216", "instructions=8000", "type-size=8000", "macro-tokens=20000",
        "spirv-ids=20000", "steps=2000",        "drawing=8000",   "messages=5",
    };
    shale_job *job = shale_create(NULL);
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        shale_set_option(job, "limit", limits[i]);
    return job;
}

static void compile(const char *path, fuzz_input input)
{
    static const char *const targets[] = {"mali-450", "spirv", "tgsi", "arb", "vec4"};
    shale_job *job = new_job();
    shale_set_option(job, "target", targets[choose(&input, COUNT_OF(targets))]);
    shale_set_option(job, "optimize", choose(&input, 3) == 0 ? "0" : "1");
    shale_set_option(job, "reflection", NULL);
    if (choose(&input, 2) == 0)
        shale_set_option(job, "separate", NULL);
    if (choose(&input, 4) == 0) {
        shale_set_option(job, "listing", NULL);
        shale_set_option(job, "debug-info", NULL);
        shale_set_option(job, "dump", "ir,lowered,nodes,schedule,allocation");
    }
    shale_add_source(job, path, input.bytes, input.size);
    finish(job, shale_compile(job));
}

/* As `shale opt` does. */
static void run_passes(fuzz_input input)
{
    shale_job *job = new_job();
    pass_id first = (pass_id)choose(&input, PASS_COUNT);
    if (choose(&input, 2) == 1)
        shale_set_option(job, "passes", "normalize");
    shale_set_option(job, "passes", pass_name(first));
    if (input.choices > 0)
        shale_set_option(job, "passes", pass_name((pass_id)choose(&input, PASS_COUNT)));
    shale_add_source(job, "input.ir", input.bytes, input.size);
    finish(job, shale_compile(job));
}

static const char *glsl_path(fuzz_input input)
{
    if (contains(input, " shader]"))
        return "input.shader_test";
    if (contains(input, "local_size"))
        return "input.comp";
    if (contains(input, "max_vertices"))
        return "input.geom";
    if (contains(input, "gl_TessLevel"))
        return "input.tesc";
    if (contains(input, "gl_TessCoord"))
        return "input.tese";
    return contains(input, "gl_Position") ? "input.vert" : "input.frag";
}

static void leave_draw(void *data, context *ctx, const program *linked, draw_call *call)
{
    (void)data;
    (void)ctx;
    (void)linked;
    (void)call;
}

static void run(fuzz_input input)
{
    static const char *const targets[] = {"ir", "mali-450", "tgsi"};
    static const run_viewer small_window = {6, 6, .row_count = 6, .before_draw = leave_draw};
    if (contains(input, "spirv]"))
        return; /* that would start spirv-as */

    shale_job *job = new_job();
    shale_set_option(job, "target", targets[choose(&input, COUNT_OF(targets))]);
    shale_set_option(job, "optimize", choose(&input, 2) == 0 ? "0" : "1");
    run_request request = {"input.shader_test", input.bytes, input.size, .job = &job->pipeline};

    /* The script's own window is slow, but only there are probes judged. */
    if (choose(&input, 4) > 0)
        request.viewer = &small_window;
    else
        request.wants_capture = choose(&input, 2) == 0;

    context ctx;
    context_init(&ctx);
    ctx.limits = job->ctx.limits;
    check_message(run_script(&ctx, &request).reason);
    context_free(&ctx);
    shale_destroy(job);
}

static void replay(fuzz_input input)
{
    shale_job *job = new_job();
    mali_options options = {.allows_unproven = choose(&input, 2) == 0};
    mali_replay(&job->ctx, input.bytes, input.size, options);
    shale_destroy(job);
}

bool fuzz_reader(const char *reader, fuzz_input input)
{
    /* Messages quote the input, which could thus pass for a fault. */
    if (contains(input, "internal error"))
        return true;

    if (strcmp(reader, "glsl") == 0) {
        compile(glsl_path(input), input);
    } else if (strcmp(reader, "spirv") == 0) {
        input.size -= input.size % 4;
        compile("input.spv", input);
    } else if (strcmp(reader, "tgsi") == 0) {
        compile("input.tgsi", input);
    } else if (strcmp(reader, "arb") == 0) {
        compile(contains(input, "!!ARBvp") ? "input.vp" : "input.fp", input);
    } else if (strcmp(reader, "ir") == 0) {
        if (choose(&input, 2) == 0)
            compile("input.ir", input);
        else
            run_passes(input);
    } else if (strcmp(reader, "binary") == 0) {
        shale_job *job = new_job();
        finish(job, shale_disassemble(job, "input.bin", input.bytes, input.size));
    } else if (strcmp(reader, "script") == 0) {
        run(input);
    } else if (strcmp(reader, "capture") == 0) {
        replay(input);
    } else {
        return false;
    }
    return true;
}
