/* The machine for the Mali targets: a driver for the simulated chip. */
#ifndef SHALE_RUN_MALI_DRIVER_H
#define SHALE_RUN_MALI_DRIVER_H

#include "run/machine.h"
#include "run/mali/binary.h"

extern const machine_class mali_machine;

/* As mali_machine.load(), with a choice of all the simulator's options. */
machine *mali_load_machine(context *ctx, const mali_program *compiled, mali_options options,
                           void *capture);

#endif
