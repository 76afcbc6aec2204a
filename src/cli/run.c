/* `shale run`. Pictures and captures are held until all scripts have run, and then written. */
#include "run/run.h"

#include "api/job.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "cli/jobs.h"
#include "cli/verdicts.h"

#include <stdlib.h>

typedef struct held_bytes {
    char *bytes;
    size_t size;
} held_bytes;

typedef struct run_outputs {
    const command_line *line;
    verdict_tally tally;
    held_bytes png;
    held_bytes *captures; /* for each file */
} run_outputs;

typedef struct reading {
    const char *path;
    buffer contents;
} reading;

static void read_script(context *ctx, void *data)
{
    reading *file = data;
    file->contents = read_file(ctx, file->path);
}

static held_bytes hold(const buffer *contents)
{
    size_t size = contents->bytes.count;
    if (size == 0)
        return (held_bytes){0};
    return (held_bytes){memcpy(must_have(malloc(size)), contents->bytes.items, size), size};
}

static bool run_task(context *ctx, const task *current)
{
    const command_line *line = current->line;
    run_outputs *outputs = current->data;

    const char *path = line->files.items[current->index];
    reading file = {.path = path};
    if (!context_run(ctx, read_script, &file))
        return report_verdict(&outputs->tally, current->out, VERDICT_FAIL, path, first_error(ctx));

    /* The runner acts as a driver, and compiles anew as the draw state changes. So it takes the
     * job's options, and not the job. */
    include_search search = {ctx, &line->include_folders, {0}};
    shale_job *job = must_have(new_job(line, line->targets.items[0], &search));
    ctx->limits = job->ctx.limits;
    run_request request = {
        .path = path,
        .bytes = file.contents.bytes.items,
        .size = file.contents.bytes.count,
        .job = &job->pipeline,
        .wants_picture = line->png_path != NULL,
        .wants_capture = line->capture_path != NULL,
    };
    run_result result = run_script(ctx, &request);
    shale_destroy(job);
    if (request.wants_picture)
        outputs->png = hold(&result.png);
    outputs->captures[current->index] = hold(&result.capture);
    return report_verdict(&outputs->tally, current->out, result.verdict, path, result.reason);
}

static void write_outputs(context *ctx, void *data)
{
    const run_outputs *outputs = data;
    const command_line *line = outputs->line;
    if (line->png_path && outputs->png.size > 0)
        write_file(ctx, line->png_path, outputs->png.bytes, outputs->png.size);
    if (!line->capture_path)
        return;

    buffer all = {.memory = &ctx->memory};
    for (uint32_t i = 0; i < line->files.count; i++) {
        if (outputs->captures[i].size > 0)
            buffer_append(&all, outputs->captures[i].bytes, outputs->captures[i].size);
    }
    if (all.bytes.count == 0)
        fail_in_file(ctx, line->capture_path,
                     "not written: a script is captured only if it draws on Mali and then probes");
    write_file(ctx, line->capture_path, all.bytes.items, all.bytes.count);
}

exit_status command_run(const command_line *line)
{
    if (line->png_path && line->files.count > 1)
        usage_error(line, "--png takes one script");

    run_outputs outputs = {.line = line,
                           .captures = must_have(calloc(line->files.count, sizeof(held_bytes)))};
    run_tasks(line, line->files.count, run_task, &outputs);
    exit_status status = report_tally(&outputs.tally);
    if (run_alone(write_outputs, &outputs) != STATUS_SUCCESS)
        status = STATUS_BAD_INPUT;

    for (uint32_t i = 0; i < line->files.count; i++)
        free(outputs.captures[i].bytes);
    free(outputs.captures);
    free(outputs.png.bytes);
    return status;
}
