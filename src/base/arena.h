/* Arenas: bump allocation, freed all at once.
 *
 * Allocation never returns null. When memory runs out the compilation is abandoned through its
 * context (see context.h), and since arenas own everything, nothing leaks. */
#ifndef SHALE_BASE_ARENA_H
#define SHALE_BASE_ARENA_H

#include "base/util.h"

#include <string.h>

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define ARENA_RED_ZONE 8 /* lets AddressSanitizer see an overrun from one object to the next */
#else
#define ARENA_RED_ZONE 0
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

#define ARENA_ALIGNMENT 8

typedef struct context context;
typedef struct arena_chunk arena_chunk;

typedef struct arena {
    char *next;
    char *end;
    arena_chunk *chunks; /* in use, newest first */
    arena_chunk *spare;  /* given back by arena_restore(), kept for reuse */
    context *owner;
} arena;

typedef struct arena_mark {
    char *next;
    char *end;
    arena_chunk *chunks;
} arena_mark;

void arena_free(arena *memory);

/* Starts a chunk with room for `size` bytes. Only arena_alloc() needs it. */
COLD void arena_grow(arena *memory, size_t size);

/* The bytes that are left in the newest chunk. */
static inline size_t arena_room(const arena *memory)
{
    return (uintptr_t)memory->end - (uintptr_t)memory->next;
}

/* Uninitialised memory. */
static inline void *arena_alloc(arena *memory, size_t size)
{
    /* The room is a multiple of the alignment, so whatever fits also fits with its padding. */
    size_t room = arena_room(memory);
    if (size >= room || size + ARENA_RED_ZONE >= room)
        arena_grow(memory, size);

    void *result = memory->next;
    memory->next += (size + ARENA_RED_ZONE + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    ASAN_UNPOISON_MEMORY_REGION(result, size);
    return result;
}

/* The bytes in an array. An overflow gives a size that no allocation can satisfy. */
static inline size_t array_bytes(size_t count, size_t item_size)
{
    size_t size;
    return __builtin_mul_overflow(count, item_size, &size) ? SIZE_MAX : size;
}

static inline void *arena_alloc_zeroed(arena *memory, size_t count, size_t item_size)
{
    size_t size = array_bytes(count, item_size);
    return memset(arena_alloc(memory, size), 0, size);
}

/* Zeroed objects. */
#define ARENA_NEW(memory, type) ((type *)arena_alloc_zeroed(memory, 1, sizeof(type)))
#define ARENA_ARRAY(memory, type, count) ((type *)arena_alloc_zeroed(memory, count, sizeof(type)))

void *arena_copy(arena *memory, const void *bytes, size_t size);

/* A copy of `length` characters, with a terminator added. */
char *arena_string(arena *memory, const char *characters, size_t length);

/* Restoring a mark frees all that was allocated after it, the new storage of an older vector
 * that has grown since included. */
arena_mark arena_save(const arena *memory);
void arena_restore(arena *memory, arena_mark mark);

#endif
