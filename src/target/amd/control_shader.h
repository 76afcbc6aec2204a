#ifndef SHALE_TARGET_AMD_CONTROL_SHADER_H
#define SHALE_TARGET_AMD_CONTROL_SHADER_H

#include "link/program.h"

/* OpenGL can tessellate without a control shader, and the hardware cannot. This adds one to such a
 * program, which passes on what the evaluation shader reads, and takes the levels from uniforms. */
void amd_supply_control_shader(program *linked, uint32_t patch_points);

#endif
