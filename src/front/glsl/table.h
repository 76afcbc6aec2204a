/* Search in the static tables of names. */
#ifndef SHALE_FRONT_GLSL_TABLE_H
#define SHALE_FRONT_GLSL_TABLE_H

#include "base/util.h"

#include <string.h>

enum {
    GLSL_PREFIX_BYTES = 8
};

/* The first eight bytes as a number, which is ordered as they are. */
static inline uint64_t glsl_row_prefix(const char *row)
{
    const uint8_t *at = (const uint8_t *)row;
    return (uint64_t)at[0] << 56 | (uint64_t)at[1] << 48 | (uint64_t)at[2] << 40 |
           (uint64_t)at[3] << 32 | (uint64_t)at[4] << 24 | (uint64_t)at[5] << 16 |
           (uint64_t)at[6] << 8 | at[7];
}

static inline int glsl_compare_row(const char *row, uint64_t prefix, const char *name)
{
    uint64_t own = glsl_row_prefix(row);
    if (own != prefix)
        return own < prefix ? -1 : 1;
    return (prefix & UINT8_MAX) == 0 ? 0
                                     : strcmp(row + GLSL_PREFIX_BYTES, name + GLSL_PREFIX_BYTES);
}

/* The first row with that name, or null. Rows are sorted, and start with an array of more than
 * eight characters. */
static inline const void *glsl_search_rows(const void *rows, size_t count, size_t row_size,
                                           const char *name)
{
    uint64_t prefix = 0;
    for (unsigned i = 0; i < GLSL_PREFIX_BYTES && name[i] != '\0'; i++)
        prefix |= (uint64_t)(uint8_t)name[i] << (56 - 8 * i);

    const char *first = rows;
    while (count > 1) {
        size_t half = count / 2;
        bool is_below = glsl_compare_row(first + (half - 1) * row_size, prefix, name) < 0;
        first += is_below * half * row_size;
        count -= half;
    }
    return glsl_compare_row(first, prefix, name) == 0 ? first : NULL;
}

#define GLSL_SEARCH(table, name) glsl_search_rows(table, COUNT_OF(table), sizeof *(table), name)

#endif
