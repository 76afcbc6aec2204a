#include "cli/units.h"

#include "api/sources.h"
#include "cli/folders.h"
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
static void add_file(arena *memory, unit_list *units, const char *path)
{
    listing list = {.path = path};
    if (has_extension(path, "jsonl"))
        context_run(memory->owner, list_lines, &list);
    for (uint32_t i = 0; i < list.lines.count; i++)
        VEC_PUSH(memory, units, (unit){.path = path, .pipeline = list.lines.items[i]});
    if (list.lines.count == 0)
        VEC_PUSH(memory, units, (unit){.path = path});
}

static void add_folder(arena *memory, unit_list *units, const char *path)
{
    string_list shaders = {0};
    find_shaders(memory, path, &shaders);
    for (uint32_t i = 0; i < shaders.count; i++)
        VEC_PUSH(memory, units, (unit){.path = shaders.items[i]});
    if (shaders.count == 0)
        VEC_PUSH(memory, units, (unit){.path = path, .is_empty_folder = true});
}

unit_list list_units(const command_line *line, bool opens_folders)
{
    unit_list units = {0};
    for (uint32_t i = 0; i < line->files.count; i++) {
        const char *path = line->files.items[i];
        if (opens_folders && is_folder(path))
            add_folder(line->memory, &units, path);
        else
            add_file(line->memory, &units, path);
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
    if (source->is_empty_folder)
        fail_in_file(ctx, source->path, "the folder holds no shaders");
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
