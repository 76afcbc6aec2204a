/* The types of variables, and the kinds of SSA values.
 *
 * A type is what a shading language declares. Numeric types are constants, one object each; the
 * others are made in an arena, so compare types with ir_type_equal(). A kind is only the
 * representation of a lane: signedness belongs to the operation. */
#ifndef SHALE_IR_TYPE_H
#define SHALE_IR_TYPE_H

#include "base/source.h"
#include "ir/qualifiers.h"

typedef enum ir_kind {
    IR_NO_VALUE,
    IR_B1,
    IR_I8,
    IR_I16,
    IR_I32,
    IR_I64,
    IR_F16,
    IR_F32,
    IR_F64,
    IR_REF, /* a variable, or a part of one */
    IR_KIND_COUNT
} ir_kind;

typedef enum ir_base {
    IR_BOOL,
    IR_INT8,
    IR_UINT8,
    IR_INT16,
    IR_UINT16,
    IR_INT,
    IR_UINT,
    IR_INT64,
    IR_UINT64,
    IR_HALF,
    IR_FLOAT,
    IR_DOUBLE,
    IR_VOID,
    IR_SAMPLER, /* a texture with its sampling state, as in OpenGL */
    IR_TEXTURE, /* Vulkan's separate halves */
    IR_SAMPLER_STATE,
    IR_IMAGE,
    IR_ATOMIC_COUNTER,
    IR_POINTER, /* a buffer reference: a 64-bit address of an `element` */
    IR_ARRAY,
    IR_STRUCT,
} ir_base;

enum {
    IR_NUMERIC_BASE_COUNT = IR_DOUBLE + 1,
    IR_MAX_LANES = 4,
};

typedef enum ir_dimension {
    IR_DIM_1D,
    IR_DIM_2D,
    IR_DIM_3D,
    IR_DIM_CUBE,
    IR_DIM_RECT,
    IR_DIM_BUFFER,
    IR_DIM_SUBPASS,
    IR_DIM_EXTERNAL,
} ir_dimension;

typedef struct ir_shape {
    uint8_t dimension; /* ir_dimension */
    uint8_t texel;     /* ir_base */
    bool is_array;
    bool is_shadow;
    bool is_multisample;
} ir_shape;

typedef struct ir_type ir_type;
typedef struct ir_formula ir_formula;

typedef struct ir_member {
    const char *name;
    const ir_type *type;
    ir_qualifiers qualifiers;
    source_loc loc;
    uint32_t first_scalar; /* these two are set by ir_struct_type() */
    uint32_t first_vector;
} ir_member;

struct ir_type {
    ir_base base;
    uint8_t lanes;   /* of a vector or a column; 1 for an opaque type; 0 for arrays and structs */
    uint8_t columns; /* above 1 for a matrix */
    bool is_block;   /* an interface block */
    bool holds_opaque;
    bool holds_formula; /* so its counts are only those of the default specialisation */
    ir_shape shape;     /* of a sampler, texture or image */

    /* Its parts: elements, members, columns or lanes. 0 for scalars and unsized arrays. */
    uint32_t length;
    const ir_type *element;
    const ir_member *members;
    uint32_t stride_bytes;     /* of an array whose layout is given, or 0 */
    const ir_formula *formula; /* of an array whose length is only a default, or null */

    /* Flattened in order of declaration, matrices by column. An opaque type counts as a scalar.
     * Both counts stop at UINT32_MAX. */
    uint32_t scalars;
    uint32_t vectors;
    const char *name; /* as GLSL spells it; null for an array */
};

extern const ir_type ir_vector_types[IR_NUMERIC_BASE_COUNT][IR_MAX_LANES];
extern const ir_type ir_void_type;
extern const ir_type ir_atomic_counter_type;

static inline const ir_type *ir_vector_type(ir_base base, unsigned lanes)
{
    return &ir_vector_types[base][lanes - 1];
}

static inline const ir_type *ir_scalar_type(ir_base base)
{
    return ir_vector_type(base, 1);
}

/* With one column, a vector. Otherwise the base is a float. */
const ir_type *ir_matrix_type(ir_base base, unsigned columns, unsigned rows);

/* These return a new type, which the caller may still adjust. */
ir_type *ir_array_type(arena *memory, const ir_type *element, uint32_t length);
ir_type *ir_struct_type(arena *memory, const char *name, const ir_member *members, uint32_t count);
ir_type *ir_opaque_type(arena *memory, ir_base base, ir_shape shape);
ir_type *ir_pointer_type(arena *memory, const ir_type *target);

/* Structures are equal only to themselves. */
bool ir_type_equal(const ir_type *a, const ir_type *b);

/* As GLSL spells it: "vec4[2][3]". */
const char *ir_type_name(arena *memory, const ir_type *type);

static inline bool ir_type_is_numeric(const ir_type *type)
{
    return type->base <= IR_DOUBLE;
}

static inline bool ir_type_is_matrix(const ir_type *type)
{
    return type->columns > 1;
}

/* A scalar, vector or pointer: what one SSA value can hold. */
static inline bool ir_type_is_value(const ir_type *type)
{
    return (ir_type_is_numeric(type) && type->columns == 1) || type->base == IR_POINTER;
}

static inline bool ir_type_is_opaque(const ir_type *type)
{
    return type->base >= IR_SAMPLER && type->base <= IR_ATOMIC_COUNTER;
}

static inline const ir_type *ir_type_without_arrays(const ir_type *type)
{
    while (type->base == IR_ARRAY)
        type = type->element;
    return type;
}

static inline const ir_type *ir_part_type(const ir_type *type, uint32_t index)
{
    return type->base == IR_STRUCT ? type->members[index].type : type->element;
}

static inline uint32_t ir_part_first_scalar(const ir_type *type, uint32_t index)
{
    return type->base == IR_STRUCT ? type->members[index].first_scalar
                                   : index * type->element->scalars;
}

static inline uint32_t ir_part_first_vector(const ir_type *type, uint32_t index)
{
    return type->base == IR_STRUCT ? type->members[index].first_vector
                                   : index * type->element->vectors;
}

/* IR_NO_VALUE for a type that is neither numeric nor a pointer. */
static inline ir_kind ir_base_kind(ir_base base)
{
    static const uint8_t kinds[IR_STRUCT + 1] = {
        [IR_BOOL] = IR_B1,     [IR_INT8] = IR_I8,  [IR_UINT8] = IR_I8,  [IR_INT16] = IR_I16,
        [IR_UINT16] = IR_I16,  [IR_INT] = IR_I32,  [IR_UINT] = IR_I32,  [IR_INT64] = IR_I64,
        [IR_UINT64] = IR_I64,  [IR_HALF] = IR_F16, [IR_FLOAT] = IR_F32, [IR_DOUBLE] = IR_F64,
        [IR_POINTER] = IR_I64,
    };
    return (ir_kind)kinds[base];
}

/* The base and the type that hold a value, taking integers as signed. */
static inline ir_base ir_kind_base(ir_kind kind)
{
    static const uint8_t bases[IR_KIND_COUNT] = {
        [IR_B1] = IR_BOOL,   [IR_I8] = IR_INT8,  [IR_I16] = IR_INT16, [IR_I32] = IR_INT,
        [IR_I64] = IR_INT64, [IR_F16] = IR_HALF, [IR_F32] = IR_FLOAT, [IR_F64] = IR_DOUBLE,
    };
    return (ir_base)bases[kind];
}

static inline const ir_type *ir_kind_type(ir_kind kind, unsigned lanes)
{
    return ir_vector_type(ir_kind_base(kind), lanes);
}

static inline bool ir_base_is_signed(ir_base base)
{
    return base == IR_INT8 || base == IR_INT16 || base == IR_INT || base == IR_INT64;
}

static inline bool ir_kind_is_float(ir_kind kind)
{
    return kind >= IR_F16 && kind <= IR_F64;
}

static inline bool ir_kind_is_integer(ir_kind kind)
{
    return kind >= IR_I8 && kind <= IR_I64;
}

static inline unsigned ir_kind_bits(ir_kind kind)
{
    static const uint8_t bits[IR_KIND_COUNT] = {0, 1, 8, 16, 32, 64, 16, 32, 64, 0};
    return bits[kind];
}

/* Lanes of a coordinate, without the array layer. */
unsigned ir_dimension_lanes(ir_dimension dimension);

#endif
