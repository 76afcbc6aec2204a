#include "front/math/expansions.h"

ir_value math_apply(ir_builder *b, math_function function, ir_value *arguments)
{
    static math_expansion *const expansions[] = {
#define X(name) math_expand_##name,
        MATH_FUNCTIONS(X)
#undef X
    };
    if (function <= MATH_LAST_OPCODE)
        return ir_arithmetic(b, (ir_op)function, IR_NO_VALUE, arguments);
    return expansions[function - MATH_LAST_OPCODE - 1](b, arguments);
}

ir_value math_of_three(ir_builder *b, ir_op op, ir_op opposite, const ir_value *x)
{
    ir_value first = ir_binary(b, op, x[0], x[1]);
    if (opposite == IR_OP_COUNT)
        return ir_binary(b, op, first, x[2]);
    return ir_binary(b, opposite, first,
                     ir_binary(b, op, ir_binary(b, opposite, x[0], x[1]), x[2]));
}

ir_value math_derivative(ir_builder *b, ir_op op, ir_derivative control, ir_value value)
{
    if (ir_is_constant(value))
        return ir_splat(math_number(b, value, 0), value.lanes);
    if (op == IR_OP_COUNT) {
        ir_value across = ir_unary(b, OP_fabs, math_derivative(b, OP_ddx, control, value));
        ir_value down = ir_unary(b, OP_fabs, math_derivative(b, OP_ddy, control, value));
        return ir_fadd(b, across, down);
    }
    ir_instr *instr = ir_emit(b, op, ir_kind_of(value), value.lanes, &value, 1);
    instr->immediate = control;
    return ir_result(instr);
}

ir_value math_gather_offsets(ir_builder *b, ir_kind kind, ir_texture texture,
                             ir_value by_role[IR_ROLE_COUNT], const ir_value offsets[4])
{
    /* The last lane of a gather is the texel at the offset itself. */
    ir_value texels[4];
    for (unsigned i = 0; i < 4; i++) {
        by_role[IR_ROLE_OFFSET] = offsets[i];
        texels[i] = ir_lane(ir_result(ir_emit_texture(b, OP_gather, kind, 4, texture, by_role)), 3);
    }
    return ir_vec(b, texels, 4);
}

ir_value math_residency(ir_builder *b, ir_op op, ir_texture texture,
                        const ir_value by_role[IR_ROLE_COUNT])
{
    texture.gives_residency = true;
    return ir_result(ir_emit_texture(b, op, IR_I32, 1, texture, by_role));
}
