/* Programs from GLSL text, for unit tests. */
#ifndef SHALE_TESTS_SUPPORT_PROGRAM_H
#define SHALE_TESTS_SUPPORT_PROGRAM_H

#include "api/pipeline.h"

/* Optimises, and wants a listing and reflection. Either source may be null. */
pipeline_job job_for(context *ctx, const char *target_name, const char *vertex,
                     const char *fragment);
void add_shader(context *ctx, pipeline_job *job, ir_stage stage, const char *source);
void set_target_option(context *ctx, pipeline_job *job, const char *name, const char *value);

/* Runs the job in a context of its own, and returns all that it reported, or "". */
const char *messages_of(context *ctx, const pipeline_job *job);

/* Fails the test unless the text holds the part. */
void assert_contains(const char *text, const char *part);

/* Fails the test unless the list has a symbol of that name. */
const program_symbol *symbol_named(const symbol_list *symbols, const char *name);

/* Outputs and locals start as NaN, so that what is never written shows as undefined. */
void mark_unwritten(program *linked, const void *unused);

#endif
