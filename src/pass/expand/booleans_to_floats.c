/* Makes every boolean a float that is 0 or 1. Run it after integers_to_floats. */
#include "pass/expand/retype.h"

static ir_value as_kind(ir_builder *b, ir_value value, ir_kind kind)
{
    return ir_kind_of(value) == kind ? value : ir_convert(b, OP_f2f, kind, value);
}

static ir_value on_floats(ir_builder *b, ir_op op, const ir_instr *instr)
{
    return as_kind(b, ir_arithmetic(b, op, IR_NO_VALUE, instr->sources), IR_F32);
}

static ir_value translate(ir_builder *b, ir_instr *instr)
{
    static const uint8_t float_ops[IR_OP_COUNT] = {
        [OP_flt] = OP_slt,   [OP_fge] = OP_sge,  [OP_feq] = OP_seq,
        [OP_fne] = OP_sne,   [OP_ieq] = OP_seq,  [OP_ine] = OP_sne,
        [OP_iand] = OP_fmin, [OP_ior] = OP_fmax, [OP_ixor] = OP_sne,
    };
    ir_value x = instr->sources[0];
    if (instr->op == OP_b2f)
        return as_kind(b, x, (ir_kind)instr->kind);
    if (instr->op == OP_b2i)
        return ir_convert(b, OP_f2i, (ir_kind)instr->kind, x);
    if (instr->kind != IR_B1 || instr->op == OP_select)
        return IR_NONE;

    if (ir_kind_is_integer(ir_kind_of(x)))
        return ir_convert(b, OP_b2f, IR_F32, ir_arithmetic(b, instr->op, IR_B1, instr->sources));
    if (instr->op == OP_inot)
        return ir_binary(b, OP_sge, ir_float(b, IR_F32, 0), x);
    return on_floats(b, float_ops[instr->op], instr);
}

bool booleans_to_floats(ir_shader *shader, pass_args args)
{
    (void)args;
    return retype_as_floats(shader, (retyping){BIT(IR_B1), translate});
}
