/* Marks as exact all that an invariant output or a precise variable is computed from, so that two
 * programs which compute it alike get the same arithmetic (GLSL 4.60, sections 4.8 and 4.9).
 *
 * It follows values through variables, and looks only at the entry point: run it after inlining. */
#include "pass/pass.h"

typedef struct propagation {
    bool *variable_matters;
    bool must_repeat; /* a mark was set that the backward sweep may already have passed */
    bool changed;
} propagation;

static bool find_roots(const ir_variable_list *variables, bool *variable_matters)
{
    bool found = false;
    for (uint32_t i = 0; i < variables->count; i++) {
        const ir_variable *variable = variables->items[i];
        if (ir_asks_for_exactness(variable))
            found = variable_matters[variable->id] = true;
    }
    return found;
}

static void mark(propagation *state, ir_instr *def)
{
    if (def->op == OP_variable) {
        state->must_repeat |= !state->variable_matters[def->ref.variable->id];
        state->variable_matters[def->ref.variable->id] = true;
    } else if (!ir_has(def, IR_OP_FLOATS) && !(def->flags & IR_EXACT)) {
        def->flags |= IR_EXACT;
        state->must_repeat |= def->op == OP_phi;
        state->changed = true;
    }
}

static bool sources_matter(const propagation *state, const ir_instr *instr, bool counts_branches)
{
    if (instr->op == OP_store || instr->op == OP_copy) {
        const ir_variable *variable = instr->sources[0].def->ref.variable;
        return variable && state->variable_matters[variable->id];
    }
    return instr->op == OP_if ? counts_branches : (instr->flags & IR_EXACT) != 0;
}

static void sweep(propagation *state, ir_function *function, bool counts_branches)
{
    IR_FOR_EACH_REVERSE(instr, function) {
        if (ir_has(instr, IR_OP_EDGE)) {
            for (uint32_t i = 0; i < instr->source_count; i++) {
                if (ir_edge_join(instr)->phis.items[i]->flags & IR_EXACT)
                    mark(state, instr->sources[i].def);
            }
        } else if (sources_matter(state, instr, counts_branches)) {
            for (uint32_t i = 0; i < instr->source_count; i++)
                mark(state, instr->sources[i].def);
        }
    }
}

bool propagate_invariance(ir_shader *shader, pass_args args)
{
    (void)args;
    propagation state = {
        .variable_matters = ARENA_ARRAY(&shader->ctx->scratch, bool, shader->variable_count),
    };
    bool has_root_output = find_roots(&shader->variables, state.variable_matters);
    state.must_repeat = find_roots(&shader->entry->locals, state.variable_matters);
    state.must_repeat |= has_root_output;

    /* Any branch may choose an output's value, so every condition counts. */
    while (state.must_repeat) {
        state.must_repeat = false;
        sweep(&state, shader->entry, has_root_output);
    }
    return state.changed;
}
