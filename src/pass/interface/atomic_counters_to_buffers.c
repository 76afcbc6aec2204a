/* Turns each array of atomic counters that lower_atomic_counters has made, and that is used, into a
 * storage block. The bindings are moved, to keep clear of the shader's own blocks. */
#include "pass/pass.h"

static void make_block(ir_shader *shader, ir_variable *counters, uint32_t first_binding)
{
    arena *memory = &shader->ctx->memory;
    ir_member member = {
        .name = "counters",
        .type = ir_array_type(memory, ir_scalar_type(IR_UINT), counters->type->length),
        .loc = counters->loc,
    };
    ir_type *block = ir_struct_type(memory, counters->name, &member, 1);
    block->is_block = true;
    ir_redeclare(counters, IR_MODE_BUFFER, block);
    counters->qualifiers.flags |= IR_STD430 | IR_COHERENT;
    counters->qualifiers.layouts[IR_LAYOUT_BINDING] += first_binding;
}

static bool lower(ir_builder *b, ir_instr *instr, void *data)
{
    const uint32_t *first_binding = data;
    if (instr->op != OP_deref || instr->ref.type->base != IR_ATOMIC_COUNTER)
        return false;
    ir_variable *counters = instr->ref.variable;
    if (instr->sources[0].def != &counters->ref ||
        ir_has_layout(&counters->qualifiers, IR_LAYOUT_OFFSET))
        return false;

    if (counters->mode == IR_MODE_UNIFORM)
        make_block(b->shader, counters, *first_binding);
    ir_value array = ir_deref_part(b, ir_variable_ref(counters), 0);
    return ir_rewrite_to(b, instr, ir_deref(b, array, instr->sources[1]));
}

bool atomic_counters_to_buffers(ir_shader *shader, pass_args args)
{
    return ir_rewrite(shader, lower, &args.limit);
}
