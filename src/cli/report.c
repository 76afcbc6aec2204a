/* `shale report`: a page for one program, or for a folder, a page for each shader and an index. */
#include "cli/report.h"

#include "api/sources.h"
#include "cli/commands.h"
#include "cli/stats_table.h"
#include "cli/tasks.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    LONGEST_PAGE_NAME = 100
};

typedef struct page {
    const command_line *line;
    const shale_job *job;
    const recipe *steps;
    const char *path;
} page;

typedef struct reading {
    const string_list *files;
    recipe *result;
} reading;

typedef struct folder_report {
    const command_line *line;
    string_list files;
    json_t **records; /* by file, as `stats` makes them */
} folder_report;

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void write_page(context *ctx, void *data)
{
    const page *wanted = data;
    buffer out = {.memory = &ctx->memory};
    report_program(&out, wanted->job, wanted->steps, wanted->line->targets.items[0]);
    write_file(ctx, wanted->path, out.bytes.items, out.bytes.count);
}

/* Returns the program's record. A page that cannot be written is an error in `ctx`. */
static json_t *make_page(context *ctx, const command_line *line, const recipe *steps,
                         const char *path, FILE *errors)
{
    include_search search = {ctx, &line->include_folders, {0}};
    shale_job *job = new_job(line, line->targets.items[0], &search);
    shale_set_option(job, "listing", NULL);
    shale_set_option(job, "reflection", NULL);
    shale_set_option(job, "debug-info", NULL);
    follow_recipe(job, steps);
    shale_compile(job);

    const char *error = report_job(job, errors);
    if (!error && !context_run(ctx, write_page, &(page){line, job, steps, path}))
        error = first_error(ctx);
    json_t *record = json_file_record(steps->name, error);
    if (!error)
        json_object_set_new(record, "stages", json_stages(job));
    shale_destroy(job);
    return record;
}

static void read_program(context *ctx, void *data)
{
    const string_list *files = ((reading *)data)->files;
    recipe *steps = ((reading *)data)->result;
    buffer name = {.memory = &ctx->memory};
    for (uint32_t i = 0; i < files->count; i++) {
        buffer_printf(&name, "%s%s", i > 0 ? ", " : "", files->items[i]);
        recipe_add_file(ctx, steps, files->items[i]);
    }
    steps->name = buffer_string(&name);
}

static bool report_one_program(context *ctx, const task *current)
{
    const command_line *line = current->line;
    recipe steps = {0};
    json_t *record = NULL;
    if (context_run(ctx, read_program, &(reading){&line->files, &steps}))
        record = make_page(ctx, line, &steps, line->output_path, current->errors);
    print_diagnostics(ctx, current->errors);
    bool succeeded = json_object_get(record, "stages") != NULL;
    json_decref(record);
    return succeeded;
}

static bool is_shader(const char *path)
{
    static const char *const extensions[] = {"shader_test", "spv", "tgsi", "vp", "fp"};
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        is_known |= has_extension(path, extensions[i]);
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++)
        is_known |= has_extension(path, ir_stage_extension(stage));
    return is_known;
}

/* In order of name. Hidden files and links to folders are left out. */
static void find_shaders(context *ctx, const char *folder, folder_report *report)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        fail_in_file(ctx, folder, "cannot read the folder: %s", strerror(errno));

    arena *memory = report->line->memory;
    string_list paths = {0};
    const char *separator = strchr(folder, '\0')[-1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            VEC_PUSH(memory, &paths,
                     arena_printf(memory, "%s%s%s", folder, separator, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);

    for (uint32_t i = 0; i < paths.count; i++) {
        struct stat status;
        if (lstat(paths.items[i], &status) == 0 && S_ISDIR(status.st_mode))
            find_shaders(ctx, paths.items[i], report);
        else if (is_shader(paths.items[i]))
            VEC_PUSH(memory, &report->files, paths.items[i]);
    }
}

static void prepare_folder(context *ctx, void *data)
{
    folder_report *report = data;
    const char *folder = report->line->files.items[0];
    find_shaders(ctx, folder, report);
    if (report->files.count == 0)
        fail_in_file(ctx, folder, "the folder holds no shaders");
    const char *output = report->line->output_path;
    if (!is_folder(output) && mkdir(output, 0777) != 0)
        fail_in_file(ctx, output, "cannot make the folder: %s", strerror(errno));
}

/* It needs no escaping in a link, and the number keeps it apart from all others. */
static const char *page_name(arena *memory, const folder_report *report, size_t index)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    const char *base = strrchr(report->files.items[index], '/') + 1;
    char *name = arena_printf(memory, "%zu-%.*s.html", index + 1, LONGEST_PAGE_NAME, base);
    for (char *at = name; *(at += strspn(at, plain)) != '\0';)
        *at = '_';
    return name;
}

static bool report_file(context *ctx, const task *current)
{
    folder_report *report = current->data;
    const char *path = arena_printf(&ctx->memory, "%s/%s", current->line->output_path,
                                    page_name(&ctx->memory, report, current->index));
    recipe steps = {0};
    json_t *record = read_unit(ctx, &(unit){.path = report->files.items[current->index]}, &steps)
                         ? make_page(ctx, current->line, &steps, path, current->errors)
                         : json_file_record(steps.name, first_error(ctx));
    print_diagnostics(ctx, current->errors);
    report->records[current->index] = record;
    return json_object_get(record, "stages") != NULL;
}

static void put_index_rows(buffer *out, const folder_report *report, size_t index,
                           size_t column_count, long long longest)
{
    const json_t *stages = json_object_get(report->records[index], "stages");
    buffer_printf(out, "\n<tr><td rowspan=%zu>", MAX(json_array_size(stages), 1));
    if (stages)
        buffer_printf(out, "<a href=\"%s\">", page_name(out->memory, report, index));
    html_puts(out, report->files.items[index]);
    if (!stages) {
        buffer_printf(out, "<td class=bad colspan=%zu>", column_count + 2);
        html_puts(out, json_text_of(report->records[index], "error"));
        return;
    }
    buffer_puts(out, "</a>");
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *stage = json_array_get(stages, i);
        buffer_printf(out, "%s<td>%s<td>", i > 0 ? "\n<tr>" : "", json_text_of(stage, "stage"));
        html_put_bar(out, (double)stats_number(stage, 0) / (double)longest);
        for (size_t column = 0; column < column_count; column++)
            buffer_printf(out, "<td class=number>%lld", stats_number(stage, column));
    }
}

static void write_index(context *ctx, void *data)
{
    const folder_report *report = data;
    const command_line *line = report->line;
    size_t column_count = STATS_COMMON_COLUMN_COUNT;
    long long longest = 1;
    for (uint32_t i = 0; i < report->files.count; i++) {
        const json_t *stages = json_object_get(report->records[i], "stages");
        for (size_t s = 0; s < json_array_size(stages); s++) {
            column_count = MAX(column_count, stats_columns_of(json_array_get(stages, s)));
            longest = MAX(longest, stats_number(json_array_get(stages, s), 0));
        }
    }

    buffer out = {.memory = &ctx->memory};
    html_begin_page(&out, line->files.items[0],
                    arena_printf(&ctx->memory, "For %s, by shale %s.", line->targets.items[0],
                                 shale_version()));
    buffer_puts(&out, "<br><table class=rows><tr><th>file<th>stage<th>");
    for (size_t column = 0; column < column_count; column++)
        buffer_printf(&out, "<th class=number>%s", stats_columns[column].heading);
    for (uint32_t i = 0; i < report->files.count; i++)
        put_index_rows(&out, report, i, column_count, longest);
    buffer_puts(&out, "</table>\n");
    html_end_page(&out);
    write_file(ctx, arena_printf(&ctx->memory, "%s/index.html", line->output_path), out.bytes.items,
               out.bytes.count);
}

static exit_status report_folder(const command_line *line)
{
    folder_report report = {.line = line};
    if (run_alone(prepare_folder, &report) != STATUS_SUCCESS)
        return STATUS_BAD_INPUT;
    report.records = ARENA_ARRAY(line->memory, json_t *, report.files.count);
    size_t failure_count = run_tasks(line, report.files.count, report_file, &report);
    exit_status status = run_alone(write_index, &report);
    for (uint32_t i = 0; i < report.files.count; i++)
        json_decref(report.records[i]);
    return failure_count == 0 ? status : STATUS_BAD_INPUT;
}

exit_status command_report(const command_line *line)
{
    if (!line->output_path)
        usage_error(line, "-o is needed: the page, or for a folder, a folder for the pages");
    for (uint32_t i = 0; i < line->files.count; i++) {
        if (!is_folder(line->files.items[i]))
            continue;
        if (line->files.count > 1)
            usage_error(line, "a folder must be the only input");
        return report_folder(line);
    }
    return run_tasks(line, 1, report_one_program, NULL) == 0 ? STATUS_SUCCESS : STATUS_BAD_INPUT;
}
