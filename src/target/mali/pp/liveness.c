/* Liveness, lane by lane. Each temporary that some block reads before writing is followed back
 * along all paths to its writes, so the time is that of filling in the sets. */
#include "target/mali/pp/graph.h"

#define NO_LINK UINT32_MAX

/* What one block does with one temporary. */
typedef struct mention {
    uint32_t block;
    uint32_t previous; /* of the same temporary */
    uint8_t exposed;   /* read before any write */
    uint8_t written;
} mention;

typedef struct block_state {
    VEC(uint32_t) predecessors;
    uint32_t temp; /* plus 1: the one to which `written` applies */
    uint8_t written;
} block_state;

typedef struct pending_lanes {
    uint32_t block;
    uint8_t mask;
} pending_lanes;

typedef struct solver {
    pp_graph *graph;
    block_state *blocks;
    uint32_t *latest; /* by temporary: its last mention */
    VEC(mention) mentions;
    VEC(pending_lanes) pending;
} solver;

static inline mention *mention_of(solver *s, uint32_t temp, uint32_t block)
{
    uint32_t latest = s->latest[temp];
    if (latest == NO_LINK || s->mentions.items[latest].block != block) {
        s->latest[temp] = s->mentions.count;
        VEC_PUSH(s->graph->memory, &s->mentions, (mention){.block = block, .previous = latest});
    }
    return &s->mentions.items[s->latest[temp]];
}

static void note_read(solver *s, uint32_t temp, unsigned lanes, uint32_t block)
{
    mention *m = mention_of(s, temp, block);
    m->exposed |= (uint8_t)(lanes & ~m->written);
}

static void scan_block(solver *s, const pp_block *block)
{
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        const pp_node *node = &block->nodes.items[i];
        for (unsigned j = 0; j < node->source_count; j++) {
            if (node->sources[j].kind == SOURCE_TEMP)
                note_read(s, node->sources[j].index, node->sources[j].reads, block->number);
        }
        if (pp_writes_register(node))
            mention_of(s, node->dest, block->number)->written |= node->mask;
    }
    for (uint32_t i = 0; i < block->live_out.count; i++)
        note_read(s, block->live_out.items[i].temp, block->live_out.items[i].mask, block->number);

    arena *memory = s->graph->memory;
    if (block->next)
        VEC_PUSH(memory, &s->blocks[block->next->number].predecessors, block->number);
    if (block->taken)
        VEC_PUSH(memory, &s->blocks[block->taken->number].predecessors, block->number);
}

/* Returns the lanes that are new. Only the last entry of a set can be of the temporary in hand. */
static unsigned add_lanes(arena *memory, pp_live_set *set, uint32_t temp, unsigned mask)
{
    if (set->count == 0 || VEC_LAST(set).temp != temp)
        VEC_PUSH(memory, set, (pp_lanes){.temp = temp});
    unsigned added = mask & ~VEC_LAST(set).mask;
    VEC_LAST(set).mask |= (uint8_t)added;
    return added;
}

static bool is_exposed(const solver *s, uint32_t temp)
{
    uint32_t i = s->latest[temp];
    while (i != NO_LINK && !s->mentions.items[i].exposed)
        i = s->mentions.items[i].previous;
    return i != NO_LINK;
}

static void follow(solver *s, uint32_t temp)
{
    arena *memory = s->graph->memory;
    for (uint32_t i = s->latest[temp]; i != NO_LINK; i = s->mentions.items[i].previous) {
        mention m = s->mentions.items[i];
        s->blocks[m.block].temp = temp + 1;
        s->blocks[m.block].written = m.written;
        if (m.exposed)
            VEC_PUSH(memory, &s->pending, (pending_lanes){m.block, m.exposed});
    }

    while (s->pending.count > 0) {
        pending_lanes live = VEC_POP(&s->pending);
        pp_block **blocks = s->graph->blocks.items;
        unsigned added = add_lanes(memory, &blocks[live.block]->live_in, temp, live.mask);
        for (uint32_t i = 0; added && i < s->blocks[live.block].predecessors.count; i++) {
            uint32_t before = s->blocks[live.block].predecessors.items[i];
            unsigned through = add_lanes(memory, &blocks[before]->live_out, temp, added);
            if (s->blocks[before].temp == temp + 1)
                through &= ~(unsigned)s->blocks[before].written;
            if (through)
                VEC_PUSH(memory, &s->pending, (pending_lanes){before, (uint8_t)through});
        }
    }
}

static void solve(pp_graph *graph)
{
    solver s = {.graph = graph};
    s.blocks = ARENA_ARRAY(graph->memory, block_state, graph->blocks.count);
    size_t size = array_bytes(graph->temps.count, sizeof *s.latest);
    s.latest = memset(arena_alloc(graph->memory, size), 0xff, size);
    VEC_RESERVE(graph->memory, &s.mentions, graph->temps.count);
    for (uint32_t i = 0; i < graph->blocks.count; i++)
        scan_block(&s, graph->blocks.items[i]);
    for (uint32_t temp = 0; temp < graph->temps.count; temp++) {
        if (is_exposed(&s, temp))
            follow(&s, temp);
    }
}

/* Returns false if nothing of the node is needed. */
static bool trim_node(pp_node *node, uint8_t *live)
{
    if (pp_writes_register(node)) {
        unsigned needed = node->mask & live[node->dest];
        if (needed == 0)
            return false;
        if (needed != node->mask)
            pp_reshape(node, PP_IDENTITY_SWIZZLE, needed);
        live[node->dest] &= (uint8_t)~needed;
    }
    for (unsigned i = 0; i < node->source_count; i++) {
        if (node->sources[i].kind == SOURCE_TEMP)
            live[node->sources[i].index] |= node->sources[i].reads;
    }
    return true;
}

/* `live` is all zeros before and after. */
static void trim_block(pp_block *block, uint8_t *live)
{
    for (uint32_t i = 0; i < block->live_out.count; i++)
        live[block->live_out.items[i].temp] = block->live_out.items[i].mask;

    pp_node_list *nodes = &block->nodes;
    uint32_t dropped = 0;
    for (uint32_t i = nodes->count; i-- > 0;) {
        if (!trim_node(&nodes->items[i], live))
            dropped++;
        else if (dropped > 0)
            nodes->items[i + dropped] = nodes->items[i];
    }
    if (dropped > 0) {
        nodes->items += dropped;
        nodes->count -= dropped;
        nodes->capacity -= dropped;
    }
    for (uint32_t i = 0; i < block->live_in.count; i++)
        live[block->live_in.items[i].temp] = 0;
}

unsigned pp_live_lanes(const pp_live_set *set, uint32_t temp)
{
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->items[i].temp == temp)
            return set->items[i].mask;
    }
    return 0;
}

void pp_find_liveness(pp_graph *graph)
{
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        pp_block *block = graph->blocks.items[i];
        block->live_in.count = block->live_out.count = 0;
        for (unsigned j = 0; j < OUTPUT_COUNT && pp_stops(graph, block); j++) {
            if (graph->outputs[j].mask)
                VEC_PUSH(graph->memory, &block->live_out, graph->outputs[j]);
        }
    }
    if (graph->blocks.items[0]->next)
        solve(graph);
}

void pp_drop_dead_lanes(pp_graph *graph)
{
    pp_find_liveness(graph);
    uint8_t *live = ARENA_ARRAY(graph->memory, uint8_t, graph->temps.count);
    for (uint32_t i = 0; i < graph->blocks.count; i++)
        trim_block(graph->blocks.items[i], live);
}
