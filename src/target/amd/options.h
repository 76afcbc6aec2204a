#ifndef SHALE_TARGET_AMD_OPTIONS_H
#define SHALE_TARGET_AMD_OPTIONS_H

#include "target/amd/amd.h"

extern const target_option amd_target_options[];

#endif
