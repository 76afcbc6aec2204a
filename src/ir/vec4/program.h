/* Register programs: what TGSI, Mesa IR and ARB assembly have in common. The front ends parse into
 * this form and lift it to SSA; the back end selects it from SSA, and three writers spell it.
 *
 * A register is four untyped channels of 32 bits. An instruction reads before it writes. */
#ifndef SHALE_IR_VEC4_PROGRAM_H
#define SHALE_IR_VEC4_PROGRAM_H

#include "ir/vec4/words.h"

enum {
    VEC4_MAX_REGISTERS = 1 << 15, /* in one file */
    VEC4_MAX_SOURCES = 4,
    VEC4_ZERO = 4, /* in a swizzle, after the four channels */
    VEC4_ONE = 5,
};

typedef enum vec4_op {
#define VEC4_OP(name, signature, form, ir, dialects) VEC4_##name,
#include "ir/vec4/opcodes.def"
    VEC4_OP_COUNT
} vec4_op;

/* Which channels of the sources make which channels of the result. */
typedef enum vec4_form {
    VEC4_FORM_LANEWISE,
    VEC4_FORM_SCALAR,    /* from channel x, to all */
    VEC4_FORM_REDUCING,  /* from several channels, to all */
    VEC4_FORM_VECTOR,    /* each channel has a meaning of its own */
    VEC4_FORM_PAIRED,    /* lane 0 is xy and lane 1 zw; a 32-bit operand is in x and z */
    VEC4_FORM_WIDENING,  /* x to xy, and y to zw */
    VEC4_FORM_NARROWING, /* xy to the first channel of the mask, and zw to the second */
    VEC4_FORM_CONTROL,
    VEC4_FORM_TEXTURE,
    VEC4_FORM_MEMORY,
    VEC4_FORM_OTHER,
} vec4_form;

typedef enum vec4_dialect {
    VEC4_TGSI = 1 << 0,
    VEC4_MESA = 1 << 1,
    VEC4_ARB_VERTEX = 1 << 2,
    VEC4_ARB_FRAGMENT = 1 << 3,
} vec4_dialect;

typedef struct vec4_op_info {
    char name[16];
    char signature[8];
    uint8_t form;  /* vec4_form */
    uint8_t ir_op; /* OP_removed if none is the same */
    uint8_t dialects;
} vec4_op_info;

extern const vec4_op_info vec4_ops[VEC4_OP_COUNT];

static inline unsigned vec4_destination_count(vec4_op op)
{
    return (unsigned)strcspn(vec4_ops[op].signature, ":");
}

/* A letter for each source. */
static inline const char *vec4_source_types(vec4_op op)
{
    return vec4_ops[op].signature + vec4_destination_count(op) + 1;
}

/* `offset`, plus a channel of another register if there is one. */
typedef struct vec4_index {
    int32_t offset;
    uint32_t number; /* of that register */
    uint8_t file;    /* VEC4_FILE_NULL if there is none */
    uint8_t channel;
    uint16_t array_id; /* of the declaration that it stays within, or 0 */
} vec4_index;

typedef struct vec4_register {
    uint8_t file; /* vec4_file */
    bool has_dimension;
    vec4_index dimension; /* the constant buffer, or the vertex */
    vec4_index index;
} vec4_register;

typedef struct vec4_source {
    vec4_register reg;
    uint8_t swizzle[4];
    uint8_t negated; /* a bit for each channel, after the swizzle */
    bool is_absolute;
} vec4_source;

typedef struct vec4_destination {
    vec4_register reg;
    uint8_t mask;
} vec4_destination;

typedef struct vec4_instr {
    vec4_op op;
    source_loc loc;
    bool saturates;
    bool is_precise;
    uint8_t target; /* vec4_target */
    uint8_t format; /* of an image, numbered as IR_LAYOUT_FORMAT */
    uint8_t offset_count;
    uint32_t label; /* of a CAL: the number of its BGNSUB */
    const vec4_source *offsets;
    const vec4_source *predicate; /* of 2016's TGSI, or null; negated, it wants zeros */
    vec4_destination destinations[2];
    vec4_source sources[VEC4_MAX_SOURCES];
} vec4_instr;

typedef struct vec4_declaration {
    vec4_file file;
    source_loc loc;
    bool is_per_vertex;
    uint32_t buffer; /* of constants */
    uint32_t first;
    uint32_t last;
    uint32_t array_id;

    vec4_semantic semantic;
    uint32_t semantic_index; /* of the first register */
    uint32_t flags;          /* of ir_qualifiers: interpolation and invariance */
    uint32_t stream;

    vec4_target target;
    ir_base texel; /* of a view */
    uint32_t format;

    /* Of constants that stand for a uniform by that name, a register for each vector. */
    const char *name;
    const ir_type *type;
} vec4_declaration;

typedef struct vec4_immediate {
    uint32_t words[4];
    uint8_t count; /* of those in use; the rest are zero */
    bool is_float; /* only for spelling */
} vec4_immediate;

typedef struct vec4_program {
    ir_stage stage;
    source_loc loc;
    uint32_t properties[VEC4_PROPERTY_COUNT];
    VEC(vec4_declaration) declarations;
    VEC(vec4_immediate) immediates;
    VEC(vec4_instr) instrs;
} vec4_program;

static inline bool vec4_is_call(vec4_op op)
{
    return op == VEC4_CAL || op == VEC4_CALLNZ;
}

static inline vec4_register vec4_reg(vec4_file file, uint32_t number)
{
    return (vec4_register){.file = (uint8_t)file, .index.offset = (int32_t)number};
}

static inline vec4_source vec4_read(vec4_register reg)
{
    return (vec4_source){.reg = reg, .swizzle = {0, 1, 2, 3}};
}

/* One channel of a source, in all four. */
vec4_source vec4_splat(vec4_source source, unsigned channel);

static inline vec4_source vec4_negate(vec4_source source)
{
    source.negated ^= 15;
    return source;
}

static inline bool vec4_is_indirect(vec4_index index)
{
    return index.file != VEC4_FILE_NULL;
}

#endif
