/* GLSL to SPIR-V, each stage on its own, over the programs of shader-db that shaderc accepts. */
#include "measure.h"
#include "shaderc.h"

#include <math.h>

enum {
    REPEATS = 3
};

typedef struct totals {
    unsigned count;
    double our_time;
    double peer_time;
    size_t our_bytes;
    size_t peer_bytes;
} totals;

static totals measure_program(bench *run, const shaderc *peer, const char *name, bool optimizes)
{
    context *ctx = run->ctx;
    const char *path = arena_printf(&ctx->memory, "%s/corpus/shader-db/%s", run->shared, name);
    buffer text = read_file(ctx, path);
    const char *options[] = {"target", "spirv", "separate", NULL, "optimize", optimizes ? "1" : "0",
                             NULL};
    compile_cost cost = measure_compile(options, path, &text, REPEATS);
    shale_destroy(cost.job);

    totals one = {1, cost.milliseconds, INFINITY, cost.output_bytes, 0};
    pipeline_job job = split_shaders(ctx, path, &text);
    for (unsigned i = 0; i < REPEATS; i++) {
        one.peer_bytes = 0;
        one.peer_time =
            fmin(one.peer_time, shaderc_compile(peer, &job, optimizes, &one.peer_bytes));
    }
    if (one.our_bytes == 0 || one.peer_time < 0)
        fail_at(ctx, NO_LOC, "%s refuses %s", one.our_bytes == 0 ? "shale" : "shaderc", path);
    return one;
}

static void accumulate(totals *sum, totals one)
{
    sum->count += one.count;
    sum->our_time += one.our_time;
    sum->peer_time += one.peer_time;
    sum->our_bytes += one.our_bytes;
    sum->peer_bytes += one.peer_bytes;
}

static void compare_level(bench *run, const shaderc *peer, bool optimizes)
{
    arena *memory = &run->ctx->memory;
    totals all = {0};
    totals small = {0};
    line_list rows = read_baseline(run, "shaderc.tsv");
    for (uint32_t i = 0; i < rows.count; i++) {
        const char *name =
            arena_string(memory, rows.items[i].text, strcspn(rows.items[i].text, "\t"));
        totals one = measure_program(run, peer, name, optimizes);
        accumulate(&all, one);
        if (strncmp(name, "skia/", strlen("skia/")) == 0)
            accumulate(&small, one);
    }

    const char *level = optimizes ? "-O" : "-O0";
    const char *peer_name = arena_printf(memory, "shaderc %s", level);
    add_comparison(
        run, (comparison){arena_printf(memory, "GLSL to SPIR-V, %s, %u programs", level, all.count),
                          peer_name, " ms", all.our_time, all.peer_time, true});
    add_comparison(run,
                   (comparison){arena_printf(memory, "The %u small skia programs among them, %s",
                                             small.count, level),
                                peer_name, " ms", small.our_time, small.peer_time, true});
    if (optimizes)
        add_comparison(run,
                       (comparison){"Words of SPIR-V, -O, all of them", peer_name, "",
                                    (double)all.our_bytes / 4, (double)all.peer_bytes / 4, false});
}

void bench_spirv(bench *run)
{
    const shaderc *peer = shaderc_start(&run->ctx->memory, run->shaderc);
    if (!peer) {
        buffer_puts(&run->notes, "\nshaderc is missing: with micromamba on the path, `make bench` "
                                 "installs it from conda-forge.\n");
        return;
    }
    compare_level(run, peer, false);
    compare_level(run, peer, true);
}
