/* Uniforms and blocks: one declaration of each for the whole program. */
#include "base/names.h"
#include "link/symbols.h"

enum {
    MAX_UNIFORM_LOCATIONS = 98304,
    ATOMIC_COUNTER_BYTES = 4,
};

/* A name, and the variable that each stage has under it. */
typedef struct shared_variable {
    ir_stage first_stage;
    ir_variable *variables[IR_STAGE_COUNT];
} shared_variable;

typedef struct name_space {
    name_table names;
    VEC(shared_variable) entries; /* by the id of the name */
} name_space;

typedef struct uniform_linker {
    context *ctx;
    link_rules rules;
    name_space loose;
    name_space blocks[3]; /* uniform, push constant, storage */
} uniform_linker;

static name_space *name_space_of(uniform_linker *l, ir_mode mode)
{
    switch (mode) {
    case IR_MODE_UNIFORM:
        return &l->loose;
    case IR_MODE_UNIFORM_BLOCK:
        return &l->blocks[0];
    case IR_MODE_PUSH_CONSTANT:
        return &l->blocks[1];
    case IR_MODE_BUFFER:
        return &l->blocks[2];
    default:
        return NULL;
    }
}

/* Vulkan and SPIR-V match resources by binding, and their names mean nothing. */
static const char *matching_name(uniform_linker *l, const ir_shader *shader,
                                 const ir_variable *variable)
{
    const char *name = interface_name(variable);
    if (!l->rules.is_vulkan && name[0] != '\0')
        return name;
    return arena_printf(&l->ctx->scratch, "%u:%u", shader->stage, variable->id);
}

static void enter(uniform_linker *l, const ir_shader *shader, ir_variable *variable)
{
    name_space *space = name_space_of(l, variable->mode);
    if (!space)
        return;

    arena *scratch = &l->ctx->scratch;
    const char *name = matching_name(l, shader, variable);
    uint32_t id = name_intern(scratch, &space->names, name, strlen(name));
    if (id < space->entries.count && space->entries.items[id].variables[shader->stage]) {
        name = arena_printf(scratch, "%u:%u", shader->stage, variable->id);
        id = name_intern(scratch, &space->names, name, strlen(name));
    }
    if (id == space->entries.count)
        VEC_PUSH(scratch, &space->entries, (shared_variable){.first_stage = shader->stage});
    space->entries.items[id].variables[shader->stage] = variable;
}

/* An array sized by its largest index grows to the size that another stage needs. */
static void widen_implicit_arrays(uniform_linker *l, const shared_variable *shared)
{
    uint32_t length = 0;
    for (unsigned stage = shared->first_stage; stage < IR_STAGE_COUNT; stage++) {
        const ir_variable *variable = shared->variables[stage];
        if (variable && variable->type->base == IR_ARRAY)
            length = MAX(length, variable->type->length);
    }
    for (unsigned stage = shared->first_stage; stage < IR_STAGE_COUNT; stage++) {
        ir_variable *variable = shared->variables[stage];
        if (variable && (variable->qualifiers.flags & IR_IMPLICIT_SIZE) &&
            variable->type->base == IR_ARRAY && variable->type->length < length)
            ir_redeclare(variable, variable->mode,
                         ir_array_type(&l->ctx->memory, variable->type->element, length));
    }
}

static bool precision_differs(link_rules rules, const ir_variable *a, const ir_variable *b)
{
    uint8_t first = a->qualifiers.precision;
    uint8_t second = b->qualifiers.precision;
    if (!rules.is_es || first == second || !first || !second || strncmp(a->name, "gl_", 3) == 0)
        return false;
    /* ES 1.00 minds only if both stages use it. */
    return rules.version >= 300 || (a->qualifiers.flags & b->qualifiers.flags & IR_IS_READ);
}

static const char *declaration_difference(uniform_linker *l, const ir_variable *here,
                                          const ir_variable *there)
{
    static const struct {
        ir_layout layout;
        char name[10];
    } layouts[] = {
        {IR_LAYOUT_LOCATION, "location"},
        {IR_LAYOUT_BINDING, "binding"},
        {IR_LAYOUT_OFFSET, "offset"},
        {IR_LAYOUT_FORMAT, "format"},
    };

    const char *difference = type_difference(l->ctx, here->type, there->type);
    if (difference)
        return difference;

    const ir_qualifiers *a = &here->qualifiers;
    const ir_qualifiers *b = &there->qualifiers;
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (layout_differs(a, b, layouts[i].layout))
            return arena_printf(&l->ctx->scratch, "the %s is not the same", layouts[i].name);
    }
    if ((a->flags ^ b->flags) & (IR_STD140 | IR_STD430 | IR_SCALAR_LAYOUT))
        return "the memory layout is not the same";
    if (here->initializer && there->initializer &&
        memcmp(here->initializer, there->initializer, here->type->scalars * sizeof(uint64_t)) != 0)
        return "the initial value is not the same";
    return precision_differs(l->rules, here, there) ? "the precision is not the same" : NULL;
}

/* What one stage says of a uniform holds in the others. */
static void inherit(ir_variable *heir, const ir_variable *from)
{
    static const ir_layout layouts[] = {IR_LAYOUT_LOCATION, IR_LAYOUT_BINDING};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (ir_has_layout(&from->qualifiers, layouts[i]))
            ir_set_layout(&heir->qualifiers, layouts[i], from->qualifiers.layouts[layouts[i]]);
    }
    if (from->initializer)
        heir->initializer = from->initializer;
}

static void reconcile(uniform_linker *l, const shared_variable *shared)
{
    ir_variable *first = shared->variables[shared->first_stage];
    widen_implicit_arrays(l, shared);
    for (unsigned stage = shared->first_stage + 1; stage < IR_STAGE_COUNT; stage++) {
        const ir_variable *other = shared->variables[stage];
        if (!other)
            continue;
        const char *difference = declaration_difference(l, other, first);
        if (difference) {
            report_mismatch(l->ctx, is_block_variable(first) ? "block" : "uniform", other, first,
                            shared->first_stage, difference);
            return;
        }
        inherit(first, other);
    }
    for (unsigned stage = shared->first_stage + 1; stage < IR_STAGE_COUNT; stage++) {
        if (shared->variables[stage])
            inherit(shared->variables[stage], first);
    }
}

static void list_uniform(program *linked, const shared_variable *shared)
{
    symbol_list *list = &linked->uniforms;
    ir_stage first = shared->first_stage;
    uint32_t start = list->count;
    append_symbols(&linked->ctx->memory, list, linked->stages[first], shared->variables[first]);
    for (unsigned stage = first + 1; stage < IR_STAGE_COUNT; stage++) {
        for (uint32_t i = start; shared->variables[stage] && i < list->count; i++) {
            list->items[i].places[stage] = list->items[i].places[first];
            list->items[i].places[stage].variable = shared->variables[stage];
        }
    }
}

static void number_samplers(symbol_list *uniforms)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < uniforms->count; i++) {
        program_symbol *symbol = &uniforms->items[i];
        if (ir_type_without_arrays(symbol->type)->base == IR_SAMPLER) {
            symbol->sampler_number = count;
            count += symbol->type->vectors;
        }
    }
}

static const ir_variable *declaration_of(const program_symbol *symbol)
{
    unsigned stage = 0;
    while (!symbol->places[stage].variable)
        stage++;
    return symbol->places[stage].variable;
}

/* Gives `count` keys from `first` to a symbol. Returns any other symbol that has one already. */
static const program_symbol *claim(const program *linked, map *owners, uint64_t first,
                                   uint32_t count, uint32_t symbol)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *owner = map_insert(&linked->ctx->scratch, owners, first + i);
        if (*owner != MAP_ABSENT)
            return &linked->uniforms.items[*owner];
        *owner = symbol;
    }
    return NULL;
}

static void report_overlap(context *ctx, const program_symbol *symbol, const program_symbol *other,
                           const char *what)
{
    if (!other)
        return;
    error_at(ctx, declaration_of(symbol)->loc, "the %s of uniform '%s' overlaps that of '%s'", what,
             symbol->name, other->name);
    note_at(ctx, declaration_of(other)->loc, "'%s' is declared here", other->name);
}

/* No two uniforms share a location or a counter. */
static void check_overlaps(const program *linked)
{
    context *ctx = linked->ctx;
    map locations = {0};
    map counters = {0};
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        const program_symbol *symbol = &linked->uniforms.items[i];
        const ir_qualifiers *qualifiers = symbol->qualifiers;
        if (symbol->location == NO_LOCATION && !qualifiers->given_layouts)
            continue;

        uint32_t count = symbol->type->base == IR_ARRAY ? symbol->type->length : 1;
        if (ir_type_without_arrays(symbol->type)->base == IR_ATOMIC_COUNTER &&
            ir_has_layout(qualifiers, IR_LAYOUT_OFFSET)) {
            uint64_t first = (uint64_t)qualifiers->layouts[IR_LAYOUT_BINDING] << 32 |
                             qualifiers->layouts[IR_LAYOUT_OFFSET] / ATOMIC_COUNTER_BYTES;
            report_overlap(ctx, symbol,
                           claim(linked, &counters, first + symbol->opaque_index, count, i),
                           "offset");
        }
        if (symbol->location == NO_LOCATION)
            continue;
        if ((uint64_t)symbol->location + count > MAX_UNIFORM_LOCATIONS)
            error_at(ctx, declaration_of(symbol)->loc,
                     "uniform '%s' needs locations up to %llu; there are %d", symbol->name,
                     (unsigned long long)symbol->location + count - 1, MAX_UNIFORM_LOCATIONS);
        else
            report_overlap(ctx, symbol, claim(linked, &locations, symbol->location, count, i),
                           "location");
    }
}

static void list_blocks(program *linked, uniform_linker *l, const name_space *space)
{
    for (uint32_t i = 0; i < space->entries.count; i++) {
        const shared_variable *shared = &space->entries.items[i];
        reconcile(l, shared);
        const ir_variable *first = shared->variables[shared->first_stage];
        program_block block = {.name = interface_name(first), .declaration = first};
        memcpy(block.variables, shared->variables, sizeof block.variables);
        VEC_PUSH(&linked->ctx->memory, &linked->blocks, block);
    }
}

void link_uniforms(program *linked, link_rules rules)
{
    uniform_linker l = {.ctx = linked->ctx, .rules = rules};
    for (unsigned stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const ir_shader *shader = linked->stages[stage];
        for (uint32_t i = 0; shader && i < shader->variables.count; i++)
            enter(&l, shader, shader->variables.items[i]);
        linked->listed_variables[stage] = shader ? shader->variable_count : 0;
    }

    /* Room for the few that lowerings add saves moving the list. */
    VEC_RESERVE(&linked->ctx->memory, &linked->uniforms, l.loose.entries.count + 2);
    for (uint32_t i = 0; i < l.loose.entries.count; i++) {
        reconcile(&l, &l.loose.entries.items[i]);
        list_uniform(linked, &l.loose.entries.items[i]);
    }
    for (size_t i = 0; i < COUNT_OF(l.blocks); i++)
        list_blocks(linked, &l, &l.blocks[i]);
    number_samplers(&linked->uniforms);
    if (rules.version > 0)
        check_overlaps(linked);
}

/* An added uniform is one symbol, which another stage may have declared itself. */
static void list_added_uniform(program *linked, const ir_shader *shader, ir_variable *variable)
{
    symbol_list *list = &linked->uniforms;
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, variable->name) == 0) {
            list->items[i].places[shader->stage] =
                (symbol_place){.variable = variable, .type = variable->type};
            return;
        }
    }
    append_symbols(&linked->ctx->memory, list, shader, variable);
}

void list_added_uniforms(program *linked)
{
    for (unsigned stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const ir_shader *shader = linked->stages[stage];
        if (!shader)
            continue;
        for (uint32_t i = 0; i < shader->variables.count; i++) {
            ir_variable *variable = shader->variables.items[i];
            if (variable->mode == IR_MODE_UNIFORM &&
                variable->id >= linked->listed_variables[stage])
                list_added_uniform(linked, shader, variable);
        }
        linked->listed_variables[stage] = shader->variable_count;
    }
}
