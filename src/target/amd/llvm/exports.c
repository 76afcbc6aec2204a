/* The exports of the last vertex stage. */
#include "target/amd/llvm/writer.h"

enum {
    VIEWPORT_IN_LAYER_SHIFT = 16,
};

#define FLOAT_ONE "1065353216"

/* A channel that is enabled and has no word is zero. */
void write_export(writer *w, unsigned destination, unsigned mask, const term *words, bool is_done,
                  bool has_valid_mask)
{
    term channels[4];
    for (unsigned i = 0; i < 4; i++) {
        channels[i] = "poison";
        if (mask & BIT(i))
            channels[i] = words[i] ? as_float(w, words[i]) : "0.0";
    }
    ll_statement(w,
                 "call void @llvm.amdgcn.exp(i32 %u, i32 %u, float %s, float %s, float %s, float "
                 "%s, i1 %d, i1 %d)",
                 destination, mask, channels[0], channels[1], channels[2], channels[3], is_done,
                 has_valid_mask);
}

/* Returns the channels that are enabled. */
static unsigned gather_misc(writer *w, term misc[4])
{
    const amd_vertex_facts *vs = &w->binary->vs;
    misc[0] = w->outputs[4 * AMD_SLOT_POINT_SIZE];
    misc[2] = w->outputs[4 * AMD_SLOT_LAYER];
    misc[3] = w->outputs[4 * AMD_SLOT_VIEWPORT];
    unsigned mask = (vs->writes_pointsize ? 1 : 0) | (vs->writes_layer ? 4 : 0);
    if (!vs->writes_viewport_index)
        return mask;
    if (w->generation < AMD_GFX9)
        return mask | 8;
    misc[2] = ll_add(w, misc[2], ll_scale(w, misc[3], BIT(VIEWPORT_IN_LAYER_SHIFT)));
    return mask | 4;
}

static void export_positions(writer *w)
{
    term *position = &w->outputs[4 * AMD_SLOT_POSITION];
    if (!position[3])
        position[3] = FLOAT_ONE;
    term misc[4] = {0};
    unsigned misc_mask = gather_misc(w, misc);

    uint32_t count = w->binary->vs.pos_exports;
    const term *distances = &w->outputs[4 * AMD_SLOT_DISTANCES];
    for (uint32_t i = 0; i < count; i++) {
        bool is_misc = i == 1 && misc_mask;
        const term *words = is_misc ? misc : position;
        if (i > 0 && !is_misc) {
            words = distances;
            distances += 4;
        }
        write_export(w, AMD_TARGET_POSITION + i, is_misc ? misc_mask : 15, words, i + 1 == count,
                     i == 0 && w->generation == AMD_GFX10);
    }
}

static void export_parameter(writer *w, uint32_t parameter, unsigned slot)
{
    write_export(w, AMD_TARGET_PARAMETER + parameter, amd_parameter_mask(w->plan, w->stage, slot),
                 &w->outputs[4 * slot], false, false);
}

void write_vertex_exports(writer *w)
{
    const amd_vertex_facts *vs = &w->binary->vs;
    const amd_plan *plan = w->plan;
    ir_stage stage = w->stage->shader->stage;
    if (stage != IR_STAGE_GEOMETRY)
        w->outputs[4 * AMD_SLOT_PRIMITIVE_ID] =
            stage == IR_STAGE_VERTEX ? "%vs_primitive_id" : "%patch_id";
    for (unsigned i = 0; plan->distances_copy != AMD_NO_WORD && i < 8; i++)
        w->outputs[plan->distances_copy + i] = w->outputs[4 * AMD_SLOT_DISTANCES + i];
    if (plan->viewport_copy != AMD_NO_WORD)
        w->outputs[plan->viewport_copy] = w->outputs[4 * AMD_SLOT_VIEWPORT];

    export_positions(w);
    uint32_t parameter = 0;
    if (vs->prim_id_output != AMD_NO_PARAMETER)
        export_parameter(w, parameter++, AMD_SLOT_PRIMITIVE_ID);
    if (vs->layer_output != AMD_NO_PARAMETER)
        export_parameter(w, parameter++, AMD_SLOT_LAYER);
    for (uint32_t rest = vs->export_mask; rest; rest &= rest - 1)
        export_parameter(w, parameter++, AMD_SLOT_USER + lowest_bit(rest));
}
