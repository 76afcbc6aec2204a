/* Types and constants. Declared in writer.h. */
#include "target/spirv/writer.h"

static spv_shape part_shape(spv_writer *w, spv_shape whole, uint32_t index);

spv_id spv_void_type(spv_writer *w)
{
    if (w->void_type == 0)
        w->void_type = spv_type(w->m, SpvOpTypeVoid, NULL, 0);
    return w->void_type;
}

static spv_id scalar_type(spv_writer *w, ir_base base)
{
    ir_kind kind = ir_base_kind(base);
    unsigned bits = ir_kind_bits(kind);
    if (base == IR_BOOL)
        return spv_type(w->m, SpvOpTypeBool, NULL, 0);
    if (bits == 64)
        spv_require(w->m, kind == IR_F64 ? SpvCapabilityFloat64 : SpvCapabilityInt64);
    if (bits < 32)
        w->narrow_kinds |= BIT(kind);
    if (ir_kind_is_float(kind))
        return spv_type(w->m, SpvOpTypeFloat, SPV_LIST(bits));
    return spv_type(w->m, SpvOpTypeInt, SPV_LIST(bits, ir_base_is_signed(base)));
}

spv_id spv_declare_vector_type(spv_writer *w, ir_base base, unsigned lanes)
{
    spv_id id = lanes == 1
                    ? scalar_type(w, base)
                    : spv_type(w->m, SpvOpTypeVector, SPV_LIST(spv_vector_type(w, base, 1), lanes));
    w->vector_types[base][lanes - 1] = id;
    return id;
}

spv_id spv_pointer_type(spv_writer *w, SpvStorageClass storage, spv_id target_type)
{
    return spv_type(w->m, SpvOpTypePointer, SPV_LIST(storage, target_type));
}

static void require_dimension(spv_writer *w, SpvDim dimension, ir_shape shape, bool is_storage)
{
    spv_module *m = w->m;
    if (dimension == SpvDim1D)
        spv_require(m, is_storage ? SpvCapabilityImage1D : SpvCapabilitySampled1D);
    else if (dimension == SpvDimRect)
        spv_require(m, is_storage ? SpvCapabilityImageRect : SpvCapabilitySampledRect);
    else if (dimension == SpvDimBuffer)
        spv_require(m, is_storage ? SpvCapabilityImageBuffer : SpvCapabilitySampledBuffer);
    else if (dimension == SpvDimCube && shape.is_array)
        spv_require(m, is_storage ? SpvCapabilityImageCubeArray : SpvCapabilitySampledCubeArray);
    else if (dimension == SpvDimSubpassData)
        spv_require(m, SpvCapabilityInputAttachment);
    else if (is_storage && shape.is_multisample)
        spv_require(m, SpvCapabilityStorageImageMultisample);

    if (is_storage && shape.is_multisample && shape.is_array)
        spv_require(m, SpvCapabilityImageMSArray);
}

static bool is_basic_format(uint32_t format)
{
    return format <= SpvImageFormatRgba8Snorm ||
           (format >= SpvImageFormatRgba32i && format <= SpvImageFormatR32i) ||
           (format >= SpvImageFormatRgba32ui && format <= SpvImageFormatR32ui);
}

spv_id spv_image_type(spv_writer *w, const ir_type *type, uint32_t format)
{
    static const uint8_t dimensions[] = {
        [IR_DIM_1D] = SpvDim1D,
        [IR_DIM_2D] = SpvDim2D,
        [IR_DIM_3D] = SpvDim3D,
        [IR_DIM_CUBE] = SpvDimCube,
        [IR_DIM_RECT] = SpvDimRect,
        [IR_DIM_BUFFER] = SpvDimBuffer,
        [IR_DIM_SUBPASS] = SpvDimSubpassData,
        [IR_DIM_EXTERNAL] = SpvDim2D,
    };
    ir_shape shape = type->shape;
    SpvDim dimension = dimensions[shape.dimension];
    if (dimension == SpvDimRect && w->is_vulkan)
        dimension = SpvDim2D;

    bool is_storage = type->base == IR_IMAGE || dimension == SpvDimSubpassData;
    require_dimension(w, dimension, shape, is_storage);
    if (ir_base_kind(shape.texel) == IR_I64)
        spv_require(w->m, SpvCapabilityInt64ImageEXT);
    else if (!is_basic_format(format))
        spv_require(w->m, SpvCapabilityStorageImageExtendedFormats);
    spv_id texel = spv_vector_type(w, shape.texel, 1);
    return spv_type(w->m, SpvOpTypeImage,
                    SPV_LIST(texel, dimension, shape.is_shadow, shape.is_array,
                             shape.is_multisample, is_storage ? 2 : 1, format));
}

static spv_id opaque_type(spv_writer *w, spv_shape shape)
{
    const ir_type *type = shape.placed.type;
    if (type->base == IR_SAMPLER_STATE)
        return spv_type(w->m, SpvOpTypeSampler, NULL, 0);

    spv_id image = spv_image_type(w, type, shape.format);
    bool is_combined = type->base == IR_SAMPLER && type->shape.dimension != IR_DIM_BUFFER;
    return is_combined ? spv_type(w->m, SpvOpTypeSampledImage, &image, 1) : image;
}

static spv_id array_type(spv_writer *w, spv_shape shape)
{
    const ir_type *type = shape.placed.type;
    bool is_of_blocks = type->element->is_block && !shape.is_in_struct;
    uint32_t stride =
        spv_has_layout(shape.storage) && !is_of_blocks ? ir_part_stride_bytes(shape.placed) : 0;
    spv_id element = spv_shape_type(w, part_shape(w, shape, 0));
    spv_id length = 0;
    if (type->formula)
        length = spv_formula(w, type->formula);
    else if (type->length > 0)
        length = spv_uint(w, type->length);

    uint32_t *known = spv_memo(w->m, SpvOpTypeArray, SPV_LIST(element, length, stride));
    if (*known != 0)
        return *known;
    spv_id id = *known = spv_new_id(w->m);
    if (length != 0)
        spv_add(w->m, SPV_GLOBALS, SpvOpTypeArray, SPV_LIST(id, element, length));
    else
        spv_add(w->m, SPV_GLOBALS, SpvOpTypeRuntimeArray, SPV_LIST(id, element));
    if (stride != 0)
        spv_decorate(w->m, id, SPV_WHOLE, SPV_LIST(SpvDecorationArrayStride, stride));
    return id;
}

static void decorate_member(spv_writer *w, spv_id id, const spv_shape *whole, uint32_t index,
                            ir_placed_type placed)
{
    spv_module *m = w->m;
    const ir_member *member = &whole->placed.type->members[index];
    if (w->options->keeps_debug_info)
        spv_name(m, id, index, member->name);
    if (whole->placed.type->is_block) {
        ir_qualifiers qualifiers = member->qualifiers;
        qualifiers.flags |= whole->member_flags;
        spv_decorate_qualifiers(w, id, index, whole->storage, member->type, &qualifiers);
    }
    if (!spv_has_layout(whole->storage))
        return;

    spv_decorate(m, id, index, SPV_LIST(SpvDecorationOffset, placed.offset_bytes));
    if (ir_type_is_matrix(ir_type_without_arrays(member->type))) {
        SpvDecoration order = placed.is_row_major ? SpvDecorationRowMajor : SpvDecorationColMajor;
        spv_decorate(m, id, index, SPV_LIST(order));
        spv_decorate(m, id, index,
                     SPV_LIST(SpvDecorationMatrixStride, ir_matrix_stride_bytes(placed)));
    }
}

static spv_id declare_struct(spv_writer *w, spv_shape shape, spv_part *members)
{
    const ir_type *type = shape.placed.type;
    uint32_t *operands = ARENA_ARRAY(w->m->memory, uint32_t, 1 + (size_t)type->length);
    shape.placed.offset_bytes = 0;
    for (uint32_t i = 0; i < type->length; i++) {
        spv_shape *member = &members[i].shape;
        *member = (spv_shape){.storage = shape.storage,
                              .is_buffer_block = shape.is_buffer_block,
                              .is_in_struct = true};
        member->placed.type = type->members[i].type;
        if (spv_has_layout(shape.storage))
            member->placed =
                i == 0 ? ir_place_part(shape.placed, 0)
                       : ir_place_next_member(shape.placed, members[i - 1].shape.placed, i);
        operands[1 + i] = spv_part_type(w, &members[i]);
    }

    spv_id id = operands[0] = spv_new_id(w->m);
    spv_add(w->m, SPV_GLOBALS, SpvOpTypeStruct, operands, 1 + (size_t)type->length);
    if (w->options->keeps_debug_info)
        spv_name(w->m, id, SPV_WHOLE, type->name);
    if (type->is_block && !shape.is_in_struct) {
        SpvDecoration kind = shape.is_buffer_block ? SpvDecorationBufferBlock : SpvDecorationBlock;
        spv_decorate(w->m, id, SPV_WHOLE, SPV_LIST(kind));
    }
    for (uint32_t i = 0; i < type->length; i++)
        decorate_member(w, id, &shape, i, members[i].shape.placed);
    return id;
}

/* A structure is declared once for each way in which it is laid out and decorated. */
static spv_struct find_struct(spv_writer *w, spv_shape shape)
{
    const ir_type *type = shape.placed.type;
    uint64_t address = pointer_key(type);
    bool has_layout = spv_has_layout(shape.storage);
    const uint32_t key[] = {
        (uint32_t)address,
        (uint32_t)(address >> 32),
        shape.storage,
        has_layout ? 2 * shape.placed.rule + shape.placed.is_row_major : 0,
        2 * shape.member_flags + shape.is_buffer_block,
    };
    uint32_t *number = spv_memo(w->m, SpvOpTypeStruct, key, COUNT_OF(key));
    if (*number != 0)
        return w->structs.items[*number - 1];

    spv_part *members = ARENA_ARRAY(w->m->memory, spv_part, type->length);
    spv_struct declared = {declare_struct(w, shape, members), members};
    VEC_PUSH(w->m->memory, &w->structs, declared);
    *number = w->structs.count;
    return declared;
}

static spv_shape part_shape(spv_writer *w, spv_shape whole, uint32_t index)
{
    if (whole.placed.type->base == IR_STRUCT)
        return find_struct(w, whole).members[index].shape;
    whole.placed.type = whole.placed.type->element;
    return whole;
}

spv_part *spv_new_part(spv_writer *w, spv_shape shape)
{
    spv_part *part = arena_alloc(w->m->memory, sizeof *part);
    *part = (spv_part){.shape = shape};
    return part;
}

spv_part *spv_local_part(spv_writer *w, const ir_type *type)
{
    bool is_shared = ir_type_is_numeric(type) && !ir_type_is_matrix(type);
    spv_part *own = NULL;
    spv_part **part = is_shared ? &w->local_parts[type->base][type->lanes - 1] : &own;
    if (!*part)
        *part =
            spv_new_part(w, (spv_shape){.placed.type = type, .storage = SpvStorageClassFunction});
    return *part;
}

spv_part *spv_inner_part(spv_writer *w, spv_part *whole, uint32_t index)
{
    bool is_struct = whole->shape.placed.type->base == IR_STRUCT;
    if (!whole->inner)
        whole->inner = is_struct ? find_struct(w, whole->shape).members
                                 : spv_new_part(w, part_shape(w, whole->shape, 0));
    return &whole->inner[is_struct ? index : 0];
}

ir_base spv_stored_base(const spv_shape *shape)
{
    ir_base base = shape->placed.type->base;
    if (base > IR_BOOL && base <= IR_DOUBLE)
        return base;
    if (base == IR_POINTER)
        return IR_UINT64;

    /* OpenGL's programs set a loose bool with glUniform1i(). */
    if (base == IR_BOOL && shape->storage == SpvStorageClassUniformConstant)
        return IR_INT;

    /* An opaque member has been hoisted, and leaves a word of padding. */
    bool is_word = base > IR_DOUBLE || (base == IR_BOOL && spv_has_layout(shape->storage));
    return is_word ? IR_UINT : base;
}

spv_id spv_shape_type(spv_writer *w, spv_shape shape)
{
    const ir_type *type = shape.placed.type;
    if (type->base == IR_ARRAY)
        return array_type(w, shape);
    if (type->base == IR_STRUCT)
        return find_struct(w, shape).id;
    if (ir_type_is_opaque(type) && type->base != IR_ATOMIC_COUNTER && !shape.is_in_struct)
        return opaque_type(w, shape);

    if (spv_is_narrow(ir_base_kind(type->base)))
        spv_store_narrow(w, ir_base_kind(type->base), shape);
    spv_id column = spv_vector_type(w, spv_stored_base(&shape), type->lanes);
    return ir_type_is_matrix(type)
               ? spv_type(w->m, SpvOpTypeMatrix, SPV_LIST(column, type->columns))
               : column;
}

size_t spv_literal(ir_base base, uint64_t bits, uint32_t words[2])
{
    if (ir_base_is_signed(base))
        bits = (uint64_t)ir_decode_signed(ir_base_kind(base), bits);
    words[0] = (uint32_t)bits;
    words[1] = (uint32_t)(bits >> 32);
    return ir_kind_bits(ir_base_kind(base)) == 64 ? 2 : 1;
}

spv_id spv_vector_constant(spv_writer *w, ir_base base, unsigned lanes, const uint64_t *bits)
{
    uint32_t operands[1 + IR_MAX_LANES] = {spv_vector_type(w, base, lanes)};
    w->computed_kinds |= BIT(ir_base_kind(base));
    if (lanes == 1 && base == IR_BOOL)
        return spv_constant(w->m, bits[0] ? SpvOpConstantTrue : SpvOpConstantFalse, operands, 1);
    if (lanes == 1)
        return spv_constant(w->m, SpvOpConstant, operands,
                            1 + spv_literal(base, bits[0], operands + 1));

    for (unsigned i = 0; i < lanes; i++)
        operands[1 + i] = spv_vector_constant(w, base, 1, bits + i);
    return spv_constant(w->m, SpvOpConstantComposite, operands, 1 + lanes);
}

spv_id spv_shape_constant(spv_writer *w, spv_shape shape, const uint64_t *bits)
{
    const ir_type *type = shape.placed.type;
    if (type->vectors == 1 && type->lanes > 0)
        return spv_vector_constant(w, spv_stored_base(&shape), type->lanes, bits);

    uint32_t *operands = ARENA_ARRAY(w->m->memory, uint32_t, 1 + type->length);
    operands[0] = spv_shape_type(w, shape);
    for (uint32_t i = 0; i < type->length; i++)
        operands[1 + i] =
            spv_shape_constant(w, part_shape(w, shape, i), bits + ir_part_first_scalar(type, i));
    return spv_constant(w->m, SpvOpConstantComposite, operands, 1 + type->length);
}
