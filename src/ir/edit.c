/* Edits to a function's list and its joins. Declared in shader.h. */
#include "ir/shader.h"

void ir_refuse_growth(const ir_function *function)
{
    context *ctx = function->shader->ctx;
    fail_at(ctx, function->loc, "function '%s' grows past the limit 'instructions' of %u",
            function->name, ctx->limits.instructions);
}

static void link_before(ir_instr *position, ir_instr *first, ir_instr *last)
{
    first->previous = position->previous;
    first->previous->next = first;
    last->next = position;
    position->previous = last;
}

static void unlink(ir_instr *first, ir_instr *last)
{
    first->previous->next = last->next;
    last->next->previous = first->previous;
}

void ir_move_before(ir_instr *position, ir_instr *first, ir_instr *last)
{
    unlink(first, last);
    link_before(position, first, last);
}

void ir_remove(ir_function *function, ir_instr *instr)
{
    if (instr->op == OP_phi || ir_has(instr, IR_OP_EDGE))
        function->is_unsettled = true;
    if (instr->op != OP_phi)
        unlink(instr, instr);
    instr->op = OP_removed;
}

void ir_remove_range(ir_function *function, ir_instr *first, const ir_instr *stop)
{
    for (ir_instr *instr = first; instr != stop; instr = instr->next)
        ir_remove(function, instr);
}

void ir_remove_markers(ir_function *function, ir_construct *construct)
{
    ir_remove(function, construct->begin);
    if (construct->middle)
        ir_remove(function, construct->middle);
    ir_remove(function, construct->end);
}

void ir_replace(ir_function *function, ir_instr *instr, ir_value value)
{
    assert(value.lanes == instr->lanes);
    value = ir_resolve(value);
    assert(value.def != instr);

    ir_remove(function, instr);
    instr->op = OP_alias;
    instr->alias = value;
    function->alias_count++;
    function->is_unsettled = true;
}

void ir_compact_join(ir_join *join)
{
    uint32_t edge_count = 0;
    for (uint32_t i = 0; i < join->edges.count; i++) {
        ir_instr *edge = join->edges.items[i];
        if (edge->op != OP_removed)
            join->edges.items[edge_count++] = edge;
    }
    join->edges.count = edge_count;

    uint32_t phi_count = 0;
    for (uint32_t i = 0; i < join->phis.count; i++) {
        ir_instr *phi = join->phis.items[i];
        if (phi->op != OP_phi)
            continue;
        for (uint32_t e = 0; i != phi_count && e < edge_count; e++)
            join->edges.items[e]->sources[phi_count] = join->edges.items[e]->sources[i];
        phi->phi.index = phi_count;
        join->phis.items[phi_count++] = phi;
    }
    join->phis.count = phi_count;
    for (uint32_t e = 0; e < edge_count; e++)
        join->edges.items[e]->source_count = phi_count;
}

void ir_collapse_join(ir_function *function, const ir_instr *edge)
{
    ir_join *join = ir_edge_join(edge);
    for (uint32_t i = 0; i < join->phis.count; i++) {
        if (join->phis.items[i]->op == OP_phi)
            ir_replace(function, join->phis.items[i], edge->sources[i]);
    }
    ir_compact_join(join);
}

void ir_settle(ir_function *function)
{
    if (!function->is_unsettled)
        return;
    IR_FOR_EACH(instr, function) {
        ir_resolve_sources(instr);
        ir_join *join = ir_join_after(instr);
        if (join)
            ir_compact_join(join);
    }
    function->is_unsettled = false;
}

/* An edge has room for as many values as its join has for phis. */
static void reserve_edge_values(arena *memory, ir_instr *edge, uint32_t capacity)
{
    ir_value *values = arena_alloc(memory, array_bytes(capacity, sizeof *values));
    memcpy(values, edge->sources, edge->source_count * sizeof *values);
    edge->sources = values;
}

ir_instr *ir_add_phi(ir_function *function, ir_join *join, ir_kind kind, unsigned lanes)
{
    arena *memory = &function->shader->ctx->memory;
    ir_instr *phi = ir_new_instr(function, OP_phi, 0);
    phi->kind = (uint8_t)kind;
    phi->lanes = (uint8_t)lanes;
    phi->phi.join = join;
    phi->phi.index = join->phis.count;

    bool grows = join->phis.count == join->phis.capacity;
    VEC_PUSH(memory, &join->phis, phi);

    ir_value undef = ir_undef(function->shader, kind, lanes);
    for (uint32_t i = 0; i < join->edges.count; i++) {
        ir_instr *edge = join->edges.items[i];
        if (grows)
            reserve_edge_values(memory, edge, join->phis.capacity);
        edge->sources[edge->source_count++] = undef;
    }
    return phi;
}

void ir_connect_edge(ir_function *function, ir_instr *edge)
{
    arena *memory = &function->shader->ctx->memory;
    ir_join *join = ir_edge_join(edge);
    VEC_PUSH(memory, &join->edges, edge);

    edge->source_count = 0;
    if (join->phis.capacity > 0)
        reserve_edge_values(memory, edge, join->phis.capacity);
    for (uint32_t i = 0; i < join->phis.count; i++) {
        const ir_instr *phi = join->phis.items[i];
        edge->sources[edge->source_count++] = ir_undef(function->shader, phi->kind, phi->lanes);
    }
}
