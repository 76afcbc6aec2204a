/* Instructions and the SSA values that they define.
 *
 * A function is one list of instructions, in which markers bracket the control flow:
 *
 *     if c ... else ... end_if          loop ... end_loop
 *
 * Every `if` has its `else`. A loop repeats until a `break`, and jumps leave only the innermost
 * loop. Values are scoped like variables in C: one made in an arm or a loop is visible there alone,
 * and leaves through a phi. So a definition always comes before its uses in the list.
 *
 * Phis belong to a join, the place where edges meet, and each edge carries a value for each phi:
 *
 *     join                  edges
 *     after an if           else (from the first arm), end_if (from the second)
 *     the head of a loop    loop, each continue, end_loop
 *     after a loop          each break
 *
 * Instructions may follow a jump in its arm; they never run, and clean_control_flow drops them. */
#ifndef SHALE_IR_INSTR_H
#define SHALE_IR_INSTR_H

#include "base/vec.h"
#include "ir/opcode.h"

typedef struct ir_instr ir_instr;
typedef struct ir_function ir_function;
typedef struct ir_variable ir_variable;
typedef struct ir_construct ir_construct;

/* Some lanes of a result, in any order: there is no move or swizzle instruction. A zeroed value is
 * absent. */
typedef struct ir_value {
    ir_instr *def;
    uint8_t lanes;
    uint8_t swizzle; /* two bits for each lane, and zeros above them */
} ir_value;

#define IR_NONE ((ir_value){0})
#define IR_SWIZZLE(x, y, z, w) ((unsigned)(x) | (y) << 2 | (z) << 4 | (w) << 6)
#define IR_IDENTITY IR_SWIZZLE(0, 1, 2, 3)

typedef enum ir_mode {
    IR_MODE_INPUT,
    IR_MODE_OUTPUT,
    IR_MODE_SYSTEM,
    IR_MODE_UNIFORM, /* loose uniforms, opaque ones and OpenGL's built-in state */
    IR_MODE_UNIFORM_BLOCK,
    IR_MODE_PUSH_CONSTANT,
    IR_MODE_SPECIALIZATION, /* a constant chosen later; its initialiser is the default */
    IR_MODE_BUFFER,
    IR_MODE_SHARED,
    IR_MODE_GLOBAL,
    IR_MODE_LOCAL,
    IR_MODE_COUNT
} ir_mode;

#define IR_READ_ONLY_MODES                                                                         \
    (BIT(IR_MODE_INPUT) | BIT(IR_MODE_SYSTEM) | BIT(IR_MODE_UNIFORM) |                             \
     BIT(IR_MODE_UNIFORM_BLOCK) | BIT(IR_MODE_PUSH_CONSTANT) | BIT(IR_MODE_SPECIALIZATION))

/* A vector's lanes have references of their own only in the modes that other invocations write. */
#define IR_SHARED_MODES (BIT(IR_MODE_BUFFER) | BIT(IR_MODE_SHARED))

typedef struct ir_ref {
    const ir_type *type;
    ir_variable *variable; /* the root; null under a cast or a parameter */
    ir_mode mode;
} ir_ref;

/* Lanes `component` and up of a slot of four. For a store, the lanes are those of its value. */
typedef struct ir_io {
    ir_variable *variable; /* where it came from, for qualifiers and messages; may be null */
    uint32_t slot;
    uint32_t slot_count; /* the slots from `slot` that an index may reach; otherwise 1 */
    uint8_t component;
    uint8_t mask; /* of a store: which lanes of its value are written */
} ir_io;

typedef enum ir_role {
    IR_ROLE_TEXTURE, /* a reference; once lowered, the payload's unit stands for it */
    IR_ROLE_SAMPLER, /* a reference to separate sampling state */
    IR_ROLE_UNIT,    /* added to the payload's unit */
    IR_ROLE_COORD,   /* with any array layer as its last lane */
    IR_ROLE_PROJECTOR,
    IR_ROLE_COMPARATOR, /* of a shadow lookup, or of an atomic compare and swap */
    IR_ROLE_BIAS,
    IR_ROLE_LOD,
    IR_ROLE_MIN_LOD,
    IR_ROLE_DDX,
    IR_ROLE_DDY,
    IR_ROLE_OFFSET,
    IR_ROLE_SAMPLE,
    IR_ROLE_DATA,
    IR_ROLE_COUNT
} ir_role;

/* A shadow `sample` gives one lane; or, as GLSL 1.10 has it, four that follow the depth mode. */
typedef struct ir_texture {
    ir_shape shape;
    uint8_t detail; /* the component of a gather, or an ir_atomic */
    uint16_t roles; /* a bit for each source, which stand in the order of their roles */
    uint32_t unit;
    bool gives_residency; /* in place of the texel: one i32, for is_resident */
} ir_texture;

typedef enum ir_atomic {
    IR_ATOMIC_ADD, /* of integers or of floats */
    IR_ATOMIC_IMIN,
    IR_ATOMIC_UMIN,
    IR_ATOMIC_IMAX,
    IR_ATOMIC_UMAX,
    IR_ATOMIC_AND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
    IR_ATOMIC_EXCHANGE,
    IR_ATOMIC_COMPARE_SWAP,
    IR_ATOMIC_FMIN,
    IR_ATOMIC_FMAX,
    IR_ATOMIC_COUNT
} ir_atomic;

/* What is known of the invocation that a shuffle reads. Its source says the same. */
typedef enum ir_pattern {
    IR_PATTERN_ANY,
    IR_PATTERN_ACROSS, /* in its quad; these three are the bits of its number that differ */
    IR_PATTERN_DOWN,
    IR_PATTERN_DIAGONAL,
    IR_PATTERN_QUAD_0, /* and the next three: that invocation of its quad */
    IR_PATTERN_UNIFORM = IR_PATTERN_QUAD_0 + 4,
} ir_pattern;

typedef enum ir_derivative {
    IR_DERIVATIVE_ANY,
    IR_DERIVATIVE_COARSE,
    IR_DERIVATIVE_FINE,
} ir_derivative;

enum {
    IR_BARRIER_WAIT = 1 << 0, /* for the other invocations; the next three order memory */
    IR_BARRIER_BUFFERS = 1 << 1,
    IR_BARRIER_IMAGES = 1 << 2,
    IR_BARRIER_SHARED = 1 << 3,
    IR_BARRIER_WORKGROUP = 1 << 4, /* the scope of the ordering, if less than the device */
    IR_BARRIER_SUBGROUP = 1 << 5,  /* the scope of both the waiting and the ordering */
    IR_BARRIER_LOCK = 1 << 6,      /* these two stand alone, around what an interlock guards */
    IR_BARRIER_UNLOCK = 1 << 7,
};

/* Flags of an instruction. */
enum {
    IR_EXACT = 1 << 0,   /* no rewrite may change its value */
    IR_RELAXED = 1 << 1, /* lowp or mediump: 16 bits would do */
    IR_NONUNIFORM = 1 << 2,
};

typedef struct ir_join {
    VEC(ir_instr *) phis;
    VEC(ir_instr *) edges; /* in no particular order */
} ir_join;

/* What the source would like done with a construct: to unroll a loop or flatten an if, or not. */
typedef enum ir_hint {
    IR_HINT_NONE,
    IR_HINT_EXPAND,
    IR_HINT_KEEP,
} ir_hint;

struct ir_construct {
    ir_instr *begin;  /* if or loop */
    ir_instr *middle; /* else; null in a loop */
    ir_instr *end;
    ir_join head; /* of a loop */
    ir_join exit;
    uint32_t trip_count; /* how often a loop's body runs to its end; 0 if not known */
    ir_hint hint;
};

struct ir_instr {
    ir_instr *previous;
    ir_instr *next;
    ir_value *sources;
    uint32_t source_count;
    uint32_t id; /* below its function's id_count, for side tables */
    source_loc loc;
    uint8_t op;   /* ir_op */
    uint8_t kind; /* ir_kind */
    uint8_t lanes;
    uint8_t flags;
    union {
        struct {
            uint64_t words[3];
        } payload; /* all of it, to clear or copy */
        const uint64_t *bits;
        ir_ref ref;
        struct {
            ir_join *join;
            uint32_t index;
        } phi;
        ir_value alias;
        ir_construct *construct; /* for a jump, its loop */
        ir_function *callee;
        const char *text;
        uint32_t immediate;
        ir_io io;
        ir_texture texture;
    };
};

_Static_assert(sizeof(ir_io) <= sizeof(((ir_instr *)0)->payload), "the widest payload must fit");

static inline bool ir_has(const ir_instr *instr, unsigned properties)
{
    return ir_op_has((ir_op)instr->op, properties);
}

/* Whether it is a function of its sources, as a load is when nothing can write its variable. */
static inline bool ir_is_pure(const ir_instr *instr)
{
    if (instr->op != OP_load)
        return ir_has(instr, IR_OP_PURE);
    return (BIT(instr->sources[0].def->ref.mode) & IR_READ_ONLY_MODES) != 0;
}

/* Whether it is the last of an arm, a loop's body or a function. */
static inline bool ir_ends_region(const ir_instr *instr)
{
    return instr->op == OP_else || instr->op == OP_end_if || instr->op == OP_end_loop ||
           instr->op == OP_end;
}

/* The next instruction of the same region: for an if or a loop, what follows all of it. */
static inline ir_instr *ir_step_over(const ir_instr *instr)
{
    return instr->op == OP_if || instr->op == OP_loop ? instr->construct->end->next : instr->next;
}

static inline unsigned ir_lane_mask(unsigned lanes)
{
    return (1U << lanes) - 1;
}

/* The lanes in a mask of up to four. Without an instruction for it, count_bits() is a call. */
static inline unsigned ir_lane_count(unsigned mask)
{
    return (unsigned)(UINT64_C(0x4332322132212110) >> 4 * mask & 7);
}

static inline ir_value ir_make_value(ir_instr *def, unsigned lanes, unsigned swizzle)
{
    return (ir_value){def, (uint8_t)lanes, (uint8_t)(swizzle & ((1U << 2 * lanes) - 1))};
}

/* All lanes of an instruction, in order. */
static inline ir_value ir_result(ir_instr *instr)
{
    return ir_make_value(instr, instr->lanes, IR_IDENTITY);
}

static inline ir_kind ir_kind_of(ir_value value)
{
    return (ir_kind)value.def->kind;
}

/* Which lane of its definition a lane of the value is. */
static inline unsigned ir_def_lane(ir_value value, unsigned lane)
{
    return (unsigned)value.swizzle >> 2 * lane & 3;
}

/* Without a loop over the lanes, whose end a processor cannot foresee. */
static inline ir_value ir_swizzle(ir_value value, unsigned lanes, unsigned swizzle)
{
    return ir_make_value(
        value.def, lanes,
        IR_SWIZZLE(ir_def_lane(value, swizzle & 3), ir_def_lane(value, swizzle >> 2 & 3),
                   ir_def_lane(value, swizzle >> 4 & 3), ir_def_lane(value, swizzle >> 6 & 3)));
}

/* The lanes of its definition that some lanes of a value are. Both are masks. */
static inline unsigned ir_def_mask(ir_value value, unsigned mask)
{
    /* By the swizzle of two lanes and their mask. */
    static const uint8_t pairs[16][4] = {
        {0, 1, 1, 1}, {0, 2, 1, 3},  {0, 4, 1, 5},  {0, 8, 1, 9}, {0, 1, 2, 3}, {0, 2, 2, 2},
        {0, 4, 2, 6}, {0, 8, 2, 10}, {0, 1, 4, 5},  {0, 2, 4, 6}, {0, 4, 4, 4}, {0, 8, 4, 12},
        {0, 1, 8, 9}, {0, 2, 8, 10}, {0, 4, 8, 12}, {0, 8, 8, 8},
    };
    mask &= ir_lane_mask(value.lanes);
    return pairs[value.swizzle & 15][mask & 3] | pairs[value.swizzle >> 4][mask >> 2];
}

static inline ir_value ir_lane(ir_value value, unsigned lane)
{
    return (ir_value){value.def, 1, (uint8_t)ir_def_lane(value, lane)};
}

/* The same lane where it was made, behind any vecs that gathered it. */
static inline ir_value ir_lane_origin(ir_value value, unsigned lane)
{
    ir_value scalar = ir_lane(value, lane);
    while (scalar.def->op == OP_vec)
        scalar = scalar.def->sources[ir_def_lane(scalar, 0)];
    return scalar;
}

static inline ir_value ir_lanes(ir_value value, unsigned first, unsigned count)
{
    return ir_make_value(value.def, count, (unsigned)value.swizzle >> 2 * first);
}

/* The first lane, repeated. */
static inline ir_value ir_splat(ir_value value, unsigned lanes)
{
    return ir_make_value(value.def, lanes, ir_def_lane(value, 0) * IR_SWIZZLE(1, 1, 1, 1));
}

static inline bool ir_same_value(ir_value a, ir_value b)
{
    return a.def == b.def && a.lanes == b.lanes && a.swizzle == b.swizzle;
}

static inline bool ir_is_splat(ir_value value)
{
    return ir_same_value(value, ir_splat(value, value.lanes));
}

static inline bool ir_is_constant(ir_value value)
{
    return value.def->op == OP_constant;
}

static inline uint64_t ir_constant_bits(ir_value value, unsigned lane)
{
    return value.def->bits[ir_def_lane(value, lane)];
}

static inline double ir_constant_float(ir_value value, unsigned lane)
{
    return ir_decode_float(ir_kind_of(value), ir_constant_bits(value, lane));
}

/* Of a condition, which may be a bool or a float. */
static inline bool ir_constant_is_true(ir_value value, unsigned lane)
{
    if (ir_kind_of(value) == IR_B1)
        return ir_constant_bits(value, lane) != 0;
    return ir_constant_float(value, lane) != 0;
}

/* What a value is now, if its definition has been replaced. */
static inline ir_value ir_resolve(ir_value value)
{
    while (value.def->op == OP_alias)
        value = ir_swizzle(value.def->alias, value.lanes, value.swizzle);
    return value;
}

static inline void ir_resolve_sources(ir_instr *instr)
{
    for (uint32_t i = 0; i < instr->source_count; i++) {
        if (instr->sources[i].def->op == OP_alias)
            instr->sources[i] = ir_resolve(instr->sources[i]);
    }
}

/* The join that an edge leads to. */
static inline ir_join *ir_edge_join(const ir_instr *edge)
{
    bool repeats = edge->op == OP_loop || edge->op == OP_continue || edge->op == OP_end_loop;
    return repeats ? &edge->construct->head : &edge->construct->exit;
}

/* The join whose phis take effect right after an instruction, or null. */
static inline ir_join *ir_join_after(const ir_instr *instr)
{
    if (instr->op == OP_loop)
        return &instr->construct->head;
    return instr->op == OP_end_if || instr->op == OP_end_loop ? &instr->construct->exit : NULL;
}

/* The source of a texture instruction in that role, or IR_NONE. */
static inline ir_value ir_texture_source(const ir_instr *instr, ir_role role)
{
    unsigned roles = instr->texture.roles;
    return roles & BIT(role) ? instr->sources[count_bits(roles & (BIT(role) - 1))] : IR_NONE;
}

/* The index of a load or store by slot, or IR_NONE. */
static inline ir_value ir_io_index(const ir_instr *instr)
{
    uint32_t position = instr->kind == IR_NO_VALUE ? 1 : 0;
    return instr->source_count > position ? instr->sources[position] : IR_NONE;
}

#endif
