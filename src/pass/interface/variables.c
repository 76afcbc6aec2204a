#include "pass/interface/variables.h"

ir_variable *require_state(ir_shader *shader, const char *name, unsigned lanes, uint32_t length)
{
    const ir_type *type = ir_vector_type(IR_FLOAT, lanes);
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        ir_variable *variable = shader->variables.items[i];
        if (variable->mode != IR_MODE_UNIFORM || strcmp(variable->name, name) != 0)
            continue;
        const ir_type *found = variable->type;
        if (length > 0 ? found->base != IR_ARRAY || found->element != type : found != type)
            fail_at(shader->ctx, variable->loc, "'%s' is the name of state of another type", name);
        return variable;
    }
    if (length > 0)
        type = ir_array_type(&shader->ctx->memory, type, length);
    return ir_add_variable(shader, IR_MODE_UNIFORM, type, name);
}

ir_variable *require_builtin(ir_shader *shader, ir_mode mode, ir_builtin builtin,
                             const ir_type *type, const char *name)
{
    ir_variable *variable = ir_find_builtin(shader, mode, builtin);
    if (!variable) {
        variable = ir_add_variable(shader, mode, type, name);
        variable->qualifiers.builtin = (uint8_t)builtin;
    }
    return variable;
}

ir_builtin loaded_builtin(const ir_instr *instr, ir_mode mode)
{
    if (instr->op != OP_load)
        return IR_BUILTIN_NONE;
    const ir_instr *ref = instr->sources[0].def;
    if (ref->op != OP_variable || ref->ref.mode != mode)
        return IR_BUILTIN_NONE;
    return (ir_builtin)ref->ref.variable->qualifiers.builtin;
}

void finish_outputs(ir_shader *shader, output_finisher *finish, const void *data)
{
    if (shader->stage != IR_STAGE_GEOMETRY) {
        ir_builder b = ir_build_at_end(shader->entry);
        finish(&b, data);
        return;
    }
    IR_FOR_EACH(instr, shader->entry) {
        if (instr->op == OP_emit_vertex) {
            ir_builder b = ir_build_before(shader->entry, instr);
            finish(&b, data);
        }
    }
}
