/* The C library does the hard rounding. It never sees or is trusted with a decimal point, which
 * is the only part of its syntax that the locale changes. */
#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

uint16_t half_to_bits(double value)
{
    if (isnan(value))
        return 0x7e00;

    uint64_t bits = double_to_bits(value);
    uint32_t sign = (uint32_t)(bits >> 63) << 15;
    int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
    if (exponent > 15)
        return (uint16_t)(sign | 0x7c00);
    if (exponent < -25)
        return (uint16_t)sign;

    uint64_t significand = (bits & low_bits(52)) | UINT64_C(1) << 52;
    unsigned dropped = 42 + (unsigned)MAX(-14 - exponent, 0);
    uint64_t odd = significand >> dropped & 1;
    uint32_t rounded = (uint32_t)((significand + low_bits(dropped - 1) + odd) >> dropped);

    /* The leading bit adds one to the exponent field, and a carry adds another. */
    return (uint16_t)(sign | (((uint32_t)MAX(exponent + 14, 0) << 10) + rounded));
}

float half_from_bits(uint16_t bits)
{
    uint32_t sign = (uint32_t)(bits >> 15) << 31;
    uint32_t exponent = bits >> 10 & 0x1f;
    uint32_t fraction = bits & 0x3ffU;
    if (exponent == 0)
        return float_from_bits(sign | float_to_bits((float)fraction * 0x1p-24F));
    return float_from_bits(sign | (exponent == 0x1f ? 0xff : exponent + 112) << 23 |
                           fraction << 13);
}

/* A double's rounding can depend on 767 significant digits; later ones only break a tie. */
enum {
    MAX_DIGITS = 770,
    MAX_EXPONENT = 99999999
};

/* The number `digits` times ten to the `exponent`. */
typedef struct decimal {
    char digits[MAX_DIGITS + 16];
    int digit_count;
    int exponent;
} decimal;

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static void add_digit(decimal *number, char digit)
{
    if (number->digit_count == MAX_DIGITS) {
        if (digit != '0')
            number->digits[MAX_DIGITS - 1] = '1';
        number->exponent++;
    } else if (number->digit_count > 0 || digit != '0') {
        number->digits[number->digit_count++] = digit;
    }
}

static size_t read_exponent(const char *characters, size_t length, int *exponent)
{
    if (length < 2 || (characters[0] != 'e' && characters[0] != 'E'))
        return 0;
    size_t at = characters[1] == '+' || characters[1] == '-' ? 2 : 1;
    if (at == length || !is_digit(characters[at]))
        return 0;

    int magnitude = 0;
    for (; at < length && is_digit(characters[at]); at++)
        magnitude = MIN(magnitude * 10 + (characters[at] - '0'), MAX_EXPONENT);
    *exponent += characters[1] == '-' ? -magnitude : magnitude;
    return at;
}

static double round_decimal(decimal *number, unsigned bits)
{
    static const float powers[] = {1e0F, 1e1F, 1e2F, 1e3F, 1e4F, 1e5F,
                                   1e6F, 1e7F, 1e8F, 1e9F, 1e10F};
    if (number->digit_count == 0)
        return 0;

    /* Most literals are a quotient of two exact floats, which one division rounds correctly. */
    if (bits == 32 && number->digit_count <= 7 && number->exponent <= 0 &&
        number->exponent >= -10) {
        int whole = 0;
        for (int i = 0; i < number->digit_count; i++)
            whole = whole * 10 + (number->digits[i] - '0');
        return (double)((float)whole / powers[-number->exponent]);
    }

    (void)snprintf(number->digits + number->digit_count, 16, "e%d", number->exponent);
    if (bits == 32)
        return (double)strtof(number->digits, NULL);
    double value = strtod(number->digits, NULL);
    return bits == 16 ? (double)half_from_bits(half_to_bits(value)) : value;
}

size_t parse_float(const char *characters, size_t length, unsigned bits, double *value)
{
    decimal number;
    number.digit_count = 0;
    number.exponent = 0;

    size_t at = 0;
    for (; at < length && is_digit(characters[at]); at++)
        add_digit(&number, characters[at]);
    bool has_digits = at > 0;
    if (at < length && characters[at] == '.') {
        for (at++; at < length && is_digit(characters[at]); at++) {
            add_digit(&number, characters[at]);
            number.exponent--;
            has_digits = true;
        }
    }
    if (!has_digits)
        return 0;

    at += read_exponent(characters + at, length - at, &number.exponent);
    *value = round_decimal(&number, bits);
    return at;
}

/* A positive value to so many significant digits. */
static void round_to_digits(decimal *number, double value, int digit_count)
{
    char printed[64];
    (void)snprintf(printed, sizeof printed, "%.*e", digit_count - 1, value);

    const char *at = printed;
    number->digit_count = 0;
    for (; *at != 'e'; at++) {
        if (is_digit(*at))
            add_digit(number, *at);
    }
    number->exponent = (int)strtol(at + 1, NULL, 10) - (digit_count - 1);
}

static void write_decimal(char *out, size_t size, const decimal *number)
{
    const char *digits = number->digits;
    int count = number->digit_count;
    int whole = count + number->exponent; /* digits before the point */

    if (whole > 10 || whole < -4)
        (void)snprintf(out, size, "%c%s%.*se%d", digits[0], count > 1 ? "." : "", count - 1,
                       digits + 1, whole - 1);
    else if (whole <= 0)
        (void)snprintf(out, size, "0.%.*s%.*s", -whole, "0000", count, digits);
    else if (whole < count)
        (void)snprintf(out, size, "%.*s.%.*s", whole, digits, count - whole, digits + whole);
    else
        (void)snprintf(out, size, "%.*s%.*s", count, digits, whole - count, "000000000");
}

void format_float(char out[FLOAT_TEXT_BYTES], double value, unsigned bits)
{
    size_t size = FLOAT_TEXT_BYTES;
    if (signbit(value) && !isnan(value)) {
        *out++ = '-';
        size--;
        value = -value;
    }
    if (value == 0 || !isfinite(value)) {
        (void)snprintf(out, size, "%s", value == 0 ? "0" : isnan(value) ? "nan" : "inf");
        return;
    }

    decimal number = {0};
    for (int digit_count = 1; digit_count <= 17; digit_count++) {
        round_to_digits(&number, value, digit_count);
        if (round_decimal(&number, bits) == value)
            break;
    }
    write_decimal(out, size, &number);
}
