#include "api/pipeline.h"

#include "front/vec4/vec4.h"
#include "ir/text.h"
#include "ir/validate.h"
#include "link/link.h"

const source_file *pipeline_source(context *ctx, const pipeline_input *input)
{
    return source_add_text(ctx, input->path, input->bytes, input->size, MAX(input->first_line, 1));
}

/* Any language but GLSL, whose stages may each come in several files. */
static ir_shader *read_whole_stage(context *ctx, const pipeline_input *input,
                                   const source_file *file)
{
    switch (input->language) {
    case LANGUAGE_TGSI:
        return vec4_lift(ctx, tgsi_parse(ctx, file));
    case LANGUAGE_ARB_VERTEX:
        return vec4_lift(ctx, arb_parse(ctx, file, IR_STAGE_VERTEX));
    case LANGUAGE_ARB_FRAGMENT:
        return vec4_lift(ctx, arb_parse(ctx, file, IR_STAGE_FRAGMENT));
    default:
        return ir_parse(ctx, file);
    }
}

/* Sets the stages that the module has, and nulls the others. */
static void read_module(context *ctx, const pipeline_input *input, ir_shader **shaders)
{
    spirv_read(ctx, input->path, input->bytes, input->size, input->stage, input->spirv, shaders);
}

void pipeline_check(context *ctx, const pipeline_job *job)
{
    for (uint32_t i = 0; i < job->inputs.count; i++) {
        const pipeline_input *input = &job->inputs.items[i];
        if (input->language == LANGUAGE_SPIRV) {
            read_module(ctx, input, (ir_shader *[IR_STAGE_COUNT]){0});
            continue;
        }
        const source_file *file = pipeline_source(ctx, input);
        if (input->language == LANGUAGE_GLSL)
            glsl_parse(ctx, file, input->stage, &job->glsl);
        else
            read_whole_stage(ctx, input, file);
    }
}

static void add_stage(program *linked, ir_shader *shader, source_loc loc)
{
    if (linked->stages[shader->stage])
        fail_at(linked->ctx, loc,
                "the program already has a %s shader; only GLSL ones can be joined",
                ir_stage_name(shader->stage));
    linked->stages[shader->stage] = shader;
}

static void add_module(program *linked, const pipeline_input *input)
{
    ir_shader *shaders[IR_STAGE_COUNT];
    read_module(linked->ctx, input, shaders);
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (shaders[stage])
            add_stage(linked, shaders[stage], shaders[stage]->loc);
    }
}

program *pipeline_read(context *ctx, const pipeline_job *job)
{
    program *linked = ARENA_NEW(&ctx->memory, program);
    linked->ctx = ctx;
    linked->is_separable = job->is_separable;

    VEC(glsl_unit *) units[IR_STAGE_COUNT] = {0};
    for (uint32_t i = 0; i < job->inputs.count; i++) {
        const pipeline_input *input = &job->inputs.items[i];
        if (input->language == LANGUAGE_SPIRV) {
            add_module(linked, input);
            continue;
        }
        const source_file *file = pipeline_source(ctx, input);
        if (input->language == LANGUAGE_GLSL)
            VEC_PUSH(&ctx->memory, &units[input->stage],
                     glsl_parse(ctx, file, input->stage, &job->glsl));
        else
            add_stage(linked, read_whole_stage(ctx, input, file), file->start);
    }
    context_abandon_if_failed(ctx);

    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (units[stage].count == 0)
            continue;
        ir_shader *shader =
            glsl_lower(ctx, units[stage].items, units[stage].count, job->options.optimizes);
        context_abandon_if_failed(ctx);
#ifndef NDEBUG
        ir_validate(shader, "the front end");
#endif
        add_stage(linked, shader, shader->loc);
    }
    return linked;
}

program *pipeline_link(context *ctx, const pipeline_job *job)
{
    program *linked = pipeline_read(ctx, job);
    link_interfaces(linked);
    return linked;
}

static void dump_stages(const program *linked, const target_options *options, const char *moment)
{
    for (ir_stage stage = 0; (options->dumps & DUMP_IR) && stage < IR_STAGE_COUNT; stage++) {
        if (!linked->stages[stage])
            continue;
        buffer_printf(options->dump, "# The %s shader, %s\n", ir_stage_name(stage), moment);
        ir_print(linked->stages[stage], options->dump);
        buffer_putc(options->dump, '\n');
    }
}

static void optimize_program(program *linked, const target *machine)
{
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (linked->stages[stage])
            optimize_shader(linked->stages[stage], &machine->styles[stage]);
    }

    /* From the last stage back, so that a varying dropped there frees those that fed it. */
    ir_stage consumer = IR_STAGE_COUNT;
    for (ir_stage stage = IR_STAGE_COMPUTE; !linked->is_separable && stage-- > 0;) {
        if (!linked->stages[stage])
            continue;
        if (consumer != IR_STAGE_COUNT && link_optimize_varyings(linked, stage, consumer)) {
            optimize_shader(linked->stages[consumer], &machine->styles[consumer]);
            optimize_shader(linked->stages[stage], &machine->styles[stage]);
        }
        consumer = stage;
    }
}

target_output *pipeline_emit(program *linked, const pipeline_job *job)
{
    const target_options *options = &job->options;
    const target *machine = options->target;
    dump_stages(linked, options, "from the front end");

    bool stays_raw = machine->takes_raw_ir && !options->optimizes;
    for (ir_stage stage = 0; !stays_raw && stage < IR_STAGE_COUNT; stage++) {
        if (linked->stages[stage])
            normalize_shader(linked->stages[stage]);
    }
    if (machine->prepare)
        machine->prepare(linked, options);
    if (options->optimizes) {
        optimize_program(linked, machine);
        dump_stages(linked, options, "optimised");
    }

    target_output *output = add_target_output(linked->ctx, options, NULL);
    machine->emit(linked, options, output);
    context_abandon_if_failed(linked->ctx);
    return output;
}
