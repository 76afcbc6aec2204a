/* The instructions of GFX8 and GFX10.3, and their decoder. */
#ifndef SHALE_RUN_AMD_ISA_H
#define SHALE_RUN_AMD_ISA_H

#include "base/util.h"

typedef enum gcn_generation {
    GCN_GFX8,
    GCN_GFX10_3,
} gcn_generation;

typedef enum gcn_encoding {
    GCN_SOP2,
    GCN_SOPK,
    GCN_SOP1,
    GCN_SOPC,
    GCN_SOPP,
    GCN_SMEM, /* the last of the scalar ones */
    GCN_VALU, /* VOP1, VOP2, VOPC and VOP3 */
    GCN_VOP3P,
    GCN_VINTRP,
    GCN_EXP,
    GCN_DS,
    GCN_FLAT,
    GCN_MUBUF,
    GCN_MTBUF,
    GCN_MIMG,
} gcn_encoding;

/* What an instruction does, whatever its types and its unit. A source that it lacks is 0. The
 * arithmetic comes in groups, which alu.c tells apart by their first members. */
/* clang-format off */
typedef enum gcn_operation {
    /* Each bit of the result depends on that bit of the sources, or of their quad. */
    GCN_MOVE, GCN_SELECT, GCN_AND, GCN_OR, GCN_XOR, GCN_ANDN2, GCN_ORN2, GCN_NAND, GCN_NOR,
    GCN_XNOR, GCN_NOT, GCN_AND_OR, GCN_BFI, GCN_WQM,

    GCN_ADD, GCN_SUB, GCN_MUL, GCN_MUL_HI, GCN_MIN, GCN_MAX, GCN_MEDIAN, GCN_ABS_DIFF,
    GCN_SCALE_ADD, GCN_XOR_ADD, GCN_EXCHANGE, GCN_EXCHANGE_IF, GCN_INCREMENT, GCN_DECREMENT,

    GCN_SHL, GCN_SHR, GCN_SHL_OR, GCN_ADD_SHL, GCN_BFM, GCN_BFE, GCN_BFE_PACKED, GCN_ALIGN,
    GCN_PERMUTE, GCN_REVERSE, GCN_COUNT, GCN_COUNT_ZEROS, GCN_COUNT_BELOW, GCN_FIRST_ONE,
    GCN_FIRST_ZERO, GCN_LEADING, GCN_SET_BIT, GCN_TEST_BIT, GCN_PACK, GCN_PACK_CLAMPED,

    /* From floats to integers. */
    GCN_COMPARE, GCN_CLASS, GCN_EXPONENT, GCN_TO_FLOOR, GCN_PACK_HALVES, GCN_PACK_UNORM,
    GCN_PACK_SNORM, GCN_CONVERT,

    GCN_FADD, GCN_FSUB, GCN_FMUL, GCN_MAD, GCN_FMA, GCN_FMIN, GCN_FMAX, GCN_FMEDIAN, GCN_TRUNC,
    GCN_CEIL, GCN_FLOOR, GCN_ROUND, GCN_FRACT, GCN_RCP, GCN_RSQ, GCN_SQRT, GCN_EXP2, GCN_LOG2,
    GCN_SIN, GCN_COS, GCN_LDEXP, GCN_MANTISSA, GCN_DIV_SCALE, GCN_DIV_FMAS, GCN_DIV_FIXUP,
    GCN_CUBE, GCN_FROM_BYTE,

    /* Not arithmetic. */
    GCN_NOP, GCN_END, GCN_TRAP, GCN_BRANCH, GCN_BRANCH_SCC, GCN_BRANCH_VCC, GCN_BRANCH_EXEC,
    GCN_JUMP, GCN_BARRIER, GCN_WAIT, GCN_MESSAGE, GCN_SET_MODE, GCN_DENORM_MODE, GCN_CLOCK,
    GCN_READ_LANE, GCN_WRITE_LANE, GCN_SWAP_REGISTERS, GCN_PERMUTE_ROW, GCN_INTERPOLATE,
    GCN_EXPORT, GCN_LOAD, GCN_STORE, GCN_SWIZZLE, GCN_PULL, GCN_PUSH, GCN_SAMPLE, GCN_GATHER,
    GCN_QUERY_LOD, GCN_MEASURE,
} gcn_operation;
/* clang-format on */

enum {
    GCN_REVERSED = 1 << 0,    /* the first two sources change places */
    GCN_CARRIES = 1 << 1,     /* a second result goes to SCC, or to a lane mask */
    GCN_TESTS = 1 << 2,       /* SCC says whether the result is not 0 */
    GCN_ACCUMULATES = 1 << 3, /* the last source is the destination */
    GCN_WRITES_EXEC = 1 << 4,
    GCN_INDEXES_SOURCE = 1 << 5, /* M0 is added to the register's number */
    GCN_INDEXES_RESULT = 1 << 6,
    GCN_LITERAL_FACTOR = 1 << 7,
    GCN_LITERAL_ADDEND = 1 << 8,
    GCN_ZERO_WINS = 1 << 9, /* 0 times anything is 0 */
    GCN_MIXES = 1 << 10,    /* each source may be a half */
    GCN_LOW_HALF = 1 << 11, /* of the data register; the other half stays */
    GCN_HIGH_HALF = 1 << 12,
    GCN_DESCRIBED = 1 << 13, /* a scalar load through a buffer descriptor */
    GCN_FORMATTED = 1 << 14,
    GCN_ATOMIC = 1 << 15, /* the operation's first source and its result are in memory */
    GCN_RETURNS = 1 << 16,
    GCN_PAIRED = 1 << 17, /* two accesses, each with its offset */
    GCN_STRIDE_64 = 1 << 18,
    GCN_NARROW_GRADIENTS = 1 << 19,
};

/* The outcomes of a comparison. */
enum {
    GCN_LT = 1,
    GCN_EQ = 2,
    GCN_GT = 4,
    GCN_UNORDERED = 8,
};

typedef struct gcn_opcode {
    const char *name;
    gcn_encoding encoding;
    uint16_t numbers[2]; /* by generation */
    gcn_operation operation;

    /* Of the result, then of each source. Unsigned: b, w, x, u, U for 8, 16, 24, 32 and 64 bits.
     * Signed: c, s, y, i, I. Floats: h, f, d. `m` is SCC or a bit of a lane mask, `-` nothing. */
    char types[5];
    uint32_t flags;
    uint8_t detail; /* the outcomes that pass, the words that move, or an operation's constant */
} gcn_opcode;

extern const gcn_opcode gcn_opcodes[];
extern const size_t gcn_opcode_count;

/* Operands, as the 9-bit fields number them. */
enum {
    GCN_VCC = 106,
    GCN_M0 = 124,
    GCN_NULL = 125,
    GCN_EXEC = 126,
    GCN_ZERO = 128, /* the first of the constants */
    GCN_SCC = 253,
    GCN_LITERAL = 255,
    GCN_V0 = 256,
    GCN_ABSENT = 512,
};

enum {
    GCN_WHOLE_WORD = 6, /* as a part of a register; 0 to 3 are its bytes, 4 and 5 its halves */
    GCN_MAX_ADDRESSES = 13,
    GCN_NO_WAIT = UINT8_MAX,
};

/* Where a memory instruction keeps its operands, among the sources. */
enum {
    GCN_ADDRESS,
    GCN_DATA,
    GCN_RESOURCE, /* a descriptor or a scalar base; for the LDS, the second datum */
    GCN_EXTRA,    /* a scalar offset, or a sampler */
};

typedef struct gcn_instr {
    const gcn_opcode *opcode;
    uint8_t words;
    uint16_t result;
    uint16_t carry;
    uint16_t sources[4];
    uint32_t literal;
    int32_t immediate; /* an offset, an export's target, or an attribute */

    /* Modifiers; most have a bit for each source. */
    uint8_t abs;
    uint8_t neg;
    uint8_t neg_high;
    uint8_t op_sel;
    uint8_t op_sel_high;
    uint8_t omod;
    bool clamps;

    bool is_sdwa;
    uint8_t source_parts[2];
    uint8_t sign_extends;
    uint8_t result_part;
    uint8_t result_rest; /* 0 zeros, 1 the sign, 2 what was there */

    bool is_dpp;
    uint16_t dpp_control;
    uint8_t row_mask;
    uint8_t bank_mask;
    bool reads_zero_outside;
    bool reads_inactive;

    bool has_index;
    bool has_offset;
    uint8_t format;
    uint8_t channels;  /* a mask; but for an attribute, a number */
    uint8_t dimension; /* on GFX8, only whether there is a layer */
    bool is_unnormalized;
    bool has_narrow_addresses; /* these two are 16 bits each */
    bool has_narrow_data;
    uint8_t address_count; /* 0 if they are in consecutive registers */
    uint8_t addresses[GCN_MAX_ADDRESSES];

    uint8_t most_memory; /* what s_waitcnt leaves under way; GCN_NO_WAIT if it is any number */
    uint8_t most_exports;
    uint8_t most_shared;

    bool is_compressed;
    bool is_done;
    bool has_valid_mask;
} gcn_instr;

static inline uint32_t gcn_field(uint32_t word, unsigned high, unsigned low)
{
    return word >> low & (uint32_t)low_bits(high - low + 1);
}

static inline int64_t gcn_signed(uint64_t bits, unsigned width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    return (int64_t)(((bits & low_bits(width)) ^ sign) - sign);
}

/* Decodes the instruction at the start of `code`. Returns false if it is cut short, or uses an
 * opcode or a feature that the simulator does not know. */
bool gcn_decode(gcn_generation generation, const uint8_t *code, size_t size, gcn_instr *instr);

#endif
