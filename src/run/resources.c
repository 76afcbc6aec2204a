#include "run/resources.h"

#include <stdlib.h>

static unsigned stored_bytes(ir_kind kind)
{
    return kind == IR_B1 ? 4 : ir_kind_bits(kind) / 8;
}

scalar_place locate_block_scalar(ir_placed_type whole, uint32_t scalar)
{
    while (whole.type->base >= IR_ARRAY || whole.type->scalars > 1) {
        const ir_type *type = whole.type;
        uint32_t part = 0;
        if (type->base != IR_STRUCT)
            part = scalar / MAX(type->element->scalars, 1);
        while (type->base == IR_STRUCT && part + 1 < type->length &&
               type->members[part + 1].first_scalar <= scalar)
            part++;
        scalar -= ir_part_first_scalar(type, part);
        whole = ir_place_part(whole, part);
    }
    return (scalar_place){whole.offset_bytes, ir_base_kind(whole.type->base)};
}

uint64_t read_block_scalar(byte_range memory, scalar_place place)
{
    uint64_t bits = range_read(memory, place.offset, stored_bytes(place.kind));
    return place.kind == IR_B1 ? bits != 0 : bits;
}

void write_block_scalar(byte_range memory, scalar_place place, uint64_t bits)
{
    range_write(memory, place.offset, stored_bytes(place.kind), bits);
}

uint32_t count_array_leaves(const ir_type *type)
{
    uint32_t count = 1;
    for (; type->base == IR_ARRAY; type = type->element)
        count *= type->length;
    return count;
}

bool names_element(const char *given, const char *name, const ir_type *type, uint32_t *element)
{
    size_t length = strlen(name);
    if (strncmp(given, name, length) != 0)
        return false;

    unsigned long index = 0;
    if (given[length] != '\0') {
        char *end = NULL;
        index = strtoul(given + length + 1, &end, 10);
        if (given[length] != '[' || strcmp(end, "]") != 0)
            return false;
    }
    *element = (uint32_t)index;
    return index < count_array_leaves(type);
}

uint32_t count_resources(const ir_type *type)
{
    if (type->base == IR_ARRAY && type->element->base >= IR_ARRAY)
        return type->length * count_resources(type->element);

    uint32_t count = type->base != IR_STRUCT;
    for (uint32_t i = 0; type->base == IR_STRUCT && i < type->length; i++)
        count += count_resources(type->members[i].type);
    return count;
}
