/* Operations on specialisation constants. Their integers are unsigned throughout, which suits every
 * opcode. Declared in writer.h. */
#include "ir/formula.h"

#include "target/spirv/writer.h"

static spv_id literal(spv_writer *w, ir_kind kind, uint64_t bits)
{
    return spv_vector_constant(w, spv_unsigned_base(kind), 1, &bits);
}

static spv_id operation(spv_writer *w, SpvOp op, ir_kind kind, const spv_id *operands, size_t count)
{
    uint32_t words[2 + IR_FORMULA_OPERANDS] = {spv_vector_type(w, spv_unsigned_base(kind), 1), op};
    memcpy(words + 2, operands, count * sizeof *operands);
    return spv_constant(w->m, SpvOpSpecConstantOp, words, 2 + count);
}

static spv_id unsigned_formula(spv_writer *w, const ir_formula *formula)
{
    spv_id id = spv_formula(w, formula);
    ir_kind kind = ir_formula_kind(formula);
    if (formula->op != OP_load || !ir_base_is_signed(formula->base))
        return id;
    return operation(w, SpvOpIAdd, kind, SPV_LIST(id, literal(w, kind, 0)));
}

/* OpUConvert is not for constants before SPIR-V 1.4. */
static spv_id zero_extend(spv_writer *w, spv_id x, ir_kind from, ir_kind to)
{
    spv_id converted = operation(w, SpvOpSConvert, to, &x, 1);
    spv_id mask = literal(w, to, low_bits(ir_kind_bits(MIN(from, to))));
    return operation(w, SpvOpBitwiseAnd, to, SPV_LIST(converted, mask));
}

static spv_id least_or_greatest(spv_writer *w, ir_op op, ir_kind kind, const spv_id *x)
{
    SpvOp comparison = op == OP_imin || op == OP_imax ? SpvOpSLessThan : SpvOpULessThan;
    spv_id is_less = operation(w, comparison, IR_B1, x, 2);
    bool is_max = op == OP_imax || op == OP_umax;
    return operation(w, SpvOpSelect, kind, SPV_LIST(is_less, x[is_max], x[!is_max]));
}

spv_id spv_formula(spv_writer *w, const ir_formula *formula)
{
    ir_op op = formula->op;
    ir_kind kind = ir_formula_kind(formula);
    if (op == OP_constant)
        return literal(w, kind, formula->bits);
    if (op == OP_load)
        return spv_specialization_constant(w, formula->base, formula->bits, formula->constant_id);

    spv_id x[IR_FORMULA_OPERANDS] = {0};
    for (unsigned i = 0; i < ir_ops[op].arity; i++)
        x[i] = unsigned_formula(w, formula->operands[i]);
    ir_kind from = ir_formula_kind(formula->operands[0]);
    if (op >= OP_imin && op <= OP_umax)
        return least_or_greatest(w, op, kind, x);
    if (op == OP_u2u)
        return zero_extend(w, x[0], from, kind);
    if (op != OP_b2i)
        return operation(w, spv_core_opcode(op, from), kind, x, ir_ops[op].arity);
    x[1] = literal(w, kind, 1);
    x[2] = literal(w, kind, 0);
    return operation(w, SpvOpSelect, kind, x, 3);
}

spv_id spv_constant_operand(spv_writer *w, ir_value value)
{
    uint32_t words[1 + IR_MAX_LANES] = {0};
    const ir_formula *formulas[IR_MAX_LANES];
    for (unsigned lane = 0; lane < value.lanes; lane++) {
        formulas[lane] = ir_formula_of(w->m->memory, ir_lane(value, lane));
        if (!formulas[lane])
            return 0;
    }
    for (unsigned lane = 0; lane < value.lanes; lane++)
        words[1 + lane] = unsigned_formula(w, formulas[lane]);
    if (value.lanes == 1)
        return words[1];
    words[0] = spv_vector_type(w, spv_unsigned_base(ir_kind_of(value)), value.lanes);
    return spv_constant(w->m, SpvOpSpecConstantComposite, words, 1U + value.lanes);
}
