/* Where variables are kept. What the outside sees is declared at once; the rest gets an IR variable
 * only when something needs a reference to it. */
#include "front/glsl/lower/lower.h"

static const ir_type *lower_struct(glsl_lowering *l, const ir_type *type)
{
    arena *memory = &l->ctx->memory;
    uint32_t number = map_get(&l->structure_numbers, pointer_key(type));
    if (number != MAP_ABSENT)
        return l->structures.items[number];

    number = 0;
    while (number < l->structures.count &&
           (type->is_block || !glsl_types_match(l->structures.items[number], type)))
        number++;
    if (number == l->structures.count) {
        ir_member *members = arena_copy(memory, type->members, type->length * sizeof *members);
        for (uint32_t i = 0; i < type->length; i++)
            members[i].type = glsl_lower_type(l, members[i].type);
        ir_type *shared = ir_struct_type(memory, type->name, members, type->length);
        shared->is_block = type->is_block;
        number = l->structures.count;
        VEC_PUSH(memory, &l->structures, shared);
    }
    *map_insert(memory, &l->structure_numbers, pointer_key(type)) = number;
    return l->structures.items[number];
}

const ir_type *glsl_lower_type(glsl_lowering *l, const ir_type *type)
{
    if (l->stage->unit_count == 1 || ir_type_without_arrays(type)->base != IR_STRUCT)
        return type;
    if (type->base == IR_STRUCT)
        return lower_struct(l, type);
    return ir_array_type(&l->ctx->memory, glsl_lower_type(l, type->element), type->length);
}

ir_value glsl_temporary(glsl_lowering *l, const ir_type *type, const char *name)
{
    ir_variable *local = ir_add_local(l->b.function, glsl_lower_type(l, type), name);
    local->loc = l->b.loc;
    return ir_variable_ref(local);
}

static void declare(glsl_lowering *l, glsl_variable *variable)
{
    const ir_type *type = variable->type;
    if (variable->mode == IR_MODE_LOCAL && glsl_is_unsized(type))
        type = ir_array_type(&l->ctx->memory, type->element, MAX(variable->extent, 1U));
    type = glsl_lower_type(l, type);

    /* A constant is a global wherever it is declared, so that its value is stated once. */
    bool is_computed = variable->is_specialized && variable->mode != IR_MODE_SPECIALIZATION;
    const uint64_t *value = is_computed ? NULL : variable->value;
    ir_mode mode = variable->mode == IR_MODE_LOCAL && value ? IR_MODE_GLOBAL : variable->mode;
    ir_variable *lowered = mode == IR_MODE_LOCAL
                               ? ir_add_local(l->b.function, type, variable->name)
                               : ir_add_variable(l->stage->shader, mode, type, variable->name);
    lowered->loc = variable->loc;
    lowered->initializer = value;
    lowered->qualifiers = variable->qualifiers;
    if (mode == IR_MODE_LOCAL)
        lowered->qualifiers.flags &= ~(uint32_t)IR_IS_WRITTEN;
    variable->ref = &lowered->ref;
}

/* Each output that goes to a feedback buffer states the stride, wherever that was given. */
static void state_xfb_stride(const glsl_unit *unit, glsl_variable *output)
{
    const ir_type *element = ir_type_without_arrays(output->type);
    const ir_qualifiers *captured = &output->qualifiers;
    for (uint32_t i = 0; element->is_block && i < element->length; i++) {
        if (ir_has_layout(&element->members[i].qualifiers, IR_LAYOUT_XFB_BUFFER))
            captured = &element->members[i].qualifiers;
    }
    if (!ir_has_layout(captured, IR_LAYOUT_XFB_BUFFER))
        return;

    uint32_t xfb_buffer = captured->layouts[IR_LAYOUT_XFB_BUFFER];
    ir_set_layout(&output->qualifiers, IR_LAYOUT_XFB_BUFFER, xfb_buffer);
    if (unit->xfb_stride_locs[xfb_buffer] != NO_LOC)
        ir_set_layout(&output->qualifiers, IR_LAYOUT_XFB_STRIDE, unit->xfb_strides[xfb_buffer]);
}

void glsl_declare_globals(glsl_lowering *l)
{
    for (uint32_t i = 0; i < l->stage->globals.count; i++) {
        glsl_variable *variable = l->stage->globals.items[i];
        if (variable->mode == IR_MODE_OUTPUT)
            state_xfb_stride(l->stage->units[0], variable);
        if (variable->mode != IR_MODE_GLOBAL &&
            (!variable->is_builtin || variable->uses > 0 || variable->is_redeclared))
            declare(l, variable);
    }
    glsl_publish_subroutines(l->stage);
}

__attribute__((noinline)) static ir_value find_home(glsl_lowering *l, glsl_variable *variable)
{
    if (variable->bound) {
        ir_value copy = glsl_temporary(l, variable->type, variable->name);
        glsl_store(l, copy, variable->bound);
        return copy;
    }
    if (variable->first)
        variable = variable->first;
    if (!variable->ref)
        declare(l, variable);
    return ir_result(variable->ref);
}

ir_value glsl_variable_ref(glsl_lowering *l, glsl_variable *variable)
{
    return variable->ref ? ir_result(variable->ref) : find_home(l, variable);
}

ir_value glsl_constant_ref(glsl_lowering *l, const glsl_expr *expr)
{
    ir_variable *table =
        ir_add_variable(l->stage->shader, IR_MODE_GLOBAL, glsl_lower_type(l, expr->type), "table");
    table->loc = expr->loc;
    table->initializer = glsl_evaluate(&l->evaluator, expr);
    return ir_variable_ref(table);
}

const uint64_t *glsl_fixed_value(const glsl_lowering *l, const glsl_variable *variable)
{
    if (variable->first)
        variable = variable->first;
    bool is_unchanged = l->folds && variable->mode == IR_MODE_GLOBAL &&
                        !(variable->qualifiers.flags & IR_IS_WRITTEN);
    return (variable->is_const || is_unchanged) && !variable->is_specialized ? variable->value
                                                                             : NULL;
}

/* A local that is never assigned needs no memory: its scope is that of the SSA values. */
void glsl_bind_variable(glsl_lowering *l, glsl_variable *variable, const glsl_operand *value)
{
    if (l->binds && variable->mode == IR_MODE_LOCAL &&
        !(variable->qualifiers.flags & IR_IS_WRITTEN))
        variable->bound = arena_copy(&l->ctx->memory, value, sizeof *value);
    else
        glsl_store(l, glsl_variable_ref(l, variable), value);
}
