/* The Mali-400 and Mali-450 targets, and what they hand to a driver. See docs/mali.md. */
#ifndef SHALE_TARGET_MALI_MALI_H
#define SHALE_TARGET_MALI_MALI_H

#include "target/target.h"

/* The two chips run the same code. */
extern const target mali_400_target;
extern const target mali_450_target;

enum {
    MALI_MAX_GP_INSTRUCTIONS = 512,
    MALI_MAX_GP_ROWS = 304, /* uniforms, constants and temporaries together */
    MALI_MAX_PP_ROWS = 2048,
    MALI_MAX_ATTRIBUTES = 16,
    MALI_MAX_VARYINGS = 12,
    MALI_MAX_GP_OUTPUTS = MALI_MAX_VARYINGS + 2,
    MALI_MAX_SAMPLERS = 16,
    MALI_MAX_POINT_SIZE = 100,
    MALI_NO_REGISTER = -1,
};

/* What an instruction's code does not tell, for the code map. */
typedef struct mali_origins {
    source_loc locs[10]; /* by gp_unit, or by pp_field up to the branch */
    uint32_t live_lanes; /* of the PP's registers, after it */
} mali_origins;

/* A vertex program. Its memory holds the uniforms, then the constants, then any temporaries. */
typedef struct mali_gp_code {
    const uint32_t *words; /* four to an instruction */
    uint32_t word_count;
    uint32_t prefetch;      /* the last instruction that fetches an attribute, or 0 */
    const float *constants; /* four to a row, from row mali_program.gp_uniform_rows */
    uint32_t constant_rows;
    uint32_t temporary_rows;
    stage_statistics statistics;
    const mali_origins *origins; /* by instruction, if the options keep debug information */
} mali_gp_code;

/* A fragment program. The length of its first instruction is in the low 5 bits of words[0]. */
typedef struct mali_pp_code {
    const uint32_t *words;
    uint32_t word_count;
    uint32_t stack_slots;
    int color_register;
    int depth_register; /* this and the next may be MALI_NO_REGISTER */
    int second_color_register;
    bool discards;
    stage_statistics statistics;
    const mali_origins *origins; /* by instruction, if the options keep debug information */
} mali_pp_code;

typedef enum mali_output_role {
    MALI_OUTPUT_POSITION,
    MALI_OUTPUT_VARYING,
    MALI_OUTPUT_POINT_SIZE,
} mali_output_role;

typedef struct mali_output {
    mali_output_role role;
    uint32_t lanes; /* those written, from x; in memory a varying is fp32, and 2 or 4 wide */
} mali_output;

/* What target_output.details points to.
 *
 * Where each uniform, sampler, attribute and varying lies is in the symbols of `linked`. Every
 * value is uploaded as a float, and true is 1. The lowerings add the uniforms that
 * pass/interface/state.h names, which are placed like any other. */
typedef struct mali_program {
    const program *linked;
    const mali_gp_code *gp; /* either is null if the program lacks that stage */
    const mali_pp_code *pp;

    uint32_t attribute_count;
    uint32_t gp_uniform_rows;
    uint32_t pp_uniform_rows;
    uint32_t sampler_count;

    /* By output row: the position, then varying slots 0, 1 and so on, then any point size. */
    mali_output outputs[MALI_MAX_GP_OUTPUTS];
    uint32_t output_count;
    uint32_t varying_count;
} mali_program;

/* One lane of a uniform of that base, as it is uploaded. */
static inline float mali_uniform_value(ir_base base, uint64_t bits)
{
    if (base == IR_FLOAT)
        return (float)ir_decode_float(IR_F32, bits);
    return base == IR_INT ? (float)ir_decode_signed(IR_I32, bits) : (float)bits;
}

#endif
