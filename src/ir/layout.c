#include "ir/layout.h"

enum {
    VEC4_BYTES = 16
};

typedef struct extent {
    uint32_t size;
    uint32_t alignment;
} extent;

typedef struct laid_out_struct {
    extent extent;
    uint32_t *earliest_starts; /* by member: where the one before it ends */
} laid_out_struct;

static uint32_t align(uint64_t value, uint32_t alignment)
{
    return saturate_u32((value + alignment - 1) / alignment * alignment);
}

static uint32_t lane_bytes(ir_base base)
{
    unsigned bits = ir_kind_bits(ir_base_kind(base));
    return bits < 8 ? 4 : bits / 8;
}

static extent vector_extent(ir_base base, unsigned lanes, ir_layout_rule rule)
{
    uint32_t bytes = lane_bytes(base);
    if (rule == IR_RULE_SCALAR)
        return (extent){lanes * bytes, bytes};
    return (extent){lanes * bytes, (lanes == 3 ? 4 : lanes) * bytes};
}

/* What something takes as an element of an array, padding included. */
static extent as_element(extent alone, ir_layout_rule rule, uint32_t given_stride)
{
    uint32_t alignment = alone.alignment;
    if (rule == IR_RULE_STD140)
        alignment = MAX(alignment, VEC4_BYTES);
    return (extent){given_stride > 0 ? given_stride : align(alone.size, alignment), alignment};
}

/* Of one column, or of one row. */
static extent matrix_line_extent(ir_placed_type matrix)
{
    const ir_type *type = matrix.type;
    unsigned lanes = matrix.is_row_major ? type->columns : type->lanes;
    return as_element(vector_extent(type->base, lanes, matrix.rule), matrix.rule,
                      matrix.matrix_stride_bytes);
}

static extent extent_of(ir_placed_type placed);

static extent element_extent(ir_placed_type array)
{
    uint32_t given_stride = array.type->stride_bytes;
    array.type = array.type->element;
    return as_element(extent_of(array), array.rule, given_stride);
}

/* A member that may start `start` bytes into its structure. Its extent goes to `taken`. */
static ir_placed_type place_member(ir_placed_type whole, uint32_t index, uint64_t start,
                                   extent *taken)
{
    const ir_member *member = &whole.type->members[index];
    const ir_qualifiers *qualifiers = &member->qualifiers;
    ir_placed_type placed = {.type = member->type, .rule = whole.rule, .cache = whole.cache};
    placed.is_row_major =
        (qualifiers->flags & IR_ROW_MAJOR) || (whole.is_row_major && !whole.type->is_block);
    if (ir_has_layout(qualifiers, IR_LAYOUT_MATRIX_STRIDE))
        placed.matrix_stride_bytes = qualifiers->layouts[IR_LAYOUT_MATRIX_STRIDE];

    *taken = extent_of(placed);
    if (ir_has_layout(qualifiers, IR_LAYOUT_OFFSET))
        start = qualifiers->layouts[IR_LAYOUT_OFFSET];
    else
        start = align(start, taken->alignment);
    if (ir_has_layout(qualifiers, IR_LAYOUT_ALIGN))
        start = align(start, MAX(qualifiers->layouts[IR_LAYOUT_ALIGN], 1));
    placed.offset_bytes = saturate_u32(whole.offset_bytes + start);
    return placed;
}

/* Fills `earliest_starts`, unless it is null. */
static extent struct_extent(ir_placed_type whole, uint32_t *earliest_starts)
{
    extent result = {0, whole.rule == IR_RULE_STD140 ? VEC4_BYTES : 1};
    uint64_t end = 0;
    whole.offset_bytes = 0;
    for (uint32_t i = 0; i < whole.type->length; i++) {
        if (earliest_starts)
            earliest_starts[i] = saturate_u32(end);
        extent taken;
        end = place_member(whole, i, end, &taken).offset_bytes;
        end += taken.size;
        result.size = MAX(result.size, saturate_u32(end));
        result.alignment = MAX(result.alignment, taken.alignment);
    }
    if (whole.rule != IR_RULE_SCALAR)
        result.size = align(result.size, result.alignment);
    return result;
}

static laid_out_struct cached_struct(ir_placed_type whole)
{
    ir_layout_cache *cache = whole.cache;
    /* The addresses of two types differ by more than is added here. */
    uint64_t key = pointer_key(whole.type) + (2U * whole.rule + whole.is_row_major);
    uint32_t position = map_get(&cache->positions, key);
    if (position != MAP_ABSENT)
        return cache->structs.items[position];

    uint32_t *starts = ARENA_ARRAY(cache->memory, uint32_t, whole.type->length);
    laid_out_struct laid_out = {struct_extent(whole, starts), starts};
    *map_insert(cache->memory, &cache->positions, key) = cache->structs.count;
    VEC_PUSH(cache->memory, &cache->structs, laid_out);
    return laid_out;
}

static extent extent_of(ir_placed_type placed)
{
    const ir_type *type = placed.type;
    if (type->base == IR_STRUCT)
        return placed.cache ? cached_struct(placed).extent : struct_extent(placed, NULL);
    if (type->base == IR_ARRAY) {
        extent element = element_extent(placed);
        return (extent){saturate_u32((uint64_t)element.size * type->length), element.alignment};
    }
    if (ir_type_is_matrix(type)) {
        extent line = matrix_line_extent(placed);
        uint64_t lines = placed.is_row_major ? type->lanes : type->columns;
        return (extent){saturate_u32(line.size * lines), line.alignment};
    }
    return vector_extent(type->base, type->lanes, placed.rule);
}

ir_placed_type ir_place_block(const ir_variable *variable)
{
    uint32_t flags = variable->qualifiers.flags;
    ir_placed_type block = {.type = ir_type_without_arrays(variable->type)};
    if (flags & IR_SCALAR_LAYOUT)
        block.rule = IR_RULE_SCALAR;
    else if ((flags & IR_STD430) ||
             (variable->mode == IR_MODE_PUSH_CONSTANT && !(flags & IR_STD140)))
        block.rule = IR_RULE_STD430;
    return block;
}

ir_placed_type ir_place_pointee(const ir_type *block)
{
    bool has_members = block->base == IR_STRUCT && block->length > 0;
    uint32_t flags = has_members ? block->members[0].qualifiers.flags : 0;
    ir_placed_type placed = {.type = block, .rule = IR_RULE_STD430};
    if (flags & IR_SCALAR_LAYOUT)
        placed.rule = IR_RULE_SCALAR;
    else if (flags & IR_STD140)
        placed.rule = IR_RULE_STD140;
    return placed;
}

ir_placed_type ir_place_next_member(ir_placed_type whole, ir_placed_type previous, uint32_t index)
{
    extent taken;
    uint64_t start = (uint64_t)previous.offset_bytes - whole.offset_bytes + ir_size_bytes(previous);
    return place_member(whole, index, start, &taken);
}

static uint64_t earliest_start(ir_placed_type whole, uint32_t index)
{
    if (ir_has_layout(&whole.type->members[index].qualifiers, IR_LAYOUT_OFFSET))
        return 0;
    if (whole.cache)
        return cached_struct(whole).earliest_starts[index];

    uint64_t end = 0;
    whole.offset_bytes = 0;
    for (uint32_t i = 0; i < index; i++) {
        extent taken;
        end = place_member(whole, i, end, &taken).offset_bytes;
        end += taken.size;
    }
    return end;
}

ir_placed_type ir_place_part(ir_placed_type whole, uint32_t index)
{
    if (whole.type->base == IR_STRUCT) {
        extent taken;
        return place_member(whole, index, earliest_start(whole, index), &taken);
    }

    ir_placed_type part = whole;
    part.type = whole.type->element;
    part.offset_bytes =
        saturate_u32(whole.offset_bytes + (uint64_t)index * ir_part_stride_bytes(whole));
    part.is_column = ir_type_is_matrix(whole.type);
    if (part.is_column)
        part.matrix_stride_bytes = matrix_line_extent(whole).size;
    return part;
}

uint32_t ir_part_stride_bytes(ir_placed_type whole)
{
    if (whole.type->base == IR_ARRAY)
        return element_extent(whole).size;
    if (ir_type_is_matrix(whole.type) && !whole.is_row_major)
        return matrix_line_extent(whole).size;
    if (whole.is_column && whole.is_row_major)
        return whole.matrix_stride_bytes;
    return lane_bytes(whole.type->base);
}

uint32_t ir_matrix_stride_bytes(ir_placed_type matrix)
{
    matrix.type = ir_type_without_arrays(matrix.type);
    return ir_type_is_matrix(matrix.type) ? matrix_line_extent(matrix).size : 0;
}

uint32_t ir_size_bytes(ir_placed_type placed)
{
    return extent_of(placed).size;
}

uint32_t ir_alignment_bytes(ir_placed_type placed)
{
    return extent_of(placed).alignment;
}

uint32_t ir_location_count(const ir_type *type)
{
    if (type->base == IR_ARRAY)
        return saturate_u32((uint64_t)type->length * ir_location_count(type->element));
    if (type->base != IR_STRUCT)
        return type->vectors * (type->lanes * lane_bytes(type->base) > VEC4_BYTES ? 2 : 1);

    uint64_t count = 0;
    for (uint32_t i = 0; i < type->length; i++)
        count += ir_location_count(type->members[i].type);
    return saturate_u32(count);
}
