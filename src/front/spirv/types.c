/* Type declarations. */
#include "front/spirv/built_ins.h"

static const ir_type *read_number(spirv_reader *r)
{
    uint32_t width = spirv_word(r, 2);
    if (width == 8 && r->op == SpvOpTypeInt)
        return ir_scalar_type(spirv_word(r, 3) == 0 ? IR_UINT8 : IR_INT8);
    if (r->op == SpvOpTypeFloat && r->count > 3)
        spirv_fail(r, "floats in other encodings than IEEE 754's are not supported");
    if (width != 16 && width != 32 && width != 64)
        spirv_fail(r, "numbers of %u bits are not supported", width);
    unsigned size = width / 32; /* 0, 1 or 2 */
    if (r->op == SpvOpTypeFloat)
        return ir_scalar_type((ir_base)(IR_HALF + size));
    return ir_scalar_type((ir_base)(IR_INT16 + 2 * size + (spirv_word(r, 3) == 0)));
}

static const ir_type *read_vector_or_matrix(spirv_reader *r)
{
    const ir_type *part = spirv_data_type(r, 2);
    uint32_t count = spirv_word(r, 3);
    spirv_require(r, count >= 2 && count <= IR_MAX_LANES,
                  "a vector or matrix must have 2 to 4 parts");
    if (r->op == SpvOpTypeVector) {
        spirv_require(r, ir_type_is_numeric(part) && part->scalars == 1, "a vector is of scalars");
        return ir_vector_type(part->base, count);
    }
    spirv_require(
        r, ir_kind_is_float(ir_base_kind(part->base)) && part->columns == 1 && part->lanes > 1,
        "a matrix is of vectors of floats");
    return ir_matrix_type(part->base, count, part->lanes);
}

static void read_image(spirv_reader *r, spirv_type *type)
{
    const ir_type *texel = spirv_data_type(r, 2);
    uint32_t dimension = spirv_word(r, 3);
    spirv_require(r, ir_type_is_numeric(texel) && dimension <= SpvDimSubpassData,
                  "an image has an unknown texel type or dimension");

    /* The dimensions are numbered as the IR's are. */
    ir_shape shape = {(uint8_t)dimension, (uint8_t)texel->base, .is_array = spirv_word(r, 5) != 0,
                      .is_multisample = spirv_word(r, 6) != 0};
    type->format = spirv_word(r, 8);
    type->is_depth = r->words[4] == 1;
    type->ir = ir_opaque_type(r->memory, r->words[7] == 2 ? IR_IMAGE : IR_TEXTURE, shape);
}

static const ir_type *read_sampled_image(spirv_reader *r)
{
    const ir_type *image = spirv_data_type(r, 2);
    spirv_require(r, image->base == IR_TEXTURE, "a sampled image must be of an image for sampling");
    ir_shape shape = image->shape;
    shape.is_shadow = spirv_id_at(r, 2)->type->is_depth;
    return ir_opaque_type(r->memory, IR_SAMPLER, shape);
}

/* The type of an element or member. */
static const ir_type *read_part(spirv_reader *r, uint32_t position, spirv_type *whole)
{
    const ir_type *part = spirv_data_type(r, position);
    whole->depth = MAX(whole->depth, spirv_id_at(r, position)->type->depth + 1);
    if (whole->depth > r->ctx->limits.nesting)
        spirv_fail(r, "types nest past the limit 'nesting' of %u levels", r->ctx->limits.nesting);
    return part;
}

static void read_array(spirv_reader *r, const spirv_id *id, spirv_type *type)
{
    const ir_type *element = read_part(r, 2, type);
    const ir_formula *size = r->op == SpvOpTypeArray ? spirv_formula(r, spirv_index(r, 3)) : NULL;
    uint32_t length = size ? (uint32_t)size->bits : 0;
    if (size && spirv_id_at(r, 3)->is_specialization)
        length = ir_default_length(size);
    spirv_require(r, length > 0 || r->op != SpvOpTypeArray, "an array has a length of 0");

    const spirv_decoration *stride = spirv_find_decoration(id, SpvDecorationArrayStride);
    ir_type *array = ir_array_type(r->memory, element, length);
    array->stride_bytes = stride ? stride->value : 0;
    ir_set_formula(array, size && size->op != OP_constant ? size : NULL);
    type->ir = array;
    type->is_nameless = spirv_id_at(r, 2)->type->is_nameless;
    type->format = spirv_id_at(r, 2)->type->format;
    type->is_buffer_block = spirv_id_at(r, 2)->type->is_buffer_block;
}

static void describe_member(spirv_reader *r, const spirv_decoration *decoration, ir_member *member)
{
    spirv_qualify(r, decoration, &member->qualifiers);
    if (decoration->kind == SpvDecorationBuiltIn) {
        const spirv_built_in *built_in = spirv_find_built_in(r, decoration->value);
        spirv_check_built_in(r, built_in, member->type);
        member->name = built_in->name;
    } else if (decoration->name && decoration->name[0] != '\0' && !member->name) {
        member->name = decoration->name;
    }
}

static void read_struct(spirv_reader *r, const spirv_id *id, spirv_type *type)
{
    uint32_t count = r->count - 2;
    ir_member *members = ARENA_ARRAY(r->memory, ir_member, count);
    for (uint32_t i = 0; i < count; i++) {
        members[i].type = read_part(r, 2 + i, type);
        members[i].loc = r->b.loc;
    }
    for (const spirv_decoration *each = id->decorations; each; each = each->next) {
        if (each->member < count)
            describe_member(r, each, &members[each->member]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!members[i].name)
            members[i].name = arena_printf(r->memory, "member%u", i);
    }

    type->is_nameless = !id->name || id->name[0] == '\0';
    const char *name =
        !type->is_nameless ? id->name : arena_printf(r->memory, "struct%u", r->words[1]);
    ir_type *structure = ir_struct_type(r->memory, name, members, count);
    type->is_buffer_block = spirv_find_decoration(id, SpvDecorationBufferBlock) != NULL;
    structure->is_block = type->is_buffer_block || spirv_find_decoration(id, SpvDecorationBlock);
    type->ir = structure;
}

/* An address may be declared forward, and is then completed in place. */
static void read_pointer(spirv_reader *r, const spirv_id *id, spirv_type *type)
{
    type->storage = (SpvStorageClass)spirv_word(r, 2);
    if (type->storage == SpvStorageClassPhysicalStorageBuffer) {
        type->address = id->type ? id->type->address : ir_pointer_type(r->memory, &ir_void_type);
        type->ir = type->address;
    }
    spirv_require(r, type->address || (r->op == SpvOpTypePointer && !id->type),
                  "only an address can be declared forward");
    if (r->op == SpvOpTypeForwardPointer)
        return;

    const ir_type *target = spirv_data_type(r, 3);
    const spirv_decoration *stride = spirv_find_decoration(id, SpvDecorationArrayStride);
    type->pointee = spirv_id_at(r, 3)->type;
    type->stride_bytes = stride ? stride->value : 0;
    if (type->address) {
        type->address->element = target;
        type->address->name = target->name ? target->name : "pointer";
    }
}

static bool is_declared_forward(const spirv_id *id)
{
    return id->kind == ID_TYPE && id->type->address && !id->type->pointee;
}

bool spirv_read_type(spirv_reader *r)
{
    if (r->op < SpvOpTypeVoid || r->op > SpvOpTypeForwardPointer)
        return false;

    spirv_id *id = spirv_id_at(r, 1);
    spirv_require(
        r, id->kind == ID_UNDEFINED || (r->op == SpvOpTypePointer && is_declared_forward(id)),
        "an id is defined twice");
    spirv_type *type = ARENA_NEW(r->memory, spirv_type);
    switch (r->op) {
    case SpvOpTypeVoid:
        type->ir = &ir_void_type;
        break;
    case SpvOpTypeBool:
        type->ir = ir_scalar_type(IR_BOOL);
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        type->ir = read_number(r);
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        type->ir = read_vector_or_matrix(r);
        break;
    case SpvOpTypeImage:
        read_image(r, type);
        break;
    case SpvOpTypeSampler:
        type->ir = ir_opaque_type(r->memory, IR_SAMPLER_STATE, (ir_shape){.texel = IR_FLOAT});
        break;
    case SpvOpTypeSampledImage:
        type->ir = read_sampled_image(r);
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        read_array(r, id, type);
        break;
    case SpvOpTypeStruct:
        read_struct(r, id, type);
        break;
    case SpvOpTypePointer:
    case SpvOpTypeForwardPointer:
        read_pointer(r, id, type);
        break;
    case SpvOpTypeFunction:
        break;
    default:
        return false;
    }

    if (type->ir && type->ir->scalars > r->ctx->limits.type_scalars)
        spirv_fail(r, "a type is larger than the limit 'type-size' of %u scalars",
                   r->ctx->limits.type_scalars);
    id->kind = ID_TYPE;
    id->type = type;
    return true;
}
