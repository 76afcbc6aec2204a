/* Spells out the operations that SPIR-V lacks. Declared in interface.h. */
#include "target/spirv/writer.h"

/* SPIR-V has one offset and one width for all lanes. */
static ir_value split_bit_field(ir_builder *b, const ir_instr *instr)
{
    uint32_t count = instr->source_count;
    if (ir_is_splat(instr->sources[count - 2]) && ir_is_splat(instr->sources[count - 1]))
        return IR_NONE;

    ir_value results[IR_MAX_LANES];
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        ir_value operands[IR_MAX_OPERANDS];
        for (uint32_t i = 0; i < count; i++)
            operands[i] = ir_lane(instr->sources[i], lane);
        results[lane] = ir_arithmetic(b, instr->op, instr->kind, operands);
    }
    return ir_vec(b, results, instr->lanes);
}

static ir_value choose_one_or_zero(ir_builder *b, ir_value condition, ir_kind kind)
{
    if (ir_kind_is_float(kind))
        return ir_select(b, condition, ir_float(b, kind, 1), ir_float(b, kind, 0));
    return ir_select(b, condition, ir_integer(b, kind, 1), ir_integer(b, kind, 0));
}

/* Lanes of 8 or 16 bits cannot be chosen without the capability for their arithmetic. */
static ir_value widen_before_choosing(ir_builder *b, const ir_instr *instr)
{
    ir_value source = instr->sources[0];
    ir_value whole = ir_result(source.def);
    if (source.def->op != OP_load || ir_kind_bits(ir_kind_of(source)) >= 32 ||
        ir_same_value(source, whole))
        return IR_NONE;
    return ir_swizzle(ir_convert(b, instr->op, instr->kind, whole), source.lanes, source.swizzle);
}

/* Nor can there be constants of them. */
static bool narrow_stored_constant(ir_builder *b, ir_instr *store, void *data)
{
    (void)data;
    ir_value value = store->sources[1];
    ir_kind kind = ir_kind_of(value);
    if (!ir_is_constant(value) || !spv_is_narrow(kind) ||
        store->sources[0].def->ref.mode >= IR_MODE_SHARED)
        return false;
    ir_op op = kind == IR_F16 ? OP_f2f : OP_i2i;
    if (kind != IR_F16 && !ir_base_is_signed(store->sources[0].def->ref.type->base))
        op = OP_u2u;
    ir_value wide = ir_convert(b, op, kind == IR_F16 ? IR_F32 : IR_I32, value);
    store->sources[1] = ir_result(ir_emit(b, op, kind, value.lanes, &wide, 1));
    return true;
}

static ir_value lower_arithmetic(ir_builder *b, const ir_instr *instr)
{
    const ir_value *sources = instr->sources;
    ir_kind kind = instr->kind;
    switch (instr->op) {
    case OP_slt:
    case OP_sge:
    case OP_seq:
    case OP_sne: {
        ir_op comparison = (ir_op)(instr->op - OP_slt + OP_flt);
        return choose_one_or_zero(b, ir_binary(b, comparison, sources[0], sources[1]), kind);
    }
    case OP_b2f:
    case OP_b2i:
        return choose_one_or_zero(b, sources[0], kind);
    case OP_frcp:
        return ir_binary(b, OP_fdiv, ir_float(b, kind, 1), sources[0]);
    case OP_f2f:
    case OP_i2i:
    case OP_u2u:
        return kind == ir_kind_of(sources[0]) ? sources[0] : widen_before_choosing(b, instr);
    case OP_pack_64: {
        ir_value high = ir_convert(b, OP_u2u, kind, sources[1]);
        high = ir_binary(b, OP_ishl, high, ir_integer(b, IR_I32, 32));
        return ir_binary(b, OP_ior, ir_convert(b, OP_u2u, kind, sources[0]), high);
    }
    case OP_high_32:
        return ir_convert(b, OP_u2u, kind,
                          ir_binary(b, OP_ushr, sources[0], ir_integer(b, IR_I32, 32)));
    case OP_ubit_extract:
    case OP_ibit_extract:
    case OP_bit_insert:
        return split_bit_field(b, instr);
    default:
        return IR_NONE;
    }
}

/* Vulkan has no rectangle textures: they become 2D ones, with coordinates divided by their size. */
static void normalize_rectangle(ir_builder *b, ir_op op, ir_texture *texture, ir_value *by_role)
{
    texture->shape.dimension = IR_DIM_2D;
    ir_value zero = ir_integer(b, IR_I32, 0);
    if (op == OP_fetch ||
        (op == OP_texture_size && by_role[IR_ROLE_TEXTURE].def->ref.type->base != IR_IMAGE))
        by_role[IR_ROLE_LOD] = zero;
    if (op != OP_sample && op != OP_gather)
        return;

    ir_value query[IR_ROLE_COUNT] = {[IR_ROLE_LOD] = zero};
    query[IR_ROLE_TEXTURE] = by_role[IR_ROLE_TEXTURE];
    ir_texture plain = {.shape = texture->shape};
    ir_value size = ir_result(ir_emit_texture(b, OP_texture_size, IR_I32, 2, plain, query));
    size = ir_convert(b, OP_i2f, ir_kind_of(by_role[IR_ROLE_COORD]), size);

    static const ir_role scaled[] = {IR_ROLE_COORD, IR_ROLE_DDX, IR_ROLE_DDY};
    for (size_t i = 0; i < COUNT_OF(scaled); i++) {
        if (by_role[scaled[i]].def)
            by_role[scaled[i]] = ir_binary(b, OP_fdiv, by_role[scaled[i]], size);
    }
}

static bool lower_texture(ir_builder *b, ir_instr *instr, bool is_vulkan)
{
    ir_texture texture = instr->texture;
    bool is_rectangle = is_vulkan && texture.shape.dimension == IR_DIM_RECT;
    bool is_old_shadow = instr->op == OP_sample && texture.shape.is_shadow && instr->lanes > 1;
    if (!(texture.roles & BIT(IR_ROLE_TEXTURE)) || (!is_rectangle && !is_old_shadow))
        return false;

    ir_value by_role[IR_ROLE_COUNT];
    ir_texture_sources(instr, by_role);
    if (is_rectangle)
        normalize_rectangle(b, instr->op, &texture, by_role);
    unsigned lanes = is_old_shadow ? 1 : instr->lanes;
    ir_value result =
        ir_result(ir_emit_texture(b, instr->op, instr->kind, lanes, texture, by_role));
    if (is_old_shadow) {
        ir_value luminance[] = {ir_splat(result, 3), ir_float(b, instr->kind, 1)};
        result = ir_lanes(ir_vec(b, luminance, 2), 0, instr->lanes);
    }
    if (instr->kind == IR_NO_VALUE)
        ir_remove(b->function, instr);
    else
        ir_replace(b->function, instr, result);
    return true;
}

/* A condition may be a float. */
static bool test_condition(ir_builder *b, ir_instr *instr)
{
    ir_value flag = instr->sources[0];
    if (ir_kind_of(flag) == IR_B1)
        return false;
    instr->sources[0] = ir_binary(b, OP_fne, flag, ir_float(b, ir_kind_of(flag), 0));
    return true;
}

static bool lower_instr(ir_builder *b, ir_instr *instr, void *data)
{
    if (ir_ops[instr->op].payload == IR_PAYLOAD_TEXTURE)
        return lower_texture(b, instr, *(const bool *)data);

    if (ir_source_letter(instr->op, 0) == 'c')
        return test_condition(b, instr);
    return ir_rewrite_to(b, instr, lower_arithmetic(b, instr));
}

static bool has_narrow_constant(const ir_shader *shader)
{
    for (uint32_t i = 0; i < shader->constants.count; i++) {
        if (spv_is_narrow(shader->constants.items[i]->kind))
            return true;
    }
    return false;
}

bool spirv_lower_operations(ir_shader *shader, pass_args args)
{
    /* clang-format off */
    static const uint8_t ops[] = {
        OP_slt, OP_sge, OP_seq, OP_sne, OP_b2f, OP_b2i, OP_frcp, OP_f2f, OP_i2i, OP_u2u,
        OP_pack_64, OP_high_32, OP_ubit_extract, OP_ibit_extract, OP_bit_insert,
        OP_select, OP_if, OP_discard,
        OP_sample, OP_gather, OP_fetch, OP_texture_lod, OP_texture_size, OP_texture_levels,
        OP_texture_samples, OP_image_load, OP_image_store, OP_image_atomic,
    };
    /* clang-format on */
    bool is_vulkan = args.mask != 0;
    bool changed = ir_rewrite_ops(shader, ops, COUNT_OF(ops), lower_instr, &is_vulkan);
    if (has_narrow_constant(shader))
        changed |= ir_rewrite_ops(shader, &(uint8_t){OP_store}, 1, narrow_stored_constant, NULL);
    return changed;
}
