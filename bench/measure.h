/* Clocks, processes and compilations, as the parts of the benchmark measure them. */
#ifndef SHALE_BENCH_MEASURE_H
#define SHALE_BENCH_MEASURE_H

#include "api/pipeline.h"
#include "cli/files.h"
#include "results.h"
#include "shale/shale.h"

/* The CPU time of all threads of this process. */
double cpu_milliseconds(void);

typedef struct process_cost {
    double cpu_milliseconds;
    double elapsed_milliseconds;
    double peak_megabytes;
} process_cost;

/* Runs a command with its output dropped, and gives the least of each cost. It must succeed. */
process_cost measure_process(context *ctx, const char *const *arguments, unsigned repeats);

typedef struct compile_cost {
    double milliseconds; /* the least */
    size_t peak_bytes;
    size_t output_bytes;
    shale_job *job; /* of the last run, for the caller to destroy */
} compile_cost;

/* Compiles a source through the API, from nothing to its outputs. `options` has names and values in
 * turn, and then null. */
compile_cost measure_compile(const char *const *options, const char *path, const buffer *text,
                             unsigned repeats);

/* The rows of a table in baselines/, without its comments and its heading. */
line_list read_baseline(bench *run, const char *name);

/* The shaders of a .shader_test, each with a #version, for a peer. */
pipeline_job split_shaders(context *ctx, const char *path, const buffer *text);

#endif
