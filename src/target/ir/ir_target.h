/* The target that stops at the IR. Its listing is IR text, and the interpreter runs its stages. */
#ifndef SHALE_TARGET_IR_IR_TARGET_H
#define SHALE_TARGET_IR_IR_TARGET_H

#include "target/target.h"

extern const target ir_target;

#endif
