/* Open addressing with linear probing, at most half full. */
#include "base/map.h"

typedef struct map_slot {
    uint64_t key;
    uint32_t value;
    bool used;
} map_slot;

static map_slot *find_slot(const map *table, uint64_t key)
{
    uint32_t mask = table->capacity - 1;
    uint32_t index = (uint32_t)(hash_word(0, key ^ (key >> 32)) >> 32) & mask;
    while (table->slots[index].used && table->slots[index].key != key)
        index = (index + 1) & mask;
    return &table->slots[index];
}

static void grow(arena *memory, map *table)
{
    map old = *table;
    table->capacity = MAX(old.capacity * 2, 32U);
    table->slots = ARENA_ARRAY(memory, map_slot, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].used)
            *find_slot(table, old.slots[i].key) = old.slots[i];
    }
}

uint32_t map_get(const map *table, uint64_t key)
{
    if (table->count == 0)
        return MAP_ABSENT;
    const map_slot *slot = find_slot(table, key);
    return slot->used ? slot->value : MAP_ABSENT;
}

uint32_t *map_insert(arena *memory, map *table, uint64_t key)
{
    if (table->count >= table->capacity / 2)
        grow(memory, table);

    map_slot *slot = find_slot(table, key);
    if (!slot->used) {
        *slot = (map_slot){.key = key, .value = MAP_ABSENT, .used = true};
        table->count++;
    }
    return &slot->value;
}
