#include "run/resources.h"

static unsigned stored_bytes(ir_kind kind)
{
    return kind == IR_B1 ? 4 : ir_kind_bits(kind) / 8;
}

scalar_place locate_block_scalar(const ir_type *block, uint32_t scalar)
{
    const ir_type *type = block;
    const ir_qualifiers *qualifiers = NULL; /* of the innermost member */
    uint64_t offset = 0;

    while (type->base == IR_STRUCT || type->base == IR_ARRAY) {
        uint32_t part = 0;
        if (type->base == IR_ARRAY) {
            part = scalar / MAX(type->element->scalars, 1);
            offset += (uint64_t)part * type->stride_bytes;
        } else {
            while (part + 1 < type->length && type->members[part + 1].first_scalar <= scalar)
                part++;
            qualifiers = &type->members[part].qualifiers;
            offset += qualifiers->layouts[IR_LAYOUT_OFFSET];
        }
        scalar -= ir_part_first_scalar(type, part);
        type = ir_part_type(type, part);
    }

    ir_kind kind = ir_base_kind(type->base);
    uint64_t lane_stride = stored_bytes(kind);
    uint64_t column_stride = 0;
    if (ir_type_is_matrix(type) && qualifiers) {
        bool is_row_major = qualifiers->flags & IR_ROW_MAJOR;
        uint32_t matrix_stride = qualifiers->layouts[IR_LAYOUT_MATRIX_STRIDE];
        column_stride = is_row_major ? lane_stride : matrix_stride;
        lane_stride = is_row_major ? matrix_stride : lane_stride;
    }
    offset += scalar / type->lanes * column_stride + scalar % type->lanes * lane_stride;
    return (scalar_place){offset, kind};
}

uint64_t read_block_scalar(byte_range range, scalar_place place)
{
    uint64_t bits = range_read(range, place.offset, stored_bytes(place.kind));
    return place.kind == IR_B1 ? bits != 0 : bits;
}

void write_block_scalar(byte_range range, scalar_place place, uint64_t bits)
{
    range_write(range, place.offset, stored_bytes(place.kind), bits);
}

uint32_t count_array_leaves(const ir_type *type)
{
    uint32_t count = 1;
    for (; type->base == IR_ARRAY; type = type->element)
        count *= type->length;
    return count;
}
