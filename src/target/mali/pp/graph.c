#include "target/mali/pp/graph.h"

const pp_node_info pp_node_infos[NODE_OP_COUNT] = {
#define NODE(name, text, units, lanewise, registers, plain, mul_code, add_code)                    \
    {text, units, lanewise, registers, plain, mul_code, add_code},
#include "target/mali/pp/nodes.def"
};

#define NAMED(s) (BIT((s)&3) | BIT((s) >> 2 & 3) | BIT((s) >> 4 & 3) | BIT((s) >> 6))
#define NAMED_4(s) NAMED(s), NAMED((s) + 1), NAMED((s) + 2), NAMED((s) + 3)
#define NAMED_16(s) NAMED_4(s), NAMED_4((s) + 4), NAMED_4((s) + 8), NAMED_4((s) + 12)
#define NAMED_64(s) NAMED_16(s), NAMED_16((s) + 16), NAMED_16((s) + 32), NAMED_16((s) + 48)

const uint8_t pp_lanes_named[256] = {NAMED_64(0), NAMED_64(64), NAMED_64(128), NAMED_64(192)};

void pp_reshape(pp_node *node, unsigned swizzle, unsigned mask)
{
    node->mask = (uint8_t)mask;
    for (unsigned i = 0; i < pp_info(node)->lanewise; i++)
        node->sources[i] = pp_reswizzle(node->sources[i], swizzle, mask);
}

uint32_t pp_new_temp(pp_graph *graph, unsigned lanes)
{
    VEC_PUSH(graph->memory, &graph->temps, (pp_temp){.lanes = (uint8_t)lanes});
    return graph->temps.count - 1;
}

pp_block *pp_new_block(pp_graph *graph)
{
    pp_block *block = ARENA_NEW(graph->memory, pp_block);
    block->trips = 1;
    return block;
}

/* Moves the lanes that a source reads to a new temporary, with or without its modifiers. */
COLD static pp_source through_register(pp_graph *graph, pp_node_list *nodes, pp_source source,
                                       bool applies_modifiers)
{
    uint32_t temp = pp_new_temp(graph, source.reads);
    pp_source moved = pp_whole_source(source.kind, source.index);
    if (applies_modifiers) {
        moved.modifiers = source.modifiers;
        source.modifiers = 0;
    }
    VEC_PUSH(graph->memory, nodes, pp_move(temp, source.reads, moved));
    VEC_LAST(nodes).loc = graph->loc;
    source.kind = SOURCE_TEMP;
    source.index = temp;
    return source;
}

/* An instruction loads one row, and holds eight constants. */
static void make_sources_reachable(pp_graph *graph, pp_node_list *nodes, pp_node *node)
{
    const pp_node_info *info = pp_info(node);
    pp_source loaded = {0};
    unsigned constant_lanes = 0;
    for (unsigned i = 0; i < node->source_count; i++) {
        pp_source source = node->sources[i];
        if (source.kind == SOURCE_NONE || (source.kind == SOURCE_TEMP && source.modifiers == 0))
            continue;

        bool sheds_modifiers = source.modifiers != 0 && (info->plain & BIT(i));
        bool moves = sheds_modifiers || (source.kind != SOURCE_TEMP && (info->registers & BIT(i)));
        if (!moves && pp_needs_load(source)) {
            if (loaded.kind == SOURCE_NONE)
                loaded = source;
            moves = loaded.kind != source.kind || loaded.index != source.index;
        } else if (!moves && source.kind == SOURCE_CONSTANT) {
            constant_lanes += ir_lane_count(source.reads);
            moves = constant_lanes > 8;
        }
        if (moves)
            node->sources[i] = through_register(graph, nodes, source, sheds_modifiers);
    }
}

void pp_append(pp_graph *graph, pp_node_list *nodes, pp_node *node)
{
    make_sources_reachable(graph, nodes, node);
    if (node->op == NODE_STORE && pp_stores_whole_slot(node))
        graph->temps.items[node->sources[0].index].pinned |= node->mask;
    VEC_PUSH(graph->memory, nodes, *node);
    VEC_LAST(nodes).loc = graph->loc;
}
