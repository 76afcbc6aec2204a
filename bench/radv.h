/* Mesa's RADV driver as a peer. It is told to act as a Polaris 10, so it needs no GPU. */
#ifndef SHALE_BENCH_RADV_H
#define SHALE_BENCH_RADV_H

#include "base/context.h"

#include <jansson.h>

typedef struct radv radv;

/* With its LLVM back end, or else with ACO. Null if the driver is missing. */
radv *radv_start(arena *memory, bool uses_llvm);

/* The CPU milliseconds of creating one pipeline of the corpus in `folder`; negative if it fails. */
double radv_compile(context *ctx, const radv *peer, const char *folder, const json_t *pipeline);

#endif
