/* `shale stats --budget`: the most that a stage may have of each figure, or for waves the least. */
#ifndef SHALE_CLI_BUDGET_H
#define SHALE_CLI_BUDGET_H

#include "cli/command_line.h"
#include "cli/figures.h"

typedef struct budget {
    bool is_set[FIGURE_COUNT];
    long long amounts[FIGURE_COUNT];
} budget;

/* Exits after wrong usage. */
budget parse_budget(const command_line *line);

/* Reports each figure of a record of `stats` that breaks the budget, as an error in `ctx`. */
bool keeps_budget(context *ctx, const budget *allowed, const json_t *record);

#endif
