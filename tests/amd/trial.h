/* Runs one program on an AMD simulator and on the interpreter, with the same seeded inputs, and
 * compares all that it leaves: vertices, levels, one quad of fragments, buffers and images. */
#ifndef SHALE_TESTS_AMD_TRIAL_H
#define SHALE_TESTS_AMD_TRIAL_H

#include "api/pipeline.h"
#include "run/machine.h"
#include "target/amd/amd.h"

typedef struct build {
    const program *linked;
    const target_output *output;
    const target_options *options;
} build;

typedef struct trial {
    build reference; /* the IR, unoptimised */
    build subject;
    amd_options key;       /* what the draw goes by, whatever becomes of the facts */
    amd_program *compiled; /* a test may falsify it */
} trial;

typedef struct trial_result {
    const char *difference; /* the first, or the simulator's fault; null if all agrees */
    uint32_t compared;
    uint32_t undefined; /* values that are no number on the interpreter, and so are not compared */
    uint32_t unstable;  /* values that differ, but by no more than rounding moves the interpreter */
} trial_result;

/* The job's target is an AMD one. */
trial trial_compile(context *ctx, const pipeline_job *job);

trial_result trial_run(context *ctx, const trial *self, uint64_t seed);

/* Ends in fail_at() unless, for two seeds, every value is defined and agrees. */
void assert_agreement(context *ctx, const trial *self);

/* What the simulator alone makes of the quad's first fragment. */
fragment_result trial_fragment(context *ctx, const trial *self);

#endif
