/* Scheduling, register allocation, spilling, and the code that results. */
#ifndef SHALE_TARGET_MALI_PP_SCHEDULE_H
#define SHALE_TARGET_MALI_PP_SCHEDULE_H

#include "target/mali/pp/bundle.h"

typedef struct pp_schedule {
    VEC(pp_bundle *) bundles;
    VEC(pp_node *) plain_order; /* of all blocks, backwards */
    uint32_t *starts;           /* by block, and one more: the number of its first instruction */
    int32_t least_needed;       /* the most lanes that are live at once in the plain order */
} pp_schedule;

/* Nodes leave the plain order only where no more than `lane_limit` lanes are then live. With a
 * limit of 0, each has an instruction to itself. If the plain order needs more than `hopeless`,
 * only that is found. The graph needs liveness. */
pp_schedule pp_schedule_graph(pp_graph *graph, int32_t lane_limit, int32_t hopeless);

/* Whether a block ends in a jump that no node stands for. */
static inline bool pp_ends_in_jump(const pp_block *block)
{
    return block->next && block->next->number != block->number + 1;
}

/* The instructions in which some lanes of a temporary are live. */
typedef struct pp_range {
    uint32_t first;
    uint32_t last;
    uint32_t next; /* of the same temporary, plus 1 */
    uint32_t temp;
    uint8_t first_uses; /* what it keeps from others in those two instructions */
    uint8_t last_uses;
    uint8_t mask;
} pp_range;

/* Whether a range goes on past its last instruction, into another block. */
static inline bool pp_outlasts(const pp_range *range)
{
    return range->last_uses == UINT8_MAX;
}

typedef struct pp_home {
    uint32_t first_range; /* plus 1 */
    uint32_t length;      /* of all its ranges, times their lanes */
    uint8_t lanes;        /* those that have ranges */
    bool is_placed;
    uint8_t reg;
    uint8_t places; /* a swizzle: the register's lane for each of its own */
} pp_home;

typedef struct pp_allocation {
    pp_home *homes; /* by temporary */
    VEC(pp_range) ranges;
    VEC(uint32_t) homeless; /* it succeeded if there are none */
} pp_allocation;

pp_allocation pp_allocate(pp_graph *graph, const pp_schedule *schedule);

void pp_emit(const pp_graph *graph, const pp_schedule *schedule, const pp_allocation *allocation,
             mali_pp_code *code);

/* By instruction, in the lasting arena. */
const mali_origins *pp_find_origins(const pp_graph *graph, const pp_schedule *schedule,
                                    const pp_allocation *allocation);

/* For --dump. */
void pp_dump_nodes(const pp_graph *graph, buffer *out);
void pp_dump_schedule(const pp_graph *graph, const pp_schedule *schedule, buffer *out);
void pp_dump_allocation(const pp_graph *graph, const pp_allocation *allocation, buffer *out);

#endif
