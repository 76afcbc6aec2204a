/* The PP back end, on one page. See docs/mali-pp.md. */
#include "target/mali/pp/phases.h"
#include "target/mali/pp/schedule.h"

/* What to try after the registers have not sufficed. */
typedef struct retreat {
    uint8_t lane_limit;
    bool spills; /* even if the plain order seems to fit */
} retreat;

static const retreat retreats[] = {
    {22, false}, {19, false}, {15, false}, {22, true}, {20, true},
    {18, true},  {16, true},  {12, true},  {8, true},  {4, true},
};

static void drop_moves_and_jumps(pp_graph *graph)
{
    pp_find_liveness(graph);
    bool is_stale = pp_coalesce(graph);
    if (graph->blocks.count > 1) {
        if (is_stale)
            pp_find_liveness(graph);
        pp_hoist_moves(graph);
        pp_straighten(graph);
        is_stale = true;
    }
    if (is_stale)
        pp_find_liveness(graph);
}

/* The last resort cannot fail: no register then holds more than an operand of the next node. */
static pp_allocation fit_registers(pp_graph *graph, pp_schedule *schedule)
{
    int32_t lane_limit = REGISTER_LANES;
    for (size_t round = 0; round <= COUNT_OF(retreats); round++) {
        *schedule = pp_schedule_graph(graph, lane_limit);
        pp_allocation allocation = pp_allocate(graph, schedule);
        if (allocation.homeless.count == 0)
            return allocation;
        if (round == COUNT_OF(retreats))
            break;
        if (retreats[round].spills || schedule->least_needed > REGISTER_LANES) {
            pp_spill_some(graph, schedule, &allocation);
            pp_find_liveness(graph);
        }
        lane_limit = retreats[round].lane_limit;
    }
    pp_spill_all(graph);
    pp_find_liveness(graph);
    *schedule = pp_schedule_graph(graph, 0);
    return pp_allocate(graph, schedule);
}

void pp_compile(ir_shader *shader, const mali_program *layout, const target_options *options,
                mali_pp_code *code)
{
    (void)layout;
    pp_lower(shader, options);
    context *ctx = shader->ctx;
    arena_mark mark = arena_save(&ctx->scratch);
    pp_graph graph = {.ctx = ctx,
                      .memory = &ctx->scratch,
                      .loc = shader->loc,
                      .allows_unproven = options->mali_unproven};
    pp_select(&graph, shader->entry);
    drop_moves_and_jumps(&graph);
    if (options->dumps & DUMP_NODES)
        pp_dump_nodes(&graph, options->dump);

    pp_schedule schedule;
    pp_allocation allocation = fit_registers(&graph, &schedule);
    assert(allocation.homeless.count == 0);
    if (options->dumps & DUMP_SCHEDULE)
        pp_dump_schedule(&graph, &schedule, options->dump);
    if (options->dumps & DUMP_ALLOCATION)
        pp_dump_allocation(&graph, &allocation, options->dump);

    pp_emit(&graph, &schedule, &allocation, code);
    arena_restore(&ctx->scratch, mark);
}
