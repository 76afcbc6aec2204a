/* Operations across a subgroup: the active ones among INTERPRETER_SUBGROUP_SIZE invocations. */
#include "run/ir/state.h"

#include <math.h>

typedef struct subgroup {
    const interpreter *self;
    const ir_instr *instr;
    uint32_t first;   /* invocation */
    uint32_t members; /* a bit for each that is active */
} subgroup;

static uint64_t member_lane(const subgroup *group, unsigned lane, uint32_t member)
{
    return read_lane(group->self, group->instr->sources[0], lane, group->first + member);
}

static uint32_t ballot(const subgroup *group)
{
    uint32_t votes = 0;
    for (uint32_t rest = group->members; rest; rest &= rest - 1)
        votes |= (uint32_t)member_lane(group, 0, lowest_bit(rest)) << lowest_bit(rest);
    return votes;
}

static uint64_t combine(ir_op op, ir_kind result, ir_kind kind, uint64_t a, uint64_t b)
{
    const ir_kind kinds[IR_MAX_OPERANDS] = {kind, kind};
    const uint64_t sources[IR_MAX_OPERANDS] = {a, b};
    return ir_evaluate(op, result, kinds, sources);
}

static bool all_are_equal(const subgroup *group)
{
    ir_value value = group->instr->sources[0];
    ir_kind kind = ir_kind_of(value);
    for (unsigned lane = 0; lane < value.lanes; lane++) {
        uint64_t first = member_lane(group, lane, lowest_bit(group->members));
        for (uint32_t rest = group->members; rest; rest &= rest - 1) {
            uint64_t other = member_lane(group, lane, lowest_bit(rest));
            if (!combine(ir_kind_is_float(kind) ? OP_feq : OP_ieq, IR_B1, kind, first, other))
                return false;
        }
    }
    return true;
}

static uint64_t identity_of(ir_op op, ir_kind kind)
{
    uint64_t ones = low_bits(ir_kind_bits(kind));
    switch (op) {
    case OP_fmul:
        return ir_encode_float(kind, 1);
    case OP_fmin:
        return ir_encode_float(kind, INFINITY);
    case OP_fmax:
        return ir_encode_float(kind, -INFINITY);
    case OP_imul:
        return 1;
    case OP_imin:
        return ones >> 1;
    case OP_imax:
        return ones ^ ones >> 1;
    case OP_umin:
    case OP_iand:
        return ones;
    default:
        return 0;
    }
}

static uint64_t fold(const subgroup *group, unsigned lane, uint64_t among)
{
    ir_op op = (ir_op)group->instr->immediate;
    ir_kind kind = (ir_kind)group->instr->kind;
    uint64_t result = identity_of(op, kind);
    for (uint64_t rest = group->members & among; rest; rest &= rest - 1)
        result = combine(op, kind, kind, result, member_lane(group, lane, lowest_bit(rest)));
    return result;
}

static uint64_t evaluate(const subgroup *group, unsigned lane, uint32_t member)
{
    const ir_instr *instr = group->instr;
    uint64_t argument = 0;
    if (instr->source_count > 1)
        argument = read_lane(group->self, instr->sources[1], 0, group->first + member);

    switch (instr->op) {
    case OP_elect:
        return member == lowest_bit(group->members);
    case OP_vote_all:
        return ballot(group) == group->members;
    case OP_vote_any:
        return ballot(group) != 0;
    case OP_vote_equal:
        return all_are_equal(group);
    case OP_ballot:
        return lane == 0 ? ballot(group) : 0;
    case OP_read_first:
        return member_lane(group, lane, lowest_bit(group->members));
    case OP_shuffle:
        argument %= INTERPRETER_SUBGROUP_SIZE;
        return group->members & BIT(argument) ? member_lane(group, lane, (uint32_t)argument) : 0;
    case OP_reduce:
        if (argument == 0 || argument > INTERPRETER_SUBGROUP_SIZE)
            argument = INTERPRETER_SUBGROUP_SIZE;
        return fold(group, lane, low_bits((unsigned)argument) << (member - member % argument));
    default:
        return fold(group, lane, low_bits(member + (instr->op == OP_inclusive_scan)));
    }
}

bool execute_subgroup(const interpreter *self, const ir_instr *instr)
{
    if (instr->op < OP_elect || instr->op > OP_exclusive_scan)
        return false;

    uint32_t members[INTERPRETER_MAX_INVOCATIONS / INTERPRETER_SUBGROUP_SIZE] = {0};
    FOR_EACH_ACTIVE(self, invocation)
        members[invocation / INTERPRETER_SUBGROUP_SIZE] |=
            BIT(invocation % INTERPRETER_SUBGROUP_SIZE);

    FOR_EACH_ACTIVE(self, invocation) {
        uint32_t member = invocation % INTERPRETER_SUBGROUP_SIZE;
        subgroup group = {self, instr, invocation - member,
                          members[invocation / INTERPRETER_SUBGROUP_SIZE]};
        for (unsigned lane = 0; lane < instr->lanes; lane++)
            result_row(self, instr, lane)[invocation] = evaluate(&group, lane, member);
    }
    return true;
}
