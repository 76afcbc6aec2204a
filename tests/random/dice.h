/* Seeded random numbers that are the same on every host. */
#ifndef SHALE_TESTS_RANDOM_DICE_H
#define SHALE_TESTS_RANDOM_DICE_H

#include "base/util.h"

typedef struct dice {
    uint64_t state;
} dice;

static inline uint64_t roll_bits(dice *d)
{
    d->state++;
    uint64_t bits = hash_word(0, d->state);
    bits = hash_word(bits, bits >> 29);
    bits = hash_word(bits, bits >> 31);
    return bits ^ bits >> 32;
}

static inline dice seed_dice(uint64_t seed)
{
    dice seeder = {seed};
    return (dice){roll_bits(&seeder)};
}

/* From 0 to `sides` - 1. */
static inline unsigned roll(dice *d, size_t sides)
{
    return (unsigned)((roll_bits(d) >> 32) * sides >> 32);
}

static inline bool one_in(dice *d, unsigned sides)
{
    return roll(d, sides) == 0;
}

/* From 0 up to, and without, 1. */
static inline double roll_fraction(dice *d)
{
    return (double)(roll_bits(d) >> 11) * 0x1p-53;
}

#endif
