/* The PS: attributes and input VGPRs on the way in, and exports on the way out. */
#include "base/number.h"
#include "run/amd/launch.h"

#include <math.h>

/* The bits of SPI_PS_INPUT_ENA. Those before the position are pairs of weights, but for two. */
enum {
    INPUT_PULL_MODEL = 3,
    INPUT_LINEAR_SAMPLE = 4,
    INPUT_STIPPLE = 7,
    INPUT_X,
    INPUT_Y,
    INPUT_Z,
    INPUT_W,
    INPUT_FRONT_FACING,
    INPUT_ANCILLARY,
    INPUT_COVERAGE,
    INPUT_FIXED_POSITION,
    INPUT_COUNT
};

enum {
    PRIMITIVE_MASK = 0x1c0 /* any would do */
};

static void link_attribute(gcn_attributes *attributes, const raster_primitive *primitive,
                           uint32_t parameter, uint32_t flat_mask)
{
    bool is_flat = flat_mask & BIT(attributes->count);
    uint32_t(*planes)[3] = attributes->words[attributes->count++];
    memset(planes, 0, sizeof attributes->words[0]);
    for (unsigned channel = 0; parameter != AMD_NO_PARAMETER && channel < 4; channel++) {
        const vertex_record *first =
            (is_flat ? primitive->provoking : primitive->vertices[0])->outputs;
        uint32_t origin = planes[channel][GCN_PLANE_P0] = first->parameters[parameter][channel];
        for (unsigned i = 0; !is_flat && i + 1 < primitive->count; i++) {
            const vertex_record *other = primitive->vertices[i + 1]->outputs;
            planes[channel][i] = float_to_bits(
                float_from_bits(other->parameters[parameter][channel]) - float_from_bits(origin));
        }
    }
}

/* What SPI_PS_INPUT_CNTL would say. A point's weights are its coordinates, with y upwards. */
static void link_attributes(const gcn_machine *self, const raster_primitive *primitive,
                            gcn_attributes *attributes)
{
    const gcn_launch *launch = &self->launches[AMD_PS];
    const amd_fragment_facts *fs = &launch->binary->fs;
    const amd_vertex_facts *vs = &self->launches[AMD_VS].binary->vs;
    uint32_t first_user =
        (uint32_t)(vs->prim_id_output != AMD_NO_PARAMETER) + (vs->layer_output != AMD_NO_PARAMETER);
    uint32_t expected =
        count_bits(fs->input_mask) + fs->prim_id_input + fs->layer_input + fs->has_pcoord;
    if (fs->num_interp != expected || expected > GCN_ATTRIBUTES ||
        first_user + count_bits(vs->export_mask) != vs->param_exports)
        BREACH(self, launch,
               "reports %u attributes from %u parameters, which the masks do not add up to",
               fs->num_interp, vs->param_exports);

    attributes->primitive_mask = PRIMITIVE_MASK;
    attributes->count = 0;
    if (fs->prim_id_input) {
        /* For a vertex shader to get the id, the hardware shades each primitive's vertices anew.
         * Here they are shaded once, with an id that is then moved to the primitive's. */
        link_attribute(attributes, primitive, vs->prim_id_output, fs->flat_shaded_mask);
        if (vs->prim_id_output != AMD_NO_PARAMETER &&
            (self->launches[AMD_VS].binary->stages & BIT(IR_STAGE_VERTEX)))
            attributes->words[0][0][GCN_PLANE_P0] += primitive->id - PRIMITIVE_ID_BASE;
    }
    if (fs->layer_input)
        link_attribute(attributes, primitive, vs->layer_output, fs->flat_shaded_mask);
    if (fs->has_pcoord) {
        uint32_t(*planes)[3] = attributes->words[attributes->count];
        link_attribute(attributes, primitive, AMD_NO_PARAMETER, 0);
        planes[0][GCN_PLANE_P10] = planes[1][GCN_PLANE_P0] = float_to_bits(1);
        planes[1][GCN_PLANE_P20] = float_to_bits(-1);
    }
    for (uint32_t rest = fs->input_mask; rest; rest &= rest - 1) {
        uint32_t own = BIT(lowest_bit(rest));
        link_attribute(attributes, primitive,
                       vs->export_mask & own ? first_user + count_bits(vs->export_mask & (own - 1))
                                             : AMD_NO_PARAMETER,
                       fs->flat_shaded_mask);
    }
}

static unsigned input_width(unsigned input)
{
    if (input == INPUT_PULL_MODEL)
        return 3;
    return input < INPUT_STIPPLE ? 2 : 1;
}

static texel input_value(unsigned input, const raster_primitive *primitive, const raster_quad *quad,
                         unsigned corner)
{
    const raster_pixel *pixel = &quad->pixels[corner];
    uint32_t x = (uint32_t)quad->x + corner % 2;
    uint32_t y = (uint32_t)quad->y + corner / 2;
    const float *weights =
        input < INPUT_LINEAR_SAMPLE ? &pixel->weights[1] : &pixel->linear_weights[1];
    if (primitive->count == 1)
        weights = pixel->point_coord;

    float q = pixel->inverse_w;
    switch (input) {
    case INPUT_PULL_MODEL:
        return (texel){{weights[0] * q, weights[1] * q, q}};
    case INPUT_X:
        return (texel){{(float)x + 0.5F}};
    case INPUT_Y:
        return (texel){{(float)y + 0.5F}};
    case INPUT_Z:
        return (texel){{pixel->z}};
    case INPUT_W:
        return (texel){{1 / q}};
    case INPUT_FRONT_FACING:
        return (texel){.u = {primitive->is_front}};
    case INPUT_COVERAGE:
        return (texel){.u = {quad->coverage >> corner & 1}};
    case INPUT_FIXED_POSITION:
        return (texel){.u = {x | y << 16}};
    case INPUT_STIPPLE:
    case INPUT_ANCILLARY:
        return (texel){0};
    default:
        return (texel){{weights[0], weights[1]}};
    }
}

static void feed_inputs(const gcn_machine *self, const raster_primitive *primitive,
                        const raster_quad *quads, uint32_t lanes)
{
    const gcn_launch *launch = &self->launches[AMD_PS];
    uint32_t enabled = launch->binary->config.ps_input_ena;
    uint32_t placed = launch->binary->config.ps_input_addr;
    if (!(enabled & low_bits(enabled & BIT(INPUT_W) ? INPUT_LINEAR_SAMPLE : INPUT_STIPPLE)) ||
        (enabled & ~placed))
        BREACH(self, launch, "enables the inputs 0x%x, on which the hardware hangs", enabled);

    unsigned next = 0;
    for (; placed; placed &= placed - 1) {
        unsigned input = lowest_bit(placed);
        for (unsigned lane = 0; (enabled & BIT(input)) && lane < lanes; lane++) {
            texel value =
                input_value(input, primitive, &quads[lane / QUAD_PIXELS], lane % QUAD_PIXELS);
            for (unsigned i = 0; i < input_width(input); i++)
                gcn_set_vgpr(self->waves, next + i, lane, value.u[i]);
        }
        next += input_width(input);
    }
    if (next != launch->binary->num_input_vgprs)
        BREACH(self, launch, "reports %u input VGPRs, and gets %u", launch->binary->num_input_vgprs,
               next);
}

static uint32_t unpack_channel(amd_color_format format, uint32_t bits)
{
    int32_t signed_value = (int32_t)gcn_signed(bits, 16);
    switch (format) {
    case AMD_COLOR_FP16_ABGR:
        return float_to_bits(half_from_bits((uint16_t)bits));
    case AMD_COLOR_UNORM16_ABGR:
        return float_to_bits((float)bits / UINT16_MAX);
    case AMD_COLOR_SNORM16_ABGR:
        return float_to_bits(fmaxf((float)signed_value / INT16_MAX, -1));
    case AMD_COLOR_SINT16_ABGR:
        return (uint32_t)signed_value;
    default:
        return bits;
    }
}

/* A channel that is not sent keeps its part of (0, 0, 0, 1). */
static texel take_color(const gcn_machine *self, unsigned number, unsigned lane)
{
    const gcn_launch *launch = &self->launches[AMD_PS];
    const gcn_export *sent = &self->outputs.exports[number];
    amd_color_format format =
        (amd_color_format)(launch->binary->fs.spi_col_format >> 4 * number & 15);
    bool is_packed = format >= AMD_COLOR_FP16_ABGR && format < AMD_COLOR_32_ABGR;
    if (format == AMD_COLOR_ZERO || sent->is_compressed != is_packed || !(sent->lanes >> lane & 1))
        BREACH(self, launch, "does not export colour %u of lane %u in format %d", number, lane,
               format);

    static const uint8_t kept[] = {
        [AMD_COLOR_32_R] = 1, [AMD_COLOR_32_GR] = 3, [AMD_COLOR_32_AR] = 9};
    texel color = {{0, 0, 0, 1}};
    for (unsigned i = 0; i < 4; i++) {
        bool is_moved = format == AMD_COLOR_32_AR && i == 3 && self->device.generation != GCN_GFX8;
        unsigned from = is_moved ? 1 : i;
        if ((format < COUNT_OF(kept) && !(kept[format] & BIT(i))) || !(sent->channels & BIT(from)))
            continue;
        color.u[i] = is_packed
                         ? unpack_channel(format, sent->words[i / 2][lane] >> 16 * (i % 2) & 0xffff)
                         : sent->words[from][lane];
    }
    return color;
}

static void take_result(const gcn_machine *self, unsigned lane, fragment_result *result)
{
    const gcn_launch *launch = &self->launches[AMD_PS];
    const amd_fragment_facts *facts = &launch->binary->fs;
    const gcn_export *depth = &self->outputs.exports[GCN_TARGET_DEPTH];
    unsigned channels = (unsigned)facts->writes_z | (unsigned)facts->writes_stencil << 1 |
                        (unsigned)facts->writes_sample_mask << 2;
    if (channels && (depth->channels != channels || !(depth->lanes >> lane & 1)))
        BREACH(self, launch, "exports the depth channels 0x%x, and reports 0x%x", depth->channels,
               channels);

    /* The runner has no multisampling, and OpenGL then ignores the sample mask. */
    result->has_depth = facts->writes_z;
    result->depth = float_from_bits(depth->words[0][lane]);
    result->color_mask = (uint8_t)facts->color_locations;
    unsigned number = GCN_TARGET_COLOR;
    for (unsigned rest = result->color_mask; rest; rest &= rest - 1)
        result->colors[lowest_bit(rest)] = take_color(self, number++, lane);
}

/* Returns the lanes that survive. A wave with none may skip its colours. */
static uint64_t check_exports(const gcn_machine *self, uint64_t covered)
{
    const gcn_launch *launch = &self->launches[AMD_PS];
    const amd_fragment_facts *facts = &launch->binary->fs;
    const gcn_outputs *outputs = &self->outputs;
    if (outputs->targets == 0 && self->device.generation != GCN_GFX8 && !facts->can_discard) {
        gcn_expect_exports(self, launch,
                           facts->output_mask | (facts->z_format ? BIT(GCN_TARGET_DEPTH) : 0), 0);
        return covered;
    }
    if (!outputs->has_valid_mask || !outputs->done_targets)
        BREACH(self, launch, "ends without an export that is marked %s",
               outputs->done_targets ? "vm" : "done");

    uint64_t alive = outputs->valid_lanes & covered;
    if (alive != covered && !facts->can_discard)
        BREACH(self, launch, "discards the lanes 0x%llx, and does not report that it can",
               (unsigned long long)(covered & ~alive));
    uint64_t targets = facts->output_mask | (facts->z_format ? BIT(GCN_TARGET_DEPTH) : 0);
    if (targets == 0)
        targets = BIT(GCN_TARGET_NULL);
    if (alive)
        gcn_expect_exports(self, launch, targets, UINT64_C(1) << highest_bit(targets));
    return alive;
}

void gcn_shade_quads(machine *opaque, const raster_primitive *primitive, const raster_quad *quads,
                     uint32_t count, fragment_result *results)
{
    gcn_machine *self = opaque;
    gcn_launch *launch = &self->launches[AMD_PS];
    gcn_attributes attributes;
    link_attributes(self, primitive, &attributes);

    for (uint32_t first = 0; first < count * QUAD_PIXELS; first += launch->binary->wave_size) {
        uint32_t lanes = MIN(launch->binary->wave_size, count * QUAD_PIXELS - first);
        uint64_t covered = 0;
        for (uint32_t lane = 0; lane < lanes; lane += QUAD_PIXELS)
            covered |= (uint64_t)quads[(first + lane) / QUAD_PIXELS].coverage << lane;

        gcn_wave *wave = gcn_begin_wave(self, launch, 0, covered);
        wave->attributes = &attributes;
        gcn_set_system_sgprs(wave, launch, (uint32_t[]){PRIMITIVE_MASK}, 1);
        feed_inputs(self, primitive, &quads[first / QUAD_PIXELS], lanes);
        gcn_run(wave, 1);
        if (wave->has_stored && !launch->binary->fs.writes_memory)
            BREACH(self, launch, "stores to memory, and does not report %s", "writes_memory");

        uint64_t alive = check_exports(self, covered);
        for (uint32_t lane = 0; lane < lanes; lane++) {
            fragment_result *result = &results[first + lane];
            *result = (fragment_result){.is_discarded = !(alive >> lane & 1)};
            if (!result->is_discarded)
                take_result(self, lane, result);
        }
    }
}

bool gcn_shades_alike(machine *opaque, const raster_primitive *primitive)
{
    const gcn_machine *self = opaque;
    if (self->tells_fragments_apart || self->launches[AMD_PS].binary->fs.writes_memory)
        return false;

    gcn_attributes attributes;
    link_attributes(self, primitive, &attributes);
    for (uint32_t i = 0; i < 4 * attributes.count; i++) {
        const uint32_t *plane = attributes.words[i / 4][i % 4];
        if (plane[GCN_PLANE_P10] || plane[GCN_PLANE_P20])
            return false;
    }
    return true;
}
