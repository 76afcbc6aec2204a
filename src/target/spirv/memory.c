/* Access chains, loads, stores and atomics. Declared in writer.h. */
#include "target/spirv/writer.h"

void spv_mark_nonuniform(spv_writer *w, spv_id id)
{
    spv_require(w->m, SpvCapabilityShaderNonUniform);
    if ((*spv_memo(w->m, SpvOpDecorate, &id, 1))++ == 0)
        spv_decorate(w->m, id, SPV_WHOLE, SPV_LIST(SpvDecorationNonUniform));
}

static void require_descriptor_indexing(spv_writer *w, const ir_ref *element, bool is_nonuniform)
{
    /* Each row has the capability for a dynamically uniform index, and that for any index. */
    static const SpvCapability capabilities[][2] = {
        {SpvCapabilityUniformBufferArrayDynamicIndexing,
         SpvCapabilityUniformBufferArrayNonUniformIndexing},
        {SpvCapabilityStorageBufferArrayDynamicIndexing,
         SpvCapabilityStorageBufferArrayNonUniformIndexing},
        {SpvCapabilityStorageImageArrayDynamicIndexing,
         SpvCapabilityStorageImageArrayNonUniformIndexing},
        {SpvCapabilitySampledImageArrayDynamicIndexing,
         SpvCapabilitySampledImageArrayNonUniformIndexing},
    };
    size_t row = element->type->base == IR_IMAGE ? 2 : 3;
    if (element->mode != IR_MODE_UNIFORM)
        row = element->mode == IR_MODE_BUFFER;
    if (element->type->base != IR_ATOMIC_COUNTER)
        spv_require(w->m, capabilities[row][is_nonuniform]);
}

static spv_pointer cast_address(spv_writer *w, const ir_instr *cast)
{
    spv_require(w->m, SpvCapabilityPhysicalStorageBufferAddresses);
    w->has_addresses = true;

    spv_shape shape = {
        .placed = ir_place_pointee(cast->ref.type),
        .storage = SpvStorageClassPhysicalStorageBuffer,
    };
    spv_part *block = spv_new_part(w, shape);
    spv_id type = spv_part_pointer_type(w, block);
    spv_id address = spv_operand(w, cast->sources[0], IR_UINT64);
    return (spv_pointer){spv_pure(w, SpvOpConvertUToPtr, SPV_LIST(type, address)), false, block};
}

static inline spv_pointer root_pointer(spv_writer *w, const ir_instr *ref)
{
    if (ref->op == OP_variable)
        return w->variables[ref->ref.variable->id].pointer;
    if (ref->op == OP_deref_bytes)
        spv_refuse(w, ref->loc, "a reference by byte offset");
    return ref->op == OP_cast ? cast_address(w, ref) : w->parameters[ref->id];
}

static spv_pointer walk_deref(spv_writer *w, const ir_instr *ref, spv_words *chain);

/* Appends the root and the indices of a chain, and returns all of its pointer but the id. */
static inline spv_pointer walk_chain(spv_writer *w, const ir_instr *ref, spv_words *chain)
{
    if (ref->op == OP_deref)
        return walk_deref(w, ref, chain);
    spv_pointer root = root_pointer(w, ref);
    VEC_PUSH(w->m->memory, chain, root.id);
    return root;
}

static spv_pointer walk_deref(spv_writer *w, const ir_instr *ref, spv_words *chain)
{
    const ir_instr *parent = ref->sources[0].def;
    spv_pointer pointer = walk_chain(w, parent, chain);
    ir_value index = ref->sources[1];
    uint64_t part = 0;
    spv_id id;
    if (ir_is_constant(index)) {
        part = ir_constant_bits(index, 0);
        id = spv_build_operand(w, index, spv_signed_base(ir_kind_of(index)));
    } else {
        if (parent->op == OP_variable && spirv_is_descriptor(parent->ref.variable)) {
            pointer.is_nonuniform = ((ref->flags | index.def->flags) & IR_NONUNIFORM) != 0;
            require_descriptor_indexing(w, &ref->ref, pointer.is_nonuniform);
        }
        id = spv_any_operand(w, index).id;
    }
    VEC_PUSH(w->m->memory, chain, id);
    pointer.part = spv_inner_part(w, pointer.part, (uint32_t)part);
    return pointer;
}

#define ALL_LANES IR_MAX_LANES

static spv_pointer reference_lane(spv_writer *w, const ir_instr *ref, unsigned lane)
{
    spv_words *chain = &w->chain;
    chain->count = 0;
    VEC_PUSH(w->m->memory, chain, 0);
    spv_pointer pointer = walk_chain(w, ref, chain);
    if (lane != ALL_LANES) {
        spv_id index = spv_vector_constant(w, IR_INT, 1, &(uint64_t){lane});
        VEC_PUSH(w->m->memory, chain, index);
        pointer.part = spv_inner_part(w, pointer.part, lane);
    }
    chain->items[0] = spv_part_pointer_type(w, pointer.part);
    pointer.id = spv_pure(w, SpvOpAccessChain, chain->items, chain->count);
    if (pointer.is_nonuniform)
        spv_mark_nonuniform(w, pointer.id);
    return pointer;
}

static inline spv_pointer reference(spv_writer *w, const ir_instr *ref)
{
    return ref->op == OP_deref ? reference_lane(w, ref, ALL_LANES) : root_pointer(w, ref);
}

spv_pointer spv_reference(spv_writer *w, const ir_instr *ref)
{
    return reference(w, ref);
}

/* An access through an address has two more operands, which state its alignment. */
static bool is_by_address(spv_pointer pointer)
{
    return pointer.part->shape.storage == SpvStorageClassPhysicalStorageBuffer;
}

static uint32_t alignment_bytes(spv_pointer pointer)
{
    return ir_kind_bits(ir_base_kind(spv_stored_base(&pointer.part->shape))) / 8;
}

static inline spv_id load(spv_writer *w, spv_pointer from)
{
    spv_id type = spv_part_type(w, from.part);
    if (is_by_address(from))
        return spv_compute(
            w, SpvOpLoad,
            SPV_LIST(type, from.id, SpvMemoryAccessAlignedMask, alignment_bytes(from)));
    spv_id result;
    *spv_begin_result(w, SpvOpLoad, type, 1, &result) = from.id;
    return result;
}

spv_id spv_load_constant(spv_writer *w, spv_pointer from)
{
    return spv_pure(w, SpvOpLoad, SPV_LIST(spv_part_type(w, from.part), from.id));
}

static inline void store(spv_writer *w, spv_pointer to, spv_id value)
{
    if (is_by_address(to))
        spv_effect(w, SpvOpStore,
                   SPV_LIST(to.id, value, SpvMemoryAccessAlignedMask, alignment_bytes(to)));
    else
        spv_effect(w, SpvOpStore, SPV_LIST(to.id, value));
}

static spv_id words_of(spv_writer *w, unsigned lanes, uint64_t value)
{
    return spv_vector_constant(w, IR_UINT, lanes, (uint64_t[]){value, value, value, value});
}

/* Null unless the reference is a whole variable that no other invocation can change. */
static spv_held *find_held(spv_writer *w, const ir_instr *ref)
{
    const uint32_t modes = IR_READ_ONLY_MODES | BIT(IR_MODE_GLOBAL) | BIT(IR_MODE_LOCAL);
    bool is_private = ref->op == OP_variable && (BIT(ref->ref.mode) & modes);
    return is_private ? &w->variables[ref->ref.variable->id].held : NULL;
}

static spv_value load_unless_held(spv_writer *w, const ir_instr *ref)
{
    spv_held *held = find_held(w, ref);
    if (held && held->last_stretch >= w->stretch)
        return held->value;

    spv_pointer from = reference(w, ref);
    spv_value loaded = {load(w, from), spv_stored_base(&from.part->shape)};
    if (held)
        *held = (spv_held){loaded, w->stretch};
    return loaded;
}

spv_value spv_write_load(spv_writer *w, const ir_instr *instr)
{
    spv_value loaded = load_unless_held(w, instr->sources[0].def);
    if (instr->kind != IR_B1 || loaded.base == IR_BOOL)
        return loaded;

    spv_id type = spv_vector_type(w, IR_BOOL, instr->lanes);
    spv_id zero = words_of(w, instr->lanes, 0);
    return (spv_value){spv_compute(w, SpvOpINotEqual, SPV_LIST(type, loaded.id, zero)), IR_BOOL};
}

static spv_id bools_as_words(spv_writer *w, ir_value bools, ir_base base)
{
    uint32_t operands[4] = {spv_vector_type(w, base, bools.lanes)};
    operands[1] = spv_operand(w, bools, IR_BOOL);
    operands[2] = words_of(w, bools.lanes, 1);
    operands[3] = words_of(w, bools.lanes, 0);
    return spv_pure(w, SpvOpSelect, operands, COUNT_OF(operands));
}

static inline spv_value store_value(spv_writer *w, spv_pointer to, ir_value value)
{
    ir_base base = spv_stored_base(&to.part->shape);
    bool is_converted = ir_kind_of(value) == IR_B1 && base != IR_BOOL;
    spv_id id = is_converted ? bools_as_words(w, value, base) : spv_operand(w, value, base);
    store(w, to, id);
    return (spv_value){id, base};
}

static void store_merged(spv_writer *w, const ir_instr *ref, ir_value value, unsigned mask)
{
    spv_pointer to = spv_reference(w, ref);
    spv_lanes all = spv_lanes_of(value);
    spv_lanes written = {0};
    uint32_t operands[3 + IR_MAX_LANES] = {spv_part_type(w, to.part)};
    for (unsigned lane = 0; lane < value.lanes; lane++) {
        operands[3 + lane] = mask & BIT(lane) ? value.lanes + written.count : lane;
        if (mask & BIT(lane))
            written.scalars[written.count++] = all.scalars[lane];
    }
    operands[1] = load(w, to);
    operands[2] = spv_gather(w, &written, spv_stored_base(&to.part->shape));
    store(w, to, spv_compute(w, SpvOpVectorShuffle, operands, 3U + value.lanes));
}

static void store_lanes(spv_writer *w, const ir_instr *ref, ir_value value, unsigned mask)
{
    /* Other invocations may write the other lanes. */
    bool is_shared = (BIT(ref->ref.mode) & IR_SHARED_MODES) != 0 ||
                     (ref->ref.mode == IR_MODE_OUTPUT && w->shader->stage == IR_STAGE_TESS_CONTROL);
    if (!is_shared && count_bits(mask) > 1) {
        store_merged(w, ref, value, mask);
        return;
    }
    for (; mask; mask &= mask - 1) {
        spv_pointer to = reference_lane(w, ref, lowest_bit(mask));
        store_value(w, to, ir_lane(value, lowest_bit(mask)));
    }
}

void spv_write_store(spv_writer *w, const ir_instr *instr)
{
    const ir_instr *ref = instr->sources[0].def;
    ir_value value = instr->sources[1];
    spv_held stored = {0};
    if (instr->immediate == ir_lane_mask(value.lanes))
        stored = (spv_held){store_value(w, reference(w, ref), value), w->stretch};
    else
        store_lanes(w, ref, value, instr->immediate);

    spv_held *held = find_held(w, ref);
    if (held)
        *held = stored;
}

spv_value spv_write_atomic(spv_writer *w, ir_atomic operation, spv_id pointer, ir_base base,
                           ir_value data, ir_value comparand)
{
    static const uint16_t ops[] = {
        [IR_ATOMIC_ADD] = SpvOpAtomicIAdd,
        [IR_ATOMIC_IMIN] = SpvOpAtomicSMin,
        [IR_ATOMIC_UMIN] = SpvOpAtomicUMin,
        [IR_ATOMIC_IMAX] = SpvOpAtomicSMax,
        [IR_ATOMIC_UMAX] = SpvOpAtomicUMax,
        [IR_ATOMIC_AND] = SpvOpAtomicAnd,
        [IR_ATOMIC_OR] = SpvOpAtomicOr,
        [IR_ATOMIC_XOR] = SpvOpAtomicXor,
        [IR_ATOMIC_EXCHANGE] = SpvOpAtomicExchange,
        [IR_ATOMIC_COMPARE_SWAP] = SpvOpAtomicCompareExchange,
        [IR_ATOMIC_FMIN] = SpvOpAtomicFMinEXT,
        [IR_ATOMIC_FMAX] = SpvOpAtomicFMaxEXT,
    };
    SpvOp op = ops[operation];
    if (base == IR_INT64 || base == IR_UINT64)
        spv_require(w->m, SpvCapabilityInt64Atomics);
    if (base >= IR_HALF && operation != IR_ATOMIC_EXCHANGE) {
        static const SpvCapability capabilities[][2] = {
            {SpvCapabilityAtomicFloat16MinMaxEXT, SpvCapabilityAtomicFloat16AddEXT},
            {SpvCapabilityAtomicFloat32MinMaxEXT, SpvCapabilityAtomicFloat32AddEXT},
            {SpvCapabilityAtomicFloat64MinMaxEXT, SpvCapabilityAtomicFloat64AddEXT},
        };
        spv_require(w->m, capabilities[base - IR_HALF][operation == IR_ATOMIC_ADD]);
        op = operation == IR_ATOMIC_ADD ? SpvOpAtomicFAddEXT : op;
    }

    uint32_t operands[7] = {spv_vector_type(w, base, 1), pointer};
    size_t count = 2;
    operands[count++] = spv_uint(w, SpvScopeDevice);
    operands[count++] = spv_uint(w, SpvMemorySemanticsMaskNone);
    if (comparand.def)
        operands[count++] = spv_uint(w, SpvMemorySemanticsMaskNone);
    operands[count++] = spv_operand(w, data, base);
    if (comparand.def)
        operands[count++] = spv_operand(w, comparand, base);
    return (spv_value){spv_compute(w, op, operands, count), base};
}

/* Core SPIR-V can only read a counter, and step it by one. Returns no id for anything else. */
static spv_value write_counter_step(spv_writer *w, const ir_instr *instr, spv_id counter)
{
    static const SpvOp ops[] = {SpvOpAtomicIDecrement, SpvOpAtomicLoad, SpvOpAtomicIIncrement};
    ir_value data = instr->sources[1];
    uint32_t choice = ir_is_constant(data) ? (uint32_t)ir_constant_bits(data, 0) + 1 : UINT32_MAX;
    if (instr->immediate != IR_ATOMIC_ADD || choice >= COUNT_OF(ops)) {
        spv_require(w->m, SpvCapabilityAtomicStorageOps);
        return (spv_value){0};
    }
    uint32_t operands[4] = {spv_vector_type(w, IR_UINT, 1), counter};
    operands[2] = spv_uint(w, SpvScopeDevice);
    operands[3] = spv_uint(w, SpvMemorySemanticsMaskNone);
    return (spv_value){spv_compute(w, ops[choice], operands, COUNT_OF(operands)), IR_UINT};
}

static spv_value write_array_length(spv_writer *w, const ir_instr *instr)
{
    const ir_instr *array = instr->sources[0].def;
    if (array->ref.type->length > 0)
        return (spv_value){spv_uint(w, array->ref.type->length), IR_UINT};
    if (array->op != OP_deref || array->ref.mode != IR_MODE_BUFFER)
        spv_refuse(w, instr->loc, "the length of an unsized array outside a storage block");

    spv_id block = spv_reference(w, array->sources[0].def).id;
    uint32_t member = (uint32_t)ir_constant_bits(array->sources[1], 0);
    spv_id type = spv_vector_type(w, IR_UINT, 1);
    return (spv_value){spv_compute(w, SpvOpArrayLength, SPV_LIST(type, block, member)), IR_UINT};
}

static spv_value write_interpolation(spv_writer *w, const ir_instr *instr)
{
    spv_require(w->m, SpvCapabilityInterpolationFunction);
    ir_base base = spv_signed_base(instr->kind);
    uint32_t operands[5] = {spv_vector_type(w, base, instr->lanes)};
    operands[1] = spv_import_glsl(w->m);
    operands[2] = instr->op == OP_interpolate_centroid ? GLSLstd450InterpolateAtCentroid
                  : instr->op == OP_interpolate_sample ? GLSLstd450InterpolateAtSample
                                                       : GLSLstd450InterpolateAtOffset;
    operands[3] = spv_reference(w, instr->sources[0].def).id;
    if (instr->source_count > 1)
        operands[4] = spv_any_operand(w, instr->sources[1]).id;
    return (spv_value){spv_compute(w, SpvOpExtInst, operands, 3 + instr->source_count), base};
}

spv_value spv_write_memory(spv_writer *w, const ir_instr *instr)
{
    switch (instr->op) {
    case OP_array_length:
        return write_array_length(w, instr);
    case OP_atomic: {
        spv_pointer to = spv_reference(w, instr->sources[0].def);
        if (to.part->shape.storage == SpvStorageClassAtomicCounter) {
            spv_value stepped = write_counter_step(w, instr, to.id);
            if (stepped.id != 0)
                return stepped;
        }
        ir_value comparand = instr->source_count > 2 ? instr->sources[2] : IR_NONE;
        return spv_write_atomic(w, (ir_atomic)instr->immediate, to.id,
                                spv_stored_base(&to.part->shape), instr->sources[1], comparand);
    }
    default:
        return write_interpolation(w, instr);
    }
}
