/* Under the flat shade model, a fragment's colours are flat unless they say otherwise. */
#include "pass/interface/variables.h"

bool lower_shade_model(ir_shader *shader, pass_args args)
{
    if (!args.key->is_flat_shaded || shader->stage != IR_STAGE_FRAGMENT)
        return false;

    bool changed = false;
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        ir_variable *variable = shader->variables.items[i];
        ir_qualifiers *qualifiers = &variable->qualifiers;
        if (variable->mode == IR_MODE_INPUT && qualifiers->builtin >= IR_BUILTIN_COLOR &&
            qualifiers->builtin <= IR_BUILTIN_BACK_SECONDARY_COLOR &&
            !(qualifiers->flags & (IR_SMOOTH | IR_FLAT | IR_NOPERSPECTIVE))) {
            qualifiers->flags |= IR_FLAT;
            changed = true;
        }
    }
    return changed;
}
