/* For a target that is not SPIR-V: drops what is printed, follows in a local whether a fragment has
 * become a helper, and refuses what only a driver can give. */
#include "pass/pass.h"

static const char *lacking_feature(const ir_shader *shader, const ir_instr *instr)
{
    if (ir_has(instr, IR_OP_QUAD) &&
        shader->properties[IR_PROPERTY_DERIVATIVE_GROUP] != IR_GROUP_NONE)
        return "derivatives in a compute shader";
    bool is_texture = ir_ops[instr->op].payload == IR_PAYLOAD_TEXTURE;
    if (instr->op == OP_is_resident || (is_texture && instr->texture.gives_residency))
        return "the residency of sparse textures";
    if (is_texture && ir_base_kind((ir_base)instr->texture.shape.texel) == IR_I64)
        return "images of 64-bit integers";
    if (instr->op == OP_barrier && instr->immediate >= IR_BARRIER_LOCK)
        return "an interlock between fragments";

    const ir_instr *root = instr->source_count > 0 ? instr->sources[0].def : instr;
    if (root->op != OP_variable)
        return NULL;
    const ir_variable *variable = root->ref.variable;
    if (variable->qualifiers.flags & IR_PER_VERTEX)
        return "fragment inputs for each vertex";
    if (variable->qualifiers.builtin > IR_BUILTIN_SUBGROUP_LT_MASK ||
        variable->qualifiers.builtin == IR_BUILTIN_PRIMITIVE_SHADING_RATE)
        return variable->name;
    return NULL;
}

static ir_value new_helper_flag(ir_function *function)
{
    const ir_type *type = ir_scalar_type(IR_BOOL);
    ir_shader *shader = function->shader;
    ir_variable *at_start = ir_find_builtin(shader, IR_MODE_SYSTEM, IR_BUILTIN_HELPER_INVOCATION);
    if (!at_start) {
        at_start = ir_add_variable(shader, IR_MODE_SYSTEM, type, "gl_HelperInvocation");
        at_start->qualifiers.builtin = IR_BUILTIN_HELPER_INVOCATION;
    }
    ir_builder b = ir_build_before(function, function->begin.next);
    ir_value flag = ir_variable_ref(ir_add_local(function, type, "is_helper"));
    ir_store(&b, flag, ir_load(&b, ir_variable_ref(at_start)));
    return flag;
}

static bool lower_instr(ir_builder *b, ir_instr *instr, void *data)
{
    const ir_value *flag = data;
    if (instr->op == OP_is_helper)
        return ir_rewrite_to(b, instr, ir_load(b, *flag));
    if (instr->op == OP_print) {
        ir_remove(b->function, instr);
        return true;
    }
    if (instr->op != OP_discard || !flag->def)
        return false;
    ir_store(b, *flag, ir_select(b, instr->sources[0], ir_bool(b, true), ir_load(b, *flag)));
    return true;
}

bool lower_extensions(ir_shader *shader, pass_args args)
{
    (void)args;
    bool asks_for_helper = false;
    IR_FOR_EACH(instr, shader->entry) {
        asks_for_helper |= instr->op == OP_is_helper;
        const char *lacking = lacking_feature(shader, instr);
        if (lacking) {
            error_at(shader->ctx, instr->loc, "only the target spirv supports %s", lacking);
            context_refuse(shader->ctx);
        }
    }
    ir_value flag = asks_for_helper ? new_helper_flag(shader->entry) : IR_NONE;
    return ir_rewrite_function(shader->entry, lower_instr, &flag);
}
