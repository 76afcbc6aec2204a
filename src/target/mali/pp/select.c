/* Instruction selection: one walk over the function, which cuts it into blocks. */
#include "target/mali/pp/select.h"

enum {
    MAX_TRIPS = 1 << 20 /* keeps the count of unrolled instructions from overflowing */
};

/* An if or a loop that the walk is inside. */
typedef struct scope {
    struct scope *outer;
    struct scope *loop; /* the innermost, which may be this one */
    pp_block *other;    /* the second arm of an if; the head of a loop */
    pp_block *exit;
    uint32_t trips;
    uint32_t loop_depth;
} scope;

/* A vector counts once, however many lanes it takes from an instruction. */
static void count_users(pp_selector *s, const ir_function *function)
{
    IR_FOR_EACH(instr, function) {
        for (uint32_t i = 0; i < instr->source_count; i++) {
            const ir_instr *def = instr->sources[i].def;
            bool repeats = false;
            for (uint32_t j = 0; instr->op == OP_vec && j < i; j++)
                repeats |= instr->sources[j].def == def;
            s->values[def->id].users += !repeats;
        }
    }
}

static void begin_block(pp_selector *s, pp_block *block, const scope *inside)
{
    block->number = s->graph->blocks.count;
    block->trips = inside->trips;
    block->loop_depth = inside->loop_depth;
    VEC_PUSH(s->graph->memory, &s->graph->blocks, block);
    s->block = block;
}

static void end_block(pp_selector *s, pp_block *next, pp_block *following, const scope *inside)
{
    s->block->next = next;
    begin_block(s, following, inside);
}

/* The temporaries of a join's phis are numbered in a row. */
static void declare_phis(pp_selector *s, const ir_join *join)
{
    for (uint32_t i = 0; i < join->phis.count; i++) {
        const ir_instr *phi = join->phis.items[i];
        unsigned lanes = ir_lane_mask(phi->lanes);
        s->values[phi->id].source = pp_temp_source(pp_new_temp(s->graph, lanes), lanes);
    }
}

/* The phis take their values all at once, so one that an earlier move overwrites is saved first. */
static void move_to_phis(pp_selector *s, const ir_instr *edge)
{
    const ir_join *join = ir_edge_join(edge);
    if (join->phis.count == 0)
        return;

    uint32_t first = s->values[join->phis.items[0]->id].source.index;
    pp_source *saved = ARENA_ARRAY(s->graph->memory, pp_source, join->phis.count);
    for (uint32_t i = 0; i < join->phis.count; i++) {
        pp_source source = s->values[edge->sources[i].def->id].source;
        if (source.kind != SOURCE_TEMP || source.index - first >= i)
            continue;
        unsigned lanes = ir_lane_mask(edge->sources[i].lanes);
        saved[i] = pp_temp_source(pp_new_temp(s->graph, lanes), lanes);
        pp_copy(s, saved[i].index, 0, edge->sources[i]);
    }
    for (uint32_t i = 0; i < join->phis.count; i++) {
        if (saved[i].kind == SOURCE_TEMP)
            pp_add_node(s, pp_move(first + i, saved[i].reads, saved[i]));
        else
            pp_copy(s, first + i, 0, edge->sources[i]);
    }
}

static scope *open_scope(pp_selector *s, scope *outer, const ir_construct *construct)
{
    scope *inner = arena_copy(s->graph->memory, outer, sizeof *outer);
    inner->outer = outer;
    inner->other = pp_new_block(s->graph);
    inner->exit = pp_new_block(s->graph);
    declare_phis(s, &construct->head);
    declare_phis(s, &construct->exit);
    return inner;
}

static scope *select_if(pp_selector *s, const ir_instr *instr, scope *outer)
{
    scope *inner = open_scope(s, outer, instr->construct);
    pp_node branch = pp_select_test(s, NODE_BRANCH, instr->sources[0]);
    branch.condition ^= PP_ALWAYS;
    pp_add_node(s, branch);
    s->block->taken = inner->other;
    pp_block *first_arm = pp_new_block(s->graph);
    end_block(s, first_arm, first_arm, inner);
    return inner;
}

static scope *select_loop(pp_selector *s, const ir_instr *instr, scope *outer)
{
    scope *inner = open_scope(s, outer, instr->construct);
    uint64_t trips = (uint64_t)outer->trips * MAX(instr->construct->trip_count, 1);
    inner->loop = inner;
    inner->trips = (uint32_t)MIN(trips, MAX_TRIPS);
    inner->loop_depth++;
    s->graph->loops++;
    move_to_phis(s, instr);
    end_block(s, inner->other, inner->other, inner);
    return inner;
}

/* Returns the scope that follows the instruction. */
static scope *select_control(pp_selector *s, const ir_instr *instr, scope *inside)
{
    if (instr->op == OP_if)
        return select_if(s, instr, inside);
    if (instr->op == OP_loop)
        return select_loop(s, instr, inside);

    move_to_phis(s, instr);
    switch (instr->op) {
    case OP_else:
        end_block(s, inside->exit, inside->other, inside);
        return inside;
    case OP_end_if:
        end_block(s, inside->exit, inside->exit, inside->outer);
        return inside->outer;
    case OP_end_loop:
        end_block(s, inside->other, inside->exit, inside->outer);
        return inside->outer;
    case OP_break:
        end_block(s, inside->loop->exit, pp_new_block(s->graph), inside);
        return inside;
    default:
        assert(instr->op == OP_continue);
        end_block(s, inside->loop->other, pp_new_block(s->graph), inside);
        return inside;
    }
}

/* The chip cannot discard on a condition, so all discards lead to one instruction at the end. */
static void select_discard(pp_selector *s, ir_value condition, const scope *inside)
{
    bool is_certain = ir_is_constant(condition);
    if (is_certain && ir_constant_float(condition, 0) == 0)
        return;
    if (!s->graph->discard)
        s->graph->discard = pp_new_block(s->graph);
    if (is_certain)
        end_block(s, s->graph->discard, pp_new_block(s->graph), inside);
    else
        pp_add_node(s, pp_select_test(s, NODE_DISCARD, condition));
}

static void select_value(pp_selector *s, const ir_instr *instr)
{
    pp_value *value = &s->values[instr->id];
    value->first_node = s->block->nodes.count;
    switch (instr->op) {
    case OP_load_input:
    case OP_load_uniform:
    case OP_load_scratch:
    case OP_load_system:
        value->source = pp_select_load(s, instr);
        break;
    case OP_sample:
        value->source = pp_select_sample(s, instr);
        break;
    case OP_vec:
        /* Its parts may write it from further back, so it has no run of nodes. */
        value->source = pp_gather(s, instr->sources, instr->source_count);
        return;
    default:
        value->source = pp_select_arithmetic(s, instr);
    }
    if (value->end_node == 0)
        value->end_node = s->block->nodes.count;
    if (value->end_node > value->first_node)
        value->block = s->block;
}

void pp_select(pp_graph *graph, ir_function *function)
{
    pp_selector s = {.graph = graph, .arrays = NO_TEMP};
    s.values = ARENA_ARRAY(graph->memory, pp_value, function->id_count + 1);
    VEC_RESERVE(graph->memory, &graph->temps, function->id_count);
    count_users(&s, function);

    scope outermost = {.trips = 1};
    scope *inside = &outermost;
    begin_block(&s, pp_new_block(graph), inside);
    if (!function->shader->has_made[OP_if] && !function->shader->has_made[OP_loop])
        VEC_RESERVE(graph->memory, &s.block->nodes, function->id_count);
    IR_FOR_EACH(instr, function) {
        graph->loc = instr->loc;
        if (ir_has(instr, IR_OP_CONTROL))
            inside = select_control(&s, instr, inside);
        else if (instr->op == OP_discard)
            select_discard(&s, instr->sources[0], inside);
        else if (instr->op == OP_store_output || instr->op == OP_store_scratch)
            pp_select_store(&s, instr);
        else
            select_value(&s, instr);
    }
    if (graph->discard)
        begin_block(&s, graph->discard, inside);
}
