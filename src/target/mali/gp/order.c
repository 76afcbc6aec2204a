/* The orders in which the scheduler tries a block's nodes. In each, sources come first. */
#include "target/mali/gp/scheduler.h"

/* By the longest path to the end of the block, and in the order of the source among equals. */
static void order_by_critical_path(const gp_graph *graph, const gp_block *block, uint32_t *heights,
                                   gp_id *ordered)
{
    uint32_t tallest = 0;
    for (uint32_t i = 0; i < block->node_count; i++)
        heights[block->nodes[i]] = 0;
    for (uint32_t i = block->node_count; i-- > 0;) {
        const gp_node *node = &graph->nodes.items[block->nodes[i]];
        uint32_t height = heights[block->nodes[i]] += gp_node_infos[node->op].latency;
        tallest = MAX(tallest, height);
        for (unsigned source = 0; source < node->source_count; source++)
            heights[node->sources[source]] = MAX(heights[node->sources[source]], height);
    }

    uint32_t *starts = ARENA_ARRAY(graph->memory, uint32_t, tallest + 2);
    for (uint32_t i = 0; i < block->node_count; i++)
        starts[tallest - heights[block->nodes[i]] + 1]++;
    for (uint32_t i = 1; i <= tallest; i++)
        starts[i] += starts[i - 1];
    for (uint32_t i = 0; i < block->node_count; i++)
        ordered[starts[tallest - heights[block->nodes[i]]]++] = block->nodes[i];
}

static gp_id find_unlisted_source(const gp_graph *graph, const gp_node *node,
                                  const uint32_t *is_listed)
{
    for (unsigned i = 0; i < node->source_count; i++) {
        if (!gp_is_leaf(&graph->nodes.items[node->sources[i]]) && !is_listed[node->sources[i]])
            return node->sources[i];
    }
    return 0;
}

/* Finishes one result before it begins the next, which tends to keep the fewest values waiting. */
static void order_depth_first(const gp_graph *graph, const gp_block *block, uint32_t *is_listed,
                              gp_id *ordered)
{
    gp_id *path = ARENA_ARRAY(graph->memory, gp_id, block->node_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < block->node_count; i++)
        is_listed[block->nodes[i]] = false;
    for (uint32_t i = block->node_count; i-- > 0;) {
        if (is_listed[block->nodes[i]])
            continue;
        path[0] = block->nodes[i];
        for (uint32_t depth = 1; depth > 0;) {
            gp_id id = path[depth - 1];
            gp_id source = find_unlisted_source(graph, &graph->nodes.items[id], is_listed);
            if (source) {
                path[depth++] = source;
            } else {
                is_listed[id] = true;
                ordered[count++] = path[--depth];
            }
        }
    }
}

void gp_order_nodes(const gp_graph *graph, const gp_block *block, gp_order order, uint32_t *scratch,
                    gp_id *ordered)
{
    if (order == ORDER_CRITICAL_PATH)
        order_by_critical_path(graph, block, scratch, ordered);
    else if (order == ORDER_DEPTH_FIRST)
        order_depth_first(graph, block, scratch, ordered);
    else
        memcpy(ordered, block->nodes, block->node_count * sizeof *ordered);
}
