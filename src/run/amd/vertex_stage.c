/* Vertices on their way into any stage, and out of the VS. */
#include "base/number.h"
#include "run/amd/launch.h"

vertex_record *gcn_new_record(gcn_machine *self, raster_vertex *vertex, uint32_t parameters)
{
    vertex_record *record = arena_alloc_zeroed(
        &self->ctx->scratch, 1, sizeof *record + parameters * sizeof record->parameters[0]);
    vertex->outputs = record;
    return record;
}

vertex_input gcn_input_of(const gcn_machine *self, const raster_vertex *vertex, bool is_decoy)
{
    vertex_input input = ((const vertex_record *)vertex->outputs)->input;
    if (!is_decoy)
        return input;
    const float *coord = input.point.coord;
    return (vertex_input){(input.index + 1) % self->call->vertex_count,
                          {{coord[1], coord[2], coord[0]}}};
}

void gcn_feed_vertex(const gcn_machine *self, const gcn_launch *launch, unsigned first_vgpr,
                     unsigned lane, vertex_input input)
{
    const amd_binary *binary = launch->binary;
    uint32_t values[4] = {input.index, NOT_LOADED, NOT_LOADED, self->call->instance};
    if (binary->stages & BIT(IR_STAGE_TESS_EVALUATION)) {
        values[0] = float_to_bits(input.point.coord[0]);
        values[1] = float_to_bits(input.point.coord[1]);
        values[2] = self->patch_slot;
        values[3] = self->patch_id;
    } else if (binary->hardware <= AMD_HS) {
        values[1] = lane;
    } else if (binary->hardware == AMD_VS) {
        values[2] = PRIMITIVE_ID_BASE;
    }
    gcn_set_input_vgprs(self, launch, first_vgpr, lane, values,
                        MIN(binary->vs.vgpr_comp_cnt, 3) + 1);
}

static uint32_t exported_word(const gcn_machine *self, unsigned number, unsigned channel,
                              unsigned lane)
{
    const gcn_export *sent = &self->outputs.exports[number];
    if (!(sent->lanes >> lane & 1) || !(sent->channels & BIT(channel)) || sent->is_compressed)
        BREACH(self, &self->launches[AMD_VS], "does not export channel %u of target %u in lane %u",
               channel, number, lane);
    return sent->words[channel][lane];
}

/* Returns the number of position vectors that the facts describe. */
static uint32_t take_position(const gcn_machine *self, const amd_vertex_facts *facts, unsigned lane,
                              raster_vertex *vertex)
{
    unsigned next = GCN_TARGET_POSITION;
    for (unsigned i = 0; i < 4; i++)
        vertex->position[i] = float_from_bits(exported_word(self, next, i, lane));

    next += facts->writes_pointsize || facts->writes_layer || facts->writes_viewport_index;
    vertex->has_point_size = facts->writes_pointsize;
    if (facts->writes_pointsize)
        vertex->point_size = float_from_bits(exported_word(self, next, 0, lane));
    if (facts->writes_layer)
        vertex->layer = exported_word(self, next, 2, lane);
    if (self->device.generation != GCN_GFX8) {
        vertex->layer = gcn_field(vertex->layer, 10, 0);
        if (facts->writes_viewport_index)
            vertex->viewport_index = gcn_field(exported_word(self, next, 2, lane), 19, 16);
    } else if (facts->writes_viewport_index) {
        vertex->viewport_index = exported_word(self, next, 3, lane);
    }

    uint8_t distances = (uint8_t)(facts->clip_dist_mask | facts->cull_dist_mask);
    vertex->clip_mask = (uint8_t)(facts->clip_dist_mask & self->key->clip_planes);
    FOR_EACH_BIT(i, distances) {
        vertex->clip_distances[i] =
            float_from_bits(exported_word(self, next + 1 + i / 4, i % 4, lane));
        if (vertex->clip_distances[i] < 0)
            vertex->cull_mask |= (uint8_t)(facts->cull_dist_mask & BIT(i));
    }
    return next + 1 - GCN_TARGET_POSITION + (distances != 0) + (distances > 15);
}

void gcn_take_vertex(gcn_machine *self, unsigned lane, raster_vertex *vertex)
{
    const gcn_launch *launch = &self->launches[AMD_VS];
    const amd_vertex_facts *facts = &launch->binary->vs;
    uint64_t positions = low_bits(facts->pos_exports) << GCN_TARGET_POSITION;
    gcn_expect_exports(self, launch,
                       positions | low_bits(facts->param_exports) << GCN_TARGET_PARAMETER,
                       positions & ~(positions >> 1));
    if (take_position(self, facts, lane, vertex) != facts->pos_exports)
        BREACH(self, launch, "reports %u position exports, which its other facts do not add up to",
               facts->pos_exports);

    vertex_record *record = gcn_new_record(self, vertex, facts->param_exports);
    for (unsigned i = 0; i < 4 * facts->param_exports; i++) {
        unsigned number = GCN_TARGET_PARAMETER + i / 4;
        bool is_sent = self->outputs.exports[number].channels & BIT(i % 4);
        record->parameters[i / 4][i % 4] =
            is_sent ? exported_word(self, number, i % 4, lane) : GCN_GARBAGE * 0x01010101U;
    }
}

void gcn_finish_vertices(gcn_machine *self, raster_vertex *vertices, uint32_t total)
{
    gcn_launch *launch = &self->launches[AMD_VS];
    const amd_binary *binary = launch->binary;
    const uint32_t system[] = {NOT_LOADED, self->offchip_ring.offset};
    bool evaluates = binary->stages & BIT(IR_STAGE_TESS_EVALUATION);
    for (uint32_t first = 0; first < total; first += binary->wave_size) {
        uint32_t count = MIN(binary->wave_size, total - first);
        gcn_wave *wave = gcn_begin_wave(self, launch, 0, low_bits(count));
        gcn_set_system_sgprs(wave, launch, system, evaluates ? COUNT_OF(system) : 0);
        for (uint32_t lane = 0; lane < count; lane++)
            gcn_feed_vertex(self, launch, 0, lane,
                            gcn_input_of(self, &vertices[first + lane], false));
        gcn_run(wave, 1);
        for (uint32_t lane = 0; lane < count; lane++)
            gcn_take_vertex(self, lane, &vertices[first + lane]);
    }
}

void gcn_shade_vertices(machine *opaque, const draw_call *call, raster_vertex *vertices)
{
    gcn_machine *self = opaque;
    gcn_begin_call(self, call);
    for (uint32_t i = 0; i < call->vertex_count; i++)
        gcn_new_record(self, &vertices[i], 0)->input.index = i;
    if (!self->launches[AMD_HS].binary && !self->launches[AMD_GS].binary)
        gcn_finish_vertices(self, vertices, call->vertex_count);
}
