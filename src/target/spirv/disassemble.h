/* SPIR-V as the text that spirv-as reads. */
#ifndef SHALE_TARGET_SPIRV_DISASSEMBLE_H
#define SHALE_TARGET_SPIRV_DISASSEMBLE_H

#include "base/context.h"

/* Returns false if the bytes are not SPIR-V. `loc` is where they start, or NO_LOC. */
bool spv_disassemble(context *ctx, const void *bytes, size_t size, source_loc loc, buffer *listing);

#endif
