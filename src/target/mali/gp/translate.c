/* From IR to nodes: a node for each lane, a block for each run between markers, and a variable for
 * each lane of a phi. */
#include "target/mali/gp/graph.h"
#include "target/mali/gp/isa.h"

/* Loads straight from an address register keep it busy until their last user has run. So that one
 * of the three is always to be had, further loads of a block are moved out at once. */
#define DIRECT_ADDRESSES 2

/* Few enough that the registers hold all that a block makes. */
#define NODES_BETWEEN_SPILLS 40

typedef VEC(uint32_t) block_list;

typedef struct translator {
    gp_graph *graph;
    gp_value (*values)[IR_MAX_LANES]; /* by instruction */
    uint32_t depth;                   /* of ifs and loops */
    uint32_t loop;
    block_list *breaks; /* blocks that jump out of that loop */

    /* Of the block in hand. */
    gp_id first_node;
    gp_id direct_addresses[DIRECT_ADDRESSES];
    bool has_loaded;              /* from scratch memory */
    uint32_t first_unstored_slot; /* it has stored to none from here on */
} translator;

static uint32_t start_block(translator *t)
{
    gp_graph *graph = t->graph;
    VEC_PUSH(graph->memory, &graph->blocks,
             (gp_block){.loop = t->loop, .always_runs = t->depth == 0});
    memset(t->direct_addresses, 0, sizeof t->direct_addresses);
    t->first_node = graph->nodes.count;
    t->has_loaded = false;
    t->first_unstored_slot = 0;
    return graph->blocks.count - 1;
}

static gp_value read_lane(const translator *t, ir_value value, unsigned lane)
{
    if (value.def->op == OP_constant)
        return gp_constant(t->graph, (float)ir_constant_float(value, lane));
    if (value.def->op == OP_undef)
        return gp_constant(t->graph, 0);
    return t->values[value.def->id][ir_def_lane(value, lane)];
}

static gp_value both_ways(gp_graph *graph, gp_node_op compare, gp_node_op combine, gp_value x,
                          gp_value y)
{
    gp_value forwards = gp_binary(graph, compare, x, y);
    return gp_binary(graph, combine, forwards, gp_binary(graph, compare, y, x));
}

static _Noreturn void refuse_op(context *ctx, const ir_instr *instr)
{
    error_at(ctx, instr->loc, "the Mali GP has no '%s'", ir_ops[instr->op].name);
    context_refuse(ctx);
}

static gp_value translate_lane(const translator *t, const ir_instr *instr, unsigned lane)
{
    static const uint8_t node_ops[IR_OP_COUNT] = {
        [OP_fadd] = NODE_ADD,   [OP_fmul] = NODE_MUL,     [OP_fmin] = NODE_MIN,
        [OP_fmax] = NODE_MAX,   [OP_sge] = NODE_GE,       [OP_slt] = NODE_LT,
        [OP_fsign] = NODE_SIGN, [OP_ffloor] = NODE_FLOOR, [OP_frcp] = NODE_RCP,
        [OP_frsq] = NODE_RSQRT, [OP_fexp2] = NODE_EXP2,   [OP_flog2] = NODE_LOG2,
    };
    gp_graph *graph = t->graph;
    gp_value x = read_lane(t, instr->sources[0], lane);
    gp_value y = instr->source_count > 1 ? read_lane(t, instr->sources[1], lane) : x;
    gp_node_op op = node_ops[instr->op];
    if (op != NODE_CONSTANT)
        return instr->source_count == 1 ? gp_unary(graph, op, x) : gp_binary(graph, op, x, y);

    switch (instr->op) {
    case OP_fneg:
        return gp_negate(x);
    case OP_fabs:
        return gp_abs(graph, x);
    case OP_fsat:
        x = gp_binary(graph, NODE_MAX, x, gp_constant(graph, 0));
        return gp_binary(graph, NODE_MIN, x, gp_constant(graph, 1));
    case OP_fceil:
        return gp_negate(gp_unary(graph, NODE_FLOOR, gp_negate(x)));
    case OP_ftrunc:
        return gp_truncate(graph, x);
    case OP_ffract:
        return gp_binary(graph, NODE_ADD, x, gp_negate(gp_unary(graph, NODE_FLOOR, x)));
    case OP_fdiv:
        return gp_binary(graph, NODE_MUL, x, gp_unary(graph, NODE_RCP, y));
    case OP_fsqrt:
        return gp_unary(graph, NODE_RCP, gp_unary(graph, NODE_RSQRT, x));
    case OP_seq:
        return both_ways(graph, NODE_GE, NODE_MIN, x, y);
    case OP_sne:
        return both_ways(graph, NODE_LT, NODE_MAX, x, y);
    case OP_select:
        return gp_select(graph, x, y, read_lane(t, instr->sources[2], lane));
    default:
        refuse_op(graph->ctx, instr);
    }
}

static gp_value translate_dot(const translator *t, const ir_instr *instr)
{
    gp_value sum = {0};
    for (unsigned lane = 0; lane < instr->sources[0].lanes; lane++) {
        gp_value x = read_lane(t, instr->sources[0], lane);
        gp_value product = gp_binary(t->graph, NODE_MUL, x, read_lane(t, instr->sources[1], lane));
        sum = lane == 0 ? product : gp_binary(t->graph, NODE_ADD, sum, product);
    }
    return sum;
}

static bool is_direct_address(translator *t, gp_id address)
{
    for (unsigned i = 0; i < DIRECT_ADDRESSES; i++) {
        if (!t->direct_addresses[i])
            t->direct_addresses[i] = address;
        if (t->direct_addresses[i] == address)
            return true;
    }
    return false;
}

/* Moves a constant term of an index into the row, so that neighbouring loads share an address. */
static gp_value split_index(const translator *t, const ir_instr *load, uint32_t *row)
{
    ir_value index = ir_io_index(load);
    for (unsigned i = 0; index.def->op == OP_fadd && i < 2; i++) {
        ir_value term = ir_lane(index.def->sources[i], index.swizzle);
        double offset = ir_is_constant(term) ? ir_constant_float(term, 0) : -1;
        const gp_node *rest = &t->graph->nodes.items[read_lane(t, index, 0).id];
        if (offset >= 0 && offset < load->io.slot_count && rest->op == NODE_ADD) {
            *row += (uint32_t)offset;
            return read_lane(t, index.def->sources[1 - i], index.swizzle);
        }
    }
    return read_lane(t, index, 0);
}

static uint32_t scratch_row(const gp_graph *graph, const ir_instr *access)
{
    return GP_MEMORY_ROWS - graph->temporary_rows + access->io.slot;
}

/* What scratch memory holds is moved out at once, since a later block may overwrite it. */
static gp_value translate_load(translator *t, const ir_instr *load, unsigned lane)
{
    gp_graph *graph = t->graph;
    bool stays = load->op != OP_load_scratch;
    uint32_t row = stays ? load->io.slot : scratch_row(graph, load);
    lane += load->io.component;

    gp_id loaded;
    if (load->source_count == 0) {
        gp_node_op op = load->op == OP_load_input ? NODE_ATTRIBUTE : NODE_UNIFORM;
        loaded = gp_leaf(graph, op, 4 * row + lane).id;
    } else {
        gp_id address = gp_unary(graph, NODE_ADDRESS, split_index(t, load, &row)).id;
        loaded = gp_add_node(graph, NODE_INDEXED, address, 4 * row + lane);
        stays = stays && is_direct_address(t, address);
    }
    return gp_value_of(stays ? loaded : gp_add_node(graph, NODE_MOVE, loaded, 0));
}

/* Nodes have no order within a block, so accesses that may meet get blocks of their own. */
static void order_scratch_access(translator *t, const ir_instr *access)
{
    bool loads = access->op == OP_load_scratch;
    if (loads ? t->first_unstored_slot > 0
              : t->has_loaded || access->io.slot < t->first_unstored_slot)
        start_block(t);
    if (loads)
        t->has_loaded = true;
    else
        t->first_unstored_slot = access->io.slot + access->io.slot_count;
}

static void translate_save(const translator *t, const ir_instr *store)
{
    gp_graph *graph = t->graph;
    gp_value row = gp_constant(graph, (float)scratch_row(graph, store));
    if (ir_io_index(store).def)
        row = gp_binary(graph, NODE_ADD, row, read_lane(t, ir_io_index(store), 0));
    for (unsigned lane = 0; lane < store->sources[0].lanes; lane++) {
        if (!(store->io.mask & BIT(lane)))
            continue;
        gp_id source = gp_plain(graph, read_lane(t, store->sources[0], lane));
        gp_add_save(graph, source, gp_plain(graph, row), store->io.component + lane);
    }
}

static void translate_store(const translator *t, const ir_instr *store)
{
    for (unsigned lane = 0; lane < store->sources[0].lanes; lane++) {
        if (store->io.mask & BIT(lane))
            gp_add_node(t->graph, NODE_OUTPUT,
                        gp_plain(t->graph, read_lane(t, store->sources[0], lane)),
                        4 * store->io.slot + store->io.component + lane);
    }
}

static void translate_instr(translator *t, const ir_instr *instr)
{
    if (t->graph->spills && t->graph->nodes.count - t->first_node >= NODES_BETWEEN_SPILLS)
        start_block(t);
    if (instr->op == OP_load_scratch || instr->op == OP_store_scratch)
        order_scratch_access(t, instr);

    gp_value *results = t->values[instr->id];
    if (ir_has(instr, IR_OP_LANEWISE)) {
        for (unsigned lane = 0; lane < instr->lanes; lane++)
            results[lane] = translate_lane(t, instr, lane);
        return;
    }
    switch (instr->op) {
    case OP_vec:
        for (unsigned lane = 0; lane < instr->lanes; lane++)
            results[lane] = read_lane(t, instr->sources[lane], 0);
        break;
    case OP_fdot:
        results[0] = translate_dot(t, instr);
        break;
    case OP_load_input:
    case OP_load_uniform:
    case OP_load_scratch:
        for (unsigned lane = 0; lane < instr->lanes; lane++)
            results[lane] = translate_load(t, instr, lane);
        break;
    case OP_store_scratch:
        translate_save(t, instr);
        break;
    case OP_store_output:
        translate_store(t, instr);
        break;
    default:
        refuse_op(t->graph->ctx, instr);
    }
}

/* Control flow */

/* Ends the block, and returns its number so that the target can be filled in. */
static uint32_t branch_if(translator *t, gp_value condition)
{
    gp_id branch = gp_add_node(t->graph, NODE_BRANCH, gp_plain(t->graph, condition), 0);
    VEC_LAST(&t->graph->blocks).branch = branch;
    return start_block(t) - 1;
}

static uint32_t jump(translator *t)
{
    return branch_if(t, gp_constant(t->graph, 1));
}

static void set_target(const translator *t, uint32_t block, uint32_t target)
{
    t->graph->blocks.items[block].target = target;
}

/* The phis of a join with one edge are just what that edge carries. */
static void declare_phis(const translator *t, const ir_join *join)
{
    for (uint32_t i = 0; i < join->phis.count && join->edges.count > 1; i++) {
        const ir_instr *phi = join->phis.items[i];
        for (unsigned lane = 0; lane < phi->lanes; lane++)
            t->values[phi->id][lane] = gp_value_of(gp_add_variable(t->graph));
    }
}

static void translate_edge(const translator *t, const ir_instr *edge)
{
    const ir_join *join = ir_edge_join(edge);
    for (uint32_t i = 0; i < join->phis.count; i++) {
        const ir_instr *phi = join->phis.items[i];
        for (unsigned lane = 0; lane < phi->lanes; lane++) {
            gp_value value = read_lane(t, edge->sources[i], lane);
            if (join->edges.count == 1)
                t->values[phi->id][lane] = value;
            else
                gp_add_write(t->graph, t->values[phi->id][lane].id, gp_plain(t->graph, value));
        }
    }
}

static bool translate_run(translator *t, const ir_instr *first, const ir_instr *end);

/* The instructions between two markers of an if. The second is the arm's edge. */
typedef struct arm {
    const ir_instr *first;
    const ir_instr *edge;
} arm;

static bool translate_arm(translator *t, arm code)
{
    if (!translate_run(t, code.first, code.edge))
        return false;
    translate_edge(t, code.edge);
    return true;
}

/* An arm with nothing to do but take an edge needs no block. Nothing reads the variables of the
 * join before it is reached, so they are written ahead of the branch, taken or not. */
static bool is_bare(arm code)
{
    return code.first == code.edge || code.first->op == OP_break;
}

static bool translate_if(translator *t, const ir_construct *branch)
{
    gp_graph *graph = t->graph;
    gp_value condition = read_lane(t, branch->begin->sources[0], 0);
    arm far = {branch->begin->next, branch->middle};
    arm near = {branch->middle->next, branch->end};
    if (is_bare(near) && !is_bare(far) && far.first->op != OP_continue) {
        arm first = far;
        far = near;
        near = first;
        condition = gp_not(graph, condition);
    }

    declare_phis(t, &branch->exit);
    if (is_bare(far))
        translate_edge(t, far.first);
    t->depth++;
    uint32_t fork = branch_if(t, condition);
    bool near_joins = translate_arm(t, near);
    bool far_joins = far.first == far.edge;

    /* The block that jumps to the join, if one does. */
    uint32_t leaper = far_joins ? fork : UINT32_MAX;
    if (!is_bare(far)) {
        leaper = near_joins ? jump(t) : UINT32_MAX;
        set_target(t, fork, start_block(t));
        far_joins = translate_arm(t, far);
    } else if (!far_joins) {
        VEC_PUSH(graph->memory, t->breaks, fork);
    }
    t->depth--;
    start_block(t);
    if (leaper != UINT32_MAX)
        set_target(t, leaper, graph->blocks.count - 1);
    return near_joins || far_joins;
}

static void repeat_loop(translator *t, const ir_instr *edge)
{
    translate_edge(t, edge);
    set_target(t, jump(t), t->graph->loops.items[t->loop].first_block);
}

static bool translate_loop(translator *t, const ir_construct *loop)
{
    gp_graph *graph = t->graph;
    declare_phis(t, &loop->head);
    declare_phis(t, &loop->exit);
    translate_edge(t, loop->begin);

    block_list breaks = {0};
    translator body = *t;
    body.depth++;
    body.loop = graph->loops.count;
    body.breaks = &breaks;
    VEC_PUSH(graph->memory, &graph->loops,
             (gp_loop){t->loop, graph->blocks.count, 0, loop->trip_count, loop->begin->loc});
    start_block(&body);
    if (translate_run(&body, loop->begin->next, loop->end))
        repeat_loop(&body, loop->end);

    start_block(t);
    graph->loops.items[body.loop].exit_block = graph->blocks.count - 1;
    for (uint32_t i = 0; i < breaks.count; i++)
        set_target(t, breaks.items[i], graph->blocks.count - 1);
    return breaks.count > 0;
}

/* Returns whether control reaches `end`. */
static bool translate_run(translator *t, const ir_instr *first, const ir_instr *end)
{
    for (const ir_instr *instr = first; instr != end; instr = instr->next) {
        t->graph->loc = instr->loc;
        t->graph->is_exact = (instr->flags & IR_EXACT) != 0;
        switch (instr->op) {
        case OP_if:
        case OP_loop:
            if (!(instr->op == OP_if ? translate_if : translate_loop)(t, instr->construct))
                return false;
            instr = instr->construct->end;
            break;
        case OP_break: {
            translate_edge(t, instr);
            uint32_t block = jump(t);
            VEC_PUSH(t->graph->memory, t->breaks, block);
            return false;
        }
        case OP_continue:
            repeat_loop(t, instr);
            return false;
        default:
            translate_instr(t, instr);
        }
    }
    return true;
}

void gp_translate(gp_graph *graph, const ir_function *function)
{
    translator t = {.graph = graph, .loop = GP_NO_LOOP};
    t.values = arena_alloc(graph->memory, array_bytes(function->id_count, sizeof *t.values));
    VEC_RESERVE(graph->memory, &graph->nodes, 2 * function->id_count);
    start_block(&t);
    gp_add_node(graph, NODE_CONSTANT, 0, 0); /* takes the number that means none */
    translate_run(&t, function->begin.next, &function->end);
}
