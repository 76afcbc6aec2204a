/* Turns short ifs into straight code: both arms run, selects stand for the phis, and a discard
 * takes on the condition. Inner ifs come first, so a nest may go as a whole. */
#include "pass/pass.h"

enum {
    COST_OF_COSTLY = 2,
    COST_OF_LOOKUP = 4,
};

#define CANNOT_FLATTEN UINT32_MAX

static uint32_t cost_of(const ir_instr *instr, ir_kind condition_kind)
{
    if (instr->op == OP_discard)
        return ir_kind_of(instr->sources[0]) == condition_kind ? 0 : CANNOT_FLATTEN;
    if (!ir_is_pure(instr))
        return CANNOT_FLATTEN;

    /* A branch may be all that keeps a lookup from a descriptor that is not there. */
    if (ir_ops[instr->op].payload == IR_PAYLOAD_TEXTURE) {
        ir_value texture = ir_texture_source(instr, IR_ROLE_TEXTURE);
        bool is_indexed = texture.def && texture.def->op == OP_deref &&
                          !ir_is_constant(ir_resolve(texture.def->sources[1]));
        return is_indexed ? CANNOT_FLATTEN : COST_OF_LOOKUP;
    }
    if (instr->op == OP_deref || instr->op == OP_vec || instr->op == OP_fneg ||
        instr->op == OP_fabs || instr->op == OP_load || instr->op == OP_load_uniform)
        return 0;
    return ir_has(instr, IR_OP_COSTLY) ? COST_OF_COSTLY : 1;
}

static bool is_cheap(const ir_construct *branch, uint32_t limit)
{
    ir_kind condition_kind = ir_kind_of(branch->begin->sources[0]);
    uint64_t total = 0;
    for (const ir_instr *instr = branch->begin->next; instr != branch->end; instr = instr->next) {
        uint32_t cost = instr == branch->middle ? 0 : cost_of(instr, condition_kind);
        total += cost;
        if (cost == CANNOT_FLATTEN || total > limit)
            return false;
    }
    return true;
}

static void guard_discards(ir_builder *b, const ir_construct *branch)
{
    ir_value condition = branch->begin->sources[0];
    ir_value never = ir_integer(b, ir_kind_of(condition), 0);
    bool is_first_arm = true;
    for (ir_instr *instr = branch->begin->next; instr != branch->end; instr = instr->next) {
        is_first_arm &= instr != branch->middle;
        if (instr->op != OP_discard)
            continue;
        ir_value own = instr->sources[0];
        b->cursor = instr;
        instr->sources[0] = is_first_arm ? ir_select(b, condition, own, never)
                                         : ir_select(b, condition, never, own);
    }
}

static bool flatten_if(ir_builder *b, ir_instr *instr, void *data)
{
    const uint32_t *limit = data;
    if (!is_cheap(instr->construct, *limit))
        return false;

    ir_construct *branch = instr->construct;
    for (uint32_t i = 0; i < branch->exit.phis.count; i++) {
        ir_instr *phi = branch->exit.phis.items[i];
        b->flags = phi->flags;
        b->loc = branch->begin->loc;
        ir_replace(b->function, phi,
                   ir_select(b, branch->begin->sources[0], branch->middle->sources[i],
                             branch->end->sources[i]));
    }
    guard_discards(b, branch);
    ir_remove_markers(b->function, branch);
    return true;
}

bool flatten_ifs(ir_shader *shader, pass_args args)
{
    return ir_rewrite_ops(shader, IR_OPS(OP_end_if), flatten_if, &args.limit);
}
