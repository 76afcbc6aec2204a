#include "api/pass_steps.h"

#include "ir/validate.h"

_Noreturn static void refuse_pass(context *ctx, text_part name)
{
    buffer names = {.memory = &ctx->memory};
    for (pass_id pass = 0; pass < PASS_COUNT; pass++)
        buffer_printf(&names, ", %s", pass_name(pass));
    fail_at(ctx, NO_LOC, "unknown pass '%.*s'; there are normalize, optimize%s", (int)name.length,
            name.start, buffer_string(&names));
}

/* One number serves as both the mask and the limit. Without it, a pass does all that it can. */
pass_step parse_pass_step(context *ctx, text_part text)
{
    text_part name = take_part(&text, '=');
    if (word_is(name, "normalize"))
        return (pass_step){.kind = STEP_NORMALIZE};
    if (word_is(name, "optimize"))
        return (pass_step){.kind = STEP_OPTIMIZE};

    pass_id pass = find_pass(name.start, name.length);
    if (pass == PASS_COUNT)
        refuse_pass(ctx, name);

    const uint32_t generous_limit = 256;
    pass_args args = {.mask = pass == PASS_simplify ? 0 : UINT64_MAX, .limit = generous_limit};
    if (text.start) {
        args.mask = word_number(ctx, "pass's argument", text, UINT64_MAX);
        args.limit = (uint32_t)MIN(args.mask, UINT32_MAX);
    }
    return (pass_step){STEP_PASS, pass, args};
}

static bool has_lowerable_initializer(const ir_variable_list *variables)
{
    for (uint32_t i = 0; i < variables->count; i++) {
        const ir_variable *variable = variables->items[i];
        if (variable->initializer &&
            (variable->mode == IR_MODE_OUTPUT || variable->mode >= IR_MODE_GLOBAL))
            return true;
    }
    return false;
}

static bool is_normalized(const ir_shader *shader)
{
    IR_FOR_EACH(instr, shader->entry) {
        if (instr->op == OP_return || instr->op == OP_copy)
            return false;
    }
    return shader->functions.count == 1 && !has_lowerable_initializer(&shader->variables) &&
           !has_lowerable_initializer(&shader->entry->locals);
}

/* The pipeline runs passes in an order that suits them. A user may choose any, so each is checked
 * before and after, in every build. */
static void run_chosen_pass(ir_shader *shader, const pass_step *step)
{
    static const bool is_lowering[PASS_COUNT] = {
#define PASS(name, kept) [PASS_##name] = true,
#include "pass/expand/passes.def"
#include "pass/interface/passes.def"
#undef PASS
    };
    if (is_lowering[step->pass] && !is_normalized(shader))
        fail_at(shader->ctx, shader->loc,
                "%s takes no calls, returns, copies or initialisers; run normalize before it",
                pass_name(step->pass));
    if (run_pass_with(shader, step->pass, step->args))
        ir_validate(shader, pass_name(step->pass));
}

void run_pass_step(ir_shader *shader, const pass_step *step, const optimize_style *style)
{
    if (step->kind == STEP_PASS) {
        run_chosen_pass(shader, step);
        return;
    }
    normalize_shader(shader);
    if (step->kind == STEP_OPTIMIZE)
        optimize_shader(shader, style);
}
