/* System values, from the registers that a launch starts with. */
#include "target/amd/llvm/writer.h"

static term position_lane(writer *w, unsigned lane)
{
    term given = ll_text(w, "%%position%u", lane);
    return lane == 3 ? ll_instruction(w, "call float @llvm.amdgcn.rcp(float %s)", given) : given;
}

/* When it runs for each sample, a fragment covers that sample alone. */
static term coverage(writer *w)
{
    if (!w->binary->fs.force_persample)
        return "%coverage";
    return ll_instruction(w, "and i32 %%coverage, %s",
                          ll_instruction(w, "shl i32 1, %s", ll_field(w, "%ancillary", 8, 4)));
}

static term fragment_value(writer *w, ir_builtin builtin, unsigned lane)
{
    switch (builtin) {
    case IR_BUILTIN_FRAG_COORD:
        return position_lane(w, lane);
    case IR_BUILTIN_FRONT_FACING:
        return ll_instruction(w, "icmp ne i32 %%front_face, 0");
    case IR_BUILTIN_POINT_COORD:
        return interpolate_point_coord(w, lane);
    case IR_BUILTIN_SAMPLE_ID:
        return ll_field(w, "%ancillary", 8, 4);
    case IR_BUILTIN_SAMPLE_POSITION:
        return ll_instruction(w, "call float @llvm.amdgcn.fract(float %s)", position_lane(w, lane));
    case IR_BUILTIN_SAMPLE_MASK_IN:
        return coverage(w);
    case IR_BUILTIN_HELPER_INVOCATION:
        return ll_instruction(w, "xor i1 %s, true",
                              ll_instruction(w, "call i1 @llvm.amdgcn.live.mask()"));
    default:
        return NULL;
    }
}

static term vertex_value(writer *w, ir_builtin builtin)
{
    switch (builtin) {
    case IR_BUILTIN_VERTEX_ID:
        return ll_add(w, "%vertex_id", "%draw0");
    case IR_BUILTIN_INSTANCE_ID:
        return "%instance_id";
    case IR_BUILTIN_BASE_VERTEX:
        return "%draw0";
    case IR_BUILTIN_BASE_INSTANCE:
        return "%draw1";
    case IR_BUILTIN_DRAW_ID:
        return "%draw2";
    default:
        return NULL;
    }
}

static term tessellation_coordinate(writer *w, unsigned lane)
{
    if (lane < 2)
        return as_float(w, lane == 0 ? "%tess_u" : "%tess_v");
    if (w->binary->tess.domain != IR_PRIMITIVE_TRIANGLES)
        return "0.0";
    term rest = ll_instruction(w, "fsub float 1.0, %s", as_float(w, "%tess_u"));
    return ll_instruction(w, "fsub float %s, %s", rest, as_float(w, "%tess_v"));
}

static term tessellation_value(writer *w, ir_builtin builtin, unsigned lane)
{
    bool is_control = w->stage->shader->stage == IR_STAGE_TESS_CONTROL;
    switch (builtin) {
    case IR_BUILTIN_PRIMITIVE_ID:
        return is_control ? "%hs_patch_id" : "%patch_id";
    case IR_BUILTIN_PATCH_VERTICES:
        return ll_number(w,
                         is_control ? w->binary->tess.input_points : w->binary->tess.output_points);
    case IR_BUILTIN_INVOCATION_ID:
        return is_control ? ll_field(w, "%hs_packed_ids", 8, 5) : NULL;
    case IR_BUILTIN_TESS_COORD:
        return is_control ? NULL : tessellation_coordinate(w, lane);
    default:
        return NULL;
    }
}

static term geometry_value(writer *w, ir_builtin builtin)
{
    if (builtin == IR_BUILTIN_INVOCATION_ID)
        return w->generation >= AMD_GFX10 ? ll_field(w, "%gs_invocation", 0, 7) : "%gs_invocation";
    return builtin == IR_BUILTIN_PRIMITIVE_ID ? "%gs_primitive_id" : NULL;
}

static term compute_value(writer *w, ir_builtin builtin, unsigned lane)
{
    const uint32_t *size = w->binary->block_size;
    switch (builtin) {
    case IR_BUILTIN_WORKGROUP_COUNT:
        return ll_text(w, "%%group_counts%u", lane);
    case IR_BUILTIN_WORKGROUP_SIZE:
        return ll_number(w, size[lane]);
    case IR_BUILTIN_WORKGROUP_ID:
        return ll_text(w, "%%group%u", lane);
    case IR_BUILTIN_LOCAL_ID:
        if (size[lane] == 1)
            return "0";
        return w->generation >= AMD_GFX11 ? ll_field(w, "%local0", 10 * lane, 10)
                                          : ll_text(w, "%%local%u", lane);
    case IR_BUILTIN_SUBGROUP_COUNT:
        return ll_number(w, (size[0] * size[1] * size[2] + w->binary->wave_size - 1) /
                                w->binary->wave_size);
    case IR_BUILTIN_SUBGROUP_ID:
        return w->generation >= AMD_GFX10_3 ? ll_field(w, "%group_info", 20, 5)
                                            : ll_field(w, "%group_info", 6, 6);
    default:
        return NULL;
    }
}

static term lane_mask(writer *w, ir_builtin builtin, unsigned lane)
{
    if (lane >= w->binary->wave_size / 32)
        return "0";
    term own =
        ll_instruction(w, "shl i64 1, %s", ll_instruction(w, "zext i32 %s to i64", lane_number(w)));
    term mask = own;
    if (builtin != IR_BUILTIN_SUBGROUP_EQ_MASK)
        mask = ll_instruction(w, "sub i64 %s, 1", own);
    if (builtin == IR_BUILTIN_SUBGROUP_LE_MASK || builtin == IR_BUILTIN_SUBGROUP_GT_MASK)
        mask = ll_instruction(w, "or i64 %s, %s", mask, own);
    if (builtin == IR_BUILTIN_SUBGROUP_GE_MASK || builtin == IR_BUILTIN_SUBGROUP_GT_MASK)
        mask = ll_instruction(w, "xor i64 %s, -1", mask);
    term words[2];
    split_words(w, IR_I64, false, mask, words);
    return words[lane];
}

/* Null if the stage has no such value. */
static term system_value(writer *w, ir_builtin builtin, unsigned lane)
{
    if (builtin >= IR_BUILTIN_SUBGROUP_EQ_MASK && builtin <= IR_BUILTIN_SUBGROUP_LT_MASK)
        return lane_mask(w, builtin, lane);
    if (builtin == IR_BUILTIN_SUBGROUP_SIZE)
        return ll_number(w, w->binary->wave_size);
    if (builtin == IR_BUILTIN_SUBGROUP_INVOCATION)
        return lane_number(w);
    if (builtin == IR_BUILTIN_VIEW_INDEX)
        return "%view_index0";

    switch (w->stage->shader->stage) {
    case IR_STAGE_VERTEX:
        return vertex_value(w, builtin);
    case IR_STAGE_GEOMETRY:
        return geometry_value(w, builtin);
    case IR_STAGE_FRAGMENT:
        return fragment_value(w, builtin, lane);
    case IR_STAGE_COMPUTE:
        return compute_value(w, builtin, lane);
    default:
        return tessellation_value(w, builtin, lane);
    }
}

void write_system_value(writer *w, const ir_instr *instr)
{
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        w->values[instr->id][lane] = system_value(w, (ir_builtin)instr->immediate, lane);
        if (!w->values[instr->id][lane])
            REFUSE_HERE(w, "an AMD %s shader does not get this built-in value",
                        ir_stage_name(w->stage->shader->stage));
    }
}
