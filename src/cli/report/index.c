/* The index of many pages: the failures, then a row for each stage. */
#include "cli/figures.h"
#include "cli/folders.h"
#include "cli/report/report.h"

typedef struct overview {
    const char *title;
    figure column_count;
    size_t failure_count;
    long long most_instructions;
} overview;

static overview take_overview(const char *title, json_t *const *records, size_t count)
{
    overview all = {.title = title, .column_count = FIGURE_COMMON_COUNT};
    for (size_t i = 0; i < count; i++) {
        const json_t *stages = json_object_get(records[i], "stages");
        all.failure_count += !stages;
        for (size_t s = 0; s < json_array_size(stages); s++) {
            const json_t *stage = json_array_get(stages, s);
            all.column_count = MAX(all.column_count, count_figures(stage));
            all.most_instructions =
                MAX(all.most_instructions, figure_of(stage, FIGURE_INSTRUCTIONS));
        }
    }
    return all;
}

/* A file or an error, as text, and without the folder that the title already names. */
static const char *short_text(const buffer *out, const overview *all, const json_t *record,
                              const char *key)
{
    const char *text = json_text_of(record, key);
    const char *folder = join_path(out->memory, all->title, "");
    return html_text(out,
                     strncmp(text, folder, strlen(folder)) == 0 ? text + strlen(folder) : text);
}

static void put_failure(buffer *out, const overview *all, const json_t *record)
{
    buffer_printf(out, "\n<tr class=failed><td>%s<td class=bad colspan=%u>%s",
                  short_text(out, all, record, "file"), all->column_count + 1U,
                  short_text(out, all, record, "error"));
}

static void put_stage(buffer *out, const overview *all, const json_t *record, const json_t *stage)
{
    const char *name = json_text_of(stage, "stage");
    long long instructions = figure_of(stage, FIGURE_INSTRUCTIONS);
    buffer_printf(out, "\n<tr><td><a href=\"%s#%s\">%s</a><td>%s<td class=number>%lld %s",
                  json_text_of(record, "page"), name, short_text(out, all, record, "file"), name,
                  instructions,
                  html_bar(out, (double)instructions, (double)all->most_instructions));
    for (figure column = FIGURE_INSTRUCTIONS + 1; column < all->column_count; column++) {
        long long number = figure_of(stage, column);
        const char *tone = figures[column].should_be_zero ? " bad" : "";
        buffer_printf(out, "<td class=\"number%s\">%lld", number == 0 ? " dim" : tone, number);
    }
}

void report_index(buffer *out, const char *title, const char *target_name, json_t *const *records,
                  size_t count)
{
    overview all = take_overview(title, records, count);
    html_begin_page(out, title);
    buffer_printf(out,
                  "<p class=dim>For %s, by shale %s: %zu compiled, %zu failed. Click a heading to "
                  "sort.</p>\n<input type=search placeholder=Filter aria-label=Filter>\n"
                  "<div class=card><table class=index><thead><tr><th><button>file</button>"
                  "<th><button>stage</button>",
                  html_text(out, target_name), shale_version(), count - all.failure_count,
                  all.failure_count);
    for (figure column = 0; column < all.column_count; column++)
        buffer_printf(out, "<th class=number><button>%s</button>", figures[column].heading);

    buffer_puts(out, "<tbody>");
    for (size_t i = 0; i < count; i++) {
        if (!json_object_get(records[i], "stages"))
            put_failure(out, &all, records[i]);
    }
    for (size_t i = 0; i < count; i++) {
        const json_t *stages = json_object_get(records[i], "stages");
        for (size_t s = 0; s < json_array_size(stages); s++)
            put_stage(out, &all, records[i], json_array_get(stages, s));
    }
    buffer_puts(out, "</table></div>\n");
    html_end_page(out);
}
