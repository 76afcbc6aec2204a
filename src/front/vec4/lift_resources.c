/* Textures, images, buffers and shared memory. A resource's binding is its register's number. */
#include "front/vec4/lift.h"

enum {
    SHARED_WORDS = 8192, /* the text gives no sizes */
    COUNTERS = 256,
    FIRST_INTEGER_FORMAT = 21,
    FIRST_UNSIGNED_FORMAT = 30,
};

/* Each stage has its own. */
static const char *resource_name(const lifter *l, const vec4_register *reg)
{
    return arena_printf(&l->ctx->memory, "%s%d_%s", vec4_file_words[reg->file], reg->index.offset,
                        ir_stage_extension(l->code->stage));
}

static ir_variable *add_resource(lifter *l, binding *bound, const vec4_register *reg, ir_mode mode,
                                 const ir_type *type)
{
    bound->variable = ir_add_variable(l->b.shader, mode, type, resource_name(l, reg));
    bound->variable->loc = bound->declared->loc;
    if (mode != IR_MODE_SHARED)
        ir_set_layout(&bound->variable->qualifiers, IR_LAYOUT_BINDING, (uint32_t)reg->index.offset);
    return bound->variable;
}

static void expect_file(lifter *l, const vec4_register *reg, bool is_right, const char *expected)
{
    if (!is_right)
        fail_at(l->ctx, l->b.loc, "%s takes %s, not %s", vec4_ops[l->instr->op].name, expected,
                vec4_file_words[reg->file]);
}

/* Textures */

/* One unit may be used with several targets, and then has a variable for each. */
static ir_value sampler_ref(lifter *l, const vec4_register *reg, ir_shape *shape)
{
    expect_file(l, reg, reg->file == VEC4_FILE_SAMP, "a SAMP");
    binding *bound = lift_find_binding(l, VEC4_FILE_SAMP, reg->index.offset);
    const binding_list *views = &l->files[VEC4_FILE_SVIEW];
    const vec4_declaration *view = (uint32_t)reg->index.offset < views->count
                                       ? views->items[reg->index.offset].declared
                                       : NULL;
    *shape = vec4_target_shapes[l->instr->target];
    if (view && !shape->is_shadow)
        shape->texel = (uint8_t)view->texel;

    const ir_variable_list *variables = &l->b.shader->variables;
    uint32_t *position = map_insert(&l->ctx->scratch, &l->samplers,
                                    (uint64_t)reg->index.offset << 8 | l->instr->target);
    if (*position == MAP_ABSENT) {
        *position = variables->count;
        add_resource(l, bound, reg, IR_MODE_UNIFORM,
                     ir_opaque_type(&l->ctx->memory, IR_SAMPLER, *shape));
    }
    return ir_variable_ref(variables->items[*position]);
}

static ir_value emit_texture(lifter *l, ir_op op, ir_kind kind, unsigned lanes, ir_texture texture,
                             const ir_value *roles)
{
    return ir_result(ir_emit_texture(&l->b, op, kind, lanes, texture, roles));
}

static bool has_levels(ir_shape shape)
{
    return shape.dimension != IR_DIM_RECT && shape.dimension != IR_DIM_BUFFER &&
           !shape.is_multisample;
}

/* The sizes, then in w the number of levels or samples. */
static ir_value query_size(lifter *l, ir_texture texture, ir_value *roles, ir_op count_op)
{
    ir_value zero = ir_integer(&l->b, IR_I32, 0);
    ir_value lanes[4] = {zero, zero, zero, ir_integer(&l->b, IR_I32, 1)};
    unsigned count =
        vec4_coordinate_count(texture.shape) - (texture.shape.dimension == IR_DIM_CUBE);
    ir_value size = emit_texture(l, OP_texture_size, IR_I32, count, texture, roles);
    for (unsigned lane = 0; lane < count; lane++)
        lanes[lane] = ir_lane(size, lane);

    roles[IR_ROLE_LOD] = IR_NONE;
    if (count_op != OP_removed && (l->instr->destinations[0].mask & 8))
        lanes[3] = emit_texture(l, count_op, IR_I32, 1, texture, roles);
    return ir_vec(&l->b, lanes, 4);
}

static void read_level(lifter *l, ir_shape shape, ir_value *roles)
{
    unsigned axes = ir_lane_mask(ir_dimension_lanes(shape.dimension));
    ir_value zero = ir_float(&l->b, IR_F32, 0);
    switch (l->instr->op) {
    case VEC4_TXP:
        if (shape.is_array)
            fail_at(l->ctx, l->b.loc, "TXP cannot take an array texture");
        roles[IR_ROLE_PROJECTOR] = shape.dimension == IR_DIM_CUBE ? IR_NONE : lift_operand(l, 0, 8);
        break;
    case VEC4_TXB:
    case VEC4_TXL:
        roles[l->instr->op == VEC4_TXB ? IR_ROLE_BIAS : IR_ROLE_LOD] = lift_operand(l, 0, 8);
        break;
    case VEC4_TXB2:
    case VEC4_TXL2:
        roles[l->instr->op == VEC4_TXB2 ? IR_ROLE_BIAS : IR_ROLE_LOD] = lift_operand(l, 1, 1);
        break;
    case VEC4_TXD:
        roles[IR_ROLE_DDX] = lift_operand(l, 1, axes);
        roles[IR_ROLE_DDY] = lift_operand(l, 2, axes);
        break;
    case VEC4_TEX_LZ:
        roles[IR_ROLE_LOD] = zero;
        break;
    case VEC4_TXF:
    case VEC4_TXF_LZ:
        if (has_levels(shape) || shape.is_multisample)
            roles[shape.is_multisample ? IR_ROLE_SAMPLE : IR_ROLE_LOD] =
                l->instr->op == VEC4_TXF ? lift_operand(l, 0, 8) : ir_integer(&l->b, IR_I32, 0);
        break;
    default:
        break;
    }
}

static ir_value read_offset(lifter *l, ir_shape shape, unsigned number)
{
    return lift_source(l, &l->instr->offsets[number], 'i',
                       ir_lane_mask(ir_dimension_lanes(shape.dimension)));
}

/* With four offsets, each texel is the last of a gather of its own. */
static ir_value gather(lifter *l, ir_texture texture, ir_value *roles, ir_kind kind)
{
    if (!texture.shape.is_shadow) {
        ir_value component = lift_source(l, &l->instr->sources[1], 'i', 1);
        if (!ir_is_constant(component))
            fail_at(l->ctx, l->b.loc, "the component of a TG4 must be an immediate");
        texture.detail = ir_constant_bits(component, 0) & 3;
    }
    if (l->instr->offset_count < 4)
        return emit_texture(l, OP_gather, kind, 4, texture, roles);

    ir_value texels[4];
    for (unsigned i = 0; i < 4; i++) {
        roles[IR_ROLE_OFFSET] = read_offset(l, texture.shape, i);
        texels[i] = ir_lane(emit_texture(l, OP_gather, kind, 4, texture, roles), 3);
    }
    return ir_vec(&l->b, texels, 4);
}

static ir_value look_up(lifter *l, ir_texture texture, ir_value *roles)
{
    ir_shape shape = texture.shape;
    vec4_op op = l->instr->op;
    ir_kind kind = ir_base_kind(shape.texel);
    roles[IR_ROLE_COORD] = lift_operand(l, 0, ir_lane_mask(vec4_coordinate_count(shape)));
    read_level(l, shape, roles);
    if (l->instr->offset_count > 0)
        roles[IR_ROLE_OFFSET] = read_offset(l, shape, 0);
    if (op == VEC4_TXF || op == VEC4_TXF_LZ)
        return emit_texture(l, OP_fetch, kind, 4, texture, roles);

    unsigned reference = vec4_reference_channel(shape);
    if (shape.is_shadow && reference == 4 && vec4_source_types(op)[1] == 'r')
        fail_at(l->ctx, l->b.loc, "%s has no room for the reference; use TEX2", vec4_ops[op].name);
    if (shape.is_shadow)
        roles[IR_ROLE_COMPARATOR] = lift_operand(l, reference / 4, BIT(reference % 4));
    if (op == VEC4_TG4)
        return gather(l, texture, roles, kind);

    if (l->code->stage != IR_STAGE_FRAGMENT && !roles[IR_ROLE_LOD].def && !roles[IR_ROLE_DDX].def) {
        roles[IR_ROLE_LOD] =
            roles[IR_ROLE_BIAS].def ? roles[IR_ROLE_BIAS] : ir_float(&l->b, IR_F32, 0);
        roles[IR_ROLE_BIAS] = IR_NONE;
    }
    return emit_texture(l, OP_sample, kind, 4, texture, roles);
}

void lift_texture(lifter *l)
{
    const vec4_instr *instr = l->instr;
    ir_texture texture = {0};
    ir_value roles[IR_ROLE_COUNT] = {0};
    const vec4_source *sampler = &instr->sources[strlen(vec4_source_types(instr->op)) - 1];
    roles[IR_ROLE_TEXTURE] = sampler_ref(l, &sampler->reg, &texture.shape);

    if (instr->op == VEC4_TXQS) {
        lift_channels(l, emit_texture(l, OP_texture_samples, IR_I32, 1, texture, roles));
    } else if (instr->op == VEC4_TXQ || instr->op == VEC4_TXQ_LZ) {
        bool is_leveled = has_levels(texture.shape);
        if (is_leveled)
            roles[IR_ROLE_LOD] =
                instr->op == VEC4_TXQ ? lift_operand(l, 0, 1) : ir_integer(&l->b, IR_I32, 0);
        lift_channels(l,
                      query_size(l, texture, roles, is_leveled ? OP_texture_levels : OP_removed));
    } else if (instr->op == VEC4_LODQ) {
        roles[IR_ROLE_COORD] =
            lift_operand(l, 0, ir_lane_mask(ir_dimension_lanes(texture.shape.dimension)));
        lift_channels(l, emit_texture(l, OP_texture_lod, IR_F32, 2, texture, roles));
    } else {
        lift_channels(l, look_up(l, texture, roles));
    }
}

/* The IR cannot read the framebuffer. So, as Mesa's drivers do for chips that cannot, the colour
 * buffer is taken as a texture, at a unit of its own. */
void lift_framebuffer_fetch(lifter *l)
{
    const vec4_register *reg = &l->instr->sources[0].reg;
    expect_file(l, reg, reg->file == VEC4_FILE_OUT, "an OUT");
    binding *bound = lift_find_binding(l, reg->file, reg->index.offset);
    const vec4_declaration *declared = bound->declared;
    if (declared->semantic != VEC4_SEMANTIC_COLOR)
        fail_at(l->ctx, l->b.loc, "FBFETCH reads only a COLOR");

    ir_texture texture = {.shape = vec4_target_shapes[VEC4_TARGET_2D]};
    if (!bound->variable) {
        uint32_t number = declared->semantic_index + (uint32_t)reg->index.offset - declared->first;
        add_resource(l, bound, reg, IR_MODE_UNIFORM,
                     ir_opaque_type(&l->ctx->memory, IR_SAMPLER, texture.shape));
        bound->variable->name = arena_printf(&l->ctx->memory, "framebuffer%u", number);
        ir_set_layout(&bound->variable->qualifiers, IR_LAYOUT_BINDING,
                      l->files[VEC4_FILE_SAMP].count + number);
    }
    ir_value position = ir_lanes(lift_load_builtin(l, VEC4_SEMANTIC_POSITION), 0, 2);
    ir_value roles[IR_ROLE_COUNT] = {
        [IR_ROLE_TEXTURE] = ir_variable_ref(bound->variable),
        [IR_ROLE_COORD] = ir_convert(&l->b, OP_f2i, IR_I32, position),
        [IR_ROLE_LOD] = ir_integer(&l->b, IR_I32, 0),
    };
    lift_channels(l, emit_texture(l, OP_fetch, IR_F32, 4, texture, roles));
}

/* Memory */

/* An image, or a word of other memory. */
typedef struct place {
    ir_value ref;
    ir_texture texture;
    ir_value roles[IR_ROLE_COUNT]; /* without a texture, it is not an image */
} place;

static ir_value image_ref(lifter *l, const vec4_register *reg)
{
    binding *bound = lift_find_binding(l, reg->file, reg->index.offset);
    if (!bound->variable) {
        uint32_t format = bound->declared->format;
        ir_shape shape = vec4_target_shapes[bound->declared->target];
        if (format >= FIRST_INTEGER_FORMAT)
            shape.texel = format >= FIRST_UNSIGNED_FORMAT ? IR_UINT : IR_INT;
        add_resource(l, bound, reg, IR_MODE_UNIFORM,
                     ir_opaque_type(&l->ctx->memory, IR_IMAGE, shape));
        if (format != 0)
            ir_set_layout(&bound->variable->qualifiers, IR_LAYOUT_FORMAT, format);
    }
    return ir_variable_ref(bound->variable);
}

static const ir_type *buffer_type(lifter *l, const vec4_register *reg)
{
    arena *memory = &l->ctx->memory;
    ir_member words = {.name = "words", .type = ir_array_type(memory, ir_scalar_type(IR_UINT), 0)};
    ir_type *block = ir_struct_type(memory, resource_name(l, reg), &words, 1);
    block->is_block = true;
    return block;
}

/* The array of words that a BUFFER, a MEMORY or the counters of a HWATOMIC are. */
static ir_value words_ref(lifter *l, vec4_register reg)
{
    expect_file(l, &reg,
                reg.file == VEC4_FILE_BUFFER || reg.file == VEC4_FILE_MEMORY ||
                    reg.file == VEC4_FILE_HWATOMIC,
                "a buffer, an image or memory");
    if (reg.file == VEC4_FILE_HWATOMIC)
        reg.index = reg.dimension;

    /* There is one shared memory, and Mesa does not always use the number that it declares. */
    if (reg.file == VEC4_FILE_MEMORY && l->files[reg.file].count > 0)
        reg.index.offset = (int32_t)l->files[reg.file].count - 1;

    arena *memory = &l->ctx->memory;
    binding *bound = lift_find_binding(l, reg.file, reg.index.offset);
    if (!bound->variable && reg.file == VEC4_FILE_MEMORY) {
        add_resource(l, bound, &reg, IR_MODE_SHARED,
                     ir_array_type(memory, ir_scalar_type(IR_UINT), SHARED_WORDS));
    } else if (!bound->variable && reg.file == VEC4_FILE_HWATOMIC) {
        add_resource(l, bound, &reg, IR_MODE_UNIFORM,
                     ir_array_type(memory, &ir_atomic_counter_type, COUNTERS));
        bound->variable->name = arena_printf(memory, "COUNTERS%d", reg.index.offset);
        ir_set_layout(&bound->variable->qualifiers, IR_LAYOUT_OFFSET, 0);
    } else if (!bound->variable) {
        add_resource(l, bound, &reg, IR_MODE_BUFFER, buffer_type(l, &reg))->qualifiers.flags |=
            IR_STD430;
    }

    ir_value ref = ir_variable_ref(bound->variable);
    return bound->variable->mode == IR_MODE_BUFFER ? ir_deref_part(&l->b, ref, 0) : ref;
}

/* Channel `channel` of an access is that many words past its address. */
static ir_value word_number(lifter *l, unsigned operand, unsigned channel)
{
    ir_builder *b = &l->b;
    ir_value number = ir_binary(b, OP_ushr, lift_operand(l, operand, 1), ir_integer(b, IR_I32, 2));
    return channel == 0 ? number : ir_binary(b, OP_iadd, number, ir_integer(b, IR_I32, channel));
}

static place find_place(lifter *l, const vec4_register *reg, unsigned operand, unsigned channel)
{
    place found = {0};
    if (reg->file != VEC4_FILE_IMAGE) {
        ir_value number = word_number(l, operand, channel);
        if (reg->file == VEC4_FILE_HWATOMIC)
            number = ir_binary(&l->b, OP_iadd, number, lift_index(l, reg->index));
        found.ref = ir_deref(&l->b, words_ref(l, *reg), number);
        return found;
    }

    found.roles[IR_ROLE_TEXTURE] = image_ref(l, reg);
    ir_shape shape = found.texture.shape = found.roles[IR_ROLE_TEXTURE].def->ref.type->shape;
    found.roles[IR_ROLE_COORD] =
        lift_operand(l, operand, ir_lane_mask(MIN(vec4_coordinate_count(shape), 3)));
    if (shape.is_multisample)
        found.roles[IR_ROLE_SAMPLE] = lift_operand(l, operand, 8);
    return found;
}

/* Takes and gives an i32. */
static ir_value atomic(lifter *l, place at, ir_atomic op, ir_value data, ir_value comparand)
{
    if (at.ref.def) {
        ir_instr *instr = ir_emit(&l->b, OP_atomic, IR_I32, 1,
                                  (ir_value[]){at.ref, data, comparand}, comparand.def ? 3 : 2);
        instr->immediate = op;
        return ir_result(instr);
    }
    at.texture.detail = (uint8_t)op;
    at.roles[IR_ROLE_DATA] = data;
    at.roles[IR_ROLE_COMPARATOR] = comparand;
    return emit_texture(l, OP_image_atomic, IR_I32, 1, at.texture, at.roles);
}

static ir_value updated_value(lifter *l, ir_value old, ir_value data)
{
    ir_builder *b = &l->b;
    ir_value zero = ir_integer(b, IR_I32, 0);
    ir_value one = ir_integer(b, IR_I32, 1);
    if (l->instr->op == VEC4_ATOMFADD)
        return lift_from_bits(b, ir_fadd(b, lift_as_bits(b, old), data), IR_I32);
    if (l->instr->op == VEC4_ATOMINC_WRAP) {
        ir_value more = ir_binary(b, OP_iadd, old, one);
        return ir_select(b, ir_binary(b, OP_uge, old, data), zero, more);
    }
    ir_value less = ir_binary(b, OP_isub, old, one);
    return ir_select(b, ir_binary(b, OP_uge, less, data), data, less);
}

/* What the IR has no atomic for is swapped in, until nothing has come between. */
static ir_value retry_atomic(lifter *l, place at, ir_value data)
{
    ir_builder *b = &l->b;
    ir_value guess = ir_variable_ref(ir_add_local(b->function, ir_scalar_type(IR_UINT), "guess"));
    ir_store(b, guess, ir_integer(b, IR_I32, 0));
    ir_construct *loop = ir_begin_loop(b);
    ir_value expected = ir_load(b, guess);
    ir_value found =
        atomic(l, at, IR_ATOMIC_COMPARE_SWAP, updated_value(l, expected, data), expected);
    ir_store(b, guess, found);
    ir_begin_if(b, ir_binary(b, OP_ieq, found, expected));
    ir_jump(b, OP_break, loop);
    ir_leave(b, loop);
    return ir_load(b, guess);
}

static ir_value load_word(lifter *l, const vec4_register *reg, unsigned channel)
{
    ir_builder *b = &l->b;
    if (reg->file == VEC4_FILE_CONSTBUF) {
        ir_value number = word_number(l, 1, channel);
        ir_value row = lift_load_constant_row(
            l, reg->index.offset, ir_binary(b, OP_ushr, number, ir_integer(b, IR_I32, 2)));
        return lift_from_bits(
            b, ir_extract_lane(b, row, ir_binary(b, OP_iand, number, ir_integer(b, IR_I32, 3))),
            IR_I32);
    }
    place at = find_place(l, reg, 1, channel);
    if (at.ref.def->ref.mode == IR_MODE_UNIFORM)
        return atomic(l, at, IR_ATOMIC_ADD, ir_integer(b, IR_I32, 0), IR_NONE);
    return ir_load(b, at.ref);
}

static void lift_load(lifter *l, const vec4_register *reg)
{
    if (reg->file == VEC4_FILE_IMAGE) {
        place at = find_place(l, reg, 1, 0);
        lift_channels(l, emit_texture(l, OP_image_load, ir_base_kind(at.texture.shape.texel), 4,
                                      at.texture, at.roles));
        return;
    }
    ir_value words[4];
    unsigned count = 0;
    for (unsigned mask = l->instr->destinations[0].mask; mask; mask &= mask - 1)
        words[count++] = load_word(l, reg, lowest_bit(mask));
    lift_destination(l, &l->instr->destinations[0], ir_vec(&l->b, words, count));
}

static void lift_store(lifter *l, const vec4_destination *destination)
{
    ir_value value = lift_operand(l, 1, 15);
    if (destination->reg.file == VEC4_FILE_IMAGE) {
        place at = find_place(l, &destination->reg, 0, 0);
        at.roles[IR_ROLE_DATA] = lift_from_bits(&l->b, value, ir_base_kind(at.texture.shape.texel));
        ir_emit_texture(&l->b, OP_image_store, IR_NO_VALUE, 0, at.texture, at.roles);
        return;
    }
    for (unsigned mask = destination->mask; mask; mask &= mask - 1) {
        place at = find_place(l, &destination->reg, 0, lowest_bit(mask));
        ir_value data = lift_from_bits(&l->b, ir_lane(value, lowest_bit(mask)), IR_I32);
        if (at.ref.def->ref.mode == IR_MODE_UNIFORM)
            atomic(l, at, IR_ATOMIC_EXCHANGE, data, IR_NONE);
        else
            ir_store(&l->b, at.ref, data);
    }
}

static ir_value query_resource(lifter *l, const vec4_register *reg)
{
    if (reg->file != VEC4_FILE_IMAGE) {
        expect_file(l, reg, reg->file == VEC4_FILE_BUFFER, "a buffer or an image");
        ir_value words = words_ref(l, *reg);
        ir_value length = ir_result(ir_emit(&l->b, OP_array_length, IR_I32, 1, &words, 1));
        return ir_binary(&l->b, OP_imul, length, ir_integer(&l->b, IR_I32, 4));
    }
    ir_value roles[IR_ROLE_COUNT] = {[IR_ROLE_TEXTURE] = image_ref(l, reg)};
    ir_texture texture = {.shape = roles[IR_ROLE_TEXTURE].def->ref.type->shape};
    return query_size(l, texture, roles,
                      texture.shape.is_multisample ? OP_texture_samples : OP_removed);
}

void lift_memory(lifter *l)
{
    const vec4_instr *instr = l->instr;
    const vec4_register *reg = &instr->sources[0].reg;
    if (instr->op == VEC4_LOAD) {
        lift_load(l, reg);
    } else if (instr->op == VEC4_STORE) {
        lift_store(l, &instr->destinations[0]);
    } else if (instr->op == VEC4_RESQ) {
        lift_channels(l, query_resource(l, reg));
    } else {
        place at = find_place(l, reg, 1, 0);
        bool compares = instr->op == VEC4_ATOMCAS;
        ir_value data = lift_operand(l, compares ? 3 : 2, 1);
        ir_value old = instr->op > VEC4_ATOMCAS
                           ? retry_atomic(l, at, data)
                           : atomic(l, at, instr->op - VEC4_ATOMUADD, data,
                                    compares ? lift_operand(l, 2, 1) : IR_NONE);
        lift_destination(l, &instr->destinations[0], old);
    }
}
