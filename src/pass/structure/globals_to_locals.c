/* Makes a local of each global that only the entry point uses. Another function may run more than
 * once, and a global keeps its value between the runs. */
#include "pass/pass.h"

static void note_uses(ir_function *function, bool *is_used)
{
    IR_FOR_EACH(instr, function) {
        for (uint32_t i = 0; i < instr->source_count; i++) {
            const ir_instr *def = instr->sources[i].def;
            if (def->op == OP_variable)
                is_used[def->ref.variable->id] = true;
        }
    }
}

bool globals_to_locals(ir_shader *shader, pass_args args)
{
    (void)args;
    context *ctx = shader->ctx;
    bool *is_used_elsewhere = ARENA_ARRAY(&ctx->scratch, bool, shader->variable_count);
    for (uint32_t i = 0; i < shader->functions.count; i++) {
        if (shader->functions.items[i] != shader->entry)
            note_uses(shader->functions.items[i], is_used_elsewhere);
    }

    uint32_t kept = 0;
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        ir_variable *variable = shader->variables.items[i];
        if (variable->mode != IR_MODE_GLOBAL || is_used_elsewhere[variable->id]) {
            shader->variables.items[kept++] = variable;
            continue;
        }
        ir_redeclare(variable, IR_MODE_LOCAL, variable->type);
        VEC_PUSH(&ctx->memory, &shader->entry->locals, variable);
    }
    if (kept == shader->variables.count)
        return false;

    shader->variables.count = kept;
    ir_refresh_derefs(shader->entry);
    return true;
}
