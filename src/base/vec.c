#include "base/vec.h"

#include "base/context.h"

void *vec_grow(arena *memory, const void *items, uint32_t count, uint32_t *capacity, size_t needed,
               size_t item_size)
{
    if (needed > UINT32_MAX / 2)
        context_out_of_memory(memory->owner);

    uint32_t larger = MAX((uint32_t)needed, MAX(*capacity * 2, 8U));
    void *moved = arena_alloc(memory, array_bytes(larger, item_size));
    if (count > 0)
        memcpy(moved, items, count * item_size);
    *capacity = larger;
    return moved;
}
