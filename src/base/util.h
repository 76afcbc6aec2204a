/* Small helpers that every layer uses. */
#ifndef SHALE_BASE_UTIL_H
#define SHALE_BASE_UTIL_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define BIT(n) (UINT32_C(1) << (n))

#define PRINTF_LIKE(format_index, first_argument)                                                  \
    __attribute__((format(printf, format_index, first_argument)))

/* For a function that is seldom called: the paths that lead to it are kept out of the way. */
#define COLD __attribute__((cold))

/* A mask of the low `count` bits, for a count from 0 to 64. */
static inline uint64_t low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline unsigned count_bits(uint64_t bits)
{
    return (unsigned)__builtin_popcountll(bits);
}

/* The position of the lowest set bit. `bits` is not zero. */
static inline unsigned lowest_bit(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits);
}

/* The position of the highest set bit. `bits` is not zero. */
static inline unsigned highest_bit(uint64_t bits)
{
    return 63 - (unsigned)__builtin_clzll(bits);
}

/* Runs its body for the number of each set bit of a mask, from the lowest. */
#define FOR_EACH_BIT(bit, mask)                                                                    \
    for (unsigned bit##_left = (mask), bit;                                                        \
         bit##_left != 0 && ((bit) = lowest_bit(bit##_left), true); bit##_left &= bit##_left - 1)

static inline uint32_t saturate_u32(uint64_t value)
{
    return (uint32_t)MIN(value, UINT32_MAX);
}

static inline uint32_t round_up(uint32_t value, uint32_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

static inline bool is_utf8_continuation(char byte)
{
    return ((uint8_t)byte & 0xc0) == 0x80;
}

/* Stirs one more word into a hash. Start from any constant, and use the high bits. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    return ((hash << 23 | hash >> 41) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
}

#endif
