/* The records of `shale stats`, for people. */
#ifndef SHALE_CLI_STATS_TABLE_H
#define SHALE_CLI_STATS_TABLE_H

#include "cli/command_line.h"
#include "cli/json.h"

typedef struct stats_column {
    const char *key;
    const char *heading;
    bool should_be_zero;
} stats_column;

enum {
    STATS_COMMON_COLUMN_COUNT = 7, /* the rest are AMD's */
    STATS_COLUMN_COUNT = 11,
};

extern const stats_column stats_columns[STATS_COLUMN_COUNT];

long long stats_number(const json_t *stage, size_t column);
size_t stats_columns_of(const json_t *stage);

/* `records` has those of each file in turn, one for each target. */
void print_table(const command_line *line, const json_t *records);

/* Fills an object with the records of an earlier run, by file and then by target. */
void load_baseline(context *ctx, const char *path, json_t *baseline);

/* Totals, and the shaders that were helped and hurt, over the files that both runs compiled. */
void print_comparison(const json_t *baseline, const json_t *records, FILE *out);

#endif
