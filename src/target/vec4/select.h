/* Instruction selection: what its parts share.
 *
 * One sweep from the end plans: it covers each needed value with a pattern, and gives it a home. A
 * copy (a vec, a phi or an output) offers its own channels as the home of what it copies, so that
 * most copies need no code. One sweep from the start then emits. */
#ifndef SHALE_TARGET_VEC4_SELECT_H
#define SHALE_TARGET_VEC4_SELECT_H

#include "target/vec4/backend.h"

#define ANY_BLOCK UINT32_MAX

typedef struct operand {
    ir_value value;
    bool negates;
    bool is_absolute;
} operand;

/* Where a value lies. A 64-bit one has its lanes in order from channel x, over two registers. */
typedef struct home {
    vec4_register reg;
    uint8_t mask;
    uint8_t lanes[4]; /* that each channel of the mask holds */

    bool is_write_only;  /* an output: what lies there may have no reader but the copy */
    uint32_t block;      /* if other code writes it too, only a value from this block can stay */
    const ir_instr *phi; /* of a loop, whose old value lies there until it is last read */
} home;

typedef struct node {
    uint32_t uses;
    uint32_t uses_by_sums;
    uint32_t readers; /* among the instructions that are needed */
    uint32_t block;
    uint32_t last_read_block; /* so far, going backwards */
    uint8_t read_mask;
    bool is_copied; /* a load that is indexed, and is an index too: it gets a home */

    vec4_op op; /* VEC4_OP_COUNT unless it is arithmetic */
    bool saturates;
    operand operands[VEC4_MAX_SOURCES];
    home home; /* before the sweep comes by, what is offered; a mask of 0 if nothing is */
} node;

typedef struct selector {
    backend *be;
    node *nodes; /* by id */
    uint32_t block;
    uint8_t ops[IR_OP_COUNT]; /* for 32 bits, once looked up: the vec4_op plus 1 */

    source_loc loc;
    bool is_precise;
    uint32_t weight;             /* how often the code here runs */
    vec4_index addresses[3];     /* what each address register is known to hold */
    map immediates;              /* from a word and its spelling to an immediate that has it */
    uint32_t open_immediates[2]; /* the last of each spelling, plus 1 */
} selector;

static inline bool is_wide(ir_kind kind)
{
    return kind == IR_F64 || kind == IR_I64;
}

static inline bool is_input_or_uniform(const ir_instr *instr)
{
    return instr->op == OP_load_input || instr->op == OP_load_uniform;
}

static inline node *node_of(const selector *s, const ir_instr *instr)
{
    return &s->nodes[instr->id];
}

/* patterns.c */

/* Looks through casts, and through what the modifiers of that letter of a signature can do. */
operand vec4_find_operand(const selector *s, ir_value value, char type);

/* Sets the op and the operands of an arithmetic instruction, or refuses it. */
void vec4_choose_pattern(selector *s, const ir_instr *instr, node *chosen);

/* plan.c */
void vec4_plan_selection(selector *s);

/* Whether it is read where it lies, and needs no code. */
bool vec4_is_read_in_place(const selector *s, const ir_instr *instr);

/* The parts of the index of a load or store by slot. Either may be absent. */
void vec4_split_index(const ir_instr *instr, ir_value *index, ir_value *dimension);

/* An index without the constant that is added to it; IR_NONE if it is all constant. */
ir_value vec4_peel_offset(const selector *s, ir_value index, int32_t *offset);

/* operands.c */
vec4_register vec4_new_temporary(selector *s, uint32_t count);

/* Channel c of the result has lane `lanes[c]`, for each channel of the mask. */
vec4_source vec4_read_lanes(selector *s, operand from, const uint8_t lanes[4], unsigned mask);

/* Each lane in its own channel, and the last in the rest. */
vec4_source vec4_read_value(selector *s, ir_value value, char type);

/* One lane: a pair of channels, twice, if it has 64 bits. */
vec4_source vec4_read_lane(selector *s, operand from, unsigned lane);
vec4_source vec4_read_words(selector *s, const uint32_t words[4], unsigned mask, bool is_float);
vec4_source vec4_read_word(selector *s, uint32_t word);

/* `base` plus a value, which may be absent. */
vec4_index vec4_make_index(selector *s, uint32_t base, ir_value value);
vec4_register vec4_slot_register(selector *s, const ir_instr *instr);

/* Loads any address registers first. The result lasts until the next instruction is added. */
vec4_instr *vec4_emit_instr(selector *s, vec4_instr instr);
vec4_instr *vec4_emit_op(selector *s, vec4_op op, vec4_register to, unsigned mask,
                         const vec4_source *sources);

/* copies.c */
void vec4_emit_vec(selector *s, const ir_instr *instr);
void vec4_emit_edge(selector *s, const ir_instr *edge);
void vec4_emit_slot_store(selector *s, const ir_instr *store);

/* The lanes of `mask` go to a register from channel `first` on, and into the next if need be. */
void vec4_emit_copy(selector *s, vec4_register to, unsigned first, ir_value value, unsigned mask);

/* The home of the lanes that a store by slot or an edge copies. */
home vec4_home_of_store(const ir_instr *store);

/* resources.c: everything that is neither arithmetic, a copy nor control flow. */
void vec4_emit_resource_instr(selector *s, const ir_instr *instr);

/* Whether the instruction reads that source from a register of its own. */
bool vec4_reads_source(const ir_instr *instr, uint32_t number);

#endif
