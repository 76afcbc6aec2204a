/* `shale stats`. Each file gives a JSON record for each target, to print or to put in a table. */
#include "base/words.h"
#include "cli/commands.h"
#include "cli/stats_table.h"
#include "cli/tasks.h"
#include "cli/units.h"

#include <time.h>

typedef struct survey {
    const command_line *line;
    unit_list units;
    json_t **records;
    json_t *baseline;
    bool has_budget[STATS_COLUMN_COUNT];
    long long budget[STATS_COLUMN_COUNT];
} survey;

static int64_t thread_time_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void parse_budget(context *ctx, void *data)
{
    survey *all = data;
    buffer keys = {.memory = &ctx->memory};
    for (size_t i = 0; i < STATS_COLUMN_COUNT; i++)
        buffer_printf(&keys, "%s%s", i > 0 ? " " : "", stats_columns[i].key);

    for (text_part rest = whole_word(all->line->budget); rest.start;) {
        text_part item = take_part(&rest, ',');
        unsigned column = choose_word(ctx, "budget", take_part(&item, '='), buffer_string(&keys));
        all->has_budget[column] = true;
        all->budget[column] = (long long)word_number(ctx, "budget", item, INT32_MAX);
    }
}

static bool keeps_budget(const survey *all, const char *name, const json_t *stage, FILE *errors)
{
    bool keeps = true;
    for (size_t i = 0; i < stats_columns_of(stage); i++) {
        bool is_floor = strcmp(stats_columns[i].key, "waves") == 0;
        long long number = stats_number(stage, i);
        if (!all->has_budget[i] || (is_floor ? number >= all->budget[i] : number <= all->budget[i]))
            continue;
        fprintf(errors, "%s: error: the %s shader has %lld %s; the budget is at %s %lld\n", name,
                json_text_of(stage, "stage"), number, stats_columns[i].key,
                is_floor ? "least" : "most", all->budget[i]);
        keeps = false;
    }
    return keeps;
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

    const char *error = report_job(job, current->errors);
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
    print_diagnostics(ctx, current->errors);
    json_object_set_new(record, "target", json_text(target_name));
    if (current->line->writes_json)
        json_print_line(record, current->out);
    all->records[current->index] = record;

    const json_t *stages = json_object_get(record, "stages");
    bool succeeded = stages != NULL;
    for (size_t i = 0; i < json_array_size(stages); i++)
        succeeded &= keeps_budget(all, steps.name, json_array_get(stages, i), current->errors);
    return succeeded;
}

static void read_baseline(context *ctx, void *data)
{
    const survey *all = data;
    load_baseline(ctx, all->line->baseline_path, all->baseline);
}

static exit_status run_survey(survey *all)
{
    const command_line *line = all->line;
    all->units = list_units(line);
    size_t count = (size_t)all->units.count * line->targets.count;
    all->records = ARENA_ARRAY(line->memory, json_t *, count);
    size_t failure_count = run_tasks(line, count, survey_unit, all);

    json_t *records = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(records, all->records[i]);
    if (line->baseline_path)
        print_comparison(all->baseline, records, line->writes_json ? stderr : stdout);
    else if (!line->writes_json)
        print_table(line, records);
    json_decref(records);
    return failure_count == 0 ? STATUS_SUCCESS : STATUS_BAD_INPUT;
}

exit_status command_stats(const command_line *line)
{
    survey all = {.line = line};
    if (line->budget && run_alone(parse_budget, &all) != STATUS_SUCCESS)
        return STATUS_BAD_USAGE;

    all.baseline = json_object();
    exit_status status = line->baseline_path ? run_alone(read_baseline, &all) : STATUS_SUCCESS;
    if (status == STATUS_SUCCESS)
        status = run_survey(&all);
    json_decref(all.baseline);
    return status;
}
