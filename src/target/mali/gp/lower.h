/* The passes that the GP's back end runs on IR. */
#ifndef SHALE_TARGET_MALI_GP_LOWER_H
#define SHALE_TARGET_MALI_GP_LOWER_H

#include "target/target.h"

typedef struct gp_lowering {
    uint32_t scratch_rows;
    bool has_costly_index; /* one that --mali-unproven would leave to the chip */
    source_loc costly_index;
} gp_lowering;

/* Leaves only floats, slots, and arithmetic that is a few nodes for each lane. */
gp_lowering gp_lower(ir_shader *shader, const target_options *options);

/* The optimiser leaves the GP all but its smallest loops, since only a schedule shows whether the
 * unrolled program fits. If some may, this makes an unrolled copy the shader's function, and
 * returns the original. Otherwise it returns null. */
ir_function *gp_unroll_copy(ir_shader *shader, const target_options *options);

#endif
