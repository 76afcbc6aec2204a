/* What each stage does that its launch must know of, and what no AMD code here can do. */
#include "target/amd/abi.h"

enum {
    MAX_EMITTED_VERTICES = 1024,
    MAX_INVOCATIONS = 32,
};

uint32_t amd_scalar_words(const ir_type *type)
{
    type = ir_type_without_arrays(type);
    for (uint32_t i = 0; type->base == IR_STRUCT && i < type->length; i++) {
        if (amd_scalar_words(type->members[i].type) == 2)
            return 2;
    }
    return ir_kind_bits(ir_base_kind(type->base)) == 64 ? 2 : 1;
}

static void survey_instr(context *ctx, amd_stage_plan *stage, const ir_instr *instr)
{
    for (uint32_t i = 0; i < instr->source_count; i++) {
        if (instr->sources[i].def->op == OP_variable)
            stage->variables[instr->sources[i].def->ref.variable->id].is_used = true;
    }
    switch (instr->op) {
    case OP_load_system:
        stage->system_values |= UINT64_C(1) << instr->immediate;
        break;
    case OP_discard:
        stage->discards = true;
        break;
    case OP_store:
    case OP_atomic:
        stage->writes_memory |= instr->sources[0].def->ref.mode == IR_MODE_BUFFER;
        break;
    case OP_image_store:
    case OP_image_atomic:
        stage->writes_memory = true;
        break;
    case OP_emit_vertex:
    case OP_end_primitive:
        if (instr->immediate > 0)
            AMD_REFUSE(ctx, instr->loc, "this is stream %u; the AMD target has one vertex stream",
                       instr->immediate);
        break;
    default:
        break;
    }
}

static void place_shared(const amd_plan *plan, amd_stage_plan *stage)
{
    const ir_shader *shader = stage->shader;
    uint32_t limit = plan->generation == AMD_GFX6 ? 32768 : 65536;
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        const ir_variable *variable = shader->variables.items[i];
        if (variable->mode != IR_MODE_SHARED || !stage->variables[variable->id].is_used)
            continue;

        uint32_t scalar_bytes = 4 * amd_scalar_words(variable->type);
        uint32_t start = round_up(stage->shared_bytes, scalar_bytes);
        uint64_t end = start + (uint64_t)variable->type->scalars * scalar_bytes;
        if (end > limit)
            AMD_REFUSE(plan->ctx, variable->loc,
                       "with '%s', shared variables need %llu bytes; %s has %u", variable->name,
                       (unsigned long long)end, plan->compiled->chip->name, limit);
        stage->variables[variable->id].offset_bytes = start;
        stage->shared_bytes = (uint32_t)end;
    }
}

static void check_stage(const amd_plan *plan, const ir_shader *shader)
{
    const char *chip = plan->compiled->chip->name;
    const char *name = ir_stage_name(shader->stage);
    ir_shader *const *stages = plan->linked->stages;
    bool is_merged = shader->stage == IR_STAGE_TESS_CONTROL || shader->stage == IR_STAGE_GEOMETRY;
    if (plan->generation >= AMD_GFX11 && shader->stage < IR_STAGE_FRAGMENT)
        AMD_REFUSE(plan->ctx, shader->loc,
                   "%s runs a %s shader only through NGG, which shale lacks; it takes fragment and "
                   "compute shaders",
                   chip, name);
    if (plan->generation >= AMD_GFX9 && is_merged && !stages[IR_STAGE_VERTEX])
        AMD_REFUSE(
            plan->ctx, shader->loc,
            "on %s a %s shader is one program with the stage before it; compile them together",
            chip, name);
    if (plan->generation >= AMD_GFX9 && plan->compiled->options.as_es &&
        !stages[IR_STAGE_GEOMETRY] && shader->stage < IR_STAGE_FRAGMENT)
        AMD_REFUSE(plan->ctx, shader->loc,
                   "on %s an ES is one program with its geometry shader; compile them together",
                   chip);
    if (shader->stage == IR_STAGE_TESS_CONTROL && !stages[IR_STAGE_TESS_EVALUATION] &&
        !shader->properties[IR_PROPERTY_INPUT_PRIMITIVE])
        AMD_REFUSE(
            plan->ctx, shader->loc,
            "a control shader needs the domain of its evaluation shader; compile them together");
}

/* SPIR-V and TGSI state these with no limit of their own. */
static void check_counts(const ir_shader *shader)
{
    uint32_t vertices = shader->properties[IR_PROPERTY_OUTPUT_VERTICES];
    uint32_t most =
        shader->stage == IR_STAGE_GEOMETRY ? MAX_EMITTED_VERTICES : AMD_MAX_PATCH_POINTS;
    if (vertices > most)
        AMD_REFUSE(shader->ctx, shader->loc,
                   "the %s shader has %u output vertices; the limit is %u",
                   ir_stage_name(shader->stage), vertices, most);
    if (shader->properties[IR_PROPERTY_INVOCATIONS] > MAX_INVOCATIONS)
        AMD_REFUSE(shader->ctx, shader->loc, "the %s shader has %u invocations; the limit is %d",
                   ir_stage_name(shader->stage), shader->properties[IR_PROPERTY_INVOCATIONS],
                   MAX_INVOCATIONS);
}

void amd_survey(amd_plan *plan)
{
    arena *memory = &plan->ctx->memory;
    for (ir_stage number = 0; number < IR_STAGE_COUNT; number++) {
        amd_stage_plan *stage = &plan->stages[number];
        stage->shader = plan->linked->stages[number];
        if (!stage->shader)
            continue;

        check_stage(plan, stage->shader);
        check_counts(stage->shader);
        stage->variables = ARENA_ARRAY(memory, amd_variable_plan, stage->shader->variable_count);
        stage->usage =
            ir_find_usage(memory, stage->shader, BIT(IR_MODE_INPUT) | BIT(IR_MODE_OUTPUT));
        IR_FOR_EACH(instr, stage->shader->entry)
            survey_instr(plan->ctx, stage, instr);
        stage->is_per_sample = amd_loads_system(stage, IR_BUILTIN_SAMPLE_ID) ||
                               amd_loads_system(stage, IR_BUILTIN_SAMPLE_POSITION);
        place_shared(plan, stage);
        amd_place_tables(plan->ctx, stage);
    }
}
