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
    if (instr->op != OP_fsin && instr->op != OP_fcos)
        return false;
    instr->sources[0] = ir_fmul(b, instr->sources[0], ir_float(b, IR_F32, 0.5 / MATH_PI));
    return true;
}

static bool radians_to_turns(ir_shader *shader, pass_args args)
{
    (void)args;
    return ir_rewrite(shader, count_in_turns, NULL);
}

/* Which of the passes have something to do. */
typedef struct contents {
    unsigned kinds; /* a bit for each */
    bool has_angles;
} contents;

static contents survey(const ir_function *function)
{
    contents found = {0};
    IR_FOR_EACH(instr, function) {
        found.kinds |= BIT(instr->kind);
        for (uint32_t i = 0; i < instr->source_count; i++)
            found.kinds |= BIT(ir_kind_of(instr->sources[i]));
        found.has_angles |= instr->op == OP_fsin || instr->op == OP_fcos;
    }
    return found;
}

void pp_lower(ir_shader *shader, const target_options *options)
{
    const optimize_style *style = &options->target->styles[IR_STAGE_FRAGMENT];
    bool changed = false;
    contents found = survey(shader->entry);
    if (found.kinds & BIT(IR_REF)) {
        if (options->mali_unproven)
            run_pass_with(shader, PASS_locals_to_scratch,
                          (pass_args){.limit = LARGEST_ARRAY_IN_REGISTERS});
        run_pass(shader, PASS_expand_local_indexing);
        normalize_shader(shader);
        found.kinds |= BIT(IR_B1) | BIT(IR_I32);
        changed = true;
    }

    uint64_t expanded = ALWAYS_EXPANDED;
    if (!options->mali_unproven)
        expanded |= EXPAND_FATAN | EXPAND_FATAN2;
    if (found.kinds & BIT(IR_I32))
        changed |= run_pass(shader, PASS_integers_to_floats);
    changed |= run_pass_with(shader, PASS_expand_arithmetic, (pass_args){.mask = expanded});
    if (found.kinds & BIT(IR_B1))
        run_pass(shader, PASS_booleans_to_floats);
    if (changed && options->optimizes)
        tidy_shader(shader, style);
    if (found.has_angles)
        run_private_pass(shader, "radians_to_turns", radians_to_turns, (pass_args){0});
    if (options->optimizes)
        run_pass(shader, PASS_vectorize);
}
