/* The Vulkan pipelines, to code for a Polaris 10, beside both of RADV's back ends. */
#include "cli/json.h"
#include "cli/units.h"
#include "measure.h"
#include "radv.h"

#include <math.h>

enum {
    REPEATS = 2
};

static double compile_pipeline(context *ctx, const recipe *steps)
{
    double start = cpu_milliseconds();
    shale_job *job = shale_create(NULL);
    shale_set_option(job, "target", "amd:polaris10");
    follow_recipe(job, steps);
    shale_status status = shale_compile(job);
    double time = cpu_milliseconds() - start;
    shale_destroy(job);
    if (status != SHALE_OK)
        fail_at(ctx, NO_LOC, "shale cannot compile the pipeline %s", steps->name);
    return time;
}

/* The baseline has no row where RADV crashes. */
static bool has_llvm_row(line_list rows, const char *name)
{
    size_t length = strlen(name);
    for (uint32_t i = 0; i < rows.count; i++) {
        const char *row = rows.items[i].text;
        if (strncmp(row, name, length) != 0 || row[length] != '\t')
            continue;
        const char *chip = strchr(row + length + 1, '\t');
        if (chip && strncmp(chip, "\tpolaris10\tllvm", strlen("\tpolaris10\tllvm")) == 0)
            return true;
    }
    return false;
}

void bench_amd(bench *run)
{
    context *ctx = run->ctx;
    const radv *peers[2];
    peers[0] = radv_start(&ctx->memory, true);
    peers[1] = radv_start(&ctx->memory, false);
    if (!peers[0] || !peers[1]) {
        buffer_puts(&run->notes, "\nRADV is missing: install mesa-vulkan-drivers.\n");
        return;
    }

    const char *folder = arena_printf(&ctx->memory, "%s/corpus/vulkan", run->shared);
    const char *path = arena_printf(&ctx->memory, "%s/pipelines.jsonl", folder);
    buffer text = read_file(ctx, path);
    line_list lines = split_lines(ctx, &text);
    line_list rows = read_baseline(run, "radv.tsv");
    double totals[3] = {0}; /* of the peers, and then ours */
    unsigned count = 0;
    for (uint32_t i = 0; i < lines.count; i++) {
        recipe steps = {0};
        if (!read_unit(ctx, &(unit){path, lines.items[i]}, &steps))
            context_abandon(ctx);
        if (!has_llvm_row(rows, steps.name))
            continue;

        json_t *pipeline = json_from_line(ctx, path, &lines.items[i]);
        for (size_t who = 0; who < COUNT_OF(totals); who++) {
            double least = INFINITY;
            for (unsigned k = 0; k < REPEATS; k++)
                least = fmin(least, who < COUNT_OF(peers)
                                        ? radv_compile(ctx, peers[who], folder, pipeline)
                                        : compile_pipeline(ctx, &steps));
            if (least < 0)
                fail_at(ctx, NO_LOC, "RADV cannot compile the pipeline %s", steps.name);
            totals[who] += least;
        }
        json_decref(pipeline);
        count++;
    }

    const char *work = arena_printf(&ctx->memory, "SPIR-V to AMD code, %u pipelines", count);
    add_comparison(run, (comparison){work, "RADV with LLVM", " ms", totals[2], totals[0], true});
    add_comparison(run, (comparison){work, "RADV with ACO", " ms", totals[2], totals[1], true});
}
