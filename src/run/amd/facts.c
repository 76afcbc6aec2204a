/* The checks on a binary's facts that need no launch. The runner sets up its fixed hardware from
 * the program, where a driver would take it from the facts, so the two must agree. */
#include "run/amd/alu.h"
#include "run/amd/launch.h"

enum {
    MAX_LDS_BYTES = 64 * 1024,
    MAX_GROUP_LANES = 1024,
    INPUT_ANCILLARY = 1 << 13,
    MAX_USER_SGPRS = 16, /* twice that in a merged program */

    /* OpenGL's numbers. */
    OUTPUT_POINTS = 0,
    OUTPUT_LINE_STRIP = 3,
    OUTPUT_TRIANGLE_STRIP = 5,
};

static void require(const gcn_machine *self, const gcn_launch *launch, bool holds, const char *what)
{
    if (!holds)
        BREACH(self, launch, "reports a wrong %s", what);
}

static uint32_t property_of(const gcn_machine *self, ir_stage stage, ir_property property)
{
    const ir_shader *shader = self->compiled->linked->stages[stage];
    return shader ? shader->properties[property] : 0;
}

static uint32_t patch_property(const gcn_machine *self, ir_property property)
{
    return tessellation_property(self->compiled->linked, property);
}

static bool fills_one_wave(const gcn_launch *launch, uint32_t items, uint32_t lanes_each)
{
    return items > 0 && lanes_each > 0 && (uint64_t)items * lanes_each <= launch->binary->wave_size;
}

static void check_tessellation(const gcn_machine *self, const gcn_launch *launch)
{
    const amd_tessellation_facts *facts = &launch->binary->tess;
    require(self, launch, facts->domain == patch_property(self, IR_PROPERTY_INPUT_PRIMITIVE),
            "domain");
    require(self, launch, facts->spacing == patch_property(self, IR_PROPERTY_SPACING), "spacing");
    require(self, launch,
            facts->is_clockwise == (patch_property(self, IR_PROPERTY_IS_CLOCKWISE) != 0),
            "winding");
    require(self, launch, facts->point_mode == (patch_property(self, IR_PROPERTY_POINT_MODE) != 0),
            "point_mode");
    require(self, launch,
            fills_one_wave(launch, facts->patches_per_group,
                           MAX(facts->input_points, facts->output_points)),
            "patches_per_group");
}

static void check_geometry(const gcn_machine *self, const gcn_launch *launch)
{
    const amd_geometry_facts *facts = &launch->binary->gs;
    uint32_t output = property_of(self, IR_STAGE_GEOMETRY, IR_PROPERTY_OUTPUT_PRIMITIVE);
    uint32_t strip = output == IR_PRIMITIVE_LINE_STRIP ? OUTPUT_LINE_STRIP : OUTPUT_TRIANGLE_STRIP;
    require(self, launch,
            facts->output_prim == (output == IR_PRIMITIVE_POINTS ? OUTPUT_POINTS : strip),
            "output_prim");
    require(self, launch,
            facts->gsvs_vertex_size * facts->vertices_out == facts->max_gsvs_emit_size,
            "size in the GSVS ring");
    require(self, launch, fills_one_wave(launch, 1, facts->invocations), "number of invocations");
    if (!launch->is_merged)
        return;
    require(self, launch, fills_one_wave(launch, facts->primitives_per_group, facts->invocations),
            "primitives_per_group");
    require(self, launch,
            fills_one_wave(launch, facts->es_vertices_per_group, 1) &&
                facts->es_vertices_per_group >= facts->vertices_in,
            "es_vertices_per_group");
}

static void check_fragment(const gcn_machine *self, const gcn_launch *launch)
{
    const amd_fragment_facts *facts = &launch->binary->fs;
    bool is_early = property_of(self, IR_STAGE_FRAGMENT, IR_PROPERTY_EARLY_FRAGMENT_TESTS) != 0;
    uint32_t z_format = facts->writes_stencil ? AMD_COLOR_32_GR : facts->writes_z;
    bool has_sample_id = launch->binary->config.ps_input_ena & INPUT_ANCILLARY;
    require(self, launch, facts->force_persample || !has_sample_id, "force_persample");
    require(self, launch, facts->early_fragment_test == is_early, "early_fragment_test");
    require(self, launch,
            facts->z_format == (facts->writes_sample_mask ? AMD_COLOR_32_ABGR : z_format),
            "z_format");
}

void gcn_check_facts(const gcn_machine *self, const gcn_launch *launch)
{
    const amd_binary *binary = launch->binary;
    bool may_be_narrow = self->device.generation != GCN_GFX8;
    require(self, launch,
            binary->wave_size == GCN_LANES || (may_be_narrow && binary->wave_size == 32),
            "wave_size");
    require(self, launch, binary->num_user_sgprs <= (uint32_t)MAX_USER_SGPRS << launch->is_merged,
            "num_user_sgprs");
    require(self, launch, binary->config.lds_bytes <= MAX_LDS_BYTES, "size of LDS");
    require(self, launch, !(binary->config.float_mode & GCN_MODE_ROUNDING), "float_mode");

    bool has_es = binary->hardware == AMD_ES || (binary->hardware == AMD_GS && launch->is_merged);
    require(self, launch, binary->vs.as_es == has_es, "as_es");

    if (binary->hardware == AMD_HS)
        check_tessellation(self, launch);
    if (binary->hardware == AMD_GS)
        check_geometry(self, launch);
    if (binary->hardware == AMD_PS)
        check_fragment(self, launch);
    if (binary->hardware == AMD_CS)
        require(self, launch, gcn_group_lanes(binary) - 1 < MAX_GROUP_LANES, "block_size");
}
