/* The instruction set of the GP, the vertex processor: scalar, fp32, 128 bits an instruction.
 *
 * An instruction fetches (port 0, port 1, a row of memory), runs six units side by side, and
 * stores up to four of their results. A result has no destination: a later instruction names it by
 * unit and age. "Unproven" marks what only reverse-engineering notes describe. */
#ifndef SHALE_TARGET_MALI_GP_ISA_H
#define SHALE_TARGET_MALI_GP_ISA_H

#include "base/buffer.h"

enum {
    GP_INSTR_WORDS = 4,
    GP_MAX_INSTRUCTIONS = 512,
    GP_REGISTER_ROWS = 16,
    GP_ATTRIBUTE_ROWS = 16,
    GP_OUTPUT_ROWS = 16,
    GP_MEMORY_ROWS = 304,

    /* Executed instructions from a write to the first read that sees it. */
    GP_REGISTER_DELAY = 3,
    GP_MEMORY_DELAY = 4,
    GP_ADDRESS_DELAY = 4,
};

/* Add the lane to those that end in _X, and 1 to reach the second adder or multiplier. */
typedef enum gp_operand {
    GP_PORT0_X = 0,
    GP_PORT1_X = 4,
    GP_LOAD_X = 12,
    GP_ADD0_BACK1 = 16,
    GP_ADD1_BACK1 = 17,
    GP_MUL0_BACK1 = 18,
    GP_MUL1_BACK1 = 19,
    GP_PASS_BACK1 = 20,
    GP_NONE = 21, /* as operand A: the unit is idle */
    GP_COMPLEX_BACK1 = 22,
    GP_IDENTITY = 22, /* the same code as operand B of an add or a mul: 0 or 1 */
    GP_PASS_BACK2 = 23,
    GP_ADD0_BACK2 = 24,
    GP_ADD1_BACK2 = 25,
    GP_MUL0_BACK2 = 26,
    GP_MUL1_BACK2 = 27,
    GP_PORT0_BACK1_X = 28,
} gp_operand;

/* The values are the codes by which a store names them. */
typedef enum gp_unit {
    GP_UNIT_ADD0 = 0,
    GP_UNIT_ADD1 = 1,
    GP_UNIT_MUL0 = 2,
    GP_UNIT_MUL1 = 3,
    GP_UNIT_PASS = 4,
    GP_UNIT_COMPLEX = 6,
    GP_UNIT_NONE = 7,
} gp_unit;

typedef enum gp_add_op {
    GP_ADD = 0,
    GP_FLOOR = 1,
    GP_SIGN = 2,
    GP_GE = 4,
    GP_LT = 5,
    GP_MIN = 6,
    GP_MAX = 7,
} gp_add_op;

typedef enum gp_mul_op {
    GP_MUL = 0,
    GP_COMPLEX1 = 1, /* takes both: (f, c) and (f, x). Read as GP_MUL0_BACK2, and only so. */
    GP_COMPLEX2 = 3, /* takes mul0: (x, x). mul1 multiplies as usual. */
    GP_SELECT = 4,   /* takes both: mul0 gives mul0.b ? mul1.a : mul0.a */
} gp_mul_op;

typedef enum gp_pass_op {
    GP_PASS_MOVE = 2,
    GP_PREEXP2 = 4,
    GP_POSTLOG2 = 5,
    GP_CLAMP = 6, /* to lanes x and y of the row that the instruction loads */
} gp_pass_op;

typedef enum gp_complex_op {
    GP_COMPLEX_IDLE = 0,
    GP_EXP2 = 2,
    GP_LOG2 = 3,
    GP_RSQRT = 4,
    GP_RCP = 5,
    GP_COMPLEX_MOVE = 9,
    GP_SET_ADDRESS0 = 12, /* unproven; add the number of the address register, up to 3 */
} gp_complex_op;

enum {
    GP_PLAIN_LOAD = 7
};

typedef struct gp_adder {
    gp_operand a, b;
    bool negates_a, negates_b;
} gp_adder;

typedef struct gp_multiplier {
    gp_operand a, b;
    bool negates;
} gp_multiplier;

/* Where a pair of lanes goes: xy or zw. */
typedef struct gp_store {
    unsigned row;
    bool to_output; /* else a register */
    bool to_memory; /* unproven: to the row in address register 0, with the other members zero */
} gp_store;

typedef struct gp_instr {
    unsigned port0_row;
    bool port0_is_attribute; /* else a register */
    unsigned port1_row;
    unsigned load_row;
    unsigned load_address; /* GP_PLAIN_LOAD, or, unproven, the address register (1-3) to add */

    gp_add_op add_op;
    gp_adder add[2];
    gp_mul_op mul_op;
    gp_multiplier mul[2];
    gp_pass_op pass_op;
    gp_operand pass;
    gp_complex_op complex_op;
    gp_operand complex;

    gp_unit stored[4]; /* for each lane */
    gp_store store[2];

    bool branches;   /* if what the pass unit moves is not zero */
    unsigned target; /* an instruction number */
} gp_instr;

/* The instruction that does nothing: start from a copy of it. */
extern const gp_instr gp_empty_instr;

void gp_encode(const gp_instr *instr, uint32_t words[GP_INSTR_WORDS]);

/* Returns null, or what is unknown about the encoding. It fills `instr` either way. */
const char *gp_decode(const uint32_t words[GP_INSTR_WORDS], gp_instr *instr);

/* Null for a code that is not an operation. */
const char *gp_add_op_name(gp_add_op op);
const char *gp_mul_op_name(gp_mul_op op);
const char *gp_pass_op_name(gp_pass_op op);
const char *gp_complex_op_name(gp_complex_op op);
const char *gp_unit_name(gp_unit unit);

typedef enum gp_unproven {
    GP_UNPROVEN_INDEXED_LOAD,
    GP_UNPROVEN_MEMORY_STORE,
    GP_UNPROVEN_ADDRESS_REGISTER,
    GP_UNPROVEN_COUNT,
} gp_unproven;

/* A bit for each unproven feature that the instruction uses. */
uint32_t gp_unproven_features(const gp_instr *instr);
const char *gp_unproven_name(gp_unproven feature);

/* Bit n is set if some unit of the instruction reads the operand with code n. */
uint32_t gp_operands_read(const gp_instr *instr);

/* One instruction, without a line end. */
void gp_print_instr(const gp_instr *instr, buffer *out);

/* A numbered line for each instruction. Returns false if any does not decode. */
bool gp_disassemble(const uint32_t *words, uint32_t word_count, buffer *out);

#endif
