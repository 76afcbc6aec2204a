/* The back end that goes through LLVM. It writes LLVM IR as text, so all but the last step is in
 * the library, and the module that links LLVM has one job. */
#ifndef SHALE_TARGET_AMD_LLVM_LLVM_H
#define SHALE_TARGET_AMD_LLVM_LLVM_H

#include "target/amd/abi.h"

/* Fills in the binary's ELF object. */
void amd_compile_with_llvm(const amd_plan *plan, const amd_launch *launch,
                           const target_options *options);

/* The same code, with its listing, and with a line table whose lines are source_locs. */
buffer amd_compile_with_places(const amd_plan *plan, const amd_launch *launch);

/* Returns a line for each instruction. The code must be sound, and from GFX8 on. */
buffer amd_disassemble_with_llvm(context *ctx, const amd_chip *chip, uint32_t wave_size,
                                 const uint8_t *code, uint32_t size);

#endif
