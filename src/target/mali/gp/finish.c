/* Readies a graph for scheduling: finds the nodes that are needed, passes values between blocks in
 * variables, and lists each block's nodes. */
#include "target/mali/gp/graph.h"
#include "target/mali/gp/isa.h"

/* Up to here a program is scheduled, so that the error can say by how much it is too long. */
#define HOPELESS_LENGTH (4 * GP_MAX_INSTRUCTIONS)

/* Without variables, users follow their sources, so one walk backwards counts all. */
static void count_uses_in_order(gp_graph *graph)
{
    gp_node *nodes = graph->nodes.items;
    for (gp_node *node = nodes + graph->nodes.count - 1; node > nodes; node--) {
        node->use_count += node->op > NODE_WRITE;
        for (unsigned i = 0; node->use_count > 0 && i < node->source_count; i++)
            nodes[node->sources[i]].use_count++;
    }
}

/* Nodes with an effect count as used once. A variable needs its writes. */
static void count_uses(gp_graph *graph)
{
    if (graph->variables.count == 0) {
        count_uses_in_order(graph);
        return;
    }

    gp_node *nodes = graph->nodes.items;
    gp_id *stack = arena_alloc(graph->memory, array_bytes(graph->nodes.count, sizeof *stack));
    uint32_t depth = 0;
    for (gp_id id = 1; id < graph->nodes.count; id++) {
        if (nodes[id].op > NODE_WRITE) {
            nodes[id].use_count = 1;
            stack[depth++] = id;
        }
    }
    while (depth > 0) {
        gp_id id = stack[--depth];
        const gp_id *needed = nodes[id].sources;
        uint32_t count = nodes[id].source_count;
        if (nodes[id].op == NODE_VARIABLE) {
            needed = gp_variable_of(graph, id)->writes.items;
            count = gp_variable_of(graph, id)->writes.count;
        }
        for (uint32_t i = 0; i < count; i++) {
            if (nodes[needed[i]].use_count++ == 0)
                stack[depth++] = needed[i];
        }
    }
}

/* A move that negates takes the place of its source, if that can give its own negative. */
static void absorb_negation(gp_graph *graph, gp_node *move)
{
    gp_node *source = &graph->nodes.items[move->sources[0]];
    if (move->negations == 0 || source->use_count != 1 || source->block != move->block)
        return;
    gp_node negative = *source;
    switch (source->op) {
    case NODE_MUL:
    case NODE_SIGN:
        negative.negations ^= 1;
        break;
    case NODE_ADD:
        negative.negations ^= 3;
        break;
    case NODE_MIN:
    case NODE_MAX:
        negative.op = source->op == NODE_MIN ? NODE_MAX : NODE_MIN;
        negative.negations ^= 3;
        break;
    default:
        return;
    }
    negative.use_count = move->use_count;
    source->use_count = 0;
    *move = negative;
}

/* An output is stored as soon as it is known, to spare a register. */
static void hoist_output(const gp_graph *graph, gp_node *output)
{
    const gp_node *source = &graph->nodes.items[output->sources[0]];
    if (!gp_is_leaf(source) && graph->blocks.items[source->block].always_runs)
        output->block = source->block;
}

static void simplify_nodes(gp_graph *graph)
{
    for (gp_id id = graph->nodes.count; id-- > 1;) {
        gp_node *node = &graph->nodes.items[id];
        if (node->use_count == 0)
            continue;
        if (node->op == NODE_MOVE)
            absorb_negation(graph, node);
        else if (node->op == NODE_OUTPUT)
            hoist_output(graph, node);
    }
}

/* Returns the leaf from which other blocks can read the value. */
static gp_id export_value(gp_graph *graph, gp_id source)
{
    uint32_t block = graph->nodes.items[source].block;
    graph->loc = graph->nodes.items[source].loc;
    gp_id leaf;
    gp_id store;
    if (graph->spills && graph->temporary_rows < GP_MEMORY_ROWS) {
        unsigned lane = graph->spill_count++ % 4;
        graph->temporary_rows += lane == 0;
        uint32_t row = GP_MEMORY_ROWS - graph->temporary_rows;
        gp_id address = gp_constant(graph, (float)row).id;
        graph->nodes.items[address].use_count++;
        leaf = gp_add_node(graph, NODE_UNIFORM, 0, 4 * row + lane);
        store = gp_add_save(graph, source, address, lane);
    } else {
        leaf = gp_add_variable(graph);
        store = gp_add_write(graph, leaf, source);
    }
    graph->nodes.items[store].block = block;
    graph->nodes.items[store].use_count = 1;
    return leaf;
}

static void connect_blocks(gp_graph *graph)
{
    uint32_t count = graph->nodes.count;
    gp_id *exports = ARENA_ARRAY(graph->memory, gp_id, count);
    for (gp_id id = 1; id < count; id++) {
        gp_node node = graph->nodes.items[id];
        if (node.use_count == 0)
            continue;

        for (unsigned i = 0; i < node.source_count; i++) {
            gp_id source = node.sources[i];
            const gp_node *maker = &graph->nodes.items[source];
            if (!gp_is_leaf(maker) && maker->block != node.block) {
                if (!exports[source])
                    exports[source] = export_value(graph, source);
                source = exports[source];
                graph->nodes.items[id].sources[i] = source;
                graph->nodes.items[source].use_count++;
                graph->fill_count += graph->spills;
            }
        }
    }
}

static bool is_listed(const gp_node *node)
{
    return node->use_count > 0 && !gp_is_leaf(node) && node->op != NODE_BRANCH;
}

static void list_nodes(gp_graph *graph)
{
    const gp_node *nodes = graph->nodes.items;
    gp_block *blocks = graph->blocks.items;
    for (gp_id id = 1; graph->blocks.count > 1 && id < graph->nodes.count; id++)
        blocks[nodes[id].block].node_count += is_listed(&nodes[id]);

    gp_id *next = arena_alloc(graph->memory, array_bytes(graph->nodes.count, sizeof *next));
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        blocks[i].nodes = next;
        next += blocks[i].node_count;
        blocks[i].node_count = 0;
    }
    for (gp_id id = 1; id < graph->nodes.count; id++) {
        gp_block *block = &blocks[nodes[id].block];
        if (is_listed(&nodes[id]))
            block->nodes[block->node_count++] = id;
    }
}

/* Sends each branch to the first block from its target on that has work to do, and drops those that
 * lead there anyway. */
static void thread_jumps(gp_graph *graph)
{
    uint32_t count = graph->blocks.count;
    uint32_t *arrivals = ARENA_ARRAY(graph->memory, uint32_t, count);
    arrivals[count - 1] = count - 1;
    for (uint32_t i = count - 1; i-- > 0;) {
        gp_block *block = &graph->blocks.items[i];
        bool leaps = block->branch && block->target > i;
        if (leaps)
            block->target = arrivals[block->target];
        if (leaps && block->target == arrivals[i + 1] && gp_always_jumps(graph, block))
            block->branch = 0;

        arrivals[i] = i;
        if (block->node_count == 0 && !block->branch)
            arrivals[i] = arrivals[i + 1];
        else if (block->node_count == 0 && leaps && gp_always_jumps(graph, block))
            arrivals[i] = block->target;
    }
}

/* An instruction has two adders and two multipliers. A branch takes one, and begins under four
 * blocks. */
static uint32_t least_length(const gp_graph *graph)
{
    uint32_t operations = 0;
    for (gp_id id = 1; id < graph->nodes.count; id++) {
        const gp_node *node = &graph->nodes.items[id];
        operations += node->use_count > 0 && node->op >= NODE_ADD && node->op <= NODE_LOG2;
    }
    return MAX(operations / 4, graph->blocks.count / 4);
}

uint32_t gp_finish_graph(gp_graph *graph)
{
    count_uses(graph);
    simplify_nodes(graph);
    if (graph->nodes.count > HOPELESS_LENGTH && least_length(graph) > HOPELESS_LENGTH)
        return least_length(graph);

    if (graph->blocks.count > 1) {
        connect_blocks(graph);
        gp_merge_variables(graph);
    }
    list_nodes(graph);
    thread_jumps(graph);
    return 0;
}
