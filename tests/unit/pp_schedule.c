/* The PP's back end on random programs that press on its units, ports and registers. All values are
 * whole numbers that fp16 holds, so the simulator must give exactly what the interpreter gives for
 * the IR. SHALE_SEEDS runs more. */
#include "random/dice.h"
#include "run/ir/interpreter.h"
#include "run/mali/pp.h"
#include "support/unit.h"
#include "target/mali/backend.h"

#include <stdlib.h>

enum {
    VARYINGS = 4,
    UNIFORMS = 6,
    MAX_PHIS = 6,
    TEXTURE_SIZE = 4,
    INPUT_BOUND = 4,
};

typedef struct generator {
    dice dice;
    ir_builder b;
    VEC(ir_value) pool; /* the values in scope */
    unsigned reach;     /* how far back in the pool operands come from */
    unsigned depth;     /* how much deeper control flow may nest */
    bool may_diverge;
    ir_construct *loop;
    ir_value next_count; /* of that loop's first phi */
} generator;

static void add_code(generator *g, unsigned size);

static ir_value number(generator *g, double value)
{
    return ir_float(&g->b, IR_F32, value);
}

static void keep(generator *g, ir_value value)
{
    VEC_PUSH(&g->b.shader->ctx->memory, &g->pool, value);
}

/* Brings a large value back within bounds, in a way that still depends on it. */
static void keep_reduced(generator *g, ir_value value)
{
    ir_value fraction = ir_unary(&g->b, OP_ffract, ir_fmul(&g->b, value, number(g, 1.0 / 16)));
    keep(g, ir_fadd(&g->b, ir_fmul(&g->b, fraction, number(g, 16)), number(g, -7)));
}

static ir_value pick(generator *g, unsigned lanes);

static ir_value pick_constant(generator *g, unsigned lanes)
{
    uint64_t bits[IR_MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        bits[i] = ir_encode_float(IR_F32, (double)roll(&g->dice, 17) - 8);
    return ir_constant(g->b.shader, IR_F32, lanes, bits);
}

static ir_value pick_load(generator *g, unsigned lanes)
{
    dice *d = &g->dice;
    bool is_input = one_in(d, 2);
    ir_io io = {.slot = roll(d, is_input ? VARYINGS : UNIFORMS), .slot_count = 1};
    io.component = (uint8_t)roll(d, 5 - lanes);
    ir_value index = IR_NONE;
    if (io.slot > 0 && one_in(d, 12)) {
        io.slot--;
        io.slot_count++;
        index = ir_convert(&g->b, OP_f2i, IR_I32, ir_unary(&g->b, OP_fsat, pick(g, 1)));
    }
    return ir_load_slot(&g->b, is_input ? OP_load_input : OP_load_uniform, IR_F32, lanes, io,
                        index);
}

static ir_value pick(generator *g, unsigned lanes)
{
    dice *d = &g->dice;
    unsigned choice = roll(d, 12);
    if (choice == 0)
        return pick_constant(g, lanes);
    if (choice < 3 || g->pool.count == 0)
        return pick_load(g, lanes);

    ir_value value = g->pool.items[g->pool.count - 1 - roll(d, MIN(g->pool.count, g->reach))];
    if (value.lanes != lanes || one_in(d, 3)) {
        unsigned swizzle = 0;
        for (unsigned i = 0; i < lanes; i++)
            swizzle |= roll(d, value.lanes) << 2 * i;
        value = ir_swizzle(value, lanes, swizzle);
    }
    if (one_in(d, 10))
        value = ir_unary(&g->b, OP_fabs, value);
    return one_in(d, 8) ? ir_unary(&g->b, OP_fneg, value) : value;
}

static ir_value on_two(generator *g, ir_op op, unsigned lanes)
{
    ir_value x = pick(g, lanes);
    return ir_binary(&g->b, op, x, pick(g, lanes));
}

static ir_value pick_condition(generator *g, unsigned lanes)
{
    static const ir_op comparisons[] = {OP_flt, OP_fge, OP_flt, OP_fge, OP_feq, OP_fne};
    ir_value result = on_two(g, comparisons[roll(&g->dice, COUNT_OF(comparisons))], lanes);
    if (one_in(&g->dice, 6)) {
        ir_value other = pick_condition(g, lanes);
        result = ir_binary(&g->b, one_in(&g->dice, 2) ? OP_iand : OP_ior, result, other);
    }
    return one_in(&g->dice, 6) ? ir_unary(&g->b, OP_inot, result) : result;
}

static ir_value make_vector(generator *g, unsigned lanes)
{
    ir_value parts[IR_MAX_LANES];
    unsigned count = 0;
    for (unsigned left = lanes; left > 0; left -= parts[count++].lanes)
        parts[count] = pick(g, 1 + roll(&g->dice, left));
    return ir_vec(&g->b, parts, count);
}

static ir_value make_choice(generator *g, unsigned lanes)
{
    ir_value condition = pick_condition(g, one_in(&g->dice, 3) ? lanes : 1);
    ir_value yes = pick(g, lanes);
    return ir_select(&g->b, condition, yes, pick(g, lanes));
}

/* The texture repeats, and its coordinates count texels. */
static ir_value make_lookup(generator *g)
{
    ir_value sources[IR_ROLE_COUNT] = {[IR_ROLE_COORD] = pick(g, 2)};
    if (one_in(&g->dice, 4))
        sources[IR_ROLE_LOD] = pick(g, 1);
    ir_texture lookup = {.shape = {.dimension = IR_DIM_RECT, .texel = IR_FLOAT}};
    return ir_result(ir_emit_texture(&g->b, OP_sample, IR_F32, 4, lookup, sources));
}

/* The root is too far from a whole number for its rounding to matter. */
static ir_value make_root(generator *g, unsigned lanes)
{
    ir_value square = ir_fadd(&g->b, ir_unary(&g->b, OP_fabs, pick(g, lanes)), number(g, 0.5));
    return ir_unary(&g->b, one_in(&g->dice, 2) ? OP_ftrunc : OP_fceil,
                    ir_unary(&g->b, OP_fsqrt, square));
}

static void add_operation(generator *g)
{
    static const ir_op bounded_ops[] = {OP_fmin, OP_fmax, OP_slt, OP_sge, OP_seq, OP_sne};
    ir_builder *b = &g->b;
    unsigned lanes = one_in(&g->dice, 3) ? 1 : 1 + roll(&g->dice, 4);
    ir_value part;
    switch (roll(&g->dice, 14)) {
    case 0:
        keep_reduced(g, on_two(g, OP_fadd, lanes));
        break;
    case 1:
        part = on_two(g, OP_fmul, lanes);
        keep_reduced(g, ir_fadd(b, pick(g, lanes), part));
        break;
    case 2:
        part = pick(g, lanes);
        keep_reduced(g, ir_dot(b, part, pick(g, lanes)));
        break;
    case 3:
        keep(g, ir_unary(b, OP_fsat, on_two(g, OP_fadd, lanes)));
        break;
    case 4:
        keep(g, ir_binary(b, OP_fmax, pick(g, lanes), number(g, 0)));
        break;
    case 5:
    case 6:
        keep(g, make_vector(g, lanes));
        break;
    case 7:
        keep(g, make_choice(g, lanes));
        break;
    case 8:
        keep(g, make_root(g, lanes));
        break;
    case 9:
        keep(g, make_lookup(g));
        break;
    case 10:
        if (!g->may_diverge)
            keep_reduced(
                g, ir_result(ir_emit(b, OP_ddx, IR_F32, lanes, (ir_value[]){pick(g, lanes)}, 1)));
        break;
    default:
        keep(g, on_two(g, bounded_ops[roll(&g->dice, COUNT_OF(bounded_ops))], lanes));
    }
}

static void add_phis(generator *g, ir_join *join)
{
    for (unsigned i = roll(&g->dice, MAX_PHIS); i > 0; i--)
        ir_add_phi(g->b.function, join, IR_F32, 1 + roll(&g->dice, 4));
}

static void keep_phis(generator *g, const ir_join *join)
{
    for (uint32_t i = 0; i < join->phis.count; i++)
        keep(g, ir_result(join->phis.items[i]));
}

static void fill_edge(generator *g, ir_instr *edge)
{
    const ir_join *join = ir_edge_join(edge);
    g->b.cursor = edge;
    for (uint32_t i = 0; i < join->phis.count; i++)
        edge->sources[i] = pick(g, join->phis.items[i]->lanes);
    if (g->loop && join == &g->loop->head)
        edge->sources[0] = g->next_count;
}

static void add_jump(generator *g, ir_op op, ir_value condition)
{
    ir_construct *test = ir_begin_if(&g->b, condition);
    fill_edge(g, ir_jump(&g->b, op, g->loop));
    ir_leave(&g->b, test);
}

static void add_if(generator *g, unsigned size)
{
    uint32_t outer_count = g->pool.count;
    ir_construct *branch = ir_begin_if(&g->b, pick_condition(g, 1));
    add_phis(g, &branch->exit);
    ir_instr *edges[] = {branch->middle, branch->end};
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        g->b.cursor = edges[i];
        if (!one_in(&g->dice, 3))
            add_code(g, roll(&g->dice, size));
        fill_edge(g, edges[i]);
        g->pool.count = outer_count;
    }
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
    g->next_count = number(g, 0);
    fill_edge(g, loop->begin);

    g->b.cursor = loop->end;
    keep_phis(g, &loop->head);
    g->next_count = ir_fadd(&g->b, count, number(g, 1));
    add_jump(g, OP_break, ir_binary(&g->b, OP_fge, count, number(g, 3)));
    add_code(g, roll(&g->dice, size));
    fill_edge(g, loop->end);

    ir_leave(&g->b, loop);
    g->pool.count = outer.pool.count;
    g->loop = outer.loop;
    g->next_count = outer.next_count;
    keep_phis(g, &loop->exit);
}

static void add_control(generator *g, unsigned size)
{
    g->may_diverge = true;
    g->depth--;
    unsigned choice = roll(&g->dice, 10);
    if (choice == 0)
        ir_discard(&g->b, on_two(g, OP_feq, 1));
    else if (choice < 3 && g->loop)
        add_jump(g, choice == 1 ? OP_break : OP_continue, pick_condition(g, 1));
    else if (choice < 5)
        add_loop(g, size);
    else
        add_if(g, size);
    g->depth++;
}

static void add_code(generator *g, unsigned size)
{
    for (unsigned i = 0; i < size; i++) {
        if (g->depth > 0 && one_in(&g->dice, 8))
            add_control(g, 1 + size / 4);
        else
            add_operation(g);
    }
}

static ir_shader *generate(context *ctx, unsigned seed)
{
    ir_shader *shader = ir_new_shader(ctx, IR_STAGE_FRAGMENT);
    shader->entry = ir_add_function(shader, "main");
    generator g = {.dice = seed_dice(seed), .b = ir_build_at_end(shader->entry)};
    g.reach = 2 + roll(&g.dice, one_in(&g.dice, 3) ? 40 : 6);
    g.depth = one_in(&g.dice, 3) ? 0 : 3;
    add_code(&g, roll(&g.dice, g.depth ? 50 : 120));

    /* Sums of values from anywhere leave little dead, and keep many waiting. */
    ir_value color = pick(&g, 4);
    ir_value depth = pick(&g, 1);
    g.reach = UINT32_MAX;
    for (unsigned terms = roll(&g.dice, one_in(&g.dice, 2) ? 80 : 8); terms > 0; terms--)
        color = ir_fadd(&g.b, color, pick(&g, 4));
    ir_store_slot(&g.b, OP_store_output, (ir_io){.slot_count = 1, .mask = 0xf}, color, IR_NONE);
    ir_io depth_slot = {.slot = MALI_SLOT_DEPTH, .slot_count = 1, .mask = 1};
    ir_store_slot(&g.b, OP_store_output, depth_slot, depth, IR_NONE);
    return shader;
}

/* Pixel i has the varyings of vertex i % 3. */
typedef struct trial {
    unsigned seed;
    mali_row uniforms[UNIFORMS];
    mali_row varyings[3][VARYINGS];
    const texture *textures[TEXTURE_UNITS];
    invocation_state states[QUAD_PIXELS];
    float expected[QUAD_PIXELS][5]; /* the colour, then the depth */
    stage_statistics statistics;
} trial;

static void fill_lanes(dice *d, float lanes[4])
{
    for (unsigned i = 0; i < 4; i++)
        lanes[i] = (float)roll(d, 2 * INPUT_BOUND + 1) - INPUT_BOUND;
}

static void make_inputs(context *ctx, trial *t)
{
    dice d = seed_dice(t->seed);
    for (unsigned i = 0; i < UNIFORMS; i++)
        fill_lanes(&d, t->uniforms[i].lanes);
    for (unsigned i = 0; i < 3 * VARYINGS; i++)
        fill_lanes(&d, t->varyings[i % 3][i / 3].lanes);

    texture *image =
        texture_new(&ctx->memory, IR_DIM_RECT, false, texel_format_named("GL_RGBA32F"));
    image->sampler.wrap[0] = image->sampler.wrap[1] = WRAP_REPEAT;
    texture_level *level = texture_add_level(&ctx->memory, image, TEXTURE_SIZE, TEXTURE_SIZE, 1);
    for (size_t i = 0; i < level_texel_count(level); i++)
        fill_lanes(&d, level->texels[i].f);
    t->textures[0] = image;
}

static void upload(interpreter *machine, slot_space space, unsigned pixel, const mali_row *rows,
                   unsigned count)
{
    for (unsigned row = 0; row < count; row++) {
        uint64_t *lanes = interpreter_slot(machine, space, row, pixel);
        for (unsigned i = 0; lanes && i < 4; i++)
            lanes[i] = float_to_bits(rows[row].lanes[i]);
    }
}

static void interpret(context *ctx, const ir_shader *shader, trial *t)
{
    interpreter *machine = interpreter_new(ctx, shader, QUAD_PIXELS);
    for (unsigned pixel = 0; pixel < QUAD_PIXELS; pixel++) {
        upload(machine, SLOTS_UNIFORM, pixel, t->uniforms, UNIFORMS);
        upload(machine, SLOTS_INPUT, pixel, t->varyings[pixel % 3], VARYINGS);
    }
    interpreter_run(machine, &(interpreter_host){.textures = t->textures}, QUAD_PIXELS, t->states);
    for (unsigned pixel = 0; pixel < QUAD_PIXELS; pixel++) {
        for (unsigned i = 0; i < 5; i++) {
            uint64_t bits = interpreter_slot(machine, SLOTS_OUTPUT, i / 4, pixel)[i % 4];
            t->expected[pixel][i] = float_from_bits((uint32_t)bits);
        }
    }
}

static void simulate(context *ctx, const mali_pp_code *code, trial *t, bool allows_unproven,
                     pp_result results[QUAD_PIXELS])
{
    mali_binary binary = {.pp_words = code->words,
                          .pp_word_count = code->word_count,
                          .first_length = code->words[0] & 0x1f,
                          .stack_slots = code->stack_slots,
                          .color_register = code->color_register,
                          .depth_register = code->depth_register,
                          .discards = code->discards};
    pp_code loaded = pp_load_code(ctx, &binary, (mali_options){.allows_unproven = allows_unproven});
    pp_inputs inputs = {.uniforms = {t->uniforms, UNIFORMS}, .samplers = t->textures};
    raster_quad quad = {.coverage = 0xf};
    for (unsigned pixel = 0; pixel < QUAD_PIXELS; pixel++) {
        inputs.varyings[pixel % 3] = (mali_rows){t->varyings[pixel % 3], VARYINGS};
        quad.pixels[pixel].weights[pixel % 3] = 1;
    }
    pp_run(&loaded, &inputs, &quad, results);
}

static void run_trial(context *ctx, void *data)
{
    trial *t = data;
    ir_shader *shader = generate(ctx, t->seed);
    make_inputs(ctx, t);
    interpret(ctx, shader, t);

    target_options options = {.target = &mali_450_target,
                              .optimizes = t->seed % 2 == 1,
                              .mali_unproven = t->seed % 4 == 0};
    mali_pp_code code = {0};
    pp_compile(shader, &options, &code);
    t->statistics = code.statistics;
    pp_result results[QUAD_PIXELS];
    simulate(ctx, &code, t, options.mali_unproven, results);

    for (unsigned pixel = 0; pixel < QUAD_PIXELS; pixel++) {
        if (results[pixel].is_discarded != (t->states[pixel] == INVOCATION_DISCARDED))
            fail_at(ctx, NO_LOC, "pixel %u is wrongly kept or discarded", pixel);
        for (unsigned i = 0; i < 5 && !results[pixel].is_discarded; i++) {
            int reg = i < 4 ? code.color_register : code.depth_register;
            float found = results[pixel].registers[reg].lanes[i % 4];
            if (found != t->expected[pixel][i])
                fail_at(ctx, NO_LOC, "output %u of pixel %u is %g, not %g", i, pixel, found,
                        t->expected[pixel][i]);
        }
    }
}

static void random_programs_run_as_interpreted(void **unused)
{
    (void)unused;
    const char *wanted = getenv("SHALE_SEEDS");
    unsigned count = wanted ? (unsigned)strtoul(wanted, NULL, 10) : 300;
    unsigned failed = 0;
    unsigned spilled = 0;
    for (unsigned seed = 0; seed < count; seed++) {
        context ctx;
        context_init(&ctx);
        trial t = {.seed = seed};
        if (!context_run(&ctx, run_trial, &t)) {
            print_message("seed %u, %u instructions: %s\n", seed, t.statistics.instructions,
                          ctx.diagnostics.items[0].message);
            failed++;
        }
        spilled += t.statistics.spills > 0;
        context_free(&ctx);
    }
    assert_int_equal(failed, 0);
    assert_in_range(spilled, count / 20, count / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_programs_run_as_interpreted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
