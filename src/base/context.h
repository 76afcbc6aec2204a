/* What one compilation owns: memory, sources, diagnostics and limits.
 *
 * All work runs inside context_run(). A failed allocation or a fatal error jumps back there, so
 * code never checks for null and never cleans up: context_free() frees everything. */
#ifndef SHALE_BASE_CONTEXT_H
#define SHALE_BASE_CONTEXT_H

#include "base/diagnostic.h"

#include <setjmp.h>

/* Input past one of these is refused with a message that names it. See docs/limits.md. */
typedef struct context_limits {
    size_t memory_bytes;
    uint32_t source_bytes; /* of all sources together */
    uint32_t nesting;      /* of expressions, statements, types, macros and calls, each */
    uint32_t macro_tokens; /* produced by macro expansion */
    uint32_t type_scalars; /* in one array or structure */
    uint32_t instructions; /* in one function, after inlining and lowering */
    uint32_t messages;     /* errors, and apart from them warnings */
    uint32_t spirv_ids;    /* the bound of a module */
    uint32_t steps;        /* that a machine takes for one vertex, quad, wave or work group */
    uint32_t drawing; /* vertices, primitives, quads and work groups in one script or capture */
} context_limits;

typedef struct context_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *block, size_t size);
    void *user;
} context_allocator;

struct context {
    arena memory;  /* lasts as long as the context */
    arena scratch; /* a stack: save a mark, and restore it when done */
    context_limits limits;
    context_allocator allocator; /* may be changed before the first allocation */
    size_t acquired_bytes;

    VEC(source_file *) sources;
    VEC(text_origin) origins;
    VEC(diagnostic) diagnostics;
    uint32_t error_count;
    uint32_t warning_count;
    bool is_muted; /* the last warning was dropped, so its notes are too */
    bool ran_out_of_memory;
    bool is_beyond_target; /* see context_refuse() */

    jmp_buf *escape;
};

/* A context must not move once it is initialised. */
void context_init(context *ctx);
void context_free(context *ctx);

/* Calls `work`. Returns false if it reported an error or was abandoned. Calls may nest. */
bool context_run(context *ctx, void (*work)(context *ctx, void *data), void *data);

/* Leaves the innermost context_run(). An error must have been reported. */
_Noreturn void context_abandon(context *ctx);
_Noreturn void context_out_of_memory(context *ctx);

/* Abandons a valid program that the target cannot hold. An error must have named the limit. */
_Noreturn static inline void context_refuse(context *ctx)
{
    ctx->is_beyond_target = true;
    context_abandon(ctx);
}

/* For the ends of phases, where the next one needs a sound input. */
static inline void context_abandon_if_failed(context *ctx)
{
    if (ctx->error_count > 0)
        context_abandon(ctx);
}

/* Where arenas get their chunks. */
void *context_acquire(context *ctx, size_t size);
void context_release(context *ctx, void *block, size_t size);

#endif
