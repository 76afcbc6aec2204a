/* The words that rules.c is written in. An expression is a list in parentheses: its own trait, the
 * traits that it needs of its operands and of theirs, and then its tokens in prefix order. */
#ifndef SHALE_PASS_OPTIMIZE_RULE_WORDS_H
#define SHALE_PASS_OPTIMIZE_RULE_WORDS_H

#include "pass/optimize/rules.h"

#define TRAIT(trait, ...) (trait)
#define NEEDS(trait, needs, ...) (needs)
#define INNER_NEEDS(trait, needs, inner_needs, ...) (inner_needs)
#define TOKENS(trait, needs, inner_needs, ...) __VA_ARGS__

#define IF_SHARED(these, those, trait) ((these) & (those)&RULE_VARIABLE_TRAITS ? (trait) : 0)
#define TWINS(a, b) IF_SHARED(TRAIT a, TRAIT b, RULE_TRAIT_TWINS)

#define LEAF(token) (RULE_TRAIT(token), 0, 0, token)
#define UNARY(op, a) (RULE_OPCODE_TRAIT(op), TRAIT a, NEEDS a, op, TOKENS a)
#define BINARY(op, a, b)                                                                           \
    (RULE_OPCODE_TRAIT(op), TRAIT a | TRAIT b | TWINS(a, b), NEEDS a | NEEDS b, op, TOKENS a,      \
     TOKENS b)
#define TERNARY(op, a, b, c)                                                                       \
    (RULE_OPCODE_TRAIT(op), TRAIT a | TRAIT b | TRAIT c | TWINS(a, b) | TWINS(b, c),               \
     NEEDS a | NEEDS b | NEEDS c, op, TOKENS a, TOKENS b, TOKENS c)

/* A variable fits any operand, so it needs nothing unless it stands twice. */
#define RULE(from, to, conditions)                                                                 \
    {                                                                                              \
        NEEDS from & ~RULE_VARIABLE_TRAITS,                                                        \
            (INNER_NEEDS from & ~(RULE_VARIABLE_TRAITS | RULE_TRAIT_TWINS)) |                      \
                IF_SHARED(NEEDS from, INNER_NEEDS from, RULE_TRAIT_NESTED),                        \
            {TOKENS from}, {TOKENS to}, conditions                                                 \
    }

#define X LEAF(RULE_X)
#define Y LEAF(RULE_Y)
#define Z LEAF(RULE_Z)
#define W LEAF(RULE_W)
#define K LEAF(RULE_K)
#define L LEAF(RULE_L)
#define UNDEF LEAF(RULE_UNDEF)
#define ZERO LEAF(RULE_ZERO)
#define MINUS_ZERO LEAF(RULE_MINUS_ZERO)
#define HALF LEAF(RULE_HALF)
#define ONE LEAF(RULE_ONE)
#define MINUS_ONE LEAF(RULE_MINUS_ONE)
#define TWO LEAF(RULE_TWO)
#define THREE LEAF(RULE_THREE)
#define FOUR LEAF(RULE_FOUR)
#define FALSE LEAF(RULE_ZERO)
#define TRUE LEAF(RULE_MINUS_ONE)

#define FNEG(a) UNARY(OP_fneg, a)
#define FABS(a) UNARY(OP_fabs, a)
#define FSAT(a) UNARY(OP_fsat, a)
#define FFLOOR(a) UNARY(OP_ffloor, a)
#define FTRUNC(a) UNARY(OP_ftrunc, a)
#define FFRACT(a) UNARY(OP_ffract, a)
#define FADD(a, b) BINARY(OP_fadd, a, b)
#define FMUL(a, b) BINARY(OP_fmul, a, b)
#define FDIV(a, b) BINARY(OP_fdiv, a, b)
#define FMOD(a, b) BINARY(OP_fmod, a, b)
#define FMIN(a, b) BINARY(OP_fmin, a, b)
#define FMAX(a, b) BINARY(OP_fmax, a, b)
#define FFMA(a, b, c) TERNARY(OP_ffma, a, b, c)
#define FLRP(a, b, c) TERNARY(OP_flrp, a, b, c)
#define FRCP(a) UNARY(OP_frcp, a)
#define FSQRT(a) UNARY(OP_fsqrt, a)
#define FRSQ(a) UNARY(OP_frsq, a)
#define FEXP2(a) UNARY(OP_fexp2, a)
#define FLOG2(a) UNARY(OP_flog2, a)
#define FPOW(a, b) BINARY(OP_fpow, a, b)
#define FLT(a, b) BINARY(OP_flt, a, b)
#define FGE(a, b) BINARY(OP_fge, a, b)
#define FEQ(a, b) BINARY(OP_feq, a, b)
#define FNE(a, b) BINARY(OP_fne, a, b)
#define INEG(a) UNARY(OP_ineg, a)
#define IADD(a, b) BINARY(OP_iadd, a, b)
#define ISUB(a, b) BINARY(OP_isub, a, b)
#define IMUL(a, b) BINARY(OP_imul, a, b)
#define IDIV(a, b) BINARY(OP_idiv, a, b)
#define UDIV(a, b) BINARY(OP_udiv, a, b)
#define ILT(a, b) BINARY(OP_ilt, a, b)
#define IGE(a, b) BINARY(OP_ige, a, b)
#define ULT(a, b) BINARY(OP_ult, a, b)
#define UGE(a, b) BINARY(OP_uge, a, b)
#define IEQ(a, b) BINARY(OP_ieq, a, b)
#define INE(a, b) BINARY(OP_ine, a, b)
#define INOT(a) UNARY(OP_inot, a)
#define IAND(a, b) BINARY(OP_iand, a, b)
#define IOR(a, b) BINARY(OP_ior, a, b)
#define IXOR(a, b) BINARY(OP_ixor, a, b)
#define ISHL(a, b) BINARY(OP_ishl, a, b)
#define ISHR(a, b) BINARY(OP_ishr, a, b)
#define USHR(a, b) BINARY(OP_ushr, a, b)
#define SELECT(a, b, c) TERNARY(OP_select, a, b, c)
#define F2F(a) UNARY(OP_f2f, a)
#define I2F(a) UNARY(OP_i2f, a)
#define B2F(a) UNARY(OP_b2f, a)
#define F2I(a) UNARY(OP_f2i, a)
#define I2I(a) UNARY(OP_i2i, a)
#define U2U(a) UNARY(OP_u2u, a)
#define B2I(a) UNARY(OP_b2i, a)
#define AS_FLOAT(a) UNARY(OP_as_float, a)
#define AS_INTEGER(a) UNARY(OP_as_integer, a)

/* A bool as register programs hold it: all ones or zero. */
#define MASK(a) INEG(B2I(a))

#endif
