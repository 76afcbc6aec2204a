/* Moves the locals of a normalised shader to scratch memory, from slot 0, with a slot for each
 * vector. The index of a store is clamped, so that it cannot reach another variable. */
#include "pass/pass.h"

#define STAYS UINT32_MAX

static bool rewrite(ir_builder *b, ir_instr *instr, void *data)
{
    const uint32_t *first_slots = data;
    if (instr->op != OP_load && instr->op != OP_store)
        return false;
    const ir_instr *ref = instr->sources[0].def;
    ir_variable *variable = ref->ref.variable;
    if (ref->ref.mode != IR_MODE_LOCAL || first_slots[variable->id] == STAYS)
        return false;

    ir_io io = {.variable = variable, .slot = first_slots[variable->id], .slot_count = 1};
    ir_value index = IR_NONE;
    for (; ref->op == OP_deref; ref = ref->sources[0].def) {
        const ir_type *whole = ref->sources[0].def->ref.type;
        ir_value step = ref->sources[1];
        if (ir_is_constant(step)) {
            uint32_t part = (uint32_t)MIN(ir_constant_bits(step, 0), whole->length - 1);
            io.slot += ir_part_first_vector(whole, part);
            continue;
        }
        uint32_t stride = whole->element->vectors;
        step = ir_index32(b, step);
        if (stride > 1)
            step = ir_binary(b, OP_imul, step, ir_integer(b, ir_kind_of(step), stride));
        index = index.def ? ir_binary(b, OP_iadd, index, step) : step;
        io.slot_count += (whole->length - 1) * stride;
    }

    if (instr->op == OP_load)
        return ir_rewrite_to(
            b, instr, ir_load_slot(b, OP_load_scratch, instr->kind, instr->lanes, io, index));
    if (index.def) {
        index = ir_binary(b, OP_imax, index, ir_integer(b, ir_kind_of(index), 0));
        index = ir_binary(b, OP_imin, index, ir_integer(b, ir_kind_of(index), io.slot_count - 1));
    }
    io.mask = (uint8_t)instr->immediate;
    ir_store_slot(b, OP_store_scratch, io, instr->sources[1], index);
    ir_remove(b->function, instr);
    return true;
}

static bool drop_deref(ir_builder *b, ir_instr *instr, void *data)
{
    const uint32_t *first_slots = data;
    if (instr->op != OP_deref || instr->ref.mode != IR_MODE_LOCAL ||
        first_slots[instr->ref.variable->id] == STAYS)
        return false;
    ir_remove(b->function, instr);
    return true;
}

bool locals_to_scratch(ir_shader *shader, pass_args args)
{
    uint32_t *first_slots = ARENA_ARRAY(&shader->ctx->scratch, uint32_t, shader->variable_count);
    const ir_variable_list *locals = &shader->entry->locals;
    uint32_t slot_count = 0;
    for (uint32_t i = 0; i < locals->count; i++) {
        const ir_variable *local = locals->items[i];
        bool moves = local->type->scalars > args.limit;
        first_slots[local->id] = moves ? slot_count : STAYS;
        slot_count += moves ? local->type->vectors : 0;
    }
    if (slot_count == 0 || !ir_rewrite_function(shader->entry, rewrite, first_slots))
        return false;
    ir_rewrite_function(shader->entry, drop_deref, first_slots);
    return true;
}
