/* The sweep from the end. When it comes to a value, all its readers are known, and so is any home
 * that one of them offers. */
#include "target/vec4/select.h"

bool vec4_is_read_in_place(const selector *s, const ir_instr *instr)
{
    if (is_input_or_uniform(instr))
        return !node_of(s, instr)->is_copied;
    return ir_has(instr, IR_OP_FLOATS) || instr->op == OP_load_system;
}

void vec4_split_index(const ir_instr *instr, ir_value *index, ir_value *dimension)
{
    *index = instr->op == OP_load_system ? IR_NONE : ir_io_index(instr);
    *dimension = IR_NONE;
    if (index->def && index->def->op == OP_pack_64) {
        unsigned lane = ir_def_lane(*index, 0);
        *dimension = ir_lane(index->def->sources[1], lane);
        *index = ir_lane(index->def->sources[0], lane);
    }
}

ir_value vec4_peel_offset(const selector *s, ir_value index, int32_t *offset)
{
    if (!index.def)
        return IR_NONE;
    ir_value constant = index;
    ir_value rest = IR_NONE;
    const ir_instr *sum = index.def;
    for (unsigned i = 0;
         i < 2 && (sum->op == OP_iadd || sum->op == OP_fadd) && !speaks(s->be, VEC4_ARB); i++) {
        if (ir_is_constant(sum->sources[i])) {
            constant = ir_lane(sum->sources[i], ir_def_lane(index, 0));
            rest = ir_lane(sum->sources[1 - i], ir_def_lane(index, 0));
        }
    }
    if (!ir_is_constant(constant))
        return index;

    double value = ir_kind_is_float(ir_kind_of(constant))
                       ? ir_constant_float(constant, 0)
                       : (double)(int32_t)(uint32_t)ir_constant_bits(constant, 0);
    if (value > -VEC4_MAX_REGISTERS / 2.0 && value < VEC4_MAX_REGISTERS / 2.0 &&
        value == (int32_t)value) {
        *offset += (int32_t)value;
        return rest;
    }
    return rest.def ? index : IR_NONE;
}

/* What an address register gets for an index; IR_NONE if it needs none. */
static ir_value find_address(const selector *s, ir_value index)
{
    int32_t offset = 0;
    index = vec4_peel_offset(s, index, &offset);
    return index.def ? vec4_find_operand(s, index, 'i').value : IR_NONE;
}

static void find_slot_addresses(const selector *s, const ir_instr *instr, ir_value addresses[2])
{
    vec4_split_index(instr, &addresses[0], &addresses[1]);
    addresses[0] = find_address(s, addresses[0]);
    addresses[1] = find_address(s, addresses[1]);
}

static void mark_read(selector *s, ir_value value, unsigned mask);

static void mark_index(selector *s, ir_value index)
{
    ir_value address = find_address(s, index);
    if (address.def)
        mark_read(s, address, 1);
}

static void mark_slot_index(selector *s, const ir_instr *instr)
{
    ir_value addresses[2];
    find_slot_addresses(s, instr, addresses);
    for (unsigned i = 0; i < 2; i++) {
        if (addresses[i].def)
            mark_read(s, addresses[i], 1);
    }
}

/* What is read in place has its index read each time. */
static void mark_read(selector *s, ir_value value, unsigned mask)
{
    if (ir_has(value.def, IR_OP_FLOATS))
        return;
    if (vec4_is_read_in_place(s, value.def))
        mark_slot_index(s, value.def);

    node *read = node_of(s, value.def);
    read->readers++;
    read->last_read_block = s->block;
    for (mask &= ir_lane_mask(value.lanes); mask; mask &= mask - 1)
        read->read_mask |= (uint8_t)BIT(ir_def_lane(value, lowest_bit(mask)));
}

static bool is_same_register(vec4_register a, vec4_register b)
{
    return a.file == b.file && a.index.offset == b.index.offset;
}

/* Offers one channel of `to`, for a lane that is copied there. The first to offer is kept. */
static void offer_channel(selector *s, const home *to, unsigned channel, operand from)
{
    if (ir_has(from.value.def, IR_OP_FLOATS) || from.negates || from.is_absolute ||
        is_wide(ir_kind_of(from.value)))
        return;
    home *offer = &node_of(s, from.value.def)->home;
    if (offer->mask == 0) {
        *offer = *to;
        offer->mask = 0;
    }
    if (is_same_register(offer->reg, to->reg) && offer->block == to->block) {
        offer->mask |= (uint8_t)BIT(channel);
        offer->lanes[channel] = (uint8_t)ir_def_lane(from.value, 0);
    }
}

static void plan_copy(selector *s, const home *to, ir_value value)
{
    operand from = vec4_find_operand(s, value, 'u');
    unsigned lanes = is_wide(ir_kind_of(value)) ? 15 : 0;
    for (unsigned mask = is_wide(ir_kind_of(value)) ? 0 : to->mask; mask; mask &= mask - 1) {
        unsigned lane = to->lanes[lowest_bit(mask)];
        operand part = from;
        part.value = ir_lane(from.value, lane);
        offer_channel(s, to, lowest_bit(mask), part);
        lanes |= BIT(lane);
    }
    mark_read(s, from.value, lanes);
}

static bool is_one_instruction(const node *planned)
{
    vec4_form form = planned->op == VEC4_OP_COUNT ? VEC4_FORM_OTHER : vec4_ops[planned->op].form;
    return (form == VEC4_FORM_LANEWISE && planned->op != VEC4_MOV) ||
           (form == VEC4_FORM_REDUCING && planned->op != VEC4_PK2H);
}

static bool can_choose_channels(const ir_instr *instr, const node *planned)
{
    if (planned->op == VEC4_OP_COUNT)
        return instr->op == OP_vec || instr->op == OP_phi || instr->op == OP_load_scratch;
    return planned->op != VEC4_XPD;
}

static bool accepts_offer(const selector *s, const ir_instr *instr, const node *planned)
{
    const home *offer = &planned->home;
    unsigned covered = 0;
    FOR_EACH_BIT(channel, offer->mask) {
        covered |= BIT(offer->lanes[channel]);
        if (offer->lanes[channel] != channel && !can_choose_channels(instr, planned))
            return false;
    }
    if (offer->phi &&
        (!is_one_instruction(planned) || node_of(s, offer->phi)->last_read_block == s->block))
        return false;
    return covered == planned->read_mask && (!offer->is_write_only || planned->readers == 1) &&
           (offer->block == ANY_BLOCK || offer->block == s->block);
}

static void take_new_home(selector *s, const ir_instr *instr, node *planned)
{
    planned->home = (home){
        .reg = vec4_new_temporary(s, is_wide(instr->kind) && instr->lanes > 2 ? 2 : 1),
        .mask = planned->read_mask,
        .lanes = {0, 1, 2, 3},
        .block = ANY_BLOCK,
    };
}

static void settle_home(selector *s, const ir_instr *instr, node *planned)
{
    if (planned->read_mask == 0 || !accepts_offer(s, instr, planned))
        take_new_home(s, instr, planned);
}

static void plan_vec(selector *s, const ir_instr *instr, const node *planned)
{
    const ir_instr *counted[IR_MAX_LANES] = {0};
    for (unsigned lane = 0; lane < instr->lanes; lane++) {
        if (!(planned->read_mask & BIT(lane)))
            continue;
        operand part = vec4_find_operand(s, instr->sources[lane], 'u');
        mark_read(s, part.value, 1);
        for (unsigned channel = 0; channel < 4; channel++) {
            if ((planned->home.mask & BIT(channel)) && planned->home.lanes[channel] == lane)
                offer_channel(s, &planned->home, channel, part);
        }

        /* Plain lanes of one value make one reader. */
        counted[lane] = part.negates || part.is_absolute || ir_has(part.value.def, IR_OP_FLOATS)
                            ? NULL
                            : part.value.def;
        for (unsigned before = 0; before < lane && counted[lane]; before++) {
            if (counted[before] == counted[lane]) {
                node_of(s, counted[lane])->readers--;
                break;
            }
        }
    }
}

static void plan_arithmetic(selector *s, const ir_instr *instr, node *planned)
{
    vec4_choose_pattern(s, instr, planned);
    settle_home(s, instr, planned);
    vec4_form form = vec4_ops[planned->op].form;
    bool reads_all =
        planned->op == VEC4_XPD || (form == VEC4_FORM_REDUCING && planned->op != VEC4_PK2H);
    for (unsigned i = 0; i < VEC4_MAX_SOURCES && planned->operands[i].value.def; i++) {
        if (planned->op != VEC4_XPD || i < 2)
            mark_read(s, planned->operands[i].value, reads_all ? 15 : planned->read_mask);
    }
}

static void mark_reference(selector *s, const ir_instr *ref)
{
    if (ref->op != OP_deref_bytes)
        return;
    mark_read(s, vec4_find_operand(s, ref->sources[1], 'i').value, 1);
    if (ref->sources[0].def->op == OP_deref)
        mark_index(s, ref->sources[0].def->sources[1]);
}

static void plan_other(selector *s, const ir_instr *instr)
{
    for (uint32_t i = 0; i < instr->source_count; i++) {
        ir_value source = instr->sources[i];
        if (ir_kind_of(source) == IR_REF)
            mark_reference(s, source.def);
        else if (ir_ops[instr->op].payload == IR_PAYLOAD_TEXTURE && i == 0 &&
                 (instr->texture.roles & BIT(IR_ROLE_UNIT)))
            mark_index(s, source);
        else if (vec4_reads_source(instr, i))
            mark_read(s,
                      vec4_find_operand(s, source, ir_kind_of(source) == IR_F32 ? 'f' : 'i').value,
                      15);
    }
}

/* A geometry shader writes its outputs once for each vertex, and other invocations read those of
 * tessellation control. In the other stages each is written once, at the end. */
static void plan_store(selector *s, const ir_instr *store)
{
    ir_stage stage = s->be->shader->stage;
    mark_slot_index(s, store);
    if (store->op != OP_store_output || store->source_count > 1 || stage == IR_STAGE_TESS_CONTROL) {
        mark_read(s, vec4_find_operand(s, store->sources[0], 'u').value, store->io.mask);
        return;
    }
    home output = vec4_home_of_store(store);
    output.block = stage == IR_STAGE_GEOMETRY ? s->block : ANY_BLOCK;
    plan_copy(s, &output, store->sources[0]);
}

static void plan_edge(selector *s, const ir_instr *edge)
{
    const ir_join *join = ir_edge_join(edge);
    bool repeats = join == &edge->construct->head;
    for (uint32_t i = 0; i < edge->source_count; i++) {
        const ir_instr *phi = join->phis.items[i];
        home to = node_of(s, phi)->home;
        to.block = s->block;
        to.phi = repeats && edge->op != OP_loop ? phi : NULL;

        /* A first value that the loop reads too must outlast the phi's changes. */
        to.is_write_only |= edge->op == OP_loop;
        if (to.mask != 0)
            plan_copy(s, &to, edge->sources[i]);
    }
}

static void plan_phis(selector *s, const ir_instr *marker)
{
    const ir_construct *construct = marker->construct;
    for (uint32_t i = 0; i < construct->exit.phis.count; i++)
        settle_home(s, construct->exit.phis.items[i], node_of(s, construct->exit.phis.items[i]));
    for (uint32_t i = 0; i < construct->head.phis.count; i++) {
        const ir_instr *phi = construct->head.phis.items[i];
        node *planned = node_of(s, phi);
        planned->read_mask = (uint8_t)ir_lane_mask(phi->lanes);
        take_new_home(s, phi, planned);
    }
}

static void plan_instr(selector *s, const ir_instr *instr)
{
    node *planned = node_of(s, instr);
    if (instr->op == OP_end_if || instr->op == OP_end_loop)
        plan_phis(s, instr);
    if (ir_has(instr, IR_OP_CONTROL) || instr->op == OP_emit_vertex)
        s->block++;

    if (ir_has(instr, IR_OP_EDGE)) {
        plan_edge(s, instr);
    } else if (instr->op == OP_store_output || instr->op == OP_store_scratch) {
        plan_store(s, instr);
    } else if (!ir_has(instr, IR_OP_EFFECT | IR_OP_CONTROL) &&
               (planned->read_mask == 0 || vec4_is_read_in_place(s, instr))) {
        planned->home.mask = 0;
    } else if (ir_has(instr, IR_OP_LANEWISE) || instr->op == OP_fdot || instr->op == OP_ddx ||
               instr->op == OP_ddy) {
        plan_arithmetic(s, instr, planned);
    } else {
        if (instr->kind != IR_NO_VALUE)
            settle_home(s, instr, planned);
        if (instr->op == OP_vec)
            plan_vec(s, instr, planned);
        else if (instr->op == OP_load_scratch || planned->is_copied)
            mark_slot_index(s, instr);
        else
            plan_other(s, instr);
    }
}

static void count_uses(selector *s, const ir_instr *instr)
{
    bool is_modifier = instr->op == OP_fneg;
    for (uint32_t i = 0; i < instr->source_count && !is_modifier; i++) {
        const ir_instr *def = instr->sources[i].def;
        if (def->op == OP_fneg)
            def = def->sources[0].def;
        if (ir_has(def, IR_OP_FLOATS))
            continue;
        node_of(s, def)->uses++;
        node_of(s, def)->uses_by_sums += instr->op == OP_fadd || instr->op == OP_iadd;
    }
}

/* Read in place, each load of a chain such as `i = next[i]` would repeat all those before it. */
static void copy_indexed_indices(selector *s, const ir_instr *load)
{
    ir_value addresses[2];
    find_slot_addresses(s, load, addresses);
    for (unsigned i = 0; i < 2; i++) {
        const ir_instr *def = addresses[i].def;
        if (!def || !is_input_or_uniform(def))
            continue;
        ir_value inner[2];
        find_slot_addresses(s, def, inner);
        node_of(s, def)->is_copied = inner[0].def || inner[1].def;
    }
}

void vec4_plan_selection(selector *s)
{
    ir_function *function = s->be->shader->entry;
    for (uint32_t id = 0; id < function->id_count; id++)
        s->nodes[id].op = VEC4_OP_COUNT;
    IR_FOR_EACH(instr, function) {
        count_uses(s, instr);
        if (is_input_or_uniform(instr))
            copy_indexed_indices(s, instr);
    }
    s->block = 1;
    IR_FOR_EACH_REVERSE(instr, function)
        plan_instr(s, instr);
}
