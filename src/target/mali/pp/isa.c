/* Each field's layout is a table of member, first bit and width, which both directions expand.
 * Decoding takes the bits that the table names; what is left must be the field's fixed pattern. */
#include "target/mali/pp/isa.h"

#define CONTROL(FIELD)                                                                             \
    FIELD(links->length, 0, 5)                                                                     \
    FIELD(instr->stops, 5, 1)                                                                      \
    FIELD(instr->syncs, 6, 1)                                                                      \
    FIELD(instr->fields, 7, 12)                                                                    \
    FIELD(links->next_length, 19, 6)                                                               \
    FIELD(links->prefetches, 25, 1)

#define VECTOR_OPERAND(FIELD, operand, first)                                                      \
    FIELD((operand).reg, first, 4)                                                                 \
    FIELD((operand).swizzle, (first) + 4, 8)                                                       \
    FIELD((operand).absolute, (first) + 12, 1)                                                     \
    FIELD((operand).negates, (first) + 13, 1)

#define SCALAR_OPERAND(FIELD, operand, first, modifiers)                                           \
    FIELD((operand).swizzle, first, 2)                                                             \
    FIELD((operand).reg, (first) + 2, 4)                                                           \
    FIELD((operand).absolute, modifiers, 1)                                                        \
    FIELD((operand).negates, (modifiers) + 1, 1)

#define VECTOR_UNIT(FIELD)                                                                         \
    VECTOR_OPERAND(FIELD, unit->a, 0)                                                              \
    VECTOR_OPERAND(FIELD, unit->b, 14)                                                             \
    FIELD(unit->destination, 28, 4)                                                                \
    FIELD(unit->mask, 32, 4)                                                                       \
    FIELD(unit->modifier, 36, 2)                                                                   \
    FIELD(unit->op, 38, 5)                                                                         \
    FIELD(unit->chains, 43, 1)

#define SCALAR_UNIT(FIELD)                                                                         \
    SCALAR_OPERAND(FIELD, unit->a, 0, 6)                                                           \
    SCALAR_OPERAND(FIELD, unit->b, 8, 14)                                                          \
    FIELD(lane, 16, 2)                                                                             \
    FIELD(unit->destination, 18, 4)                                                                \
    FIELD(writes, 22, 1)                                                                           \
    FIELD(unit->modifier, 23, 2)                                                                   \
    FIELD(unit->op, 25, 5)                                                                         \
    FIELD(unit->chains, 30, 1)

#define COMBINE_SCALAR(FIELD)                                                                      \
    FIELD(unit->op, 2, 4)                                                                          \
    SCALAR_OPERAND(FIELD, unit->a, 16, 14)                                                         \
    FIELD(unit->modifier, 22, 2)                                                                   \
    FIELD(lane, 24, 2)

#define COMBINE_ATAN_START(FIELD)                                                                  \
    FIELD(unit->op, 2, 4)                                                                          \
    SCALAR_OPERAND(FIELD, unit->b, 8, 6)                                                           \
    SCALAR_OPERAND(FIELD, unit->a, 16, 14)                                                         \
    FIELD(unit->mask, 22, 4)

#define COMBINE_ATAN_FINISH(FIELD)                                                                 \
    FIELD(unit->b.swizzle, 2, 8)                                                                   \
    FIELD(unit->b.reg, 10, 4)                                                                      \
    FIELD(lane, 24, 2)

#define COMBINE_MULTIPLY(FIELD)                                                                    \
    FIELD(unit->b.swizzle, 2, 8)                                                                   \
    FIELD(unit->b.reg, 10, 4)                                                                      \
    SCALAR_OPERAND(FIELD, unit->a, 16, 14)                                                         \
    FIELD(unit->mask, 22, 4)

#define COMBINE(FIELD)                                                                             \
    FIELD(unit->form, 0, 2)                                                                        \
    FIELD(unit->destination, 26, 4)                                                                \
    if (unit->form == PP_COMBINE_SCALAR) {                                                         \
        COMBINE_SCALAR(FIELD)                                                                      \
    } else if (unit->form == PP_COMBINE_ATAN_START) {                                              \
        COMBINE_ATAN_START(FIELD)                                                                  \
    } else if (unit->form == PP_COMBINE_ATAN_FINISH) {                                             \
        COMBINE_ATAN_FINISH(FIELD)                                                                 \
    } else {                                                                                       \
        COMBINE_MULTIPLY(FIELD)                                                                    \
    }

#define VARYING(FIELD)                                                                             \
    FIELD(unit->source, 0, 4)                                                                      \
    FIELD(unit->destination, 24, 4)                                                                \
    FIELD(unit->mask, 28, 4)

#define VARYING_LOAD(FIELD)                                                                        \
    FIELD(width, 5, 2)                                                                             \
    FIELD(index_reg, 10, 4)                                                                        \
    FIELD(index_lane, 16, 2)                                                                       \
    FIELD(offset, 18, 6)

#define VARYING_REGISTER(FIELD)                                                                    \
    FIELD(normalizes, 6, 1)                                                                        \
    FIELD(unit->operand.reg, 10, 4)                                                                \
    FIELD(unit->operand.negates, 14, 1)                                                            \
    FIELD(unit->operand.absolute, 15, 1)                                                           \
    FIELD(unit->operand.swizzle, 16, 8)

#define SAMPLER(FIELD)                                                                             \
    FIELD(unit->lod, 0, 6)                                                                         \
    FIELD(unit->index, 6, 6)                                                                       \
    FIELD(unit->lod_is_explicit, 17, 1)                                                            \
    FIELD(unit->has_lod, 18, 1)                                                                    \
    FIELD(type, 24, 5)                                                                             \
    FIELD(unit->is_indexed, 29, 1)                                                                 \
    FIELD(unit->number, 30, 12)

/* Of the load and store fields. */
#define ADDRESS(FIELD)                                                                             \
    FIELD(width, 10, 2)                                                                            \
    FIELD(address->index, 18, 6)                                                                   \
    FIELD(address->is_indexed, 24, 1)                                                              \
    FIELD(offset, 25, 16)

/* The low bits of the branch field. The other 32 hold the distance and the target's length. */
#define BRANCH(FIELD)                                                                              \
    FIELD(unit->b, 4, 6)                                                                           \
    FIELD(unit->a, 10, 6)                                                                          \
    FIELD(unit->condition, 16, 3)

#define PACK(member, first, width) bits |= ((uint64_t)(member)&low_bits(width)) << (first);
#define UNPACK(member, first, width) (member) = take(&bits, first, width);

#define SAMPLER_PATTERN (UINT64_C(0x39001) << 42)

enum {
    CUBE_SAMPLER = 31,
    STACK_SPACE = 3,
    READ_COLOR_PATTERN = 15 | 1 << 11,
    READ_DEPTH_PATTERN = 14 | 1 << 11,
    DISCARD_PATTERN = 0x7f0003,
    BRANCH_LOW_BITS = 41,
    DISTANCE_BITS = 27,
};

static const uint8_t field_bits[PP_FIELD_COUNT] = {
    [PP_VARYING] = 34, [PP_SAMPLER] = 62, [PP_LOAD] = 41,   [PP_VMUL] = 43,
    [PP_SMUL] = 30,    [PP_VADD] = 44,    [PP_SADD] = 31,   [PP_COMBINE] = 30,
    [PP_STORE] = 41,   [PP_BRANCH] = 73,  [PP_CONST0] = 64, [PP_CONST1] = 64,
};

/* What ties an instruction to the others. */
typedef struct linkage {
    uint32_t start; /* in words */
    unsigned length;
    unsigned next_length;
    bool prefetches;
    int32_t distance;
    unsigned target_length;
} linkage;

pp_op_info pp_mul_op_info(unsigned op)
{
    static const pp_op_info table[32] = {
        [PP_MUL] = {"mul", 2},       [1] = {"mul.x2", 2},       [2] = {"mul.x4", 2},
        [3] = {"mul.x8", 2},         [4] = {"mul.d16", 2},      [5] = {"mul.d8", 2},
        [6] = {"mul.d4", 2},         [7] = {"mul.d2", 2},       [PP_MUL_NOT] = {"not", 1},
        [PP_MUL_AND] = {"and", 2},   [PP_MUL_OR] = {"or", 2},   [PP_MUL_XOR] = {"xor", 2},
        [PP_MUL_NE] = {"ne", 2},     [PP_MUL_GT] = {"gt", 2},   [PP_MUL_GE] = {"ge", 2},
        [PP_MUL_EQ] = {"eq", 2},     [PP_MUL_MIN] = {"min", 2}, [PP_MUL_MAX] = {"max", 2},
        [PP_MUL_MOVE] = {"move", 1},
    };
    return table[op];
}

pp_op_info pp_add_op_info(unsigned op)
{
    static const pp_op_info table[32] = {
        [PP_ADD] = {"add", 2},           [PP_ADD_FRACT] = {"fract", 1},
        [PP_ADD_NE] = {"ne", 2},         [PP_ADD_GT] = {"gt", 2},
        [PP_ADD_GE] = {"ge", 2},         [PP_ADD_EQ] = {"eq", 2},
        [PP_ADD_FLOOR] = {"floor", 1},   [PP_ADD_CEIL] = {"ceil", 1},
        [PP_ADD_MIN] = {"min", 2},       [PP_ADD_MAX] = {"max", 2},
        [PP_ADD_SUM3] = {"sum3", 1},     [PP_ADD_SUM4] = {"sum4", 1},
        [PP_ADD_DX] = {"dx", 2},         [PP_ADD_DY] = {"dy", 2},
        [PP_ADD_SELECT] = {"select", 2}, [PP_ADD_MOVE] = {"move", 1},
    };
    return table[op];
}

const char *pp_combine_op_name(pp_combine_op op)
{
    static const char *const names[16] = {
        [PP_RCP] = "rcp",           [PP_COMBINE_MOVE] = "move", [PP_SQRT] = "sqrt",
        [PP_RSQRT] = "rsqrt",       [PP_EXP2] = "exp2",         [PP_LOG2] = "log2",
        [PP_SIN] = "sin",           [PP_COS] = "cos",           [PP_ATAN] = "atan_start",
        [PP_ATAN2] = "atan2_start",
    };
    return names[op];
}

const char *pp_field_name(pp_field field)
{
    static const char *const names[PP_FIELD_COUNT] = {
        "varying", "sampler", "load",  "vmul",   "smul",   "vadd",
        "sadd",    "combine", "store", "branch", "const0", "const1",
    };
    return names[field];
}

unsigned pp_length(unsigned fields)
{
    unsigned bits = 0;
    for (; fields; fields &= fields - 1)
        bits += field_bits[lowest_bit(fields)];
    return 1 + (bits + 31) / 32;
}

/* Encoding */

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
        write_bits(words, position, pack_field(instr, field) & low_bits(field_bits[field]));
        if (field == PP_BRANCH) {
            uint64_t distance = (uint32_t)links->distance & low_bits(DISTANCE_BITS);
            write_bits(words, position + BRANCH_LOW_BITS,
                       distance | (uint64_t)links->target_length << DISTANCE_BITS);
        }
        position += field_bits[field];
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

/* Decoding. The unpack functions return whether the field is a known encoding. */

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
        unsigned width = field_bits[field];
        if (field == PP_BRANCH) {
            width = BRANCH_LOW_BITS;
            bits = read_bits(words, position + width, 32);
            links->distance = sign_extend(take(&bits, 0, DISTANCE_BITS), DISTANCE_BITS);
            links->target_length = take(&bits, DISTANCE_BITS, 5);
        }
        if (!unpack_field(read_bits(words, position, width), field, instr))
            return unknown[field];
        position += field_bits[field];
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
