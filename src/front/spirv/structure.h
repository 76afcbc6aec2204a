/* A function's blocks, and the tree of constructs that their branches make. */
#ifndef SHALE_FRONT_SPIRV_STRUCTURE_H
#define SHALE_FRONT_SPIRV_STRUCTURE_H

#include "front/spirv/reader.h"

typedef struct spirv_block spirv_block;
typedef struct spirv_node spirv_node;
typedef struct spirv_scope spirv_scope;

/* What a block gives to a phi of a block that it branches to. */
typedef struct spirv_phi_source {
    struct spirv_phi_source *next;
    uint32_t offset;   /* of the OpPhi */
    uint32_t position; /* of the value in it */
    ir_variable *local;
} spirv_phi_source;

struct spirv_block {
    uint32_t first;      /* the offsets of its instructions, */
    uint32_t merge;      /* of its OpSelectionMerge or OpLoopMerge if any, */
    uint32_t terminator; /* and of its last */
    spirv_phi_source *phi_sources;
    bool is_placed;
    spirv_scope *ends; /* the open scope that a branch to it leaves, or repeats */
    spirv_node *as_case;
};

/* A loop, or a stretch that branches leave by going to its end. The second kind becomes a loop that
 * runs once, if some branch cannot get there just by falling out of the arms that it is in. */
struct spirv_scope {
    const spirv_block *header; /* of a real loop */
    bool needs_loop;
    bool is_left;
    bool is_loop_body;     /* it ends at the continue target */
    spirv_node *open_case; /* in the one that stands for a whole switch */

    /* While it is being built. */
    ir_construct *loop;
    ir_variable *flags[2]; /* set by a break, and by a continue, from inside another loop */
    VEC(const spirv_node *) escapes; /* the jumps that must go on once this loop is left */
};

typedef enum spirv_node_kind {
    NODE_BLOCK, /* its instructions, and a terminator that ends the function or invocation */
    NODE_IF,    /* on the condition of the block's terminator */
    NODE_SCOPE,
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_SWITCH, /* its body is a list of cases, each after the one that falls into it */
    NODE_CASE,
    NODE_FALL, /* into the case `other` */
} spirv_node_kind;

struct spirv_node {
    spirv_node_kind kind;
    spirv_node *next;
    spirv_block *block;
    spirv_scope *scope;
    spirv_node *body;
    spirv_node *other;    /* the second arm of an if; the case that a case falls into */
    spirv_node **targets; /* of a switch: cases, by the positions of their labels; null to leave */
    uint32_t literal_words; /* of a switch: in each of its literals */

    bool is_fallen_into; /* the rest is of a case */
    ir_variable *fall_flag;
    ir_value condition;
};

/* Refuses control flow that is not structured. */
spirv_node *spirv_find_structure(spirv_reader *r, spirv_block *entry);

/* The block that an operand names. */
spirv_block *spirv_block_at(spirv_reader *r, uint32_t position);

/* flow.c */
void spirv_build_structure(spirv_reader *r, spirv_node *nodes);

/* function.c: all but the branch at its end. */
void spirv_read_block(spirv_reader *r, const spirv_block *block);

#endif
