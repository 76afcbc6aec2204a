/* `shale report`: a page for one program, or a page for each of many and an index. */
#include "cli/report/report.h"

#include "api/sources.h"
#include "cli/commands.h"
#include "cli/folders.h"
#include "cli/tasks.h"

enum {
    LONGEST_PAGE_NAME = 100
};

typedef struct page {
    const command_line *line;
    const char *path;
    bool has_index;
    recipe steps;
    const shale_job *job;
} page;

typedef struct many_pages {
    const command_line *line;
    unit_list units;
    json_t **records; /* by unit */
} many_pages;

static const char *title_of(arena *memory, const command_line *line)
{
    buffer title = {.memory = memory};
    for (uint32_t i = 0; i < line->files.count; i++)
        buffer_printf(&title, "%s%s", i > 0 ? ", " : "", line->files.items[i]);
    return buffer_string(&title);
}

static void write_page(context *ctx, void *data)
{
    const page *wanted = data;
    buffer out = {.memory = &ctx->memory};
    report_page(&out, wanted->job, &wanted->steps, wanted->line->targets.items[0],
                wanted->has_index);
    write_file(ctx, wanted->path, out.bytes.items, out.bytes.count);
}

/* Returns the program's record. A page that cannot be written is an error in `ctx`. */
static json_t *make_page(context *ctx, page *wanted, FILE *errors)
{
    const command_line *line = wanted->line;
    include_search search = {ctx, &line->include_folders, {0}};
    shale_job *job = new_job(line, line->targets.items[0], &search);
    shale_set_option(job, "listing", NULL);
    shale_set_option(job, "reflection", NULL);
    shale_set_option(job, "debug-info", NULL);
    follow_recipe(job, &wanted->steps);
    shale_compile(job);

    wanted->job = job;
    const char *error = report_job(job, wanted->steps.name, errors);
    if (!error && !context_run(ctx, write_page, wanted))
        error = first_error(ctx);
    json_t *record = json_file_record(wanted->steps.name, error);
    if (!error)
        json_object_set_new(record, "stages", json_stages(job));
    shale_destroy(job);
    return record;
}

static bool report_program(context *ctx, const task *current)
{
    const command_line *line = current->line;
    page wanted = {.line = line, .path = line->output_path};
    bool is_read = true;
    for (uint32_t i = 0; i < line->files.count; i++)
        is_read &= read_unit(ctx, &(unit){.path = line->files.items[i]}, &wanted.steps);
    wanted.steps.name = title_of(line->memory, line);

    json_t *record = is_read ? make_page(ctx, &wanted, current->errors) : NULL;
    print_diagnostics(ctx, current->errors);
    bool succeeded = json_object_get(record, "stages") != NULL;
    json_decref(record);
    return succeeded;
}

/* It needs no escaping in a link, and the number keeps it apart from all others. */
static const char *page_name(arena *memory, const char *unit_name, size_t index)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-";
    char *name =
        arena_printf(memory, "%zu-%.*s.html", index + 1, LONGEST_PAGE_NAME, base_name(unit_name));
    for (char *at = name; *at != '\0'; at++) {
        if (!strchr(plain, *at))
            *at = '_';
    }
    return name;
}

static bool report_unit(context *ctx, const task *current)
{
    many_pages *all = current->data;
    page wanted = {.line = all->line, .has_index = true};
    json_t *record;
    if (read_unit(ctx, &all->units.items[current->index], &wanted.steps)) {
        const char *name = page_name(&ctx->memory, wanted.steps.name, current->index);
        wanted.path = join_path(&ctx->memory, all->line->output_path, name);
        record = make_page(ctx, &wanted, current->errors);
        json_object_set_new(record, "page", json_string(name));
    } else {
        record = json_file_record(wanted.steps.name, first_error(ctx));
    }
    print_diagnostics(ctx, current->errors);
    all->records[current->index] = record;
    return json_object_get(record, "stages") != NULL;
}

static void prepare_output(context *ctx, void *line)
{
    make_folder(ctx, ((const command_line *)line)->output_path);
}

static void write_index(context *ctx, void *data)
{
    const many_pages *all = data;
    const command_line *line = all->line;
    buffer out = {.memory = &ctx->memory};
    report_index(&out, title_of(&ctx->memory, line), line->targets.items[0], all->records,
                 all->units.count);
    write_file(ctx, join_path(&ctx->memory, line->output_path, "index.html"), out.bytes.items,
               out.bytes.count);
}

static exit_status report_many(const command_line *line)
{
    if (run_alone(prepare_output, line) != STATUS_SUCCESS)
        return STATUS_BAD_INPUT;
    many_pages all = {line, list_units(line, true), NULL};
    all.records = ARENA_ARRAY(line->memory, json_t *, all.units.count);
    size_t failure_count = run_tasks(line, all.units.count, report_unit, &all);
    exit_status status = run_alone(write_index, &all);
    for (uint32_t i = 0; i < all.units.count; i++)
        json_decref(all.records[i]);
    return failure_count == 0 ? status : STATUS_BAD_INPUT;
}

exit_status command_report(const command_line *line)
{
    if (!line->output_path)
        usage_error(line, "-o is needed: the page, or for a folder, a folder for the pages");
    for (uint32_t i = 0; i < line->files.count; i++) {
        if (is_folder(line->files.items[i]) || has_extension(line->files.items[i], "jsonl"))
            return report_many(line);
    }
    return run_tasks(line, 1, report_program, NULL) == 0 ? STATUS_SUCCESS : STATUS_BAD_INPUT;
}
