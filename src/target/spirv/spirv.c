/* The target's descriptor, and the entry points with their execution modes. */
#include "target/spirv/spirv.h"

#include "base/words.h"
#include "ir/text.h"
#include "target/spirv/disassemble.h"
#include "target/spirv/writer.h"

typedef enum environment {
    VULKAN_1_0,
    VULKAN_1_1,
    VULKAN_1_2,
    VULKAN_1_3,
    VULKAN_1_4,
    OPENGL,
} environment;

struct spirv_options {
    environment environment;
    uint32_t version; /* 0 for the environment's own */
    spirv_interface_rules rules;
};

_Noreturn void spv_refuse(spv_writer *w, source_loc loc, const char *what)
{
    error_at(w->ctx, loc, "SPIR-V cannot express %s", what);
    context_refuse(w->ctx);
}

static void add_mode(spv_writer *w, const uint32_t *mode, size_t count)
{
    uint32_t start = w->m->sections[SPV_MODES].count;
    spv_add(w->m, SPV_MODES, SpvOpExecutionMode, &w->entry, 1);
    spv_extend(w->m, SPV_MODES, start, mode, count);
}

static void add_mode_if(spv_writer *w, ir_property property, SpvExecutionMode mode)
{
    if (w->shader->properties[property] != 0)
        add_mode(w, SPV_LIST(mode));
}

static uint32_t local_size(const ir_shader *shader, unsigned axis)
{
    return MAX(shader->properties[IR_PROPERTY_LOCAL_SIZE_X + axis], 1);
}

spv_id spv_workgroup_size(spv_writer *w)
{
    uint32_t operands[4] = {spv_vector_type(w, IR_UINT, 3)};
    SpvOp op = SpvOpConstantComposite;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t number = w->shader->properties[IR_PROPERTY_LOCAL_SIZE_X_ID + axis];
        uint32_t size = local_size(w->shader, axis);
        op = number != 0 ? SpvOpSpecConstantComposite : op;
        operands[1 + axis] = number != 0 ? spv_specialization_constant(w, IR_UINT, size, number - 1)
                                         : spv_uint(w, size);
    }
    return spv_constant(w->m, op, operands, COUNT_OF(operands));
}

static void add_compute_modes(spv_writer *w)
{
    const ir_shader *shader = w->shader;
    uint32_t group = shader->properties[IR_PROPERTY_DERIVATIVE_GROUP];
    if (group != IR_GROUP_NONE) {
        bool is_linear = group == IR_GROUP_LINEAR;
        spv_require(w->m, is_linear ? SpvCapabilityComputeDerivativeGroupLinearNV
                                    : SpvCapabilityComputeDerivativeGroupQuadsNV);
        add_mode(w, SPV_LIST(is_linear ? SpvExecutionModeDerivativeGroupLinearNV
                                       : SpvExecutionModeDerivativeGroupQuadsNV));
    }
    add_mode(w, SPV_LIST(SpvExecutionModeLocalSize, local_size(shader, 0), local_size(shader, 1),
                         local_size(shader, 2)));
    const uint32_t *numbers = &shader->properties[IR_PROPERTY_LOCAL_SIZE_X_ID];
    if (numbers[0] != 0 || numbers[1] != 0 || numbers[2] != 0)
        spv_decorate(w->m, spv_workgroup_size(w), SPV_WHOLE,
                     SPV_LIST(SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize));
}

static bool declares(const spv_writer *w, ir_builtin output)
{
    const ir_variable *variable = ir_find_builtin(w->shader, IR_MODE_OUTPUT, output);
    return variable && w->variables[variable->id].pointer.id != 0;
}

/* The modes are in the order of the IR's, and the first is the default. */
static void add_interlock_mode(spv_writer *w)
{
    uint32_t interlock =
        MAX(w->shader->properties[IR_PROPERTY_INTERLOCK], IR_INTERLOCK_PIXEL_ORDERED);
    spv_require(w->m, interlock >= IR_INTERLOCK_SAMPLE_ORDERED
                          ? SpvCapabilityFragmentShaderSampleInterlockEXT
                          : SpvCapabilityFragmentShaderPixelInterlockEXT);
    add_mode(w, SPV_LIST(SpvExecutionModePixelInterlockOrderedEXT + interlock -
                         IR_INTERLOCK_PIXEL_ORDERED));
}

static void add_fragment_modes(spv_writer *w)
{
    static const uint8_t depth_modes[] = {
        [IR_DEPTH_GREATER] = SpvExecutionModeDepthGreater,
        [IR_DEPTH_LESS] = SpvExecutionModeDepthLess,
        [IR_DEPTH_UNCHANGED] = SpvExecutionModeDepthUnchanged,
    };
    const uint32_t *properties = w->shader->properties;
    bool is_upper = w->is_vulkan || properties[IR_PROPERTY_ORIGIN_UPPER_LEFT] != 0;
    add_mode(
        w, SPV_LIST(is_upper ? SpvExecutionModeOriginUpperLeft : SpvExecutionModeOriginLowerLeft));
    if (!w->is_vulkan)
        add_mode_if(w, IR_PROPERTY_PIXEL_CENTER_INTEGER, SpvExecutionModePixelCenterInteger);
    if (properties[IR_PROPERTY_EARLY_FRAGMENT_TESTS] || properties[IR_PROPERTY_POST_DEPTH_COVERAGE])
        add_mode(w, SPV_LIST(SpvExecutionModeEarlyFragmentTests));
    if (properties[IR_PROPERTY_POST_DEPTH_COVERAGE]) {
        spv_require(w->m, SpvCapabilitySampleMaskPostDepthCoverage);
        add_mode(w, SPV_LIST(SpvExecutionModePostDepthCoverage));
    }
    if (w->has_interlock)
        add_interlock_mode(w);
    if (declares(w, IR_BUILTIN_FRAG_STENCIL))
        add_mode(w, SPV_LIST(SpvExecutionModeStencilRefReplacingEXT));
    if (declares(w, IR_BUILTIN_FRAG_DEPTH)) {
        add_mode(w, SPV_LIST(SpvExecutionModeDepthReplacing));
        add_mode_if(w, IR_PROPERTY_DEPTH_LAYOUT, depth_modes[properties[IR_PROPERTY_DEPTH_LAYOUT]]);
    }
}

static void add_primitive_modes(spv_writer *w)
{
    static const uint8_t input_modes[IR_PRIMITIVE_ISOLINES + 1] = {
        [IR_PRIMITIVE_POINTS] = SpvExecutionModeInputPoints,
        [IR_PRIMITIVE_LINES] = SpvExecutionModeInputLines,
        [IR_PRIMITIVE_LINES_ADJACENCY] = SpvExecutionModeInputLinesAdjacency,
        [IR_PRIMITIVE_TRIANGLES] = SpvExecutionModeTriangles,
        [IR_PRIMITIVE_TRIANGLES_ADJACENCY] = SpvExecutionModeInputTrianglesAdjacency,
        [IR_PRIMITIVE_QUADS] = SpvExecutionModeQuads,
        [IR_PRIMITIVE_ISOLINES] = SpvExecutionModeIsolines,
    };
    static const uint8_t output_modes[IR_PRIMITIVE_ISOLINES + 1] = {
        [IR_PRIMITIVE_POINTS] = SpvExecutionModeOutputPoints,
        [IR_PRIMITIVE_LINE_STRIP] = SpvExecutionModeOutputLineStrip,
        [IR_PRIMITIVE_TRIANGLE_STRIP] = SpvExecutionModeOutputTriangleStrip,
    };
    static const uint8_t spacings[] = {SpvExecutionModeSpacingEqual,
                                       SpvExecutionModeSpacingFractionalEven,
                                       SpvExecutionModeSpacingFractionalOdd};
    ir_stage stage = w->shader->stage;
    const uint32_t *properties = w->shader->properties;
    spv_require(w->m,
                stage == IR_STAGE_GEOMETRY ? SpvCapabilityGeometry : SpvCapabilityTessellation);
    add_mode_if(w, IR_PROPERTY_INPUT_PRIMITIVE,
                input_modes[properties[IR_PROPERTY_INPUT_PRIMITIVE]]);
    if (stage == IR_STAGE_TESS_EVALUATION) {
        add_mode(w, SPV_LIST(spacings[properties[IR_PROPERTY_SPACING]]));
        add_mode(w,
                 SPV_LIST(properties[IR_PROPERTY_IS_CLOCKWISE] ? SpvExecutionModeVertexOrderCw
                                                               : SpvExecutionModeVertexOrderCcw));
        add_mode_if(w, IR_PROPERTY_POINT_MODE, SpvExecutionModePointMode);
        return;
    }

    add_mode(w, SPV_LIST(SpvExecutionModeOutputVertices, properties[IR_PROPERTY_OUTPUT_VERTICES]));
    if (stage == IR_STAGE_GEOMETRY) {
        add_mode(
            w, SPV_LIST(SpvExecutionModeInvocations, MAX(properties[IR_PROPERTY_INVOCATIONS], 1)));
        add_mode_if(w, IR_PROPERTY_OUTPUT_PRIMITIVE,
                    output_modes[properties[IR_PROPERTY_OUTPUT_PRIMITIVE]]);
    }
}

static void write_stage(spv_writer *w, ir_shader *shader, const ir_variable_list *variables)
{
    static const uint8_t models[IR_STAGE_COUNT] = {
        SpvExecutionModelVertex,
        SpvExecutionModelTessellationControl,
        SpvExecutionModelTessellationEvaluation,
        SpvExecutionModelGeometry,
        SpvExecutionModelFragment,
        SpvExecutionModelGLCompute,
    };
    spv_module *m = w->m;
    w->shader = shader;
    w->entry = spv_new_id(m);
    w->variables = ARENA_ARRAY(m->memory, spv_variable, shader->variable_count);
    w->interface.count = 0;
    w->has_feedback = false;
    w->instruction_count = 0;
    w->loop_count = 0;
    for (uint32_t i = 0; i < variables->count; i++)
        spv_declare_variable(w, variables->items[i]);
    spv_mark_aliases(w, variables);
    for (uint32_t i = 0; i < shader->functions.count; i++)
        spv_write_function(w, shader->functions.items[i]);

    uint32_t start = m->sections[SPV_ENTRY_POINTS].count;
    spv_add(m, SPV_ENTRY_POINTS, SpvOpEntryPoint, SPV_LIST(models[shader->stage], w->entry));
    spv_extend_with_string(m, SPV_ENTRY_POINTS, start, "main");
    spv_extend(m, SPV_ENTRY_POINTS, start, w->interface.items, w->interface.count);
    if (w->options->keeps_debug_info)
        spv_name(m, w->entry, SPV_WHOLE, "main");

    if (shader->stage == IR_STAGE_COMPUTE)
        add_compute_modes(w);
    else if (shader->stage == IR_STAGE_FRAGMENT)
        add_fragment_modes(w);
    else if (shader->stage != IR_STAGE_VERTEX)
        add_primitive_modes(w);
    if (w->has_feedback) {
        spv_require(m, SpvCapabilityTransformFeedback);
        add_mode(w, SPV_LIST(SpvExecutionModeXfb));
    }
}

/* Returns about how many instructions the program has. */
static uint32_t lower_program(program *linked, bool is_vulkan, bool optimizes)
{
    uint32_t instruction_count = 0;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        ir_shader *shader = linked->stages[stage];
        if (!shader)
            continue;
        pass_args args = {.mask = is_vulkan};
        run_pass(shader, PASS_lower_copies);
        bool leaves_dead_derefs = is_vulkan && run_pass(shader, PASS_lower_atomic_counters);
        if (leaves_dead_derefs)
            run_pass(shader, PASS_atomic_counters_to_buffers);
        leaves_dead_derefs |=
            run_private_pass(shader, "spirv_hoist_variables", spirv_hoist_variables, args);
        if (optimizes)
            run_private_pass(shader, "spirv_restore_tables", spirv_restore_tables, args);
        run_private_pass(shader, "spirv_lower_operations", spirv_lower_operations, args);
        if (leaves_dead_derefs)
            run_pass(shader, PASS_remove_dead_code);

        for (uint32_t i = 0; i < shader->functions.count; i++)
            instruction_count += shader->functions.items[i]->id_count;
    }
    return instruction_count;
}

static void report_stage(const spv_writer *w, const ir_variable_list *variables, fact *stages,
                         target_output *output)
{
    ir_shader *shader = w->shader;
    VEC_PUSH(&w->ctx->memory, &output->statistics,
             (stage_statistics){
                 .stage = shader->stage,
                 .instructions = w->instruction_count,
                 .unrolled_instructions = w->instruction_count,
                 .loops = w->loop_count,
             });
    if (stages)
        spirv_reflect_stage(stages, shader, variables);
    if (w->options->dumps & DUMP_LOWERED)
        ir_print(shader, w->options->dump);
}

static void emit(program *linked, const target_options *options, target_output *output)
{
    static const uint32_t versions[] = {
        [VULKAN_1_0] = SPV_1(0), [VULKAN_1_1] = SPV_1(3), [VULKAN_1_2] = SPV_1(5),
        [VULKAN_1_3] = SPV_1(6), [VULKAN_1_4] = SPV_1(6), [OPENGL] = SPV_1(0),
    };
    context *ctx = linked->ctx;
    environment wanted = options->spirv ? options->spirv->environment : VULKAN_1_0;
    bool is_vulkan = wanted != OPENGL;
    uint32_t instruction_count = lower_program(linked, is_vulkan, options->optimizes);
    spirv_usage usage = spirv_settle_variables(linked, is_vulkan);
    spirv_interface_rules rules =
        options->spirv ? options->spirv->rules : (spirv_interface_rules){0};
    rules.is_vulkan = is_vulkan;
    rules.keeps_unused |= !options->optimizes;
    spirv_interface interface = spirv_assign_interface(linked, &usage, &rules);

    arena_mark mark = arena_save(&ctx->scratch);
    spv_module m = spv_new_module(ctx, &ctx->scratch, instruction_count);
    bool has_version = options->spirv && options->spirv->version != 0;
    m.version = has_version ? options->spirv->version : versions[wanted];
    spv_writer w = {.m = &m, .ctx = ctx, .options = options, .is_vulkan = is_vulkan};

    fact *stages = output->reflection ? spirv_begin_reflection(output->reflection) : NULL;
    spv_require(&m, SpvCapabilityShader);
    size_t counted_bytes = 0;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (!linked->stages[stage])
            continue;
        w.is_used = usage.stages[stage];
        write_stage(&w, linked->stages[stage], &interface.stages[stage]);
        report_stage(&w, &interface.stages[stage], stages, output);
        VEC_LAST(&output->statistics).code_bytes = (uint32_t)(spv_count_bytes(&m) - counted_bytes);
        counted_bytes = spv_count_bytes(&m);
    }

    spv_require_narrow_arithmetic(&w);
    SpvAddressingModel addressing =
        w.has_addresses ? SpvAddressingModelPhysicalStorageBuffer64 : SpvAddressingModelLogical;
    spv_add(&m, SPV_MEMORY_MODEL, SpvOpMemoryModel, SPV_LIST(addressing, SpvMemoryModelGLSL450));
    spv_write(&m, &output->binary);
    arena_restore(&ctx->scratch, mark);
    if (options->wants_listing)
        spv_disassemble(ctx, output->binary.bytes.items, output->binary.bytes.count, NO_LOC,
                        &output->listing);

    /* What stages share counts for the first that needs it, so the sizes add up to the module's. */
    if (output->statistics.count > 0)
        output->statistics.items[0].code_bytes +=
            output->binary.bytes.count - (uint32_t)counted_bytes;
}

static bool disassemble(context *ctx, const source_file *binary, buffer *listing)
{
    return spv_disassemble(ctx, binary->bytes, binary->size, binary->start, listing);
}

static struct spirv_options *own_settings(context *ctx, target_options *options)
{
    if (!options->spirv)
        options->spirv = ARENA_NEW(&ctx->memory, struct spirv_options);
    return options->spirv;
}

static void set_version(context *ctx, target_options *options, const char *value)
{
    const char *choices = "spv1.0 spv1.1 spv1.2 spv1.3 spv1.4 spv1.5 spv1.6";
    own_settings(ctx, options)->version =
        SPV_1(choose_word(ctx, "version", whole_word(value), choices));
}

static void set_environment(context *ctx, target_options *options, const char *value)
{
    const char *choices = "vulkan1.0 vulkan1.1 vulkan1.2 vulkan1.3 vulkan1.4 opengl";
    own_settings(ctx, options)->environment =
        choose_word(ctx, "environment", whole_word(value), choices);
    options->is_for_opengl = options->spirv->environment == OPENGL;
}

static void keep_unused(context *ctx, target_options *options, const char *value)
{
    (void)value;
    own_settings(ctx, options)->rules.keeps_unused = true;
}

static void set_binding_base(context *ctx, target_options *options, const char *value)
{
    text_part rest = whole_word(value);
    unsigned resource = choose_word(ctx, "kind of resource", take_part(&rest, '='),
                                    "image texture sampler ubo ssbo");
    uint32_t base = (uint32_t)word_number(ctx, "binding", take_part(&rest, ','), UINT16_MAX);
    unsigned only = rest.start ? choose_word(ctx, "stage", rest, "vert tesc tese geom frag comp")
                               : IR_STAGE_COUNT;
    for (unsigned stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (only == stage || only == IR_STAGE_COUNT)
            own_settings(ctx, options)->rules.binding_bases[stage][resource] = base;
    }
}

static const target_option own_options[] = {
    {"target-env", "ENV", "write SPIR-V for vulkan1.0 (the default) to vulkan1.4, or opengl",
     set_environment},
    {"target-spv", "VERSION", "write spv1.0 to spv1.6, not the environment's own version",
     set_version},
    {"keep-unused", NULL, "declare unused resources, inputs and outputs, as -O0 does", keep_unused},
    {"binding-base", "KIND=N", "add N to the bindings of each image, texture, sampler, ubo or ssbo",
     set_binding_base},
    {0},
};

/* The driver unrolls as suits its chip. */
#define STYLE                                                                                      \
    {                                                                                              \
        .unroll_limit = 0, .flatten_limit = 4                                                      \
    }

const target spirv_target = {
    .name = "spirv",
    .options = own_options,
    .is_for_vulkan = true,
    .is_portable = true,
    .styles = {STYLE, STYLE, STYLE, STYLE, STYLE, STYLE},
    .takes_raw_glsl = spirv_takes_raw_glsl,
    .emit = emit,
    .disassemble = disassemble,
};
