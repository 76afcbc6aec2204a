/* From the linker's places to the tables that the lowering passes take. */
#ifndef SHALE_TARGET_PLACED_H
#define SHALE_TARGET_PLACED_H

#include "link/program.h"
#include "pass/interface/slots.h"

/* Every vector of the stage that has a place so far. */
slot_table placed_slots(arena *memory, const program *linked, ir_stage stage);

/* The key, with its samplers by the units that they have in a stage. */
draw_key key_by_unit(const program *linked, ir_stage stage, const draw_key *key);

#endif
