/* The machine of the `ir` target: an interpreter for each stage, and the plumbing between them. */
#ifndef SHALE_RUN_IR_IR_MACHINE_H
#define SHALE_RUN_IR_IR_MACHINE_H

#include "run/machine.h"

extern const machine_class ir_machine_class;

#endif
