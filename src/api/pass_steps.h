/* The option "passes": steps that a user chooses, which run in place of the pipeline. */
#ifndef SHALE_API_PASS_STEPS_H
#define SHALE_API_PASS_STEPS_H

#include "base/words.h"
#include "pass/sequence.h"

typedef struct pass_step {
    enum {
        STEP_PASS,
        STEP_NORMALIZE,
        STEP_OPTIMIZE,
    } kind;
    pass_id pass;
    pass_args args;
} pass_step;

/* Reads "NAME" or "NAME=N". A bad one ends in fail_at(). */
pass_step parse_pass_step(context *ctx, text_part text);

void run_pass_step(ir_shader *shader, const pass_step *step, const optimize_style *style);

#endif
