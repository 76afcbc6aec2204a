/* What a whole process costs: start-up, peak memory, and the gain from a second thread. */
#include "measure.h"

#include <math.h>
#include <unistd.h>

static const char small_shader[] = "#version 450\n"
                                   "layout(binding = 0) uniform sampler2D picture;\n"
                                   "layout(location = 0) in vec2 uv;\n"
                                   "layout(location = 0) out vec4 color;\n"
                                   "void main() { color = texture(picture, uv) * 0.5; }\n";

/* Saves it beside the command, and returns the path. */
static const char *save_largest_shader(bench *run, line_list rows)
{
    context *ctx = run->ctx;
    pipeline_input largest = {0};
    for (uint32_t i = 0; i < rows.count; i++) {
        const char *path = path_of_row(run, rows.items[i].text);
        if (!strstr(path, "ubershaders"))
            continue;
        buffer text = read_file(ctx, path);
        pipeline_job job = split_shaders(ctx, path, &text);
        for (uint32_t s = 0; s < job.inputs.count; s++)
            largest = job.inputs.items[s].size > largest.size ? job.inputs.items[s] : largest;
    }
    const char *path =
        arena_printf(&ctx->memory, "%s-largest.%s", run->shale, ir_stage_extension(largest.stage));
    write_file(ctx, path, largest.bytes, largest.size);
    return path;
}

static void compare_start_up(bench *run, const char *glslc)
{
    enum {
        REPEATS = 20
    };
    context *ctx = run->ctx;
    const char *small = arena_printf(&ctx->memory, "%s-small.frag", run->shale);
    write_file(ctx, small, small_shader, strlen(small_shader));

    const char *command[] = {glslc, "-O", small, "-o/dev/null", NULL};
    double theirs = measure_process(ctx, command, REPEATS).cpu_milliseconds;
    const char *own[] = {run->shale, "compile", small, "--target=spirv", "-o/dev/null", NULL};
    double ours = measure_process(ctx, own, REPEATS).cpu_milliseconds;
    add_comparison(run, (comparison){"One small shader, whole process", "glslc -O", " ms", ours,
                                     theirs, true});

    command[0] = arena_printf(&ctx->memory, "%s-glslc", run->shale);
    ours = measure_process(ctx, command, REPEATS).cpu_milliseconds;
    add_comparison(
        run, (comparison){"The same with shale-glslc", "glslc -O", " ms", ours, theirs, true});
}

static void compare_peak_memory(bench *run, const char *glslc, line_list rows)
{
    const char *large = save_largest_shader(run, rows);
    const char *ours[] = {run->shale, "compile", large, "--target=spirv", "-o/dev/null", NULL};
    const char *theirs[] = {
        glslc, "-O", large, "-fauto-bind-uniforms", "-fauto-map-locations", "-o/dev/null", NULL};
    add_comparison(run, (comparison){"Peak memory, the largest ubershader", "glslc -O", " MB",
                                     measure_peak_megabytes(run->ctx, ours),
                                     measure_peak_megabytes(run->ctx, theirs), false});
}

static const char **many_files_command(bench *run, line_list rows, const char *threads)
{
    enum {
        ROUNDS = 4
    };
    arena *memory = &run->ctx->memory;
    const char *first[] = {run->shale, "stats", "--target=spirv", "-c", "--json", threads};
    const char **arguments =
        ARENA_ARRAY(memory, const char *, COUNT_OF(first) + ROUNDS * rows.count + 1);
    memcpy(arguments, first, sizeof first);
    for (uint32_t i = 0; i < ROUNDS * rows.count; i++)
        arguments[COUNT_OF(first) + i] = path_of_row(run, rows.items[i % rows.count].text);
    return arguments;
}

/* The two take turns, so that a slow spell of the machine falls on both. */
static void compare_threads(bench *run, line_list rows)
{
    enum {
        TURNS = 15
    };
    const char **alone = many_files_command(run, rows, "-j1");
    const char **paired = many_files_command(run, rows, "-j2");
    double one = INFINITY;
    double two = INFINITY;
    for (unsigned turn = 0; turn < TURNS; turn++) {
        one = fmin(one, measure_process(run->ctx, alone, 1).elapsed_milliseconds);
        two = fmin(two, measure_process(run->ctx, paired, 1).elapsed_milliseconds);
    }
    add_comparison(
        run, (comparison){"Many files with -j 2, elapsed", "shale -j 1", " ms", two, one, false});
}

void bench_processes(bench *run)
{
    line_list rows = read_baseline(run, "shaderc.tsv");
    const char *glslc = arena_printf(&run->ctx->memory, "%s/bin/glslc", run->shaderc);
    if (access(glslc, X_OK) == 0) {
        compare_start_up(run, glslc);
        compare_peak_memory(run, glslc, rows);
    } else {
        buffer_puts(&run->notes, "\nglslc is missing: with micromamba on the path, `make bench` "
                                 "installs it from conda-forge.\n");
    }
    compare_threads(run, rows);
}
