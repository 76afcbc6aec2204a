/* The machine of the `ir` target: an interpreter for each stage, and the plumbing between them. */
#ifndef SHALE_RUN_IR_IR_MACHINE_H
#define SHALE_RUN_IR_IR_MACHINE_H

#include "run/ir/interpreter.h"
#include "run/machine.h"

extern const machine_class ir_machine_class;

/* Shades a quad of the present draw through a filter, which may be null. */
void ir_shade_filtered(machine *opaque, const float_filter *filter,
                       const raster_primitive *primitive, const raster_quad *quad,
                       fragment_result results[QUAD_PIXELS]);

#endif
