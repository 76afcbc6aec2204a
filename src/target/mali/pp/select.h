/* What the parts of instruction selection share. */
#ifndef SHALE_TARGET_MALI_PP_SELECT_H
#define SHALE_TARGET_MALI_PP_SELECT_H

#include "target/mali/pp/phases.h"

/* What an IR instruction has become. */
typedef struct pp_value {
    pp_source source;
    uint32_t users;

    /* If nodes were made for it: a run of a block's nodes among which they stand. */
    const pp_block *block;
    uint32_t first_node;
    uint32_t end_node;
} pp_value;

/* The system values are numbered like varying slots, after the real ones. */
enum {
    SLOT_FRAG_COORD = PP_VARYING_SLOTS,
    SLOT_POINT_COORD,
    SLOT_FRONT_FACING,
    SLOT_COUNT,
};

typedef struct pp_recent_load {
    const pp_block *block;
    uint32_t temp;
    uint32_t last_use; /* the number of a node in that block */
} pp_recent_load;

typedef struct pp_selector {
    pp_graph *graph;
    pp_block *block;
    pp_value *values; /* by the id of an instruction */
    pp_recent_load recent_loads[SLOT_COUNT];
    uint32_t arrays; /* the temporary that stands for scratch memory, or NO_TEMP */
} pp_selector;

static inline void pp_add_node(pp_selector *s, pp_node node)
{
    pp_append(s->graph, &s->block->nodes, &node);
}

/* select_operand.c */

pp_source pp_constant_source(pp_selector *s, pp_constant constant);

/* A value as a source, which may still be a varying that no node can read. */
pp_source pp_peek(pp_selector *s, ir_value value);

/* Loads the source, if it is such a varying. */
pp_source pp_make_readable(pp_selector *s, pp_source source);

static inline pp_source pp_operand_of(pp_selector *s, ir_value value)
{
    return pp_make_readable(s, pp_peek(s, value));
}

/* The one node that computes all of a value, if it stands in this block and nothing modifies it. */
pp_node *pp_producer(pp_selector *s, ir_value value);

/* One source with a position for each of these scalars. */
pp_source pp_gather(pp_selector *s, const ir_value *scalars, unsigned count);

/* Moves a value to the lanes of a temporary from `first_lane` up. */
void pp_copy(pp_selector *s, uint32_t dest, unsigned first_lane, ir_value value);

/* select_arithmetic.c: reports an opcode that the chip lacks. */
pp_source pp_select_arithmetic(pp_selector *s, const ir_instr *instr);

/* A branch or discard that is taken if the condition is true. */
pp_node pp_select_test(pp_selector *s, pp_node_op op, ir_value condition);

/* select_memory.c */
pp_source pp_select_load(pp_selector *s, const ir_instr *instr);
pp_source pp_select_sample(pp_selector *s, const ir_instr *instr);
void pp_select_store(pp_selector *s, const ir_instr *instr);

/* Sets a node's fetch, if the varying field can bring each position of the mask to that lane. */
bool pp_plan_fetch(pp_node *node, pp_source varying, unsigned mask);

#endif
