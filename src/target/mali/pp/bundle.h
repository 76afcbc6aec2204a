/* One instruction while it is being filled. The scheduler works backwards, so each node that joins
 * a bundle comes, in the program, before all that are there already. */
#ifndef SHALE_TARGET_MALI_PP_BUNDLE_H
#define SHALE_TARGET_MALI_PP_BUNDLE_H

#include "target/mali/pp/graph.h"

/* What all units of an instruction share. */
typedef struct pp_ports {
    pp_source row; /* a uniform or stack source; a field, if a load node has it to itself */
    uint16_t constants[2][4];
    uint8_t constant_counts[2];
} pp_ports;

/* Its nodes are copies, one to a unit, whose constants have become fields. One with no mask feeds
 * only a later unit. */
typedef struct pp_bundle {
    uint16_t units;  /* those that have a node */
    uint16_t closed; /* those that can take none */
    pp_ports ports;
    pp_node *nodes[UNIT_COUNT];
    uint32_t first_passed; /* the part of the schedule's plain order that it got through */
    uint32_t end_passed;
} pp_bundle;

/* What the scheduler knows about a node's surroundings. */
typedef struct pp_situation {
    unsigned outliving; /* the lanes of its result that a later instruction reads */
    unsigned producers; /* the units of the nodes that wait for it alone */
    bool has_vector_producer;
} pp_situation;

/* Keeps the branch field for a jump. */
void pp_reserve_jump(pp_bundle *bundle);

/* A wide store reads its whole register, and the combiner must not write the spare part. */
static inline bool pp_excludes_combiner(const pp_node *node)
{
    return node->op == NODE_STORE && node->mask != ALL_LANES && pp_stores_whole_slot(node);
}

/* The free units that could do a node, whatever it depends on. */
static inline unsigned pp_free_units(const pp_bundle *bundle, const pp_node *node)
{
    unsigned units = pp_info(node)->units & ~(unsigned)bundle->closed;
    if (node->op > NODE_SELECT)
        return pp_excludes_combiner(node) && (bundle->units & BIT(PP_COMBINE)) ? 0 : units;
    if (node->op == NODE_SELECT && (bundle->closed & BIT(PP_SMUL)))
        return 0;
    return pp_is_one_lane(node->mask) ? units : units & VECTOR_UNITS;
}

/* Adds a node that has a unit, if the instruction can hold it. */
bool pp_place(pp_graph *graph, pp_bundle *bundle, const pp_node *node, pp_situation situation);

#endif
