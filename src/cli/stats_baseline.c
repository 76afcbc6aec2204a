#include "cli/stats_baseline.h"

#include "cli/figures.h"
#include "cli/tasks.h"

#include <stdlib.h>

enum {
    EXTREMES_SHOWN = 10
};

static bool is_stats_record(json_t *record)
{
    const char *keys[FIGURE_COUNT + 1] = {0};
    for (figure each = 0; each < FIGURE_COUNT; each++)
        keys[each] = figures[each].key;
    return *json_text_of(record, "file") != '\0' && !json_find_non_integer(record, keys);
}

void load_baseline(context *ctx, const char *path, json_t *baseline)
{
    line_list lines = read_lines(ctx, path);
    for (uint32_t i = 0; i < lines.count; i++) {
        json_t *record = json_from_line(ctx, path, &lines.items[i]);
        if (!is_stats_record(record)) {
            json_decref(record);
            fail_in_file(ctx, path,
                         "line %u is not from 'shale stats --json': it needs a \"file\", and "
                         "integers for its figures",
                         lines.items[i].number);
        }
        const char *file = json_text_of(record, "file");
        if (!json_object_get(baseline, file))
            json_object_set_new(baseline, file, json_object());
        json_object_set_new(json_object_get(baseline, file), json_text_of(record, "target"),
                            record);
    }
}

/* One shader, in both runs. */
typedef struct pairing {
    const char *file;
    const json_t *before;
    const json_t *after;
} pairing;

static double percent_change(long long before, long long after)
{
    return 100.0 * (double)(after - before) / (double)MAX(before, 1);
}

/* Unrolled, so that keeping a loop never passes for a gain. */
static double growth(const pairing *pair)
{
    return percent_change(figure_of(pair->before, FIGURE_UNROLLED),
                          figure_of(pair->after, FIGURE_UNROLLED));
}

static int compare_growth(const void *left, const void *right)
{
    const pairing *a = left;
    const pairing *b = right;
    if (growth(a) != growth(b))
        return growth(a) > growth(b) ? -1 : 1;
    int by_file = strcmp(a->file, b->file);
    return by_file != 0 ? by_file
                        : strcmp(json_text_of(a->after, "stage"), json_text_of(b->after, "stage"));
}

/* Over the pairs that have the figure in both runs, if there are any. */
static void print_sums(const pairing *pairs, size_t count, figure which, FILE *out)
{
    long long before = 0;
    long long after = 0;
    size_t compared = 0;
    size_t helped = 0;
    size_t hurt = 0;
    for (const pairing *pair = pairs; pair < pairs + count; pair++) {
        if (which >= MIN(count_figures(pair->before), count_figures(pair->after)))
            continue;
        long long was = figure_of(pair->before, which);
        long long now = figure_of(pair->after, which);
        long long gain = figures[which].is_more_better ? now - was : was - now;
        before += was;
        after += now;
        compared++;
        helped += gain > 0;
        hurt += gain < 0;
    }
    if (compared > 0)
        fprintf(out, "%-12s %9lld %9lld %+7.1f%% %7zu %5zu\n", figures[which].heading, before,
                after, percent_change(before, after), helped, hurt);
}

static void print_pair(const char *verb, const pairing *pair, FILE *out)
{
    fprintf(out, "%-6s %5lld -> %-5lld %+7.1f%%  %-8s  %s\n", verb,
            figure_of(pair->before, FIGURE_UNROLLED), figure_of(pair->after, FIGURE_UNROLLED),
            growth(pair), json_text_of(pair->after, "stage"), pair->file);
}

static void print_extremes(pairing *pairs, size_t count, FILE *out)
{
    qsort(pairs, count, sizeof *pairs, compare_growth);
    for (size_t i = 0; i < MIN(count, EXTREMES_SHOWN) && growth(&pairs[i]) > 0; i++)
        print_pair("hurt", &pairs[i], out);
    for (size_t i = 0; i < MIN(count, EXTREMES_SHOWN) && growth(&pairs[count - 1 - i]) < 0; i++)
        print_pair("helped", &pairs[count - 1 - i], out);
}

/* Returns how many pairs it added. */
static size_t pair_stages(const char *file, const json_t *before, const json_t *after,
                          pairing *pairs)
{
    size_t count = 0;
    for (size_t i = 0; i < MIN(json_array_size(before), json_array_size(after)); i++) {
        pairing pair = {file, json_array_get(before, i), json_array_get(after, i)};
        if (strcmp(json_text_of(pair.before, "stage"), json_text_of(pair.after, "stage")) == 0)
            pairs[count++] = pair;
    }
    return count;
}

void print_comparison(const json_t *baseline, const json_t *records, FILE *out)
{
    size_t capacity = 1;
    size_t index;
    const json_t *record;
    json_array_foreach(records, index, record)
        capacity += json_array_size(json_object_get(record, "stages"));

    pairing *pairs = must_have(calloc(capacity, sizeof *pairs));
    size_t count = 0;
    size_t unmatched = 0;
    json_array_foreach(records, index, record) {
        const char *file = json_text_of(record, "file");
        const json_t *runs = json_object_get(baseline, file);
        const json_t *old = json_object_get(runs, json_text_of(record, "target"));
        if (!old)
            old = json_object_iter_value(json_object_iter((json_t *)runs));
        const json_t *before = json_object_get(old, "stages");
        const json_t *after = json_object_get(record, "stages");
        unmatched += !old;
        if (old && !before != !after)
            fprintf(out, "%s  %s\n", after ? "now compiles" : "now fails   ", file);
        count += pair_stages(file, before, after, pairs + count);
    }

    fprintf(out, "%-12s %9s %9s %8s %7s %5s\n", "", "before", "after", "change", "helped", "hurt");
    for (figure each = 0; each < FIGURE_COUNT; each++)
        print_sums(pairs, count, each, out);
    print_extremes(pairs, count, out);
    fprintf(out, "%zu compared, %zu not in the baseline\n", count, unmatched);
    free(pairs);
}
