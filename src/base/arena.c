#include "base/arena.h"

#include "base/context.h"

struct arena_chunk {
    arena_chunk *previous;
    size_t capacity;
    _Alignas(ARENA_ALIGNMENT) char bytes[];
};

/* Each chunk is twice all that its context has so far, so the last is most of the whole. glibc
 * keeps up to twice the largest block that it was given back, if that is below 32 MiB, and then
 * hands the same pages to the next compilation. Fresh pages would cost more than the compiling. */
enum {
    FIRST_CHUNK_BYTES = 64 << 10,
    LARGEST_CHUNK_BYTES = 31 << 20,
};

static void free_chunks(context *ctx, arena_chunk *chunk)
{
    while (chunk) {
        arena_chunk *previous = chunk->previous;
        ASAN_UNPOISON_MEMORY_REGION(chunk->bytes, chunk->capacity);
        context_release(ctx, chunk, sizeof(arena_chunk) + chunk->capacity);
        chunk = previous;
    }
}

void arena_free(arena *memory)
{
    free_chunks(memory->owner, memory->chunks);
    free_chunks(memory->owner, memory->spare);
    *memory = (arena){.owner = memory->owner};
}

/* Takes the first spare chunk that is large enough, and frees those before it: searching them
 * again for each large request would be quadratic. */
static arena_chunk *take_spare(arena *memory, size_t capacity)
{
    while (memory->spare) {
        arena_chunk *chunk = memory->spare;
        memory->spare = chunk->previous;
        if (chunk->capacity >= capacity)
            return chunk;
        chunk->previous = NULL;
        free_chunks(memory->owner, chunk);
    }
    return NULL;
}

/* Near the limit on memory, room to spare must not be what passes it. */
static size_t next_chunk_bytes(const context *ctx)
{
    size_t grown = 2 * MIN(ctx->acquired_bytes, LARGEST_CHUNK_BYTES / 2);
    size_t allowed = ctx->limits.memory_bytes - MIN(ctx->acquired_bytes, ctx->limits.memory_bytes);
    return MAX(MIN(grown, allowed / 4), (size_t)FIRST_CHUNK_BYTES);
}

void arena_grow(arena *memory, size_t size)
{
    if (size > SIZE_MAX / 2)
        context_out_of_memory(memory->owner);

    size_t needed = size + ARENA_RED_ZONE + 2 * (size_t)ARENA_ALIGNMENT;
    arena_chunk *chunk = take_spare(memory, needed);
    if (!chunk) {
        size_t capacity =
            MAX(needed, next_chunk_bytes(memory->owner)) & ~(size_t)(ARENA_ALIGNMENT - 1);
        chunk = context_acquire(memory->owner, sizeof(arena_chunk) + capacity);
        chunk->capacity = capacity;
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->capacity);
    }
    chunk->previous = memory->chunks;
    memory->chunks = chunk;
    memory->next = chunk->bytes;
    memory->end = chunk->bytes + chunk->capacity;
}

void *arena_copy(arena *memory, const void *bytes, size_t size)
{
    void *copy = arena_alloc(memory, size);
    if (size > 0)
        memcpy(copy, bytes, size);
    return copy;
}

char *arena_string(arena *memory, const char *characters, size_t length)
{
    char *copy = arena_alloc(memory, length + 1);
    if (length > 0)
        memcpy(copy, characters, length);
    copy[length] = '\0';
    return copy;
}

arena_mark arena_save(const arena *memory)
{
    return (arena_mark){memory->next, memory->end, memory->chunks};
}

void arena_restore(arena *memory, arena_mark mark)
{
    while (memory->chunks != mark.chunks) {
        if (!memory->chunks->previous) {
            /* An arena that is empty again keeps its first chunk at hand. */
            arena_chunk *first = memory->chunks;
            mark = (arena_mark){first->bytes, first->bytes + first->capacity, first};
            break;
        }
        arena_chunk *chunk = memory->chunks;
        memory->chunks = chunk->previous;
        chunk->previous = memory->spare;
        memory->spare = chunk;
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->capacity);
    }
    memory->next = mark.next;
    memory->end = mark.end;
    ASAN_POISON_MEMORY_REGION(mark.next, arena_room(memory));
}
