/* Turns the constant initialisers of variables in the chosen modes into stores, a vector at a time:
 * a local's at the top of its function, any other's at the top of the entry point. */
#include "pass/pass.h"

static void store_constant(ir_builder *b, ir_value ref, const uint64_t *scalars)
{
    const ir_type *type = ref.def->ref.type;
    if (ir_type_is_value(type)) {
        ir_store(b, ref, ir_constant(b->shader, ir_base_kind(type->base), type->lanes, scalars));
        return;
    }
    for (uint32_t i = 0; i < type->length; i++)
        store_constant(b, ir_deref_part(b, ref, i), scalars + ir_part_first_scalar(type, i));
}

static bool lower_list(ir_function *function, const ir_variable_list *variables, uint64_t modes)
{
    bool changed = false;
    ir_builder b = ir_build_before(function, function->begin.next);
    for (uint32_t i = 0; i < variables->count; i++) {
        ir_variable *variable = variables->items[i];
        if (!variable->initializer || !(modes & BIT(variable->mode)))
            continue;
        b.loc = variable->loc;
        store_constant(&b, ir_variable_ref(variable), variable->initializer);
        variable->initializer = NULL;
        changed = true;
    }
    return changed;
}

static bool lower_function(ir_function *function, pass_args args)
{
    uint64_t modes = args.mask & ~(uint64_t)IR_READ_ONLY_MODES;
    bool changed = lower_list(function, &function->locals, modes);
    if (function == function->shader->entry)
        changed |= lower_list(function, &function->shader->variables, modes);
    return changed;
}

bool lower_initializers(ir_shader *shader, pass_args args)
{
    return for_each_function(shader, lower_function, args);
}
