/* Clips in the fragment shader, for hardware that cannot: a fragment is discarded where the
 * distance to an enabled plane is negative. */
#include "pass/interface/variables.h"

bool lower_clip_to_discard(ir_shader *shader, pass_args args)
{
    unsigned enabled = args.key->clip_planes;
    if (!enabled || shader->stage != IR_STAGE_FRAGMENT)
        return false;

    const ir_type *type =
        ir_array_type(&shader->ctx->memory, ir_scalar_type(IR_FLOAT), highest_bit(enabled) + 1);
    ir_variable *distances =
        require_builtin(shader, IR_MODE_INPUT, IR_BUILTIN_CLIP_DISTANCE, type, "gl_ClipDistance");
    if (distances->type->length < type->length)
        ir_redeclare(distances, IR_MODE_INPUT, type);

    ir_builder b = ir_build_at_end(shader->entry);
    b.cursor = shader->entry->begin.next;
    ir_value nearest = IR_NONE;
    for (; enabled; enabled &= enabled - 1) {
        ir_value ref = ir_deref_part(&b, ir_variable_ref(distances), lowest_bit(enabled));
        ir_value distance = ir_load(&b, ref);
        nearest = nearest.def ? ir_binary(&b, OP_fmin, nearest, distance) : distance;
    }
    ir_discard(&b, ir_binary(&b, OP_flt, nearest, ir_float(&b, IR_F32, 0)));
    return true;
}
