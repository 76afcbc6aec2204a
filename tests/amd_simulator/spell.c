#include "amd_simulator/spell.h"

#include "run/amd/alu.h"
#include "run/amd/descriptor.h"

#include <string.h>

enum {
    GFX8_SGPRS = 102,
    LAST_POSITIVE = 192,
    LAST_NEGATIVE = 208,
    FIRST_FLOAT = 240,
    FIRST_MSAA_SHAPE = 6,
};

#define PUT(s, ...) buffer_printf(&(s)->text, __VA_ARGS__)

static void put_if(speller *s, bool holds, const char *word)
{
    if (holds)
        PUT(s, "%s ", word);
}

static void put_register(speller *s, unsigned operand, unsigned count)
{
    bool is_vector = operand >= GCN_V0;
    unsigned number = is_vector ? operand - GCN_V0 : operand;
    unsigned sgprs = s->generation == GCN_GFX8 ? GFX8_SGPRS : GCN_VCC;
    s->is_unusual |= number + count > (is_vector ? 256 : sgprs);
    s->is_unusual |= !is_vector && number % MIN(count, 4) != 0;
    if (count == 1)
        PUT(s, "%c%u", is_vector ? 'v' : 's', number);
    else
        PUT(s, "%c[%u:%u]", is_vector ? 'v' : 's', number, number + count - 1);
}

static void put_constant(speller *s, const gcn_instr *instr, unsigned operand, gcn_type type)
{
    static const char *const floats[] = {"0.5", "-0.5", "1.0", "-1.0",
                                         "2.0", "-2.0", "4.0", "-4.0"};
    if (operand == GCN_LITERAL)
        PUT(s, "0x%x", type.bits == 16 ? instr->literal & 0xffff : instr->literal);
    else if (operand <= LAST_NEGATIVE)
        PUT(s, "%d",
            operand <= LAST_POSITIVE ? (int)operand - GCN_ZERO : LAST_POSITIVE - (int)operand);
    else if (operand - FIRST_FLOAT > COUNT_OF(floats) || (type.bits == 16 && !type.is_float))
        s->is_unusual = true;
    else if (operand - FIRST_FLOAT < COUNT_OF(floats))
        PUT(s, "%s", floats[operand - FIRST_FLOAT]);
    else
        PUT(s, "%s", type.bits == 64 ? "0.15915494309189532" : "0.15915494");
}

static void put_value(speller *s, const gcn_instr *instr, unsigned operand, unsigned count,
                      gcn_type type)
{
    bool is_vcc = operand == GCN_VCC || (operand == GCN_VCC + 1 && count == 1);
    bool is_exec = operand == GCN_EXEC || (operand == GCN_EXEC + 1 && count == 1);
    const char *half = operand % 2 ? "_hi" : "_lo";
    if ((is_vcc || is_exec) && count <= 2)
        PUT(s, "%s%s", is_vcc ? "vcc" : "exec", count == 2 ? "" : half);
    else if (operand == GCN_M0 && count == 1)
        PUT(s, "m0");
    else if (operand == GCN_NULL && count <= 2 && s->generation != GCN_GFX8)
        PUT(s, "null");
    else if (operand >= GCN_ZERO && operand < GCN_V0)
        put_constant(s, instr, operand, type);
    else
        put_register(s, operand, count);
}

static void put_operand(speller *s, const gcn_instr *instr, unsigned operand, unsigned count)
{
    if (operand == GCN_ABSENT)
        return;
    put_value(s, instr, operand, count, gcn_type_of('u'));
    PUT(s, " ");
}

static unsigned words_of(const speller *s, gcn_type type)
{
    return ((type.bits == 1 ? s->wave_size : type.bits) + 31) / 32;
}

static void put_source(speller *s, const gcn_instr *instr, unsigned number)
{
    const gcn_opcode *opcode = instr->opcode;
    gcn_type type = gcn_type_of(opcode->types[1 + number]);
    unsigned operand = instr->sources[number];
    bool is_packed = opcode->encoding == GCN_VOP3P && !(opcode->flags & GCN_MIXES);
    bool is_negated = !is_packed && (instr->neg & BIT(number));
    const char *bar = instr->abs & BIT(number) ? "|" : "";
    bool is_call = is_negated && !*bar && operand >= GCN_ZERO && operand < GCN_V0;
    bool is_extended = instr->sign_extends & BIT(number);
    bool has_whole_literal =
        is_packed || (opcode->flags & (GCN_LITERAL_FACTOR | GCN_LITERAL_ADDEND));
    if (has_whole_literal && operand == GCN_LITERAL)
        type.bits = 32;
    s->is_unusual |= (opcode->flags & GCN_MIXES) && operand == GCN_LITERAL;

    PUT(s, "%s%s%s%s", is_extended ? "sext(" : "", is_call ? "neg(" : "",
        is_negated && !is_call ? "-" : "", bar);
    put_value(s, instr, operand, words_of(s, type), type);
    PUT(s, "%s%s ", bar, is_call || is_extended ? ")" : "");
}

static void put_waits(speller *s, const gcn_instr *instr)
{
    static const char *const names[] = {"vmcnt", "expcnt", "lgkmcnt"};
    const uint8_t counts[] = {instr->most_memory, instr->most_exports, instr->most_shared};
    s->is_unusual = (counts[0] & counts[1] & counts[2]) == GCN_NO_WAIT;
    for (unsigned i = 0; i < COUNT_OF(counts); i++) {
        if (counts[i] != GCN_NO_WAIT)
            PUT(s, "%s(%u) ", names[i], counts[i]);
    }
}

static void put_scalar(speller *s, const gcn_instr *instr)
{
    const gcn_opcode *opcode = instr->opcode;
    gcn_operation operation = opcode->operation;
    if (operation == GCN_WAIT) {
        put_waits(s, instr);
    } else if (operation >= GCN_BRANCH && operation <= GCN_BRANCH_EXEC) {
        PUT(s, "%u ", (uint16_t)instr->immediate);
    } else if (operation >= GCN_NOP && operation != GCN_JUMP) {
        PUT(s, "** ");
    } else if (opcode->encoding == GCN_SOPK) {
        put_operand(s, instr, instr->result == GCN_SCC ? instr->sources[0] : instr->result, 1);
        PUT(s, "0x%x ", (uint16_t)instr->literal);
    } else {
        if (instr->result != GCN_SCC)
            put_operand(s, instr, instr->result, words_of(s, gcn_type_of(opcode->types[0])));
        for (unsigned i = 0; i < (opcode->encoding == GCN_SOP1 ? 1 : 2) && opcode->types[1 + i];
             i++)
            put_source(s, instr, i);
    }
}

static void put_list(speller *s, const char *name, unsigned bits, unsigned count, unsigned usual)
{
    if (((bits ^ usual) & low_bits(count)) == 0)
        return;
    PUT(s, "%s:[", name);
    for (unsigned i = 0; i < count; i++)
        PUT(s, "%u%s", bits >> i & 1, i + 1 < count ? " " : "] ");
}

static void put_sdwa(speller *s, const gcn_instr *instr, unsigned sources)
{
    static const char *const parts[] = {"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3",
                                        "WORD_0", "WORD_1", "DWORD"};
    static const char *const rests[] = {"PAD", "SEXT", "PRESERVE"};
    if (instr->opcode->types[0] != 'm')
        PUT(s, "dst_sel:%s dst_unused:UNUSED_%s ", parts[instr->result_part],
            rests[instr->result_rest]);
    for (unsigned i = 0; i < MIN(sources, 2); i++)
        PUT(s, "src%u_sel:%s ", i, parts[instr->source_parts[i]]);
}

static void put_dpp(speller *s, const gcn_instr *instr)
{
    static const char *const counted[] = {
        [0] = "row_shl", "row_shr", "row_ror", [5] = "row_share", "row_xmask", NULL};
    static const char *const others[] = {
        [0x00] = "wave_shl:1", [0x04] = "wave_rol:1", [0x08] = "wave_shr:1", [0x0c] = "wave_ror:1",
        [0x10] = "row_mirror", "row_half_mirror",     "row_bcast:15",        "row_bcast:31",
    };
    unsigned control = instr->dpp_control;
    if (control < 0x100)
        PUT(s, "quad_perm:[%u %u %u %u] ", control & 3, control >> 2 & 3, control >> 4 & 3,
            control >> 6);
    else if (control < 0x180 && counted[control >> 4 & 7])
        PUT(s, "%s:%u ", counted[control >> 4 & 7], control & 15);
    else if (control - 0x130 < COUNT_OF(others) && others[control - 0x130])
        PUT(s, "%s ", others[control - 0x130]);
    else
        s->is_unusual = true;
    PUT(s, "row_mask:0x%x bank_mask:0x%x ", instr->row_mask, instr->bank_mask);
    put_if(s, instr->reads_zero_outside, "bound_ctrl:1");
    put_if(s, instr->reads_inactive, "fi:1");
}

static void put_vector(speller *s, const gcn_instr *instr)
{
    static const char *const factors[] = {"", "mul:2", "mul:4", "div:2"};
    const gcn_opcode *opcode = instr->opcode;
    unsigned sources = (unsigned)strlen(opcode->types) - 1 - !!(opcode->flags & GCN_ACCUMULATES);
    if (!(opcode->flags & GCN_WRITES_EXEC) || s->generation == GCN_GFX8)
        put_operand(s, instr, instr->result, words_of(s, gcn_type_of(opcode->types[0])));
    put_operand(s, instr, instr->carry, s->wave_size / 32);
    for (unsigned i = 0; i < sources; i++)
        put_source(s, instr, i);

    if (opcode->encoding == GCN_VOP3P) {
        bool mixes = opcode->flags & GCN_MIXES;
        put_list(s, "op_sel", instr->op_sel, sources, 0);
        put_list(s, "op_sel_hi", instr->op_sel_high, sources, mixes ? 0 : 7);
        put_list(s, "neg_lo", mixes ? 0 : instr->neg, sources, 0);
        put_list(s, "neg_hi", instr->neg_high, sources, 0);
    } else if (opcode->operation == GCN_PERMUTE_ROW) {
        put_list(s, "op_sel", instr->op_sel, 2, 0);
    } else {
        unsigned selects = (instr->op_sel & (unsigned)low_bits(sources)) |
                           (unsigned)(instr->op_sel >> 3) << sources;
        put_list(s, "op_sel", selects, sources + 1, 0);
        /* LLVM 19 does not print it for the other 16-bit integer opcodes with two sources. */
        bool is_plain_sum = opcode->operation == GCN_ADD || opcode->operation == GCN_SUB;
        s->is_unusual |= instr->op_sel && sources == 2 && opcode->types[0] != 'u' && !is_plain_sum;
    }
    put_if(s, instr->clamps, "clamp");
    put_if(s, instr->omod, factors[instr->omod]);
    if (instr->is_sdwa)
        put_sdwa(s, instr, sources);
    if (instr->is_dpp)
        put_dpp(s, instr);
}

static void put_interpolation(speller *s, const gcn_instr *instr)
{
    static const char *const planes[] = {"p10", "p20", "p0"};
    put_operand(s, instr, instr->result, 1);
    put_operand(s, instr, instr->sources[0], 1);
    put_if(s, instr->sources[0] == GCN_ABSENT, planes[instr->literal]);
    PUT(s, "attr%d.%c ", instr->immediate, "xyzw"[instr->channels]);
}

static void put_export(speller *s, const gcn_instr *instr)
{
    int target = instr->immediate;
    if (target < 8 || target >= 32)
        PUT(s, "%s%d ", target < 8 ? "mrt" : "param", target % 32);
    else if (target >= 12 && target < 16)
        PUT(s, "pos%d ", target - 12);
    else if (target <= 9)
        PUT(s, "%s ", target == 8 ? "mrtz" : "null");
    else
        s->is_unusual = true;
    for (unsigned i = 0; i < 4; i++) {
        if (instr->channels & BIT(i))
            put_operand(s, instr, instr->sources[instr->is_compressed ? i / 2 : i], 1);
        else
            PUT(s, "off ");
    }
    put_if(s, instr->is_done, "done");
    put_if(s, instr->is_compressed, "compr");
    put_if(s, instr->has_valid_mask, "vm");
}

static void put_scalar_memory(speller *s, const gcn_instr *instr)
{
    const gcn_opcode *opcode = instr->opcode;
    put_operand(s, instr, instr->result, opcode->operation == GCN_CLOCK ? 2 : opcode->detail);
    if (opcode->operation != GCN_LOAD)
        return;
    put_operand(s, instr, instr->sources[GCN_RESOURCE], opcode->flags & GCN_DESCRIBED ? 4 : 2);
    unsigned extra = instr->sources[GCN_EXTRA];
    bool has_register = extra != GCN_ABSENT && (extra != GCN_NULL || instr->immediate == 0);
    if (has_register)
        put_operand(s, instr, extra, 1);
    if (!has_register || instr->immediate)
        PUT(s, "%s%s0x%x ", has_register ? "offset:" : "", instr->immediate < 0 ? "-" : "",
            (unsigned)MAX(instr->immediate, -instr->immediate));
}

static void put_offset(speller *s, const char *name, int offset)
{
    if (offset)
        PUT(s, "%s:%d ", name, offset);
}

/* Of one value that is loaded, stored or combined. */
static unsigned data_words(const gcn_opcode *opcode)
{
    return opcode->flags & GCN_ATOMIC ? gcn_type_of(opcode->types[0]).bits / 32U
                                      : MAX(opcode->detail, 1U);
}

static void put_lds(speller *s, const gcn_instr *instr)
{
    bool is_paired = instr->opcode->flags & GCN_PAIRED;
    unsigned words = data_words(instr->opcode);
    put_operand(s, instr, instr->result, words << is_paired);
    put_operand(s, instr, instr->sources[GCN_ADDRESS], 1);
    put_operand(s, instr, instr->sources[GCN_DATA], words);
    put_operand(s, instr, instr->sources[GCN_RESOURCE], words);
    if (instr->opcode->operation == GCN_SWIZZLE) {
        PUT(s, "** ");
    } else if (is_paired) {
        put_offset(s, "offset0", instr->immediate & 0xff);
        put_offset(s, "offset1", instr->immediate >> 8);
    } else {
        put_offset(s, "offset", instr->immediate);
    }
}

static void put_flat(speller *s, const gcn_instr *instr)
{
    unsigned words = data_words(instr->opcode);
    unsigned base = instr->sources[GCN_RESOURCE];
    put_operand(s, instr, instr->result, words);
    put_operand(s, instr, instr->sources[GCN_ADDRESS], base == GCN_ABSENT ? 2 : 1);
    put_operand(s, instr, instr->sources[GCN_DATA],
                words << (instr->opcode->operation == GCN_EXCHANGE_IF));
    put_operand(s, instr, base, 2);
    put_if(s, base == GCN_ABSENT && s->generation != GCN_GFX8, "off");
    put_offset(s, "offset", instr->immediate);
}

static void put_format(speller *s, unsigned code)
{
    static const char *const numbers[] = {"UNORM", "SNORM", "USCALED", "SSCALED",
                                          "UINT",  "SINT",  "",        "FLOAT"};
    gcn_format format = gcn_format_of(s->generation, code);
    bool is_old = s->generation == GCN_GFX8;
    /* LLVM leaves out the parts that are 8 and UNORM. */
    s->is_unusual |=
        format.channels * format.channel_bytes <= 1 || (is_old && format.number == GCN_UNORM);
    PUT(s, "format:[%s", is_old ? "BUF_DATA_FORMAT" : "BUF_FMT");
    for (unsigned i = 0; i < format.channels; i++)
        PUT(s, "_%u", 8U * format.channel_bytes);
    PUT(s, "%s_%s] ", is_old ? " BUF_NUM_FORMAT" : "", numbers[format.number]);
}

static void put_buffer(speller *s, const gcn_instr *instr)
{
    const gcn_opcode *opcode = instr->opcode;
    if (opcode->operation == GCN_NOP)
        return;
    put_operand(s, instr, opcode->operation == GCN_LOAD ? instr->result : instr->sources[GCN_DATA],
                data_words(opcode) << (opcode->operation == GCN_EXCHANGE_IF));
    put_operand(s, instr, instr->sources[GCN_ADDRESS],
                (unsigned)instr->has_index + instr->has_offset);
    put_if(s, instr->sources[GCN_ADDRESS] == GCN_ABSENT, "off");
    put_operand(s, instr, instr->sources[GCN_RESOURCE], 4);
    put_operand(s, instr, instr->sources[GCN_EXTRA], 1);
    if (opcode->encoding == GCN_MTBUF)
        put_format(s, instr->format);
    put_if(s, instr->has_index, "idxen");
    put_if(s, instr->has_offset, "offen");
    put_offset(s, "offset", instr->immediate);
}

static void put_image_address(speller *s, const gcn_instr *instr)
{
    if (instr->address_count == 0) {
        PUT(s, "v%u* ", instr->sources[GCN_ADDRESS] - GCN_V0);
        return;
    }
    for (unsigned i = 0; i < instr->address_count; i++)
        PUT(s, "v%u? ", instr->addresses[i]);
}

static void put_image(speller *s, const gcn_instr *instr)
{
    static const char *const shapes[] = {"1D",       "2D",       "3D",      "CUBE",
                                         "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
    const gcn_opcode *opcode = instr->opcode;
    bool is_old = s->generation == GCN_GFX8;
    unsigned words = opcode->operation == GCN_GATHER ? 4 : count_bits(instr->channels);
    if (instr->has_narrow_data && !is_old)
        words = (words + 1) / 2;
    s->is_unusual |= instr->channels == 0;
    bool has_levels = instr->sources[GCN_EXTRA] != GCN_ABSENT || opcode->detail;
    s->is_unusual |= instr->dimension >= FIRST_MSAA_SHAPE && has_levels;
    s->is_unusual |= instr->addresses[0] > 256 - GCN_MAX_ADDRESSES;
    s->is_unusual |= (opcode->flags & GCN_ATOMIC) &&
                     instr->channels != (opcode->operation == GCN_EXCHANGE_IF ? 3 : 1);

    /* LLVM misprints the data's size if a list of addresses has the wrong length. */
    unsigned data = instr->result == GCN_ABSENT ? instr->sources[GCN_DATA] : instr->result;
    if (instr->address_count > 0)
        PUT(s, "v%u* ", data - GCN_V0);
    else
        put_operand(s, instr, data, MAX(words, 1));
    put_image_address(s, instr);
    put_operand(s, instr, instr->sources[GCN_RESOURCE], 8);
    put_operand(s, instr, instr->sources[GCN_EXTRA], 4);
    PUT(s, "dmask:0x%x ", instr->channels);
    if (!is_old)
        PUT(s, "dim:SQ_RSRC_IMG_%s ", shapes[instr->dimension]);
    put_if(s, instr->is_unnormalized, "unorm");
    put_if(s, is_old && instr->dimension, "da");
    put_if(s, instr->has_narrow_addresses, "a16");
    put_if(s, instr->has_narrow_data, "d16");
}

void spell_instruction(speller *s, const gcn_instr *instr)
{
    static void (*const by_encoding[])(speller * s, const gcn_instr *instr) = {
        [GCN_SMEM] = put_scalar_memory, [GCN_VALU] = put_vector,
        [GCN_VOP3P] = put_vector,       [GCN_VINTRP] = put_interpolation,
        [GCN_EXP] = put_export,         [GCN_DS] = put_lds,
        [GCN_FLAT] = put_flat,          [GCN_MUBUF] = put_buffer,
        [GCN_MTBUF] = put_buffer,       [GCN_MIMG] = put_image,
    };
    const gcn_opcode *opcode = instr->opcode;
    PUT(s, "%s ", opcode->name);
    (opcode->encoding < GCN_SMEM ? put_scalar : by_encoding[opcode->encoding])(s, instr);

    /* An atomic's glc says that it returns; any other is about caches. */
    bool has_glc = opcode->encoding != GCN_DS && (opcode->flags & GCN_ATOMIC);
    put_if(s, has_glc && instr->result != GCN_ABSENT, "glc");
}
