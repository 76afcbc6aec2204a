#include "pass/sequence.h"

#include "pass/optimize/rules.h"

enum {
    /* Each round of a real shader peels a level of nesting. Stopping early costs only length. */
    MAX_ROUNDS = 24,
};

void normalize_for_optimizer(ir_shader *shader)
{
    uint64_t writable = BIT(IR_MODE_LOCAL) | BIT(IR_MODE_GLOBAL) | BIT(IR_MODE_OUTPUT);
    run_pass_with(shader, PASS_lower_initializers, (pass_args){.mask = writable});
    if (!run_pass(shader, PASS_inline_functions))
        run_pass(shader, PASS_lower_returns);
    run_pass(shader, PASS_globals_to_locals);
    run_pass(shader, PASS_lower_copies);
    run_pass(shader, PASS_propagate_invariance);
    run_pass(shader, PASS_variables_to_ssa);
}

void normalize_shader(ir_shader *shader)
{
    normalize_for_optimizer(shader);
    run_pass(shader, PASS_trim_lanes);
    run_pass(shader, PASS_clean_control_flow);
}

static pass_args simplify_args(const optimize_style *style, uint64_t mask)
{
    return (pass_args){.mask = mask | (style->has_narrow_floats ? SIMPLIFY_NARROW_FLOATS : 0)};
}

static bool has_control_flow(ir_function *function)
{
    if (!function->shader->has_made[OP_if] && !function->shader->has_made[OP_loop])
        return false;
    IR_FOR_EACH(instr, function) {
        if (ir_has(instr, IR_OP_CONTROL))
            return true;
    }
    return false;
}

static bool optimize_control_flow(ir_shader *shader, const optimize_style *style)
{
    bool changed = run_pass(shader, PASS_clean_control_flow);
    if (style->keeps_numbered_flow && shader->numbered_places.count > 0) {
        run_pass(shader, PASS_trim_lanes);
        return changed;
    }
    changed |= run_pass(shader, PASS_dissolve_loops);

    /* The next two count instructions, and should not count dead ones. */
    run_pass(shader, PASS_trim_lanes);
    changed |= run_pass_with(shader, PASS_flatten_ifs, (pass_args){.limit = style->flatten_limit});
    changed |= run_pass_with(shader, PASS_unroll_loops, (pass_args){.limit = style->unroll_limit});
    return changed;
}

void optimize_shader(ir_shader *shader, const optimize_style *style)
{
    bool changed = true;
    for (unsigned round = 0; changed && round < MAX_ROUNDS; round++) {
        run_pass_with(shader, PASS_simplify, simplify_args(style, 0));
        changed = false;
        if (has_control_flow(shader->entry))
            changed = optimize_control_flow(shader, style);
        else
            run_pass(shader, PASS_trim_lanes);

        if (shader->entry->locals.count > 0) {
            changed |= run_pass(shader, PASS_remove_dead_variables);
            changed |= run_pass(shader, PASS_variables_to_ssa);
        }
    }
    if (changed)
        tidy_shader(shader, style);
}

/* Constructs that shrink may now be worth flattening or unrolling. */
void optimize_for_fewer_stores(ir_shader *shader, const optimize_style *style)
{
    if (shader->entry->locals.count > 0 || has_control_flow(shader->entry))
        optimize_shader(shader, style);
    else
        run_pass(shader, PASS_trim_lanes);
}

void optimize_if_it_casts(ir_shader *shader, const optimize_style *style)
{
    IR_FOR_EACH(instr, shader->entry) {
        if (instr->op == OP_as_float || instr->op == OP_as_integer) {
            optimize_shader(shader, style);
            return;
        }
    }
}

void tidy_shader(ir_shader *shader, const optimize_style *style)
{
    run_pass_with(shader, PASS_simplify, simplify_args(style, SIMPLIFY_LOWERED));
    run_pass(shader, PASS_clean_control_flow);
    run_pass(shader, PASS_remove_dead_code);
}
