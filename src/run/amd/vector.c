/* The vector unit: operands with their modifiers, around the arithmetic of each lane. */
#include "base/number.h"
#include "run/amd/units.h"

enum {
    PART_LOW_HALF = 4,
    PART_HIGH_HALF = 5,
    REST_SIGN = 1,
    REST_KEPT = 2,
};

typedef struct operand {
    uint64_t values[GCN_LANES];
    uint64_t known[2]; /* the lanes of each word */
} operand;

/* One pass over the lanes. A packed instruction makes two. */
typedef struct pass {
    gcn_wave *wave;
    const gcn_instr *instr;
    gcn_alu alu;
    uint64_t lanes;
    uint32_t index; /* M0, for the relative moves */
    operand sources[3];
    operand result;
    uint64_t flags;
    uint64_t known_flags;
} pass;

static unsigned part_bits(unsigned part)
{
    if (part == GCN_WHOLE_WORD)
        return 32;
    return part < PART_LOW_HALF ? 8 : 16;
}

static unsigned part_shift(unsigned part)
{
    return part * part_bits(part) % 32;
}

static gcn_scalar read_mask(const gcn_wave *wave, unsigned source)
{
    return gcn_read_scalar(wave, source, (gcn_type){.bits = (uint8_t)wave->program->wave_size});
}

static void fetch_scalar(const pass *p, unsigned source, gcn_type type, operand *out)
{
    bool is_mask = type.bits == 1;
    gcn_scalar value =
        is_mask ? read_mask(p->wave, source) : gcn_read_scalar(p->wave, source, type);
    FOR_EACH_LANE(lane, p->lanes)
        out->values[lane] = value.bits >> (is_mask ? lane : 0);
    out->known[0] = (uint32_t)value.unknown ? 0 : UINT64_MAX;
    out->known[1] = value.unknown >> 32 ? 0 : UINT64_MAX;
    if (is_mask)
        out->known[0] = out->known[1] = ~value.unknown;
}

static void fetch(pass *p, unsigned number, gcn_type type)
{
    operand *out = &p->sources[number];
    unsigned source = p->instr->sources[number];
    if (source < GCN_V0) {
        fetch_scalar(p, source, type, out);
        return;
    }

    /* An index out of range reads v0. */
    if (p->alu.opcode->flags & GCN_INDEXES_SOURCE)
        source = (uint64_t)source - GCN_V0 + p->index < p->wave->program->vgprs ? source + p->index
                                                                                : GCN_V0;
    uint32_t permuted[GCN_LANES];
    gcn_row low = gcn_read_row(p->wave, source);
    if (number == 0 && p->instr->is_dpp)
        low = gcn_permute_source(p->wave, low, permuted, &p->lanes);
    gcn_row high = type.bits == 64 ? gcn_read_row(p->wave, source + 1) : low;
    FOR_EACH_LANE(lane, p->lanes)
        out->values[lane] = low.words[lane] | (uint64_t)high.words[lane] << 32;
    out->known[0] = low.known;
    out->known[1] = high.known;
}

static void take_part(pass *p, unsigned number, unsigned part, bool is_signed)
{
    uint64_t *values = p->sources[number].values;
    FOR_EACH_LANE(lane, p->lanes) {
        uint64_t bits = values[lane] >> part_shift(part) & low_bits(part_bits(part));
        values[lane] = is_signed ? (uint64_t)gcn_signed(bits, part_bits(part)) : bits;
    }
}

static void prepare_source(pass *p, unsigned number, unsigned op_sel, unsigned neg)
{
    const gcn_instr *instr = p->instr;
    gcn_type type = p->alu.sources[number];
    uint64_t *values = p->sources[number].values;
    bool is_mixed_half = (instr->opcode->flags & GCN_MIXES) && (instr->op_sel_high & BIT(number));
    fetch(p, number, is_mixed_half ? gcn_type_of('h') : type);

    if (instr->is_sdwa && number < 2)
        take_part(p, number, instr->source_parts[number], instr->sign_extends & BIT(number));
    else if ((op_sel & BIT(number)) && (type.bits == 16 || is_mixed_half))
        take_part(p, number, PART_HIGH_HALF, false);
    FOR_EACH_LANE(lane, is_mixed_half ? p->lanes : 0)
        values[lane] = float_to_bits(half_from_bits((uint16_t)values[lane]));

    uint64_t cleared = (uint64_t)(instr->abs >> number & 1) << (type.bits - 1);
    uint64_t flipped = (uint64_t)(neg >> number & 1) << (type.bits - 1);
    FOR_EACH_LANE(lane, cleared | flipped ? p->lanes : 0)
        values[lane] = (values[lane] & ~cleared) ^ flipped;
}

static void find_known_words(pass *p, gcn_lane lane)
{
    uint64_t own = gcn_lane_bit(lane.number);
    uint64_t unknown[3] = {0};
    for (unsigned i = 0; i < 2 * p->alu.source_count; i++) {
        if (!(p->sources[i / 2].known[i % 2] & own))
            unknown[i / 2] |= (uint64_t)UINT32_MAX << 32 * (i % 2);
    }
    uint64_t result = gcn_unknown_result(&p->alu, lane, unknown);
    p->result.known[0] |= (uint32_t)result ? 0 : own;
    p->result.known[1] |= result >> 32 ? 0 : own;
}

static void compute(pass *p, unsigned op_sel, unsigned neg)
{
    for (unsigned i = 0; i < p->alu.source_count; i++)
        prepare_source(p, i, op_sel, neg);
    gcn_scalar vcc = {0};
    if (p->alu.opcode->operation == GCN_DIV_FMAS)
        vcc = read_mask(p->wave, GCN_VCC);

    p->flags = 0;
    p->known_flags = ~vcc.unknown;
    for (unsigned i = 0; i < p->alu.source_count; i++)
        p->known_flags &= p->sources[i].known[0] & p->sources[i].known[1];
    p->result.known[0] = p->result.known[1] = p->known_flags;
    FOR_EACH_LANE(lane, p->lanes) {
        gcn_lane values = {.number = lane, .flag = vcc.bits >> lane & 1};
        for (unsigned i = 0; i < p->alu.source_count; i++)
            values.sources[i] = p->sources[i].values[lane];
        if (!(p->known_flags >> lane & 1))
            find_known_words(p, values);
        p->result.values[lane] = gcn_evaluate(&p->alu, &values);
        p->flags |= (p->alu.result.bits == 1 ? p->result.values[lane] : values.flag) << lane;
    }
}

static void write_mask(const pass *p, unsigned destination)
{
    gcn_write_scalar(p->wave, destination, p->wave->program->wave_size,
                     (gcn_scalar){p->flags, p->lanes & ~p->known_flags});
}

static void write_words(const pass *p, unsigned destination)
{
    for (unsigned i = 0; 32 * i < p->alu.result.bits; i++) {
        uint32_t words[GCN_LANES];
        FOR_EACH_LANE(lane, p->lanes)
            words[lane] = (uint32_t)(p->result.values[lane] >> 32 * i);
        gcn_write_row(p->wave, destination + i, p->lanes, (gcn_row){words, p->result.known[i]});
    }
}

static void place_part(pass *p, unsigned part, unsigned rest)
{
    const uint32_t *old = gcn_read_row(p->wave, p->instr->result).words;
    uint64_t mask = low_bits(part_bits(part)) << part_shift(part);
    FOR_EACH_LANE(lane, p->lanes) {
        uint64_t *value = &p->result.values[lane];
        *value = (uint64_t)gcn_signed(*value, part_bits(part)) << part_shift(part);
        if (rest != REST_SIGN)
            *value = (*value & mask) | (rest == REST_KEPT ? old[lane] & ~mask : 0);
    }
}

static void compute_pair(pass *p)
{
    compute(p, p->instr->op_sel, p->instr->neg);
    uint64_t low[GCN_LANES];
    FOR_EACH_LANE(lane, p->lanes)
        low[lane] = p->result.values[lane];
    uint64_t known_low = p->result.known[0];
    compute(p, p->instr->op_sel_high, p->instr->neg_high);
    p->result.known[0] &= known_low;
    FOR_EACH_LANE(lane, p->lanes)
        p->result.values[lane] = p->result.values[lane] << 16 | low[lane];
}

/* GFX8 clears the other half of a 16-bit result, and GFX10 keeps it. */
static void compute_single(pass *p)
{
    const gcn_instr *instr = p->instr;
    compute(p, instr->op_sel, instr->neg);
    bool is_high = (instr->op_sel & BIT(3)) || (instr->opcode->flags & GCN_HIGH_HALF);
    if (instr->is_sdwa && p->alu.result.bits > 1)
        place_part(p, instr->result_part, instr->result_rest);
    else if (p->alu.result.bits == 16 && gcn_is_rdna(p->wave))
        place_part(p, is_high ? PART_HIGH_HALF : PART_LOW_HALF, REST_KEPT);
}

void gcn_execute_vector(gcn_wave *wave, const gcn_instr *instr)
{
    uint32_t flags = instr->opcode->flags;
    pass p; /* too large to clear for each instruction */
    p.wave = wave;
    p.instr = instr;
    p.alu = gcn_prepare_alu(wave->device->generation, instr, wave->mode);
    p.lanes = gcn_exec(wave);
    p.index = flags & (GCN_INDEXES_SOURCE | GCN_INDEXES_RESULT) && p.lanes
                  ? gcn_require_word(wave, GCN_M0)
                  : 0;
    if (instr->opcode->encoding == GCN_VOP3P && !(flags & GCN_MIXES))
        compute_pair(&p);
    else
        compute_single(&p);

    if (p.alu.result.bits == 1)
        write_mask(&p, instr->result);
    else
        write_words(&p, instr->result + (flags & GCN_INDEXES_RESULT ? MIN(p.index, GCN_VGPRS) : 0));
    write_mask(&p, flags & GCN_WRITES_EXEC ? GCN_EXEC : instr->carry);
}
