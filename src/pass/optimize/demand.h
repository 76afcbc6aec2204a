/* What a function's effects need: which lanes of each value, and which ifs and loops. */
#ifndef SHALE_PASS_OPTIMIZE_DEMAND_H
#define SHALE_PASS_OPTIMIZE_DEMAND_H

#include "ir/shader.h"

/* A mask of lanes for each id, in scratch memory. Something that has no lanes has 1 if it is
 * needed; for a construct, that is said of its first marker. */
uint8_t *find_demand(ir_function *function);

/* Drops what has no demand, and numbers the rest afresh. Returns whether it dropped anything. */
bool remove_undemanded(ir_function *function, const uint8_t *demand);

#endif
