#include "ir/clone.h"

ir_value ir_cloned_value(const ir_cloner *cloner, ir_value original)
{
    original = ir_resolve(original);
    if (original.def->op == OP_variable && cloner->variables) {
        ir_variable *variable = cloner->variables[original.def->ref.variable->id];
        return variable ? ir_variable_ref(variable) : original;
    }
    ir_value copy = cloner->values[original.def->id];
    return copy.def ? ir_swizzle(copy, original.lanes, original.swizzle) : original;
}

static void clone_phis(const ir_cloner *cloner, const ir_join *original, ir_join *join)
{
    for (uint32_t i = 0; i < original->phis.count; i++) {
        const ir_instr *phi = original->phis.items[i];
        if (phi->op != OP_phi)
            continue;
        ir_instr *copy = ir_add_phi(cloner->builder->function, join, phi->kind, phi->lanes);
        copy->loc = phi->loc;
        copy->flags = phi->flags;
        cloner->values[phi->id] = ir_result(copy);
    }
}

/* A join that is still to be compacted has gaps, and a copy of it has none. */
static void clone_edge_values(const ir_cloner *cloner, const ir_instr *original, ir_instr *edge)
{
    const ir_join *join = ir_edge_join(original);
    bool is_same_join = join == ir_edge_join(edge);
    uint32_t count = 0;
    for (uint32_t i = 0; i < join->phis.count; i++) {
        if (is_same_join || join->phis.items[i]->op == OP_phi)
            edge->sources[count++] = ir_cloned_value(cloner, original->sources[i]);
    }
    edge->loc = original->loc;
}

static void open_construct(const ir_cloner *cloner, const ir_instr *begin)
{
    ir_builder *b = cloner->builder;
    const ir_construct *original = begin->construct;
    ir_construct *copy = begin->op == OP_if
                             ? ir_begin_if(b, ir_cloned_value(cloner, begin->sources[0]))
                             : ir_begin_loop(b);
    copy->trip_count = original->trip_count;
    copy->hint = original->hint;
    cloner->values[begin->id] = ir_result(copy->begin);
    clone_phis(cloner, &original->head, &copy->head);
    clone_phis(cloner, &original->exit, &copy->exit);
    if (begin->op == OP_loop)
        clone_edge_values(cloner, begin, copy->begin);
}

static void clone_edge(const ir_cloner *cloner, const ir_instr *edge)
{
    ir_builder *b = cloner->builder;
    if (ir_has(edge, IR_OP_JUMPS)) {
        const ir_instr *cloned_loop = cloner->values[edge->construct->begin->id].def;
        ir_construct *loop = cloned_loop ? cloned_loop->construct : edge->construct;
        clone_edge_values(cloner, edge, ir_jump(b, edge->op, loop));
    } else {
        /* The copy of this marker came with its construct, and the cursor has just reached it. */
        clone_edge_values(cloner, edge, b->cursor);
        b->cursor = b->cursor->next;
    }
}

static void clone_plain(const ir_cloner *cloner, const ir_instr *original)
{
    ir_builder *b = cloner->builder;
    ir_instr *copy = ir_emit(b, original->op, original->kind, original->lanes, original->sources,
                             original->source_count);
    copy->payload = original->payload;
    for (uint32_t i = 0; i < copy->source_count; i++)
        copy->sources[i] = ir_cloned_value(cloner, original->sources[i]);
    if (copy->op == OP_deref) {
        copy->ref.variable = copy->sources[0].def->ref.variable;
        copy->ref.mode = copy->sources[0].def->ref.mode;
    }
    cloner->values[original->id] = ir_result(copy);
}

void ir_clone(const ir_cloner *cloner, const ir_instr *first, const ir_instr *last)
{
    for (const ir_instr *instr = first;; instr = instr->next) {
        cloner->builder->loc = instr->loc;
        cloner->builder->flags = instr->flags;
        if (instr->op == OP_if || instr->op == OP_loop)
            open_construct(cloner, instr);
        else if (ir_has(instr, IR_OP_EDGE))
            clone_edge(cloner, instr);
        else
            clone_plain(cloner, instr);
        if (instr == last)
            return;
    }
}

static void forget_phis(const ir_cloner *cloner, const ir_join *join)
{
    for (uint32_t i = 0; i < join->phis.count; i++)
        cloner->values[join->phis.items[i]->id] = IR_NONE;
}

void ir_forget_clones(const ir_cloner *cloner, const ir_instr *first, const ir_instr *last)
{
    for (const ir_instr *instr = first; instr != last->next; instr = instr->next) {
        cloner->values[instr->id] = IR_NONE;
        if (instr->op == OP_if || instr->op == OP_loop) {
            forget_phis(cloner, &instr->construct->head);
            forget_phis(cloner, &instr->construct->exit);
        }
    }
}
