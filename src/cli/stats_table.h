/* The records of `shale stats`, for people. */
#ifndef SHALE_CLI_STATS_TABLE_H
#define SHALE_CLI_STATS_TABLE_H

#include "cli/command_line.h"
#include "cli/figures.h"

/* `records` has those of each file in turn, one for each target. */
void print_table(const command_line *line, const json_t *records);

#endif
