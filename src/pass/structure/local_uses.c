#include "pass/structure/local_uses.h"

typedef struct survey {
    local_use *uses;
    VEC(uint32_t) regions; /* the numbers of those that are open, by depth */
    uint32_t region_count;
    uint32_t outer_loop_depth; /* of the body of the outermost open loop, or 0 */
} survey;

static bool sets_whole_variable(const ir_instr *access)
{
    return access->op == OP_store && access->sources[0].def->op == OP_variable &&
           access->immediate == ir_lane_mask(access->sources[1].lanes);
}

static void note_access(survey *state, const ir_instr *access, local_use *use)
{
    const uint32_t *regions = state->regions.items;
    uint32_t depth = state->regions.count - 1;
    bool is_first = use->home_number == 0;
    if (!is_first && use->home_depth <= depth && regions[use->home_depth] == use->home_number)
        return;

    while (!is_first && regions[depth] > use->home_number)
        depth--;

    /* Unless each trip starts by setting it, a value may come round a loop. */
    if (state->outer_loop_depth > 0 && !(is_first && sets_whole_variable(access)))
        depth = MIN(depth, state->outer_loop_depth - 1);
    use->home_depth = depth;
    use->home_number = regions[depth];
}

static void follow_control(survey *state, arena *scratch, const ir_instr *marker)
{
    if (ir_ends_region(marker) && --state->regions.count == state->outer_loop_depth)
        state->outer_loop_depth = 0;
    if (marker->op == OP_loop && state->outer_loop_depth == 0)
        state->outer_loop_depth = state->regions.count;
    if (marker->op == OP_if || marker->op == OP_else || marker->op == OP_loop)
        VEC_PUSH(scratch, &state->regions, ++state->region_count);
}

static void note_indirect_uses(survey *state, const ir_instr *instr)
{
    for (uint32_t i = 0; i < instr->source_count; i++) {
        const ir_instr *def = instr->sources[i].def;
        if (def->kind == IR_REF && def->ref.variable)
            state->uses[def->ref.variable->id].is_indirect = true;
    }
}

local_use *find_local_uses(ir_function *function)
{
    arena *scratch = &function->shader->ctx->scratch;
    survey state = {.uses = ARENA_ARRAY(scratch, local_use, function->shader->variable_count)};
    VEC_PUSH(scratch, &state.regions, ++state.region_count);

    IR_FOR_EACH(instr, function) {
        if (instr->op == OP_load || instr->op == OP_store) {
            const ir_ref *ref = &instr->sources[0].def->ref;
            if (ref->mode == IR_MODE_LOCAL && ref->variable)
                note_access(&state, instr, &state.uses[ref->variable->id]);
        } else if (ir_has(instr, IR_OP_CONTROL)) {
            follow_control(&state, scratch, instr);
        } else if (!ir_has(instr, IR_OP_LANEWISE) &&
                   !(instr->op == OP_deref && ir_is_constant(instr->sources[1]))) {
            note_indirect_uses(&state, instr);
        }
    }
    return state.uses;
}
