/* Diagnostics, those of a job and those of the command's own work. */
#ifndef SHALE_CLI_MESSAGES_H
#define SHALE_CLI_MESSAGES_H

#include "base/context.h"
#include "shale/shale.h"

#include <stdio.h>

/* All of these print in colour if the standard error is a terminal. */
void print_diagnostic(const shale_diagnostic *entry, FILE *out);
void print_diagnostics(const context *ctx, FILE *out);

/* Prints a job's diagnostics. Any name goes before the errors and warnings that have no path, to
 * tell which of many jobs they are from. Returns the first error, or null. */
const char *report_job(const shale_job *job, const char *name, FILE *out);

/* Of a context that has failed. It may have several lines. */
const char *first_error(const context *ctx);

#endif
