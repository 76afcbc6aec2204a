/* Operations across the lanes of a wave, and barriers. */
#include "target/amd/llvm/writer.h"

#include <math.h>

/* Of a ds_swizzle pattern: a lane reads from its own number, masked and then flipped. */
enum {
    SWIZZLE_ALL_BITS = 31,
    SWIZZLE_XOR_SHIFT = 10,
};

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
    if (!lane)
        return on_words(w, "readfirstlane", kind, value, "");
    return on_words(w, "readlane", kind, value, ll_text(w, ", i32 %s", lane));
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

static term has_bit(writer *w, term word, unsigned bit)
{
    return ll_instruction(w, "icmp ne i32 %s, 0", ll_instruction(w, "and i32 %s, %u", word, bit));
}

static term fill_inactive_lanes(writer *w, ir_kind kind, term value, term filler)
{
    term words[2];
    term fillers[2];
    unsigned count = split_words(w, kind, false, value, words);
    split_words(w, kind, false, filler, fillers);
    for (unsigned i = 0; i < count; i++)
        words[i] = ll_instruction(w, "call i32 @llvm.amdgcn.set.inactive(i32 %s, i32 %s)", words[i],
                                  fillers[i]);
    return join_words(w, kind, words);
}

/* From the other block of `size` lanes, in the block of twice as many. A swizzle spans 32 lanes, so
 * for that size the value must be the same throughout each block. */
static term from_partner(writer *w, ir_kind kind, term value, unsigned size, term is_upper)
{
    if (size < 32)
        return on_words(w, "ds.swizzle", kind, value,
                        ll_text(w, ", i32 %u", size << SWIZZLE_XOR_SHIFT | SWIZZLE_ALL_BITS));
    term lower = read_lane(w, kind, value, "0");
    return ll_select(w, kind, is_upper, lower, read_lane(w, kind, value, "32"));
}

/* A butterfly over the whole wave, whose inactive lanes hold the identity. After each step a lane
 * has the total of its block, and that of the lanes up to it there. */
static term combine_lanes(writer *w, const ir_instr *instr, unsigned lane)
{
    ir_kind kind = (ir_kind)instr->kind;
    ir_kind kinds[] = {kind, kind};
    ir_op op = (ir_op)instr->immediate;
    bool reduces = instr->op == OP_reduce;
    term identity = identity_of(w, op, kind);
    term total = fill_inactive_lanes(w, kind, lane_of(w, instr->sources[0], lane), identity);
    term prefix = instr->op == OP_inclusive_scan ? total : identity;

    /* The size of a cluster is a power of two, or 0 for the whole wave. */
    term steps = reduces ? ll_add(w, lane_of(w, instr->sources[1], 0), "-1") : "-1";
    term own = lane_number(w);
    for (unsigned size = 1; size < w->binary->wave_size; size *= 2) {
        term is_upper = has_bit(w, own, size);
        term other = from_partner(w, kind, total, size, is_upper);
        if (!reduces)
            prefix = ll_select(
                w, kind, is_upper,
                write_lanewise(w, op, kind, IR_EXACT, kinds, (term[]){other, prefix}), prefix);
        term sum = write_lanewise(w, op, kind, IR_EXACT, kinds, (term[]){total, other});
        total = ll_select(w, kind, has_bit(w, steps, size), sum, total);
    }
    return on_words(w, "strict.wwm", kind, reduces ? total : prefix, "");
}

/* Serves the lanes for which `waits` holds, one source at a time. The others keep `start`. */
static term shuffle_in_turn(writer *w, ir_kind kind, term value, term source, term waits,
                            term start)
{
    const char *before = w->block;
    uint32_t id = ++w->name_count;
    term all_waiting = ballot(w, waits);
    ll_statement(w, "br label %%shuffle%u", id);

    begin_block(w, ll_text(w, "shuffle%u", id));
    term waiting =
        ll_instruction(w, "phi i64 [%s, %%%s], [%%rest%u, %%serve%u]", all_waiting, before, id, id);
    term result = ll_instruction(w, "phi %s [%s, %%%s], [%%served%u, %%serve%u]", type_of(kind),
                                 start, before, id, id);
    ll_statement(w, "br i1 %s, label %%shuffled%u, label %%serve%u",
                 ll_instruction(w, "icmp eq i64 %s, 0", waiting), id, id);

    begin_block(w, ll_text(w, "serve%u", id));
    term first = ll_instruction(w, "trunc i64 %s to i32",
                                ll_instruction(w, "call i64 @llvm.cttz(i64 %s, i1 true)", waiting));
    term wanted = read_lane(w, IR_I32, source, first);
    term takes = ll_instruction(w, "icmp eq i32 %s, %s", source, wanted);
    ll_statement(w, "%%served%u = select i1 %s, %s %s, %s %s", id, takes, type_of(kind),
                 read_lane(w, kind, value, wanted), type_of(kind), result);
    ll_statement(w, "%%rest%u = and i64 %s, %s", id, waiting,
                 ll_instruction(w, "xor i64 %s, -1", ballot(w, takes)));
    ll_statement(w, "br label %%shuffle%u", id);
    begin_block(w, ll_text(w, "shuffled%u", id));
    return result;
}

/* Before GFX8 there is no permutation, and from GFX10 it spans only 32 lanes. */
static term shuffle(writer *w, const ir_instr *instr, unsigned lane)
{
    ir_kind kind = (ir_kind)instr->kind;
    term value = lane_of(w, instr->sources[0], lane);
    term source = lane_of(w, instr->sources[1], 0);
    if (ir_is_constant(instr->sources[1]))
        return read_lane(w, kind, value, source);
    if (w->generation < AMD_GFX8)
        return shuffle_in_turn(w, kind, value, source, "true", value);

    term words[2];
    unsigned count = split_words(w, kind, false, value, words);
    for (unsigned i = 0; i < count; i++)
        words[i] = ll_instruction(w, "call i32 @llvm.amdgcn.ds.bpermute(i32 %s, i32 %s)",
                                  ll_scale(w, source, 4), words[i]);
    term permuted = join_words(w, kind, words);
    if (w->generation < AMD_GFX10 || w->binary->wave_size == 32)
        return permuted;
    term crosses = has_bit(w, ll_instruction(w, "xor i32 %s, %s", source, lane_number(w)), 32);
    return shuffle_in_turn(w, kind, value, source, crosses, permuted);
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
        /* It may be an operation on a quad, in which helpers take part. */
        if (w->binary->hardware == AMD_PS)
            return on_words(w, "wqm", (ir_kind)instr->kind, shuffle(w, instr, lane), "");
        return shuffle(w, instr, lane);
    default:
        return combine_lanes(w, instr, lane);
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
