/* Allocates temporaries by channel, in one scan. A value keeps its channels only if an instruction
 * that writes it gives each a meaning; any other may take whichever are free. */
#include "target/vec4/backend.h"

enum {
    SEARCH_LENGTH = 32
};

typedef struct temporary {
    uint32_t start; /* instruction numbers plus 1; 0 if it is never mentioned */
    uint32_t end;
    uint8_t mask;
    bool is_pinned;
    bool is_allocated;
    uint32_t number;
    uint8_t channels[4]; /* where each of its own goes */
} temporary;

typedef struct physical {
    uint32_t busy_until[4];
} physical;

typedef struct allocator {
    backend *be;
    uint32_t first; /* the registers below it are arrays, which stay */
    temporary *temporaries;
    const vec4_label *labels;
    VEC(uint32_t) loops; /* that are open, from the outermost */
    VEC(physical) registers;
    uint32_t searched;
} allocator;

static temporary *temporary_of(const allocator *a, const vec4_register *reg)
{
    bool is_virtual = reg->file == VEC4_FILE_TEMP && !vec4_is_indirect(reg->index) &&
                      (uint32_t)reg->index.offset >= a->first;
    return is_virtual ? &a->temporaries[(uint32_t)reg->index.offset - a->first] : NULL;
}

/* What a loop uses from before it lasts to the loop's end. */
static void note_mention(const allocator *a, temporary *value, uint32_t number)
{
    if (value->start == 0)
        value->start = number + 1;
    value->end = MAX(value->end, number + 1);
    for (uint32_t i = 0; i < a->loops.count; i++) {
        if (a->loops.items[i] + 1 > value->start) {
            value->end = MAX(value->end, a->labels[a->loops.items[i]].target + 1);
            break;
        }
    }
}

static vec4_source *source_at(vec4_instr *instr, size_t position)
{
    size_t count = strlen(vec4_source_types(instr->op));
    if (position < count)
        return &instr->sources[position];
    return position - count < instr->offset_count ? (vec4_source *)&instr->offsets[position - count]
                                                  : NULL;
}

static void find_lifetimes(allocator *a)
{
    vec4_program *code = a->be->code;
    for (uint32_t number = 0; number < code->instrs.count; number++) {
        vec4_instr *instr = &code->instrs.items[number];
        vec4_form form = vec4_ops[instr->op].form;
        if (instr->op == VEC4_BGNLOOP)
            VEC_PUSH(&a->be->ctx->scratch, &a->loops, number);
        a->loops.count -= instr->op == VEC4_ENDLOOP;

        const vec4_source *source;
        for (size_t i = 0; (source = source_at(instr, i)); i++) {
            temporary *read = temporary_of(a, &source->reg);
            if (read) {
                note_mention(a, read, number);
                read->is_pinned |= form == VEC4_FORM_PAIRED || form == VEC4_FORM_NARROWING;
            }
        }
        temporary *written = temporary_of(a, &instr->destinations[0].reg);
        if (written) {
            note_mention(a, written, number);
            written->mask |= instr->destinations[0].mask;
            written->is_pinned |= form > VEC4_FORM_REDUCING;
        }
    }
}

/* The channels that the value can take in a register, or 0. An instruction reads before it writes,
 * so a channel is free again where it is last read. */
static unsigned find_channels(const physical *reg, const temporary *value, unsigned wanted)
{
    unsigned available = 0;
    for (unsigned channel = 0; channel < 4; channel++)
        available |= reg->busy_until[channel] <= value->start ? BIT(channel) : 0;
    if ((available & wanted) == wanted)
        return wanted;
    return !value->is_pinned && count_bits(available) >= count_bits(wanted) ? available : 0;
}

/* Past the first registers, the search goes on from where it last ended, and only so far. */
static uint32_t find_register(allocator *a, const temporary *value, unsigned wanted)
{
    uint32_t count = a->registers.count;
    for (uint32_t tried = 0; tried < MIN(count, 2 * SEARCH_LENGTH); tried++) {
        uint32_t number = tried;
        if (tried >= SEARCH_LENGTH)
            number = SEARCH_LENGTH + a->searched++ % (count - SEARCH_LENGTH);
        if (find_channels(&a->registers.items[number], value, wanted))
            return number;
    }
    VEC_PUSH(&a->be->ctx->scratch, &a->registers, (physical){{0}});
    return count;
}

static void allocate(allocator *a, temporary *value)
{
    unsigned wanted = MAX(value->mask, 1U);
    uint32_t number = find_register(a, value, wanted);
    unsigned taken = find_channels(&a->registers.items[number], value, wanted);
    memset(value->channels, (int)lowest_bit(taken), sizeof value->channels);
    for (; wanted; wanted &= wanted - 1, taken &= taken - 1) {
        value->channels[lowest_bit(wanted)] = (uint8_t)lowest_bit(taken);
        a->registers.items[number].busy_until[lowest_bit(taken)] =
            MAX(value->end, value->start + 1);
    }
    value->number = a->first + number;
    value->is_allocated = true;
}

static const temporary *rename_register(allocator *a, vec4_register *reg)
{
    temporary *value = temporary_of(a, reg);
    if (!value)
        return NULL;
    if (!value->is_allocated)
        allocate(a, value);
    reg->index.offset = (int32_t)value->number;
    return value;
}

/* Where the result moves to other channels, what feeds each moves with it. */
static void move_operands(vec4_instr *instr, const temporary *result, unsigned mask)
{
    for (size_t i = 0; vec4_source_types(instr->op)[i]; i++) {
        vec4_source old = instr->sources[i];
        vec4_source *moved = &instr->sources[i];
        *moved = vec4_splat(old, lowest_bit(mask));
        for (unsigned left = mask; left; left &= left - 1) {
            unsigned to = result->channels[lowest_bit(left)];
            moved->swizzle[to] = old.swizzle[lowest_bit(left)];
            moved->negated = (uint8_t)((moved->negated & ~BIT(to)) |
                                       (old.negated & BIT(lowest_bit(left)) ? BIT(to) : 0));
        }
    }
}

static void rename_instr(allocator *a, vec4_instr *instr)
{
    vec4_source *source;
    for (size_t i = 0; (source = source_at(instr, i)); i++) {
        const temporary *read = rename_register(a, &source->reg);
        for (unsigned channel = 0; read && channel < 4; channel++) {
            if (source->swizzle[channel] < 4)
                source->swizzle[channel] = read->channels[source->swizzle[channel]];
        }
    }

    vec4_destination *destination = &instr->destinations[0];
    const temporary *written = rename_register(a, &destination->reg);
    unsigned old_mask = destination->mask;
    if (!written)
        return;
    destination->mask = 0;
    for (unsigned left = old_mask; left; left &= left - 1)
        destination->mask |= (uint8_t)BIT(written->channels[lowest_bit(left)]);
    if (destination->mask != old_mask && vec4_ops[instr->op].form == VEC4_FORM_LANEWISE)
        move_operands(instr, written, old_mask);
}

void vec4_allocate(backend *be)
{
    arena *scratch = &be->ctx->scratch;
    vec4_program *code = be->code;
    allocator a = {.be = be, .labels = vec4_find_labels(scratch, code)};
    for (uint32_t i = 0; i < code->declarations.count; i++) {
        if (code->declarations.items[i].file == VEC4_FILE_TEMP)
            a.first = code->declarations.items[i].last + 1;
    }
    a.temporaries = ARENA_ARRAY(scratch, temporary, be->register_counts[VEC4_FILE_TEMP] - a.first);

    find_lifetimes(&a);
    for (uint32_t i = 0; i < code->instrs.count; i++)
        rename_instr(&a, &code->instrs.items[i]);

    be->register_counts[VEC4_FILE_TEMP] = a.first;
    if (a.registers.count > 0)
        vec4_declare(be, VEC4_FILE_TEMP, a.first, a.registers.count);
    if (be->register_counts[VEC4_FILE_ADDR] > 0)
        vec4_declare(be, VEC4_FILE_ADDR, 0, be->register_counts[VEC4_FILE_ADDR]);
}
