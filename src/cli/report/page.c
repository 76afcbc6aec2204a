/* The page of one program: a section for each stage, with its figures, its source and its code. */
#include "cli/figures.h"
#include "cli/report/report.h"

static const char *name_of_stage(const shale_output *output, const shale_fact *statistics)
{
    return strcmp(output->label, "copy") == 0 ? "copy" : string_at(statistics, "stage");
}

static void put_figures(buffer *out, const shale_fact *statistics)
{
    buffer_puts(out, "<div class=figures>");
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        const figure_info *column = &figures[i];
        long long number = integer_at(statistics, column->key);
        if (shale_fact_get(statistics, column->key))
            buffer_printf(out, "<span%s><b>%lld</b> %s</span>",
                          column->should_be_zero && number > 0 ? " class=bad" : "", number,
                          column->heading);
    }
    buffer_puts(out, "</div>\n");
}

static void put_stage(buffer *out, const shale_output *output, const shale_fact *statistics)
{
    const char *name = name_of_stage(output, statistics);
    buffer_printf(out, "<section id=\"%s\"><h2>%s shader</h2>\n", name, name);
    put_figures(out, statistics);

    const shale_fact *map = shale_fact_get(output->reflection, "code_map");
    const shale_fact *stage = shale_fact_get(map, string_at(statistics, "stage"));
    if (stage) {
        source_list sources = report_charge_lines(out->memory, map, stage);
        buffer_puts(out, "<div class=cards>");
        report_cards(out, stage);
        report_costliest_lines(out, &sources);
        buffer_puts(out, "</div>\n<div class=panes>");
        report_source_pane(out, &sources, true);
        report_code_pane(out, &sources, stage);
        buffer_puts(out, "</div>\n");
    }
    buffer_puts(out, "</section>\n");
}

static void put_link(buffer *out, const shale_output *output, const shale_fact *statistics)
{
    const char *name = name_of_stage(output, statistics);
    buffer_printf(out, "<a href=\"#%s\">%s</a>", name, name);
}

static void for_each_stage(buffer *out, const shale_job *job,
                           void (*put)(buffer *, const shale_output *, const shale_fact *))
{
    for (size_t i = 0; shale_output_at(job, i); i++) {
        const shale_output *output = shale_output_at(job, i);
        for (size_t s = 0; shale_fact_at(output->statistics, s); s++)
            put(out, output, shale_fact_at(output->statistics, s));
    }
}

/* For a target with no code map. */
static void put_source_and_listing(buffer *out, const shale_job *job, const recipe *steps)
{
    source_list sources = {0};
    for (uint32_t i = 0; i < steps->steps.count; i++) {
        const recipe_step *step = &steps->steps.items[i];
        const char *text = step->contents.bytes.items;
        if (!step->option.name && strlen(text) == step->contents.bytes.count)
            VEC_PUSH(out->memory, &sources,
                     report_split_lines(out->memory, step->option.value, text, 1));
    }
    buffer_puts(out, "<div class=panes>");
    report_source_pane(out, &sources, false);
    buffer_puts(out, "<div class=pane>");
    for (size_t i = 0; shale_output_at(job, i); i++)
        buffer_printf(out, "<pre>%s</pre>\n", html_text(out, shale_output_at(job, i)->listing));
    buffer_puts(out, "</div></div>\n");
}

static void put_warnings(buffer *out, const shale_job *job)
{
    if (!shale_diagnostic_at(job, 0))
        return;
    buffer_puts(out, "<details><summary class=bad>Warnings</summary><div class=pane><pre>");
    for (size_t i = 0; shale_diagnostic_at(job, i); i++)
        buffer_puts(out, html_text(out, shale_diagnostic_at(job, i)->rendered));
    buffer_puts(out, "</pre></div></details>\n");
}

void report_page(buffer *out, const shale_job *job, const recipe *steps, const char *target_name,
                 bool has_index)
{
    bool is_mapped = shale_fact_get(shale_output_at(job, 0)->reflection, "code_map") != NULL;
    html_begin_page(out, steps->name);
    buffer_printf(out, "<p class=dim>For %s, by shale %s.%s\n<nav>%s", html_text(out, target_name),
                  shale_version(),
                  is_mapped ? " Costs are in instructions. Click a line to see its code, or code "
                              "to see its line."
                            : "",
                  has_index ? "<a href=\"index.html\">all shaders</a>" : "");
    for_each_stage(out, job, put_link);
    buffer_puts(out, "</nav>\n");
    put_warnings(out, job);

    for_each_stage(out, job, put_stage);
    if (!is_mapped)
        put_source_and_listing(out, job, steps);
    html_end_page(out);
}
