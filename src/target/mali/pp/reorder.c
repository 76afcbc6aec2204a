/* Moves computations to where they take fewer registers, for a shader that has too few.
 *
 * One sinks to its first use, past whole ifs and loops, if what it is made from is no larger than
 * its result. Then one rises within its block, if it is the last use of as much as it makes.
 * Nothing moves into an arm or a loop, or out of one. If much is still live, an order by demand is
 * tried too. */
#include "target/mali/pp/phases.h"

enum {
    LOOKAHEAD = 3,     /* how far back sources are followed, to see if they could sink too */
    SHORTEST_MOVE = 4, /* in instructions; the scheduler sees to shorter ones */
    CROWDED = REGISTER_LANES - 4,
    BEARABLE_EXCESS = 100,
    SHORTEST_CROWDED = 100, /* in instructions; a shorter function is quick to try */
};

/* An arm of an if, or the body of a loop. */
typedef struct arm {
    const struct arm *outer;
    ir_instr *begin; /* the marker that opens its construct */
} arm;

/* Instructions that move to one place form a group, in their old order, beside one that stays. They
 * all have the position of that anchor. */
typedef struct site {
    const arm *arm; /* null outside all constructs */
    uint32_t position;
    uint32_t last_use;
    uint32_t users;
    uint8_t used_lanes;
    ir_instr *anchor;    /* sinking: that of its first use; rising: that of its latest mention */
    ir_instr *group_end; /* of an anchor: the member furthest from it */
} site;

static site *survey(ir_function *function, arena *memory)
{
    site *sites = ARENA_ARRAY(memory, site, function->id_count + 1);
    const arm *inside = NULL;
    uint32_t position = 0;
    IR_FOR_EACH(instr, function) {
        sites[instr->id].arm = inside;
        sites[instr->id].position = ++position;
        for (uint32_t i = 0; i < instr->source_count; i++) {
            ir_value value = instr->sources[i];
            site *source = &sites[value.def->id];
            source->users += source->last_use != position;
            source->last_use = position;
            source->used_lanes |= (uint8_t)ir_def_mask(value, ALL_LANES);
        }
        if (instr->op == OP_if || instr->op == OP_loop)
            inside = arena_copy(memory, &(arm){inside, instr}, sizeof(arm));
        else if (instr->op == OP_end_if || instr->op == OP_end_loop)
            inside = inside->outer;
    }
    return sites;
}

/* The lanes of register that a source takes. A repeated source counts once. */
static unsigned lanes_held(const site *sites, const ir_instr *instr, uint32_t source)
{
    const ir_instr *def = instr->sources[source].def;
    for (uint32_t i = 0; i < source; i++) {
        if (instr->sources[i].def == def)
            return 0;
    }
    bool is_fetched = def->source_count == 0 && def->op != OP_phi;
    return is_fetched ? 0 : ir_lane_count(sites[def->id].used_lanes);
}

/* In lanes times instructions: what is kept for `instr` alone, if it moves that far down. */
static uint64_t cost_of_sinking(const site *sites, const ir_instr *instr, uint32_t from,
                                uint32_t to, unsigned lookahead)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        const ir_instr *def = instr->sources[i].def;
        const site *source = &sites[def->id];
        if (source->last_use >= to)
            continue;
        uint64_t cost = (uint64_t)lanes_held(sites, instr, i) * (to - MAX(from, source->last_use));
        if (cost > 0 && lookahead > 0 && source->users == 1 && ir_has(def, IR_OP_PURE) &&
            !ir_has(def, IR_OP_QUAD)) {
            uint64_t if_it_follows = cost_of_sinking(sites, def, from, to, lookahead - 1);
            cost = MIN(cost, if_it_follows);
        }
        total += cost;
    }
    return total;
}

/* A lookup or derivative stays ahead of the next discard or jump, where its quad may break up. */
static bool sink(site *sites, ir_instr *instr, uint32_t next_exit)
{
    site *own = &sites[instr->id];
    if (!own->anchor || !ir_has(instr, IR_OP_PURE))
        return false;
    site *anchor = &sites[own->anchor->id];
    uint32_t distance = anchor->position - own->position;
    if (distance < SHORTEST_MOVE || (ir_has(instr, IR_OP_QUAD) && anchor->position > next_exit) ||
        cost_of_sinking(sites, instr, own->position, anchor->position, LOOKAHEAD) >
            (uint64_t)ir_lane_count(own->used_lanes) * distance)
        return false;

    ir_move_before(anchor->group_end ? anchor->group_end : own->anchor, instr, instr);
    anchor->group_end = instr;
    own->position = anchor->position;
    return true;
}

static void note_use(site *sites, const ir_instr *def, ir_instr *anchor)
{
    site *source = &sites[def->id];
    source->last_use = MAX(source->last_use, sites[anchor->id].position);
    if (def->id == 0 || def->op == OP_phi)
        return;
    while (sites[anchor->id].arm != source->arm)
        anchor = sites[anchor->id].arm->begin;
    if (!source->anchor || sites[anchor->id].position < sites[source->anchor->id].position)
        source->anchor = anchor;
}

static void sink_all(ir_function *function, site *sites)
{
    uint32_t next_exit = UINT32_MAX;
    ir_instr *instr = function->end.previous;
    while (instr->op != OP_begin) {
        ir_instr *previous = instr->previous;
        if (instr->op == OP_discard || ir_has(instr, IR_OP_JUMPS))
            next_exit = sites[instr->id].position;
        ir_instr *anchor = sink(sites, instr, next_exit) ? sites[instr->id].anchor : instr;
        for (uint32_t i = 0; i < instr->source_count; i++)
            note_use(sites, instr->sources[i].def, anchor);
        instr = previous;
    }
}

static ir_instr *later_of(const site *sites, ir_instr *a, ir_instr *b)
{
    return b && sites[b->id].position > sites[a->id].position ? b : a;
}

/* Returns the anchor of the instruction, which may be itself. It rises no higher than `barrier`,
 * and stays below all other mentions of the sources that it frees. */
static ir_instr *rise(site *sites, ir_instr *instr, ir_instr *barrier, ir_instr *const *homes)
{
    site *own = &sites[instr->id];
    ir_instr *anchor = barrier;
    unsigned freed = 0;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        uint32_t id = instr->sources[i].def->id;
        anchor = later_of(sites, anchor, homes[id]);
        unsigned lanes = sites[id].last_use == own->position ? lanes_held(sites, instr, i) : 0;
        if (lanes > 0)
            anchor = later_of(sites, anchor, sites[id].anchor);
        freed += lanes;
    }
    site *top = &sites[anchor->id];
    if (freed < ir_lane_count(own->used_lanes) || own->position - top->position < SHORTEST_MOVE)
        return instr;
    ir_instr *following = (top->group_end ? top->group_end : anchor)->next;
    if (following != instr)
        ir_move_before(following, instr, instr);
    top->group_end = instr;
    return anchor;
}

static void raise_all(ir_function *function, site *sites, arena *memory)
{
    ir_instr **homes = ARENA_ARRAY(memory, ir_instr *, function->id_count + 1);
    ir_instr *barrier = function->begin.next;
    ir_instr *instr = barrier;
    while (instr->op != OP_end) {
        ir_instr *next = instr->next;
        if (ir_has(instr, IR_OP_CONTROL))
            barrier = instr;
        ir_instr *anchor = ir_has(instr, IR_OP_PURE) ? rise(sites, instr, barrier, homes) : instr;
        homes[instr->id] = anchor;
        for (uint32_t i = 0; i < instr->source_count; i++) {
            site *source = &sites[instr->sources[i].def->id];
            source->anchor = later_of(sites, anchor, source->anchor);
        }
        instr = next;
    }
}

/* In lanes times instructions: how far what is live exceeds the registers. Loops count as straight
 * code. */
static uint64_t measure_excess(ir_function *function, arena *memory)
{
    uint8_t *live = ARENA_ARRAY(memory, uint8_t, function->id_count + 1);
    uint32_t lanes = 0;
    uint64_t excess = 0;
    IR_FOR_EACH_REVERSE(instr, function) {
        const ir_join *join = ir_join_after(instr);
        for (uint32_t i = 0; join && i < join->phis.count; i++)
            lanes -= ir_lane_count(live[join->phis.items[i]->id]);
        lanes -= ir_lane_count(live[instr->id]);
        for (uint32_t i = 0; i < instr->source_count; i++) {
            ir_value value = instr->sources[i];
            if (pp_is_fetched(value.def))
                continue;
            uint8_t *read = &live[value.def->id];
            unsigned added = ir_def_mask(value, ALL_LANES) & ~(unsigned)*read;
            lanes += ir_lane_count(added);
            *read |= (uint8_t)added;
        }
        excess += lanes > CROWDED && !pp_is_fetched(instr) ? lanes - CROWDED : 0;
    }
    return excess;
}

bool pp_is_crowded(ir_function *function)
{
    return function->id_count >= SHORTEST_CROWDED &&
           measure_excess(function, &function->shader->ctx->scratch) >= BEARABLE_EXCESS;
}

/* The source's order tends to fill instructions better, so it stays unless the other is clearly
 * less crowded. */
bool pp_reorder(ir_shader *shader, pass_args args)
{
    (void)args;
    ir_function *function = shader->entry;
    arena *memory = &shader->ctx->scratch;
    sink_all(function, survey(function, memory));
    raise_all(function, survey(function, memory), memory);
    uint64_t excess = measure_excess(function, memory);
    if (excess < BEARABLE_EXCESS)
        return true;

    VEC(ir_instr *) order = {0};
    IR_FOR_EACH(instr, function)
        VEC_PUSH(memory, &order, instr);
    pp_order_by_demand(function, memory);
    if (measure_excess(function, memory) > excess - excess / 16) {
        for (uint32_t i = 0; i < order.count; i++)
            ir_move_before(&function->end, order.items[i], order.items[i]);
    }
    return true;
}
