/* Puts the body of each function in the place of its calls, and keeps only the entry point.
 *
 * Work goes from the top down: the sweep runs on into each copy, and meets its calls there. So the
 * time taken follows the size of the result. */
#include "ir/clone.h"
#include "pass/pass.h"

static void inline_call(ir_function *caller, ir_instr *call, ir_variable **variables)
{
    ir_function *callee = call->callee;
    arena *scratch = &caller->shader->ctx->scratch;
    arena_mark mark = arena_save(scratch);

    ir_builder b = ir_build_before(caller, call);
    ir_cloner cloner = {&b, ARENA_ARRAY(scratch, ir_value, callee->id_count), variables};
    for (uint32_t i = 0; i < callee->parameters.count; i++)
        cloner.values[callee->parameters.items[i]->id] = call->sources[i];

    for (uint32_t i = 0; i < callee->locals.count; i++) {
        const ir_variable *local = callee->locals.items[i];
        ir_variable *copy = ir_add_local(caller, local->type, local->name);
        copy->loc = local->loc;
        copy->qualifiers = local->qualifiers;
        variables[local->id] = copy;
    }

    if (callee->begin.next != &callee->end)
        ir_clone(&cloner, callee->begin.next, callee->end.previous);
    ir_remove(caller, call);
    arena_restore(scratch, mark);
}

bool inline_functions(ir_shader *shader, pass_args args)
{
    (void)args;
    if (shader->functions.count == 1)
        return false;

    /* A copy of a body has no start and no end of its own. */
    lower_initializers(shader, (pass_args){.mask = BIT(IR_MODE_LOCAL)});
    lower_returns(shader, (pass_args){0});

    ir_function *entry = shader->entry;
    ir_variable **variables =
        ARENA_ARRAY(&shader->ctx->scratch, ir_variable *, shader->variable_count);
    IR_FOR_EACH(instr, entry) {
        if (instr->op == OP_call) {
            ir_instr *before = instr->previous;
            inline_call(entry, instr, variables);
            instr = before;
        }
    }

    shader->functions.items[0] = entry;
    shader->functions.count = 1;
    return true;
}
