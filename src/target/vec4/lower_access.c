/* Turns references into registers and byte offsets. */
#include "ir/layout.h"
#include "ir/usage.h"
#include "target/vec4/backend.h"

typedef struct lowering {
    backend *be;
    ir_variable *shared; /* a block that stands for all shared memory, once there is one */
} lowering;

typedef struct address {
    ir_variable *variable;
    uint32_t vector; /* with each run-time index taken as 0 */
    uint32_t reach;  /* the registers from there that the index may lead to */
    ir_value index;
    ir_value vertex;
    ir_value element; /* chosen at run time, of scalars that share registers; or a lane */
    uint32_t element_count;
    bool picks_lane;
} address;

static ir_value word(ir_builder *b, int64_t value)
{
    return ir_integer(b, IR_I32, value);
}

static ir_value add_scaled(ir_builder *b, ir_value sum, ir_value index, uint32_t scale)
{
    index = ir_index32(b, index);
    if (scale != 1)
        index = ir_binary(b, OP_imul, index, word(b, scale));
    return sum.def ? ir_binary(b, OP_iadd, sum, index) : index;
}

/* The samplers in a structure take no registers. */
static uint32_t count_value_registers(const ir_type *type)
{
    if (!type->holds_opaque)
        return ir_location_count(type);
    if (type->base == IR_ARRAY)
        return type->length * count_value_registers(type->element);
    uint32_t count = 0;
    for (uint32_t i = 0; type->base == IR_STRUCT && i < type->length; i++)
        count += count_value_registers(type->members[i].type);
    return count;
}

static address find_address(ir_builder *b, const backend *be, const ir_instr *ref)
{
    if (ref->op != OP_deref)
        return (address){.variable = ref->ref.variable, .reach = 1};

    const ir_instr *parent = ref->sources[0].def;
    const ir_type *whole = parent->ref.type;
    address at = find_address(b, be, parent);
    ir_value step = ref->sources[1];
    const vector_slot *slots = be->slots.variables[at.variable->id];
    at.picks_lane = ir_type_is_value(whole);
    if (parent->op != OP_deref && ir_is_per_vertex(be->shader, at.variable)) {
        at.vertex = add_scaled(b, IR_NONE, step, 1);
    } else if (ir_is_constant(step) && !at.picks_lane) {
        at.vector += ir_part_first_vector(
            whole, (uint32_t)MIN(ir_constant_bits(step, 0), whole->length - 1));
    } else if (at.picks_lane || (slots && whole->length > 1 && whole->element->scalars == 1 &&
                                 slots[at.vector].component != slots[at.vector + 1].component)) {
        at.element = add_scaled(b, IR_NONE, step, 1);
        at.element_count = whole->length;
    } else {
        uint32_t stride = count_value_registers(whole->element);
        at.index = add_scaled(b, at.index, step, stride);
        at.reach += (whole->length - 1) * stride;
    }
    return at;
}

static ir_value join_index(ir_builder *b, ir_value index, ir_value dimension)
{
    if (!dimension.def)
        return index;
    return ir_arithmetic(b, OP_pack_64, IR_I64,
                         (ir_value[]){index.def ? index : word(b, 0), dimension});
}

/* The slot count is 0 for what has no register, since no other stage has it. */
static ir_io find_io(const backend *be, const address *at, uint32_t element, unsigned lane_words)
{
    const vector_slot *slots = be->slots.variables[at->variable->id];
    vector_slot found =
        slots ? slots[at->vector + (at->picks_lane ? 0 : element)] : (vector_slot){0};
    unsigned channel = found.component + (at->picks_lane ? element * lane_words : 0);
    return (ir_io){at->variable, found.slot + channel / 4, found.lane_mask ? at->reach : 0,
                   (uint8_t)(channel % 4), 0};
}

static ir_value load_at(ir_builder *b, const backend *be, const ir_instr *load, const address *at,
                        uint32_t element)
{
    ir_io io = find_io(be, at, element, ir_kind_bits(load->kind) == 64 ? 2 : 1);
    if (io.slot_count == 0)
        return ir_undef(b->shader, load->kind, load->lanes);

    ir_op op = at->variable->mode == IR_MODE_INPUT ? OP_load_input : OP_load_scratch;
    if (at->variable->mode == IR_MODE_UNIFORM)
        op = OP_load_uniform;
    return ir_load_slot(b, op, load->kind, load->lanes, io, join_index(b, at->index, at->vertex));
}

static void store_at(ir_builder *b, const backend *be, const ir_instr *store, const address *at,
                     uint32_t element)
{
    ir_value value = store->sources[1];
    ir_io io = find_io(be, at, element, ir_kind_bits(ir_kind_of(value)) == 64 ? 2 : 1);
    io.mask = (uint8_t)store->immediate;
    if (io.slot_count > 0)
        ir_store_slot(b, at->variable->mode == IR_MODE_OUTPUT ? OP_store_output : OP_store_scratch,
                      io, value, join_index(b, at->index, at->vertex));
}

/* No address can choose a channel, so each element that it may be is tried. */
static bool lower_register_access(ir_builder *b, const backend *be, ir_instr *instr)
{
    address at = find_address(b, be, instr->sources[0].def);
    ir_value result = IR_NONE;
    for (uint32_t element = 0; element < MAX(at.element_count, 1); element++) {
        ir_value is_chosen =
            at.element.def ? ir_binary(b, OP_ieq, at.element, word(b, element)) : ir_bool(b, true);
        if (ir_is_constant(is_chosen) && !ir_constant_is_true(is_chosen, 0))
            continue;
        if (instr->op == OP_load) {
            ir_value value = load_at(b, be, instr, &at, element);
            result = result.def ? ir_select(b, is_chosen, value, result) : value;
            continue;
        }
        ir_construct *branch = ir_is_constant(is_chosen) ? NULL : ir_begin_if(b, is_chosen);
        store_at(b, be, instr, &at, element);
        if (branch)
            ir_leave(b, branch);
    }

    if (instr->op == OP_load)
        return ir_rewrite_to(b, instr,
                             result.def ? result : ir_undef(b->shader, instr->kind, instr->lanes));
    ir_remove(b->function, instr);
    return true;
}

/* The reference with `step` given a constant index. */
static ir_value settle_step(ir_builder *b, ir_value ref, const ir_instr *step, uint32_t index)
{
    const ir_value *parts = ref.def->sources;
    if (ref.def == step)
        return ir_deref_part(b, parts[0], index);
    return ir_deref(b, settle_step(b, parts[0], step, index), parts[1]);
}

/* Each input that it may be is interpolated by a constant reference, whose register selection
 * finds. */
static ir_value interpolate(ir_builder *b, const backend *be, const ir_instr *instr, ir_value ref)
{
    const ir_instr *step = ref.def;
    while (step->op == OP_deref && ir_is_constant(step->sources[1]))
        step = step->sources[0].def;
    if (step->op != OP_deref) {
        address at = find_address(b, be, ref.def);
        if (find_io(be, &at, 0, 1).slot_count == 0)
            return ir_undef(b->shader, instr->kind, instr->lanes);
        ir_value sources[] = {ref, instr->sources[instr->source_count - 1]};
        return ir_result(
            ir_emit(b, instr->op, instr->kind, instr->lanes, sources, instr->source_count));
    }

    ir_value chosen = add_scaled(b, IR_NONE, step->sources[1], 1);
    ir_value result = IR_NONE;
    for (uint32_t i = 0; i < step->sources[0].def->ref.type->length; i++) {
        ir_value value = interpolate(b, be, instr, settle_step(b, ref, step, i));
        result =
            i == 0 ? value : ir_select(b, ir_binary(b, OP_ieq, chosen, word(b, i)), value, result);
    }
    return result;
}

uint32_t vec4_shared_words(const ir_type *type)
{
    if (ir_type_is_numeric(type))
        return type->scalars * (ir_kind_bits(ir_base_kind(type->base)) == 64 ? 2 : 1);
    if (type->base == IR_ARRAY)
        return type->length * vec4_shared_words(type->element);
    uint32_t words = 0;
    for (uint32_t i = 0; i < type->length; i++)
        words += vec4_shared_words(type->members[i].type);
    return words;
}

static ir_value shared_offset(ir_builder *b, const backend *be, const ir_instr *ref)
{
    if (ref->op != OP_deref)
        return word(b, 4 * (int64_t)be->slots.variables[ref->ref.variable->id]->slot);

    const ir_type *whole = ref->sources[0].def->ref.type;
    ir_value offset = shared_offset(b, be, ref->sources[0].def);
    if (whole->base != IR_STRUCT)
        return add_scaled(b, offset, ref->sources[1], 4 * vec4_shared_words(ref->ref.type));
    uint32_t words = 0;
    for (uint32_t i = 0; i < ir_constant_bits(ref->sources[1], 0); i++)
        words += vec4_shared_words(whole->members[i].type);
    return add_scaled(b, offset, word(b, words), 4);
}

static bool lower_shared(ir_builder *b, lowering *l, ir_instr *instr)
{
    if (!l->shared) {
        arena *memory = &l->be->ctx->memory;
        ir_member words = {.name = "words",
                           .type = ir_array_type(memory, ir_scalar_type(IR_UINT), 1)};
        ir_type *block = ir_struct_type(memory, "memory", &words, 1);
        block->is_block = true;
        l->shared = ir_add_variable(b->shader, IR_MODE_SHARED, block, "memory");
    }

    const ir_instr *old = instr->sources[0].def;
    ir_instr *ref =
        ir_emit(b, OP_deref_bytes, IR_REF, 1,
                (ir_value[]){ir_variable_ref(l->shared), shared_offset(b, l->be, old)}, 2);
    ref->ref = (ir_ref){old->ref.type, l->shared, IR_MODE_SHARED};
    instr->sources[0] = ir_result(ref);
    return true;
}

/* The registers in an offset of bytes, with the remainder added to `bytes`. IR_NONE if that is not
 * a constant. */
static ir_value count_registers(ir_builder *b, ir_value offset, uint64_t *bytes)
{
    const ir_instr *def = offset.def;
    if (ir_is_constant(offset)) {
        *bytes += ir_constant_bits(offset, 0);
        return word(b, 0);
    }
    if (def->op != OP_imul && def->op != OP_iadd)
        return IR_NONE;

    ir_value left = ir_lane(def->sources[0], ir_def_lane(offset, 0));
    ir_value right = ir_lane(def->sources[1], ir_def_lane(offset, 0));
    if (def->op == OP_imul)
        return ir_is_constant(right) && ir_constant_bits(right, 0) % 16 == 0
                   ? add_scaled(b, IR_NONE, left, (uint32_t)ir_constant_bits(right, 0) / 16)
                   : IR_NONE;
    ir_value first = count_registers(b, left, bytes);
    ir_value second = count_registers(b, right, bytes);
    return first.def && second.def ? ir_binary(b, OP_iadd, first, second) : IR_NONE;
}

static uint32_t count_blocks(const ir_type *type)
{
    return type->base == IR_ARRAY ? MAX(type->length, 1) * count_blocks(type->element) : 1;
}

static ir_value block_number(ir_builder *b, const ir_instr *ref)
{
    if (ref->op != OP_deref)
        return word(b, 0);
    return add_scaled(b, block_number(b, ref->sources[0].def), ref->sources[1],
                      count_blocks(ref->ref.type));
}

/* What cannot be a register of constants stays an access at a byte offset. */
static bool lower_block(ir_builder *b, const backend *be, ir_instr *instr)
{
    const ir_instr *ref = instr->sources[0].def;
    const ir_instr *block = ref->sources[0].def;
    if (ref->ref.mode == IR_MODE_BUFFER) {
        if (block->op == OP_deref && block->sources[0].def->op == OP_deref)
            vec4_refuse(be, instr->loc, "an array of arrays of storage blocks");
        return false;
    }

    uint64_t bytes = 0;
    ir_value index = count_registers(b, ref->sources[1], &bytes);
    if (instr->op != OP_load || !index.def || bytes % 16 / 4 + instr->lanes > IR_MAX_LANES)
        return false;

    ir_variable *variable = ref->ref.variable;
    ir_io io = {variable, (uint32_t)(bytes / 16), 1, (uint8_t)(bytes % 16 / 4), 0};
    ir_value number = ir_binary(b, OP_iadd, block_number(b, block),
                                word(b, be->slots.variables[variable->id]->slot));
    return ir_rewrite_to(b, instr,
                         ir_load_slot(b, OP_load_uniform, instr->kind, instr->lanes, io,
                                      join_index(b, index, number)));
}

static bool lower(ir_builder *b, ir_instr *instr, void *data)
{
    lowering *l = data;
    if (instr->kind == IR_REF || instr->source_count == 0 ||
        ir_kind_of(instr->sources[0]) != IR_REF)
        return false;

    const ir_instr *ref = instr->sources[0].def;
    if (!ref->ref.variable || ref->ref.mode == IR_MODE_SYSTEM)
        vec4_refuse(l->be, instr->loc,
                    ref->ref.variable ? "this system value" : "a buffer reference");
    bool is_by_bytes = ref->op == OP_deref_bytes;
    if (is_by_bytes && is_narrow(ir_base_kind(ref->ref.type->base)))
        vec4_refuse(l->be, instr->loc,
                    arena_printf(&l->be->ctx->memory, "a member of %u bits in a block",
                                 ir_kind_bits(ir_base_kind(ref->ref.type->base))));
    if (is_by_bytes)
        return lower_block(b, l->be, instr);
    if (ref->ref.mode == IR_MODE_SHARED)
        return lower_shared(b, l, instr);
    if (instr->op >= OP_interpolate_centroid && instr->op <= OP_interpolate_offset)
        return ir_rewrite_to(b, instr, interpolate(b, l->be, instr, instr->sources[0]));
    if (instr->op != OP_load && instr->op != OP_store)
        vec4_refuse(l->be, instr->loc,
                    arena_printf(&l->be->ctx->memory, "this use of '%s'", ref->ref.variable->name));
    return lower_register_access(b, l->be, instr);
}

bool vec4_lower_access(ir_shader *shader, pass_args args)
{
    lowering l = {.be = (backend *)args.data};
    return ir_rewrite(shader, lower, &l);
}
