/* The values of arithmetic opcodes, for the folder and the interpreter alike.
 *
 * Floats are computed as doubles and rounded once to their own width. For sums, products,
 * quotients and roots of narrower floats, that is the correctly rounded result. */
#include "base/number.h"
#include "base/portable_math.h"
#include "ir/opcode.h"

#include <math.h>

double ir_decode_float(ir_kind kind, uint64_t bits)
{
    if (kind == IR_F32)
        return float_from_bits((uint32_t)bits);
    return kind == IR_F64 ? double_from_bits(bits) : half_from_bits((uint16_t)bits);
}

uint64_t ir_encode_float(ir_kind kind, double value)
{
    /* Hosts disagree on the sign and payload of a NaN. */
    if (isnan(value))
        value = double_from_bits(UINT64_C(0x7ff8000000000000));

    if (kind == IR_F32)
        return float_to_bits((float)value);
    return kind == IR_F64 ? double_to_bits(value) : half_to_bits(value);
}

static int64_t sign_extend(uint64_t value, unsigned bits)
{
    if (bits == 0)
        return 0;
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return (int64_t)(((value & low_bits(bits)) ^ sign) - sign);
}

int64_t ir_decode_signed(ir_kind kind, uint64_t bits)
{
    return sign_extend(bits, ir_kind_bits(kind));
}

static double rounded(double value, unsigned bits)
{
    if (bits == 32)
        return (float)value;
    return bits == 64 ? value : half_from_bits(half_to_bits(value));
}

/* Unlike rint(), this does not follow the rounding mode. */
static double round_to_even(double value)
{
    return isfinite(value) ? copysign(value - remainder(value, 1), value) : value;
}

/* Ignores a NaN, and takes -0 to be below 0, so that the order of operands never matters. */
static double lesser(double a, double b)
{
    if (a == b)
        return signbit(a) ? a : b;
    return a < b || isnan(b) ? a : b;
}

static double floored_modulo(double a, double b, unsigned bits)
{
    return a - rounded(b * floor(rounded(a / b, bits)), bits);
}

static double fused_multiply_add(double a, double b, double c, unsigned bits)
{
    return bits == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
}

static double blend(double from, double to, double weight, unsigned bits)
{
    return rounded(from * rounded(1 - weight, bits), bits) + rounded(to * weight, bits);
}

/* As on GPUs, a 32-bit result that would be subnormal is zero. */
static double scaled_by_power(double value, int exponent, unsigned bits)
{
    double scaled = ldexp(value, exponent);
    return bits == 32 && fabs(scaled) < 0x1p-126 ? copysign(0, value) : scaled;
}

static double significand_of(double value)
{
    int exponent;
    return frexp(value, &exponent);
}

static int exponent_of(double value)
{
    int exponent = 0;
    if (isfinite(value))
        (void)frexp(value, &exponent);
    return exponent;
}

static uint64_t reverse_bits(uint64_t value, unsigned bits)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < bits; i++)
        reversed = reversed << 1 | (value >> i & 1);
    return reversed;
}

static uint64_t find_highest_bit(uint64_t value)
{
    return value == 0 ? UINT64_MAX : highest_bit(value);
}

static uint64_t field_mask(uint64_t width)
{
    return low_bits((unsigned)MIN(width, 64));
}

static uint64_t insert_field(uint64_t base, uint64_t field, uint64_t offset, uint64_t width)
{
    uint64_t mask = field_mask(width) << offset;
    return (base & ~mask) | (field << offset & mask);
}

/* Conversions to integers saturate, and NaN gives 0, as on GPUs. */
static uint64_t to_signed(double value, unsigned bits)
{
    double limit = (double)(UINT64_C(1) << (bits - 1));
    if (isnan(value))
        return 0;
    if (value >= limit)
        return low_bits(bits - 1);
    return (uint64_t)(int64_t)MAX(value, -limit);
}

static uint64_t to_unsigned(double value, unsigned bits)
{
    if (isnan(value) || value <= 0)
        return 0;
    return value >= 2 * (double)(UINT64_C(1) << (bits - 1)) ? UINT64_MAX : (uint64_t)value;
}

/* The names in the table's expressions. Only those that an opcode uses are decoded. */
#define a ir_decode_float(source_kinds[0], sources[0])
#define b ir_decode_float(source_kinds[1], sources[1])
#define c ir_decode_float(source_kinds[2], sources[2])
#define x sources[0]
#define y sources[1]
#define z sources[2]
#define w sources[3]
#define sx ir_decode_signed(source_kinds[0], sources[0])
#define sy ir_decode_signed(source_kinds[1], sources[1])

#define GIVES_FLOAT(signature) ((signature)[0] == 'f' || (signature)[0] == 'g')

uint64_t ir_evaluate(ir_op op, ir_kind kind, const ir_kind source_kinds[IR_MAX_OPERANDS],
                     const uint64_t sources[IR_MAX_OPERANDS])
{
    unsigned bits = ir_kind_bits(source_kinds[0]);

    switch (op) {
#define OTHER(name, signature, payload, properties)
#define ARITHMETIC(name, signature, properties, value)                                             \
    case OP_##name:                                                                                \
        if (GIVES_FLOAT(signature) && !ir_op_has(op, IR_OP_RAW))                                   \
            return ir_encode_float(kind, (double)(value));                                         \
        return (uint64_t)(value)&low_bits(ir_kind_bits(kind));
#include "ir/opcodes.def"
    default:
        assert(ir_op_has(op, IR_OP_LANEWISE));
        return 0;
    }
}

uint64_t ir_evaluate_dot(ir_kind kind, unsigned lanes, const uint64_t *left, const uint64_t *right)
{
    unsigned bits = ir_kind_bits(kind);
    double sum = -0.0;
    for (unsigned i = 0; i < lanes; i++) {
        double product = ir_decode_float(kind, left[i]) * ir_decode_float(kind, right[i]);
        sum = rounded(sum + rounded(product, bits), bits);
    }
    return ir_encode_float(kind, sum);
}
