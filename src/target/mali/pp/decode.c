/* From words to instructions. Decoding takes the bits that a layout names; what is left must be the
 * field's fixed pattern. The unpack functions return whether the field is a known encoding. */
#include "target/mali/pp/layout.h"

#define UNPACK(member, first, width) (member) = take(&bits, first, width);

static unsigned take(uint64_t *bits, unsigned first, unsigned width)
{
    unsigned value = (unsigned)(*bits >> first & low_bits(width));
    *bits &= ~(low_bits(width) << first);
    return value;
}

static int32_t sign_extend(unsigned value, unsigned width)
{
    uint32_t sign = BIT(width - 1);
    return (int32_t)(value ^ sign) - (int32_t)sign;
}

static bool unpack_vector_unit(uint64_t bits, pp_alu *unit, pp_op_info (*describe)(unsigned))
{
    VECTOR_UNIT(UNPACK)
    return describe(unit->op).name;
}

static bool unpack_scalar_unit(uint64_t bits, pp_alu *unit, pp_op_info (*describe)(unsigned))
{
    bool writes;
    unsigned lane;
    SCALAR_UNIT(UNPACK)
    unit->mask = writes ? BIT(lane) : 0;
    return describe(unit->op).name;
}

static bool unpack_combine(uint64_t bits, pp_combine *unit)
{
    unsigned lane = 0;
    COMBINE(UNPACK)
    if (unit->form == PP_COMBINE_SCALAR || unit->form == PP_COMBINE_ATAN_FINISH)
        unit->mask = BIT(lane);

    if (unit->form == PP_COMBINE_ATAN_START)
        return (unit->op == PP_ATAN || unit->op == PP_ATAN2) && unit->mask == 7;
    return bits == 0 && unit->op < PP_ATAN;
}

static bool unpack_varying(uint64_t bits, pp_varying *unit)
{
    VARYING(UNPACK)
    if (unit->source == 1 || unit->source == 5 || unit->source > PP_FROM_FRONT_FACING)
        return false;

    if (pp_source_is_register(unit->source)) {
        bool normalizes;
        VARYING_REGISTER(UNPACK)
        return bits == 0 && normalizes == (unit->source == PP_FROM_REGISTER_NORMALIZED);
    }

    unsigned width;
    unsigned index_reg;
    unsigned index_lane;
    unsigned offset;
    VARYING_LOAD(UNPACK)
    unit->address = (pp_address){.lanes = width + 1, .offset = (int)offset};
    if (index_reg != PP_REG_NONE) {
        unit->address.is_indexed = true;
        unit->address.index = pp_scalar_number(index_reg, index_lane);
    }
    return bits == 0 && unit->address.lanes != 3;
}

static bool unpack_sampler(uint64_t bits, pp_sampler *unit)
{
    unsigned type;
    SAMPLER(UNPACK)
    unit->is_cube = type == CUBE_SAMPLER;
    return bits == SAMPLER_PATTERN && (unit->is_cube || type == 0);
}

static bool unpack_address(uint64_t bits, pp_address *address)
{
    unsigned width;
    unsigned offset;
    ADDRESS(UNPACK)
    address->lanes = BIT(width);
    address->offset = sign_extend(offset, 16);
    return bits == 0 && address->lanes <= 4;
}

static bool unpack_load(uint64_t bits, pp_load *unit)
{
    unsigned space = take(&bits, 0, 2);
    unit->from_stack = space == STACK_SPACE;
    return unpack_address(bits, &unit->address) && (unit->from_stack || space == 0);
}

static bool unpack_store(uint64_t bits, pp_store *unit)
{
    if ((bits & 15) == STACK_SPACE) {
        unit->source = take(&bits, 4, 6);
        return unpack_address(bits ^ STACK_SPACE, &unit->address);
    }
    unit->destination = take(&bits, 6, 4);
    unit->kind = bits == READ_COLOR_PATTERN ? PP_READ_COLOR : PP_READ_DEPTH;
    return bits == READ_COLOR_PATTERN || bits == READ_DEPTH_PATTERN;
}

static bool unpack_branch(uint64_t bits, pp_branch *unit)
{
    unit->discards = bits == DISCARD_PATTERN;
    if (unit->discards)
        return true;
    BRANCH(UNPACK)
    return bits == 0 && unit->condition != 0;
}

static bool unpack_field(uint64_t bits, pp_field field, pp_instr *instr)
{
    switch (field) {
    case PP_VARYING:
        return unpack_varying(bits, &instr->varying);
    case PP_SAMPLER:
        return unpack_sampler(bits, &instr->sampler);
    case PP_LOAD:
        return unpack_load(bits, &instr->load);
    case PP_VMUL:
        return unpack_vector_unit(bits, &instr->vmul, pp_mul_op_info);
    case PP_SMUL:
        return unpack_scalar_unit(bits, &instr->smul, pp_mul_op_info);
    case PP_VADD:
        return unpack_vector_unit(bits, &instr->vadd, pp_add_op_info);
    case PP_SADD:
        return unpack_scalar_unit(bits, &instr->sadd, pp_add_op_info) && instr->sadd.mask &&
               instr->sadd.op != PP_ADD_SUM3 && instr->sadd.op != PP_ADD_SUM4;
    case PP_COMBINE:
        return unpack_combine(bits, &instr->combine);
    case PP_STORE:
        return unpack_store(bits, &instr->store);
    case PP_BRANCH:
        return unpack_branch(bits, &instr->branch);
    default:
        for (unsigned lane = 0; lane < 4; lane++)
            instr->constants[field - PP_CONST0][lane] = (uint16_t)(bits >> 16 * lane);
        return true;
    }
}

static uint64_t read_bits(const uint32_t *words, unsigned position, unsigned width)
{
    words += position / 32;
    uint64_t bits = *words >> position % 32;
    for (unsigned read = 32 - position % 32; read < width; read += 32)
        bits |= (uint64_t) * ++words << read;
    return bits & low_bits(width);
}

static const char *decode(const uint32_t *words, uint32_t available, pp_instr *instr,
                          linkage *links)
{
    static const char *const unknown[PP_FIELD_COUNT] = {
        [PP_VARYING] = "unknown varying encoding", [PP_SAMPLER] = "unknown sampler encoding",
        [PP_LOAD] = "unknown load encoding",       [PP_VMUL] = "unknown vmul encoding",
        [PP_SMUL] = "unknown smul encoding",       [PP_VADD] = "unknown vadd encoding",
        [PP_SADD] = "unknown sadd encoding",       [PP_COMBINE] = "unknown combiner encoding",
        [PP_STORE] = "unknown store encoding",     [PP_BRANCH] = "unknown branch encoding",
    };

    uint64_t bits = words[0];
    CONTROL(UNPACK)
    if (bits != 0)
        return "unknown bits in the control word";
    if (links->length != pp_length(instr->fields))
        return "the length does not match the fields";
    if (links->length > available)
        return "the code ends inside the instruction";

    unsigned position = 32;
    for (unsigned fields = instr->fields; fields; fields &= fields - 1) {
        pp_field field = lowest_bit(fields);
        unsigned width = pp_field_bits[field];
        if (field == PP_BRANCH) {
            width = BRANCH_LOW_BITS;
            bits = read_bits(words, position + width, 32);
            links->distance = sign_extend(take(&bits, 0, DISTANCE_BITS), DISTANCE_BITS);
            links->target_length = take(&bits, DISTANCE_BITS, 5);
        }
        if (!unpack_field(read_bits(words, position, width), field, instr))
            return unknown[field];
        position += pp_field_bits[field];
    }
    if (position % 32 && words[position / 32] >> position % 32)
        return "the padding is not zero";
    return NULL;
}

static const char *resolve_branch(const linkage *links, uint32_t count, const linkage *from,
                                  pp_branch *branch)
{
    if (branch->discards)
        return from->distance || from->target_length ? "unknown branch encoding" : NULL;

    uint32_t start = from->start + (uint32_t)from->distance;
    uint32_t low = 0;
    for (uint32_t high = count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (links[middle].start <= start)
            low = middle;
        else
            high = middle;
    }
    branch->target = low;
    if (links[low].start != start)
        return "the branch does not lead to an instruction";
    return links[low].length == from->target_length ? NULL : "wrong length of the branch target";
}

static const char *check_links(pp_program *code, const linkage *links, uint32_t number)
{
    pp_instr *instr = &code->instrs.items[number];
    bool is_last = number + 1 == code->instrs.count;
    if (links[number].next_length != (is_last ? 0 : links[number + 1].length))
        return "wrong length of the next instruction";

    bool branches = pp_has(instr, PP_BRANCH);
    bool leaves = branches && (instr->branch.discards || instr->branch.condition == PP_ALWAYS);
    if (links[number].prefetches == is_last) {
        if (is_last || !(leaves || instr->stops))
            return "wrong prefetch bit";
        code->omits_prefetch = true;
    }
    return branches ? resolve_branch(links, code->instrs.count, &links[number], &instr->branch)
                    : NULL;
}

pp_program pp_decode_program(arena *memory, const uint32_t *words, uint32_t word_count)
{
    pp_program code = {0};
    VEC(linkage) links = {0};
    for (uint32_t start = 0; start < word_count; start += VEC_LAST(&links).length) {
        pp_instr instr = {0};
        VEC_PUSH(memory, &links, (linkage){.start = start});
        code.problem = decode(words + start, word_count - start, &instr, &VEC_LAST(&links));
        code.problem_number = code.instrs.count;
        if (code.problem)
            return code;
        VEC_PUSH(memory, &code.instrs, instr);
    }

    for (uint32_t i = 0; i < code.instrs.count && !code.problem; i++) {
        code.problem = check_links(&code, links.items, i);
        code.problem_number = i;
    }
    return code;
}
