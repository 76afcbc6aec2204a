/* What involves other invocations: atomics, barriers, subgroups, and the output of primitives. */
#include "front/spirv/reader.h"

static ir_value emit(spirv_reader *r, ir_op op, ir_kind kind, unsigned lanes,
                     const ir_value *sources, uint32_t count, uint32_t immediate)
{
    ir_instr *instr = ir_emit(&r->b, op, kind, lanes, sources, count);
    instr->immediate = immediate;
    return ir_result(instr);
}

static ir_value emit_atomic(spirv_reader *r, uint32_t position, ir_atomic atomic, ir_value data,
                            ir_value comparand)
{
    const spirv_id *target = spirv_id_at(r, position);
    if (target->kind == ID_TEXEL)
        return spirv_image_atomic(r, target, atomic, data, comparand);
    ir_value sources[] = {spirv_pointer_at(r, position).ref, data, comparand};
    spirv_note_use(sources[0], IR_IS_READ);
    return emit(r, OP_atomic, ir_kind_of(data), 1, sources, comparand.def ? 3 : 2, atomic);
}

static void read_atomic(spirv_reader *r)
{
    static const uint8_t atomics[SpvOpAtomicXor + 1] = {
        [SpvOpAtomicExchange] = IR_ATOMIC_EXCHANGE,
        [SpvOpAtomicSMin] = IR_ATOMIC_IMIN,
        [SpvOpAtomicUMin] = IR_ATOMIC_UMIN,
        [SpvOpAtomicSMax] = IR_ATOMIC_IMAX,
        [SpvOpAtomicUMax] = IR_ATOMIC_UMAX,
        [SpvOpAtomicAnd] = IR_ATOMIC_AND,
        [SpvOpAtomicOr] = IR_ATOMIC_OR,
        [SpvOpAtomicXor] = IR_ATOMIC_XOR,
    };
    if (r->op == SpvOpAtomicStore) {
        emit_atomic(r, 1, IR_ATOMIC_EXCHANGE, spirv_operand(r, 4, 'a', 1), IR_NONE);
        return;
    }

    ir_kind kind = ir_base_kind(spirv_result_type(r)->base);
    spirv_require(r, kind > IR_B1, "an atomic operation must be on a number");
    ir_atomic atomic = r->op < COUNT_OF(atomics) ? (ir_atomic)atomics[r->op] : IR_ATOMIC_ADD;
    ir_value comparand = IR_NONE;
    ir_value data;
    switch (r->op) {
    case SpvOpAtomicLoad:
        data = ir_integer(&r->b, kind, 0);
        break;
    case SpvOpAtomicIIncrement:
        data = ir_integer(&r->b, kind, 1);
        break;
    case SpvOpAtomicIDecrement:
        data = ir_integer(&r->b, kind, -1);
        break;
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT:
        atomic = r->op == SpvOpAtomicFMinEXT ? IR_ATOMIC_FMIN : IR_ATOMIC_FMAX;
        data = spirv_operand(r, 6, 'f', 1);
        break;
    case SpvOpAtomicISub:
        data = ir_unary(&r->b, OP_ineg, spirv_operand(r, 6, 'i', 1));
        break;
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicCompareExchangeWeak:
        atomic = IR_ATOMIC_COMPARE_SWAP;
        data = spirv_operand(r, 7, 'i', 1);
        comparand = spirv_operand(r, 8, 'i', 1);
        break;
    default:
        data = spirv_operand(r, 6, 'a', 1);
    }
    spirv_define(r, emit_atomic(r, 3, atomic, data, comparand));
}

static void read_ordered_atomic(spirv_reader *r)
{
    uint32_t position = r->op == SpvOpAtomicStore ? 2 : 4;
    uint32_t scope = spirv_constant(r, position);
    uint32_t semantics = spirv_constant(r, position + 1);
    math_order_atomic(&r->b, scope, semantics, false);
    read_atomic(r);
    math_order_atomic(&r->b, scope, semantics, true);
}

static void read_barrier(spirv_reader *r)
{
    bool waits = r->op == SpvOpControlBarrier;
    uint32_t waiting_scope = spirv_constant(r, 1);
    uint32_t memory_scope = spirv_constant(r, waits ? 2 : 1);
    uint32_t bits =
        math_barrier_bits(waits, waiting_scope, memory_scope, spirv_constant(r, waits ? 3 : 2));
    if (bits != 0)
        emit(r, OP_barrier, IR_NO_VALUE, 0, NULL, 0, bits);
}

static void read_primitive(spirv_reader *r, ir_op op)
{
    uint32_t stream = r->count > 1 ? spirv_constant(r, 1) : 0;
    spirv_require(r, r->shader->stage == IR_STAGE_GEOMETRY && stream < 4,
                  "only a geometry shader emits vertices, to one of four streams");
    emit(r, op, IR_NO_VALUE, 0, NULL, 0, stream);
}

/* An opcode whose sources are the operands from `first` on. */
static ir_value read_as(spirv_reader *r, ir_op op, uint32_t first)
{
    const ir_type *type = spirv_result_type(r);
    spirv_require_result_fits(r, ir_type_is_value(type));
    ir_value sources[2];
    uint32_t count = ir_ops[op].arity;
    for (uint32_t i = 0; i < count; i++)
        sources[i] = i == 0 ? spirv_value(r, first) : spirv_index(r, first + i);
    return emit(r, op, ir_base_kind(type->base), type->lanes, sources, count, 0);
}

static ir_value read_reduction(spirv_reader *r)
{
    /* From OpGroupNonUniformIAdd on. */
    static const uint8_t combiners[] = {
        OP_iadd, OP_fadd, OP_imul, OP_fmul, OP_imin, OP_umin, OP_fmin, OP_imax,
        OP_umax, OP_fmax, OP_iand, OP_ior,  OP_ixor, OP_iand, OP_ior,  OP_ixor,
    };
    static const uint8_t ops[] = {OP_reduce, OP_inclusive_scan, OP_exclusive_scan, OP_reduce};
    uint32_t operation = spirv_word(r, 4);
    spirv_require(r, operation < COUNT_OF(ops), "a group operation is unknown");

    ir_value sources[] = {spirv_value(r, 5), ir_integer(&r->b, IR_I32, 0)};
    if (operation == SpvGroupOperationClusteredReduce)
        sources[1] = spirv_index(r, 6);
    return emit(r, ops[operation], ir_kind_of(sources[0]), sources[0].lanes, sources,
                ir_ops[ops[operation]].arity, combiners[r->op - SpvOpGroupNonUniformIAdd]);
}

static ir_value on_ballot(spirv_reader *r, math_function function, uint32_t position,
                          ir_value other)
{
    ir_value x[] = {spirv_operand(r, position, 'i', 4), other};
    return math_apply(&r->b, function, x);
}

static ir_value own_invocation(spirv_reader *r)
{
    return spirv_load_system_value(r, SpvBuiltInSubgroupLocalInvocationId);
}

static ir_value count_ballot(spirv_reader *r)
{
    if (spirv_word(r, 4) == SpvGroupOperationReduce)
        return on_ballot(r, MATH_ballot_count, 5,
                         spirv_load_system_value(r, SpvBuiltInSubgroupSize));
    bool is_inclusive = r->words[4] == SpvGroupOperationInclusiveScan;
    return on_ballot(r, is_inclusive ? MATH_ballot_count_inclusive : MATH_ballot_count_exclusive, 5,
                     own_invocation(r));
}

static ir_value shuffle_by(spirv_reader *r, math_function function, ir_value operand)
{
    ir_value value = spirv_value(r, 4);
    return math_apply(&r->b, function, (ir_value[]){value, operand, own_invocation(r)});
}

/* IR_NONE if the instruction is none of these. */
static ir_value read_subgroup(spirv_reader *r)
{
    switch (r->op) {
    case SpvOpGroupNonUniformElect:
        return read_as(r, OP_elect, 4);
    case SpvOpGroupNonUniformAll:
        return read_as(r, OP_vote_all, 4);
    case SpvOpGroupNonUniformAny:
        return read_as(r, OP_vote_any, 4);
    case SpvOpGroupNonUniformAllEqual:
        return read_as(r, OP_vote_equal, 4);
    case SpvOpGroupNonUniformBroadcast: {
        ir_value result = read_as(r, OP_shuffle, 4);
        result.def->immediate = IR_PATTERN_UNIFORM;
        return result;
    }
    case SpvOpGroupNonUniformShuffle:
        return read_as(r, OP_shuffle, 4);
    case SpvOpGroupNonUniformBroadcastFirst:
        return read_as(r, OP_read_first, 4);
    case SpvOpGroupNonUniformBallot:
        return read_as(r, OP_ballot, 4);
    case SpvOpSubgroupAllKHR:
        return read_as(r, OP_vote_all, 3);
    case SpvOpSubgroupAnyKHR:
        return read_as(r, OP_vote_any, 3);
    case SpvOpSubgroupAllEqualKHR:
        return read_as(r, OP_vote_equal, 3);
    case SpvOpSubgroupReadInvocationKHR:
        return read_as(r, OP_shuffle, 3);
    case SpvOpSubgroupFirstInvocationKHR:
        return read_as(r, OP_read_first, 3);
    case SpvOpSubgroupBallotKHR:
        return read_as(r, OP_ballot, 3);
    case SpvOpGroupNonUniformInverseBallot:
        return on_ballot(r, MATH_ballot_bit, 4, own_invocation(r));
    case SpvOpGroupNonUniformBallotBitExtract:
        return on_ballot(r, MATH_ballot_bit, 4, spirv_index(r, 5));
    case SpvOpGroupNonUniformBallotBitCount:
        return count_ballot(r);
    case SpvOpGroupNonUniformBallotFindLSB:
        return on_ballot(r, MATH_ballot_lsb, 4, IR_NONE);
    case SpvOpGroupNonUniformBallotFindMSB:
        return on_ballot(r, MATH_ballot_msb, 4, spirv_load_system_value(r, SpvBuiltInSubgroupSize));
    case SpvOpGroupNonUniformShuffleXor:
        return shuffle_by(r, MATH_shuffle_xor, spirv_index(r, 5));
    case SpvOpGroupNonUniformShuffleUp:
        return shuffle_by(r, MATH_shuffle_up, spirv_index(r, 5));
    case SpvOpGroupNonUniformShuffleDown:
        return shuffle_by(r, MATH_shuffle_down, spirv_index(r, 5));
    case SpvOpGroupNonUniformQuadBroadcast:
        return shuffle_by(r, MATH_quad_broadcast, spirv_index(r, 5));
    case SpvOpGroupNonUniformQuadSwap:
        return shuffle_by(r, MATH_quad_swap,
                          ir_integer(&r->b, IR_I32, spirv_constant(r, 5) % 3 + 1));
    case SpvOpIsHelperInvocationEXT:
        return read_as(r, OP_is_helper, 3);
    case SpvOpImageSparseTexelsResident:
        return read_as(r, OP_is_resident, 3);
    case SpvOpReadClockKHR: {
        ir_kind kind = spirv_result_type(r)->lanes == 1 ? IR_I64 : IR_I32;
        return math_bitcast(
            &r->b, emit(r, OP_clock, IR_I32, 2, NULL, 0, spirv_constant(r, 3) == SpvScopeDevice),
            kind);
    }
    default:
        if (r->op >= SpvOpGroupNonUniformIAdd && r->op <= SpvOpGroupNonUniformLogicalXor)
            return read_reduction(r);
        return IR_NONE;
    }
}

bool spirv_read_parallel(spirv_reader *r)
{
    if ((r->op >= SpvOpAtomicLoad && r->op <= SpvOpAtomicXor) || r->op == SpvOpAtomicFAddEXT ||
        r->op == SpvOpAtomicFMinEXT || r->op == SpvOpAtomicFMaxEXT) {
        read_ordered_atomic(r);
    } else if (r->op == SpvOpBeginInvocationInterlockEXT) {
        emit(r, OP_barrier, IR_NO_VALUE, 0, NULL, 0, IR_BARRIER_LOCK);
    } else if (r->op == SpvOpEndInvocationInterlockEXT) {
        emit(r, OP_barrier, IR_NO_VALUE, 0, NULL, 0, IR_BARRIER_UNLOCK);
    } else if (r->op == SpvOpControlBarrier || r->op == SpvOpMemoryBarrier) {
        read_barrier(r);
    } else if (r->op == SpvOpEmitVertex || r->op == SpvOpEmitStreamVertex) {
        read_primitive(r, OP_emit_vertex);
    } else if (r->op == SpvOpEndPrimitive || r->op == SpvOpEndStreamPrimitive) {
        read_primitive(r, OP_end_primitive);
    } else {
        ir_value result = read_subgroup(r);
        if (result.def)
            spirv_define(r, result);
        return result.def != NULL;
    }
    return true;
}
