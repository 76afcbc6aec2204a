/* What the scheduler needs to know of a block: which nodes must come before which, and a plain
 * order of them that needs few registers. */
#ifndef SHALE_TARGET_MALI_PP_ORDER_H
#define SHALE_TARGET_MALI_PP_ORDER_H

#include "target/mali/pp/graph.h"

/* The demand for registers. Lanes alone would not tell that two vec3s cannot share one. */
typedef struct pp_pressure {
    int32_t lanes;
    int32_t halves;
} pp_pressure;

static inline pp_pressure pp_add_pressure(pp_pressure a, pp_pressure b)
{
    return (pp_pressure){a.lanes + b.lanes, a.halves + b.halves};
}

/* Of a temporary with these lanes live. */
static inline pp_pressure pp_weigh(unsigned mask)
{
    static const pp_pressure weights[16] = {{0, 0}, {1, 0}, {1, 0}, {2, 1}, {1, 0}, {2, 1},
                                            {2, 1}, {3, 2}, {1, 0}, {2, 1}, {2, 1}, {3, 2},
                                            {2, 1}, {3, 2}, {3, 2}, {4, 2}};
    return weights[mask];
}

static inline pp_pressure pp_weigh_change(unsigned to, unsigned from)
{
    return (pp_pressure){pp_weigh(to).lanes - pp_weigh(from).lanes,
                         pp_weigh(to).halves - pp_weigh(from).halves};
}

typedef struct pp_task {
    pp_node *node;
    uint32_t first_need; /* its run in `needs` */
    uint32_t end_need;
    uint32_t waiting; /* how many nodes that need it are not scheduled yet */
    uint32_t depth;   /* the soonest that it can be done, in stages from the start of the block */
    uint32_t position;
    bool is_done;
} pp_task;

/* Its arrays serve one block after another. */
typedef struct pp_order {
    pp_graph *graph;
    pp_task *tasks;         /* by the number of the node */
    pp_task **sequence;     /* by position */
    pp_pressure *pressures; /* by position: just after that node */
    VEC(uint32_t) needs;    /* the numbers of nodes that must come earlier */
    uint8_t *live;          /* by temporary; all zeros between blocks */
    struct pp_history *history;
} pp_order;

pp_order pp_new_order(pp_graph *graph);
void pp_order_block(pp_order *order, const pp_block *block);

/* These track `live` on a walk backwards through a block. The first returns the pressure. */
pp_pressure pp_enter_from_end(pp_order *order, const pp_block *block);
void pp_step_over(pp_order *order, const pp_node *node);
void pp_leave_at_start(pp_order *order, const pp_block *block);

/* How much more is live before a node than after it. */
pp_pressure pp_pressure_change(const pp_order *order, const pp_node *node);

#endif
