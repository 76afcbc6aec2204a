#include "ir/formula.h"

static bool is_allowed(ir_op op)
{
    if (op == OP_iabs || op == OP_isign || op == OP_imul_high || op == OP_umul_high)
        return false;
    return (op >= OP_ineg && op <= OP_ushr) || op == OP_select || op == OP_f2f || op == OP_i2i ||
           op == OP_u2u || op == OP_b2i;
}

/* Whether a kind may stand for a letter of the operation's signature. */
static bool fits(char letter, ir_kind kind)
{
    if (letter == 'a')
        return true;
    if (kind == IR_B1)
        return strchr("bcl", letter) != NULL;
    return strchr(ir_kind_is_float(kind) ? "fg" : "ijl", letter) != NULL;
}

bool ir_complete_formula(ir_formula *formula)
{
    const ir_op_info *info = &ir_ops[formula->op];
    ir_kind kind = ir_formula_kind(formula);
    if (!is_allowed(formula->op) || !fits(info->signature[0], kind))
        return false;

    ir_kind kinds[IR_MAX_OPERANDS] = {0};
    uint64_t bits[IR_MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < IR_FORMULA_OPERANDS; i++) {
        const ir_formula *operand = formula->operands[i];
        if ((i < info->arity) != (operand != NULL))
            return false;
        if (!operand)
            continue;
        kinds[i] = ir_formula_kind(operand);
        bits[i] = operand->bits;
        char letter = ir_source_letter(formula->op, i);
        if (!fits(letter, kinds[i]) || (letter == info->signature[0] && kinds[i] != kind) ||
            (letter == ir_source_letter(formula->op, 0) && kinds[i] != kinds[0]))
            return false;
    }
    formula->bits = ir_evaluate(formula->op, kind, kinds, bits);
    return true;
}

static bool take_load(ir_formula *formula, const ir_instr *ref)
{
    const ir_variable *variable = ref->ref.variable;
    if (ref->op != OP_variable || variable->mode != IR_MODE_SPECIALIZATION ||
        !variable->initializer || variable->type->scalars != 1)
        return false;
    formula->base = variable->type->base;
    formula->constant_id = variable->qualifiers.layouts[IR_LAYOUT_CONSTANT_ID];
    formula->bits = variable->initializer[0];
    return true;
}

static const ir_formula *formula_of(arena *memory, ir_value scalar, uint32_t *budget)
{
    scalar = ir_lane_origin(scalar, 0);
    const ir_instr *def = scalar.def;
    if (*budget == 0)
        return NULL;
    --*budget;

    ir_formula formula = {.op = (ir_op)def->op, .base = ir_kind_type((ir_kind)def->kind, 1)->base};
    if (def->op == OP_constant) {
        formula.bits = ir_constant_bits(scalar, 0);
    } else if (def->op == OP_load) {
        if (!take_load(&formula, def->sources[0].def))
            return NULL;
    } else {
        for (uint32_t i = 0; is_allowed(formula.op) && i < def->source_count; i++)
            formula.operands[i] =
                formula_of(memory, ir_lane(def->sources[i], ir_def_lane(scalar, 0)), budget);
        if (!ir_complete_formula(&formula))
            return NULL;
    }
    return arena_copy(memory, &formula, sizeof formula);
}

const ir_formula *ir_formula_of(arena *memory, ir_value scalar)
{
    return formula_of(memory, scalar, &(uint32_t){IR_MAX_FORMULA_TERMS});
}

static ir_variable *find_constant(ir_shader *shader, const ir_formula *leaf)
{
    const ir_type *type = ir_scalar_type(leaf->base);
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        ir_variable *variable = shader->variables.items[i];
        if (variable->mode == IR_MODE_SPECIALIZATION && variable->type == type &&
            variable->qualifiers.layouts[IR_LAYOUT_CONSTANT_ID] == leaf->constant_id)
            return variable;
    }

    ir_variable *variable = ir_add_variable(shader, IR_MODE_SPECIALIZATION, type, "constant");
    variable->initializer = &leaf->bits;
    ir_set_layout(&variable->qualifiers, IR_LAYOUT_CONSTANT_ID, leaf->constant_id);
    return variable;
}

ir_value ir_build_formula(ir_builder *b, const ir_formula *formula)
{
    if (formula->op == OP_constant)
        return ir_constant(b->shader, ir_formula_kind(formula), 1, &formula->bits);
    if (formula->op == OP_load)
        return ir_load(b, ir_variable_ref(find_constant(b->shader, formula)));

    ir_value operands[IR_FORMULA_OPERANDS];
    for (unsigned i = 0; i < ir_ops[formula->op].arity; i++)
        operands[i] = ir_build_formula(b, formula->operands[i]);
    return ir_arithmetic(b, formula->op, ir_formula_kind(formula), operands);
}
