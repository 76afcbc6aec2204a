#include "cli/stats_table.h"

/* clang-format off */
const stats_column stats_columns[STATS_COLUMN_COUNT] = {
    {"instructions", "instructions", false},
    {"unrolled_instructions", "unrolled", false},
    {"code_bytes", "bytes", false},
    {"registers", "registers", false},
    {"loops", "loops", false},
    {"spills", "spills", true},
    {"fills", "fills", true},
    {"sgprs", "sgprs", false},
    {"vgprs", "vgprs", false},
    {"scratch_bytes", "scratch", true},
    {"waves", "waves", false},
};
/* clang-format on */

long long stats_number(const json_t *stage, size_t column)
{
    return json_integer_value(json_object_get(stage, stats_columns[column].key));
}

size_t stats_columns_of(const json_t *stage)
{
    return json_object_get(stage, "waves") ? STATS_COLUMN_COUNT : STATS_COMMON_COLUMN_COUNT;
}

static size_t count_columns(const json_t *records)
{
    size_t count = STATS_COMMON_COLUMN_COUNT;
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *stages = json_object_get(json_array_get(records, i), "stages");
        count = MAX(count, stats_columns_of(json_array_get(stages, 0)));
    }
    return count;
}

static int width_of(size_t column)
{
    return MAX((int)strlen(stats_columns[column].heading), 6);
}

static void print_row(const long long *numbers, size_t count, const char *stage, const char *target,
                      const char *file)
{
    for (size_t i = 0; i < count; i++)
        printf("%*lld  ", width_of(i), numbers[i]);
    printf("%-8s  %-13s  %s\n", stage, target, file);
}

/* The records of one file, one for each target. Its stages go in turn, so that the targets of each
 * stand together. */
static void print_file(const json_t *records, size_t first, size_t target_count,
                       size_t column_count, long long (*totals)[STATS_COLUMN_COUNT])
{
    for (size_t s = 0, printed = 1; printed > 0; s++) {
        printed = 0;
        for (size_t t = 0; t < target_count; t++) {
            const json_t *record = json_array_get(records, first + t);
            const json_t *stage = json_array_get(json_object_get(record, "stages"), s);
            if (!stage)
                continue;
            long long numbers[STATS_COLUMN_COUNT];
            for (size_t i = 0; i < STATS_COLUMN_COUNT; i++) {
                numbers[i] = stats_number(stage, i);
                totals[t][i] += numbers[i];
            }
            print_row(numbers, column_count, json_text_of(stage, "stage"),
                      json_text_of(record, "target"), json_text_of(record, "file"));
            printed++;
        }
    }
}

void print_table(const command_line *line, const json_t *records)
{
    size_t column_count = count_columns(records);
    for (size_t i = 0; i < column_count; i++)
        printf("%*s  ", width_of(i), stats_columns[i].heading);
    printf("%-8s  %-13s  file\n", "stage", "target");

    size_t target_count = line->targets.count;
    long long(*totals)[STATS_COLUMN_COUNT] =
        arena_alloc_zeroed(line->memory, target_count, sizeof *totals);
    for (size_t first = 0; first < json_array_size(records); first += target_count)
        print_file(records, first, target_count, column_count, totals);
    for (size_t t = 0; t < target_count; t++)
        print_row(totals[t], column_count, "total", line->targets.items[t], "");

    size_t compiled = 0;
    for (size_t i = 0; i < json_array_size(records); i++)
        compiled += json_is_true(json_object_get(json_array_get(records, i), "ok"));
    printf("%zu compiled, %zu failed\n", compiled, json_array_size(records) - compiled);
}
