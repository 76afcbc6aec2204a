/* From instructions to words. Declared in isa.h. */
#include "target/mali/pp/layout.h"

#define PACK(member, first, width) bits |= ((uint64_t)(member)&low_bits(width)) << (first);

static uint64_t pack_vector_unit(const pp_alu *unit)
{
    uint64_t bits = 0;
    VECTOR_UNIT(PACK)
    return bits;
}

static uint64_t pack_scalar_unit(const pp_alu *unit)
{
    bool writes = unit->mask != 0;
    unsigned lane = writes ? lowest_bit(unit->mask) : 0;
    uint64_t bits = 0;
    SCALAR_UNIT(PACK)
    return bits;
}

static uint64_t pack_combine(const pp_combine *unit)
{
    unsigned lane = unit->mask ? lowest_bit(unit->mask) : 0;
    uint64_t bits = 0;
    COMBINE(PACK)
    return bits;
}

static uint64_t pack_varying(const pp_varying *unit)
{
    uint64_t bits = 0;
    VARYING(PACK)
    if (pp_source_is_register(unit->source)) {
        bool normalizes = unit->source == PP_FROM_REGISTER_NORMALIZED;
        VARYING_REGISTER(PACK)
    } else {
        const pp_address *address = &unit->address;
        unsigned width = address->lanes - 1;
        unsigned index_reg = address->is_indexed ? address->index / 4 : PP_REG_NONE;
        unsigned index_lane = address->is_indexed ? address->index % 4 : 0;
        int offset = address->offset;
        VARYING_LOAD(PACK)
    }
    return bits;
}

static uint64_t pack_sampler(const pp_sampler *unit)
{
    unsigned type = unit->is_cube ? CUBE_SAMPLER : 0;
    uint64_t bits = SAMPLER_PATTERN;
    SAMPLER(PACK)
    return bits;
}

static uint64_t pack_address(const pp_address *address)
{
    unsigned width = address->lanes / 2;
    int offset = address->offset;
    uint64_t bits = 0;
    ADDRESS(PACK)
    return bits;
}

static uint64_t pack_store(const pp_store *unit)
{
    if (unit->kind == PP_STORE_STACK)
        return STACK_SPACE | unit->source << 4 | pack_address(&unit->address);
    unsigned pattern = unit->kind == PP_READ_COLOR ? READ_COLOR_PATTERN : READ_DEPTH_PATTERN;
    return pattern | unit->destination << 6;
}

static uint64_t pack_branch(const pp_branch *unit)
{
    if (unit->discards)
        return DISCARD_PATTERN;
    uint64_t bits = 0;
    BRANCH(PACK)
    return bits;
}

static uint64_t pack_constant(const uint16_t lanes[4])
{
    return lanes[0] | (uint64_t)lanes[1] << 16 | (uint64_t)lanes[2] << 32 |
           (uint64_t)lanes[3] << 48;
}

static uint64_t pack_field(const pp_instr *instr, pp_field field)
{
    switch (field) {
    case PP_VARYING:
        return pack_varying(&instr->varying);
    case PP_SAMPLER:
        return pack_sampler(&instr->sampler);
    case PP_LOAD:
        return (instr->load.from_stack ? STACK_SPACE : 0) | pack_address(&instr->load.address);
    case PP_VMUL:
        return pack_vector_unit(&instr->vmul);
    case PP_SMUL:
        return pack_scalar_unit(&instr->smul);
    case PP_VADD:
        return pack_vector_unit(&instr->vadd);
    case PP_SADD:
        return pack_scalar_unit(&instr->sadd);
    case PP_COMBINE:
        return pack_combine(&instr->combine);
    case PP_STORE:
        return pack_store(&instr->store);
    case PP_BRANCH:
        return pack_branch(&instr->branch);
    default:
        return pack_constant(instr->constants[field - PP_CONST0]);
    }
}

/* The words are zero beforehand. */
static void write_bits(uint32_t *words, unsigned position, uint64_t bits)
{
    words += position / 32;
    *words |= (uint32_t)(bits << position % 32);
    for (bits >>= 32 - position % 32; bits; bits >>= 32)
        *++words |= (uint32_t)bits;
}

static void encode(const pp_instr *instr, const linkage *links, uint32_t *words)
{
    uint64_t bits = 0;
    CONTROL(PACK)
    words[0] = (uint32_t)bits;

    unsigned position = 32;
    for (unsigned fields = instr->fields; fields; fields &= fields - 1) {
        pp_field field = lowest_bit(fields);
        write_bits(words, position, pack_field(instr, field) & low_bits(pp_field_bits[field]));
        if (field == PP_BRANCH) {
            uint64_t distance = (uint32_t)links->distance & low_bits(DISTANCE_BITS);
            write_bits(words, position + BRANCH_LOW_BITS,
                       distance | (uint64_t)links->target_length << DISTANCE_BITS);
        }
        position += pp_field_bits[field];
    }
}

uint32_t *pp_encode_program(arena *memory, const pp_instr *instrs, uint32_t count,
                            uint32_t *word_count)
{
    uint32_t *starts = ARENA_ARRAY(memory, uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++)
        starts[i + 1] = starts[i] + pp_length(instrs[i].fields);

    *word_count = starts[count];
    uint32_t *words = ARENA_ARRAY(memory, uint32_t, *word_count);
    for (uint32_t i = 0; i < count; i++) {
        const pp_instr *instr = &instrs[i];
        linkage links = {.length = starts[i + 1] - starts[i], .prefetches = i + 1 < count};
        if (links.prefetches)
            links.next_length = starts[i + 2] - starts[i + 1];
        if (pp_has(instr, PP_BRANCH) && !instr->branch.discards) {
            uint32_t target = instr->branch.target;
            assert(target < count);
            links.distance = (int32_t)starts[target] - (int32_t)starts[i];
            links.target_length = starts[target + 1] - starts[target];
        }
        encode(instr, &links, words + starts[i]);
    }
    return words;
}
