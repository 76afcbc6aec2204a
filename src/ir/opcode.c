#include "ir/opcode.h"

/* The table's words for the properties. */
enum {
    PURE = IR_OP_PURE,
    READS = IR_OP_READS,
    EFFECT = IR_OP_EFFECT,
    COMMUTES = IR_OP_COMMUTES,
    COSTLY = IR_OP_COSTLY,
    QUAD = IR_OP_QUAD,
    FLOATS = IR_OP_FLOATS,
    CONTROL = IR_OP_CONTROL,
    EDGE = IR_OP_EDGE,
    JUMPS = IR_OP_JUMPS,
    RAW = IR_OP_RAW,
};

#define ARITY(signature) (sizeof(signature) - sizeof "-:")

const ir_op_info ir_ops[IR_OP_COUNT] = {
#define ARITHMETIC(name, signature, properties, value)                                             \
    {#name, signature, ARITY(signature), IR_PAYLOAD_NONE, IR_OP_LANEWISE | PURE | (properties)},
#define OTHER(name, signature, payload, properties)                                                \
    {#name, signature, ARITY(signature), IR_PAYLOAD_##payload, properties},
#include "ir/opcodes.def"
};
