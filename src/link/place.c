#include "link/place.h"

#include "link/symbols.h"

#include <stdlib.h>

/* Hands out lanes, counted from lane x of slot 0. The newest gap is filled first, which keeps
 * neighbours together. */
typedef struct packer {
    arena *memory;
    slot_rule rule;
    uint32_t slot_count;
    VEC(uint32_t) single_gaps;
    VEC(uint32_t) pair_gaps;
} packer;

static uint32_t take_slots(packer *p, uint32_t count)
{
    uint32_t first = p->slot_count;
    /* Past this, every target refuses; the count only has to stay large. */
    p->slot_count = (uint32_t)MIN((uint64_t)first + count, UINT32_MAX / 8);
    return first * 4;
}

static uint32_t take_lanes(packer *p, unsigned width)
{
    if (p->rule == SLOT_PER_VECTOR || width == 4)
        return take_slots(p, 1);
    if (width == 1 && p->single_gaps.count > 0)
        return VEC_POP(&p->single_gaps);
    if (width == 2 && p->pair_gaps.count > 0)
        return VEC_POP(&p->pair_gaps);

    uint32_t lane = take_lanes(p, width == 1 ? 2 : 4);
    if (width == 2)
        VEC_PUSH(p->memory, &p->pair_gaps, lane + 2);
    else
        VEC_PUSH(p->memory, &p->single_gaps, lane + width);
    return lane;
}

static void set_place(symbol_place *place, uint32_t lane, uint32_t vector_count, unsigned lane_mask,
                      uint32_t stride_lanes)
{
    place->is_placed = true;
    place->slot = lane / 4;
    place->component = (uint8_t)(lane % 4);
    place->vector_count = vector_count;
    place->lane_mask = (uint8_t)lane_mask;
    place->stride_lanes = stride_lanes;
}

static const ir_type *element_type(const program_symbol *symbol)
{
    return ir_type_without_arrays(symbol->type);
}

typedef struct symbol_usage {
    uint32_t vector_count; /* up to the last element that is used */
    bool is_indexed;
} symbol_usage;

static symbol_usage usage_of_symbol(const program_symbol *symbol, ir_stage stage, ir_usage usage)
{
    const symbol_place *place = &symbol->places[stage];
    symbol_usage result = {0};
    if (!place->variable || !usage.variables[place->variable->id])
        return result;

    for (uint32_t i = 0; i < symbol->type->vectors; i++) {
        ir_vector_usage vector = ir_usage_of(usage, place->variable, place->first_vector + i);
        if (vector.read || vector.written)
            result.vector_count = i + 1;
        result.is_indexed |= vector.is_indexed;
    }
    result.vector_count = round_up(result.vector_count, element_type(symbol)->vectors);
    return result;
}

uint32_t place_uniforms(program *linked, ir_stage stage, ir_usage usage, slot_rule rule)
{
    packer p = {.memory = &linked->ctx->scratch, .rule = rule};
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        program_symbol *symbol = &linked->uniforms.items[i];
        symbol_usage used = usage_of_symbol(symbol, stage, usage);
        if (used.vector_count == 0 || symbol->type->holds_opaque)
            continue;

        unsigned width = element_type(symbol)->lanes;
        bool packs = rule == SLOTS_PACKED && !used.is_indexed;
        uint32_t stride = packs && width <= 2 ? width : 4;
        uint32_t lane = packs && used.vector_count == 1
                            ? take_lanes(&p, width)
                            : take_slots(&p, (used.vector_count * stride + 3) / 4);
        set_place(&symbol->places[stage], lane, used.vector_count, ir_lane_mask(width), stride);
    }
    return p.slot_count;
}

uint32_t place_samplers(program *linked, ir_stage stage, ir_usage usage)
{
    packer p = {0};
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        program_symbol *symbol = &linked->uniforms.items[i];
        uint32_t count =
            symbol->type->holds_opaque ? usage_of_symbol(symbol, stage, usage).vector_count : 0;
        if (count > 0)
            set_place(&symbol->places[stage], take_slots(&p, count), count, 1, 4);
    }
    return p.slot_count;
}

/* The lowest run of `count` slots that are not taken. */
static uint32_t find_free_slots(uint64_t taken, uint32_t count, uint32_t end)
{
    for (uint32_t slot = 0; slot < end && slot + count <= 64; slot++) {
        if (!(taken >> slot & low_bits(count)))
            return slot;
    }
    return end;
}

uint32_t place_attributes(program *linked, ir_usage usage)
{
    uint64_t taken = 0;
    uint32_t end = 0;
    for (unsigned round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < linked->attributes.count; i++) {
            program_symbol *symbol = &linked->attributes.items[i];
            bool is_explicit = symbol->location != NO_LOCATION;
            if (is_explicit != (round == 0))
                continue;
            uint32_t count = usage_of_symbol(symbol, IR_STAGE_VERTEX, usage).vector_count;
            if (count == 0)
                continue;

            uint32_t slot = is_explicit ? symbol->location : find_free_slots(taken, count, end);
            set_place(&symbol->places[IR_STAGE_VERTEX],
                      slot * 4 + symbol->qualifiers->layouts[IR_LAYOUT_COMPONENT], count,
                      ir_lane_mask(element_type(symbol)->lanes), 4);
            taken |= slot < 64 ? low_bits(count) << slot : 0;
            end = MAX(end, slot + count);
        }
    }
    return end;
}

/* A varying that is to be placed. */
typedef struct passed_varying {
    uint32_t symbol;
    uint32_t vector_count;
    uint32_t interpolation;
    uint8_t lane_mask;
    bool is_indexed;
} passed_varying;

typedef struct varying_placer {
    program *linked;
    const varying_ends *ends;
    symbol_list symbols; /* the new list */
    VEC(passed_varying) passed;
} varying_placer;

static unsigned passed_lanes(const varying_placer *v, const program_symbol *symbol, uint32_t vector)
{
    const varying_ends *ends = v->ends;
    const symbol_place *from = &symbol->places[ends->producer];
    const symbol_place *to = &symbol->places[ends->consumer];
    unsigned lanes = ir_lane_mask(element_type(symbol)->lanes);
    if (v->linked->stages[ends->producer])
        lanes &= ir_usage_of(ends->writes, from->variable, from->first_vector + vector).written;
    if (!v->linked->stages[ends->consumer])
        return lanes;

    ir_vector_usage use = ir_usage_of(ends->reads, to->variable, to->first_vector + vector);
    lanes &= use.read;
    /* Coordinates in z and w must stay a pair that a sampler can load. */
    if (use.sampled == 0xc && count_bits(lanes) == 3)
        return 0xf;
    return lanes;
}

static void pass(varying_placer *v, const program_symbol *symbol, passed_varying varying)
{
    context *ctx = v->linked->ctx;
    varying.symbol = v->symbols.count;
    varying.interpolation = symbol->flags & INTERPOLATION_FLAGS;
    if (varying.lane_mask)
        VEC_PUSH(&ctx->scratch, &v->passed, varying);
    VEC_PUSH(&ctx->memory, &v->symbols, *symbol);
}

static program_symbol vector_of(arena *memory, const program_symbol *symbol, uint32_t vector)
{
    const ir_type *element = element_type(symbol);
    program_symbol part = *symbol;
    part.type = ir_vector_type(element->base, element->lanes);
    if (symbol->type->base == IR_ARRAY)
        part.name = arena_printf(memory, "%s[%u]", part.name, vector / element->vectors);
    if (ir_type_is_matrix(element))
        part.name = arena_printf(memory, "%s[%u]", part.name, vector % element->vectors);
    part.first_vector += vector;
    part.first_scalar += vector * element->lanes;
    for (unsigned stage = 0; stage < IR_STAGE_COUNT; stage++) {
        part.places[stage].type = part.type;
        part.places[stage].first_vector += vector;
        part.places[stage].first_scalar += vector * element->lanes;
    }
    return part;
}

static bool is_for_hardware(ir_builtin builtin)
{
    return builtin == IR_BUILTIN_POSITION || builtin == IR_BUILTIN_POINT_SIZE ||
           builtin == IR_BUILTIN_CLIP_VERTEX;
}

static void collect(varying_placer *v, program_symbol *symbol)
{
    const varying_ends *ends = v->ends;
    bool has_producer = varying_place(symbol, ends->producer, IR_MODE_OUTPUT);
    bool has_consumer = varying_place(symbol, ends->consumer, IR_MODE_INPUT);
    if (has_producer != (v->linked->stages[ends->producer] != NULL) ||
        has_consumer != (v->linked->stages[ends->consumer] != NULL) ||
        is_for_hardware(symbol_builtin(symbol))) {
        pass(v, symbol, (passed_varying){0});
        return;
    }

    uint32_t count = symbol->type->vectors;
    if (usage_of_symbol(symbol, ends->producer, ends->writes).is_indexed ||
        usage_of_symbol(symbol, ends->consumer, ends->reads).is_indexed) {
        uint8_t all = (uint8_t)ir_lane_mask(element_type(symbol)->lanes);
        pass(v, symbol,
             (passed_varying){.vector_count = count, .lane_mask = all, .is_indexed = true});
        return;
    }

    bool is_split = !ir_type_is_value(symbol->type);
    for (uint32_t i = 0; i < count; i++) {
        passed_varying varying = {.vector_count = 1,
                                  .lane_mask = (uint8_t)passed_lanes(v, symbol, i)};
        if (!is_split) {
            pass(v, symbol, varying);
        } else if (varying.lane_mask) {
            program_symbol part = vector_of(&v->linked->ctx->memory, symbol, i);
            pass(v, &part, varying);
        }
    }
}

/* Indexed arrays keep their order. The others go by interpolation, since a slot has only one. */
static int compare_varyings(const void *left, const void *right)
{
    const passed_varying *a = left;
    const passed_varying *b = right;
    if (a->is_indexed != b->is_indexed)
        return a->is_indexed ? -1 : 1;
    if (!a->is_indexed && a->interpolation != b->interpolation)
        return a->interpolation < b->interpolation ? -1 : 1;
    if (!a->is_indexed && count_bits(a->lane_mask) != count_bits(b->lane_mask))
        return count_bits(a->lane_mask) > count_bits(b->lane_mask) ? -1 : 1;
    return a->symbol < b->symbol ? -1 : 1;
}

uint32_t place_varyings(program *linked, const varying_ends *ends, slot_rule rule)
{
    varying_placer v = {.linked = linked, .ends = ends};
    VEC_RESERVE(&linked->ctx->memory, &v.symbols, linked->varyings.count);
    for (uint32_t i = 0; i < linked->varyings.count; i++)
        collect(&v, &linked->varyings.items[i]);
    linked->varyings = v.symbols;
    if (v.passed.count > 1)
        qsort(v.passed.items, v.passed.count, sizeof *v.passed.items, compare_varyings);

    packer p = {.memory = &linked->ctx->scratch, .rule = rule};
    for (uint32_t i = 0; i < v.passed.count; i++) {
        const passed_varying *varying = &v.passed.items[i];
        if (i > 0 && varying->interpolation != varying[-1].interpolation)
            p.single_gaps.count = p.pair_gaps.count = 0;
        uint32_t lane = varying->is_indexed ? take_slots(&p, varying->vector_count)
                                            : take_lanes(&p, count_bits(varying->lane_mask));

        symbol_place *places = v.symbols.items[varying->symbol].places;
        if (linked->stages[ends->producer])
            set_place(&places[ends->producer], lane + 4 * ends->first_output_slot,
                      varying->vector_count, varying->lane_mask, 4);
        if (linked->stages[ends->consumer])
            set_place(&places[ends->consumer], lane, varying->vector_count, varying->lane_mask, 4);
    }
    return p.slot_count;
}
