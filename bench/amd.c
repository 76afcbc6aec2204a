/* The Vulkan pipelines, to code for a Polaris 10, beside both of RADV's back ends. */
#include "cli/json.h"
#include "cli/units.h"
#include "measure.h"
#include "radv.h"
#include "target/amd/llvm/module.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    REPEATS = 2
};

/* The library keeps no clock. To learn LLVM's share, the linker sends its look-up of the module
 * here (--wrap=dlsym), and it is given one that times the real one. */
void *real_dlsym(void *library, const char *name) __asm__("__real_dlsym");
void *wrapped_dlsym(void *library, const char *name) __asm__("__wrap_dlsym");

static const llvm_module *real_module;
static llvm_module timing_module;
static double milliseconds_in_llvm;

static void compile_and_time(const llvm_request *request, llvm_result *result)
{
    double start = cpu_milliseconds();
    real_module->compile(request, result);
    milliseconds_in_llvm += cpu_milliseconds() - start;
}

__attribute__((used)) void *wrapped_dlsym(void *library, const char *name)
{
    void *found = real_dlsym(library, name);
    if (!found || strcmp(name, LLVM_MODULE_SYMBOL) != 0)
        return found;
    real_module = found;
    timing_module = *real_module;
    timing_module.compile = compile_and_time;
    return &timing_module;
}

typedef struct pipeline_cost {
    double milliseconds;
    double llvm_milliseconds; /* a part of them */
    uint64_t code_bytes;
} pipeline_cost;

static pipeline_cost measure_shale(context *ctx, const recipe *steps)
{
    pipeline_cost least = {.milliseconds = INFINITY};
    for (unsigned i = 0; i < REPEATS; i++) {
        milliseconds_in_llvm = 0;
        double start = cpu_milliseconds();
        shale_job *job = shale_create(NULL);
        shale_set_option(job, "target", "amd:polaris10");
        shale_set_option(job, "bare-code", NULL);
        follow_recipe(job, steps);
        shale_status status = shale_compile(job);
        pipeline_cost cost = {.llvm_milliseconds = milliseconds_in_llvm};
        for (size_t k = 0; shale_output_at(job, k); k++)
            cost.code_bytes += shale_output_at(job, k)->size;
        shale_destroy(job);
        cost.milliseconds = cpu_milliseconds() - start;
        if (status != SHALE_OK)
            fail_at(ctx, NO_LOC, "shale cannot compile the pipeline %s", steps->name);
        if (cost.milliseconds < least.milliseconds)
            least = cost;
    }
    return least;
}

static double measure_radv(context *ctx, const radv *peer, const char *folder,
                           const json_t *pipeline)
{
    double least = INFINITY;
    for (unsigned i = 0; i < REPEATS; i++)
        least = fmin(least, radv_compile(ctx, peer, folder, pipeline));
    if (least < 0)
        fail_at(ctx, NO_LOC, "RADV cannot compile the pipeline %s", json_text_of(pipeline, "name"));
    return least;
}

/* As recorded for one of RADV's compilers. It is 0 where RADV crashes. */
static double recorded_bytes(line_list rows, const char *name, const char *compiler)
{
    double total = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        char fields[4][64];
        if (sscanf(rows.items[i].text, "%63s %*s %63s %63s %*s %63s", fields[0], fields[1],
                   fields[2], fields[3]) == 4 &&
            strcmp(fields[0], name) == 0 && strcmp(fields[1], "polaris10") == 0 &&
            strcmp(fields[2], compiler) == 0)
            total += strtod(fields[3], NULL);
    }
    return total;
}

void bench_amd(bench *run)
{
    context *ctx = run->ctx;
    const radv *with_llvm = radv_start(&ctx->memory, true);
    const radv *with_aco = radv_start(&ctx->memory, false);
    if (!with_llvm || !with_aco) {
        buffer_puts(&run->notes, "\nRADV is missing: install mesa-vulkan-drivers.\n");
        return;
    }

    const char *folder = arena_printf(&ctx->memory, "%s/corpus/vulkan", run->shared);
    const char *path = arena_printf(&ctx->memory, "%s/pipelines.jsonl", folder);
    line_list lines = read_lines(ctx, path);
    line_list rows = read_baseline(run, "radv.tsv");
    comparison size = {.work =
                           arena_printf(&ctx->memory, "AMD code bytes, %u pipelines", lines.count),
                       .peer = "RADV with ACO",
                       .unit = ""};
    comparison llvm = {.peer = "RADV with LLVM", .unit = " ms", .is_charted = true};
    comparison aco = {.peer = "RADV with ACO", .unit = " ms"};
    double inside_llvm = 0;
    unsigned timed = 0;
    for (uint32_t i = 0; i < lines.count; i++) {
        recipe steps = {0};
        if (!read_unit(ctx, &(unit){.path = path, .pipeline = lines.items[i]}, &steps))
            context_abandon(ctx);
        pipeline_cost cost = measure_shale(ctx, &steps);
        size.ours += (double)cost.code_bytes;
        size.theirs += recorded_bytes(rows, steps.name, "aco");
        if (recorded_bytes(rows, steps.name, "llvm") == 0)
            continue;

        json_t *pipeline = json_from_line(ctx, path, &lines.items[i]);
        llvm.theirs += measure_radv(ctx, with_llvm, folder, pipeline);
        aco.theirs += measure_radv(ctx, with_aco, folder, pipeline);
        json_decref(pipeline);
        llvm.ours += cost.milliseconds;
        inside_llvm += cost.llvm_milliseconds;
        timed++;
    }

    llvm.work = aco.work = arena_printf(&ctx->memory, "SPIR-V to AMD code, %u pipelines", timed);
    aco.ours = llvm.ours;
    add_comparison(run, llvm);
    add_comparison(run, aco);
    add_comparison(run, size);
    buffer_printf(&run->notes, "\nOf shale's time for AMD code, %.1f%% is spent outside LLVM.\n",
                  100 * (1 - inside_llvm / llvm.ours));
}
