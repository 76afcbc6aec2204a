/* Textures and images. Declared in writer.h. */
#include "ir/usage.h"
#include "target/spirv/writer.h"

/* An image instruction under construction. */
typedef struct lookup {
    spv_writer *w;
    const ir_instr *instr;
    ir_value sources[IR_ROLE_COUNT];
    spv_pointer pointer;
    spv_id image_type;
    uint32_t operands[16];
    size_t count;
} lookup;

static void add(lookup *l, uint32_t operand)
{
    l->operands[l->count++] = operand;
}

static void add_source(lookup *l, ir_role role)
{
    add(l, spv_any_operand(l->w, l->sources[role]).id);
}

static bool has(const lookup *l, ir_role role)
{
    return l->sources[role].def != NULL;
}

static bool is_combined(const lookup *l)
{
    const ir_type *type = l->pointer.part->shape.placed.type;
    return type->base == IR_SAMPLER && type->shape.dimension != IR_DIM_BUFFER;
}

static spv_id inherit_nonuniform(const lookup *l, spv_id id)
{
    if (l->pointer.is_nonuniform)
        spv_mark_nonuniform(l->w, id);
    return id;
}

static void add_image(lookup *l)
{
    spv_id id = inherit_nonuniform(l, spv_load_constant(l->w, l->pointer));
    if (is_combined(l))
        id = inherit_nonuniform(l, spv_pure(l->w, SpvOpImage, SPV_LIST(l->image_type, id)));
    add(l, id);
}

/* An OpSampledImage must be in the block that uses it. */
static void add_sampled_image(lookup *l)
{
    spv_writer *w = l->w;
    spv_id id = inherit_nonuniform(l, spv_load_constant(w, l->pointer));
    if (!is_combined(l)) {
        if (!has(l, IR_ROLE_SAMPLER))
            spv_refuse(w, l->instr->loc, "a lookup without a sampler");
        spv_pointer state = spv_reference(w, l->sources[IR_ROLE_SAMPLER].def);
        spv_id sampler = spv_load_constant(w, state);
        spv_id type = spv_type(w->m, SpvOpTypeSampledImage, &l->image_type, 1);
        l->pointer.is_nonuniform |= state.is_nonuniform;
        id = inherit_nonuniform(l, spv_compute(w, SpvOpSampledImage, SPV_LIST(type, id, sampler)));
    }
    add(l, id);
}

static void add_coordinate(lookup *l)
{
    if (!has(l, IR_ROLE_COORD)) {
        add(l, spv_vector_constant(l->w, IR_INT, 2, (uint64_t[]){0, 0})); /* of a subpass input */
    } else if (has(l, IR_ROLE_PROJECTOR)) {
        spv_lanes lanes = spv_lanes_of(l->sources[IR_ROLE_COORD]);
        lanes.count = ir_dimension_lanes(l->instr->texture.shape.dimension);
        lanes.scalars[lanes.count++] = spv_lanes_of(l->sources[IR_ROLE_PROJECTOR]).scalars[0];
        add(l, spv_gather(l->w, &lanes, spv_signed_base(ir_kind_of(lanes.scalars[0]))));
    } else {
        add_source(l, IR_ROLE_COORD);
    }
}

/* A mask, and then an operand for each of its bits, in their order. */
static void add_image_operands(lookup *l)
{
    static const struct {
        ir_role role;
        SpvImageOperandsMask mask;
    } known[] = {
        {IR_ROLE_BIAS, SpvImageOperandsBiasMask},
        {IR_ROLE_LOD, SpvImageOperandsLodMask},
        {IR_ROLE_DDX, SpvImageOperandsGradMask},
        {IR_ROLE_DDY, SpvImageOperandsGradMask},
        {IR_ROLE_OFFSET, SpvImageOperandsConstOffsetMask},
        {IR_ROLE_SAMPLE, SpvImageOperandsSampleMask},
        {IR_ROLE_MIN_LOD, SpvImageOperandsMinLodMask},
    };
    size_t mask_position = l->count++;
    uint32_t mask = 0;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        ir_role role = known[i].role;
        if (!has(l, role))
            continue;
        bool is_varying_offset =
            role == IR_ROLE_OFFSET && spv_natural_base(l->w, l->sources[role]) != IR_VOID;
        spv_id specialized = is_varying_offset ? spv_constant_operand(l->w, l->sources[role]) : 0;
        mask |= is_varying_offset && specialized == 0 ? SpvImageOperandsOffsetMask : known[i].mask;
        if (specialized != 0)
            add(l, specialized);
        else
            add_source(l, role);
    }

    if (mask & SpvImageOperandsOffsetMask)
        spv_require(l->w->m, SpvCapabilityImageGatherExtended);
    if (mask & SpvImageOperandsMinLodMask)
        spv_require(l->w->m, SpvCapabilityMinLod);
    l->operands[mask_position] = mask;
    l->count -= mask == 0;
}

static SpvOp prepare_sample(lookup *l)
{
    ir_shader *shader = l->w->shader;
    bool is_explicit = has(l, IR_ROLE_LOD) || has(l, IR_ROLE_DDX);
    if (!is_explicit && !ir_has_neighbors(shader)) {
        l->sources[IR_ROLE_LOD] = ir_constant(shader, IR_F32, 1, &(uint64_t){0});
        l->sources[IR_ROLE_BIAS] = IR_NONE;
        is_explicit = true;
    }

    add_sampled_image(l);
    add_coordinate(l);
    if (has(l, IR_ROLE_COMPARATOR))
        add_source(l, IR_ROLE_COMPARATOR);
    add_image_operands(l);

    /* The eight sampling opcodes are numbered by these three choices. */
    return (SpvOp)(SpvOpImageSampleImplicitLod + is_explicit + 2 * has(l, IR_ROLE_COMPARATOR) +
                   4 * has(l, IR_ROLE_PROJECTOR));
}

static SpvOp prepare_gather(lookup *l)
{
    add_sampled_image(l);
    add_coordinate(l);
    if (has(l, IR_ROLE_COMPARATOR))
        add_source(l, IR_ROLE_COMPARATOR);
    else
        add(l, spv_uint(l->w, l->instr->texture.detail));
    add_image_operands(l);
    return has(l, IR_ROLE_COMPARATOR) ? SpvOpImageDrefGather : SpvOpImageGather;
}

static bool has_levels(const lookup *l)
{
    const ir_type *type = l->pointer.part->shape.placed.type;
    ir_dimension dimension = l->instr->texture.shape.dimension;
    return type->base != IR_IMAGE && !type->shape.is_multisample && dimension != IR_DIM_RECT &&
           dimension != IR_DIM_BUFFER && dimension != IR_DIM_SUBPASS;
}

static SpvOp prepare_read(lookup *l)
{
    const ir_type *type = l->pointer.part->shape.placed.type;
    bool is_subpass = type->shape.dimension == IR_DIM_SUBPASS;
    if (type->base == IR_IMAGE && !is_subpass &&
        l->pointer.part->shape.format == SpvImageFormatUnknown)
        spv_require(l->w->m, SpvCapabilityStorageImageReadWithoutFormat);
    if (!has_levels(l))
        l->sources[IR_ROLE_LOD] = IR_NONE;
    add_image(l);
    add_coordinate(l);
    add_image_operands(l);
    return type->base == IR_IMAGE || is_subpass ? SpvOpImageRead : SpvOpImageFetch;
}

static SpvOp prepare_query(lookup *l)
{
    spv_require(l->w->m, SpvCapabilityImageQuery);
    ir_op op = l->instr->op;
    if (op == OP_texture_lod) {
        add_sampled_image(l);
        add_coordinate(l);
        return SpvOpImageQueryLod;
    }

    add_image(l);
    if (op != OP_texture_size)
        return op == OP_texture_levels ? SpvOpImageQueryLevels : SpvOpImageQuerySamples;
    if (!has_levels(l))
        return SpvOpImageQuerySize;
    if (has(l, IR_ROLE_LOD))
        add_source(l, IR_ROLE_LOD);
    else
        add(l, spv_uint(l->w, 0));
    return SpvOpImageQuerySizeLod;
}

static void write_image_store(lookup *l, ir_base texel)
{
    if (l->pointer.part->shape.format == SpvImageFormatUnknown)
        spv_require(l->w->m, SpvCapabilityStorageImageWriteWithoutFormat);
    add_image(l);
    add_coordinate(l);
    add(l, spv_operand(l->w, l->sources[IR_ROLE_DATA], texel));
    add_image_operands(l);
    spv_effect(l->w, SpvOpImageWrite, l->operands + 1, l->count - 1);
}

static spv_value write_image_atomic(lookup *l, ir_base texel)
{
    spv_writer *w = l->w;
    l->operands[0] = spv_pointer_type(w, SpvStorageClassImage, spv_vector_type(w, texel, 1));
    add(l, l->pointer.id);
    add_coordinate(l);
    if (has(l, IR_ROLE_SAMPLE))
        add_source(l, IR_ROLE_SAMPLE);
    else
        add(l, spv_uint(w, 0));
    spv_id pointer = spv_compute(w, SpvOpImageTexelPointer, l->operands, l->count);
    return spv_write_atomic(w, l->instr->texture.detail, inherit_nonuniform(l, pointer), texel,
                            l->sources[IR_ROLE_DATA], l->sources[IR_ROLE_COMPARATOR]);
}

/* What SPIR-V gives, of which the IR may want only the first lanes. */
static const ir_type *result_type(const lookup *l, ir_base texel)
{
    ir_shape shape = l->instr->texture.shape;
    switch (l->instr->op) {
    case OP_texture_lod:
        return ir_vector_type(IR_FLOAT, 2);
    case OP_texture_size: {
        unsigned lanes = shape.dimension == IR_DIM_CUBE ? 2 : ir_dimension_lanes(shape.dimension);
        return ir_vector_type(IR_INT, lanes + shape.is_array);
    }
    case OP_texture_levels:
    case OP_texture_samples:
        return ir_scalar_type(IR_INT);
    default:
        return ir_vector_type(texel,
                              l->instr->op == OP_sample && has(l, IR_ROLE_COMPARATOR) ? 1 : 4);
    }
}

static spv_value write_residency(lookup *l, SpvOp op, const ir_type *texel)
{
    spv_writer *w = l->w;
    spv_id code = spv_vector_type(w, IR_INT, 1);
    spv_id texel_type = spv_vector_type(w, texel->base, texel->lanes);
    spv_require(w->m, SpvCapabilitySparseResidency);
    l->operands[0] = spv_type(w->m, SpvOpTypeStruct, SPV_LIST(code, texel_type));

    /* All but one of the sparse opcodes are in the order of the plain ones. */
    op = op == SpvOpImageRead
             ? SpvOpImageSparseRead
             : op - SpvOpImageSampleImplicitLod + SpvOpImageSparseSampleImplicitLod;
    w->sparse_lookup = l->instr;
    w->sparse_result = spv_compute(w, op, l->operands, l->count);
    return (spv_value){spv_compute(w, SpvOpCompositeExtract, SPV_LIST(code, w->sparse_result, 0)),
                       IR_INT};
}

/* Whether the instruction before this one has fetched its texel, along with the residency. */
static bool follows_residency(const spv_writer *w, const ir_instr *instr)
{
    const ir_instr *sparse = instr->previous;
    bool is_same = sparse == w->sparse_lookup && sparse->op == instr->op &&
                   sparse->texture.roles == instr->texture.roles &&
                   sparse->texture.detail == instr->texture.detail &&
                   !instr->texture.gives_residency;
    for (uint32_t i = 0; is_same && i < instr->source_count; i++)
        is_same = ir_same_value(sparse->sources[i], instr->sources[i]);
    return is_same;
}

static spv_value first_lanes(spv_writer *w, spv_id id, const ir_type *type, unsigned lanes)
{
    if (lanes < type->lanes) {
        uint32_t operands[] = {spv_vector_type(w, type->base, lanes), id, id, 0, 1, 2};
        id = lanes == 1 ? spv_compute(w, SpvOpCompositeExtract, SPV_LIST(operands[0], id, 0))
                        : spv_compute(w, SpvOpVectorShuffle, operands, 3U + lanes);
    }
    return (spv_value){id, type->base};
}

spv_value spv_write_image(spv_writer *w, const ir_instr *instr)
{
    lookup l = {.w = w, .instr = instr, .count = 1};
    ir_texture_sources(instr, l.sources);
    if (!has(&l, IR_ROLE_TEXTURE))
        spv_refuse(w, instr->loc, "a lookup by unit");
    l.pointer = spv_reference(w, l.sources[IR_ROLE_TEXTURE].def);
    spv_part *image = l.pointer.part;
    if (image->image_type == 0)
        image->image_type = spv_image_type(w, image->shape.placed.type, image->shape.format);
    l.image_type = image->image_type;
    ir_base texel = image->shape.placed.type->shape.texel;

    const ir_type *type = result_type(&l, texel);
    if (follows_residency(w, instr)) {
        spv_id texel_type = spv_vector_type(w, type->base, type->lanes);
        spv_id id =
            spv_compute(w, SpvOpCompositeExtract, SPV_LIST(texel_type, w->sparse_result, 1));
        return first_lanes(w, id, type, instr->lanes);
    }

    SpvOp op;
    switch (instr->op) {
    case OP_image_store:
        write_image_store(&l, texel);
        return (spv_value){0};
    case OP_image_atomic:
        return write_image_atomic(&l, texel);
    case OP_sample:
        op = prepare_sample(&l);
        break;
    case OP_gather:
        op = prepare_gather(&l);
        break;
    case OP_fetch:
    case OP_image_load:
        op = prepare_read(&l);
        break;
    default:
        op = prepare_query(&l);
    }

    if (instr->texture.gives_residency)
        return write_residency(&l, op, type);
    l.operands[0] = spv_vector_type(w, type->base, type->lanes);
    return first_lanes(w, spv_compute(w, op, l.operands, l.count), type, instr->lanes);
}
