/* The IR has few operations and SPIR-V has many, so one of SPIR-V's often stands for a small tree
 * of the IR's: a subtraction, a clamp, a matrix product. Declared in writer.h. */
#include "target/spirv/writer.h"

/* The instruction of that opcode that gives all of the lanes, or null. */
static const ir_instr *made_by(const spv_lanes *lanes, ir_op op)
{
    const ir_instr *def = lanes->scalars[0].def;
    for (unsigned i = 1; i < lanes->count; i++) {
        if (lanes->scalars[i].def != def)
            return NULL;
    }
    return def->op == op ? def : NULL;
}

/* For lanes that one LANEWISE instruction gives: those of its source that they come from. */
static spv_lanes source_lanes(const spv_lanes *lanes, unsigned source)
{
    spv_lanes result = {.count = lanes->count};
    for (unsigned i = 0; i < lanes->count; i++) {
        ir_value scalar = lanes->scalars[i];
        ir_value from = ir_lane(scalar.def->sources[source], ir_def_lane(scalar, 0));
        result.scalars[i] = spv_lanes_of(from).scalars[0];
    }
    return result;
}

static bool are_same(const spv_lanes *a, const spv_lanes *b)
{
    bool is_same = a->count == b->count;
    for (unsigned i = 0; is_same && i < a->count; i++)
        is_same = ir_same_value(a->scalars[i], b->scalars[i]);
    return is_same;
}

static bool is_splat(const spv_lanes *lanes)
{
    for (unsigned i = 1; i < lanes->count; i++) {
        if (!ir_same_value(lanes->scalars[i], lanes->scalars[0]))
            return false;
    }
    return true;
}

static spv_lanes one_lane(ir_value scalar)
{
    return (spv_lanes){1, {scalar}};
}

static spv_lanes float_lanes(ir_shader *shader, const ir_instr *like, double value)
{
    uint64_t bits = ir_encode_float(like->kind, value);
    return spv_lanes_of(ir_splat(ir_constant(shader, like->kind, 1, &bits), like->lanes));
}

static spv_form core_form(SpvOp op, spv_lanes a, spv_lanes b)
{
    return (spv_form){(uint16_t)op, false, SPV_ANY_SIGN, b.count > 0 ? 2 : 1, {a, b}};
}

static spv_form glsl_form(enum GLSLstd450 op, unsigned count, const spv_lanes *operands)
{
    spv_form form = {(uint16_t)op, true, SPV_ANY_SIGN, count, {{0}}};
    memcpy(form.operands, operands, count * sizeof *operands);
    return form;
}

/* ---- Matrices ---- */

typedef struct product {
    const ir_instr *matrix; /* a reference */
    spv_lanes vector;
    unsigned seen_columns;
} product;

/* Whether the lanes are a whole column, not yet seen, of the product's matrix. */
static bool take_column(product *p, const spv_lanes *lanes, ir_value factor)
{
    const ir_instr *load = made_by(lanes, OP_load);
    const ir_instr *column = load ? load->sources[0].def : NULL;
    if (!load || !ir_is_pure(load) || column->op != OP_deref || !ir_is_constant(column->sources[1]))
        return false;

    const ir_instr *matrix = column->sources[0].def;
    uint64_t index = ir_constant_bits(column->sources[1], 0);
    spv_lanes whole = spv_lanes_of(ir_result(lanes->scalars[0].def));
    if (!ir_type_is_matrix(matrix->ref.type) || (p->matrix && p->matrix != matrix) ||
        !are_same(lanes, &whole) || index >= matrix->ref.type->columns ||
        (p->seen_columns & BIT(index)))
        return false;

    p->matrix = matrix;
    p->seen_columns |= BIT(index);
    p->vector.count = matrix->ref.type->columns;
    p->vector.scalars[index] = factor;
    return true;
}

static bool take_terms(product *p, const spv_lanes *sum, ir_value one, unsigned depth)
{
    if (!made_by(sum, OP_fadd) && !made_by(sum, OP_fmul))
        return take_column(p, sum, one);

    spv_lanes left = source_lanes(sum, 0);
    spv_lanes right = source_lanes(sum, 1);
    if (made_by(sum, OP_fadd))
        return depth > 0 && take_terms(p, &left, one, depth - 1) &&
               take_terms(p, &right, one, depth - 1);
    return (is_splat(&right) && take_column(p, &left, right.scalars[0])) ||
           (is_splat(&left) && take_column(p, &right, left.scalars[0]));
}

static bool is_complete(const product *p)
{
    return p->matrix && p->seen_columns == ir_lane_mask(p->vector.count);
}

/* ---- Forms ---- */

/* An exact sum keeps its order, which OpMatrixTimesVector does not promise. */
static void fuse_sum(ir_shader *shader, const ir_instr *instr, spv_form *form)
{
    const spv_lanes *terms = form->operands;
    if (instr->lanes > 1 && !(instr->flags & IR_EXACT)) {
        product p = {0};
        ir_value one = float_lanes(shader, instr, 1).scalars[0];
        if (take_terms(&p, &terms[0], one, IR_MAX_LANES - 2) &&
            take_terms(&p, &terms[1], one, IR_MAX_LANES - 2) && is_complete(&p)) {
            ir_value matrix = {(ir_instr *)p.matrix, 1, 0};
            *form = core_form(SpvOpMatrixTimesVector, one_lane(matrix), p.vector);
            return;
        }
    }
    for (unsigned i = 2; i-- > 0;) {
        if (made_by(&terms[i], OP_fneg)) {
            *form = core_form(SpvOpFSub, terms[1 - i], source_lanes(&terms[i], 0));
            return;
        }
    }
}

/* The vector whose dot product with itself a scalar is; no lanes if there is none. */
static spv_lanes squared_vector(const spv_lanes *scalar)
{
    const ir_instr *dot = made_by(scalar, OP_fdot);
    if (!dot || !ir_same_value(dot->sources[0], dot->sources[1]) || (dot->flags & IR_EXACT))
        return (spv_lanes){0};
    return spv_lanes_of(dot->sources[0]);
}

static void fuse_product(const ir_instr *instr, spv_form *form)
{
    for (unsigned i = 2; instr->lanes > 1 && i-- > 0;) {
        spv_lanes vector = form->operands[1 - i];
        spv_lanes scale = one_lane(form->operands[i].scalars[0]);
        if (!is_splat(&form->operands[i]))
            continue;

        spv_lanes square = made_by(&scale, OP_frsq) ? source_lanes(&scale, 0) : scale;
        spv_lanes normalized = squared_vector(&square);
        if (made_by(&scale, OP_frsq) && are_same(&normalized, &vector))
            *form = glsl_form(GLSLstd450Normalize, 1, &vector);
        else
            *form = core_form(SpvOpVectorTimesScalar, vector, scale);
        return;
    }
}

static bool is_at_most(const spv_lanes *low, const spv_lanes *high, ir_op minimum)
{
    for (unsigned i = 0; i < low->count; i++) {
        if (!ir_is_constant(low->scalars[i]) || !ir_is_constant(high->scalars[i]))
            return false;
        ir_kind kind = ir_kind_of(low->scalars[i]);
        ir_kind kinds[IR_MAX_OPERANDS] = {kind, kind};
        uint64_t bounds[IR_MAX_OPERANDS] = {ir_constant_bits(low->scalars[i], 0),
                                            ir_constant_bits(high->scalars[i], 0)};
        if (ir_evaluate(minimum, kind, kinds, bounds) != bounds[0])
            return false;
    }
    return true;
}

/* A clamp is undefined if its bounds cross, so they must be constants. */
static void fuse_clamp(const ir_instr *instr, ir_op maximum, enum GLSLstd450 clamp, spv_form *form)
{
    if (!made_by(&form->operands[0], maximum))
        return;
    spv_lanes operands[] = {source_lanes(&form->operands[0], 0),
                            source_lanes(&form->operands[0], 1), form->operands[1]};
    if (is_at_most(&operands[1], &operands[2], instr->op))
        *form = glsl_form(clamp, 3, operands);
}

static bool take_lanes(const spv_lanes *scalar, ir_op op, spv_lanes *taken, unsigned depth)
{
    if (depth > 0 && made_by(scalar, op) && scalar->scalars[0].def->lanes == 1) {
        spv_lanes left = source_lanes(scalar, 0);
        spv_lanes right = source_lanes(scalar, 1);
        return take_lanes(&left, op, taken, depth - 1) && take_lanes(&right, op, taken, depth - 1);
    }
    if (taken->count == IR_MAX_LANES)
        return false;
    taken->scalars[taken->count++] = scalar->scalars[0];
    return scalar->scalars[0].def == taken->scalars[0].def;
}

static void fuse_vote(const ir_instr *instr, spv_form *form)
{
    spv_lanes taken = {0};
    if (instr->kind == IR_B1 && instr->lanes == 1 &&
        take_lanes(&form->operands[0], instr->op, &taken, IR_MAX_LANES - 2) &&
        take_lanes(&form->operands[1], instr->op, &taken, IR_MAX_LANES - 2))
        *form = core_form(instr->op == OP_ior ? SpvOpAny : SpvOpAll, taken, (spv_lanes){0});
}

spv_form spv_choose_form(ir_shader *shader, const ir_instr *instr)
{
    spv_form form = spv_plain_form(instr);
    switch (instr->op) {
    case OP_fadd:
        fuse_sum(shader, instr, &form);
        break;
    case OP_fmul:
        fuse_product(instr, &form);
        break;
    case OP_fsqrt: {
        spv_lanes vector = squared_vector(&form.operands[0]);
        if (vector.count > 0 && instr->lanes == 1)
            form = glsl_form(GLSLstd450Length, 1, &vector);
        break;
    }
    case OP_fsat: {
        spv_lanes operands[] = {form.operands[0], float_lanes(shader, instr, 0),
                                float_lanes(shader, instr, 1)};
        form = glsl_form(GLSLstd450FClamp, 3, operands);
        break;
    }
    case OP_fmin:
        fuse_clamp(instr, OP_fmax, GLSLstd450FClamp, &form);
        break;
    case OP_imin:
        fuse_clamp(instr, OP_imax, GLSLstd450SClamp, &form);
        break;
    case OP_iand:
    case OP_ior:
        fuse_vote(instr, &form);
        break;
    default:
        break;
    }
    return form;
}
