#include "support/program.h"

#include "support/scripts.h"
#include "support/unit.h"

#include <math.h>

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
    pipeline_job job = {.options = options_for_target(ctx, target_name, true)};
    job.options.wants_listing = job.options.wants_reflection = true;
    if (vertex)
        add_shader(ctx, &job, IR_STAGE_VERTEX, vertex);
    if (fragment)
        add_shader(ctx, &job, IR_STAGE_FRAGMENT, fragment);
    return job;
}

void set_target_option(context *ctx, pipeline_job *job, const char *name, const char *value)
{
    const target_option *option = job->options.target->options;
    while (strcmp(option->name, name) != 0)
        option++;
    option->apply(ctx, &job->options, value);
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

static void fill_with_nan(arena *memory, const ir_variable_list *variables, ir_mode mode)
{
    for (uint32_t i = 0; i < variables->count; i++) {
        ir_variable *variable = variables->items[i];
        if (variable->mode != mode || variable->initializer ||
            ir_type_without_arrays(variable->type)->base != IR_FLOAT)
            continue;
        uint64_t *lanes = ARENA_ARRAY(memory, uint64_t, variable->type->scalars);
        for (uint32_t lane = 0; lane < variable->type->scalars; lane++)
            lanes[lane] = ir_encode_float(IR_F32, NAN);
        variable->initializer = lanes;
    }
}

void mark_unwritten(program *linked, const void *unused)
{
    (void)unused;
    arena *memory = &linked->ctx->memory;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const ir_shader *shader = linked->stages[stage];
        if (!shader)
            continue;
        fill_with_nan(memory, &shader->variables, IR_MODE_OUTPUT);
        for (uint32_t i = 0; i < shader->functions.count; i++)
            fill_with_nan(memory, &shader->functions.items[i]->locals, IR_MODE_LOCAL);
    }
}
