/* What each input, output and system value is called, by which the stages link. */
#include "ir/layout.h"
#include "ir/usage.h"
#include "target/vec4/backend.h"

enum {
    LOCATIONS = 32,
};

typedef struct numbering {
    backend *be;
    bool is_arb;
    ir_usage reads; /* of the fragment shader, for ARB programs */
} numbering;

static bool is_read(const numbering *n, const program_symbol *symbol)
{
    const symbol_place *place = &symbol->places[IR_STAGE_FRAGMENT];
    for (uint32_t i = 0; i < symbol->type->vectors; i++) {
        if (ir_usage_of(n->reads, place->variable, place->first_vector + i).read)
            return true;
    }
    return false;
}

static unsigned first_stage_of(const program_symbol *symbol)
{
    unsigned stage = 0;
    while (!symbol->places[stage].variable)
        stage++;
    return stage;
}

/* Varyings are counted in order, for each pair of stages. Where a stage is compiled alone, one with
 * a location keeps that. ARB programs have few, so only those that are read are counted. */
void vec4_number_varyings(backend *be)
{
    const program *linked = be->linked;
    const ir_shader *fragment = linked->stages[IR_STAGE_FRAGMENT];
    numbering n = {.be = be, .is_arb = be->options->target == &vec4_arb_target};
    if (n.is_arb && fragment)
        n.reads = ir_find_usage(&be->ctx->memory, fragment, BIT(IR_MODE_INPUT));

    uint32_t next[IR_STAGE_COUNT + 1] = {0};
    bool keeps_locations =
        !n.is_arb && (linked->is_separable || !fragment || !linked->stages[IR_STAGE_VERTEX]);
    for (uint32_t i = 0; i < linked->varyings.count; i++) {
        const program_symbol *symbol = &linked->varyings.items[i];
        bool is_tex_coord = symbol_builtin(symbol) == IR_BUILTIN_TEX_COORD;
        if ((keeps_locations && symbol->location != NO_LOCATION) ||
            (n.is_arb && is_tex_coord && (!fragment || is_read(&n, symbol)))) {
            for (size_t k = 0; k < COUNT_OF(next); k++)
                next[k] = MAX(next[k], is_tex_coord ? symbol->type->vectors : 4 * LOCATIONS);
        }
    }

    be->semantic_indices = ARENA_ARRAY(&be->ctx->memory, uint32_t, linked->varyings.count);
    for (uint32_t i = 0; i < linked->varyings.count; i++) {
        const program_symbol *symbol = &linked->varyings.items[i];
        unsigned stage = first_stage_of(symbol);
        bool is_input = symbol->places[stage].variable->mode == IR_MODE_INPUT;
        while (is_input && stage > 0 && !linked->stages[--stage]) {
        }
        if (symbol_builtin(symbol) != IR_BUILTIN_NONE)
            continue;
        if (keeps_locations && symbol->location != NO_LOCATION) {
            be->semantic_indices[i] =
                symbol->location + LOCATIONS * symbol->qualifiers->layouts[IR_LAYOUT_COMPONENT];
            continue;
        }
        be->semantic_indices[i] = next[stage];
        if (!n.is_arb || !fragment || is_read(&n, symbol))
            next[stage] += ir_location_count(symbol->type);
    }
}

static vec4_semantic semantic_of(ir_builtin builtin)
{
    switch (builtin) {
    case IR_BUILTIN_FRAG_COORD:
    case IR_BUILTIN_FRAG_DEPTH:
        return VEC4_SEMANTIC_POSITION;
    case IR_BUILTIN_SECONDARY_COLOR:
    case IR_BUILTIN_FRAG_COLOR:
    case IR_BUILTIN_FRAG_DATA:
        return VEC4_SEMANTIC_COLOR;
    case IR_BUILTIN_BACK_SECONDARY_COLOR:
        return VEC4_SEMANTIC_BCOLOR;
    case IR_BUILTIN_CULL_DISTANCE:
        return VEC4_SEMANTIC_CLIPDIST;
    case IR_BUILTIN_SAMPLE_MASK_IN:
        return VEC4_SEMANTIC_SAMPLEMASK;
    default:
        break;
    }
    for (vec4_semantic semantic = VEC4_SEMANTIC_POSITION; semantic < VEC4_SEMANTIC_ARB_POSITION;
         semantic++) {
        if (vec4_semantics[semantic].builtin == builtin)
            return semantic;
    }
    return VEC4_SEMANTIC_NONE;
}

static void check_dialect(const backend *be, const vec4_declaration *declared, const char *name)
{
    vec4_semantic semantic = declared->semantic;
    bool is_in_arb = semantic >= VEC4_SEMANTIC_POSITION && semantic <= VEC4_SEMANTIC_TEXCOORD;
    bool is_in_mesa = is_in_arb || semantic == VEC4_SEMANTIC_GENERIC ||
                      semantic == VEC4_SEMANTIC_FACE ||
                      (semantic >= VEC4_SEMANTIC_PCOORD && semantic <= VEC4_SEMANTIC_CLIPVERTEX);
    if (semantic == VEC4_SEMANTIC_NONE || (speaks(be, VEC4_ARB) && !is_in_arb) ||
        (speaks(be, VEC4_MESA) && !is_in_mesa))
        vec4_refuse(be, declared->loc, name);
    if (speaks(be, VEC4_ARB) && (declared->flags & ~(uint32_t)IR_INVARIANT) &&
        semantic != VEC4_SEMANTIC_POSITION)
        vec4_refuse(be, declared->loc,
                    arena_printf(&be->ctx->memory, "the interpolation of %s", name));
    if (speaks(be, VEC4_ARB) &&
        declared->semantic_index + declared->last - declared->first >= ARB_VARYINGS)
        vec4_refuse(be, declared->loc,
                    arena_printf(&be->ctx->memory, "%s, since it has only %d vec4 of varyings",
                                 name, ARB_VARYINGS));
}

/* Adds a declaration that starts at register 0, and returns where it starts now. Lanes of one
 * output share its register. */
static uint32_t add_declaration(backend *be, vec4_declaration declared)
{
    uint32_t count = declared.last + 1;
    for (uint32_t i = 0;
         i < be->code->declarations.count && declared.semantic != VEC4_SEMANTIC_GENERIC; i++) {
        const vec4_declaration *other = &be->code->declarations.items[i];
        uint32_t skipped = declared.semantic_index - other->semantic_index;
        if (other->file == declared.file && other->semantic == declared.semantic &&
            declared.semantic_index >= other->semantic_index &&
            other->first + skipped + count - 1 <= other->last)
            return other->first + skipped;
    }

    /* virglrenderer takes no array of colours. */
    if (declared.semantic == VEC4_SEMANTIC_COLOR && count > 1) {
        uint32_t first = be->register_counts[declared.file];
        for (declared.last = 0; count > 0; count--, declared.semantic_index++)
            add_declaration(be, declared);
        return first;
    }

    declared.first = be->register_counts[declared.file];
    declared.last += declared.first;
    declared.array_id = count > 1 ? ++be->array_counts[declared.file] : 0;
    *vec4_declare(be, declared.file, declared.first, count) = declared;
    return declared.first;
}

/* The most that any stage has, so that all agree on where the cull distances start. */
static uint32_t count_distances(const backend *be, ir_builtin builtin)
{
    unsigned planes = builtin == IR_BUILTIN_CLIP_DISTANCE ? be->options->key.clip_planes : 0;
    uint32_t count = planes ? highest_bit(planes) + 1 : 0;
    for (uint32_t i = 0; i < be->linked->varyings.count; i++) {
        const program_symbol *symbol = &be->linked->varyings.items[i];
        if (symbol_builtin(symbol) == builtin && (symbol->flags & (IR_IS_READ | IR_IS_WRITTEN)))
            count = MAX(count, symbol->type->vectors);
    }
    return count;
}

static void place_builtin(backend *be, const program_symbol *symbol, symbol_place *place,
                          vec4_declaration *declared)
{
    ir_builtin builtin = symbol_builtin(symbol);
    uint32_t *properties = be->code->properties;
    declared->semantic = semantic_of(builtin);
    declared->semantic_index =
        builtin == IR_BUILTIN_SECONDARY_COLOR || builtin == IR_BUILTIN_BACK_SECONDARY_COLOR;
    properties[VEC4_PROPERTY_FS_COLOR0_WRITES_ALL_CBUFS] |= builtin == IR_BUILTIN_FRAG_COLOR;
    if (builtin == IR_BUILTIN_FRAG_DEPTH || builtin == IR_BUILTIN_FRAG_STENCIL)
        place->component = builtin == IR_BUILTIN_FRAG_DEPTH ? 2 : 1;
    if (vec4_semantics[declared->semantic].lanes > 0)
        return;

    uint32_t scalars = symbol->type->vectors;
    if (declared->semantic == VEC4_SEMANTIC_CLIPDIST) {
        uint32_t clip = count_distances(be, IR_BUILTIN_CLIP_DISTANCE);
        uint32_t cull = count_distances(be, IR_BUILTIN_CULL_DISTANCE);
        properties[VEC4_PROPERTY_NUM_CLIPDIST_ENABLED] = clip;
        properties[VEC4_PROPERTY_NUM_CULLDIST_ENABLED] = cull;
        place->component = (uint8_t)(builtin == IR_BUILTIN_CULL_DISTANCE ? clip : 0);
        scalars = MAX(clip + cull, place->component + scalars);
    }
    place->stride_lanes = 1;
    declared->last = (MAX(scalars, 1) - 1) / 4;
}

/* Outputs with no location follow the one before. */
static uint32_t draw_buffer_of(const backend *be, const program_symbol *symbol)
{
    uint32_t next = 0;
    for (const program_symbol *other = be->linked->fragment_outputs.items;; other++) {
        if (other->location != NO_LOCATION)
            next = other->location;
        if (other == symbol)
            return next + symbol->qualifiers->layouts[IR_LAYOUT_INDEX];
        if (symbol_builtin(other) == IR_BUILTIN_NONE)
            next += other->type->vectors;
    }
}

void vec4_place_varying(backend *be, program_symbol *symbol, vec4_declaration *declared)
{
    const uint32_t kept = IR_FLAT | IR_NOPERSPECTIVE | IR_CENTROID | IR_PER_SAMPLE;
    symbol_place *place = &symbol->places[be->shader->stage];
    bool is_fragment = be->shader->stage == IR_STAGE_FRAGMENT;
    if (is_fragment && declared->file == VEC4_FILE_IN) {
        declared->flags = symbol->flags & kept;
        if (ir_type_without_arrays(symbol->type)->base != IR_FLOAT)
            declared->flags = IR_FLAT;
    } else if (declared->file == VEC4_FILE_OUT) {
        declared->flags = symbol->flags & IR_INVARIANT;
        declared->stream = symbol->qualifiers->layouts[IR_LAYOUT_STREAM];
    }

    if (symbol_builtin(symbol) != IR_BUILTIN_NONE) {
        place_builtin(be, symbol, place, declared);
    } else if (is_fragment && declared->file == VEC4_FILE_OUT) {
        declared->semantic = VEC4_SEMANTIC_COLOR;
        declared->semantic_index = draw_buffer_of(be, symbol);
        place->component = (uint8_t)symbol->qualifiers->layouts[IR_LAYOUT_COMPONENT];
    } else {
        declared->semantic = symbol->flags & IR_PATCH ? VEC4_SEMANTIC_PATCH : VEC4_SEMANTIC_GENERIC;
        if (speaks(be, VEC4_ARB))
            declared->semantic = VEC4_SEMANTIC_TEXCOORD;
        declared->semantic_index = be->semantic_indices[symbol - be->linked->varyings.items];
    }

    check_dialect(be, declared, arena_printf(&be->ctx->scratch, "'%s'", symbol->name));
    place->slot = add_declaration(be, *declared) + place->component / 4U;
    place->component %= 4;
}

/* Three of them are inputs, as they are for Mesa's older drivers. */
void vec4_declare_system_value(backend *be, ir_builtin builtin, source_loc loc)
{
#define X(name, text) #text,
    static const char *const names[] = {IR_BUILTINS(X)};
#undef X
    if (be->system_values[builtin].file != VEC4_FILE_NULL)
        return;

    vec4_declaration declared = {
        .file = VEC4_FILE_SV, .loc = loc, .semantic = semantic_of(builtin)};
    if (builtin >= IR_BUILTIN_FRAG_COORD && builtin <= IR_BUILTIN_POINT_COORD) {
        declared.file = VEC4_FILE_IN;
        declared.flags = builtin == IR_BUILTIN_FRONT_FACING ? IR_FLAT : IR_NOPERSPECTIVE;
    }
    check_dialect(be, &declared,
                  arena_printf(&be->ctx->scratch, "the system value %s", names[builtin]));
    be->system_values[builtin] = vec4_reg(declared.file, add_declaration(be, declared));
}
