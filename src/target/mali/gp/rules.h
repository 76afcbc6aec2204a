/* What one GP instruction may combine. Rules that span instructions are the simulator's. */
#ifndef SHALE_TARGET_MALI_GP_RULES_H
#define SHALE_TARGET_MALI_GP_RULES_H

#include "target/mali/gp/isa.h"

/* Whether the unit gives a result, now or, for complex1, two instructions later. */
bool gp_unit_is_busy(const gp_instr *instr, gp_unit unit);

/* Null, or why nothing is known of what the instruction would do. */
const char *gp_broken_rule(const gp_instr *instr);

#endif
