#include "cli/units.h"

#include "api/sources.h"
#include "cli/pipelines.h"

typedef struct listing {
    const char *path;
    line_list lines;
} listing;

typedef struct reading {
    const unit *source;
    recipe *result;
} reading;

static void list_lines(context *ctx, void *data)
{
    listing *list = data;
    list->lines = read_lines(ctx, list->path);
}

/* A list that cannot be read stays one unit, so that the error comes in its turn. */
unit_list list_units(const command_line *line)
{
    unit_list units = {0};
    for (uint32_t i = 0; i < line->files.count; i++) {
        listing list = {.path = line->files.items[i]};
        if (has_extension(list.path, "jsonl"))
            context_run(line->memory->owner, list_lines, &list);
        for (uint32_t l = 0; l < list.lines.count; l++)
            VEC_PUSH(line->memory, &units, (unit){list.path, list.lines.items[l]});
        if (list.lines.count == 0)
            VEC_PUSH(line->memory, &units, (unit){.path = list.path});
    }
    return units;
}

void recipe_add_option(context *ctx, recipe *steps, const char *name, const char *format, ...)
{
    buffer value = {.memory = &ctx->memory};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&value, format, arguments);
    va_end(arguments);
    VEC_PUSH(&ctx->memory, &steps->steps, (recipe_step){.option = {name, buffer_string(&value)}});
}

void recipe_add_file(context *ctx, recipe *steps, const char *path)
{
    recipe_step step = {{NULL, path}, read_file(ctx, path)};
    VEC_PUSH(&ctx->memory, &steps->steps, step);
}

static void read_steps(context *ctx, void *data)
{
    const reading *work = data;
    const unit *source = work->source;
    if (source->pipeline.text)
        read_pipeline(ctx, source, work->result);
    else if (has_extension(source->path, "jsonl"))
        read_lines(ctx, source->path);
    else
        recipe_add_file(ctx, work->result, source->path);
}

bool read_unit(context *ctx, const unit *source, recipe *result)
{
    result->name = source->path;
    return context_run(ctx, read_steps, &(reading){source, result});
}

void follow_recipe(shale_job *job, const recipe *steps)
{
    for (uint32_t i = 0; i < steps->steps.count; i++) {
        const recipe_step *step = &steps->steps.items[i];
        if (step->option.name)
            shale_set_option(job, step->option.name, step->option.value);
        else
            shale_add_source(job, step->option.value, step->contents.bytes.items,
                             step->contents.bytes.count);
    }
}
