/* Where the vectors of variables lie, for the passes that turn references into slots and units. */
#ifndef SHALE_PASS_INTERFACE_SLOTS_H
#define SHALE_PASS_INTERFACE_SLOTS_H

#include "pass/pass.h"

/* A slot has four lanes of 32 bits or fewer. For an opaque value it is the unit. */
typedef struct vector_slot {
    uint32_t slot;
    uint8_t component;
    uint8_t lane_mask; /* the lanes that are there, side by side; 0 if the vector has no place */
} vector_slot;

/* In an array that is indexed at run time, the elements lie a whole number of slots apart. */
typedef struct slot_table {
    vector_slot **variables; /* by id, then by vector; null for one that has no place */
} slot_table;

/* The table that the arguments give. Without one, each vector has a slot of its own, in order of
 * declaration within each mode, and a location or a binding says where a variable starts. */
slot_table slot_table_of(const ir_shader *shader, pass_args args);

typedef struct slot_address {
    vector_slot first;
    uint32_t slot_count; /* that the index may reach */
    ir_value index;      /* in slots, or IR_NONE */
} slot_address;

/* The reference leads to one vector. */
slot_address find_slot(ir_builder *b, slot_table table, const ir_instr *ref);

#endif
