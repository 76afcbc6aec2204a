/* How and where a function uses each of its locals. */
#ifndef SHALE_PASS_STRUCTURE_LOCAL_USES_H
#define SHALE_PASS_STRUCTURE_LOCAL_USES_H

#include "ir/shader.h"

/* A local's home is an arm or a body that holds all its uses, and that no value of it enters or
 * leaves. The home of most temporaries is where they were declared. */
typedef struct local_use {
    bool is_indirect;     /* it has a use other than a load or store at constant indices */
    uint32_t home_depth;  /* the constructs that are open there */
    uint32_t home_number; /* regions are numbered as they open, from 1; 0 before any use */
} local_use;

/* By variable id, in scratch memory. */
local_use *find_local_uses(ir_function *function);

#endif
