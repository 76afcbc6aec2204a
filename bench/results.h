/* The figures of one run, which become a table, a chart and a page of the manual. */
#ifndef SHALE_BENCH_RESULTS_H
#define SHALE_BENCH_RESULTS_H

#include "base/context.h"

typedef struct comparison {
    const char *work;
    const char *peer;
    const char *unit;
    double ours;
    double theirs;
    bool is_charted; /* it is a time, and the peer is another compiler */
} comparison;

typedef struct bench {
    context *ctx;
    const char *shared;  /* the reference data */
    const char *shale;   /* the command */
    const char *shaderc; /* the prefix that it is installed under */
    VEC(comparison) comparisons;
    buffer notes; /* Markdown, to follow the table */
} bench;

void add_comparison(bench *run, comparison figures);

/* Each adds its figures, or a note that says which peer is missing. */
void bench_mali_memory(bench *run);
void bench_mali(bench *run);
void bench_spirv(bench *run);
void bench_amd(bench *run);
void bench_processes(bench *run);
void bench_growth(bench *run);

/* Prints the results. With a folder, also rewrites them in its performance.md and .svg. */
void publish_results(bench *run, const char *docs_folder);

#endif
