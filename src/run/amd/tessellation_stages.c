/* The LS and the HS, apart or merged, and the factors that they leave for the tessellator. */
#include "base/number.h"
#include "pass/interface/state.h"
#include "run/amd/launch.h"

enum {
    MERGED_FIRST_VERTEX_VGPR = 2
};

#define FIRST_FACTOR_WORD UINT32_C(0x80000000) /* on GFX8 */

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
    unsigned count = is_lines ? 2 : 2 * outer - 2;
    uint32_t offset = 4 * count * self->patch_slot;
    if (self->device.generation == GCN_GFX8) {
        if (range_read(self->factor_ring.share, 0, 4) != FIRST_FACTOR_WORD)
            BREACH(self, launch, "does not start the factor ring with 0x%x", FIRST_FACTOR_WORD);
        offset += 4;
    }
    for (unsigned i = 0; i < count; i++, offset += 4) {
        float *level = i < outer ? &levels->outer[i ^ is_lines] : &levels->inner[i - outer];
        *level = float_from_bits((uint32_t)range_read(self->factor_ring.share, offset, 4));
    }
}

static void feed_points(const gcn_machine *self, const gcn_launch *launch, const patch *input,
                        uint32_t patches)
{
    for (uint32_t lane = 0; lane < patches * input->count; lane++) {
        bool is_decoy = lane / input->count != self->patch_slot;
        gcn_feed_vertex(self, launch, launch->is_merged ? MERGED_FIRST_VERTEX_VGPR : 0, lane,
                        gcn_input_of(self, &input->vertices[lane % input->count], is_decoy));
    }
}

/* A merged program takes its lanes from the wave info, so EXEC starts empty. */
static void begin_merged_control(gcn_machine *self, const patch *input, uint32_t patches)
{
    gcn_launch *launch = &self->launches[AMD_HS];
    uint32_t info =
        gcn_wave_info(patches * input->count, patches * launch->binary->tess.output_points);
    const uint32_t system[] = {self->offchip_ring.offset, info, self->factor_ring.offset};
    gcn_set_system_sgprs(gcn_begin_wave(self, launch, 0, 0), launch, system, COUNT_OF(system));
    feed_points(self, launch, input, patches);
}

static void begin_control(gcn_machine *self, const patch *input, uint32_t patches)
{
    gcn_launch *first = &self->launches[AMD_LS];
    gcn_wave *wave = gcn_begin_wave(self, first, 0, low_bits(patches * input->count));
    gcn_set_system_sgprs(wave, first, NULL, 0);
    feed_points(self, first, input, patches);
    gcn_run(wave, 1);
    gcn_expect_exports(self, first, 0, 0);

    gcn_launch *launch = &self->launches[AMD_HS];
    const uint32_t system[] = {self->offchip_ring.offset, self->factor_ring.offset};
    gcn_begin_wave(self, launch, 0, low_bits(patches * launch->binary->tess.output_points));
    gcn_set_system_sgprs(wave, launch, system, COUNT_OF(system));
}

void gcn_shade_patch(machine *opaque, patch *input)
{
    gcn_machine *self = opaque;
    gcn_launch *launch = &self->launches[AMD_HS];
    const amd_tessellation_facts *facts = &launch->binary->tess;
    if (input->count != facts->input_points)
        BREACH(self, launch, "takes patches of %u points, not of %u", facts->input_points,
               input->count);

    uint32_t patches = self->adds_decoys ? facts->patches_per_group : 1;
    self->patch_id = input->id;
    self->patch_slot = patches / 2;
    pass_default_levels(self, &input->levels);
    memset(self->factor_ring.share.bytes, GCN_GARBAGE, self->factor_ring.share.size);
    (launch->is_merged ? begin_merged_control : begin_control)(self, input, patches);
    for (uint32_t lane = 0; lane < patches * facts->output_points; lane++) {
        uint32_t slot = lane / facts->output_points;
        const uint32_t ids[] = {input->id + (slot != self->patch_slot),
                                slot | (lane % facts->output_points) << 8};
        gcn_set_input_vgprs(self, launch, 0, lane, ids, COUNT_OF(ids));
    }
    gcn_run(self->waves, 1);
    gcn_expect_exports(self, launch, 0, 0);
    take_levels(self, launch, &input->levels);
}

void gcn_shade_domain(machine *opaque, const tess_point *points, uint32_t count,
                      raster_vertex *vertices)
{
    gcn_machine *self = opaque;
    for (uint32_t i = 0; i < count; i++)
        gcn_new_record(self, &vertices[i], 0)->input.point = points[i];
    if (!self->launches[AMD_GS].binary)
        gcn_finish_vertices(self, vertices, count);
}
