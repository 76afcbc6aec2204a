/* The figures of a stage, as tables, budgets, comparisons and reports treat them. */
#ifndef SHALE_CLI_FIGURES_H
#define SHALE_CLI_FIGURES_H

#include "cli/json.h"

typedef enum figure {
    FIGURE_INSTRUCTIONS,
    FIGURE_UNROLLED,
    FIGURE_BYTES,
    FIGURE_REGISTERS,
    FIGURE_LOOPS,
    FIGURE_SPILLS,
    FIGURE_FILLS,
    FIGURE_COMMON_COUNT, /* the rest are AMD's */
    FIGURE_SGPRS = FIGURE_COMMON_COUNT,
    FIGURE_VGPRS,
    FIGURE_SCRATCH,
    FIGURE_WAVES,
    FIGURE_COUNT,
} figure;

typedef struct figure_info {
    const char *key; /* in JSON, and in a budget */
    const char *heading;
    bool has_total; /* a sum over shaders means something */
    bool should_be_zero;
    bool is_more_better;
} figure_info;

extern const figure_info figures[FIGURE_COUNT];

/* `stage` is an item of a record's "stages". */
long long figure_of(const json_t *stage, figure which);

/* How many of the figures it has. */
figure count_figures(const json_t *stage);

#endif
