#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for wait4() */
#include "measure.h"

#include "api/job.h"
#include "api/shader_test.h"

#include <fcntl.h>
#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double read_clock(clockid_t which)
{
    struct timespec now;
    clock_gettime(which, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double cpu_milliseconds(void)
{
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

static double to_milliseconds(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

process_cost measure_process(context *ctx, const char *const *arguments, unsigned repeats)
{
    process_cost least = {INFINITY, INFINITY, INFINITY};
    for (unsigned i = 0; i < repeats; i++) {
        double start = read_clock(CLOCK_MONOTONIC);
        pid_t child = fork();
        if (child == 0) {
            int nowhere = open("/dev/null", O_WRONLY);
            dup2(nowhere, STDOUT_FILENO);
            dup2(nowhere, STDERR_FILENO);
            execv(arguments[0], (char *const *)arguments);
            _exit(127);
        }
        int status = 1;
        struct rusage usage;
        if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0)
            fail_at(ctx, NO_LOC, "%s %s %s has failed", arguments[0], arguments[1], arguments[2]);

        double cpu = to_milliseconds(usage.ru_utime) + to_milliseconds(usage.ru_stime);
        double elapsed = read_clock(CLOCK_MONOTONIC) - start;
        least.cpu_milliseconds = fmin(least.cpu_milliseconds, cpu);
        least.elapsed_milliseconds = fmin(least.elapsed_milliseconds, elapsed);
        least.peak_megabytes = fmin(least.peak_megabytes, (double)usage.ru_maxrss * 1024 / 1e6);
    }
    return least;
}

compile_cost measure_compile(const char *const *options, const char *path, const buffer *text,
                             unsigned repeats)
{
    compile_cost cost = {.milliseconds = INFINITY};
    for (unsigned i = 0; i < repeats; i++) {
        shale_destroy(cost.job);
        double start = cpu_milliseconds();
        cost.job = shale_create(NULL);
        for (const char *const *option = options; *option; option += 2)
            shale_set_option(cost.job, option[0], option[1]);
        shale_add_source(cost.job, path, text->bytes.items, text->bytes.count);
        shale_compile(cost.job);
        cost.milliseconds = fmin(cost.milliseconds, cpu_milliseconds() - start);
    }

    /* Arenas give nothing back until the end, but for scratch chunks that were too small. */
    cost.peak_bytes = cost.job->ctx.acquired_bytes;
    for (size_t i = 0; shale_output_at(cost.job, i); i++)
        cost.output_bytes += shale_output_at(cost.job, i)->size;
    return cost;
}

line_list read_baseline(bench *run, const char *name)
{
    line_list rows =
        read_lines(run->ctx, arena_printf(&run->ctx->memory, "%s/baselines/%s", run->shared, name));
    for (bool is_comment = true; is_comment; rows.items++, rows.count--)
        is_comment = rows.items[0].text[0] == '#';
    return rows;
}

pipeline_job split_shaders(context *ctx, const char *path, const buffer *text)
{
    pipeline_job job = {0};
    shader_test test = shader_test_split(ctx, path, text->bytes.items, text->bytes.count);
    shader_test_add_shaders(ctx, &test, &job);
    for (pipeline_input *input = job.inputs.items; input < job.inputs.items + job.inputs.count;
         input++) {
        input->bytes = arena_string(&ctx->memory, input->bytes, input->size);
        uint32_t version = job.glsl.default_version;
        if (version != 0 && !strstr(input->bytes, "#version"))
            input->bytes =
                arena_printf(&ctx->memory, "#version %u%s\n%s", version,
                             job.glsl.default_is_es && version > 100 ? " es" : "", input->bytes);
        input->size = strlen(input->bytes);
    }
    return job;
}
