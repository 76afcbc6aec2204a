/* The peer for GLSL: Mesa's softpipe, through surfaceless EGL, with its shader cache off. */
#ifndef SHALE_BENCH_MESA_H
#define SHALE_BENCH_MESA_H

#include "api/pipeline.h"

/* Returns the driver's name and version, or null if there is no such driver. */
const char *mesa_start(void);

/* The CPU milliseconds to compile and link a job's shaders, or a negative number if Mesa refuses.
 */
double mesa_compile(const pipeline_job *job);

#endif
