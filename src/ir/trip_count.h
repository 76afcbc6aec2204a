/* How often a loop runs, found by running the arithmetic that its exits depend on. */
#ifndef SHALE_IR_TRIP_COUNT_H
#define SHALE_IR_TRIP_COUNT_H

#include "ir/shader.h"

typedef struct ir_trips {
    uint32_t count;     /* how often the body runs to its end, unless another exit comes first */
    ir_construct *exit; /* the if that then breaks; null if the count is not known */
} ir_trips;

/* It finds exits that are an if with an arm ending in a break, directly in a loop's body. */
ir_trips ir_count_trips(const ir_construct *loop);

#endif
