/* The PP back end's own form of a shader: blocks of nodes that read and write lanes of temporaries.
 *
 * A node is one operation of one unit. A temporary is up to four lanes that will share a register,
 * in any order unless they are pinned; it may be written many times, and lane by lane. Uniforms,
 * constants, swizzles, abs and negation need no node: they are parts of a source. */
#ifndef SHALE_TARGET_MALI_PP_GRAPH_H
#define SHALE_TARGET_MALI_PP_GRAPH_H

#include "target/mali/backend.h"
#include "target/mali/pp/isa.h"

#define NO_TEMP UINT32_MAX

enum {
    ALL_LANES = 0xf,
    REGISTER_LANES = 4 * PP_REGISTER_COUNT,
    NODE_SOURCES = 4,
    OUTPUT_COUNT = MALI_SLOT_SECOND_COLOR + 1,
};

/* Bits of fp16 numbers. */
enum {
    HALF_SIGN = 0x8000,
    HALF_EXPONENT = 0x7c00,
    HALF_ONE = 0x3c00,
    HALF_LEAST_NORMAL = 0x0400,
};

/* Sets of fields. */
enum {
    MULTIPLIERS = BIT(PP_VMUL) | BIT(PP_SMUL),
    ADDERS = BIT(PP_VADD) | BIT(PP_SADD),
    VECTOR_UNITS = BIT(PP_VMUL) | BIT(PP_VADD),
    ARITHMETIC_UNITS = MULTIPLIERS | ADDERS | BIT(PP_COMBINE),
    UNIT_COUNT = PP_BRANCH + 1,
};

typedef enum pp_node_op {
#define NODE(name, text, units, lanewise, registers, plain, mul_code, add_code) NODE_##name,
#include "target/mali/pp/nodes.def"
    NODE_OP_COUNT
} pp_node_op;

typedef struct pp_node_info {
    char name[12];
    uint16_t units;
    uint8_t lanewise;  /* how many sources, from the first, give a lane for each lane written */
    uint8_t registers; /* a bit for each source that must be a temporary */
    uint8_t plain;     /* a bit for each that takes no abs or negation */
    uint8_t mul_code;  /* or that of the combiner, if only it can do the operation */
    uint8_t add_code;
} pp_node_info;

extern const pp_node_info pp_node_infos[NODE_OP_COUNT];

typedef enum pp_source_kind {
    SOURCE_NONE,
    SOURCE_TEMP,
    SOURCE_STACK,    /* a temporary that lives on the stack */
    SOURCE_UNIFORM,  /* the index is a row */
    SOURCE_CONSTANT, /* the index is into the graph's constants */
    SOURCE_FIELD,    /* the index is a register that exists only inside an instruction */
    SOURCE_CHAIN,    /* once scheduled: the result of the multiplier before this adder */
    SOURCE_VARYING,  /* during selection: not loaded yet, and the index is a slot */
} pp_source_kind;

enum {
    SOURCE_ABSOLUTE = 1 << 0,
    SOURCE_NEGATED = 1 << 1,
};

/* Positions of the swizzle that are not used repeat one that is. */
typedef struct pp_source {
    uint8_t kind; /* pp_source_kind */
    uint8_t swizzle;
    uint8_t reads; /* the lanes that the swizzle names */
    uint8_t modifiers;
    uint32_t index;
} pp_source;

/* How the varying field gets its value. */
typedef struct pp_fetch {
    uint8_t source; /* pp_varying_source */
    uint8_t lanes;
    uint8_t offset;
} pp_fetch;

typedef struct pp_node {
    uint8_t op; /* pp_node_op */
    uint8_t mask;
    uint8_t modifier; /* pp_modifier */
    uint8_t source_count;
    uint32_t dest; /* NO_TEMP if the mask is 0 */
    pp_source sources[NODE_SOURCES];
    union {
        uint8_t condition; /* of a select, a pp_node_op; of a branch, PP_IF_ bits */
        uint8_t scale;     /* of a product: what to add to its code */
        uint16_t slot;     /* of a load or store, within its temporary */
        struct {
            pp_fetch fetch;
            uint8_t sampler;
            bool lod_is_explicit;
        };
    };
    source_loc loc;
    uint8_t reserve; /* the lanes that the scheduler is to leave free here, after a failure */
    uint32_t origin; /* once spilled: the position of the node that it came from */
} pp_node;

typedef struct pp_temp {
    uint8_t lanes;  /* a mask */
    uint8_t pinned; /* lanes that must be the same lanes of the register */
    bool is_on_stack;
    bool resists_spilling; /* its lanes mean nothing outside a register */
    int32_t address;       /* on the stack */
} pp_temp;

typedef struct pp_lanes {
    uint32_t temp;
    uint8_t mask;
} pp_lanes;

typedef VEC(pp_lanes) pp_live_set;
typedef VEC(pp_node) pp_node_list;
typedef struct pp_block pp_block;

struct pp_block {
    pp_node_list nodes;
    pp_block *taken; /* if the last node is a branch, where it leads */
    pp_block *next;  /* where control goes otherwise; null if the shader ends */
    uint32_t number;
    uint32_t trips; /* how often it would stand in the code, were loops of known length unrolled */
    uint32_t loop_depth;
    pp_live_set live_in;
    pp_live_set live_out;
};

typedef struct pp_constant {
    uint16_t lanes[4];
} pp_constant;

typedef struct pp_graph {
    context *ctx;
    arena *memory;
    source_loc loc;         /* given to new nodes */
    VEC(pp_block *) blocks; /* in the order of the code */
    VEC(pp_temp) temps;
    VEC(pp_constant) constants;
    pp_block *discard;              /* if needed: the last block, which has no nodes */
    pp_lanes outputs[OUTPUT_COUNT]; /* read when the shader stops; the mask may be 0 */
    uint32_t stack_slots;
    uint32_t loops;
    bool allows_unproven;
} pp_graph;

static inline bool pp_stops(const pp_graph *graph, const pp_block *block)
{
    return !block->next && block != graph->discard;
}

static inline bool pp_is_one_lane(unsigned mask)
{
    return (mask & (mask - 1)) == 0;
}

static inline const pp_node_info *pp_info(const pp_node *node)
{
    return &pp_node_infos[node->op];
}

static inline bool pp_names_temp(pp_source source)
{
    return source.kind == SOURCE_TEMP || source.kind == SOURCE_STACK;
}

static inline bool pp_needs_load(pp_source source)
{
    return source.kind == SOURCE_UNIFORM || source.kind == SOURCE_STACK;
}

static inline bool pp_writes_register(const pp_node *node)
{
    return node->mask != 0 && node->op != NODE_STORE;
}

/* Otherwise a store is of one lane. */
static inline bool pp_stores_whole_slot(const pp_node *store)
{
    return !pp_is_one_lane(store->mask) || store->sources[1].kind != SOURCE_NONE;
}

static inline pp_source pp_whole_source(pp_source_kind kind, uint32_t index)
{
    return (pp_source){(uint8_t)kind, PP_IDENTITY_SWIZZLE, ALL_LANES, 0, index};
}

/* By swizzle. */
extern const uint8_t pp_lanes_named[256];

/* The swizzle whose position i is position `outer[i]` of `inner`. */
static inline unsigned pp_compose(unsigned inner, unsigned outer)
{
    if (outer == PP_IDENTITY_SWIZZLE)
        return inner;
    if (inner == PP_IDENTITY_SWIZZLE)
        return outer & 0xff;
    return pp_swizzled_lane(inner, outer & 3) | pp_swizzled_lane(inner, outer >> 2 & 3) << 2 |
           pp_swizzled_lane(inner, outer >> 4 & 3) << 4 |
           pp_swizzled_lane(inner, outer >> 6 & 3) << 6;
}

static inline pp_source pp_with_swizzle(pp_source source, unsigned swizzle)
{
    source.swizzle = (uint8_t)swizzle;
    source.reads = pp_lanes_named[source.swizzle];
    return source;
}

/* One position of a source, in all four. */
static inline pp_source pp_scalar(pp_source source, unsigned position)
{
    unsigned lane = pp_swizzled_lane(source.swizzle, position);
    return pp_with_swizzle(source, lane * IR_SWIZZLE(1, 1, 1, 1));
}

/* The source with only these positions in use. */
static inline pp_source pp_narrow(pp_source source, unsigned positions)
{
    static const uint8_t bits[16] = {0x00, 0x03, 0x0c, 0x0f, 0x30, 0x33, 0x3c, 0x3f,
                                     0xc0, 0xc3, 0xcc, 0xcf, 0xf0, 0xf3, 0xfc, 0xff};
    unsigned kept = bits[positions];
    unsigned filler = pp_scalar(source, lowest_bit(positions)).swizzle;
    return pp_with_swizzle(source, (source.swizzle & kept) | (filler & ~kept));
}

/* The source whose position i, for each i in `positions`, is position `swizzle[i]` of this one. */
static inline pp_source pp_reswizzle(pp_source source, unsigned swizzle, unsigned positions)
{
    source.swizzle = (uint8_t)pp_compose(source.swizzle, swizzle);
    return pp_narrow(source, positions);
}

static inline pp_source pp_temp_source(uint32_t temp, unsigned positions)
{
    return pp_narrow(pp_whole_source(SOURCE_TEMP, temp), positions);
}

/* The same operand, for when lane i of what it read has become position i of `place`. */
static inline pp_source pp_redirect(pp_source source, pp_source place)
{
    pp_source result = pp_with_swizzle(place, pp_compose(place.swizzle, source.swizzle));
    result.modifiers = source.modifiers;
    return result;
}

/* `source` has a position for each lane of the mask. */
static inline pp_node pp_move(uint32_t dest, unsigned mask, pp_source source)
{
    return (pp_node){.op = NODE_MOVE,
                     .dest = dest,
                     .mask = (uint8_t)mask,
                     .source_count = 1,
                     .sources = {pp_narrow(source, mask)}};
}

/* Makes a node write `mask`, where lane i gets what lane `swizzle[i]` got before. */
void pp_reshape(pp_node *node, unsigned swizzle, unsigned mask);

uint32_t pp_new_temp(pp_graph *graph, unsigned lanes);
pp_block *pp_new_block(pp_graph *graph);

/* Appends a node, after moves for the sources that no one instruction could give it. It changes
 * `node` to match. */
void pp_append(pp_graph *graph, pp_node_list *nodes, pp_node *node);

/* The lanes of a temporary that are in a set. */
unsigned pp_live_lanes(const pp_live_set *set, uint32_t temp);

/* Fills in the live sets of all blocks. */
void pp_find_liveness(pp_graph *graph);

/* Does that too, and then drops the lanes and nodes that nothing reads. */
void pp_drop_dead_lanes(pp_graph *graph);

#endif
