/* The mask of the vectorize pass: what the target can do beyond simple float operations. */
#ifndef SHALE_PASS_OPTIMIZE_VECTORIZE_H
#define SHALE_PASS_OPTIMIZE_VECTORIZE_H

#include "pass/pass.h"

enum {
    VECTORIZE_ALL_UNITS = 1 << 0,  /* quotients, blends, comparisons and integers too */
    VECTORIZE_CONDITIONS = 1 << 1, /* a select may have one for each lane */
};

#endif
