/* What integers_to_floats and booleans_to_floats share: a sweep that changes kinds in place. */
#ifndef SHALE_PASS_EXPAND_RETYPE_H
#define SHALE_PASS_EXPAND_RETYPE_H

#include "pass/pass.h"

typedef struct retyping {
    unsigned kinds; /* a bit for each that becomes a 32-bit float */

    /* Takes a LANEWISE instruction whose sources are floats already, and gives its value, or
     * IR_NONE if it is right as it stands. */
    ir_value (*translate)(ir_builder *b, ir_instr *instr);
} retyping;

/* Slots come to hold floats. Variables keep their types, so their loads and stores convert. */
bool retype_as_floats(ir_shader *shader, retyping how);

#endif
