#include "cli/pipelines.h"

#include "cli/folders.h"
#include "cli/json.h"
#include "cli/pipeline_state.h"

typedef struct pipeline_reading {
    const unit *source;
    json_t *record;
    recipe *result;
} pipeline_reading;

static void read_stage(context *ctx, const pipeline_reading *work, const json_t *stage)
{
    const char *file = json_text_of(stage, "file");
    if (*file == '\0')
        fail_in_file(ctx, work->source->path, "a stage on line %u has no \"file\"",
                     work->source->pipeline.number);

    const char *entry = json_text_of(stage, "entry");
    recipe_add_option(ctx, work->result, "entry", "%s", *entry ? entry : "main");

    const json_t *constants = json_object_get(stage, "spec");
    for (size_t i = 0; i < json_array_size(constants); i++) {
        const json_t *constant = json_array_get(constants, i);
        recipe_add_option(ctx, work->result, "spec", "%lld=0x%llx",
                          json_integer_value(json_object_get(constant, "id")),
                          json_integer_value(json_object_get(constant, "bits")));
    }
    recipe_add_file(ctx, work->result, path_beside(&ctx->memory, work->source->path, file));
}

static void read_record(context *ctx, void *data)
{
    const pipeline_reading *work = data;
    json_t *stages = json_object_get(work->record, "stages");
    const char *name = json_text_of(work->record, "name");
    if (*name == '\0' || json_object_size(stages) == 0)
        fail_in_file(ctx, work->source->path,
                     "line %u is not a pipeline, which has a \"name\" and \"stages\"",
                     work->source->pipeline.number);
    work->result->name = arena_printf(&ctx->memory, "%s", name);

    static const char *const numbers[] = {"id",           "bits", "binding",  "count",
                                          "offset",       "size", "location", "write_mask",
                                          "patch_points", NULL};
    const char *wrong = json_find_non_integer(work->record, numbers);
    if (wrong)
        fail_in_file(ctx, work->source->path, "on line %u, \"%s\" must be an integer",
                     work->source->pipeline.number, wrong);

    read_pipeline_state(ctx, work->record, work->result);

    const char *key;
    const json_t *stage;
    json_object_foreach(stages, key, stage)
        read_stage(ctx, work, stage);
}

void read_pipeline(context *ctx, const unit *source, recipe *result)
{
    pipeline_reading work = {source, json_from_line(ctx, source->path, &source->pipeline), result};
    bool succeeded = context_run(ctx, read_record, &work);
    json_decref(work.record);
    if (!succeeded)
        context_abandon(ctx);
}
