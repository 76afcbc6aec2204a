/* The inside of the interpreter, shared by its files. */
#ifndef SHALE_RUN_IR_STATE_H
#define SHALE_RUN_IR_STATE_H

#include "run/ir/interpreter.h"

/* Lanes that each invocation has to itself, or, with a stride of 0, that all share. */
typedef struct storage {
    uint64_t *lanes;
    uint32_t count;
    uint32_t stride;
} storage;

/* A reference is one word: a variable's id, which block of an array of blocks, and the number of a
 * scalar. So adding to it steps through the scalars, and only an access to a block works out a
 * place in bytes. */
enum {
    REFERENCE_BLOCK_SHIFT = 32,
    REFERENCE_VARIABLE_SHIFT = 44,
    MAX_BLOCKS = 1 << (REFERENCE_VARIABLE_SHIFT - REFERENCE_BLOCK_SHIFT), /* in one array */
    MAX_VARIABLES = 1 << (64 - REFERENCE_VARIABLE_SHIFT),
};

typedef struct variable_state {
    const ir_variable *variable;
    storage memory;
    const byte_range *ranges; /* in place of memory, for blocks and atomic counters */
    uint32_t range_count;
    uint64_t reference; /* to all of it */
    bool is_in_bytes;
    bool is_mentioned;
} variable_state;

/* Nothing is recursive, so each function has one frame. A value takes a row for each lane, and a
 * row has a word for each invocation. */
typedef struct frame {
    const ir_function *function;
    uint64_t **rows; /* by id, the first of each value */
} frame;

struct interpreter {
    context *ctx;
    const ir_shader *shader;
    uint32_t capacity;
    shader_traits traits;

    frame *frames;
    map frame_numbers; /* by function */
    variable_state *variables;
    storage slots[SLOT_SPACE_COUNT];
    uint64_t *system;
    uint64_t *phi_values; /* room for those of any join */

    uint64_t earlier_steps; /* of all runs before this one: the clock counts steps */

    /* Of the run in progress. */
    const interpreter_host *host;
    const frame *frame;
    uint32_t count;
    invocation_state *states;
    uint16_t *active; /* the invocations that execute, in order */
    uint32_t active_count;
    uint64_t steps;
    uint32_t depth; /* of constructs and calls together */
};

#define FOR_EACH_ACTIVE(self, invocation)                                                          \
    for (uint32_t position_ = 0, invocation;                                                       \
         position_ < (self)->active_count && ((invocation) = (self)->active[position_], true);     \
         position_++)

/* One lane of a value, for all invocations. */
typedef struct operand {
    const uint64_t *words;
    uint32_t index_mask; /* 0 if all have the same word */
} operand;

static inline operand operand_of(const interpreter *self, ir_value value, unsigned lane)
{
    static const uint64_t zero = 0;
    const ir_instr *def = value.def;
    switch (def->op) {
    case OP_constant:
        return (operand){&def->bits[ir_def_lane(value, lane)], 0};
    case OP_undef:
        return (operand){&zero, 0};
    case OP_variable:
        return (operand){&self->variables[def->ref.variable->id].reference, 0};
    default:
        return (operand){self->frame->rows[def->id] + ir_def_lane(value, lane) * self->capacity,
                         UINT32_MAX};
    }
}

static inline uint64_t read_lane(const interpreter *self, ir_value value, unsigned lane,
                                 uint32_t invocation)
{
    operand source = operand_of(self, value, lane);
    return source.words[invocation & source.index_mask];
}

static inline double read_float(const interpreter *self, ir_value value, unsigned lane,
                                uint32_t invocation)
{
    return ir_decode_float(ir_kind_of(value), read_lane(self, value, lane, invocation));
}

/* A target without integers keeps them in floats. */
static inline int64_t read_integer(const interpreter *self, ir_value value, unsigned lane,
                                   uint32_t invocation)
{
    if (!ir_kind_is_float(ir_kind_of(value)))
        return ir_decode_signed(ir_kind_of(value), read_lane(self, value, lane, invocation));
    double number = read_float(self, value, lane, invocation);
    return number > INT32_MIN ? (int64_t)MIN(number, INT32_MAX) : INT32_MIN;
}

static inline bool read_condition(const interpreter *self, ir_value value, uint32_t invocation)
{
    if (ir_kind_of(value) == IR_B1)
        return read_lane(self, value, 0, invocation) != 0;
    return read_float(self, value, 0, invocation) != 0;
}

static inline uint64_t *result_row(const interpreter *self, const ir_instr *instr, unsigned lane)
{
    return self->frame->rows[instr->id] + lane * self->capacity;
}

static inline uint64_t *storage_lanes(storage memory, uint32_t invocation)
{
    return memory.lanes + (size_t)invocation * memory.stride;
}

/* Which slots an instruction reaches, or SLOT_SPACE_COUNT. */
slot_space slot_space_of(const ir_instr *instr);

/* Gives variables their initial values, or zeros. Returns the scalars that one invocation has. */
uint64_t initialize_variables(const interpreter *self, const ir_variable_list *variables);

/* What a reference to a scalar holds. */
uint64_t load_scalar(const interpreter *self, uint64_t reference, uint32_t invocation);

/* What an atomic operation leaves in memory. */
uint64_t apply_atomic(ir_atomic operation, ir_kind kind, uint64_t old, uint64_t data,
                      uint64_t comparand);

/* Each executes an instruction for the active invocations, or returns false if it is not theirs. */
bool execute_arithmetic(const interpreter *self, const ir_instr *instr);
bool execute_memory(const interpreter *self, const ir_instr *instr);
bool execute_texture(const interpreter *self, const ir_instr *instr);
bool execute_subgroup(const interpreter *self, const ir_instr *instr);

#endif
