/* Turns each access to a part of a block into one at a byte offset, so that nothing later needs the
 * block's layout. What is then loaded or stored is a vector whose lanes lie side by side, and never
 * a bool: that is a 32-bit integer in memory. */
#include "ir/layout.h"
#include "pass/pass.h"

typedef struct address {
    ir_value block;
    ir_placed_type placed; /* with each run-time index taken as 0 */
    ir_value added_bytes;  /* for those indices, or IR_NONE */
} address;

typedef struct lowering {
    uint64_t modes;
    ir_layout_cache layouts;
} lowering;

/* What an address is cast to counts as one. */
static bool is_one_block(const ir_instr *ref)
{
    return ref->op == OP_cast || (ref->ref.type->base == IR_STRUCT && ref->ref.type->is_block);
}

static bool leads_into_block(const ir_instr *ref)
{
    while (ref->op == OP_deref && !is_one_block(ref))
        ref = ref->sources[0].def;
    return is_one_block(ref);
}

static address find_address(ir_builder *b, ir_layout_cache *layouts, ir_value ref)
{
    if (is_one_block(ref.def)) {
        ir_placed_type block = {.type = ref.def->ref.type, .rule = IR_RULE_STD430};
        if (ref.def->op != OP_cast)
            block = ir_place_block(ref.def->ref.variable);
        block.cache = layouts;
        return (address){ref, block, IR_NONE};
    }

    address found = find_address(b, layouts, ref.def->sources[0]);
    ir_value index = ref.def->sources[1];
    if (ir_is_constant(index)) {
        found.placed = ir_place_part(found.placed, (uint32_t)ir_constant_bits(index, 0));
        return found;
    }

    index = ir_index32(b, index);
    ir_value stride = ir_integer(b, IR_I32, ir_part_stride_bytes(found.placed));
    ir_value bytes = ir_binary(b, OP_imul, index, stride);
    found.added_bytes =
        found.added_bytes.def ? ir_binary(b, OP_iadd, found.added_bytes, bytes) : bytes;
    found.placed = ir_place_part(found.placed, 0);
    return found;
}

static ir_value refer(ir_builder *b, address at, uint32_t more_bytes, const ir_type *type)
{
    ir_value offset = ir_integer(b, IR_I32, (int64_t)at.placed.offset_bytes + more_bytes);
    if (at.added_bytes.def)
        offset = ir_binary(b, OP_iadd, at.added_bytes, offset);
    ir_instr *ref = ir_emit(b, OP_deref_bytes, IR_REF, 1, (ir_value[]){at.block, offset}, 2);
    ref->ref = at.block.def->ref;
    ref->ref.type = type;
    return ir_result(ref);
}

/* The column of a row-major matrix is reached lane by lane. */
static unsigned lanes_together(address at)
{
    return at.placed.is_column && at.placed.is_row_major ? 1 : at.placed.type->lanes;
}

static ir_value refer_to_lanes(ir_builder *b, address at, unsigned first)
{
    const ir_type *type = at.placed.type;
    if (type->base != IR_POINTER)
        type = ir_vector_type(type->base == IR_BOOL ? IR_UINT : type->base, lanes_together(at));
    return refer(b, at, first > 0 ? first * ir_part_stride_bytes(at.placed) : 0, type);
}

static ir_value load(ir_builder *b, address at)
{
    ir_value parts[IR_MAX_LANES] = {0};
    unsigned count = 0;
    for (unsigned lane = 0; lane < at.placed.type->lanes; lane += lanes_together(at))
        parts[count++] = ir_load(b, refer_to_lanes(b, at, lane));
    ir_value value = ir_vec(b, parts, count);
    if (at.placed.type->base == IR_BOOL)
        return ir_binary(b, OP_ine, value, ir_integer(b, IR_I32, 0));
    return value;
}

static void store(ir_builder *b, address at, ir_value value, unsigned mask)
{
    if (at.placed.type->base == IR_BOOL)
        value = ir_convert(b, OP_b2i, IR_I32, value);
    unsigned step = lanes_together(at);
    for (unsigned lane = 0; lane < value.lanes; lane += step) {
        unsigned part_mask = mask >> lane & ir_lane_mask(step);
        if (part_mask)
            ir_store_masked(b, refer_to_lanes(b, at, lane), ir_lanes(value, lane, step), part_mask);
    }
}

/* All that its length depends on: where the array starts, and its stride. */
static ir_value refer_to_array(ir_builder *b, address at)
{
    ir_type *array =
        ir_array_type(&b->shader->ctx->memory, ir_scalar_type(IR_UINT), at.placed.type->length);
    array->stride_bytes = ir_part_stride_bytes(at.placed);
    return refer(b, at, 0, array);
}

static bool lower(ir_builder *b, ir_instr *instr, void *data)
{
    lowering *l = data;
    ir_op op = (ir_op)instr->op;
    if (op != OP_load && op != OP_store && op != OP_atomic && op != OP_array_length)
        return false;
    const ir_instr *ref = instr->sources[0].def;
    if (!(l->modes & BIT(ref->ref.mode)) || !leads_into_block(ref))
        return false;

    address at = find_address(b, &l->layouts, instr->sources[0]);
    if (op == OP_load)
        return ir_rewrite_to(b, instr, load(b, at));
    if (op == OP_store) {
        store(b, at, instr->sources[1], instr->immediate);
        ir_remove(b->function, instr);
    } else {
        instr->sources[0] = op == OP_atomic ? refer_to_lanes(b, at, 0) : refer_to_array(b, at);
    }
    return true;
}

bool lower_block_offsets(ir_shader *shader, pass_args args)
{
    uint64_t modes =
        args.mask & (BIT(IR_MODE_UNIFORM_BLOCK) | BIT(IR_MODE_PUSH_CONSTANT) | BIT(IR_MODE_BUFFER));
    lowering l = {modes, {.memory = &shader->ctx->scratch}};
    return ir_rewrite(shader, lower, &l);
}
