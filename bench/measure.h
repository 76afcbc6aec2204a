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
} process_cost;

/* Both run a command with its output dropped. It must succeed. The first gives the least of each.
 */
process_cost measure_process(context *ctx, const char *const *arguments, unsigned repeats);
double measure_peak_megabytes(context *ctx, const char *const *arguments);

typedef struct compile_cost {
    double milliseconds;
    size_t output_bytes; /* 0 if it is refused */
    shale_job *job;      /* for the caller to destroy */
} compile_cost;

/* Compiles a source through the API, from nothing to its outputs. `options` has names and values in
 * turn, and then null. */
compile_cost measure_compile(const char *const *options, const char *path, const buffer *text);

typedef struct cold_cost {
    double milliseconds;
    size_t touched_bytes;
} cold_cost;

/* The same, in pages that are fresh from the system. */
cold_cost measure_cold_compile(const char *const *options, const char *path, const buffer *text);

/* The rows of a table in baselines/, without its comments and its heading. */
line_list read_baseline(bench *run, const char *name);

/* The shaders of a .shader_test, each with a #version, for a peer. */
pipeline_job split_shaders(context *ctx, const char *path, const buffer *text);

/* A program of shader-db, and the least times for it so far. */
typedef struct contest {
    const char *path;
    buffer text;
    pipeline_job shaders; /* for the peer */
    double our_milliseconds;
    double peer_milliseconds;
} contest;

/* Both are for a row of a table in baselines/, which starts with the program's name. */
const char *path_of_row(bench *run, const char *row);
contest new_contest(bench *run, const char *row);

#endif
