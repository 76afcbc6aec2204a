/* Chooses what to spill, on one walk through the plain order. Wherever the registers overflow, the
 * temporary goes that frees most for what it costs. An evicted one may come back as a copy, which
 * lasts no longer than its block. */
#include "target/mali/pp/order.h"
#include "target/mali/pp/spill.h"

enum {
    STORE_COST = 30,
    READ_COST = 2,
    COPY_COST = 4,
    DEEPEST_COUNTED_LOOP = 4,
};

typedef struct resident {
    uint32_t temp;
    uint32_t used_at; /* the moment at which it cannot go */
    uint8_t lanes;
    bool is_copy;
    bool is_passing; /* it is only ever inside one instruction */
} resident;

/* Of a temporary, from the position in hand on. */
typedef struct outlook {
    uint32_t next_read;
    uint32_t seat; /* among the residents, plus 1 */
    int64_t cost;  /* of its reads and writes, were it on the stack */
} outlook;

typedef struct evictor {
    pp_spiller *spiller;
    outlook *outlooks;
    VEC(resident) residents;
    pp_pressure pressure;
    const pp_stretch *block;
    int64_t weight; /* how much that block counts */
    uint32_t position;
    uint32_t moment; /* two to a node: for its operands, and for its result */
    int32_t limit;   /* in lanes */
} evictor;

static int64_t weight_of(const pp_block *block)
{
    return INT64_C(1) << 2 * MIN(block->loop_depth, DEEPEST_COUNTED_LOOP);
}

static void count_costs(evictor *e, const pp_node *node, int64_t weight)
{
    for (unsigned i = 0; i < node->source_count; i++) {
        if (node->sources[i].kind == SOURCE_TEMP)
            e->outlooks[node->sources[i].index].cost += READ_COST * weight;
    }
    if (pp_writes_register(node))
        e->outlooks[node->dest].cost += STORE_COST * weight;
}

static resident *find_resident(const evictor *e, uint32_t temp)
{
    return e->outlooks[temp].seat ? &e->residents.items[e->outlooks[temp].seat - 1] : NULL;
}

static resident *add_resident(evictor *e, uint32_t temp)
{
    VEC_PUSH(e->spiller->graph->memory, &e->residents,
             (resident){.temp = temp,
                        .is_copy = pp_is_evicted(e->spiller, temp, e->position),
                        .used_at = NEVER});
    e->outlooks[temp].seat = e->residents.count;
    return &VEC_LAST(&e->residents);
}

static void set_lanes(evictor *e, resident *r, unsigned lanes)
{
    lanes = r->is_passing ? 0 : lanes;
    e->pressure = pp_add_pressure(e->pressure, pp_weigh_change(lanes, r->lanes));
    r->lanes = (uint8_t)lanes;
}

static void remove_resident(evictor *e, resident *r)
{
    set_lanes(e, r, 0);
    uint32_t temp = r->temp;
    e->outlooks[VEC_LAST(&e->residents).temp].seat = e->outlooks[temp].seat;
    *r = VEC_POP(&e->residents);
    e->outlooks[temp].seat = 0;
}

static uint64_t merit(const evictor *e, const resident *r, bool lacks_halves)
{
    const pp_usage *usage = &e->spiller->temps[r->temp];
    const outlook *ahead = &e->outlooks[r->temp];
    pp_pressure size = pp_weigh(r->lanes);
    uint64_t room = (uint64_t)(lacks_halves ? 2 * size.halves : size.lanes);
    if (r->used_at == e->moment || e->spiller->original.temps.items[r->temp].resists_spilling ||
        room == 0)
        return 0;

    bool returns = r->is_copy || usage->fetch;
    uint32_t until = returns ? MIN(ahead->next_read, usage->last_read) : usage->last_read;
    uint64_t span = until > e->position ? until - e->position : 1;
    int64_t cost = returns ? COPY_COST * e->weight : STORE_COST + ahead->cost;
    return 1 + (room * span << 16) / (uint64_t)cost;
}

/* What goes round a loop must be in the same place at both its ends. */
static void evict(evictor *e, uint32_t temp)
{
    pp_spiller *s = e->spiller;
    uint32_t position = e->position;
    if (e->block->loop_head != NEVER) {
        for (const pp_stretch *head = e->block; head >= s->blocks + e->block->loop_head; head--) {
            if (head->starts_loop && pp_live_lanes(&head->live_in, temp) != 0)
                position = head->start;
        }
    }
    s->temps[temp].evicted_at = MIN(s->temps[temp].evicted_at, position);
    s->steps[position].evicts = true;
}

static void make_room(evictor *e)
{
    while (e->pressure.lanes > e->limit || e->pressure.halves > e->limit / 2) {
        bool lacks_halves = e->pressure.halves > e->limit / 2;
        resident *best = NULL;
        uint64_t best_merit = 0;
        for (uint32_t i = 0; i < e->residents.count; i++) {
            uint64_t own = merit(e, &e->residents.items[i], lacks_halves);
            if (own > best_merit) {
                best = &e->residents.items[i];
                best_merit = own;
            }
        }
        if (!best)
            break;
        if (!best->is_copy)
            evict(e, best->temp);
        remove_resident(e, best);
    }
    e->moment++;
}

/* An instruction loads one row. That is any uniform, or else the operand next needed last. */
static uint32_t choose_loaded(const evictor *e, const pp_node *node, const pp_step *step)
{
    uint32_t chosen = NO_TEMP;
    uint32_t furthest = 0;
    for (unsigned i = 0; i < node->source_count; i++) {
        pp_source source = node->sources[i];
        if (pp_needs_load(source))
            return NO_TEMP;
        if (source.kind != SOURCE_TEMP || !pp_is_evicted(e->spiller, source.index, e->position) ||
            e->spiller->temps[source.index].fetch || find_resident(e, source.index) ||
            (pp_info(node)->registers & BIT(i)) || step->next_reads[i] < furthest)
            continue;
        chosen = source.index;
        furthest = step->next_reads[i];
    }
    return chosen;
}

static void bring_operands(evictor *e, const pp_node *node, pp_step *step)
{
    uint32_t loaded = choose_loaded(e, node, step);
    step->reads_copy = step->makes_copy = 0;
    for (unsigned i = 0; i < node->source_count; i++) {
        pp_source source = node->sources[i];
        if (source.kind != SOURCE_TEMP || source.index == loaded)
            continue;
        resident *r = find_resident(e, source.index);
        if (!r) {
            r = add_resident(e, source.index);
            step->makes_copy |= (uint8_t)BIT(i);
        }
        set_lanes(e, r, r->lanes | source.reads | (r->is_copy ? step->live[i] : 0U));
        r->used_at = e->moment;
        step->reads_copy |= r->is_copy ? (uint8_t)BIT(i) : 0;
    }
}

/* Whether the next node alone reads the result, and can take it from a field or a multiplier. */
static bool stays_inside_instruction(const evictor *e, const pp_node *node, const pp_step *step)
{
    if (e->position == e->block[1].start || step->next_reads[NODE_SOURCES] != e->position ||
        step->live[NODE_SOURCES] != node->mask || step->reserve > 0)
        return false;
    const pp_node *reader = node + 1;
    for (unsigned i = 0; i < reader->source_count; i++) {
        if (reader->sources[i].kind == SOURCE_TEMP && reader->sources[i].index == node->dest &&
            step[1].live[i] != 0)
            return false;
    }
    unsigned units = pp_info(reader)->units;
    if (node->op == NODE_SAMPLE)
        return (units & ARITHMETIC_UNITS) != 0;
    return (pp_info(node)->units & MULTIPLIERS) && (units & ADDERS);
}

static void release_operands(evictor *e, const pp_node *node, const pp_step *step)
{
    for (unsigned i = 0; i < node->source_count; i++) {
        if (node->sources[i].kind != SOURCE_TEMP)
            continue;
        e->outlooks[node->sources[i].index].next_read = step->next_reads[i];
        resident *r = find_resident(e, node->sources[i].index);
        if (r && step->live[i] == 0)
            remove_resident(e, r);
        else if (r)
            set_lanes(e, r, step->live[i]);
    }
}

/* The result of an evicted temporary needs a register until it is stored. */
static void hold_result(evictor *e, const pp_node *node, const pp_step *step)
{
    const pp_usage *usage = &e->spiller->temps[node->dest];
    bool is_brief = usage->evicted_at < e->position;
    if (is_brief && usage->fetch)
        return;
    resident *result = find_resident(e, node->dest);
    result = result ? result : add_resident(e, node->dest);
    result->used_at = e->moment;
    e->outlooks[node->dest].next_read = step->next_reads[NODE_SOURCES];
    result->is_passing = !is_brief && stays_inside_instruction(e, node, step);
    bool stores_one_lane = is_brief && pp_is_one_lane(node->mask);
    set_lanes(e, result, stores_one_lane ? node->mask : step->live[NODE_SOURCES]);
    make_room(e);
    if (pp_is_evicted(e->spiller, node->dest, e->position))
        remove_resident(e, find_resident(e, node->dest));
}

/* Those that an earlier round has evicted from here on. */
static void drop_evicted(evictor *e)
{
    for (uint32_t i = e->residents.count; i-- > 0;) {
        resident *r = &e->residents.items[i];
        if (!r->is_copy && pp_is_evicted(e->spiller, r->temp, e->position))
            remove_resident(e, r);
    }
}

static void visit(evictor *e, const pp_node *node, pp_step *step)
{
    bring_operands(e, node, step);
    make_room(e);
    count_costs(e, node, -e->weight);
    release_operands(e, node, step);
    e->position++;
    if (step[1].evicts)
        drop_evicted(e);
    if (pp_writes_register(node))
        hold_result(e, node, step);
}

void pp_evict(pp_spiller *spiller, int32_t grace)
{
    const pp_graph *graph = &spiller->original;
    evictor e = {.spiller = spiller};
    e.outlooks = ARENA_ARRAY(graph->memory, outlook, graph->temps.count);
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const pp_node_list *nodes = &spiller->blocks[i].nodes;
        for (uint32_t k = 0; k < nodes->count; k++)
            count_costs(&e, &nodes->items[k], weight_of(graph->blocks.items[i]));
    }

    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        e.block = &spiller->blocks[i];
        e.weight = weight_of(graph->blocks.items[i]);
        while (e.residents.count > 0)
            remove_resident(&e, &VEC_LAST(&e.residents));
        for (uint32_t k = 0; k < e.block->live_in.count; k++) {
            pp_lanes live = e.block->live_in.items[k];
            if (!pp_is_evicted(spiller, live.temp, e.position))
                set_lanes(&e, add_resident(&e, live.temp), live.mask);
        }
        for (uint32_t k = 0; k < e.block->nodes.count; k++) {
            pp_step *step = &spiller->steps[e.position];
            e.limit = REGISTER_LANES - MAX(step->reserve - grace, 0);
            visit(&e, &e.block->nodes.items[k], step);
        }
    }
}

void pp_evict_all(pp_spiller *spiller)
{
    const pp_graph *graph = &spiller->original;
    for (uint32_t temp = 0; temp < graph->temps.count; temp++) {
        if (!graph->temps.items[temp].resists_spilling)
            spiller->temps[temp].evicted_at = 0;
    }
    for (uint32_t i = 0; i < spiller->blocks[graph->blocks.count].start; i++)
        spiller->steps[i].reads_copy = spiller->steps[i].makes_copy = spiller->steps[i].reserve = 0;
}
