/* Narrows arithmetic, phis and loads by slot to the lanes that are used, and drops dead code. */
#include "pass/optimize/demand.h"
#include "pass/pass.h"

typedef struct trimming {
    const uint8_t *demand;
    uint8_t *kept; /* by id: the old lanes that a narrowed value still has; 0 if it has all */
    bool changed;
} trimming;

static ir_value keep_lanes(ir_value value, unsigned mask)
{
    unsigned swizzle = 0;
    unsigned count = 0;
    for (; mask != 0; mask &= mask - 1)
        swizzle |= lowest_bit(mask) << 2 * count++;
    return ir_swizzle(value, count, swizzle);
}

/* Follows the lanes of a narrowed definition. One that is gone was not needed here. */
static ir_value renumber_lanes(ir_value value, unsigned kept)
{
    unsigned swizzle = 0;
    for (unsigned i = 0; i < value.lanes; i++) {
        unsigned lane = ir_def_lane(value, i);
        if (kept & BIT(lane))
            swizzle |= ir_lane_count(kept & (BIT(lane) - 1)) << 2 * i;
    }
    return ir_make_value(value.def, value.lanes, swizzle);
}

static void narrow(trimming *state, ir_instr *instr, unsigned kept)
{
    if (kept == ir_lane_mask(instr->lanes))
        return;
    state->kept[instr->id] = (uint8_t)kept;
    instr->lanes = (uint8_t)ir_lane_count(kept);
    state->changed = true;
}

static void trim_phis(trimming *state, const ir_join *join)
{
    for (uint32_t i = 0; i < join->phis.count; i++) {
        ir_instr *phi = join->phis.items[i];
        unsigned used = state->demand[phi->id];
        if (used == 0 || used == ir_lane_mask(phi->lanes))
            continue;
        for (uint32_t e = 0; e < join->edges.count; e++) {
            ir_instr *edge = join->edges.items[e];
            edge->sources[i] = keep_lanes(edge->sources[i], used);
        }
        narrow(state, phi, used);
    }
}

static void trim_vec(trimming *state, ir_function *function, ir_instr *vec, unsigned used)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < vec->source_count; i++) {
        if (used & BIT(i))
            vec->sources[count++] = vec->sources[i];
    }
    vec->source_count = count;
    narrow(state, vec, used);
    if (count == 1)
        ir_replace(function, vec, vec->sources[0]);
}

static void trim(trimming *state, ir_function *function, ir_instr *instr, unsigned used)
{
    if (ir_has(instr, IR_OP_LANEWISE) || instr->op == OP_ddx || instr->op == OP_ddy) {
        for (uint32_t i = 0; i < instr->source_count; i++)
            instr->sources[i] = keep_lanes(instr->sources[i], used);
        narrow(state, instr, used);
    } else if (instr->op == OP_vec) {
        trim_vec(state, function, instr, used);
    } else if (ir_ops[instr->op].payload == IR_PAYLOAD_IO) {
        /* Only from the end, as a chip may want a load to start where its variable does. */
        narrow(state, instr, ir_lane_mask(highest_bit(used) + 1));
    }
}

static bool trim_function(ir_function *function, pass_args args)
{
    (void)args;
    trimming state = {
        .demand = find_demand(function),
        .kept = ARENA_ARRAY(&function->shader->ctx->scratch, uint8_t, function->id_count),
    };
    IR_FOR_EACH(instr, function) {
        if (instr->op == OP_if || instr->op == OP_loop) {
            trim_phis(&state, &instr->construct->head);
            trim_phis(&state, &instr->construct->exit);
        }
        for (uint32_t i = 0; state.changed && i < instr->source_count; i++) {
            unsigned kept = state.kept[instr->sources[i].def->id];
            if (kept != 0)
                instr->sources[i] = renumber_lanes(instr->sources[i], kept);
        }

        unsigned used = state.demand[instr->id];
        if (instr->lanes > 1 && used != 0 && used != ir_lane_mask(instr->lanes))
            trim(&state, function, instr, used);
    }
    ir_settle(function);
    return remove_undemanded(function, state.demand) || state.changed;
}

bool trim_lanes(ir_shader *shader, pass_args args)
{
    return for_each_function(shader, trim_function, args);
}
