/* The lengths of runs of like characters, up to sixteen at a time. A loop over single ones would
 * have its end mispredicted for each run. Sixteen bytes must be readable. */
#ifndef SHALE_FRONT_GLSL_BYTE_RUNS_H
#define SHALE_FRONT_GLSL_BYTE_RUNS_H

#include "base/util.h"

#include <string.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

enum {
    LONGEST_RUN = 16
};

typedef uint8_t run_bytes __attribute__((vector_size(LONGEST_RUN)));

/* How many bytes are all ones, before the first that is zero. */
static inline unsigned count_leading_matches(run_bytes matches)
{
#if defined(__SSE2__)
    return (unsigned)__builtin_ctz(~(unsigned)_mm_movemask_epi8((__m128i)matches));
#else
    uint64_t halves[2];
    memcpy(halves, &matches, sizeof halves);
    bool is_long = halves[0] == UINT64_MAX;
    uint64_t misses = ~halves[is_long];
    if (misses == 0)
        return LONGEST_RUN;
    bool is_little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    return 8U * is_long + (is_little_endian ? lowest_bit(misses) : 63 - highest_bit(misses)) / 8;
#endif
}

/* By a signed comparison, since x86 has no other. */
static inline run_bytes match_range(run_bytes text, char first, char last)
{
    typedef int8_t signed_bytes __attribute__((vector_size(LONGEST_RUN)));
    signed_bytes at_top = (signed_bytes)(text + (uint8_t)(INT8_MAX - last));
    return (run_bytes)(at_top > (int8_t)(INT8_MAX - 1 - (last - first)));
}

static inline unsigned count_name_characters(const char *at)
{
    run_bytes text;
    memcpy(&text, at, sizeof text);
    return count_leading_matches(match_range(text | ' ', 'a', 'z') | match_range(text, '0', '9') |
                                 (run_bytes)(text == '_'));
}

/* Blanks and line breaks. */
static inline unsigned count_white_space(const char *at)
{
    run_bytes text;
    memcpy(&text, at, sizeof text);
    return count_leading_matches(match_range(text, '\t', '\r') | (run_bytes)(text == ' '));
}

#endif
