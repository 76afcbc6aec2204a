/* The SPIR-V target. A program becomes one module, with an entry point "main" for each stage. See
 * docs/spirv-out.md. */
#ifndef SHALE_TARGET_SPIRV_SPIRV_H
#define SHALE_TARGET_SPIRV_SPIRV_H

#include "target/target.h"

extern const target spirv_target;

#endif
