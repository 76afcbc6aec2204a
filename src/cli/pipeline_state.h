/* The fixed state of a Vulkan pipeline, as the options that the AMD target takes. */
#ifndef SHALE_CLI_PIPELINE_STATE_H
#define SHALE_CLI_PIPELINE_STATE_H

#include "cli/json.h"
#include "cli/units.h"

void read_pipeline_state(context *ctx, const json_t *record, recipe *result);

#endif
