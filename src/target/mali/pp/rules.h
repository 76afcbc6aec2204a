/* What one PP instruction may combine, and which combinations no shipping compiler is known to
 * emit. */
#ifndef SHALE_TARGET_MALI_PP_RULES_H
#define SHALE_TARGET_MALI_PP_RULES_H

#include "target/mali/pp/isa.h"

/* clang-format off */
#define PP_UNPROVEN_FEATURES(X) \
    X(SCALED_PRODUCT, "scaled product") \
    X(LOGIC, "logical operation") \
    X(COMBINER_MOVE, "move in the combiner") \
    X(WIDE_COMBINER, "combiner product of several lanes") \
    X(ARCTANGENT, "arctangent") \
    X(NORMALIZE, "normalisation") \
    X(NARROW_LOAD, "load of fewer than four lanes") \
    X(NARROW_INDEXED_VARYING, "indexed varying of fewer than four lanes") \
    X(INDEXED_STACK, "indexed stack") \
    X(INDEXED_SAMPLER, "indexed sampler") \
    X(FRAMEBUFFER_READ, "framebuffer read") \
    X(VARYING_AS_ALU, "varying field that moves or divides into a register") \
    X(SHARED_VARYING, "varying that feeds the sampler and a register") \
    X(SAMPLED_POSITION, "lookup straight at the fragment or point position") \
    X(VARYING_TO_INDEX, "varying used at once as an index or a level") \
    X(SHARED_PRODUCT, "product that feeds an adder and a register") \
    X(PRODUCT_TO_BOTH_ADDERS, "scalar product read by both adders") \
    X(PRODUCT_THROUGH_REGISTER, "product that reaches an adder through a register") \
    X(OVERWRITTEN_RESULT, "result overwritten in its own instruction") \
    X(READ_BESIDE_WRITE, "read of a lane that the unit alongside writes") \
    X(COMBINER_WITH_BRANCH, "combiner beside a branch")

typedef enum pp_unproven {
#define X(name, text) PP_UNPROVEN_##name,
    PP_UNPROVEN_FEATURES(X)
#undef X
    PP_UNPROVEN_COUNT
} pp_unproven;
/* clang-format on */

/* A bit for each unproven feature that the instruction uses. */
uint32_t pp_unproven_features(const pp_instr *instr);
const char *pp_unproven_name(pp_unproven feature);

/* Null, or why nothing is known of what the instruction would do. */
const char *pp_broken_rule(const pp_instr *instr);

/* The lanes of a multiplier's or an adder's operands, before swizzling, that its results need. */
unsigned pp_lanes_used(const pp_instr *instr, pp_field field);

/* Whether the instruction has this adder, and it takes a derivative. */
bool pp_takes_derivative(const pp_instr *instr, pp_field adder);

#endif
