/* One compilation, from top to bottom: read each stage, link, normalise, let the target apply the
 * key, optimise, and emit. docs/architecture.md says what each step is for. */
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
static void read_module(context *ctx, const pipeline_job *job, const pipeline_input *input,
                        ir_shader **shaders)
{
    spirv_read_options options = *input->spirv;
    options.keeps_specialization = job->options.target && job->options.target->is_portable;
    spirv_read(ctx, input->path, input->bytes, input->size, input->stage, &options, shaders);
}

/* A script is OpenGL's, whatever it is compiled for. */
static glsl_options glsl_options_of(const pipeline_job *job)
{
    glsl_options options = job->glsl;
    const target *chosen = job->options.target;
    bool is_for_vulkan =
        chosen && chosen->is_for_vulkan && !job->options.is_for_opengl && !job->is_script;
    if (!options.is_vulkan && !job->is_opengl)
        options.guess = is_for_vulkan ? GLSL_GUESS_VULKAN : GLSL_GUESS_OPENGL;
    options.may_be_es = chosen && !chosen->is_for_vulkan && !job->is_script;
    return options;
}

void pipeline_check(context *ctx, const pipeline_job *job)
{
    glsl_options options = glsl_options_of(job);
    for (uint32_t i = 0; i < job->inputs.count; i++) {
        const pipeline_input *input = &job->inputs.items[i];
        if (input->language == LANGUAGE_SPIRV) {
            read_module(ctx, job, input, (ir_shader *[IR_STAGE_COUNT]){0});
            continue;
        }
        const source_file *file = pipeline_source(ctx, input);
        if (input->language == LANGUAGE_GLSL)
            glsl_parse(ctx, file, input->stage, &options);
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

static void add_module(program *linked, const pipeline_job *job, const pipeline_input *input)
{
    ir_shader *shaders[IR_STAGE_COUNT];
    read_module(linked->ctx, job, input, shaders);
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (shaders[stage])
            add_stage(linked, shaders[stage], shaders[stage]->loc);
    }
}

/* A file that holds one of the middle stages, with nothing to link it to. */
static bool is_lone_middle(const pipeline_job *job)
{
    const pipeline_input *first = job->inputs.items;
    return job->inputs.count == 1 && !job->is_script && first->stage > IR_STAGE_VERTEX &&
           first->stage < IR_STAGE_FRAGMENT;
}

static glsl_lowering_style lowering_style(const target_options *options)
{
    if (options->optimizes)
        return GLSL_LOWER_FOLDED;
    bool keeps_variables = options->target && options->target->takes_raw_glsl;
    return keeps_variables && !options->keeps_debug_info ? GLSL_LOWER_BOUND : GLSL_LOWER_LITERALLY;
}

program *pipeline_read(context *ctx, const pipeline_job *job)
{
    program *linked = ARENA_NEW(&ctx->memory, program);
    linked->ctx = ctx;
    linked->is_separable = job->is_separable || is_lone_middle(job);

    VEC(glsl_source) sources = {0};
    for (uint32_t i = 0; i < job->inputs.count; i++) {
        const pipeline_input *input = &job->inputs.items[i];
        if (input->language == LANGUAGE_SPIRV) {
            add_module(linked, job, input);
            continue;
        }
        const source_file *file = pipeline_source(ctx, input);
        if (input->language == LANGUAGE_GLSL)
            VEC_PUSH(&ctx->memory, &sources, (glsl_source){file, input->stage, NULL});
        else
            add_stage(linked, read_whole_stage(ctx, input, file), file->start);
    }
    glsl_options options = glsl_options_of(job);
    glsl_parse_program(ctx, sources.items, sources.count, &options);
    context_abandon_if_failed(ctx);

    VEC(glsl_unit *) units[IR_STAGE_COUNT] = {0};
    for (uint32_t i = 0; i < sources.count; i++)
        VEC_PUSH(&ctx->memory, &units[sources.items[i].stage], sources.items[i].unit);
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (units[stage].count == 0)
            continue;
        ir_shader *shader =
            glsl_lower(ctx, units[stage].items, units[stage].count, lowering_style(&job->options));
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
        if (consumer != IR_STAGE_COUNT) {
            unsigned changed_stages = link_optimize_varyings(linked, stage, consumer);
            if (changed_stages & BIT(consumer))
                optimize_shader(linked->stages[consumer], &machine->styles[consumer]);
            if (changed_stages & BIT(stage))
                optimize_for_fewer_stores(linked->stages[stage], &machine->styles[stage]);
        }
        consumer = stage;
    }
}

/* Slots and units mean something only to the target that chose them. */
static void refuse_lowered(const ir_shader *shader)
{
    for (uint32_t i = 0; i < shader->functions.count; i++) {
        IR_FOR_EACH(instr, shader->functions.items[i]) {
            ir_payload payload = ir_ops[instr->op].payload;
            bool is_by_unit =
                payload == IR_PAYLOAD_TEXTURE && !ir_texture_source(instr, IR_ROLE_TEXTURE).def;
            if (payload == IR_PAYLOAD_IO || is_by_unit || instr->op == OP_load_system ||
                instr->op == OP_deref_bytes)
                fail_at(
                    shader->ctx, instr->loc,
                    "this '%s' is already lowered for a target; compile IR that names variables",
                    ir_ops[instr->op].name);
        }
    }
}

static uint32_t count_inputs_in(const pipeline_job *job, language written_in)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < job->inputs.count; i++)
        count += job->inputs.items[i].language == written_in;
    return count;
}

static bool stays_raw(const ir_shader *shader, const pipeline_job *job)
{
    const target *machine = job->options.target;
    if (!machine->takes_raw_glsl)
        return machine->takes_raw_ir;

    return count_inputs_in(job, LANGUAGE_GLSL) == job->inputs.count &&
           machine->takes_raw_glsl(shader);
}

static void normalize_stage(ir_shader *shader, const pipeline_job *job)
{
    const target *machine = job->options.target;
    if (!machine->takes_raw_ir && count_inputs_in(job, LANGUAGE_IR) > 0)
        refuse_lowered(shader);

    if (shader->properties[IR_PROPERTY_IS_EXTENDED] && !machine->is_portable) {
        normalize_shader(shader);
        if (run_pass(shader, PASS_lower_extensions))
            run_pass(shader, PASS_variables_to_ssa);
    } else if (job->options.optimizes) {
        normalize_for_optimizer(shader);
    } else if (!stays_raw(shader, job)) {
        normalize_shader(shader);
    }
}

target_output *pipeline_emit(program *linked, const pipeline_job *job)
{
    const target_options *options = &job->options;
    const target *machine = options->target;
    dump_stages(linked, options, "from the front end");
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        ir_shader *shader = linked->stages[stage];
        if (!shader)
            continue;
        if (options->dumps & DUMP_PASSES)
            shader->trace = options->dump;
        normalize_stage(shader, job);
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
