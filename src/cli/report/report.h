/* What the parts of `shale report` share. */
#ifndef SHALE_CLI_REPORT_REPORT_H
#define SHALE_CLI_REPORT_REPORT_H

#include "cli/json.h"
#include "cli/report/html.h"
#include "cli/units.h"

/* page.c: the page of a job that has compiled, with "listing", "reflection" and "debug-info". */
void report_page(buffer *out, const shale_job *job, const recipe *steps, const char *target_name,
                 bool has_index);

/* index.c: the records are those of `stats`, and each that is ok also names its "page". */
void report_index(buffer *out, const char *title, const char *target_name, json_t *const *records,
                  size_t count);

/* source.c */

typedef struct report_line {
    uint32_t start; /* in bytes */
    double cost;    /* in instructions */
} report_line;

typedef struct report_source {
    const char *path;
    const char *text;
    uint32_t first_line;
    VEC(report_line) lines;
    bool has_cost;
} report_source;

typedef VEC(report_source) source_list;

/* A line of a source. Both count from 0. */
typedef struct report_place {
    uint32_t source;
    uint32_t line;
} report_place;

report_source report_split_lines(arena *memory, const char *path, const char *text,
                                 uint32_t first_line);

/* The sources of a code map, with what each line costs in one of its stages. */
source_list report_charge_lines(arena *memory, const shale_fact *map, const shale_fact *stage);

/* False if no line made the operation. */
bool report_locate(const source_list *sources, const shale_fact *operation, report_place *place);

void report_source_pane(buffer *out, const source_list *sources, bool shows_costs);
void report_costliest_lines(buffer *out, const source_list *sources);

/* code.c and cards.c: `stage` is a code map's record of one stage. */
void report_code_pane(buffer *out, const source_list *sources, const shale_fact *stage);
bool report_uses_unit(const shale_fact *instruction, const char *name);
void report_cards(buffer *out, const shale_fact *stage);

static inline long long integer_at(const shale_fact *record, const char *key)
{
    return shale_fact_integer(shale_fact_get(record, key));
}

/* Empty if there is none. */
static inline const char *string_at(const shale_fact *record, const char *key)
{
    const char *text = shale_fact_string(shale_fact_get(record, key));
    return text ? text : "";
}

#endif
