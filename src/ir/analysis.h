/* What is known about a function beyond its list. Each analysis is computed on request, and lasts
 * until a pass that does not keep it changes the shader. */
#ifndef SHALE_IR_ANALYSIS_H
#define SHALE_IR_ANALYSIS_H

#include "ir/shader.h"

enum {
    IR_ORDER = 1 << 0, /* the basic blocks, in order */
    IR_DOMINANCE = 1 << 1,
    IR_LIVENESS = 1 << 2,
    IR_LOOPS = 1 << 3,

    IR_KEEPS_NOTHING = 0,
    IR_KEEPS_CONTROL_FLOW = IR_ORDER | IR_DOMINANCE, /* no marker or jump is added or dropped */
    IR_KEEPS_ALL = IR_ORDER | IR_DOMINANCE | IR_LIVENESS | IR_LOOPS,
};

#endif
