/* Rewrites the graph for its evictions. What a temporary holds when it is evicted is stored as soon
 * as it is complete, and each later result passes through a brief register to the stack. One that
 * merely holds a varying, or comes straight from uniforms, is not stored: it is fetched again. */
#include "target/mali/pp/spill.h"

enum {
    MAX_STACK_SLOTS = 8192 /* a store of one lane has 16 bits for its address */
};

typedef struct victim {
    uint32_t home; /* the temporary on the stack, plus 1 */
    uint32_t copy;

    /* Of its writes before the eviction. */
    uint32_t first_block;
    uint32_t last_block;
    uint8_t unstored; /* lanes, so far in this block */

    uint8_t written;    /* lanes, anywhere */
    uint8_t late_reads; /* lanes, from the eviction on */
} victim;

typedef struct rewriter {
    const pp_spiller *spiller;
    pp_graph *graph;
    victim *victims; /* by temporary */
    pp_node_list nodes;
    uint32_t block;
    uint32_t position;
} rewriter;

static inline void append(rewriter *r, pp_node node)
{
    pp_append(r->graph, &r->nodes, &node);
}

static void learn_node(rewriter *r, const pp_node *node)
{
    for (unsigned i = 0; i < node->source_count; i++) {
        pp_source source = node->sources[i];
        if (source.kind == SOURCE_TEMP && pp_is_evicted(r->spiller, source.index, r->position))
            r->victims[source.index].late_reads |= source.reads;
    }
    if (!pp_writes_register(node))
        return;
    victim *v = &r->victims[node->dest];
    if (!pp_is_evicted(r->spiller, node->dest, r->position)) {
        v->first_block = v->written ? v->first_block : r->block;
        v->last_block = r->block;
    }
    v->written |= node->mask;
}

static void learn(rewriter *r)
{
    for (r->block = 0; r->block < r->graph->blocks.count; r->block++) {
        const pp_node_list *nodes = &r->spiller->blocks[r->block].nodes;
        for (uint32_t k = 0; k < nodes->count; k++, r->position++)
            learn_node(r, &nodes->items[k]);
    }
    for (unsigned i = 0; i < OUTPUT_COUNT; i++) {
        pp_lanes output = r->graph->outputs[i];
        if (output.mask && pp_is_evicted(r->spiller, output.temp, r->position))
            r->victims[output.temp].late_reads |= output.mask;
    }
    r->position = 0;
}

static uint32_t home_of(rewriter *r, uint32_t temp)
{
    pp_graph *graph = r->graph;
    if (!r->victims[temp].home) {
        if (graph->stack_slots >= MAX_STACK_SLOTS) {
            error_at(graph->ctx, graph->loc,
                     "fragment shader needs more than the %d stack slots that Mali-400 can address",
                     MAX_STACK_SLOTS);
            context_refuse(graph->ctx);
        }
        r->victims[temp].home = pp_new_temp(graph, ALL_LANES) + 1;
        VEC_LAST(&graph->temps).is_on_stack = true;
        VEC_LAST(&graph->temps).address = -(int32_t)++graph->stack_slots;
    }
    return r->victims[temp].home - 1;
}

/* A new temporary for some lanes of another. */
static uint32_t stand_in(rewriter *r, uint32_t temp, unsigned lanes)
{
    unsigned pinned = r->spiller->original.temps.items[temp].pinned & lanes;
    uint32_t added = pp_new_temp(r->graph, lanes);
    r->graph->temps.items[added].pinned = (uint8_t)pinned;
    return added;
}

/* All lanes are copied; liveness drops those that nothing reads. */
static uint32_t make_copy(rewriter *r, pp_source source)
{
    const pp_node *fetch = r->spiller->temps[source.index].fetch;
    pp_node node;
    if (fetch) {
        node = *fetch;
        node.dest = stand_in(r, source.index, node.mask);
    } else {
        unsigned lanes = r->victims[source.index].written | source.reads;
        uint32_t home = home_of(r, source.index);
        node = pp_move(pp_new_temp(r->graph, lanes), lanes, pp_whole_source(SOURCE_STACK, home));
    }
    append(r, node);
    return node.dest;
}

static void reload(rewriter *r, pp_source *source, bool reads_copy, bool makes_copy)
{
    victim *v = &r->victims[source->index];
    if (!reads_copy && !r->spiller->temps[source->index].fetch) {
        source->kind = SOURCE_STACK;
        source->index = home_of(r, source->index);
        return;
    }
    if (makes_copy || !reads_copy)
        v->copy = make_copy(r, *source);
    source->index = v->copy;
}

static void store(rewriter *r, uint32_t temp, uint32_t holder, unsigned mask)
{
    if (mask == 0)
        return;
    pp_node node = pp_move(home_of(r, temp), mask, pp_whole_source(SOURCE_TEMP, holder));
    node.op = NODE_STORE;
    append(r, node);
}

/* Where several blocks write a temporary, one store does for all if every path passes it. */
static uint32_t sole_storing_block(const rewriter *r, uint32_t temp)
{
    const victim *v = &r->victims[temp];
    const pp_stretch *blocks = r->spiller->blocks;
    uint32_t sure = blocks[v->last_block].next_sure;
    bool is_in_time = sure != NEVER && blocks[sure].start <= r->spiller->temps[temp].evicted_at;
    return v->first_block != v->last_block && is_in_time ? sure : NEVER;
}

static bool needs_storing(const rewriter *r, uint32_t temp)
{
    return r->victims[temp].late_reads && !r->spiller->temps[temp].fetch;
}

/* A wide store fills its whole slot, so it takes the lanes that are to stay too. */
static void write_early(rewriter *r, const pp_node *node, const pp_step *step)
{
    victim *v = &r->victims[node->dest];
    uint32_t sole = sole_storing_block(r, node->dest);
    uint32_t end =
        MIN(r->spiller->blocks[r->block + 1].start, r->spiller->temps[node->dest].evicted_at);
    v->unstored |= node->mask;
    if (step->next_write < end)
        return;
    unsigned wanted = step->live[NODE_SOURCES] & v->late_reads;
    unsigned fresh = v->unstored & wanted;
    v->unstored = 0;
    if (sole == NEVER)
        store(r, node->dest, node->dest, pp_is_one_lane(fresh) ? fresh : wanted);
    else if (sole == r->block)
        store(r, node->dest, node->dest, wanted);
}

static void write_late(rewriter *r, pp_node node, const pp_step *step)
{
    uint32_t temp = node.dest;
    unsigned others = pp_is_one_lane(node.mask) ? 0 : step->live[NODE_SOURCES] & ~node.mask;
    node.dest = stand_in(r, temp, node.mask);
    append(r, node);
    if (others)
        append(r, pp_move(node.dest, others, pp_whole_source(SOURCE_STACK, home_of(r, temp))));
    store(r, temp, node.dest, node.mask | others);
}

static void rewrite_node(rewriter *r, pp_node node, const pp_step *step)
{
    r->graph->loc = node.loc;
    bool writes = pp_writes_register(&node);
    bool writes_late = writes && pp_is_evicted(r->spiller, node.dest, r->position);
    if (writes_late && r->spiller->temps[node.dest].fetch)
        return;
    for (unsigned i = 0; i < node.source_count; i++) {
        if (node.sources[i].kind == SOURCE_TEMP &&
            pp_is_evicted(r->spiller, node.sources[i].index, r->position))
            reload(r, &node.sources[i], step->reads_copy & BIT(i), step->makes_copy & BIT(i));
    }
    if (writes_late) {
        write_late(r, node, step);
        return;
    }
    append(r, node);
    if (writes && needs_storing(r, node.dest))
        write_early(r, &node, step);
}

static void store_on_entry(rewriter *r, const pp_live_set *live_in)
{
    for (uint32_t i = 0; i < live_in->count; i++) {
        uint32_t temp = live_in->items[i].temp;
        const victim *v = &r->victims[temp];
        if (needs_storing(r, temp) && v->last_block < r->block &&
            sole_storing_block(r, temp) == r->block)
            store(r, temp, temp, live_in->items[i].mask & v->late_reads);
    }
}

/* An evicted output has given way to a new temporary, which is filled wherever the shader stops. */
static void fill_outputs(rewriter *r)
{
    for (unsigned i = 0; i < OUTPUT_COUNT; i++) {
        pp_lanes old = r->spiller->original.outputs[i];
        if (old.temp == r->graph->outputs[i].temp)
            continue;
        pp_source source = pp_temp_source(old.temp, old.mask);
        if (r->spiller->temps[old.temp].evicted_at < r->position)
            reload(r, &source, false, false);
        append(r, pp_move(r->graph->outputs[i].temp, old.mask, source));
    }
}

/* Tells the nodes that were added since `first` which position they came from. */
static void stamp(const rewriter *r, uint32_t first)
{
    for (uint32_t i = first; i < r->nodes.count; i++) {
        r->nodes.items[i].origin = r->position;
        r->nodes.items[i].reserve = r->spiller->steps[r->position].reserve;
    }
}

static void rewrite_block(rewriter *r, pp_block *block)
{
    const pp_stretch *original = &r->spiller->blocks[r->block];
    r->nodes = (pp_node_list){0};
    VEC_RESERVE(r->graph->memory, &r->nodes, original->nodes.count + original->nodes.count / 2);
    store_on_entry(r, &original->live_in);
    uint32_t stamped = 0;
    for (uint32_t i = 0; i < original->nodes.count; i++, r->position++) {
        rewrite_node(r, original->nodes.items[i], &r->spiller->steps[r->position]);
        stamp(r, stamped);
        stamped = r->nodes.count;
    }
    if (pp_stops(r->graph, block))
        fill_outputs(r);
    stamp(r, stamped);
    block->nodes = r->nodes;
    block->live_in = block->live_out = (pp_live_set){0};
}

void pp_spill(pp_spiller *spiller)
{
    pp_graph *graph = spiller->graph;
    *graph = spiller->original;
    uint32_t count = graph->temps.count;
    graph->temps.items = arena_copy(graph->memory, graph->temps.items, count * sizeof(pp_temp));
    graph->temps.capacity = count;

    rewriter r = {.spiller = spiller, .graph = graph};
    r.victims = ARENA_ARRAY(graph->memory, victim, count);
    learn(&r);
    for (unsigned i = 0; i < OUTPUT_COUNT; i++) {
        pp_lanes *output = &graph->outputs[i];
        if (output->mask && spiller->temps[output->temp].evicted_at != NEVER)
            output->temp = stand_in(&r, output->temp, output->mask);
    }
    for (r.block = 0; r.block < graph->blocks.count; r.block++)
        rewrite_block(&r, graph->blocks.items[r.block]);
    pp_drop_dead_lanes(graph);
}
