/* List scheduling, block by block. Each cycle takes the most urgent operations that fit, keeps
 * alive the results that are about to be lost, and then adds stores. */
#include "target/mali/gp/scheduler.h"

enum {
    MAX_FAILURES = 12, /* nodes that one cycle tries in vain, which bounds its cost */
    MAX_IDLE_CYCLES = 16,
};

/* Ready nodes wait by what they need, so that a cycle skips those whose units are taken. */
typedef enum queue {
    FOR_ADDER,
    FOR_MULTIPLIER,
    FOR_OTHER_UNIT,
    FOR_STORE,
    QUEUE_COUNT
} queue;

typedef struct list_scheduler {
    gp_scheduler s;
    gp_strategy strategy;
    uint32_t *scratch; /* a word for each node */
    uint32_t live;     /* values that are made and still needed */

    /* Of the block in hand. Nodes are known by rank, their place in `ordered`. */
    gp_id *ordered;
    uint32_t count;
    uint32_t remaining;
    uint32_t oldest;       /* no operation before it is still to be placed */
    uint32_t *first_users; /* where the users of each begin in `users` */
    gp_id *users;
    uint64_t (*ready)[QUEUE_COUNT];
    uint32_t first_word; /* of `ready`: those before it are done with */
    uint32_t end_word;
} list_scheduler;

static queue queue_of(const gp_node *node)
{
    if (gp_takes_adder(node))
        return FOR_ADDER;
    if (node->op >= NODE_MUL && node->op <= NODE_LOG2 && node->op != NODE_EXP2)
        return FOR_MULTIPLIER;
    return gp_is_store(node) ? FOR_STORE : FOR_OTHER_UNIT;
}

static void announce(list_scheduler *list, gp_id id);

static void make_ready(list_scheduler *list, gp_id id)
{
    const gp_node *node = &list->s.nodes[id];
    gp_placement *place = &list->s.placements[id];
    if (node->op == NODE_INDEXED) {
        unsigned address = list->s.placements[node->sources[0]].row;
        place->home = HOME_MEMORY;
        place->row = (uint16_t)(LOAD_MEMORY | address << LOAD_ADDRESS_SHIFT | node->place / 4);
        place->lane = node->place % 4;
        place->home_from = place->time = place->earliest;
        announce(list, id);
        return;
    }
    list->ready[place->rank / 64][queue_of(node)] |= UINT64_C(1) << place->rank % 64;
    list->first_word = MIN(list->first_word, place->rank / 64);
    list->end_word = MAX(list->end_word, place->rank / 64 + 1);
}

/* Tells the users of a node that it has its time. A store shares the cycle of its source. */
static void announce(list_scheduler *list, gp_id id)
{
    gp_placement *place = &list->s.placements[id];
    int32_t usable = place->time + gp_node_infos[list->s.nodes[id].op].latency;
    place->is_placed = true;
    list->remaining--;
    list->live += place->uses_left > 0;
    for (uint32_t i = list->first_users[place->rank]; i < list->first_users[place->rank + 1]; i++) {
        gp_id user = list->users[i];
        gp_placement *waiter = &list->s.placements[user];
        waiter->earliest = MAX(waiter->earliest, usable - gp_is_store(&list->s.nodes[user]));
        if (--waiter->waiting == 0)
            make_ready(list, user);
    }
}

static void use_up(list_scheduler *list, gp_id id)
{
    gp_scheduler *s = &list->s;
    gp_placement *place = &s->placements[id];
    if (--place->uses_left > 0)
        return;
    const gp_node *node = &s->nodes[id];
    list->live -= !gp_is_leaf(node);
    s->claims[s->now].units &= (uint8_t)~place->spare_relay;
    if (place->owns_register)
        gp_release_register(s, id);
    if (node->op == NODE_INDEXED)
        use_up(list, node->sources[0]);
    else if (node->op == NODE_ADDRESS)
        s->address_free_from[place->row] = s->now + 2;
}

static void commit(list_scheduler *list, gp_id id, queue from)
{
    const gp_node *node = &list->s.nodes[id];
    gp_placement *place = &list->s.placements[id];
    list->ready[place->rank / 64][from] &= ~(UINT64_C(1) << place->rank % 64);
    place->time = list->s.now;
    for (unsigned i = 0; i < node->source_count; i++)
        use_up(list, node->sources[i]);
    announce(list, id);
}

/* Whether a node may start though many values wait: it ends one, or nothing comes before it. */
static bool is_thrifty(list_scheduler *list, gp_id id)
{
    const gp_scheduler *s = &list->s;
    const gp_node *node = &s->nodes[id];
    for (unsigned i = 0; i < node->source_count; i++) {
        gp_id source = node->sources[i];
        unsigned uses = node->sources[0] == node->sources[1] && i < 2 ? 2 : 1;
        if (!gp_is_leaf(&s->nodes[source]) && s->placements[source].uses_left == uses)
            return true;
    }
    while (s->placements[list->ordered[list->oldest]].is_placed ||
           gp_is_store(&s->nodes[list->ordered[list->oldest]]))
        list->oldest++;
    return list->ordered[list->oldest] == id;
}

/* An operation on two rows of memory can never load both. One is moved now, for the next cycles. */
static void prefetch(gp_scheduler *s, const gp_node *node)
{
    gp_id waiting[GP_MAX_SOURCES];
    unsigned count = 0;
    for (unsigned i = 0; i < node->source_count; i++) {
        gp_id source = node->sources[i];
        if (s->placements[source].home >= HOME_MEMORY &&
            gp_forward(s, source, s->now + 1, true) == GP_NONE)
            waiting[count++] = source;
    }
    if (count < 2 || s->placements[waiting[0]].row == s->placements[waiting[1]].row)
        return;
    if (gp_move(s, waiting[0], s->now, PASS_UNIT) == GP_UNIT_NONE)
        gp_move(s, waiting[1], s->now, PASS_UNIT);
}

static uint64_t candidates(const list_scheduler *list, uint32_t word)
{
    unsigned free_units = ~(unsigned)list->s.claims[list->s.now].units;
    const uint64_t *ready = list->ready[word];
    return (free_units & ADDERS ? ready[FOR_ADDER] : 0) |
           (free_units & MULTIPLIERS ? ready[FOR_MULTIPLIER] : 0) | ready[FOR_OTHER_UNIT];
}

static void place_operations(list_scheduler *list)
{
    gp_scheduler *s = &list->s;
    unsigned failures = 0;
    for (uint32_t word = list->first_word; word < list->end_word; word++) {
        for (uint64_t ranks = candidates(list, word); ranks; ranks &= ranks - 1) {
            gp_id id = list->ordered[word * 64 + lowest_bit(ranks)];
            if (s->placements[id].earliest > s->now)
                continue;
            if (list->live >= list->strategy.live_limit && !is_thrifty(list, id))
                continue;
            if (gp_place_operation(s, id)) {
                commit(list, id, queue_of(&s->nodes[id]));
                ranks &= candidates(list, word) | (ranks & -ranks);
            } else if (++failures == MAX_FAILURES) {
                return;
            } else {
                prefetch(s, &s->nodes[id]);
            }
        }
    }
}

static void place_stores(list_scheduler *list)
{
    unsigned failures = 0;
    for (uint32_t word = list->first_word; word < list->end_word; word++) {
        for (uint64_t ranks = list->ready[word][FOR_STORE]; ranks; ranks &= ranks - 1) {
            gp_id id = list->ordered[word * 64 + lowest_bit(ranks)];
            const gp_node *node = &list->s.nodes[id];
            bool is_in_flight =
                list->s.placements[node->sources[0]].last_copy >= list->s.now - FORWARDING;
            if (list->s.placements[id].earliest > list->s.now ||
                (failures >= MAX_FAILURES && !is_in_flight))
                continue;
            if (gp_place_store(&list->s, id))
                commit(list, id, FOR_STORE);
            else
                failures++;
        }
    }
}

/* The units of a cycle whose results are needed, and can be read now for the last time. */
static unsigned find_expiring(const gp_scheduler *s, int32_t time, unsigned units)
{
    unsigned expiring = 0;
    for (units &= time < s->block_start ? 0 : s->claims[time].units; units; units &= units - 1) {
        gp_id value = s->cycles[time].work[lowest_bit(units)].result;
        const gp_placement *place = &s->placements[value];
        if (place->uses_left > 0 && place->home == HOME_NONE &&
            (place->last_copy == time || gp_forward(s, value, s->now + 1, true) == GP_NONE))
            expiring |= units & -units;
    }
    return expiring;
}

/* Stores a result, so that it can be fetched from the next cycle on, or else relays it. */
static bool rescue(gp_scheduler *s, int32_t time, gp_unit unit)
{
    gp_id value = s->cycles[time].work[unit].result;
    bool is_storable = unit != GP_UNIT_MUL0 || s->claims[time].mul_op != GP_COMPLEX1;
    if (s->placements[value].home != HOME_NONE || (is_storable && gp_store_result(s, time, unit)))
        return true;
    if (gp_move(s, value, s->now - 1, ALL_UNITS & ~COMPLEX_UNIT) != GP_UNIT_NONE)
        return true;

    gp_unit relay = gp_move(s, value, s->now, PASS_UNIT);
    if (relay == GP_UNIT_NONE)
        relay = gp_move(s, value, s->now, ALL_UNITS);
    s->placements[value].spare_relay = (uint8_t)BIT(relay);
    return relay != GP_UNIT_NONE;
}

static bool rescue_all(gp_scheduler *s, int32_t time, unsigned units)
{
    if (!(units & s->claims[time].units))
        return true;
    for (units = find_expiring(s, time, units); units; units &= units - 1) {
        if (!rescue(s, time, (gp_unit)lowest_bit(units)))
            return false;
    }
    return true;
}

static void forget_spare_relays(gp_scheduler *s)
{
    for (unsigned units = s->claims[s->now].units; units; units &= units - 1)
        s->placements[s->cycles[s->now].work[lowest_bit(units)].result].spare_relay = 0;
}

/* Results that can surely be stored wait to see if this cycle uses them up. The others are rescued
 * first, while units are free, and a relay that turns out to be needless is given back. */
static bool fill_cycle(list_scheduler *list)
{
    gp_scheduler *s = &list->s;
    int32_t old = s->now - FORWARDING;
    unsigned expiring = find_expiring(s, old, ALL_UNITS & ~COMPLEX_UNIT);
    unsigned urgent = s->claims[old].mul_op == GP_COMPLEX1 ? expiring & MULTIPLIERS : 0;
    if (expiring != urgent && !gp_can_store(s, old, count_bits(expiring & ~urgent)))
        urgent = expiring;
    if (!rescue_all(s, s->now - 1, COMPLEX_UNIT) || !rescue_all(s, old, urgent))
        return false;

    place_operations(list);
    if (!rescue_all(s, old, expiring & ~urgent))
        return false;
    place_stores(list);
    forget_spare_relays(s);
    return true;
}

static void reserve_cycles(gp_scheduler *s, uint32_t capacity)
{
    size_t total = REACH_BEHIND + (size_t)capacity + REACH_AHEAD;
    gp_claims *claims = ARENA_ARRAY(s->graph->memory, gp_claims, total) + REACH_BEHIND;
    gp_cycle *cycles = ARENA_ARRAY(s->graph->memory, gp_cycle, total) + REACH_BEHIND;
    if (s->capacity > 0) {
        memcpy(claims, s->claims, (s->capacity + REACH_AHEAD) * sizeof *claims);
        memcpy(cycles, s->cycles, (s->capacity + REACH_AHEAD) * sizeof *cycles);
    }
    s->claims = claims;
    s->cycles = cycles;
    s->capacity = capacity;
}

static void advance(gp_scheduler *s)
{
    s->now++;
    s->free_registers |= s->released_registers[s->now % RELEASE_DELAY];
    s->released_registers[s->now % RELEASE_DELAY] = 0;
    if ((uint32_t)s->now == s->capacity)
        reserve_cycles(s, 2 * s->capacity);
}

static void link_users(list_scheduler *list)
{
    gp_scheduler *s = &list->s;
    uint32_t *first = list->first_users;
    uint32_t total = 0;
    for (uint32_t rank = 0; rank < list->count; rank++) {
        gp_placement *place = &s->placements[list->ordered[rank]];
        place->rank = rank;
        first[rank] = total += place->uses_left;
    }
    first[list->count] = total;

    for (uint32_t rank = list->count; rank-- > 0;) {
        gp_id id = list->ordered[rank];
        const gp_node *node = &s->nodes[id];
        for (unsigned i = 0; i < node->source_count; i++) {
            if (!gp_is_leaf(&s->nodes[node->sources[i]])) {
                list->users[--first[s->placements[node->sources[i]].rank]] = id;
                s->placements[id].waiting++;
            }
        }
        if (s->placements[id].waiting == 0)
            make_ready(list, id);
    }
}

static void count_uses(gp_scheduler *s, gp_id id)
{
    for (unsigned i = 0; i < s->nodes[id].source_count; i++)
        s->placements[s->nodes[id].sources[i]].uses_left++;
}

static void begin_block(list_scheduler *list, const gp_block *block)
{
    gp_scheduler *s = &list->s;
    s->block_start = s->now;
    s->block_loads_from = s->saves_done_from;
    list->count = list->remaining = block->node_count;
    list->oldest = list->end_word = 0;
    list->first_word = UINT32_MAX;
    gp_order_nodes(s->graph, block, list->strategy.order, list->scratch, list->ordered);
    for (uint32_t i = 0; i < block->node_count; i++)
        count_uses(s, block->nodes[i]);
    link_users(list);
    if (block->branch)
        count_uses(s, block->branch);
}

/* Variables that this block is the last to need free their registers, now or at their last use. */
static void end_variables(gp_scheduler *s, const gp_id *next_to_end, gp_id first)
{
    for (gp_id id = first; id; id = next_to_end[s->nodes[id].place]) {
        s->placements[id].owns_register = true;
        if (s->placements[id].uses_left == 0)
            gp_release_register(s, id);
    }
}

static void skip_empty_words(list_scheduler *list)
{
    for (; list->first_word < list->end_word; list->first_word++) {
        const uint64_t *ready = list->ready[list->first_word];
        if (ready[FOR_ADDER] | ready[FOR_MULTIPLIER] | ready[FOR_OTHER_UNIT] | ready[FOR_STORE])
            break;
    }
}

static bool schedule_block(list_scheduler *list, const gp_block *block)
{
    gp_scheduler *s = &list->s;
    bool awaits_branch = block->branch != 0;
    for (unsigned idle = 0; list->remaining > 0 || awaits_branch; idle++) {
        uint32_t before = list->remaining;
        if (idle == MAX_IDLE_CYCLES || !fill_cycle(list))
            return false;
        if (list->remaining < before)
            idle = 0;
        skip_empty_words(list);
        if (list->remaining == 0 && awaits_branch && gp_place_operation(s, block->branch)) {
            s->placements[block->branch].time = s->now;
            use_up(list, s->nodes[block->branch].sources[0]);
            awaits_branch = false;
        }
        if (list->remaining > 0 || awaits_branch || s->claims[s->now].units)
            advance(s);
    }
    return true;
}

static gp_placement *start_placements(const gp_graph *graph)
{
    gp_placement *placements =
        arena_alloc(graph->memory, array_bytes(graph->nodes.count, sizeof *placements));
    for (gp_id id = 0; id < graph->nodes.count; id++) {
        const gp_node *node = &graph->nodes.items[id];
        gp_placement *place = &placements[id];
        *place = (gp_placement){.last_copy = INT32_MIN, .last_fetch = -1, .lane = node->place % 4};
        if (node->op == NODE_CONSTANT) {
            place->home = HOME_CONSTANT;
            place->row = LOAD_CONSTANTS;
        } else if (node->op == NODE_UNIFORM) {
            place->home = HOME_MEMORY;
            place->row = (uint16_t)(LOAD_MEMORY + node->place / 4);
        } else if (node->op == NODE_ATTRIBUTE) {
            place->home = HOME_PORT;
            place->row = (uint16_t)(ROW_ATTRIBUTE + node->place / 4);
        }
    }
    return placements;
}

static list_scheduler start_scheduler(const gp_graph *graph, gp_strategy strategy)
{
    arena *memory = graph->memory;
    uint32_t count = graph->nodes.count;
    list_scheduler list = {
        .s = {.graph = graph, .nodes = graph->nodes.items, .free_registers = UINT64_MAX},
        .strategy = strategy,
    };
    list.s.placements = start_placements(graph);
    list.scratch = ARENA_ARRAY(memory, uint32_t, count);
    list.ordered = arena_alloc(memory, array_bytes(count, sizeof(gp_id)));
    list.first_users = arena_alloc(memory, array_bytes(count, sizeof(uint32_t)));
    list.users = arena_alloc(memory, array_bytes(count, GP_MAX_SOURCES * sizeof(gp_id)));
    list.ready = arena_alloc_zeroed(memory, count / 64 + 1, sizeof *list.ready);
    reserve_cycles(&list.s, count / 4 + 8);
    return list;
}

static source_loc find_failure(const list_scheduler *list, const gp_block *block)
{
    for (uint32_t i = 0; i < block->node_count; i++) {
        if (!list->s.placements[block->nodes[i]].is_placed)
            return list->s.nodes[block->nodes[i]].loc;
    }
    return list->s.nodes[block->branch].loc;
}

bool gp_schedule_graph(const gp_graph *graph, gp_strategy strategy, gp_schedule *schedule)
{
    gp_id *first_to_end = ARENA_ARRAY(graph->memory, gp_id, graph->blocks.count);
    gp_id *next_to_end = ARENA_ARRAY(graph->memory, gp_id, graph->variables.count);
    for (uint32_t i = 0; i < graph->variables.count; i++) {
        const gp_variable *variable = &graph->variables.items[i];
        if (graph->nodes.items[variable->node].use_count > 0) {
            next_to_end[i] = first_to_end[variable->last_block];
            first_to_end[variable->last_block] = variable->node;
        }
    }

    list_scheduler list = start_scheduler(graph, strategy);
    uint32_t *starts = ARENA_ARRAY(graph->memory, uint32_t, graph->blocks.count + 1);
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const gp_block *block = &graph->blocks.items[i];
        begin_block(&list, block);
        end_variables(&list.s, next_to_end, first_to_end[i]);
        if (!schedule_block(&list, block)) {
            schedule->failure = find_failure(&list, block);
            return false;
        }
        starts[i + 1] = (uint32_t)list.s.now;
    }
    *schedule = (gp_schedule){.claims = list.s.claims,
                              .cycles = list.s.cycles,
                              .length = (uint32_t)list.s.now,
                              .block_starts = starts,
                              .placements = list.s.placements};
    return true;
}
