/* Reading and writing registers. Arrays of temporaries and constant buffers are indexed as they
 * are; any other indirect source becomes a chain of selects over the registers in its reach. */
#include "front/vec4/lift.h"
#include "ir/usage.h"

/* Inputs and outputs may be declared again, and each time costs as much as the first. */
enum {
    MAX_DECLARED = 64 * VEC4_MAX_REGISTERS
};

static const ir_type *vec4_type(void)
{
    return ir_vector_type(IR_FLOAT, 4);
}

const char *vec4_buffer_name(arena *memory, ir_stage stage, uint32_t number)
{
    static const char *const stages[IR_STAGE_COUNT] = {"vs", "tcs", "tes", "gs", "fs", "cs"};
    return arena_printf(memory, "%s_const_%u", stages[stage], number);
}

static uint64_t array_key(vec4_file file, uint32_t array_id)
{
    return (uint64_t)array_id << 32 | file;
}

static binding *add_binding(lifter *l, vec4_file file, uint32_t number)
{
    binding_list *list = &l->files[file];
    while (list->count <= number)
        VEC_PUSH(&l->ctx->scratch, list, (binding){.element = NO_ELEMENT});
    return &list->items[number];
}

static void declare(lifter *l, const vec4_declaration *declared)
{
    if (declared->file == VEC4_FILE_CONST || declared->file == VEC4_FILE_HWATOMIC) {
        binding *whole = add_binding(l, declared->file, declared->buffer);
        whole->declared = declared;
        whole->size = MAX(whole->size, declared->last + 1);
        return;
    }
    for (uint32_t number = declared->first; number <= declared->last; number++) {
        binding *bound = add_binding(l, declared->file, number);

        /* Variables that share a location are each declared, with their own channels. */
        if (bound->declared && declared->file != VEC4_FILE_IN && declared->file != VEC4_FILE_OUT)
            fail_at(l->ctx, declared->loc, "%s[%u] is declared twice",
                    vec4_file_words[declared->file], number);
        bound->declared = declared;
    }
}

static void make_temporary_array(lifter *l, uint32_t first, uint32_t last)
{
    const ir_type *type = ir_array_type(&l->ctx->memory, vec4_type(), last - first + 1);
    ir_variable *array = ir_add_variable(l->b.shader, IR_MODE_GLOBAL, type,
                                         arena_printf(&l->ctx->memory, "TEMPS%u", first));
    for (uint32_t number = first; number <= last; number++) {
        l->files[VEC4_FILE_TEMP].items[number].variable = array;
        l->files[VEC4_FILE_TEMP].items[number].element = (int32_t)(number - first);
    }
}

static bool reaches_any_temporary(const vec4_register *reg)
{
    return reg->file == VEC4_FILE_TEMP && vec4_is_indirect(reg->index) && reg->index.array_id == 0;
}

void lift_declare_registers(lifter *l)
{
    const vec4_program *code = l->code;
    bool is_one_array = false;
    for (uint32_t i = 0; i < code->instrs.count; i++) {
        const vec4_instr *instr = &code->instrs.items[i];
        for (unsigned k = 0; k < VEC4_MAX_SOURCES; k++)
            is_one_array |= reaches_any_temporary(&instr->sources[k].reg) ||
                            reaches_any_temporary(&instr->destinations[k / 2].reg);
    }

    uint32_t named = 0;
    for (uint32_t i = 0; i < code->declarations.count; i++) {
        const vec4_declaration *declared = &code->declarations.items[i];
        named += declared->last - declared->first + 1;
        if (named > MAX_DECLARED)
            fail_at(l->ctx, declared->loc, "the declarations name more than %d registers",
                    MAX_DECLARED);
        declare(l, declared);
        if (declared->array_id == 0)
            continue;
        *map_insert(&l->ctx->scratch, &l->arrays, array_key(declared->file, declared->array_id)) =
            i;
        if (declared->file == VEC4_FILE_TEMP && !is_one_array)
            make_temporary_array(l, declared->first, declared->last);
    }
    if (is_one_array && l->files[VEC4_FILE_TEMP].count > 0)
        make_temporary_array(l, 0, l->files[VEC4_FILE_TEMP].count - 1);
}

binding *lift_find_binding(lifter *l, vec4_file file, int32_t number)
{
    if ((uint32_t)number >= l->files[file].count || !l->files[file].items[number].declared)
        fail_at(l->ctx, l->b.loc, "%s[%d] is not declared", vec4_file_words[file], number);
    return &l->files[file].items[number];
}

register_range lift_find_reach(lifter *l, vec4_file file, vec4_index index)
{
    /* An array of constants is a range of rows, and says nothing of buffers. */
    bool is_in_array = index.array_id != 0 && file != VEC4_FILE_CONST;
    uint32_t count = file == VEC4_FILE_IMM ? l->code->immediates.count : l->files[file].count;
    uint32_t number = map_get(&l->arrays, array_key(file, index.array_id));
    if (count == 0 || (is_in_array && number == MAP_ABSENT))
        fail_at(l->ctx, l->b.loc, "%s has no declaration for this index to reach",
                vec4_file_words[file]);
    if (!is_in_array)
        return (register_range){0, count - 1};
    const vec4_declaration *array = &l->code->declarations.items[number];
    return (register_range){array->first, array->last};
}

ir_value lift_is_number(lifter *l, ir_value index, uint32_t number)
{
    return ir_binary(&l->b, OP_ieq, index, ir_integer(&l->b, IR_I32, number));
}

ir_value lift_as_bits(ir_builder *b, ir_value value)
{
    if (ir_kind_of(value) == IR_B1)
        value = ir_unary(b, OP_ineg, ir_convert(b, OP_b2i, IR_I32, value));
    return ir_kind_of(value) == IR_F32 ? value : ir_convert(b, OP_as_float, IR_F32, value);
}

ir_value lift_from_bits(ir_builder *b, ir_value bits, ir_kind kind)
{
    if (kind == IR_F32)
        return bits;
    ir_value words = ir_convert(b, OP_as_integer, IR_I32, bits);
    if (kind == IR_I32)
        return words;
    if (kind == IR_B1)
        return ir_binary(b, OP_ine, words, ir_integer(b, IR_I32, 0));

    unsigned lanes = words.lanes / 2;
    ir_value halves[] = {ir_swizzle(words, lanes, IR_SWIZZLE(0, 2, 0, 0)),
                         ir_swizzle(words, lanes, IR_SWIZZLE(1, 3, 0, 0))};
    ir_value wide = ir_arithmetic(b, OP_pack_64, IR_I64, halves);
    return kind == IR_I64 ? wide : ir_convert(b, OP_as_float, IR_F64, wide);
}

static ir_value load_register(lifter *l, const vec4_register *reg);

ir_value lift_index(lifter *l, vec4_index index)
{
    ir_value offset = ir_integer(&l->b, IR_I32, index.offset);
    if (!vec4_is_indirect(index))
        return offset;
    vec4_register address = vec4_reg(index.file, index.number);
    ir_value value =
        lift_from_bits(&l->b, ir_lane(load_register(l, &address), index.channel), IR_I32);
    return index.offset == 0 ? value : ir_binary(&l->b, OP_iadd, value, offset);
}

/* An address holds integers, so that a target with only floats meets no cast. */
static ir_value temporary_ref(lifter *l, const vec4_register *reg)
{
    bool is_indirect = vec4_is_indirect(reg->index);
    uint32_t first =
        is_indirect ? lift_find_reach(l, reg->file, reg->index).first : (uint32_t)reg->index.offset;
    binding *bound = is_indirect && reg->index.array_id == 0
                         ? &l->files[reg->file].items[0]
                         : lift_find_binding(l, reg->file, (int32_t)first);
    if (is_indirect && bound->element == NO_ELEMENT)
        fail_at(l->ctx, l->b.loc, "%s cannot be indexed here", vec4_file_words[reg->file]);
    if (!bound->variable) {
        bool is_address = reg->file == VEC4_FILE_ADDR;
        bound->variable = ir_add_variable(
            l->b.shader, IR_MODE_GLOBAL, ir_vector_type(is_address ? IR_INT : IR_FLOAT, 4),
            arena_printf(&l->ctx->memory, "%s%u", vec4_file_words[reg->file], first));
    }
    if (bound->element == NO_ELEMENT)
        return ir_variable_ref(bound->variable);

    vec4_index index = reg->index;
    index.offset -= (int32_t)first - bound->element;
    return ir_deref(&l->b, ir_variable_ref(bound->variable), lift_index(l, index));
}

static ir_variable *buffer_variable(lifter *l, int32_t number)
{
    binding *whole = lift_find_binding(l, VEC4_FILE_CONST, number);
    const vec4_declaration *declared = whole->declared;
    if (!whole->variable) {
        arena *memory = &l->ctx->memory;
        whole->variable = ir_add_variable(
            l->b.shader, IR_MODE_UNIFORM,
            declared->type ? declared->type : ir_array_type(memory, vec4_type(), whole->size),
            declared->name ? declared->name
                           : vec4_buffer_name(memory, l->code->stage, declared->buffer));
        whole->variable->loc = declared->loc;
    }
    return whole->variable;
}

ir_value lift_load_constant_row(lifter *l, int32_t number, ir_value row)
{
    return ir_load(&l->b, ir_deref(&l->b, ir_variable_ref(buffer_variable(l, number)), row));
}

static ir_value load_constant(lifter *l, const vec4_register *reg)
{
    int32_t number = reg->dimension.offset;
    if (vec4_is_indirect(reg->index))
        return lift_load_constant_row(l, number, lift_index(l, reg->index));

    ir_variable *variable = buffer_variable(l, number);
    uint32_t row = (uint32_t)reg->index.offset;
    if (row >= variable->type->vectors)
        fail_at(l->ctx, l->b.loc, "CONST[%d][%u] is not declared", number, row);
    ir_value value = ir_load(&l->b, ir_deref_vector(&l->b, variable, row));
    return ir_swizzle(value, 4, IR_IDENTITY & ((1U << 2 * value.lanes) - 1));
}

static ir_value load_immediate(lifter *l, int32_t number)
{
    if ((uint32_t)number >= l->code->immediates.count)
        fail_at(l->ctx, l->b.loc, "IMM[%d] is not declared", number);
    const uint32_t *words = l->code->immediates.items[number].words;
    return ir_constant(l->b.shader, IR_F32, 4,
                       (uint64_t[]){words[0], words[1], words[2], words[3]});
}

/* Whether an indirect register, or the buffer of an indirect constant, can be that one. */
static bool is_candidate(const lifter *l, const vec4_register *reg, uint32_t number)
{
    if (reg->file == VEC4_FILE_IMM)
        return true;
    const binding *bound = &l->files[reg->file].items[number];
    if (reg->file == VEC4_FILE_CONST)
        return bound->declared &&
               (vec4_is_indirect(reg->index) || (uint32_t)reg->index.offset < bound->size);
    return bound->declared && bound->declared->is_per_vertex == reg->has_dimension;
}

/* `index` is a member of `reg`. Out of reach, the result is zero. */
static ir_value select_register(lifter *l, vec4_register *reg, vec4_index *index)
{
    register_range reach = lift_find_reach(l, reg->file, *index);
    ir_value chosen = lift_index(l, *index);
    ir_value result = ir_splat(ir_float(&l->b, IR_F32, 0), 4);
    for (uint32_t number = reach.first; number <= reach.last; number++) {
        if (!is_candidate(l, reg, number))
            continue;
        *index = (vec4_index){.offset = (int32_t)number};
        ir_value is_chosen = lift_is_number(l, chosen, number);
        result = ir_select(&l->b, is_chosen, load_register(l, reg), result);
    }
    return result;
}

static ir_value load_register(lifter *l, const vec4_register *reg)
{
    vec4_register direct = *reg;
    switch (reg->file) {
    case VEC4_FILE_TEMP:
    case VEC4_FILE_ADDR:
    case VEC4_FILE_PRED:
        return lift_as_bits(&l->b, ir_load(&l->b, temporary_ref(l, reg)));
    case VEC4_FILE_CONST:
        return vec4_is_indirect(reg->dimension) ? select_register(l, &direct, &direct.dimension)
                                                : load_constant(l, reg);
    case VEC4_FILE_IMM:
    case VEC4_FILE_IN:
    case VEC4_FILE_OUT:
    case VEC4_FILE_SV:
        if (vec4_is_indirect(reg->index))
            return select_register(l, &direct, &direct.index);
        return reg->file == VEC4_FILE_IMM ? load_immediate(l, reg->index.offset)
                                          : lift_load_interface(l, reg);
    default:
        fail_at(l->ctx, l->b.loc, "%s cannot be read as a value", vec4_file_words[reg->file]);
    }
}

ir_kind lift_kind_of_letter(char type)
{
    switch (type) {
    case 'b':
        return IR_B1;
    case 'i':
        return IR_I32;
    case 'd':
        return IR_F64;
    case 'l':
        return IR_I64;
    default:
        return IR_F32;
    }
}

ir_value lift_source(lifter *l, const vec4_source *source, char type, unsigned mask)
{
    ir_builder *b = &l->b;
    ir_value whole = load_register(l, &source->reg);
    bool is_uniform = (source->negated & mask) == 0 || (source->negated & mask) == mask;
    ir_value lanes[4];
    unsigned count = 0;
    for (unsigned left = mask; left; left &= left - 1) {
        unsigned channel = source->swizzle[lowest_bit(left)];
        ir_value lane =
            channel < 4 ? ir_lane(whole, channel) : ir_float(b, IR_F32, channel == VEC4_ONE);
        bool negates = !is_uniform && (source->negated & BIT(lowest_bit(left)));
        lanes[count++] = negates ? ir_unary(b, OP_fneg, lane) : lane;
    }

    ir_value value = lift_from_bits(b, ir_vec(b, lanes, count), lift_kind_of_letter(type));
    bool is_float = ir_kind_is_float(ir_kind_of(value));
    if (source->is_absolute)
        value = ir_unary(b, is_float ? OP_fabs : OP_iabs, value);
    if ((source->negated & mask) == mask)
        value = ir_unary(b, is_float ? OP_fneg : OP_ineg, value);
    return value;
}

ir_value lift_operand(lifter *l, unsigned number, unsigned mask)
{
    return lift_source(l, &l->instr->sources[number], vec4_source_types(l->instr->op)[number],
                       mask);
}

static ir_value split_lanes(ir_builder *b, ir_value wide)
{
    if (ir_kind_of(wide) == IR_F64)
        wide = ir_convert(b, OP_as_integer, IR_I64, wide);
    ir_value low = ir_convert(b, OP_u2u, IR_I32, wide);
    ir_value halves[] = {low, ir_convert(b, OP_high_32, IR_I32, wide)};
    ir_value words[4];
    for (unsigned i = 0; i < 2U * wide.lanes; i++)
        words[i] = ir_lane(halves[i % 2], i / 2);
    return ir_vec(b, words, 2U * wide.lanes);
}

static void store_outputs(lifter *l, vec4_register reg, ir_value value, unsigned mask)
{
    register_range reach = lift_find_reach(l, VEC4_FILE_OUT, reg.index);
    ir_value chosen = lift_index(l, reg.index);
    for (uint32_t number = reach.first; number <= reach.last; number++) {
        if (!is_candidate(l, &reg, number))
            continue;
        reg.index = (vec4_index){.offset = (int32_t)number};
        ir_construct *branch = ir_begin_if(&l->b, lift_is_number(l, chosen, number));
        lift_store_interface(l, &reg, value, mask);
        ir_leave(&l->b, branch);
    }
}

static void store_register(lifter *l, const vec4_register *reg, ir_value value, unsigned mask)
{
    ir_builder *b = &l->b;
    if (reg->file == VEC4_FILE_ADDR)
        value = lift_from_bits(b, value, IR_I32);
    if (reg->file == VEC4_FILE_TEMP || reg->file == VEC4_FILE_PRED || reg->file == VEC4_FILE_ADDR)
        ir_store_masked(b, temporary_ref(l, reg), value, mask);
    else if (reg->file == VEC4_FILE_OUT && vec4_is_indirect(reg->index))
        store_outputs(l, *reg, value, mask);
    else if (reg->file == VEC4_FILE_OUT)
        lift_store_interface(l, reg, value, mask);
    else if (reg->file != VEC4_FILE_NULL)
        fail_at(l->ctx, b->loc, "%s cannot be written", vec4_file_words[reg->file]);
}

ir_value lift_predicate(lifter *l, unsigned channel)
{
    const vec4_source *predicate = l->instr->predicate;
    ir_value value = ir_lane(load_register(l, &predicate->reg), predicate->swizzle[channel]);
    return ir_binary(&l->b, predicate->negated ? OP_feq : OP_fne, value,
                     ir_float(&l->b, IR_F32, 0));
}

void lift_destination(lifter *l, const vec4_destination *destination, ir_value value)
{
    ir_builder *b = &l->b;
    if (l->instr->saturates && ir_kind_is_float(ir_kind_of(value)))
        value = ir_unary(b, OP_fsat, value);
    if (ir_kind_bits(ir_kind_of(value)) == 64)
        value = split_lanes(b, value);

    unsigned swizzle = 0;
    for (unsigned channel = 0, lane = 0; channel < 4; channel++) {
        if (destination->mask & BIT(channel))
            swizzle |= (lane++ % value.lanes) << 2 * channel;
    }
    value = ir_swizzle(lift_as_bits(b, value), 4, swizzle);
    if (!l->instr->predicate) {
        store_register(l, &destination->reg, value, destination->mask);
        return;
    }

    /* All are read first, since the destination may be the predicate. */
    ir_value acts[4];
    for (unsigned channel = 0; channel < 4; channel++)
        acts[channel] = lift_predicate(l, channel);
    for (unsigned left = destination->mask; left; left &= left - 1) {
        ir_construct *branch = ir_begin_if(b, acts[lowest_bit(left)]);
        store_register(l, &destination->reg, value, BIT(lowest_bit(left)));
        ir_leave(b, branch);
    }
}

void lift_channels(lifter *l, ir_value value)
{
    const vec4_destination *destination = &l->instr->destinations[0];
    ir_value zero = ir_constant(l->b.shader, ir_kind_of(value), 1, (uint64_t[]){0});
    ir_value lanes[4];
    unsigned count = 0;
    for (unsigned left = destination->mask; left; left &= left - 1)
        lanes[count++] = lowest_bit(left) < value.lanes ? ir_lane(value, lowest_bit(left)) : zero;
    lift_destination(l, destination, ir_vec(&l->b, lanes, count));
}
