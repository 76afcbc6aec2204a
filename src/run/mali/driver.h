/* The machine for the Mali targets: a driver for the simulated chip. */
#ifndef SHALE_RUN_MALI_DRIVER_H
#define SHALE_RUN_MALI_DRIVER_H

#include "run/machine.h"

extern const machine_class mali_machine;

#endif
