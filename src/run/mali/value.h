/* Values in the simulator. Every one is held as a float; what was never written is a NaN with a
 * payload that arithmetic does not make. It may be copied, and any other use is a fault. */
#ifndef SHALE_RUN_MALI_VALUE_H
#define SHALE_RUN_MALI_VALUE_H

#include "base/number.h"

#include <math.h>

#define UNDEFINED_BITS UINT32_C(0x7fdead00)

typedef struct mali_row {
    float lanes[4];
} mali_row;

/* Past its end, memory is undefined. */
typedef struct mali_rows {
    mali_row *rows;
    uint32_t count;
} mali_rows;

static inline float undefined_value(void)
{
    return float_from_bits(UNDEFINED_BITS);
}

static inline mali_row undefined_row(void)
{
    float value = undefined_value();
    return (mali_row){{value, value, value, value}};
}

/* The sign does not count, so that a negating move is still a copy. */
static inline bool is_undefined(float value)
{
    return (float_to_bits(value) & ~BIT(31)) == UNDEFINED_BITS;
}

static inline float read_lane(mali_rows memory, uint32_t row, unsigned lane)
{
    return row < memory.count ? memory.rows[row].lanes[lane] : undefined_value();
}

/* To the PP's fp16: nearest even, with subnormals flushed to zero. A NaN stays as it is. */
static inline float round_to_half(double value)
{
    const unsigned dropped = 52 - 10;
    if (isnan(value))
        return (float)value;

    uint64_t bits = double_to_bits(value);
    bits += low_bits(dropped - 1) + (bits >> dropped & 1);
    double rounded = double_from_bits(bits & ~low_bits(dropped));
    if (fabs(rounded) < 0x1p-14)
        return (float)copysign(0, value);
    return (float)(fabs(rounded) > 65504 ? copysign(INFINITY, value) : rounded);
}

/* Whether a value can index memory. */
static inline bool is_address(float value)
{
    return fabsf(value) <= 65536 && value == truncf(value);
}

#endif
