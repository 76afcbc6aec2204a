/* List scheduling, from the end of each block to its start.
 *
 * Going backwards, a node's readers are placed before it is, so it is known whether its result can
 * stay inside the instruction; and loads and lookups land as late as they can.
 *
 * Of the ready nodes, those that are deep and late go first. But a node may overtake others of the
 * plain order only if the registers suffice at every point that it passes, so filling the units
 * never causes a spill. Only a window of the plain order is looked at, so the time is linear. */
#include "target/mali/pp/schedule.h"

#include "target/mali/pp/order.h"

enum {
    WINDOW = 32,

    /* What can feed a node inside its instruction goes before all else. */
    FEEDING_BONUS = 1 << 28,
};

typedef struct candidate {
    pp_task *task;
    uint64_t urgency; /* 0 once it has been tried for this instruction */
} candidate;

/* The lanes of a temporary whose last reader is in a certain instruction. */
typedef struct dying_lanes {
    const pp_bundle *bundle;
    uint8_t mask;
} dying_lanes;

typedef struct scheduler {
    pp_graph *graph;
    pp_order order;
    pp_pressure limit;
    pp_bundle *bundle;
    dying_lanes *dying;

    /* The window: all from `end` on is scheduled, and all before `start` is not yet in view. */
    uint32_t start;
    uint32_t end;
    uint32_t candidate_count;
    candidate candidates[WINDOW];
} scheduler;

/* Depth alone knows nothing of busy units, and starts more than the registers can hold. */
static candidate candidate_of(pp_task *task, uint32_t bonus)
{
    uint64_t priority = task->depth + task->position + bonus;
    return (candidate){task, priority << 32 | (task->position + 1)};
}

static void add_candidate(scheduler *s, pp_task *task, uint32_t bonus)
{
    s->candidates[s->candidate_count++] = candidate_of(task, bonus);
}

static void slide_window(scheduler *s)
{
    while (s->end > 0 && s->order.sequence[s->end - 1]->is_done)
        s->end--;
    while (s->start > 0 && s->end - s->start < WINDOW) {
        pp_task *task = s->order.sequence[--s->start];
        if (task->waiting == 0)
            add_candidate(s, task, 0);
    }
}

static bool registers_suffice(const scheduler *s, const pp_task *task, pp_pressure change)
{
    int32_t most_lanes = change.lanes > 0 ? s->limit.lanes - change.lanes : INT32_MAX;
    int32_t most_halves = change.halves > 0 ? s->limit.halves - change.halves : INT32_MAX;
    if (change.lanes <= 0 && change.halves <= 0)
        return true;
    for (uint32_t i = task->position + 1; i < s->end; i++) {
        if (s->order.pressures[i].lanes > most_lanes || s->order.pressures[i].halves > most_halves)
            return false;
    }
    return true;
}

static pp_situation situation_of(const scheduler *s, const pp_task *task, const pp_node *node)
{
    pp_situation situation = {.outliving = node->mask};
    if (node->mask && s->dying[node->dest].bundle == s->bundle)
        situation.outliving &= ~(unsigned)s->dying[node->dest].mask;
    for (uint32_t i = task->first_need; i < task->end_need; i++) {
        const pp_task *producer = &s->order.tasks[s->order.needs.items[i]];
        if (producer->waiting > 1)
            continue;
        unsigned units = pp_info(producer->node)->units;
        situation.producers |= units;
        situation.has_vector_producer |=
            (units & MULTIPLIERS) && !pp_is_one_lane(producer->node->mask);
    }
    return situation;
}

static void note_last_reads(scheduler *s, const pp_node *node)
{
    for (unsigned i = 0; i < node->source_count; i++) {
        pp_source source = node->sources[i];
        if (source.kind != SOURCE_TEMP)
            continue;
        unsigned live = s->order.live[source.index];
        if (source.index == node->dest)
            live &= ~(unsigned)node->mask;
        dying_lanes *dying = &s->dying[source.index];
        if (dying->bundle != s->bundle)
            *dying = (dying_lanes){.bundle = s->bundle};
        dying->mask |= (uint8_t)(source.reads & ~live);
    }
}

static uint32_t feeding_bonus(const pp_node *node)
{
    return node->op == NODE_SAMPLE ? 2 * FEEDING_BONUS : FEEDING_BONUS;
}

/* Places a task's node, or a part of it, for which some unit is free. */
static bool try_node(scheduler *s, const pp_task *task, const pp_node *node)
{
    pp_pressure change = pp_pressure_change(&s->order, node);
    if (!registers_suffice(s, task, change) ||
        !pp_place(s->graph, s->bundle, node, situation_of(s, task, node)))
        return false;

    pp_pressure *pressures = s->order.pressures;
    for (uint32_t i = task->position + 1, end = s->end; i < end && (change.lanes | change.halves);
         i++)
        pressures[i] = pp_add_pressure(pressures[i], change);
    note_last_reads(s, node);
    pp_step_over(&s->order, node);
    return true;
}

static bool try_candidate(scheduler *s, candidate *chosen)
{
    pp_task *task = chosen->task;
    if (!try_node(s, task, task->node))
        return false;
    task->is_done = true;
    *chosen = s->candidates[--s->candidate_count];
    for (uint32_t i = task->first_need; i < task->end_need; i++) {
        pp_task *producer = &s->order.tasks[s->order.needs.items[i]];
        if (--producer->waiting == 0 && producer->position >= s->start)
            add_candidate(s, producer, feeding_bonus(producer->node));
    }
    slide_window(s);
    return true;
}

/* Two lanes can go apart, unless one reads the other. */
static bool may_split(const pp_node *node)
{
    if (ir_lane_count(node->mask) != 2 || node->op > NODE_CEIL)
        return false;
    for (unsigned i = 0; i < node->source_count; i++) {
        if (node->sources[i].kind == SOURCE_TEMP && node->sources[i].index == node->dest)
            return false;
    }
    return true;
}

/* Gives one lane to a unit that would be idle. The other may then take any unit. */
static bool try_one_lane(scheduler *s, pp_task *task)
{
    FOR_EACH_BIT(lane, task->node->mask) {
        pp_node part = *task->node;
        pp_reshape(&part, PP_IDENTITY_SWIZZLE, BIT(lane));
        if (pp_free_units(s->bundle, &part) != 0 && try_node(s, task, &part)) {
            pp_node *rest = arena_copy(s->graph->memory, task->node, sizeof *rest);
            pp_reshape(rest, PP_IDENTITY_SWIZZLE, rest->mask & ~BIT(lane));
            task->node = rest;
            return true;
        }
    }
    return false;
}

static candidate *best_untried(scheduler *s)
{
    candidate *best = NULL;
    uint64_t most = 0;
    for (candidate *c = s->candidates; c < s->candidates + s->candidate_count; c++) {
        best = c->urgency > most ? c : best;
        most = MAX(most, c->urgency);
    }
    return best;
}

/* The last node of the plain order is always ready. */
static void place_last(scheduler *s)
{
    candidate *last = s->candidates;
    while (last->task->position != s->end - 1)
        last++;
    try_candidate(s, last);
}

static void fill_bundle(scheduler *s)
{
    for (candidate *c = best_untried(s); c; c = best_untried(s)) {
        c->urgency = 0;
        if (pp_free_units(s->bundle, c->task->node) != 0)
            try_candidate(s, c);
    }
    for (uint32_t i = 0; i < s->candidate_count; i++) {
        candidate *c = &s->candidates[i];
        if (may_split(c->task->node) && try_one_lane(s, c->task) &&
            pp_free_units(s->bundle, c->task->node) != 0)
            try_candidate(s, c);
    }
    for (candidate *c = s->candidates; c < s->candidates + s->candidate_count; c++)
        *c = candidate_of(c->task, 0);
}

static void begin_bundle(scheduler *s, pp_schedule *schedule)
{
    s->bundle = ARENA_NEW(s->graph->memory, pp_bundle);
    s->bundle->first_passed = schedule->plain_order.count - s->end;
    VEC_PUSH(s->graph->memory, &schedule->bundles, s->bundle);
}

static void note_plain_order(scheduler *s, uint32_t count, pp_schedule *schedule)
{
    VEC_RESERVE(s->graph->memory, &schedule->plain_order, schedule->plain_order.count + count);
    for (uint32_t i = count; i-- > 0;) {
        pp_pressure *pressure = &s->order.pressures[i];
        schedule->least_needed = MAX(schedule->least_needed, pressure->lanes);
        schedule->least_needed = MAX(schedule->least_needed, 2 * pressure->halves);
        pp_node *node = s->order.sequence[i]->node;
        *pressure = pp_add_pressure(*pressure, (pp_pressure){node->reserve, node->reserve / 2});
        schedule->plain_order.items[schedule->plain_order.count++] = node;
    }
}

static void schedule_block(scheduler *s, const pp_block *block, pp_schedule *schedule)
{
    pp_enter_from_end(&s->order, block);
    s->start = s->end = block->nodes.count;
    slide_window(s);

    begin_bundle(s, schedule);
    if (block->taken)
        place_last(s);
    else if (pp_ends_in_jump(block))
        pp_reserve_jump(s->bundle);
    else if (!block->next)
        s->bundle->closed |= BIT(PP_BRANCH); /* an instruction that stops cannot branch */

    for (;;) {
        if (s->limit.lanes > 0)
            fill_bundle(s);
        else if (s->end > 0 && s->bundle->closed == 0)
            place_last(s);
        s->bundle->end_passed = schedule->plain_order.count - s->end;
        if (s->end == 0)
            break;
        begin_bundle(s, schedule);
    }
    pp_leave_at_start(&s->order, block);
}

pp_schedule pp_schedule_graph(pp_graph *graph, int32_t lane_limit, int32_t hopeless)
{
    scheduler s;
    s.graph = graph;
    s.order = pp_new_order(graph);
    s.limit = (pp_pressure){lane_limit, lane_limit / 2};
    s.dying = ARENA_ARRAY(graph->memory, dying_lanes, graph->temps.count);
    s.candidate_count = 0;

    uint32_t block_count = graph->blocks.count;
    pp_schedule schedule = {.starts = ARENA_ARRAY(graph->memory, uint32_t, block_count + 1)};
    for (uint32_t i = block_count; i-- > 0;) {
        const pp_block *block = graph->blocks.items[i];
        pp_order_block(&s.order, block);
        note_plain_order(&s, block->nodes.count, &schedule);
        if (schedule.least_needed > hopeless)
            return schedule;
        if (block->nodes.count > 0 || !block->next || pp_ends_in_jump(block))
            schedule_block(&s, block, &schedule);
        schedule.starts[i] = schedule.bundles.count;
    }

    pp_bundle **bundles = schedule.bundles.items;
    uint32_t count = schedule.bundles.count;
    for (uint32_t i = 0; i <= block_count; i++)
        schedule.starts[i] = count - schedule.starts[i];
    for (uint32_t i = 0; i < count / 2; i++) {
        pp_bundle *bundle = bundles[i];
        bundles[i] = bundles[count - 1 - i];
        bundles[count - 1 - i] = bundle;
    }
    return schedule;
}
