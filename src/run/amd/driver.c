/* The AMD machine: loading a program, and compute dispatches. */
#include "run/amd/driver.h"

#include "run/amd/launch.h"

enum {
    MAX_FACTORS = 6,

    /* They differ, so that code cannot take one for another. */
    SCRATCH_OFFSET = 1 << 20,
    ESGS_OFFSET = 2 << 20,
    GSVS_OFFSET = 3 << 20,
    FACTOR_OFFSET = 4 << 20,
    OFFCHIP_OFFSET = 5 << 20,
};

static byte_range new_garbage(context *ctx, uint32_t size)
{
    return (byte_range){memset(arena_alloc(&ctx->memory, size + 1), GCN_GARBAGE, size), size};
}

static void create_rings(gcn_machine *self, const amd_binary *binary)
{
    context *ctx = self->ctx;
    uint32_t patches = binary->tess.patches_per_group;
    if (binary->hardware == AMD_ES)
        self->esgs_ring =
            (gcn_ring){new_garbage(ctx, GCN_LANES * binary->vs.esgs_itemsize), ESGS_OFFSET};
    if (binary->hardware == AMD_GS)
        self->gsvs_ring =
            (gcn_ring){new_garbage(ctx, GCN_LANES * binary->gs.max_gsvs_emit_size), GSVS_OFFSET};
    if (binary->hardware == AMD_HS) {
        self->factor_ring =
            (gcn_ring){new_garbage(ctx, 4 * (1 + patches * MAX_FACTORS)), FACTOR_OFFSET};
        self->offchip_ring = (gcn_ring){
            new_garbage(ctx, patches * binary->tess.offchip_patch_bytes), OFFCHIP_OFFSET};
    }
}

static void load_binary(gcn_machine *self, const amd_binary *binary)
{
    context *ctx = self->ctx;
    const amd_config *config = &binary->config;
    gcn_launch *launch = &self->launches[binary->hardware];
    launch->binary = binary;
    launch->code = (gcn_program){
        .name = arena_printf(&ctx->memory, "the %s", amd_stage_name(binary->hardware)),
        .code = binary->code,
        .code_bytes = binary->code_bytes,
        .wave_size = binary->wave_size,
        .sgprs = config->sgprs,
        .vgprs = config->vgprs,
        .float_mode = config->float_mode,
    };
    launch->is_merged = self->device.generation != GCN_GFX8 &&
                        (binary->hardware == AMD_HS || binary->hardware == AMD_GS);
    gcn_check_facts(self, launch);

    launch->wave_count = (gcn_group_lanes(binary) + binary->wave_size - 1) / binary->wave_size;
    launch->scratch =
        (gcn_ring){new_garbage(ctx, launch->wave_count * config->scratch_bytes), SCRATCH_OFFSET};
    launch->lds = new_garbage(ctx, config->lds_bytes);
    create_rings(self, binary);
}

/* What follows looks at the IR, but sets up no launch. It only chooses which lanes to run. */
static bool has_instr(const ir_shader *shader, bool (*is_wanted)(const ir_instr *instr))
{
    if (!shader)
        return false;
    IR_FOR_EACH(instr, shader->entry) {
        if (is_wanted(instr))
            return true;
    }
    return false;
}

static bool sees_other_lanes(const ir_instr *instr)
{
    return instr->op >= OP_clock && instr->op <= OP_exclusive_scan;
}

static bool tells_lanes_apart(const ir_instr *instr)
{
    return sees_other_lanes(instr) || instr->op == OP_load_system ||
           (instr->op == OP_load && instr->sources[0].def->ref.mode == IR_MODE_SYSTEM);
}

static bool could_see_decoys(const amd_program *compiled)
{
    const uint32_t before_fragments = BIT(IR_STAGE_FRAGMENT) - 1;
    const uint32_t writable = BIT(AMD_STORAGE_IMAGE) | BIT(AMD_STORAGE_TEXEL_BUFFER) |
                              BIT(AMD_STORAGE_BUFFER) | BIT(AMD_STORAGE_BUFFER_DYNAMIC);
    for (uint32_t i = 0; i < compiled->options.layout.bindings.count; i++) {
        const amd_binding *binding = &compiled->options.layout.bindings.items[i];
        if ((writable & BIT(binding->type)) && (binding->stages & before_fragments))
            return true;
    }
    for (ir_stage stage = 0; stage < IR_STAGE_FRAGMENT; stage++) {
        if (has_instr(compiled->linked->stages[stage], sees_other_lanes))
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
    self->tells_fragments_apart = has_instr(linked->stages[IR_STAGE_FRAGMENT], tells_lanes_apart);
    self->adds_decoys = !could_see_decoys(compiled);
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
        uint32_t count = MIN(binary->wave_size, gcn_group_lanes(binary) - first);
        gcn_wave *wave = gcn_begin_wave(self, launch, number, low_bits(count));
        unsigned number_shift = self->device.generation == GCN_GFX8 ? 6 : 20;
        uint32_t info = launch->wave_count | number << number_shift;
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
