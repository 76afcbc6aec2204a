/* What all stages share: the ring table, scratch memory and the user SGPRs. */
#include "run/amd/launch.h"
#include "base/number.h"

enum {
    DESCRIPTOR_BYTES = 16,
    RING_ENTRIES = 7,
    RING_BYTES = 1 << 26,
    MERGED_SYSTEM_SGPRS = 6,
    MERGED_SCRATCH_SGPR = 5,
};

byte_range gcn_call_memory(gcn_machine *self, uint32_t size)
{
    return (byte_range){ARENA_ARRAY(&self->ctx->scratch, uint8_t, size), size};
}

uint64_t gcn_map_bytes(gcn_machine *self, byte_range range)
{
    return gcn_map(&self->device, (gcn_region){range, NULL});
}

gcn_buffer gcn_plain_buffer(gcn_machine *self, byte_range range)
{
    return (gcn_buffer){
        .address = gcn_map_bytes(self, range),
        .records = range.size,
        .selects = GCN_SELECT_XYZW,
        .format = gcn_format_code(self->device.generation, (gcn_format){1, 4, GCN_FLOAT}),
        .check = GCN_CHECK_BYTES,
    };
}

void gcn_put_buffer(const gcn_machine *self, byte_range table, uint32_t offset, gcn_buffer fields)
{
    uint32_t words[4];
    gcn_write_buffer(self->device.generation, fields, words);
    put_words(table, offset, words, 4);
}

static gcn_buffer swizzled(gcn_buffer plain, uint32_t index_stride)
{
    plain.is_swizzled = plain.adds_lane = true;
    plain.element_log2 = 1;
    plain.index_stride_log2 = lowest_bit(index_stride) - 3;
    plain.check = GCN_CHECK_NOTHING;
    return plain;
}

static void set_pointer(uint32_t words[2], uint64_t address)
{
    words[0] = (uint32_t)address;
    words[1] = (uint32_t)(address >> 32);
}

/* The descriptor reaches past the share, so that a store there faults and is not dropped. */
static gcn_buffer ring_buffer(gcn_machine *self, gcn_ring ring)
{
    gcn_buffer fields = gcn_plain_buffer(self, ring.share);
    fields.address -= ring.offset;
    fields.records = RING_BYTES;
    return fields;
}

static void bind_rings(gcn_machine *self, gcn_launch *launch)
{
    gcn_buffer scratch = {.address = ring_buffer(self, launch->scratch).address,
                          .is_swizzled = true};
    gcn_buffer esgs = ring_buffer(self, self->esgs_ring);
    gcn_buffer gsvs = ring_buffer(self, self->gsvs_ring);
    gcn_buffer incomplete = swizzled(gsvs, 16);
    incomplete.records = 0;
    const gcn_buffer entries[RING_ENTRIES] = {
        scratch,
        swizzled(esgs, 64),
        esgs,
        gsvs,
        incomplete,
        ring_buffer(self, self->factor_ring),
        ring_buffer(self, self->offchip_ring),
    };
    byte_range table = gcn_call_memory(self, RING_ENTRIES * DESCRIPTOR_BYTES);
    for (uint32_t i = 0; i < RING_ENTRIES; i++)
        gcn_put_buffer(self, table, i * DESCRIPTOR_BYTES, entries[i]);
    set_pointer(launch->user[AMD_USER_RING_TABLE], launch->binary->hardware == AMD_CS
                                                       ? range_read(table, 0, 8)
                                                       : gcn_map_bytes(self, table));
}

static uint64_t bind_set_table(gcn_machine *self, const amd_binary *binary)
{
    uint32_t size = 0;
    for (unsigned set = 0; set < AMD_MAX_SETS; set++)
        size = MAX(size, binary->sets[set].indirect_offset + 8);
    byte_range table = gcn_call_memory(self, size);
    for (unsigned set = 0; set < AMD_MAX_SETS; set++) {
        if (binary->sets[set].is_indirect)
            range_write(table, binary->sets[set].indirect_offset, 8, self->set_addresses[set]);
    }
    return gcn_map_bytes(self, table);
}

/* There is one sample, at the centre. */
static uint64_t bind_sample_positions(gcn_machine *self)
{
    byte_range table = gcn_call_memory(self, 16 * 8);
    for (uint32_t offset = 0; offset < table.size; offset += 4)
        range_write(table, offset, 4, float_to_bits(0.5F));
    return gcn_map_bytes(self, table);
}

static void bind_launch(gcn_machine *self, gcn_launch *launch, uint64_t push_constants)
{
    const amd_binary *binary = launch->binary;
    uint32_t emit_bytes = binary->gs.max_gsvs_emit_size;
    bind_rings(self, launch);
    set_pointer(launch->user[AMD_USER_SET_TABLE], bind_set_table(self, binary));
    set_pointer(launch->user[AMD_USER_PUSH_CONSTANTS], push_constants);
    if (binary->slots[AMD_USER_VERTEX_BUFFERS].count > 0)
        set_pointer(launch->user[AMD_USER_VERTEX_BUFFERS],
                    gcn_bind_attributes(self, binary->vs.input_mask));
    if (binary->slots[AMD_USER_SAMPLE_POSITIONS].count > 0)
        set_pointer(launch->user[AMD_USER_SAMPLE_POSITIONS], bind_sample_positions(self));
    launch->user[AMD_USER_DRAW][0] = self->call->first_vertex;
    launch->user[AMD_USER_GSVS][0] = emit_bytes << 16;
    launch->user[AMD_USER_GSVS][1] =
        GCN_LANES * (self->device.generation == GCN_GFX8 ? emit_bytes : 1);
}

void gcn_begin_call(gcn_machine *self, const draw_call *call)
{
    self->call = call;
    self->device.meter = call->meter;
    self->device.regions.count = 0;
    self->device.border_colors.count = 0;
    uint64_t push_constants = gcn_bind_resources(self);
    for (size_t i = 0; i < COUNT_OF(self->launches); i++) {
        gcn_launch *launch = &self->launches[i];
        if (!launch->binary)
            continue;
        launch->code.address = gcn_map_bytes(
            self, (byte_range){(uint8_t *)launch->code.code, launch->code.code_bytes});
        bind_launch(self, launch, push_constants);
    }
}

/* The hardware loads no more than the count says. */
static void set_user_sgprs(gcn_wave *wave, const gcn_launch *launch, amd_user_location location,
                           const uint32_t words[3])
{
    uint32_t end = launch->binary->num_user_sgprs + (launch->is_merged ? MERGED_SYSTEM_SGPRS : 0);
    for (uint32_t i = 0; location.sgpr >= 0 && i < MIN(location.count, 3); i++) {
        if ((uint32_t)location.sgpr + i < end)
            gcn_set_sgpr(wave, (uint32_t)location.sgpr + i, words[i]);
    }
}

gcn_wave *gcn_begin_wave(gcn_machine *self, gcn_launch *launch, uint32_t number, uint64_t exec)
{
    const amd_binary *binary = launch->binary;
    gcn_wave *wave = &self->waves[number];
    gcn_start(wave, &self->device, &launch->code, exec);
    wave->lds = launch->lds;
    wave->outputs = binary->hardware == AMD_CS ? NULL : &self->outputs;
    self->outputs.targets = self->outputs.done_targets = 0;
    self->outputs.has_valid_mask = false;
    self->outputs.messages.count = 0;

    for (unsigned slot = 0; slot < AMD_USER_SLOT_COUNT; slot++)
        set_user_sgprs(wave, launch, binary->slots[slot], launch->user[slot]);
    for (unsigned set = 0; set < AMD_MAX_SETS; set++) {
        uint32_t pointer[3] = {0};
        set_pointer(pointer, self->set_addresses[set]);
        set_user_sgprs(wave, launch, binary->sets[set], pointer);
    }
    if (binary->config.scratch_bytes > 0)
        gcn_set_sgpr(wave, launch->is_merged ? MERGED_SCRATCH_SGPR : binary->num_input_sgprs,
                     launch->scratch.offset + number * binary->config.scratch_bytes);
    return wave;
}

void gcn_set_system_sgprs(gcn_wave *wave, const gcn_launch *launch, const uint32_t *values,
                          unsigned count)
{
    const amd_binary *binary = launch->binary;
    uint32_t first = launch->is_merged ? 2 : binary->num_user_sgprs;
    uint32_t total = binary->num_user_sgprs + (launch->is_merged ? MERGED_SYSTEM_SGPRS : count);
    if (binary->num_input_sgprs != total)
        BREACH(wave->device, launch, "reports %u input SGPRs, and gets %u", binary->num_input_sgprs,
               total);
    for (unsigned i = 0; i < count; i++) {
        if (values[i] != NOT_LOADED)
            gcn_set_sgpr(wave, first + i, values[i]);
    }
}

void gcn_set_input_vgprs(const gcn_machine *self, const gcn_launch *launch, unsigned first,
                         unsigned lane, const uint32_t *values, unsigned count)
{
    for (unsigned i = 0; i < count && first + i < launch->binary->num_input_vgprs; i++) {
        if (values[i] != NOT_LOADED)
            gcn_set_vgpr(self->waves, first + i, lane, values[i]);
    }
}

void gcn_expect_exports(const gcn_machine *self, const gcn_launch *launch, uint64_t targets,
                        uint64_t done_targets)
{
    if (self->outputs.targets != targets)
        BREACH(self, launch, "exports to the targets 0x%llx, and reports 0x%llx",
               (unsigned long long)self->outputs.targets, (unsigned long long)targets);
    if (self->outputs.done_targets != done_targets)
        BREACH(self, launch,
               "marks the targets 0x%llx as done, where the hardware waits for 0x%llx",
               (unsigned long long)self->outputs.done_targets, (unsigned long long)done_targets);
}
