/* Makes each specialisation constant the value that it has now, in the code and in the local size.
 */
#include "pass/pass.h"

static bool freeze(ir_builder *b, ir_instr *instr, void *data)
{
    (void)data;
    if (instr->op != OP_load || instr->sources[0].def->op != OP_variable)
        return false;
    const ir_variable *variable = instr->sources[0].def->ref.variable;
    if (variable->mode != IR_MODE_SPECIALIZATION || !variable->initializer)
        return false;
    return ir_rewrite_to(
        b, instr,
        ir_constant(b->shader, (ir_kind)instr->kind, instr->lanes, variable->initializer));
}

static bool freeze_local_size(ir_shader *shader, unsigned axis)
{
    uint32_t *id = &shader->properties[IR_PROPERTY_LOCAL_SIZE_X_ID + axis];
    uint32_t *size = &shader->properties[IR_PROPERTY_LOCAL_SIZE_X + axis];
    if (*id == 0)
        return false;
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        const ir_variable *variable = shader->variables.items[i];
        if (variable->mode == IR_MODE_SPECIALIZATION && variable->initializer &&
            variable->qualifiers.layouts[IR_LAYOUT_CONSTANT_ID] == *id - 1)
            *size = (uint32_t)variable->initializer[0];
    }
    *size = MAX(*size, 1);
    *id = 0;
    return true;
}

bool freeze_specialization(ir_shader *shader, pass_args args)
{
    (void)args;
    bool changed = ir_rewrite(shader, freeze, NULL);
    for (unsigned axis = 0; axis < 3; axis++)
        changed |= freeze_local_size(shader, axis);
    return changed;
}
