/* The PP back end, on one page. See docs/mali-pp.md. */
#include "target/mali/pp/phases.h"
#include "target/mali/pp/schedule.h"

enum {
    /* These count lanes. A plain order may need a few more than there are, and still fit: the
     * count includes results that will never leave their instruction. */
    TIGHT_NEED = REGISTER_LANES - 4,
    HOPELESS_NEED = REGISTER_LANES + 2,
    HUGE_NEED = 4 * REGISTER_LANES,
    CAUTIOUS_LIMIT = REGISTER_LANES - 2,

    MOST_RESERVES = 3, /* in a row, before something is spilled */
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

/* Spills where the plain order does not fit, and otherwise first tries to fill instructions less
 * greedily. The last resort cannot fail: no register then holds more than an operand of the next
 * node. */
static void retreat(attempt *a)
{
    unsigned reserves = 0;
    for (int32_t round = 0; round < MOST_ROUNDS; round++) {
        if (a->schedule.least_needed > REGISTER_LANES || reserves >= MOST_RESERVES) {
            pp_spill_some(&a->graph, &a->schedule, &a->allocation);
            reserves = 0;
        } else {
            pp_reserve_room(&a->graph, &a->schedule, &a->allocation);
            reserves++;
        }
        if (fits(a, CAUTIOUS_LIMIT - round / 2, INT32_MAX))
            return;
    }
    pp_spill_all(&a->graph);
    fits(a, 0, INT32_MAX);
    assert(a->allocation.homeless.count == 0);
}

void pp_compile(ir_shader *shader, const mali_program *layout, const target_options *options,
                mali_pp_code *code)
{
    (void)layout;
    pp_lower(shader, options);
    arena *scratch = &shader->ctx->scratch;
    arena_mark mark = arena_save(scratch);
    attempt a;
    make_graph(&a.graph, shader, options);
    bool is_done = fits(&a, REGISTER_LANES, options->optimizes ? HOPELESS_NEED : HUGE_NEED);
    if (!is_done && a.schedule.least_needed > TIGHT_NEED && options->optimizes) {
        arena_restore(scratch, mark);
        run_private_pass(shader, "pp_reorder", pp_reorder, (pass_args){0});
        make_graph(&a.graph, shader, options);
        is_done = fits(&a, CAUTIOUS_LIMIT, HUGE_NEED);
    }
    if (a.schedule.least_needed > HUGE_NEED) {
        pp_spill_longest(&a.graph);
        is_done = fits(&a, CAUTIOUS_LIMIT, INT32_MAX);
    }
    if (!is_done)
        retreat(&a);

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
