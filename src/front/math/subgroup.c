/* The subgroup operations that are arithmetic on a ballot, or on the number of an invocation. A
 * ballot is four words, with a bit for each of up to 128 invocations. */
#include "front/math/expansions.h"

static ir_value word(ir_builder *b, int64_t value)
{
    return ir_integer(b, IR_I32, value);
}

static ir_value first_bits(ir_builder *b)
{
    return ir_constant(b->shader, IR_I32, 4, (uint64_t[]){0, 32, 64, 96});
}

/* The bits of the invocations below `limit`. */
static ir_value keep_below(ir_builder *b, ir_value ballot, ir_value limit)
{
    ir_value counts = ir_binary(b, OP_isub, limit, first_bits(b));
    ir_value zero = word(b, 0);
    counts = math_expand_iclamp(b, (ir_value[]){counts, zero, word(b, 32)});
    return ir_ternary(b, OP_ubit_extract, ballot, zero, counts);
}

ir_value math_expand_ballot_bit(ir_builder *b, ir_value *x)
{
    ir_value holder = ir_extract_lane(b, x[0], ir_binary(b, OP_ushr, x[1], word(b, 5)));
    ir_value position = ir_binary(b, OP_iand, x[1], word(b, 31));
    ir_value bit = ir_ternary(b, OP_ubit_extract, holder, position, word(b, 1));
    return ir_binary(b, OP_ine, bit, word(b, 0));
}

ir_value math_expand_ballot_count(ir_builder *b, ir_value *x)
{
    return ir_reduce_lanes(b, OP_iadd, ir_unary(b, OP_bit_count, keep_below(b, x[0], x[1])));
}

ir_value math_expand_ballot_count_exclusive(ir_builder *b, ir_value *x)
{
    return math_expand_ballot_count(b, x);
}

ir_value math_expand_ballot_count_inclusive(ir_builder *b, ir_value *x)
{
    return math_expand_ballot_count(b, (ir_value[]){x[0], ir_binary(b, OP_iadd, x[1], word(b, 1))});
}

/* An empty word gives all ones, which stay so under `ior`, and lose to any other position. */
static ir_value find_bit(ir_builder *b, ir_op find, ir_op best, ir_value ballot)
{
    ir_value positions = ir_unary(b, find, ballot);
    return ir_reduce_lanes(b, best, ir_binary(b, OP_ior, positions, first_bits(b)));
}

ir_value math_expand_ballot_lsb(ir_builder *b, ir_value *x)
{
    return find_bit(b, OP_find_lsb, OP_umin, x[0]);
}

ir_value math_expand_ballot_msb(ir_builder *b, ir_value *x)
{
    return find_bit(b, OP_ufind_msb, OP_imax, keep_below(b, x[0], x[1]));
}

static ir_value shuffle(ir_builder *b, ir_value value, ir_value invocation)
{
    ir_value sources[] = {value, invocation};
    return ir_result(ir_emit(b, OP_shuffle, ir_kind_of(value), value.lanes, sources, 2));
}

ir_value math_expand_shuffle_xor(ir_builder *b, ir_value *x)
{
    return shuffle(b, x[0], ir_binary(b, OP_ixor, x[2], x[1]));
}

ir_value math_expand_shuffle_up(ir_builder *b, ir_value *x)
{
    return shuffle(b, x[0], ir_binary(b, OP_isub, x[2], x[1]));
}

ir_value math_expand_shuffle_down(ir_builder *b, ir_value *x)
{
    return shuffle(b, x[0], ir_binary(b, OP_iadd, x[2], x[1]));
}

static ir_value read_in_quad(ir_builder *b, const ir_value *x)
{
    return shuffle(b, x[0], ir_binary(b, OP_ior, ir_binary(b, OP_iand, x[2], word(b, ~3)), x[1]));
}

ir_value math_expand_quad_broadcast(ir_builder *b, ir_value *x)
{
    ir_value result = read_in_quad(b, x);
    if (ir_is_constant(x[1]))
        result.def->immediate = IR_PATTERN_QUAD_0 + (ir_constant_bits(x[1], 0) & 3);
    return result;
}

/* The mask is a constant from 1 to 3. */
ir_value math_expand_quad_swap(ir_builder *b, ir_value *x)
{
    ir_value result = math_expand_shuffle_xor(b, x);
    result.def->immediate = (uint32_t)ir_constant_bits(x[1], 0);
    return result;
}
