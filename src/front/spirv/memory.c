/* Pointers, loads and stores. */
#include "front/spirv/reader.h"
#include "ir/layout.h"

static ir_value cast_address(spirv_reader *r, const spirv_type *pointer, ir_value address)
{
    spirv_require(r, pointer->pointee != NULL, "a pointer was expected");
    return ir_cast(&r->b, address, pointer->pointee->ir);
}

spirv_pointer spirv_pointer_at(spirv_reader *r, uint32_t position)
{
    spirv_id *id = spirv_id_at(r, position);
    spirv_create_variable(r, id);
    if (id->kind == ID_BUILT_INS)
        spirv_fail(r, "using a block of built-in variables as a whole is not supported");
    if (id->kind == ID_VALUE)
        return (spirv_pointer){cast_address(r, id->type, spirv_value(r, position)), IR_NONE};

    spirv_expect(r, position, ID_POINTER);
    ir_value ref = spirv_reach(r, id->parts[0]);
    return (spirv_pointer){ref, spirv_reach(r, id->extra)};
}

static void define_pointer(spirv_reader *r, spirv_pointer pointer)
{
    spirv_require(r, spirv_expect(r, 1, ID_TYPE)->type->pointee != NULL,
                  "the result is not a pointer");
    spirv_define_as(r, ID_POINTER, pointer.ref)->extra = pointer.lane;
}

static const ir_type *pointee_of(spirv_pointer pointer)
{
    const ir_type *type = pointer.ref.def->ref.type;
    return pointer.lane.def ? type->element : type;
}

static spirv_pointer step_into(spirv_reader *r, spirv_pointer pointer, uint32_t position)
{
    const ir_type *type = pointee_of(pointer);
    ir_mode mode = pointer.ref.def->ref.mode;
    spirv_require(r, type->length > 0 || type->base == IR_ARRAY, "an access chain is too long");
    if (type->base == IR_STRUCT)
        spirv_require(r, spirv_constant(r, position) < type->length,
                      "a member's index is out of range");

    ir_value index = spirv_index(r, position);
    r->b.flags |= spirv_id_at(r, position)->flags & IR_NONUNIFORM;
    bool is_shared = (BIT(mode) & IR_SHARED_MODES) ||
                     (mode == IR_MODE_OUTPUT && r->shader->stage == IR_STAGE_TESS_CONTROL);
    if (ir_type_is_value(type) && !is_shared)
        return (spirv_pointer){pointer.ref, index};
    return (spirv_pointer){ir_deref(&r->b, pointer.ref, index), IR_NONE};
}

static ir_value step_address(spirv_reader *r, ir_value address, ir_value count, uint32_t stride)
{
    count = ir_convert(&r->b, OP_i2i, IR_I64, count);
    ir_value offset = ir_binary(&r->b, OP_imul, count, ir_integer(&r->b, IR_I64, stride));
    return ir_binary(&r->b, OP_iadd, address, offset);
}

/* The offsets of members gather in `placed`, and the rest in the address. */
static ir_value follow_address(spirv_reader *r, const ir_instr *ref, ir_placed_type *placed)
{
    spirv_require(r, ref->op == OP_cast || ref->op == OP_deref, "a variable has no address");
    if (ref->op == OP_cast) {
        *placed = ir_place_pointee(ref->ref.type);
        return ref->sources[0];
    }
    ir_value address = follow_address(r, ref->sources[0].def, placed);
    bool is_member = placed->type->base == IR_STRUCT;
    if (!is_member)
        address = step_address(r, address, ref->sources[1], ir_part_stride_bytes(*placed));
    *placed =
        ir_place_part(*placed, is_member ? (uint32_t)ir_constant_bits(ref->sources[1], 0) : 0);
    return address;
}

ir_value spirv_address_of(spirv_reader *r, uint32_t position)
{
    ir_placed_type placed;
    ir_value address = follow_address(r, spirv_pointer_at(r, position).ref.def, &placed);
    return ir_binary(&r->b, OP_iadd, address, ir_integer(&r->b, IR_I64, placed.offset_bytes));
}

/* An address, moved by a number of the objects that it points to. */
static spirv_pointer step_along(spirv_reader *r)
{
    const spirv_type *type = spirv_id_at(r, 3)->type;
    if (!type || !type->address)
        spirv_refuse_pointer_value(r);
    ir_value count = spirv_operand(r, 4, 'i', 1);
    ir_value address = step_address(r, spirv_value(r, 3), count, type->stride_bytes);
    return (spirv_pointer){cast_address(r, type, address), IR_NONE};
}

static void read_access_chain(spirv_reader *r)
{
    spirv_id *base = spirv_id_at(r, 3);
    spirv_create_variable(r, base);
    r->b.flags = spirv_id_at(r, 2)->flags & IR_NONUNIFORM;

    uint32_t position = 4;
    spirv_pointer pointer = {0};
    if (r->op == SpvOpPtrAccessChain || r->op == SpvOpInBoundsPtrAccessChain) {
        pointer = step_along(r);
        if (++position == r->count) {
            spirv_define(r, pointer.ref.def->sources[0]);
            return;
        }
    } else if (base->kind == ID_BUILT_INS) {
        pointer.ref = spirv_built_in_member(r, base, spirv_constant(r, position++));
    } else {
        pointer = spirv_pointer_at(r, 3);
    }
    for (; position < r->count; position++)
        pointer = step_into(r, pointer, position);
    define_pointer(r, pointer);
}

void spirv_spread_nonuniform(spirv_reader *r, ir_value ref)
{
    for (ir_instr *step = ref.def; step && step->op == OP_deref; step = step->sources[0].def)
        step->flags |= r->b.flags & IR_NONUNIFORM;
}

void spirv_note_use(ir_value ref, uint32_t flags)
{
    if (ref.def->ref.variable)
        ref.def->ref.variable->qualifiers.flags |= flags;
}

void spirv_load_parts(spirv_reader *r, ir_value ref, ir_value *parts)
{
    const ir_type *type = ref.def->ref.type;
    spirv_note_use(ref, IR_IS_READ);
    if (ir_type_is_value(type) || ir_type_is_opaque(type)) {
        *parts = ir_type_is_opaque(type) ? ref : ir_load(&r->b, ref);
        return;
    }
    for (uint32_t i = 0; type->vectors > 0 && i < type->length; i++)
        spirv_load_parts(r, ir_deref_part(&r->b, ref, i), parts + ir_part_first_vector(type, i));
}

void spirv_store_parts(spirv_reader *r, ir_value ref, const ir_value *parts)
{
    const ir_type *type = ref.def->ref.type;
    spirv_require(r, !type->holds_opaque, "an image or sampler is stored");
    spirv_note_use(ref, IR_IS_WRITTEN);
    if (ir_type_is_value(type)) {
        ir_store(&r->b, ref, *parts);
        return;
    }
    for (uint32_t i = 0; type->vectors > 0 && i < type->length; i++)
        spirv_store_parts(r, ir_deref_part(&r->b, ref, i), parts + ir_part_first_vector(type, i));
}

static void store(spirv_reader *r, spirv_pointer pointer, const ir_value *parts)
{
    if (!pointer.lane.def) {
        spirv_store_parts(r, pointer.ref, parts);
        return;
    }
    unsigned lanes = pointer.ref.def->ref.type->lanes;
    spirv_note_use(pointer.ref, IR_IS_WRITTEN);
    if (!ir_is_constant(pointer.lane)) {
        ir_value whole = ir_load(&r->b, pointer.ref);
        ir_store(&r->b, pointer.ref, ir_insert_lane(&r->b, whole, pointer.lane, *parts));
    } else if (ir_constant_bits(pointer.lane, 0) < lanes) {
        ir_store_masked(&r->b, pointer.ref, ir_splat(*parts, lanes),
                        BIT(ir_constant_bits(pointer.lane, 0)));
    }
}

void spirv_store_value(spirv_reader *r, spirv_pointer pointer, ir_value value)
{
    const ir_type *type = pointee_of(pointer);
    spirv_require(r, ir_type_is_value(type) && type->lanes == value.lanes,
                  "a result does not fit where it is stored");
    store(r, pointer, &value);
}

static const ir_value *load(spirv_reader *r, spirv_pointer pointer)
{
    ir_value *parts = spirv_new_parts(r, pointer.ref.def->ref.type);
    spirv_load_parts(r, pointer.ref, parts);
    if (pointer.lane.def)
        *parts = ir_extract_lane(&r->b, *parts, pointer.lane);
    return parts;
}

static void read_copy(spirv_reader *r)
{
    spirv_pointer to = spirv_pointer_at(r, 1);
    spirv_pointer from = spirv_pointer_at(r, 2);
    spirv_require(r, spirv_is_alike(r, pointee_of(to), pointee_of(from)), "a copy's types differ");
    store(r, to, load(r, from));
}

/* Under Vulkan's memory model each access says what `coherent` says of a whole variable. */
static void note_memory_operands(spirv_reader *r, spirv_pointer pointer, uint32_t position)
{
    uint32_t mask = position < r->count ? r->words[position] : 0;
    if (pointer.ref.def->ref.mode != IR_MODE_BUFFER)
        return;
    if (mask & SpvMemoryAccessNonPrivatePointerMask)
        spirv_note_use(pointer.ref, IR_COHERENT);
    if (mask & SpvMemoryAccessVolatileMask)
        spirv_note_use(pointer.ref, IR_VOLATILE);
}

static void read_load(spirv_reader *r)
{
    const ir_type *type = spirv_result_type(r);
    spirv_pointer pointer = spirv_pointer_at(r, 3);
    spirv_require(r, spirv_is_alike(r, type, pointee_of(pointer)),
                  "a load's type is not its pointer's");
    note_memory_operands(r, pointer, 4);
    spirv_spread_nonuniform(r, pointer.ref);

    /* From SPIR-V 1.6, this is how a demotion is seen. */
    const ir_variable *variable = pointer.ref.def->ref.variable;
    if (variable && variable->qualifiers.builtin == IR_BUILTIN_HELPER_INVOCATION &&
        (variable->qualifiers.flags & IR_VOLATILE) &&
        r->shader->properties[IR_PROPERTY_IS_EXTENDED]) {
        spirv_define(r, ir_result(ir_emit(&r->b, OP_is_helper, IR_B1, 1, NULL, 0)));
    } else if (type->holds_formula && !type->holds_opaque) {
        ir_value copy = ir_variable_ref(ir_add_local(r->b.function, pointee_of(pointer), "value"));
        spirv_note_use(pointer.ref, IR_IS_READ);
        ir_copy(&r->b, copy, pointer.ref);
        spirv_define_as(r, ID_STORED, copy);
    } else {
        spirv_define_parts(r, load(r, pointer));
    }
}

static void read_store(spirv_reader *r)
{
    spirv_pointer pointer = spirv_pointer_at(r, 1);
    const spirv_id *value = spirv_id_at(r, 2);
    note_memory_operands(r, pointer, 3);
    if (value->kind == ID_STORED &&
        ir_type_equal(value->parts[0].def->ref.type, pointee_of(pointer))) {
        spirv_note_use(pointer.ref, IR_IS_WRITTEN);
        ir_copy(&r->b, pointer.ref, value->parts[0]);
    } else {
        store(r, pointer, spirv_parts_of_type(r, 2, pointee_of(pointer)));
    }
}

static void read_array_length(spirv_reader *r)
{
    ir_value block = spirv_pointer_at(r, 3).ref;
    const ir_type *type = block.def->ref.type;
    spirv_require(r, type->base == IR_STRUCT && spirv_word(r, 4) < type->length,
                  "OpArrayLength names no member");
    ir_value array = ir_deref_part(&r->b, block, r->words[4]);
    spirv_define(r, ir_result(ir_emit(&r->b, OP_array_length, IR_I32, 1, &array, 1)));
}

bool spirv_read_memory(spirv_reader *r)
{
    switch (r->op) {
    case SpvOpLoad:
        read_load(r);
        return true;
    case SpvOpStore:
        read_store(r);
        return true;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        read_access_chain(r);
        return true;
    case SpvOpCopyMemory:
        read_copy(r);
        return true;
    case SpvOpArrayLength:
        read_array_length(r);
        return true;
    case SpvOpCopyObject:
        if (spirv_id_at(r, 3)->kind == ID_VALUE || spirv_id_at(r, 3)->kind == ID_STORED)
            return false;
        define_pointer(r, spirv_pointer_at(r, 3));
        return true;
    default:
        return false;
    }
}
