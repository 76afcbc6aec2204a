/* The memory that shaders reach through bindings. */
#ifndef SHALE_RUN_RESOURCES_H
#define SHALE_RUN_RESOURCES_H

#include "ir/layout.h"
#include "run/texture.h"

enum {
    TEXTURE_UNITS = 64,
    BUFFER_BINDINGS = 96,
};

typedef struct byte_range {
    uint8_t *bytes;
    uint32_t size;
} byte_range;

/* Up to eight bytes, little-endian. Outside the range, reads give 0 and writes are lost. */
static inline uint64_t range_read(byte_range memory, uint64_t offset, unsigned size)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < size && offset + size <= memory.size; i++)
        bits |= (uint64_t)memory.bytes[offset + i] << 8 * i;
    return bits;
}

static inline void range_write(byte_range memory, uint64_t offset, unsigned size, uint64_t bits)
{
    for (unsigned i = 0; i < size && offset + size <= memory.size; i++)
        memory.bytes[offset + i] = (uint8_t)(bits >> 8 * i);
}

/* Where a scalar of a block lies. */
typedef struct scalar_place {
    uint64_t offset;
    ir_kind kind;
} scalar_place;

/* Scalars are counted as in ir_type, and run on into a final array that has no size. */
scalar_place locate_block_scalar(ir_placed_type whole, uint32_t scalar);

/* A bool takes four bytes there. */
uint64_t read_block_scalar(byte_range memory, scalar_place place);
void write_block_scalar(byte_range memory, scalar_place place, uint64_t bits);

/* The blocks in an array of any depth, or 1. */
uint32_t count_array_leaves(const ir_type *type);

/* Whether `given` is the name of a value of that type, or of an element such as "name[2]". */
bool names_element(const char *given, const char *name, const ir_type *type, uint32_t *element);

/* How many names OpenGL lists for a type: an innermost array of numbers has one. */
uint32_t count_resources(const ir_type *type);

#endif
