/* Spells out the arithmetic that a target lacks. Expansions build through apply(), so what they use
 * is expanded in its turn. They make no booleans or integers, and no intermediate value leaves the
 * range of 16-bit floats unless an operand or the result comes near to doing so. */
#include "base/portable_math.h"
#include "pass/expand/expand.h"

typedef struct expander {
    ir_builder *b;
    uint64_t mask;
    ir_kind kind; /* of the instruction in hand */
} expander;

static const struct {
    uint8_t op;
    uint32_t bit;
} expansions[] = {
    {OP_fdiv, EXPAND_FDIV},         {OP_fmod, EXPAND_FMOD},         {OP_fpow, EXPAND_FPOW},
    {OP_flrp, EXPAND_FLRP},         {OP_ffma, EXPAND_FFMA},         {OP_fdot, EXPAND_FDOT},
    {OP_fsat, EXPAND_FSAT},         {OP_fsign, EXPAND_FSIGN},       {OP_ffract, EXPAND_FFRACT},
    {OP_ftrunc, EXPAND_FTRUNC},     {OP_fceil, EXPAND_FCEIL},       {OP_fround, EXPAND_FROUND},
    {OP_fsqrt, EXPAND_FSQRT},       {OP_fsin, EXPAND_FSIN_FCOS},    {OP_fcos, EXPAND_FSIN_FCOS},
    {OP_fasin, EXPAND_FASIN_FACOS}, {OP_facos, EXPAND_FASIN_FACOS}, {OP_fatan, EXPAND_FATAN},
    {OP_fatan2, EXPAND_FATAN2},
};

static uint32_t expansion_of(ir_op op)
{
    for (size_t i = 0; i < COUNT_OF(expansions); i++) {
        if (expansions[i].op == op)
            return expansions[i].bit;
    }
    return 0;
}

static ir_value expand(const expander *e, ir_op op, const ir_value *sources);

static ir_value apply(const expander *e, ir_op op, const ir_value *sources)
{
    if (e->mask & expansion_of(op))
        return expand(e, op, sources);
    return ir_arithmetic(e->b, op, IR_NO_VALUE, sources);
}

static ir_value unary(const expander *e, ir_op op, ir_value x)
{
    return apply(e, op, (ir_value[IR_MAX_OPERANDS]){x});
}

static ir_value binary(const expander *e, ir_op op, ir_value x, ir_value y)
{
    return apply(e, op, (ir_value[IR_MAX_OPERANDS]){x, y});
}

static ir_value number(const expander *e, double value)
{
    return ir_float(e->b, e->kind, value);
}

static ir_value plus(const expander *e, ir_value x, double addend)
{
    return ir_fadd(e->b, x, number(e, addend));
}

static ir_value times(const expander *e, ir_value x, double factor)
{
    return ir_fmul(e->b, x, number(e, factor));
}

/* By Horner's rule, from the constant term up. */
static ir_value polynomial(const expander *e, ir_value x, const double *terms, size_t count)
{
    ir_value sum = number(e, terms[count - 1]);
    for (size_t i = count - 1; i-- > 0;)
        sum = plus(e, ir_fmul(e->b, sum, x), terms[i]);
    return sum;
}

static ir_value odd_polynomial(const expander *e, ir_value x, const double *terms, size_t count)
{
    return ir_fmul(e->b, polynomial(e, ir_fmul(e->b, x, x), terms, count), x);
}

/* Folds the angle into a quarter turn either side of 0, where a minimax polynomial is within 1e-6
 * of the sine. The sine is the cosine of a quarter turn less. */
static ir_value sine_or_cosine(const expander *e, ir_op op, ir_value radians)
{
    static const double terms[] = {6.28316404, -41.3371424, 81.3407669, -70.9934333};
    ir_value turns = times(e, radians, 0.5 / MATH_PI);
    if (op == OP_fsin)
        turns = plus(e, turns, -0.25);
    ir_value from_half = unary(e, OP_fabs, plus(e, unary(e, OP_ffract, turns), -0.5));
    return odd_polynomial(e, plus(e, from_half, -0.25), terms, COUNT_OF(terms));
}

/* acos(|x|) = sqrt(1 - |x|) * p(|x|), within 2e-5. */
static ir_value arccosine_of_magnitude(const expander *e, ir_value x)
{
    static const double terms[] = {MATH_PI / 2, -0.2143665, 0.0860209, -0.0382236, 0.0100439};
    ir_value magnitude = unary(e, OP_fabs, x);
    ir_value root = unary(e, OP_fsqrt, ir_fsub(e->b, number(e, 1), magnitude));
    return ir_fmul(e->b, root, polynomial(e, magnitude, terms, COUNT_OF(terms)));
}

/* `whole - angle` where `condition` is 1, and `angle` where it is 0. 0 <= angle <= whole. */
static ir_value complement_if(const expander *e, ir_value condition, double whole, ir_value angle)
{
    return unary(e, OP_fabs, ir_fsub(e->b, times(e, condition, whole), angle));
}

static ir_value arcsine(const expander *e, ir_value x)
{
    ir_value angle = ir_fsub(e->b, number(e, MATH_PI / 2), arccosine_of_magnitude(e, x));
    return ir_fmul(e->b, angle, unary(e, OP_fsign, x));
}

static ir_value arccosine(const expander *e, ir_value x)
{
    ir_value is_negative = binary(e, OP_slt, x, number(e, 0));
    return complement_if(e, is_negative, MATH_PI, arccosine_of_magnitude(e, x));
}

/* For |x| <= 1, within 2e-5: Abramowitz and Stegun, 4.4.47. */
static ir_value small_arctangent(const expander *e, ir_value x)
{
    static const double terms[] = {0.9998660, -0.3302995, 0.1801410, -0.0851330, 0.0208351};
    return odd_polynomial(e, x, terms, COUNT_OF(terms));
}

static ir_value arctangent(const expander *e, ir_value x)
{
    ir_value magnitude = unary(e, OP_fabs, x);
    ir_value inverse = unary(e, OP_frcp, binary(e, OP_fmax, magnitude, number(e, 1)));
    ir_value ratio = binary(e, OP_fmin, magnitude, inverse);
    ir_value is_steep = binary(e, OP_slt, number(e, 1), magnitude);
    ir_value angle = complement_if(e, is_steep, MATH_PI / 2, small_arctangent(e, ratio));
    return ir_fmul(e->b, angle, unary(e, OP_fsign, x));
}

static ir_value arctangent_of_ratio(const expander *e, ir_value y, ir_value x)
{
    ir_value rise = unary(e, OP_fabs, y);
    ir_value run = unary(e, OP_fabs, x);

    /* Dividing twice by the root avoids a reciprocal, which would underflow for a large divisor. */
    ir_value root = unary(e, OP_frsq, binary(e, OP_fmax, rise, run));
    ir_value ratio = ir_fmul(e->b, ir_fmul(e->b, binary(e, OP_fmin, rise, run), root), root);

    ir_value angle = small_arctangent(e, ratio);
    angle = complement_if(e, binary(e, OP_slt, run, rise), MATH_PI / 2, angle);
    angle = complement_if(e, binary(e, OP_slt, x, number(e, 0)), MATH_PI, angle);
    ir_value sign = plus(e, times(e, binary(e, OP_sge, y, number(e, 0)), 2), -1);
    return ir_fmul(e->b, angle, sign);
}

/* Rounds halves up, then steps back from those that lie just above an even number. */
static ir_value round_to_even(const expander *e, ir_value x)
{
    ir_value below = unary(e, OP_ffloor, x);
    ir_value rounds_up = binary(e, OP_sge, ir_fsub(e->b, x, below), number(e, 0.5));
    ir_value in_pair = unary(e, OP_ffract, times(e, x, 0.5));
    ir_value steps_back = binary(e, OP_seq, in_pair, number(e, 0.25));
    return ir_fadd(e->b, below, ir_fsub(e->b, rounds_up, steps_back));
}

/* Operands are built one statement at a time, since C leaves the order of arguments open. */
static ir_value expand(const expander *e, ir_op op, const ir_value *sources)
{
    ir_builder *b = e->b;
    ir_value x = sources[0];
    ir_value y = sources[1];
    ir_value part;
    switch (op) {
    case OP_fdiv:
        return ir_fmul(b, x, unary(e, OP_frcp, y));
    case OP_fmod:
        return ir_fsub(b, x, ir_fmul(b, y, unary(e, OP_ffloor, binary(e, OP_fdiv, x, y))));
    case OP_fpow:
        return unary(e, OP_fexp2, ir_fmul(b, unary(e, OP_flog2, x), y));
    case OP_flrp:
        part = ir_fmul(b, x, ir_fsub(b, number(e, 1), sources[2]));
        return ir_fadd(b, part, ir_fmul(b, y, sources[2]));
    case OP_ffma:
        return ir_fadd(b, ir_fmul(b, x, y), sources[2]);
    case OP_fdot:
        return ir_reduce_lanes(b, OP_fadd, ir_fmul(b, x, y));
    case OP_fsat:
        part = binary(e, OP_fmax, x, number(e, 0));
        return binary(e, OP_fmin, part, number(e, 1));
    case OP_fsign:
        part = binary(e, OP_slt, number(e, 0), x);
        return ir_fsub(b, part, binary(e, OP_slt, x, number(e, 0)));
    case OP_ffract:
        return ir_fsub(b, x, unary(e, OP_ffloor, x));
    case OP_ftrunc:
        part = unary(e, OP_ffloor, unary(e, OP_fabs, x));
        return ir_fmul(b, part, unary(e, OP_fsign, x));
    case OP_fceil:
        return unary(e, OP_fneg, unary(e, OP_ffloor, unary(e, OP_fneg, x)));
    case OP_fround:
        return round_to_even(e, x);
    case OP_fsqrt:
        /* Not x * rsq(x), which is NaN at 0. */
        return unary(e, OP_frcp, unary(e, OP_frsq, x));
    case OP_fasin:
        return arcsine(e, x);
    case OP_facos:
        return arccosine(e, x);
    case OP_fatan:
        return arctangent(e, x);
    case OP_fatan2:
        return arctangent_of_ratio(e, x, y);
    default:
        assert(op == OP_fsin || op == OP_fcos);
        return sine_or_cosine(e, op, x);
    }
}

static bool rewrite(ir_builder *b, ir_instr *instr, void *data)
{
    expander *e = data;
    e->b = b;
    e->kind = (ir_kind)instr->kind;

    /* Work on a repeated lane, such as the divisor of a vector, is done once. */
    ir_value sources[IR_MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < instr->source_count; i++) {
        ir_value source = instr->sources[i];
        bool repeats = instr->op != OP_fdot && ir_is_splat(source);
        sources[i] = repeats ? ir_lane(source, 0) : source;
    }
    ir_value result = expand(e, (ir_op)instr->op, sources);
    return ir_rewrite_to(b, instr, result.lanes == 1 ? ir_splat(result, instr->lanes) : result);
}

bool expand_arithmetic(ir_shader *shader, pass_args args)
{
    uint8_t ops[COUNT_OF(expansions)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(expansions); i++) {
        if (args.mask & expansions[i].bit)
            ops[count++] = expansions[i].op;
    }
    return ir_rewrite_ops(shader, ops, count, rewrite, &(expander){.mask = args.mask});
}
