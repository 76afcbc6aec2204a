/* What the benchmarks share. */
#ifndef SHALE_BENCH_MEASURE_H
#define SHALE_BENCH_MEASURE_H

#include "base/buffer.h"

enum {
    REPEATS = 5, /* each time is the best of this many */
};

/* The CPU time of all threads of this process. */
double cpu_microseconds(void);

/* Exits with the reason if it cannot. */
buffer read_whole_file(arena *memory, const char *path);

/* Runs a command with its output dropped, and returns its peak resident memory, or 0 if it fails.
 */
long peak_kilobytes(const char *const *arguments);

#endif
