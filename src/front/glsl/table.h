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
    uint64_t prefix;
    memcpy(&prefix, row, sizeof prefix);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? __builtin_bswap64(prefix) : prefix;
}

static inline uint64_t glsl_name_prefix(const char *name)
{
    uint64_t prefix = 0;
    for (unsigned i = 0; i < GLSL_PREFIX_BYTES && name[i] != '\0'; i++)
        prefix |= (uint64_t)(uint8_t)name[i] << (56 - 8 * i);
    return prefix;
}

/* The first row with that name, or null. Rows are sorted, and start with an array of more than
 * eight characters. The halving looks at prefixes alone, and so needs no branch. */
__attribute__((always_inline)) static inline const void *
glsl_search_rows(const void *rows, size_t count, size_t row_size, const char *name, uint64_t prefix)
{
    const char *row = rows;
    const char *end = row + count * row_size;
    unsigned halvings = highest_bit(count) + 1;
#pragma GCC unroll 10
    for (unsigned i = 0; i < halvings; i++) {
        const char *middle = row + count / 2 * row_size;
        if (count > 1)
            row = glsl_row_prefix(middle - row_size) < prefix ? middle : row;
        count -= count / 2;
    }
    for (; row < end && glsl_row_prefix(row) == prefix; row += row_size) {
        if ((prefix & UINT8_MAX) == 0 || strcmp(row, name) == 0)
            return row;
    }
    return NULL;
}

#define GLSL_SEARCH(table, name)                                                                   \
    glsl_search_rows(table, COUNT_OF(table), sizeof *(table), name, glsl_name_prefix(name))

/* For a name that zeros fill up to eight bytes. */
#define GLSL_SEARCH_PADDED(table, name)                                                            \
    glsl_search_rows(table, COUNT_OF(table), sizeof *(table), name, glsl_row_prefix(name))

#endif
