/* The library functions that GLSL and SPIR-V have in common, expanded into opcodes. Each folds to
 * a constant if its arguments are constants, and none adds control flow. */
#ifndef SHALE_FRONT_MATH_MATH_H
#define SHALE_FRONT_MATH_MATH_H

#include "ir/builder.h"

/* clang-format off */
/* Arguments are in GLSL's order. Those marked with `>` are results, and `id` is the invocation's
 * number within its subgroup. */
#define MATH_FUNCTIONS(X) \
    X(radians) X(degrees) X(tan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) X(exp) X(log) \
    X(fclamp) X(iclamp) X(uclamp) X(step) X(smoothstep) X(mix_by_bool) X(is_nan) X(is_inf) \
    X(modf)             /* x, >whole */ \
    X(frexp)            /* x, >exponent */ \
    X(dot) X(length) X(distance) X(cross) X(normalize) X(faceforward) X(reflect) X(refract) \
    X(any) X(all) \
    X(add_carry)        /* x, y, >carry */ \
    X(subtract_borrow)  /* x, y, >borrow */ \
    X(umul_extended)    /* x, y, >high, >low */ \
    X(imul_extended) \
    X(pack_unorm) X(pack_snorm) X(pack_half) \
    X(unpack_unorm_2) X(unpack_snorm_2) X(unpack_unorm_4) X(unpack_snorm_4) X(unpack_half) \
    X(ballot_bit)       /* ballot, index */ \
    X(ballot_count)     /* ballot, subgroup size */ \
    X(ballot_count_inclusive) /* ballot, id */ \
    X(ballot_count_exclusive) \
    X(ballot_lsb) \
    X(ballot_msb)       /* ballot, subgroup size */ \
    X(shuffle_xor)      /* value, mask, id */ \
    X(shuffle_up) X(shuffle_down) X(quad_broadcast) X(quad_swap)

/* The numbers below these are LANEWISE opcodes, which stand for themselves. */
typedef enum math_function {
    MATH_LAST_OPCODE = IR_OP_COUNT - 1,
#define X(name) MATH_##name,
    MATH_FUNCTIONS(X)
#undef X
    MATH_END
} math_function;
/* clang-format on */

/* A scalar among vectors is repeated. Returns IR_NONE if the function only has `>` results. */
ir_value math_apply(ir_builder *b, math_function function, ir_value *arguments);

/* The same bits as lanes of another kind, the lowest first. The sizes must agree. */
ir_value math_bitcast(ir_builder *b, ir_value value, ir_kind kind);

/* The least or greatest of three, by `op`; or, unless `opposite` is IR_OP_COUNT, the middle one. */
ir_value math_of_three(ir_builder *b, ir_op op, ir_op opposite, const ir_value *x);

/* ddx, ddy, or with IR_OP_COUNT the sum of their magnitudes. */
ir_value math_derivative(ir_builder *b, ir_op op, ir_derivative control, ir_value value);

/* Four gathers, each with one of the offsets. `by_role` has the other sources. */
ir_value math_gather_offsets(ir_builder *b, ir_kind kind, ir_texture texture,
                             ir_value by_role[IR_ROLE_COUNT], const ir_value offsets[4]);

/* The IR_BARRIER_ bits for scopes and memory semantics as SPIR-V numbers them, which GLSL does too.
 * They are 0 if nothing is asked for. */
uint32_t math_barrier_bits(bool waits, uint32_t waiting_scope, uint32_t memory_scope,
                           uint32_t semantics);

/* The barrier, if any, that gives an atomic operation its semantics: before it, or after. */
void math_order_atomic(ir_builder *b, uint32_t scope, uint32_t semantics, bool is_after);

/* Whether the texels of a lookup are resident, as a code. The lookup itself should come next. */
ir_value math_residency(ir_builder *b, ir_op op, ir_texture texture,
                        const ir_value by_role[IR_ROLE_COUNT]);

typedef struct math_matrix {
    ir_value columns[4];
    unsigned count;
} math_matrix;

ir_value math_matrix_times_vector(ir_builder *b, const math_matrix *matrix, ir_value vector);
ir_value math_vector_times_matrix(ir_builder *b, ir_value vector, const math_matrix *matrix);
math_matrix math_matrix_times_matrix(ir_builder *b, const math_matrix *left,
                                     const math_matrix *right);
math_matrix math_outer_product(ir_builder *b, ir_value column, ir_value row);
math_matrix math_transpose(ir_builder *b, const math_matrix *matrix);
ir_value math_determinant(ir_builder *b, const math_matrix *matrix);
math_matrix math_inverse(ir_builder *b, const math_matrix *matrix);

#endif
