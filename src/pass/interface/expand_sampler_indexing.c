/* Turns a lookup in a sampler that is chosen at run time into a lookup in each, and a choice among
 * the results. Branches would be quicker, but would spoil the derivatives of the coordinates. */
#include "ir/usage.h"
#include "pass/interface/texture.h"

typedef VEC(const ir_instr *) deref_chain;

/* The lookup through `parent`, followed by the derefs of the chain from `depth` back to 0. */
static ir_value look_up(ir_builder *b, const ir_instr *lookup, ir_value parent,
                        const deref_chain *chain, uint32_t depth)
{
    if (depth == 0) {
        texture_parts parts = take_apart(lookup);
        parts.roles[IR_ROLE_TEXTURE] = parent;
        return put_together(b, lookup, &parts);
    }

    ir_value index = chain->items[depth - 1]->sources[1];
    if (ir_is_constant(index))
        return look_up(b, lookup, ir_deref(b, parent, index), chain, depth - 1);

    ir_value result = look_up(b, lookup, ir_deref_part(b, parent, 0), chain, depth - 1);
    for (uint32_t i = 1; i < parent.def->ref.type->length; i++) {
        ir_value other = look_up(b, lookup, ir_deref_part(b, parent, i), chain, depth - 1);
        ir_value is_chosen = ir_binary(b, OP_ieq, index, ir_integer(b, ir_kind_of(index), i));
        result = ir_select(b, is_chosen, other, result);
    }
    return result;
}

static bool expand(ir_builder *b, ir_instr *instr, void *data)
{
    (void)data;
    if (!has_role(instr, IR_ROLE_TEXTURE) || !ir_has(instr, IR_OP_PURE))
        return false;
    ir_value ref = ir_texture_source(instr, IR_ROLE_TEXTURE);
    if (!ir_trace(ref.def).is_indexed)
        return false;

    deref_chain chain = {0};
    for (; ref.def->op == OP_deref; ref = ref.def->sources[0])
        VEC_PUSH(&b->shader->ctx->scratch, &chain, ref.def);
    return ir_rewrite_to(b, instr, look_up(b, instr, ref, &chain, chain.count));
}

bool expand_sampler_indexing(ir_shader *shader, pass_args args)
{
    (void)args;
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        const ir_type *type = shader->variables.items[i]->type;
        if (type->holds_opaque && !ir_type_is_opaque(type))
            return ir_rewrite_ops(shader, IR_TEXTURE_OPS, expand, NULL);
    }
    return false;
}
