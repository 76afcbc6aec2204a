/* One forward sweep that folds constants, propagates lanes through vecs, applies algebraic rules,
 * takes known branches and merges equal values. Each instruction sees its sources in their final
 * form, and what a rule builds is swept next, so one run seldom leaves work for another. */
#include "pass/optimize/branch.h"
#include "pass/optimize/rules.h"
#include "pass/optimize/value_table.h"
#include "pass/pass.h"

typedef struct sweep {
    ir_builder builder;
    value_table values;
    uint64_t mask;
    bool changed;
} sweep;

/* One value that has these scalars as its lanes, without an instruction; or IR_NONE. An undefined
 * lane may be anything. */
static ir_value gather(ir_shader *shader, const ir_value *scalars, unsigned count)
{
    ir_value model = scalars[0];
    for (unsigned i = 1; i < count && model.def->op == OP_undef; i++)
        model = scalars[i];

    uint64_t bits[IR_MAX_LANES];
    unsigned swizzle = 0;
    for (unsigned i = 0; i < count; i++) {
        ir_value scalar = scalars[i].def->op == OP_undef ? model : scalars[i];
        if (ir_is_constant(scalar) && ir_is_constant(model))
            bits[i] = ir_constant_bits(scalar, 0);
        else if (scalar.def == model.def)
            swizzle |= ir_def_lane(scalar, 0) << 2 * i;
        else
            return IR_NONE;
    }
    if (ir_is_constant(model))
        return ir_constant(shader, ir_kind_of(model), count, bits);
    return ir_make_value(model.def, count, swizzle);
}

/* The plainest way to name a value. Constants too have one, so that equal ones compare equal. */
static ir_value propagate(ir_shader *shader, ir_value value)
{
    bool is_whole_constant = ir_is_constant(value) &&
                             (value.def->lanes == 1 || ir_same_value(value, ir_result(value.def)));
    if (is_whole_constant || (value.def->op != OP_vec && !ir_is_constant(value)))
        return value;

    ir_value scalars[IR_MAX_LANES] = {value};
    for (unsigned i = 0; i < value.lanes; i++)
        scalars[i] =
            ir_is_constant(value) ? ir_lane(value, i) : value.def->sources[ir_def_lane(value, i)];
    ir_value gathered = gather(shader, scalars, value.lanes);
    return gathered.def ? gathered : value;
}

static void simplify_sources(sweep *state, ir_instr *instr)
{
    for (uint32_t i = 0; i < instr->source_count; i++) {
        ir_op op = instr->sources[i].def->op;
        if (op != OP_alias && op != OP_vec && op != OP_constant)
            continue;
        ir_value resolved = ir_resolve(instr->sources[i]);
        instr->sources[i] = propagate(state->builder.shader, resolved);
        state->changed |= instr->sources[i].def != resolved.def;
    }
}

/* Arithmetic that gives each lane the same result is done once. */
static ir_value compute_once(ir_builder *b, const ir_instr *instr)
{
    ir_value scalars[IR_MAX_OPERANDS];
    for (uint32_t i = 0; i < instr->source_count; i++) {
        if (!ir_is_splat(instr->sources[i]))
            return IR_NONE;
        scalars[i] = ir_lane(instr->sources[i], 0);
    }
    return ir_splat(ir_arithmetic(b, instr->op, instr->kind, scalars), instr->lanes);
}

static bool is_zero_lane(ir_value value, unsigned lane)
{
    ir_value scalar = ir_lane_origin(value, lane);
    return ir_is_constant(scalar) && ir_constant_float(scalar, 0) == 0;
}

static ir_value drop_zero_terms(ir_builder *b, const ir_instr *dot)
{
    ir_value left = dot->sources[0];
    ir_value right = dot->sources[1];
    unsigned count = 0;
    unsigned swizzle = 0;
    for (unsigned lane = 0; lane < left.lanes; lane++) {
        if (!is_zero_lane(left, lane) && !is_zero_lane(right, lane))
            swizzle |= lane << 2 * count++;
    }
    if (count == left.lanes || (dot->flags & IR_EXACT))
        return IR_NONE;
    if (count == 0)
        return ir_float(b, dot->kind, 0);
    return ir_dot(b, ir_swizzle(left, count, swizzle), ir_swizzle(right, count, swizzle));
}

static ir_value simpler_value(sweep *state, ir_instr *instr)
{
    ir_builder *b = &state->builder;
    if (instr->op == OP_vec)
        return gather(b->shader, instr->sources, instr->source_count);
    if (!ir_has(instr, IR_OP_LANEWISE) && instr->op != OP_fdot)
        return IR_NONE;

    ir_value value = IR_NONE;
    if (ir_is_constant(instr->sources[0]))
        value = ir_fold(b->shader, instr->op, instr->kind, instr->lanes, instr->sources,
                        instr->source_count);
    if (!value.def && instr->op == OP_fdot)
        return drop_zero_terms(b, instr);
    if (!value.def && instr->lanes > 1)
        value = compute_once(b, instr);
    return value.def ? value : apply_rules(b, instr, state->mask);
}

static ir_value earlier_value(sweep *state, ir_instr *instr)
{
    ir_instr *earlier = ir_is_pure(instr) ? value_table_find_or_add(&state->values, instr) : NULL;
    if (!earlier)
        return IR_NONE;

    /* It now serves both uses, and must meet the stricter demands. */
    unsigned relaxed = earlier->flags & instr->flags & IR_RELAXED;
    earlier->flags = (uint8_t)(((earlier->flags | instr->flags) & ~IR_RELAXED) | (int)relaxed);
    return ir_result(earlier);
}

/* What a phi of an if is, if it chooses nothing or only repeats the condition; or IR_NONE. */
static ir_value known_choice(ir_builder *b, const ir_construct *branch, uint32_t index)
{
    ir_value condition = branch->begin->sources[0];
    ir_value first = branch->middle->sources[index];
    ir_value second = branch->end->sources[index];
    if (ir_same_value(first, second))
        return first;
    if (first.lanes > 1 || ir_kind_of(first) != IR_B1 || ir_kind_of(condition) != IR_B1 ||
        !ir_is_constant(first) || !ir_is_constant(second))
        return IR_NONE;

    ir_leave(b, branch);
    return ir_constant_is_true(first, 0) ? condition : ir_unary(b, OP_inot, condition);
}

static void simplify_phis(sweep *state, const ir_construct *branch)
{
    for (uint32_t i = 0; i < branch->exit.phis.count; i++) {
        ir_value value = known_choice(&state->builder, branch, i);
        if (value.def) {
            ir_replace(state->builder.function, branch->exit.phis.items[i], value);
            state->changed = true;
        }
    }
}

/* Each of these two returns whether it removed the instruction. */
static bool visit_control(sweep *state, ir_instr *instr)
{
    if (instr->op == OP_if && take_known_branch(state->builder.function, instr->construct))
        return true;
    if (ir_ends_region(instr))
        value_table_close_scope(&state->values);
    if (instr->op == OP_if || instr->op == OP_else || instr->op == OP_loop)
        value_table_open_scope(&state->values);
    if (instr->op == OP_end_if)
        simplify_phis(state, instr->construct);
    return false;
}

static bool visit_plain(sweep *state, ir_instr *instr)
{
    ir_builder *b = &state->builder;
    if (instr->op == OP_discard && ir_is_constant(instr->sources[0]) &&
        !ir_constant_is_true(instr->sources[0], 0)) {
        ir_remove(b->function, instr);
        return true;
    }
    ir_value value = simpler_value(state, instr);
    if (!value.def)
        value = earlier_value(state, instr);
    return value.def && ir_rewrite_to(b, instr, value);
}

static bool simplify_function(ir_function *function, pass_args args)
{
    sweep state = {
        .builder = ir_build_at_end(function),
        .values = value_table_new(&function->shader->ctx->scratch, function->id_count),
        .mask = args.mask,
    };
    IR_FOR_EACH(instr, function) {
        ir_instr *before = instr->previous;
        state.builder.cursor = instr;
        state.builder.loc = instr->loc;
        state.builder.flags = instr->flags;
        simplify_sources(&state, instr);
        if (ir_has(instr, IR_OP_CONTROL) ? visit_control(&state, instr)
                                         : visit_plain(&state, instr)) {
            state.changed = true;
            instr = before;
        }
    }
    return state.changed;
}

bool simplify(ir_shader *shader, pass_args args)
{
    return for_each_function(shader, simplify_function, args);
}
