/* A hash map from 64-bit keys to 32-bit values, usually indices into a vector. A zeroed map is
 * empty. There is no way to iterate, so hash order cannot reach the output. */
#ifndef SHALE_BASE_MAP_H
#define SHALE_BASE_MAP_H

#include "base/arena.h"

#define MAP_ABSENT UINT32_MAX

typedef struct map {
    struct map_slot *slots;
    uint32_t count;
    uint32_t capacity;
} map;

/* The key's value, or MAP_ABSENT. */
uint32_t map_get(const map *table, uint64_t key);

/* Where the key's value is kept, until the next insertion. A new key has the value MAP_ABSENT. */
uint32_t *map_insert(arena *memory, map *table, uint64_t key);

static inline uint64_t pointer_key(const void *pointer)
{
    return (uint64_t)(uintptr_t)pointer;
}

#endif
