/* Loads, stores and atomics: scalar, through buffers, by address, and in the LDS. */
#include "base/number.h"
#include "run/amd/descriptor.h"
#include "run/amd/units.h"

#include <math.h>

/* A region starts just below a multiple of 4 GiB, so that a lost carry misses it. */
#define REGION_SHIFT 33
#define REGION_START UINT64_C(0xffffff00)

enum {
    MAX_REGIONS = (1 << (48 - REGION_SHIFT)) - 1,
    MAX_WORDS = 4,
};

uint64_t gcn_map(gcn_device *device, gcn_region region)
{
    if (device->regions.count == MAX_REGIONS)
        fail_at(device->ctx, NO_LOC, "the simulator can map %d buffers and images", MAX_REGIONS);
    VEC_PUSH(&device->ctx->memory, &device->regions, region);
    return (uint64_t)device->regions.count << REGION_SHIFT | REGION_START;
}

const gcn_region *gcn_find_region(const gcn_device *device, uint64_t address, uint32_t *offset)
{
    uint64_t number = (address >> REGION_SHIFT) - 1;
    uint64_t within = (address & low_bits(REGION_SHIFT)) - REGION_START;
    *offset = (uint32_t)within;
    return number < device->regions.count && within <= UINT32_MAX ? &device->regions.items[number]
                                                                  : NULL;
}

static byte_range bytes_at(const gcn_wave *wave, uint64_t address, uint32_t size)
{
    uint32_t offset;
    const gcn_region *region = gcn_find_region(wave->device, address, &offset);
    if (!region || (uint64_t)offset + size > region->range.size)
        gcn_fault(wave, "reaches the address 0x%llx, where nothing is mapped",
                  (unsigned long long)address);
    return (byte_range){region->range.bytes + offset, size};
}

static uint64_t require_address(const gcn_wave *wave, unsigned operand)
{
    return gcn_require_word(wave, operand) | (uint64_t)gcn_require_word(wave, operand + 1) << 32;
}

static gcn_buffer require_buffer(const gcn_wave *wave, const gcn_instr *instr)
{
    uint32_t words[4];
    gcn_require_words(wave, instr->sources[GCN_RESOURCE], 4, words);
    return gcn_read_buffer(wave->device->generation, words);
}

void gcn_execute_scalar_memory(gcn_wave *wave, const gcn_instr *instr)
{
    gcn_issue(wave, GCN_SCALAR_MEMORY);
    if (instr->opcode->operation == GCN_CLOCK) {
        gcn_load_word(wave, instr->result, (uint32_t)wave->device->clock);
        gcn_load_word(wave, instr->result + 1U, (uint32_t)(wave->device->clock >> 32));
        return;
    }

    uint64_t offset =
        (gcn_require_word(wave, instr->sources[GCN_EXTRA]) + (uint64_t)instr->immediate) &
        ~UINT64_C(3);
    uint64_t base = require_address(wave, instr->sources[GCN_RESOURCE]);
    uint64_t limit = UINT64_MAX;
    if (instr->opcode->flags & GCN_DESCRIBED) {
        gcn_buffer described = require_buffer(wave, instr);
        base = described.address;
        limit = (uint64_t)described.records * (gcn_is_rdna(wave) ? MAX(described.stride, 1) : 1);
    }
    for (unsigned i = 0; i < instr->opcode->detail; i++, offset += 4) {
        uint64_t word = offset < limit ? range_read(bytes_at(wave, base + offset, 4), 0, 4) : 0;
        gcn_load_word(wave, instr->result + i, (uint32_t)word);
    }
}

/* One vector instruction, with its operands read. */
typedef struct transfer {
    gcn_wave *wave;
    const gcn_instr *instr;
    gcn_type type;
    uint64_t lanes;     /* that are enabled, and whose address is known */
    gcn_row address[2]; /* the two halves; or for a buffer, the index and the offset */
    uint64_t base;      /* the scalar base, or a buffer's scalar offset */
    gcn_buffer buffer;
    gcn_format format;
    const uint32_t *data[MAX_WORDS];
    uint32_t results[MAX_WORDS][GCN_LANES];
} transfer;

static uint32_t address_word(const transfer *t, unsigned which, unsigned lane)
{
    return t->address[which].words ? t->address[which].words[lane] : 0;
}

static bool is_in_range(const transfer *t, uint64_t index, uint64_t offset, uint64_t end)
{
    const gcn_buffer *fields = &t->buffer;
    bool is_raw = fields->stride == 0;
    if (!gcn_is_rdna(t->wave))
        return end + (is_raw ? t->base : 0) <= fields->records;

    bool is_structured = index < fields->records && offset < fields->stride;
    switch (fields->check) {
    case GCN_CHECK_INDEX_AND_OFFSET:
        return is_structured;
    case GCN_CHECK_INDEX:
        return index < fields->records;
    case GCN_CHECK_NOTHING:
        return fields->records != 0;
    default:
        return fields->is_swizzled && !is_raw ? is_structured : end + t->base <= fields->records;
    }
}

static byte_range locate_in_buffer(const transfer *t, unsigned lane, uint32_t skip, uint32_t size)
{
    const gcn_buffer *fields = &t->buffer;
    uint64_t index = address_word(t, 0, lane) + (fields->adds_lane ? lane : 0);
    uint64_t offset = (uint32_t)(address_word(t, 1, lane) + (uint32_t)t->instr->immediate + skip);
    uint64_t place = index * fields->stride + offset;
    if (fields->is_swizzled) {
        uint64_t element = 2U << fields->element_log2;
        uint64_t group = 8U << fields->index_stride_log2;
        place = (index / group * fields->stride + offset / element * element) * group +
                index % group * element + offset % element;
    }
    if (!is_in_range(t, index, offset, place + size))
        return (byte_range){0};
    return bytes_at(t->wave, fields->address + t->base + place, size);
}

/* The hardware drops what is outside a group's share, but only wrong code or a wrong size goes
 * there. */
static byte_range locate_in_lds(const transfer *t, unsigned lane, uint32_t skip, uint32_t size)
{
    const gcn_opcode *opcode = t->instr->opcode;
    uint32_t offset = (uint32_t)t->instr->immediate;
    if (opcode->flags & GCN_PAIRED) {
        uint32_t element = 4U * opcode->detail;
        offset = (offset >> 8 * (skip / element) & 0xff) * element *
                 (opcode->flags & GCN_STRIDE_64 ? 64 : 1);
        skip %= element;
    }
    offset += address_word(t, 0, lane) + skip;
    uint32_t limit = t->wave->lds.size;
    if (!gcn_is_rdna(t->wave))
        limit = MIN(limit, gcn_require_word(t->wave, GCN_M0));
    if ((uint64_t)offset + size > limit)
        gcn_fault(t->wave, "reaches byte %u of the LDS, where the group has %u", offset, limit);
    return (byte_range){t->wave->lds.bytes + offset, size};
}

/* Empty if a buffer's range check fails. */
static byte_range locate(const transfer *t, unsigned lane, uint32_t skip, uint32_t size)
{
    if (t->instr->opcode->encoding == GCN_DS)
        return locate_in_lds(t, lane, skip, size);
    if (t->instr->opcode->encoding != GCN_FLAT)
        return locate_in_buffer(t, lane, skip, size);
    uint64_t address = address_word(t, 0, lane) | (uint64_t)address_word(t, 1, lane) << 32;
    return bytes_at(t->wave, t->base + address + (uint64_t)t->instr->immediate + skip, size);
}

static void take_address(transfer *t, unsigned which, unsigned operand)
{
    if (t->instr->opcode->operation != GCN_LOAD)
        gcn_require_row(t->wave, operand, t->lanes);
    t->address[which] = gcn_read_row(t->wave, operand);
    t->lanes &= t->address[which].known;
}

static void prepare_buffer(transfer *t)
{
    const gcn_instr *instr = t->instr;
    if (instr->has_index)
        take_address(t, 0, instr->sources[GCN_ADDRESS]);
    if (instr->has_offset)
        take_address(t, 1, instr->sources[GCN_ADDRESS] + (unsigned)instr->has_index);
    if (!t->lanes)
        return;

    t->buffer = require_buffer(t->wave, instr);
    t->base = gcn_require_word(t->wave, instr->sources[GCN_EXTRA]);
    if (instr->opcode->encoding == GCN_MTBUF) {
        t->buffer.format = instr->format;
        t->buffer.selects = GCN_SELECT_XYZW;
    }
    if (instr->opcode->flags & GCN_FORMATTED) {
        t->format = gcn_format_of(t->wave->device->generation, t->buffer.format);
        if (t->format.channels == 0 && t->buffer.records != 0)
            gcn_fault(t->wave, "has the unknown format %u", t->buffer.format);
    } else if (t->buffer.adds_lane && !gcn_is_rdna(t->wave)) {
        t->buffer.stride |= t->buffer.format % 16 << 14;
    }
}

static void prepare_addresses(transfer *t)
{
    const gcn_instr *instr = t->instr;
    gcn_encoding encoding = instr->opcode->encoding;
    if (encoding == GCN_MUBUF || encoding == GCN_MTBUF) {
        prepare_buffer(t);
        return;
    }
    take_address(t, 0, instr->sources[GCN_ADDRESS]);
    if (encoding == GCN_FLAT && instr->sources[GCN_RESOURCE] == GCN_ABSENT)
        take_address(t, 1, instr->sources[GCN_ADDRESS] + 1U);
    else if (encoding == GCN_FLAT && t->lanes)
        t->base = require_address(t->wave, instr->sources[GCN_RESOURCE]);
}

/* There are `count` words, in each of two halves if `is_double`. Scratch takes unknown values,
 * since a spill saves all lanes. */
static void prepare_data(transfer *t, unsigned count, bool is_double)
{
    const gcn_instr *instr = t->instr;
    bool is_scratch = t->buffer.adds_lane && t->buffer.records == UINT32_MAX;
    t->wave->has_stored |= t->lanes && !is_scratch && instr->opcode->encoding != GCN_DS;
    for (unsigned i = 0; i < count << is_double; i++) {
        unsigned operand = instr->sources[GCN_DATA] + i;
        if (i >= count && instr->opcode->encoding == GCN_DS)
            operand = instr->sources[GCN_RESOURCE] + i - count;
        t->data[i] = gcn_require_row(t->wave, operand, is_scratch ? 0 : t->lanes);
    }
}

static uint32_t convert_channel(gcn_format format, uint64_t bits)
{
    unsigned width = 8U * format.channel_bytes;
    float signed_value = (float)gcn_signed(bits, width);
    switch (format.number) {
    case GCN_UNORM:
        return float_to_bits((float)bits / (float)low_bits(width));
    case GCN_SNORM:
        return float_to_bits(fmaxf(signed_value / (float)low_bits(width - 1), -1));
    case GCN_USCALED:
        return float_to_bits((float)bits);
    case GCN_SSCALED:
        return float_to_bits(signed_value);
    case GCN_SINT:
        return (uint32_t)gcn_signed(bits, width);
    case GCN_FLOAT:
        return width == 16 ? float_to_bits(half_from_bits((uint16_t)bits)) : (uint32_t)bits;
    default:
        return (uint32_t)bits;
    }
}

static uint32_t load_channel(const transfer *t, unsigned lane, unsigned channel)
{
    gcn_format format = t->format;
    uint32_t select = t->buffer.selects >> 3 * channel & 7;
    uint32_t one = format.number == GCN_UINT || format.number == GCN_SINT ? 1 : float_to_bits(1);
    if (select < GCN_SELECT_X)
        return select == GCN_SELECT_ONE ? one : 0;
    if (select - GCN_SELECT_X >= format.channels)
        return 0;
    unsigned size = format.channel_bytes;
    return convert_channel(
        format, range_read(locate(t, lane, (select - GCN_SELECT_X) * size, size), 0, size));
}

static uint32_t load_word(const transfer *t, unsigned lane, unsigned word)
{
    uint32_t flags = t->instr->opcode->flags;
    if (flags & GCN_FORMATTED)
        return load_channel(t, lane, word);

    unsigned size = t->type.bits / 8U;
    uint64_t bits = range_read(locate(t, lane, 4 * word, size), 0, size);
    uint32_t value =
        (uint32_t)(t->type.is_signed ? (uint64_t)gcn_signed(bits, t->type.bits) : bits);
    if (!(flags & (GCN_LOW_HALF | GCN_HIGH_HALF)))
        return value;
    uint32_t old = t->wave->vgprs[t->instr->result - GCN_V0][lane];
    return flags & GCN_HIGH_HALF ? value << 16 | (old & 0xffff)
                                 : (value & 0xffff) | old >> 16 << 16;
}

static void store_word(const transfer *t, unsigned lane, unsigned word)
{
    uint32_t flags = t->instr->opcode->flags;
    unsigned size = t->type.bits / 8U;
    if ((flags & GCN_FORMATTED) && word >= t->format.channels)
        return;
    if ((flags & GCN_FORMATTED) && t->format.channel_bytes != 4)
        gcn_fault(t->wave, "stores channels of less than 32 bits, which the simulator cannot");
    range_write(locate(t, lane, 4 * word, size), 0, size,
                t->data[word][lane] >> (flags & GCN_HIGH_HALF ? 16 : 0));
}

uint64_t gcn_apply_atomic(const gcn_wave *wave, uint64_t old, uint64_t data, uint64_t comparand)
{
    gcn_alu alu = gcn_prepare_alu(wave->device->generation, wave->instr, wave->mode);
    return gcn_evaluate(&alu, &(gcn_lane){.sources = {old, data, comparand}});
}

static void update(transfer *t, unsigned lane, unsigned count, bool compares)
{
    uint64_t given[2] = {0};
    for (unsigned i = 0; i < count << compares; i++)
        given[i / count] |= (uint64_t)t->data[i][lane] << 32 * (i % count);

    /* The LDS takes the comparand first. */
    bool is_reversed = compares && t->instr->opcode->encoding == GCN_DS;
    byte_range place = locate(t, lane, 0, 4 * count);
    uint64_t old = range_read(place, 0, 4 * count);
    range_write(place, 0, 4 * count,
                gcn_apply_atomic(t->wave, old, given[is_reversed], given[!is_reversed]));
    t->results[0][lane] = (uint32_t)old;
    t->results[1][lane] = (uint32_t)(old >> 32);
}

void gcn_execute_memory(gcn_wave *wave, const gcn_instr *instr)
{
    const gcn_opcode *opcode = instr->opcode;
    transfer t = {wave, instr, gcn_type_of(opcode->types[0]), .lanes = gcn_exec(wave)};
    bool is_atomic = opcode->flags & GCN_ATOMIC;
    bool is_double = opcode->operation == GCN_EXCHANGE_IF || (opcode->flags & GCN_PAIRED);
    unsigned count = is_atomic ? t.type.bits / 32U : opcode->detail;
    prepare_addresses(&t);
    if (opcode->operation != GCN_LOAD)
        prepare_data(&t, count, is_double);

    unsigned moved = is_atomic ? 0 : count << is_double;
    FOR_EACH_LANE(lane, t.lanes) {
        if (is_atomic)
            update(&t, lane, count, is_double);
        for (unsigned i = 0; i < moved; i++) {
            if (opcode->operation == GCN_LOAD)
                t.results[i][lane] = load_word(&t, lane, i);
            else
                store_word(&t, lane, i);
        }
    }

    gcn_counter counter = opcode->encoding == GCN_DS ? GCN_LDS : GCN_VECTOR_MEMORY;
    if (counter == GCN_LDS)
        gcn_issue(wave, counter);
    else
        gcn_issue_access(wave);
    for (unsigned i = 0; instr->result != GCN_ABSENT && i < MAX(count, moved); i++)
        gcn_load_row(wave, counter, instr->result + i, (gcn_row){t.results[i], t.lanes});
}
