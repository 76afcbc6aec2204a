/* The page of one program: its figures and limits, then its source and code. */
#include "cli/report.h"
#include "cli/stats_table.h"

static void put_figures(buffer *out, const shale_fact *stage)
{
    buffer_printf(out, "<h2>%s shader</h2>\n<div class=facts>", string_at(stage, "stage"));
    for (size_t i = 0; i < STATS_COLUMN_COUNT; i++) {
        const char *key = stats_columns[i].key;
        if (!shale_fact_get(stage, key))
            continue;
        bool is_bad = strcmp(key, "spills") == 0 && integer_at(stage, key) > 0;
        buffer_printf(out, "<span%s><span class=dim>%s</span> <b>%lld</b></span>",
                      is_bad ? " class=bad" : "", stats_columns[i].heading,
                      (long long)integer_at(stage, key));
    }
    buffer_puts(out, "</div>\n");
}

static void put_limits(buffer *out, const shale_fact *limits)
{
    buffer_puts(out, "<div class=facts>");
    for (size_t i = 0; shale_fact_at(limits, i); i++) {
        const shale_fact *limit = shale_fact_at(limits, i);
        long long used = integer_at(limit, "used");
        long long available = integer_at(limit, "available");
        buffer_puts(out, "<span>");
        html_put_bar(out, (double)used / (double)available);
        buffer_printf(out, " %lld of %lld %s</span>", used, available, string_at(limit, "name"));
    }
    buffer_puts(out, "</div>\n");
}

/* The waves that each resource would allow, if it were the only one. */
static void put_occupancy(buffer *out, const shale_fact *allowed)
{
    int64_t waves = INT64_MAX;
    for (size_t i = 0; shale_fact_at(allowed, i); i++)
        waves = MIN(waves, shale_fact_integer(shale_fact_at(allowed, i)));
    int64_t most = integer_at(allowed, "chip");
    buffer_puts(out, "<div class=facts><span class=dim>waves allowed by</span>");
    for (size_t i = 0; shale_fact_at(allowed, i); i++) {
        const shale_fact *limit = shale_fact_at(allowed, i);
        int64_t own = shale_fact_integer(limit);
        bool limits = own == waves && own < most;
        buffer_printf(out, "<span%s>", limits ? " class=bad" : "");
        html_put_bar(out, (double)own / (double)most);
        buffer_printf(out, " %s: %lld%s</span>", shale_fact_key(limit), (long long)own,
                      limits ? ", the limit" : "");
    }
    buffer_puts(out, "</div>\n");
}

/* For a target with no code map. */
static void put_source_and_listing(buffer *out, const shale_job *job, const recipe *steps)
{
    buffer_puts(out, "<div class=panes><div class=pane>");
    for (uint32_t i = 0; i < steps->steps.count; i++) {
        const recipe_step *step = &steps->steps.items[i];
        report_source source = {.path = step->option.value,
                                .text = step->contents.bytes.items,
                                .size = step->contents.bytes.count,
                                .first_line = 1};
        if (step->option.name)
            continue;
        if (source.size > 0 && memchr(source.text, '\0', source.size))
            source.size = 0;
        report_index_lines(out->memory, &source);
        buffer_puts(out, "<table>");
        report_source_rows(out, &source, 0);
        buffer_puts(out, "</table>\n");
    }
    buffer_puts(out, "</div>\n<div class=pane>");
    for (size_t i = 0; shale_output_at(job, i); i++) {
        buffer_puts(out, "<pre>");
        html_puts(out, shale_output_at(job, i)->listing);
        buffer_puts(out, "</pre>\n");
    }
    buffer_puts(out, "</div></div>\n");
}

static void put_stage(buffer *out, const shale_output *output, const shale_fact *statistics)
{
    buffer_puts(out, "<section>");
    put_figures(out, statistics);
    const shale_fact *allowed = shale_fact_get(output->reflection, "waves_allowed");
    if (allowed)
        put_occupancy(out, allowed);
    const shale_fact *map = shale_fact_get(output->reflection, "code_map");
    const shale_fact *stage = shale_fact_get(map, string_at(statistics, "stage"));
    if (stage) {
        put_limits(out, shale_fact_get(stage, "limits"));
        report_mapped_code(out, map, stage);
    }
    buffer_puts(out, "</section>\n");
}

void report_program(buffer *out, const shale_job *job, const recipe *steps, const char *target_name)
{
    bool is_mapped = shale_fact_get(shale_output_at(job, 0)->reflection, "code_map") != NULL;
    html_begin_page(out, steps->name,
                    arena_printf(out->memory, "For %s, by shale %s.%s", target_name,
                                 shale_version(),
                                 is_mapped ? " A cost is in instructions. Click a line to see its "
                                             "code, or code to see its line."
                                           : ""));
    for (size_t i = 0; shale_diagnostic_at(job, i); i++) {
        buffer_puts(out, "<pre class=bad>");
        html_puts(out, shale_diagnostic_at(job, i)->rendered);
        buffer_puts(out, "</pre>\n");
    }
    for (size_t i = 0; shale_output_at(job, i); i++) {
        const shale_output *output = shale_output_at(job, i);
        for (size_t s = 0; shale_fact_at(output->statistics, s); s++)
            put_stage(out, output, shale_fact_at(output->statistics, s));
    }
    if (!is_mapped)
        put_source_and_listing(out, job, steps);
    html_end_page(out);
}
