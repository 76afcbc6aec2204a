/* The peer for SPIR-V: shaderc's library. It is loaded at run time, so the benchmark builds and
 * runs without it. */
#ifndef SHALE_BENCH_SHADERC_H
#define SHALE_BENCH_SHADERC_H

#include "api/pipeline.h"

typedef struct shaderc shaderc;

/* Null if there is none under that prefix. */
shaderc *shaderc_start(arena *memory, const char *prefix);

/* The CPU milliseconds to compile each of a job's shaders on its own, or a negative number if it
 * refuses one. Adds the size of the modules to `bytes`. */
double shaderc_compile(const shaderc *peer, const pipeline_job *job, bool optimizes, size_t *bytes);

#endif
