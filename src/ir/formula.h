/* A scalar that is computed from specialisation constants alone, outside any function: the length
 * of an array, for one. It is a small tree, of the operations that SPIR-V allows on constants. */
#ifndef SHALE_IR_FORMULA_H
#define SHALE_IR_FORMULA_H

#include "ir/builder.h"

enum {
    IR_FORMULA_OPERANDS = 3,
    IR_MAX_FORMULA_TERMS = 512,
};

struct ir_formula {
    ir_op op; /* a LANEWISE one; or `constant`; or `load`, for a specialisation constant */
    ir_base base;
    uint32_t constant_id;
    uint64_t bits; /* its value, if nothing is specialised */
    const ir_formula *operands[IR_FORMULA_OPERANDS];
};

static inline ir_kind ir_formula_kind(const ir_formula *formula)
{
    return ir_base_kind(formula->base);
}

/* Sets the bits of an operation. Returns false if it is none that a formula can have. */
bool ir_complete_formula(ir_formula *formula);

/* Null if the scalar depends on anything else, or needs too many terms. */
const ir_formula *ir_formula_of(arena *memory, ir_value scalar);

/* Computes it, and declares any specialisation constant that the shader lacks. */
ir_value ir_build_formula(ir_builder *b, const ir_formula *formula);

/* A default that is not positive is meant to be specialised, and counts as 1 until then. */
static inline uint32_t ir_default_length(const ir_formula *formula)
{
    return formula->bits == 0 || formula->bits > INT32_MAX ? 1 : (uint32_t)formula->bits;
}

/* `formula` may be null. */
static inline void ir_set_formula(ir_type *array, const ir_formula *formula)
{
    array->formula = formula;
    array->holds_formula |= formula != NULL;
}

#endif
