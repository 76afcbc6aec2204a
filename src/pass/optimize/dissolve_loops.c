/* Replaces jumps by nested ifs, where that removes a loop or makes it simpler. It takes the form
 * that clean_control_flow leaves.
 *
 * A loop that runs once, as early returns, switches and unrolling make, loses its breaks and its
 * markers. Any other loop loses its continues, so that it has one back edge and can be unrolled.
 * In both cases, what follows a possible jump moves into an arm that runs only without the jump. */
#include "pass/pass.h"

enum {
    MAX_JUMPS = 64, /* each adds a level of nesting, and phis */
};

typedef struct dissolving {
    ir_builder builder;
    ir_op jump;
    const ir_join *join; /* where the jumps lead */
} dissolving;

/* What is true at the end of a region. */
typedef struct outcome {
    ir_value has_jumped; /* a bool, often a constant */
    ir_value *carried;   /* if it has, the values for the join; null if it cannot have */
} outcome;

static outcome dissolve_region(dissolving *state, ir_instr *first, ir_instr *end);

static bool always_jumps(outcome result)
{
    return result.carried && ir_is_constant(result.has_jumped);
}

static ir_value *new_values(const dissolving *state)
{
    return ARENA_ARRAY(&state->builder.shader->ctx->scratch, ir_value, state->join->phis.count + 1);
}

static ir_value undef_like(const dissolving *state, ir_value value)
{
    return ir_undef(state->builder.shader, ir_kind_of(value), value.lanes);
}

static outcome merge(dissolving *state, ir_construct *branch, outcome first, outcome second)
{
    ir_builder *b = &state->builder;
    outcome merged = {first.has_jumped, new_values(state)};
    if (!always_jumps(first) || !always_jumps(second))
        merged.has_jumped = ir_if_phi(b, branch, first.has_jumped, second.has_jumped);

    for (uint32_t i = 0; i < state->join->phis.count; i++) {
        ir_value undef = undef_like(state, ir_result(state->join->phis.items[i]));
        merged.carried[i] = ir_if_phi(b, branch, first.carried ? first.carried[i] : undef,
                                      second.carried ? second.carried[i] : undef);
    }
    return merged;
}

/* One arm of `guard` has jumped, and the other has not. The rest of the region moves there. */
static outcome guard_rest(dissolving *state, ir_construct *guard, bool first_has_jumped,
                          outcome jumped, ir_instr *end)
{
    ir_builder *b = &state->builder;
    ir_instr *open_end = first_has_jumped ? guard->end : guard->middle;
    ir_collapse_join(b->function, open_end);

    ir_instr *before_rest = open_end->previous;
    if (guard->end->next != end)
        ir_move_before(open_end, guard->end->next, end->previous);

    /* What the region's own edge carries is now made in that arm. These phis come first, so that
     * guards further in will pass their values out too. */
    for (uint32_t i = 0; i < end->source_count; i++) {
        ir_value value = ir_resolve(end->sources[i]);
        end->sources[i] = ir_if_phi(b, guard, undef_like(state, value), undef_like(state, value));
        ir_set_edge_value(open_end, end->sources[i].def, value);
    }

    outcome rest = dissolve_region(state, before_rest->next, open_end);
    return first_has_jumped ? merge(state, guard, jumped, rest) : merge(state, guard, rest, jumped);
}

static outcome dissolve_after_if(dissolving *state, ir_construct *branch, outcome first,
                                 outcome second, ir_instr *end)
{
    if (always_jumps(first) && !second.carried)
        return guard_rest(state, branch, true, first, end);
    if (always_jumps(second) && !first.carried)
        return guard_rest(state, branch, false, second, end);

    outcome merged = merge(state, branch, first, second);
    if (branch->end->next == end)
        return merged;

    ir_builder *b = &state->builder;
    ir_leave(b, branch);
    ir_construct *guard = ir_begin_if(b, merged.has_jumped);
    return guard_rest(state, guard, true, (outcome){ir_bool(b, true), merged.carried}, end);
}

static outcome take_jump(dissolving *state, ir_instr *jump)
{
    outcome result = {ir_bool(&state->builder, true), new_values(state)};
    for (uint32_t i = 0; i < jump->source_count; i++)
        result.carried[i] = ir_resolve(jump->sources[i]);
    ir_remove(state->builder.function, jump);
    return result;
}

/* Whether a jump that is to go lies within an if. */
static bool holds_jump(const dissolving *state, const ir_construct *branch)
{
    const ir_instr *instr = branch->begin;
    while (instr != branch->end && instr->op != state->jump)
        instr = instr->op == OP_loop ? ir_step_over(instr) : instr->next;
    return instr != branch->end;
}

static outcome dissolve_region(dissolving *state, ir_instr *first, ir_instr *end)
{
    for (ir_instr *instr = first; instr != end; instr = ir_step_over(instr)) {
        if (instr->op == state->jump)
            return take_jump(state, instr);
        if (instr->op != OP_if || !holds_jump(state, instr->construct))
            continue;

        ir_construct *branch = instr->construct;
        outcome one = dissolve_region(state, instr->next, branch->middle);
        outcome other = dissolve_region(state, branch->middle->next, branch->end);
        return dissolve_after_if(state, branch, one, other, end);
    }
    return (outcome){ir_bool(&state->builder, false), NULL};
}

static void dissolve_breaks(ir_function *function, ir_construct *loop)
{
    dissolving state = {ir_build_before(function, loop->begin), OP_break, &loop->exit};
    ir_collapse_join(function, loop->begin);
    outcome result = dissolve_region(&state, loop->begin->next, loop->end);
    for (uint32_t i = 0; i < loop->exit.phis.count; i++)
        ir_replace(function, loop->exit.phis.items[i], result.carried[i]);
    ir_remove_markers(function, loop);
}

static void dissolve_continues(ir_function *function, ir_construct *loop)
{
    dissolving state = {ir_build_before(function, loop->end), OP_continue, &loop->head};

    /* Reaching the end is one more continue, so every path that stays in the loop takes one. */
    ir_instr *last = ir_jump(&state.builder, OP_continue, loop);
    for (uint32_t i = 0; i < last->source_count; i++) {
        last->sources[i] = loop->end->sources[i];
        loop->end->sources[i] = undef_like(&state, last->sources[i]);
    }
    outcome result = dissolve_region(&state, loop->begin->next, loop->end);
    for (uint32_t i = 0; i < loop->end->source_count; i++)
        loop->end->sources[i] = result.carried[i];
}

static bool jumps_end_their_regions(const ir_join *join)
{
    for (uint32_t i = 0; i < join->edges.count; i++) {
        const ir_instr *edge = join->edges.items[i];
        if (ir_has(edge, IR_OP_JUMPS) && !ir_ends_region(edge->next))
            return false;
    }
    return true;
}

static bool can_dissolve(const ir_join *join)
{
    return join->edges.count <= MAX_JUMPS && jumps_end_their_regions(join);
}

static bool dissolve_function(ir_function *function, pass_args args)
{
    (void)args;
    bool changed = false;
    IR_FOR_EACH(instr, function) {
        if (instr->op != OP_end_loop)
            continue;

        ir_construct *loop = instr->construct;
        ir_compact_join(&loop->head);
        ir_compact_join(&loop->exit);
        bool has_continue = loop->head.edges.count > 2;
        if (has_continue && can_dissolve(&loop->head)) {
            dissolve_continues(function, loop);
            changed = true;
        } else if (!has_continue && instr->previous->op == OP_break && can_dissolve(&loop->exit)) {
            dissolve_breaks(function, loop);
            changed = true;
        }
    }
    return changed;
}

bool dissolve_loops(ir_shader *shader, pass_args args)
{
    return shader->has_made[OP_loop] && for_each_function(shader, dissolve_function, args);
}
