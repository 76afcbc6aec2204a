/* Divides the coordinates of a projective lookup, and any comparator, in the shader. */
#include "pass/interface/texture.h"

static bool lower(ir_builder *b, ir_instr *instr, void *data)
{
    const uint64_t *dimensions = data;
    if (!has_role(instr, IR_ROLE_PROJECTOR) || !(*dimensions & BIT(instr->texture.shape.dimension)))
        return false;

    texture_parts parts = take_apart(instr);
    ir_value *roles = parts.roles;
    ir_value reciprocal = ir_unary(b, OP_frcp, roles[IR_ROLE_PROJECTOR]);
    roles[IR_ROLE_PROJECTOR] = IR_NONE;
    roles[IR_ROLE_COORD] = ir_fmul(b, roles[IR_ROLE_COORD], reciprocal);
    if (roles[IR_ROLE_COMPARATOR].def)
        roles[IR_ROLE_COMPARATOR] = ir_fmul(b, roles[IR_ROLE_COMPARATOR], reciprocal);
    return rewrite_texture(b, instr, &parts);
}

bool lower_projection(ir_shader *shader, pass_args args)
{
    return ir_rewrite_ops(shader, IR_OPS(OP_sample), lower, &args.mask);
}
