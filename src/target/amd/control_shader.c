#include "target/amd/control_shader.h"

#include "ir/usage.h"
#include "pass/interface/state.h"

static ir_variable *add_like(ir_shader *shader, ir_mode mode, const ir_variable *model)
{
    ir_variable *variable = ir_add_variable(shader, mode, model->type, model->name);
    variable->qualifiers = model->qualifiers;
    variable->loc = model->loc;
    return variable;
}

/* The reference that `model` is, but for its root, which is one vertex of another variable. */
static ir_value in_vertex(ir_builder *b, ir_value vertex, const ir_instr *model)
{
    if (model->sources[0].def->op == OP_variable)
        return vertex;
    return ir_deref(b, in_vertex(b, vertex, model->sources[0].def), model->sources[1]);
}

static void pass_on(ir_builder *b, const ir_variable *wanted, ir_usage usage, ir_value invocation)
{
    ir_variable *input = add_like(b->shader, IR_MODE_INPUT, wanted);
    ir_variable *output = add_like(b->shader, IR_MODE_OUTPUT, wanted);
    ir_value from = ir_deref(b, ir_variable_ref(input), invocation);
    ir_value to = ir_deref(b, ir_variable_ref(output), invocation);
    uint32_t step = wanted->type->element->vectors;
    for (uint32_t vector = 0; vector < step; vector++) {
        unsigned read = 0;
        for (uint32_t i = vector; i < wanted->type->vectors; i += step)
            read |= ir_usage_of(usage, wanted, i).read;
        if (!read)
            continue;
        const ir_instr *model = ir_deref_vector(b, input, vector).def;
        ir_value value = ir_load(b, in_vertex(b, from, model));
        ir_store(b, in_vertex(b, to, model), value);
    }
}

static void store_levels(ir_builder *b, ir_builtin builtin, const char *name, unsigned count)
{
    const ir_type *type = ir_array_type(&b->shader->ctx->memory, ir_scalar_type(IR_FLOAT), count);
    ir_variable *levels = ir_add_variable(b->shader, IR_MODE_OUTPUT, type, "gl_TessLevel");
    levels->qualifiers = (ir_qualifiers){.flags = IR_PATCH, .builtin = (uint8_t)builtin};
    ir_variable *given =
        ir_add_variable(b->shader, IR_MODE_UNIFORM, ir_vector_type(IR_FLOAT, count), name);
    ir_value values = ir_load(b, ir_variable_ref(given));
    for (unsigned i = 0; i < count; i++)
        ir_store(b, ir_deref_part(b, ir_variable_ref(levels), i), ir_lane(values, i));
}

void amd_supply_control_shader(program *linked, uint32_t patch_points)
{
    const ir_shader *evaluation = linked->stages[IR_STAGE_TESS_EVALUATION];
    if (!evaluation || !linked->stages[IR_STAGE_VERTEX] || linked->stages[IR_STAGE_TESS_CONTROL])
        return;

    ir_shader *shader = ir_new_shader(linked->ctx, IR_STAGE_TESS_CONTROL);
    linked->stages[IR_STAGE_TESS_CONTROL] = shader;
    shader->loc = evaluation->loc;
    shader->properties[IR_PROPERTY_OUTPUT_VERTICES] = patch_points;
    shader->entry = ir_add_function(shader, "main");
    ir_builder b = ir_build_at_end(shader->entry);
    ir_instr *invocation = ir_emit(&b, OP_load_system, IR_I32, 1, NULL, 0);
    invocation->immediate = IR_BUILTIN_INVOCATION_ID;

    ir_usage usage = ir_find_usage(&linked->ctx->memory, evaluation, BIT(IR_MODE_INPUT));
    for (uint32_t i = 0; i < evaluation->variables.count; i++) {
        const ir_variable *input = evaluation->variables.items[i];
        if (usage.variables[input->id] && ir_is_per_vertex(evaluation, input))
            pass_on(&b, input, usage, ir_result(invocation));
    }
    store_levels(&b, IR_BUILTIN_TESS_LEVEL_OUTER, STATE_OUTER_LEVELS, 4);
    store_levels(&b, IR_BUILTIN_TESS_LEVEL_INNER, STATE_INNER_LEVELS, 2);
}
