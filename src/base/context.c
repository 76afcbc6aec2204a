#include "base/context.h"

#include <stdlib.h>

static const context_limits default_limits = {
    .memory_bytes = 768U << 20,
    .source_bytes = 16U << 20,
    .nesting = 256,
    .macro_tokens = 4U << 20,
    .type_scalars = 1U << 24,
    .instructions = 1U << 20,
    .messages = 50,
    .spirv_ids = 0x3fffff, /* the specification's universal limit */
    .steps = 1U << 22,
    .drawing = 1U << 28,
};

static void *allocate_from_heap(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release_to_heap(void *user, void *block, size_t size)
{
    (void)user;
    (void)size;
    free(block);
}

void context_init(context *ctx)
{
    *ctx = (context){
        .memory.owner = ctx,
        .scratch.owner = ctx,
        .limits = default_limits,
        .allocator = {allocate_from_heap, release_to_heap, NULL},
    };
}

void context_free(context *ctx)
{
    arena_free(&ctx->scratch);
    arena_free(&ctx->memory);
}

bool context_run(context *ctx, void (*work)(context *ctx, void *data), void *data)
{
    jmp_buf escape;
    jmp_buf *const outer = ctx->escape;
    const uint32_t earlier_errors = ctx->error_count;

    ctx->escape = &escape;
    if (setjmp(escape) == 0)
        work(ctx, data);
    ctx->escape = outer;
    return ctx->error_count == earlier_errors;
}

void context_abandon(context *ctx)
{
    assert(ctx->escape && ctx->error_count > 0);
    longjmp(*ctx->escape, 1);
}

void context_out_of_memory(context *ctx)
{
    /* A diagnostic would need memory, so whoever reads the result words this one. */
    ctx->ran_out_of_memory = true;
    ctx->error_count++;
    context_abandon(ctx);
}

void *context_acquire(context *ctx, size_t size)
{
    size_t limit = ctx->limits.memory_bytes;
    bool is_allowed = size <= limit && ctx->acquired_bytes <= limit - size;
    void *block = is_allowed ? ctx->allocator.allocate(ctx->allocator.user, size) : NULL;
    if (!block)
        context_out_of_memory(ctx);
    ctx->acquired_bytes += size;
    return block;
}

void context_release(context *ctx, void *block, size_t size)
{
    ctx->acquired_bytes -= size;
    ctx->allocator.release(ctx->allocator.user, block, size);
}
