/* The benchmark. docs/performance.md has its method.
 *
 *     shale_bench SHARED SHALE SHADERC_PREFIX PARTS [DOCS_FOLDER]
 *
 * PARTS is "all", or any of mali, spirv, amd, processes and growth, between commas. */
#include "results.h"

#include <stdio.h>

static void run_parts(context *ctx, void *data)
{
    char **argv = data;
    bench run = {ctx, argv[1], argv[2], argv[3], .notes.memory = &ctx->memory};

    /* A child's peak memory counts ours at the fork, so these come before any peer loads. */
    static const struct {
        const char *name;
        void (*measure)(bench *run);
    } parts[] = {
        {"mali", bench_mali_memory}, {"processes", bench_processes},
        {"mali", bench_mali},        {"spirv", bench_spirv},
        {"amd", bench_amd},          {"growth", bench_growth},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (strcmp(argv[4], "all") == 0 || strstr(argv[4], parts[i].name))
            parts[i].measure(&run);
    }
    publish_results(&run, argv[5]);
}

int main(int argc, char **argv)
{
    if (argc != 5 && argc != 6) {
        fputs("usage: shale_bench SHARED SHALE SHADERC_PREFIX PARTS [DOCS_FOLDER]\n", stderr);
        return 2;
    }
    context ctx;
    context_init(&ctx);
    ctx.limits.source_bytes = 256U << 20;
    bool succeeded = context_run(&ctx, run_parts, argv);
    for (uint32_t i = 0; i < ctx.diagnostics.count; i++)
        fputs(ctx.diagnostics.items[i].rendered, stderr);
    context_free(&ctx);
    return succeeded ? 0 : 1;
}
