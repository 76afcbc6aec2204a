#include "pass/interface/slots.h"

#include "ir/usage.h"

typedef struct counters {
    uint32_t slots[IR_MODE_COUNT];
    uint32_t units;
} counters;

static vector_slot *number_vectors(const ir_type *type, vector_slot *next, uint32_t *slots,
                                   uint32_t *units)
{
    if (ir_type_is_opaque(type) || ir_type_is_value(type)) {
        uint32_t *counter = ir_type_is_opaque(type) ? units : slots;
        *next = (vector_slot){(*counter)++, 0, (uint8_t)ir_lane_mask(type->lanes)};
        return next + 1;
    }
    for (uint32_t i = 0; i < type->length; i++)
        next = number_vectors(ir_part_type(type, i), next, slots, units);
    return next;
}

slot_table slot_table_of(const ir_shader *shader, pass_args args)
{
    if (args.data)
        return *(const slot_table *)args.data;

    arena *scratch = &shader->ctx->scratch;
    slot_table table = {ARENA_ARRAY(scratch, vector_slot *, shader->variable_count)};
    counters next = {0};
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        const ir_variable *variable = shader->variables.items[i];
        const ir_qualifiers *qualifiers = &variable->qualifiers;
        if (variable->mode > IR_MODE_UNIFORM)
            continue;
        if (ir_has_layout(qualifiers, IR_LAYOUT_LOCATION))
            next.slots[variable->mode] = qualifiers->layouts[IR_LAYOUT_LOCATION];
        if (ir_has_layout(qualifiers, IR_LAYOUT_BINDING))
            next.units = qualifiers->layouts[IR_LAYOUT_BINDING];
        table.variables[variable->id] = ARENA_ARRAY(scratch, vector_slot, variable->type->vectors);
        number_vectors(variable->type, table.variables[variable->id], &next.slots[variable->mode],
                       &next.units);
    }
    return table;
}

/* Adds the run-time indices of a reference, outermost first. `first` is in the variable's table. */
static void add_indices(ir_builder *b, const ir_instr *ref, const vector_slot *first,
                        slot_address *address)
{
    if (ref->op != OP_deref)
        return;
    add_indices(b, ref->sources[0].def, first, address);

    ir_value index = ref->sources[1];
    if (ir_is_constant(index))
        return;
    /* An input may be longer than the output that feeds it, and then its end has no place. */
    uint32_t step = ref->ref.type->vectors;
    uint32_t last = ref->sources[0].def->ref.type->length - 1;
    while (last > 0 && !first[last * step].lane_mask)
        last--;
    if (last == 0)
        return;

    uint32_t stride = first[step].slot - first->slot;
    index = ir_index32(b, index);
    if (stride != 1)
        index = ir_binary(b, OP_imul, index, ir_integer(b, IR_I32, stride));
    address->index = address->index.def ? ir_binary(b, OP_iadd, address->index, index) : index;
    address->slot_count += last * stride;
}

slot_address find_slot(ir_builder *b, slot_table table, const ir_instr *ref)
{
    ir_path path = ir_trace(ref);
    const vector_slot *vectors = table.variables[path.variable->id];
    slot_address address = {.slot_count = 1};
    if (!vectors || path.vector >= path.variable->type->vectors || !vectors[path.vector].lane_mask)
        return address;

    address.first = vectors[path.vector];
    if (path.is_indexed)
        add_indices(b, ref, &vectors[path.vector], &address);
    return address;
}
