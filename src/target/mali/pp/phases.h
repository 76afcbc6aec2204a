/* The phases that come before scheduling, in the order in which they run. See docs/mali-pp.md. */
#ifndef SHALE_TARGET_MALI_PP_PHASES_H
#define SHALE_TARGET_MALI_PP_PHASES_H

#include "target/mali/pp/graph.h"

/* Leaves only floats, and only operations that have nodes. */
void pp_lower(ir_shader *shader, const target_options *options);

/* Whether a lowered function has so much live that it cannot fit the registers as it stands. */
bool pp_is_crowded(ir_function *function);

/* A pass for lowered shaders: moves computations to where they take fewer registers. */
bool pp_reorder(ir_shader *shader, pass_args args);

/* For that pass: an order that owes nothing to the source's. */
void pp_order_by_demand(ir_function *function, arena *memory);

/* These take no register: they are part of an operand, or are fetched for each reader. */
static inline bool pp_is_fetched(const ir_instr *instr)
{
    if (instr->op == OP_fneg || instr->op == OP_fabs)
        instr = instr->sources[0].def;
    return instr->source_count == 0 && ir_has(instr, IR_OP_PURE);
}

/* Turns a lowered function into blocks of nodes. Phis and vectors become moves. */
void pp_select(pp_graph *graph, ir_function *function);

/* Drops moves by merging their two temporaries. It needs liveness, and spoils it. */
void pp_coalesce(pp_graph *graph);

/* Does the moves of an arm that has nothing else ahead of its branch. */
void pp_hoist_moves(pp_graph *graph);

/* Leads jumps past empty blocks, and drops what is never reached. Afterwards, a block that branches
 * is followed by its `next`. */
void pp_straighten(pp_graph *graph);

#endif
