/* Keeps the point size between 1 and the largest that the hardware can draw. */
#include "pass/interface/variables.h"

static void clamp(ir_builder *b, const void *data)
{
    const uint32_t *largest = data;
    ir_value ref =
        ir_variable_ref(ir_find_builtin(b->shader, IR_MODE_OUTPUT, IR_BUILTIN_POINT_SIZE));
    ir_value size = ir_binary(b, OP_fmax, ir_load(b, ref), ir_float(b, IR_F32, 1));
    ir_store(b, ref, ir_binary(b, OP_fmin, size, ir_float(b, IR_F32, *largest)));
}

static bool is_stored(const ir_function *function, const ir_variable *variable)
{
    IR_FOR_EACH(instr, function) {
        if (instr->op == OP_store && instr->sources[0].def == &variable->ref)
            return true;
    }
    return false;
}

bool clamp_point_size(ir_shader *shader, pass_args args)
{
    const ir_variable *size = ir_find_builtin(shader, IR_MODE_OUTPUT, IR_BUILTIN_POINT_SIZE);
    if (!size || !is_stored(shader->entry, size))
        return false;
    finish_outputs(shader, clamp, &args.limit);
    return true;
}
