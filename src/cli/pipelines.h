/* Vulkan pipelines, one to a line of JSON. */
#ifndef SHALE_CLI_PIPELINES_H
#define SHALE_CLI_PIPELINES_H

#include "cli/units.h"

/* Names the recipe, and adds the pipeline's options and modules. Ends in fail_at() if it cannot. */
void read_pipeline(context *ctx, const unit *source, recipe *result);

#endif
