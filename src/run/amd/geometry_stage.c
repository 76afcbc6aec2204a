/* The ES and the GS, apart or merged, and the copy shader. */
#include "run/amd/launch.h"

enum {
    WAVE_ID = 0x2b, /* any would do */
    MESSAGE_DONE = 0x03,
    MESSAGE_CUT = 0x12,
    MESSAGE_EMIT = 0x22,
    MAX_INPUTS = 6,
    MERGED_FIRST_VERTEX_VGPR = 5,
    BITS_BESIDE_INVOCATION = 0x700, /* on GFX10, the id has only the low seven */
};

/* One wave of each stage. The real primitive has slot `primitives / 2`, and the last vertices. */
typedef struct group {
    const raster_vertex *const *inputs;
    uint32_t input_count;
    uint32_t id;
    uint32_t vertices;
    uint32_t primitives;
} group;

static void feed_vertices(const gcn_machine *self, const gcn_launch *launch, const group *g)
{
    for (uint32_t lane = 0; lane < g->vertices; lane++) {
        uint32_t from_end = g->vertices - 1 - lane;
        gcn_feed_vertex(
            self, launch, launch->is_merged ? MERGED_FIRST_VERTEX_VGPR : 0, lane,
            gcn_input_of(self, g->inputs[from_end % g->input_count], from_end >= g->input_count));
    }
}

/* Each vertex offset is `base + step * lane`, for the lane that shaded the vertex. */
static void feed_primitives(const gcn_machine *self, const group *g, uint32_t base, uint32_t step)
{
    const gcn_launch *launch = &self->launches[AMD_GS];
    uint32_t invocations = launch->binary->gs.invocations;
    for (uint32_t lane = 0; lane < g->primitives * invocations; lane++) {
        bool is_decoy = lane / invocations != g->primitives / 2;
        uint32_t id = g->id + is_decoy;
        uint32_t invocation = lane % invocations;
        uint32_t at[MAX_INPUTS] = {0};
        for (uint32_t i = 0; i < g->input_count; i++)
            at[i] = base + step * (is_decoy ? i : g->vertices - 1 - i);

        const uint32_t apart[] = {at[0], at[1], id, at[2], at[3], at[4], at[5], invocation};
        const uint32_t merged[] = {at[0] | at[1] << 16, at[2] | at[3] << 16, id,
                                   invocation | BITS_BESIDE_INVOCATION, at[4] | at[5] << 16};
        if (launch->is_merged)
            gcn_set_input_vgprs(self, launch, 0, lane, merged, COUNT_OF(merged));
        else
            gcn_set_input_vgprs(self, launch, 0, lane, apart, COUNT_OF(apart));
    }
}

static void begin_merged_geometry(gcn_machine *self, const group *g)
{
    gcn_launch *launch = &self->launches[AMD_GS];
    uint32_t info = gcn_wave_info(g->vertices, g->primitives * launch->binary->gs.invocations);
    const uint32_t system[] = {self->gsvs_ring.offset, info | WAVE_ID << 16,
                               self->offchip_ring.offset};
    gcn_set_system_sgprs(gcn_begin_wave(self, launch, 0, 0), launch, system, COUNT_OF(system));
    feed_vertices(self, launch, g);
    feed_primitives(self, g, 0, launch->binary->vs.esgs_itemsize / 4);
}

static void begin_geometry(gcn_machine *self, const group *g)
{
    gcn_launch *es = &self->launches[AMD_ES];
    gcn_wave *wave = gcn_begin_wave(self, es, 0, low_bits(g->vertices));
    const uint32_t evaluation[] = {self->offchip_ring.offset, NOT_LOADED, self->esgs_ring.offset};
    if (es->binary->stages & BIT(IR_STAGE_VERTEX))
        gcn_set_system_sgprs(wave, es, &self->esgs_ring.offset, 1);
    else
        gcn_set_system_sgprs(wave, es, evaluation, COUNT_OF(evaluation));
    feed_vertices(self, es, g);
    gcn_run(wave, 1);
    gcn_expect_exports(self, es, 0, 0);

    gcn_launch *launch = &self->launches[AMD_GS];
    const uint32_t system[] = {self->gsvs_ring.offset, WAVE_ID};
    gcn_begin_wave(self, launch, 0, low_bits(g->primitives * launch->binary->gs.invocations));
    gcn_set_system_sgprs(wave, launch, system, COUNT_OF(system));
    feed_primitives(self, g, self->esgs_ring.offset / 4, 1);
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
                self->gsvs_ring.offset + lane / 16 * 16 * facts->max_gsvs_emit_size + 64 * count++;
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
            gcn_set_input_vgprs(self, launch, 0, lane, &positions.items[first + lane], 1);
        gcn_run(wave, 1);
        for (uint32_t lane = 0; lane < count; lane++)
            gcn_take_vertex(self, lane, &vertices[first + lane].vertex);
    }
}

void gcn_shade_geometry(machine *opaque, const raster_vertex *const *inputs, uint32_t count,
                        uint32_t id, emitted_list *emitted)
{
    gcn_machine *self = opaque;
    const gcn_launch *launch = &self->launches[AMD_GS];
    const amd_geometry_facts *facts = &launch->binary->gs;
    if (count != facts->vertices_in)
        BREACH(self, launch, "takes %u vertices, and gets %u", facts->vertices_in, count);

    group g = {inputs, count, id, count, 1};
    if (self->adds_decoys) {
        g.vertices = launch->is_merged ? facts->es_vertices_per_group : GCN_LANES;
        g.primitives =
            launch->is_merged ? facts->primitives_per_group : GCN_LANES / facts->invocations;
    }
    (launch->is_merged ? begin_merged_geometry : begin_geometry)(self, &g);
    gcn_run(self->waves, 1);
    gcn_expect_exports(self, launch, 0, 0);

    uint32_t first = emitted->count;
    position_list positions = {0};
    for (unsigned i = 0; i < facts->invocations; i++)
        read_messages(self, g.primitives / 2 * facts->invocations + i, emitted, &positions);
    if (positions.count > 0)
        run_copy_shader(self, positions, &emitted->items[first]);
}
