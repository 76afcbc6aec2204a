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

/* Those whose trip count is known. */
uint32_t gp_count_loops_to_unroll(const ir_function *function);

/* Makes a copy the shader's entry, and unrolls its loops of up to `limit` operations. */
void gp_unroll_copy(ir_shader *shader, const ir_function *original, const target_options *options,
                    uint32_t limit);

#endif
