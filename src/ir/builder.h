/* The builder: adds instructions at a cursor. */
#ifndef SHALE_IR_BUILDER_H
#define SHALE_IR_BUILDER_H

#include "ir/shader.h"

typedef struct ir_builder {
    ir_shader *shader;
    ir_function *function;
    ir_instr *cursor; /* new instructions go before this one */
    source_loc loc;   /* these two are given to each new instruction */
    uint8_t flags;
    bool folds; /* arithmetic on constants gives a constant, and adds nothing */
} ir_builder;

/* Both fold. */
ir_builder ir_build_at_end(ir_function *function);
ir_builder ir_build_before(ir_function *function, ir_instr *instr);

/* Any instruction. The caller fills in its payload. */
ir_instr *ir_emit(ir_builder *b, ir_op op, ir_kind kind, unsigned lanes, const ir_value *sources,
                  uint32_t source_count);

/* Scalar constants. */
ir_value ir_float(ir_builder *b, ir_kind kind, double value);
ir_value ir_integer(ir_builder *b, ir_kind kind, int64_t value);
ir_value ir_bool(ir_builder *b, bool value);

/* A LANEWISE opcode. A scalar among vectors is repeated. `kind` is the result's, or IR_NO_VALUE
 * where the signature settles it. */
ir_value ir_arithmetic(ir_builder *b, ir_op op, ir_kind kind, const ir_value *sources);

static inline ir_value ir_unary(ir_builder *b, ir_op op, ir_value x)
{
    return ir_arithmetic(b, op, IR_NO_VALUE, (ir_value[]){x});
}

static inline ir_value ir_binary(ir_builder *b, ir_op op, ir_value x, ir_value y)
{
    return ir_arithmetic(b, op, IR_NO_VALUE, (ir_value[]){x, y});
}

static inline ir_value ir_ternary(ir_builder *b, ir_op op, ir_value x, ir_value y, ir_value z)
{
    return ir_arithmetic(b, op, IR_NO_VALUE, (ir_value[]){x, y, z});
}

static inline ir_value ir_convert(ir_builder *b, ir_op op, ir_kind kind, ir_value x)
{
    return ir_arithmetic(b, op, kind, (ir_value[]){x});
}

static inline ir_value ir_fadd(ir_builder *b, ir_value x, ir_value y)
{
    return ir_binary(b, OP_fadd, x, y);
}

static inline ir_value ir_fsub(ir_builder *b, ir_value x, ir_value y)
{
    return ir_fadd(b, x, ir_unary(b, OP_fneg, y));
}

static inline ir_value ir_fmul(ir_builder *b, ir_value x, ir_value y)
{
    return ir_binary(b, OP_fmul, x, y);
}

static inline ir_value ir_select(ir_builder *b, ir_value condition, ir_value yes, ir_value no)
{
    return ir_ternary(b, OP_select, condition, yes, no);
}

/* Of scalars, their product. */
ir_value ir_dot(ir_builder *b, ir_value x, ir_value y);

/* Combines the lanes of a value with a binary opcode, from the first to the last. */
ir_value ir_reduce_lanes(ir_builder *b, ir_op op, ir_value x);

/* The lanes of all parts, end to end. Lanes of one definition need no instruction. */
ir_value ir_vec(ir_builder *b, const ir_value *parts, unsigned count);

/* A lane, chosen by a scalar integer. */
ir_value ir_extract_lane(ir_builder *b, ir_value vector, ir_value index);
ir_value ir_insert_lane(ir_builder *b, ir_value vector, ir_value index, ir_value scalar);

/* The constant that a LANEWISE opcode, vec or fdot gives, or IR_NONE if a source is not one. */
ir_value ir_fold(ir_shader *shader, ir_op op, ir_kind kind, unsigned lanes, const ir_value *sources,
                 uint32_t source_count);

/* An index of any width, as the i32 that addresses are computed in. */
static inline ir_value ir_index32(ir_builder *b, ir_value index)
{
    return ir_kind_of(index) == IR_I32 ? index : ir_convert(b, OP_i2i, IR_I32, index);
}

/* An element, member or column. */
ir_value ir_deref(ir_builder *b, ir_value parent, ir_value index);
ir_value ir_deref_part(ir_builder *b, ir_value parent, uint32_t index);
ir_value ir_cast(ir_builder *b, ir_value address, const ir_type *type);

ir_value ir_load(ir_builder *b, ir_value ref);
void ir_store(ir_builder *b, ir_value ref, ir_value value);
void ir_store_masked(ir_builder *b, ir_value ref, ir_value value, unsigned mask);
void ir_copy(ir_builder *b, ir_value to, ir_value from);

/* Loads and stores by slot. `index` may be IR_NONE. */
ir_value ir_load_slot(ir_builder *b, ir_op op, ir_kind kind, unsigned lanes, ir_io io,
                      ir_value index);
void ir_store_slot(ir_builder *b, ir_op op, ir_io io, ir_value value, ir_value index);

/* A texture or image instruction. `by_role` has IR_NONE for each role that is not used, and
 * settles the payload's `roles`. */
ir_instr *ir_emit_texture(ir_builder *b, ir_op op, ir_kind kind, unsigned lanes, ir_texture texture,
                          const ir_value by_role[IR_ROLE_COUNT]);
void ir_texture_sources(const ir_instr *instr, ir_value by_role[IR_ROLE_COUNT]);

/* Each adds a whole, empty construct and puts the cursor inside: in the first arm of an if. */
ir_construct *ir_begin_if(ir_builder *b, ir_value condition);
ir_construct *ir_begin_loop(ir_builder *b);

/* These only move the cursor: to the end of the second arm, and to just after the construct. */
void ir_enter_else(ir_builder *b, const ir_construct *branch);
void ir_leave(ir_builder *b, const ir_construct *construct);

/* The phi that is `first` after the first arm of an if, and `second` after the other. */
ir_value ir_if_phi(ir_builder *b, ir_construct *branch, ir_value first, ir_value second);

/* `op` is break or continue, and `loop` is the innermost. */
ir_instr *ir_jump(ir_builder *b, ir_op op, ir_construct *loop);
void ir_return(ir_builder *b);
void ir_discard(ir_builder *b, ir_value condition);
void ir_call(ir_builder *b, ir_function *callee, const ir_value *arguments);

#endif
