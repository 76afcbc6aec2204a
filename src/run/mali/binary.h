/* All that the chip is told about a program, and how the simulator is to run it. */
#ifndef SHALE_RUN_MALI_BINARY_H
#define SHALE_RUN_MALI_BINARY_H

#include "target/mali/gp/isa.h"
#include "target/mali/mali.h"

enum {
    MALI_MAX_STACK_SLOTS = 1 << 15,
};

typedef struct mali_options {
    bool allows_unproven;
    bool is_wide; /* the PP computes in fp32, which no chip does: it shows what rounding causes */
} mali_options;

typedef struct mali_binary {
    const uint32_t *gp_words;
    uint32_t gp_word_count;
    uint32_t prefetch;
    mali_output outputs[GP_OUTPUT_ROWS];
    uint32_t output_count;
    uint32_t half_outputs; /* a bit for each that is kept as fp16 */

    const uint32_t *pp_words;
    uint32_t pp_word_count;
    uint32_t first_length;
    uint32_t stack_slots;
    int color_register;
    int depth_register; /* or MALI_NO_REGISTER */
    bool discards;
} mali_binary;

#endif
