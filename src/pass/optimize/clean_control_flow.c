/* Drops what cannot run and the phis that choose nothing, and brings ifs into one form: the
 * condition is not a negation, and if one arm ends in a jump, the other is empty. */
#include "pass/optimize/branch.h"
#include "pass/pass.h"

typedef struct cleaning {
    ir_function *function;
    uint32_t *positions; /* by id: when the sweep passed it; 0 for constants and parameters */
    uint32_t clock;
    bool changed;
} cleaning;

static void note_position(cleaning *state, const ir_instr *instr)
{
    state->positions[instr->id] = ++state->clock;
}

static bool is_defined_before(const cleaning *state, ir_value value, const ir_construct *construct)
{
    return state->positions[value.def->id] < state->positions[construct->begin->id];
}

/* The one value that all edges carry, apart from undef and the phi itself; or IR_NONE. */
static ir_value sole_value(ir_shader *shader, ir_instr *phi)
{
    const ir_join *join = phi->phi.join;
    ir_value sole = ir_undef(shader, phi->kind, phi->lanes);
    for (uint32_t i = 0; i < join->edges.count; i++) {
        ir_value value = ir_resolve(ir_edge_value(join->edges.items[i], phi));
        if (value.def->op == OP_undef || ir_same_value(value, ir_result(phi)))
            continue;
        if (sole.def->op != OP_undef && !ir_same_value(value, sole))
            return IR_NONE;
        sole = value;
    }
    return sole;
}

static void clean_phis(cleaning *state, const ir_construct *construct, ir_join *join)
{
    ir_compact_join(join);
    uint32_t alias_count = state->function->alias_count;
    for (uint32_t i = 0; i < join->phis.count; i++) {
        ir_instr *phi = join->phis.items[i];
        ir_value value = sole_value(state->function->shader, phi);
        if (value.def && is_defined_before(state, value, construct)) {
            ir_replace(state->function, phi, value);
            state->changed = true;
        }
    }
    if (state->function->alias_count != alias_count)
        ir_compact_join(join);
}

static void note_phi_positions(cleaning *state, const ir_join *join)
{
    for (uint32_t i = 0; i < join->phis.count; i++)
        note_position(state, join->phis.items[i]);
}

static void drop_after_jump(cleaning *state, ir_instr *jump)
{
    ir_instr *end = jump->next;
    while (!ir_ends_region(end))
        end = ir_step_over(end);
    state->changed |= end != jump->next;
    ir_remove_range(state->function, jump->next, end);

    for (uint32_t i = 0; i < end->source_count; i++) {
        ir_value *value = &end->sources[i];
        state->changed |= value->def->op != OP_undef;
        *value = ir_undef(state->function->shader, ir_kind_of(*value), value->lanes);
    }
}

static void clean_jump(cleaning *state, ir_instr *jump)
{
    drop_after_jump(state, jump);
    ir_instr *end = jump->next;
    if (jump->op == OP_continue && end->op == OP_end_loop) {
        for (uint32_t i = 0; i < end->source_count; i++)
            end->sources[i] = jump->sources[i];
        ir_remove(state->function, jump);
        state->changed = true;
    }
}

static void swap_arms(ir_construct *branch)
{
    ir_instr *middle = branch->middle;
    ir_instr *first_arm = branch->begin->next;
    if (middle->next != branch->end)
        ir_move_before(first_arm, middle->next, branch->end->previous);
    if (first_arm != middle)
        ir_move_before(branch->end, first_arm, middle->previous);

    ir_value *carried = middle->sources;
    middle->sources = branch->end->sources;
    branch->end->sources = carried;
}

static void drop_negation(cleaning *state, ir_construct *branch)
{
    ir_value *condition = &branch->begin->sources[0];
    if (condition->def->op != OP_inot)
        return;
    *condition = ir_lane(ir_resolve(condition->def->sources[0]), ir_def_lane(*condition, 0));
    swap_arms(branch);
    state->changed = true;
}

/* When one arm jumps, the other is all that can follow, so it may stand after the if. */
static void hoist_open_arm(cleaning *state, ir_construct *branch)
{
    bool first_jumps = ir_has(branch->middle->previous, IR_OP_JUMPS);
    if (!first_jumps && !ir_has(branch->end->previous, IR_OP_JUMPS))
        return;

    ir_instr *open = first_jumps ? branch->middle : branch->begin;
    ir_instr *close = first_jumps ? branch->end : branch->middle;
    state->changed |= open->next != close || branch->exit.phis.count > 0;
    if (open->next != close)
        ir_move_before(branch->end->next, open->next, close->previous);
    ir_collapse_join(state->function, close);
}

static void close_if(cleaning *state, ir_construct *branch)
{
    hoist_open_arm(state, branch);
    clean_phis(state, branch, &branch->exit);
    note_phi_positions(state, &branch->exit);

    bool is_empty = branch->begin->next == branch->middle && branch->middle->next == branch->end;
    if (is_empty && branch->exit.phis.count == 0) {
        ir_remove_markers(state->function, branch);
        state->changed = true;
    }
}

static bool clean_function(ir_function *function, pass_args args)
{
    (void)args;
    cleaning state = {
        .function = function,
        .positions = ARENA_ARRAY(&function->shader->ctx->scratch, uint32_t, function->id_count),
    };
    IR_FOR_EACH(instr, function) {
        note_position(&state, instr);
        if (!ir_has(instr, IR_OP_CONTROL))
            continue;
        ir_resolve_sources(instr);

        ir_instr *before = instr->previous;
        if (ir_has(instr, IR_OP_JUMPS)) {
            clean_jump(&state, instr);
        } else if (instr->op == OP_if && take_known_branch(function, instr->construct)) {
            state.changed = true;
            instr = before;
        } else if (instr->op == OP_if) {
            drop_negation(&state, instr->construct);
        } else if (instr->op == OP_end_if) {
            close_if(&state, instr->construct);
        } else if (instr->op == OP_loop) {
            note_phi_positions(&state, &instr->construct->head);
        } else if (instr->op == OP_end_loop) {
            clean_phis(&state, instr->construct, &instr->construct->head);
            clean_phis(&state, instr->construct, &instr->construct->exit);
            note_phi_positions(&state, &instr->construct->exit);
        }
    }
    return state.changed;
}

bool clean_control_flow(ir_shader *shader, pass_args args)
{
    bool has_control =
        shader->has_made[OP_if] || shader->has_made[OP_loop] || shader->has_made[OP_return];
    return has_control && for_each_function(shader, clean_function, args);
}
