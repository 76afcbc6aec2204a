/* Drops the locals, globals and shared variables that nothing reads, with the stores to them. */
#include "pass/pass.h"

#define PRIVATE_MODES (BIT(IR_MODE_LOCAL) | BIT(IR_MODE_GLOBAL) | BIT(IR_MODE_SHARED))

/* Whether its first source is a reference that it does not read through. */
static bool only_addresses(const ir_instr *instr)
{
    return instr->op == OP_deref || instr->op == OP_store || instr->op == OP_copy;
}

static bool note_reads(ir_builder *b, ir_instr *instr, void *data)
{
    (void)b;
    bool *is_read = data;
    for (uint32_t i = only_addresses(instr) ? 1 : 0; i < instr->source_count; i++) {
        const ir_instr *def = instr->sources[i].def;
        if (def->kind == IR_REF && def->ref.variable)
            is_read[def->ref.variable->id] = true;
    }
    return false;
}

static bool is_dead(const ir_variable *variable, const bool *is_read)
{
    return variable && (BIT(variable->mode) & PRIVATE_MODES) && !is_read[variable->id];
}

static bool remove_access(ir_builder *b, ir_instr *instr, void *data)
{
    if (!only_addresses(instr) || !is_dead(instr->sources[0].def->ref.variable, data))
        return false;
    ir_remove(b->function, instr);
    return true;
}

static bool remove_from(ir_variable_list *variables, const bool *is_read)
{
    uint32_t count = variables->count;
    variables->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_dead(variables->items[i], is_read))
            variables->items[variables->count++] = variables->items[i];
    }
    return variables->count != count;
}

bool remove_dead_variables(ir_shader *shader, pass_args args)
{
    (void)args;
    bool *is_read = ARENA_ARRAY(&shader->ctx->scratch, bool, shader->variable_count);
    ir_rewrite(shader, note_reads, is_read);

    bool changed = remove_from(&shader->variables, is_read);
    for (uint32_t i = 0; i < shader->functions.count; i++)
        changed |= remove_from(&shader->functions.items[i]->locals, is_read);
    if (changed)
        ir_rewrite(shader, remove_access, is_read);
    return changed;
}
