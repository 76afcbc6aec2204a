/* Turns loads of system variables into load_system. Those that the mask names are computed from
 * others, where that can be done. An array of scalars is loaded as one vector. */
#include "pass/pass.h"

static_assert(IR_BUILTIN_SUBGROUP_LT_MASK < 64, "the mask has a bit for each that is computed");

static ir_value system_value(ir_builder *b, uint64_t computed, ir_builtin builtin, ir_kind kind,
                             unsigned lanes);

static ir_value system_integer(ir_builder *b, uint64_t computed, ir_builtin builtin, unsigned lanes)
{
    return system_value(b, computed, builtin, IR_I32, lanes);
}

/* IR_NONE if it is to be specialised, or given at the dispatch. */
static ir_value fixed_workgroup_size(ir_builder *b)
{
    const uint32_t *properties = b->shader->properties;
    uint64_t size[3];
    for (unsigned i = 0; i < COUNT_OF(size); i++) {
        size[i] = MAX(properties[IR_PROPERTY_LOCAL_SIZE_X + i], 1);
        if (properties[IR_PROPERTY_LOCAL_SIZE_X_ID + i])
            return IR_NONE;
    }
    return properties[IR_PROPERTY_LOCAL_SIZE_X] ? ir_constant(b->shader, IR_I32, 3, size) : IR_NONE;
}

static ir_value multiply_add(ir_builder *b, ir_value x, ir_value y, ir_value z)
{
    return ir_binary(b, OP_iadd, ir_binary(b, OP_imul, x, y), z);
}

static ir_value global_id(ir_builder *b, uint64_t computed)
{
    ir_value group = system_integer(b, computed, IR_BUILTIN_WORKGROUP_ID, 3);
    ir_value size = system_integer(b, computed, IR_BUILTIN_WORKGROUP_SIZE, 3);
    return multiply_add(b, group, size, system_integer(b, computed, IR_BUILTIN_LOCAL_ID, 3));
}

static ir_value local_index(ir_builder *b, uint64_t computed)
{
    ir_value id = system_integer(b, computed, IR_BUILTIN_LOCAL_ID, 3);
    ir_value size = system_integer(b, computed, IR_BUILTIN_WORKGROUP_SIZE, 3);
    ir_value row = multiply_add(b, ir_lane(id, 2), ir_lane(size, 1), ir_lane(id, 1));
    return multiply_add(b, row, ir_lane(size, 0), ir_lane(id, 0));
}

static ir_value instance_index(ir_builder *b, uint64_t computed)
{
    ir_value id = system_integer(b, computed, IR_BUILTIN_INSTANCE_ID, 1);
    return ir_binary(b, OP_iadd, id, system_integer(b, computed, IR_BUILTIN_BASE_INSTANCE, 1));
}

static ir_value compute(ir_builder *b, uint64_t computed, ir_builtin builtin)
{
    switch (builtin) {
    case IR_BUILTIN_WORKGROUP_SIZE:
        return fixed_workgroup_size(b);
    case IR_BUILTIN_GLOBAL_ID:
        return global_id(b, computed);
    case IR_BUILTIN_LOCAL_INDEX:
        return local_index(b, computed);
    case IR_BUILTIN_INSTANCE_INDEX:
        return instance_index(b, computed);
    default:
        return IR_NONE;
    }
}

static ir_value system_value(ir_builder *b, uint64_t computed, ir_builtin builtin, ir_kind kind,
                             unsigned lanes)
{
    bool is_computed = builtin <= IR_BUILTIN_SUBGROUP_LT_MASK && (computed >> builtin & 1);
    ir_value value = is_computed ? compute(b, computed, builtin) : IR_NONE;
    if (value.def)
        return value;
    ir_instr *load = ir_emit(b, OP_load_system, kind, lanes, NULL, 0);
    load->immediate = builtin;
    return ir_result(load);
}

static bool lower(ir_builder *b, ir_instr *instr, void *data)
{
    const uint64_t *computed = data;
    if (instr->sources[0].def->ref.mode != IR_MODE_SYSTEM)
        return false;

    const ir_instr *ref = instr->sources[0].def;
    const ir_variable *variable = ref->ref.variable;
    if (variable->type->scalars > IR_MAX_LANES)
        return false;
    ir_value value = system_value(b, *computed, (ir_builtin)variable->qualifiers.builtin,
                                  (ir_kind)instr->kind, variable->type->scalars);
    if (ref->op == OP_deref)
        value = ir_extract_lane(b, value, ref->sources[1]);
    return ir_rewrite_to(b, instr, value);
}

bool lower_system_values(ir_shader *shader, pass_args args)
{
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        if (shader->variables.items[i]->mode == IR_MODE_SYSTEM)
            return ir_rewrite_ops(shader, IR_OPS(OP_load), lower, &args.mask);
    }
    return false;
}
