/* Spilling, for a graph that does not fit the registers.
 *
 * A temporary is evicted at one position of the code. Before it, it has a register; from there on
 * it lives on the stack, where any unit can read it through the load field. The spiller keeps the
 * graph as it first was, and makes it anew for each round, with the evictions so far. */
#ifndef SHALE_TARGET_MALI_PP_SPILL_H
#define SHALE_TARGET_MALI_PP_SPILL_H

#include "target/mali/pp/schedule.h"

#define NEVER UINT32_MAX

enum {
    RESERVE_STEP = 4 /* lanes, for each failure */
};

/* What surrounds one node. Nodes are numbered through all blocks, and a number is a position. */
typedef struct pp_step {
    uint32_t next_reads[NODE_SOURCES + 1]; /* of each source, and last of the result */
    uint8_t live[NODE_SOURCES + 1];        /* their lanes that are live after it */
    uint32_t next_write;                   /* of the result's temporary */
    uint8_t reserve;                       /* lanes to leave free, where allocation has failed */
    bool evicts;                           /* some temporary is evicted here */

    /* A bit for each evicted source that is read from a copy in a register; and that is the first
     * to read that copy. */
    uint8_t reads_copy;
    uint8_t makes_copy;
} pp_step;

typedef struct pp_stretch {
    pp_node_list nodes;
    pp_live_set live_in;
    uint32_t start;     /* the position of its first node */
    uint32_t loop_head; /* the block that starts its outermost loop, or NEVER */
    uint32_t next_sure; /* the first block from here on that every path passes once, or NEVER */
    bool starts_loop;
} pp_stretch;

typedef struct pp_usage {
    const pp_node *fetch; /* its only writer, if that can simply be repeated */
    uint32_t last_read;
    uint32_t evicted_at;
} pp_usage;

typedef struct pp_spiller {
    pp_graph *graph;
    pp_graph original;
    pp_stretch *blocks; /* and one more, for its start */
    pp_step *steps;     /* by position */
    pp_usage *temps;
} pp_spiller;

static inline bool pp_is_evicted(const pp_spiller *spiller, uint32_t temp, uint32_t position)
{
    return spiller->temps[temp].evicted_at <= position;
}

/* spill_survey.c. Puts the nodes in their plain order. The graph needs liveness. */
pp_spiller pp_new_spiller(pp_graph *graph);

/* evict.c. Adds evictions until the plain order leaves each reserve, less `grace` lanes. */
void pp_evict(pp_spiller *spiller, int32_t grace);
void pp_evict_all(pp_spiller *spiller);

/* relieve.c. Adds to the reserves around the places where an allocation has failed. */
void pp_reserve_room(pp_spiller *spiller, const pp_schedule *schedule,
                     const pp_allocation *allocation);

/* spill.c. Makes the graph, with liveness. It keeps nothing of the one that it made before. */
void pp_spill(pp_spiller *spiller);

#endif
