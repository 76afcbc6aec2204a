/* The SPIR-V front end: a module of version 1.0 to 1.6 in, IR out. */
#ifndef SHALE_FRONT_SPIRV_SPIRV_H
#define SHALE_FRONT_SPIRV_SPIRV_H

#include "ir/shader.h"

/* The value is read by the constant's type: "true", "-3", "0.5"; or "0x3f000000", its bits. */
typedef struct spirv_specialization {
    uint32_t id;
    const char *value;
} spirv_specialization;

typedef struct spirv_read_options {
    const char *entry;                         /* the name of the entry point, or null for any */
    VEC(spirv_specialization) specializations; /* the other constants keep their defaults */
    bool keeps_specialization;                 /* and stay specialisable */
    bool is_opengl; /* a module that uses what Vulkan lacks is taken for OpenGL's anyway */
} spirv_read_options;

/* Makes a shader of each entry point that fits the options, and that is of `stage` unless that is
 * IR_STAGE_COUNT. Of several for one stage it takes "main". Stops at the first fault. */
void spirv_read(context *ctx, const char *path, const void *bytes, size_t size, ir_stage stage,
                const spirv_read_options *options, ir_shader *shaders[IR_STAGE_COUNT]);

#endif
