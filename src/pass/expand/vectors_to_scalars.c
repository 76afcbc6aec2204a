/* Splits vector instructions into one for each lane. A `vec` stands for each old result, and is
 * dead wherever its users are split too. */
#include "pass/expand/expand.h"

static ir_value scalar_source(ir_value vector, unsigned lane)
{
    ir_value scalar = ir_lane(vector, lane);
    return scalar.def->op == OP_vec ? ir_resolve(scalar.def->sources[scalar.swizzle]) : scalar;
}

static bool splits_arithmetic(const ir_instr *instr, uint64_t mask)
{
    if (mask & SPLIT_ARITHMETIC)
        return true;
    if (instr->op != OP_select)
        return (mask & SPLIT_COSTLY) && ir_has(instr, IR_OP_COSTLY);
    return (mask & SPLIT_SELECTS) && !ir_is_splat(instr->sources[0]);
}

static ir_value split_arithmetic(ir_builder *b, const ir_instr *instr)
{
    ir_value lanes[IR_MAX_LANES] = {0};
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        ir_value sources[IR_MAX_OPERANDS] = {0};
        for (uint32_t i = 0; i < instr->source_count; i++)
            sources[i] = scalar_source(instr->sources[i], lane);
        lanes[lane] = ir_arithmetic(b, (ir_op)instr->op, (ir_kind)instr->kind, sources);
    }
    return ir_vec(b, lanes, instr->lanes);
}

static ir_value split_load(ir_builder *b, const ir_instr *load)
{
    ir_value lanes[IR_MAX_LANES] = {0};
    ir_io io = load->io;
    for (unsigned lane = 0; lane < load->lanes; lane++, io.component++)
        lanes[lane] = ir_load_slot(b, load->op, (ir_kind)load->kind, 1, io, ir_io_index(load));
    return ir_vec(b, lanes, load->lanes);
}

static void split_store(ir_builder *b, ir_instr *store)
{
    ir_value value = store->sources[0];
    ir_io io = store->io;
    io.mask = 1;
    for (unsigned lane = 0; lane < value.lanes; lane++, io.component++) {
        if (store->io.mask & BIT(lane))
            ir_store_slot(b, store->op, io, scalar_source(value, lane), ir_io_index(store));
    }
    ir_remove(b->function, store);
}

static bool split_instr(ir_builder *b, ir_instr *instr, void *data)
{
    uint64_t mask = *(const uint64_t *)data;
    if (ir_has(instr, IR_OP_LANEWISE))
        return instr->lanes > 1 && splits_arithmetic(instr, mask) &&
               ir_rewrite_to(b, instr, split_arithmetic(b, instr));
    if (ir_ops[instr->op].payload != IR_PAYLOAD_IO)
        return false;
    if (instr->kind != IR_NO_VALUE)
        return instr->lanes > 1 && (mask & SPLIT_LOADS) &&
               ir_rewrite_to(b, instr, split_load(b, instr));
    if (instr->sources[0].lanes == 1 || !(mask & SPLIT_STORES))
        return false;
    split_store(b, instr);
    return true;
}

static void split_phi(ir_builder *b, ir_join *join, ir_instr *phi)
{
    ir_value lanes[IR_MAX_LANES] = {0};
    for (unsigned lane = 0; lane < phi->lanes; lane++) {
        ir_instr *part = ir_add_phi(b->function, join, (ir_kind)phi->kind, 1);
        part->loc = phi->loc;
        part->flags = phi->flags;
        for (uint32_t i = 0; i < join->edges.count; i++) {
            ir_instr *edge = join->edges.items[i];
            ir_set_edge_value(edge, part, scalar_source(ir_edge_value(edge, phi), lane));
        }
        lanes[lane] = ir_result(part);
    }
    ir_replace(b->function, phi, ir_vec(b, lanes, phi->lanes));
}

static bool split_phis(ir_builder *b, ir_instr *instr, void *unused)
{
    (void)unused;
    ir_join *join = ir_join_after(instr);
    if (!join)
        return false;

    b->cursor = instr->next;
    uint32_t count = join->phis.count;
    for (uint32_t i = 0; i < count; i++) {
        if (join->phis.items[i]->lanes > 1)
            split_phi(b, join, join->phis.items[i]);
    }
    return join->phis.count > count;
}

/* The phis of a loop's head are split before the values that come round to them. */
static bool see_through_vecs(ir_builder *b, ir_instr *instr, void *unused)
{
    (void)b;
    (void)unused;
    for (uint32_t i = 0; ir_has(instr, IR_OP_EDGE) && i < instr->source_count; i++) {
        if (instr->sources[i].lanes == 1)
            instr->sources[i] = scalar_source(instr->sources[i], 0);
    }
    return false;
}

bool vectors_to_scalars(ir_shader *shader, pass_args args)
{
    bool has_split_phis = (args.mask & SPLIT_PHIS) && ir_rewrite(shader, split_phis, NULL);
    bool has_split_others = ir_rewrite(shader, split_instr, &args.mask);
    if (has_split_phis)
        ir_rewrite(shader, see_through_vecs, NULL);
    return has_split_phis || has_split_others;
}
