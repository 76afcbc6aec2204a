/* Turns a lookup with explicit gradients into one with an explicit level, which loses only
 * anisotropy. The size of each texture comes from a uniform. */
#include "pass/interface/state.h"
#include "pass/interface/texture.h"
#include "pass/interface/variables.h"

/* What takes a gradient to texels. On a cube it is exact at the middle of a face. */
static ir_value texel_scale(ir_builder *b, const texture_parts *parts)
{
    ir_variable *sizes = require_state(b->shader, STATE_TEXTURE_SIZES, 3, KEY_SAMPLERS);
    ir_value size = ir_load(b, ir_deref_part(b, ir_variable_ref(sizes), parts->texture.unit));
    if (parts->texture.shape.dimension != IR_DIM_CUBE)
        return ir_lanes(size, 0, parts->roles[IR_ROLE_DDX].lanes);

    ir_value direction = ir_unary(b, OP_fabs, ir_lanes(parts->roles[IR_ROLE_COORD], 0, 3));
    ir_value major = ir_reduce_lanes(b, OP_fmax, direction);
    return ir_binary(b, OP_fdiv, ir_lane(size, 0), ir_fadd(b, major, major));
}

/* The longest side of the footprint stands for its length, as OpenGL allows. Squares could
 * overflow 16 bits. */
static ir_value level_of_detail(ir_builder *b, const texture_parts *parts)
{
    if (parts->texture.shape.dimension == IR_DIM_RECT)
        return ir_float(b, IR_F32, 0);
    ir_value across = ir_unary(b, OP_fabs, parts->roles[IR_ROLE_DDX]);
    ir_value down = ir_unary(b, OP_fabs, parts->roles[IR_ROLE_DDY]);
    ir_value steepest = ir_binary(b, OP_fmax, across, down);
    ir_value texels = ir_fmul(b, steepest, texel_scale(b, parts));
    return ir_unary(b, OP_flog2, ir_reduce_lanes(b, OP_fmax, texels));
}

static bool lower(ir_builder *b, ir_instr *instr, void *data)
{
    (void)data;
    if (!has_role(instr, IR_ROLE_DDX) || has_role(instr, IR_ROLE_TEXTURE) ||
        has_role(instr, IR_ROLE_UNIT) || instr->texture.unit >= KEY_SAMPLERS)
        return false;

    texture_parts parts = take_apart(instr);
    parts.roles[IR_ROLE_LOD] = level_of_detail(b, &parts);
    parts.roles[IR_ROLE_DDX] = IR_NONE;
    parts.roles[IR_ROLE_DDY] = IR_NONE;
    return rewrite_texture(b, instr, &parts);
}

bool lower_gradients(ir_shader *shader, pass_args args)
{
    (void)args;
    return ir_rewrite_ops(shader, IR_OPS(OP_sample), lower, NULL);
}
