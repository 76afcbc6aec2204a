/* Simulation needs no pattern for each way to count: it takes floats, shifts, several counters and
 * wrapping alike. */
#include "ir/trip_count.h"

enum {
    MAX_TRIPS = 4096,
    MAX_STEPS_OF_VALUE = 32, /* instructions behind one condition or counter */
    MAX_COUNTERS = 8,
    MAX_EXITS = 8,
};

typedef struct scalar {
    uint64_t bits;
    bool is_known;
} scalar;

/* A lane of a phi at the head of the loop. */
typedef struct counter {
    const ir_instr *phi;
    unsigned lane;
    scalar value;
} counter;

typedef struct simulation {
    const ir_construct *loop;
    counter counters[MAX_COUNTERS];
    unsigned counter_count;
    bool is_first_trip;
    bool has_settled_test; /* some comparison was known on this trip, so a later one may end it */
    unsigned steps_left;
} simulation;

static const scalar unknown = {0};

static scalar evaluate(simulation *state, ir_value value, unsigned lane);

/* Counters are met on the first trip, when they still have their first values. */
static scalar read_counter(simulation *state, const ir_instr *phi, unsigned lane)
{
    for (unsigned i = 0; i < state->counter_count; i++) {
        if (state->counters[i].phi == phi && state->counters[i].lane == lane)
            return state->counters[i].value;
    }
    ir_value first = ir_resolve(ir_edge_value(state->loop->begin, phi));
    if (!state->is_first_trip || state->counter_count == MAX_COUNTERS || !ir_is_constant(first))
        return unknown;

    scalar value = {ir_constant_bits(first, lane), true};
    state->counters[state->counter_count++] = (counter){phi, lane, value};
    return value;
}

/* The phi of an inner if is known when its arms agree, as the steps of a for-loop do. */
static scalar evaluate_inner_phi(simulation *state, const ir_instr *phi, unsigned lane)
{
    const ir_construct *branch =
        phi->phi.join->edges.count == 2 ? phi->phi.join->edges.items[0]->construct : NULL;
    if (!branch || !branch->middle)
        return unknown;
    scalar first = evaluate(state, ir_edge_value(branch->middle, phi), lane);
    scalar second = evaluate(state, ir_edge_value(branch->end, phi), lane);
    return first.is_known && second.is_known && first.bits == second.bits ? first : unknown;
}

static scalar evaluate_arithmetic(simulation *state, const ir_instr *instr, unsigned lane)
{
    ir_kind kinds[IR_MAX_OPERANDS] = {0};
    uint64_t operands[IR_MAX_OPERANDS] = {0};
    unsigned known = 0;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        scalar operand = evaluate(state, instr->sources[i], lane);
        kinds[i] = ir_kind_of(instr->sources[i]);
        operands[i] = operand.bits;
        known |= operand.is_known ? BIT(i) : 0;
    }

    /* In `i < 4 && x > 0.0`, the first half alone can end the loop. */
    bool is_logic = instr->kind == IR_B1 && (instr->op == OP_iand || instr->op == OP_ior);
    for (unsigned i = 0; is_logic && i < 2; i++) {
        if ((known & BIT(i)) && operands[i] == (instr->op == OP_ior))
            return (scalar){operands[i], true};
    }
    if (instr->op == OP_select && known >> 1 == 3 && operands[1] == operands[2])
        return (scalar){operands[1], true};
    if (known != ir_lane_mask(instr->source_count))
        return unknown;
    state->has_settled_test |= instr->kind == IR_B1;
    return (scalar){ir_evaluate(instr->op, instr->kind, kinds, operands), true};
}

static scalar evaluate(simulation *state, ir_value value, unsigned lane)
{
    value = ir_resolve(value);
    if (ir_is_constant(value))
        return (scalar){ir_constant_bits(value, lane), true};
    if (state->steps_left == 0)
        return unknown;
    state->steps_left--;

    const ir_instr *def = value.def;
    lane = ir_def_lane(value, lane);
    if (def->op == OP_phi && def->phi.join == &state->loop->head)
        return read_counter(state, def, lane);
    if (def->op == OP_phi)
        return evaluate_inner_phi(state, def, lane);
    if (def->op == OP_vec)
        return evaluate(state, def->sources[lane], 0);
    return ir_has(def, IR_OP_LANEWISE) ? evaluate_arithmetic(state, def, lane) : unknown;
}

static scalar evaluate_afresh(simulation *state, ir_value value, unsigned lane)
{
    state->steps_left = MAX_STEPS_OF_VALUE;
    return evaluate(state, value, lane);
}

/* Returns whether any counter has a new, known value. */
static bool step_counters(simulation *state)
{
    scalar next[MAX_COUNTERS];
    unsigned count = 0;
    for (; count < state->counter_count; count++) {
        const counter *each = &state->counters[count];
        next[count] =
            evaluate_afresh(state, ir_edge_value(state->loop->end, each->phi), each->lane);
    }

    bool has_moved = false;
    for (unsigned i = 0; i < count; i++) {
        has_moved |= next[i].is_known && next[i].bits != state->counters[i].value.bits;
        state->counters[i].value = next[i];
    }
    state->is_first_trip = false;
    return has_moved;
}

static bool takes_exit(simulation *state, const ir_construct *exit)
{
    ir_value condition = exit->begin->sources[0];
    scalar result = evaluate_afresh(state, condition, 0);
    if (!result.is_known)
        return false;
    state->has_settled_test = true;

    ir_kind kind = ir_kind_of(condition);
    bool is_true = kind == IR_B1 ? result.bits != 0 : ir_decode_float(kind, result.bits) != 0;
    return (is_true ? exit->middle : exit->end)->previous->op == OP_break;
}

ir_trips ir_count_trips(const ir_construct *loop)
{
    bool has_continue = loop->head.edges.count > 2;
    if (has_continue)
        return (ir_trips){0};

    ir_construct *exits[MAX_EXITS];
    unsigned exit_count = 0;
    for (ir_instr *instr = loop->begin->next; instr != loop->end; instr = ir_step_over(instr)) {
        if (instr->op == OP_if && exit_count < MAX_EXITS &&
            (instr->construct->middle->previous->op == OP_break ||
             instr->construct->end->previous->op == OP_break))
            exits[exit_count++] = instr->construct;
    }

    simulation state = {.loop = loop, .is_first_trip = true};
    for (uint32_t trip = 0; trip <= MAX_TRIPS; trip++) {
        state.has_settled_test = false;
        for (unsigned i = 0; i < exit_count; i++) {
            if (takes_exit(&state, exits[i]))
                return (ir_trips){trip, exits[i]};
        }
        if (!state.has_settled_test || !step_counters(&state))
            break;
    }
    return (ir_trips){0};
}
