/* How sources come into a job: by shale_add_source(), or from the includer. */
#include "api/sources.h"

#include "api/job.h"
#include "api/shader_test.h"

typedef struct addition {
    shale_job *job;
    pipeline_input input;
} addition;

static const struct {
    const char *extension;
    language language;
} other_languages[] = {
    {"spv", LANGUAGE_SPIRV},     {"ir", LANGUAGE_IR},           {"tgsi", LANGUAGE_TGSI},
    {"vp", LANGUAGE_ARB_VERTEX}, {"fp", LANGUAGE_ARB_FRAGMENT},
};

/* Names that OpenGL ES projects give to the two stages that they have. */
static const struct {
    const char *extension;
    ir_stage stage;
} stage_aliases[] = {
    {"vs", IR_STAGE_VERTEX},
    {"vsh", IR_STAGE_VERTEX},
    {"fs", IR_STAGE_FRAGMENT},
    {"fsh", IR_STAGE_FRAGMENT},
};

/* Not strncasecmp(), which follows the locale. */
static bool ends_in_extension(const char *path, size_t path_length, const char *extension)
{
    size_t length = strlen(extension);
    if (path_length <= length || path[path_length - length - 1] != '.')
        return false;
    for (size_t i = 0; i < length; i++) {
        char given = path[path_length - length + i];
        if ((given >= 'A' && given <= 'Z' ? given - 'A' + 'a' : given) != extension[i])
            return false;
    }
    return true;
}

bool has_extension(const char *path, const char *extension)
{
    return ends_in_extension(path, strlen(path), extension);
}

ir_stage glsl_stage_of_path(const char *path)
{
    size_t length = strlen(path) - (has_extension(path, "glsl") ? strlen(".glsl") : 0);
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (ends_in_extension(path, length, ir_stage_extension(stage)))
            return stage;
    }
    for (size_t i = 0; i < COUNT_OF(stage_aliases); i++) {
        if (ends_in_extension(path, length, stage_aliases[i].extension))
            return stage_aliases[i].stage;
    }
    return IR_STAGE_COUNT;
}

static bool identify(pipeline_input *input)
{
    input->stage = glsl_stage_of_path(input->path);
    if (input->stage != IR_STAGE_COUNT)
        return true;
    for (size_t i = 0; i < COUNT_OF(other_languages); i++) {
        if (has_extension(input->path, other_languages[i].extension)) {
            input->language = other_languages[i].language;
            return true;
        }
    }
    return false;
}

bool is_source_path(const char *path)
{
    return has_extension(path, "shader_test") || identify(&(pipeline_input){.path = path});
}

_Noreturn static void refuse_extension(context *ctx, const char *path)
{
    static const char *const unsupported_stages[] = {"mesh",  "task",  "rgen",  "rint",
                                                     "rahit", "rchit", "rmiss", "rcall"};
    for (size_t i = 0; i < COUNT_OF(unsupported_stages); i++) {
        if (has_extension(path, unsupported_stages[i]))
            fail_in_file(ctx, path, "mesh and ray tracing shaders are not supported");
    }
    if (has_extension(path, "hlsl"))
        fail_in_file(ctx, path, "HLSL is not supported; compile it to SPIR-V first");

    buffer known = {.memory = &ctx->memory};
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++)
        buffer_printf(&known, ".%s, ", ir_stage_extension(stage));
    for (size_t i = 0; i < COUNT_OF(other_languages); i++)
        buffer_printf(&known, ".%s, ", other_languages[i].extension);
    fail_in_file(ctx, path, "unknown extension; use %sor .shader_test, or give the option 'stage'",
                 buffer_string(&known));
}

static void add_shader_test(context *ctx, pipeline_job *pipeline, const pipeline_input *file)
{
    uint32_t count_before = pipeline->inputs.count;
    shader_test test = shader_test_split(ctx, file->path, file->bytes, file->size);
    shader_test_add_shaders(ctx, &test, pipeline);
    if (pipeline->inputs.count == count_before)
        fail_at(ctx, test.file->start, "the file has no section such as [vertex shader]");
}

static void add_source(context *ctx, void *data)
{
    addition *added = data;
    pipeline_job *pipeline = &added->job->pipeline;
    pipeline_input input = added->input;

    bool has_stage = input.stage != IR_STAGE_COUNT;
    bool is_test = !has_stage && has_extension(input.path, "shader_test");
    if (!has_stage && !is_test && !identify(&input))
        refuse_extension(ctx, input.path);
    if (has_extension(input.path, "spv")) {
        static const spirv_read_options defaults = {0};
        input.language = LANGUAGE_SPIRV;
        input.spirv = added->job->spirv ? added->job->spirv : &defaults;
        added->job->is_spirv_in_use = true;
    }
    if (input.size == 0)
        fail_in_file(ctx, input.path, "the file is empty");
    if (input.size > ctx->limits.source_bytes)
        fail_in_file(ctx, input.path, "the file is larger than the limit 'source' of %u bytes",
                     ctx->limits.source_bytes);

    if (is_test) {
        add_shader_test(ctx, pipeline, &input);
        return;
    }
    input.path = arena_string(&ctx->memory, input.path, strlen(input.path));
    input.bytes = arena_copy(&ctx->memory, input.bytes, input.size);
    VEC_PUSH(&ctx->memory, &pipeline->inputs, input);
}

shale_status shale_add_source(shale_job *job, const char *path, const void *bytes, size_t size)
{
    pipeline_input input = {
        .path = path,
        .bytes = bytes,
        .size = size,
        .language = LANGUAGE_GLSL,
        .stage = job ? job->stage : IR_STAGE_COUNT,
    };
    return job_run(job, SHALE_BAD_INPUT, add_source, &(addition){job, input});
}

static const source_file *find_include(void *data, context *ctx, const char *name, bool is_system,
                                       const source_file *includer)
{
    const shale_job *job = data;
    shale_include found = {0};
    if (!job->includer(job->includer_user, name, is_system, includer->path, &found))
        return NULL;
    return source_add_text(ctx, found.path ? found.path : name, found.bytes, found.size, 1);
}

void shale_set_includer(shale_job *job, shale_includer *includer, void *user)
{
    if (!job)
        return;
    job->includer = includer;
    job->includer_user = user;
    job->pipeline.glsl.include = includer ? find_include : NULL;
    job->pipeline.glsl.include_data = job;
}
