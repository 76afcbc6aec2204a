/* Functions, calls and blocks. Only the functions that the entry point reaches are read. A
 * composite argument is passed as its vectors, and a result through a last parameter. */
#include "front/spirv/structure.h"

static void add_parameters(ir_function *function, const ir_type *type, ir_value *parts)
{
    if (ir_type_is_value(type) || ir_type_is_opaque(type)) {
        *parts = ir_type_is_value(type) ? ir_add_parameter(function, type)
                                        : ir_add_ref_parameter(function, type, IR_MODE_UNIFORM);
        return;
    }
    for (uint32_t i = 0; type->vectors > 0 && i < type->length; i++)
        add_parameters(function, ir_part_type(type, i), parts + ir_part_first_vector(type, i));
}

static void read_parameter(spirv_reader *r)
{
    const spirv_type *type = spirv_expect(r, 1, ID_TYPE)->type;
    if (type->pointee && !type->address) {
        ir_value ref = ir_add_ref_parameter(r->b.function, type->pointee->ir, spirv_mode(r, type));
        spirv_define_as(r, ID_POINTER, ref);
        return;
    }
    ir_value *parts = spirv_new_parts(r, spirv_data_type(r, 1));
    add_parameters(r->b.function, type->ir, parts);
    spirv_define_parts(r, parts);
}

ir_function *spirv_declare_function(spirv_reader *r, spirv_id *id)
{
    if (!id->function) {
        id->function = ir_add_function(r->shader, id->name && id->name[0] ? id->name : "function");
        VEC_PUSH(r->memory, &r->called, id);
    }
    return id->function;
}

static void read_call(spirv_reader *r)
{
    ir_function *callee = spirv_declare_function(r, spirv_expect(r, 3, ID_FUNCTION));
    VEC(ir_value) arguments = {0};
    for (uint32_t position = 4; position < r->count; position++) {
        const spirv_id *argument = spirv_id_at(r, position);
        if (argument->kind == ID_VALUE || argument->kind == ID_STORED ||
            (argument->kind == ID_POINTER && argument->type->address)) {
            const ir_type *type;
            const ir_value *parts = spirv_parts(r, position, &type);
            for (uint32_t i = 0; i < type->vectors; i++)
                VEC_PUSH(r->memory, &arguments, parts[i]);
            continue;
        }
        spirv_pointer pointer = spirv_pointer_at(r, position);
        if (pointer.lane.def)
            spirv_fail(r, "passing a pointer to a lane of a vector is not supported");
        spirv_note_use(pointer.ref, IR_IS_READ);
        VEC_PUSH(r->memory, &arguments, pointer.ref);
    }

    ir_value result = IR_NONE;
    if (spirv_expect(r, 1, ID_TYPE)->type->ir != &ir_void_type) {
        result = ir_variable_ref(ir_add_local(r->b.function, spirv_data_type(r, 1), "result"));
        VEC_PUSH(r->memory, &arguments, result);
    }

    /* The callee may not have its parameters yet. The validator holds the two together. */
    ir_emit(&r->b, OP_call, IR_NO_VALUE, 0, arguments.items, arguments.count)->callee = callee;
    if (result.def) {
        ir_value *parts = spirv_new_parts(r, result.def->ref.type);
        spirv_load_parts(r, result, parts);
        spirv_define_parts(r, parts);
    }
}

static void read_phi(spirv_reader *r)
{
    ir_value *parts = spirv_new_parts(r, spirv_result_type(r));
    spirv_load_parts(r, ir_variable_ref(spirv_id_at(r, 2)->phi), parts);
    spirv_define_parts(r, parts);
}

static void read_instruction(spirv_reader *r)
{
    if (r->op == SPIRV_EXTENDED_WITH_FORWARD_REFS)
        return;
    switch (r->op) {
    case SpvOpNop:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpLabel:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
    case SpvOpAssumeTrueKHR:
        return;
    case SpvOpPhi:
        read_phi(r);
        return;
    case SpvOpFunctionCall:
        read_call(r);
        return;
    case SpvOpExtInst:
        spirv_read_extended(r);
        return;
    case SpvOpDemoteToHelperInvocation:
        r->shader->properties[IR_PROPERTY_DEMOTES] = 1;
        ir_discard(&r->b, ir_bool(&r->b, true));
        return;
    default:
        if (!spirv_read_memory(r) && !spirv_read_arithmetic(r) && !spirv_read_composite(r) &&
            !spirv_read_image(r) && !spirv_read_variable(r) && !spirv_read_constant(r) &&
            !spirv_read_parallel(r))
            spirv_fail(r, "an instruction of opcode %u is not supported in a function", r->op);
    }
}

void spirv_read_block(spirv_reader *r, const spirv_block *block)
{
    for (uint32_t offset = block->first; offset < block->terminator;) {
        offset = spirv_seek(r, offset);
        read_instruction(r);
    }

    /* A phi's local is read only as its block is entered, so it may be set on any way out. */
    for (const spirv_phi_source *source = block->phi_sources; source; source = source->next) {
        spirv_seek(r, source->offset);
        spirv_store_parts(r, ir_variable_ref(source->local),
                          spirv_parts_of_type(r, source->position, source->local->type));
    }
}

static bool is_terminator(SpvOp op)
{
    return (op >= SpvOpBranch && op <= SpvOpUnreachable) || op == SpvOpTerminateInvocation;
}

static spirv_block *open_block(spirv_reader *r)
{
    spirv_id *label = spirv_claim(r, 1, ID_LABEL);
    label->owner = r->b.function;
    label->block = ARENA_NEW(r->memory, spirv_block);
    label->block->first = r->offset;
    return label->block;
}

static void link_phi(spirv_reader *r, uint32_t offset)
{
    spirv_seek(r, offset);
    spirv_id *id = spirv_id_at(r, 2);
    spirv_require(r, id->kind == ID_UNDEFINED && !id->phi, "an id is defined twice");
    id->phi = ir_add_local(r->b.function, spirv_data_type(r, 1), "phi");
    for (uint32_t position = 3; position < r->count; position += 2) {
        spirv_block *from = spirv_block_at(r, position + 1);
        spirv_phi_source source = {from->phi_sources, offset, position, id->phi};
        from->phi_sources = arena_copy(r->memory, &source, sizeof source);
    }
}

/* The width of a selector says where the labels of an OpSwitch are, and those are needed before any
 * block is read. In a block, a type as the first operand is always that of a result. */
static void note_wide_result(spirv_reader *r)
{
    if (r->count < 3 || r->words[1] >= r->module->id_bound)
        return;
    const spirv_id *first = r->ids[r->words[1]];
    if (first && first->kind == ID_TYPE && spirv_is_wide(first->type))
        spirv_id_at(r, 2)->is_wide = true;
}

/* Reads the parameters, finds where blocks and phis are, and returns the first block. */
static spirv_block *scan_function(spirv_reader *r, uint32_t offset)
{
    VEC(uint32_t) phis = {0};
    spirv_block *entry = NULL;
    spirv_block *open = NULL;
    for (uint32_t next = spirv_seek(r, offset); r->op != SpvOpFunctionEnd;
         next = spirv_seek(r, offset)) {
        if (r->op == SpvOpFunctionParameter && !entry) {
            read_parameter(r);
        } else if (r->op == SpvOpLabel) {
            spirv_require(r, !open, "a block has no terminator");
            open = open_block(r);
            entry = entry ? entry : open;
        } else if (!open) {
            spirv_require(r, r->op == SpvOpLine || r->op == SpvOpNoLine || r->op == SpvOpExtInst,
                          "an instruction stands outside any block");
        } else if (r->op == SpvOpPhi) {
            VEC_PUSH(r->memory, &phis, offset);
        } else if (r->op == SpvOpSelectionMerge || r->op == SpvOpLoopMerge) {
            open->merge = offset;
        } else if (is_terminator(r->op)) {
            open->terminator = offset;
            open = NULL;
        }
        note_wide_result(r);
        offset = next;
    }
    spirv_require(r, entry && !open, "a function has no body, or its last block no terminator");
    for (uint32_t i = 0; i < phis.count; i++)
        link_phi(r, phis.items[i]);
    return entry;
}

void spirv_read_function(spirv_reader *r, spirv_id *id)
{
    r->b = ir_build_at_end(id->function);
    r->regions.count = 0;
    r->is_open.count = 0;
    r->spills = (map){0};
    r->region = 0;
    VEC_PUSH(r->memory, &r->is_open, true);

    uint32_t body = spirv_seek(r, id->offset);
    id->function->loc = r->b.loc;
    bool is_void = spirv_expect(r, 1, ID_TYPE)->type->ir == &ir_void_type;
    const ir_type *result = is_void ? NULL : spirv_data_type(r, 1);
    spirv_block *entry = scan_function(r, body);
    r->returned = result ? ir_add_ref_parameter(id->function, result, IR_MODE_LOCAL) : IR_NONE;
    spirv_build_structure(r, spirv_find_structure(r, entry));
}
