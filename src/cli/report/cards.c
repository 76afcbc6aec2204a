/* What a stage uses of its machine: limits, occupancy and units. */
#include "cli/report/report.h"

static void put_limits(buffer *out, const shale_fact *limits)
{
    buffer_puts(out, "<div class=card><h3>Limits</h3><table>");
    for (size_t i = 0; shale_fact_at(limits, i); i++) {
        const shale_fact *limit = shale_fact_at(limits, i);
        long long used = integer_at(limit, "used");
        long long available = integer_at(limit, "available");
        bool is_nearly_full = 10 * used >= 9 * available;
        buffer_printf(out, "\n<tr%s><td>%s<td>%s<td class=number>%lld of %lld",
                      is_nearly_full ? " class=bad" : "", string_at(limit, "name"),
                      html_bar(out, (double)used, (double)available), used, available);
    }
    buffer_puts(out, "</table></div>\n");
}

/* Each resource with the waves that it would allow, if it were the only one. */
static void put_occupancy(buffer *out, const shale_fact *resources, long long most)
{
    long long waves = most;
    for (size_t i = 0; shale_fact_at(resources, i); i++)
        waves = MIN(waves, integer_at(shale_fact_at(resources, i), "waves"));

    buffer advice = {.memory = out->memory};
    buffer_printf(out, "<div class=card><h3>Occupancy: %lld of %lld waves</h3><table>", waves,
                  most);
    for (size_t i = 0; shale_fact_at(resources, i); i++) {
        const shale_fact *resource = shale_fact_at(resources, i);
        const char *name = string_at(resource, "name");
        long long allowed = integer_at(resource, "waves");
        bool limits = allowed == waves && allowed < most;
        buffer_printf(out, "\n<tr%s><td>%lld %s<td>%s<td class=number>room for %lld",
                      limits ? " class=bad" : "", integer_at(resource, "used"), name,
                      html_bar(out, (double)allowed, (double)most), allowed);
        if (limits)
            buffer_printf(&advice, "%s at most %lld %s",
                          advice.bytes.count > 0 ? " and" : "More waves would fit with",
                          integer_at(resource, "more_waves_at"), name);
    }
    buffer_printf(out, "</table><p>%s.</div>\n",
                  waves < most ? buffer_string(&advice) : "Only the chip limits it");
}

static void put_unit_use(buffer *out, const shale_fact *units, const shale_fact *instructions)
{
    buffer_puts(out,
                "<div class=\"card unit-use\"><h3>Instructions that use each unit</h3><table>");
    for (size_t i = 0; shale_fact_at(units, i); i++) {
        const char *name = shale_fact_string(shale_fact_at(units, i));
        size_t users = 0;
        size_t count = 0;
        for (; shale_fact_at(instructions, count); count++)
            users += report_uses_unit(shale_fact_at(instructions, count), name);
        buffer_printf(out, "\n<tr><td>%s<td>%s<td class=number>%zu", name,
                      html_bar(out, (double)users, (double)count), users);
    }
    buffer_puts(out, "</table></div>\n");
}

void report_cards(buffer *out, const shale_fact *stage)
{
    if (shale_fact_get(stage, "limits"))
        put_limits(out, shale_fact_get(stage, "limits"));
    if (shale_fact_get(stage, "occupancy"))
        put_occupancy(out, shale_fact_get(stage, "occupancy"), integer_at(stage, "most_waves"));
    put_unit_use(out, shale_fact_get(stage, "units"), shale_fact_get(stage, "instructions"));
}
