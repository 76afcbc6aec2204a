/* Algebraic rules: their form, and the matcher. The rules themselves are in rules.c. */
#ifndef SHALE_PASS_OPTIMIZE_RULES_H
#define SHALE_PASS_OPTIMIZE_RULES_H

#include "ir/builder.h"

/* The mask of the simplify pass. */
enum {
    SIMPLIFY_NARROW_FLOATS = 1 << 0, /* floats may have only 16 bits */
    SIMPLIFY_LOWERED = 1 << 1,       /* bring in no new opcode but fneg */
};

/* An expression is written in prefix order: LANEWISE opcodes, and these leaves. */
typedef enum rule_leaf {
    RULE_X = 224, /* any value; the same one wherever it stands */
    RULE_Y,
    RULE_Z,
    RULE_W,
    RULE_K, /* any constant */
    RULE_L,
    RULE_UNDEF,
    RULE_ZERO, /* these are floats, integers or bools, as their place requires */
    RULE_MINUS_ZERO,
    RULE_HALF,
    RULE_ONE,
    RULE_MINUS_ONE, /* also all bits set, and true */
    RULE_TWO,
    RULE_THREE,
    RULE_FOUR,
} rule_leaf;

enum {
    RULE_VARIABLE_COUNT = RULE_UNDEF - RULE_X,
    RULE_MAX_TOKENS = 8,
};

/* When a rule applies, besides matching. */
enum {
    RULE_INEXACT = 1 << 0,    /* it may change bits other than a NaN's, so not under IR_EXACT */
    RULE_OF_FLOATS = 1 << 1,  /* the result is a float */
    RULE_OF_BOOLS = 1 << 2,   /* the result is a bool */
    RULE_X_IS_BOOL = 1 << 3,  /* and not a float that stands for one */
    RULE_KEEPS_KIND = 1 << 4, /* x has the kind of the result */
    RULE_K_IS_POWER_OF_TWO = 1 << 5, /* with a reciprocal that is a normal number */
    RULE_PRODUCT_IS_NORMAL = 1 << 6, /* k * l, in the narrowest float that may hold it */
    RULE_ADDENDS_ARE_SMALL = 1 << 7, /* adding a large k and taking it away is a way to round */
};

/* Traits say, as a set, what the operands of an instruction are. Each leaf has a bit, and the
 * opcodes share the bits below those. Nearly all rules fail on traits, and are never matched. */
#define RULE_OPCODE_TRAIT(op) (UINT64_C(1) << ((op)&31))
#define RULE_TRAIT(leaf) (UINT64_C(1) << (32 + (leaf)-RULE_X))
#define RULE_VARIABLE_TRAITS (RULE_TRAIT(RULE_K) - RULE_TRAIT(RULE_X))
#define RULE_TRAIT_TWINS (UINT64_C(1) << 62)  /* two operands have one definition */
#define RULE_TRAIT_NESTED (UINT64_C(1) << 63) /* an operand is also an operand of another */

typedef struct rule {
    uint64_t needs;       /* traits of the operands */
    uint64_t inner_needs; /* traits of their operands, all together */
    uint8_t from[RULE_MAX_TOKENS];
    uint8_t to[RULE_MAX_TOKENS];
    uint8_t conditions;
} rule;

typedef struct rule_set {
    const rule *rules;
    uint32_t count;
} rule_set;

/* By the opcode at the root of `from`. */
extern const rule_set rule_sets[IR_OP_COUNT];

/* If the rule matches `instr`, builds its replacement. Otherwise returns IR_NONE. Operands that
 * commute match in either order, and the matcher looks through swizzles. */
ir_value apply_rule(ir_builder *b, const rule *candidate, ir_instr *instr, uint64_t mask);

/* The same, for the first rule that matches. */
ir_value apply_rules(ir_builder *b, ir_instr *instr, uint64_t mask);

/* The constant that a leaf from RULE_ZERO on stands for. */
uint64_t rule_literal_bits(rule_leaf leaf, ir_kind kind);

#endif
