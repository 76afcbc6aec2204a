/* Selection of operands: constants, varyings, and vectors that are put together from parts. */
#include "base/number.h"
#include "target/mali/pp/select.h"

enum {
    /* A varying that was last used longer ago than so many nodes is loaded again, which frees its
     * register meanwhile. */
    VARYING_PATIENCE = 12,
};

pp_source pp_constant_source(pp_selector *s, pp_constant constant)
{
    VEC_PUSH(s->graph->memory, &s->graph->constants, constant);
    return pp_whole_source(SOURCE_CONSTANT, s->graph->constants.count - 1);
}

static bool is_literal(ir_value value)
{
    return value.def->op == OP_constant || value.def->op == OP_undef;
}

/* What is undefined becomes 0, so that no path reads a register that was never written. */
static uint16_t literal_lane(ir_value value, unsigned lane)
{
    if (value.def->op == OP_undef)
        return 0;
    uint16_t bits = half_to_bits(ir_constant_float(value, lane));
    return bits & HALF_EXPONENT ? bits : bits & HALF_SIGN;
}

pp_source pp_peek(pp_selector *s, ir_value value)
{
    unsigned positions = ir_lane_mask(value.lanes);
    if (!is_literal(value) && value.lanes == 1)
        return pp_scalar(s->values[value.def->id].source, value.swizzle);
    if (!is_literal(value))
        return pp_reswizzle(s->values[value.def->id].source, value.swizzle, positions);

    pp_constant constant = {0};
    for (unsigned lane = 0; lane < value.lanes; lane++)
        constant.lanes[lane] = literal_lane(value, lane);
    return pp_narrow(pp_constant_source(s, constant), positions);
}

/* All four lanes are loaded; liveness drops those that nothing reads. */
pp_source pp_make_readable(pp_selector *s, pp_source source)
{
    if (source.kind != SOURCE_VARYING)
        return source;

    pp_recent_load *load = &s->recent_loads[source.index];
    if (load->block != s->block || s->block->nodes.count - load->last_use > VARYING_PATIENCE) {
        load->block = s->block;
        load->temp = pp_new_temp(s->graph, ALL_LANES);
        s->graph->temps.items[load->temp].pinned = ALL_LANES;
        pp_node node = {.op = NODE_VARYING, .dest = load->temp, .mask = ALL_LANES};
        pp_plan_fetch(&node, pp_whole_source(SOURCE_VARYING, source.index), ALL_LANES);
        pp_add_node(s, node);
    }
    load->last_use = s->block->nodes.count;
    source.kind = SOURCE_TEMP;
    source.index = load->temp;
    return source;
}

pp_node *pp_producer(pp_selector *s, ir_value value)
{
    if (is_literal(value))
        return NULL;
    const pp_value *made = &s->values[value.def->id];
    if (made->block != s->block || made->source.modifiers != 0)
        return NULL;
    pp_node *last = &s->block->nodes.items[made->end_node - 1];
    unsigned reads = made->source.reads;
    return last->dest == made->source.index && (last->mask & reads) == reads ? last : NULL;
}

/* The lanes in `mask` whose position in the source is among the lanes `from`. */
static unsigned lanes_fed_by(pp_source source, unsigned mask, unsigned from)
{
    unsigned fed = 0;
    FOR_EACH_BIT(lane, mask) {
        if (from & BIT(pp_swizzled_lane(source.swizzle, lane)))
            fed |= BIT(lane);
    }
    return fed;
}

/* Has the nodes of a value that nothing else uses write `dest` themselves, if they can. */
static bool retarget(pp_selector *s, const pp_value *made, pp_source source, uint32_t dest,
                     unsigned mask)
{
    if (made->users != 1 || made->block != s->block || source.modifiers != 0 ||
        s->graph->temps.items[source.index].pinned)
        return false;

    pp_node *nodes = s->block->nodes.items;
    for (uint32_t i = made->first_node; i < made->end_node; i++) {
        if (nodes[i].dest == source.index && pp_info(&nodes[i])->units == BIT(PP_COMBINE) &&
            !pp_is_one_lane(lanes_fed_by(source, mask, nodes[i].mask)))
            return false;
    }
    for (uint32_t i = made->first_node; i < made->end_node; i++) {
        unsigned fed =
            nodes[i].dest == source.index ? lanes_fed_by(source, mask, nodes[i].mask) : 0;
        if (fed != 0) {
            nodes[i].dest = dest;
            pp_reshape(&nodes[i], source.swizzle, fed);
        }
    }
    return true;
}

/* Loads a varying straight into its place, if it arrives in the right lanes. */
static bool load_in_place(pp_selector *s, pp_source source, uint32_t dest, unsigned mask)
{
    pp_node node = {.op = NODE_VARYING, .dest = dest, .mask = (uint8_t)mask};
    if (source.kind != SOURCE_VARYING || source.modifiers != 0 ||
        !pp_plan_fetch(&node, source, mask))
        return false;
    s->graph->temps.items[dest].pinned |= (uint8_t)mask;
    pp_add_node(s, node);
    return true;
}

/* The lanes of a vector that one move can write. */
typedef struct vector_part {
    pp_source source;
    unsigned mask;
    const pp_value *made; /* null unless the lanes come from one instruction */
} vector_part;

static void write_part(pp_selector *s, uint32_t dest, vector_part part)
{
    if (part.made && retarget(s, part.made, part.source, dest, part.mask))
        return;
    if (part.made && part.made->users == 1 && load_in_place(s, part.source, dest, part.mask))
        return;
    pp_add_node(s, pp_move(dest, part.mask, pp_make_readable(s, part.source)));
}

static bool reads_same_place(pp_source a, pp_source b)
{
    return a.kind == b.kind && a.index == b.index && a.modifiers == b.modifiers;
}

/* Returns the number of parts. */
static unsigned find_parts(pp_selector *s, const ir_value *scalars, unsigned count,
                           vector_part parts[IR_MAX_LANES])
{
    pp_source literals = {0};
    unsigned part_count = 0;
    for (unsigned lane = 0; lane < count; lane++) {
        const pp_value *made = NULL;
        pp_source source;
        if (is_literal(scalars[lane])) {
            if (literals.kind == SOURCE_NONE)
                literals = pp_constant_source(s, (pp_constant){0});
            s->graph->constants.items[literals.index].lanes[lane] = literal_lane(scalars[lane], 0);
            source = pp_scalar(literals, lane);
        } else {
            made = &s->values[scalars[lane].def->id];
            source = pp_peek(s, scalars[lane]);
        }

        vector_part *part = parts;
        while (part < parts + part_count && !reads_same_place(part->source, source))
            part++;
        if (part == parts + part_count)
            parts[part_count++] = (vector_part){.source = source, .made = made};
        if (part->made != made)
            part->made = NULL;
        unsigned position = 3U << 2 * lane;
        part->source.swizzle =
            (uint8_t)((part->source.swizzle & ~position) | (source.swizzle & position));
        part->source.reads |= source.reads;
        part->mask |= BIT(lane);
    }
    return part_count;
}

pp_source pp_gather(pp_selector *s, const ir_value *scalars, unsigned count)
{
    vector_part parts[IR_MAX_LANES];
    unsigned part_count = find_parts(s, scalars, count, parts);
    if (part_count == 1)
        return parts[0].source;

    uint32_t dest = pp_new_temp(s->graph, ir_lane_mask(count));
    for (unsigned i = 0; i < part_count; i++)
        write_part(s, dest, parts[i]);
    return pp_temp_source(dest, ir_lane_mask(count));
}

void pp_copy(pp_selector *s, uint32_t dest, unsigned first_lane, ir_value value)
{
    unsigned mask = ir_lane_mask(value.lanes) << first_lane;
    pp_source source = pp_reswizzle(pp_peek(s, value), IR_IDENTITY << 2 * first_lane, mask);
    if (load_in_place(s, source, dest, mask))
        return;

    /* A move that repeats a lane cannot be coalesced, but its producer may repeat it for free. */
    if (source.kind == SOURCE_TEMP && ir_lane_count(source.reads) < value.lanes) {
        uint32_t widened = pp_new_temp(s->graph, mask);
        if (retarget(s, &s->values[value.def->id], source, widened, mask))
            source = pp_temp_source(widened, mask);
    }
    pp_add_node(s, pp_move(dest, mask, pp_make_readable(s, source)));
}
