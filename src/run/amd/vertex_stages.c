/* The hardware stages before the rasteriser. A group holds one patch, or one input primitive of a
 * geometry shader. */
#include "base/number.h"
#include "pass/interface/state.h"
#include "run/amd/launch.h"

enum {
    WAVE_ID = 0x2b, /* any would do */
    MESSAGE_DONE = 0x03,
    MESSAGE_CUT = 0x12,
    MESSAGE_EMIT = 0x22,
};

#define FIRST_FACTOR_WORD UINT32_C(0x80000000)

static const vertex_record *record_of(const raster_vertex *vertex)
{
    return vertex->outputs;
}

static vertex_record *new_record(gcn_machine *self, raster_vertex *vertex, uint32_t parameters)
{
    vertex_record *record = arena_alloc_zeroed(
        &self->ctx->scratch, 1, sizeof *record + parameters * sizeof record->parameters[0]);
    vertex->outputs = record;
    return record;
}

/* The four VGPRs of a vertex or an evaluation shader, as far as it asks for them. */
static void feed_vertex(const gcn_machine *self, const gcn_launch *launch, unsigned first_vgpr,
                        unsigned lane, const raster_vertex *vertex)
{
    const amd_binary *binary = launch->binary;
    const vertex_record *record = record_of(vertex);
    uint32_t values[4] = {record->index, binary->hardware <= AMD_HS ? lane : 0, 0,
                          self->call->instance};
    if (binary->stages & BIT(IR_STAGE_TESS_EVALUATION)) {
        values[0] = float_to_bits(record->point.coord[0]);
        values[1] = float_to_bits(record->point.coord[1]);
        values[3] = self->patch_id;
    }
    for (unsigned i = 0;
         i <= MIN(binary->vs.vgpr_comp_cnt, 3) && first_vgpr + i < binary->num_input_vgprs; i++)
        gcn_set_vgpr(self->waves, first_vgpr + i, lane, values[i]);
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
    for (unsigned rest = distances; rest; rest &= rest - 1) {
        unsigned i = lowest_bit(rest);
        vertex->clip_distances[i] =
            float_from_bits(exported_word(self, next + 1 + i / 4, i % 4, lane));
        if (vertex->clip_distances[i] < 0)
            vertex->cull_mask |= (uint8_t)(facts->cull_dist_mask & BIT(i));
    }
    return next + 1 - GCN_TARGET_POSITION + (distances != 0) + (distances > 15);
}

static void take_vertex(gcn_machine *self, unsigned lane, raster_vertex *vertex)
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

    vertex_record *record = new_record(self, vertex, facts->param_exports);
    for (unsigned i = 0; i < 4 * facts->param_exports; i++) {
        unsigned number = GCN_TARGET_PARAMETER + i / 4;
        bool is_sent = self->outputs.exports[number].channels & BIT(i % 4);
        record->parameters[i / 4][i % 4] =
            is_sent ? exported_word(self, number, i % 4, lane) : GARBAGE_BYTE * 0x01010101U;
    }
}

/* Runs a vertex or an evaluation shader on the VS, whose exports replace the vertices. */
static void finish_vertices(gcn_machine *self, raster_vertex *vertices, uint32_t total)
{
    gcn_launch *launch = &self->launches[AMD_VS];
    const amd_binary *binary = launch->binary;
    for (uint32_t first = 0; first < total; first += binary->wave_size) {
        uint32_t count = MIN(binary->wave_size, total - first);
        gcn_wave *wave = gcn_begin_wave(self, launch, 0, low_bits(count));
        gcn_set_system_sgprs(wave, launch, (uint32_t[]){0, RING_OFFSET},
                             binary->stages & BIT(IR_STAGE_TESS_EVALUATION) ? 2 : 0);
        for (uint32_t lane = 0; lane < count; lane++)
            feed_vertex(self, launch, 0, lane, &vertices[first + lane]);
        gcn_run(wave, 1);
        for (uint32_t lane = 0; lane < count; lane++)
            take_vertex(self, lane, &vertices[first + lane]);
    }
}

void gcn_shade_vertices(machine *opaque, const draw_call *call, raster_vertex *vertices)
{
    gcn_machine *self = opaque;
    gcn_begin_call(self, call);
    for (uint32_t i = 0; i < call->vertex_count; i++)
        new_record(self, &vertices[i], 0)->index = i;
    if (!self->launches[AMD_HS].binary && !self->launches[AMD_GS].binary)
        finish_vertices(self, vertices, call->vertex_count);
}

/* The control shader that the compiler supplies takes them from uniforms. */
static void pass_default_levels(const gcn_machine *self, const tess_levels *levels)
{
    const amd_program *compiled = self->compiled;
    for (uint32_t i = 0; i < compiled->loose_uniforms.count; i++) {
        amd_loose_uniform loose = compiled->loose_uniforms.items[i];
        const program_symbol *symbol = &compiled->linked->uniforms.items[loose.symbol];
        bool is_outer = strcmp(symbol->name, STATE_OUTER_LEVELS) == 0;
        if (!is_outer && strcmp(symbol->name, STATE_INNER_LEVELS) != 0)
            continue;
        for (uint32_t k = 0; k < (is_outer ? 4 : 2); k++)
            range_write(self->loose_uniforms, loose.offset_bytes + 4 * k, 4,
                        float_to_bits(is_outer ? levels->outer[k] : levels->inner[k]));
    }
}

static void take_levels(const gcn_machine *self, const gcn_launch *launch, tess_levels *levels)
{
    ir_primitive domain = launch->binary->tess.domain;
    bool is_lines = domain == IR_PRIMITIVE_ISOLINES;
    unsigned outer = domain == IR_PRIMITIVE_TRIANGLES ? 3 : 4;
    uint32_t offset = RING_OFFSET;
    if (self->device.generation == GCN_GFX8) {
        if (range_read(self->factor_ring, offset, 4) != FIRST_FACTOR_WORD)
            BREACH(self, launch, "does not start the factor ring with 0x%x", FIRST_FACTOR_WORD);
        offset += 4;
    }
    for (unsigned i = 0; i < (is_lines ? 2 : 2 * outer - 2); i++, offset += 4) {
        float *level = i < outer ? &levels->outer[i ^ is_lines] : &levels->inner[i - outer];
        *level = float_from_bits((uint32_t)range_read(self->factor_ring, offset, 4));
    }
}

/* The first half of a merged program takes its lanes from the wave info, so EXEC starts empty. */
void gcn_shade_patch(machine *opaque, patch *input)
{
    gcn_machine *self = opaque;
    gcn_launch *control = &self->launches[AMD_HS];
    gcn_launch *first = control->is_merged ? control : &self->launches[AMD_LS];
    const amd_tessellation_facts *facts = &control->binary->tess;
    if (input->count != facts->input_points || facts->patches_per_group == 0)
        BREACH(self, control, "takes patches of %u points, not of %u", facts->input_points,
               input->count);
    self->patch_id = input->id;
    pass_default_levels(self, &input->levels);
    memset(self->factor_ring.bytes, GARBAGE_BYTE, self->factor_ring.size);

    gcn_wave *wave =
        gcn_begin_wave(self, first, 0, control->is_merged ? 0 : low_bits(input->count));
    for (uint32_t lane = 0; lane < input->count; lane++)
        feed_vertex(self, first, control->is_merged ? 2 : 0, lane, &input->vertices[lane]);
    if (control->is_merged) {
        uint32_t info = input->count | facts->output_points << 8 | BIT(28);
        gcn_set_system_sgprs(wave, control, (uint32_t[]){RING_OFFSET, info, RING_OFFSET}, 3);
    } else {
        gcn_set_system_sgprs(wave, first, NULL, 0);
        gcn_run(wave, 1);
        gcn_begin_wave(self, control, 0, low_bits(facts->output_points));
        gcn_set_system_sgprs(wave, control, (uint32_t[]){RING_OFFSET, RING_OFFSET}, 2);
    }
    for (uint32_t lane = 0; lane < facts->output_points; lane++) {
        gcn_set_vgpr(wave, 0, lane, input->id);
        gcn_set_vgpr(wave, 1, lane, lane << 8);
    }
    gcn_run(wave, 1);
    gcn_expect_exports(self, control, 0, 0);
    take_levels(self, control, &input->levels);
}

void gcn_shade_domain(machine *opaque, const tess_point *points, uint32_t count,
                      raster_vertex *vertices)
{
    gcn_machine *self = opaque;
    for (uint32_t i = 0; i < count; i++)
        new_record(self, &vertices[i], 0)->point = points[i];
    if (!self->launches[AMD_GS].binary)
        finish_vertices(self, vertices, count);
}

static void feed_geometry(const gcn_machine *self, const uint32_t *values, unsigned count)
{
    const gcn_launch *launch = &self->launches[AMD_GS];
    unsigned invocation_vgpr = launch->is_merged ? 3 : 7;
    for (unsigned lane = 0; lane < launch->binary->gs.invocations; lane++) {
        for (unsigned i = 0; i < MIN(count, launch->binary->num_input_vgprs); i++)
            gcn_set_vgpr(self->waves, i, lane, i == invocation_vgpr ? lane : values[i]);
    }
}

static void begin_merged_geometry(gcn_machine *self, const raster_vertex *const *inputs,
                                  uint32_t count, uint32_t id)
{
    gcn_launch *launch = &self->launches[AMD_GS];
    const amd_binary *binary = launch->binary;
    gcn_wave *wave = gcn_begin_wave(self, launch, 0, 0);
    uint32_t info = count | binary->gs.invocations << 8 | WAVE_ID << 16 | BIT(28);
    gcn_set_system_sgprs(wave, launch, (uint32_t[]){RING_OFFSET, info, RING_OFFSET}, 3);
    for (uint32_t lane = 0; lane < count; lane++)
        feed_vertex(self, launch, 5, lane, inputs[lane]);

    uint32_t item = binary->vs.esgs_itemsize / 4;
    feed_geometry(
        self, (uint32_t[]){item << 16, 2 * item | 3 * item << 16, id, 0, 4 * item | 5 * item << 16},
        5);
}

static void begin_geometry(gcn_machine *self, const raster_vertex *const *inputs, uint32_t count,
                           uint32_t id)
{
    gcn_launch *es = &self->launches[AMD_ES];
    gcn_wave *wave = gcn_begin_wave(self, es, 0, low_bits(count));
    gcn_set_system_sgprs(wave, es, (uint32_t[]){RING_OFFSET, 0, RING_OFFSET},
                         es->binary->stages & BIT(IR_STAGE_VERTEX) ? 1 : 3);
    for (uint32_t lane = 0; lane < count; lane++)
        feed_vertex(self, es, 0, lane, inputs[lane]);
    gcn_run(wave, 1);
    gcn_expect_exports(self, es, 0, 0);

    gcn_launch *launch = &self->launches[AMD_GS];
    uint32_t at = RING_OFFSET / 4;
    gcn_begin_wave(self, launch, 0, low_bits(launch->binary->gs.invocations));
    gcn_set_system_sgprs(wave, launch, (uint32_t[]){RING_OFFSET, WAVE_ID}, 2);
    feed_geometry(self, (uint32_t[]){at, at + 1, id, at + 2, at + 3, at + 4, at + 5, 0}, 8);
}

typedef VEC(uint32_t) position_list;

/* Appends an empty vertex, and its place in the ring, for each that one lane emitted. */
static void read_messages(gcn_machine *self, unsigned lane, emitted_list *emitted,
                          position_list *positions)
{
    const gcn_launch *launch = &self->launches[AMD_GS];
    const amd_geometry_facts *facts = &launch->binary->gs;
    uint32_t total = self->outputs.messages.count;
    if (total == 0 || VEC_LAST(&self->outputs.messages).code != MESSAGE_DONE)
        BREACH(self, launch, "does not end with message %d", MESSAGE_DONE);

    uint32_t count = 0;
    bool begins_strip = true;
    for (uint32_t i = 0; i < total; i++) {
        gcn_message message = self->outputs.messages.items[i];
        bool is_last = i + 1 == total;
        if (message.m0 != WAVE_ID ||
            (!is_last && message.code != MESSAGE_CUT && message.code != MESSAGE_EMIT))
            BREACH(self, launch, "sends message 0x%x with 0x%x in M0", message.code, message.m0);
        if (is_last || !(message.lanes >> lane & 1))
            continue;
        if (message.code == MESSAGE_EMIT) {
            uint32_t offset =
                RING_OFFSET + lane / 16 * 16 * facts->max_gsvs_emit_size + 64 * count++;
            VEC_PUSH(&self->ctx->scratch, positions, offset / 4 + lane % 16);
            VEC_PUSH(&self->ctx->scratch, emitted, (emitted_vertex){.begins_strip = begins_strip});
        }
        begins_strip = message.code == MESSAGE_CUT;
    }
    if (count > facts->vertices_out)
        BREACH(self, launch, "emits %u vertices, and reports %u at most", count,
               facts->vertices_out);
}

static void run_copy_shader(gcn_machine *self, position_list positions, emitted_vertex *vertices)
{
    gcn_launch *launch = &self->launches[AMD_VS];
    for (uint32_t first = 0; first < positions.count; first += launch->binary->wave_size) {
        uint32_t count = MIN(launch->binary->wave_size, positions.count - first);
        gcn_wave *wave = gcn_begin_wave(self, launch, 0, low_bits(count));
        gcn_set_system_sgprs(wave, launch, NULL, 0);
        for (uint32_t lane = 0; lane < count; lane++)
            gcn_set_vgpr(wave, 0, lane, positions.items[first + lane]);
        gcn_run(wave, 1);
        for (uint32_t lane = 0; lane < count; lane++)
            take_vertex(self, lane, &vertices[first + lane].vertex);
    }
}

void gcn_shade_geometry(machine *opaque, const raster_vertex *const *inputs, uint32_t count,
                        uint32_t id, emitted_list *emitted)
{
    gcn_machine *self = opaque;
    const gcn_launch *launch = &self->launches[AMD_GS];
    const amd_geometry_facts *facts = &launch->binary->gs;
    if (count != facts->vertices_in || facts->invocations > GCN_LANES)
        BREACH(self, launch, "takes %u vertices in %u invocations, and gets %u vertices",
               facts->vertices_in, facts->invocations, count);
    (launch->is_merged ? begin_merged_geometry : begin_geometry)(self, inputs, count, id);
    gcn_run(self->waves, 1);
    gcn_expect_exports(self, launch, 0, 0);

    uint32_t first = emitted->count;
    position_list positions = {0};
    for (unsigned lane = 0; lane < facts->invocations; lane++)
        read_messages(self, lane, emitted, &positions);
    if (positions.count > 0)
        run_copy_shader(self, positions, &emitted->items[first]);
}
