/* GLSL to SPIR-V, each stage on its own, over the programs of shader-db that shaderc accepts. */
#include "measure.h"
#include "shaderc.h"

#include <math.h>

enum {
    ROUNDS = 4,
    OPTIMIZING_ROUNDS = 3, /* each takes the peer some twenty seconds */
};

typedef struct totals {
    unsigned count;
    double our_time;
    double peer_time;
} totals;

/* These two return the bytes of all modules. */

static size_t time_shale(context *ctx, contest *programs, uint32_t count, bool optimizes)
{
    const char *options[] = {"target", "spirv", "separate", NULL, "optimize", optimizes ? "1" : "0",
                             NULL};
    size_t bytes = 0;
    for (contest *entry = programs; entry < programs + count; entry++) {
        compile_cost cost = measure_compile(options, entry->path, &entry->text);
        shale_destroy(cost.job);
        if (cost.output_bytes == 0)
            fail_at(ctx, NO_LOC, "shale refuses %s", entry->path);
        entry->our_milliseconds = fmin(entry->our_milliseconds, cost.milliseconds);
        bytes += cost.output_bytes;
    }
    return bytes;
}

static size_t time_shaderc(context *ctx, const shaderc *peer, contest *programs, uint32_t count,
                           bool optimizes)
{
    size_t bytes = 0;
    for (contest *entry = programs; entry < programs + count; entry++) {
        double milliseconds = shaderc_compile(peer, &entry->shaders, optimizes, &bytes);
        if (milliseconds < 0)
            fail_at(ctx, NO_LOC, "shaderc refuses %s", entry->path);
        entry->peer_milliseconds = fmin(entry->peer_milliseconds, milliseconds);
    }
    return bytes;
}

static totals add_up(const contest *programs, uint32_t count, const char *folder)
{
    totals sum = {0};
    for (const contest *entry = programs; entry < programs + count; entry++) {
        if (!strstr(entry->path, folder))
            continue;
        sum.count++;
        sum.our_time += entry->our_milliseconds;
        sum.peer_time += entry->peer_milliseconds;
    }
    return sum;
}

static void compare_level(bench *run, const shaderc *peer, bool optimizes)
{
    arena *memory = &run->ctx->memory;
    line_list rows = read_baseline(run, "shaderc.tsv");
    contest *programs = ARENA_ARRAY(memory, contest, rows.count);
    for (uint32_t i = 0; i < rows.count; i++)
        programs[i] = new_contest(run, rows.items[i].text);

    size_t our_bytes = 0;
    size_t peer_bytes = 0;
    for (unsigned round = 0; round < (optimizes ? OPTIMIZING_ROUNDS : ROUNDS); round++) {
        our_bytes = time_shale(run->ctx, programs, rows.count, optimizes);
        peer_bytes = time_shaderc(run->ctx, peer, programs, rows.count, optimizes);
    }
    totals all = add_up(programs, rows.count, "/shader-db/");
    totals small = add_up(programs, rows.count, "/shader-db/skia/");

    const char *level = optimizes ? "-O" : "-O0";
    const char *peer_name = arena_printf(memory, "shaderc %s", level);
    add_comparison(
        run, (comparison){arena_printf(memory, "GLSL to SPIR-V, %s, %u programs", level, all.count),
                          peer_name, " ms", all.our_time, all.peer_time, true});
    add_comparison(run,
                   (comparison){arena_printf(memory, "The %u small skia programs among them, %s",
                                             small.count, level),
                                peer_name, " ms", small.our_time, small.peer_time, true});
    add_comparison(
        run, (comparison){arena_printf(memory, "Words of SPIR-V, %s, all of them", level),
                          peer_name, "", (double)our_bytes / 4, (double)peer_bytes / 4, false});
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
