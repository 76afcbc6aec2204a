/* Float arithmetic of every width, with denormals kept. */
#include "kernel.h"

/* Adding 0 hides which zero a minimum takes. */
#define COMMON(T, INPUT, suffix)                                                                   \
    T a = INPUT(0), b = INPUT(1), c = INPUT(2);                                                    \
    PUT_FLOAT(a + b);                                                                              \
    PUT_FLOAT(a - b);                                                                              \
    PUT_FLOAT(a *b);                                                                               \
    PUT_FLOAT(a / b);                                                                              \
    PUT_FLOAT((T)1 / c);                                                                           \
    PUT_FLOAT(-a *__builtin_elementwise_abs(c));                                                   \
    PUT_FLOAT((T)0.5 - c);                                                                         \
    PUT_FLOAT(c *(T)3.25);                                                                         \
    PUT_FLOAT(__builtin_elementwise_sqrt(a));                                                      \
    PUT_FLOAT(__builtin_elementwise_copysign(a, b));                                               \
    PUT_FLOAT(__builtin_elementwise_min(a, b) + (T)0);                                             \
    PUT_FLOAT(__builtin_elementwise_max(a, b) + (T)0);                                             \
    PUT_FLOAT(__builtin_elementwise_min(__builtin_elementwise_min(a, c), -b) + (T)0);              \
    PUT_FLOAT(__builtin_elementwise_max(__builtin_elementwise_max(a, c), -b) + (T)0);              \
    PUT_FLOAT(__builtin_elementwise_min(__builtin_elementwise_max(b + c, (T)0), (T)1) + (T)0);     \
    PUT_FLOAT(__builtin_elementwise_min(__builtin_elementwise_max(a + c, (T)2), (T)4));            \
    PUT_FLOAT(__builtin_elementwise_floor(a));                                                     \
    PUT_FLOAT(__builtin_elementwise_ceil(a));                                                      \
    PUT_FLOAT(__builtin_elementwise_trunc(a));                                                     \
    PUT_FLOAT(__builtin_elementwise_rint(a));                                                      \
    PUT_FLOAT(__builtin_elementwise_round(a));                                                     \
    PUT_FLOAT((T)__builtin_ldexp##suffix(a, (int)(char)INTEGER(0)));                               \
    int exponent;                                                                                  \
    T mantissa = __builtin_frexp##suffix(a, &exponent);                                            \
    PUT_FLOAT(mantissa);                                                                           \
    PUT(__builtin_isfinite(a) ? exponent : 0);                                                     \
    PUT(a < b);                                                                                    \
    PUT(a <= c);                                                                                   \
    PUT(b > c);                                                                                    \
    PUT(-b >= c);                                                                                  \
    PUT(a == b);                                                                                   \
    PUT(a != c);                                                                                   \
    PUT(!(b < c));                                                                                 \
    PUT(!(a <= b));                                                                                \
    PUT(!(a > c));                                                                                 \
    PUT(!(-a >= b));                                                                               \
    PUT(__builtin_islessgreater(b, c));                                                            \
    PUT(!__builtin_islessgreater(a, -c));                                                          \
    PUT(__builtin_isunordered(a, b));                                                              \
    PUT(!__builtin_isunordered(b, c));                                                             \
    PUT(__builtin_isfpclass(a, 0x0a8));                                                            \
    PUT(__builtin_isfpclass(a, 0x132));                                                            \
    PUT(__builtin_isfpclass(a, 0x264));                                                            \
    PUT_FLOAT(a < c ? -b : c);                                                                     \
    PUT_FLOAT((half)(float)a);                                                                     \
    PUT_FLOAT((float)a);                                                                           \
    PUT_FLOAT((double)a);                                                                          \
    PUT(a > -32000 && a < 32000 ? (short)a : 0);                                                   \
    PUT(a > -1 && a < 64992 ? (ushort)a : 0);                                                      \
    PUT(a > -2e9F && a < 2e9F ? (int)a : 0);                                                       \
    PUT(a > -1 && a < 4e9F ? (uint)a : 0);                                                         \
    PUT(a > -9e18F && a < 9e18F ? (long)a : 0);                                                    \
    PUT(a > -1 && a < 1e19F ? (ulong)a : 0);                                                       \
    PUT_FLOAT((T)(short)INTEGER(0));                                                               \
    PUT_FLOAT((T)(ushort)INTEGER(1));                                                              \
    PUT_FLOAT((T)(uchar)(INTEGER(2)));                                                             \
    PUT_FLOAT((T)(uchar)(INTEGER(2) >> 8));                                                        \
    PUT_FLOAT((T)(uchar)(INTEGER(2) >> 16));                                                       \
    PUT_FLOAT((T)(uchar)(INTEGER(2) >> 24))

/* Many hosts would round these twice for a half. */
#define WIDE(T, SMALLEST_NORMAL)                                                                   \
    PUT_FLOAT(__builtin_elementwise_fma(a, b, c));                                                 \
    PUT_FLOAT(__builtin_elementwise_fma(a, (T)1.75, b));                                           \
    PUT_FLOAT(__builtin_elementwise_fma(-a, c, (T)1.75));                                          \
    PUT_FLOAT(a *SMALLEST_NORMAL / b);                                                             \
    PUT_FLOAT((T)(int)INTEGER(0));                                                                 \
    PUT_FLOAT((T)(uint)INTEGER(0));                                                                \
    PUT_FLOAT((T)(long)INTEGER(0));                                                                \
    PUT_FLOAT((T)INTEGER(0))

KERNEL(halves)
{
    COMMON(half, HALF, f);
    PUT_FLOAT(EITHER(__builtin_fmaf16(a, b, c), (half)__builtin_fma(a, b, c)));
    PUT_FLOAT(__builtin_fmaf(a, SINGLE(0), -c));
    PUT_FLOAT((half)__builtin_fmaf(a, b, SINGLE(1)));
}

KERNEL_PAIR(singles)
{
    COMMON(float, SINGLE, f);
    WIDE(float, __FLT_MIN__);
}

KERNEL(doubles)
{
    COMMON(double, DOUBLE, );
    WIDE(double, __DBL_MIN__);
}

#define PUT_PAIR(value)                                                                            \
    do {                                                                                           \
        pair both = value;                                                                         \
        PUT(bits_of(both.x) ^ bits_of(both.y) << 16);                                              \
    } while (0)

KERNEL(half_pairs)
{
    typedef VECTOR(half, 2) pair;
    pair a = {HALF(0), HALF(1)}, b = {HALF(2), HALF(0)};
    PUT_PAIR(a + b);
    PUT_PAIR(a.yx - b);
    PUT_PAIR(a * -b.yy);
    PUT_PAIR(a * (pair)2);
    PUT_PAIR((a + (pair){1.25, -3}));
    PUT_PAIR(__builtin_elementwise_min(a, b) + (pair)0);
    PUT_PAIR(__builtin_elementwise_max(a, b) + (pair)0);
    PUT_PAIR(
        EITHER(__builtin_elementwise_fma(a, b, a.yx),
               ((pair){(half)__builtin_fma(a.x, b.x, a.y), (half)__builtin_fma(a.y, b.y, a.x)})));
}

/* The runner allows these a small error. The hardware's angles are in turns. */
KERNEL(approximate)
{
    const double turn = 6.283185307179586;
    float x = (float)(short)INTEGER(0) / 2048, size = __builtin_fabsf(x) + 0.001F;
    PUT_FLOAT((double)__builtin_exp2f(x));
    PUT_FLOAT((double)__builtin_log2f(size));
    PUT_FLOAT((double)__builtin_expf(x));
    PUT_FLOAT((double)__builtin_logf(size));
    PUT_FLOAT((double)EITHER(__builtin_amdgcn_sinf(x), __builtin_sin(x * turn)));
    PUT_FLOAT((double)EITHER(__builtin_amdgcn_cosf(x), __builtin_cos(x * turn)));
    PUT_FLOAT((double)EITHER(__builtin_amdgcn_rsqf(size), 1 / __builtin_sqrt(size)));
    PUT_FLOAT(EITHER(__builtin_amdgcn_rsq(size), 1 / __builtin_sqrt(size)));
}
