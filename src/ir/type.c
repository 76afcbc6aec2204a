#include "ir/type.h"

#include "base/buffer.h"

#define VECTOR(kind, count, spelling)                                                              \
    {                                                                                              \
        .base = (kind), .lanes = (count), .columns = 1, .length = (count) > 1 ? (count) : 0,       \
        .element = (count) > 1 ? &ir_vector_types[kind][0] : NULL, .scalars = (count),             \
        .vectors = 1, .name = (spelling)                                                           \
    }

#define VECTORS(kind, scalar, prefix)                                                              \
    [kind] = {VECTOR(kind, 1, scalar), VECTOR(kind, 2, prefix "vec2"),                             \
              VECTOR(kind, 3, prefix "vec3"), VECTOR(kind, 4, prefix "vec4")}

const ir_type ir_vector_types[IR_NUMERIC_BASE_COUNT][IR_MAX_LANES] = {
    VECTORS(IR_BOOL, "bool", "b"),         VECTORS(IR_INT8, "int8_t", "i8"),
    VECTORS(IR_UINT8, "uint8_t", "u8"),    VECTORS(IR_INT16, "int16_t", "i16"),
    VECTORS(IR_UINT16, "uint16_t", "u16"), VECTORS(IR_INT, "int", "i"),
    VECTORS(IR_UINT, "uint", "u"),         VECTORS(IR_INT64, "int64_t", "i64"),
    VECTORS(IR_UINT64, "uint64_t", "u64"), VECTORS(IR_HALF, "float16_t", "f16"),
    VECTORS(IR_FLOAT, "float", ""),        VECTORS(IR_DOUBLE, "double", "d"),
};

#define MATRIX(kind, width, rows, spelling)                                                        \
    {                                                                                              \
        .base = (kind), .lanes = (rows), .columns = (width), .length = (width),                    \
        .element = &ir_vector_types[kind][(rows)-1], .scalars = (width) * (rows),                  \
        .vectors = (width), .name = (spelling)                                                     \
    }

#define MATRICES(kind, prefix)                                                                     \
    {                                                                                              \
        MATRIX(kind, 2, 2, prefix "mat2"), MATRIX(kind, 2, 3, prefix "mat2x3"),                    \
            MATRIX(kind, 2, 4, prefix "mat2x4"), MATRIX(kind, 3, 2, prefix "mat3x2"),              \
            MATRIX(kind, 3, 3, prefix "mat3"), MATRIX(kind, 3, 4, prefix "mat3x4"),                \
            MATRIX(kind, 4, 2, prefix "mat4x2"), MATRIX(kind, 4, 3, prefix "mat4x3"),              \
            MATRIX(kind, 4, 4, prefix "mat4")                                                      \
    }

static const ir_type matrix_types[3][9] = {
    MATRICES(IR_HALF, "f16"),
    MATRICES(IR_FLOAT, ""),
    MATRICES(IR_DOUBLE, "d"),
};

const ir_type ir_void_type = {.base = IR_VOID, .name = "void"};

const ir_type ir_atomic_counter_type = {
    .base = IR_ATOMIC_COUNTER,
    .lanes = 1,
    .holds_opaque = true,
    .scalars = 1,
    .vectors = 1,
    .name = "atomic_uint",
};

const ir_type *ir_matrix_type(ir_base base, unsigned columns, unsigned rows)
{
    if (columns == 1)
        return ir_vector_type(base, rows);

    assert(base >= IR_HALF && base <= IR_DOUBLE);
    return &matrix_types[base - IR_HALF][(columns - 2) * 3 + (rows - 2)];
}

ir_type *ir_array_type(arena *memory, const ir_type *element, uint32_t length)
{
    ir_type *type = ARENA_NEW(memory, ir_type);
    type->base = IR_ARRAY;
    type->holds_opaque = element->holds_opaque;
    type->holds_formula = element->holds_formula;
    type->length = length;
    type->element = element;
    type->scalars = saturate_u32((uint64_t)element->scalars * length);
    type->vectors = saturate_u32((uint64_t)element->vectors * length);
    return type;
}

ir_type *ir_struct_type(arena *memory, const char *name, const ir_member *members, uint32_t count)
{
    ir_type *type = ARENA_NEW(memory, ir_type);
    ir_member *placed = ARENA_ARRAY(memory, ir_member, count);
    for (uint32_t i = 0; i < count; i++) {
        const ir_type *member_type = members[i].type;
        placed[i] = members[i];
        placed[i].first_scalar = type->scalars;
        placed[i].first_vector = type->vectors;
        type->scalars = saturate_u32((uint64_t)type->scalars + member_type->scalars);
        type->vectors = saturate_u32((uint64_t)type->vectors + member_type->vectors);
        type->holds_opaque |= member_type->holds_opaque;
        type->holds_formula |= member_type->holds_formula;
    }
    type->base = IR_STRUCT;
    type->length = count;
    type->members = placed;
    type->name = name;
    return type;
}

static const char *opaque_name(arena *memory, ir_base base, ir_shape shape)
{
    static const char dimensions[][12] = {"1D",     "2D",     "3D", "Cube",
                                          "2DRect", "Buffer", "",   "ExternalOES"};
    const char *shadow = shape.is_shadow ? "Shadow" : "";
    if (base == IR_SAMPLER_STATE)
        return arena_printf(memory, "sampler%s", shadow);

    const char *noun = base == IR_SAMPLER ? "sampler" : base == IR_TEXTURE ? "texture" : "image";
    if (shape.dimension == IR_DIM_SUBPASS)
        noun = "subpassInput";

    /* The texel's prefix is that of its vectors. */
    const char *vector = ir_vector_type((ir_base)shape.texel, 2)->name;
    buffer name = {.memory = memory};
    buffer_append(&name, vector, strlen(vector) - strlen("vec2"));
    buffer_puts(&name, noun);
    buffer_puts(&name, dimensions[shape.dimension]);
    buffer_puts(&name, shape.is_multisample ? "MS" : "");
    buffer_puts(&name, shape.is_array ? "Array" : "");
    buffer_puts(&name, shadow);
    return buffer_string(&name);
}

static ir_type *new_leaf_type(arena *memory, ir_base base)
{
    ir_type *type = ARENA_NEW(memory, ir_type);
    type->base = base;
    type->lanes = 1;
    type->scalars = 1;
    type->vectors = 1;
    return type;
}

ir_type *ir_opaque_type(arena *memory, ir_base base, ir_shape shape)
{
    ir_type *type = new_leaf_type(memory, base);
    type->holds_opaque = true;
    type->shape = shape;
    type->name = opaque_name(memory, base, shape);
    return type;
}

ir_type *ir_pointer_type(arena *memory, const ir_type *target)
{
    ir_type *type = new_leaf_type(memory, IR_POINTER);
    type->element = target;
    type->name = target->name;
    return type;
}

bool ir_type_equal(const ir_type *a, const ir_type *b)
{
    while (a != b && a->base == IR_ARRAY && b->base == IR_ARRAY && a->length == b->length) {
        a = a->element;
        b = b->element;
    }
    if (a == b)
        return true;
    if (a->base != b->base)
        return false;
    if (a->base == IR_POINTER)
        return a->element == b->element;
    return ir_type_is_opaque(a) && memcmp(&a->shape, &b->shape, sizeof a->shape) == 0;
}

const char *ir_type_name(arena *memory, const ir_type *type)
{
    if (type->base != IR_ARRAY)
        return type->name;

    buffer out = {.memory = memory};
    buffer_puts(&out, ir_type_without_arrays(type)->name);
    for (; type->base == IR_ARRAY; type = type->element) {
        if (type->length == 0)
            buffer_puts(&out, "[]");
        else
            buffer_printf(&out, "[%u]", type->length);
    }
    return buffer_string(&out);
}

unsigned ir_dimension_lanes(ir_dimension dimension)
{
    if (dimension == IR_DIM_1D || dimension == IR_DIM_BUFFER)
        return 1;
    return dimension == IR_DIM_3D || dimension == IR_DIM_CUBE ? 3 : 2;
}
