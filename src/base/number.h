/* Floats as bits and as text. Nothing here depends on the locale or the host. */
#ifndef SHALE_BASE_NUMBER_H
#define SHALE_BASE_NUMBER_H

#include "base/util.h"

#include <string.h>

static inline uint32_t float_to_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t double_to_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_from_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* IEEE binary16, rounded to nearest even, with subnormals. */
uint16_t half_to_bits(double value);
float half_from_bits(uint16_t bits);

/* Reads `digits[.digits][e[+-]digits]`, where either run of digits may be empty but not both,
 * rounded to a float of 16, 32 or 64 bits. Returns the number of characters read, or 0. */
size_t parse_float(const char *characters, size_t length, unsigned bits, double *value);

enum {
    FLOAT_TEXT_BYTES = 32
};

/* Writes the shortest decimal that reads back as the same float, or "inf", "-inf" or "nan". */
void format_float(char out[FLOAT_TEXT_BYTES], double value, unsigned bits);

#endif
