/* Source beside machine code. An instruction's cost is shared equally by its operations. */
#include "cli/report.h"

typedef struct mapping {
    buffer *out;
    const shale_fact *stage;
    VEC(report_source) sources;
    double highest_cost;
} mapping;

void report_index_lines(arena *memory, report_source *source)
{
    for (uint32_t at = 0; at < source->size; at++) {
        const char *before = at > 0 ? &source->text[at - 1] : "\n";
        if (*before == '\n' || (*before == '\r' && source->text[at] != '\n'))
            VEC_PUSH(memory, &source->line_starts, at);
    }
}

void report_source_rows(buffer *out, const report_source *source, double highest_cost)
{
    buffer_printf(out, "<tr><th class=number>line%s<th>",
                  source->costs ? "<th class=number>cost" : "");
    html_puts(out, source->path);
    for (uint32_t i = 0; i < source->line_starts.count; i++) {
        double cost = source->costs ? source->costs[i] : 0;
        if (cost > 0)
            buffer_printf(out, "\n<tr data-line=\"%u:%u\" tabindex=0>", source->number, i);
        else
            buffer_puts(out, "\n<tr>");
        buffer_printf(out, "<td class=\"number dim\">%u%s", source->first_line + i,
                      source->costs ? "<td class=number>" : "");
        if (cost > 0) {
            buffer_printf(out, "%.1f ", cost);
            html_put_bar(out, cost / highest_cost);
        }

        size_t start = source->line_starts.items[i];
        size_t end = start;
        while (end < source->size && source->text[end] != '\n' && source->text[end] != '\r')
            end++;
        buffer_puts(out, "<td class=text>");
        html_put(out, source->text + start, end - start);
    }
}

/* The source of an operation, and its line there, counted from 0. Null if it has none. */
static report_source *locate(const mapping *m, const shale_fact *operation, uint32_t *line)
{
    if (!shale_fact_get(operation, "source"))
        return NULL;
    report_source *source = &m->sources.items[integer_at(operation, "source")];
    int64_t offset = integer_at(operation, "offset");
    *line = 0;
    for (uint32_t end = source->line_starts.count; *line + 1 < end;) {
        uint32_t middle = (*line + end) / 2;
        if (source->line_starts.items[middle] <= offset)
            *line = middle;
        else
            end = middle;
    }
    return source->line_starts.count > 0 ? source : NULL;
}

static void charge(mapping *m, const shale_fact *operations)
{
    uint32_t line;
    unsigned sharers = 0;
    for (size_t i = 0; shale_fact_at(operations, i); i++)
        sharers += locate(m, shale_fact_at(operations, i), &line) != NULL;
    for (size_t i = 0; shale_fact_at(operations, i); i++) {
        report_source *source = locate(m, shale_fact_at(operations, i), &line);
        if (!source)
            continue;
        if (!source->costs)
            source->costs = ARENA_ARRAY(m->out->memory, double, source->line_starts.count);
        source->costs[line] += 1.0 / sharers;
        m->highest_cost = MAX(m->highest_cost, source->costs[line]);
    }
}

static bool uses_unit(const shale_fact *operations, const char *name, size_t length)
{
    for (size_t i = 0; shale_fact_at(operations, i); i++) {
        const char *own = string_at(shale_fact_at(operations, i), "unit");
        if (strlen(own) == length && memcmp(own, name, length) == 0)
            return true;
    }
    return false;
}

static void put_units(const mapping *m, const shale_fact *operations)
{
    buffer_puts(m->out, "<td class=units>");
    for (const char *name = string_at(m->stage, "units"); *name; name += strspn(name, " ")) {
        size_t length = strcspn(name, " ");
        buffer_printf(m->out, "<i%s title=%.*s></i>",
                      uses_unit(operations, name, length) ? " class=on" : "", (int)length, name);
        name += length;
    }
}

static void put_instruction(const mapping *m, const shale_fact *instruction, size_t number)
{
    buffer *out = m->out;
    const shale_fact *operations = shale_fact_get(instruction, "operations");
    buffer_printf(out, "\n<tr><td class=\"number dim\">%zu", number);
    put_units(m, operations);

    int64_t live = integer_at(instruction, "live_lanes");
    buffer_printf(out, "<td class=number>%lld ", (long long)live);
    html_put_bar(out, (double)live / (double)integer_at(m->stage, "register_lanes"));
    if (integer_at(instruction, "spills"))
        buffer_puts(out, "<div class=bad>spill</div>");
    if (integer_at(instruction, "fills"))
        buffer_puts(out, "<div class=bad>fill</div>");

    buffer_puts(out, "<td class=text>");
    for (size_t i = 0; shale_fact_at(operations, i); i++) {
        const shale_fact *operation = shale_fact_at(operations, i);
        uint32_t line;
        const report_source *source = locate(m, operation, &line);
        if (source)
            buffer_printf(out, "<div data-line=\"%u:%u\" title=\"line %u\">", source->number, line,
                          source->first_line + line);
        else
            buffer_puts(out, "<div>");
        buffer_printf(out, "<span class=dim>%-8s</span>", string_at(operation, "unit"));
        html_puts(out, string_at(operation, "text"));
        buffer_puts(out, "</div>");
    }
}

void report_mapped_code(buffer *out, const shale_fact *map, const shale_fact *stage)
{
    mapping m = {.out = out, .stage = stage};
    const shale_fact *sources = shale_fact_get(map, "sources");
    for (uint32_t i = 0; shale_fact_at(sources, i); i++) {
        const shale_fact *record = shale_fact_at(sources, i);
        report_source source = {.path = string_at(record, "path"),
                                .text = string_at(record, "text"),
                                .number = i,
                                .first_line = (uint32_t)integer_at(record, "first_line")};
        source.size = strlen(source.text);
        report_index_lines(out->memory, &source);
        VEC_PUSH(out->memory, &m.sources, source);
    }
    const shale_fact *instructions = shale_fact_get(stage, "instructions");
    for (size_t i = 0; shale_fact_at(instructions, i); i++)
        charge(&m, shale_fact_get(shale_fact_at(instructions, i), "operations"));

    buffer_puts(out, "<div class=panes><div class=pane>");
    if (m.highest_cost == 0)
        buffer_puts(out, "<pre class=dim>No line of source text made this code.</pre>");
    for (uint32_t i = 0; i < m.sources.count; i++) {
        if (!m.sources.items[i].costs)
            continue;
        buffer_puts(out, "<table>");
        report_source_rows(out, &m.sources.items[i], m.highest_cost);
        buffer_puts(out, "</table>\n");
    }
    buffer_printf(out,
                  "</div>\n<div class=pane><table class=rows><tr><th><th title=\"%s\">units"
                  "<th class=number>live lanes<th>code",
                  string_at(stage, "units"));
    for (size_t i = 0; shale_fact_at(instructions, i); i++)
        put_instruction(&m, shale_fact_at(instructions, i), i);
    buffer_puts(out, "</table></div></div>\n");
}
