/* `shale stats --baseline`: this run beside an earlier one. */
#ifndef SHALE_CLI_STATS_BASELINE_H
#define SHALE_CLI_STATS_BASELINE_H

#include "cli/json.h"

/* Fills an object with the records of an earlier run, by file and then by target. */
void load_baseline(context *ctx, const char *path, json_t *baseline);

/* Sums, and the shaders that were helped and hurt, over the files that both runs compiled. A file
 * that the baseline has only for another target is compared with that. */
void print_comparison(const json_t *baseline, const json_t *records, FILE *out);

#endif
