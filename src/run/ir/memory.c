/* Loads and stores, through references and by slot. */
#include "run/ir/state.h"

static const variable_state *variable_of(const interpreter *self, uint64_t reference)
{
    return &self->variables[reference >> REFERENCE_VARIABLE_SHIFT];
}

static byte_range range_of(const variable_state *state, uint64_t reference)
{
    uint32_t block = reference >> REFERENCE_BLOCK_SHIFT & (MAX_BLOCKS - 1);
    return block < state->range_count ? state->ranges[block] : (byte_range){0};
}

static scalar_place place_of(const variable_state *state, uint64_t reference)
{
    const ir_variable *variable = state->variable;
    const ir_type *type = ir_type_without_arrays(variable->type);
    uint32_t scalar = (uint32_t)reference;
    if (type->base == IR_ATOMIC_COUNTER)
        return (scalar_place){variable->qualifiers.layouts[IR_LAYOUT_OFFSET] + 4 * scalar, IR_I32};
    return locate_block_scalar(ir_place_block(variable), scalar);
}

uint64_t load_scalar(const interpreter *self, uint64_t reference, uint32_t invocation)
{
    const variable_state *state = variable_of(self, reference);
    if (state->is_in_bytes)
        return read_block_scalar(range_of(state, reference), place_of(state, reference));
    uint32_t scalar = (uint32_t)reference;
    return scalar < state->memory.count ? storage_lanes(state->memory, invocation)[scalar] : 0;
}

static void store_scalar(const interpreter *self, uint64_t reference, uint32_t invocation,
                         uint64_t bits)
{
    const variable_state *state = variable_of(self, reference);
    uint32_t scalar = (uint32_t)reference;
    if (scalar < state->memory.count)
        storage_lanes(state->memory, invocation)[scalar] = bits;
    else if (state->is_in_bytes && self->states[invocation] == INVOCATION_LIVE)
        write_block_scalar(range_of(state, reference), place_of(state, reference), bits);
}

uint64_t initialize_variables(const interpreter *self, const ir_variable_list *variables)
{
    uint64_t scalars = variables->count;
    for (uint32_t i = 0; i < variables->count; i++) {
        const ir_variable *variable = variables->items[i];
        const variable_state *state = &self->variables[variable->id];
        if (state->is_in_bytes || BIT(variable->mode) & IR_READ_ONLY_MODES)
            continue;

        size_t size = state->memory.count * sizeof(uint64_t);
        scalars += state->memory.count;
        FOR_EACH_ACTIVE(self, invocation) {
            uint64_t *lanes = storage_lanes(state->memory, invocation);
            if (variable->initializer)
                memcpy(lanes, variable->initializer, size);
            else
                memset(lanes, 0, size);
            if (state->memory.stride == 0)
                break;
        }
    }
    return scalars;
}

static bool is_array_of_blocks(const ir_ref *ref)
{
    return (ref->mode == IR_MODE_UNIFORM_BLOCK || ref->mode == IR_MODE_BUFFER) &&
           ref->type->base == IR_ARRAY && ir_type_without_arrays(ref->type)->is_block;
}

/* An index out of range is clamped. */
static void execute_deref(const interpreter *self, const ir_instr *instr)
{
    const ir_ref *whole = &instr->sources[0].def->ref;
    const ir_type *type = whole->type;
    uint64_t block_step = is_array_of_blocks(whole)
                              ? (uint64_t)count_array_leaves(type->element) << REFERENCE_BLOCK_SHIFT
                              : 0;
    int64_t last = type->length > 0 ? type->length - 1 : INT32_MAX / MAX(type->element->scalars, 1);
    if (block_step)
        last = MIN(last, (MAX_BLOCKS - 1) / count_array_leaves(type->element));

    uint64_t *row = result_row(self, instr, 0);
    FOR_EACH_ACTIVE(self, invocation) {
        int64_t given = read_integer(self, instr->sources[1], 0, invocation);
        uint32_t index = (uint32_t)MAX(0, MIN(given, last));
        row[invocation] = read_lane(self, instr->sources[0], 0, invocation) +
                          (block_step ? index * block_step : ir_part_first_scalar(type, index));
    }
}

static void execute_load(const interpreter *self, const ir_instr *instr)
{
    operand from = operand_of(self, instr->sources[0], 0);
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        uint64_t *row = result_row(self, instr, lane);
        FOR_EACH_ACTIVE(self, invocation)
            row[invocation] =
                load_scalar(self, from.words[invocation & from.index_mask] + lane, invocation);
    }
}

static void execute_store(const interpreter *self, const ir_instr *instr)
{
    operand to = operand_of(self, instr->sources[0], 0);
    for (unsigned lane = 0; lane < instr->sources[1].lanes; lane++) {
        if (!(instr->immediate & BIT(lane)))
            continue;
        operand value = operand_of(self, instr->sources[1], lane);
        FOR_EACH_ACTIVE(self, invocation)
            store_scalar(self, to.words[invocation & to.index_mask] + lane, invocation,
                         value.words[invocation & value.index_mask]);
    }
}

static void execute_copy(const interpreter *self, const ir_instr *instr)
{
    uint32_t scalars = instr->sources[0].def->ref.type->scalars;
    FOR_EACH_ACTIVE(self, invocation) {
        uint64_t to = read_lane(self, instr->sources[0], 0, invocation);
        uint64_t from = read_lane(self, instr->sources[1], 0, invocation);
        for (uint32_t i = 0; i < scalars; i++)
            store_scalar(self, to + i, invocation, load_scalar(self, from + i, invocation));
    }
}

static void execute_array_length(const interpreter *self, const ir_instr *instr)
{
    const ir_type *type = instr->sources[0].def->ref.type;
    FOR_EACH_ACTIVE(self, invocation) {
        uint64_t reference = read_lane(self, instr->sources[0], 0, invocation);
        const variable_state *state = variable_of(self, reference);
        uint64_t length = type->length;
        if (length == 0 && state->is_in_bytes) {
            uint64_t size = range_of(state, reference).size;
            uint64_t start = place_of(state, reference).offset;
            uint64_t stride = place_of(state, reference + type->element->scalars).offset - start;
            length = size > start ? (size - start) / MAX(stride, 1) : 0;
        }
        result_row(self, instr, 0)[invocation] = length;
    }
}

uint64_t apply_atomic(ir_atomic operation, ir_kind kind, uint64_t old, uint64_t data,
                      uint64_t comparand)
{
    static const ir_op ops[] = {
        [IR_ATOMIC_ADD] = OP_iadd,  [IR_ATOMIC_IMIN] = OP_imin, [IR_ATOMIC_UMIN] = OP_umin,
        [IR_ATOMIC_IMAX] = OP_imax, [IR_ATOMIC_UMAX] = OP_umax, [IR_ATOMIC_AND] = OP_iand,
        [IR_ATOMIC_OR] = OP_ior,    [IR_ATOMIC_XOR] = OP_ixor,  [IR_ATOMIC_FMIN] = OP_fmin,
        [IR_ATOMIC_FMAX] = OP_fmax,
    };
    if (operation == IR_ATOMIC_EXCHANGE)
        return data;
    if (operation == IR_ATOMIC_COMPARE_SWAP)
        return old == comparand ? data : old;

    const ir_kind kinds[IR_MAX_OPERANDS] = {kind, kind};
    const uint64_t sources[IR_MAX_OPERANDS] = {old, data};
    ir_op op = ir_kind_is_float(kind) && operation == IR_ATOMIC_ADD ? OP_fadd : ops[operation];
    return ir_evaluate(op, kind, kinds, sources);
}

static void execute_atomic(const interpreter *self, const ir_instr *instr)
{
    FOR_EACH_ACTIVE(self, invocation) {
        uint64_t reference = read_lane(self, instr->sources[0], 0, invocation);
        uint64_t data = read_lane(self, instr->sources[1], 0, invocation);
        uint64_t comparand =
            read_lane(self, instr->sources[instr->source_count - 1], 0, invocation);
        uint64_t old = load_scalar(self, reference, invocation);
        store_scalar(self, reference, invocation,
                     apply_atomic(instr->immediate, (ir_kind)instr->kind, old, data, comparand));
        result_row(self, instr, 0)[invocation] = old;
    }
}

/* A pixel has one sample, at its centre, so only an offset moves the place of interpolation. It is
 * followed along the slopes of the quad. */
static void execute_interpolate_offset(const interpreter *self, const ir_instr *instr)
{
    ir_kind kind = (ir_kind)instr->kind;
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        FOR_EACH_ACTIVE(self, invocation) {
            uint64_t reference = read_lane(self, instr->sources[0], 0, invocation) + lane;
            double value = ir_decode_float(kind, load_scalar(self, reference, invocation));
            for (unsigned axis = 0; axis < 2 && (invocation | 3) < self->count; axis++) {
                uint64_t after = load_scalar(self, reference, invocation | BIT(axis));
                uint64_t before = load_scalar(self, reference, invocation & ~BIT(axis));
                value += (ir_decode_float(kind, after) - ir_decode_float(kind, before)) *
                         read_float(self, instr->sources[1], axis, invocation);
            }
            result_row(self, instr, lane)[invocation] = ir_encode_float(kind, value);
        }
    }
}

static void execute_slot_access(const interpreter *self, const ir_instr *instr, slot_space space)
{
    ir_value index = ir_io_index(instr);
    bool is_store = instr->kind == IR_NO_VALUE;
    unsigned lanes = is_store ? instr->sources[0].lanes : instr->lanes;
    FOR_EACH_ACTIVE(self, invocation) {
        int64_t given = index.def ? read_integer(self, index, 0, invocation) : 0;
        uint32_t slot = instr->io.slot + (uint32_t)MAX(0, MIN(given, instr->io.slot_count - 1LL));
        uint64_t *place = interpreter_slot(self, space, slot, invocation) + instr->io.component;
        for (unsigned lane = 0; lane < lanes; lane++) {
            if (!is_store)
                result_row(self, instr, lane)[invocation] = place[lane];
            else if (instr->io.mask & BIT(lane))
                place[lane] = read_lane(self, instr->sources[0], lane, invocation);
        }
    }
}

static void execute_load_system(const interpreter *self, const ir_instr *instr)
{
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        FOR_EACH_ACTIVE(self, invocation)
            result_row(self, instr, lane)[invocation] =
                interpreter_system(self, instr->immediate, invocation)[lane];
    }
}

/* An access through deref_bytes, whose reference has an offset in the place of a scalar. */
static void access_bytes(const interpreter *self, const ir_instr *instr, uint32_t invocation)
{
    uint64_t reference = read_lane(self, instr->sources[0], 0, invocation);
    byte_range range = range_of(variable_of(self, reference), reference);
    const ir_type *type = instr->sources[0].def->ref.type;
    scalar_place place = {(uint32_t)reference, ir_base_kind(type->base)};
    if (instr->op == OP_array_length) {
        uint64_t rest = range.size - MIN(place.offset, range.size);
        result_row(self, instr, 0)[invocation] =
            type->length > 0 ? type->length : rest / MAX(type->stride_bytes, 1);
        return;
    }

    for (unsigned lane = 0; lane < type->lanes; lane++) {
        uint64_t old = read_block_scalar(range, place);
        bool writes =
            instr->op == OP_atomic || (instr->op == OP_store && instr->immediate & BIT(lane));
        if (writes && self->states[invocation] == INVOCATION_LIVE) {
            uint64_t bits = read_lane(self, instr->sources[1], lane, invocation);
            if (instr->op == OP_atomic)
                bits = apply_atomic(
                    instr->immediate, place.kind, old, bits,
                    read_lane(self, instr->sources[instr->source_count - 1], 0, invocation));
            write_block_scalar(range, place, bits);
        }
        if (instr->op != OP_store)
            result_row(self, instr, lane)[invocation] = old;
        place.offset += ir_kind_bits(place.kind) / 8;
    }
}

static void execute_deref_bytes(const interpreter *self, const ir_instr *instr)
{
    FOR_EACH_ACTIVE(self, invocation)
        result_row(self, instr, 0)[invocation] = read_lane(self, instr->sources[0], 0, invocation) +
                                                 read_lane(self, instr->sources[1], 0, invocation);
}

bool execute_memory(const interpreter *self, const ir_instr *instr)
{
    if (instr->source_count > 0 && instr->sources[0].def->op == OP_deref_bytes) {
        FOR_EACH_ACTIVE(self, invocation)
            access_bytes(self, instr, invocation);
        return true;
    }

    switch (instr->op) {
    case OP_deref_bytes:
        execute_deref_bytes(self, instr);
        return true;
    case OP_deref:
        execute_deref(self, instr);
        return true;
    case OP_load:
    case OP_interpolate_centroid:
    case OP_interpolate_sample:
        execute_load(self, instr);
        return true;
    case OP_interpolate_offset:
        execute_interpolate_offset(self, instr);
        return true;
    case OP_store:
        execute_store(self, instr);
        return true;
    case OP_copy:
        execute_copy(self, instr);
        return true;
    case OP_array_length:
        execute_array_length(self, instr);
        return true;
    case OP_atomic:
        execute_atomic(self, instr);
        return true;
    case OP_load_system:
        execute_load_system(self, instr);
        return true;
    default:
        break;
    }

    slot_space space = slot_space_of(instr);
    if (space != SLOT_SPACE_COUNT)
        execute_slot_access(self, instr, space);
    return space != SLOT_SPACE_COUNT;
}
