/* The library's jobs, as the command line sets them up. */
#ifndef SHALE_CLI_JOBS_H
#define SHALE_CLI_JOBS_H

#include "cli/command_line.h"
#include "shale/shale.h"

/* Where a job looks for #include, and what it has found. It must last as long as the job works. */
typedef struct include_search {
    context *ctx;
    const string_list *folders;
    string_list found;
} include_search;

/* A shale_includer, whose `user` is an include_search. */
int search_for_include(void *user, const char *name, int is_system, const char *including_path,
                       shale_include *found);

/* A job with the line's settings. The target and the search may be null. */
shale_job *new_job(const command_line *line, const char *target_name, include_search *search);

#endif
