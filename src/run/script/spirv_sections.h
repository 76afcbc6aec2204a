/* The sections of a script that hold SPIR-V as text. */
#ifndef SHALE_RUN_SCRIPT_SPIRV_SECTIONS_H
#define SHALE_RUN_SCRIPT_SPIRV_SECTIONS_H

#include "api/shader_test.h"

/* Assembles each with spirv-as, and puts it in the job in place of that stage's GLSL. */
void add_spirv_sections(context *ctx, const shader_test *test, pipeline_job *job);

#endif
