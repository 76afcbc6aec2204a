/* Source lines and what they cost. An instruction is shared equally by its operations. */
#include "cli/report/report.h"

enum {
    COSTLIEST_SHOWN = 5
};

report_source report_split_lines(arena *memory, const char *path, const char *text,
                                 uint32_t first_line)
{
    report_source source = {.path = path, .text = text, .first_line = first_line};
    for (const char *at = text; *at != '\0';) {
        VEC_PUSH(memory, &source.lines, (report_line){.start = (uint32_t)(at - text)});
        at += strcspn(at, "\r\n");
        at += *at == '\r';
        at += *at == '\n';
    }
    return source;
}

bool report_locate(const source_list *sources, const shale_fact *operation, report_place *place)
{
    if (!shale_fact_get(operation, "source"))
        return false;
    *place = (report_place){.source = (uint32_t)integer_at(operation, "source")};
    const report_source *source = &sources->items[place->source];
    long long offset = integer_at(operation, "offset");
    for (uint32_t end = source->lines.count; place->line + 1 < end;) {
        uint32_t middle = (place->line + end) / 2;
        if (source->lines.items[middle].start <= offset)
            place->line = middle;
        else
            end = middle;
    }
    return source->lines.count > 0;
}

static report_line *line_at(const source_list *sources, report_place place)
{
    return &sources->items[place.source].lines.items[place.line];
}

static void charge(const source_list *sources, const shale_fact *operations)
{
    report_place place;
    unsigned sharers = 0;
    for (size_t i = 0; shale_fact_at(operations, i); i++)
        sharers += report_locate(sources, shale_fact_at(operations, i), &place);
    for (size_t i = 0; shale_fact_at(operations, i); i++) {
        if (report_locate(sources, shale_fact_at(operations, i), &place)) {
            sources->items[place.source].has_cost = true;
            line_at(sources, place)->cost += 1.0 / sharers;
        }
    }
}

source_list report_charge_lines(arena *memory, const shale_fact *map, const shale_fact *stage)
{
    source_list sources = {0};
    const shale_fact *records = shale_fact_get(map, "sources");
    for (size_t i = 0; shale_fact_at(records, i); i++) {
        const shale_fact *record = shale_fact_at(records, i);
        report_source source =
            report_split_lines(memory, string_at(record, "path"), string_at(record, "text"),
                               (uint32_t)integer_at(record, "first_line"));
        VEC_PUSH(memory, &sources, source);
    }
    const shale_fact *instructions = shale_fact_get(stage, "instructions");
    for (size_t i = 0; shale_fact_at(instructions, i); i++)
        charge(&sources, shale_fact_get(shale_fact_at(instructions, i), "operations"));
    return sources;
}

/* The costliest lines, in order; of equals, the earlier. Returns how many there are. */
static size_t rank_lines(const source_list *sources, report_place ranking[COSTLIEST_SHOWN + 1])
{
    size_t count = 0;
    for (report_place place = {0}; place.source < sources->count; place.source++) {
        for (place.line = 0; place.line < sources->items[place.source].lines.count; place.line++) {
            double cost = line_at(sources, place)->cost;
            if (cost == 0)
                continue;
            size_t rank = count;
            for (; rank > 0 && line_at(sources, ranking[rank - 1])->cost < cost; rank--)
                ranking[rank] = ranking[rank - 1];
            ranking[rank] = place;
            count = MIN(count + 1, COSTLIEST_SHOWN);
        }
    }
    return count;
}

static const char *text_of_line(const buffer *out, const source_list *sources, report_place place)
{
    const char *start = sources->items[place.source].text + line_at(sources, place)->start;
    return html_text(out, arena_string(out->memory, start, strcspn(start, "\r\n")));
}

/* With a highest cost of 0 there is no cell for the cost. */
static void begin_row(buffer *out, const source_list *sources, report_place place,
                      double highest_cost)
{
    double cost = line_at(sources, place)->cost;
    if (cost > 0)
        buffer_printf(out, "\n<tr data-line=\"%u:%u\" tabindex=0>", place.source, place.line);
    else
        buffer_puts(out, "\n<tr>");
    buffer_printf(out, "<td class=\"number dim\">%u",
                  sources->items[place.source].first_line + place.line);
    if (cost > 0)
        buffer_printf(out, "<td class=\"number cost\">%.1f %s", cost,
                      html_bar(out, cost, highest_cost));
    else if (highest_cost > 0)
        buffer_puts(out, "<td>");
}

void report_source_pane(buffer *out, const source_list *sources, bool shows_costs)
{
    report_place ranking[COSTLIEST_SHOWN + 1];
    double highest_cost = rank_lines(sources, ranking) ? line_at(sources, ranking[0])->cost : 0;
    bool is_empty = true;
    buffer_puts(out, "<div class=pane>");
    for (report_place place = {0}; place.source < sources->count; place.source++) {
        const report_source *source = &sources->items[place.source];
        if (shows_costs && !source->has_cost)
            continue;
        is_empty = false;
        buffer_printf(out, "<table class=source><tr><th>%s<th>%s",
                      shows_costs ? "<th class=number>cost" : "", html_text(out, source->path));
        for (place.line = 0; place.line < source->lines.count; place.line++) {
            begin_row(out, sources, place, highest_cost);
            buffer_printf(out, "<td class=text>%s</td>", text_of_line(out, sources, place));
        }
        buffer_puts(out, "</table>\n");
    }
    buffer_puts(out, is_empty
                         ? "<pre class=dim>No line of source text made this code.</pre></div>\n"
                         : "</div>\n");
}

void report_costliest_lines(buffer *out, const source_list *sources)
{
    report_place ranking[COSTLIEST_SHOWN + 1];
    size_t count = rank_lines(sources, ranking);
    if (count == 0)
        return;
    buffer_puts(out, "<div class=\"card costliest\"><h3>Costliest lines</h3><table>");
    for (size_t i = 0; i < count; i++) {
        begin_row(out, sources, ranking[i], line_at(sources, ranking[0])->cost);
        buffer_printf(out, "<td><code>%s</code>", text_of_line(out, sources, ranking[i]));
    }
    buffer_puts(out, "</table></div>\n");
}
