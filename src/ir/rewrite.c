#include "ir/rewrite.h"

/* `is_wanted` is by opcode, or null for all. */
static inline bool sweep(ir_function *function, const bool *is_wanted, ir_rewriter *rewrite,
                         void *data)
{
    bool changed = false;
    ir_builder b = ir_build_at_end(function);
    uint32_t settled_aliases = function->alias_count - function->is_unsettled;
    IR_FOR_EACH(instr, function) {
        if (function->alias_count != settled_aliases)
            ir_resolve_sources(instr);
        if (is_wanted && !is_wanted[instr->op])
            continue;
        b.cursor = instr;
        b.loc = instr->loc;
        b.flags = instr->flags;
        changed |= rewrite(&b, instr, data);
    }
    ir_settle(function);
    return changed;
}

bool ir_rewrite_function(ir_function *function, ir_rewriter *rewrite, void *data)
{
    return sweep(function, NULL, rewrite, data);
}

bool ir_rewrite_ops(ir_shader *shader, const uint8_t *ops, size_t count, ir_rewriter *rewrite,
                    void *data)
{
    bool is_wanted[IR_OP_COUNT] = {0};
    bool may_find = false;
    for (size_t i = 0; i < count; i++) {
        is_wanted[ops[i]] = true;
        may_find |= shader->has_made[ops[i]];
    }

    bool changed = false;
    for (uint32_t i = 0; may_find && i < shader->functions.count; i++)
        changed |= sweep(shader->functions.items[i], is_wanted, rewrite, data);
    return changed;
}

bool ir_rewrite(ir_shader *shader, ir_rewriter *rewrite, void *data)
{
    bool changed = false;
    for (uint32_t i = 0; i < shader->functions.count; i++)
        changed |= ir_rewrite_function(shader->functions.items[i], rewrite, data);
    return changed;
}

bool ir_rewrite_to(ir_builder *b, ir_instr *instr, ir_value value)
{
    if (!value.def)
        return false;

    /* The sweep itself will resolve the uses, since all of them lie ahead. */
    bool was_unsettled = b->function->is_unsettled;
    ir_replace(b->function, instr, value);
    b->function->is_unsettled = was_unsettled;
    return true;
}
