/* What the parts of register allocation share. */
#ifndef SHALE_TARGET_MALI_PP_ALLOCATOR_H
#define SHALE_TARGET_MALI_PP_ALLOCATOR_H

#include "target/mali/pp/schedule.h"

/* The uses of a lane in one instruction. Two values can share the lane if they have none in common:
 * a reader takes the writes that would reach it, or that would be made beside it. */
enum {
    ON_ENTRY = 1 << 0,
    BY_VARYING = 1 << 1,
    BY_VMUL = 1 << 2,
    BY_SMUL = 1 << 3,
    BY_VADD = 1 << 4,
    BY_SADD = 1 << 5,
    BY_COMBINER = 1 << 6,
    ON_EXIT = 1 << 7, /* taken by any unit's write, since none may overwrite another's */

    TO_MULTIPLIERS = ON_ENTRY | BY_VARYING,
    TO_ADDERS = TO_MULTIPLIERS | BY_VMUL | BY_SMUL,
    TO_COMBINER = TO_ADDERS | BY_VADD | BY_SADD,
    THROUGHOUT = 0xff,
};

/* A byte of uses for each lane, two registers to a word. */
typedef struct pp_lane_table {
    uint64_t words[REGISTER_LANES / sizeof(uint64_t)];
} pp_lane_table;

typedef struct pp_allocator {
    pp_graph *graph;
    pp_allocation result;
    pp_lane_table *taken; /* by instruction */
    uint32_t instruction_count;
} pp_allocator;

/* ranges.c: no temporary has a home yet. */
pp_allocation pp_find_ranges(pp_graph *graph, const pp_schedule *schedule);

/* allocate.c. The first gives a temporary any free home; the second takes or frees its own. */
bool pp_find_home(pp_allocator *a, uint32_t temp);
void pp_occupy(pp_allocator *a, uint32_t temp, bool is_placed);

/* displace.c: houses the homeless in the place of others, who then move. Some may be left. */
void pp_displace(pp_allocator *a);

#endif
