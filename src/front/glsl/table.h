/* Search in the static tables of names. */
#ifndef SHALE_FRONT_GLSL_TABLE_H
#define SHALE_FRONT_GLSL_TABLE_H

#include "base/util.h"

/* Most names differ in their first letters, where a call of strcmp() would be the whole cost. */
static inline int glsl_compare_names(const char *left, const char *right)
{
    while (*left == *right && *left != '\0') {
        left++;
        right++;
    }
    return (uint8_t)*left - (uint8_t)*right;
}

/* The first row with that name, or null. Rows start with a character array, and are sorted. */
static inline const void *glsl_search_rows(const void *rows, size_t count, size_t row_size,
                                           const char *name)
{
    const char *found = NULL;
    const char *first = rows;
    while (count > 0) {
        const char *middle = first + count / 2 * row_size;
        int order = glsl_compare_names(middle, name);
        if (order == 0)
            found = middle;
        if (order < 0) {
            first = middle + row_size;
            count--;
        }
        count /= 2;
    }
    return found;
}

#define GLSL_SEARCH(table, name) glsl_search_rows(table, COUNT_OF(table), sizeof *(table), name)

#endif
