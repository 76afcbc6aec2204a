/* Turns loads of inputs and uniforms, and stores to outputs, into loads and stores by slot. What
 * has no place reads as zero, and is not stored. Outputs must not be read. */
#include "pass/interface/slots.h"

typedef struct lowering {
    slot_table table;
    uint64_t modes;
} lowering;

static ir_io io_at(const ir_instr *ref, slot_address address)
{
    return (ir_io){.variable = ref->ref.variable,
                   .slot = address.first.slot,
                   .slot_count = address.slot_count,
                   .component = address.first.component};
}

static ir_op load_op(const ir_instr *ref)
{
    return ref->ref.mode == IR_MODE_INPUT ? OP_load_input : OP_load_uniform;
}

/* Most loads keep their lanes and need no index. Changing those where they stand spares their
 * users. */
static bool lower_in_place(ir_shader *shader, ir_instr *load, slot_address address)
{
    if (address.index.def || address.first.lane_mask != ir_lane_mask(load->lanes))
        return false;

    const ir_instr *ref = load->sources[0].def;
    load->op = (uint8_t)load_op(ref);
    load->io = io_at(ref, address);
    load->source_count = 0;
    shader->has_made[load->op] = true;
    return true;
}

static ir_value lower_load(ir_builder *b, const ir_instr *load, slot_address address)
{
    const ir_instr *ref = load->sources[0].def;
    unsigned placed = address.first.lane_mask;
    if (!placed)
        return ir_splat(ir_constant(b->shader, (ir_kind)load->kind, 1, &(uint64_t){0}),
                        load->lanes);

    ir_value loaded = ir_load_slot(b, load_op(ref), (ir_kind)load->kind, ir_lane_count(placed),
                                   io_at(ref, address), address.index);
    /* A lane that is missing is either unread or undefined, so any other will do. */
    unsigned swizzle = 0;
    for (unsigned lane = 0; lane < load->lanes; lane++) {
        if (placed & BIT(lane))
            swizzle |= ir_lane_count(placed & ir_lane_mask(lane)) << 2 * lane;
    }
    return ir_swizzle(loaded, load->lanes, swizzle);
}

static void lower_store(ir_builder *b, const ir_instr *store, slot_address address)
{
    ir_io io = io_at(store->sources[0].def, address);
    unsigned swizzle = 0;
    unsigned count = 0;
    for (unsigned placed = address.first.lane_mask; placed; placed &= placed - 1, count++) {
        unsigned lane = lowest_bit(placed);
        swizzle |= lane << 2 * count;
        if (store->immediate & BIT(lane))
            io.mask |= (uint8_t)BIT(count);
    }
    if (io.mask)
        ir_store_slot(b, OP_store_output, io, ir_swizzle(store->sources[1], count, swizzle),
                      address.index);
}

static bool lower(ir_builder *b, ir_instr *instr, void *data)
{
    const lowering *l = data;
    const ir_instr *ref = instr->sources[0].def;
    ir_mode mode = ref->ref.mode;
    if (!(l->modes & BIT(mode)) || (instr->op == OP_store) != (mode == IR_MODE_OUTPUT))
        return false;

    slot_address address = find_slot(b, l->table, ref);
    if (instr->op == OP_load)
        return lower_in_place(b->shader, instr, address) ||
               ir_rewrite_to(b, instr, lower_load(b, instr, address));
    lower_store(b, instr, address);
    ir_remove(b->function, instr);
    return true;
}

bool lower_slots(ir_shader *shader, pass_args args)
{
    uint64_t modes = args.mask & (BIT(IR_MODE_INPUT) | BIT(IR_MODE_OUTPUT) | BIT(IR_MODE_UNIFORM));
    return ir_rewrite_ops(shader, IR_OPS(OP_load, OP_store), lower,
                          &(lowering){slot_table_of(shader, args), modes});
}
