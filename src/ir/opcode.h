/* Opcodes, their properties, and the values of those that are arithmetic. See opcodes.def. */
#ifndef SHALE_IR_OPCODE_H
#define SHALE_IR_OPCODE_H

#include "ir/type.h"

typedef enum ir_op {
#define ARITHMETIC(name, signature, properties, value) OP_##name,
#define OTHER(name, signature, payload, properties) OP_##name,
#include "ir/opcodes.def"
    IR_OP_COUNT
} ir_op;

enum {
    IR_OP_LANEWISE = 1 << 0, /* each source has the lanes of the result */
    IR_OP_PURE = 1 << 1,     /* a function of its sources and payload */
    IR_OP_READS = 1 << 2,    /* may be dropped if unused, but not moved or merged */
    IR_OP_EFFECT = 1 << 3,
    IR_OP_COMMUTES = 1 << 4, /* in its first two sources */
    IR_OP_COSTLY = 1 << 5,   /* several times an addition, on most chips */
    IR_OP_QUAD = 1 << 6,     /* may look at neighbouring fragments: keep it out of branches */
    IR_OP_FLOATS = 1 << 7,
    IR_OP_CONTROL = 1 << 8,
    IR_OP_EDGE = 1 << 9,
    IR_OP_JUMPS = 1 << 10,
    IR_OP_RAW = 1 << 11, /* its value is the result's bits, though the result is a float */
};

typedef enum ir_payload {
    IR_PAYLOAD_NONE,
    IR_PAYLOAD_BITS,
    IR_PAYLOAD_REF,
    IR_PAYLOAD_PHI,
    IR_PAYLOAD_ALIAS,
    IR_PAYLOAD_CONSTRUCT,
    IR_PAYLOAD_CALLEE,
    IR_PAYLOAD_IMMEDIATE,
    IR_PAYLOAD_IO,
    IR_PAYLOAD_TEXTURE,
    IR_PAYLOAD_TEXT,
} ir_payload;

typedef struct ir_op_info {
    char name[21];
    char signature[7]; /* the result's letter, a colon, and the sources' letters */
    uint8_t arity;     /* letters after the colon, a star included */
    uint8_t payload;   /* ir_payload */
    uint16_t properties;
} ir_op_info;

extern const ir_op_info ir_ops[IR_OP_COUNT];

static inline bool ir_op_has(ir_op op, unsigned properties)
{
    return (ir_ops[op].properties & properties) != 0;
}

static inline char ir_source_letter(ir_op op, unsigned source)
{
    return ir_ops[op].signature[2 + source];
}

enum {
    IR_MAX_OPERANDS = 4
};

/* Lanes are raw bits, zero above their width. A bool is 0 or 1. */
double ir_decode_float(ir_kind kind, uint64_t bits);
uint64_t ir_encode_float(ir_kind kind, double value);
int64_t ir_decode_signed(ir_kind kind, uint64_t bits);

/* One lane of a LANEWISE opcode whose result has `kind`. Unused sources are zero. */
uint64_t ir_evaluate(ir_op op, ir_kind kind, const ir_kind source_kinds[IR_MAX_OPERANDS],
                     const uint64_t sources[IR_MAX_OPERANDS]);

uint64_t ir_evaluate_dot(ir_kind kind, unsigned lanes, const uint64_t *left, const uint64_t *right);

#endif
