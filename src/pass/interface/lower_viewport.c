/* Does the perspective divide and the viewport transform in the shader. The position becomes the
 * window's x, y and z, and the reciprocal of w. */
#include "pass/interface/state.h"
#include "pass/interface/variables.h"

static ir_value load_state(ir_builder *b, const char *name)
{
    return ir_load(b, ir_variable_ref(require_state(b->shader, name, 3, 0)));
}

static void transform(ir_builder *b, const void *data)
{
    (void)data;
    ir_variable *position = ir_find_builtin(b->shader, IR_MODE_OUTPUT, IR_BUILTIN_POSITION);
    if (position->qualifiers.flags & (IR_INVARIANT | IR_PRECISE))
        b->flags |= IR_EXACT;

    ir_value clip = ir_load(b, ir_variable_ref(position));
    ir_value reciprocal = ir_unary(b, OP_frcp, ir_lane(clip, 3));
    /* Scaling comes first, so that it need not wait for the reciprocal. */
    ir_value scaled = ir_fmul(b, ir_lanes(clip, 0, 3), load_state(b, STATE_VIEWPORT_SCALE));
    ir_value divided = ir_fmul(b, scaled, reciprocal);
    ir_value window = ir_fadd(b, divided, load_state(b, STATE_VIEWPORT_OFFSET));
    ir_store(b, ir_variable_ref(position), ir_vec(b, (ir_value[]){window, reciprocal}, 2));
}

bool lower_viewport(ir_shader *shader, pass_args args)
{
    (void)args;
    if (shader->stage == IR_STAGE_TESS_CONTROL ||
        !ir_find_builtin(shader, IR_MODE_OUTPUT, IR_BUILTIN_POSITION))
        return false;
    finish_outputs(shader, transform, NULL);
    return true;
}
