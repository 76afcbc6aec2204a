/* GLSL to Mali, over the programs of shader-db that lima compiles. */
#include "measure.h"
#include "mesa.h"

#include <math.h>
#include <stdlib.h>

enum {
    ROUNDS = 5
};

typedef struct code_size {
    double gp;
    double pp;
    double spills;
} code_size;

typedef struct sample {
    contest times;
    code_size ours;
    code_size lima;
    bool lima_keeps_loop;
} sample;

typedef VEC(sample) sample_list;

static sample_list list_samples(bench *run)
{
    arena *memory = &run->ctx->memory;
    sample_list samples = {0};
    line_list rows = read_baseline(run, "lima.tsv");
    for (uint32_t i = 0; i < rows.count; i++) {
        const char *row = rows.items[i].text;
        char *rest = strstr(row, "\tok\t");
        if (!rest)
            continue;
        sample entry = {.times = new_contest(run, row)};
        entry.lima.gp = strtod(rest + strlen("\tok\t"), &rest);
        entry.lima.pp = strtod(rest, &rest);
        entry.lima_keeps_loop = strtod(rest, &rest) > 0;
        entry.lima.spills = strtod(rest, &rest);
        VEC_PUSH(memory, &samples, entry);
    }
    return samples;
}

void bench_mali_memory(bench *run)
{
    line_list rows = read_baseline(run, "lima.tsv");
    unsigned count = 0;
    double peak = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        if (!strstr(rows.items[i].text, "\tok\t"))
            continue;
        const char *arguments[] = {
            run->shale,          "compile",     path_of_row(run, rows.items[i].text),
            "--target=mali-450", "-o/dev/null", NULL};
        peak = fmax(peak, measure_peak_megabytes(run->ctx, arguments));
        count++;
    }
    buffer_printf(&run->notes,
                  "\nThe whole process takes at most %.1f MB to compile one of the %u programs for "
                  "Mali.\n",
                  peak, count);
}

static double figure(const shale_fact *stage, const char *key)
{
    return shale_fact_real(shale_fact_get(stage, key));
}

static code_size size_of(const shale_output *output, const sample *entry)
{
    code_size size = {0};
    for (size_t i = 0; shale_fact_at(output->statistics, i); i++) {
        const shale_fact *stage = shale_fact_at(output->statistics, i);
        if (strcmp(shale_fact_string(shale_fact_get(stage, "stage")), "vertex") == 0) {
            size.gp = figure(stage, "unrolled_instructions");
        } else {
            size.pp =
                figure(stage, entry->lima_keeps_loop ? "instructions" : "unrolled_instructions");
            size.spills = figure(stage, "spills");
        }
    }
    return size;
}

static code_size add_sizes(code_size a, code_size b)
{
    return (code_size){a.gp + b.gp, a.pp + b.pp, a.spills + b.spills};
}

static void time_shale(context *ctx, sample *entry)
{
    contest *times = &entry->times;
    compile_cost cost =
        measure_compile((const char *[]){"target", "mali-450", NULL}, times->path, &times->text);
    if (cost.output_bytes == 0)
        fail_at(ctx, NO_LOC, "shale refuses %s", times->path);
    times->our_milliseconds = fmin(times->our_milliseconds, cost.milliseconds);
    entry->ours = size_of(shale_output_at(cost.job, 0), entry);
    shale_destroy(cost.job);
}

static void time_mesa(context *ctx, contest *times)
{
    times->peer_milliseconds = fmin(times->peer_milliseconds, mesa_compile(&times->shaders));
    if (times->peer_milliseconds < 0)
        fail_at(ctx, NO_LOC, "Mesa refuses %s", times->path);
}

void bench_mali(bench *run)
{
    context *ctx = run->ctx;
    sample_list samples = list_samples(run);
    const char *peer = mesa_start();
    comparison time = {
        .work = arena_printf(&ctx->memory, "GLSL to Mali, %u programs", samples.count),
        .peer = peer ? arena_printf(&ctx->memory, "%s, softpipe", peer) : NULL,
        .unit = " ms",
        .is_charted = true,
    };

    for (unsigned round = 0; round < ROUNDS; round++) {
        for (uint32_t i = 0; i < samples.count; i++)
            time_shale(ctx, &samples.items[i]);
        for (uint32_t i = 0; peer && i < samples.count; i++)
            time_mesa(ctx, &samples.items[i].times);
    }

    code_size ours = {0};
    code_size lima = {0};
    unsigned longer_count = 0;
    for (const sample *entry = samples.items; entry < samples.items + samples.count; entry++) {
        code_size size = entry->ours;
        time.ours += entry->times.our_milliseconds;
        time.theirs += entry->times.peer_milliseconds;
        ours = add_sizes(ours, size);
        lima = add_sizes(lima, entry->lima);
        longer_count += size.gp > entry->lima.gp || size.pp > entry->lima.pp;
    }

    if (peer)
        add_comparison(run, time);
    else
        buffer_puts(&run->notes, "\nMesa is missing: install libegl-mesa0 and libgl1-mesa-dri.\n");
    add_comparison(
        run, (comparison){"Their GP instructions", "lima, recorded", "", ours.gp, lima.gp, false});
    add_comparison(
        run, (comparison){"Their PP instructions", "lima, recorded", "", ours.pp, lima.pp, false});
    add_comparison(run, (comparison){"Their PP spills", "lima, recorded", "", ours.spills,
                                     lima.spills, false});
    buffer_printf(&run->notes, "\n%u of the programs have a shader that is longer than lima's.\n",
                  longer_count);
}
