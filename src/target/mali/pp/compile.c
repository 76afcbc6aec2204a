/* The PP back end, on one page. See docs/mali-pp.md. */
#include "target/mali/pp/phases.h"
#include "target/mali/pp/spill.h"

enum {
    /* These count lanes. A plain order may need a few more than there are, and still fit: the
     * count includes results that will never leave their instruction. */
    HOPELESS_NEED = REGISTER_LANES + 2,
    TIGHT_NEED = REGISTER_LANES - 4,
    CAUTIOUS_LIMIT = REGISTER_LANES - 2,

    FEW_HOMELESS = 8,
    MOST_ROUNDS = 16,
};

typedef struct attempt {
    pp_graph graph;
    pp_schedule schedule;
    pp_allocation allocation;
} attempt;

static void make_graph(pp_graph *graph, ir_shader *shader, const target_options *options)
{
    *graph = (pp_graph){.ctx = shader->ctx,
                        .memory = &shader->ctx->scratch,
                        .loc = shader->loc,
                        .allows_unproven = options->mali_unproven};
    pp_select(graph, shader->entry);
    pp_drop_dead_lanes(graph);
    pp_coalesce(graph);
    if (graph->blocks.count == 1) {
        pp_find_liveness(graph);
        return;
    }
    pp_hoist_moves(graph);
    pp_straighten(graph);
    pp_drop_dead_lanes(graph);
}

static bool fits(attempt *a, int32_t lane_limit, int32_t hopeless)
{
    a->schedule = pp_schedule_graph(&a->graph, lane_limit, hopeless);
    if (a->schedule.least_needed > hopeless)
        return false;
    a->allocation = pp_allocate(&a->graph, &a->schedule);
    return a->allocation.homeless.count == 0;
}

/* Each failure adds to the reserves around its place. After a near miss, the scheduler alone heeds
 * the first of those, which may save a spill. The last resort cannot fail: no register then holds
 * more than an operand of the next node. */
static void retreat(attempt *a)
{
    pp_spiller spiller = pp_new_spiller(&a->graph);
    arena_mark mark = arena_save(a->graph.memory);
    int32_t grace = 0;
    for (int32_t round = 0; round < MOST_ROUNDS; round++) {
        if (round != 1 || grace == 0)
            pp_evict(&spiller, grace);
        pp_spill(&spiller);
        if (fits(a, CAUTIOUS_LIMIT - round / 4 * 2, INT32_MAX))
            return;
        if (round == 0 && a->allocation.homeless.count <= FEW_HOMELESS)
            grace = RESERVE_STEP;
        pp_reserve_room(&spiller, &a->schedule, &a->allocation);
        arena_restore(a->graph.memory, mark);
    }
    pp_evict_all(&spiller);
    pp_spill(&spiller);
    fits(a, 0, INT32_MAX);
    assert(a->allocation.homeless.count == 0);
}

static void fit_registers(attempt *a, ir_shader *shader, const target_options *options)
{
    arena *scratch = &shader->ctx->scratch;
    arena_mark mark = arena_save(scratch);
    bool reorders = options->optimizes && pp_is_crowded(shader->entry);
    if (!reorders) {
        make_graph(&a->graph, shader, options);
        if (fits(a, REGISTER_LANES, HOPELESS_NEED))
            return;
        reorders = options->optimizes && a->schedule.least_needed > TIGHT_NEED;
    }
    if (reorders) {
        arena_restore(scratch, mark);
        run_private_pass(shader, "pp_reorder", pp_reorder, (pass_args){0});
        make_graph(&a->graph, shader, options);
    }
    retreat(a);
}

void pp_compile(ir_shader *shader, const target_options *options, mali_pp_code *code)
{
    pp_lower(shader, options);
    arena *scratch = &shader->ctx->scratch;
    arena_mark mark = arena_save(scratch);
    attempt a;
    fit_registers(&a, shader, options);

    if (options->dumps & DUMP_NODES)
        pp_dump_nodes(&a.graph, options->dump);
    if (options->dumps & DUMP_SCHEDULE)
        pp_dump_schedule(&a.graph, &a.schedule, options->dump);
    if (options->dumps & DUMP_ALLOCATION)
        pp_dump_allocation(&a.graph, &a.allocation, options->dump);
    pp_emit(&a.graph, &a.schedule, &a.allocation, code);
    if (options->keeps_debug_info)
        code->origins = pp_find_origins(&a.graph, &a.schedule, &a.allocation);
    arena_restore(scratch, mark);
}
