/* The heads of functions, and calls. Only unoptimised GLSL still has any but the entry point.
 * Declared in writer.h and interface.h. */
#include "target/spirv/writer.h"

enum {
    MAX_PARAMETERS = 255 /* SPIR-V 1.6, section 2.17 */
};

/* Exactness is traced through inlined code alone. */
static bool may_stay(const ir_variable_list *variables)
{
    for (uint32_t i = 0; i < variables->count; i++) {
        const ir_variable *variable = variables->items[i];
        if (ir_asks_for_exactness(variable) ||
            (variable->initializer && variable->type->scalars > SPV_MAX_CONSTITUENTS))
            return false;
    }
    return true;
}

/* A formula is read off from SSA values, and cannot be followed through variables. */
static bool needs_formulas(const ir_shader *shader)
{
    bool is_specialized = false;
    for (uint32_t i = 0; i < shader->variables.count; i++)
        is_specialized |= shader->variables.items[i]->mode == IR_MODE_SPECIALIZATION;
    for (uint32_t i = 0; is_specialized && i < shader->functions.count; i++) {
        IR_FOR_EACH(instr, shader->functions.items[i]) {
            ir_value operand = instr->op == OP_reduce ? instr->sources[1] : IR_NONE;
            if (ir_ops[instr->op].payload == IR_PAYLOAD_TEXTURE)
                operand = ir_texture_source(instr, IR_ROLE_OFFSET);
            if (operand.def && !ir_is_constant(operand))
                return true;
        }
    }
    return false;
}

bool spirv_takes_raw_glsl(const ir_shader *shader)
{
    for (uint32_t i = 0; i < shader->functions.count; i++) {
        const ir_function *function = shader->functions.items[i];
        if (function->parameters.count > MAX_PARAMETERS || !may_stay(&function->locals))
            return false;

        /* An opaque value gets its final form, and its binding, by the variable that it is in. */
        for (uint32_t p = 0; p < function->parameters.count; p++) {
            const ir_instr *parameter = function->parameters.items[p];
            if (parameter->kind == IR_REF && parameter->ref.mode != IR_MODE_LOCAL)
                return false;
        }
    }
    return may_stay(&shader->variables) && !needs_formulas(shader);
}

static spv_id function_id(spv_writer *w, const ir_function *function)
{
    if (function == w->shader->entry)
        return w->entry;
    uint64_t address = pointer_key(function);
    uint32_t *id =
        spv_memo(w->m, SpvOpFunction, SPV_LIST((uint32_t)address, (uint32_t)(address >> 32)));
    if (*id == 0)
        *id = spv_new_id(w->m);
    return *id;
}

/* Returns its type. */
static spv_id declare_parameter(spv_writer *w, const ir_instr *parameter)
{
    spv_value *value = &w->values[parameter->id];
    value->id = spv_new_id(w->m);
    if (parameter->kind != IR_REF) {
        value->base = spv_signed_base(parameter->kind);
        return spv_vector_type(w, value->base, parameter->lanes);
    }
    spv_part *part = spv_local_part(w, parameter->ref.type);
    w->parameters[parameter->id] = (spv_pointer){.id = value->id, .part = part};
    return spv_part_pointer_type(w, part);
}

void spv_begin_function(spv_writer *w, const ir_function *function)
{
    spv_module *m = w->m;
    ir_instr *const *parameters = function->parameters.items;
    uint32_t count = function->parameters.count;
    size_t id_count = count > 0 ? parameters[count - 1]->id + 1 : 0;
    w->parameters = arena_alloc(m->memory, id_count * sizeof *w->parameters);

    spv_id *types = arena_alloc(m->memory, (1 + (size_t)count) * sizeof *types);
    types[0] = spv_void_type(w);
    for (uint32_t i = 0; i < count; i++)
        types[1 + i] = declare_parameter(w, parameters[i]);

    spv_id type = spv_type(m, SpvOpTypeFunction, types, 1 + count);
    spv_id id = function_id(w, function);
    spv_add(m, SPV_CODE, SpvOpFunction, SPV_LIST(types[0], id, SpvFunctionControlMaskNone, type));
    for (uint32_t i = 0; i < count; i++)
        spv_add(m, SPV_CODE, SpvOpFunctionParameter,
                SPV_LIST(types[1 + i], w->values[parameters[i]->id].id));
    if (w->options->keeps_debug_info && function != w->shader->entry)
        spv_name(m, id, SPV_WHOLE, function->name);
}

void spv_write_call(spv_writer *w, const ir_instr *call)
{
    uint32_t operands[2 + MAX_PARAMETERS];
    operands[0] = spv_void_type(w);
    operands[1] = function_id(w, call->callee);
    for (uint32_t i = 0; i < call->source_count; i++) {
        ir_value argument = call->sources[i];
        ir_kind kind = ir_kind_of(argument);
        operands[2 + i] = kind == IR_REF ? spv_reference(w, argument.def).id
                                         : spv_operand(w, argument, spv_signed_base(kind));
    }
    spv_compute(w, SpvOpFunctionCall, operands, 2 + call->source_count);
    w->stretch++;
}
