/* Textures and images by texel, and the queries of their sizes. */
#include "target/amd/llvm/texture.h"

void add_operand(image_access *a, const char *type, term value)
{
    buffer_printf(&a->operands, "%s %s, ", type, value);
}

const char *dimension_name(const image_access *a, bool keeps_cube)
{
    ir_shape shape = a->shape;
    if (shape.dimension == IR_DIM_CUBE)
        return keeps_cube ? "cube" : "2darray";
    if (shape.dimension == IR_DIM_3D)
        return "3d";
    if (shape.dimension == IR_DIM_1D && !is_padded(a))
        return shape.is_array ? "1darray" : "1d";
    if (shape.is_multisample)
        return shape.is_array ? "2darraymsaa" : "2dmsaa";
    return shape.is_array ? "2darray" : "2d";
}

term query_size(const image_access *a, term level)
{
    return ll_instruction(a->w,
                          "call <4 x float> @llvm.amdgcn.image.getresinfo.%s(i32 15, i32 %s, <8 x "
                          "i32> %s, i32 0, i32 0)",
                          dimension_name(a, true), level, a->descriptor);
}

void take_texel(const image_access *a, term texel, unsigned count)
{
    writer *w = a->w;
    ir_kind kind = (ir_kind)a->instr->kind;
    for (unsigned lane = 0; lane < a->instr->lanes; lane++) {
        term channel = take_element(w, "float", count, texel, lane);
        w->values[a->instr->id][lane] =
            kind == IR_F32 ? channel : join_words(w, kind, (term[]){as_word(w, channel), "0"});
    }
}

static term descriptor_word(const image_access *a, unsigned index)
{
    return take_element(a->w, "i32", a->shape.dimension == IR_DIM_BUFFER ? 4 : 8, a->descriptor,
                        index);
}

static void write_size(const image_access *a)
{
    writer *w = a->w;
    term *result = w->values[a->instr->id];
    if (a->shape.dimension == IR_DIM_BUFFER) {
        /* Only GFX8 counts the records in bytes. */
        result[0] = descriptor_word(a, 2);
        if (w->generation == AMD_GFX8) {
            term stride = ll_instruction(w, "call i32 @llvm.umax(i32 %s, i32 1)",
                                         ll_field(w, descriptor_word(a, 1), 16, 14));
            result[0] = ll_instruction(w, "udiv i32 %s, %s", result[0], stride);
        }
        return;
    }

    ir_value level = a->roles[IR_ROLE_LOD];
    term sizes = query_size(a, level.def ? integer_of(w, level, 0) : "0");
    for (unsigned lane = 0; lane < a->instr->lanes; lane++) {
        unsigned channel = lane == 1 && is_padded(a) ? 2 : lane;
        result[lane] = as_word(
            w, take_element(w, "float", 4, sizes, a->instr->op == OP_texture_levels ? 3 : channel));
        if (lane == 2 && a->shape.dimension == IR_DIM_CUBE)
            result[lane] = ll_instruction(w, "udiv i32 %s, 6", result[lane]);
    }
}

static void add_texel_coordinates(image_access *a)
{
    writer *w = a->w;
    ir_value coord = a->roles[IR_ROLE_COORD];
    ir_value offset = a->roles[IR_ROLE_OFFSET];
    bool is_subpass = a->shape.dimension == IR_DIM_SUBPASS;
    unsigned count = is_subpass ? 2 : ir_dimension_lanes((ir_dimension)a->shape.dimension);
    if (a->shape.is_array && a->shape.dimension != IR_DIM_CUBE)
        count++;
    for (unsigned lane = 0; lane < count; lane++) {
        term value = lane < coord.lanes ? integer_of(w, coord, lane) : NULL;
        if (lane < offset.lanes)
            value = ll_add(w, value, integer_of(w, offset, lane));
        if (is_subpass && lane < 2)
            value = ll_add(w, value, ll_instruction(w, "fptosi float %%position%u to i32", lane));
        add_operand(a, "i32", value ? value : "0");
        if (lane == 0 && is_padded(a))
            add_operand(a, "i32", "0");
    }
}

/* A compressed texture keeps each colour once, and its FMASK says which one a sample has. */
static term stored_sample(image_access *a, term sample)
{
    writer *w = a->w;
    if (w->generation >= AMD_GFX11 ||
        (a->ref->ref.type->base == IR_IMAGE && a->shape.dimension != IR_DIM_SUBPASS))
        return sample;

    term fmask = load_descriptor(w, a->ref, AMD_FMASK_OFFSET, 8);
    term samples = ll_instruction(
        w, "call float @llvm.amdgcn.image.load.%s(i32 1, %s<8 x i32> %s, i32 0, i32 0)",
        a->shape.is_array ? "2darray" : "2d", buffer_string(&a->operands), fmask);
    term shift = ll_scale(w, ll_field(w, sample, 0, 3), 4);
    term stored =
        ll_field(w, ll_instruction(w, "lshr i32 %s, %s", as_word(w, samples), shift), 0, 4);
    term has_none = ll_instruction(w, "icmp eq i32 %s, 0", take_element(w, "i32", 8, fmask, 1));
    return ll_select(w, IR_I32, has_none, sample, stored);
}

/* The operands from the coordinates to the descriptor, and the end of the intrinsic's name. */
static const char *address_texel(image_access *a)
{
    writer *w = a->w;
    if (a->shape.dimension == IR_DIM_BUFFER) {
        add_operand(a, "<4 x i32>", a->descriptor);
        add_operand(a, "i32", integer_of(w, a->roles[IR_ROLE_COORD], 0));
        add_operand(a, "i32", "0");
        return "";
    }

    ir_value level = a->roles[IR_ROLE_LOD];
    bool has_level = level.def && !a->shape.is_multisample &&
                     !(ir_is_constant(level) && ir_constant_bits(level, 0) == 0);
    add_texel_coordinates(a);
    if (a->shape.is_multisample) {
        ir_value sample = a->roles[IR_ROLE_SAMPLE];
        add_operand(a, "i32", stored_sample(a, sample.def ? integer_of(w, sample, 0) : "0"));
    }
    if (has_level)
        add_operand(a, "i32", integer_of(w, level, 0));
    add_operand(a, "<8 x i32>", a->descriptor);
    return ll_text(w, "%s.%s", has_level ? ".mip" : "", dimension_name(a, false));
}

static term data_word(const image_access *a, ir_role role, unsigned lane)
{
    ir_value data = a->roles[role];
    term words[2] = {"0"};
    if (lane < data.lanes)
        split_words(a->w, ir_kind_of(data), a->shape.texel == IR_INT16, lane_of(a->w, data, lane),
                    words);
    return words[0];
}

static void write_atomic(const image_access *a, const char *suffix, const char *address)
{
    writer *w = a->w;
    ir_atomic operation = (ir_atomic)a->instr->texture.detail;
    if (a->instr->kind != IR_I32 && (a->instr->kind != IR_F32 || operation != IR_ATOMIC_EXCHANGE))
        REFUSE_HERE(w, "the AMD target lacks this atomic operation for this type");
    term data = data_word(a, IR_ROLE_DATA, 0);
    if (operation == IR_ATOMIC_COMPARE_SWAP)
        data = ll_text(w, "%s, i32 %s", data, data_word(a, IR_ROLE_COMPARATOR, 0));
    term old = ll_instruction(w, "call i32 @llvm.amdgcn.%s.atomic.%s%s(i32 %s, %si32 0, i32 0)",
                              a->shape.dimension == IR_DIM_BUFFER ? "struct.buffer" : "image",
                              atomic_name(operation), suffix, data, address);
    take_texel(a, as_float(w, old), 1);
}

static void write_texel_access(image_access *a)
{
    writer *w = a->w;
    bool is_buffer = a->shape.dimension == IR_DIM_BUFFER;
    const char *suffix = address_texel(a);
    const char *address = buffer_string(&a->operands);
    const char *channels = is_buffer ? "" : "i32 15, ";
    if (a->instr->op == OP_image_atomic) {
        write_atomic(a, suffix, address);
    } else if (a->instr->op == OP_image_store) {
        term parts[4];
        for (unsigned lane = 0; lane < 4; lane++)
            parts[lane] = as_float(w, data_word(a, IR_ROLE_DATA, lane));
        ll_statement(w, "call void @llvm.amdgcn.%s%s(<4 x float> %s, %s%si32 0, i32 %u)",
                     is_buffer ? "struct.buffer.store.format" : "image.store", suffix,
                     make_vector(w, "float", parts, 4), channels, address,
                     cache_bits(w, a->ref->ref.variable, false));
    } else {
        take_texel(a,
                   ll_instruction(w, "call <4 x float> @llvm.amdgcn.%s%s(%s%si32 0, i32 %u)",
                                  is_buffer ? "struct.buffer.load.format" : "image.load", suffix,
                                  channels, address, cache_bits(w, a->ref->ref.variable, true)),
                   4);
    }
}

void write_texture(writer *w, const ir_instr *instr)
{
    image_access a = {
        .w = w, .instr = instr, .shape = instr->texture.shape, .operands.memory = w->memory};
    ir_texture_sources(instr, a.roles);
    a.ref = a.roles[IR_ROLE_TEXTURE].def;
    if (!a.ref || ir_kind_bits(ir_base_kind((ir_base)a.shape.texel)) == 64)
        REFUSE_HERE(
            w, "the AMD target takes only declared textures, whose texels have at most 32 bits");
    a.descriptor = load_descriptor(w, a.ref, 0, a.shape.dimension == IR_DIM_BUFFER ? 4 : 8);

    switch (instr->op) {
    case OP_sample:
    case OP_gather:
    case OP_texture_lod:
        write_sampling(&a);
        break;
    case OP_texture_size:
    case OP_texture_levels:
        write_size(&a);
        break;
    case OP_texture_samples:
        w->values[instr->id][0] =
            ll_instruction(w, "shl i32 1, %s", ll_field(w, descriptor_word(&a, 3), 16, 4));
        break;
    default:
        write_texel_access(&a);
    }
}
