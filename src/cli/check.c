/* `shale check`. */
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/tasks.h"
#include "cli/units.h"

static bool check_unit(context *ctx, const task *current)
{
    const command_line *line = current->line;
    const unit *units = current->data;
    include_search search = {ctx, &line->include_folders, {0}};
    shale_job *job = new_job(line, line->targets.items[0], &search);

    recipe steps = {0};
    bool is_read = read_unit(ctx, &units[current->index], &steps);
    if (is_read) {
        follow_recipe(job, &steps);
        shale_check(job);
    }
    print_diagnostics(ctx, current->errors);
    const char *error = is_read ? report_job(job, steps.name, current->errors) : first_error(ctx);

    if (line->writes_json) {
        json_t *record = json_file_record(steps.name, error);
        json_print_line(record, current->out);
        json_decref(record);
    }
    shale_destroy(job);
    return !error;
}

exit_status command_check(const command_line *line)
{
    unit_list units = list_units(line, true);
    size_t failure_count = run_tasks(line, units.count, check_unit, units.items);
    return failure_count == 0 ? STATUS_SUCCESS : STATUS_BAD_INPUT;
}
