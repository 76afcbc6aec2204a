/* Dependences, lane by lane, and the plain order. That is the order of the source, which usually
 * finishes one thing before it starts the next, except that a node sinks to its first reader
 * whenever that takes no more registers. */
#include "target/mali/pp/order.h"

enum {
    /* Depth counts three stages to an instruction: multipliers, adders, combiner. */
    STAGES = 3,
};

typedef struct reader {
    uint32_t node;
    uint32_t previous; /* plus 1 */
    uint8_t lanes;     /* those not overwritten since */
} reader;

typedef struct temp_history {
    uint32_t writers[4];
    uint32_t last_reader; /* plus 1 */
} temp_history;

typedef struct pp_history {
    temp_history *temps;
    VEC(reader) readers;
    uint32_t base; /* nodes count from 1, through all blocks; those up to here are in others */
    uint32_t *last_needed_by; /* by task, to drop repeated needs */
    uint32_t *unordered;      /* by task: like `waiting`, for finding the plain order */
    uint32_t *stack;
} pp_history;

pp_order pp_new_order(pp_graph *graph)
{
    uint32_t longest = 0;
    for (uint32_t i = 0; i < graph->blocks.count; i++)
        longest = MAX(longest, graph->blocks.items[i]->nodes.count);

    arena *memory = graph->memory;
    pp_history *history = ARENA_NEW(memory, pp_history);
    history->temps = ARENA_ARRAY(memory, temp_history, graph->temps.count);
    history->last_needed_by = ARENA_ARRAY(memory, uint32_t, longest);
    history->unordered = ARENA_ARRAY(memory, uint32_t, longest);
    history->stack = ARENA_ARRAY(memory, uint32_t, longest);
    VEC_RESERVE(memory, &history->readers, 2 * longest);
    pp_order order = {.graph = graph,
                      .tasks = ARENA_ARRAY(memory, pp_task, longest),
                      .sequence = ARENA_ARRAY(memory, pp_task *, longest),
                      .pressures = ARENA_ARRAY(memory, pp_pressure, longest),
                      .live = ARENA_ARRAY(memory, uint8_t, graph->temps.count),
                      .history = history};
    VEC_RESERVE(memory, &order.needs, 2 * longest);
    return order;
}

pp_pressure pp_enter_from_end(pp_order *order, const pp_block *block)
{
    pp_pressure pressure = {0};
    for (uint32_t i = 0; i < block->live_out.count; i++) {
        pp_lanes lanes = block->live_out.items[i];
        pressure = pp_add_pressure(pressure, pp_weigh_change(lanes.mask, order->live[lanes.temp]));
        order->live[lanes.temp] |= lanes.mask;
    }
    return pressure;
}

void pp_step_over(pp_order *order, const pp_node *node)
{
    if (pp_writes_register(node))
        order->live[node->dest] &= (uint8_t)~node->mask;
    for (unsigned i = 0; i < node->source_count; i++) {
        if (node->sources[i].kind == SOURCE_TEMP)
            order->live[node->sources[i].index] |= node->sources[i].reads;
    }
}

void pp_leave_at_start(pp_order *order, const pp_block *block)
{
    for (uint32_t i = 0; i < block->live_in.count; i++)
        order->live[block->live_in.items[i].temp] = 0;
}

pp_pressure pp_pressure_change(const pp_order *order, const pp_node *node)
{
    pp_pressure change = {0};
    uint32_t dest = pp_writes_register(node) ? node->dest : NO_TEMP;
    if (dest != NO_TEMP)
        change = pp_weigh_change(order->live[dest] & ~(unsigned)node->mask, order->live[dest]);
    for (unsigned i = 0; i < node->source_count; i++) {
        pp_source source = node->sources[i];
        if (source.kind != SOURCE_TEMP)
            continue;
        unsigned live = order->live[source.index] & (source.index == dest ? ~node->mask : ~0);
        if ((source.reads & ~live) == 0)
            continue;
        for (unsigned j = 0; j < i; j++) {
            if (node->sources[j].index == source.index && node->sources[j].kind == SOURCE_TEMP)
                live |= node->sources[j].reads;
        }
        change = pp_add_pressure(change, pp_weigh_change(live | source.reads, live));
    }
    return change;
}

/* Makes the node `later` wait for `earlier`, if that is another node of this block. */
static inline void add_need(pp_order *order, uint32_t later, uint32_t earlier, bool reads_it)
{
    pp_history *history = order->history;
    if (earlier <= history->base || earlier == later)
        return;
    uint32_t number = earlier - history->base - 1;
    if (history->last_needed_by[number] == later)
        return;
    history->last_needed_by[number] = later;
    VEC_PUSH(order->graph->memory, &order->needs, number);
    order->tasks[number].waiting++;

    pp_task *task = &order->tasks[later - history->base - 1];
    task->depth = MAX(task->depth, order->tasks[number].depth + reads_it);
}

static void note_read(pp_order *order, uint32_t node, pp_source source)
{
    pp_history *history = order->history;
    temp_history *temp = &history->temps[source.index];
    uint32_t previous = 0;
    FOR_EACH_BIT(lane, source.reads) {
        if (temp->writers[lane] != previous)
            add_need(order, node, temp->writers[lane], true);
        previous = temp->writers[lane];
    }
    VEC_PUSH(order->graph->memory, &history->readers,
             (reader){node, temp->last_reader, source.reads});
    temp->last_reader = history->readers.count;
}

static void note_write(pp_order *order, uint32_t node, uint32_t dest, unsigned mask)
{
    pp_history *history = order->history;
    temp_history *temp = &history->temps[dest];
    FOR_EACH_BIT(lane, mask) {
        if (temp->writers[lane] > history->base)
            add_need(order, node, temp->writers[lane], true);
        temp->writers[lane] = node;
    }
    for (uint32_t *link = &temp->last_reader; *link != 0;) {
        reader *r = &history->readers.items[*link - 1];
        if (r->node <= history->base)
            break;
        if (r->lanes & mask)
            add_need(order, node, r->node, false);
        r->lanes &= (uint8_t)~mask;
        if (r->lanes == 0)
            *link = r->previous;
        else
            link = &r->previous;
    }
}

/* The stage in which a node is done, if its operands are ready for stage `ready`. */
static uint32_t finishing_stage(const pp_node *node, uint32_t ready)
{
    unsigned units = pp_info(node)->units;
    if (!(units & (ARITHMETIC_UNITS | BIT(PP_STORE) | BIT(PP_BRANCH))))
        return MAX(round_up(ready, STAGES), STAGES) - 1;

    unsigned stages = (units & MULTIPLIERS ? 1 : 0) | (units & ADDERS ? 2 : 0);
    if (stages == 0 || ((units & BIT(PP_COMBINE)) && pp_is_one_lane(node->mask)))
        stages |= 4;
    ready = MAX(ready, STAGES);
    return ready + lowest_bit((stages | stages << STAGES) >> ready % STAGES);
}

static bool looks_at_neighbours(const pp_node *node)
{
    return node->op == NODE_SAMPLE || node->op == NODE_DDX || node->op == NODE_DDY;
}

static void find_needs(pp_order *order, const pp_block *block)
{
    uint32_t base = order->history->base;
    uint32_t last_discard = 0;
    order->needs.count = 0;
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        pp_node *node = &block->nodes.items[i];
        pp_task *task = &order->tasks[i];
        *task = (pp_task){.node = node, .first_need = order->needs.count};
        for (unsigned j = 0; j < node->source_count; j++) {
            if (pp_names_temp(node->sources[j]))
                note_read(order, base + 1 + i, node->sources[j]);
        }
        bool spoils_slot = node->op == NODE_STORE && pp_stores_whole_slot(node);
        if (node->mask)
            note_write(order, base + 1 + i, node->dest, spoils_slot ? ALL_LANES : node->mask);

        /* A pixel must stay until its quad has made the lookups that come before the discard. */
        for (; node->op == NODE_DISCARD && last_discard < i; last_discard++) {
            const pp_node *earlier = &block->nodes.items[last_discard];
            if (looks_at_neighbours(earlier) || earlier->op == NODE_DISCARD)
                add_need(order, base + 1 + i, base + 1 + last_discard, true);
        }
        task->end_need = order->needs.count;
        task->depth = finishing_stage(node, task->depth);
    }
    order->history->base += block->nodes.count;
}

void pp_order_block(pp_order *order, const pp_block *block)
{
    find_needs(order, block);
    uint32_t count = block->nodes.count;
    uint32_t *unordered = order->history->unordered;
    uint32_t *stack = order->history->stack;
    for (uint32_t i = 0; i < count; i++)
        unordered[i] = order->tasks[i].waiting;

    const uint32_t ordered = UINT32_MAX;
    pp_pressure pressure = pp_enter_from_end(order, block);
    uint32_t cursor = count - 1;
    uint32_t height = 0;
    for (uint32_t position = count; position > 0;) {
        while (unordered[cursor] == ordered)
            cursor--;
        uint32_t number = height > 0 ? stack[--height] : cursor;
        pp_task *task = &order->tasks[number];
        pp_pressure change = pp_pressure_change(order, task->node);
        if (number != cursor && change.lanes > 0)
            continue;

        task->position = --position;
        order->sequence[position] = task;
        order->pressures[position] = pressure;
        pressure = pp_add_pressure(pressure, change);
        pp_step_over(order, task->node);
        unordered[number] = ordered;
        for (uint32_t i = task->first_need; i < task->end_need; i++) {
            if (--unordered[order->needs.items[i]] == 0)
                stack[height++] = order->needs.items[i];
        }
    }
    pp_leave_at_start(order, block);
}
