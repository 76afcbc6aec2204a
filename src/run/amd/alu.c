/* Integer arithmetic. It is done in 64 bits, so that a carry is what does not fit the result. */
#include "run/amd/alu.h"

gcn_type gcn_type_of(char letter)
{
    static const gcn_type types['z'] = {
        ['m'] = {1, false, false},  ['b'] = {8, false, false},  ['w'] = {16, false, false},
        ['x'] = {24, false, false}, ['u'] = {32, false, false}, ['U'] = {64, false, false},
        ['c'] = {8, true, false},   ['s'] = {16, true, false},  ['y'] = {24, true, false},
        ['i'] = {32, true, false},  ['I'] = {64, true, false},  ['h'] = {16, false, true},
        ['f'] = {32, false, true},  ['d'] = {64, false, true},
    };
    return types[(unsigned char)letter];
}

gcn_alu gcn_prepare_alu(gcn_generation generation, const gcn_instr *instr, uint32_t mode)
{
    const gcn_opcode *opcode = instr->opcode;
    gcn_alu alu = {opcode,
                   gcn_type_of(opcode->types[0]),
                   .mode = mode,
                   .limits_angles = generation == GCN_GFX8,
                   .omod = instr->omod,
                   .clamps = instr->clamps};
    for (; opcode->types[1 + alu.source_count]; alu.source_count++)
        alu.sources[alu.source_count] = gcn_type_of(opcode->types[1 + alu.source_count]);
    if (opcode->operation == GCN_MAD)
        alu.mode = 0; /* it never keeps denormals */
    return alu;
}

static uint64_t extend(gcn_type type, uint64_t bits)
{
    return type.is_signed ? (uint64_t)gcn_signed(bits, type.bits) : bits & low_bits(type.bits);
}

static uint64_t whole_quads(uint64_t lanes)
{
    lanes |= lanes >> 1;
    lanes |= lanes >> 2;
    return (lanes & UINT64_C(0x1111111111111111)) * 15;
}

static uint64_t logic(gcn_operation operation, uint64_t a, uint64_t b, uint64_t c)
{
    switch (operation) {
    case GCN_SELECT:
        return c ? b : a;
    case GCN_AND:
        return a & b;
    case GCN_OR:
        return a | b | c;
    case GCN_XOR:
        return a ^ b ^ c;
    case GCN_ANDN2:
        return a & ~b;
    case GCN_ORN2:
        return a | ~b;
    case GCN_NAND:
        return ~(a & b);
    case GCN_NOR:
        return ~(a | b);
    case GCN_XNOR:
        return ~(a ^ b);
    case GCN_NOT:
        return ~a;
    case GCN_AND_OR:
        return (a & b) | c;
    case GCN_BFI:
        return (a & b) | (~a & c);
    case GCN_WQM:
        return whole_quads(a);
    default:
        return a;
    }
}

static bool is_less(const gcn_alu *alu, uint64_t a, uint64_t b)
{
    return alu->sources[0].is_signed ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t least(const gcn_alu *alu, uint64_t a, uint64_t b)
{
    return is_less(alu, a, b) ? a : b;
}

static uint64_t greatest(const gcn_alu *alu, uint64_t a, uint64_t b)
{
    return is_less(alu, b, a) ? a : b;
}

static uint64_t saturated(gcn_type type, uint64_t value)
{
    int64_t high = (int64_t)low_bits(type.bits - (unsigned)type.is_signed);
    int64_t low = type.is_signed ? -high - 1 : 0;
    return (uint64_t)MAX(low, MIN((int64_t)value, high));
}

static uint64_t distance(const gcn_alu *alu, uint64_t a, uint64_t b)
{
    if (!alu->result.is_signed)
        return greatest(alu, a, b) - least(alu, a, b);
    int64_t difference = gcn_signed(a - b, alu->result.bits);
    return (uint64_t)(difference < 0 ? -difference : difference);
}

static uint64_t arithmetic(const gcn_alu *alu, uint64_t a, uint64_t b, uint64_t c)
{
    uint64_t last = alu->source_count == 3 ? c : b;
    switch (alu->opcode->operation) {
    case GCN_ADD:
        return a + b + c;
    case GCN_SUB:
        return a - b - c;
    case GCN_MUL:
        return a * b + c;
    case GCN_MUL_HI:
        return a * b >> 32;
    case GCN_MIN:
        return least(alu, least(alu, a, b), last);
    case GCN_MAX:
        return greatest(alu, greatest(alu, a, b), last);
    case GCN_MEDIAN:
        return greatest(alu, least(alu, a, b), least(alu, greatest(alu, a, b), c));
    case GCN_ABS_DIFF:
        return distance(alu, a, b) + c;
    case GCN_SCALE_ADD:
        return (a << alu->opcode->detail) + b;
    case GCN_XOR_ADD:
        return (a ^ b) + c;
    case GCN_EXCHANGE_IF:
        return a == c ? b : a;
    case GCN_INCREMENT:
        return a >= b ? 0 : a + 1;
    case GCN_DECREMENT:
        return a == 0 || a > b ? b : a - 1;
    default:
        return b;
    }
}

static bool carry_of(const gcn_alu *alu, const uint64_t sources[3], uint64_t result)
{
    if (alu->opcode->operation == GCN_MIN)
        return is_less(alu, sources[0], sources[1]);
    if (alu->opcode->operation == GCN_MAX)
        return is_less(alu, sources[1], sources[0]);
    if (alu->result.bits < 64)
        return result != extend(alu->result, result);

    /* Bit 64 of a product and a sum. */
    bool carry = result < sources[2];
    return alu->result.is_signed ? carry ^ ((sources[0] * sources[1] ^ sources[2]) >> 63) : carry;
}

static uint64_t shift_right(gcn_type type, uint64_t value, unsigned count)
{
    return type.is_signed && value >> 63 ? ~(~value >> count) : value >> count;
}

static uint64_t extract(gcn_type type, uint64_t value, unsigned offset, unsigned width)
{
    if (width == 0)
        return 0;
    return extend((gcn_type){(uint8_t)MIN(width, 64), type.is_signed, false},
                  shift_right(type, value, offset));
}

static uint64_t permute_bytes(uint64_t bytes, uint64_t selectors)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++) {
        unsigned selector = selectors >> 8 * i & 0xff;
        uint64_t byte = selector == 12 ? 0 : 0xff;
        if (selector < 8)
            byte = bytes >> 8 * selector & 0xff;
        else if (selector < 12)
            byte *= bytes >> (16 * (selector - 8) + 15) & 1;
        result |= byte << 8 * i;
    }
    return result;
}

static uint64_t reverse(uint64_t value, unsigned bits)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < bits; i++)
        result = result << 1 | (value >> i & 1);
    return result;
}

static uint64_t first_one(uint64_t value)
{
    return value ? lowest_bit(value) : UINT64_MAX;
}

/* The bits at the top that are 0, or for a signed type, that equal the sign. */
static uint64_t count_leading(gcn_type type, uint64_t value)
{
    if (type.is_signed && value >> 63)
        value = ~value;
    return value ? type.bits - 1U - highest_bit(value) : UINT64_MAX;
}

static uint64_t bit_fields(const gcn_alu *alu, uint64_t a, uint64_t b, uint64_t c, unsigned lane)
{
    gcn_type type = alu->sources[0];
    gcn_type half = {16, type.is_signed, false};
    unsigned detail = alu->opcode->detail;
    unsigned top = alu->result.bits - 1U;
    unsigned shift = (unsigned)b & top;
    switch (alu->opcode->operation) {
    case GCN_SHL:
        return (a << shift) + c;
    case GCN_SHR:
        return shift_right(alu->result, a, shift);
    case GCN_SHL_OR:
        return a << shift | c;
    case GCN_ADD_SHL:
        return (a + b) << (c & top);
    case GCN_BFM:
        return low_bits((unsigned)a & top) << shift;
    case GCN_BFE:
        return extract(type, a, shift, (unsigned)c & top);
    case GCN_BFE_PACKED:
        return extract(type, a, shift, b >> 16 & 0x7f);
    case GCN_ALIGN:
        return (a << 32 | b) >> (c * detail & top);
    case GCN_PERMUTE:
        return permute_bytes(a << 32 | b, c);
    case GCN_REVERSE:
        return reverse(a, type.bits);
    case GCN_COUNT:
        return count_bits(a) + b;
    case GCN_COUNT_ZEROS:
        return type.bits - count_bits(a);
    case GCN_COUNT_BELOW:
        return count_bits(a << detail & low_bits(lane)) + b;
    case GCN_FIRST_ONE:
        return first_one(a);
    case GCN_FIRST_ZERO:
        return first_one(extend(type, ~a));
    case GCN_LEADING:
        return count_leading(type, a);
    case GCN_SET_BIT:
        return (b & ~(UINT64_C(1) << (a & top))) | (uint64_t)detail << (a & top);
    case GCN_TEST_BIT:
        return (a >> (b % type.bits) & 1) == detail;
    case GCN_PACK:
        return (a >> 16 * (detail & 1) & 0xffff) | b >> 8 * (detail & 2) << 16;
    default:
        return (saturated(half, a) & 0xffff) | saturated(half, b) << 16;
    }
}

static uint64_t compare(const gcn_alu *alu, uint64_t a, uint64_t b)
{
    unsigned unequal = is_less(alu, a, b) ? GCN_LT : GCN_GT;
    return (alu->opcode->detail & (a == b ? GCN_EQ : unequal)) != 0;
}

uint64_t gcn_evaluate(const gcn_alu *alu, gcn_lane *lane)
{
    gcn_operation operation = alu->opcode->operation;
    bool is_reversed = alu->opcode->flags & GCN_REVERSED;
    uint64_t in[3] = {0};
    for (unsigned i = 0; i < alu->source_count; i++)
        in[i < 2 ? i ^ is_reversed : i] = extend(alu->sources[i], lane->sources[i]);

    uint64_t result;
    if (operation < GCN_ADD) {
        result = logic(operation, in[0], in[1], in[2]);
    } else if (operation < GCN_SHL) {
        result = arithmetic(alu, in[0], in[1], in[2]);
        lane->flag = carry_of(alu, in, result);
        if (alu->clamps && alu->result.bits < 64)
            result = saturated(alu->result, result);
    } else if (operation < GCN_COMPARE) {
        result = bit_fields(alu, in[0], in[1], in[2], lane->number);
    } else if (operation == GCN_COMPARE && !alu->sources[0].is_float) {
        result = compare(alu, in[0], in[1]);
    } else {
        result = gcn_evaluate_float(alu, in, &lane->flag);
    }
    return result & low_bits(alu->result.bits);
}

/* A few trials could miss a value that changes the outcome of a comparison, or of floats. */
static bool yields_to_trials(gcn_operation operation)
{
    bool orders = operation >= GCN_MIN && operation <= GCN_ABS_DIFF;
    return operation < GCN_PACK_CLAMPED && !orders;
}

/* Tries each source with its unknown bits all clear and all set, and then in turns. */
uint64_t gcn_unknown_result(const gcn_alu *alu, gcn_lane lane, const uint64_t unknown[3])
{
    static const uint64_t fills[] = {UINT64_MAX, UINT64_C(0x5555555555555555)};
    if (!yields_to_trials(alu->opcode->operation))
        return UINT64_MAX;

    uint64_t result = gcn_evaluate(alu, &lane);
    uint64_t changed = 0;
    for (unsigned choice = 0; choice < 8 * COUNT_OF(fills); choice++) {
        gcn_lane trial = lane;
        for (unsigned i = 0; i < 3; i++) {
            uint64_t fill = choice & BIT(i) ? fills[choice / 8] : ~fills[choice / 8];
            trial.sources[i] = (lane.sources[i] & ~unknown[i]) | (fill & unknown[i]);
        }
        changed |= gcn_evaluate(alu, &trial) ^ result;
    }
    return changed;
}
