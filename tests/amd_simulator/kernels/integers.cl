/* Integer arithmetic of every width, on the vector unit and on the scalar unit. */
#include "kernel.h"

#define COMMON(T, U, bits)                                                                         \
    T a = (T)INTEGER(0), b = (T)INTEGER(1), c = (T)INTEGER(2);                                     \
    uint count = (uint)b % bits;                                                                   \
    PUT((T)((U)a + (U)b));                                                                         \
    PUT((T)((U)a - (U)b));                                                                         \
    PUT((T)((U)a + (U)b + (U)c));                                                                  \
    PUT((T)(1UL * (U)a * (U)b));                                                                   \
    PUT((T)(1UL * (U)a * (U)c + (U)b));                                                            \
    PUT((T)(12345 - (U)c));                                                                        \
    PUT(b == 0 || b == (T)-1 ? 0 : a / b);                                                         \
    PUT(b == 0 || b == (T)-1 ? 0 : a % b);                                                         \
    PUT(a / 7);                                                                                    \
    PUT(a &b);                                                                                     \
    PUT(a | b);                                                                                    \
    PUT(a ^ b);                                                                                    \
    PUT((T)~a);                                                                                    \
    PUT((T)(b & ~c));                                                                              \
    PUT((T)(b | ~c));                                                                              \
    PUT((T) ~(a & c));                                                                             \
    PUT((T) ~(a | c));                                                                             \
    PUT((T) ~(b ^ c));                                                                             \
    PUT((T)((a & b) | (~a & c)));                                                                  \
    PUT((T)((U)a << count));                                                                       \
    PUT((T)(a >> count));                                                                          \
    PUT((T)((U)a << count | (U)a >> (bits - count) % bits));                                       \
    PUT((T)(((U)a << 2) + (U)c));                                                                  \
    PUT((T)((U)a >> 3 & 0x1f));                                                                    \
    PUT(MIN(a, b));                                                                                \
    PUT(MAX(a, b));                                                                                \
    PUT(MIN(MIN(a, c), (T)(b ^ 1)));                                                               \
    PUT(MAX(MAX(a, c), (T)(b ^ 1)));                                                               \
    PUT(MIN(MAX(a, (T)3), (T)100));                                                                \
    PUT(__builtin_elementwise_add_sat(a, b));                                                      \
    PUT(__builtin_elementwise_sub_sat(a, b));                                                      \
    PUT(a < b);                                                                                    \
    PUT(a <= c);                                                                                   \
    PUT(b > c);                                                                                    \
    PUT(a >= (T)(b ^ c));                                                                          \
    PUT(a == b);                                                                                   \
    PUT(a != c);                                                                                   \
    PUT(a < 1000 ? b : c);                                                                         \
    PUT(a &(T)((U)1 << count) ? b : c);                                                            \
    PUT(__builtin_popcountg((U)a));                                                                \
    PUT(__builtin_clzg((U)a, -1));                                                                 \
    PUT(__builtin_ctzg((U)a, -1));                                                                 \
    PUT(__builtin_bitreverse##bits((U)a))

#pragma clang diagnostic ignored "-Wtautological-constant-out-of-range-compare"

KERNEL_PAIR(signed_8)
{
    COMMON(char, uchar, 8);
}
KERNEL_PAIR(signed_16)
{
    COMMON(short, ushort, 16);
}
KERNEL_PAIR(unsigned_16)
{
    COMMON(ushort, ushort, 16);
}
KERNEL_PAIR(signed_32)
{
    COMMON(int, uint, 32);
}
KERNEL_PAIR(unsigned_32)
{
    COMMON(uint, uint, 32);
}
KERNEL_PAIR(signed_64)
{
    COMMON(long, ulong, 64);
}
KERNEL_PAIR(unsigned_64)
{
    COMMON(ulong, ulong, 64);
}

KERNEL_PAIR(mixed_widths)
{
    uint a = (uint)INTEGER(0), b = (uint)INTEGER(1), c = (uint)INTEGER(2);
    int short_a = (int)(a << 8) >> 8, short_b = (int)(b << 8) >> 8;
    PUT((ulong)a * b >> 32);
    PUT((long)(int)a * (int)b >> 32);
    PUT((ulong)a * c + INTEGER(1));
    PUT((ulong)((long)(int)a * (int)c) + INTEGER(1));
    PUT((ulong)(a & 0xffffff) * (b & 0xffffff));
    PUT((long)short_a * short_b);
    PUT((a & 0xffffff) * (c & 0xffffff) + b);
    PUT((uint)short_b * (uint)((int)(c << 8) >> 8) + a);
    PUT((a >> 8 & 0xff) + (b >> 16));
    PUT((uint)(char)(a >> 16) ^ (uint)(short)b);
    PUT((a & 0xffff) | b << 16);
    PUT(a >> 16 | (c & 0xffff0000));
    PUT(__builtin_bswap32(a));
    PUT((uint)(((ulong)a << 32 | b) >> (c & 31)));
    PUT((int)(a << 5) >> 20);
    PUT(a >> (b & 31) & ((1U << (c & 31)) - 1));
    PUT(((1U << (a & 31)) - 1) << (b & 31));
    PUT((a + c) << (b & 31));
    PUT(a << (b & 31) | c);
    PUT((a ^ b) + c);
    PUT((a & b) | c);
    PUT(a | b | c);
    PUT(a ^ b ^ c);
    PUT(MAX(a, b) - MIN(a, b) + c);
    PUT((int)a < 0 ? -a : a);
    PUT(a + b + (a < c));
    PUT(a - b - (b < c));
    PUT(__builtin_clrsb((int)a));
    PUT(__builtin_popcount(~b));
    PUT(a | 1U << 31);
    PUT(b & ~(1U << 30));
}

KERNEL(integer_pairs)
{
    typedef VECTOR(ushort, 2) pair;
    typedef VECTOR(short, 2) signed_pair;
    pair a = AS(pair, (uint)INTEGER(0)), b = AS(pair, (uint)INTEGER(1)),
         c = AS(pair, (uint)INTEGER(2));
    signed_pair x = AS(signed_pair, a), y = AS(signed_pair, b);
    PUT(AS(uint, a + b));
    PUT(AS(uint, a - b.yx));
    PUT(AS(uint, a * b.xx));
    PUT(AS(uint, a.yy * c + b));
    PUT(AS(uint, (a + (pair){1, 300})));
    PUT(AS(uint, (a + (pair){5, 5})));
    PUT(AS(uint, a << b));
    PUT(AS(uint, a >> b));
    PUT(AS(uint, x >> y));
    PUT(AS(uint, __builtin_elementwise_min(a, b)));
    PUT(AS(uint, __builtin_elementwise_max(a, b)));
    PUT(AS(uint, __builtin_elementwise_min(x, y)));
    PUT(AS(uint, __builtin_elementwise_max(x, y)));
    PUT(AS(uint, __builtin_elementwise_add_sat(x, y)));
    PUT(AS(uint, __builtin_elementwise_sub_sat(x, y)));
    PUT(AS(uint, __builtin_elementwise_sub_sat(a, b)));
}
