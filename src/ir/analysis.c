#include "ir/analysis.h"

struct ir_analyses {
    ir_order order;
    ir_dominance *dominance;
    ir_loop_forest loops;
    ir_liveness liveness;
};

static void link_block(const ir_order *order, ir_block *block)
{
    const ir_instr *closer = block->closer;
    block->successors[0] = IR_NO_BLOCK;
    block->successors[1] = IR_NO_BLOCK;
    if (closer->op == OP_if) {
        block->successors[0] = ir_block_after(order, closer);
        block->successors[1] = ir_block_after(order, closer->construct->middle);
    } else if (ir_has(closer, IR_OP_EDGE)) {
        const ir_construct *construct = closer->construct;
        bool repeats = ir_edge_join(closer) == &construct->head;
        block->successors[0] = ir_block_after(order, repeats ? construct->begin : construct->end);
    }
}

static ir_order compute_order(arena *memory, ir_function *function)
{
    ir_order order = {.block_count = 1};
    order.opened_blocks = ARENA_ARRAY(memory, uint32_t, function->id_count);
    IR_FOR_EACH(instr, function) {
        if (ir_has(instr, IR_OP_CONTROL))
            order.opened_blocks[instr->id] = order.block_count++;
    }

    order.blocks = ARENA_ARRAY(memory, ir_block, order.block_count);
    ir_block *block = order.blocks;
    *block = (ir_block){.opener = &function->begin, .is_reachable = true};
    for (ir_instr *instr = function->begin.next; instr; instr = instr->next) {
        if (!ir_has(instr, IR_OP_CONTROL))
            continue;
        block->closer = instr;
        link_block(&order, block);
        for (unsigned i = 0; i < 2 && block->successors[i] != IR_NO_BLOCK; i++)
            order.blocks[block->successors[i]].is_reachable |= block->is_reachable;
        if (instr->op != OP_end)
            (++block)->opener = instr;
    }
    return order;
}

static uint32_t common_dominator(const ir_dominance *tree, uint32_t a, uint32_t b)
{
    while (a != b) {
        if (a > b)
            a = tree[a].parent;
        else
            b = tree[b].parent;
    }
    return a;
}

/* Edges that lead back change no dominator, so one walk in order finds all. A join takes its edges
 * from the last to the first, so that its dominator only ever climbs. */
static void find_dominators(arena *memory, const ir_order *order, ir_dominance *tree)
{
    uint32_t *latest_edge = ARENA_ARRAY(memory, uint32_t, order->block_count); /* a block, plus 1 */
    uint32_t *earlier_edge = ARENA_ARRAY(memory, uint32_t, order->block_count);
    for (uint32_t i = 0; i < order->block_count; i++)
        tree[i].parent = IR_NO_BLOCK;

    for (uint32_t i = 0; i < order->block_count; i++) {
        const ir_block *block = &order->blocks[i];
        for (uint32_t edge = latest_edge[i]; edge != 0; edge = earlier_edge[edge - 1]) {
            uint32_t known = tree[i].parent;
            tree[i].parent =
                known == IR_NO_BLOCK ? edge - 1 : common_dominator(tree, known, edge - 1);
        }

        uint32_t successor = block->successors[0];
        if (!block->is_reachable || successor == IR_NO_BLOCK || successor <= i)
            continue;
        earlier_edge[i] = latest_edge[successor];
        latest_edge[successor] = i + 1;
        if (block->successors[1] != IR_NO_BLOCK)
            tree[block->successors[1]].parent = i;
    }
}

static ir_dominance *compute_dominance(arena *memory, const ir_order *order)
{
    ir_dominance *tree = ARENA_ARRAY(memory, ir_dominance, order->block_count);
    find_dominators(memory, order, tree);

    uint32_t *descendants = ARENA_ARRAY(memory, uint32_t, order->block_count);
    for (uint32_t i = order->block_count - 1; i > 0; i--) {
        if (tree[i].parent != IR_NO_BLOCK)
            descendants[tree[i].parent] += descendants[i] + 1;
    }
    for (uint32_t i = 1; i < order->block_count; i++) {
        if (tree[i].parent == IR_NO_BLOCK)
            continue;
        ir_dominance *parent = &tree[tree[i].parent];
        tree[i].rank = parent->last_rank + 1;
        tree[i].last_rank = tree[i].rank;
        parent->last_rank += descendants[i] + 1;
    }
    return tree;
}

static ir_loop_forest compute_loops(arena *memory, const ir_order *order)
{
    VEC(ir_loop) loops = {0};
    uint32_t *innermost = ARENA_ARRAY(memory, uint32_t, order->block_count);
    uint32_t current = IR_NO_LOOP;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < order->block_count; i++) {
        const ir_instr *opener = order->blocks[i].opener;
        if (opener->op == OP_loop) {
            VEC_PUSH(memory, &loops, (ir_loop){opener->construct, current, ++depth});
            current = loops.count - 1;
        } else if (opener->op == OP_end_loop) {
            assert(loops.items);
            current = loops.items[current].parent;
            depth--;
        }
        innermost[i] = current;
    }
    return (ir_loop_forest){loops.count, loops.items, innermost};
}

typedef struct live_walk {
    ir_live_range *ranges;
    uint32_t *kinds;       /* by id */
    uint32_t *loop_depths; /* by id: how many loops are around the definition */
    VEC(const ir_construct *) loops;
} live_walk;

static void start_range(live_walk *walk, const ir_instr *def, uint32_t position)
{
    walk->ranges[def->id] = (ir_live_range){position, position, 0};
    walk->kinds[def->id] = def->kind;
}

static void extend_range(live_walk *walk, ir_value source, uint32_t position)
{
    uint32_t id = source.def->id;
    if (id == 0)
        return;
    ir_live_range *range = &walk->ranges[id];
    if (walk->loop_depths[id] < walk->loops.count)
        position = walk->ranges[walk->loops.items[walk->loop_depths[id]]->end->id].start;
    range->end = MAX(range->end, position);
    for (unsigned lane = 0; lane < source.lanes; lane++)
        range->read_mask |= BIT(ir_def_lane(source, lane));
}

static void count_live_lanes(arena *memory, const live_walk *walk, ir_liveness *live)
{
    live->live_lanes = ARENA_ARRAY(memory, uint32_t, live->position_count);
    for (uint32_t id = 1; id < live->id_count; id++) {
        ir_live_range range = live->ranges[id];
        uint32_t lanes = walk->kinds[id] == IR_REF ? 0 : count_bits(range.read_mask);
        live->live_lanes[range.start] += lanes;
        live->live_lanes[range.end] -= lanes;
    }
    for (uint32_t i = 0; i < live->position_count; i++) {
        live->live_lanes[i] += i > 0 ? live->live_lanes[i - 1] : 0;
        live->peak_lanes = MAX(live->peak_lanes, live->live_lanes[i]);
    }
}

static ir_liveness compute_liveness(arena *memory, const ir_function *function)
{
    ir_liveness live = {.id_count = function->id_count, .position_count = 1};
    live.ranges = ARENA_ARRAY(memory, ir_live_range, live.id_count);
    live_walk walk = {
        .ranges = live.ranges,
        .kinds = ARENA_ARRAY(memory, uint32_t, live.id_count),
        .loop_depths = ARENA_ARRAY(memory, uint32_t, live.id_count),
    };
    for (uint32_t i = 0; i < function->parameters.count; i++)
        start_range(&walk, function->parameters.items[i], 0);
    IR_FOR_EACH(instr, function)
        start_range(&walk, instr, live.position_count++);

    IR_FOR_EACH(instr, function) {
        uint32_t position = live.ranges[instr->id].start;
        for (uint32_t i = 0; i < instr->source_count; i++)
            extend_range(&walk, instr->sources[i], position);
        if (instr->op == OP_loop)
            VEC_PUSH(memory, &walk.loops, instr->construct);
        walk.loops.count -= instr->op == OP_end_loop;
        walk.loop_depths[instr->id] = walk.loops.count;

        const ir_join *join = ir_join_after(instr);
        for (uint32_t i = 0; join && i < join->phis.count; i++) {
            start_range(&walk, join->phis.items[i], position);
            walk.loop_depths[join->phis.items[i]->id] = walk.loops.count;
        }
    }
    count_live_lanes(memory, &walk, &live);
    return live;
}

static arena *memory_of(const ir_function *function)
{
    return &function->shader->ctx->memory;
}

/* True if the caller must compute the analysis, which counts as valid from now on. */
static bool claim(ir_function *function, unsigned analysis)
{
    if (!function->analyses)
        function->analyses = ARENA_NEW(memory_of(function), struct ir_analyses);
    bool is_missing = (function->valid_analyses & analysis) == 0;
    function->valid_analyses |= analysis;
    return is_missing;
}

const ir_order *ir_get_order(ir_function *function)
{
    if (claim(function, IR_ORDER))
        function->analyses->order = compute_order(memory_of(function), function);
    return &function->analyses->order;
}

const ir_dominance *ir_get_dominance(ir_function *function)
{
    const ir_order *order = ir_get_order(function);
    if (claim(function, IR_DOMINANCE))
        function->analyses->dominance = compute_dominance(memory_of(function), order);
    return function->analyses->dominance;
}

const ir_loop_forest *ir_get_loops(ir_function *function)
{
    const ir_order *order = ir_get_order(function);
    if (claim(function, IR_LOOPS))
        function->analyses->loops = compute_loops(memory_of(function), order);
    return &function->analyses->loops;
}

const ir_liveness *ir_get_liveness(ir_function *function)
{
    if (claim(function, IR_LIVENESS))
        function->analyses->liveness = compute_liveness(memory_of(function), function);
    return &function->analyses->liveness;
}

/* Dominance and loops follow from the order, and that from its CONTROL instructions. */
static bool is_order_current(const ir_function *function, const ir_order *order)
{
    uint32_t block = 0;
    for (const ir_instr *instr = function->begin.next; instr; instr = instr->next) {
        if (ir_has(instr, IR_OP_CONTROL) && order->blocks[block++].closer != instr)
            return false;
    }
    return true;
}

static bool is_liveness_current(ir_function *function, const ir_liveness *kept)
{
    arena *scratch = &function->shader->ctx->scratch;
    arena_mark mark = arena_save(scratch);
    ir_liveness fresh = compute_liveness(scratch, function);
    bool is_same = fresh.id_count == kept->id_count &&
                   memcmp(fresh.ranges, kept->ranges, fresh.id_count * sizeof *fresh.ranges) == 0;
    arena_restore(scratch, mark);
    return is_same;
}

const char *ir_find_stale_analysis(ir_function *function)
{
    unsigned valid = function->valid_analyses;
    if (valid & (IR_ORDER | IR_DOMINANCE | IR_LOOPS) &&
        !is_order_current(function, &function->analyses->order))
        return "block order";
    if (valid & IR_LIVENESS && !is_liveness_current(function, &function->analyses->liveness))
        return "liveness";
    return NULL;
}
