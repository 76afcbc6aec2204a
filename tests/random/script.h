/* The generator of random programs.
 *
 * Every expression and variable has a static range, and an operation is only written where its
 * result, in any order of evaluation, is exact in fp16. A value that would leave its range is
 * folded back into it. So all targets must agree on every bit, and a mismatch is never rounding.
 * Indices are clamped, loops count, and a call is never beside another effect in an expression.
 *
 * Each stage stirs its variables into `sum`, four multiples of 1/64 that become the colour. */
#ifndef SHALE_TESTS_RANDOM_SCRIPT_H
#define SHALE_TESTS_RANDOM_SCRIPT_H

#include "random/tree.h"

/* A script draws one point on each pixel of its window. */
enum {
    WINDOW_WIDTH = 4,
    WINDOW_HEIGHT = 2,
};

/* A .shader_test script that lacks only its probes. Classic programs are in GLSL 1.20; modern ones
 * are in 4.30, and add full-width integers, doubles, `switch` and a storage buffer. */
node *generate_script(arena *memory, uint64_t seed, bool is_modern);

#endif
