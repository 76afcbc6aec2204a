#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for wait4() and mincore() */
#include "measure.h"

#include "api/shader_test.h"

#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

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

static struct rusage wait_for(context *ctx, pid_t child, const char *const *arguments)
{
    int status = 1;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0)
        fail_at(ctx, NO_LOC, "%s %s %s has failed", arguments[0], arguments[1], arguments[2]);
    return usage;
}

/* Not fork(), after which the child would pay for dropping its copy of this process. */
static pid_t spawn(const char *const *arguments)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child;
    int error =
        posix_spawn(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error == 0 ? child : -1;
}

process_cost measure_process(context *ctx, const char *const *arguments, unsigned repeats)
{
    process_cost least = {INFINITY, INFINITY};
    for (unsigned i = 0; i < repeats; i++) {
        double start = read_clock(CLOCK_MONOTONIC);
        struct rusage usage = wait_for(ctx, spawn(arguments), arguments);
        double elapsed = read_clock(CLOCK_MONOTONIC) - start;
        double cpu = to_milliseconds(usage.ru_utime) + to_milliseconds(usage.ru_stime);
        least.cpu_milliseconds = fmin(least.cpu_milliseconds, cpu);
        least.elapsed_milliseconds = fmin(least.elapsed_milliseconds, elapsed);
    }
    return least;
}

/* Not posix_spawn(), whose child starts with all of this process's pages counted as its own. */
double measure_peak_megabytes(context *ctx, const char *const *arguments)
{
    pid_t child = fork();
    if (child == 0) {
        int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        execv(arguments[0], (char *const *)arguments);
        _exit(127);
    }
    return (double)wait_for(ctx, child, arguments).ru_maxrss * 1024 / 1e6;
}

static shale_job *compile(const shale_allocator *allocator, const char *const *options,
                          const char *path, const buffer *text)
{
    shale_job *job = shale_create(allocator);
    for (const char *const *option = options; *option; option += 2)
        shale_set_option(job, option[0], option[1]);
    shale_add_source(job, path, text->bytes.items, text->bytes.count);
    shale_compile(job);
    return job;
}

compile_cost measure_compile(const char *const *options, const char *path, const buffer *text)
{
    double start = cpu_milliseconds();
    compile_cost cost = {.job = compile(NULL, options, path, text)};
    cost.milliseconds = cpu_milliseconds() - start;
    for (size_t i = 0; shale_output_at(cost.job, i); i++)
        cost.output_bytes += shale_output_at(cost.job, i)->size;
    return cost;
}

static void *map_pages(void *user, size_t size)
{
    (void)user;
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    madvise(block, size, MADV_NOHUGEPAGE);
    return block;
}

static void count_and_unmap_pages(void *user, void *block, size_t size)
{
    size_t *touched_bytes = user;
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    size_t page_count = (size + page_bytes - 1) / page_bytes;
    unsigned char *states = calloc(page_count, 1);
    if (states && mincore(block, size, states) == 0) {
        for (size_t i = 0; i < page_count; i++)
            *touched_bytes += states[i] & 1 ? page_bytes : 0;
    }
    free(states);
    munmap(block, size);
}

cold_cost measure_cold_compile(const char *const *options, const char *path, const buffer *text)
{
    cold_cost cost = {0};
    shale_allocator allocator = {map_pages, count_and_unmap_pages, &cost.touched_bytes};
    double start = cpu_milliseconds();
    shale_job *job = compile(&allocator, options, path, text);
    cost.milliseconds = cpu_milliseconds() - start;
    shale_destroy(job);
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

const char *path_of_row(bench *run, const char *row)
{
    return arena_printf(&run->ctx->memory, "%s/corpus/shader-db/%.*s", run->shared,
                        (int)strcspn(row, "\t"), row);
}

contest new_contest(bench *run, const char *row)
{
    context *ctx = run->ctx;
    contest entry = {.our_milliseconds = INFINITY, .peer_milliseconds = INFINITY};
    entry.path = path_of_row(run, row);
    entry.text = read_file(ctx, entry.path);
    entry.shaders = split_shaders(ctx, entry.path, &entry.text);
    return entry;
}
