/* A vertex program as basic blocks of scalar nodes, each of which is one operation of the GP.
 *
 * A node's sources are earlier nodes of its own block, or leaves, which belong to no
 * block and can be fetched at any time. Whatever passes from block to block does so in a variable,
 * a leaf that lives in one register. See docs/mali-gp.md. */
#ifndef SHALE_TARGET_MALI_GP_GRAPH_H
#define SHALE_TARGET_MALI_GP_GRAPH_H

#include "base/buffer.h"
#include "ir/shader.h"

/* clang-format off */
/* name, text, sources, instructions from its start to the first that can use it */
#define GP_NODE_OPS(X) \
    X(CONSTANT,  "constant",  0, 0) /* place: its bits */ \
    X(UNIFORM,   "uniform",   0, 0) /* place: 4 * row + lane, as for all that has a row */ \
    X(ATTRIBUTE, "attribute", 0, 0) \
    X(VARIABLE,  "variable",  0, 0) /* place: its number */ \
    X(ADD,       "add",       2, 1) /* these seven take an adder */ \
    X(FLOOR,     "floor",     1, 1) \
    X(SIGN,      "sign",      1, 1) \
    X(GE,        "ge",        2, 1) \
    X(LT,        "lt",        2, 1) \
    X(MIN,       "min",       2, 1) \
    X(MAX,       "max",       2, 1) \
    X(MUL,       "mul",       2, 1) \
    X(SELECT,    "select",    3, 1) /* the condition, then the values for 1 and for 0 */ \
    X(RCP,       "rcp",       1, 3) \
    X(RSQRT,     "rsqrt",     1, 3) \
    X(EXP2,      "exp2",      1, 4) \
    X(LOG2,      "log2",      1, 4) \
    X(MOVE,      "move",      1, 1) \
    X(ADDRESS,   "address",   1, 4) /* fills an address register */ \
    X(INDEXED,   "indexed",   1, 0) /* memory at its place plus an ADDRESS; takes no unit */ \
    X(WRITE,     "write",     1, 0) /* place: the node of a variable */ \
    X(OUTPUT,    "output",    1, 0) \
    X(SAVE,      "save",      2, 0) /* a value to lane `place` of a row of memory */ \
    X(BRANCH,    "branch",    1, 0) /* ends its block; jumps unless the source is 0 */

typedef enum gp_node_op {
#define X(name, text, sources, latency) NODE_##name,
    GP_NODE_OPS(X)
#undef X
    NODE_OP_COUNT
} gp_node_op;
/* clang-format on */

enum {
    GP_MAX_SOURCES = 3,
};

/* What is known of a node's value. */
enum {
    IS_NOT_NEGATIVE = 1 << 0,
    IS_WHOLE = 1 << 1,
    IS_AT_MOST_ONE = 1 << 2,
    IS_BOOLEAN = IS_NOT_NEGATIVE | IS_WHOLE | IS_AT_MOST_ONE,
};

/* The number of a node. 0 is none. */
typedef uint32_t gp_id;

typedef struct gp_node {
    uint8_t op; /* gp_node_op */
    uint8_t source_count;
    uint8_t negations; /* a bit for each source. Only adders, MUL and MOVE take them. */
    uint8_t traits;
    gp_id sources[GP_MAX_SOURCES];
    uint32_t place;
    uint32_t block;
    uint32_t use_count; /* set by gp_finish_graph() */
    source_loc loc;

    /* For finding repeats: a list, newest first, of the nodes whose newest source is this one. */
    gp_id first_user;
    gp_id next_user;
} gp_node;

/* A node or its negative. */
typedef struct gp_value {
    uint32_t id : 31;
    uint32_t is_negated : 1;
} gp_value;

typedef struct gp_variable {
    gp_id node;
    uint32_t last_block; /* the last at whose start it must still have its register */
    VEC(gp_id) writes;
} gp_variable;

#define GP_NO_LOOP UINT32_MAX

typedef struct gp_loop {
    uint32_t parent;
    uint32_t first_block;
    uint32_t exit_block;
    uint32_t trip_count; /* 0 if not known */
    source_loc loc;
} gp_loop;

typedef struct gp_block {
    uint32_t loop; /* the innermost */
    bool always_runs;
    gp_id branch;
    uint32_t target; /* the block to which it jumps */

    /* Set by gp_finish_graph(): what is needed, sources first, without leaves and the branch. */
    gp_id *nodes;
    uint32_t node_count;
} gp_block;

typedef struct gp_graph {
    context *ctx;
    arena *memory;
    source_loc loc; /* given to new nodes, which go in the last block */
    bool is_exact;  /* new nodes must keep NaN, infinities and the sign of zero */

    VEC(gp_node) nodes;
    VEC(gp_block) blocks;
    VEC(gp_loop) loops;
    VEC(gp_variable) variables;
    map leaves; /* by operation and place */

    /* Temporaries take the last rows of memory, since constants have no rows until the end. */
    uint32_t temporary_rows;
    bool spills; /* blocks are short, and pass values in memory */
    uint32_t spill_count;
    uint32_t fill_count;
} gp_graph;

typedef struct gp_node_info {
    char name[10];
    uint8_t source_count;
    uint8_t latency;
} gp_node_info;

extern const gp_node_info gp_node_infos[NODE_OP_COUNT];

static inline bool gp_is_leaf(const gp_node *node)
{
    return node->op <= NODE_VARIABLE;
}

static inline bool gp_is_store(const gp_node *node)
{
    return node->op == NODE_WRITE || node->op == NODE_OUTPUT;
}

static inline bool gp_takes_adder(const gp_node *node)
{
    return node->op >= NODE_ADD && node->op <= NODE_MAX;
}

static inline gp_value gp_value_of(gp_id id)
{
    return (gp_value){id & INT32_MAX, false};
}

static inline gp_value gp_negate(gp_value value)
{
    value.is_negated = !value.is_negated;
    return value;
}

/* graph.c. These simplify, and reuse a node of the same block that computes the same. */
gp_value gp_constant(gp_graph *graph, float number);
gp_value gp_leaf(gp_graph *graph, gp_node_op op, uint32_t place);
gp_value gp_unary(gp_graph *graph, gp_node_op op, gp_value x);
gp_value gp_binary(gp_graph *graph, gp_node_op op, gp_value x, gp_value y);
gp_value gp_select(gp_graph *graph, gp_value condition, gp_value yes, gp_value no);
gp_value gp_not(gp_graph *graph, gp_value condition);
gp_value gp_abs(gp_graph *graph, gp_value x);
gp_value gp_truncate(gp_graph *graph, gp_value x);

/* A node that is the value itself, for those that cannot negate a source. */
gp_id gp_plain(gp_graph *graph, gp_value value);

/* These always add. `source` may be 0. */
gp_id gp_add_node(gp_graph *graph, gp_node_op op, gp_id source, uint32_t place);
gp_id gp_add_variable(gp_graph *graph);
gp_id gp_add_write(gp_graph *graph, gp_id variable, gp_id source);
gp_id gp_add_save(gp_graph *graph, gp_id source, gp_id row, unsigned lane);

static inline gp_variable *gp_variable_of(const gp_graph *graph, gp_id id)
{
    return &graph->variables.items[graph->nodes.items[id].place];
}

static inline bool gp_always_jumps(const gp_graph *graph, const gp_block *block)
{
    const gp_node *condition = &graph->nodes.items[graph->nodes.items[block->branch].sources[0]];
    return condition->op == NODE_CONSTANT && condition->place != 0;
}

/* translate.c. The function is as gp_lower() leaves it, with scratch memory in temporary_rows. */
void gp_translate(gp_graph *graph, const ir_function *function);

/* finish.c. Drops what is not needed, and gives the graph the form that is described above. For a
 * graph that is hopelessly large it does not, and returns a length that its code would pass. */
uint32_t gp_finish_graph(gp_graph *graph);

/* variables.c, for the above. */
void gp_merge_variables(gp_graph *graph);

#endif
