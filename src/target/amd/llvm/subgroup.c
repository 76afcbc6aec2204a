/* Operations across the lanes of a wave, and barriers. */
#include "target/amd/llvm/writer.h"

#include <math.h>

term lane_number(writer *w)
{
    term low = ll_instruction(w, "call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)");
    return w->binary->wave_size == 32
               ? low
               : ll_instruction(w, "call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %s)", low);
}

void write_barrier(writer *w, uint32_t bits)
{
    /* A patch is within one wave, but its outputs go through memory. */
    bool is_control = w->stage->shader->stage == IR_STAGE_TESS_CONTROL;
    bool orders_device =
        (bits & (IR_BARRIER_BUFFERS | IR_BARRIER_IMAGES)) && !(bits & IR_BARRIER_WORKGROUP);
    const char *scope = is_control || orders_device ? "agent" : "workgroup";
    if (bits & IR_BARRIER_SUBGROUP)
        scope = "wavefront";
    if (!(bits & IR_BARRIER_WAIT)) {
        ll_statement(w, "fence syncscope(\"%s\") acq_rel", scope);
        return;
    }
    bool spans_waves = w->binary->hardware == AMD_CS && !(bits & IR_BARRIER_SUBGROUP);
    ll_statement(w, "fence syncscope(\"%s\") release", scope);
    ll_statement(w, "call void @llvm.amdgcn.%s()", spans_waves ? "s.barrier" : "wave.barrier");
    ll_statement(w, "fence syncscope(\"%s\") acquire", scope);
}

/* Always an i64. */
static term ballot(writer *w, term condition)
{
    if (w->binary->wave_size == 64)
        return ll_instruction(w, "call i64 @llvm.amdgcn.ballot(i1 %s)", condition);
    return ll_instruction(w, "zext i32 %s to i64",
                          ll_instruction(w, "call i32 @llvm.amdgcn.ballot(i1 %s)", condition));
}

static term vote_all(writer *w, term condition)
{
    return ll_instruction(w, "icmp eq i64 %s, 0",
                          ballot(w, ll_instruction(w, "xor i1 %s, true", condition)));
}

/* From the lane of that number, which is the same in all; with none, from the first. */
static term read_lane(writer *w, ir_kind kind, term value, term lane)
{
    term words[2];
    unsigned count = split_words(w, kind, false, value, words);
    for (unsigned i = 0; i < count; i++)
        words[i] = lane
                       ? ll_instruction(w, "call i32 @llvm.amdgcn.readlane(i32 %s, i32 %s)",
                                        words[i], lane)
                       : ll_instruction(w, "call i32 @llvm.amdgcn.readfirstlane(i32 %s)", words[i]);
    return join_words(w, kind, words);
}

static term vote_equal(writer *w, ir_value value)
{
    ir_kind kind = ir_kind_of(value);
    term agrees = "true";
    for (unsigned lane = 0; lane < value.lanes; lane++) {
        term own = lane_of(w, value, lane);
        term first = read_lane(w, kind, own, NULL);
        term same =
            ll_instruction(w, "%s %s %s, %s", ir_kind_is_float(kind) ? "fcmp oeq" : "icmp eq",
                           type_of(kind), own, first);
        agrees = ll_instruction(w, "and i1 %s, %s", agrees, same);
    }
    return vote_all(w, agrees);
}

static term identity_of(writer *w, ir_op op, ir_kind kind)
{
    int64_t largest = (int64_t)low_bits(ir_kind_bits(kind) - 1);
    switch (op) {
    case OP_fmul:
        return "1.0";
    case OP_fmin:
    case OP_fmax:
        return float_constant(w, kind, op == OP_fmin ? INFINITY : -INFINITY);
    case OP_imul:
        return "1";
    case OP_imin:
        return ll_number(w, largest);
    case OP_imax:
        return ll_number(w, -largest - 1);
    case OP_umin:
    case OP_iand:
        return "-1";
    default:
        return "zeroinitializer";
    }
}

/* Whether this lane takes the value of lane `other`. */
static term takes_lane(writer *w, const ir_instr *instr, term other)
{
    if (instr->op == OP_shuffle)
        return ll_instruction(w, "icmp eq i32 %s, %s", other, lane_of(w, instr->sources[1], 0));
    if (instr->op != OP_reduce)
        return ll_instruction(w, "icmp %s i32 %s, %s",
                              instr->op == OP_inclusive_scan ? "ule" : "ult", other,
                              lane_number(w));

    /* The size of a cluster is a power of two, or 0 for the whole wave. */
    term outside = ll_instruction(w, "sub i32 0, %s", lane_of(w, instr->sources[1], 0));
    term differing = ll_instruction(w, "xor i32 %s, %s", other, lane_number(w));
    return ll_instruction(w, "icmp eq i32 %s, 0",
                          ll_instruction(w, "and i32 %s, %s", differing, outside));
}

/* Visits the active lanes in order. It is slower than a tree of permutations, but it is the same on
 * every chip and for every type, and inactive lanes need no values. */
static term gather_lanes(writer *w, const ir_instr *instr, unsigned lane)
{
    ir_kind kind = (ir_kind)instr->kind;
    ir_op op = instr->op == OP_shuffle ? OP_undef : (ir_op)instr->immediate;
    const char *type = type_of(kind);
    const char *before = w->block;
    uint32_t id = ++w->name_count;
    term active = ballot(w, "true");
    ll_statement(w, "br label %%lanes%u", id);

    begin_block(w, ll_text(w, "lanes%u", id));
    term waiting =
        ll_instruction(w, "phi i64 [%s, %%%s], [%%rest%u, %%lanes%u]", active, before, id, id);
    term sum = ll_instruction(w, "phi %s [%s, %%%s], [%%sum%u, %%lanes%u]", type,
                              identity_of(w, op, kind), before, id, id);
    term other = ll_instruction(w, "trunc i64 %s to i32",
                                ll_instruction(w, "call i64 @llvm.cttz(i64 %s, i1 true)", waiting));
    term value = read_lane(w, kind, lane_of(w, instr->sources[0], lane), other);
    if (instr->op != OP_shuffle)
        value =
            write_lanewise(w, op, kind, IR_EXACT, (ir_kind[]){kind, kind}, (term[]){sum, value});
    ll_statement(w, "%%sum%u = select i1 %s, %s %s, %s %s", id, takes_lane(w, instr, other), type,
                 value, type, sum);
    ll_statement(w, "%%rest%u = and i64 %s, %s", id, waiting,
                 ll_instruction(w, "sub i64 %s, 1", waiting));
    ll_statement(w, "br i1 %s, label %%gathered%u, label %%lanes%u",
                 ll_instruction(w, "icmp eq i64 %%rest%u, 0", id), id, id);
    begin_block(w, ll_text(w, "gathered%u", id));
    return ll_text(w, "%%sum%u", id);
}

static term shuffle(writer *w, const ir_instr *instr, unsigned lane)
{
    ir_kind kind = (ir_kind)instr->kind;
    term value = lane_of(w, instr->sources[0], lane);
    term source = lane_of(w, instr->sources[1], 0);
    if (ir_is_constant(instr->sources[1]))
        return read_lane(w, kind, value, source);
    /* Before GFX8 there is no permutation, and from GFX10 it spans only 32 lanes. */
    if (w->generation < AMD_GFX8 || (w->generation >= AMD_GFX10 && w->binary->wave_size == 64))
        return gather_lanes(w, instr, lane);

    term words[2];
    unsigned count = split_words(w, kind, false, value, words);
    for (unsigned i = 0; i < count; i++)
        words[i] = ll_instruction(w, "call i32 @llvm.amdgcn.ds.bpermute(i32 %s, i32 %s)",
                                  ll_scale(w, source, 4), words[i]);
    return join_words(w, kind, words);
}

static term write_lane(writer *w, const ir_instr *instr, unsigned lane)
{
    switch (instr->op) {
    case OP_elect: {
        term own = lane_number(w);
        return ll_instruction(w, "icmp eq i32 %s, %s", own, read_lane(w, IR_I32, own, NULL));
    }
    case OP_vote_all:
        return vote_all(w, lane_of(w, instr->sources[0], 0));
    case OP_vote_any:
        return ll_instruction(w, "icmp ne i64 %s, 0", ballot(w, lane_of(w, instr->sources[0], 0)));
    case OP_vote_equal:
        return vote_equal(w, instr->sources[0]);
    case OP_read_first:
        return read_lane(w, (ir_kind)instr->kind, lane_of(w, instr->sources[0], lane), NULL);
    case OP_shuffle:
        return shuffle(w, instr, lane);
    default:
        return gather_lanes(w, instr, lane);
    }
}

void write_subgroup(writer *w, const ir_instr *instr)
{
    term *result = w->values[instr->id];
    if (instr->op == OP_clock) {
        split_words(w, IR_I64, false, ll_instruction(w, "call i64 @llvm.readcyclecounter()"),
                    result);
    } else if (instr->op == OP_ballot) {
        split_words(w, IR_I64, false, ballot(w, lane_of(w, instr->sources[0], 0)), result);
        result[2] = result[3] = "0";
    } else {
        for (unsigned lane = 0; lane < instr->lanes; lane++)
            result[lane] = write_lane(w, instr, lane);
    }
}
