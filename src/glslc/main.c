/* Compiles each input in turn, and counts the messages as glslc does. */
#include "cli/files.h"
#include "cli/jobs.h"
#include "cli/messages.h"
#include "glslc/glslc.h"

#include <stdlib.h>

typedef struct invocation {
    int argc;
    char **argv;
    glslc_request request;
    const glslc_input *input;
    shale_job *job; /* the one at hand, so that it is destroyed whatever happens */
    unsigned warning_count;
    unsigned error_count;
} invocation;

static void start_job(invocation *run, const char *stage, const buffer *source,
                      include_search *search)
{
    const char *path = run->input->path;
    shale_destroy(run->job);
    run->job = new_job(&run->request.line, "spirv", search);
    if (stage)
        shale_set_option(run->job, "stage", stage);
    shale_add_source(run->job, strcmp(path, "-") == 0 ? "<stdin>" : path, source->bytes.items,
                     source->bytes.count);
}

/* Prints the job's diagnostics, and returns whether it may count as a success. */
static bool finish_job(invocation *run)
{
    const glslc_request *request = &run->request;
    unsigned earlier_errors = run->error_count;
    bool is_shown = true;
    for (size_t i = 0; shale_diagnostic_at(run->job, i); i++) {
        const shale_diagnostic *entry = shale_diagnostic_at(run->job, i);
        if (entry->severity != SHALE_NOTE)
            is_shown = entry->severity == SHALE_ERROR || !request->hides_warnings;
        if (!is_shown)
            continue;
        print_diagnostic(entry, stderr);
        if (entry->severity == SHALE_WARNING && !request->fails_on_warnings)
            run->warning_count++;
        else if (entry->severity != SHALE_NOTE)
            run->error_count++;
    }
    return run->error_count == earlier_errors;
}

/* The stage that `#pragma shader_stage(...)` names in a preprocessed text, or null. */
static const char *stage_of_pragma(context *ctx, const char *text)
{
    const char *stage = NULL;
    for (const char *at = strchr(text, '#'); at; at = strchr(at + 1, '#')) {
        char line[128];
        char name[32];
        size_t length = MIN(strcspn(at, "\n"), sizeof line - 1);
        memcpy(line, at, length);
        line[length] = '\0';
        if (sscanf(line, "# pragma shader_stage ( %31[a-z]", name) != 1)
            continue;
        if (stage && stage != glslc_stage(ctx, name))
            fail_at(ctx, NO_LOC, "two '#pragma shader_stage' lines name different stages");
        stage = glslc_stage(ctx, name);
    }
    return stage;
}

/* The flag wins over a pragma, and that over the extension. Null leaves it to the library. */
static const char *find_stage(context *ctx, invocation *run, const buffer *source)
{
    const char *path = run->input->path;
    const char *dot = strrchr(path, '.');
    const char *by_name = glslc_stage_of_path(path);
    if (dot && strcmp(dot, ".hlsl") == 0)
        fail_in_file(ctx, path, "HLSL is not supported");
    if (run->input->stage)
        return run->input->stage;
    if (by_name && !strstr(source->bytes.items, "shader_stage"))
        return by_name;

    /* If this fails, so will the real work, which then says why. */
    include_search search = {ctx, &run->request.line.include_folders, {0}};
    start_job(run, by_name ? by_name : "vert", source, &search);
    if (shale_preprocess(run->job) != SHALE_OK)
        return by_name ? by_name : "vert";

    const char *by_pragma = stage_of_pragma(ctx, shale_output_at(run->job, 0)->listing);
    if (by_pragma || by_name)
        return by_pragma ? by_pragma : by_name;
    if (run->request.goal >= GOAL_PREPROCESSED)
        return "vert";
    if (!dot || strcmp(dot, ".glsl") == 0)
        fail_in_file(ctx, path, "the stage is unknown; use -fshader-stage or #pragma shader_stage");
    return NULL;
}

static void compile_input(context *ctx, void *data)
{
    invocation *run = data;
    const glslc_request *request = &run->request;
    const char *input = run->input->path;
    buffer source = read_file(ctx, input);
    const char *stage = find_stage(ctx, run, &source);

    include_search search = {ctx, &request->line.include_folders, {0}};
    start_job(run, stage, &source, &search);
    if (request->goal >= GOAL_PREPROCESSED)
        shale_preprocess(run->job);
    else
        shale_compile(run->job);
    if (!finish_job(run))
        return;

    const shale_output *output = shale_output_at(run->job, 0);
    const char *path = glslc_output_path(request, input);
    if (request->writes_dependencies)
        glslc_write_dependencies(ctx, request, input, &search.found);
    if (request->goal < GOAL_ASSEMBLY)
        glslc_write_module(ctx, request, path, output->bytes, output->size);
    else if (request->goal < GOAL_DEPENDENCIES)
        write_file(ctx, path, output->listing, strlen(output->listing));
}

static void read_arguments(context *ctx, void *data)
{
    invocation *run = data;
    run->request = glslc_parse_arguments(ctx, run->argc, run->argv);
}

static bool run_step(context *ctx, void (*step)(context *ctx, void *data), invocation *run)
{
    bool is_done = context_run(ctx, step, run);
    for (uint32_t i = 0; i < ctx->diagnostics.count; i++) {
        const diagnostic *entry = &ctx->diagnostics.items[i];
        fprintf(stderr, "%s%s", entry->place.file ? "" : "shale-glslc: ", entry->rendered);
    }
    if (ctx->ran_out_of_memory)
        fputs("shale-glslc: error: out of memory\n", stderr);
    ctx->diagnostics.count = 0;
    ctx->error_count = 0;
    return is_done;
}

static void print_totals(const invocation *run)
{
    unsigned warnings = run->warning_count;
    unsigned errors = run->error_count;
    if (warnings > 0)
        fprintf(stderr, "%u warning%s %s", warnings, warnings > 1 ? "s" : "",
                errors > 0 ? "and " : "");
    if (errors > 0)
        fprintf(stderr, "%u error%s ", errors, errors > 1 ? "s" : "");
    if (warnings + errors > 0)
        fputs("generated.\n", stderr);
}

int main(int argc, char **argv)
{
    context ctx;
    context_init(&ctx);
    invocation run = {.argc = argc, .argv = argv};
    bool is_done = run_step(&ctx, read_arguments, &run);
    for (uint32_t i = 0; i < run.request.inputs.count; i++) {
        run.input = &run.request.inputs.items[i];
        is_done &= run_step(&ctx, compile_input, &run);
    }
    print_totals(&run);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("shale-glslc: error: cannot write the standard output");
        is_done = false;
    }
    shale_destroy(run.job);
    context_free(&ctx);
    return is_done && run.error_count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
