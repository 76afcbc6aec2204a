/* Which hardware stage runs each shader, and what it finds in its registers. */
#include "target/amd/abi.h"

#define SET_INPUTS(list, ...)                                                                      \
    memcpy(list, (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

static uint32_t count_inputs(const uint8_t *list)
{
    return (uint32_t)strlen((const char *)list);
}

/* The VGPRs of a vertex or an evaluation shader, which follow any others. */
static void add_vertex_vgprs(amd_launch *launch, const amd_stage_plan *stage)
{
    uint8_t *next = launch->vgprs + count_inputs(launch->vgprs);
    amd_stage hardware = launch->binary->hardware;
    if (stage->shader->stage == IR_STAGE_TESS_EVALUATION)
        SET_INPUTS(next, AMD_IN_TESS_U, AMD_IN_TESS_V, AMD_IN_PATCH_IN_GROUP, AMD_IN_PATCH_ID);
    else if (hardware == AMD_LS || hardware == AMD_HS)
        SET_INPUTS(next, AMD_IN_VERTEX_ID, AMD_IN_VERTEX_IN_GROUP, AMD_IN_UNUSED,
                   AMD_IN_INSTANCE_ID);
    else
        SET_INPUTS(next, AMD_IN_VERTEX_ID, AMD_IN_UNUSED, AMD_IN_VS_PRIMITIVE_ID,
                   AMD_IN_INSTANCE_ID);
}

static void list_merged_inputs(amd_launch *launch)
{
    if (launch->binary->hardware == AMD_HS) {
        SET_INPUTS(launch->leading_sgprs, AMD_IN_OFFCHIP_OFFSET, AMD_IN_WAVE_INFO,
                   AMD_IN_FACTOR_OFFSET, AMD_IN_UNUSED, AMD_IN_UNUSED, AMD_IN_UNUSED);
        SET_INPUTS(launch->vgprs, AMD_IN_HS_PATCH_ID, AMD_IN_HS_PACKED_IDS);
    } else {
        SET_INPUTS(launch->leading_sgprs, AMD_IN_GSVS_OFFSET, AMD_IN_WAVE_INFO,
                   AMD_IN_OFFCHIP_OFFSET, AMD_IN_UNUSED, AMD_IN_UNUSED, AMD_IN_UNUSED);
        SET_INPUTS(launch->vgprs, AMD_IN_VERTEX_0, AMD_IN_VERTEX_2, AMD_IN_GS_PRIMITIVE_ID,
                   AMD_IN_GS_INVOCATION, AMD_IN_VERTEX_4);
    }
    add_vertex_vgprs(launch, launch->first);
}

static void list_vertex_inputs(amd_launch *launch)
{
    bool is_es = launch->binary->hardware == AMD_ES;
    if (launch->main->shader->stage == IR_STAGE_VERTEX && is_es)
        SET_INPUTS(launch->system_sgprs, AMD_IN_ESGS_OFFSET);
    else if (is_es)
        SET_INPUTS(launch->system_sgprs, AMD_IN_OFFCHIP_OFFSET, AMD_IN_UNUSED, AMD_IN_ESGS_OFFSET);
    else if (launch->main->shader->stage == IR_STAGE_TESS_EVALUATION)
        SET_INPUTS(launch->system_sgprs, AMD_IN_UNUSED, AMD_IN_OFFCHIP_OFFSET);
    add_vertex_vgprs(launch, launch->main);
}

static void list_inputs(const amd_plan *plan, amd_launch *launch)
{
    amd_stage hardware = launch->binary->hardware;
    if (launch->first) {
        list_merged_inputs(launch);
    } else if (amd_is_copy_shader(launch)) {
        SET_INPUTS(launch->vgprs, AMD_IN_GSVS_POSITION);
    } else if (hardware == AMD_HS) {
        SET_INPUTS(launch->system_sgprs, AMD_IN_OFFCHIP_OFFSET, AMD_IN_FACTOR_OFFSET);
        SET_INPUTS(launch->vgprs, AMD_IN_HS_PATCH_ID, AMD_IN_HS_PACKED_IDS);
    } else if (hardware == AMD_GS) {
        SET_INPUTS(launch->system_sgprs, AMD_IN_GSVS_OFFSET, AMD_IN_WAVE_ID);
        SET_INPUTS(launch->vgprs, AMD_IN_VERTEX_0, AMD_IN_VERTEX_1, AMD_IN_GS_PRIMITIVE_ID,
                   AMD_IN_VERTEX_2, AMD_IN_VERTEX_3, AMD_IN_VERTEX_4, AMD_IN_VERTEX_5,
                   AMD_IN_GS_INVOCATION);
    } else if (hardware == AMD_PS) {
        SET_INPUTS(launch->system_sgprs, AMD_IN_PRIMITIVE_MASK);
    } else if (hardware == AMD_CS) {
        SET_INPUTS(launch->system_sgprs, AMD_IN_GROUP_X, AMD_IN_GROUP_Y, AMD_IN_GROUP_Z,
                   AMD_IN_GROUP_INFO);
        SET_INPUTS(launch->vgprs, AMD_IN_LOCAL_X, AMD_IN_LOCAL_Y, AMD_IN_LOCAL_Z);
        if (plan->generation >= AMD_GFX11)
            launch->vgprs[1] = AMD_END_OF_INPUTS; /* all three are packed in one */
    } else {
        list_vertex_inputs(launch);
    }
}

/* Sets how many SGPRs each slot takes. */
static void choose_slots(const amd_plan *plan, const amd_launch *launch)
{
    const amd_options *options = &plan->compiled->options;
    amd_binary *binary = launch->binary;
    amd_user_location *slots = binary->slots;
    if (!options->lacks_spill || binary->hardware < AMD_PS)
        slots[AMD_USER_RING_TABLE].count = 2;
    if (amd_is_copy_shader(launch))
        return;

    if (options->layout.push_constant_bytes > 0 || options->layout.dynamic_count > 0)
        slots[AMD_USER_PUSH_CONSTANTS].count = 2;
    if (binary->stages & BIT(IR_STAGE_VERTEX)) {
        slots[AMD_USER_VERTEX_BUFFERS].count = 2;
        slots[AMD_USER_DRAW].count = 3;
    }
    slots[AMD_USER_GSVS].count = binary->hardware == AMD_GS ? 2 : 0;
    slots[AMD_USER_SAMPLE_POSITIONS].count = binary->hardware == AMD_PS ? 2 : 0;
    slots[AMD_USER_GROUP_COUNTS].count = binary->hardware == AMD_CS ? 3 : 0;
    slots[AMD_USER_VIEW_INDEX].count =
        amd_loads_system(launch->main, IR_BUILTIN_VIEW_INDEX) ||
        (launch->first && amd_loads_system(launch->first, IR_BUILTIN_VIEW_INDEX));
    for (uint32_t i = 0; i < options->layout.bindings.count; i++) {
        const amd_binding *binding = &options->layout.bindings.items[i];
        if (binding->stages & binary->stages)
            binary->sets[binding->set].count = 2;
    }
}

static void take_sgprs(amd_user_location *location, uint32_t *next)
{
    location->sgpr = location->count > 0 && !location->is_indirect ? (int32_t)*next : -1;
    *next += location->sgpr < 0 ? 0 : location->count;
}

static void assign_user_sgprs(const amd_plan *plan, const amd_launch *launch)
{
    amd_binary *binary = launch->binary;
    uint32_t needed = 0;
    for (unsigned i = 0; i < AMD_USER_SLOT_COUNT; i++)
        needed += binary->slots[i].count;
    for (unsigned set = 0; set < AMD_MAX_SETS; set++)
        needed += binary->sets[set].count;

    uint32_t limit = plan->generation >= AMD_GFX9 && launch->first ? 32 : 16;
    for (unsigned set = 0; needed > limit && set < AMD_MAX_SETS; set++) {
        binary->slots[AMD_USER_SET_TABLE].count = 2;
        binary->sets[set].is_indirect = binary->sets[set].count > 0;
        binary->sets[set].indirect_offset = binary->sets[set].is_indirect ? 8 * set : 0;
    }

    uint32_t next = 0;
    take_sgprs(&binary->slots[AMD_USER_RING_TABLE], &next);
    next += count_inputs(launch->leading_sgprs);
    for (unsigned set = 0; set < AMD_MAX_SETS; set++)
        take_sgprs(&binary->sets[set], &next);
    for (unsigned i = AMD_USER_SET_TABLE; i < AMD_USER_SLOT_COUNT; i++)
        take_sgprs(&binary->slots[i], &next);

    binary->num_user_sgprs = next - count_inputs(launch->leading_sgprs);
    binary->num_input_sgprs = next + count_inputs(launch->system_sgprs);
    binary->num_input_vgprs = count_inputs(launch->vgprs);
}

static amd_stage hardware_for(const amd_plan *plan, ir_stage stage)
{
    static const amd_stage fixed[IR_STAGE_COUNT] = {AMD_VS, AMD_HS, AMD_VS, AMD_GS, AMD_PS, AMD_CS};
    if (stage == IR_STAGE_VERTEX && plan->stages[IR_STAGE_TESS_CONTROL].shader)
        return AMD_LS;
    return fixed[stage] == AMD_VS && plan->compiled->options.as_es ? AMD_ES : fixed[stage];
}

static void add_launch(amd_plan *plan, amd_launch_list *launches, amd_launch launch,
                       amd_stage hardware, uint32_t stages)
{
    amd_program *compiled = plan->compiled;
    bool may_be_narrow = plan->generation >= AMD_GFX10 && hardware != AMD_GS && stages != 0;
    launch.binary = &compiled->binaries.items[compiled->binaries.count++];
    *launch.binary = (amd_binary){.hardware = hardware,
                                  .stages = stages,
                                  .wave_size = compiled->options.wave32 && may_be_narrow ? 32 : 64,
                                  .object.memory = &plan->ctx->memory};
    list_inputs(plan, &launch);
    choose_slots(plan, &launch);
    assign_user_sgprs(plan, &launch);
    amd_describe_stages(plan, &launch);
    VEC_PUSH(&plan->ctx->memory, launches, launch);
}

/* Where a neighbour is compiled apart, a vertex has room for every slot. */
static uint32_t vertex_words(const amd_stage_plan *writer, const amd_stage_plan *reader)
{
    uint32_t slots = AMD_RING_SLOTS;
    while (writer->shader && reader->shader && slots > 1 && !writer->written[slots - 1] &&
           !reader->read[slots - 1])
        slots--;
    return 4 * slots;
}

amd_launch_list amd_plan_launches(amd_plan *plan)
{
    const amd_stage_plan *stages = plan->stages;
    plan->compiled->options.as_es |= stages[IR_STAGE_GEOMETRY].shader != NULL;
    plan->ls_vertex_words = vertex_words(&stages[IR_STAGE_VERTEX], &stages[IR_STAGE_TESS_CONTROL]);
    plan->hs_vertex_words =
        vertex_words(&stages[IR_STAGE_TESS_CONTROL], &stages[IR_STAGE_TESS_EVALUATION]);

    amd_launch_list launches = {0};
    VEC_RESERVE(&plan->ctx->memory, &plan->compiled->binaries, IR_STAGE_COUNT + 1);
    const amd_stage_plan *waiting = NULL;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (!stages[stage].shader)
            continue;
        amd_stage hardware = hardware_for(plan, stage);
        if (plan->generation >= AMD_GFX9 && (hardware == AMD_LS || hardware == AMD_ES)) {
            waiting = &stages[stage];
            continue;
        }
        add_launch(plan, &launches, (amd_launch){.first = waiting, .main = &stages[stage]},
                   hardware, BIT(stage) | (waiting ? BIT(waiting->shader->stage) : 0));
        waiting = NULL;
        if (hardware == AMD_GS)
            add_launch(plan, &launches, (amd_launch){.main = &stages[stage]}, AMD_VS, 0);
    }
    return launches;
}
