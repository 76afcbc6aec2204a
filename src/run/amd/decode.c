/* From bytes to instructions. Each encoding has a function that finds the opcode and fills in the
 * fields; one that returns false has met something that the simulator does not model. */
#include "run/amd/alu.h"

#include <string.h>

enum {
    MAX_WORDS = 5,
    SOURCE_SDWA = 249,
    SOURCE_DPP = 250,
    FIRST_VOP2 = 0x100,
    FIRST_VOP1_ON_GFX8 = 0x140,
    FIRST_VOP1 = 0x180,
    FIRST_16_BIT_VOP3 = 0x300, /* on GFX10 */
    SEGMENT_GLOBAL = 2,
};

/* The top bits of a word, where they stand in place of an opcode of SOP2 or VOP2. */
enum {
    PREFIX_SOPK = 0xb,
    PREFIX_SOP1 = 0x17d,
    PREFIX_SOPC = 0x17e,
    PREFIX_SOPP = 0x17f,
    PREFIX_VOPC = 0x3e,
    PREFIX_VOP1 = 0x3f,
};

typedef struct decoder {
    gcn_generation generation;
    bool is_rdna;
    uint32_t words[MAX_WORDS];
    gcn_instr *instr;
} decoder;

/* Bits are numbered through the first two words, as in the manuals. */
static uint16_t field(const decoder *d, unsigned high, unsigned low)
{
    return (uint16_t)gcn_field(d->words[low / 32], high % 32, low % 32);
}

static uint8_t small(const decoder *d, unsigned high, unsigned low)
{
    return (uint8_t)field(d, high, low);
}

static bool bit(const decoder *d, unsigned number)
{
    return field(d, number, number);
}

static uint16_t vgpr(const decoder *d, unsigned low)
{
    return (uint16_t)(GCN_V0 + field(d, low + 7, low));
}

static bool identify(const decoder *d, gcn_encoding encoding, unsigned number, uint8_t words)
{
    d->instr->words = words;
    for (size_t i = 0; i < gcn_opcode_count; i++) {
        const gcn_opcode *opcode = &gcn_opcodes[i];
        if (opcode->encoding == encoding && opcode->numbers[d->generation] == number) {
            d->instr->opcode = opcode;
            return true;
        }
    }
    return false;
}

static unsigned source_count(const gcn_instr *instr)
{
    return (unsigned)strlen(instr->opcode->types) - 1;
}

/* Drops the fields that the opcode does not use, and takes a literal if another names one. */
static bool finish_arithmetic(const decoder *d, bool may_have_literal)
{
    gcn_instr *instr = d->instr;
    unsigned count = source_count(instr);
    if (instr->opcode->flags & GCN_ACCUMULATES)
        instr->sources[count - 1] = instr->result;
    if (instr->opcode->types[0] == '-')
        instr->result = GCN_ABSENT;

    bool has_literal = false;
    for (unsigned i = 0; i < COUNT_OF(instr->sources); i++) {
        if (i >= count)
            instr->sources[i] = GCN_ABSENT;
        has_literal |= instr->sources[i] == GCN_LITERAL;
    }
    if (has_literal)
        instr->literal = d->words[instr->words++];
    return may_have_literal || !has_literal;
}

static bool decode_sopk(const decoder *d)
{
    gcn_instr *instr = d->instr;
    if (!identify(d, GCN_SOPK, field(d, 27, 23), 1))
        return false;

    const gcn_opcode *opcode = instr->opcode;
    uint16_t named = instr->result;
    if (opcode->operation == GCN_SET_MODE) {
        instr->sources[0] = strstr(opcode->name, "imm32") ? GCN_LITERAL : named;
        return finish_arithmetic(d, true);
    }

    bool constant_leads = opcode->operation == GCN_MOVE || opcode->operation == GCN_SELECT;
    instr->sources[!constant_leads] = GCN_LITERAL;
    instr->sources[constant_leads] = named;
    if (opcode->types[0] == 'm')
        instr->result = GCN_SCC;
    finish_arithmetic(d, true);
    instr->words = 1;
    instr->literal = opcode->types[1] == 'u' ? field(d, 15, 0) : (uint32_t)instr->immediate;
    return true;
}

static uint8_t wait_count(unsigned count, unsigned bits)
{
    return count == low_bits(bits) ? GCN_NO_WAIT : (uint8_t)count;
}

static void decode_waits(const decoder *d)
{
    gcn_instr *instr = d->instr;
    instr->most_exports = wait_count(field(d, 6, 4), 3);
    if (d->is_rdna) {
        instr->most_memory = wait_count(field(d, 3, 0) + 16U * field(d, 15, 14), 6);
        instr->most_shared = wait_count(field(d, 13, 8), 6);
    } else {
        instr->most_memory = wait_count(field(d, 3, 0), 4);
        instr->most_shared = wait_count(field(d, 11, 8), 4);
    }
}

static bool decode_scalar(const decoder *d)
{
    gcn_instr *instr = d->instr;
    instr->result = field(d, 22, 16);
    instr->sources[0] = field(d, 7, 0);
    instr->sources[1] = field(d, 15, 8);
    instr->sources[2] = GCN_SCC;
    instr->immediate = (int32_t)gcn_signed(d->words[0], 16);
    switch (field(d, 31, 23)) {
    case PREFIX_SOP1:
        instr->sources[1] = GCN_EXEC;
        return identify(d, GCN_SOP1, field(d, 15, 8), 1) && finish_arithmetic(d, true);
    case PREFIX_SOPC:
        instr->result = GCN_SCC;
        return identify(d, GCN_SOPC, field(d, 22, 16), 1) && finish_arithmetic(d, true);
    case PREFIX_SOPP:
        decode_waits(d);
        return identify(d, GCN_SOPP, field(d, 22, 16), 1) && finish_arithmetic(d, false);
    default:
        if (field(d, 31, 28) == PREFIX_SOPK)
            return decode_sopk(d);
        return identify(d, GCN_SOP2, field(d, 29, 23), 1) && finish_arithmetic(d, true);
    }
}

static void decode_sdwa(const decoder *d)
{
    gcn_instr *instr = d->instr;
    instr->is_sdwa = true;
    instr->words = 2;
    instr->sources[0] = vgpr(d, 32);
    for (unsigned i = 0; i < 2; i++) {
        unsigned low = 48 + 8 * i;
        instr->source_parts[i] = small(d, low + 2, low);
        instr->sign_extends |= (uint8_t)(bit(d, low + 3) << i);
        instr->neg |= (uint8_t)(bit(d, low + 4) << i);
        instr->abs |= (uint8_t)(bit(d, low + 5) << i);
        if (d->is_rdna && bit(d, low + 7))
            instr->sources[i] -= GCN_V0;
    }
    if (instr->opcode->types[0] == 'm') {
        if (d->is_rdna && bit(d, 47))
            instr->result = field(d, 46, 40);
        instr->clamps = !d->is_rdna && bit(d, 45);
        return;
    }
    instr->result_part = small(d, 42, 40);
    instr->result_rest = small(d, 44, 43);
    instr->clamps = bit(d, 45);
    instr->omod = d->is_rdna ? small(d, 47, 46) : 0;
}

static void decode_dpp(const decoder *d)
{
    gcn_instr *instr = d->instr;
    instr->is_dpp = true;
    instr->words = 2;
    instr->sources[0] = vgpr(d, 32);
    instr->dpp_control = field(d, 48, 40);
    instr->reads_inactive = d->is_rdna && bit(d, 50);
    instr->reads_zero_outside = bit(d, 51);
    instr->neg = (uint8_t)(bit(d, 52) | bit(d, 54) << 1);
    instr->abs = (uint8_t)(bit(d, 53) | bit(d, 55) << 1);
    instr->bank_mask = small(d, 59, 56);
    instr->row_mask = small(d, 63, 60);
}

/* Signs are those of floats, and halves are those of the 16-bit operands of some opcodes. */
static bool has_meaningless_modifier(const gcn_instr *instr)
{
    const gcn_opcode *opcode = instr->opcode;
    unsigned floats = opcode->operation == GCN_SELECT ? 3 : 0;
    unsigned halves = gcn_type_of(opcode->types[0]).bits == 16 ? BIT(3) : 0;
    for (unsigned i = 0; i < source_count(instr); i++) {
        gcn_type type = gcn_type_of(opcode->types[1 + i]);
        floats |= type.is_float ? BIT(i) : 0;
        halves |= type.bits == 16 ? BIT(i) : 0;
    }
    if (opcode->encoding == GCN_VOP3P || opcode->operation == GCN_PERMUTE_ROW)
        halves = 7;
    else if (opcode->numbers[GCN_GFX10_3] < FIRST_16_BIT_VOP3)
        halves = 0;
    return ((instr->abs | instr->neg | instr->neg_high) & ~floats) || (instr->op_sel & ~halves);
}

static bool finish_vector(const decoder *d, bool may_have_literal)
{
    gcn_instr *instr = d->instr;
    if (d->is_rdna && (instr->opcode->flags & GCN_WRITES_EXEC))
        instr->result = GCN_EXEC;
    if (instr->opcode->operation == GCN_READ_LANE)
        instr->result -= GCN_V0;
    return finish_arithmetic(d, may_have_literal) && !has_meaningless_modifier(instr) &&
           instr->result_part <= GCN_WHOLE_WORD && instr->result_rest <= 2 &&
           MAX(instr->source_parts[0], instr->source_parts[1]) <= GCN_WHOLE_WORD;
}

static bool decode_short_vector(const decoder *d)
{
    gcn_instr *instr = d->instr;
    unsigned number = FIRST_VOP2 + field(d, 30, 25);
    if (field(d, 30, 25) == PREFIX_VOPC)
        number = field(d, 24, 17);
    else if (field(d, 30, 25) == PREFIX_VOP1)
        number = (unsigned)(d->is_rdna ? FIRST_VOP1 : FIRST_VOP1_ON_GFX8) + field(d, 16, 9);
    if (!identify(d, GCN_VALU, number, 1))
        return false;

    uint32_t flags = instr->opcode->flags;
    instr->result = number < FIRST_VOP2 ? GCN_VCC : vgpr(d, 17);
    instr->carry = flags & GCN_CARRIES ? GCN_VCC : GCN_ABSENT;
    instr->sources[0] = field(d, 8, 0);
    instr->sources[1] = vgpr(d, 9);
    instr->sources[2] = flags & GCN_LITERAL_ADDEND ? GCN_LITERAL : GCN_VCC;
    if (flags & GCN_LITERAL_FACTOR) {
        instr->sources[2] = instr->sources[1];
        instr->sources[1] = GCN_LITERAL;
    }
    if (source_count(instr) == 0 && instr->sources[0] != 0)
        return false;
    if (instr->sources[0] == SOURCE_SDWA)
        decode_sdwa(d);
    else if (instr->sources[0] == SOURCE_DPP)
        decode_dpp(d);
    return finish_vector(d, instr->words == 1);
}

static void decode_long_operands(const decoder *d)
{
    gcn_instr *instr = d->instr;
    instr->result = instr->opcode->types[0] == 'm' ? field(d, 7, 0) : vgpr(d, 0);
    for (unsigned i = 0; i < 3; i++)
        instr->sources[i] = field(d, 40 + 9 * i, 32 + 9 * i);
    instr->neg = small(d, 63, 61);
    instr->clamps = bit(d, 15);
}

static bool decode_vop3(const decoder *d)
{
    gcn_instr *instr = d->instr;
    if (!identify(d, GCN_VALU, field(d, 25, 16), 2))
        return false;
    decode_long_operands(d);
    instr->omod = small(d, 60, 59);
    if (instr->opcode->flags & GCN_CARRIES) {
        instr->carry = field(d, 14, 8);
    } else {
        instr->abs = small(d, 10, 8);
        instr->op_sel = d->is_rdna ? small(d, 14, 11) : 0;
    }
    return finish_vector(d, d->is_rdna);
}

static bool decode_vop3p(const decoder *d)
{
    gcn_instr *instr = d->instr;
    if (!identify(d, GCN_VOP3P, field(d, 22, 16), 2))
        return false;
    decode_long_operands(d);
    instr->op_sel = small(d, 13, 11);
    instr->op_sel_high = (uint8_t)(field(d, 60, 59) | bit(d, 14) << 2);
    *(instr->opcode->flags & GCN_MIXES ? &instr->abs : &instr->neg_high) = small(d, 10, 8);
    return finish_vector(d, true);
}

static bool decode_interpolation(const decoder *d)
{
    gcn_instr *instr = d->instr;
    instr->result = vgpr(d, 18);
    instr->channels = small(d, 9, 8);
    instr->immediate = field(d, 15, 10);
    if (field(d, 17, 16) == 2)
        instr->literal = field(d, 7, 0);
    else
        instr->sources[0] = vgpr(d, 0);
    return identify(d, GCN_VINTRP, field(d, 17, 16), 1) && instr->literal <= 2;
}

static bool decode_export(const decoder *d)
{
    gcn_instr *instr = d->instr;
    instr->channels = small(d, 3, 0);
    instr->immediate = field(d, 9, 4);
    instr->is_compressed = bit(d, 10);
    instr->is_done = bit(d, 11);
    instr->has_valid_mask = bit(d, 12);
    for (unsigned i = 0; i < 4; i++) {
        if (instr->channels & (instr->is_compressed ? 3U << 2 * i : BIT(i)))
            instr->sources[i] = vgpr(d, 32 + 8 * i);
    }
    return identify(d, GCN_EXP, 0, 2);
}

static bool decode_scalar_memory(const decoder *d)
{
    gcn_instr *instr = d->instr;
    if (!identify(d, GCN_SMEM, field(d, 25, 18), 2))
        return false;
    if (instr->opcode->operation != GCN_NOP)
        instr->result = field(d, 12, 6);
    if (instr->opcode->operation != GCN_LOAD)
        return true;

    instr->sources[GCN_RESOURCE] = (uint16_t)(2 * field(d, 5, 0));
    if (d->is_rdna) {
        instr->immediate = (int32_t)gcn_signed(d->words[1], 21);
        instr->sources[GCN_EXTRA] = field(d, 63, 57);
    } else if (bit(d, 17)) {
        instr->immediate = (int32_t)gcn_field(d->words[1], 19, 0);
    } else {
        instr->sources[GCN_EXTRA] = field(d, 38, 32);
    }
    return true;
}

static void place_data(gcn_instr *instr, uint16_t data, uint16_t result, bool returns)
{
    const gcn_opcode *opcode = instr->opcode;
    bool is_atomic = opcode->flags & GCN_ATOMIC;
    if (is_atomic || opcode->operation == GCN_STORE)
        instr->sources[GCN_DATA] = data;
    if (is_atomic ? returns : opcode->operation != GCN_STORE)
        instr->result = result;
}

static bool decode_lds(const decoder *d)
{
    gcn_instr *instr = d->instr;
    unsigned low = d->is_rdna ? 18 : 17;
    if (bit(d, low - 1) || !identify(d, GCN_DS, field(d, low + 7, low), 2))
        return false;

    gcn_operation operation = instr->opcode->operation;
    uint32_t flags = instr->opcode->flags;
    instr->immediate = field(d, 15, 0);
    instr->sources[GCN_ADDRESS] = vgpr(d, 32);
    place_data(instr, vgpr(d, 40), vgpr(d, 56), flags & GCN_RETURNS);
    if (operation == GCN_PULL || operation == GCN_PUSH)
        instr->sources[GCN_DATA] = vgpr(d, 40);
    if (operation == GCN_EXCHANGE_IF || (operation == GCN_STORE && (flags & GCN_PAIRED)))
        instr->sources[GCN_RESOURCE] = vgpr(d, 48);
    return true;
}

static bool decode_flat(const decoder *d)
{
    gcn_instr *instr = d->instr;
    if (!identify(d, GCN_FLAT, field(d, 24, 18), 2))
        return false;
    instr->sources[GCN_ADDRESS] = vgpr(d, 32);
    place_data(instr, vgpr(d, 40), vgpr(d, 56), bit(d, 16));
    if (!d->is_rdna)
        return !bit(d, 55) && field(d, 15, 0) == 0;

    instr->immediate = (int32_t)gcn_signed(d->words[0], 12);
    if (field(d, 54, 48) != GCN_NULL)
        instr->sources[GCN_RESOURCE] = field(d, 54, 48);
    return field(d, 15, 13) == SEGMENT_GLOBAL << 1;
}

static bool decode_buffer(const decoder *d, gcn_encoding encoding, unsigned number)
{
    gcn_instr *instr = d->instr;
    if (bit(d, 55) || !identify(d, encoding, number, 2))
        return false;
    if (instr->opcode->operation == GCN_NOP)
        return true;

    instr->immediate = field(d, 11, 0);
    instr->has_offset = bit(d, 12);
    instr->has_index = bit(d, 13);
    if (instr->has_offset || instr->has_index)
        instr->sources[GCN_ADDRESS] = vgpr(d, 32);
    instr->sources[GCN_RESOURCE] = (uint16_t)(4 * field(d, 52, 48));
    instr->sources[GCN_EXTRA] = field(d, 63, 56);
    place_data(instr, vgpr(d, 40), vgpr(d, 40), bit(d, 14));
    return instr->sources[GCN_EXTRA] != GCN_LITERAL;
}

static bool decode_untyped_buffer(const decoder *d)
{
    return !bit(d, 16) && decode_buffer(d, GCN_MUBUF, field(d, d->is_rdna ? 25 : 24, 18));
}

static bool decode_typed_buffer(const decoder *d)
{
    d->instr->format = small(d, 25, 19);
    unsigned number = d->is_rdna ? field(d, 18, 16) + 8U * bit(d, 53) : field(d, 18, 15);
    return decode_buffer(d, GCN_MTBUF, number);
}

static bool decode_image(const decoder *d)
{
    gcn_instr *instr = d->instr;
    unsigned more_words = d->is_rdna ? field(d, 2, 1) : 0;
    unsigned number = field(d, 24, 18) + 128U * bit(d, 0);
    bool is_sparse_or_short = field(d, 17, 15) != 0; /* LWE, TFE and R128 */
    if (is_sparse_or_short || !identify(d, GCN_MIMG, number, (uint8_t)(2 + more_words)))
        return false;

    instr->channels = small(d, 11, 8);
    instr->is_unnormalized = bit(d, 12);
    instr->has_narrow_addresses = d->is_rdna && bit(d, 62);
    instr->has_narrow_data = bit(d, 63);
    instr->dimension = d->is_rdna ? small(d, 5, 3) : bit(d, 14);
    instr->sources[GCN_ADDRESS] = vgpr(d, 32);
    instr->sources[GCN_RESOURCE] = (uint16_t)(4 * field(d, 52, 48));
    if (instr->opcode->operation >= GCN_SAMPLE && instr->opcode->operation <= GCN_QUERY_LOD)
        instr->sources[GCN_EXTRA] = (uint16_t)(4 * field(d, 57, 53));
    place_data(instr, vgpr(d, 40), vgpr(d, 40), bit(d, 13));

    instr->addresses[0] = small(d, 39, 32);
    for (unsigned i = 0; i < 4 * more_words; i++)
        instr->addresses[1 + i] = (uint8_t)(d->words[2 + i / 4] >> 8 * (i % 4));
    instr->address_count = (uint8_t)(more_words ? 1 + 4 * more_words : 0);
    return true;
}

static bool decode_any(const decoder *d)
{
    /* By bits 29 to 26, where the top two are set. */
    static bool (*const formats[][16])(const decoder *d) = {
        [GCN_GFX8] = {[0] = decode_scalar_memory,
                      [1] = decode_export,
                      [4] = decode_vop3,
                      [5] = decode_interpolation,
                      [6] = decode_lds,
                      [7] = decode_flat,
                      [8] = decode_untyped_buffer,
                      [10] = decode_typed_buffer,
                      [12] = decode_image},
        [GCN_GFX10_3] = {[2] = decode_interpolation,
                         [3] = decode_vop3p,
                         [5] = decode_vop3,
                         [6] = decode_lds,
                         [7] = decode_flat,
                         [8] = decode_untyped_buffer,
                         [10] = decode_typed_buffer,
                         [12] = decode_image,
                         [13] = decode_scalar_memory,
                         [14] = decode_export},
    };
    if (!bit(d, 31))
        return decode_short_vector(d);
    if (!bit(d, 30))
        return decode_scalar(d);
    bool (*decode)(const decoder *d) = formats[d->generation][field(d, 29, 26)];
    return decode && decode(d);
}

bool gcn_decode(gcn_generation generation, const uint8_t *code, size_t size, gcn_instr *instr)
{
    decoder d = {generation, generation == GCN_GFX10_3, .instr = instr};
    for (size_t i = 0; i < MIN(size, sizeof d.words); i++)
        d.words[i / 4] |= (uint32_t)code[i] << 8 * (i % 4);
    *instr = (gcn_instr){
        .result = GCN_ABSENT,
        .carry = GCN_ABSENT,
        .sources = {GCN_ABSENT, GCN_ABSENT, GCN_ABSENT, GCN_ABSENT},
    };
    return decode_any(&d) && (size_t)4 * instr->words <= size;
}
