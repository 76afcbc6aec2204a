/* What involves other invocations or fixed hardware: derivatives, primitives, barriers and
 * subgroups. Declared in writer.h. */
#include "target/spirv/writer.h"

#include <spirv/unified1/NonSemanticDebugPrintf.h>

void spv_require_subgroups(spv_writer *w, source_loc loc, SpvCapability capability)
{
    if (w->m->version < SPV_1(3))
        spv_refuse(w, loc, "subgroups before Vulkan 1.1");
    spv_require(w->m, capability);
}

static spv_value write_derivative(spv_writer *w, const ir_instr *instr)
{
    static const uint16_t ops[][2] = {
        [IR_DERIVATIVE_ANY] = {SpvOpDPdx, SpvOpDPdy},
        [IR_DERIVATIVE_COARSE] = {SpvOpDPdxCoarse, SpvOpDPdyCoarse},
        [IR_DERIVATIVE_FINE] = {SpvOpDPdxFine, SpvOpDPdyFine},
    };
    if (instr->immediate != IR_DERIVATIVE_ANY)
        spv_require(w->m, SpvCapabilityDerivativeControl);
    spv_value of = spv_any_operand(w, instr->sources[0]);
    spv_id type = spv_vector_type(w, of.base, instr->lanes);
    of.id = spv_compute(w, ops[instr->immediate][instr->op == OP_ddy], SPV_LIST(type, of.id));
    return of;
}

static void write_primitive(spv_writer *w, const ir_instr *instr)
{
    bool emits = instr->op == OP_emit_vertex;
    if (instr->immediate == 0) {
        spv_effect(w, emits ? SpvOpEmitVertex : SpvOpEndPrimitive, NULL, 0);
        return;
    }
    spv_require(w->m, SpvCapabilityGeometryStreams);
    spv_effect(w, emits ? SpvOpEmitStreamVertex : SpvOpEndStreamPrimitive,
               SPV_LIST(spv_uint(w, instr->immediate)));
}

static void write_barrier(spv_writer *w, uint32_t bits)
{
    if (bits >= IR_BARRIER_LOCK) {
        spv_effect(w,
                   bits == IR_BARRIER_LOCK ? SpvOpBeginInvocationInterlockEXT
                                           : SpvOpEndInvocationInterlockEXT,
                   NULL, 0);
        w->has_interlock = true;
        return;
    }

    bool has_workgroup = w->shader->stage == IR_STAGE_COMPUTE;
    uint32_t semantics = 0;
    semantics |= bits & IR_BARRIER_BUFFERS ? SpvMemorySemanticsUniformMemoryMask : 0;
    semantics |= bits & IR_BARRIER_IMAGES ? SpvMemorySemanticsImageMemoryMask : 0;
    semantics |= bits & IR_BARRIER_SHARED ? SpvMemorySemanticsWorkgroupMemoryMask : 0;
    if (w->has_counters && (bits & IR_BARRIER_BUFFERS))
        semantics |= SpvMemorySemanticsAtomicCounterMemoryMask;

    SpvScope waiting = bits & IR_BARRIER_SUBGROUP ? SpvScopeSubgroup : SpvScopeWorkgroup;
    SpvScope ordering = SpvScopeDevice;
    if (bits & IR_BARRIER_SUBGROUP || (bits & IR_BARRIER_WORKGROUP && has_workgroup))
        ordering = waiting;
    if (semantics == 0)
        ordering = SpvScopeInvocation;
    else
        semantics |= SpvMemorySemanticsAcquireReleaseMask;

    uint32_t operands[3];
    operands[0] = spv_uint(w, waiting);
    operands[1] = spv_uint(w, ordering);
    operands[2] = spv_uint(w, semantics);
    if (bits & IR_BARRIER_WAIT)
        spv_effect(w, SpvOpControlBarrier, operands, 3);
    else if (semantics != 0)
        spv_effect(w, SpvOpMemoryBarrier, operands + 1, 2);
}

static SpvOp combining_op(spv_writer *w, const ir_instr *instr)
{
    bool is_logical = instr->kind == IR_B1;
    switch (instr->immediate) {
    case OP_iadd:
        return SpvOpGroupNonUniformIAdd;
    case OP_fadd:
        return SpvOpGroupNonUniformFAdd;
    case OP_imul:
        return SpvOpGroupNonUniformIMul;
    case OP_fmul:
        return SpvOpGroupNonUniformFMul;
    case OP_imin:
        return SpvOpGroupNonUniformSMin;
    case OP_umin:
        return SpvOpGroupNonUniformUMin;
    case OP_fmin:
        return SpvOpGroupNonUniformFMin;
    case OP_imax:
        return SpvOpGroupNonUniformSMax;
    case OP_umax:
        return SpvOpGroupNonUniformUMax;
    case OP_fmax:
        return SpvOpGroupNonUniformFMax;
    case OP_iand:
        return is_logical ? SpvOpGroupNonUniformLogicalAnd : SpvOpGroupNonUniformBitwiseAnd;
    case OP_ior:
        return is_logical ? SpvOpGroupNonUniformLogicalOr : SpvOpGroupNonUniformBitwiseOr;
    case OP_ixor:
        return is_logical ? SpvOpGroupNonUniformLogicalXor : SpvOpGroupNonUniformBitwiseXor;
    default:
        spv_refuse(w, instr->loc, "this operation across a subgroup");
    }
}

static spv_value write_reduction(spv_writer *w, const ir_instr *instr)
{
    ir_value cluster = instr->op == OP_reduce ? instr->sources[1] : IR_NONE;
    bool is_clustered =
        cluster.def && (!ir_is_constant(cluster) || ir_constant_bits(cluster, 0) != 0);
    spv_id size = is_clustered ? spv_constant_operand(w, cluster) : 0;
    if (is_clustered && size == 0)
        spv_refuse(w, instr->loc, "a cluster size that is not constant");
    spv_require_subgroups(w, instr->loc,
                          is_clustered ? SpvCapabilityGroupNonUniformClustered
                                       : SpvCapabilityGroupNonUniformArithmetic);

    spv_value of = spv_any_operand(w, instr->sources[0]);
    uint32_t operands[5] = {spv_vector_type(w, of.base, instr->lanes)};
    operands[1] = spv_uint(w, SpvScopeSubgroup);
    operands[2] = is_clustered ? SpvGroupOperationClusteredReduce : SpvGroupOperationReduce;
    if (instr->op != OP_reduce)
        operands[2] = instr->op == OP_inclusive_scan ? SpvGroupOperationInclusiveScan
                                                     : SpvGroupOperationExclusiveScan;
    operands[3] = of.id;
    operands[4] = size;
    of.id = spv_compute(w, combining_op(w, instr), operands, 4 + (size_t)is_clustered);
    return of;
}

/* An instruction whose operands are the subgroup scope, and then its sources. */
static spv_value write_scoped(spv_writer *w, const ir_instr *instr, SpvOp op)
{
    spv_value first =
        instr->source_count > 0 ? spv_any_operand(w, instr->sources[0]) : (spv_value){0};
    bool moves_value = instr->op == OP_read_first || instr->op == OP_shuffle;
    ir_base base = moves_value ? first.base : spv_unsigned_base(instr->kind);
    uint32_t operands[4] = {spv_vector_type(w, base, instr->lanes), 0, first.id};
    operands[1] = spv_uint(w, instr->op == OP_clock && instr->immediate != 0 ? SpvScopeDevice
                                                                             : SpvScopeSubgroup);
    if (instr->source_count > 1)
        operands[3] = spv_operand(w, instr->sources[1], IR_UINT);
    return (spv_value){spv_compute(w, op, operands, 2 + instr->source_count), base};
}

/* Before SPIR-V 1.3, an extension has the votes on a bool. */
static spv_value write_early_vote(spv_writer *w, const ir_instr *instr)
{
    SpvOp op = instr->op == OP_vote_all ? SpvOpSubgroupAllKHR : SpvOpSubgroupAnyKHR;
    if (instr->op == OP_vote_equal)
        op = SpvOpSubgroupAllEqualKHR;
    spv_require(w->m, SpvCapabilitySubgroupVoteKHR);
    spv_id type = spv_vector_type(w, IR_BOOL, 1);
    spv_id vote = spv_operand(w, instr->sources[0], IR_BOOL);
    return (spv_value){spv_compute(w, op, SPV_LIST(type, vote)), IR_BOOL};
}

/* A device may have quads or broadcasts, and no shuffles. */
static spv_value write_pattern(spv_writer *w, const ir_instr *instr)
{
    uint32_t pattern = instr->immediate;
    if (pattern == IR_PATTERN_UNIFORM) {
        spv_require_subgroups(w, instr->loc, SpvCapabilityGroupNonUniformBallot);
        return write_scoped(w, instr, SpvOpGroupNonUniformBroadcast);
    }

    bool swaps = pattern < IR_PATTERN_QUAD_0;
    spv_require_subgroups(w, instr->loc, SpvCapabilityGroupNonUniformQuad);
    spv_value of = spv_any_operand(w, instr->sources[0]);
    uint32_t operands[4] = {spv_vector_type(w, of.base, instr->lanes), 0, of.id};
    operands[1] = spv_uint(w, SpvScopeSubgroup);
    operands[3] = spv_uint(w, pattern - (swaps ? IR_PATTERN_ACROSS : IR_PATTERN_QUAD_0));
    of.id = spv_compute(w, swaps ? SpvOpGroupNonUniformQuadSwap : SpvOpGroupNonUniformQuadBroadcast,
                        operands, COUNT_OF(operands));
    return of;
}

static spv_value write_subgroup(spv_writer *w, const ir_instr *instr)
{
    if (instr->op == OP_shuffle && instr->immediate != IR_PATTERN_ANY &&
        (instr->immediate != IR_PATTERN_UNIFORM || ir_is_constant(instr->sources[1]) ||
         w->m->version >= SPV_1(5)))
        return write_pattern(w, instr);

    bool is_vote = instr->op >= OP_vote_all && instr->op <= OP_vote_equal;
    if (is_vote && w->m->version < SPV_1(3) && ir_kind_of(instr->sources[0]) == IR_B1 &&
        instr->sources[0].lanes == 1)
        return write_early_vote(w, instr);

    static const struct {
        ir_op op;
        SpvOp written;
        SpvCapability capability;
    } known[] = {
        {OP_elect, SpvOpGroupNonUniformElect, SpvCapabilityGroupNonUniform},
        {OP_vote_all, SpvOpGroupNonUniformAll, SpvCapabilityGroupNonUniformVote},
        {OP_vote_any, SpvOpGroupNonUniformAny, SpvCapabilityGroupNonUniformVote},
        {OP_vote_equal, SpvOpGroupNonUniformAllEqual, SpvCapabilityGroupNonUniformVote},
        {OP_ballot, SpvOpGroupNonUniformBallot, SpvCapabilityGroupNonUniformBallot},
        {OP_read_first, SpvOpGroupNonUniformBroadcastFirst, SpvCapabilityGroupNonUniformBallot},
        {OP_shuffle, SpvOpGroupNonUniformShuffle, SpvCapabilityGroupNonUniformShuffle},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].op == instr->op) {
            spv_require_subgroups(w, instr->loc, known[i].capability);
            return write_scoped(w, instr, known[i].written);
        }
    }
    spv_refuse(w, instr->loc, arena_printf(w->m->memory, "'%s'", ir_ops[instr->op].name));
}

static void write_print(spv_writer *w, const ir_instr *instr)
{
    uint32_t *operands = ARENA_ARRAY(w->m->memory, uint32_t, 4 + instr->source_count);
    spv_require_extension(w->m, "SPV_KHR_non_semantic_info", SPV_1(6));
    operands[0] = spv_void_type(w);
    operands[1] = spv_import(w->m, "NonSemantic.DebugPrintf");
    operands[2] = NonSemanticDebugPrintfDebugPrintf;
    operands[3] = spv_string(w->m, instr->text);
    for (uint32_t i = 0; i < instr->source_count; i++) {
        operands[4 + i] = spv_any_operand(w, instr->sources[i]).id;
        w->computed_kinds |= BIT(ir_kind_of(instr->sources[i]));
    }
    spv_compute(w, SpvOpExtInst, operands, 4 + instr->source_count);
}

static spv_value write_question(spv_writer *w, const ir_instr *instr)
{
    bool is_of_texels = instr->op == OP_is_resident;
    spv_require(w->m, is_of_texels ? SpvCapabilitySparseResidency
                                   : SpvCapabilityDemoteToHelperInvocation);
    if (!is_of_texels)
        spv_require_extension(w->m, "SPV_EXT_demote_to_helper_invocation", SPV_NEVER_CORE);
    uint32_t operands[2] = {spv_vector_type(w, IR_BOOL, 1)};
    operands[1] = is_of_texels ? spv_any_operand(w, instr->sources[0]).id : 0;
    SpvOp op = is_of_texels ? SpvOpImageSparseTexelsResident : SpvOpIsHelperInvocationEXT;
    return (spv_value){spv_compute(w, op, operands, 1 + instr->source_count), IR_BOOL};
}

spv_value spv_write_group(spv_writer *w, const ir_instr *instr)
{
    switch (instr->op) {
    case OP_ddx:
    case OP_ddy:
        return write_derivative(w, instr);
    case OP_emit_vertex:
    case OP_end_primitive:
        write_primitive(w, instr);
        return (spv_value){0};
    case OP_barrier:
        write_barrier(w, instr->immediate);
        return (spv_value){0};
    case OP_print:
        write_print(w, instr);
        return (spv_value){0};
    case OP_is_helper:
    case OP_is_resident:
        return write_question(w, instr);
    case OP_clock:
        spv_require(w->m, SpvCapabilityShaderClockKHR);
        return write_scoped(w, instr, SpvOpReadClockKHR);
    case OP_reduce:
    case OP_inclusive_scan:
    case OP_exclusive_scan:
        return write_reduction(w, instr);
    default:
        return write_subgroup(w, instr);
    }
}
