/* What is known about a function beyond its list. Each analysis is computed on request, in linear
 * time, and lasts until a pass that does not keep it changes the shader. A pass that asks for one
 * does so before it edits. */
#ifndef SHALE_IR_ANALYSIS_H
#define SHALE_IR_ANALYSIS_H

#include "ir/shader.h"

enum {
    IR_ORDER = 1 << 0, /* the basic blocks, in order */
    IR_DOMINANCE = 1 << 1,
    IR_LIVENESS = 1 << 2,
    IR_LOOPS = 1 << 3,

    IR_KEEPS_NOTHING = 0,
    IR_KEEPS_CONTROL_FLOW = IR_ORDER | IR_DOMINANCE, /* no marker or jump is added or dropped */
    IR_KEEPS_ALL = IR_ORDER | IR_DOMINANCE | IR_LIVENESS | IR_LOOPS,
};

#define IR_NO_BLOCK UINT32_MAX
#define IR_NO_LOOP UINT32_MAX

/* The instructions between two CONTROL instructions. */
typedef struct ir_block {
    ir_instr *opener;
    ir_instr *closer;
    uint32_t successors[2]; /* the second only after an if; IR_NO_BLOCK where there is none */
    bool is_reachable;
} ir_block;

/* Blocks are numbered as they stand in the list, so only an edge to a loop's head leads back. */
typedef struct ir_order {
    uint32_t block_count;
    ir_block *blocks;
    uint32_t *opened_blocks; /* by the id of a CONTROL instruction */
} ir_order;

/* A block, and the blocks that it dominates, have the ranks from its own to its last. */
typedef struct ir_dominance {
    uint32_t parent; /* the immediate dominator; IR_NO_BLOCK for the first, and if unreachable */
    uint32_t rank;
    uint32_t last_rank;
} ir_dominance;

typedef struct ir_loop {
    ir_construct *construct;
    uint32_t parent;
    uint32_t depth; /* 1 for an outermost loop */
} ir_loop;

typedef struct ir_loop_forest {
    uint32_t loop_count;
    ir_loop *loops;      /* in order, so each after its parent */
    uint32_t *innermost; /* by block */
} ir_loop_forest;

/* Positions count the instructions of the list from 1. A parameter is made at 0, and a phi at the
 * marker that it follows. A value that a loop reads from outside lives to the end of that loop. */
typedef struct ir_live_range {
    uint32_t start;
    uint32_t end;       /* equal to `start` if nothing reads it */
    uint32_t read_mask; /* of its lanes */
} ir_live_range;

typedef struct ir_liveness {
    uint32_t id_count;
    ir_live_range *ranges; /* by id */
    uint32_t position_count;
    uint32_t *live_lanes; /* by position: just after it; references count for none */
    uint32_t peak_lanes;
} ir_liveness;

const ir_order *ir_get_order(ir_function *function);
const ir_dominance *ir_get_dominance(ir_function *function); /* by block */
const ir_loop_forest *ir_get_loops(ir_function *function);
const ir_liveness *ir_get_liveness(ir_function *function);

/* The name of an analysis that the function holds as valid and that is not, or null. */
const char *ir_find_stale_analysis(ir_function *function);

/* The blocks that a CONTROL instruction opens and closes. */
static inline uint32_t ir_block_after(const ir_order *order, const ir_instr *control)
{
    return order->opened_blocks[control->id];
}

static inline uint32_t ir_block_before(const ir_order *order, const ir_instr *control)
{
    return control->op == OP_end ? order->block_count - 1 : ir_block_after(order, control) - 1;
}

/* Of reachable blocks. Each dominates itself. */
static inline bool ir_dominates(const ir_dominance *tree, uint32_t above, uint32_t below)
{
    return tree[above].rank <= tree[below].rank && tree[below].rank <= tree[above].last_rank;
}

#endif
