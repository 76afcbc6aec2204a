/* The rules for sharing an instruction. Only data paths that a shipping compiler uses are taken:
 *
 *     the varying field's register      to any arithmetic unit, the store and the branch
 *     a multiplier's or an adder's      to the combiner, the store and the branch
 *     a multiplier, with no register    to operand A of the adder of its width
 *     the sampler and the load          to any arithmetic unit and the branch
 *
 * A unit may overwrite what it or an earlier stage reads. The combiner and the store share no
 * instruction with a branch. */
#include "target/mali/pp/bundle.h"

enum {
    LAST_STAGE = BIT(PP_COMBINE) | BIT(PP_STORE) | BIT(PP_BRANCH),
    FIELD_READERS = ARITHMETIC_UNITS | BIT(PP_BRANCH),
    BEFORE_MULTIPLIERS = BIT(PP_VARYING) | BIT(PP_SAMPLER) | BIT(PP_LOAD),
    NO_UNIT = UNIT_COUNT,
};

/* How a node stands to those in a bundle. */
typedef struct relation {
    unsigned readers;     /* the units that read its result */
    unsigned overwriters; /* those that write what it reads */
    unsigned rewriters;   /* those that write what it writes */
} relation;

static bool reads_result(pp_source source, const pp_node *writer)
{
    return source.index == writer->dest && (source.reads & writer->mask) && pp_names_temp(source);
}

static relation relate(const pp_bundle *bundle, const pp_node *node)
{
    relation r = {0};
    FOR_EACH_BIT(unit, bundle->units) {
        const pp_node *later = bundle->nodes[unit];
        for (unsigned i = 0; i < later->source_count; i++) {
            if (reads_result(later->sources[i], node))
                r.readers |= BIT(unit);
        }
        for (unsigned i = 0; i < node->source_count; i++) {
            if (reads_result(node->sources[i], later))
                r.overwriters |= BIT(unit);
        }
        if (later->dest == node->dest && (later->mask & node->mask))
            r.rewriters |= BIT(unit);
    }
    return r;
}

/* The units whose register these readers can see. */
static unsigned units_visible_to(unsigned readers)
{
    if (readers == 0)
        return ~0U;
    if (readers & BEFORE_MULTIPLIERS)
        return 0;
    if (readers & (MULTIPLIERS | ADDERS))
        return BIT(PP_VARYING);
    return BIT(PP_VARYING) | MULTIPLIERS | ADDERS;
}

/* The units that read before all of these write. */
static unsigned units_ahead_of(unsigned writers)
{
    if (writers == 0)
        return ~0U;
    if (writers & BIT(PP_VARYING))
        return 0;
    if (writers & MULTIPLIERS)
        return BEFORE_MULTIPLIERS;
    return BEFORE_MULTIPLIERS | MULTIPLIERS | (writers & ADDERS ? 0 : ADDERS);
}

/* Where a set of constants has a value, or gets it; 4 if it is full. */
static unsigned find_constant(uint16_t set[4], uint8_t *count, uint16_t value)
{
    for (unsigned i = 0; i < *count; i++) {
        if (set[i] == value)
            return i;
    }
    if (*count == 4)
        return 4;
    set[*count] = value;
    return (*count)++;
}

static bool add_constants_to(pp_ports *ports, unsigned set, const pp_constant *constant,
                             pp_source *source)
{
    uint16_t values[4];
    memcpy(values, ports->constants[set], sizeof values);
    uint8_t count = ports->constant_counts[set];
    unsigned places = 0;
    FOR_EACH_BIT(lane, source->reads) {
        unsigned place = find_constant(values, &count, constant->lanes[lane]);
        if (place == 4)
            return false;
        places |= place << 2 * lane;
    }
    memcpy(ports->constants[set], values, sizeof values);
    ports->constant_counts[set] = count;
    pp_source field = {SOURCE_FIELD, (uint8_t)places, .index = PP_REG_CONST0 + set};
    *source = pp_redirect(*source, field);
    return true;
}

static bool add_constants(pp_ports *ports, const pp_constant *constant, pp_source *source)
{
    return add_constants_to(ports, 0, constant, source) ||
           add_constants_to(ports, 1, constant, source);
}

static bool claim_ports(const pp_graph *graph, pp_ports *ports, pp_node *node)
{
    for (unsigned i = 0; i < node->source_count; i++) {
        pp_source *source = &node->sources[i];
        if (pp_needs_load(*source)) {
            if (ports->row.kind == SOURCE_NONE)
                ports->row = *source;
            else if (ports->row.kind != source->kind || ports->row.index != source->index)
                return false;
        } else if (source->kind == SOURCE_CONSTANT &&
                   !add_constants(ports, &graph->constants.items[source->index], source)) {
            return false;
        }
    }
    return true;
}

void pp_reserve_jump(pp_bundle *bundle)
{
    bundle->closed |= LAST_STAGE;
}

static void put(pp_graph *graph, pp_bundle *bundle, unsigned unit, const pp_node *node)
{
    pp_node *copy = arena_alloc(graph->memory, sizeof *copy);
    *copy = *node;
    bundle->nodes[unit] = copy;
    bundle->units |= (uint16_t)BIT(unit);
    bundle->closed |= (uint16_t)BIT(unit);
    if (unit == PP_BRANCH)
        bundle->closed |= LAST_STAGE;
    else if (BIT(unit) & LAST_STAGE)
        bundle->closed |= BIT(PP_BRANCH);
    if (pp_excludes_combiner(node))
        bundle->closed |= BIT(PP_COMBINE);
}

static void swap_operands(pp_node *node)
{
    pp_source a = node->sources[0];
    node->sources[0] = node->sources[1];
    node->sources[1] = a;
}

/* The combiner multiplies with no modifier on the result or on operand B, and moves by multiplying
 * by one. */
static bool suits_combiner(const pp_ports *ports, const pp_node *node)
{
    if (node->op != NODE_MOVE && node->op != NODE_MUL)
        return true;
    if (node->modifier != PP_UNMODIFIED)
        return false;

    /* What comes from the stack may be lanes that were never written, which must only be copied. */
    pp_source moved = node->sources[0];
    if (node->op == NODE_MOVE &&
        (moved.kind == SOURCE_STACK || (moved.kind == SOURCE_FIELD && moved.index == PP_REG_LOAD)))
        return false;
    if (node->op == NODE_MOVE)
        return ports->constant_counts[0] < 4 || ports->constant_counts[1] < 4;
    return node->scale == 0 &&
           !(node->sources[0].modifiers & node->sources[1].modifiers & SOURCE_ABSOLUTE);
}

static void adapt_to_combiner(pp_ports *ports, pp_node *node)
{
    if (node->op == NODE_MOVE) {
        node->op = NODE_MUL;
        node->sources[1] = pp_scalar(pp_whole_source(SOURCE_CONSTANT, 0), 0);
        node->source_count = 2;
        add_constants(ports, &(pp_constant){{HALF_ONE}}, &node->sources[1]);
    } else if (node->op == NODE_MUL) {
        if (node->sources[1].modifiers & SOURCE_ABSOLUTE)
            swap_operands(node);
        node->sources[0].modifiers ^= node->sources[1].modifiers;
        node->sources[1].modifiers = 0;
    }
}

/* A late unit leaves room for the node's producer in the same instruction. Otherwise scalars keep
 * off the vector units, and the combiner is kept for what only it can do. */
static unsigned choose_unit(unsigned units, const pp_bundle *bundle, pp_situation situation)
{
    static const uint8_t by_default[] = {PP_SMUL, PP_SADD, PP_COMBINE, PP_VMUL, PP_VADD};
    if (pp_is_one_lane(units))
        return units ? lowest_bit(units) : NO_UNIT;

    if (situation.producers & MULTIPLIERS) {
        unsigned open = ~(unsigned)bundle->closed;
        if ((units & BIT(PP_SADD)) && (open & BIT(PP_SMUL)) && !situation.has_vector_producer)
            return PP_SADD;
        if ((units & BIT(PP_VADD)) && (open & BIT(PP_VMUL)))
            return PP_VADD;
    }
    if ((units & BIT(PP_COMBINE)) && (situation.producers & (MULTIPLIERS | ADDERS)))
        return PP_COMBINE;
    for (size_t i = 0;; i++) {
        if (units & BIT(by_default[i]))
            return by_default[i];
    }
}

/* Which operand of an adder could take a node's result through the chain, or -1. */
static int chained_operand(const pp_node *adder, const pp_node *node)
{
    int found = -1;
    for (int i = 0; i < adder->source_count; i++) {
        if (!reads_result(adder->sources[i], node))
            continue;
        if (found >= 0 || (adder->sources[i].reads & ~node->mask))
            return -1;
        found = i;
    }
    bool reads_twice = adder->op == NODE_DDX || adder->op == NODE_DDY;
    return reads_twice || (found == 1 && adder->op == NODE_SELECT) ? -1 : found;
}

/* The multiplier from which a node could feed its only reader, or NO_UNIT. */
static unsigned find_chain(const pp_bundle *bundle, const pp_node *node, unsigned readers)
{
    if (readers != BIT(PP_VADD) && readers != BIT(PP_SADD))
        return NO_UNIT;
    unsigned adder = lowest_bit(readers);
    if (chained_operand(bundle->nodes[adder], node) < 0)
        return NO_UNIT;
    return adder == PP_VADD ? PP_VMUL : PP_SMUL;
}

static void chain(pp_node *adder, pp_node *node)
{
    if (chained_operand(adder, node) == 1) {
        swap_operands(adder);
        if (adder->op == NODE_GT || adder->op == NODE_GE) {
            adder->sources[0].modifiers ^= SOURCE_NEGATED;
            adder->sources[1].modifiers ^= SOURCE_NEGATED;
        }
    }
    adder->sources[0].kind = SOURCE_CHAIN;
    node->dest = NO_TEMP;
    node->mask = 0;
}

static void put_condition(pp_graph *graph, pp_bundle *bundle, pp_node *select)
{
    pp_node condition = {.op = select->condition,
                         .loc = select->loc,
                         .dest = NO_TEMP,
                         .source_count = select->source_count - 2,
                         .sources = {select->sources[2], select->sources[3]}};
    put(graph, bundle, PP_SMUL, &condition);
    select->source_count = 2;
}

static bool place_operation(pp_graph *graph, pp_bundle *bundle, pp_node node, relation r,
                            pp_situation situation)
{
    unsigned units = pp_free_units(bundle, &node) & units_ahead_of(r.overwriters);
    unsigned feeder = situation.outliving ? NO_UNIT : find_chain(bundle, &node, r.readers);
    bool chains = (units & BIT(feeder)) != 0;
    units &= chains ? BIT(feeder) : units_visible_to(r.readers);
    if (r.rewriters)
        units &= r.rewriters & ARITHMETIC_UNITS ? BIT(PP_VARYING) : 0;

    pp_ports ports = bundle->ports;
    if (units == 0 || !claim_ports(graph, &ports, &node))
        return false;
    if ((units & BIT(PP_COMBINE)) && !suits_combiner(&ports, &node))
        units &= ~BIT(PP_COMBINE);
    unsigned unit = choose_unit(units, bundle, situation);
    if (unit == NO_UNIT)
        return false;

    if (chains)
        chain(bundle->nodes[lowest_bit(r.readers)], &node);
    else if (unit == PP_COMBINE)
        adapt_to_combiner(&ports, &node);
    else if (node.op == NODE_SELECT)
        put_condition(graph, bundle, &node);
    bundle->ports = ports;
    put(graph, bundle, unit, &node);
    return true;
}

static bool can_read_field(unsigned unit, pp_source source, const pp_node *node)
{
    return (BIT(unit) & FIELD_READERS) && (source.reads & ~node->mask) == 0;
}

/* The move that a lookup or load still needs, once all who can read its field do so. */
static pp_node remaining_move(const pp_bundle *bundle, const pp_node *node, pp_source field,
                              unsigned outliving, unsigned *readers)
{
    unsigned lanes = outliving;
    FOR_EACH_BIT(unit, *readers) {
        *readers &= ~BIT(unit);
        const pp_node *reader = bundle->nodes[unit];
        for (unsigned i = 0; i < reader->source_count; i++) {
            pp_source source = reader->sources[i];
            if (reads_result(source, node) && !can_read_field(unit, source, node)) {
                lanes |= source.reads & node->mask;
                *readers |= BIT(unit);
            }
        }
    }
    return lanes ? pp_move(node->dest, lanes, field) : (pp_node){0};
}

static void read_field(pp_bundle *bundle, const pp_node *node, pp_source field, unsigned readers)
{
    FOR_EACH_BIT(unit, readers) {
        pp_node *reader = bundle->nodes[unit];
        for (unsigned i = 0; i < reader->source_count; i++) {
            pp_source *source = &reader->sources[i];
            if (reads_result(*source, node) && can_read_field(unit, *source, node))
                *source = pp_redirect(*source, field);
        }
    }
}

static void put_lookup(pp_graph *graph, pp_bundle *bundle, pp_node node)
{
    pp_node coordinates = {.op = NODE_VARYING,
                           .loc = node.loc,
                           .dest = NO_TEMP,
                           .source_count = 1,
                           .sources = {node.sources[1]},
                           .fetch = node.fetch};
    put(graph, bundle, PP_VARYING, &coordinates);
    node.sources[0] = node.sources[2];
    node.source_count = 1;
    put(graph, bundle, PP_SAMPLER, &node);
}

static bool place_fetch(pp_graph *graph, pp_bundle *bundle, pp_node node, relation r,
                        unsigned outliving)
{
    bool is_lookup = node.op == NODE_SAMPLE;
    bool is_free =
        is_lookup ? !(bundle->closed & BIT(PP_VARYING)) : bundle->ports.row.kind == SOURCE_NONE;
    if (!is_free || r.rewriters || (r.overwriters & BIT(PP_VARYING)))
        return false;

    pp_source field = node.sources[0];
    field.kind = SOURCE_FIELD;
    field.index = is_lookup ? PP_REG_SAMPLER : PP_REG_LOAD;
    relation of_move = {.readers = r.readers};
    pp_node move = remaining_move(bundle, &node, field, outliving, &of_move.readers);
    move.loc = node.loc;
    if (move.mask != 0 &&
        !place_operation(graph, bundle, move, of_move, (pp_situation){.outliving = move.mask}))
        return false;
    read_field(bundle, &node, field, r.readers);

    node.dest = NO_TEMP;
    node.mask = 0;
    if (is_lookup) {
        put_lookup(graph, bundle, node);
    } else {
        bundle->ports.row = field;
        put(graph, bundle, PP_LOAD, &node);
    }
    return true;
}

bool pp_place(pp_graph *graph, pp_bundle *bundle, const pp_node *node, pp_situation situation)
{
    relation r = relate(bundle, node);
    if (node->op == NODE_SAMPLE || node->op == NODE_LOAD)
        return place_fetch(graph, bundle, *node, r, situation.outliving);
    return place_operation(graph, bundle, *node, r, situation);
}
