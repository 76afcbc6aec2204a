/* The GP's back end, from lowered IR to code. docs/mali-gp.md says how it works, and why. */
#include "base/number.h"
#include "pass/expand/expand.h"
#include "target/mali/gp/schedule.h"

/* A select takes an instruction for each lane; a branch about four, and one more for four lanes. */
#define LANES_THAT_MERIT_BRANCHES 6

typedef struct compilation {
    const target_options *options;
    gp_graph graph;
    gp_schedule schedule;
    const ir_instr *expanded_load; /* an indexed one that --mali-unproven would have kept */
} compilation;

typedef struct survey {
    unsigned kinds; /* a bit for each that some value has */
    bool has_expansions;
    bool has_locals;
    bool has_indexed_input;
    const ir_instr *indexed_uniform; /* the one that reaches furthest */
} survey;

static survey take_survey(const ir_function *function)
{
    survey found = {0};
    IR_FOR_EACH(instr, function) {
        found.kinds |= BIT(instr->kind);
        for (uint32_t i = 0; i < instr->source_count; i++)
            found.kinds |= BIT(instr->sources[i].def->kind);
        found.has_expansions |= (expansion_of((ir_op)instr->op) & gp_expansions) != 0;
        found.has_locals |= instr->op == OP_load || instr->op == OP_store;
        found.has_indexed_input |= instr->op == OP_load_input && instr->source_count > 0;
        if (instr->op == OP_load_uniform && instr->source_count > 0 &&
            (!found.indexed_uniform || instr->io.slot_count > found.indexed_uniform->io.slot_count))
            found.indexed_uniform = instr;
    }
    return found;
}

/* Most shaders need none of these passes. Splitting into lanes is left to the translation. */
static void lower(compilation *c, ir_shader *shader)
{
    survey found = take_survey(shader->entry);
    if (found.has_locals) {
        run_pass(shader, PASS_expand_local_indexing);
        normalize_shader(shader);
        if (c->options->optimizes)
            optimize_shader(shader, &c->options->target->styles[IR_STAGE_VERTEX]);
        found = take_survey(shader->entry);
    }
    c->expanded_load = c->options->mali_unproven ? NULL : found.indexed_uniform;
    if (c->expanded_load || found.has_indexed_input) {
        uint64_t mask = INDEXED_INPUTS | (c->expanded_load ? INDEXED_UNIFORMS : 0);
        run_pass_with(shader, PASS_expand_slot_indexing,
                      (pass_args){.mask = mask, .limit = LANES_THAT_MERIT_BRANCHES});
        found.kinds |= BIT(IR_B1);
    }
    if (found.kinds & BIT(IR_I32)) {
        run_pass(shader, PASS_integers_to_floats);
        found.kinds |= BIT(IR_B1);
    }
    if (found.has_expansions)
        run_pass_with(shader, PASS_expand_arithmetic, (pass_args){.mask = gp_expansions});
    if (found.kinds & BIT(IR_B1))
        run_pass(shader, PASS_booleans_to_floats);
}

/* Each strategy keeps fewer values waiting than the one before, and gives longer code. */
static void schedule(compilation *c)
{
    static const gp_strategy strategies[] = {
        {ORDER_CRITICAL_PATH, 40},
        {ORDER_SOURCE, 24},
        {ORDER_SOURCE, 0},
        {ORDER_DEPTH_FIRST, 0},
    };
    for (size_t i = 0; i < COUNT_OF(strategies); i++) {
        arena_mark mark = arena_save(c->graph.memory);
        if (gp_schedule_graph(&c->graph, strategies[i], &c->schedule))
            return;
        arena_restore(c->graph.memory, mark);
    }
    error_at(
        c->graph.ctx, c->schedule.failure,
        "vertex program needs more values at once than the %d that the Mali GP's registers hold",
        4 * GP_REGISTER_ROWS);
    context_refuse(c->graph.ctx);
}

/* A branch must land on an instruction, and a program must have one. */
static void pad_end(const gp_graph *graph, gp_schedule *schedule)
{
    bool needs_more = schedule->length == 0;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const gp_block *block = &graph->blocks.items[i];
        needs_more |= block->branch && schedule->block_starts[block->target] == schedule->length;
    }
    schedule->length += needs_more;
}

/* The next vertex's attributes may arrive once the last instruction that fetches one has run. If
 * that is in a loop, an idle fetch after the loop holds them back. */
static void delay_prefetch(const gp_graph *graph, gp_schedule *schedule)
{
    uint32_t after_fetches = schedule->length;
    while (after_fetches > 0 && !(schedule->claims[after_fetches - 1].port0 & ROW_ATTRIBUTE))
        after_fetches--;

    uint32_t time = 0;
    for (uint32_t i = 0; i < graph->loops.count; i++) {
        uint32_t end = schedule->block_starts[graph->loops.items[i].exit_block];
        if (schedule->block_starts[graph->loops.items[i].first_block] < after_fetches &&
            end >= after_fetches)
            time = MAX(time, end);
    }
    if (time == 0)
        return;
    uint32_t last_block = schedule->block_starts[graph->blocks.count - 1];
    time = MAX(time, last_block);
    while (time < schedule->length && schedule->claims[time].port0 != ROW_FREE)
        time++;
    schedule->claims[time].port0 = schedule->claims[after_fetches - 1].port0;
    schedule->length = MAX(schedule->length, time + 1);
}

static source_loc place_of_cycle(const compilation *c, int32_t time)
{
    gp_id best = 0;
    for (gp_id id = 1; id < c->graph.nodes.count; id++) {
        const gp_placement *place = &c->schedule.placements[id];
        if (place->is_placed && place->time <= time &&
            place->time >= c->schedule.placements[best].time)
            best = id;
    }
    return c->graph.nodes.items[best].loc;
}

static void check_length(const compilation *c)
{
    context *ctx = c->graph.ctx;
    if (c->schedule.length <= GP_MAX_INSTRUCTIONS)
        return;
    error_at(ctx, place_of_cycle(c, GP_MAX_INSTRUCTIONS),
             "vertex program needs %u instructions; the Mali GP holds %d", c->schedule.length,
             GP_MAX_INSTRUCTIONS);
    if (c->expanded_load)
        note_at(ctx, c->expanded_load->loc,
                "this index takes code for each element; with --mali-unproven it is a single load");
    context_refuse(ctx);
}

/* For want of rows: gives each constant one place, whatever that does to the schedule. */
static const float *pin_constants(gp_graph *graph, uint32_t first_row, uint32_t *row_count)
{
    float *constants = ARENA_ARRAY(&graph->ctx->memory, float, graph->nodes.count + 3);
    uint32_t count = 0;
    for (gp_id id = 1; id < graph->nodes.count; id++) {
        gp_node *node = &graph->nodes.items[id];
        if (node->op != NODE_CONSTANT || node->use_count == 0)
            continue;
        constants[count] = float_from_bits(node->place);
        node->op = NODE_UNIFORM;
        node->place = 4 * first_row + count++;
    }
    *row_count = (count + 3) / 4;
    return constants;
}

static void generate(compilation *c, uint32_t first_constant_row, mali_gp_code *code)
{
    schedule(c);
    pad_end(&c->graph, &c->schedule);
    delay_prefetch(&c->graph, &c->schedule);
    check_length(c);
    gp_emit(&c->graph, &c->schedule, first_constant_row, code);
}

static void generate_with_few_rows(compilation *c, const ir_shader *shader, uint32_t uniform_rows,
                                   mali_gp_code *code)
{
    uint32_t rows;
    const float *constants = pin_constants(&c->graph, uniform_rows, &rows);
    if (uniform_rows + rows > GP_MEMORY_ROWS) {
        error_at(
            shader->ctx, shader->entry->loc,
            "vertex program needs %u rows of memory, %u for uniforms and %u for constants; the "
            "Mali GP holds %d",
            uniform_rows + rows, uniform_rows, rows, GP_MEMORY_ROWS);
        context_refuse(shader->ctx);
    }
    generate(c, uniform_rows, code);
    code->constants = constants;
    code->constant_rows = rows;
}

static stage_statistics take_statistics(const gp_graph *graph, const gp_schedule *schedule)
{
    uint64_t unrolled = schedule->length;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        uint64_t trips = 1;
        for (uint32_t loop = graph->blocks.items[i].loop; loop != GP_NO_LOOP;
             loop = graph->loops.items[loop].parent)
            trips = MIN(trips * MAX(graph->loops.items[loop].trip_count, 1), UINT32_MAX);
        unrolled += (trips - 1) * (schedule->block_starts[i + 1] - schedule->block_starts[i]);
    }

    unsigned rows = 0;
    for (uint32_t time = 0; time < schedule->length; time++) {
        for (unsigned pair = 0; pair < 2; pair++) {
            unsigned row = schedule->cycles[time].store_rows[pair];
            rows |= row & ROW_REGISTER ? BIT(row & ROW_NUMBER) : 0;
        }
    }
    return (stage_statistics){
        .stage = IR_STAGE_VERTEX,
        .instructions = schedule->length,
        .unrolled_instructions = (uint32_t)MIN(unrolled, UINT32_MAX),
        .code_bytes = schedule->length * GP_INSTR_WORDS * (uint32_t)sizeof(uint32_t),
        .registers = count_bits(rows),
        .loops = graph->loops.count,
    };
}

void gp_compile(ir_shader *shader, const mali_program *layout, const target_options *options,
                mali_gp_code *code)
{
    context *ctx = shader->ctx;
    compilation c = {.options = options, .graph = {.ctx = ctx, .memory = &ctx->scratch}};
    lower(&c, shader);

    arena_mark mark = arena_save(&ctx->scratch);
    gp_translate(&c.graph, shader->entry);
    gp_finish_graph(&c.graph);
    if (options->dumps & DUMP_NODES)
        gp_dump_nodes(&c.graph, options->dump);

    generate(&c, layout->gp_uniform_rows, code);
    if (layout->gp_uniform_rows + code->constant_rows > GP_MEMORY_ROWS)
        generate_with_few_rows(&c, shader, layout->gp_uniform_rows, code);
    code->statistics = take_statistics(&c.graph, &c.schedule);

    if (options->dumps & DUMP_SCHEDULE)
        gp_dump_schedule(&c.graph, &c.schedule, options->dump);
    if (options->dumps & DUMP_ALLOCATION)
        gp_dump_allocation(&c.graph, &c.schedule, options->dump);
    arena_restore(&ctx->scratch, mark);
}
