/* What stands behind the public handle. */
#ifndef SHALE_API_JOB_H
#define SHALE_API_JOB_H

#include "api/pass_steps.h"
#include "api/pipeline.h"
#include "shale/shale.h"

struct shale_job {
    context ctx;
    shale_status status;
    bool has_worked;

    pipeline_job pipeline;
    VEC(const char *) defines;
    ir_stage stage;            /* of the sources to come; IR_STAGE_COUNT lets the extension tell */
    spirv_read_options *spirv; /* of the modules to come */
    bool is_spirv_in_use;      /* by a source, so the next such option starts afresh */
    bool links;
    bool compiles_apart;
    bool runs_steps; /* in place of the pipeline */
    VEC(pass_step) steps;

    shale_includer *includer;
    void *includer_user;

    VEC(shale_output) outputs;
    VEC(shale_diagnostic) diagnostics;
    buffer dump;
};

/* Runs a call of the API inside the job's context, and returns the job's status: `failure` if the
 * call reports an error. */
shale_status job_run(shale_job *job, shale_status failure, void (*work)(context *ctx, void *data),
                     void *data);

shale_diagnostic public_diagnostic(const diagnostic *entry);

#endif
