/* The facts of each stage. The code that is made later must follow them. */
#include "target/amd/abi.h"

enum {
    GL_POINTS = 0,
    GL_LINE_STRIP = 3,
    GL_TRIANGLE_STRIP = 5,
    GROUP_LDS_BYTES = 32768,     /* what every generation has */
    GROUP_OFFCHIP_BYTES = 32768, /* the block that the hardware gives a group */
};

static uint32_t mask_of_slots(const uint8_t *slots, unsigned count)
{
    uint32_t mask = 0;
    for (unsigned i = 0; i < count; i++)
        mask |= slots[i] ? BIT(i) : 0;
    return mask;
}

static void describe_exports(const amd_plan *plan, const amd_stage_plan *stage,
                             amd_vertex_facts *vs)
{
    uint32_t distances = stage->clip_distances + stage->cull_distances;
    vs->writes_pointsize = stage->written[AMD_SLOT_POINT_SIZE] != 0;
    vs->writes_layer = stage->written[AMD_SLOT_LAYER] != 0;
    vs->writes_viewport_index = stage->written[AMD_SLOT_VIEWPORT] != 0;
    vs->clip_dist_mask = ir_lane_mask(stage->clip_distances);
    vs->cull_dist_mask = ir_lane_mask(stage->cull_distances) << stage->clip_distances;
    bool has_misc = vs->writes_pointsize || vs->writes_layer || vs->writes_viewport_index;
    vs->pos_exports = (has_misc ? 2 : 1) + (distances + 3) / 4;

    if (amd_parameter_mask(plan, stage, AMD_SLOT_PRIMITIVE_ID))
        vs->prim_id_output = vs->param_exports++;
    if (vs->writes_layer)
        vs->layer_output = vs->param_exports++;
    for (unsigned location = 0; location < AMD_MAX_LOCATIONS; location++) {
        if (amd_parameter_mask(plan, stage, AMD_SLOT_USER + location))
            vs->export_mask |= BIT(location);
    }
    vs->param_exports += count_bits(vs->export_mask);
}

static uint32_t esgs_item_bytes(const amd_stage_plan *stage)
{
    uint32_t slots = AMD_RING_SLOTS;
    while (slots > 1 && !stage->written[slots - 1])
        slots--;
    return 16 * slots;
}

static void describe_vertex(const amd_plan *plan, const amd_stage_plan *stage, amd_binary *binary)
{
    amd_vertex_facts *vs = &binary->vs;
    vs->prim_id_output = vs->layer_output = AMD_NO_PARAMETER;
    vs->as_es = binary->hardware == AMD_ES || binary->hardware == AMD_GS;
    if (vs->as_es)
        vs->esgs_itemsize = esgs_item_bytes(stage);
    if (binary->hardware == AMD_VS)
        describe_exports(plan, stage, vs);

    if (stage->shader->stage == IR_STAGE_TESS_EVALUATION)
        vs->vgpr_comp_cnt = 3;
    if (stage->shader->stage != IR_STAGE_VERTEX)
        return;
    vs->input_mask = mask_of_slots(stage->read, AMD_MAX_LOCATIONS);
    if (amd_loads_system(stage, IR_BUILTIN_INSTANCE_ID) ||
        (vs->input_mask & plan->compiled->options.instance_rate_inputs))
        vs->vgpr_comp_cnt = 3;
    else if (vs->prim_id_output != AMD_NO_PARAMETER)
        vs->vgpr_comp_cnt = 2;
    else if (binary->hardware <= AMD_HS)
        vs->vgpr_comp_cnt = 1;
}

static void describe_geometry(const amd_launch *launch)
{
    const ir_shader *shader = launch->main->shader;
    const uint32_t *properties = shader->properties;
    amd_binary *binary = launch->binary;
    amd_geometry_facts *gs = &binary->gs;
    gs->vertices_in = ir_input_vertices(shader);
    gs->vertices_out = properties[IR_PROPERTY_OUTPUT_VERTICES];
    gs->invocations = MAX(properties[IR_PROPERTY_INVOCATIONS], 1);
    gs->output_prim = GL_TRIANGLE_STRIP;
    if (properties[IR_PROPERTY_OUTPUT_PRIMITIVE] == IR_PRIMITIVE_POINTS)
        gs->output_prim = GL_POINTS;
    if (properties[IR_PROPERTY_OUTPUT_PRIMITIVE] == IR_PRIMITIVE_LINE_STRIP)
        gs->output_prim = GL_LINE_STRIP;
    for (unsigned slot = 0; slot < AMD_SLOT_COUNT; slot++)
        gs->gsvs_vertex_size += launch->main->written[slot] ? 16 : 0;
    gs->max_gsvs_emit_size = gs->gsvs_vertex_size * gs->vertices_out;

    /* It is the stride of a buffer, which has 14 bits. */
    if (gs->max_gsvs_emit_size >= BIT(14))
        AMD_REFUSE(
            shader->ctx, shader->loc,
            "the geometry shader can emit %u bytes; the AMD ring holds %u for each invocation",
            gs->max_gsvs_emit_size, BIT(14) - 16);
    if (!launch->first)
        return;
    gs->es_vertices_per_group = MIN(64, GROUP_LDS_BYTES / binary->vs.esgs_itemsize);
    gs->primitives_per_group =
        MAX(MIN(64 / gs->invocations, gs->es_vertices_per_group / gs->vertices_in), 1);
    binary->config.lds_bytes = gs->es_vertices_per_group * binary->vs.esgs_itemsize;
}

/* SPIR-V lets either stage state it. */
static uint32_t tessellation_property(const amd_plan *plan, ir_property property)
{
    const ir_shader *control = plan->stages[IR_STAGE_TESS_CONTROL].shader;
    const ir_shader *evaluation = plan->stages[IR_STAGE_TESS_EVALUATION].shader;
    if (evaluation && evaluation->properties[property])
        return evaluation->properties[property];
    return control ? control->properties[property] : 0;
}

static void describe_tessellation(const amd_plan *plan, amd_binary *binary)
{
    const amd_stage_plan *control = &plan->stages[IR_STAGE_TESS_CONTROL];
    const amd_stage_plan *evaluation = &plan->stages[IR_STAGE_TESS_EVALUATION];
    const amd_options *options = &plan->compiled->options;
    amd_tessellation_facts *tess = &binary->tess;
    tess->input_points = options->patch_points;
    tess->output_points = tessellation_property(plan, IR_PROPERTY_OUTPUT_VERTICES);
    if (tess->output_points == 0)
        tess->output_points = tess->input_points;
    tess->domain = (ir_primitive)tessellation_property(plan, IR_PROPERTY_INPUT_PRIMITIVE);
    tess->spacing = (ir_spacing)tessellation_property(plan, IR_PROPERTY_SPACING);
    tess->is_clockwise = tessellation_property(plan, IR_PROPERTY_IS_CLOCKWISE) != 0;
    tess->point_mode = tessellation_property(plan, IR_PROPERTY_POINT_MODE) != 0;

    uint32_t patch_slots = AMD_RING_SLOTS;
    if (control->shader && evaluation->shader)
        patch_slots = MAX(MAX(control->patch_slots, evaluation->patch_slots), 2);
    tess->offchip_patch_bytes = 4 * (tess->output_points * plan->hs_vertex_words + 4 * patch_slots);

    uint32_t lanes = options->wave32 && plan->generation >= AMD_GFX10 ? 32 : 64;
    uint32_t input_bytes = 4 * tess->input_points * plan->ls_vertex_words;
    tess->patches_per_group =
        MIN(lanes / MAX(tess->input_points, tess->output_points),
            MIN(GROUP_LDS_BYTES / input_bytes, GROUP_OFFCHIP_BYTES / tess->offchip_patch_bytes));
    if (binary->hardware <= AMD_HS)
        binary->config.lds_bytes = tess->patches_per_group * input_bytes;
}

static void describe_colors(const amd_plan *plan, const amd_stage_plan *stage,
                            amd_fragment_facts *fs)
{
    amd_options *options = &plan->compiled->options;
    for (unsigned location = 0; location < AMD_MAX_COLORS; location++) {
        if (!options->has_col_format && stage->written[location])
            options->col_format |= (uint32_t)AMD_COLOR_32_ABGR << 4 * location;
        uint32_t format = options->col_format >> 4 * location & 15;
        if (format == AMD_COLOR_ZERO || !(stage->written[location] || stage->broadcasts_color))
            continue;
        fs->spi_col_format |= format << 4 * count_bits(fs->color_locations);
        fs->color_locations |= BIT(location);
    }
    fs->dual_source = stage->has_second_source && (fs->color_locations & 3) == 3;
    fs->output_mask = ir_lane_mask(count_bits(fs->color_locations));
}

static void describe_fragment(const amd_plan *plan, const amd_stage_plan *stage, amd_binary *binary)
{
    amd_fragment_facts *fs = &binary->fs;
    fs->prim_id_input = stage->read[AMD_SLOT_PRIMITIVE_ID] != 0;
    fs->layer_input = stage->read[AMD_SLOT_LAYER] != 0;
    fs->has_pcoord = amd_loads_system(stage, IR_BUILTIN_POINT_COORD);
    fs->input_mask = mask_of_slots(stage->read + AMD_SLOT_USER, AMD_MAX_LOCATIONS);
    fs->num_interp = (uint32_t)fs->prim_id_input + fs->layer_input;
    fs->flat_shaded_mask = ir_lane_mask(fs->num_interp);
    fs->num_interp += fs->has_pcoord;
    if (fs->num_interp + count_bits(fs->input_mask) > AMD_MAX_LOCATIONS)
        AMD_REFUSE(plan->ctx, stage->shader->loc,
                   "the fragment shader needs %u attributes; there are %d",
                   fs->num_interp + count_bits(fs->input_mask), AMD_MAX_LOCATIONS);
    for (uint32_t rest = fs->input_mask; rest; rest &= rest - 1, fs->num_interp++)
        fs->flat_shaded_mask |= (stage->flat_locations >> lowest_bit(rest) & 1) << fs->num_interp;

    describe_colors(plan, stage, fs);
    fs->writes_z = stage->written[AMD_SLOT_DEPTH] & 1;
    fs->writes_stencil = stage->written[AMD_SLOT_DEPTH] & 2;
    fs->writes_sample_mask = stage->written[AMD_SLOT_DEPTH] & 4;
    fs->z_format = fs->writes_stencil ? AMD_COLOR_32_GR : fs->writes_z;
    if (fs->writes_sample_mask)
        fs->z_format = AMD_COLOR_32_ABGR;
    fs->can_discard = stage->discards;
    fs->writes_memory = stage->writes_memory;
    fs->early_fragment_test = stage->shader->properties[IR_PROPERTY_EARLY_FRAGMENT_TESTS] != 0;
    fs->force_persample = stage->is_per_sample;
}

static void describe_compute(const amd_stage_plan *stage, amd_binary *binary)
{
    const ir_shader *shader = stage->shader;
    uint64_t lanes = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        binary->block_size[axis] = MAX(shader->properties[IR_PROPERTY_LOCAL_SIZE_X + axis], 1);
        lanes = MIN(lanes * binary->block_size[axis], UINT32_MAX);
    }
    if (lanes > 1024)
        AMD_REFUSE(shader->ctx, shader->loc, "a group has %llu invocations; the limit is 1024",
                   (unsigned long long)lanes);
    binary->config.lds_bytes = stage->shared_bytes;
}

void amd_describe_stages(const amd_plan *plan, const amd_launch *launch)
{
    amd_binary *binary = launch->binary;
    if (!amd_is_copy_shader(launch))
        binary->table_bytes =
            4 * (launch->main->tables.count + (launch->first ? launch->first->tables.count : 0));
    if (binary->hardware == AMD_PS)
        describe_fragment(plan, launch->main, binary);
    else if (binary->hardware == AMD_CS)
        describe_compute(launch->main, binary);
    else if (launch->first || (binary->hardware != AMD_HS && binary->hardware != AMD_GS))
        describe_vertex(plan, launch->first ? launch->first : launch->main, binary);

    if (binary->hardware == AMD_GS)
        describe_geometry(launch);
    if (binary->hardware <= AMD_HS || (binary->stages & BIT(IR_STAGE_TESS_EVALUATION)))
        describe_tessellation(plan, binary);
}
