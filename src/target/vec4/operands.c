/* Sources, immediates and addresses of the instructions that are emitted. */
#include "base/number.h"
#include "target/vec4/select.h"

#include <math.h>

enum {
    INDEX_ADDRESS,
    DIMENSION_ADDRESS,
    RESOURCE_ADDRESS,
};

vec4_register vec4_new_temporary(selector *s, uint32_t count)
{
    uint32_t *next = &s->be->register_counts[VEC4_FILE_TEMP];
    *next += count;
    return vec4_reg(VEC4_FILE_TEMP, *next - count);
}

/* Immediates */

/* Finds each word of the mask, adding those that there is room for. Changes nothing if it fails. */
static bool fit_words(vec4_immediate *pooled, const uint32_t words[4], unsigned mask,
                      uint8_t swizzle[4])
{
    vec4_immediate grown = *pooled;
    for (; mask; mask &= mask - 1) {
        unsigned channel = lowest_bit(mask);
        uint8_t found = 0;
        while (found < grown.count && grown.words[found] != words[channel])
            found++;
        if (found == 4)
            return false;
        grown.words[found] = words[channel];
        grown.count = (uint8_t)MAX(grown.count, found + 1);
        swizzle[channel] = found;
    }
    *pooled = grown;
    return true;
}

/* Unread channels repeat one that is read, so that they reach nothing undefined. */
static void fill_swizzle(uint8_t swizzle[4], unsigned mask)
{
    uint8_t last = swizzle[lowest_bit(mask)];
    for (unsigned channel = 0; channel < 4; channel++) {
        if (mask & BIT(channel))
            last = swizzle[channel];
        swizzle[channel] = last;
    }
}

vec4_source vec4_read_words(selector *s, const uint32_t words[4], unsigned mask, bool is_float)
{
    /* Only ordinary floats keep all their bits in decimal. */
    for (unsigned left = mask; left && speaks(s->be, VEC4_TGSI); left &= left - 1)
        is_float &=
            isnormal(float_from_bits(words[lowest_bit(left)])) || words[lowest_bit(left)] == 0;

    context *ctx = s->be->ctx;
    vec4_program *code = s->be->code;
    uint64_t spelling = (uint64_t)is_float << 32;
    uint32_t candidates[] = {map_get(&s->immediates, spelling | words[lowest_bit(mask)]),
                             s->open_immediates[is_float] - 1, code->immediates.count};
    vec4_source source = {0};
    for (const uint32_t *number = candidates;; number++) {
        if (*number == code->immediates.count) {
            VEC_PUSH(&ctx->memory, &code->immediates, (vec4_immediate){.is_float = is_float});
            s->open_immediates[is_float] = code->immediates.count;
        }
        if (*number != MAP_ABSENT &&
            fit_words(&code->immediates.items[*number], words, mask, source.swizzle)) {
            source.reg = vec4_reg(VEC4_FILE_IMM, *number);
            break;
        }
    }
    for (unsigned left = mask; left; left &= left - 1)
        *map_insert(&ctx->scratch, &s->immediates, spelling | words[lowest_bit(left)]) =
            (uint32_t)source.reg.index.offset;
    fill_swizzle(source.swizzle, mask);
    return source;
}

vec4_source vec4_read_word(selector *s, uint32_t word)
{
    return vec4_read_words(s, (uint32_t[4]){word}, 1, !speaks(s->be, VEC4_TGSI));
}

static uint64_t constant_bits(ir_value value, unsigned lane)
{
    uint64_t bits = ir_is_constant(value) ? ir_constant_bits(value, lane) : 0;
    return ir_kind_of(value) == IR_B1 && bits ? UINT32_MAX : bits;
}

/* Registers */

vec4_index vec4_make_index(selector *s, uint32_t base, ir_value value)
{
    vec4_index index = {.offset = (int32_t)base};
    value = vec4_peel_offset(s, value, &index.offset);
    if (!value.def)
        return index;

    vec4_source source = vec4_read_lane(s, vec4_find_operand(s, value, 'i'), 0);
    if (vec4_is_indirect(source.reg.index) || source.reg.has_dimension) {
        vec4_register copy = vec4_new_temporary(s, 1);
        vec4_emit_op(s, VEC4_MOV, copy, 1, &source);
        source = vec4_read(copy);
    }
    index.file = source.reg.file;
    index.number = (uint32_t)source.reg.index.offset;
    index.channel = source.swizzle[0];
    return index;
}

static uint16_t find_array(const vec4_program *code, vec4_file file, const ir_io *io)
{
    for (uint32_t i = 0; i < code->declarations.count; i++) {
        const vec4_declaration *declared = &code->declarations.items[i];
        if (declared->file == file && declared->first <= io->slot &&
            io->slot + io->slot_count - 1 <= declared->last)
            return (uint16_t)declared->array_id;
    }
    return 0;
}

static vec4_file file_of(const ir_instr *instr)
{
    if (is_input_or_uniform(instr))
        return instr->op == OP_load_input ? VEC4_FILE_IN : VEC4_FILE_CONST;
    return instr->io.variable->mode == IR_MODE_OUTPUT ? VEC4_FILE_OUT : VEC4_FILE_TEMP;
}

vec4_register vec4_slot_register(selector *s, const ir_instr *instr)
{
    if (instr->op == OP_load_system)
        return s->be->system_values[instr->immediate];

    ir_value index;
    ir_value dimension;
    vec4_split_index(instr, &index, &dimension);
    vec4_register reg = {.file = (uint8_t)file_of(instr),
                         .index = vec4_make_index(s, instr->io.slot, index)};
    reg.has_dimension = index.def && is_wide(ir_kind_of(ir_io_index(instr)));
    if (reg.has_dimension && !dimension.def)
        reg.dimension.offset = (int32_t)(constant_bits(index, 0) >> 32);
    else
        reg.dimension = vec4_make_index(s, 0, dimension);

    /* A constant index that is out of range may give anything, but must name a register. */
    int32_t first = (int32_t)instr->io.slot;
    if (vec4_is_indirect(reg.index))
        reg.index.array_id = find_array(s->be->code, reg.file, &instr->io);
    else if (instr->io.variable && instr->io.variable->mode != IR_MODE_UNIFORM_BLOCK)
        reg.index.offset =
            MAX(first, MIN(reg.index.offset, first + (int32_t)instr->io.slot_count - 1));
    return reg;
}

static unsigned first_channel(const ir_instr *def)
{
    return is_input_or_uniform(def) ? def->io.component : 0;
}

static vec4_source modified(vec4_source source, operand from)
{
    source.is_absolute = from.is_absolute;
    return from.negates ? vec4_negate(source) : source;
}

vec4_source vec4_read_lanes(selector *s, operand from, const uint8_t lanes[4], unsigned mask)
{
    const ir_instr *def = from.value.def;
    if (ir_has(def, IR_OP_FLOATS)) {
        uint32_t words[4] = {0};
        for (unsigned left = mask; left; left &= left - 1)
            words[lowest_bit(left)] = (uint32_t)constant_bits(from.value, lanes[lowest_bit(left)]);
        return modified(vec4_read_words(s, words, mask, def->kind == IR_F32), from);
    }

    const home *at = &node_of(s, def)->home;
    bool is_in_place = vec4_is_read_in_place(s, def);
    vec4_source source = {.reg = is_in_place ? vec4_slot_register(s, def) : at->reg};
    FOR_EACH_BIT(wanted, mask) {
        unsigned lane = ir_def_lane(from.value, lanes[wanted]);
        unsigned channel = is_in_place ? first_channel(def) + lane : wanted;
        for (unsigned tried = 0;
             !is_in_place && !((at->mask & BIT(channel)) && at->lanes[channel] == lane); tried++) {
            assert(tried < 4);
            channel = tried;
        }
        source.swizzle[wanted] = (uint8_t)channel;
    }
    fill_swizzle(source.swizzle, mask);
    return modified(source, from);
}

vec4_source vec4_read_value(selector *s, ir_value value, char type)
{
    return vec4_read_lanes(s, vec4_find_operand(s, value, type), (const uint8_t[]){0, 1, 2, 3},
                           ir_lane_mask(value.lanes));
}

vec4_source vec4_read_lane(selector *s, operand from, unsigned lane)
{
    const ir_instr *def = from.value.def;
    if (!is_wide(def->kind))
        return vec4_read_lanes(s, from, (const uint8_t[4]){(uint8_t)lane}, 1);

    vec4_source source;
    if (ir_has(def, IR_OP_FLOATS)) {
        uint64_t bits = constant_bits(from.value, lane);
        source =
            vec4_read_words(s, (uint32_t[4]){(uint32_t)bits, (uint32_t)(bits >> 32)}, 3, false);
    } else {
        unsigned channel = first_channel(def) + 2 * ir_def_lane(from.value, lane);
        source = (vec4_source){.reg = vec4_is_read_in_place(s, def) ? vec4_slot_register(s, def)
                                                                    : node_of(s, def)->home.reg,
                               .swizzle = {channel % 4, (channel + 1) % 4}};
        source.reg.index.offset += (int32_t)(channel / 4);
    }
    memcpy(source.swizzle + 2, source.swizzle, 2);
    return source;
}

/* Addresses */

static bool is_same_address(vec4_index a, vec4_index b)
{
    return a.file == b.file && a.number == b.number && a.channel == b.channel;
}

static vec4_instr *append(selector *s, const vec4_instr *instr)
{
    vec4_program *code = s->be->code;
    VEC_PUSH(&s->be->ctx->memory, &code->instrs, *instr);
    VEC_LAST(&code->instrs).loc = s->loc;
    s->be->unrolled_instructions += s->weight;

    /* A loop's phi may be overwritten while an address register still has its old value. */
    const vec4_destination *to = &instr->destinations[0];
    for (size_t i = 0; i < COUNT_OF(s->addresses); i++) {
        vec4_index *held = &s->addresses[i];
        if (vec4_ops[instr->op].form == VEC4_FORM_CONTROL ||
            (held->file == to->reg.file && held->number == (uint32_t)to->reg.index.offset))
            *held = (vec4_index){0};
    }
    return &VEC_LAST(&code->instrs);
}

static void load_address(selector *s, unsigned number, vec4_index *index)
{
    if (!vec4_is_indirect(*index))
        return;
    if (!is_same_address(s->addresses[number], *index)) {
        vec4_instr load = {
            .op = speaks(s->be, VEC4_TGSI) ? VEC4_UARL : VEC4_ARL,
            .destinations = {{vec4_reg(VEC4_FILE_ADDR, number), 1}},
            .sources = {vec4_splat(vec4_read(vec4_reg(index->file, index->number)),
                                   index->channel)},
        };
        append(s, &load);
        s->addresses[number] = *index;
    }
    uint32_t *count = &s->be->register_counts[VEC4_FILE_ADDR];
    *count = MAX(*count, number + 1);
    index->file = VEC4_FILE_ADDR;
    index->number = number;
    index->channel = 0;
}

/* Whether the register can share an instruction with the addresses that are claimed so far. */
static bool claim_addresses(const vec4_register *reg, vec4_index claimed[2])
{
    const vec4_index wanted[] = {reg->index, reg->dimension};
    for (unsigned i = 0; i < 2; i++) {
        if (vec4_is_indirect(wanted[i]) && vec4_is_indirect(claimed[i]) &&
            !is_same_address(wanted[i], claimed[i]))
            return false;
    }
    for (unsigned i = 0; i < 2; i++)
        claimed[i] = vec4_is_indirect(wanted[i]) ? wanted[i] : claimed[i];
    return true;
}

static void load_addresses(selector *s, vec4_register *reg, bool is_resource)
{
    load_address(s, is_resource ? RESOURCE_ADDRESS : INDEX_ADDRESS, &reg->index);
    load_address(s, DIMENSION_ADDRESS, &reg->dimension);
}

vec4_instr *vec4_emit_instr(selector *s, vec4_instr instr)
{
    const char *types = vec4_source_types(instr.op);
    bool stores = instr.op == VEC4_STORE;
    vec4_index claimed[2] = {0};
    if (!stores)
        claim_addresses(&instr.destinations[0].reg, claimed);
    for (unsigned i = 0; types[i]; i++) {
        if (types[i] == 'r' || claim_addresses(&instr.sources[i].reg, claimed))
            continue;
        vec4_register copy = vec4_new_temporary(s, 1);
        vec4_emit_op(s, VEC4_MOV, copy, 15, (vec4_source[]){vec4_read(instr.sources[i].reg)});
        instr.sources[i].reg = copy;
    }

    load_addresses(s, &instr.destinations[0].reg, stores);
    for (unsigned i = 0; types[i]; i++)
        load_addresses(s, &instr.sources[i].reg, types[i] == 'r');
    return append(s, &instr);
}

vec4_instr *vec4_emit_op(selector *s, vec4_op op, vec4_register to, unsigned mask,
                         const vec4_source *sources)
{
    vec4_instr instr = {.op = op, .destinations = {{to, (uint8_t)mask}}};
    for (size_t i = 0; sources && vec4_source_types(op)[i]; i++)
        instr.sources[i] = sources[i];
    return vec4_emit_instr(s, instr);
}
