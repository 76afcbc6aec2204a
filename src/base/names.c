#include "base/names.h"

uint32_t name_hash(const char *spelling, size_t length)
{
    uint64_t hash = length;
    size_t done = 0;
    for (; length - done >= sizeof(uint32_t); done += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, spelling + done, sizeof word);
        hash = hash_word(hash, word);
    }
    uint32_t tail = 0;
    for (; done < length; done++)
        tail = tail << 8 | (uint8_t)spelling[done];
    return (uint32_t)(hash_word(hash, tail) >> 32);
}

static uint32_t *find_slot(const name_table *table, name_entry wanted)
{
    uint32_t mask = table->slot_count - 1;
    for (uint32_t index = wanted.hash & mask;; index = (index + 1) & mask) {
        uint32_t *slot = &table->slots[index];
        if (*slot == 0)
            return slot;
        const name_entry *entry = &table->entries.items[*slot - 1];
        if (entry->hash == wanted.hash && entry->length == wanted.length &&
            memcmp(entry->spelling, wanted.spelling, wanted.length) == 0)
            return slot;
    }
}

static void grow(arena *memory, name_table *table)
{
    table->slot_count = MAX(table->slot_count * 4, 128U);
    table->slots = ARENA_ARRAY(memory, uint32_t, table->slot_count);
    for (uint32_t id = 0; id < table->entries.count; id++)
        *find_slot(table, table->entries.items[id]) = id + 1;
}

uint32_t name_intern(arena *memory, name_table *table, const char *spelling, size_t length)
{
    if (table->entries.count >= table->slot_count / 2)
        grow(memory, table);

    name_entry entry = {spelling, (uint32_t)length, name_hash(spelling, length)};
    uint32_t *slot = find_slot(table, entry);
    if (*slot == 0) {
        entry.spelling = arena_string(memory, spelling, length);
        VEC_PUSH(memory, &table->entries, entry);
        *slot = table->entries.count;
    }
    return *slot - 1;
}

uint32_t name_find(const name_table *table, const char *spelling, size_t length)
{
    if (table->entries.count == 0)
        return NAME_ABSENT;
    name_entry wanted = {spelling, (uint32_t)length, name_hash(spelling, length)};
    uint32_t slot = *find_slot(table, wanted);
    return slot == 0 ? NAME_ABSENT : slot - 1;
}
