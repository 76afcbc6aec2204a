/* What the spiller needs to know of a graph, which is the same for all its rounds. */
#include "target/mali/pp/order.h"
#include "target/mali/pp/spill.h"

static void adopt_plain_order(pp_spiller *s)
{
    pp_graph *graph = s->graph;
    pp_order order = pp_new_order(graph);
    uint32_t position = 0;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const pp_block *block = graph->blocks.items[i];
        pp_stretch *kept = &s->blocks[i];
        pp_order_block(&order, block);
        VEC_RESERVE(graph->memory, &kept->nodes, block->nodes.count);
        for (; kept->nodes.count < block->nodes.count; kept->nodes.count++)
            kept->nodes.items[kept->nodes.count] = *order.sequence[kept->nodes.count]->node;
        kept->live_in = block->live_in;
        kept->start = position;
        position += block->nodes.count;
    }
    s->blocks[graph->blocks.count].start = position;
}

/* A loop is the blocks from the target of a jump back to that jump. */
static void survey_flow(pp_spiller *s)
{
    const pp_graph *graph = s->graph;
    uint32_t head = NEVER;
    for (uint32_t i = graph->blocks.count; i-- > 0;) {
        const pp_block *block = graph->blocks.items[i];
        head = head > i ? NEVER : head;
        const pp_block *targets[] = {block->next, block->taken};
        for (size_t k = 0; k < COUNT_OF(targets); k++) {
            if (targets[k] && targets[k]->number <= i) {
                s->blocks[targets[k]->number].starts_loop = true;
                head = MIN(head, targets[k]->number);
            }
        }
        s->blocks[i].loop_head = head;
    }

    uint32_t reach = 0;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const pp_block *block = graph->blocks.items[i];
        pp_stretch *own = &s->blocks[i];
        if (own->loop_head != NEVER)
            own->loop_head = s->blocks[own->loop_head].loop_head;
        own->next_sure = reach <= i && own->loop_head == NEVER ? i : NEVER;
        if (block->next && block->next != graph->discard)
            reach = MAX(reach, block->next->number);
        if (block->taken && block->taken != graph->discard)
            reach = MAX(reach, block->taken->number);
    }
    s->blocks[graph->blocks.count].next_sure = NEVER;
    for (uint32_t i = graph->blocks.count; i-- > 0;)
        s->blocks[i].next_sure = MIN(s->blocks[i].next_sure, s->blocks[i + 1].next_sure);
}

static bool can_repeat(const pp_node *node)
{
    if (node->op == NODE_VARYING)
        return node->source_count == 0;
    for (unsigned i = 0; i < node->source_count; i++) {
        if (pp_names_temp(node->sources[i]))
            return false;
    }
    return node->op <= NODE_COS && node->op != NODE_DDX && node->op != NODE_DDY;
}

/* Of a temporary, on a walk backwards. */
typedef struct future {
    uint32_t read;
    uint32_t write;
    uint8_t live;
} future;

static void note_read(pp_spiller *s, future *futures, pp_lanes lanes, uint32_t position)
{
    futures[lanes.temp].read = position;
    futures[lanes.temp].live |= lanes.mask;
    s->temps[lanes.temp].last_read = MAX(s->temps[lanes.temp].last_read, position);
}

static void survey_node(pp_spiller *s, future *futures, const pp_node *node, uint32_t position)
{
    pp_step *step = &s->steps[position];
    for (unsigned i = 0; i < node->source_count; i++) {
        if (node->sources[i].kind == SOURCE_TEMP) {
            step->next_reads[i] = futures[node->sources[i].index].read;
            step->live[i] = futures[node->sources[i].index].live;
        }
    }
    if (pp_writes_register(node)) {
        future *result = &futures[node->dest];
        step->next_reads[NODE_SOURCES] = result->read;
        step->live[NODE_SOURCES] = result->live;
        step->next_write = result->write;
        s->temps[node->dest].fetch = result->write == NEVER && can_repeat(node) ? node : NULL;
        result->write = position;
        result->live &= (uint8_t)~node->mask;
    }
    for (unsigned i = 0; i < node->source_count; i++) {
        pp_source source = node->sources[i];
        if (source.kind == SOURCE_TEMP)
            note_read(s, futures, (pp_lanes){source.index, source.reads}, position);
    }
}

static void survey_nodes(pp_spiller *s)
{
    const pp_graph *graph = s->graph;
    future *futures = ARENA_ARRAY(graph->memory, future, graph->temps.count);
    for (uint32_t temp = 0; temp < graph->temps.count; temp++) {
        futures[temp] = (future){.read = NEVER, .write = NEVER};
        s->temps[temp].evicted_at = NEVER;
    }

    for (uint32_t i = graph->blocks.count; i-- > 0;) {
        const pp_stretch *block = &s->blocks[i];
        const pp_live_set *live_out = &graph->blocks.items[i]->live_out;
        uint32_t end = block[1].start;
        for (uint32_t k = 0; k < live_out->count; k++) {
            uint32_t next_read = futures[live_out->items[k].temp].read;
            note_read(s, futures, live_out->items[k], next_read == NEVER ? end : next_read);
        }
        for (uint32_t k = block->nodes.count; k-- > 0;)
            survey_node(s, futures, &block->nodes.items[k], block->start + k);
        for (uint32_t k = 0; k < block->live_in.count; k++)
            futures[block->live_in.items[k].temp].live = 0;
    }
}

pp_spiller pp_new_spiller(pp_graph *graph)
{
    pp_spiller s = {.graph = graph, .original = *graph};
    s.blocks = ARENA_ARRAY(graph->memory, pp_stretch, graph->blocks.count + 1);
    s.temps = ARENA_ARRAY(graph->memory, pp_usage, graph->temps.count);
    adopt_plain_order(&s);
    s.steps = ARENA_ARRAY(graph->memory, pp_step, s.blocks[graph->blocks.count].start + 1);
    survey_flow(&s);
    survey_nodes(&s);
    return s;
}
