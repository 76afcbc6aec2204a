/* GLSL to Mali, over the programs of shader-db that lima compiles: compile time beside Mesa's in
 * the same run, peak memory, and code size beside lima's recorded figures.
 *
 *     bench_mali SHARED SHALE
 */
#include "api/shader_test.h"
#include "measure.h"
#include "mesa.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct code_size {
    long gp;
    long pp;
    long spills;
} code_size;

typedef struct sample {
    const char *path;
    code_size lima;
    bool lima_keeps_loop;
    buffer text;
    code_size ours;
} sample;

typedef VEC(sample) sample_list;

static long next_number(void)
{
    const char *field = strtok(NULL, "\t");
    return field ? strtol(field, NULL, 10) : 0;
}

static sample_list list_samples(arena *memory, const char *shared)
{
    sample_list samples = {0};
    buffer table = read_whole_file(memory, arena_printf(memory, "%s/baselines/lima.tsv", shared));
    char *rest;
    for (char *row = strtok_r(table.bytes.items, "\n", &rest); row;
         row = strtok_r(NULL, "\n", &rest)) {
        const char *name = strtok(row, "\t");
        const char *status = strtok(NULL, "\t");
        if (!status || strcmp(status, "ok") != 0)
            continue;

        sample entry = {.path = arena_printf(memory, "%s/corpus/shader-db/%s", shared, name)};
        entry.lima.gp = next_number();
        entry.lima.pp = next_number();
        entry.lima_keeps_loop = next_number() > 0;
        entry.lima.spills = next_number();
        VEC_PUSH(memory, &samples, entry);
    }
    return samples;
}

static pipeline_job make_job(context *ctx, const sample *entry)
{
    pipeline_job job = {.options = {.target = find_target("mali-450"), .optimizes = true}};
    shader_test test =
        shader_test_split(ctx, entry->path, entry->text.bytes.items, entry->text.bytes.count);
    shader_test_add_shaders(ctx, &test, &job);
    return job;
}

static void compile_sample(context *ctx, void *data)
{
    sample *entry = data;
    pipeline_job job = make_job(ctx, entry);
    const target_output *output = pipeline_emit(pipeline_link(ctx, &job), &job);
    for (uint32_t i = 0; i < output->statistics.count; i++) {
        const stage_statistics *stage = &output->statistics.items[i];
        if (stage->stage == IR_STAGE_VERTEX) {
            entry->ours.gp = stage->unrolled_instructions;
        } else {
            entry->ours.pp =
                entry->lima_keeps_loop ? stage->instructions : stage->unrolled_instructions;
            entry->ours.spills = stage->spills;
        }
    }
}

/* From nothing to the final bytes, and back to nothing. */
static double our_compile(sample *entry)
{
    double start = cpu_microseconds();
    context ctx;
    context_init(&ctx);
    bool succeeded = context_run(&ctx, compile_sample, entry);
    context_free(&ctx);
    return succeeded ? cpu_microseconds() - start : -1;
}

static void report_memory(sample_list samples, const char *shale)
{
    long peak = 0;
    for (uint32_t i = 0; i < samples.count; i++) {
        const char *arguments[] = {shale,      "compile", samples.items[i].path, "--target",
                                   "mali-450", "-o",      "/dev/null",           NULL};
        long kilobytes = peak_kilobytes(arguments);
        peak = MAX(peak, kilobytes);
    }
    printf("Peak memory of the whole process, for the hungriest: %.1f MB\n",
           (double)peak * 1024 / 1e6);
}

static void report_time(context *ctx, sample_list samples)
{
    const char *peer = mesa_start();
    if (!peer)
        fail_at(ctx, NO_LOC,
                "Mesa's softpipe is missing: install libegl-mesa0 and libgl1-mesa-dri");

    double our_total = 0;
    double peer_total = 0;
    double least_ratio = INFINITY;
    for (uint32_t i = 0; i < samples.count; i++) {
        sample *entry = &samples.items[i];
        entry->text = read_whole_file(&ctx->memory, entry->path);
        pipeline_job job = make_job(ctx, entry);

        double ours = INFINITY;
        double theirs = INFINITY;
        for (unsigned repeat = 0; repeat < REPEATS; repeat++)
            ours = fmin(ours, our_compile(entry));
        for (unsigned repeat = 0; repeat < REPEATS; repeat++)
            theirs = fmin(theirs, mesa_compile(&job));
        if (ours < 0 || theirs < 0)
            fail_at(ctx, NO_LOC, "%s refuses %s", ours < 0 ? "shale" : "Mesa", entry->path);

        our_total += ours;
        peer_total += theirs;
        least_ratio = fmin(least_ratio, theirs / ours);
    }
    printf("CPU time: shale %.1f ms, %s softpipe %.1f ms: %.1f times faster (%.1f at the least)\n",
           our_total / 1e3, peer, peer_total / 1e3, peer_total / our_total, least_ratio);
}

static void report_ratio(const char *what, long ours, long lima)
{
    printf("%s: shale %ld, lima %ld: %.3f of it\n", what, ours, lima, (double)ours / (double)lima);
}

static bool is_much_longer(long ours, long lima)
{
    return ours > lima + MAX(lima / 20, 1);
}

static void report_size(sample_list samples)
{
    code_size ours = {0};
    code_size lima = {0};
    for (const sample *entry = samples.items; entry < samples.items + samples.count; entry++) {
        ours = (code_size){ours.gp + entry->ours.gp, ours.pp + entry->ours.pp,
                           ours.spills + entry->ours.spills};
        lima = (code_size){lima.gp + entry->lima.gp, lima.pp + entry->lima.pp,
                           lima.spills + entry->lima.spills};
        if (is_much_longer(entry->ours.gp, entry->lima.gp) ||
            is_much_longer(entry->ours.pp, entry->lima.pp))
            printf("Over 5%% longer than lima's: %s (GP %ld against %ld, PP %ld against %ld)\n",
                   entry->path, entry->ours.gp, entry->lima.gp, entry->ours.pp, entry->lima.pp);
    }
    report_ratio("GP instructions", ours.gp, lima.gp);
    report_ratio("PP instructions", ours.pp, lima.pp);
    report_ratio("PP spills", ours.spills, lima.spills);
}

static void run_benchmark(context *ctx, void *data)
{
    char **argv = data;
    sample_list samples = list_samples(&ctx->memory, argv[1]);
    printf("GLSL to mali-450, %u programs, one thread, best of %d\n", samples.count, REPEATS);
    report_memory(samples, argv[2]);
    report_time(ctx, samples);
    report_size(samples);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: bench_mali SHARED SHALE\n", stderr);
        return 2;
    }
    context ctx;
    context_init(&ctx);
    bool succeeded = context_run(&ctx, run_benchmark, argv);
    for (uint32_t i = 0; i < ctx.diagnostics.count; i++)
        fputs(ctx.diagnostics.items[i].rendered, stderr);
    context_free(&ctx);
    return succeeded ? 0 : 1;
}
