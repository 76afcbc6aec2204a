/* Makes each specialisation constant the value that it has now, in the code, in the local size
 * and in the lengths of local arrays. */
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

static const ir_type *frozen_type(arena *memory, const ir_type *type)
{
    if (!type->holds_formula)
        return type;
    ir_type *frozen = arena_copy(memory, type, sizeof *type);
    frozen->holds_formula = false;
    frozen->formula = NULL;
    if (type->base == IR_ARRAY) {
        frozen->element = frozen_type(memory, type->element);
        return frozen;
    }

    ir_member *members = arena_copy(memory, type->members, type->length * sizeof *members);
    for (uint32_t i = 0; i < type->length; i++)
        members[i].type = frozen_type(memory, members[i].type);
    frozen->members = members;
    return frozen;
}

/* So that they can become SSA values. */
static bool freeze_locals(ir_function *function)
{
    bool changed = false;
    for (uint32_t i = 0; i < function->locals.count; i++) {
        ir_variable *local = function->locals.items[i];
        changed |= local->type->holds_formula;
        ir_redeclare(local, local->mode, frozen_type(&function->shader->ctx->memory, local->type));
    }
    if (changed)
        ir_refresh_derefs(function);
    return changed;
}

bool freeze_specialization(ir_shader *shader, pass_args args)
{
    (void)args;
    bool changed = ir_rewrite(shader, freeze, NULL);
    changed |= freeze_locals(shader->entry);
    for (unsigned axis = 0; axis < 3; axis++)
        changed |= freeze_local_size(shader, axis);
    return changed;
}
