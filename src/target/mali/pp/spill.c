/* Spilling. Any unit can read the stack through the load field, so a spilled temporary needs no
 * register where it is read, and only a brief one where it is written. One that merely holds a
 * varying, uniform or constant is not stored at all: it is fetched again for each reader. */
#include "target/mali/pp/schedule.h"

enum {
    MAX_STACK_SLOTS = 8192, /* a store of one lane has 16 bits for its address */
    STORE_COST = 30,
    READ_COST = 2,
    REFETCH_COST = 1,
    DEEPEST_COUNTED_LOOP = 4,
};

typedef struct temp_facts {
    pp_node writer; /* the last */
    uint32_t writes;
    uint32_t block;    /* of that writer */
    uint8_t written;   /* lanes */
    bool is_scattered; /* a lane is written twice, or in another block than the rest */
    bool is_victim;
    uint64_t reads; /* weighted by loop depth, as is the next */
    uint64_t stores;
    uint32_t gatherer; /* while its parts are being written: where they collect, plus 1 */
} temp_facts;

typedef struct spiller {
    pp_graph *graph;
    temp_facts *facts;
    uint32_t known_temps;
    bool gathers;
    pp_node_list nodes;
} spiller;

static void learn_node(temp_facts *facts, const pp_node *node, const pp_block *block)
{
    uint64_t weight = UINT64_C(1) << 2 * MIN(block->loop_depth, DEEPEST_COUNTED_LOOP);
    for (unsigned i = 0; i < node->source_count; i++) {
        if (node->sources[i].kind == SOURCE_TEMP)
            facts[node->sources[i].index].reads += weight;
    }
    if (!pp_writes_register(node))
        return;
    temp_facts *dest = &facts[node->dest];
    dest->is_scattered |=
        dest->writes > 0 && (dest->block != block->number || (dest->written & node->mask));
    dest->writer = *node;
    dest->writes++;
    dest->block = block->number;
    dest->written |= node->mask;
    dest->stores = dest->is_scattered ? dest->stores + weight : weight;
}

static spiller new_spiller(pp_graph *graph)
{
    spiller s = {.graph = graph, .known_temps = graph->temps.count};
    s.facts = ARENA_ARRAY(graph->memory, temp_facts, graph->temps.count);
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const pp_block *block = graph->blocks.items[i];
        for (uint32_t j = 0; j < block->nodes.count; j++)
            learn_node(s.facts, &block->nodes.items[j], block);
    }
    return s;
}

static bool can_refetch(const temp_facts *facts)
{
    const pp_node *writer = &facts->writer;
    if (facts->writes != 1)
        return false;
    if (writer->op == NODE_VARYING)
        return writer->source_count == 0;
    for (unsigned i = 0; i < writer->source_count; i++) {
        if (pp_names_temp(writer->sources[i]))
            return false;
    }
    return writer->op <= NODE_COS && writer->op != NODE_DDX && writer->op != NODE_DDY;
}

static uint32_t brief_temp(spiller *s, unsigned lanes, unsigned pinned)
{
    uint32_t temp = pp_new_temp(s->graph, lanes);
    s->graph->temps.items[temp].pinned = (uint8_t)(pinned & lanes);
    s->graph->temps.items[temp].resists_spilling = true;
    return temp;
}

static bool is_victim(const spiller *s, uint32_t temp)
{
    return temp < s->known_temps && s->facts[temp].is_victim;
}

static pp_source reload(spiller *s, pp_source source)
{
    const temp_facts *facts = &s->facts[source.index];
    if (facts->gatherer) {
        source.index = facts->gatherer - 1;
    } else if (can_refetch(facts)) {
        pp_node fetch = facts->writer;
        unsigned pinned = s->graph->temps.items[source.index].pinned;
        source.index = fetch.dest = brief_temp(s, source.reads, pinned);
        pp_reshape(&fetch, PP_IDENTITY_SWIZZLE, source.reads);
        pp_append(s->graph, &s->nodes, fetch);
    } else {
        source.kind = SOURCE_STACK;
    }
    return source;
}

/* A wide store fills its whole slot, so the holder first gets the lanes that are to stay. */
static void store(spiller *s, uint32_t victim, uint32_t holder, unsigned mask)
{
    if (!pp_is_one_lane(mask)) {
        unsigned others = s->facts[victim].written & ~mask;
        if (others)
            pp_append(s->graph, &s->nodes,
                      pp_move(holder, others, pp_whole_source(SOURCE_STACK, victim)));
        mask |= others;
    }
    pp_node node = pp_move(victim, mask, pp_whole_source(SOURCE_TEMP, holder));
    node.op = NODE_STORE;
    pp_append(s->graph, &s->nodes, node);
}

/* The parts of a vector collect in a register, so that one store does for them all. */
static void write_victim(spiller *s, pp_node node)
{
    uint32_t victim = node.dest;
    temp_facts *facts = &s->facts[victim];
    unsigned pinned = s->graph->temps.items[victim].pinned;
    bool gathers = s->gathers && !s->graph->temps.items[victim].is_gatherer;
    if (!gathers || facts->is_scattered || facts->writes == 1) {
        node.dest = brief_temp(s, node.mask, pinned);
        pp_append(s->graph, &s->nodes, node);
        store(s, victim, node.dest, node.mask);
        return;
    }

    if (!facts->gatherer) {
        facts->gatherer = pp_new_temp(s->graph, facts->written) + 1;
        s->graph->temps.items[facts->gatherer - 1].pinned = (uint8_t)pinned;
        s->graph->temps.items[facts->gatherer - 1].is_gatherer = true;
    }
    node.dest = facts->gatherer - 1;
    pp_append(s->graph, &s->nodes, node);
    if (node.mask == facts->writer.mask) {
        store(s, victim, node.dest, facts->written);
        facts->gatherer = 0;
    }
}

static void rewrite_node(spiller *s, pp_node node)
{
    node.reserve = 0;
    s->graph->loc = node.loc;
    bool writes_victim = pp_writes_register(&node) && is_victim(s, node.dest);
    if (writes_victim && can_refetch(&s->facts[node.dest]))
        return;
    for (unsigned i = 0; i < node.source_count; i++) {
        if (node.sources[i].kind == SOURCE_TEMP && is_victim(s, node.sources[i].index))
            node.sources[i] = reload(s, node.sources[i]);
    }
    if (writes_victim)
        write_victim(s, node);
    else
        pp_append(s->graph, &s->nodes, node);
}

static void give_slots(spiller *s)
{
    pp_graph *graph = s->graph;
    for (uint32_t temp = 0; temp < s->known_temps; temp++) {
        if (!s->facts[temp].is_victim || can_refetch(&s->facts[temp]))
            continue;
        graph->temps.items[temp].is_on_stack = true;
        graph->temps.items[temp].address = -(int32_t)++graph->stack_slots;
    }
    if (graph->stack_slots > MAX_STACK_SLOTS) {
        error_at(graph->ctx, graph->loc,
                 "fragment shader needs %u stack slots; Mali-400 can address %d",
                 (unsigned)graph->stack_slots, MAX_STACK_SLOTS);
        context_refuse(graph->ctx);
    }
}

static void rewrite(spiller *s)
{
    pp_graph *graph = s->graph;
    give_slots(s);
    pp_node outputs[OUTPUT_COUNT] = {0};
    for (unsigned i = 0; i < OUTPUT_COUNT; i++) {
        pp_lanes *output = &graph->outputs[i];
        if (output->mask == 0 || !is_victim(s, output->temp))
            continue;
        pp_source spilled = pp_whole_source(SOURCE_TEMP, output->temp);
        output->temp = brief_temp(s, output->mask, ALL_LANES);
        outputs[i] = pp_move(output->temp, output->mask, spilled);
    }

    uint32_t first_move = graph->temps.count;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        pp_block *block = graph->blocks.items[i];
        s->nodes = (pp_node_list){0};
        VEC_RESERVE(graph->memory, &s->nodes, block->nodes.count);
        for (uint32_t j = 0; j < block->nodes.count; j++)
            rewrite_node(s, block->nodes.items[j]);
        for (unsigned j = 0; j < OUTPUT_COUNT && pp_stops(graph, block); j++) {
            if (outputs[j].mask)
                rewrite_node(s, outputs[j]);
        }
        block->nodes = s->nodes;
    }
    for (uint32_t temp = first_move; temp < graph->temps.count; temp++)
        graph->temps.items[temp].resists_spilling = !graph->temps.items[temp].is_gatherer;
    pp_drop_dead_lanes(graph);
}

void pp_spill_all(pp_graph *graph)
{
    spiller s = new_spiller(graph);
    for (uint32_t temp = 0; temp < graph->temps.count; temp++)
        s.facts[temp].is_victim =
            s.facts[temp].writes > 0 && !graph->temps.items[temp].resists_spilling;
    rewrite(&s);
}

static void spill_chosen(spiller *s, const bool *is_chosen)
{
    for (uint32_t temp = 0; temp < s->known_temps; temp++)
        s->facts[temp].is_victim = is_chosen[temp];
    s->gathers = true;
    rewrite(s);
}

void pp_spill_some(pp_graph *graph, const pp_schedule *schedule, const pp_allocation *allocation)
{
    spiller s = new_spiller(graph);
    uint64_t *costs = ARENA_ARRAY(graph->memory, uint64_t, graph->temps.count);
    for (uint32_t temp = 0; temp < graph->temps.count; temp++) {
        const temp_facts *facts = &s.facts[temp];
        costs[temp] = can_refetch(facts) ? REFETCH_COST * facts->reads
                                         : READ_COST * facts->reads + STORE_COST * facts->stores;
    }
    spill_chosen(&s, pp_choose_victims(graph, schedule, allocation, costs));
}

void pp_spill_longest(pp_graph *graph)
{
    spiller s = new_spiller(graph);
    spill_chosen(&s, pp_choose_longest(graph));
}
