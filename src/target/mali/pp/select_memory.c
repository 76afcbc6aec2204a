/* Selection of loads, stores and lookups. */
#include "target/mali/pp/select.h"

/* The lanes from `component` up. */
static pp_source lanes_from(pp_source whole, unsigned component, unsigned lanes)
{
    return pp_reswizzle(whole, PP_IDENTITY_SWIZZLE >> 2 * component, ir_lane_mask(lanes));
}

/* A load has no swizzle: it brings an aligned run of 1, 2 or 4 lanes to the lanes from x. */
bool pp_plan_fetch(pp_node *node, pp_source varying, unsigned mask)
{
    unsigned first = lowest_bit(mask);
    unsigned shift = pp_swizzled_lane(varying.swizzle, first) - first;
    FOR_EACH_BIT(lane, mask) {
        if (pp_swizzled_lane(varying.swizzle, lane) != lane + shift)
            return false;
    }
    if (varying.index >= SLOT_FRAG_COORD) {
        unsigned source = PP_FROM_FRAG_COORD + varying.index - SLOT_FRAG_COORD;
        node->fetch = (pp_fetch){.source = (uint8_t)source, .lanes = 4};
        return shift == 0;
    }

    unsigned lanes = mask > 3 ? 4 : highest_bit(mask) + 1;
    node->fetch = (pp_fetch){.source = PP_FROM_VARYING,
                             .lanes = (uint8_t)lanes,
                             .offset = (uint8_t)((4 * varying.index + shift) / lanes)};
    return shift < 4 && shift % lanes == 0;
}

static pp_source select_system_value(pp_selector *s, const ir_instr *instr)
{
    uint32_t slot = SLOT_FRAG_COORD;
    if (instr->immediate == IR_BUILTIN_POINT_COORD) {
        slot = SLOT_POINT_COORD;
    } else if (instr->immediate == IR_BUILTIN_FRONT_FACING) {
        slot = SLOT_FRONT_FACING;
    } else if (instr->immediate != IR_BUILTIN_FRAG_COORD) {
        error_at(s->graph->ctx, instr->loc,
                 "a Mali-400 fragment shader has no such built-in value");
        context_refuse(s->graph->ctx);
    }
    return lanes_from(pp_whole_source(SOURCE_VARYING, slot), 0, instr->lanes);
}

static pp_source index_of(pp_selector *s, const ir_instr *instr)
{
    ir_value index = ir_io_index(instr);
    return index.def ? pp_operand_of(s, index) : (pp_source){0};
}

static pp_source load_indexed_varying(pp_selector *s, const ir_instr *instr)
{
    unsigned mask = ir_lane_mask(instr->lanes) << instr->io.component;
    uint32_t dest = pp_new_temp(s->graph, mask);
    s->graph->temps.items[dest].pinned = (uint8_t)mask;
    pp_add_node(s, (pp_node){.op = NODE_VARYING,
                             .dest = dest,
                             .mask = (uint8_t)mask,
                             .source_count = 1,
                             .sources = {index_of(s, instr)},
                             .fetch = {PP_FROM_VARYING, 4, (uint8_t)instr->io.slot}});
    return lanes_from(pp_whole_source(SOURCE_TEMP, dest), instr->io.component, instr->lanes);
}

/* Arrays lie at the top of the stack, where their size settles their address. */
static uint32_t array_memory(pp_selector *s, const ir_instr *instr)
{
    pp_graph *graph = s->graph;
    if (s->arrays == NO_TEMP) {
        s->arrays = pp_new_temp(graph, ALL_LANES);
        graph->temps.items[s->arrays].is_on_stack = true;
    }
    graph->stack_slots = MAX(graph->stack_slots, instr->io.slot + instr->io.slot_count);
    graph->temps.items[s->arrays].address = -(int32_t)graph->stack_slots;
    return s->arrays;
}

static void load_row(pp_selector *s, const ir_instr *instr, uint32_t dest, unsigned mask,
                     pp_source row)
{
    pp_node node = pp_move(dest, mask, row);
    node.op = NODE_LOAD;
    node.slot = row.kind == SOURCE_STACK ? (uint16_t)instr->io.slot : 0;
    node.sources[node.source_count++] = index_of(s, instr);
    pp_add_node(s, node);
}

pp_source pp_select_load(pp_selector *s, const ir_instr *instr)
{
    if (instr->op == OP_load_system)
        return select_system_value(s, instr);

    bool is_indexed = instr->source_count > 0;
    if (instr->op == OP_load_input && is_indexed)
        return load_indexed_varying(s, instr);

    pp_source row = pp_whole_source(SOURCE_UNIFORM, instr->io.slot);
    if (instr->op == OP_load_input)
        row.kind = SOURCE_VARYING;
    else if (instr->op == OP_load_scratch)
        row = pp_whole_source(SOURCE_STACK, array_memory(s, instr));
    row = lanes_from(row, instr->io.component, instr->lanes);
    if (!is_indexed && row.kind != SOURCE_STACK)
        return row;

    unsigned mask = ir_lane_mask(instr->lanes);
    uint32_t dest = pp_new_temp(s->graph, mask);
    load_row(s, instr, dest, mask, row);
    return pp_temp_source(dest, mask);
}

static void copy_stored_lanes(pp_selector *s, const ir_instr *instr, uint32_t dest)
{
    ir_value value = instr->sources[0];
    if (instr->io.mask == ir_lane_mask(value.lanes)) {
        pp_copy(s, dest, instr->io.component, value);
        return;
    }
    unsigned shift = instr->io.component;
    unsigned mask = (unsigned)instr->io.mask << shift;
    pp_source source = pp_operand_of(s, value);
    pp_add_node(s, pp_move(dest, mask, pp_reswizzle(source, IR_IDENTITY << 2 * shift, mask)));
}

/* A store fills a whole slot, so the lanes that are to stay are loaded first. */
static void store_array_element(pp_selector *s, const ir_instr *instr)
{
    uint32_t memory = array_memory(s, instr);
    unsigned lanes = ir_lane_mask(instr->sources[0].lanes);
    uint32_t element = pp_new_temp(s->graph, lanes);
    if (instr->io.mask != lanes)
        load_row(s, instr, element, lanes & ~instr->io.mask, pp_whole_source(SOURCE_STACK, memory));
    copy_stored_lanes(s, instr, element);

    pp_node store = pp_move(memory, lanes, pp_whole_source(SOURCE_TEMP, element));
    store.op = NODE_STORE;
    store.slot = (uint16_t)instr->io.slot;
    store.sources[store.source_count++] = index_of(s, instr);
    pp_add_node(s, store);
}

void pp_select_store(pp_selector *s, const ir_instr *instr)
{
    if (instr->io.mask == 0)
        return;
    if (instr->op == OP_store_scratch) {
        store_array_element(s, instr);
        return;
    }

    pp_lanes *output = &s->graph->outputs[instr->io.slot];
    if (output->mask == 0)
        output->temp = pp_new_temp(s->graph, 0);
    output->mask |= (uint8_t)(instr->io.mask << instr->io.component);
    pp_temp *temp = &s->graph->temps.items[output->temp];
    temp->lanes = temp->pinned = output->mask;
    copy_stored_lanes(s, instr, output->temp);
}

/* A varying that feeds the sampler itself keeps some 24 bits; in a register it would have 16.
 * `coordinates` ends with the projector, if there is one. */
static bool fetch_from_varying(pp_node *node, pp_source coordinates, unsigned count, bool projects)
{
    if (coordinates.kind != SOURCE_VARYING || coordinates.modifiers != 0 ||
        coordinates.index >= SLOT_FRAG_COORD)
        return false;
    if (!projects)
        return pp_plan_fetch(node, coordinates, ir_lane_mask(count));

    unsigned divisor = pp_swizzled_lane(coordinates.swizzle, count - 1);
    for (unsigned lane = 0; lane < count - 1; lane++) {
        if (pp_swizzled_lane(coordinates.swizzle, lane) != lane || lane >= divisor)
            return false;
    }
    node->fetch = (pp_fetch){divisor == 2 ? PP_FROM_VARYING_BY_Z : PP_FROM_VARYING_BY_W, 4,
                             (uint8_t)coordinates.index};
    return divisor >= 2;
}

static void select_coordinates(pp_selector *s, const ir_instr *instr, pp_node *node)
{
    ir_value coord = ir_texture_source(instr, IR_ROLE_COORD);
    ir_value projector = ir_texture_source(instr, IR_ROLE_PROJECTOR);
    bool is_cube = instr->texture.shape.dimension == IR_DIM_CUBE;
    bool projects = projector.def != NULL;
    unsigned count = coord.lanes;

    pp_source coordinates;
    if (projects) {
        ir_value scalars[IR_MAX_LANES];
        for (unsigned lane = 0; lane < count; lane++)
            scalars[lane] = ir_lane(coord, lane);
        scalars[count++] = projector;
        coordinates = pp_gather(s, scalars, count);
    } else {
        coordinates = pp_peek(s, coord);
    }

    if (fetch_from_varying(node, coordinates, count, projects)) {
        if (is_cube)
            node->fetch.source = PP_FROM_VARYING_CUBE;
        return;
    }
    node->fetch = (pp_fetch){.source = is_cube ? PP_FROM_REGISTER_CUBE : PP_FROM_REGISTER};
    if (projects) {
        node->fetch.source = count == 4 ? PP_FROM_REGISTER_BY_W : PP_FROM_REGISTER_BY_Z;
        if (count == 2)
            coordinates = pp_reswizzle(coordinates, IR_SWIZZLE(0, 0, 1, 1), ALL_LANES);
    }
    node->sources[1] = pp_make_readable(s, coordinates);
}

pp_source pp_select_sample(pp_selector *s, const ir_instr *instr)
{
    unsigned mask = ir_lane_mask(instr->lanes);
    uint32_t dest = pp_new_temp(s->graph, mask);
    pp_node node = pp_move(dest, mask, pp_whole_source(SOURCE_FIELD, PP_REG_SAMPLER));
    node.op = NODE_SAMPLE;
    node.source_count = 3;
    node.sampler = (uint8_t)instr->texture.unit;
    select_coordinates(s, instr, &node);

    ir_value lod = ir_texture_source(instr, IR_ROLE_LOD);
    node.lod_is_explicit = lod.def != NULL;
    if (!lod.def)
        lod = ir_texture_source(instr, IR_ROLE_BIAS);
    if (lod.def)
        node.sources[2] = pp_operand_of(s, lod);
    pp_add_node(s, node);
    return pp_temp_source(dest, mask);
}
