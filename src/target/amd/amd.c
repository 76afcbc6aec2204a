/* The AMD target from end to end. */
#include "ir/text.h"
#include "link/link.h"
#include "pass/expand/expand.h"
#include "target/amd/control_shader.h"
#include "target/amd/llvm/llvm.h"
#include "target/amd/object.h"
#include "target/amd/options.h"
#include "target/amd/reflect.h"

enum {
    MOST_SCALARS_IN_REGISTERS = 16, /* of an array that is indexed at run time */
    DEFAULT_PATCH_POINTS = 3,
};

#define COMPUTED_SYSTEM_VALUES                                                                     \
    (UINT64_C(1) << IR_BUILTIN_WORKGROUP_SIZE | UINT64_C(1) << IR_BUILTIN_GLOBAL_ID |              \
     UINT64_C(1) << IR_BUILTIN_LOCAL_INDEX | UINT64_C(1) << IR_BUILTIN_INSTANCE_INDEX)

const char *amd_stage_name(amd_stage stage)
{
    static const char names[][3] = {"LS", "HS", "ES", "GS", "VS", "PS", "CS"};
    return names[stage];
}

const char *amd_user_slot_name(amd_user_slot slot)
{
    static const char names[AMD_USER_SLOT_COUNT][20] = {
        "ring_table", "set_table",        "push_constants", "vertex_buffers", "draw",
        "gsvs",       "sample_positions", "group_counts",   "view_index",
    };
    return names[slot];
}

static void check_variant(context *ctx, const char *variant)
{
    amd_find_chip(ctx, variant);
}

static void apply_key(ir_shader *shader, const draw_key *key, bool feeds_rasterizer)
{
    pass_args keyed = {.key = key};
    if (feeds_rasterizer)
        run_pass_with(shader, PASS_lower_clip_planes, keyed);
    if (feeds_rasterizer || shader->stage == IR_STAGE_FRAGMENT)
        run_pass_with(shader, PASS_lower_color_clamp, keyed);
    run_pass_with(shader, PASS_lower_two_sided_color, keyed);
    run_pass_with(shader, PASS_lower_shade_model, keyed);
    /* Vulkan's conventions are the hardware's. */
    if (!shader->properties[IR_PROPERTY_IS_VULKAN])
        run_pass_with(shader, PASS_lower_window_origin, keyed);
}

static uint32_t patch_points_of(const target_options *options)
{
    if (options->amd && options->amd->patch_points > 0)
        return options->amd->patch_points;
    return options->key.patch_points > 0 ? options->key.patch_points : DEFAULT_PATCH_POINTS;
}

static void prepare(program *linked, const target_options *options)
{
    amd_supply_control_shader(linked, patch_points_of(options));
    bool has_later_vertex_stage =
        options->amd && options->amd->as_es && !linked->stages[IR_STAGE_GEOMETRY];
    for (ir_stage stage = IR_STAGE_COUNT; stage-- > 0;) {
        ir_shader *shader = linked->stages[stage];
        if (!shader)
            continue;
        apply_key(shader, &options->key, stage < IR_STAGE_FRAGMENT && !has_later_vertex_stage);
        has_later_vertex_stage |= stage < IR_STAGE_FRAGMENT;

        run_pass(shader, PASS_freeze_specialization);
        run_pass_with(shader, PASS_lower_system_values,
                      (pass_args){.mask = COMPUTED_SYSTEM_VALUES});
        if (run_pass(shader, PASS_lower_atomic_counters)) {
            run_pass(shader, PASS_remove_dead_code);
            run_pass(shader, PASS_atomic_counters_to_buffers);
        }
        run_pass_with(shader, PASS_lower_block_offsets, (pass_args){.mask = UINT64_MAX});
        if (run_pass_with(shader, PASS_io_to_temporaries, (pass_args){.mask = BIT(IR_MODE_OUTPUT)}))
            run_pass(shader, PASS_variables_to_ssa);
    }
    link_list_symbols(linked);
}

static void lower(ir_shader *shader, const target_options *options)
{
    uint64_t lacking =
        EXPAND_FMOD | EXPAND_FLRP | EXPAND_FASIN_FACOS | EXPAND_FATAN | EXPAND_FATAN2;
    if (shader->entry->locals.count > 0 &&
        run_pass_with(shader, PASS_expand_local_indexing,
                      (pass_args){.limit = MOST_SCALARS_IN_REGISTERS}))
        run_pass(shader, PASS_variables_to_ssa);
    run_pass_with(shader, PASS_expand_arithmetic, (pass_args){.mask = lacking});
    run_pass_with(shader, PASS_lower_projection, (pass_args){.mask = UINT64_MAX});
    run_pass(shader, PASS_remove_dead_code);
    if (options->dumps & DUMP_LOWERED) {
        buffer_printf(options->dump, "# The %s shader, lowered\n", ir_stage_name(shader->stage));
        ir_print(shader, options->dump);
        buffer_putc(options->dump, '\n');
    }
}

static stage_statistics statistics_of(const amd_launch *launch)
{
    const amd_binary *binary = launch->binary;
    stage_statistics statistics = {
        .stage = launch->main->shader->stage,
        .instructions = binary->instructions,
        .unrolled_instructions = binary->instructions,
        .code_bytes = binary->code_bytes,
        .registers = binary->config.vgprs,
        .spills = binary->config.spilled_sgprs + binary->config.spilled_vgprs,
        .sgprs = binary->config.sgprs,
        .vgprs = binary->config.vgprs,
        .scratch_bytes = binary->config.scratch_bytes,
        .waves = binary->config.waves_per_simd,
    };
    const amd_stage_plan *parts[] = {launch->first,
                                     amd_is_copy_shader(launch) ? NULL : launch->main};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i])
            continue;
        IR_FOR_EACH(instr, parts[i]->shader->entry)
            statistics.loops += instr->op == OP_loop;
    }
    return statistics;
}

static void publish(const amd_program *compiled, const amd_launch *launch, target_output *output)
{
    const amd_binary *binary = launch->binary;
    ir_stage stage = launch->main->shader->stage;
    output->label = amd_is_copy_shader(launch) ? "copy" : ir_stage_extension(stage);
    if (compiled->options.writes_bare_code)
        buffer_append(&output->binary, binary->code, binary->code_bytes);
    else
        output->binary = binary->object;
    VEC_PUSH(output->binary.memory, &output->statistics, statistics_of(launch));
    if (binary->listing)
        buffer_printf(&output->listing, "; The %s shader, on the %s of %s\n%s\n",
                      amd_is_copy_shader(launch) ? "copy" : ir_stage_name(stage),
                      amd_stage_name(binary->hardware), compiled->chip->name, binary->listing);
    if (output->reflection)
        amd_reflect(compiled, binary, output->reflection);
}

static void emit(program *linked, const target_options *options, target_output *output)
{
    context *ctx = linked->ctx;
    amd_program *compiled = ARENA_NEW(&ctx->memory, amd_program);
    compiled->linked = linked;
    compiled->chip = amd_find_chip(ctx, options->variant);
    if (options->amd)
        compiled->options = *options->amd;
    compiled->options.patch_points = patch_points_of(options);
    if (compiled->options.wave32 && compiled->chip->generation < AMD_GFX10)
        AMD_REFUSE(ctx, NO_LOC, "%s has only waves of 64 lanes", compiled->chip->name);
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (linked->stages[stage])
            lower(linked->stages[stage], options);
    }

    arena_mark mark = arena_save(&ctx->scratch);
    amd_plan plan = {.ctx = ctx,
                     .linked = linked,
                     .compiled = compiled,
                     .generation = compiled->chip->generation};
    amd_survey(&plan);
    amd_plan_resources(&plan);
    amd_plan_varyings(&plan);
    amd_launch_list launches = amd_plan_launches(&plan);
    for (uint32_t i = 0; i < launches.count; i++) {
        amd_compile_with_llvm(&plan, &launches.items[i], options);
        amd_read_object(&plan, &launches.items[i]);
    }

    output->details = compiled;
    for (uint32_t i = 0; i < launches.count; i++) {
        output = i > 0 ? add_target_output(ctx, options, output) : output;
        publish(compiled, &launches.items[i], output);
        if (output->reflection && options->keeps_debug_info)
            amd_map_code(&plan, &launches.items[i], output->reflection);
    }
    arena_restore(&ctx->scratch, mark);
}

/* clang-format off */
#define STYLE {.unroll_limit = 600, .flatten_limit = 8, .keeps_numbered_flow = true}
/* clang-format on */

const target amd_target = {
    .name = "amd",
    .options = amd_target_options,
    .check_variant = check_variant,
    .styles = {STYLE, STYLE, STYLE, STYLE, STYLE, STYLE},
    .prepare = prepare,
    .emit = emit,
    .disassemble = amd_disassemble,
};
