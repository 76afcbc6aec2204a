/* Compares in the shader: a shadow lookup becomes a plain one, whose first lane is the depth. So
 * filtering blends depths and not verdicts, and the result is always 0 or 1. */
#include "pass/interface/texture.h"
#include "pass/interface/variables.h"

static ir_value compare(ir_builder *b, compare_function function, ir_value reference,
                        ir_value depth)
{
    switch (function) {
    case COMPARE_LEQUAL:
        return ir_binary(b, OP_fge, depth, reference);
    case COMPARE_GEQUAL:
        return ir_binary(b, OP_fge, reference, depth);
    case COMPARE_LESS:
        return ir_binary(b, OP_flt, reference, depth);
    case COMPARE_GREATER:
        return ir_binary(b, OP_flt, depth, reference);
    case COMPARE_EQUAL:
        return ir_binary(b, OP_feq, reference, depth);
    case COMPARE_NOTEQUAL:
        return ir_binary(b, OP_fne, reference, depth);
    default:
        return ir_bool(b, function == COMPARE_ALWAYS);
    }
}

static ir_value spread(ir_builder *b, depth_mode mode, ir_value verdict)
{
    ir_value zero = ir_float(b, ir_kind_of(verdict), 0);
    ir_value one = ir_float(b, ir_kind_of(verdict), 1);
    switch (mode) {
    case DEPTH_MODE_LUMINANCE:
        return ir_vec(b, (ir_value[]){ir_splat(verdict, 3), one}, 2);
    case DEPTH_MODE_ALPHA:
        return ir_vec(b, (ir_value[]){ir_splat(zero, 3), verdict}, 2);
    case DEPTH_MODE_RED:
        return ir_vec(b, (ir_value[]){verdict, zero, zero, one}, 4);
    default:
        return ir_splat(verdict, 4);
    }
}

static bool lower(ir_builder *b, ir_instr *instr, void *data)
{
    const draw_key *key = ((const pass_args *)data)->key;
    if (!has_role(instr, IR_ROLE_COMPARATOR) || has_role(instr, IR_ROLE_TEXTURE) ||
        has_role(instr, IR_ROLE_UNIT) || instr->texture.unit >= KEY_SAMPLERS)
        return false;

    texture_parts parts = take_apart(instr);
    ir_value reference = parts.roles[IR_ROLE_COMPARATOR];
    if (parts.roles[IR_ROLE_PROJECTOR].def)
        reference = ir_binary(b, OP_fdiv, reference, parts.roles[IR_ROLE_PROJECTOR]);
    /* As OpenGL does for a depth texture that is not floating-point. */
    reference = ir_unary(b, OP_fsat, reference);

    parts.roles[IR_ROLE_COMPARATOR] = IR_NONE;
    parts.texture.shape.is_shadow = false;
    parts.lanes = 4;
    ir_value depth = ir_lane(put_together(b, instr, &parts), 0);

    uint32_t unit = instr->texture.unit;
    ir_value passes = compare(b, (compare_function)key->samplers[unit].compare, reference, depth);
    ir_value verdict = ir_convert(b, OP_b2f, (ir_kind)instr->kind, passes);
    if (instr->lanes > 1)
        verdict = spread(b, (depth_mode)key->samplers[unit].depth_mode, verdict);
    return ir_rewrite_to(b, instr, verdict);
}

bool lower_shadow(ir_shader *shader, pass_args args)
{
    return ir_rewrite_ops(shader, IR_OPS(OP_sample), lower, &args);
}
