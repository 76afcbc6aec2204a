/* Gives each scalar of the inputs and outputs its word.
 *
 * A location that the source states is kept. Others follow the last of those, in one of three ways.
 * For a fragment shader, which interpolates word by word, only the scalars that are passed get
 * words, side by side. Between the other stages, which index memory, whole variables do. At the
 * edge of a program each vector gets a location, so that the places do not depend on the other
 * side. */
#include "target/amd/abi.h"

typedef struct placer {
    amd_plan *plan;
    amd_stage_plan *sides[2]; /* the writer and the reader; either may be null */
    uint32_t next_words[2];   /* of vertices, and of the patch */
} placer;

enum {
    WRITER,
    READER
};

static uint16_t *words_of(const amd_plan *plan, amd_stage_plan *stage, const symbol_place *place)
{
    amd_variable_plan *variable = &stage->variables[place->variable->id];
    if (!variable->words) {
        size_t size = ir_vertex_type(stage->shader, place->variable)->scalars * sizeof(uint16_t);
        variable->words = memset(arena_alloc(&plan->ctx->memory, size), 0xff, size);
    }
    return variable->words + place->first_scalar;
}

static symbol_place *side_of(const placer *p, program_symbol *symbol, unsigned side)
{
    return p->sides[side] ? varying_place(symbol, p->sides[side]->shader->stage,
                                          side == WRITER ? IR_MODE_OUTPUT : IR_MODE_INPUT)
                          : NULL;
}

/* The lanes of one vector that a stage reads, or writes, in any vertex. */
static unsigned lanes_used(const amd_stage_plan *stage, const symbol_place *place, uint32_t vector)
{
    const ir_variable *variable = place->variable;
    uint32_t step = ir_vertex_type(stage->shader, variable)->vectors;
    unsigned lanes = 0;
    for (uint32_t i = place->first_vector + vector;
         vector < place->type->vectors && i < variable->type->vectors; i += step) {
        ir_vector_usage usage = ir_usage_of(stage->usage, variable, i);
        lanes |= variable->mode == IR_MODE_INPUT ? usage.read : usage.written;
    }
    return lanes & ir_lane_mask(ir_type_without_arrays(place->type)->lanes);
}

/* Lays out one side of a symbol. Returns the word after its last. */
static uint32_t set_words(const amd_plan *plan, amd_stage_plan *stage, symbol_place *place,
                          uint32_t first, bool is_dense)
{
    unsigned lanes = ir_type_without_arrays(place->type)->lanes;
    unsigned width = amd_scalar_words(place->type);
    uint32_t stride = is_dense ? lanes * width : round_up(lanes * width, 4);
    uint16_t *words = words_of(plan, stage, place);
    uint64_t end = first + (uint64_t)(place->type->vectors - 1) * stride + lanes * width;
    for (uint32_t i = 0; end <= AMD_WORD_COUNT && i < place->type->scalars; i++)
        words[i] = (uint16_t)(first + i / lanes * stride + i % lanes * width);

    place->is_placed = true;
    place->slot = first / 4;
    place->component = (uint8_t)(first % 4);
    place->vector_count = place->type->vectors;
    place->lane_mask = (uint8_t)ir_lane_mask(lanes);
    place->stride_lanes = stride;
    return (uint32_t)MIN(end, UINT32_MAX / 2);
}

static void hold_to_limit(const amd_plan *plan, const program_symbol *symbol,
                          const symbol_place *place, uint32_t words, uint32_t locations)
{
    if (words > 4 * locations)
        AMD_REFUSE(plan->ctx, place->variable->loc,
                   "with '%s', the shader needs %u locations for its %s; there are %u",
                   symbol->name, (words + 3) / 4,
                   place->variable->mode == IR_MODE_INPUT ? "inputs" : "outputs", locations);
}

static void place_user(placer *p, program_symbol *symbol, uint32_t first, bool is_dense)
{
    uint32_t *next = &p->next_words[(symbol->flags & IR_PATCH) != 0];
    for (unsigned side = WRITER; side <= READER; side++) {
        symbol_place *place = side_of(p, symbol, side);
        if (!place)
            continue;
        uint32_t end = set_words(p->plan, p->sides[side], place, first, is_dense);
        hold_to_limit(p->plan, symbol, place, end - 4 * AMD_SLOT_USER, AMD_MAX_LOCATIONS);
        *next = MAX(*next, end);
    }
}

/* AMD_NO_WORD for one that goes as any varying does. */
static uint32_t builtin_word(const placer *p, ir_builtin builtin)
{
    const amd_stage_plan *source = p->sides[WRITER] ? p->sides[WRITER] : p->sides[READER];
    switch (builtin) {
    case IR_BUILTIN_POSITION:
        return 4 * AMD_SLOT_POSITION;
    case IR_BUILTIN_POINT_SIZE:
        return 4 * AMD_SLOT_POINT_SIZE;
    case IR_BUILTIN_CLIP_DISTANCE:
        return 4 * AMD_SLOT_DISTANCES;
    case IR_BUILTIN_CULL_DISTANCE:
        return 4 * AMD_SLOT_DISTANCES + source->clip_distances;
    case IR_BUILTIN_PRIMITIVE_ID:
        return 4 * AMD_SLOT_PRIMITIVE_ID;
    case IR_BUILTIN_LAYER:
        return 4 * AMD_SLOT_LAYER;
    case IR_BUILTIN_VIEWPORT_INDEX:
        return 4 * AMD_SLOT_VIEWPORT;
    case IR_BUILTIN_TESS_LEVEL_OUTER:
        return 4 * AMD_SLOT_OUTER_LEVELS;
    case IR_BUILTIN_TESS_LEVEL_INNER:
        return 4 * AMD_SLOT_INNER_LEVELS;
    default:
        return AMD_NO_WORD;
    }
}

static bool is_touched(const amd_stage_plan *stage, const symbol_place *place)
{
    for (uint32_t i = 0; place && i < place->type->vectors; i++) {
        if (lanes_used(stage, place, i))
            return true;
    }
    return false;
}

static bool feeds_fragments(const placer *p)
{
    return p->sides[READER] && p->sides[READER]->shader->stage == IR_STAGE_FRAGMENT;
}

/* The user word at which a fragment shader finds what the hardware has at `word`. */
static uint32_t copied_word(placer *p, uint32_t word)
{
    bool is_viewport = word == 4 * AMD_SLOT_VIEWPORT;
    uint16_t *copy = is_viewport ? &p->plan->viewport_copy : &p->plan->distances_copy;
    if (*copy == AMD_NO_WORD) {
        *copy = (uint16_t)round_up(p->next_words[0], 4);
        p->next_words[0] = *copy + (is_viewport ? 4U : 8U);
    }
    return *copy + (is_viewport ? 0 : word - 4 * AMD_SLOT_DISTANCES);
}

static void place_builtin(placer *p, program_symbol *symbol, uint32_t word)
{
    bool is_distance = word / 4 - AMD_SLOT_DISTANCES < 2;
    for (unsigned side = WRITER; side <= READER; side++) {
        symbol_place *place = side_of(p, symbol, side);
        if (!is_touched(p->sides[side], place))
            continue;
        if (side == READER && feeds_fragments(p) &&
            (is_distance || word == 4 * AMD_SLOT_VIEWPORT)) {
            word = copied_word(p, word);
            hold_to_limit(p->plan, symbol, place, p->next_words[0] - 4 * AMD_SLOT_USER,
                          AMD_MAX_LOCATIONS);
        }
        set_words(p->plan, p->sides[side], place, word, true);
    }
}

static bool is_flat(const program_symbol *symbol, const symbol_place *input)
{
    ir_base base = ir_type_without_arrays(input->type)->base;
    return ((symbol->flags | input->variable->qualifiers.flags) & IR_FLAT) ||
           (base != IR_FLOAT && base != IR_HALF);
}

static void pack_for_fragments(placer *p, program_symbol *symbol)
{
    const symbol_place *from = side_of(p, symbol, WRITER);
    const symbol_place *to = side_of(p, symbol, READER);
    uint16_t *written = words_of(p->plan, p->sides[WRITER], from);
    uint16_t *read = words_of(p->plan, p->sides[READER], to);
    unsigned lanes = ir_type_without_arrays(to->type)->lanes;
    for (uint32_t i = 0; i < symbol->type->vectors; i++) {
        unsigned passed =
            lanes_used(p->sides[WRITER], from, i) & lanes_used(p->sides[READER], to, i);
        for (; passed; passed &= passed - 1) {
            uint32_t scalar = i * lanes + lowest_bit(passed);
            written[scalar] = read[scalar] = (uint16_t)p->next_words[0];
            p->next_words[0] += amd_scalar_words(to->type);
            hold_to_limit(p->plan, symbol, to, p->next_words[0] - 4 * AMD_SLOT_USER,
                          AMD_MAX_LOCATIONS);
        }
    }
}

static bool is_used(const amd_stage_plan *stage, const symbol_place *place)
{
    return place && stage->variables[place->variable->id].is_used;
}

static void place_implicit(placer *p, program_symbol *symbol, bool takes_flat)
{
    const symbol_place *from = side_of(p, symbol, WRITER);
    const symbol_place *to = side_of(p, symbol, READER);
    uint32_t next = p->next_words[(symbol->flags & IR_PATCH) != 0];
    bool is_linked = p->sides[WRITER] && p->sides[READER];
    if (is_linked && feeds_fragments(p)) {
        if (from && to && is_flat(symbol, to) == takes_flat)
            pack_for_fragments(p, symbol);
        return;
    }
    if (takes_flat)
        return;

    /* A block of built-in members has many that nothing touches. */
    bool is_own = is_linked && p->sides[WRITER]->shader->stage == IR_STAGE_TESS_CONTROL;
    bool is_needed = symbol_builtin(symbol) != IR_BUILTIN_NONE
                         ? is_touched(p->sides[READER], to) ||
                               ((!is_linked || is_own) && is_touched(p->sides[WRITER], from))
                         : !is_linked || is_used(p->sides[READER], to) ||
                               (is_own && is_used(p->sides[WRITER], from));
    if (is_needed)
        place_user(p, symbol, is_linked ? next : round_up(next, 4), is_linked);
}

static void mark_words(amd_stage_plan *stage, const program_symbol *symbol,
                       const symbol_place *place)
{
    const uint16_t *words = place ? stage->variables[place->variable->id].words : NULL;
    if (!words)
        return;

    bool is_input = place->variable->mode == IR_MODE_INPUT;
    unsigned lanes = ir_type_without_arrays(place->type)->lanes;
    for (uint32_t i = 0; i < place->type->scalars; i++) {
        uint32_t first = words[place->first_scalar + i];
        if (first == AMD_NO_WORD || !(lanes_used(stage, place, i / lanes) & BIT(i % lanes)))
            continue;
        for (uint32_t word = first; word < first + amd_scalar_words(place->type); word++) {
            uint32_t slot = word / 4;
            if (symbol->flags & IR_PATCH)
                stage->patch_slots = MAX(stage->patch_slots, slot + 1);
            else
                (is_input ? stage->read : stage->written)[slot] |= (uint8_t)BIT(word % 4);
            if (is_input && slot - AMD_SLOT_USER < AMD_MAX_LOCATIONS && is_flat(symbol, place))
                stage->flat_locations |= BIT(slot - AMD_SLOT_USER);
        }
    }
    stage->is_per_sample |= is_input && (symbol->flags & IR_PER_SAMPLE) && is_touched(stage, place);
}

/* They are counted for the stage that writes them, or else for the one that reads them. */
static void count_distances(const placer *p, program_symbol *symbol)
{
    unsigned side = p->sides[WRITER] ? WRITER : READER;
    amd_stage_plan *stage = p->sides[side];
    const symbol_place *place = side_of(p, symbol, side);
    if (symbol_builtin(symbol) == IR_BUILTIN_CLIP_DISTANCE && is_touched(stage, place))
        stage->clip_distances = place->type->length;
    if (symbol_builtin(symbol) == IR_BUILTIN_CULL_DISTANCE && is_touched(stage, place))
        stage->cull_distances = place->type->length;
    if (stage->clip_distances + stage->cull_distances > 8)
        AMD_REFUSE(p->plan->ctx, stage->shader->loc,
                   "there are %u clip and cull distances; the limit is 8",
                   stage->clip_distances + stage->cull_distances);
}

static void check_feedback(const placer *p, program_symbol *symbol)
{
    const symbol_place *place = side_of(p, symbol, WRITER);
    if (place && (ir_has_layout(symbol->qualifiers, IR_LAYOUT_XFB_OFFSET) ||
                  ir_has_layout(&place->variable->qualifiers, IR_LAYOUT_XFB_OFFSET)))
        AMD_REFUSE(p->plan->ctx, place->variable->loc, "the AMD target has no transform feedback");
}

static void place_between(amd_plan *plan, amd_stage_plan *writer, amd_stage_plan *reader)
{
    placer p = {plan, {writer, reader}, {4 * AMD_SLOT_USER, 4 * AMD_SLOT_USER}};
    VEC(program_symbol *) symbols = {0};
    for (uint32_t i = 0; i < plan->linked->varyings.count; i++) {
        program_symbol *symbol = &plan->linked->varyings.items[i];
        if (!side_of(&p, symbol, WRITER) && !side_of(&p, symbol, READER))
            continue;
        VEC_PUSH(&plan->ctx->scratch, &symbols, symbol);
        check_feedback(&p, symbol);
        count_distances(&p, symbol);
        if (symbol->location != NO_LOCATION)
            place_user(&p, symbol,
                       4 * (AMD_SLOT_USER + symbol->location) +
                           symbol->qualifiers->layouts[IR_LAYOUT_COMPONENT],
                       false);
    }

    /* A slot is flat or not as a whole. */
    for (unsigned round = 0; round < 2; round++) {
        p.next_words[0] = round_up(p.next_words[0], 4);
        for (uint32_t i = 0; i < symbols.count; i++) {
            program_symbol *symbol = symbols.items[i];
            if (symbol->location == NO_LOCATION &&
                builtin_word(&p, symbol_builtin(symbol)) == AMD_NO_WORD)
                place_implicit(&p, symbol, round == 1);
        }
    }
    for (uint32_t i = 0; i < symbols.count; i++) {
        program_symbol *symbol = symbols.items[i];
        uint32_t word = builtin_word(&p, symbol_builtin(symbol));
        if (word != AMD_NO_WORD)
            place_builtin(&p, symbol, word);
        for (unsigned side = WRITER; side <= READER; side++)
            mark_words(p.sides[side], symbol, side_of(&p, symbol, side));
    }
}

/* The first word of an attribute or a fragment output, if the source settles it. */
static uint32_t stated_word(const program_symbol *symbol, bool keeps_location)
{
    const uint32_t *layouts = symbol->qualifiers->layouts;
    switch (symbol_builtin(symbol)) {
    case IR_BUILTIN_FRAG_COLOR:
    case IR_BUILTIN_FRAG_DATA:
        return 4 * layouts[IR_LAYOUT_INDEX];
    case IR_BUILTIN_FRAG_DEPTH:
        return 4 * AMD_SLOT_DEPTH;
    case IR_BUILTIN_FRAG_STENCIL:
        return 4 * AMD_SLOT_DEPTH + 1;
    case IR_BUILTIN_SAMPLE_MASK:
        return 4 * AMD_SLOT_DEPTH + 2;
    default:
        if (symbol->location == NO_LOCATION || !keeps_location)
            return AMD_NO_WORD;
        return 4 * (symbol->location + layouts[IR_LAYOUT_INDEX]) + layouts[IR_LAYOUT_COMPONENT];
    }
}

/* OpenGL gives one location to an attribute that needs two here, so then its locations may clash.
 */
static bool can_keep_locations(const amd_stage_plan *stage, const symbol_list *symbols)
{
    for (uint32_t i = 0; !stage->shader->properties[IR_PROPERTY_IS_VULKAN] && i < symbols->count;
         i++) {
        const ir_type *type = ir_type_without_arrays(symbols->items[i].type);
        if (type->lanes * amd_scalar_words(type) > 4)
            return false;
    }
    return true;
}

static void place_outer(amd_plan *plan, amd_stage_plan *stage, symbol_list *symbols, uint32_t limit)
{
    bool keeps_locations = can_keep_locations(stage, symbols);
    uint32_t next = 0;
    for (unsigned round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < symbols->count; i++) {
            program_symbol *symbol = &symbols->items[i];
            symbol_place *place = &symbol->places[stage->shader->stage];
            uint32_t word = stated_word(symbol, keeps_locations);
            if ((word == AMD_NO_WORD) != (round == 1) || !is_touched(stage, place))
                continue;

            uint32_t end = set_words(plan, stage, place, round == 0 ? word : next, false);
            if (symbol_builtin(symbol) < IR_BUILTIN_FRAG_DEPTH) {
                hold_to_limit(plan, symbol, place, end, limit);
                next = MAX(next, round_up(end, 4));
            }
            stage->broadcasts_color |= symbol_builtin(symbol) == IR_BUILTIN_FRAG_COLOR && word == 0;
            stage->has_second_source |= symbol->qualifiers->layouts[IR_LAYOUT_INDEX] == 1;
            mark_words(stage, symbol, place);
        }
    }
}

void amd_plan_varyings(amd_plan *plan)
{
    plan->distances_copy = plan->viewport_copy = AMD_NO_WORD;
    amd_stage_plan *writer = NULL;
    for (ir_stage number = 0; number <= IR_STAGE_FRAGMENT; number++) {
        amd_stage_plan *stage = &plan->stages[number];
        if (!stage->shader)
            continue;
        if (number == IR_STAGE_VERTEX)
            place_outer(plan, stage, &plan->linked->attributes, AMD_MAX_LOCATIONS);
        else
            place_between(plan, writer, stage);
        writer = stage;
    }
    if (writer && writer->shader->stage == IR_STAGE_FRAGMENT)
        place_outer(plan, writer, &plan->linked->fragment_outputs, AMD_MAX_COLORS);
    else if (writer)
        place_between(plan, writer, NULL);
}
