#include "target/mali/gp/isa.h"

/* The encoding: member, first bit, width. No field crosses from one 64-bit half to the other but
 * port 1's row, which is split here. */
#define LAYOUT(FIELD)                                                                              \
    FIELD(instr->mul[0].a, 0, 5)                                                                   \
    FIELD(instr->mul[0].b, 5, 5)                                                                   \
    FIELD(instr->mul[1].a, 10, 5)                                                                  \
    FIELD(instr->mul[1].b, 15, 5)                                                                  \
    FIELD(instr->mul[0].negates, 20, 1)                                                            \
    FIELD(instr->mul[1].negates, 21, 1)                                                            \
    FIELD(instr->add[0].a, 22, 5)                                                                  \
    FIELD(instr->add[0].b, 27, 5)                                                                  \
    FIELD(instr->add[1].a, 32, 5)                                                                  \
    FIELD(instr->add[1].b, 37, 5)                                                                  \
    FIELD(instr->add[0].negates_a, 42, 1)                                                          \
    FIELD(instr->add[0].negates_b, 43, 1)                                                          \
    FIELD(instr->add[1].negates_a, 44, 1)                                                          \
    FIELD(instr->add[1].negates_b, 45, 1)                                                          \
    FIELD(instr->load_row, 46, 9)                                                                  \
    FIELD(instr->load_address, 55, 3)                                                              \
    FIELD(instr->port0_row, 58, 4)                                                                 \
    FIELD(instr->port0_is_attribute, 62, 1)                                                        \
    FIELD(port1_low, 63, 1)                                                                        \
    FIELD(port1_high, 64, 3)                                                                       \
    FIELD(instr->store[0].to_memory, 67, 1)                                                        \
    FIELD(instr->store[1].to_memory, 68, 1)                                                        \
    FIELD(instr->branches, 69, 1)                                                                  \
    FIELD(target_is_low, 70, 1)                                                                    \
    FIELD(instr->stored[0], 71, 3)                                                                 \
    FIELD(instr->stored[1], 74, 3)                                                                 \
    FIELD(instr->stored[2], 77, 3)                                                                 \
    FIELD(instr->stored[3], 80, 3)                                                                 \
    FIELD(instr->add_op, 83, 3)                                                                    \
    FIELD(instr->complex_op, 86, 4)                                                                \
    FIELD(instr->store[0].row, 90, 4)                                                              \
    FIELD(instr->store[0].to_output, 94, 1)                                                        \
    FIELD(instr->store[1].row, 95, 4)                                                              \
    FIELD(instr->store[1].to_output, 99, 1)                                                        \
    FIELD(instr->mul_op, 100, 3)                                                                   \
    FIELD(instr->pass_op, 103, 3)                                                                  \
    FIELD(instr->complex, 106, 5)                                                                  \
    FIELD(instr->pass, 111, 5)                                                                     \
    FIELD(mode, 116, 4)                                                                            \
    FIELD(instr->target, 120, 8)

#define PACK(member, first, width)                                                                 \
    halves[(first) / 64] |= ((uint64_t)(member)&low_bits(width)) << (first) % 64;
#define UNPACK(member, first, width)                                                               \
    (member) = (unsigned)(halves[(first) / 64] >> (first) % 64) & (BIT(width) - 1);

enum {
    MODE_PLAIN = 0,
    MODE_MEMORY_STORE = 12,
    MODE_BRANCH = 13,
    UNKNOWN_OPERANDS = 0xf00, /* a bit for each code */
};

const gp_instr gp_empty_instr = {
    .load_address = GP_PLAIN_LOAD,
    .add = {{.a = GP_NONE, .b = GP_NONE}, {.a = GP_NONE, .b = GP_NONE}},
    .mul = {{.a = GP_NONE, .b = GP_NONE}, {.a = GP_NONE, .b = GP_NONE}},
    .pass_op = GP_PASS_MOVE,
    .pass = GP_NONE,
    .complex = GP_NONE,
    .stored = {GP_UNIT_NONE, GP_UNIT_NONE, GP_UNIT_NONE, GP_UNIT_NONE},
};

const char *gp_add_op_name(gp_add_op op)
{
    static const char *const names[8] = {
        [GP_ADD] = "add", [GP_FLOOR] = "floor", [GP_SIGN] = "sign", [GP_GE] = "ge",
        [GP_LT] = "lt",   [GP_MIN] = "min",     [GP_MAX] = "max",
    };
    return names[op];
}

const char *gp_mul_op_name(gp_mul_op op)
{
    static const char *const names[8] = {
        [GP_MUL] = "mul",
        [GP_COMPLEX1] = "complex1",
        [GP_COMPLEX2] = "complex2",
        [GP_SELECT] = "select",
    };
    return names[op];
}

const char *gp_pass_op_name(gp_pass_op op)
{
    static const char *const names[8] = {
        [GP_PASS_MOVE] = "move",
        [GP_PREEXP2] = "preexp2",
        [GP_POSTLOG2] = "postlog2",
        [GP_CLAMP] = "clamp",
    };
    return names[op];
}

const char *gp_complex_op_name(gp_complex_op op)
{
    static const char *const names[16] = {
        [GP_COMPLEX_IDLE] = "idle",
        [GP_EXP2] = "exp2",
        [GP_LOG2] = "log2",
        [GP_RSQRT] = "rsqrt",
        [GP_RCP] = "rcp",
        [GP_COMPLEX_MOVE] = "move",
        [GP_SET_ADDRESS0] = "set_a0",
        [GP_SET_ADDRESS0 + 1] = "set_a1",
        [GP_SET_ADDRESS0 + 2] = "set_a2",
        [GP_SET_ADDRESS0 + 3] = "set_a3",
    };
    return names[op];
}

const char *gp_unit_name(gp_unit unit)
{
    static const char *const names[8] = {
        [GP_UNIT_ADD0] = "add0", [GP_UNIT_ADD1] = "add1", [GP_UNIT_MUL0] = "mul0",
        [GP_UNIT_MUL1] = "mul1", [GP_UNIT_PASS] = "pass", [GP_UNIT_COMPLEX] = "complex",
        [GP_UNIT_NONE] = "none",
    };
    return names[unit];
}

const char *gp_unproven_name(gp_unproven feature)
{
    static const char *const names[GP_UNPROVEN_COUNT] = {
        [GP_UNPROVEN_INDEXED_LOAD] = "indexed load",
        [GP_UNPROVEN_MEMORY_STORE] = "memory store",
        [GP_UNPROVEN_ADDRESS_REGISTER] = "address register",
    };
    return names[feature];
}

static bool stores_to_memory(const gp_instr *instr)
{
    return instr->store[0].to_memory || instr->store[1].to_memory;
}

uint32_t gp_unproven_features(const gp_instr *instr)
{
    uint32_t features = 0;
    if (instr->load_address != GP_PLAIN_LOAD)
        features |= BIT(GP_UNPROVEN_INDEXED_LOAD);
    if (stores_to_memory(instr))
        features |= BIT(GP_UNPROVEN_MEMORY_STORE);
    if (instr->complex_op >= GP_SET_ADDRESS0)
        features |= BIT(GP_UNPROVEN_ADDRESS_REGISTER);
    return features;
}

/* As operand B, the code of the complex unit's result means the identity. */
static uint32_t operand_b_bit(gp_operand b)
{
    return b == GP_IDENTITY ? 0 : BIT(b);
}

uint32_t gp_operands_read(const gp_instr *instr)
{
    uint32_t read = BIT(instr->pass);
    if (instr->complex_op != GP_COMPLEX_IDLE)
        read |= BIT(instr->complex);

    bool adders_are_unary = instr->add_op == GP_FLOOR || instr->add_op == GP_SIGN;
    for (unsigned i = 0; i < 2; i++) {
        const gp_adder *adder = &instr->add[i];
        if (adder->a != GP_NONE)
            read |= BIT(adder->a) | (adders_are_unary ? 0 : operand_b_bit(adder->b));
        if (instr->mul[i].a != GP_NONE)
            read |= BIT(instr->mul[i].a) | operand_b_bit(instr->mul[i].b);
    }
    return read & ~BIT(GP_NONE);
}

static unsigned mode_of(const gp_instr *instr)
{
    if (instr->branches)
        return MODE_BRANCH;
    return stores_to_memory(instr) ? MODE_MEMORY_STORE : MODE_PLAIN;
}

void gp_encode(const gp_instr *instr, uint32_t words[GP_INSTR_WORDS])
{
    unsigned port1_low = instr->port1_row;
    unsigned port1_high = instr->port1_row >> 1;
    bool target_is_low = instr->branches && instr->target < 256;
    unsigned mode = mode_of(instr);

    uint64_t halves[2] = {0, 0};
    LAYOUT(PACK)
    for (unsigned i = 0; i < GP_INSTR_WORDS; i++)
        words[i] = (uint32_t)(halves[i / 2] >> 32 * (i % 2));
}

static const char *find_unknown_code(const gp_instr *instr)
{
    if (!gp_add_op_name(instr->add_op))
        return "unknown adder operation";
    if (!gp_mul_op_name(instr->mul_op))
        return "unknown multiplier operation";
    if (!gp_pass_op_name(instr->pass_op))
        return "unknown pass operation";
    if (!gp_complex_op_name(instr->complex_op))
        return "unknown complex operation";
    if (gp_operands_read(instr) & UNKNOWN_OPERANDS)
        return "unknown operand";
    if (instr->load_address == 0 || (instr->load_address > 3 && instr->load_address < 7))
        return "unknown load mode";
    for (unsigned lane = 0; lane < 4; lane++) {
        if (!gp_unit_name(instr->stored[lane]))
            return "store from an unknown unit";
    }
    return NULL;
}

const char *gp_decode(const uint32_t words[GP_INSTR_WORDS], gp_instr *instr)
{
    const uint64_t halves[2] = {words[0] | (uint64_t)words[1] << 32,
                                words[2] | (uint64_t)words[3] << 32};
    unsigned port1_low;
    unsigned port1_high;
    bool target_is_low;
    unsigned mode;
    LAYOUT(UNPACK)
    instr->port1_row = port1_low | port1_high << 1;
    if (instr->branches && !target_is_low)
        instr->target += 256;

    if (instr->branches && stores_to_memory(instr))
        return "a branch together with a memory store";
    if (mode != mode_of(instr))
        return "unknown mode";
    return find_unknown_code(instr);
}
