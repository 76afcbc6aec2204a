/* Splits each copy of something that holds structures into copies of its members, so that every
 * copy that is left is of a numeric type or an array of one. */
#include "pass/pass.h"

static bool holds_structures(ir_value ref)
{
    return ir_type_without_arrays(ref.def->ref.type)->base == IR_STRUCT;
}

static void copy_members(ir_builder *b, ir_value to, ir_value from)
{
    if (!holds_structures(to) || to.def->ref.type->formula) {
        ir_copy(b, to, from);
        return;
    }
    for (uint32_t i = 0; i < to.def->ref.type->length; i++) {
        ir_value to_part = ir_deref_part(b, to, i);
        copy_members(b, to_part, ir_deref_part(b, from, i));
    }
}

static bool split_copy(ir_builder *b, ir_instr *instr, void *data)
{
    (void)data;
    if (instr->op != OP_copy || !holds_structures(instr->sources[0]) ||
        instr->sources[0].def->ref.type->formula)
        return false;
    copy_members(b, instr->sources[0], instr->sources[1]);
    ir_remove(b->function, instr);
    return true;
}

bool split_copies(ir_shader *shader, pass_args args)
{
    (void)args;
    return ir_rewrite(shader, split_copy, NULL);
}
