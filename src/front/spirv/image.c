/* Instructions on textures and images. */
#include "front/spirv/reader.h"

typedef struct image_access {
    ir_texture texture;
    ir_value by_role[IR_ROLE_COUNT];
    bool is_sparse;
    const ir_value *offsets; /* the four of a gather, or null */
} image_access;

static ir_value opaque_at(spirv_reader *r, uint32_t position)
{
    const ir_type *type;
    const ir_value *parts = spirv_parts(r, position, &type);
    spirv_require(r, ir_type_is_opaque(type), "an image or sampler was expected");
    return parts[0];
}

static image_access access_to(spirv_reader *r, uint32_t position)
{
    image_access access = {.by_role[IR_ROLE_TEXTURE] = opaque_at(r, position)};
    const spirv_id *id = spirv_id_at(r, position);
    access.by_role[IR_ROLE_SAMPLER] = spirv_reach(r, id->extra);
    access.texture.shape = access.by_role[IR_ROLE_TEXTURE].def->ref.type->shape;
    r->b.flags |= id->flags & IR_NONUNIFORM;
    spirv_spread_nonuniform(r, access.by_role[IR_ROLE_TEXTURE]);
    spirv_spread_nonuniform(r, access.by_role[IR_ROLE_SAMPLER]);
    return access;
}

static bool is_storage(const image_access *access)
{
    return access->by_role[IR_ROLE_TEXTURE].def->ref.type->base == IR_IMAGE;
}

/* A coordinate may have more lanes than it needs. */
static void set_coordinate(spirv_reader *r, image_access *access, ir_value given, bool has_layer,
                           bool is_projective)
{
    ir_shape shape = access->texture.shape;
    bool is_cube_image = is_storage(access) && shape.dimension == IR_DIM_CUBE;
    unsigned lanes =
        ir_dimension_lanes(shape.dimension) + (shape.is_array && has_layer && !is_cube_image);
    spirv_require(r, given.lanes >= lanes + is_projective, "a coordinate has too few lanes");
    access->by_role[IR_ROLE_COORD] = ir_lanes(given, 0, lanes);
    if (is_projective)
        access->by_role[IR_ROLE_PROJECTOR] = ir_lane(given, lanes);
}

static void read_image_operands(spirv_reader *r, image_access *access, uint32_t position)
{
    /* By the bits of the mask. The later ones concern only the memory model and extension. */
    static const uint8_t roles[] = {
        IR_ROLE_BIAS,   IR_ROLE_LOD,   IR_ROLE_DDX,    IR_ROLE_OFFSET,
        IR_ROLE_OFFSET, IR_ROLE_COUNT, IR_ROLE_SAMPLE, IR_ROLE_MIN_LOD,
    };
    uint32_t mask = position < r->count ? r->words[position++] : 0;
    ir_variable *image = access->by_role[IR_ROLE_TEXTURE].def->ref.variable;
    if (image && (mask & SpvImageOperandsNonPrivateTexelMask))
        image->qualifiers.flags |= IR_COHERENT;
    for (unsigned bit = 0; bit < COUNT_OF(roles); bit++) {
        if (!(mask & BIT(bit)))
            continue;
        if (bit == SpvImageOperandsConstOffsetsShift) {
            const ir_type *type = ir_array_type(r->memory, ir_vector_type(IR_INT, 2), 4);
            access->offsets = spirv_parts_of_type(r, position++, type);
            continue;
        }
        access->by_role[roles[bit]] = spirv_value(r, position++);
        if (bit == SpvImageOperandsGradShift)
            access->by_role[IR_ROLE_DDY] = spirv_value(r, position++);
    }
}

/* The IR gives all four lanes of a texel, of which the result may take the first few. */
static void define_texel(spirv_reader *r, ir_op op, image_access *access, unsigned lanes)
{
    const ir_type *type = spirv_data_type(r, 1);
    ir_value residency = IR_NONE;
    if (access->is_sparse) {
        spirv_require_result_fits(r, type->base == IR_STRUCT && type->length == 2);
        if (access->offsets)
            spirv_fail(r, "a sparse gather with four offsets is not supported");
        type = type->members[1].type;
        residency = math_residency(&r->b, op, access->texture, access->by_role);
    }
    ir_kind kind = ir_base_kind(type->base);
    spirv_require_result_fits(r, ir_type_is_value(type) && type->lanes <= lanes);
    ir_value texel =
        op == OP_gather && access->offsets
            ? math_gather_offsets(&r->b, kind, access->texture, access->by_role, access->offsets)
            : ir_result(ir_emit_texture(&r->b, op, kind, lanes, access->texture, access->by_role));
    if (access->is_sparse)
        spirv_define_pair(r, residency, ir_lanes(texel, 0, type->lanes));
    else
        spirv_define(r, ir_lanes(texel, 0, type->lanes));
}

static void read_lookup(spirv_reader *r, ir_op op, bool compares, bool is_projective)
{
    spirv_result_type(r);
    image_access access = access_to(r, 3);
    access.is_sparse = (r->words[0] & SpvOpCodeMask) != r->op;
    bool is_filtered = op == OP_sample || op == OP_gather;
    set_coordinate(r, &access, spirv_operand(r, 4, is_filtered ? 'f' : 'i', 0), true,
                   is_projective);

    uint32_t position = 5;
    access.texture.shape.is_shadow = compares;
    if (compares)
        access.by_role[IR_ROLE_COMPARATOR] = spirv_operand(r, position++, 'f', 1);
    else if (op == OP_gather)
        access.texture.detail = spirv_constant(r, position++) & 3;
    read_image_operands(r, &access, position);
    define_texel(r, op, &access, compares && op == OP_sample ? 1 : 4);
}

static void read_write(spirv_reader *r)
{
    image_access access = access_to(r, 1);
    set_coordinate(r, &access, spirv_operand(r, 2, 'i', 0), true, false);
    ir_value texel = spirv_value(r, 3);
    access.by_role[IR_ROLE_DATA] = (ir_value){texel.def, IR_MAX_LANES, texel.swizzle};
    read_image_operands(r, &access, 4);
    ir_emit_texture(&r->b, OP_image_store, IR_NO_VALUE, 0, access.texture, access.by_role);
}

static void read_query(spirv_reader *r, ir_op op)
{
    spirv_result_type(r);
    image_access access = access_to(r, 3);
    ir_shape shape = access.texture.shape;
    unsigned lanes = 1;
    if (op == OP_texture_size)
        lanes =
            ir_dimension_lanes(shape.dimension) - (shape.dimension == IR_DIM_CUBE) + shape.is_array;
    if (r->op == SpvOpImageQuerySizeLod)
        access.by_role[IR_ROLE_LOD] = spirv_index(r, 4);
    if (op == OP_texture_lod) {
        set_coordinate(r, &access, spirv_operand(r, 4, 'f', 0), false, false);
        lanes = 2;
    }
    define_texel(r, op, &access, lanes);
}

static void read_texel_pointer(spirv_reader *r)
{
    ir_value parts[3] = {spirv_pointer_at(r, 3).ref};
    spirv_require(r, parts[0].def->ref.type->base == IR_IMAGE, "a storage image was expected");
    parts[1] = spirv_operand(r, 4, 'i', 0);
    parts[2] = spirv_index(r, 5);
    spirv_define_parts(r, arena_copy(r->memory, parts, sizeof parts))->kind = ID_TEXEL;
}

ir_value spirv_image_atomic(spirv_reader *r, const spirv_id *texel, ir_atomic atomic, ir_value data,
                            ir_value comparand)
{
    image_access access = {
        .texture = {.shape = texel->parts[0].def->ref.type->shape, .detail = (uint8_t)atomic},
        .by_role = {[IR_ROLE_TEXTURE] = spirv_reach(r, texel->parts[0]),
                    [IR_ROLE_DATA] = data,
                    [IR_ROLE_COMPARATOR] = comparand},
    };
    set_coordinate(r, &access, spirv_reach(r, texel->parts[1]), true, false);
    if (access.texture.shape.is_multisample)
        access.by_role[IR_ROLE_SAMPLE] = spirv_reach(r, texel->parts[2]);
    return ir_result(ir_emit_texture(&r->b, OP_image_atomic, ir_kind_of(data), 1, access.texture,
                                     access.by_role));
}

/* OpSampledImage and OpImage both keep the reference to the texture. */
static void read_pairing(spirv_reader *r)
{
    spirv_require(r, ir_type_is_opaque(spirv_result_type(r)), "the result is not an image");
    ir_value texture = opaque_at(r, 3);
    ir_value sampler = r->op == SpvOpSampledImage ? opaque_at(r, 4) : IR_NONE;
    spirv_spread_nonuniform(r, texture);
    spirv_spread_nonuniform(r, sampler);
    spirv_define_as(r, ID_VALUE, texture)->extra = sampler;
}

bool spirv_read_image(spirv_reader *r)
{
    /* A sparse lookup is read as its plain twin, and all but one are in the same order. */
    if (r->op == SpvOpImageSparseRead)
        r->op = SpvOpImageRead;
    else if (r->op >= SpvOpImageSparseSampleImplicitLod && r->op <= SpvOpImageSparseDrefGather)
        r->op = r->op - SpvOpImageSparseSampleImplicitLod + SpvOpImageSampleImplicitLod;

    if (r->op >= SpvOpImageSampleImplicitLod && r->op <= SpvOpImageSampleProjDrefExplicitLod) {
        /* The eight count in binary: explicit, comparing, projective. */
        unsigned variant = r->op - SpvOpImageSampleImplicitLod;
        read_lookup(r, OP_sample, (variant & 2) != 0, (variant & 4) != 0);
        return true;
    }
    switch (r->op) {
    case SpvOpSampledImage:
    case SpvOpImage:
        read_pairing(r);
        return true;
    case SpvOpImageFetch:
        read_lookup(r, OP_fetch, false, false);
        return true;
    case SpvOpImageGather:
        read_lookup(r, OP_gather, false, false);
        return true;
    case SpvOpImageDrefGather:
        read_lookup(r, OP_gather, true, false);
        return true;
    case SpvOpImageRead:
        read_lookup(r, OP_image_load, false, false);
        return true;
    case SpvOpImageWrite:
        read_write(r);
        return true;
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQuerySize:
        read_query(r, OP_texture_size);
        return true;
    case SpvOpImageQueryLod:
        read_query(r, OP_texture_lod);
        return true;
    case SpvOpImageQueryLevels:
        read_query(r, OP_texture_levels);
        return true;
    case SpvOpImageQuerySamples:
        read_query(r, OP_texture_samples);
        return true;
    case SpvOpImageTexelPointer:
        read_texel_pointer(r);
        return true;
    default:
        return false;
    }
}
