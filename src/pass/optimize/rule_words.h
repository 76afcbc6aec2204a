/* The words that rules.c is written in. Each expands to tokens in prefix order. */
#ifndef SHALE_PASS_OPTIMIZE_RULE_WORDS_H
#define SHALE_PASS_OPTIMIZE_RULE_WORDS_H

#include "pass/optimize/rules.h"

#define X RULE_X
#define Y RULE_Y
#define Z RULE_Z
#define W RULE_W
#define K RULE_K
#define L RULE_L
#define UNDEF RULE_UNDEF
#define ZERO RULE_ZERO
#define MINUS_ZERO RULE_MINUS_ZERO
#define HALF RULE_HALF
#define ONE RULE_ONE
#define MINUS_ONE RULE_MINUS_ONE
#define TWO RULE_TWO
#define THREE RULE_THREE
#define FOUR RULE_FOUR
#define FALSE RULE_ZERO
#define TRUE RULE_MINUS_ONE

#define FNEG(a) OP_fneg, a
#define FABS(a) OP_fabs, a
#define FSAT(a) OP_fsat, a
#define FFLOOR(a) OP_ffloor, a
#define FTRUNC(a) OP_ftrunc, a
#define FFRACT(a) OP_ffract, a
#define FADD(a, b) OP_fadd, a, b
#define FMUL(a, b) OP_fmul, a, b
#define FDIV(a, b) OP_fdiv, a, b
#define FMOD(a, b) OP_fmod, a, b
#define FMIN(a, b) OP_fmin, a, b
#define FMAX(a, b) OP_fmax, a, b
#define FFMA(a, b, c) OP_ffma, a, b, c
#define FLRP(a, b, c) OP_flrp, a, b, c
#define FRCP(a) OP_frcp, a
#define FSQRT(a) OP_fsqrt, a
#define FRSQ(a) OP_frsq, a
#define FEXP2(a) OP_fexp2, a
#define FLOG2(a) OP_flog2, a
#define FPOW(a, b) OP_fpow, a, b
#define FLT(a, b) OP_flt, a, b
#define FGE(a, b) OP_fge, a, b
#define FEQ(a, b) OP_feq, a, b
#define FNE(a, b) OP_fne, a, b
#define INEG(a) OP_ineg, a
#define IADD(a, b) OP_iadd, a, b
#define ISUB(a, b) OP_isub, a, b
#define IMUL(a, b) OP_imul, a, b
#define IDIV(a, b) OP_idiv, a, b
#define UDIV(a, b) OP_udiv, a, b
#define ILT(a, b) OP_ilt, a, b
#define IGE(a, b) OP_ige, a, b
#define ULT(a, b) OP_ult, a, b
#define UGE(a, b) OP_uge, a, b
#define IEQ(a, b) OP_ieq, a, b
#define INE(a, b) OP_ine, a, b
#define INOT(a) OP_inot, a
#define IAND(a, b) OP_iand, a, b
#define IOR(a, b) OP_ior, a, b
#define IXOR(a, b) OP_ixor, a, b
#define ISHL(a, b) OP_ishl, a, b
#define ISHR(a, b) OP_ishr, a, b
#define USHR(a, b) OP_ushr, a, b
#define SELECT(a, b, c) OP_select, a, b, c
#define F2F(a) OP_f2f, a
#define I2F(a) OP_i2f, a
#define B2F(a) OP_b2f, a
#define F2I(a) OP_f2i, a
#define I2I(a) OP_i2i, a
#define U2U(a) OP_u2u, a
#define B2I(a) OP_b2i, a
#define AS_FLOAT(a) OP_as_float, a
#define AS_INTEGER(a) OP_as_integer, a

/* A bool as register programs hold it: all ones or zero. */
#define MASK(a) OP_ineg, OP_b2i, a

#endif
