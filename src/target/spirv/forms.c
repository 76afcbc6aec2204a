/* The IR has few operations and SPIR-V has many, so one of SPIR-V's often stands for a small tree
 * of the IR's: a subtraction, a clamp, a matrix product. Declared in writer.h. */
#include "target/spirv/writer.h"

/* Looks through a `vec`, if the lanes that are wanted of it have one definition. */
static inline ir_value unwrap(ir_value value)
{
    if (value.def->op != OP_vec)
        return value;
    spv_lanes lanes = spv_lanes_of(value);
    unsigned swizzle = 0;
    for (unsigned i = 0; i < lanes.count; i++) {
        if (lanes.scalars[i].def != lanes.scalars[0].def)
            return value;
        swizzle |= ir_def_lane(lanes.scalars[i], 0) << 2 * i;
    }
    return ir_make_value(lanes.scalars[0].def, lanes.count, swizzle);
}

static bool is_made_by(ir_value value, ir_op op)
{
    return value.def->op == op;
}

/* For a value that a LANEWISE instruction gives: the lanes of a source that it comes from. */
static ir_value source_of(ir_value value, unsigned source)
{
    return unwrap(ir_swizzle(value.def->sources[source], value.lanes, value.swizzle));
}

static ir_value float_like(const spv_writer *w, const ir_instr *like, double value)
{
    uint64_t bits = ir_encode_float(like->kind, value);
    return ir_splat(ir_constant(w->shader, like->kind, 1, &bits), like->lanes);
}

static const spv_form *keep(spv_writer *w, spv_form form)
{
    spv_form *kept = arena_alloc(w->m->memory, sizeof *kept);
    *kept = form;
    return kept;
}

static const spv_form *core_form(spv_writer *w, SpvOp op, ir_value a, ir_value b)
{
    return keep(w, (spv_form){(uint16_t)op, false, SPV_ANY_SIGN, b.def ? 2 : 1, {a, b}});
}

static const spv_form *glsl_form(spv_writer *w, enum GLSLstd450 op, ir_value x)
{
    return keep(w, (spv_form){(uint16_t)op, true, SPV_ANY_SIGN, 1, {x}});
}

static const spv_form *clamp_form(spv_writer *w, enum GLSLstd450 op, ir_value x, ir_value low,
                                  ir_value high)
{
    return keep(w, (spv_form){(uint16_t)op, true, SPV_ANY_SIGN, 3, {x, low, high}});
}

/* ---- Matrices ---- */

typedef struct product {
    ir_instr *matrix;               /* a reference */
    ir_value factors[IR_MAX_LANES]; /* by column; IR_NONE stands for 1 */
    unsigned seen_columns;
} product;

/* Whether a value is a whole column, not yet seen, of the product's matrix. */
static bool take_column(product *p, ir_value value, ir_value factor)
{
    if (!is_made_by(value, OP_load))
        return false;
    const ir_instr *column = value.def->sources[0].def;
    if (column->op != OP_deref || !ir_is_pure(value.def) || !ir_is_constant(column->sources[1]))
        return false;

    ir_instr *matrix = column->sources[0].def;
    uint64_t index = ir_constant_bits(column->sources[1], 0);
    if (!ir_type_is_matrix(matrix->ref.type) || (p->matrix && p->matrix != matrix) ||
        !ir_same_value(value, ir_result(value.def)) || index >= matrix->ref.type->columns ||
        (p->seen_columns & BIT(index)))
        return false;

    p->matrix = matrix;
    p->seen_columns |= BIT(index);
    p->factors[index] = factor;
    return true;
}

static bool take_terms(product *p, ir_value sum, unsigned depth)
{
    if (!is_made_by(sum, OP_fadd) && !is_made_by(sum, OP_fmul))
        return take_column(p, sum, IR_NONE);

    ir_value left = source_of(sum, 0);
    ir_value right = source_of(sum, 1);
    if (is_made_by(sum, OP_fadd))
        return depth > 0 && take_terms(p, left, depth - 1) && take_terms(p, right, depth - 1);
    return (ir_is_splat(right) && take_column(p, left, ir_lane(right, 0))) ||
           (ir_is_splat(left) && take_column(p, right, ir_lane(left, 0)));
}

static const spv_form *fuse_matrix_product(spv_writer *w, const ir_instr *sum,
                                           const ir_value *terms)
{
    product p = {0};
    if (!take_terms(&p, terms[0], IR_MAX_LANES - 2) ||
        !take_terms(&p, terms[1], IR_MAX_LANES - 2) ||
        p.seen_columns != ir_lane_mask(p.matrix->ref.type->columns))
        return NULL;

    /* A `vec` is built for its use, so this one need not be in the function. */
    uint8_t columns = p.matrix->ref.type->columns;
    for (unsigned i = 0; i < columns; i++)
        p.factors[i] = p.factors[i].def ? p.factors[i] : ir_lane(float_like(w, sum, 1), 0);
    ir_instr *vector = ARENA_NEW(w->m->memory, ir_instr);
    *vector =
        (ir_instr){.op = OP_vec, .kind = sum->kind, .lanes = columns, .source_count = columns};
    vector->sources = arena_copy(w->m->memory, p.factors, sizeof p.factors);
    return core_form(w, SpvOpMatrixTimesVector, ir_result(p.matrix), ir_result(vector));
}

/* ---- Forms ---- */

static const spv_form *fuse_sum(spv_writer *w, const ir_instr *instr)
{
    ir_value terms[] = {unwrap(instr->sources[0]), unwrap(instr->sources[1])};
    for (unsigned i = 2; i-- > 0;) {
        if (is_made_by(terms[i], OP_fneg))
            return core_form(w, SpvOpFSub, terms[1 - i], source_of(terms[i], 0));
    }

    /* An exact sum keeps its order, which OpMatrixTimesVector does not promise. */
    bool may_reorder = instr->lanes > 1 && !(instr->flags & IR_EXACT);
    return may_reorder ? fuse_matrix_product(w, instr, terms) : NULL;
}

/* The vector whose dot product with itself a scalar is, or IR_NONE. */
static ir_value squared_vector(ir_value scalar)
{
    const ir_instr *dot = scalar.def;
    bool is_square = dot->op == OP_fdot && ir_same_value(dot->sources[0], dot->sources[1]);
    return is_square && !(dot->flags & IR_EXACT) ? unwrap(dot->sources[0]) : IR_NONE;
}

static const spv_form *fuse_product(spv_writer *w, const ir_instr *instr)
{
    for (unsigned i = 2; instr->lanes > 1 && i-- > 0;) {
        ir_value repeated = unwrap(instr->sources[i]);
        if (!ir_is_splat(repeated))
            continue;

        ir_value vector = unwrap(instr->sources[1 - i]);
        ir_value scale = ir_lane(repeated, 0);
        if (is_made_by(scale, OP_frsq) &&
            ir_same_value(squared_vector(source_of(scale, 0)), vector))
            return glsl_form(w, GLSLstd450Normalize, vector);
        return core_form(w, SpvOpVectorTimesScalar, vector, scale);
    }
    return NULL;
}

static const spv_form *fuse_length(spv_writer *w, const ir_instr *root)
{
    ir_value vector = root->lanes == 1 ? squared_vector(unwrap(root->sources[0])) : IR_NONE;
    return vector.def ? glsl_form(w, GLSLstd450Length, vector) : NULL;
}

static bool is_at_most(ir_value low, ir_value high, ir_op minimum)
{
    if (!ir_is_constant(low) || !ir_is_constant(high))
        return false;
    ir_kind kinds[IR_MAX_OPERANDS] = {ir_kind_of(low), ir_kind_of(low)};
    for (unsigned i = 0; i < low.lanes; i++) {
        uint64_t bounds[IR_MAX_OPERANDS] = {ir_constant_bits(low, i), ir_constant_bits(high, i)};
        if (ir_evaluate(minimum, kinds[0], kinds, bounds) != bounds[0])
            return false;
    }
    return true;
}

/* A clamp is undefined if its bounds cross, so they must be constants. */
static const spv_form *fuse_clamp(spv_writer *w, const ir_instr *instr, ir_op maximum,
                                  enum GLSLstd450 clamp)
{
    ir_value raised = unwrap(instr->sources[0]);
    ir_value high = unwrap(instr->sources[1]);
    if (!is_made_by(raised, maximum) || !is_at_most(source_of(raised, 1), high, instr->op))
        return NULL;
    return clamp_form(w, clamp, source_of(raised, 0), source_of(raised, 1), high);
}

/* Adds to `taken` the lanes of one definition that a tree of `op` combines. */
static bool take_lanes(ir_value scalar, ir_op op, ir_value *taken, unsigned depth)
{
    if (depth > 0 && is_made_by(scalar, op) && scalar.def->lanes == 1)
        return take_lanes(source_of(scalar, 0), op, taken, depth - 1) &&
               take_lanes(source_of(scalar, 1), op, taken, depth - 1);
    if (taken->lanes == IR_MAX_LANES || (taken->def && taken->def != scalar.def))
        return false;
    *taken = ir_make_value(scalar.def, taken->lanes + 1U,
                           taken->swizzle | ir_def_lane(scalar, 0) << 2 * taken->lanes);
    return true;
}

static const spv_form *fuse_vote(spv_writer *w, const ir_instr *instr)
{
    ir_value taken = IR_NONE;
    if (instr->kind != IR_B1 || instr->lanes > 1 ||
        !take_lanes(unwrap(instr->sources[0]), instr->op, &taken, IR_MAX_LANES - 2) ||
        !take_lanes(unwrap(instr->sources[1]), instr->op, &taken, IR_MAX_LANES - 2))
        return NULL;
    return core_form(w, instr->op == OP_ior ? SpvOpAny : SpvOpAll, taken, IR_NONE);
}

const spv_form *spv_fused_form(spv_writer *w, const ir_instr *instr)
{
    switch (instr->op) {
    case OP_fadd:
        return fuse_sum(w, instr);
    case OP_fmul:
        return fuse_product(w, instr);
    case OP_fsqrt:
        return fuse_length(w, instr);
    case OP_fsat:
        return clamp_form(w, GLSLstd450FClamp, instr->sources[0], float_like(w, instr, 0),
                          float_like(w, instr, 1));
    case OP_fmin:
        return fuse_clamp(w, instr, OP_fmax, GLSLstd450FClamp);
    case OP_imin:
        return fuse_clamp(w, instr, OP_imax, GLSLstd450SClamp);
    case OP_iand:
    case OP_ior:
        return instr->op == OP_ior && instr->kind == IR_I32 ? spv_fuse_halves(w, instr)
                                                            : fuse_vote(w, instr);
    case OP_as_float:
    case OP_f2f:
    case OP_u2u:
        return spv_fuse_halves(w, instr);
    default:
        return NULL;
    }
}
