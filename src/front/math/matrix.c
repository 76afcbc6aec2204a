/* Matrices, as columns. */
#include "front/math/expansions.h"

ir_value math_matrix_times_vector(ir_builder *b, const math_matrix *matrix, ir_value vector)
{
    ir_value sum = ir_fmul(b, matrix->columns[0], ir_lane(vector, 0));
    for (unsigned i = 1; i < matrix->count; i++)
        sum = ir_fadd(b, sum, ir_fmul(b, matrix->columns[i], ir_lane(vector, i)));
    return sum;
}

ir_value math_vector_times_matrix(ir_builder *b, ir_value vector, const math_matrix *matrix)
{
    ir_value lanes[IR_MAX_LANES];
    for (unsigned i = 0; i < matrix->count; i++)
        lanes[i] = ir_dot(b, vector, matrix->columns[i]);
    return ir_vec(b, lanes, matrix->count);
}

math_matrix math_matrix_times_matrix(ir_builder *b, const math_matrix *left,
                                     const math_matrix *right)
{
    math_matrix product = {.count = right->count};
    for (unsigned i = 0; i < product.count; i++)
        product.columns[i] = math_matrix_times_vector(b, left, right->columns[i]);
    return product;
}

math_matrix math_outer_product(ir_builder *b, ir_value column, ir_value row)
{
    math_matrix product = {.count = row.lanes};
    for (unsigned i = 0; i < product.count; i++)
        product.columns[i] = ir_fmul(b, column, ir_lane(row, i));
    return product;
}

math_matrix math_transpose(ir_builder *b, const math_matrix *matrix)
{
    math_matrix transposed = {.count = matrix->columns[0].lanes};
    for (unsigned row = 0; row < transposed.count; row++) {
        ir_value lanes[IR_MAX_LANES];
        for (unsigned i = 0; i < matrix->count; i++)
            lanes[i] = ir_lane(matrix->columns[i], row);
        transposed.columns[row] = ir_vec(b, lanes, matrix->count);
    }
    return transposed;
}

/* Lane i of these three is the first, second and third of the lanes other than i. */
static const unsigned other_lanes[3] = {IR_SWIZZLE(1, 0, 0, 0), IR_SWIZZLE(2, 2, 1, 1),
                                        IR_SWIZZLE(3, 3, 3, 2)};

/* Lane i is the determinant of three vectors of four lanes, each without its lane i. */
static ir_value minors_of_three(ir_builder *b, ir_value u, ir_value v, ir_value w)
{
    ir_value sum = IR_NONE;
    for (unsigned i = 0; i < 3; i++) {
        unsigned second = other_lanes[(i + 1) % 3];
        unsigned third = other_lanes[(i + 2) % 3];
        ir_value forward = ir_fmul(b, ir_swizzle(v, 4, second), ir_swizzle(w, 4, third));
        ir_value backward = ir_fmul(b, ir_swizzle(v, 4, third), ir_swizzle(w, 4, second));
        ir_value term = ir_fmul(b, ir_swizzle(u, 4, other_lanes[i]), ir_fsub(b, forward, backward));
        sum = i == 0 ? term : ir_fadd(b, sum, term);
    }
    return sum;
}

/* The cofactors of the elements of one column. */
static ir_value cofactors(ir_builder *b, const math_matrix *matrix, unsigned column)
{
    unsigned size = matrix->count;
    ir_value others[3] = {0};
    for (unsigned i = 1; i < size; i++)
        others[i - 1] = matrix->columns[(column + i) % size];
    if (size == 3)
        return math_expand_cross(b, others);

    ir_value minors = size == 2 ? ir_swizzle(others[0], 2, IR_SWIZZLE(1, 0, 0, 0))
                                : minors_of_three(b, others[0], others[1], others[2]);
    uint64_t signs[IR_MAX_LANES];
    for (unsigned row = 0; row < size; row++)
        signs[row] = ir_encode_float(ir_kind_of(minors), (row + column) % 2 == 0 ? 1 : -1);
    return ir_fmul(b, minors, ir_constant(b->shader, ir_kind_of(minors), size, signs));
}

ir_value math_determinant(ir_builder *b, const math_matrix *matrix)
{
    if (matrix->count > 2)
        return ir_dot(b, matrix->columns[0], cofactors(b, matrix, 0));

    ir_value swapped = ir_swizzle(matrix->columns[1], 2, IR_SWIZZLE(1, 0, 0, 0));
    ir_value products = ir_fmul(b, matrix->columns[0], swapped);
    return ir_fsub(b, ir_lane(products, 0), ir_lane(products, 1));
}

math_matrix math_inverse(ir_builder *b, const math_matrix *matrix)
{
    math_matrix scaled = {.count = matrix->count};
    for (unsigned i = 0; i < matrix->count; i++)
        scaled.columns[i] = cofactors(b, matrix, i);
    ir_value scale = ir_unary(b, OP_frcp, ir_dot(b, matrix->columns[0], scaled.columns[0]));
    for (unsigned i = 0; i < matrix->count; i++)
        scaled.columns[i] = ir_fmul(b, scaled.columns[i], scale);
    return math_transpose(b, &scaled);
}
