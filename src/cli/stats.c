/* `shale stats`. Each file gives a JSON record for each target, to print or to put in a table. */
#include "cli/budget.h"
#include "cli/commands.h"
#include "cli/stats_baseline.h"
#include "cli/stats_table.h"
#include "cli/tasks.h"
#include "cli/units.h"

#include <stdatomic.h>
#include <time.h>

typedef struct survey {
    const command_line *line;
    unit_list units;
    json_t **records; /* null if no table follows */
    json_t *baseline;
    budget allowed;
    atomic_size_t over_budget_count;
} survey;

static int64_t thread_time_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static json_t *measure(context *ctx, const task *current, const char *target_name,
                       const recipe *steps)
{
    int64_t start_ns = thread_time_ns();
    include_search search = {ctx, &current->line->include_folders, {0}};
    shale_job *job = new_job(current->line, target_name, &search);
    follow_recipe(job, steps);
    shale_compile(job);
    int64_t compile_ns = thread_time_ns() - start_ns;

    const char *error = report_job(job, steps->name, current->errors);
    json_t *record = json_file_record(steps->name, error);
    if (!error) {
        json_object_set_new(record, "compile_us", json_integer((compile_ns + 999) / 1000));
        json_object_set_new(record, "stages", json_stages(job));
    }
    shale_destroy(job);
    return record;
}

static bool survey_unit(context *ctx, const task *current)
{
    survey *all = current->data;
    const string_list *targets = &current->line->targets;
    const char *target_name = targets->items[current->index % targets->count];

    recipe steps = {0};
    json_t *record = read_unit(ctx, &all->units.items[current->index / targets->count], &steps)
                         ? measure(ctx, current, target_name, &steps)
                         : json_file_record(steps.name, first_error(ctx));
    json_object_set_new(record, "target", json_text(target_name));

    bool has_compiled = json_object_get(record, "stages") != NULL;
    bool is_over_budget = has_compiled && !keeps_budget(ctx, &all->allowed, record);
    all->over_budget_count += is_over_budget;
    print_diagnostics(ctx, current->errors);
    if (current->line->writes_json)
        json_print_line(record, current->out);
    if (all->records)
        all->records[current->index] = record;
    else
        json_decref(record);
    return has_compiled && !is_over_budget;
}

static void read_baseline(context *ctx, void *data)
{
    const survey *all = data;
    load_baseline(ctx, all->line->baseline_path, all->baseline);
}

static void print_summary(const survey *all, size_t count)
{
    const command_line *line = all->line;
    json_t *records = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(records, all->records[i]);
    if (line->baseline_path)
        print_comparison(all->baseline, records, line->writes_json ? stderr : stdout);
    else
        print_table(line, records);
    if (line->budgets.count > 0 && !line->writes_json)
        printf("%zu over budget\n", (size_t)all->over_budget_count);
    json_decref(records);
}

static exit_status run_survey(survey *all)
{
    const command_line *line = all->line;
    all->units = list_units(line, true);
    size_t count = (size_t)all->units.count * line->targets.count;
    bool has_summary = line->baseline_path || !line->writes_json;
    if (has_summary)
        all->records = ARENA_ARRAY(line->memory, json_t *, count);
    size_t failure_count = run_tasks(line, count, survey_unit, all);
    if (has_summary)
        print_summary(all, count);
    return failure_count == 0 ? STATUS_SUCCESS : STATUS_BAD_INPUT;
}

exit_status command_stats(const command_line *line)
{
    survey all = {.line = line, .allowed = parse_budget(line), .baseline = json_object()};
    exit_status status = line->baseline_path ? run_alone(read_baseline, &all) : STATUS_SUCCESS;
    if (status == STATUS_SUCCESS)
        status = run_survey(&all);
    json_decref(all.baseline);
    return status;
}
