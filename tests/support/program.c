#include "support/program.h"

#include "support/unit.h"

void add_shader(context *ctx, pipeline_job *job, ir_stage stage, const char *source)
{
    pipeline_input input = {.path = ir_stage_name(stage),
                            .bytes = source,
                            .size = strlen(source),
                            .language = LANGUAGE_GLSL,
                            .stage = stage};
    VEC_PUSH(&ctx->memory, &job->inputs, input);
}

pipeline_job job_for(context *ctx, const char *target_name, const char *vertex,
                     const char *fragment)
{
    pipeline_job job = {.options = {.target = find_target(target_name),
                                    .optimizes = true,
                                    .wants_listing = true,
                                    .wants_reflection = true}};
    if (vertex)
        add_shader(ctx, &job, IR_STAGE_VERTEX, vertex);
    if (fragment)
        add_shader(ctx, &job, IR_STAGE_FRAGMENT, fragment);
    return job;
}

static void compile(context *ctx, void *job)
{
    pipeline_emit(pipeline_link(ctx, job), job);
}

const char *messages_of(context *ctx, const pipeline_job *job)
{
    context own;
    context_init(&own);
    pipeline_job copy = *job;
    context_run(&own, compile, &copy);

    buffer messages = {.memory = &ctx->memory};
    for (uint32_t i = 0; i < own.diagnostics.count; i++)
        buffer_puts(&messages, own.diagnostics.items[i].rendered);
    context_free(&own);
    return buffer_string(&messages);
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("expected \"%s\" in:\n%s", part, text);
}

const program_symbol *symbol_named(const symbol_list *symbols, const char *name)
{
    for (uint32_t i = 0; i < symbols->count; i++) {
        if (strcmp(symbols->items[i].name, name) == 0)
            return &symbols->items[i];
    }
    fail_msg("there is no symbol '%s'", name);
    return NULL;
}
