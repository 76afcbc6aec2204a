/* The AMD machine: loading a program, and compute dispatches. */
#include "run/amd/driver.h"

#include "run/amd/launch.h"

enum {
    MAX_FACTOR_BYTES = 4 * 7,
    MAX_LDS_BYTES = 64 * 1024,
};

static byte_range new_garbage(context *ctx, uint32_t size)
{
    return (byte_range){memset(arena_alloc(&ctx->memory, size + 1), GARBAGE_BYTE, size), size};
}

static uint32_t group_lanes(const amd_binary *binary)
{
    return binary->hardware == AMD_CS
               ? binary->block_size[0] * binary->block_size[1] * binary->block_size[2]
               : 1;
}

static void load_binary(gcn_machine *self, const amd_binary *binary)
{
    context *ctx = self->ctx;
    const amd_config *config = &binary->config;
    gcn_launch *launch = &self->launches[binary->hardware];
    uint32_t waves = (group_lanes(binary) + binary->wave_size - 1) / binary->wave_size;
    *launch = (gcn_launch){
        .binary = binary,
        .code = {arena_printf(&ctx->memory, "the %s", amd_stage_name(binary->hardware)),
                 binary->code, binary->code_bytes, binary->wave_size, config->sgprs, config->vgprs,
                 config->float_mode, NULL},
        .is_merged = self->device.generation != GCN_GFX8 &&
                     (binary->hardware == AMD_HS || binary->hardware == AMD_GS),
        .wave_count = waves,
        .scratch = new_garbage(ctx, RING_OFFSET + waves * config->scratch_bytes),
        .lds = new_garbage(ctx, config->lds_bytes),
    };
    if (binary->num_user_sgprs > (launch->is_merged ? 32 : 16) || config->lds_bytes > MAX_LDS_BYTES)
        BREACH(self, launch, "asks for %u user SGPRs and %u bytes of LDS", binary->num_user_sgprs,
               config->lds_bytes);

    if (binary->hardware == AMD_ES)
        self->esgs_ring = new_garbage(ctx, RING_OFFSET + GCN_LANES * binary->vs.esgs_itemsize);
    if (binary->hardware == AMD_GS)
        self->gsvs_ring = new_garbage(ctx, RING_OFFSET + round_up(binary->gs.invocations, 16) *
                                                             binary->gs.max_gsvs_emit_size);
    if (binary->hardware == AMD_HS) {
        self->factor_ring = new_garbage(ctx, RING_OFFSET + MAX_FACTOR_BYTES);
        self->offchip_ring = new_garbage(ctx, RING_OFFSET + binary->tess.offchip_patch_bytes);
    }
}

/* No launch depends on this: it only keeps the runner from shading one quad for many. */
static bool tells_lanes_apart(const ir_shader *shader)
{
    if (!shader)
        return false;
    IR_FOR_EACH(instr, shader->entry) {
        if (instr->op == OP_load_system ||
            (instr->op >= OP_clock && instr->op <= OP_exclusive_scan))
            return true;
        if (instr->op == OP_load && instr->sources[0].def->ref.mode == IR_MODE_SYSTEM)
            return true;
    }
    return false;
}

static machine *load(context *ctx, const program *linked, const target_output *output,
                     const target_options *options, void *capture)
{
    (void)capture;
    const amd_program *compiled = output->details;
    amd_generation generation = compiled->chip->generation;
    if (generation != AMD_GFX8 && generation != AMD_GFX10_3)
        fail_at(ctx, NO_LOC,
                "there is no simulator for %s; use a GFX8 or GFX10.3 chip, such as amd:polaris10 "
                "or amd:gfx1030",
                compiled->chip->name);

    gcn_machine *self = ARENA_NEW(&ctx->memory, gcn_machine);
    self->ctx = ctx;
    self->compiled = compiled;
    self->key = &options->key;
    self->device =
        (gcn_device){.ctx = ctx, .generation = generation == AMD_GFX8 ? GCN_GFX8 : GCN_GFX10_3};
    self->tells_fragments_apart = tells_lanes_apart(linked->stages[IR_STAGE_FRAGMENT]);
    for (uint32_t i = 0; i < compiled->binaries.count; i++)
        load_binary(self, &compiled->binaries.items[i]);
    if (compiled->options.as_es && !self->launches[AMD_GS].binary)
        fail_at(ctx, NO_LOC, "an ES cannot run without its geometry shader");

    /* These two are one group. */
    if (self->launches[AMD_LS].binary)
        self->launches[AMD_HS].lds = self->launches[AMD_LS].lds;
    self->waves =
        arena_alloc(&ctx->memory, MAX(self->launches[AMD_CS].wave_count, 1) * sizeof(gcn_wave));
    return self;
}

static void run_group(gcn_machine *self, gcn_launch *launch, const uint32_t group[3])
{
    const amd_binary *binary = launch->binary;
    for (uint32_t number = 0; number < launch->wave_count; number++) {
        uint32_t first = number * binary->wave_size;
        uint32_t count = MIN(binary->wave_size, group_lanes(binary) - first);
        gcn_wave *wave = gcn_begin_wave(self, launch, number, low_bits(count));
        uint32_t info = launch->wave_count | number
                                                 << (self->device.generation == GCN_GFX8 ? 6 : 20);
        gcn_set_system_sgprs(wave, launch, (uint32_t[]){group[0], group[1], group[2], info}, 4);
        for (uint32_t lane = 0; lane < count; lane++) {
            for (uint32_t axis = 0, rest = first + lane; axis < MIN(binary->num_input_vgprs, 3);
                 axis++) {
                gcn_set_vgpr(wave, axis, lane, rest % binary->block_size[axis]);
                rest /= binary->block_size[axis];
            }
        }
    }
    gcn_run(self->waves, launch->wave_count);
}

static void dispatch(machine *opaque, const draw_call *call, const uint32_t groups[3])
{
    gcn_machine *self = opaque;
    gcn_launch *launch = &self->launches[AMD_CS];
    gcn_begin_call(self, call);
    memcpy(launch->user[AMD_USER_GROUP_COUNTS], groups, sizeof launch->user[0]);
    for (uint32_t z = 0; z < groups[2]; z++) {
        for (uint32_t y = 0; y < groups[1]; y++) {
            for (uint32_t x = 0; x < groups[0]; x++)
                run_group(self, launch, (uint32_t[]){x, y, z});
        }
    }
}

const machine_class amd_machine = {
    .prefix = "amd",
    .load = load,
    .shade_vertices = gcn_shade_vertices,
    .shade_quads = gcn_shade_quads,
    .shades_alike = gcn_shades_alike,
    .shade_patch = gcn_shade_patch,
    .shade_domain = gcn_shade_domain,
    .shade_geometry = gcn_shade_geometry,
    .dispatch = dispatch,
};
