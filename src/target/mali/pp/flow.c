/* Control flow: an arm that only moves, or a block that only jumps, would cost an instruction. */
#include "target/mali/pp/phases.h"

enum {
    MOST_HOISTED_MOVES = 4
};

static bool only_moves(const pp_block *arm)
{
    for (uint32_t i = 0; i < arm->nodes.count; i++) {
        const pp_node *node = &arm->nodes.items[i];
        if (node->op != NODE_MOVE && (node->op != NODE_VARYING || node->source_count > 0))
            return false;
    }
    return arm->nodes.count > 0 && arm->nodes.count <= MOST_HOISTED_MOVES;
}

static bool can_hoist(const pp_node *node, const pp_node *branch, const pp_block *other_arm)
{
    for (unsigned i = 0; i < branch->source_count; i++) {
        pp_source source = branch->sources[i];
        if (source.kind == SOURCE_TEMP && source.index == node->dest && (source.reads & node->mask))
            return false;
    }
    return (pp_live_lanes(&other_arm->live_in, node->dest) & node->mask) == 0;
}

/* As selection leaves them, both arms have no other way in. */
static bool hoist_arm(pp_graph *graph, pp_block *block, pp_block *arm, const pp_block *other_arm)
{
    pp_node branch = VEC_LAST(&block->nodes);
    if (!only_moves(arm))
        return false;
    for (uint32_t i = 0; i < arm->nodes.count; i++) {
        if (!can_hoist(&arm->nodes.items[i], &branch, other_arm))
            return false;
    }
    block->nodes.count--;
    for (uint32_t i = 0; i < arm->nodes.count; i++)
        VEC_PUSH(graph->memory, &block->nodes, arm->nodes.items[i]);
    VEC_PUSH(graph->memory, &block->nodes, branch);
    arm->nodes.count = 0;
    return true;
}

void pp_hoist_moves(pp_graph *graph)
{
    bool has_liveness = false;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        pp_block *block = graph->blocks.items[i];
        if (!block->taken || (!only_moves(block->taken) && !only_moves(block->next)))
            continue;
        if (!has_liveness)
            pp_find_liveness(graph);
        has_liveness = true;
        if (!hoist_arm(graph, block, block->taken, block->next))
            hoist_arm(graph, block, block->next, block->taken);
    }
}

/* Where control first finds something to do. Later blocks already lead straight there. */
static pp_block *destination(const pp_block *from, pp_block *to)
{
    bool only_jumps = to->nodes.count == 0 && to->next;
    return only_jumps && to->number > from->number ? to->next : to;
}

static void thread_jumps(const pp_graph *graph, pp_block *block)
{
    if (!block->next)
        return;
    block->next = destination(block, block->next);
    if (block->taken)
        block->taken = destination(block, block->taken);
    if (block->taken == block->next) {
        block->taken = NULL;
        block->nodes.count--;
    }

    const pp_block *next = block->next;
    bool only_stops = next->nodes.count == 0 && !next->next && next != graph->discard;
    if (only_stops && !block->taken && block->nodes.count > 0)
        block->next = NULL;
}

static bool *find_reached(const pp_graph *graph)
{
    bool *reached = ARENA_ARRAY(graph->memory, bool, graph->blocks.count);
    VEC(const pp_block *) pending = {0};
    VEC_PUSH(graph->memory, &pending, graph->blocks.items[0]);
    while (pending.count > 0) {
        const pp_block *block = VEC_POP(&pending);
        if (!block || reached[block->number])
            continue;
        reached[block->number] = true;
        VEC_PUSH(graph->memory, &pending, block->next);
        VEC_PUSH(graph->memory, &pending, block->taken);
        for (uint32_t i = 0; i < block->nodes.count && graph->discard; i++)
            reached[graph->discard->number] |= block->nodes.items[i].op == NODE_DISCARD;
    }
    return reached;
}

/* Returns a new block to put between the two, if neither way out of `block` is to `following`. */
static pp_block *fall_through(pp_graph *graph, pp_block *block, const pp_block *following)
{
    if (!block->taken || block->next == following)
        return NULL;

    /* A loop should need only one jump to go round. */
    pp_block *next = block->next;
    if (block->taken == following || next->number <= block->number) {
        block->next = block->taken;
        block->taken = next;
        VEC_LAST(&block->nodes).condition ^= PP_ALWAYS;
    }
    if (block->next == following)
        return NULL;
    pp_block *jump = pp_new_block(graph);
    jump->next = block->next;
    block->next = jump;
    return jump;
}

void pp_straighten(pp_graph *graph)
{
    uint32_t count = graph->blocks.count;
    pp_block **blocks = graph->blocks.items;
    for (uint32_t i = count; i-- > 0;)
        thread_jumps(graph, blocks[i]);

    const bool *reached = find_reached(graph);
    if (graph->discard && !reached[graph->discard->number])
        graph->discard = NULL;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (reached[i])
            blocks[kept++] = blocks[i];
    }

    memset(&graph->blocks, 0, sizeof graph->blocks);
    for (uint32_t i = 0; i < kept; i++) {
        VEC_PUSH(graph->memory, &graph->blocks, blocks[i]);
        pp_block *jump = fall_through(graph, blocks[i], i + 1 < kept ? blocks[i + 1] : NULL);
        if (jump)
            VEC_PUSH(graph->memory, &graph->blocks, jump);
    }
    for (uint32_t i = 0; i < graph->blocks.count; i++)
        graph->blocks.items[i]->number = i;
}
