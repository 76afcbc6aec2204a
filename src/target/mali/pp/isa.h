/* The instruction set of the PP, the fragment processor: vec4, fp16, variable length.
 *
 * An instruction is a control word and the fields that it enables. It travels down one pipeline:
 * varying, sampler, load, both multipliers, both adders, then combiner, store and branch. A stage
 * sees what earlier stages have written. "Unproven" marks what only reverse-engineering notes
 * describe. */
#ifndef SHALE_TARGET_MALI_PP_ISA_H
#define SHALE_TARGET_MALI_PP_ISA_H

#include "base/buffer.h"

enum {
    PP_MAX_INSTR_WORDS = 19,
    PP_REGISTER_COUNT = 6,
    PP_VARYING_SLOTS = 12,
    PP_UNIFORM_ROWS = 2048,
    PP_SAMPLER_COUNT = 16,
    PP_IDENTITY_SWIZZLE = 0xe4,

    /* Registers that exist only inside the instruction that has their field. */
    PP_REG_CONST0 = 12,
    PP_REG_CONST1 = 13,
    PP_REG_SAMPLER = 14,
    PP_REG_LOAD = 15,
    PP_REG_NONE = 15, /* as the varying field's destination */
};

/* In the order of the encoding. */
typedef enum pp_field {
    PP_VARYING,
    PP_SAMPLER,
    PP_LOAD,
    PP_VMUL,
    PP_SMUL,
    PP_VADD,
    PP_SADD,
    PP_COMBINE,
    PP_STORE,
    PP_BRANCH,
    PP_CONST0,
    PP_CONST1,
    PP_FIELD_COUNT,
} pp_field;

/* A scalar operand is the lane that the swizzle puts in x. */
typedef struct pp_operand {
    unsigned reg;
    unsigned swizzle; /* two bits a lane, x lowest */
    bool absolute;    /* applies first */
    bool negates;
} pp_operand;

/* Members documented as "a scalar number" name one lane of a register. */
static inline unsigned pp_scalar_number(unsigned reg, unsigned lane)
{
    return 4 * reg + lane;
}

static inline unsigned pp_swizzled_lane(unsigned swizzle, unsigned lane)
{
    return swizzle >> 2 * lane & 3;
}

typedef enum pp_mul_op {
    PP_MUL = 0,     /* unproven: 1-3 scale the product by 2, 4, 8, and 5-7 by 1/8, 1/4, 1/2 */
    PP_MUL_NOT = 8, /* unproven, like the next three */
    PP_MUL_AND = 9,
    PP_MUL_OR = 10,
    PP_MUL_XOR = 11,
    PP_MUL_NE = 12,
    PP_MUL_GT = 13,
    PP_MUL_GE = 14,
    PP_MUL_EQ = 15,
    PP_MUL_MIN = 16,
    PP_MUL_MAX = 17,
    PP_MUL_MOVE = 31,
} pp_mul_op;

typedef enum pp_add_op {
    PP_ADD = 0,
    PP_ADD_FRACT = 4,
    PP_ADD_NE = 8,
    PP_ADD_GT = 9,
    PP_ADD_GE = 10,
    PP_ADD_EQ = 11,
    PP_ADD_FLOOR = 12,
    PP_ADD_CEIL = 13,
    PP_ADD_MIN = 14,
    PP_ADD_MAX = 15,
    PP_ADD_SUM3 = 16, /* vadd only */
    PP_ADD_SUM4 = 17,
    PP_ADD_DX = 20,     /* on (v, -v) */
    PP_ADD_DY = 21,     /* on (-v, v), for the change from one row to the next */
    PP_ADD_SELECT = 23, /* smul's result ? a : b */
    PP_ADD_MOVE = 31,
} pp_add_op;

typedef enum pp_modifier {
    PP_UNMODIFIED,
    PP_SATURATE,
    PP_POSITIVE, /* max(x, 0) */
    PP_TRUNCATE,
} pp_modifier;

/* A multiplier or an adder. The mask of a scalar unit has one bit; that of a multiplier that only
 * feeds its adder has none. */
typedef struct pp_alu {
    unsigned op; /* a pp_mul_op or a pp_add_op */
    pp_operand a, b;
    bool chains; /* adders: `a` reads the multiplier of the same width in place of a.reg */
    pp_modifier modifier;
    unsigned destination;
    unsigned mask;
} pp_alu;

typedef enum pp_combine_form {
    PP_COMBINE_SCALAR = 0,      /* op(scalar a), modified, to one lane */
    PP_COMBINE_ATAN_START = 1,  /* unproven: scalars a and b to lanes xyz */
    PP_COMBINE_ATAN_FINISH = 2, /* unproven: vector b to one lane */
    PP_COMBINE_MULTIPLY = 3,    /* scalar a * vector b; unproven for more than one lane */
} pp_combine_form;

typedef enum pp_combine_op {
    PP_RCP = 0,
    PP_COMBINE_MOVE = 1, /* unproven */
    PP_SQRT = 2,
    PP_RSQRT = 3,
    PP_EXP2 = 4,
    PP_LOG2 = 5,
    PP_SIN = 6, /* of turns, not radians */
    PP_COS = 7,
    PP_ATAN = 8, /* these two with PP_COMBINE_ATAN_START */
    PP_ATAN2 = 9,
} pp_combine_op;

typedef struct pp_combine {
    pp_combine_form form;
    pp_combine_op op;
    pp_operand a, b; /* a vector b takes no abs or negation */
    pp_modifier modifier;
    unsigned destination;
    unsigned mask;
} pp_combine;

typedef enum pp_varying_source {
    PP_FROM_VARYING = 0,
    PP_FROM_VARYING_BY_Z = 2,
    PP_FROM_VARYING_BY_W = 3,
    PP_FROM_REGISTER = 4,
    PP_FROM_REGISTER_BY_Z = 6,
    PP_FROM_REGISTER_BY_W = 7,
    PP_FROM_VARYING_CUBE = 8,
    PP_FROM_REGISTER_CUBE = 9,
    PP_FROM_REGISTER_NORMALIZED = 10, /* unproven */
    PP_FROM_FRAG_COORD = 11,          /* these three: four lanes, address 0, no index */
    PP_FROM_POINT_COORD = 12,
    PP_FROM_FRONT_FACING = 13,
} pp_varying_source;

static inline bool pp_source_is_register(pp_varying_source source)
{
    return (source >= PP_FROM_REGISTER && source <= PP_FROM_REGISTER_BY_W) ||
           source == PP_FROM_REGISTER_CUBE || source == PP_FROM_REGISTER_NORMALIZED;
}

/* A place in the varyings, the uniforms or the stack. */
typedef struct pp_address {
    unsigned lanes; /* 1, 2 or 4 */
    int offset;     /* in units of `lanes` */
    bool is_indexed;
    unsigned index; /* a scalar number */
} pp_address;

typedef struct pp_varying {
    pp_varying_source source;
    pp_address address; /* unless the source is a register */
    pp_operand operand; /* if it is */
    unsigned destination;
    unsigned mask;
} pp_varying;

/* It samples at the varying field's value. */
typedef struct pp_sampler {
    unsigned number;
    bool is_cube;
    bool has_lod;
    bool lod_is_explicit; /* else a bias */
    unsigned lod;         /* a scalar number */
    bool is_indexed;      /* unproven */
    unsigned index;       /* a scalar number */
} pp_sampler;

typedef struct pp_load {
    bool from_stack; /* whose n slots are at -1 to -n; else the uniforms */
    pp_address address;
} pp_load;

typedef enum pp_store_kind {
    PP_STORE_STACK,
    PP_READ_COLOR, /* unproven: from the framebuffer */
    PP_READ_DEPTH,
} pp_store_kind;

typedef struct pp_store {
    pp_store_kind kind;
    unsigned source; /* the scalar number of the first lane */
    pp_address address;
    unsigned destination; /* of a framebuffer read */
} pp_store;

enum {
    PP_IF_GREATER = 1,
    PP_IF_EQUAL = 2,
    PP_IF_LESS = 4,
    PP_ALWAYS = 7,
};

typedef struct pp_branch {
    bool discards;      /* unconditionally, in place of the rest */
    unsigned condition; /* PP_IF_ bits, comparing a with b */
    unsigned a, b;      /* scalar numbers */
    uint32_t target;    /* an instruction number */
} pp_branch;

/* Only the members of the fields that are present are read. */
typedef struct pp_instr {
    unsigned fields; /* a bit for each pp_field */
    bool stops;
    bool syncs; /* the quad waits: needed with a sampler field or a derivative */
    pp_varying varying;
    pp_sampler sampler;
    pp_load load;
    pp_alu vmul, smul, vadd, sadd;
    pp_combine combine;
    pp_store store;
    pp_branch branch;
    uint16_t constants[2][4];
} pp_instr;

static inline bool pp_has(const pp_instr *instr, pp_field field)
{
    return instr->fields & BIT(field);
}

/* The field is a multiplier or an adder. */
static inline const pp_alu *pp_alu_of(const pp_instr *instr, pp_field field)
{
    if (field <= PP_SMUL)
        return field == PP_VMUL ? &instr->vmul : &instr->smul;
    return field == PP_VADD ? &instr->vadd : &instr->sadd;
}

/* The words in an instruction with these fields. */
unsigned pp_length(unsigned fields);

/* Encodes a whole program, with the lengths, prefetch bits and branch distances that tie its
 * instructions together. The driver needs the first one's length too: pp_length(). */
uint32_t *pp_encode_program(arena *memory, const pp_instr *instrs, uint32_t count,
                            uint32_t *word_count);

typedef struct pp_program {
    VEC(pp_instr) instrs;
    bool omits_prefetch;     /* unproven: where execution cannot fall through */
    const char *problem;     /* null, or why the words are not a program */
    uint32_t problem_number; /* the instruction at fault */
} pp_program;

/* The reverse. After a problem, it still holds the instructions that could be read. */
pp_program pp_decode_program(arena *memory, const uint32_t *words, uint32_t word_count);

typedef struct pp_op_info {
    const char *name; /* null for a code that is not an operation */
    unsigned operand_count;
} pp_op_info;

pp_op_info pp_mul_op_info(unsigned op);
pp_op_info pp_add_op_info(unsigned op);
const char *pp_combine_op_name(pp_combine_op op);
const char *pp_field_name(pp_field field);

/* One instruction, a field to a line; lines after the first start with `indent`. */
void pp_print_instr(const pp_instr *instr, const char *indent, buffer *out);

/* A numbered listing. Returns false if the words do not decode. */
bool pp_disassemble(const uint32_t *words, uint32_t word_count, buffer *out);

#endif
