/* Finds where each variable is live, and merges those that are copies of each other and never
 * differ while both are, such as the same sum in an inner and an outer loop.
 *
 * A block reads the values that its variables had at its start, and its writes take effect at its
 * end, so it is enough to know what is live at the ends of blocks. */
#include "target/mali/gp/graph.h"

typedef struct analysis {
    gp_graph *graph;
    uint32_t words;     /* in a set of blocks */
    uint64_t *live_out; /* a set for each variable */
    uint64_t *written;
    uint32_t *first_leaper; /* by target, a list of the blocks that jump there, each plus 1 */
    uint32_t *next_leaper;
    uint32_t *stack;
    uint32_t depth;
    gp_id *merged_into; /* by variable; 0 if it stands for itself */
} analysis;

static uint64_t *set_of(const analysis *a, uint64_t *sets, gp_id variable)
{
    return sets + (size_t)a->graph->nodes.items[variable].place * a->words;
}

static bool has_block(const uint64_t *set, uint32_t block)
{
    return set[block / 64] >> block % 64 & 1;
}

static void add_block(uint64_t *set, uint32_t block)
{
    set[block / 64] |= UINT64_C(1) << block % 64;
}

static bool is_variable(const gp_graph *graph, gp_id id)
{
    return graph->nodes.items[id].op == NODE_VARIABLE;
}

static bool is_needed_write(const gp_node *node)
{
    return node->op == NODE_WRITE && node->use_count > 0;
}

static void mark_live_out(analysis *a, gp_id id, uint32_t block)
{
    uint64_t *live_out = set_of(a, a->live_out, id);
    if (has_block(live_out, block))
        return;
    add_block(live_out, block);
    gp_variable *variable = gp_variable_of(a->graph, id);
    variable->last_block = MAX(variable->last_block, block + 1);
    if (!has_block(set_of(a, a->written, id), block))
        a->stack[a->depth++] = block;
}

static void mark_read(analysis *a, gp_id id, uint32_t reader)
{
    gp_variable *variable = gp_variable_of(a->graph, id);
    variable->last_block = MAX(variable->last_block, reader);
    a->stack[a->depth++] = reader;
    while (a->depth > 0) {
        uint32_t block = a->stack[--a->depth];
        if (block > 0 && !gp_always_jumps(a->graph, &a->graph->blocks.items[block - 1]))
            mark_live_out(a, id, block - 1);
        for (uint32_t from = a->first_leaper[block]; from; from = a->next_leaper[from - 1])
            mark_live_out(a, id, from - 1);
    }
}

static void find_liveness(analysis *a)
{
    const gp_graph *graph = a->graph;
    const gp_node *nodes = graph->nodes.items;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const gp_block *block = &graph->blocks.items[i];
        if (block->branch) {
            a->next_leaper[i] = a->first_leaper[block->target];
            a->first_leaper[block->target] = i + 1;
        }
    }
    for (gp_id id = 1; id < graph->nodes.count; id++) {
        if (is_needed_write(&nodes[id]))
            add_block(set_of(a, a->written, nodes[id].place), nodes[id].block);
    }
    for (gp_id id = 1; id < graph->nodes.count; id++) {
        for (unsigned i = 0; nodes[id].use_count > 0 && i < nodes[id].source_count; i++) {
            if (is_variable(graph, nodes[id].sources[i]))
                mark_read(a, nodes[id].sources[i], nodes[id].block);
        }
    }
}

/* What stands for a node now. */
static gp_id resolve(const analysis *a, gp_id id)
{
    if (!is_variable(a->graph, id))
        return id;
    gp_id *into = &a->merged_into[a->graph->nodes.items[id].place];
    return *into ? (*into = resolve(a, *into)) : id;
}

static bool overwrites(const analysis *a, gp_id writer, gp_id other)
{
    const gp_variable *variable = gp_variable_of(a->graph, writer);
    for (uint32_t i = 0; i < variable->writes.count; i++) {
        const gp_node *write = &a->graph->nodes.items[variable->writes.items[i]];
        gp_id source = resolve(a, write->sources[0]);
        if (source != other && source != writer &&
            has_block(set_of(a, a->live_out, other), write->block))
            return true;
    }
    return false;
}

/* The one with more writes takes in the other, which keeps chains of merges short. */
static void merge(const analysis *a, gp_id kept_id, gp_id gone_id)
{
    gp_variable *kept = gp_variable_of(a->graph, kept_id);
    const gp_variable *gone = gp_variable_of(a->graph, gone_id);
    if (kept->writes.count < gone->writes.count) {
        merge(a, gone_id, kept_id);
        return;
    }
    for (uint32_t i = 0; i < gone->writes.count; i++)
        VEC_PUSH(a->graph->memory, &kept->writes, gone->writes.items[i]);
    for (uint32_t i = 0; i < a->words; i++)
        set_of(a, a->live_out, kept_id)[i] |= set_of(a, a->live_out, gone_id)[i];
    kept->last_block = MAX(kept->last_block, gone->last_block);
    a->merged_into[a->graph->nodes.items[gone_id].place] = kept_id;
    a->graph->nodes.items[gone_id].use_count = 0;
}

static void merge_copies(const analysis *a)
{
    for (gp_id id = 1; id < a->graph->nodes.count; id++) {
        const gp_node *write = &a->graph->nodes.items[id];
        if (!is_needed_write(write) || !is_variable(a->graph, write->sources[0]))
            continue;
        gp_id to = resolve(a, write->place);
        gp_id from = resolve(a, write->sources[0]);
        if (to != from && !overwrites(a, to, from) && !overwrites(a, from, to))
            merge(a, to, from);
    }
}

/* Also brings `written` up to date. */
static void rename_variables(const analysis *a)
{
    gp_graph *graph = a->graph;
    memset(a->written, 0, (size_t)graph->variables.count * a->words * sizeof *a->written);
    for (gp_id id = 1; id < graph->nodes.count; id++) {
        gp_node *node = &graph->nodes.items[id];
        for (unsigned i = 0; i < node->source_count; i++)
            node->sources[i] = resolve(a, node->sources[i]);
        if (!is_needed_write(node))
            continue;
        node->place = resolve(a, node->place);
        if (node->place == node->sources[0])
            node->use_count = 0;
        else
            add_block(set_of(a, a->written, node->place), node->block);
    }
}

/* A write waits until the old value has been read, and a branch waits for the writes. So that these
 * never wait for each other, they read a variable that their block writes through a move. */
static void break_cycles(const analysis *a)
{
    gp_graph *graph = a->graph;
    for (gp_id id = graph->nodes.count; id-- > 1;) {
        gp_node node = graph->nodes.items[id];
        if (!is_needed_write(&node) && node.op != NODE_BRANCH)
            continue;
        if (!is_variable(graph, node.sources[0]) ||
            !has_block(set_of(a, a->written, node.sources[0]), node.block))
            continue;

        /* The node becomes the move, so that sources still come first. */
        graph->nodes.items[id].op = NODE_MOVE;
        node.sources[0] = id;
        if (node.op == NODE_BRANCH)
            graph->blocks.items[node.block].branch = graph->nodes.count;
        VEC_PUSH(graph->memory, &graph->nodes, node);
    }
}

void gp_merge_variables(gp_graph *graph)
{
    arena *memory = graph->memory;
    uint32_t blocks = graph->blocks.count;
    analysis a = {.graph = graph, .words = blocks / 64 + 1};
    a.live_out = arena_alloc_zeroed(memory, graph->variables.count, a.words * sizeof(uint64_t));
    a.written = arena_alloc_zeroed(memory, graph->variables.count, a.words * sizeof(uint64_t));
    a.first_leaper = ARENA_ARRAY(memory, uint32_t, blocks);
    a.next_leaper = ARENA_ARRAY(memory, uint32_t, blocks);
    a.stack = ARENA_ARRAY(memory, uint32_t, blocks + 1);
    a.merged_into = ARENA_ARRAY(memory, gp_id, graph->variables.count);

    find_liveness(&a);
    merge_copies(&a);
    rename_variables(&a);
    break_cycles(&a);
}
