/* Drops the instructions, phis, ifs and loops that no effect needs, and numbers the rest afresh,
 * so that side tables stay as small as the function. */
#include "pass/optimize/demand.h"
#include "pass/pass.h"

typedef struct sweep {
    ir_function *function;
    const uint8_t *demand;
    uint32_t next_id;
    bool changed;
} sweep;

static void sweep_phis(sweep *state, ir_join *join)
{
    bool has_gaps = false;
    for (uint32_t i = 0; i < join->phis.count; i++) {
        ir_instr *phi = join->phis.items[i];
        if (state->demand[phi->id]) {
            phi->id = state->next_id++;
        } else {
            phi->op = OP_removed;
            has_gaps = true;
        }
    }
    state->changed |= has_gaps;
    if (has_gaps)
        ir_compact_join(join);
}

/* A lane that nothing reads may still name something dead. */
static void forget_dead_sources(ir_shader *shader, ir_instr *instr)
{
    for (uint32_t i = 0; i < instr->source_count; i++) {
        ir_value *source = &instr->sources[i];
        if (source->def->op == OP_removed)
            *source = ir_undef(shader, ir_kind_of(*source), source->lanes);
    }
}

static void sweep_list(sweep *state)
{
    ir_function *function = state->function;
    IR_FOR_EACH(instr, function) {
        bool opens = instr->op == OP_if || instr->op == OP_loop;
        if (!state->demand[instr->id] && !ir_ends_region(instr)) {
            ir_instr *before = instr->previous;
            if (opens)
                sweep_phis(state, &instr->construct->exit);
            ir_remove_range(function, instr, ir_step_over(instr));
            instr = before;
            state->changed = true;
            continue;
        }
        if (opens) {
            sweep_phis(state, &instr->construct->head);
            sweep_phis(state, &instr->construct->exit);
        }
        if (state->changed)
            forget_dead_sources(function->shader, instr);
        instr->id = state->next_id++;
    }
}

bool remove_undemanded(ir_function *function, const uint8_t *demand)
{
    sweep state = {.function = function, .demand = demand, .next_id = 1};
    for (uint32_t i = 0; i < function->parameters.count; i++)
        function->parameters.items[i]->id = state.next_id++;
    sweep_list(&state);

    function->id_count = state.next_id;
    function->valid_analyses = IR_KEEPS_NOTHING; /* the ids are new, even if nothing else is */
    return state.changed;
}

static bool sweep_function(ir_function *function, pass_args args)
{
    (void)args;
    return remove_undemanded(function, find_demand(function));
}

bool remove_dead_code(ir_shader *shader, pass_args args)
{
    return for_each_function(shader, sweep_function, args);
}
