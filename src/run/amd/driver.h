#ifndef SHALE_RUN_AMD_DRIVER_H
#define SHALE_RUN_AMD_DRIVER_H

#include "run/machine.h"

/* Runs the code of GFX8 and GFX10.3 chips, and refuses that of others. */
extern const machine_class amd_machine;

#endif
