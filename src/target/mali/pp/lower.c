/* The IR passes that bring a shader down to what the PP can do. */
#include "pass/expand/expand.h"
#include "target/mali/pp/phases.h"

#include "base/portable_math.h"

enum {
    /* A smaller array is quicker to index by selects than on the stack. */
    LARGEST_ARRAY_IN_REGISTERS = 8,

    ALWAYS_EXPANDED = EXPAND_FDIV | EXPAND_FMOD | EXPAND_FPOW | EXPAND_FLRP | EXPAND_FFMA |
                      EXPAND_FSIGN | EXPAND_FROUND | EXPAND_FASIN_FACOS,
};

/* The combiner's sine and cosine count in turns. From here on, so do the IR's, so nothing may fold
 * them any more. */
static bool count_in_turns(ir_builder *b, ir_instr *instr, void *data)
{
    (void)data;
    instr->sources[0] = ir_fmul(b, instr->sources[0], ir_float(b, IR_F32, 0.5 / MATH_PI));
    return true;
}

static bool radians_to_turns(ir_shader *shader, pass_args args)
{
    (void)args;
    return ir_rewrite_ops(shader, IR_OPS(OP_fsin, OP_fcos), count_in_turns, NULL);
}

/* A bit for each kind that some value has. */
static unsigned find_kinds(const ir_function *function)
{
    unsigned kinds = 0;
    IR_FOR_EACH(instr, function) {
        kinds |= BIT(instr->kind);
        for (uint32_t i = 0; i < instr->source_count; i++)
            kinds |= BIT(ir_kind_of(instr->sources[i]));
    }
    return kinds;
}

void pp_lower(ir_shader *shader, const target_options *options)
{
    const optimize_style *style = &options->target->styles[IR_STAGE_FRAGMENT];
    bool changed = false;
    unsigned kinds = find_kinds(shader->entry);
    if (kinds & BIT(IR_REF)) {
        if (options->mali_unproven)
            run_pass_with(shader, PASS_locals_to_scratch,
                          (pass_args){.limit = LARGEST_ARRAY_IN_REGISTERS});
        run_pass(shader, PASS_expand_local_indexing);
        normalize_shader(shader);
        kinds |= BIT(IR_B1) | BIT(IR_I32);
        changed = true;
    }

    uint64_t expanded = ALWAYS_EXPANDED;
    if (!options->mali_unproven)
        expanded |= EXPAND_FATAN | EXPAND_FATAN2;
    if (kinds & BIT(IR_I32))
        changed |= run_pass(shader, PASS_integers_to_floats);
    changed |= run_pass_with(shader, PASS_expand_arithmetic, (pass_args){.mask = expanded});
    if (kinds & BIT(IR_B1))
        run_pass(shader, PASS_booleans_to_floats);
    if (changed && options->optimizes)
        tidy_shader(shader, style);
    run_private_pass(shader, "radians_to_turns", radians_to_turns, (pass_args){0});
    if (options->optimizes)
        run_pass(shader, PASS_vectorize);
}
