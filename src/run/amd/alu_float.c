/* Float arithmetic. It is done in doubles, and rounded once to the result's type. The functions
 * that the hardware only approximates are as exact as the host's. */
#include "base/number.h"
#include "run/amd/alu.h"

#include <float.h>
#include <math.h>

#define TURN 6.283185307179586476925

static double smallest_normal(unsigned bits)
{
    if (bits == 32)
        return FLT_MIN;
    return bits == 64 ? DBL_MIN : 0x1p-14;
}

static bool is_denormal(double value, unsigned bits)
{
    return value != 0 && fabs(value) < smallest_normal(bits);
}

static double flushed(const gcn_alu *alu, double value, unsigned bits)
{
    uint32_t keeps = bits == 32 ? GCN_MODE_SINGLE_DENORMALS : GCN_MODE_OTHER_DENORMALS;
    return !(alu->mode & keeps) && is_denormal(value, bits) ? copysign(0, value) : value;
}

static double from_bits(uint64_t value, unsigned bits)
{
    if (bits == 32)
        return float_from_bits((uint32_t)value);
    return bits == 64 ? double_from_bits(value) : half_from_bits((uint16_t)value);
}

static uint64_t to_bits(double value, unsigned bits)
{
    if (bits == 32)
        return float_to_bits((float)value);
    return bits == 64 ? double_to_bits(value) : half_to_bits(value);
}

static double rounded(const gcn_alu *alu, double value)
{
    unsigned bits = alu->result.bits;
    return flushed(alu, from_bits(to_bits(value, bits), bits), bits);
}

/* NaN gives `low`. */
static double clamped(double value, double low, double high)
{
    return value > low ? MIN(value, high) : low;
}

/* These two take -0 as less than 0, and a number before a NaN. */
static double minimum(double a, double b)
{
    return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

static double maximum(double a, double b)
{
    return isnan(b) || a > b || (a == b && !signbit(a)) ? a : b;
}

static double median(double a, double b, double c)
{
    if (isnan(a) || isnan(b) || isnan(c))
        return minimum(minimum(a, b), c);
    return maximum(minimum(a, b), minimum(maximum(a, b), c));
}

static double fused(const gcn_alu *alu, double a, double b, double c)
{
    return alu->result.bits == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
}

static double fraction(const gcn_alu *alu, double value)
{
    double part = rounded(alu, value - floor(value));
    return part == 1 ? from_bits(to_bits(1, alu->result.bits) - 1, alu->result.bits) : part;
}

/* Exact at the quarter turns. */
static double sine(const gcn_alu *alu, double turns, bool is_cosine)
{
    if (alu->limits_angles && isfinite(turns) && fabs(turns) > 256)
        return is_cosine;
    double rest = turns == 0 ? turns : turns - rint(turns);
    if (is_cosine)
        return sin(TURN * (0.25 - fabs(rest)));
    return sin(TURN * (fabs(rest) > 0.25 ? copysign(0.5, rest) - rest : rest));
}

static int exponent_of(double value)
{
    int exponent = 0;
    if (isfinite(value))
        (void)frexp(value, &exponent);
    return exponent;
}

static double mantissa_of(double value)
{
    return ldexp(value, -exponent_of(value));
}

/* Moves one operand of a division, or both, away from where Newton's steps would meet denormals.
 * `rescales` says that the quotient changes, so that v_div_fmas must move it back. */
static double scale_for_division(unsigned bits, const double in[3], bool *rescales)
{
    double value = in[0];
    double divisor = in[1];
    double dividend = in[2];
    int step = bits == 32 ? 64 : 128;
    *rescales = false;
    if (divisor == 0 || dividend == 0)
        return NAN;

    if (exponent_of(dividend) - exponent_of(divisor) >= (bits == 32 ? 96 : 768)) {
        *rescales = true;
        return value == divisor ? ldexp(value, step) : value;
    }
    if (is_denormal(divisor, bits))
        return ldexp(value, step);

    /* Where both the reciprocal and the quotient are denormal, the manual's pseudocode raises the
     * divisor. LLVM's sequence is correctly rounded only if it is lowered. */
    *rescales = fabs(dividend / divisor) < smallest_normal(bits);
    if (is_denormal(1 / divisor, bits))
        return !*rescales || value == divisor ? ldexp(value, -step) : value;
    if (*rescales)
        return value == dividend ? ldexp(value, step) : value;
    bool is_tiny = fabs(dividend) < ldexp(smallest_normal(bits), bits == 32 ? 23 : 53);
    return is_tiny ? ldexp(value, step) : value;
}

static double finish_division(const gcn_alu *alu, const double in[3], bool rescales)
{
    if (!rescales)
        return fused(alu, in[0], in[1], in[2]);
    int step = (alu->result.bits == 32 ? 64 : 128) * (fabs(in[2]) >= 1 ? 1 : -1);
    double sum = fma(in[0], in[1], in[2]);

    /* The hardware rounds once, so what the sum lost decides a tie between two denormals. */
    double lost = fma(in[0], in[1], in[2] - sum);
    double moved = fabs(sum - ldexp(ldexp(sum, step), -step));
    if (lost != 0 && step < 0 && moved == ldexp(DBL_TRUE_MIN, -step - 1))
        sum = nextafter(sum, copysign(INFINITY, lost));
    return ldexp(sum, step);
}

static double fix_division(unsigned bits, double quotient, double divisor, double dividend)
{
    if (divisor == 0 || dividend == 0 || !isfinite(divisor) || !isfinite(dividend))
        return dividend / divisor;
    if (exponent_of(dividend) - exponent_of(divisor) < (bits == 64 ? -1075 : -150))
        quotient = 0;
    else if (isnan(quotient))
        quotient = INFINITY;
    return copysign(quotient, signbit(divisor) ? -dividend : dividend);
}

/* `part` picks from s, t, twice the major axis, and the face. */
static double cube(unsigned part, double x, double y, double z)
{
    if (fabs(z) >= fabs(x) && fabs(z) >= fabs(y))
        return (double[]){z < 0 ? -x : x, -y, 2 * z, 4 + (z < 0)}[part];
    if (fabs(y) >= fabs(x))
        return (double[]){x, y < 0 ? -z : z, 2 * y, 2 + (y < 0)}[part];
    return (double[]){x < 0 ? z : -z, -y, 2 * x, x < 0}[part];
}

static double float_result(const gcn_alu *alu, const double in[3], bool *flag)
{
    double a = in[0];
    double b = in[1];
    double c = in[2];
    double last = alu->source_count == 3 ? c : b;
    if ((alu->opcode->flags & GCN_ZERO_WINS) && (a == 0 || b == 0))
        a = b = 0;

    switch (alu->opcode->operation) {
    case GCN_FADD:
        return a + b;
    case GCN_FSUB:
        return a - b;
    case GCN_FMUL:
        return a * b;
    case GCN_MAD:
        return rounded(alu, a * b) + c;
    case GCN_FMA:
        return fused(alu, a, b, c);
    case GCN_FMIN:
        return minimum(minimum(a, b), last);
    case GCN_FMAX:
        return maximum(maximum(a, b), last);
    case GCN_FMEDIAN:
        return median(a, b, c);
    case GCN_TRUNC:
        return trunc(a);
    case GCN_CEIL:
        return ceil(a);
    case GCN_FLOOR:
        return floor(a);
    case GCN_ROUND:
        return rint(a);
    case GCN_FRACT:
        return fraction(alu, a);
    case GCN_RCP:
        return 1 / a;
    case GCN_RSQ:
        return 1 / sqrt(a);
    case GCN_SQRT:
        return sqrt(a);
    case GCN_EXP2:
        return exp2(a);
    case GCN_LOG2:
        return log2(a);
    case GCN_SIN:
        return sine(alu, a, false);
    case GCN_COS:
        return sine(alu, a, true);
    case GCN_LDEXP:
        return ldexp(a, (int)b);
    case GCN_MANTISSA:
        return mantissa_of(a);
    case GCN_DIV_SCALE:
        return scale_for_division(alu->result.bits, in, flag);
    case GCN_DIV_FMAS:
        return finish_division(alu, in, *flag);
    case GCN_DIV_FIXUP:
        return fix_division(alu->result.bits, a, b, c);
    case GCN_CUBE:
        return cube(alu->opcode->detail, a, b, c);
    case GCN_FROM_BYTE:
        return (uint32_t)a >> 8 * alu->opcode->detail & 0xff;
    default:
        return a;
    }
}

static uint64_t to_integer(gcn_type type, double value)
{
    double high = (double)low_bits(type.bits - (unsigned)type.is_signed);
    return isnan(value) ? 0
                        : (uint64_t)(int64_t)clamped(value, type.is_signed ? -high - 1 : 0, high);
}

static uint64_t half_toward_zero(double value)
{
    uint16_t bits = half_to_bits(value);
    return fabs((double)half_from_bits(bits)) > fabs(value) ? bits - 1U : bits;
}

static uint64_t normalized(double value, bool is_signed)
{
    double scaled = is_signed ? MAX(value, -1) * INT16_MAX : value * UINT16_MAX;
    return isnan(value) ? 0 : to_integer((gcn_type){16, is_signed, false}, rint(scaled)) & 0xffff;
}

/* The bit of v_cmp_class's mask that a value answers to. */
static unsigned class_of(uint64_t raw, unsigned bits)
{
    double value = from_bits(raw, bits);
    if (isnan(value))
        return raw >> (lowest_bit(to_bits(INFINITY, bits)) - 1) & 1;
    unsigned size =
        (unsigned)(value != 0) + (fabs(value) >= smallest_normal(bits)) + (isinf(value) != 0);
    return signbit(value) ? 5 - size : 6 + size;
}

static unsigned outcome_of(double a, double b)
{
    if (isunordered(a, b))
        return GCN_UNORDERED;
    if (a == b)
        return GCN_EQ;
    return a < b ? GCN_LT : GCN_GT;
}

static uint64_t integer_result(const gcn_alu *alu, const uint64_t raw[3], double a, double b)
{
    unsigned detail = alu->opcode->detail;
    switch (alu->opcode->operation) {
    case GCN_COMPARE:
        return (outcome_of(a, b) & detail) != 0;
    case GCN_CLASS:
        return raw[1] >> class_of(raw[0], alu->sources[0].bits) & 1;
    case GCN_EXPONENT:
        return (uint64_t)exponent_of(a);
    case GCN_TO_FLOOR:
        return to_integer(alu->result, floor(a + 0.5 * detail));
    case GCN_PACK_HALVES:
        return half_toward_zero(a) | half_toward_zero(b) << 16;
    case GCN_PACK_UNORM:
        return normalized(a, false) | normalized(b, false) << 16;
    case GCN_PACK_SNORM:
        return normalized(a, true) | normalized(b, true) << 16;
    default:
        return to_integer(alu->result, a);
    }
}

uint64_t gcn_evaluate_float(const gcn_alu *alu, const uint64_t sources[3], bool *flag)
{
    static const double output_factors[4] = {1, 2, 4, 0.5};
    double in[3] = {0};
    for (unsigned i = 0; i < alu->source_count; i++) {
        gcn_type type = alu->sources[i];
        in[i] = type.is_float ? flushed(alu, from_bits(sources[i], type.bits), type.bits)
                              : (double)(int64_t)sources[i];
    }
    if (!alu->result.is_float)
        return integer_result(alu, sources, in[0], in[1]);

    double value = rounded(alu, float_result(alu, in, flag));
    if (alu->omod)
        value = rounded(alu, value * output_factors[alu->omod]);
    return to_bits(alu->clamps ? clamped(value, 0, 1) : value, alu->result.bits);
}
