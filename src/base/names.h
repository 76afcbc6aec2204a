/* Interned names. Equal spellings get the same id, counted from 0 in order of first appearance,
 * so what is known about a name can live in a dense array. A zeroed table is empty. */
#ifndef SHALE_BASE_NAMES_H
#define SHALE_BASE_NAMES_H

#include "base/vec.h"

#define NAME_ABSENT UINT32_MAX

typedef struct name_entry {
    const char *spelling; /* a terminated copy */
    uint32_t length;
    uint32_t hash;
} name_entry;

typedef struct name_table {
    VEC(name_entry) entries; /* by id */
    uint32_t *slots;         /* id + 1, or 0 where empty */
    uint32_t slot_count;
} name_table;

uint32_t name_hash(const char *spelling, size_t length);
uint32_t name_intern(arena *memory, name_table *table, const char *spelling, size_t length);

/* The id of a name, or NAME_ABSENT. */
uint32_t name_find(const name_table *table, const char *spelling, size_t length);

#endif
