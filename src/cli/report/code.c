/* The machine code of one stage, with each operation linked to its line. */
#include "cli/report/report.h"

bool report_uses_unit(const shale_fact *instruction, const char *name)
{
    const shale_fact *operations = shale_fact_get(instruction, "operations");
    for (size_t i = 0; shale_fact_at(operations, i); i++) {
        if (strcmp(string_at(shale_fact_at(operations, i), "unit"), name) == 0)
            return true;
    }
    return false;
}

static void put_units(buffer *out, const shale_fact *units, const shale_fact *instruction)
{
    buffer_puts(out, "<td class=units>");
    for (size_t i = 0; shale_fact_at(units, i); i++) {
        const char *name = shale_fact_string(shale_fact_at(units, i));
        buffer_printf(out, "<i%s title=%s></i>",
                      report_uses_unit(instruction, name) ? " class=on" : "", name);
    }
}

static void put_pressure(buffer *out, const shale_fact *instruction, long long register_lanes)
{
    long long live = integer_at(instruction, "live_lanes");
    buffer_printf(out, "<td class=number>%lld %s%s%s", live,
                  html_bar(out, (double)live, (double)register_lanes),
                  integer_at(instruction, "spills") ? "<div class=bad>spill</div>" : "",
                  integer_at(instruction, "fills") ? "<div class=bad>fill</div>" : "");
}

static void put_operation(buffer *out, const source_list *sources, const shale_fact *operation)
{
    report_place place;
    if (report_locate(sources, operation, &place))
        buffer_printf(out, "<div data-line=\"%u:%u\" title=\"line %u\">", place.source, place.line,
                      sources->items[place.source].first_line + place.line);
    else
        buffer_puts(out, "<div>");
    buffer_printf(out, "<span class=dim>%-8s</span>%s</div>", string_at(operation, "unit"),
                  html_text(out, string_at(operation, "text")));
}

void report_code_pane(buffer *out, const source_list *sources, const shale_fact *stage)
{
    /* Only Mali's instructions hold several operations, and tell their live lanes. */
    long long register_lanes = integer_at(stage, "register_lanes");
    buffer_puts(out, register_lanes > 0 ? "<div class=pane><table class=bundles><tr><th><th>units"
                                          "<th class=number>live lanes<th>code"
                                        : "<div class=pane><table><tr><th><th>code");

    const shale_fact *instructions = shale_fact_get(stage, "instructions");
    for (size_t number = 0; shale_fact_at(instructions, number); number++) {
        const shale_fact *instruction = shale_fact_at(instructions, number);
        if (shale_fact_get(instruction, "label"))
            buffer_printf(out, "\n<tr><td><td class=keyword>%s:",
                          html_text(out, string_at(instruction, "label")));
        buffer_printf(out, "\n<tr><td class=\"number dim\">%zu", number);
        if (register_lanes > 0) {
            put_units(out, shale_fact_get(stage, "units"), instruction);
            put_pressure(out, instruction, register_lanes);
        }
        buffer_puts(out, "<td class=text>");
        const shale_fact *operations = shale_fact_get(instruction, "operations");
        for (size_t i = 0; shale_fact_at(operations, i); i++)
            put_operation(out, sources, shale_fact_at(operations, i));
        buffer_puts(out, "</td>");
    }
    buffer_puts(out, "</table></div>\n");
}
