/* Explicit locations of inputs and outputs: they must exist, and share a slot only by the rules. */
#include "link/symbols.h"

enum {
    MAX_LOCATIONS = 32,
    MAX_VULKAN_LOCATIONS = 128,
    MAX_DRAW_BUFFERS = 8,
};

typedef struct location_checker {
    context *ctx;
    ir_stage stage;
    ir_mode mode;
    const symbol_list *symbols;
    map owners; /* from a lane to its symbol */
} location_checker;

static source_loc place_of(const location_checker *c, const program_symbol *symbol)
{
    return symbol->places[c->stage].variable->loc;
}

/* Patch variables, and the second colours of dual-source blending, have locations of their own. */
static uint64_t lane_key(const program_symbol *symbol, uint32_t location, unsigned component)
{
    bool is_apart = (symbol->flags & IR_PATCH) || symbol->qualifiers->layouts[IR_LAYOUT_INDEX] > 0;
    return (uint64_t)is_apart << 40 | (uint64_t)location << 2 | component;
}

static const char *sharing_fault(const program_symbol *a, const program_symbol *b)
{
    if (ir_base_kind(ir_type_without_arrays(a->type)->base) !=
        ir_base_kind(ir_type_without_arrays(b->type)->base))
        return "whose type of number is another";
    if ((a->flags ^ b->flags) & INTERPOLATION_FLAGS)
        return "which is interpolated another way";
    return NULL;
}

/* Takes the lanes of a mask in one location. False after an error. */
static bool claim(location_checker *c, uint32_t index, uint32_t location, unsigned mask)
{
    const program_symbol *symbol = &c->symbols->items[index];
    for (unsigned lane = 0; lane < IR_MAX_LANES; lane++) {
        uint32_t *owner =
            map_insert(&c->ctx->scratch, &c->owners, lane_key(symbol, location, lane));
        if (*owner == MAP_ABSENT) {
            if (mask & BIT(lane))
                *owner = index;
            continue;
        }

        const program_symbol *other = &c->symbols->items[*owner];
        const char *fault =
            mask & BIT(lane) ? "and their components overlap" : sharing_fault(symbol, other);
        if (fault) {
            error_at(c->ctx, place_of(c, symbol), "%s '%s' shares location %u with '%s', %s",
                     c->mode == IR_MODE_INPUT ? "input" : "output", symbol->name, location,
                     other->name, fault);
            note_at(c->ctx, place_of(c, other), "'%s' is declared here", other->name);
            return false;
        }
    }
    return true;
}

static void check_symbol(location_checker *c, uint32_t index, uint32_t limit, bool may_alias)
{
    const program_symbol *symbol = &c->symbols->items[index];
    const ir_type *element = ir_type_without_arrays(symbol->type);
    unsigned width = element->lanes * (ir_kind_bits(ir_base_kind(element->base)) == 64 ? 2U : 1U);
    unsigned mask = ir_lane_mask(width) << (symbol->qualifiers->layouts[IR_LAYOUT_COMPONENT] & 3);
    /* However wide it is, an attribute counts as one. */
    unsigned per_vector = width > IR_MAX_LANES && !may_alias ? 2 : 1;

    uint64_t end = symbol->location + (uint64_t)symbol->type->vectors * per_vector;
    if (end > limit) {
        error_at(c->ctx, place_of(c, symbol), "'%s' needs locations up to %llu; there are %u",
                 symbol->name, (unsigned long long)end - 1, limit);
        return;
    }
    for (uint32_t location = symbol->location; location < end && !may_alias; location++) {
        unsigned half = (location - symbol->location) % per_vector;
        if (!claim(c, index, location, mask >> IR_MAX_LANES * half))
            return;
    }
}

void check_locations(const ir_shader *shader, const symbol_list *symbols, ir_mode mode,
                     link_rules rules)
{
    location_checker c = {shader->ctx, shader->stage, mode, symbols, {0}};
    uint32_t limit = rules.is_vulkan ? MAX_VULKAN_LOCATIONS : MAX_LOCATIONS;
    if (shader->stage == IR_STAGE_FRAGMENT && mode == IR_MODE_OUTPUT && !rules.is_vulkan)
        limit = MAX_DRAW_BUFFERS;
    /* Desktop OpenGL lets attributes share a location, if no path through the code reads both. */
    bool may_alias = shader->stage == IR_STAGE_VERTEX && mode == IR_MODE_INPUT && !rules.is_es;
    /* Its SPIR-V is not checked for this, and glslang long gave location 0 to captured outputs. */
    may_alias |= mode == IR_MODE_OUTPUT && shader->stage != IR_STAGE_FRAGMENT && !rules.is_vulkan &&
                 shader->properties[IR_PROPERTY_VERSION] == 0;

    for (uint32_t i = 0; i < symbols->count; i++) {
        program_symbol *symbol = &symbols->items[i];
        if (symbol->location != NO_LOCATION && symbol_builtin(symbol) == IR_BUILTIN_NONE &&
            varying_place(symbol, shader->stage, mode))
            check_symbol(&c, i, limit, may_alias);
    }
}
