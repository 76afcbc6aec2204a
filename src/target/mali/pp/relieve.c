/* What to do where an allocation has failed: have the scheduler leave more room there, or choose
 * temporaries to spill. */
#include "target/mali/pp/schedule.h"

enum {
    CROWDED = REGISTER_LANES - 2, /* above this demand, an instruction counts for more: */
    CROWDED_WEIGHT = 4,
    MOST_KEPT = 20,   /* temporaries, by the rough choice */
    RESERVE_STEP = 4, /* in lanes */
};

/* What is live from one instruction to the next. */
typedef struct crowd {
    uint32_t temps[REGISTER_LANES]; /* those that found a home */
    uint32_t count;
    int32_t demand; /* in lanes, with the homeless and without the victims */
    int32_t relief; /* what the victims have freed here, and the homeless have not taken */
    uint32_t last;  /* the last visit that counted it */
} crowd;

typedef struct chooser {
    pp_graph *graph;
    const uint64_t *costs; /* by temporary, as are the next two */
    bool *is_victim;
    uint32_t *worth; /* how crowded the instructions that it crosses are */
    const pp_allocation *allocation;
    crowd *crowds;
    VEC(uint32_t) crossed;
    uint32_t visit;
} chooser;

/* Lists the instructions from which a temporary lives on to the next. */
static void find_crossed(chooser *c, uint32_t temp)
{
    const pp_range *ranges = c->allocation->ranges.items;
    c->crossed.count = 0;
    c->visit++;
    for (uint32_t i = c->allocation->homes[temp].first_range; i != 0; i = ranges[i - 1].next) {
        const pp_range *range = &ranges[i - 1];
        for (uint32_t at = range->first; at < range->last + pp_outlasts(range); at++) {
            if (c->crowds[at].last != c->visit)
                VEC_PUSH(c->graph->memory, &c->crossed, at);
            c->crowds[at].last = c->visit;
        }
    }
}

/* In lanes. Three block as much as four, for anything but a scalar. */
static int32_t size_of(const chooser *c, uint32_t temp)
{
    unsigned lanes = pp_lane_count(c->allocation->homes[temp].lanes);
    return lanes == 3 ? 4 : (int32_t)lanes;
}

static chooser new_chooser(pp_graph *graph, const pp_schedule *schedule,
                           const pp_allocation *allocation)
{
    chooser c = {.graph = graph, .allocation = allocation};
    c.crowds = ARENA_ARRAY(graph->memory, crowd, schedule->bundles.count);
    for (uint32_t temp = 0; temp < graph->temps.count; temp++) {
        find_crossed(&c, temp);
        for (uint32_t i = 0; i < c.crossed.count; i++) {
            crowd *there = &c.crowds[c.crossed.items[i]];
            there->demand += size_of(&c, temp);
            if (allocation->homes[temp].is_placed && there->count < REGISTER_LANES)
                there->temps[there->count++] = temp;
        }
    }
    return c;
}

/* How much room it would make for each unit of cost; 0 if it cannot be spilled. */
static uint64_t merit(const chooser *c, uint32_t temp, int32_t wanted)
{
    if (c->is_victim[temp] || c->graph->temps.items[temp].resists_spilling)
        return 0;
    uint64_t room = (uint64_t)c->worth[temp] * (uint64_t)MIN(size_of(c, temp), wanted);
    return 1 + (room << 16) / (c->costs[temp] + 1);
}

static void add_relief(chooser *c, uint32_t temp, int32_t relief, int32_t demand)
{
    find_crossed(c, temp);
    for (uint32_t i = 0; i < c->crossed.count; i++) {
        c->crowds[c->crossed.items[i]].relief += relief;
        c->crowds[c->crossed.items[i]].demand += demand;
    }
}

static crowd *find_worst_crowd(chooser *c, uint32_t temp)
{
    const pp_allocation *a = c->allocation;
    crowd *worst = &c->crowds[a->ranges.items[a->homes[temp].first_range - 1].first];
    find_crossed(c, temp);
    for (uint32_t i = 0; i < c->crossed.count; i++) {
        if (c->crowds[c->crossed.items[i]].demand > worst->demand)
            worst = &c->crowds[c->crossed.items[i]];
    }
    return worst;
}

/* Frees as much as a homeless temporary takes, where the demand is highest. */
static void make_room(chooser *c, uint32_t homeless)
{
    const crowd *worst = find_worst_crowd(c, homeless);
    int32_t size = size_of(c, homeless);
    while (worst->relief < size) {
        uint32_t best = homeless;
        uint64_t best_merit = merit(c, homeless, size);
        for (uint32_t i = 0; i < worst->count; i++) {
            uint64_t own = merit(c, worst->temps[i], size);
            if (own > best_merit) {
                best = worst->temps[i];
                best_merit = own;
            }
        }
        if (best_merit == 0)
            return;
        c->is_victim[best] = true;
        add_relief(c, best, best == homeless ? 0 : size_of(c, best), -size_of(c, best));
        if (best == homeless)
            return;
    }
    add_relief(c, homeless, -size, 0);
}

const bool *pp_choose_victims(pp_graph *graph, const pp_schedule *schedule,
                              const pp_allocation *allocation, const uint64_t *costs)
{
    chooser c = new_chooser(graph, schedule, allocation);
    c.costs = costs;
    c.is_victim = ARENA_ARRAY(graph->memory, bool, graph->temps.count);
    c.worth = ARENA_ARRAY(graph->memory, uint32_t, graph->temps.count);
    for (uint32_t temp = 0; temp < graph->temps.count; temp++) {
        find_crossed(&c, temp);
        for (uint32_t i = 0; i < c.crossed.count; i++)
            c.worth[temp] += c.crowds[c.crossed.items[i]].demand > CROWDED ? CROWDED_WEIGHT : 1;
    }
    for (uint32_t i = 0; i < allocation->homeless.count; i++)
        make_room(&c, allocation->homeless.items[i]);
    return c.is_victim;
}

void pp_reserve_room(pp_graph *graph, const pp_schedule *schedule, const pp_allocation *allocation)
{
    chooser c = new_chooser(graph, schedule, allocation);
    uint32_t count = schedule->bundles.count;
    bool *is_tight = ARENA_ARRAY(graph->memory, bool, count + 2); /* with a margin at each end */
    for (uint32_t i = 0; i < allocation->homeless.count; i++) {
        const crowd *worst = find_worst_crowd(&c, allocation->homeless.items[i]);
        is_tight[worst - c.crowds + 1] = true;
        for (uint32_t j = 0; j < c.crossed.count; j++)
            is_tight[c.crossed.items[j] + 1] |=
                c.crowds[c.crossed.items[j]].demand >= worst->demand;
    }

    uint32_t done = UINT32_MAX;
    for (uint32_t at = 0; at < count; at++) {
        if (!is_tight[at] && !is_tight[at + 1] && !is_tight[at + 2])
            continue;
        const pp_bundle *bundle = schedule->bundles.items[at];
        uint32_t end = MIN(bundle->end_passed + 1, schedule->plain_order.count);
        for (uint32_t i = bundle->first_passed; i < MIN(end, done); i++)
            schedule->plain_order.items[i]->reserve += RESERVE_STEP;
        done = bundle->first_passed;
    }
}

/* By temporary: the number of the last node that names it, counted through all blocks. */
static uint32_t *find_last_mentions(const pp_graph *graph)
{
    uint32_t *last = ARENA_ARRAY(graph->memory, uint32_t, graph->temps.count);
    uint32_t position = 0;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const pp_node_list *nodes = &graph->blocks.items[i]->nodes;
        for (uint32_t k = 0; k < nodes->count; k++) {
            const pp_node *node = &nodes->items[k];
            position++;
            for (unsigned j = 0; j < node->source_count; j++) {
                if (node->sources[j].kind == SOURCE_TEMP)
                    last[node->sources[j].index] = position;
            }
        }
    }
    return last;
}

/* A linear scan with room for a few temporaries. */
typedef struct scan {
    const uint32_t *last_mentions;
    uint32_t active[MOST_KEPT + 1];
    uint32_t count;
} scan;

/* Returns the temporary that has to give way, or NO_TEMP. */
static uint32_t admit(scan *s, uint32_t temp, uint32_t position)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        if (s->last_mentions[s->active[i]] > position && s->active[i] != temp)
            s->active[kept++] = s->active[i];
    }
    s->active[kept] = temp;
    s->count = MIN(kept + 1, MOST_KEPT);
    if (kept < MOST_KEPT)
        return NO_TEMP;

    uint32_t *longest = s->active;
    for (uint32_t *other = s->active; other <= s->active + kept; other++) {
        if (s->last_mentions[*other] > s->last_mentions[*longest])
            longest = other;
    }
    uint32_t evicted = *longest;
    *longest = temp;
    return evicted;
}

const bool *pp_choose_longest(pp_graph *graph)
{
    bool *is_victim = ARENA_ARRAY(graph->memory, bool, graph->temps.count);
    scan s = {.last_mentions = find_last_mentions(graph)};
    uint32_t position = 0;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const pp_node_list *nodes = &graph->blocks.items[i]->nodes;
        for (uint32_t j = 0; j < nodes->count; j++) {
            const pp_node *node = &nodes->items[j];
            position++;
            if (!pp_writes_register(node) || is_victim[node->dest] ||
                graph->temps.items[node->dest].resists_spilling)
                continue;
            uint32_t evicted = admit(&s, node->dest, position);
            if (evicted != NO_TEMP)
                is_victim[evicted] = true;
        }
    }
    return is_victim;
}
