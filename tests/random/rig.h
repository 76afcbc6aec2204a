/* Runs one triangle and one quad of a program on a machine, with inputs that follow from a seed and
 * from the names of its symbols. No rasteriser is involved, so any program draws something. */
#ifndef SHALE_TESTS_RANDOM_RIG_H
#define SHALE_TESTS_RANDOM_RIG_H

#include "api/pipeline.h"
#include "run/machine.h"

enum {
    RIG_VERTICES = 3
};

typedef struct rig {
    const program *linked;
    const machine_class *class;
    machine *machine;
} rig;

typedef struct rig_inputs {
    uint64_t seed;
    uint64_t jitter; /* if not 0, seeds a change of each float by up to a step of fp16 */
} rig_inputs;

typedef struct rig_results {
    float positions[RIG_VERTICES][4]; /* window x, y and z, and the reciprocal of w */
    fragment_result fragments[QUAD_PIXELS];
} rig_results;

typedef struct rig_setup {
    const char *target;
    bool optimizes;
    void (*adjust)(program *linked, const void *data); /* before it is compiled; may be null */
    const void *data;
} rig_setup;

/* `script` is the text of a .shader_test file. */
rig rig_load(context *ctx, const char *script, rig_setup setup);

rig_results rig_run(const rig *loaded, rig_inputs inputs);

#endif
