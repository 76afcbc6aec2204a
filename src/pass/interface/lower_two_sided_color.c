/* With two-sided lighting, a fragment takes the colours of both sides, and chooses by its face. */
#include "pass/interface/variables.h"

static bool choose_side(ir_builder *b, ir_instr *instr, void *data)
{
    (void)data;
    ir_builtin builtin = loaded_builtin(instr, IR_MODE_INPUT);
    if (builtin != IR_BUILTIN_COLOR && builtin != IR_BUILTIN_SECONDARY_COLOR)
        return false;

    bool is_primary = builtin == IR_BUILTIN_COLOR;
    ir_variable *front = instr->sources[0].def->ref.variable;
    ir_variable *back =
        require_builtin(b->shader, IR_MODE_INPUT,
                        is_primary ? IR_BUILTIN_BACK_COLOR : IR_BUILTIN_BACK_SECONDARY_COLOR,
                        front->type, is_primary ? "gl_BackColor" : "gl_BackSecondaryColor");
    back->qualifiers.flags = front->qualifiers.flags;
    ir_variable *face = require_builtin(b->shader, IR_MODE_SYSTEM, IR_BUILTIN_FRONT_FACING,
                                        ir_scalar_type(IR_BOOL), "gl_FrontFacing");

    ir_value is_front = ir_load(b, ir_variable_ref(face));
    ir_value front_color = ir_load(b, ir_variable_ref(front));
    ir_value back_color = ir_load(b, ir_variable_ref(back));
    return ir_rewrite_to(b, instr, ir_select(b, is_front, front_color, back_color));
}

bool lower_two_sided_color(ir_shader *shader, pass_args args)
{
    return args.key->is_two_sided && shader->stage == IR_STAGE_FRAGMENT &&
           ir_rewrite(shader, choose_side, NULL);
}
