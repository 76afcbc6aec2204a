/* The GP's back end on random programs that press on its ports, stores and registers. The simulator
 * must accept the code, and give what the interpreter gives for the IR. SHALE_SEEDS runs more. */
#include "random/dice.h"
#include "run/ir/interpreter.h"
#include "run/mali/gp.h"
#include "support/unit.h"
#include "target/mali/backend.h"
#include "target/mali/mali.h"

#include <stdlib.h>

enum {
    ATTRIBUTES = 5,
    UNIFORMS = 12,
    OUTPUTS = 6,
    SCRATCH = 3,
    MAX_PHIS = 6,
    VERTICES = 3,
};

/* Every value is within this of zero, so none is ever infinite or NaN. */
#define BOUND 1e6

typedef struct bounded {
    ir_value value;
    double bound;
} bounded;

typedef struct generator {
    dice dice;
    ir_builder b;
    VEC(bounded) pool; /* the values in scope */
    unsigned reach;    /* how far back in the pool operands come from */
    unsigned depth;
    ir_construct *loop;
    ir_value next_count; /* of that loop's first phi */
    bool has_scratch;
} generator;

static ir_value number(generator *g, double value)
{
    return ir_float(&g->b, IR_F32, value);
}

static void keep(generator *g, ir_value value, double bound)
{
    if (bound > BOUND) {
        value = ir_unary(&g->b, one_in(&g->dice, 2) ? OP_fsat : OP_ffract, value);
        bound = 1;
    }
    VEC_PUSH(&g->b.shader->ctx->memory, &g->pool, (bounded){value, bound});
}

static bounded pick(generator *g)
{
    dice *d = &g->dice;
    unsigned choice = roll(d, 10);
    if (choice == 0)
        return (bounded){number(g, roll(d, 17) * 0.5 - 4), 4};
    if (choice > 3 && g->pool.count > 0)
        return g->pool.items[g->pool.count - 1 - roll(d, MIN(g->pool.count, g->reach))];

    bool is_input = choice == 1;
    ir_io io = {.slot = roll(d, is_input ? ATTRIBUTES : UNIFORMS), .slot_count = 1};
    io.component = (uint8_t)roll(d, 4);
    ir_op op = is_input ? OP_load_input : OP_load_uniform;
    return (bounded){ir_load_slot(&g->b, op, IR_F32, 1, io, IR_NONE), 4};
}

static ir_value pick_condition(generator *g)
{
    static const ir_op comparisons[] = {OP_flt, OP_fge, OP_flt, OP_fge, OP_feq, OP_fne};
    ir_value x = pick(g).value;
    ir_value y = pick(g).value;
    ir_value result = ir_binary(&g->b, comparisons[roll(&g->dice, COUNT_OF(comparisons))], x, y);
    if (one_in(&g->dice, 5))
        result =
            ir_binary(&g->b, one_in(&g->dice, 2) ? OP_iand : OP_ior, result, pick_condition(g));
    return one_in(&g->dice, 5) ? ir_unary(&g->b, OP_inot, result) : result;
}

/* The simulator and the interpreter need not agree on the last bit of these. */
static void add_function(generator *g, ir_value x)
{
    static const ir_op functions[] = {OP_frcp, OP_frsq, OP_fexp2, OP_flog2};
    x = ir_unary(&g->b, OP_ffloor, ir_unary(&g->b, OP_fabs, x));
    x = ir_binary(&g->b, OP_fmin, x, number(g, 6));
    x = ir_unary(&g->b, functions[roll(&g->dice, 4)], ir_fadd(&g->b, x, number(g, 1.25)));
    keep(g, x, 256);
}

static void add_indexed_load(generator *g, ir_value x)
{
    ir_value index = ir_fmul(&g->b, ir_unary(&g->b, OP_fsat, x), number(g, 3));
    index = ir_convert(&g->b, OP_f2i, IR_I32, index);
    ir_io io = {.slot = roll(&g->dice, UNIFORMS - 4), .slot_count = 4};
    for (unsigned rows = 1 + roll(&g->dice, 2); rows > 0; rows--, io.slot++) {
        ir_value row = ir_load_slot(&g->b, OP_load_uniform, IR_F32, 4, io, index);
        for (unsigned lane = 0; lane < 4; lane++)
            keep(g, ir_lane(row, lane), 4);
    }
}

static void add_scratch_access(generator *g, ir_value x, ir_value y)
{
    ir_io io = {.slot = roll(&g->dice, SCRATCH - 1), .slot_count = 1, .mask = 1};
    io.component = (uint8_t)roll(&g->dice, 2);
    ir_value index = IR_NONE;
    if (one_in(&g->dice, 2)) {
        index = ir_convert(&g->b, OP_b2i, IR_I32, ir_binary(&g->b, OP_flt, x, y));
        io.slot_count = 2;
    }
    if (one_in(&g->dice, 2)) {
        ir_store_slot(&g->b, OP_store_scratch, io, x, index);
    } else {
        io.mask = 0;
        keep(g, ir_load_slot(&g->b, OP_load_scratch, IR_F32, 1, io, index), BOUND);
    }
}

static void add_operation(generator *g)
{
    static const ir_op unary[] = {OP_fneg, OP_fneg, OP_fabs, OP_ffloor, OP_fceil, OP_ftrunc};
    ir_builder *b = &g->b;
    bounded x = pick(g);
    bounded y = pick(g);
    unsigned choice = roll(&g->dice, 48);
    if (g->has_scratch && one_in(&g->dice, 12))
        add_scratch_access(g, x.value, y.value);
    else if (choice < 15)
        keep(g, ir_fmul(b, x.value, y.value), x.bound * y.bound);
    else if (choice < 31)
        keep(g, ir_fadd(b, x.value, y.value), x.bound + y.bound);
    else if (choice < 38)
        keep(g, ir_unary(b, unary[roll(&g->dice, COUNT_OF(unary))], x.value), x.bound + 1);
    else if (choice < 41)
        keep(g, ir_binary(b, choice % 2 ? OP_fmin : OP_fmax, x.value, y.value), x.bound + y.bound);
    else if (choice < 44)
        keep(g, ir_select(b, pick_condition(g), x.value, y.value), x.bound + y.bound);
    else if (choice < 47)
        add_function(g, x.value);
    else
        add_indexed_load(g, x.value);
}

static void add_code(generator *g, unsigned size);

static void fill_edge(generator *g, ir_instr *edge, uint32_t first)
{
    for (uint32_t i = first; i < edge->source_count; i++)
        edge->sources[i] = pick(g).value;
}

static void add_phis(generator *g, ir_join *join)
{
    for (unsigned count = roll(&g->dice, MAX_PHIS); count > 0; count--)
        ir_add_phi(g->b.function, join, IR_F32, 1);
}

static void keep_phis(generator *g, const ir_join *join)
{
    for (uint32_t i = 0; i < join->phis.count; i++)
        keep(g, ir_result(join->phis.items[i]), BOUND);
}

static void add_jump(generator *g, ir_op op)
{
    ir_instr *jump = ir_jump(&g->b, op, g->loop);
    g->b.cursor = jump;
    fill_edge(g, jump, 0);
    if (op == OP_continue)
        jump->sources[0] = g->next_count;
    g->b.cursor = jump->next;
}

/* Constants need no instruction, so an arm that carries only those stays empty. */
static void add_arm(generator *g, ir_instr *edge, unsigned size)
{
    uint32_t scope = g->pool.count;
    g->b.cursor = edge;
    if (one_in(&g->dice, 3) && scope > 0) {
        for (uint32_t i = 0; i < edge->source_count; i++)
            edge->sources[i] = g->pool.items[scope - 1 - roll(&g->dice, MIN(scope, 4U))].value;
    } else {
        add_code(g, roll(&g->dice, size));
        fill_edge(g, edge, 0);
    }
    if (g->loop && one_in(&g->dice, 4))
        add_jump(g, one_in(&g->dice, 2) ? OP_break : OP_continue);
    g->pool.count = scope;
}

static void add_if(generator *g, unsigned size)
{
    ir_construct *branch = ir_begin_if(&g->b, pick_condition(g));
    add_phis(g, &branch->exit);
    add_arm(g, branch->middle, size);
    add_arm(g, branch->end, size);
    ir_leave(&g->b, branch);
    keep_phis(g, &branch->exit);
}

static void add_loop(generator *g, unsigned size)
{
    generator outer = *g;
    ir_construct *loop = g->loop = ir_begin_loop(&g->b);
    ir_value count = ir_result(ir_add_phi(g->b.function, &loop->head, IR_F32, 1));
    add_phis(g, &loop->head);
    add_phis(g, &loop->exit);
    g->b.cursor = loop->begin;
    fill_edge(g, loop->begin, 1);
    loop->begin->sources[0] = number(g, 0);

    g->b.cursor = loop->end;
    keep_phis(g, &loop->head);
    g->next_count = ir_fadd(&g->b, count, number(g, 1));
    ir_construct *test = ir_begin_if(&g->b, ir_binary(&g->b, OP_fge, count, number(g, 3)));
    add_jump(g, OP_break);
    ir_leave(&g->b, test);
    add_code(g, roll(&g->dice, size));
    fill_edge(g, loop->end, 1);
    loop->end->sources[0] = g->next_count;

    ir_leave(&g->b, loop);
    g->pool.count = outer.pool.count;
    g->loop = outer.loop;
    g->next_count = outer.next_count;
    keep_phis(g, &loop->exit);
}

static void add_code(generator *g, unsigned size)
{
    for (unsigned i = 0; i < size; i++) {
        if (g->depth >= 3 || !one_in(&g->dice, g->depth ? 12 : 50)) {
            add_operation(g);
            continue;
        }
        g->depth++;
        (one_in(&g->dice, 3) ? add_loop : add_if)(g, 14);
        g->depth--;
    }
}

static ir_shader *generate(context *ctx, unsigned seed)
{
    ir_shader *shader = ir_new_shader(ctx, IR_STAGE_VERTEX);
    shader->entry = ir_add_function(shader, "main");
    generator g = {.dice = seed_dice(seed), .b = ir_build_at_end(shader->entry)};
    g.reach = 2 + roll(&g.dice, 40);
    g.has_scratch = seed % 6 == 0;
    for (uint32_t slot = 0; g.has_scratch && slot < SCRATCH; slot++)
        ir_store_slot(&g.b, OP_store_scratch, (ir_io){.slot = slot, .slot_count = 1, .mask = 3},
                      ir_splat(pick(&g).value, 2), IR_NONE);
    g.depth = one_in(&g.dice, 3) ? 3 : 0;
    add_code(&g, roll(&g.dice, g.depth ? 400 : 120));

    /* Sums of values from anywhere leave little dead, and keep many waiting. */
    unsigned terms = roll(&g.dice, 7);
    g.reach = UINT32_MAX;
    for (unsigned place = 0; place < 4 * OUTPUTS; place++) {
        ir_io io = {.slot = place / 4, .slot_count = 1, .component = place % 4, .mask = 1};
        ir_value sum = pick(&g).value;
        for (unsigned i = 0; i < terms; i++)
            sum = ir_fadd(&g.b, sum, pick(&g).value);
        ir_store_slot(&g.b, OP_store_output, io, sum, IR_NONE);
    }
    return shader;
}

typedef struct trial {
    unsigned seed;
    mali_row uniforms[GP_MEMORY_ROWS];
    mali_row attributes[VERTICES][ATTRIBUTES];
    mali_row expected[VERTICES][OUTPUTS];
} trial;

static void fill_rows(dice *d, mali_row *rows, unsigned count)
{
    for (unsigned i = 0; i < 4 * count; i++)
        rows[i / 4].lanes[i % 4] = (float)roll(d, 65) / 8 - 4;
}

static void upload(interpreter *machine, slot_space space, const mali_row *rows, unsigned count)
{
    for (unsigned i = 0; i < 4 * count; i++) {
        uint64_t *slot = interpreter_slot(machine, space, i / 4, 0);
        if (slot)
            slot[i % 4] = float_to_bits(rows[i / 4].lanes[i % 4]);
    }
}

static void interpret(context *ctx, const ir_shader *shader, trial *t)
{
    dice d = seed_dice(t->seed);
    interpreter *machine = interpreter_new(ctx, shader, 1);
    fill_rows(&d, t->uniforms, UNIFORMS);
    upload(machine, SLOTS_UNIFORM, t->uniforms, UNIFORMS);
    for (unsigned vertex = 0; vertex < VERTICES; vertex++) {
        fill_rows(&d, t->attributes[vertex], ATTRIBUTES);
        upload(machine, SLOTS_INPUT, t->attributes[vertex], ATTRIBUTES);
        interpreter_run(machine, &(interpreter_host){0}, 1, NULL);
        for (unsigned i = 0; i < 4 * OUTPUTS; i++) {
            uint64_t bits = interpreter_slot(machine, SLOTS_OUTPUT, i / 4, 0)[i % 4];
            t->expected[vertex][i / 4].lanes[i % 4] = float_from_bits((uint32_t)bits);
        }
    }
}

/* Some seeds leave few rows for constants, and some use unproven features: all that have scratch
 * memory do. */
static void run_trial(context *ctx, void *data)
{
    trial *t = data;
    ir_shader *shader = generate(ctx, t->seed);
    interpret(ctx, shader, t);

    target_options options = {.target = &mali_400_target, .mali_unproven = t->seed % 3 == 0};
    mali_program layout = {.gp_uniform_rows = t->seed % 7 == 0 ? GP_MEMORY_ROWS - 9 : UNIFORMS};
    mali_gp_code code = {0};
    gp_compile(shader, &layout, &options, &code);
    memcpy(&t->uniforms[layout.gp_uniform_rows], code.constants,
           code.constant_rows * sizeof(mali_row));

    mali_binary binary = {
        .gp_words = code.words, .gp_word_count = code.word_count, .prefetch = code.prefetch};
    gp_code loaded =
        gp_load(ctx, &binary, (mali_options){.allows_unproven = options.mali_unproven});
    for (unsigned vertex = 0; vertex < VERTICES; vertex++) {
        mali_row outputs[GP_OUTPUT_ROWS];
        gp_run(&loaded, (mali_rows){t->uniforms, layout.gp_uniform_rows + code.constant_rows},
               (mali_rows){t->attributes[vertex], ATTRIBUTES}, outputs);
        for (unsigned i = 0; i < 4 * OUTPUTS; i++) {
            float expected = t->expected[vertex][i / 4].lanes[i % 4];
            if (outputs[i / 4].lanes[i % 4] != expected)
                fail_at(ctx, NO_LOC, "output %u is %g, not %g", i, outputs[i / 4].lanes[i % 4],
                        expected);
        }
    }
}

static void random_programs_run_as_interpreted(void **unused)
{
    (void)unused;
    const char *wanted = getenv("SHALE_SEEDS");
    unsigned count = wanted ? (unsigned)strtoul(wanted, NULL, 10) : 300;
    unsigned refused = 0;
    unsigned failed = 0;
    for (unsigned seed = 0; seed < count; seed++) {
        context ctx;
        context_init(&ctx);
        if (!context_run(&ctx, run_trial, &(trial){.seed = seed})) {
            print_message("seed %u: %s\n", seed, ctx.diagnostics.items[0].message);
            refused += ctx.is_beyond_target;
            failed += !ctx.is_beyond_target;
        }
        context_free(&ctx);
    }
    assert_int_equal(failed, 0);
    assert_in_range(refused, 0, count / 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_programs_run_as_interpreted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
