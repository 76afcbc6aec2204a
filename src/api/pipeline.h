/* The pipeline: sources in, a target's output out. Call it inside context_run(). */
#ifndef SHALE_API_PIPELINE_H
#define SHALE_API_PIPELINE_H

#include "front/glsl/glsl.h"
#include "front/spirv/spirv.h"
#include "target/target.h"

typedef enum language {
    LANGUAGE_GLSL,
    LANGUAGE_SPIRV,
    LANGUAGE_IR,
    LANGUAGE_TGSI,
    LANGUAGE_ARB_VERTEX,
    LANGUAGE_ARB_FRAGMENT,
} language;

typedef struct pipeline_input {
    const char *path;
    const char *bytes;
    size_t size;
    uint32_t first_line; /* above 1 for a section of a larger file */
    language language;
    ir_stage stage;                  /* of GLSL; the other languages name their own */
    const spirv_read_options *spirv; /* of SPIR-V, whose stage is IR_STAGE_COUNT to take all */
} pipeline_input;

typedef struct pipeline_job {
    VEC(pipeline_input) inputs;
    glsl_options glsl;
    bool is_script;    /* it has sections of a .shader_test, which is a whole program of OpenGL's */
    bool is_opengl;    /* GLSL is never read by Vulkan's rules */
    bool is_separable; /* the stages have unseen neighbours, so no varying may be dropped */
    target_options options;
} pipeline_job;

/* Null if there is none of that name. */
const target *find_target(const char *name);

/* The targets in turn, and then null. */
const target *target_at(size_t index);

/* Adds an input to the sources of the compilation. */
const source_file *pipeline_source(context *ctx, const pipeline_input *input);

/* Checks each input on its own, and reports what is wrong with it. */
void pipeline_check(context *ctx, const pipeline_job *job);

/* The stages as the front ends make them. */
program *pipeline_read(context *ctx, const pipeline_job *job);

/* The same, with their interfaces matched. */
program *pipeline_link(context *ctx, const pipeline_job *job);

/* Optimises and emits a program, and changes its IR on the way. */
target_output *pipeline_emit(program *linked, const pipeline_job *job);

#endif
