#include "run/amd/isa.h"

/* The table's short names. */
enum {
    NONE = UINT16_MAX,
    LT = GCN_LT,
    EQ = GCN_EQ,
    GT = GCN_GT,
    UNORDERED = GCN_UNORDERED,
    REVERSED = GCN_REVERSED,
    CARRIES = GCN_CARRIES,
    TESTS = GCN_TESTS,
    ACCUMULATES = GCN_ACCUMULATES,
    WRITES_EXEC = GCN_WRITES_EXEC,
    INDEXES_SOURCE = GCN_INDEXES_SOURCE,
    INDEXES_RESULT = GCN_INDEXES_RESULT,
    LITERAL_FACTOR = GCN_LITERAL_FACTOR,
    LITERAL_ADDEND = GCN_LITERAL_ADDEND,
    ZERO_WINS = GCN_ZERO_WINS,
    MIXES = GCN_MIXES,
    LOW_HALF = GCN_LOW_HALF,
    HIGH_HALF = GCN_HIGH_HALF,
    DESCRIBED = GCN_DESCRIBED,
    FORMATTED = GCN_FORMATTED,
    ATOMIC = GCN_ATOMIC,
    RETURNS = GCN_RETURNS,
    PAIRED = GCN_PAIRED,
    STRIDE_64 = GCN_STRIDE_64,
    NARROW_GRADIENTS = GCN_NARROW_GRADIENTS,
};

const gcn_opcode gcn_opcodes[] = {
#define OP(name, encoding, gfx8, gfx10, operation, types, flags, detail)                           \
    {#name, GCN_##encoding, {gfx8, gfx10}, GCN_##operation, {types}, flags, detail},
#include "run/amd/opcodes.def"
#undef OP
};

const size_t gcn_opcode_count = COUNT_OF(gcn_opcodes);
