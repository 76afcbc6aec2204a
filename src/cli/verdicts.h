/* The lines that `run` and `replay` print. */
#ifndef SHALE_CLI_VERDICTS_H
#define SHALE_CLI_VERDICTS_H

#include "cli/tasks.h"
#include "run/run.h"

#include <stdatomic.h>

typedef struct verdict_tally {
    atomic_size_t counts[VERDICT_COUNT];
} verdict_tally;

/* Returns false for a failure. */
bool report_verdict(verdict_tally *tally, FILE *out, verdict outcome, const char *name,
                    const char *reason);

exit_status report_tally(const verdict_tally *tally);

#endif
