#include "target/target.h"

target_output *add_target_output(context *ctx, const target_options *options, target_output *last)
{
    target_output *output = ARENA_NEW(&ctx->memory, target_output);
    output->binary.memory = &ctx->memory;
    output->listing.memory = &ctx->memory;
    output->reflection = options->wants_reflection ? fact_new_record(&ctx->memory) : NULL;
    if (last)
        last->next = output;
    return output;
}
