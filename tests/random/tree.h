/* A random program as a tree of text. Each node says how it may be simplified without making the
 * program's result undefined, which is all that the reducer needs to know. */
#ifndef SHALE_TESTS_RANDOM_TREE_H
#define SHALE_TESTS_RANDOM_TREE_H

#include "base/buffer.h"
#include "ir/type.h"

/* The multiples of 2^-fraction_bits from -magnitude to magnitude. */
typedef struct range {
    double magnitude;
    unsigned fraction_bits;
} range;

typedef struct node node;

struct node {
    const char *format; /* each '@' stands for a child; null for a plain list of them */
    VEC(node *) children;
    const ir_type *type; /* of a scalar or vector expression; otherwise null */
    range range;
    bool is_optional;
    bool is_dropped;
    const node *owner; /* this node goes when that one does */
};

static inline bool range_within(range inner, range outer)
{
    return inner.magnitude <= outer.magnitude && inner.fraction_bits <= outer.fraction_bits;
}

/* Lines are indented by their braces. */
const char *render_tree(arena *memory, const node *root);

/* Simplifies the tree for as long as `still_fails` holds of its text. */
void reduce_tree(context *ctx, node *root, bool (*still_fails)(const char *text, void *data),
                 void *data);

#endif
