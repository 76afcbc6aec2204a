/* Running the `spirv` target: its module is read back, and the interpreter runs what was read. */
#ifndef SHALE_RUN_SCRIPT_ROUND_TRIP_H
#define SHALE_RUN_SCRIPT_ROUND_TRIP_H

#include "api/pipeline.h"

/* Emits a linked program for OpenGL's environment, and puts the stages that the module holds in
 * place of its own. The lists of symbols keep their order. */
target_output *spirv_round_trip(program *linked, const pipeline_job *job);

#endif
