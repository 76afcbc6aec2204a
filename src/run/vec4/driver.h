/* The machine for the vec4 targets. */
#ifndef SHALE_RUN_VEC4_DRIVER_H
#define SHALE_RUN_VEC4_DRIVER_H

#include "run/machine.h"

/* They differ only in the targets that they serve. */
extern const machine_class vec4_mesa_machine;
extern const machine_class vec4_tgsi_machine;
extern const machine_class vec4_arb_machine;

#endif
