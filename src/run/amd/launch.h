/* The inside of the AMD machine. It plays the driver and the fixed hardware, and sets up each
 * launch from the facts that the compiler reported. */
#ifndef SHALE_RUN_AMD_LAUNCH_H
#define SHALE_RUN_AMD_LAUNCH_H

#include "run/amd/descriptor.h"
#include "run/amd/wave.h"
#include "run/machine.h"
#include "target/amd/amd.h"

/* In place of a register's value: the hardware leaves it as it was. */
#define NOT_LOADED UINT32_MAX

/* What a vertex shader is told its primitive is. See link_attributes(). */
#define PRIMITIVE_ID_BASE UINT32_C(0x5a000)

/* Of a ring, only one group's share is mapped, so code that does not add the offset faults. */
typedef struct gcn_ring {
    byte_range share;
    uint32_t offset;
} gcn_ring;

typedef struct gcn_launch {
    const amd_binary *binary; /* null if the program does not use the stage */
    gcn_program code;
    bool is_merged;
    uint32_t wave_count; /* in a group */
    gcn_ring scratch;
    byte_range lds;
    uint32_t user[AMD_USER_SLOT_COUNT][3]; /* for the current call */
} gcn_launch;

typedef struct gcn_machine {
    context *ctx;
    const amd_program *compiled;
    const draw_key *key;
    gcn_device device;
    gcn_launch launches[AMD_CS + 1];
    gcn_wave *waves;
    gcn_outputs outputs;
    gcn_ring esgs_ring;
    gcn_ring gsvs_ring;
    gcn_ring factor_ring;
    gcn_ring offchip_ring;
    bool tells_fragments_apart; /* by their lanes, or by the clock */

    /* The runner hands over one patch or primitive at a time. Unless the script could tell, decoys
     * fill the rest of its group, so that the code must find its own place in the LDS and rings. */
    bool adds_decoys;

    const draw_call *call;
    uint64_t set_addresses[AMD_MAX_SETS];
    byte_range loose_uniforms;
    uint32_t patch_id;
    uint32_t patch_slot; /* in its group */
} gcn_machine;

/* For a vertex shader, or for an evaluation shader. */
typedef struct vertex_input {
    uint32_t index;
    tess_point point;
} vertex_input;

/* What a raster_vertex points to. The hardware runs a vertex or evaluation shader together with
 * the stage that it feeds, so until then a vertex is only that shader's input. */
typedef struct vertex_record {
    vertex_input input;
    uint32_t parameters[][4];
} vertex_record;

static inline uint32_t gcn_group_lanes(const amd_binary *binary)
{
    const uint32_t *size = binary->block_size;
    return binary->hardware == AMD_CS ? size[0] * size[1] * size[2] : 1;
}

/* For a merged program whose group is one wave: the lanes of each half. */
static inline uint32_t gcn_wave_info(uint32_t first_lanes, uint32_t second_lanes)
{
    return first_lanes | second_lanes << 8 | BIT(28);
}

static inline void put_words(byte_range range, uint32_t offset, const uint32_t *words,
                             unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        range_write(range, offset + 4 * i, 4, words[i]);
}

/* Zeros that last as long as the call. */
byte_range gcn_call_memory(gcn_machine *self, uint32_t size);
uint64_t gcn_map_bytes(gcn_machine *self, byte_range range);

/* Maps the range, and describes it as a uniform or storage buffer. */
gcn_buffer gcn_plain_buffer(gcn_machine *self, byte_range range);
void gcn_put_buffer(const gcn_machine *self, byte_range table, uint32_t offset, gcn_buffer fields);

/* Writes the descriptor sets, and returns the address of the push constants. */
uint64_t gcn_bind_resources(gcn_machine *self);

/* Returns the address of the vertex buffer table. */
uint64_t gcn_bind_attributes(gcn_machine *self, uint32_t locations);

/* Builds the tables of a draw or a dispatch, and the user SGPRs of each stage. */
void gcn_begin_call(gcn_machine *self, const draw_call *call);

/* Starts wave `number` of a group, with its user SGPRs and its scratch offset. */
gcn_wave *gcn_begin_wave(gcn_machine *self, gcn_launch *launch, uint32_t number, uint64_t exec);

/* They follow the user SGPRs. */
void gcn_set_system_sgprs(gcn_wave *wave, const gcn_launch *launch, const uint32_t *values,
                          unsigned count);

/* Loads those that the launch asks for into a lane of the first wave. */
void gcn_set_input_vgprs(const gcn_machine *self, const gcn_launch *launch, unsigned first,
                         unsigned lane, const uint32_t *values, unsigned count);

/* Fails the script because the code does not keep to its facts. */
#define BREACH(self, launch, format, ...)                                                          \
    fail_at((self)->ctx, NO_LOC, "%s " format, (launch)->code.name, __VA_ARGS__)

/* Faults unless the last wave sent just these targets, of which `done_targets` marked as done. */
void gcn_expect_exports(const gcn_machine *self, const gcn_launch *launch, uint64_t targets,
                        uint64_t done_targets);

void gcn_check_facts(const gcn_machine *self, const gcn_launch *launch);

vertex_record *gcn_new_record(gcn_machine *self, raster_vertex *vertex, uint32_t parameters);

/* A decoy is another vertex of the same draw, or another point of the same patch. */
vertex_input gcn_input_of(const gcn_machine *self, const raster_vertex *vertex, bool is_decoy);
void gcn_feed_vertex(const gcn_machine *self, const gcn_launch *launch, unsigned first_vgpr,
                     unsigned lane, vertex_input input);

/* Replaces a vertex with what a lane of the VS exported. */
void gcn_take_vertex(gcn_machine *self, unsigned lane, raster_vertex *vertex);

/* Runs a vertex or an evaluation shader on the VS, and takes each vertex. */
void gcn_finish_vertices(gcn_machine *self, raster_vertex *vertices, uint32_t total);

/* The members of machine_class. */
void gcn_shade_vertices(machine *opaque, const draw_call *call, raster_vertex *vertices);
void gcn_shade_patch(machine *opaque, patch *input);
void gcn_shade_domain(machine *opaque, const tess_point *points, uint32_t count,
                      raster_vertex *vertices);
void gcn_shade_geometry(machine *opaque, const raster_vertex *const *inputs, uint32_t count,
                        uint32_t id, emitted_list *emitted);
void gcn_shade_quads(machine *opaque, const raster_primitive *primitive, const raster_quad *quads,
                     uint32_t count, fragment_result *results);
bool gcn_shades_alike(machine *opaque, const raster_primitive *primitive);

#endif
