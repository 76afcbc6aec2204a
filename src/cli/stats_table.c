#include "cli/stats_table.h"

enum {
    LEAST_COLUMN_WIDTH = 6
};

/* Of one target. */
typedef struct totals {
    long long sums[FIGURE_COUNT];
    size_t stage_count;
} totals;

static figure count_columns(const json_t *records)
{
    figure count = FIGURE_COMMON_COUNT;
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *stages = json_object_get(json_array_get(records, i), "stages");
        count = MAX(count, count_figures(json_array_get(stages, 0)));
    }
    return count;
}

static int width_of(figure column)
{
    return MAX((int)strlen(figures[column].heading), LEAST_COLUMN_WIDTH);
}

static void print_cell(figure column, bool has_number, long long number)
{
    if (has_number)
        printf("%*lld  ", width_of(column), number);
    else
        printf("%*s  ", width_of(column), "-");
}

static void print_labels(const char *stage, const char *target, const char *file)
{
    printf("%-8s  %-13s  %s\n", stage, target, file);
}

static void print_stage(const json_t *record, const json_t *stage, figure column_count, totals *all)
{
    for (figure column = 0; column < column_count; column++) {
        print_cell(column, column < count_figures(stage), figure_of(stage, column));
        all->sums[column] += figure_of(stage, column);
    }
    all->stage_count++;
    print_labels(json_text_of(stage, "stage"), json_text_of(record, "target"),
                 json_text_of(record, "file"));
}

/* The records of one file, one for each target. Its stages go in turn, so that the targets of each
 * stand together. */
static void print_file(const json_t *records, size_t first, size_t target_count,
                       figure column_count, totals *by_target)
{
    bool has_more = true;
    for (size_t s = 0; has_more; s++) {
        has_more = false;
        for (size_t t = 0; t < target_count; t++) {
            const json_t *record = json_array_get(records, first + t);
            const json_t *stage = json_array_get(json_object_get(record, "stages"), s);
            if (stage) {
                print_stage(record, stage, column_count, &by_target[t]);
                has_more = true;
            }
        }
    }
}

static void print_totals(const totals *all, figure column_count, const char *target)
{
    for (figure column = 0; column < column_count; column++)
        print_cell(column, figures[column].has_total, all->sums[column]);
    printf("%-8s  %s\n", "total", target);
}

void print_table(const command_line *line, const json_t *records)
{
    figure column_count = count_columns(records);
    for (figure column = 0; column < column_count; column++)
        printf("%*s  ", width_of(column), figures[column].heading);
    print_labels("stage", "target", "file");

    size_t target_count = line->targets.count;
    totals *by_target = ARENA_ARRAY(line->memory, totals, target_count);
    for (size_t first = 0; first < json_array_size(records); first += target_count)
        print_file(records, first, target_count, column_count, by_target);
    for (size_t t = 0; t < target_count; t++) {
        if (by_target[t].stage_count > 1)
            print_totals(&by_target[t], column_count, line->targets.items[t]);
    }

    size_t compiled = 0;
    for (size_t i = 0; i < json_array_size(records); i++)
        compiled += json_is_true(json_object_get(json_array_get(records, i), "ok"));
    printf("%zu compiled, %zu failed\n", compiled, json_array_size(records) - compiled);
}
