/* Instructions in a function, and the operands that they need. Declared in writer.h. */
#include "target/spirv/writer.h"

void spv_open_scope(spv_writer *w)
{
    VEC_PUSH(w->m->memory, &w->scopes, (spv_scope){w->scope, true});
    w->scope = w->scopes.count - 1;
}

void spv_close_scope(spv_writer *w)
{
    w->scopes.items[w->scope].is_open = false;
    w->scope = w->scopes.items[w->scope].outer;
}

static inline spv_id compute(spv_writer *w, SpvOp op, const uint32_t *operands, size_t count)
{
    spv_id result;
    uint32_t *words = spv_begin_result(w, op, operands[0], count - 1, &result);
    for (size_t i = 1; i < count; i++)
        words[i - 1] = operands[i];
    return result;
}

spv_id spv_compute(spv_writer *w, SpvOp op, const uint32_t *operands, size_t count)
{
    return compute(w, op, operands, count);
}

spv_id spv_pure(spv_writer *w, SpvOp op, const uint32_t *operands, size_t count)
{
    spv_memo_value *known = spv_recall(w->m, op, operands, count);
    if (known->word == 0 || !w->scopes.items[known->scope].is_open)
        *known = (spv_memo_value){compute(w, op, operands, count), w->scope};
    return known->word;
}

spv_lanes spv_lanes_of(ir_value value)
{
    spv_lanes lanes = {.count = value.lanes};
    for (unsigned i = 0; i < value.lanes; i++)
        lanes.scalars[i] = ir_lane_origin(value, i);
    return lanes;
}

static bool is_literal(ir_value scalar)
{
    return scalar.def->id == 0;
}

static ir_base natural_base_of_lanes(const spv_writer *w, const spv_lanes *lanes)
{
    for (unsigned i = 0; i < lanes->count; i++) {
        if (!is_literal(lanes->scalars[i]))
            return w->values[lanes->scalars[i].def->id].base;
    }
    return IR_VOID;
}

ir_base spv_natural_base(const spv_writer *w, ir_value value)
{
    if (value.def->op != OP_vec)
        return is_literal(value) ? IR_VOID : w->values[value.def->id].base;
    spv_lanes lanes = spv_lanes_of(value);
    return natural_base_of_lanes(w, &lanes);
}

static inline spv_id whole_result(spv_writer *w, const ir_instr *def, ir_base base)
{
    spv_value made = w->values[def->id];
    if (made.base == base)
        return made.id;
    return spv_pure(w, SpvOpBitcast, SPV_LIST(spv_vector_type(w, base, def->lanes), made.id));
}

/* An undefined lane beside constants is zero. */
static spv_id literal_vector(spv_writer *w, const ir_value *scalars, unsigned count, ir_base base)
{
    uint64_t bits[IR_MAX_LANES] = {0};
    bool is_defined = false;
    w->computed_kinds |= BIT(ir_base_kind(base));
    for (unsigned i = 0; i < count; i++) {
        if (ir_is_constant(scalars[i])) {
            bits[i] = ir_constant_bits(scalars[i], 0);
            is_defined = true;
        }
    }
    return is_defined ? spv_vector_constant(w, base, count, bits)
                      : spv_constant(w->m, SpvOpUndef, SPV_LIST(spv_vector_type(w, base, count)));
}

static spv_id literal_operand(spv_writer *w, ir_value literal, ir_base base)
{
    uint64_t hash = hash_word(0, pointer_key(literal.def) + literal.lanes + literal.swizzle) >> 32;
    spv_recent_constant *recent = &w->recent_constants[hash % COUNT_OF(w->recent_constants)];
    if (!ir_same_value(recent->constant, literal) || recent->value.base != base) {
        spv_lanes lanes = spv_lanes_of(literal);
        *recent = (spv_recent_constant){
            literal, {literal_vector(w, lanes.scalars, lanes.count, base), base}};
    }
    return recent->value.id;
}

static inline spv_id extract(spv_writer *w, ir_value scalar, ir_base base)
{
    if (is_literal(scalar))
        return literal_operand(w, scalar, base);
    spv_id whole = whole_result(w, scalar.def, base);
    if (scalar.def->lanes == 1)
        return whole;
    return spv_pure(w, SpvOpCompositeExtract,
                    SPV_LIST(spv_vector_type(w, base, 1), whole, ir_def_lane(scalar, 0)));
}

/* 0 unless the lanes are undefined or come from two vectors at most. */
static spv_id shuffle(spv_writer *w, const ir_value *scalars, unsigned count, ir_base base)
{
    const ir_instr *defs[2] = {0};
    uint32_t operands[3 + IR_MAX_LANES] = {0};
    bool is_in_order = true;
    for (unsigned i = 0; i < count; i++) {
        const ir_instr *def = scalars[i].def;
        if (def->op == OP_undef)
            continue;
        unsigned side = defs[0] && defs[0] != def;
        if (def->op == OP_constant || def->lanes == 1 || (defs[side] && defs[side] != def))
            return 0;
        defs[side] = def;
        operands[3 + i] = ir_def_lane(scalars[i], 0) + side * defs[0]->lanes;
        is_in_order &= operands[3 + i] == i;
    }
    if (!defs[0])
        return 0;

    operands[1] = whole_result(w, defs[0], base);
    if (is_in_order && defs[0]->lanes == count)
        return operands[1];
    operands[2] = defs[1] ? whole_result(w, defs[1], base) : operands[1];
    operands[0] = spv_vector_type(w, base, count);
    return spv_pure(w, SpvOpVectorShuffle, operands, 3 + count);
}

spv_id spv_gather(spv_writer *w, const spv_lanes *lanes, ir_base base)
{
    const ir_value *scalars = lanes->scalars;
    if (natural_base_of_lanes(w, lanes) == IR_VOID)
        return literal_vector(w, scalars, lanes->count, base);
    if (lanes->count == 1)
        return extract(w, scalars[0], base);
    spv_id shuffled = shuffle(w, scalars, lanes->count, base);
    if (shuffled != 0)
        return shuffled;

    uint32_t operands[1 + IR_MAX_LANES] = {spv_vector_type(w, base, lanes->count)};
    size_t count = 1;
    for (unsigned first = 0, run = 1; first < lanes->count; first += run) {
        const ir_instr *def = scalars[first].def;
        run = 1;
        while (def->id != 0 && def->lanes > 1 && first + run < lanes->count &&
               scalars[first + run].def == def)
            run++;
        operands[count++] =
            run > 1 ? shuffle(w, scalars + first, run, base) : extract(w, scalars[first], base);
    }
    return spv_pure(w, SpvOpCompositeConstruct, operands, count);
}

/* Several lanes of one vector. */
static spv_id swizzle(spv_writer *w, ir_value value, ir_base base)
{
    spv_id whole = whole_result(w, value.def, base);
    if (ir_same_value(value, ir_result(value.def)))
        return whole;
    uint32_t operands[3 + IR_MAX_LANES] = {spv_vector_type(w, base, value.lanes), whole, whole};
    for (unsigned lane = 0; lane < IR_MAX_LANES; lane++)
        operands[3 + lane] = ir_def_lane(value, lane);
    return spv_pure(w, SpvOpVectorShuffle, operands, 3U + value.lanes);
}

spv_id spv_build_operand(spv_writer *w, ir_value value, ir_base base)
{
    if (value.def->op != OP_vec) {
        if (is_literal(value))
            return literal_operand(w, value, base);
        if (value.lanes == 1)
            return extract(w, value, base);
        if (value.def->lanes > 1)
            return swizzle(w, value, base);
    }
    spv_lanes lanes = spv_lanes_of(value);
    return spv_gather(w, &lanes, base);
}

spv_value spv_any_operand(spv_writer *w, ir_value value)
{
    /* A constant is signed wherever it may be, so that it is declared only once. */
    ir_kind kind = ir_kind_of(value);
    ir_base base = ir_kind_is_integer(kind) ? spv_natural_base(w, value) : IR_VOID;
    if (base == IR_VOID)
        base = spv_signed_base(kind);
    return (spv_value){spv_operand(w, value, base), base};
}

ir_base spv_phi_base(const spv_writer *w, const ir_instr *phi)
{
    const ir_join *join = phi->phi.join;
    for (uint32_t i = 0; ir_kind_is_integer(phi->kind) && i < join->edges.count; i++) {
        ir_value first = spv_lanes_of(ir_edge_value(join->edges.items[i], phi)).scalars[0];
        if (!is_literal(first) && w->values[first.def->id].id != 0)
            return w->values[first.def->id].base;
    }
    return spv_signed_base(phi->kind);
}
