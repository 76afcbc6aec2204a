/* The image instructions. Descriptors and operands are read here, and the runner's textures hold
 * and filter the texels. */
#include "base/number.h"
#include "run/amd/descriptor.h"
#include "run/amd/units.h"

#include <math.h>

/* The low bits of a sampling opcode. */
typedef enum lod_source {
    LOD_IMPLICIT,
    LOD_IMPLICIT_CLAMPED,
    LOD_GRADIENTS,
    LOD_GRADIENTS_CLAMPED,
    LOD_GIVEN,
    LOD_BIASED,
    LOD_BIASED_CLAMPED,
    LOD_ZERO,
} lod_source;

enum {
    OPCODE_COMPARES = 8,
    OPCODE_OFFSETS = 16,
};

typedef struct image_access {
    gcn_wave *wave;
    const gcn_instr *instr;
    gcn_image fields;
    texture view;
    unsigned axes;        /* that have gradients */
    unsigned coordinates; /* those, and a layer or a face */
    unsigned taken;       /* of the address registers */
    unsigned halves;      /* taken since the last whole register */
    unsigned widened_count;
    float shift[2]; /* added to the first two coordinates */
    uint32_t widened[GCN_MAX_ADDRESSES][GCN_LANES];
    uint64_t known;
    texel results[GCN_LANES];
} image_access;

static gcn_row take_row(image_access *a)
{
    const gcn_instr *instr = a->instr;
    unsigned operand = instr->sources[GCN_ADDRESS] + a->taken;
    if (instr->address_count > 0 && a->taken >= instr->address_count)
        gcn_fault(a->wave, "has too few address registers");
    if (instr->address_count > 0)
        operand = GCN_V0 + instr->addresses[a->taken];
    a->taken++;
    a->halves = 0;

    if (instr->sources[GCN_DATA] != GCN_ABSENT)
        gcn_require_row(a->wave, operand, gcn_exec(a->wave));
    gcn_row row = gcn_read_row(a->wave, operand);
    a->known &= row.known;
    return row;
}

/* Two share a register, unless start_register() comes between them. */
static gcn_row take_half(image_access *a, bool is_float)
{
    bool is_high = a->halves == 1;
    a->taken -= is_high;
    gcn_row row = take_row(a);
    a->halves = !is_high;

    uint32_t *words = a->widened[a->widened_count++];
    for (unsigned lane = 0; lane < GCN_LANES; lane++) {
        uint16_t half = (uint16_t)(row.words[lane] >> (is_high ? 16 : 0));
        words[lane] = is_float ? float_to_bits(half_from_bits(half)) : half;
    }
    return (gcn_row){words, row.known};
}

static void start_register(image_access *a)
{
    a->halves = 0;
}

/* A coordinate, a level or a bias. They are floats if there is a sampler. */
static gcn_row take_address(image_access *a)
{
    if (!a->instr->has_narrow_addresses)
        return take_row(a);
    return take_half(a, a->instr->sources[GCN_EXTRA] != GCN_ABSENT);
}

static bool is_layered(gcn_image_type type)
{
    return type >= GCN_IMAGE_CUBE && type != GCN_IMAGE_2D_MSAA;
}

static unsigned axes_of(gcn_image_type type)
{
    if (type == GCN_IMAGE_1D || type == GCN_IMAGE_1D_ARRAY)
        return 1;
    return type == GCN_IMAGE_3D ? 3 : 2;
}

/* GFX8 takes the shape from the descriptor, and GFX10 from the instruction. */
static void open_image(image_access *a)
{
    const gcn_image *fields = &a->fields;
    uint32_t offset;
    const gcn_region *region = gcn_find_region(a->wave->device, fields->address, &offset);
    if (fields->type < GCN_IMAGE_1D || !region || !region->image || offset != 0)
        gcn_fault(a->wave, "has a descriptor that is not an image's");

    gcn_image_type type = fields->type;
    bool has_layer = a->instr->dimension && type != GCN_IMAGE_3D;
    if (gcn_is_rdna(a->wave)) {
        type = (gcn_image_type)(GCN_IMAGE_1D + a->instr->dimension);
        has_layer = is_layered(type);
    }
    a->axes = axes_of(type);
    a->coordinates = a->axes + (has_layer || type == GCN_IMAGE_CUBE);
    if (a->axes != axes_of(fields->type))
        gcn_fault(a->wave, "has %u axes, and its image %u", a->axes, axes_of(fields->type));

    static const ir_dimension dimensions[] = {IR_DIM_1D, IR_DIM_2D, IR_DIM_3D};
    a->view = *region->image;
    a->view.dimension = fields->type == GCN_IMAGE_CUBE ? IR_DIM_CUBE : dimensions[a->axes - 1];
    a->view.is_array = is_layered(fields->type);
    a->view.sampler = (sampler_state){.base_level = fields->first_level,
                                      .max_level = fields->last_level,
                                      .depth_mode = DEPTH_MODE_RED};
    for (unsigned i = 0; i < 4; i++) {
        uint32_t select = fields->selects >> 3 * i & 7;
        a->view.sampler.swizzle[i] =
            (uint8_t)(select >= GCN_SELECT_X ? select - GCN_SELECT_X : SWIZZLE_ZERO + select);
    }
}

static texel border_of(const image_access *a, const gcn_sampler *fields)
{
    static const texel fixed[] = {
        [GCN_BORDER_TRANSPARENT] = {{0, 0, 0, 0}},
        [GCN_BORDER_BLACK] = {{0, 0, 0, 1}},
        [GCN_BORDER_WHITE] = {{1, 1, 1, 1}},
    };
    const gcn_device *device = a->wave->device;
    if (fields->border != GCN_BORDER_FROM_TABLE)
        return fixed[fields->border];
    if (fields->border_index >= device->border_colors.count)
        gcn_fault(a->wave, "has a border colour that is not in the table");
    return device->border_colors.items[fields->border_index];
}

static void open_sampler(image_access *a)
{
    uint32_t words[4];
    gcn_require_words(a->wave, a->instr->sources[GCN_EXTRA], 4, words);
    gcn_sampler fields = {.state = a->view.sampler};
    if (!gcn_read_sampler(words, &fields))
        gcn_fault(a->wave, "has a wrap mode that the simulator lacks");
    a->view.sampler = fields.state;
    a->view.sampler.border = border_of(a, &fields);
    if ((fields.is_unnormalized || a->instr->is_unnormalized) && a->view.dimension == IR_DIM_2D)
        a->view.dimension = IR_DIM_RECT;
}

/* The operands of a sampling instruction; those that it lacks have no words. */
typedef struct sample_operands {
    gcn_row offset;
    gcn_row bias;
    gcn_row reference;
    gcn_row gradients[2][3];
    gcn_row coordinates[3];
    gcn_row lod;
    gcn_row min_lod;
    bool is_implicit;
    bool has_lod;
} sample_operands;

static sample_operands take_operands(image_access *a)
{
    unsigned number = a->instr->opcode->numbers[GCN_GFX10_3];
    lod_source source = (lod_source)(number % 8);
    bool has_gradients = source == LOD_GRADIENTS || source == LOD_GRADIENTS_CLAMPED;
    sample_operands in = {.has_lod = source == LOD_GIVEN || source == LOD_ZERO};
    in.is_implicit = !in.has_lod && !has_gradients;
    if (number & OPCODE_OFFSETS)
        in.offset = take_row(a);
    if (source == LOD_BIASED || source == LOD_BIASED_CLAMPED)
        in.bias = take_address(a);
    if (number & OPCODE_COMPARES)
        in.reference = take_row(a);
    bool are_narrow = a->instr->opcode->flags & GCN_NARROW_GRADIENTS;
    for (unsigned direction = 0; has_gradients && direction < 2; direction++) {
        start_register(a);
        for (unsigned i = 0; i < a->axes; i++)
            in.gradients[direction][i] = are_narrow ? take_half(a, true) : take_row(a);
    }
    start_register(a);

    /* A query of the level of detail needs no layer. */
    bool skips_layer =
        a->instr->opcode->operation == GCN_QUERY_LOD && a->fields.type != GCN_IMAGE_CUBE;
    for (unsigned i = 0; i < (skips_layer ? a->axes : a->coordinates); i++)
        in.coordinates[i] = take_address(a);
    if (source == LOD_GIVEN)
        in.lod = take_address(a);
    if (source == LOD_IMPLICIT_CLAMPED || source == LOD_GRADIENTS_CLAMPED ||
        source == LOD_BIASED_CLAMPED)
        in.min_lod = take_address(a);
    return in;
}

static float float_at(gcn_row row, unsigned lane)
{
    return row.words ? float_from_bits(row.words[lane]) : 0;
}

/* The inverse of v_cubesc and v_cubetc, for a major axis of length `major`. */
static void cube_direction(unsigned face, float s, float t, float major, float direction[3])
{
    const float faces[6][3] = {{major, -t, -s}, {-major, -t, s}, {s, major, t},
                               {s, -major, -t}, {s, -t, major},  {-s, -t, -major}};
    memcpy(direction, faces[MIN(face, 5)], sizeof faces[0]);
}

static unsigned face_at(const sample_operands *in, unsigned lane)
{
    float face = float_at(in->coordinates[2], lane);
    return face > 0 ? (unsigned)MIN(face, 65536) : 0;
}

/* A cube's s and t run from 1 to 2 over the face. A layer is cut to an integer, not rounded. */
static void read_position(const image_access *a, const sample_operands *in, unsigned lane,
                          float position[4])
{
    for (unsigned i = 0; i < 3; i++) {
        float value = float_at(in->coordinates[i], lane);
        position[i] = i == a->axes ? floorf(value) : value;
    }
    position[0] += a->shift[0];
    position[1] += a->shift[1];
    if (a->fields.type == GCN_IMAGE_CUBE) {
        const float inside = 0.5F - 0x1p-24F; /* so that an edge stays on its face */
        unsigned face = face_at(in, lane);
        unsigned layer = face / 8;
        cube_direction(face % 8, fmaxf(-inside, fminf(position[0] - 1.5F, inside)),
                       fmaxf(-inside, fminf(position[1] - 1.5F, inside)), 0.5F, position);
        position[3] = (float)layer;
    }
}

static void read_gradient(const image_access *a, const sample_operands *in, unsigned lane,
                          unsigned direction, float gradient[3])
{
    if (in->is_implicit) {
        float from[4];
        float to[4];
        read_position(a, in, lane & ~3U, from);
        read_position(a, in, (lane & ~3U) + 1 + direction, to);
        for (unsigned i = 0; i < 3; i++)
            gradient[i] = to[i] - from[i];
        return;
    }
    for (unsigned i = 0; i < 3; i++)
        gradient[i] = float_at(in->gradients[direction][i], lane);
    if (a->fields.type == GCN_IMAGE_CUBE)
        cube_direction(face_at(in, lane) % 8, gradient[0], gradient[1], 0, gradient);
}

static texel sample_lane(const image_access *a, const sample_operands *in, unsigned lane)
{
    texture_lookup lookup = {
        .has_lod = in->has_lod,
        .lod = float_at(in->has_lod ? in->lod : in->bias, lane),
        .min_lod = float_at(in->min_lod, lane),
        .compares = in->reference.words != NULL,
        .reference = float_at(in->reference, lane),
    };
    read_position(a, in, lane, lookup.coord);
    read_gradient(a, in, lane, 0, lookup.ddx);
    read_gradient(a, in, lane, 1, lookup.ddy);
    for (unsigned i = 0; in->offset.words && i < 3; i++)
        lookup.offset[i] = (int32_t)gcn_signed(in->offset.words[lane] >> 8 * i, 6);

    texel value = {0};
    if (a->instr->opcode->operation == GCN_SAMPLE)
        return texture_sample(&a->view, &lookup);
    if (a->instr->opcode->operation == GCN_GATHER)
        return texture_gather(&a->view, &lookup, lowest_bit(a->instr->channels));
    texture_query_lod(&a->view, &lookup, value.f);
    return value;
}

/* GFX8 filters integer images only to the nearest texel. A gather from one therefore starts at that
 * texel, and not half a texel before it. */
static void shift_integer_gather(image_access *a)
{
    if (gcn_is_rdna(a->wave) || !texel_is_integer(a->view.format))
        return;
    for (unsigned i = 0; i < 2; i++) {
        uint32_t size = MAX(a->fields.size[i] >> a->fields.first_level, 1);
        a->shift[i] = a->view.dimension == IR_DIM_RECT ? 0.5F : 0.5F / (float)size;
    }
}

/* An implicit level of detail comes from the registers of the quad, enabled or not. It does not
 * matter to an image of one level with one filter. */
static void sample(image_access *a)
{
    open_sampler(a);
    if (a->instr->opcode->operation == GCN_GATHER)
        shift_integer_gather(a);
    sample_operands in = take_operands(a);
    uint64_t whole = UINT64_MAX;
    for (unsigned i = 0; i < a->axes; i++)
        whole &= in.coordinates[i].known;
    bool lod_matters = a->fields.last_level > a->fields.first_level ||
                       a->view.sampler.min != a->view.sampler.mag ||
                       a->instr->opcode->operation == GCN_QUERY_LOD;
    FOR_EACH_LANE(lane, gcn_exec(a->wave) & a->known) {
        a->results[lane] = sample_lane(a, &in, lane);
        if (in.is_implicit && lod_matters && (whole >> (lane & ~3U) & 7) != 7)
            a->known &= ~gcn_lane_bit(lane);
    }
}

static void measure(image_access *a)
{
    const gcn_image *fields = &a->fields;
    gcn_row levels = take_address(a);
    uint32_t count = fields->last_level - fields->first_level + 1;
    FOR_EACH_LANE(lane, gcn_exec(a->wave)) {
        uint32_t *size = a->results[lane].u;
        for (unsigned i = 0; i < a->axes && levels.words[lane] < count; i++)
            size[i] = MAX(fields->size[i] >> (fields->first_level + levels.words[lane]), 1);
        if (is_layered(fields->type))
            size[a->axes] = fields->size[2];
        size[3] = count;
    }
}

static void change_texel(image_access *a, unsigned lane, texel *stored)
{
    const gcn_instr *instr = a->instr;
    if (instr->has_narrow_data)
        gcn_fault(a->wave, "stores 16-bit data, which the simulator cannot");
    texel value = {0};
    for (unsigned i = 0, next = instr->sources[GCN_DATA]; i < 4; i++) {
        if (instr->channels & BIT(i))
            value.u[i] = gcn_require_row(a->wave, next++, gcn_lane_bit(lane))[lane];
    }
    if (instr->opcode->flags & GCN_ATOMIC)
        value.u[0] = (uint32_t)gcn_apply_atomic(a->wave, stored->u[0], value.u[0], value.u[1]);
    a->wave->has_stored = true;
    a->results[lane] = *stored;
    *stored = texel_round(a->view.format, value);
}

/* The runner's images have one sample, which stands for all. */
static void access_texels(image_access *a)
{
    gcn_row rows[3] = {0};
    gcn_row levels = {0};
    for (unsigned i = 0; i < a->coordinates; i++)
        rows[i] = take_address(a);
    if (a->instr->opcode->detail)
        levels = take_address(a);

    FOR_EACH_LANE(lane, gcn_exec(a->wave)) {
        int32_t at[3] = {0};
        for (unsigned i = 0; i < a->coordinates; i++)
            at[i] = (int32_t)rows[i].words[lane];
        uint32_t number = levels.words ? levels.words[lane] : 0;
        const texture_level *level = texture_level_at(&a->view, number);
        texel *stored = level ? level_texel(level, at[0], at[1], at[2]) : NULL;
        if (a->instr->opcode->operation == GCN_LOAD)
            a->results[lane] = texture_fetch(&a->view, at, number);
        else if (stored)
            change_texel(a, lane, stored);
    }
}

static uint32_t narrowed(const image_access *a, uint32_t word)
{
    if (a->view.format && texel_is_integer(a->view.format))
        return word & 0xffff;
    return half_to_bits(float_from_bits(word));
}

/* From GFX9, narrow results come in pairs. */
static void deliver(image_access *a)
{
    const gcn_instr *instr = a->instr;
    unsigned channels = instr->opcode->operation == GCN_GATHER ? 15 : instr->channels;
    if (instr->opcode->flags & GCN_ATOMIC)
        channels = 1;
    unsigned per_register = instr->has_narrow_data && gcn_is_rdna(a->wave) ? 2 : 1;
    for (unsigned next = instr->result; channels;) {
        uint32_t words[GCN_LANES] = {0};
        for (unsigned i = 0; i < per_register && channels; i++, channels &= channels - 1) {
            FOR_EACH_LANE(lane, gcn_exec(a->wave)) {
                uint32_t word = a->results[lane].u[lowest_bit(channels)];
                words[lane] |= instr->has_narrow_data ? narrowed(a, word) << 16 * i : word;
            }
        }
        gcn_load_row(a->wave, GCN_VECTOR_MEMORY, next++, (gcn_row){words, a->known});
    }
}

void gcn_execute_image(gcn_wave *wave, const gcn_instr *instr)
{
    gcn_operation operation = instr->opcode->operation;
    image_access a = {wave, instr, .known = UINT64_MAX};
    if (instr->channels == 0 || (operation == GCN_GATHER && count_bits(instr->channels) != 1))
        gcn_fault(wave, "has the channel mask 0x%x", instr->channels);

    /* A null descriptor reads zeros. */
    uint32_t words[8] = {0};
    if (gcn_exec(wave))
        gcn_require_words(wave, instr->sources[GCN_RESOURCE], 8, words);
    if (words[0] | words[1] | words[3]) {
        a.fields = gcn_read_image(wave->device->generation, words);
        open_image(&a);
        if (operation == GCN_MEASURE)
            measure(&a);
        else
            (operation >= GCN_SAMPLE ? sample : access_texels)(&a);
    }
    gcn_issue_access(wave);
    if (instr->result != GCN_ABSENT)
        deliver(&a);
}
