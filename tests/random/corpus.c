/* Runs real programs on seeded inputs, on Mali and on the unoptimised IR, and compares them.
 *
 *     corpus_runs [FILE.shader_test...]
 *
 * With no files, it takes the programs of shader-db that lima compiles. docs/mali.md
 * states the allowance for fp16, which is measured on the IR alone. */
#include "random/rig.h"
#include "support/file.h"
#include "support/program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SEEDS = 16, /* that give defined results, among the first MAX_SEEDS */
    MAX_SEEDS = 128,
    ROUNDINGS = 3,
    EXIT_SKIPPED = 77,
};

#define COLOR_ALLOWANCE (2 / 255.0)
#define POSITION_ALLOWANCE 1e-3
#define SPREAD_FACTOR 2
#define WIDEST_ALLOWANCE 0.125 /* of a colour; beyond it, fp16 decides the result */

typedef struct tally {
    unsigned judged;
    unsigned unjudged;
    unsigned within_base; /* of the judged: those that need none of the spread */
} tally;

typedef struct program_run {
    const char *path;
    tally counts;
} program_run;

/* The reference, and how far rounding moves it: each rounding, with and without jitter. */
typedef struct expectation {
    rig_results exact;
    rig_results rounded[2 * ROUNDINGS];
} expectation;

/* As the PP has it, with no subnormal numbers. */
static ir_value round_to_half(ir_builder *b, ir_value value)
{
    value = ir_convert(b, OP_f2f, IR_F32, ir_convert(b, OP_f2f, IR_F16, value));
    ir_value is_tiny =
        ir_binary(b, OP_flt, ir_unary(b, OP_fabs, value), ir_float(b, IR_F32, 0x1p-14));
    return ir_select(b, is_tiny, ir_float(b, IR_F32, 0), value);
}

static bool round_result(ir_builder *b, ir_instr *instr, void *data)
{
    for (uint32_t i = 0; i < instr->source_count; i++) {
        if (ir_is_constant(instr->sources[i]) && ir_kind_of(instr->sources[i]) == IR_F32)
            instr->sources[i] = round_to_half(b, instr->sources[i]);
    }
    if (instr->kind != IR_F32)
        return true;

    ir_instr *copy =
        ir_emit(b, instr->op, IR_F32, instr->lanes, instr->sources, instr->source_count);
    copy->payload = instr->payload;
    ir_value leaning = ir_fmul(b, ir_result(copy), ir_float(b, IR_F32, *(const double *)data));
    return ir_rewrite_to(b, instr, round_to_half(b, leaning));
}

/* Each result is multiplied by `*factor`, and rounded to fp16. */
static void round_fragments(program *linked, const void *factor)
{
    mark_unwritten(linked, NULL);
    double copy = *(const double *)factor;
    ir_rewrite(linked->stages[IR_STAGE_FRAGMENT], round_result, &copy);
}

static bool watch_instr(ir_builder *b, ir_instr *instr, void *unused)
{
    (void)unused;
    if (instr->op == OP_discard) {
        ir_remove(b->function, instr);
    } else if (instr->op == OP_deref) {
        ir_value length = ir_integer(b, IR_I32, instr->sources[0].def->ref.type->length);
        ir_discard(b, ir_binary(b, OP_uge, instr->sources[1], length));
    } else if (instr->op == OP_load && instr->kind == IR_F32 && instr->lanes == 1 &&
               instr->sources[0].def->ref.mode == IR_MODE_LOCAL) {
        ir_value value = ir_load(b, instr->sources[0]);
        ir_discard(b, ir_binary(b, OP_fne, value, value));
    }
    return true;
}

/* Makes the fragment shader discard just where it reads a scalar that is undefined, or an index is
 * out of range. Such inputs are none that the program is meant for. */
static void watch_fragments(program *linked, const void *unused)
{
    mark_unwritten(linked, unused);
    ir_rewrite(linked->stages[IR_STAGE_FRAGMENT], watch_instr, NULL);
}

static bool is_defined(const rig *watched, uint64_t seed)
{
    rig_results results = rig_run(watched, (rig_inputs){seed, 0});
    for (unsigned pixel = 0; pixel < QUAD_PIXELS; pixel++) {
        if (results.fragments[pixel].is_discarded)
            return false;
    }
    return true;
}

static double channel(const rig_results *results, unsigned pixel, unsigned lane)
{
    const fragment_result *fragment = &results->fragments[pixel];
    if (fragment->is_discarded)
        return -1;
    return fragment->color_mask & 1 ? saturate(fragment->colors[0].f[lane]) : NAN;
}

static void compare_channel(context *ctx, program_run *run, const expectation *expected,
                            const rig_results *got, unsigned pixel, unsigned lane)
{
    double wanted = channel(&expected->exact, pixel, lane);
    double spread = 0;
    for (size_t i = 0; i < COUNT_OF(expected->rounded); i++)
        spread = fmax(spread, fabs(channel(&expected->rounded[i], pixel, lane) - wanted));
    double allowance = COLOR_ALLOWANCE + SPREAD_FACTOR * spread;

    /* A NaN is the mark of an undefined result, such as a power of a negative number. */
    const fragment_result *exact = &expected->exact.fragments[pixel];
    if (allowance > WIDEST_ALLOWANCE || isnan(wanted) ||
        (!exact->is_discarded && isnan(exact->colors[0].f[lane]))) {
        run->counts.unjudged++;
        return;
    }

    double error = fabs(channel(got, pixel, lane) - wanted);
    if (!(error <= allowance))
        fail_at(ctx, NO_LOC, "lane %u of pixel %u is %g, not within %g of %g", lane, pixel,
                channel(got, pixel, lane), allowance, wanted);
    run->counts.judged++;
    run->counts.within_base += error <= COLOR_ALLOWANCE;
}

static void compare_positions(context *ctx, const rig_results *expected, const rig_results *got)
{
    for (unsigned vertex = 0; vertex < RIG_VERTICES; vertex++) {
        for (unsigned lane = 0; lane < 4; lane++) {
            double wanted = expected->positions[vertex][lane];
            double observed = got->positions[vertex][lane];
            if (isfinite(wanted) &&
                !(fabs(observed - wanted) <= POSITION_ALLOWANCE * fmax(fabs(wanted), 1)))
                fail_at(ctx, NO_LOC, "lane %u of vertex %u is %g, not %g", lane, vertex, observed,
                        wanted);
        }
    }
}

static void run_program(context *ctx, void *data)
{
    program_run *run = data;
    const char *script = read_text_file(ctx, run->path);
    rig exact = rig_load(ctx, script, (rig_setup){"ir", false, mark_unwritten, NULL});
    rig watched = rig_load(ctx, script, (rig_setup){"ir", false, watch_fragments, NULL});
    rig mali = rig_load(ctx, script, (rig_setup){"mali-450", true, NULL, NULL});

    /* To nearest, and leaning down and up by so little that an exact result stays. */
    static const double factors[ROUNDINGS] = {1, 1 - 0x1p-12, 1 + 0x1p-12};
    rig rounded[ROUNDINGS];
    for (unsigned i = 0; i < ROUNDINGS; i++)
        rounded[i] = rig_load(ctx, script, (rig_setup){"ir", false, round_fragments, &factors[i]});

    for (uint64_t seed = 1, used = 0; seed <= MAX_SEEDS && used < SEEDS; seed++) {
        if (!is_defined(&watched, seed))
            continue;
        used++;
        expectation expected = {.exact = rig_run(&exact, (rig_inputs){seed, 0})};
        for (unsigned i = 0; i < 2 * ROUNDINGS; i++)
            expected.rounded[i] = rig_run(&rounded[i / 2], (rig_inputs){seed, i % 2 ? i : 0});

        rig_results got = rig_run(&mali, (rig_inputs){seed, 0});
        compare_positions(ctx, &expected.exact, &got);
        for (unsigned i = 0; i < 4 * QUAD_PIXELS; i++)
            compare_channel(ctx, run, &expected, &got, i / 4, i % 4);
    }
    if (run->counts.judged + run->counts.unjudged == 0)
        fail_at(ctx, NO_LOC, "no seed gives a defined result");
}

typedef struct corpus {
    const char *shared;
    unsigned program_count;
    unsigned failure_count;
    tally counts;
} corpus;

static void check_program(corpus *all, const char *path)
{
    context ctx;
    context_init(&ctx);
    program_run run = {.path = path};
    if (!context_run(&ctx, run_program, &run)) {
        all->failure_count++;
        printf("fail %s: %s\n", path,
               ctx.diagnostics.count > 0 ? VEC_LAST(&ctx.diagnostics).message : "out of memory");
    } else if (run.counts.judged == 0) {
        printf("only positions judged %s\n", path);
    }
    all->program_count++;
    all->counts.judged += run.counts.judged;
    all->counts.unjudged += run.counts.unjudged;
    all->counts.within_base += run.counts.within_base;
    context_free(&ctx);
}

static void check_listed(context *ctx, void *data)
{
    corpus *all = data;
    const char *line =
        read_text_file(ctx, arena_printf(&ctx->memory, "%s/baselines/lima.tsv", all->shared));
    while (*line) {
        int name_length = (int)strcspn(line, "\t\n");
        if (strncmp(line + name_length, "\tok\t", strlen("\tok\t")) == 0)
            check_program(all, arena_printf(&ctx->memory, "%s/corpus/shader-db/%.*s", all->shared,
                                            name_length, line));
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
}

int main(int argc, char **argv)
{
    corpus all = {.shared = getenv("SHALE_SHARED")};
    for (int i = 1; i < argc; i++)
        check_program(&all, argv[i]);

    context ctx;
    context_init(&ctx);
    bool has_programs = argc > 1 || (all.shared && context_run(&ctx, check_listed, &all));
    context_free(&ctx);
    if (!has_programs) {
        puts("skipped: SHALE_SHARED does not name the reference data");
        return EXIT_SKIPPED;
    }

    printf("%u programs, %u failed; %u channels judged (%u within 2/255), %u left to rounding\n",
           all.program_count, all.failure_count, all.counts.judged, all.counts.within_base,
           all.counts.unjudged);
    return all.failure_count == 0 && all.counts.judged > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
