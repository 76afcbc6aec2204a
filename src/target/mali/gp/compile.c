/* The GP's back end, from IR to code. It tries what gives the best code first, and falls back when
 * that passes a limit of the chip. docs/mali-gp.md says how it works, and why. */
#include "base/number.h"
#include "target/mali/gp/lower.h"
#include "target/mali/gp/schedule.h"
#include "target/shares.h"

typedef enum outcome {
    FITS,
    TOO_MANY_VALUES,
    TOO_LONG,
    TOO_MANY_ROWS,
} outcome;

typedef struct compilation {
    ir_shader *shader;
    const target_options *options;
    uint32_t uniform_rows;
    mali_gp_code *code;

    gp_lowering lowering;
    gp_graph graph;
    uint32_t least_length; /* of a program too large to schedule, or 0 */
    gp_schedule schedule;
} compilation;

/* Each strategy keeps fewer values waiting than the one before, and gives longer code. */
static bool schedule(compilation *c)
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
            return true;
        arena_restore(c->graph.memory, mark);
    }
    return false;
}

static uint32_t rows_needed(const compilation *c)
{
    return c->uniform_rows + c->code->constant_rows + c->graph.temporary_rows;
}

static outcome generate(compilation *c)
{
    if (!schedule(c))
        return TOO_MANY_VALUES;
    gp_close_schedule(&c->graph, &c->schedule);
    if (c->schedule.length > GP_MAX_INSTRUCTIONS)
        return TOO_LONG;
    gp_emit(&c->graph, &c->schedule, c->uniform_rows, c->code);
    return rows_needed(c) > GP_MEMORY_ROWS ? TOO_MANY_ROWS : FITS;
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

static outcome compile_graph(compilation *c, bool spills)
{
    context *ctx = c->shader->ctx;
    c->graph = (gp_graph){.ctx = ctx,
                          .memory = &ctx->scratch,
                          .temporary_rows = c->lowering.scratch_rows,
                          .spills = spills};
    c->code->constant_rows = 0;
    if (rows_needed(c) > GP_MEMORY_ROWS)
        return TOO_MANY_ROWS;

    gp_translate(&c->graph, c->shader->entry);
    c->least_length = gp_finish_graph(&c->graph);
    if (c->least_length > 0)
        return TOO_LONG;
    outcome result = generate(c);
    if (result != TOO_MANY_ROWS)
        return result;

    const float *constants = pin_constants(&c->graph, c->uniform_rows, &c->code->constant_rows);
    uint32_t constant_rows = c->code->constant_rows;
    if (rows_needed(c) > GP_MEMORY_ROWS)
        return TOO_MANY_ROWS;
    result = generate(c);
    c->code->constants = constants;
    c->code->constant_rows = constant_rows;
    return result;
}

static outcome compile_function(compilation *c)
{
    c->lowering = gp_lower(c->shader, c->options);
    outcome result = compile_graph(c, false);
    return result == TOO_MANY_VALUES && c->options->mali_unproven ? compile_graph(c, true) : result;
}

/* Unrolls copies of the shader, under ever lower limits, until one fits. The first limit is what
 * the chip could hold at four operations to an instruction. */
static outcome compile_with_fewest_loops(compilation *c)
{
    ir_shader *shader = c->shader;
    ir_function *original = shader->entry;
    uint32_t all = c->options->optimizes ? gp_count_loops_to_unroll(original) : 0;
    uint32_t least_limit = c->options->target->styles[IR_STAGE_VERTEX].unroll_limit;
    uint32_t kept_before = UINT32_MAX;
    for (uint32_t limit = 4 * GP_MAX_INSTRUCTIONS; all > 0 && limit > least_limit; limit /= 2) {
        gp_unroll_copy(shader, original, c->options, limit);
        uint32_t kept = gp_count_loops_to_unroll(shader->entry);
        if (kept != kept_before && compile_function(c) == FITS)
            return FITS;
        kept_before = kept;
    }
    shader->entry = shader->functions.items[0] = original;
    return compile_function(c);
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

static void note_costly_lines(const compilation *c)
{
    context *ctx = c->shader->ctx;
    share_list shares = {0};
    for (gp_id id = 1; id < c->graph.nodes.count; id++) {
        const gp_node *node = &c->graph.nodes.items[id];
        if (node->use_count > 0 && node->op != NODE_CONSTANT && node->op != NODE_UNIFORM)
            VEC_PUSH(&ctx->memory, &shares, (limit_share){node->loc, 1});
    }
    note_largest_shares(ctx, &shares, c->least_length > 0 ? c->least_length : c->schedule.length);
}

static _Noreturn void refuse(const compilation *c, outcome result)
{
    context *ctx = c->shader->ctx;
    if (result == TOO_LONG && c->least_length > 0) {
        error_at(ctx, c->shader->entry->loc,
                 "vertex program needs at least %u instructions; the Mali GP holds %d",
                 c->least_length, GP_MAX_INSTRUCTIONS);
    } else if (result == TOO_LONG) {
        error_at(ctx, place_of_cycle(c, GP_MAX_INSTRUCTIONS),
                 "vertex program needs %u instructions; the Mali GP holds %d", c->schedule.length,
                 GP_MAX_INSTRUCTIONS);
    } else if (result == TOO_MANY_VALUES) {
        error_at(ctx, c->schedule.failure,
                 "vertex program needs more values at once than the %d that the Mali GP's "
                 "registers hold%s",
                 4 * GP_REGISTER_ROWS,
                 c->options->mali_unproven ? "" : "; --mali-unproven lets it spill to memory");
    } else {
        error_at(ctx, c->shader->entry->loc,
                 "vertex program needs %u rows of memory (%u for uniforms, %u for constants, %u "
                 "for temporaries); the Mali GP holds %d",
                 rows_needed(c), c->uniform_rows, c->code->constant_rows, c->graph.temporary_rows,
                 GP_MEMORY_ROWS);
    }
    if (result == TOO_LONG)
        note_costly_lines(c);
    if (result == TOO_LONG && c->lowering.has_costly_index)
        note_at(ctx, c->lowering.costly_index,
                "this index takes code for each element, which --mali-unproven avoids");
    context_refuse(ctx);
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
        .unrolled_instructions = saturate_u32(unrolled),
        .code_bytes = schedule->length * GP_INSTR_WORDS * (uint32_t)sizeof(uint32_t),
        .registers = count_bits(rows),
        .loops = graph->loops.count,
        .spills = graph->spill_count,
        .fills = graph->fill_count,
    };
}

static const mali_origins *find_origins(const compilation *c)
{
    mali_origins *origins = ARENA_ARRAY(&c->shader->ctx->memory, mali_origins, c->schedule.length);
    for (uint32_t time = 0; time < c->schedule.length; time++) {
        for (unsigned units = c->schedule.claims[time].units; units; units &= units - 1) {
            gp_id result = c->schedule.cycles[time].work[lowest_bit(units)].result;
            origins[time].locs[lowest_bit(units)] =
                result ? c->graph.nodes.items[result].loc : NO_LOC;
        }
    }
    return origins;
}

static void dump(const compilation *c)
{
    if (c->options->dumps & DUMP_NODES)
        gp_dump_nodes(&c->graph, c->options->dump);
    if (c->options->dumps & DUMP_SCHEDULE)
        gp_dump_schedule(&c->graph, &c->schedule, c->options->dump);
    if (c->options->dumps & DUMP_ALLOCATION)
        gp_dump_allocation(&c->graph, &c->schedule, c->options->dump);
}

void gp_compile(ir_shader *shader, const mali_program *layout, const target_options *options,
                mali_gp_code *code)
{
    compilation c = {.shader = shader,
                     .options = options,
                     .uniform_rows = layout->gp_uniform_rows,
                     .code = code};
    arena_mark mark = arena_save(&shader->ctx->scratch);
    outcome result = compile_with_fewest_loops(&c);
    if (result != FITS)
        refuse(&c, result);

    if (c.graph.temporary_rows > 0)
        code->temporary_rows = GP_MEMORY_ROWS - c.uniform_rows - code->constant_rows;
    code->statistics = take_statistics(&c.graph, &c.schedule);
    if (options->keeps_debug_info)
        code->origins = find_origins(&c);
    dump(&c);
    arena_restore(&shader->ctx->scratch, mark);
}
