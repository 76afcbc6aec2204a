/* What the parts of `shale report` share. */
#ifndef SHALE_CLI_REPORT_H
#define SHALE_CLI_REPORT_H

#include "cli/html.h"
#include "cli/units.h"

/* The page of a job that has compiled, with the options "listing", "reflection" and "debug-info".
 */
void report_program(buffer *out, const shale_job *job, const recipe *steps,
                    const char *target_name);

/* Source beside code, linked by a code map: `stage` is its record of one stage. */
void report_mapped_code(buffer *out, const shale_fact *map, const shale_fact *stage);

/* The rows of a table of source. With `costs`, which are by line, they can be chosen. */
typedef struct report_source {
    const char *path;
    const char *text;
    size_t size;
    uint32_t number; /* among the sources of the page */
    uint32_t first_line;
    VEC(uint32_t) line_starts;
    double *costs;
} report_source;

void report_index_lines(arena *memory, report_source *source);
void report_source_rows(buffer *out, const report_source *source, double highest_cost);

static inline int64_t integer_at(const shale_fact *record, const char *key)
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
