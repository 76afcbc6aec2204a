/* Where the parts of a block lie in memory, by the std140, std430 and scalar rules. Offsets and
 * strides that a type states itself come first. A bool takes four bytes. */
#ifndef SHALE_IR_LAYOUT_H
#define SHALE_IR_LAYOUT_H

#include "base/map.h"
#include "ir/shader.h"

typedef enum ir_layout_rule {
    IR_RULE_STD140, /* also stands for `shared` and `packed` */
    IR_RULE_STD430,
    IR_RULE_SCALAR,
} ir_layout_rule;

/* Lays each structure out once, for code that asks about every access. Set only `memory`. */
typedef struct ir_layout_cache {
    arena *memory;
    map positions; /* in `structs` */
    VEC(struct laid_out_struct) structs;
} ir_layout_cache;

/* A block, or a part of one. Sizes and offsets stop at UINT32_MAX. */
typedef struct ir_placed_type {
    const ir_type *type;
    uint32_t offset_bytes;
    uint32_t matrix_stride_bytes; /* if a member stated it; otherwise 0 */
    ir_layout_rule rule;
    bool is_row_major;
    bool is_column;         /* of a matrix: if that is row major, the lanes are a row apart */
    ir_layout_cache *cache; /* optional; its parts inherit it */
} ir_placed_type;

/* The block of a variable, at offset 0. Of an array of blocks, any one element. */
ir_placed_type ir_place_block(const ir_variable *variable);

/* The block that a buffer reference points to. Its members carry the packing. */
ir_placed_type ir_place_pointee(const ir_type *block);

/* An element, member, column or lane. Without a cache, it lays out all that lies before it. */
ir_placed_type ir_place_part(ir_placed_type whole, uint32_t index);

/* Member `index`, which is not the first, given the one before it. */
ir_placed_type ir_place_next_member(ir_placed_type whole, ir_placed_type previous, uint32_t index);

/* From one element, column or lane to the next. */
uint32_t ir_part_stride_bytes(ir_placed_type whole);

/* Between the columns of a matrix, or its rows if it is row major. Arrays are looked through. */
uint32_t ir_matrix_stride_bytes(ir_placed_type matrix);

/* An unsized array counts as empty. */
uint32_t ir_size_bytes(ir_placed_type placed);
uint32_t ir_alignment_bytes(ir_placed_type placed);

/* The interface locations that a type takes: one to a vector, and two to a wide one of 64 bits. */
uint32_t ir_location_count(const ir_type *type);

#endif
