/* Calls of built-in functions, into IR. */
#include "front/glsl/arithmetic.h"
#include "front/glsl/signature.h"

enum {
    MAX_ARGUMENTS = GLSL_MAX_BUILTIN_PARAMETERS + GLSL_MAX_IMPLIED_ARGUMENTS
};

static glsl_operand emit_on_matrices(ir_builder *b, const glsl_overload *overload,
                                     const glsl_operand *arguments)
{
    const glsl_signature *row = overload->signature;
    math_matrix matrix = glsl_as_matrix(overload->parameters[0], &arguments[0]);
    switch (row->form) {
    case FORM_DETERMINANT:
        return (glsl_operand){{math_determinant(b, &matrix)}};
    case FORM_TRANSPOSE:
        matrix = math_transpose(b, &matrix);
        break;
    case FORM_INVERSE:
        matrix = math_inverse(b, &matrix);
        break;
    case FORM_OUTER_PRODUCT:
        matrix = math_outer_product(b, arguments[0].parts[0], arguments[1].parts[0]);
        break;
    default:
        for (unsigned i = 0; i < matrix.count; i++)
            matrix.columns[i] =
                ir_binary(b, (ir_op)row->code, matrix.columns[i], arguments[1].parts[i]);
    }
    glsl_operand result;
    memcpy(result.parts, matrix.columns, sizeof result.parts);
    return result;
}

static ir_value emit_instruction(ir_builder *b, ir_op op, const ir_type *result, const ir_value *x,
                                 uint32_t count, uint32_t immediate)
{
    ir_instr *instr = ir_emit(b, op, ir_base_kind(result->base), result->lanes, x, count);
    instr->immediate = immediate;
    return ir_result(instr);
}

/* GLSL has the comparand first, and the IR has it last. */
static ir_value emit_atomic(ir_builder *b, ir_atomic atomic, ir_value *x)
{
    if (!x[1].def) /* a load */
        x[1] = ir_integer(b, ir_base_kind(x[0].def->ref.type->base), 0);
    const ir_type *result = ir_kind_type(ir_kind_of(x[1]), 1);
    if (atomic == IR_ATOMIC_COMPARE_SWAP)
        return emit_instruction(b, OP_atomic, result, (ir_value[]){x[0], x[2], x[1]}, 3, atomic);
    return emit_instruction(b, OP_atomic, result, x, 2, atomic);
}

static ir_value emit_counter(ir_builder *b, const glsl_overload *overload, ir_value *x)
{
    counter_step step = (counter_step)overload->signature->detail;
    if (step == COUNTER_NEGATED)
        x[1] = ir_unary(b, OP_ineg, x[1]);
    else if (step != COUNTER_GIVEN)
        x[1] = ir_integer(b, IR_I32, (step == COUNTER_UP) - (step == COUNTER_DOWN));

    /* Only a decrement gives the new value. */
    ir_value before = emit_atomic(b, (ir_atomic)overload->signature->code, x);
    return step == COUNTER_DOWN ? ir_binary(b, OP_iadd, before, x[1]) : before;
}

static ir_value emit_stream(ir_builder *b, ir_op op, ir_value stream)
{
    uint32_t number = ir_is_constant(stream) ? (uint32_t)ir_constant_bits(stream, 0) : 0;
    if (number >= GLSL_MAX_STREAMS)
        error_at(b->shader->ctx, b->loc, "a stream's number must be from 0 to %d, not %d",
                 GLSL_MAX_STREAMS - 1, (int32_t)number);
    return emit_instruction(b, op, &ir_void_type, NULL, 0, number);
}

static ir_value emit_reduction(ir_builder *b, const glsl_overload *overload, ir_value *x)
{
    ir_op op = (ir_op)overload->signature->detail;
    if (overload->parameter_count == 1)
        x[1] = ir_integer(b, IR_I32, 0);
    else if (ir_is_constant(x[1]) && count_bits(ir_constant_bits(x[1], 0)) != 1)
        error_at(b->shader->ctx, b->loc, "a cluster's size must be a power of two");
    return emit_instruction(b, op, overload->result, x, op == OP_reduce ? 2 : 1,
                            overload->signature->code);
}

static ir_value emit_wide(ir_builder *b, const glsl_overload *overload, const ir_value *x)
{
    ir_op op = (ir_op)overload->signature->code;
    const ir_type *words = ir_vector_type(IR_UINT, op == OP_ballot ? 4 : 2);
    ir_value value =
        emit_instruction(b, op, words, x, overload->parameter_count, overload->signature->detail);
    return math_bitcast(b, ir_lanes(value, 0, 2), ir_base_kind(overload->result->base));
}

static ir_value emit_barrier(ir_builder *b, const glsl_overload *overload, const ir_value *x)
{
    uint32_t numbers[4] = {0};
    unsigned count = overload->parameter_count;
    for (unsigned i = 0; i < count; i++)
        numbers[COUNT_OF(numbers) - count + i] =
            ir_is_constant(x[i]) ? (uint32_t)ir_constant_bits(x[i], 0) : 0;
    uint32_t bits = math_barrier_bits(count == 4, numbers[0], numbers[1], numbers[2] | numbers[3]);
    return bits != 0 ? emit_instruction(b, OP_barrier, &ir_void_type, NULL, 0, bits) : IR_NONE;
}

static ir_value emit_on_values(ir_builder *b, const glsl_overload *overload, ir_value *x)
{
    const glsl_signature *row = overload->signature;
    const ir_type *result = overload->result;
    switch (row->form) {
    case FORM_SWAPPED:
        return ir_binary(b, (ir_op)row->code, x[1], x[0]);
    case FORM_BITCAST:
        return math_bitcast(b, x[0], ir_base_kind(result->base));
    case FORM_OF_THREE:
        return math_of_three(b, (ir_op)row->code,
                             row->detail != 0 ? (ir_op)row->detail : IR_OP_COUNT, x);
    case FORM_NOISE: /* GLSL 4.40 defines it as zero, which drivers had long given. */
        return ir_splat(ir_float(b, IR_F32, 0), result->lanes);
    case FORM_DERIVATIVE:
        return math_derivative(b, (ir_op)row->code, (ir_derivative)row->detail, x[0]);
    case FORM_INSTRUCTION:
        if (row->code == OP_atomic)
            return emit_atomic(b, (ir_atomic)row->detail, x);
        return emit_instruction(b, (ir_op)row->code, result, x, overload->parameter_count,
                                row->detail);
    case FORM_STREAM:
        return emit_stream(b, (ir_op)row->code, x[0]);
    case FORM_BARRIER:
        return emit_barrier(b, overload, x);
    case FORM_COUNTER:
        return emit_counter(b, overload, x);
    case FORM_REDUCE:
        return emit_reduction(b, overload, x);
    case FORM_WIDE:
        return emit_wide(b, overload, x);
    case FORM_SUBGROUP:
        if (row->detail != 0) {
            x[2] = x[1];
            x[1] = ir_integer(b, IR_I32, row->detail);
        }
        return math_apply(b, (math_function)row->code, x);
    default:
        return math_apply(b, (math_function)row->code, x);
    }
}

glsl_operand glsl_emit_builtin(ir_builder *b, const glsl_overload *overload,
                               glsl_operand *arguments)
{
    glsl_form form = (glsl_form)overload->signature->form;
    if (form == FORM_TEXTURE)
        return (glsl_operand){{glsl_emit_texture(b, overload, arguments)}};
    if (form >= FORM_EACH_COLUMN && form <= FORM_OUTER_PRODUCT)
        return emit_on_matrices(b, overload, arguments);
    if (form == FORM_TRANSFORM) {
        math_matrix matrix = glsl_as_matrix(ir_matrix_type(IR_FLOAT, 4, 4), &arguments[0]);
        return (glsl_operand){{math_matrix_times_vector(b, &matrix, arguments[1].parts[0])}};
    }

    ir_value values[MAX_ARGUMENTS] = {0};
    for (unsigned i = 0; i < overload->parameter_count + overload->implied_count; i++)
        values[i] = arguments[i].parts[0];
    ir_value result = emit_on_values(b, overload, values);
    for (unsigned i = 0; i < overload->parameter_count; i++) {
        if (overload->passing[i] == GLSL_PASS_OUT)
            arguments[i].parts[0] = values[i];
    }
    return (glsl_operand){{overload->result->base == IR_VOID ? IR_NONE : result}};
}
