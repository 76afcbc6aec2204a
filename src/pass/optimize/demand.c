/* Demand flows back from effects. Uses follow their definitions, so one backward sweep does nearly
 * all; only what flows round a loop goes through a worklist.
 *
 * A construct is needed if anything in it is, or one of its phis; a needed loop needs its jumps.
 * So a loop that computes nothing is dead. */
#include "pass/optimize/demand.h"

typedef struct search {
    arena *scratch;
    uint8_t *demand;
    ir_instr **owners; /* by id, once swept: what begins the construct or function around it */
    VEC(ir_instr *) pending;
} search;

static inline void need(search *state, ir_instr *instr, unsigned lanes)
{
    uint8_t *known = &state->demand[instr->id];
    if ((*known | lanes) == *known)
        return;
    *known = (uint8_t)(*known | lanes);
    if (state->owners[instr->id])
        VEC_PUSH(state->scratch, &state->pending, instr);
}

/* `lanes` are those of the value, not of its definition. */
static void need_value(search *state, ir_value value, unsigned lanes)
{
    need(state, value.def, ir_def_mask(value, lanes));
}

static void need_edges(search *state, const ir_join *join)
{
    for (uint32_t i = 0; i < join->edges.count; i++)
        need(state, join->edges.items[i], 1);
}

/* The lanes of a source that the given lanes of the result depend on. */
static unsigned source_lanes(const ir_instr *instr, uint32_t source, unsigned result_lanes)
{
    if (ir_has(instr, IR_OP_LANEWISE) || instr->op == OP_ddx || instr->op == OP_ddy)
        return result_lanes;
    if (instr->op == OP_vec)
        return result_lanes >> source & 1;
    if (instr->op == OP_store && source == 1)
        return instr->immediate;
    if ((instr->op == OP_store_output || instr->op == OP_store_scratch) && source == 0)
        return instr->io.mask;
    return ir_lane_mask(IR_MAX_LANES);
}

/* Passes the demand for an instruction or a phi on to all that it needs. */
static void pass_on(search *state, const ir_instr *instr)
{
    unsigned lanes = state->demand[instr->id];
    need(state, state->owners[instr->id], 1);

    if (instr->op == OP_phi) {
        const ir_join *join = instr->phi.join;
        for (uint32_t i = 0; i < join->edges.count; i++)
            need_value(state, ir_edge_value(join->edges.items[i], instr), lanes);
    } else if (instr->op == OP_loop) {
        need_edges(state, &instr->construct->head);
        need_edges(state, &instr->construct->exit);
    } else if (!ir_has(instr, IR_OP_EDGE)) {
        for (uint32_t i = 0; i < instr->source_count; i++)
            need_value(state, instr->sources[i], source_lanes(instr, i, lanes));
    }
}

/* The same, quicker, for most instructions. The sweep has yet to come to their sources. */
static inline void pass_back(uint8_t *demand, const ir_instr *instr, const ir_instr *owner)
{
    unsigned lanes = demand[instr->id];
    demand[owner->id] |= 1;
    if (instr->op == OP_load) {
        demand[instr->sources[0].def->id] |= 1;
        return;
    }
    const ir_value *end = instr->sources + instr->source_count;
    for (const ir_value *source = instr->sources; source < end; source++)
        demand[source->def->id] |= (uint8_t)ir_def_mask(*source, lanes);
}

static void visit_phis(search *state, const ir_join *join, ir_instr *owner)
{
    for (uint32_t i = 0; i < join->phis.count; i++) {
        ir_instr *phi = join->phis.items[i];
        state->owners[phi->id] = owner;
        if (state->demand[phi->id])
            pass_on(state, phi);
    }
}

uint8_t *find_demand(ir_function *function)
{
    search state = {.scratch = &function->shader->ctx->scratch};
    state.demand = ARENA_ARRAY(state.scratch, uint8_t, function->id_count);
    state.owners = ARENA_ARRAY(state.scratch, ir_instr *, function->id_count);
    state.demand[0] = UINT8_MAX; /* constants, and the function itself, need nothing further */

    VEC(ir_instr *) outer_owners = {0};
    ir_instr *owner = &function->begin;
    IR_FOR_EACH_REVERSE(instr, function) {
        if (ir_has(instr, IR_OP_LANEWISE) || instr->op == OP_load) {
            state.owners[instr->id] = owner;
            if (state.demand[instr->id])
                pass_back(state.demand, instr, owner);
            continue;
        }

        if (instr->op == OP_end_if || instr->op == OP_end_loop) {
            VEC_PUSH(state.scratch, &outer_owners, owner);
            owner = instr->construct->begin;
            visit_phis(&state, &instr->construct->exit, owner);
        } else if (instr == owner) {
            visit_phis(&state, &instr->construct->head, owner);
            owner = VEC_POP(&outer_owners);
        } else if (ir_has(instr, IR_OP_EFFECT) || instr->op == OP_return) {
            state.demand[instr->id] = (uint8_t)ir_lane_mask(MAX(instr->lanes, 1));
        }
        state.owners[instr->id] = owner;
        if (state.demand[instr->id])
            pass_on(&state, instr);
    }

    while (state.pending.count > 0)
        pass_on(&state, VEC_POP(&state.pending));
    return state.demand;
}
