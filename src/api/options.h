/* The options of a job, for the command's flags and help. Targets list their own. */
#ifndef SHALE_API_OPTIONS_H
#define SHALE_API_OPTIONS_H

#include "api/job.h"

typedef struct job_option {
    const char *name;  /* null ends the list */
    const char *value; /* its placeholder in the help; null if it takes none */
    const char *help;

    /* Null for an option that only sets the bool at `flag_offset` in the job. */
    void (*apply)(shale_job *job, const char *value);
    size_t flag_offset;
} job_option;

extern const job_option job_options[];

#endif
