/* Calls. A function's IR parameters are, in order: a reference for its result; then for each
 * parameter its columns by value, or a reference. A reference is to the uniform itself if that is
 * opaque, and otherwise to a local of the caller that nothing else names. */
#include "front/glsl/lower/lower.h"
#include "front/math/math.h"

static bool goes_by_value(const glsl_variable *parameter)
{
    return parameter->copies == GLSL_COPY_IN && glsl_fits_operand(parameter->type);
}

ir_function *glsl_request_function(glsl_lowering *l, glsl_function *function)
{
    function = function->definition;
    if (function->lowered)
        return function->lowered;

    ir_function *lowered = ir_add_function(l->stage->shader, function->name);
    lowered->loc = function->loc;
    if (function->result != &ir_void_type)
        ir_add_ref_parameter(lowered, glsl_lower_type(l, function->result), IR_MODE_LOCAL);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const ir_type *type = glsl_lower_type(l, function->parameters[i]->type);
        if (!goes_by_value(function->parameters[i])) {
            ir_add_ref_parameter(lowered, type,
                                 type->holds_opaque ? IR_MODE_UNIFORM : IR_MODE_LOCAL);
            continue;
        }
        for (unsigned column = 0; column < glsl_column_count(type); column++)
            ir_add_parameter(lowered, ir_type_is_matrix(type) ? type->element : type);
    }
    function->lowered = lowered;
    VEC_PUSH(&l->ctx->memory, &l->queue, function);
    return lowered;
}

void glsl_bind_parameters(glsl_lowering *l, const glsl_function *function)
{
    ir_instr *const *parameters = function->lowered->parameters.items;
    uint32_t next = 0;
    l->result = function->result == &ir_void_type ? IR_NONE : ir_result(parameters[next++]);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        glsl_variable *parameter = function->parameters[i];
        if (!goes_by_value(parameter)) {
            parameter->ref = parameters[next++];
            continue;
        }
        glsl_operand value = {0};
        for (unsigned column = 0; column < glsl_column_count(parameter->type); column++)
            value.parts[column] = ir_result(parameters[next++]);
        glsl_bind_variable(l, parameter, &value);
    }
}

/* An argument that is written when the call returns. */
typedef struct write_back {
    const glsl_expr *argument;
    glsl_place place;
    ir_value local;
} write_back;

static write_back pass_output(glsl_lowering *l, const glsl_expr *argument,
                              const glsl_variable *parameter)
{
    write_back output = {argument, glsl_lower_place(l, argument), IR_NONE};
    output.local = glsl_temporary(l, parameter->type, parameter->name);
    if (!(parameter->copies & GLSL_COPY_IN))
        return output;

    if (glsl_fits_operand(parameter->type)) {
        glsl_operand value = glsl_load_place(l, &output.place);
        glsl_store(l, output.local, &value);
    } else {
        ir_copy(&l->b, output.local, output.place.ref);
    }
    return output;
}

static void store_output(glsl_lowering *l, const glsl_expr *argument, const glsl_place *place,
                         const ir_type *type, glsl_operand value)
{
    value = glsl_convert_operand(builder_for(l, argument), value, type, argument->type);
    glsl_store_place(l, place, &value);
}

static void copy_out(glsl_lowering *l, const write_back *output)
{
    const ir_type *type = output->local.def->ref.type;
    if (glsl_fits_operand(type))
        store_output(l, output->argument, &output->place, type, glsl_load(l, output->local));
    else
        ir_copy(&l->b, output->place.ref, output->local);
}

/* Returns the end of the values that it has added. */
static ir_value *pass_input(glsl_lowering *l, const glsl_expr *argument,
                            const glsl_variable *parameter, ir_value *values)
{
    if (goes_by_value(parameter)) {
        glsl_operand value;
        lower_parts(l, argument, &value);
        for (unsigned column = 0; column < glsl_column_count(parameter->type); column++)
            *values++ = value.parts[column];
    } else if (parameter->type->holds_opaque) {
        *values++ = glsl_lower_ref(l, argument);
    } else {
        *values = glsl_temporary(l, parameter->type, parameter->name);
        glsl_lower_into(l, *values++, argument);
    }
    return values;
}

/* A subroutine uniform holds the index of the function to call. */
static void dispatch(glsl_lowering *l, const glsl_expr *call, const ir_value *arguments)
{
    ir_value index = glsl_lower_value(l, call->operands[call->count - 1]);
    ir_builder *b = builder_for(l, call);
    for (uint32_t i = 0; i < l->stage->subroutines.count; i++) {
        glsl_function *choice = l->stage->subroutines.items[i];
        if (!glsl_implements(choice, call->function))
            continue;
        ir_construct *branch =
            ir_begin_if(b, ir_binary(b, OP_ieq, index, ir_integer(b, IR_I32, choice->index)));
        ir_call(b, glsl_request_function(l, choice), arguments);
        ir_leave(b, branch);
    }
}

ir_value glsl_lower_call(glsl_lowering *l, const glsl_expr *call)
{
    arena *scratch = &l->ctx->scratch;
    glsl_function *function = call->function;
    size_t most = 1 + IR_MAX_LANES * (size_t)function->parameter_count;
    ir_value *arguments = arena_alloc(scratch, array_bytes(most, sizeof *arguments));
    ir_value *next = arguments;
    VEC(write_back) outputs = {0};
    ir_value result = IR_NONE;
    if (function->result != &ir_void_type) {
        builder_for(l, call);
        result = glsl_temporary(l, function->result, function->name);
        *next++ = result;
    }
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const glsl_variable *parameter = function->parameters[i];
        if (parameter->copies == GLSL_COPY_IN) {
            next = pass_input(l, call->operands[i], parameter, next);
            continue;
        }
        write_back output = pass_output(l, call->operands[i], parameter);
        VEC_PUSH(scratch, &outputs, output);
        *next++ = output.local;
    }

    if (call->kind == EXPR_SUBROUTINE)
        dispatch(l, call, arguments);
    else if (!function->definition)
        error_at(l->ctx, call->loc, "%s() is declared, but never defined", function->name);
    else
        ir_call(builder_for(l, call), glsl_request_function(l, function), arguments);
    for (uint32_t i = 0; i < outputs.count; i++)
        copy_out(l, &outputs.items[i]);
    return result;
}

static glsl_operand lower_constant_argument(glsl_lowering *l, const glsl_expr *argument)
{
    const ir_type *type = argument->type;
    if (argument->traits & TRAIT_SPECIALIZED && type->base != IR_ARRAY)
        return glsl_lower_operand(l, argument);
    const uint64_t *value = glsl_evaluate(&l->evaluator, argument);
    if (type->base != IR_ARRAY)
        return glsl_constant_operand(l->b.shader, type, value);

    glsl_operand elements = {0};
    for (uint32_t i = 0; i < type->length; i++) {
        const uint64_t *element = value + ir_part_first_scalar(type, i);
        elements.parts[i] = glsl_constant_operand(l->b.shader, type->element, element).parts[0];
    }
    return elements;
}

static glsl_operand lower_opaque_argument(glsl_lowering *l, const glsl_expr *argument)
{
    if (argument->kind != EXPR_CONSTRUCT)
        return (glsl_operand){{glsl_lower_ref(l, argument)}};
    ir_value texture = glsl_lower_ref(l, argument->operands[0]);
    return (glsl_operand){{texture, glsl_lower_ref(l, argument->operands[1])}};
}

static void lower_builtin_argument(glsl_lowering *l, const glsl_expr *argument,
                                   glsl_passing passing, glsl_operand *operand, glsl_place *place)
{
    if (passing == GLSL_PASS_VALUE) {
        lower_parts(l, argument, operand);
    } else if (passing == GLSL_PASS_CONSTANT) {
        *operand = lower_constant_argument(l, argument);
    } else if (passing == GLSL_PASS_OPAQUE) {
        *operand = lower_opaque_argument(l, argument);
    } else {
        *place = glsl_lower_place(l, argument);
        *operand = (glsl_operand){{place->ref}};
    }
}

/* Not inlined, to keep its locals out of the frames of nested calls. */
__attribute__((noinline)) static glsl_operand finish_builtin_call(glsl_lowering *l,
                                                                  const glsl_expr *call,
                                                                  glsl_operand *arguments,
                                                                  glsl_place *places)
{
    const glsl_overload *overload = call->overload;

    /* A whole vector is interpolated, and then its lanes are chosen. */
    glsl_overload widened;
    bool interpolates =
        overload->parameter_count > 0 && overload->passing[0] == GLSL_PASS_INTERPOLANT;
    if (interpolates) {
        widened = *overload;
        widened.result = widened.parameters[0] = places[0].ref.def->ref.type;
        overload = &widened;
    }

    if (overload->semantics != 0)
        math_order_atomic(builder_for(l, call), overload->scope, overload->semantics, false);
    glsl_operand result = glsl_emit_builtin(builder_for(l, call), overload, arguments);
    if (overload->semantics != 0)
        math_order_atomic(&l->b, overload->scope, overload->semantics, true);
    for (uint32_t i = 0; i < overload->parameter_count; i++) {
        if (overload->passing[i] == GLSL_PASS_OUT)
            store_output(l, call->operands[i], &places[i], overload->parameters[i], arguments[i]);
    }
    if (interpolates)
        result.parts[0] = glsl_place_lanes(l, &places[0], result.parts[0]);
    return result;
}

glsl_operand glsl_lower_builtin_call(glsl_lowering *l, const glsl_expr *call)
{
    const glsl_overload *overload = call->overload;

    /* Not on the stack, which must hold one such frame for each level of nesting. */
    arena *scratch = &l->ctx->scratch;
    glsl_operand *arguments = arena_alloc(scratch, call->count * sizeof *arguments);
    glsl_place *places = arena_alloc(scratch, overload->parameter_count * sizeof *places);
    for (uint32_t i = 0; i < overload->parameter_count; i++)
        lower_builtin_argument(l, call->operands[i], overload->passing[i], &arguments[i],
                               &places[i]);
    for (uint32_t i = overload->parameter_count; i < call->count; i++)
        arguments[i] = glsl_lower_operand(l, call->operands[i]);
    return finish_builtin_call(l, call, arguments, places);
}

void glsl_lower_print(glsl_lowering *l, const glsl_expr *print)
{
    ir_value *values = ARENA_ARRAY(&l->ctx->memory, ir_value, print->count);
    for (uint32_t i = 0; i < print->count; i++)
        values[i] = glsl_lower_value(l, print->operands[i]);
    ir_emit(builder_for(l, print), OP_print, IR_NO_VALUE, 0, values, print->count)->text =
        print->format;
}
