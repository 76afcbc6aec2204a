/* The life of a job, and its diagnostics. */
#include "api/job.h"

const char *shale_version(void)
{
    return SHALE_VERSION;
}

shale_job *shale_create(const shale_allocator *allocator)
{
    context defaults;
    context_init(&defaults);
    context_allocator chosen = defaults.allocator;
    if (allocator)
        chosen = (context_allocator){allocator->allocate, allocator->release, allocator->user};

    shale_job *job = chosen.allocate(chosen.user, sizeof *job);
    if (!job)
        return NULL;
    *job = (shale_job){.stage = IR_STAGE_COUNT, .dump.memory = &job->ctx.memory};
    context_init(&job->ctx);
    job->ctx.allocator = chosen;
    job->pipeline.options.optimizes = true;
    job->pipeline.options.dump = &job->dump;
    return job;
}

void shale_destroy(shale_job *job)
{
    if (!job)
        return;
    context_free(&job->ctx);
    job->ctx.allocator.release(job->ctx.allocator.user, job, sizeof *job);
}

shale_diagnostic public_diagnostic(const diagnostic *entry)
{
    static const shale_severity severities[] = {
        [SEVERITY_ERROR] = SHALE_ERROR,
        [SEVERITY_WARNING] = SHALE_WARNING,
        [SEVERITY_NOTE] = SHALE_NOTE,
    };
    return (shale_diagnostic){
        .severity = severities[entry->level],
        .path = entry->place.path,
        .line = entry->place.line,
        .column = entry->place.column,
        .message = entry->message,
        .rendered = entry->rendered,
    };
}

static void publish(context *ctx, void *data)
{
    shale_job *job = data;
    for (uint32_t i = job->diagnostics.count; i < ctx->diagnostics.count; i++)
        VEC_PUSH(&ctx->memory, &job->diagnostics, public_diagnostic(&ctx->diagnostics.items[i]));
    if (job->dump.bytes.count > 0)
        buffer_string(&job->dump);
}

shale_status job_run(shale_job *job, shale_status failure, void (*work)(context *ctx, void *data),
                     void *data)
{
    if (!job)
        return SHALE_OUT_OF_MEMORY;
    if (job->status != SHALE_OK)
        return job->status;

    if (!context_run(&job->ctx, work, data))
        job->status = failure;
    if (!context_run(&job->ctx, publish, job))
        job->dump.bytes.count = 0;
    if (job->ctx.ran_out_of_memory)
        job->status = SHALE_OUT_OF_MEMORY;
    if (job->status != SHALE_OK)
        job->outputs.count = 0;
    return job->status;
}

const shale_diagnostic *shale_diagnostic_at(const shale_job *job, size_t index)
{
#define NO_MEMORY "out of memory, or past the limit 'memory' for one compilation"
    static const shale_diagnostic no_memory = {
        .severity = SHALE_ERROR,
        .message = NO_MEMORY,
        .rendered = "error: " NO_MEMORY "\n",
    };
    size_t count = job ? job->diagnostics.count : 0;
    if (index < count)
        return &job->diagnostics.items[index];
    return index == count && (!job || job->status == SHALE_OUT_OF_MEMORY) ? &no_memory : NULL;
}

const shale_output *shale_output_at(const shale_job *job, size_t index)
{
    return job && index < job->outputs.count ? &job->outputs.items[index] : NULL;
}

const char *shale_dump(const shale_job *job)
{
    return job && job->dump.bytes.count > 0 ? job->dump.bytes.items : "";
}
