/* Holds the simulator against the interpreter on the Vulkan pipelines of the reference data.
 *
 *     amd_pipelines TARGET ONE_IN [NAME]
 */
#include "amd/trial.h"
#include "api/job.h"
#include "cli/units.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SEEDS = 3,
    EXIT_SKIPPED = 77,
};

typedef struct survey {
    const char *path;
    const char *target;
    uint32_t one_in;
    const char *only; /* a name, or null */

    shale_job *job; /* of the current pipeline */
    unsigned pipelines;
    unsigned failures;
    unsigned compared;
    unsigned undefined;
    unsigned unstable;
} survey;

static void check_pipeline(context *ctx, void *data)
{
    survey *all = data;
    trial both = trial_compile(ctx, &all->job->pipeline);
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        trial_result result = trial_run(ctx, &both, seed);
        if (result.difference)
            fail_at(ctx, NO_LOC, "with seed %u, %s", (unsigned)seed, result.difference);
        all->compared += result.compared;
        all->undefined += result.undefined;
        all->unstable += result.unstable;
    }
}

static void check_all(context *ctx, void *data)
{
    survey *all = data;
    line_list lines = read_lines(ctx, all->path);
    for (uint32_t i = 0; i < lines.count; i += all->one_in) {
        recipe steps = {0};
        if (!read_unit(ctx, &(unit){.path = all->path, .pipeline = lines.items[i]}, &steps))
            context_abandon(ctx);
        if (all->only && strcmp(steps.name, all->only) != 0)
            continue;

        all->job = shale_create(NULL);
        shale_set_option(all->job, "target", all->target);
        follow_recipe(all->job, &steps);
        if (job_run(all->job, SHALE_BAD_INPUT, check_pipeline, all) != SHALE_OK) {
            printf("fail %s: %s\n", steps.name, shale_diagnostic_at(all->job, 0)->message);
            all->failures++;
        }
        all->pipelines++;
        shale_destroy(all->job);
    }
}

int main(int argc, char **argv)
{
    unsigned long one_in = argc == 3 || argc == 4 ? strtoul(argv[2], NULL, 10) : 0;
    if (one_in == 0) {
        fputs("usage: amd_pipelines TARGET ONE_IN [NAME]\n", stderr);
        return 2;
    }

    char path[1024];
    const char *shared = getenv("SHALE_SHARED");
    snprintf(path, sizeof path, "%s/corpus/vulkan/pipelines.jsonl", shared ? shared : "../shared");
    if (access(path, R_OK) != 0) {
        printf("skipped: %s is missing\n", path);
        return EXIT_SKIPPED;
    }

    survey all = {.path = path, .target = argv[1], .one_in = (uint32_t)one_in, .only = argv[3]};
    context ctx;
    context_init(&ctx);
    bool is_read = context_run(&ctx, check_all, &all);
    for (uint32_t i = 0; i < ctx.diagnostics.count; i++)
        fputs(ctx.diagnostics.items[i].rendered, stdout);
    context_free(&ctx);
    printf("%u pipelines, %u failed; %u values agree, %u are undefined, %u unstable\n",
           all.pipelines, all.failures, all.compared, all.undefined, all.unstable);
    return is_read && all.failures == 0 && all.compared > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
