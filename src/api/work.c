/* The four kinds of work that a job does. */
#include "api/job.h"
#include "front/glsl/preprocess.h"
#include "ir/text.h"

typedef struct disassembly {
    shale_job *job;
    const char *path;
    const void *bytes;
    size_t size;
} disassembly;

static void begin_work(context *ctx, void *data)
{
    shale_job *job = data;
    if (job->has_worked)
        fail_at(ctx, NO_LOC, "a job does its work only once");
    job->has_worked = true;
}

static void begin_work_on_sources(context *ctx, void *data)
{
    const shale_job *job = data;
    begin_work(ctx, data);
    if (job->pipeline.inputs.count == 0)
        fail_at(ctx, NO_LOC, "the job has no sources");
    if (job->spirv && !job->is_spirv_in_use && job->spirv->specializations.count > 0)
        warning_at(ctx, NO_LOC,
                   "the option 'spec' has no effect: it is for SPIR-V that is added after it");
}

static void begin_compiling(context *ctx, void *data)
{
    const shale_job *job = data;
    begin_work_on_sources(ctx, data);
    if (!job->pipeline.options.target && !job->runs_steps)
        fail_at(ctx, NO_LOC, "the option 'target' is needed");
}

static void add_text_output(shale_job *job, const char *label, buffer *text)
{
    const char *string = buffer_string(text);
    shale_output output = {label, string, text->bytes.count, string, NULL, NULL};
    VEC_PUSH(&job->ctx.memory, &job->outputs, output);
}

static void describe_stage(fact *record, const stage_statistics *stage)
{
    fact_add_string(record, "stage", ir_stage_name(stage->stage));
    fact_add_integer(record, "instructions", stage->instructions);
    fact_add_integer(record, "unrolled_instructions", stage->unrolled_instructions);
    fact_add_integer(record, "code_bytes", stage->code_bytes);
    fact_add_integer(record, "registers", stage->registers);
    fact_add_integer(record, "loops", stage->loops);
    fact_add_integer(record, "spills", stage->spills);
    fact_add_integer(record, "fills", stage->fills);
    if (stage->waves == 0)
        return;
    fact_add_integer(record, "sgprs", stage->sgprs);
    fact_add_integer(record, "vgprs", stage->vgprs);
    fact_add_integer(record, "scratch_bytes", stage->scratch_bytes);
    fact_add_integer(record, "waves", stage->waves);
}

static void publish_output(shale_job *job, target_output *output)
{
    fact *statistics = fact_add_list(fact_new_record(&job->ctx.memory), "stages");
    for (uint32_t i = 0; i < output->statistics.count; i++)
        describe_stage(fact_add_record(statistics, NULL), &output->statistics.items[i]);

    const char *label = output->label;
    if (!label)
        label = output->statistics.count == 1
                    ? ir_stage_extension(output->statistics.items[0].stage)
                    : "";

    const char *listing = buffer_string(&output->listing);
    const buffer *code = job->pipeline.options.target->is_text ? &output->listing : &output->binary;
    shale_output published = {label,   code->bytes.items,  code->bytes.count,
                              listing, output->reflection, statistics};
    VEC_PUSH(&job->ctx.memory, &job->outputs, published);
}

static void compile_program(shale_job *job, const pipeline_job *part)
{
    target_output *output = pipeline_emit(pipeline_link(&job->ctx, part), part);
    for (; output; output = output->next)
        publish_output(job, output);
}

/* The job for the input `first`. The GLSL sections of one stage in a .shader_test stay together, so
 * it takes and marks those too. A file's sections are adjacent, and share one copy of its path. */
static pipeline_job take_stage(shale_job *job, uint32_t first, bool *is_taken)
{
    const pipeline_input *inputs = job->pipeline.inputs.items;
    pipeline_job part = job->pipeline;
    part.inputs.count = part.inputs.capacity = 0;
    part.is_separable = true;
    VEC_PUSH(&job->ctx.memory, &part.inputs, inputs[first]);
    if (inputs[first].language != LANGUAGE_GLSL)
        return part;

    uint32_t count = job->pipeline.inputs.count;
    for (uint32_t i = first + 1; i < count && inputs[i].path == inputs[first].path; i++) {
        if (inputs[i].language == LANGUAGE_GLSL && inputs[i].stage == inputs[first].stage) {
            VEC_PUSH(&job->ctx.memory, &part.inputs, inputs[i]);
            is_taken[i] = true;
        }
    }
    return part;
}

static void compile_apart(shale_job *job)
{
    bool *is_taken = ARENA_ARRAY(&job->ctx.memory, bool, job->pipeline.inputs.count);
    for (uint32_t i = 0; i < job->pipeline.inputs.count; i++) {
        if (!is_taken[i]) {
            pipeline_job part = take_stage(job, i, is_taken);
            compile_program(job, &part);
        }
    }
}

static void run_steps(shale_job *job)
{
    const program *read = pipeline_read(&job->ctx, &job->pipeline);
    const target *chosen = job->pipeline.options.target;
    if (!chosen)
        chosen = find_target("ir");
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (!read->stages[stage])
            continue;
        for (uint32_t i = 0; i < job->steps.count; i++)
            run_pass_step(read->stages[stage], &job->steps.items[i], &chosen->styles[stage]);
        buffer text = {.memory = &job->ctx.memory};
        ir_print(read->stages[stage], &text);
        add_text_output(job, ir_stage_extension(stage), &text);
    }
}

static void compile(context *ctx, void *data)
{
    (void)ctx;
    shale_job *job = data;
    if (job->runs_steps) {
        run_steps(job);
        return;
    }
    job->pipeline.options.wants_listing |= job->pipeline.options.target->is_text;
    if (job->compiles_apart)
        compile_apart(job);
    else
        compile_program(job, &job->pipeline);
}

shale_status shale_compile(shale_job *job)
{
    job_run(job, SHALE_BAD_USAGE, begin_compiling, job);
    return job_run(job, SHALE_BAD_INPUT, compile, job);
}

static void check(context *ctx, void *data)
{
    const shale_job *job = data;
    if (job->links)
        pipeline_link(ctx, &job->pipeline);
    else
        pipeline_check(ctx, &job->pipeline);
}

shale_status shale_check(shale_job *job)
{
    job_run(job, SHALE_BAD_USAGE, begin_work_on_sources, job);
    return job_run(job, SHALE_BAD_INPUT, check, job);
}

static void preprocess(context *ctx, void *data)
{
    shale_job *job = data;
    for (uint32_t i = 0; i < job->pipeline.inputs.count; i++) {
        const pipeline_input *input = &job->pipeline.inputs.items[i];
        if (input->language != LANGUAGE_GLSL)
            fail_in_file(ctx, input->path, "only GLSL has a preprocessor");
        buffer text = {.memory = &ctx->memory};
        glsl_preprocess_to_text(ctx, pipeline_source(ctx, input), input->stage, &job->pipeline.glsl,
                                &text);
        add_text_output(job, ir_stage_extension(input->stage), &text);
    }
}

shale_status shale_preprocess(shale_job *job)
{
    job_run(job, SHALE_BAD_USAGE, begin_work_on_sources, job);
    return job_run(job, SHALE_BAD_INPUT, preprocess, job);
}

static void disassemble(context *ctx, void *data)
{
    const disassembly *work = data;
    const source_file *binary = source_add_binary(ctx, work->path, work->bytes, work->size);
    if (binary->size == 0)
        fail_at(ctx, binary->start, "the file is empty");

    buffer listing = {.memory = &ctx->memory};
    for (size_t i = 0; target_at(i); i++) {
        if (target_at(i)->disassemble && target_at(i)->disassemble(ctx, binary, &listing)) {
            add_text_output(work->job, "", &listing);
            return;
        }
    }
    fail_at(ctx, binary->start,
            "this is not the binary of any target; those that write text need no listing");
}

shale_status shale_disassemble(shale_job *job, const char *path, const void *bytes, size_t size)
{
    job_run(job, SHALE_BAD_USAGE, begin_work, job);
    return job_run(job, SHALE_BAD_INPUT, disassemble, &(disassembly){job, path, bytes, size});
}
