/* Placement: slots for the symbols that optimised stages still use. Each function sets their
 * places, and returns how many slots or units they take. A lane has at most 32 bits. */
#ifndef SHALE_LINK_PLACE_H
#define SHALE_LINK_PLACE_H

#include "ir/usage.h"
#include "link/program.h"

/* A target's rule for the size of a type. Either way, an array that is indexed at run time has a
 * slot for each of its vectors, in order. */
typedef enum slot_rule {
    SLOT_PER_VECTOR,
    SLOTS_PACKED, /* narrow vectors share a slot, each aligned to a power of two */
} slot_rule;

uint32_t place_uniforms(program *linked, ir_stage stage, ir_usage usage, slot_rule rule);
uint32_t place_samplers(program *linked, ir_stage stage, ir_usage usage);

/* Explicit locations are kept, and other attributes take the lowest that are free. */
uint32_t place_attributes(program *linked, ir_usage usage);

typedef struct varying_ends {
    ir_stage producer; /* the program may lack either */
    ir_stage consumer;
    ir_usage writes;
    ir_usage reads;
    uint32_t first_output_slot; /* what the producer adds to each slot */
} varying_ends;

/* Places the lanes that one stage writes and the next reads, widest first, and none of what only
 * fixed hardware takes. An array or matrix that is never indexed at run time gives way, in the
 * list, to a symbol for each vector that is passed. Neither stage has arrays of vertices. */
uint32_t place_varyings(program *linked, const varying_ends *ends, slot_rule rule);

#endif
