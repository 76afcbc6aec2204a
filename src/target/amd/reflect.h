/* The facts of a binary as a tree. docs/amd.md describes each key. */
#ifndef SHALE_TARGET_AMD_REFLECT_H
#define SHALE_TARGET_AMD_REFLECT_H

#include "target/amd/amd.h"

void amd_reflect(const amd_program *compiled, const amd_binary *binary, fact *record);

#endif
