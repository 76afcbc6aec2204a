#include "ir/builder.h"

ir_builder ir_build_before(ir_function *function, ir_instr *instr)
{
    return (ir_builder){function->shader, function, instr, instr->loc, 0, true};
}

ir_builder ir_build_at_end(ir_function *function)
{
    ir_builder b = ir_build_before(function, &function->end);
    b.loc = function->loc;
    return b;
}

ir_instr *ir_emit(ir_builder *b, ir_op op, ir_kind kind, unsigned lanes, const ir_value *sources,
                  uint32_t source_count)
{
    ir_instr *instr = ir_new_instr(b->function, op, source_count);
    instr->kind = (uint8_t)kind;
    instr->lanes = (uint8_t)lanes;
    instr->loc = b->loc;
    instr->flags = b->flags;
    for (uint32_t i = 0; i < source_count; i++)
        instr->sources[i] = sources[i];
    ir_insert_before(b->cursor, instr);
    return instr;
}

static ir_instr *emit_effect(ir_builder *b, ir_op op, const ir_value *sources, uint32_t count)
{
    return ir_emit(b, op, IR_NO_VALUE, 0, sources, count);
}

ir_value ir_float(ir_builder *b, ir_kind kind, double value)
{
    uint64_t bits = ir_encode_float(kind, value);
    return ir_constant(b->shader, kind, 1, &bits);
}

ir_value ir_integer(ir_builder *b, ir_kind kind, int64_t value)
{
    uint64_t bits = (uint64_t)value & low_bits(ir_kind_bits(kind));
    return ir_constant(b->shader, kind, 1, &bits);
}

ir_value ir_bool(ir_builder *b, bool value)
{
    return ir_integer(b, IR_B1, value);
}

ir_value ir_fold(ir_shader *shader, ir_op op, ir_kind kind, unsigned lanes, const ir_value *sources,
                 uint32_t source_count)
{
    for (uint32_t i = 0; i < source_count; i++) {
        if (!ir_is_constant(sources[i]))
            return IR_NONE;
    }

    ir_kind kinds[IR_MAX_OPERANDS] = {0};
    uint64_t by_source[IR_MAX_OPERANDS][IR_MAX_LANES] = {0};
    for (uint32_t i = 0; i < source_count; i++) {
        kinds[i] = ir_kind_of(sources[i]);
        for (unsigned lane = 0; lane < sources[i].lanes; lane++)
            by_source[i][lane] = ir_constant_bits(sources[i], lane);
    }

    uint64_t result[IR_MAX_LANES];
    for (unsigned lane = 0; lane < lanes; lane++) {
        if (op == OP_vec) {
            result[lane] = by_source[lane][0];
        } else if (op == OP_fdot) {
            result[lane] = ir_evaluate_dot(kind, sources[0].lanes, by_source[0], by_source[1]);
        } else {
            uint64_t operands[] = {by_source[0][lane], by_source[1][lane], by_source[2][lane],
                                   by_source[3][lane]};
            result[lane] = ir_evaluate(op, kind, kinds, operands);
        }
    }
    return ir_constant(shader, kind, lanes, result);
}

static ir_value emit_or_fold(ir_builder *b, ir_op op, ir_kind kind, unsigned lanes,
                             const ir_value *sources, uint32_t count)
{
    if (b->folds && ir_is_constant(sources[0])) {
        ir_value folded = ir_fold(b->shader, op, kind, lanes, sources, count);
        if (folded.def)
            return folded;
    }
    return ir_result(ir_emit(b, op, kind, lanes, sources, count));
}

static ir_kind result_kind(ir_op op, const ir_value *sources)
{
    char letter = ir_ops[op].signature[0];
    if (letter == 'b')
        return IR_B1;
    if (letter == 'n')
        return IR_I32;

    unsigned source = ir_source_letter(op, 0) == letter ? 0 : 1;
    assert(ir_source_letter(op, source) == letter);
    return ir_kind_of(sources[source]);
}

ir_value ir_arithmetic(ir_builder *b, ir_op op, ir_kind kind, const ir_value *sources)
{
    assert(ir_op_has(op, IR_OP_LANEWISE));
    unsigned count = ir_ops[op].arity;
    unsigned lanes = sources[0].lanes;
    for (unsigned i = 1; i < count; i++)
        lanes = MAX(lanes, sources[i].lanes);

    ir_value widened[IR_MAX_OPERANDS] = {sources[0]};
    for (unsigned i = 0; i < count; i++) {
        assert(sources[i].lanes == lanes || sources[i].lanes == 1);
        widened[i] = sources[i].lanes == lanes ? sources[i] : ir_splat(sources[i], lanes);
    }
    if (kind == IR_NO_VALUE)
        kind = result_kind(op, sources);
    return emit_or_fold(b, op, kind, lanes, widened, count);
}

ir_value ir_dot(ir_builder *b, ir_value x, ir_value y)
{
    assert(x.lanes == y.lanes);
    if (x.lanes == 1)
        return ir_fmul(b, x, y);
    return emit_or_fold(b, OP_fdot, ir_kind_of(x), 1, (ir_value[]){x, y}, 2);
}

ir_value ir_reduce_lanes(ir_builder *b, ir_op op, ir_value x)
{
    ir_value result = ir_lane(x, 0);
    for (unsigned lane = 1; lane < x.lanes; lane++)
        result = ir_binary(b, op, result, ir_lane(x, lane));
    return result;
}

ir_value ir_vec(ir_builder *b, const ir_value *parts, unsigned count)
{
    ir_value scalars[IR_MAX_LANES] = {parts[0]};
    unsigned lanes = 0;
    unsigned swizzle = 0;
    bool is_swizzle = true;
    for (unsigned i = 0; i < count; i++) {
        is_swizzle &= parts[i].def == parts[0].def;
        for (unsigned lane = 0; lane < parts[i].lanes; lane++) {
            assert(lanes < IR_MAX_LANES);
            swizzle |= ir_def_lane(parts[i], lane) << 2 * lanes;
            scalars[lanes++] = ir_lane(parts[i], lane);
        }
    }
    if (is_swizzle)
        return ir_make_value(parts[0].def, lanes, swizzle);
    return emit_or_fold(b, OP_vec, ir_kind_of(parts[0]), lanes, scalars, lanes);
}

ir_value ir_extract_lane(ir_builder *b, ir_value vector, ir_value index)
{
    if (ir_is_constant(index)) {
        uint64_t lane = ir_constant_bits(index, 0);
        return ir_lane(vector, lane < vector.lanes ? (unsigned)lane : 0);
    }
    ir_value result = ir_lane(vector, 0);
    for (unsigned lane = 1; lane < vector.lanes; lane++) {
        ir_value is_chosen = ir_binary(b, OP_ieq, index, ir_integer(b, ir_kind_of(index), lane));
        result = ir_select(b, is_chosen, ir_lane(vector, lane), result);
    }
    return result;
}

ir_value ir_insert_lane(ir_builder *b, ir_value vector, ir_value index, ir_value scalar)
{
    static const uint64_t numbers[IR_MAX_LANES] = {0, 1, 2, 3};
    ir_value positions = ir_constant(b->shader, ir_kind_of(index), vector.lanes, numbers);
    return ir_select(b, ir_binary(b, OP_ieq, index, positions), scalar, vector);
}

ir_value ir_deref(ir_builder *b, ir_value parent, ir_value index)
{
    ir_ref whole = parent.def->ref;
    uint32_t member = whole.type->base == IR_STRUCT ? (uint32_t)ir_constant_bits(index, 0) : 0;
    ir_instr *deref = ir_emit(b, OP_deref, IR_REF, 1, (ir_value[]){parent, index}, 2);
    deref->ref = (ir_ref){ir_part_type(whole.type, member), whole.variable, whole.mode};
    return ir_result(deref);
}

ir_value ir_deref_part(ir_builder *b, ir_value parent, uint32_t index)
{
    return ir_deref(b, parent, ir_integer(b, IR_I32, index));
}

ir_value ir_cast(ir_builder *b, ir_value address, const ir_type *type)
{
    ir_instr *cast = ir_emit(b, OP_cast, IR_REF, 1, &address, 1);
    cast->ref = (ir_ref){.type = type, .mode = IR_MODE_BUFFER};
    return ir_result(cast);
}

ir_value ir_load(ir_builder *b, ir_value ref)
{
    const ir_type *type = ref.def->ref.type;
    assert(ir_type_is_value(type));
    return ir_result(ir_emit(b, OP_load, ir_base_kind(type->base), type->lanes, &ref, 1));
}

void ir_store_masked(ir_builder *b, ir_value ref, ir_value value, unsigned mask)
{
    assert(value.lanes == ref.def->ref.type->lanes);
    emit_effect(b, OP_store, (ir_value[]){ref, value}, 2)->immediate = mask;
}

void ir_store(ir_builder *b, ir_value ref, ir_value value)
{
    ir_store_masked(b, ref, value, ir_lane_mask(value.lanes));
}

void ir_copy(ir_builder *b, ir_value to, ir_value from)
{
    emit_effect(b, OP_copy, (ir_value[]){to, from}, 2);
}

ir_value ir_load_slot(ir_builder *b, ir_op op, ir_kind kind, unsigned lanes, ir_io io,
                      ir_value index)
{
    ir_instr *load = ir_emit(b, op, kind, lanes, &index, index.def ? 1 : 0);
    load->io = io;
    return ir_result(load);
}

void ir_store_slot(ir_builder *b, ir_op op, ir_io io, ir_value value, ir_value index)
{
    emit_effect(b, op, (ir_value[]){value, index}, index.def ? 2 : 1)->io = io;
}

ir_instr *ir_emit_texture(ir_builder *b, ir_op op, ir_kind kind, unsigned lanes, ir_texture texture,
                          const ir_value by_role[IR_ROLE_COUNT])
{
    ir_value sources[IR_ROLE_COUNT];
    uint32_t count = 0;
    texture.roles = 0;
    for (unsigned role = 0; role < IR_ROLE_COUNT; role++) {
        if (by_role[role].def) {
            sources[count++] = by_role[role];
            texture.roles |= (uint16_t)BIT(role);
        }
    }
    ir_instr *instr = ir_emit(b, op, kind, lanes, sources, count);
    instr->texture = texture;
    return instr;
}

void ir_texture_sources(const ir_instr *instr, ir_value by_role[IR_ROLE_COUNT])
{
    for (unsigned role = 0; role < IR_ROLE_COUNT; role++)
        by_role[role] = ir_texture_source(instr, (ir_role)role);
}

static ir_instr *emit_edge(ir_builder *b, ir_op op, ir_construct *construct)
{
    ir_instr *edge = emit_effect(b, op, NULL, 0);
    edge->construct = construct;
    ir_connect_edge(b->function, edge);
    return edge;
}

ir_construct *ir_begin_if(ir_builder *b, ir_value condition)
{
    ir_construct *branch = ARENA_NEW(&b->shader->ctx->memory, ir_construct);
    branch->begin = emit_effect(b, OP_if, &condition, 1);
    branch->begin->construct = branch;
    branch->middle = emit_edge(b, OP_else, branch);
    branch->end = emit_edge(b, OP_end_if, branch);
    b->cursor = branch->middle;
    return branch;
}

ir_construct *ir_begin_loop(ir_builder *b)
{
    ir_construct *loop = ARENA_NEW(&b->shader->ctx->memory, ir_construct);
    loop->begin = emit_edge(b, OP_loop, loop);
    loop->end = emit_edge(b, OP_end_loop, loop);
    b->cursor = loop->end;
    return loop;
}

void ir_enter_else(ir_builder *b, const ir_construct *branch)
{
    b->cursor = branch->end;
}

void ir_leave(ir_builder *b, const ir_construct *construct)
{
    b->cursor = construct->end->next;
}

ir_value ir_if_phi(ir_builder *b, ir_construct *branch, ir_value first, ir_value second)
{
    ir_instr *phi = ir_add_phi(b->function, &branch->exit, ir_kind_of(first), first.lanes);
    phi->loc = b->loc;
    ir_set_edge_value(branch->middle, phi, first);
    ir_set_edge_value(branch->end, phi, second);
    return ir_result(phi);
}

ir_instr *ir_jump(ir_builder *b, ir_op op, ir_construct *loop)
{
    assert(op == OP_break || op == OP_continue);
    return emit_edge(b, op, loop);
}

void ir_return(ir_builder *b)
{
    emit_effect(b, OP_return, NULL, 0);
}

void ir_discard(ir_builder *b, ir_value condition)
{
    emit_effect(b, OP_discard, &condition, 1);
}

void ir_call(ir_builder *b, ir_function *callee, const ir_value *arguments)
{
    emit_effect(b, OP_call, arguments, callee->parameters.count)->callee = callee;
}
