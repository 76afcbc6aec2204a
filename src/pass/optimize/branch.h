/* Edits to ifs that several passes make. */
#ifndef SHALE_PASS_OPTIMIZE_BRANCH_H
#define SHALE_PASS_OPTIMIZE_BRANCH_H

#include "ir/shader.h"

/* Replaces an if whose condition is constant or undefined by the arm that runs. Returns whether
 * the condition was. */
bool take_known_branch(ir_function *function, ir_construct *branch);

#endif
