/* Chooses the variables to declare, and gives them locations and bindings. What the source states
 * is kept, and the rest take the lowest numbers that are free, in order of declaration. Variables
 * of one name get the same numbers in all stages. Declared in interface.h. */
#include "base/names.h"
#include "ir/layout.h"
#include "ir/usage.h"
#include "target/spirv/interface.h"

typedef struct request {
    ir_variable *variable;
    const char *name;
    uint32_t space; /* numbers in different spaces do not collide */
    uint32_t count;
    bool may_alias;     /* it keeps a stated number that another name has */
    uint32_t base;      /* the least number that it may be given */
    uint32_t allotment; /* set by assign_numbers() */
} request;

/* What all variables of one name share. An array sized by its use may differ between stages. */
typedef struct allotment {
    uint32_t first;
    uint32_t count;
} allotment;

typedef struct numbering {
    arena *memory;
    ir_layout layout;
    bool has_new_types;
    VEC(request) requests;
    map taken;       /* by space and number: the mode of what has it */
    map lowest_free; /* by space */
    name_table names;
    map allotment_numbers; /* by space and name */
    VEC(allotment) allotments;
} numbering;

const char *spirv_interface_name(const ir_variable *variable)
{
    const ir_type *type = ir_type_without_arrays(variable->type);
    return type->is_block ? type->name : variable->name;
}

/* The stages have different names for some built-ins that SPIR-V lacks. */
static const char *varying_name(const ir_variable *variable)
{
    switch (variable->qualifiers.builtin) {
    case IR_BUILTIN_COLOR:
        return "gl_Color";
    case IR_BUILTIN_SECONDARY_COLOR:
        return "gl_SecondaryColor";
    case IR_BUILTIN_BACK_COLOR:
        return "gl_BackColor";
    case IR_BUILTIN_BACK_SECONDARY_COLOR:
        return "gl_BackSecondaryColor";
    case IR_BUILTIN_TEX_COORD:
        return "gl_TexCoord";
    case IR_BUILTIN_FOG_COORD:
        return "gl_FogFragCoord";
    case IR_BUILTIN_CLIP_VERTEX:
        return "gl_ClipVertex";
    default:
        return spirv_interface_name(variable);
    }
}

bool spirv_has_location(const ir_variable *variable)
{
    ir_builtin builtin = variable->qualifiers.builtin;
    if (variable->mode != IR_MODE_INPUT && variable->mode != IR_MODE_OUTPUT)
        return false;
    return builtin <= IR_BUILTIN_MULTI_TEX_COORD || builtin == IR_BUILTIN_CLIP_VERTEX ||
           (builtin >= IR_BUILTIN_COLOR && builtin <= IR_BUILTIN_FOG_COORD) ||
           builtin == IR_BUILTIN_FRAG_COLOR || builtin == IR_BUILTIN_FRAG_DATA;
}

static uint64_t number_key(uint32_t space, uint32_t number)
{
    return (uint64_t)space << 32 | number;
}

/* How many of the numbers from `first` are free, up to `count`. */
static uint32_t count_free(const numbering *n, uint32_t space, uint32_t first, uint32_t count)
{
    uint32_t found = 0;
    while (found < count && map_get(&n->taken, number_key(space, first + found)) == MAP_ABSENT)
        found++;
    return found;
}

static void take(numbering *n, const ir_variable *taker, uint32_t space, uint32_t first,
                 uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        *map_insert(n->memory, &n->taken, number_key(space, first + i)) = taker->mode;
}

static uint32_t find_allotment(numbering *n, const request *wanted)
{
    uint32_t name = name_intern(n->memory, &n->names, wanted->name, strlen(wanted->name));
    uint32_t *number =
        map_insert(n->memory, &n->allotment_numbers, number_key(wanted->space, name));
    if (*number == MAP_ABSENT) {
        *number = n->allotments.count;
        VEC_PUSH(n->memory, &n->allotments, (allotment){NO_LOCATION, 0});
    }
    return *number;
}

static void keep_stated(numbering *n, const request *wanted)
{
    ir_qualifiers *qualifiers = &wanted->variable->qualifiers;
    uint32_t stated = qualifiers->layouts[n->layout];
    allotment *shared = &n->allotments.items[wanted->allotment];
    bool is_same_buffer = wanted->variable->mode == IR_MODE_BUFFER &&
                          map_get(&n->taken, number_key(wanted->space, stated)) == IR_MODE_BUFFER;
    if (wanted->may_alias || is_same_buffer || shared->first == stated ||
        count_free(n, wanted->space, stated, wanted->count) == wanted->count) {
        take(n, wanted->variable, wanted->space, stated, wanted->count);
        shared->first = stated;
    } else {
        qualifiers->given_layouts &= (uint16_t)~BIT(n->layout);
    }
}

static uint32_t find_free(numbering *n, uint32_t space, uint32_t base, uint32_t count)
{
    uint32_t *lowest = map_insert(n->memory, &n->lowest_free, space);
    *lowest = *lowest == MAP_ABSENT ? 0 : *lowest;
    while (count_free(n, space, *lowest, 1) == 0)
        ++*lowest;

    uint32_t first = MAX(*lowest, base);
    for (uint32_t found; (found = count_free(n, space, first, count)) < count;)
        first += found + 1;
    return first;
}

static void assign_numbers(numbering *n)
{
    for (uint32_t i = 0; i < n->requests.count; i++) {
        request *wanted = &n->requests.items[i];
        wanted->allotment = find_allotment(n, wanted);
        allotment *shared = &n->allotments.items[wanted->allotment];
        shared->count = MAX(shared->count, wanted->count);
        if (ir_has_layout(&wanted->variable->qualifiers, n->layout))
            keep_stated(n, wanted);
    }

    for (uint32_t i = 0; i < n->requests.count; i++) {
        const request *wanted = &n->requests.items[i];
        if (ir_has_layout(&wanted->variable->qualifiers, n->layout))
            continue;
        allotment *shared = &n->allotments.items[wanted->allotment];
        if (shared->first == NO_LOCATION) {
            shared->first = find_free(n, wanted->space, wanted->base, shared->count);
            take(n, wanted->variable, wanted->space, shared->first, shared->count);
        }
        ir_set_layout(&wanted->variable->qualifiers, n->layout, shared->first);
    }
}

static bool has_member_locations(const ir_type *type)
{
    for (uint32_t i = 0; type->is_block && i < type->length; i++) {
        if (ir_has_layout(&type->members[i].qualifiers, IR_LAYOUT_LOCATION))
            return true;
    }
    return false;
}

static const ir_type *with_leaf(arena *memory, const ir_type *type, const ir_type *leaf)
{
    return type->base == IR_ARRAY
               ? ir_array_type(memory, with_leaf(memory, type->element, leaf), type->length)
               : leaf;
}

/* SPIR-V wants a location either on a block or on each of its members. */
static void locate_members(numbering *n, ir_variable *variable, uint32_t space)
{
    const ir_type *block = ir_type_without_arrays(variable->type);
    ir_member *members = arena_copy(n->memory, block->members, block->length * sizeof *members);
    uint32_t next = variable->qualifiers.layouts[IR_LAYOUT_LOCATION];
    for (uint32_t i = 0; i < block->length; i++) {
        if (ir_has_layout(&members[i].qualifiers, IR_LAYOUT_LOCATION))
            next = members[i].qualifiers.layouts[IR_LAYOUT_LOCATION];
        ir_set_layout(&members[i].qualifiers, IR_LAYOUT_LOCATION, next);
        take(n, variable, space, next, ir_location_count(members[i].type));
        next += ir_location_count(members[i].type);
    }

    ir_type *located = arena_copy(n->memory, block, sizeof *block);
    located->members = members;
    variable->qualifiers.given_layouts &= (uint16_t)~BIT(IR_LAYOUT_LOCATION);
    ir_redeclare(variable, variable->mode, with_leaf(n->memory, variable->type, located));
    n->has_new_types = true;
}

/* The outputs of a stage share their space with the inputs of the next. */
static void request_location(numbering *n, const ir_shader *shader, ir_variable *variable,
                             uint32_t space)
{
    const ir_type *type = variable->type;
    if (ir_is_per_vertex(shader, variable) && type->base == IR_ARRAY)
        type = type->element;
    if (variable->qualifiers.builtin == IR_BUILTIN_VERTEX)
        ir_set_layout(&variable->qualifiers, IR_LAYOUT_LOCATION, 0); /* as in OpenGL */
    if (variable->qualifiers.builtin == IR_BUILTIN_MULTI_TEX_COORD)
        variable->qualifiers.given_layouts &= (uint16_t)~BIT(IR_LAYOUT_INDEX);
    if (has_member_locations(ir_type_without_arrays(type))) {
        locate_members(n, variable, space);
        return;
    }

    /* In OpenGL attributes may overlap, and a dvec4 among them takes only one location. */
    bool is_attribute = shader->stage == IR_STAGE_VERTEX && variable->mode == IR_MODE_INPUT;
    bool may_alias = !is_attribute || ir_has_layout(&variable->qualifiers, IR_LAYOUT_COMPONENT) ||
                     variable->qualifiers.builtin == IR_BUILTIN_VERTEX;
    VEC_PUSH(n->memory, &n->requests,
             (request){variable, varying_name(variable), space, ir_location_count(type), may_alias,
                       0, 0});
}

static spirv_resource resource_of(const ir_variable *variable)
{
    const ir_type *type = ir_type_without_arrays(variable->type);
    if (variable->mode != IR_MODE_UNIFORM)
        return variable->mode == IR_MODE_BUFFER ? SPIRV_STORAGE_BLOCK : SPIRV_UNIFORM_BLOCK;
    if (type->base == IR_IMAGE && type->shape.dimension != IR_DIM_SUBPASS)
        return SPIRV_IMAGE;
    return type->base == IR_SAMPLER_STATE ? SPIRV_SAMPLER : SPIRV_TEXTURE;
}

/* OpenGL has a space for each class of resource, and a binding for each element of an array. So
 * the bindings of its shaders may collide in Vulkan, and then the later one moves. */
static void request_binding(numbering *n, const ir_shader *shader, ir_variable *variable,
                            const spirv_interface_rules *rules)
{
    bool is_vulkan = rules->is_vulkan;
    bool may_alias = !is_vulkan || shader->properties[IR_PROPERTY_IS_VULKAN] != 0;
    request wanted = {variable, spirv_interface_name(variable), 0, 1, may_alias, 0, 0};
    wanted.base = rules->binding_bases[shader->stage][resource_of(variable)];
    variable->qualifiers.layouts[IR_LAYOUT_BINDING] += wanted.base;
    if (is_vulkan) {
        /* A buffer that was atomic counters has a binding of another class, and its name says it.
         */
        if (strncmp(wanted.name, "gl_", strlen("gl_")) == 0)
            variable->qualifiers.given_layouts &= (uint16_t)~BIT(IR_LAYOUT_BINDING);
        wanted.space = variable->qualifiers.layouts[IR_LAYOUT_SET];
        ir_set_layout(&variable->qualifiers, IR_LAYOUT_SET, wanted.space);
    } else {
        wanted.space =
            variable->mode * (IR_STRUCT + 1) + ir_type_without_arrays(variable->type)->base;
        wanted.count = variable->type->base == IR_ARRAY ? MAX(variable->type->length, 1) : 1;
    }
    VEC_PUSH(n->memory, &n->requests, wanted);
}

uint32_t spirv_count_uniform_locations(const ir_type *type)
{
    if (type->base == IR_ARRAY)
        return type->length * spirv_count_uniform_locations(type->element);
    uint32_t count = type->base == IR_STRUCT ? 0 : 1;
    for (uint32_t i = 0; type->base == IR_STRUCT && i < type->length; i++)
        count += spirv_count_uniform_locations(type->members[i].type);
    return count;
}

static bool is_hoisted_block(const ir_variable *variable)
{
    const ir_type *type = ir_type_without_arrays(variable->type);
    return type->is_block && type->length > 0 &&
           type->members[0].qualifiers.builtin != IR_BUILTIN_NONE;
}

typedef struct stage_usage {
    const bool *is_used;
    name_table input_names; /* of those that are used */
    map input_locations;
} stage_usage;

static stage_usage find_stage_usage(arena *memory, const ir_shader *shader, const bool *is_used)
{
    stage_usage usage = {.is_used = is_used};
    for (uint32_t i = 0; i < shader->variables.count; i++) {
        const ir_variable *variable = shader->variables.items[i];
        if (variable->mode != IR_MODE_INPUT || !usage.is_used[variable->id])
            continue;
        const char *name = varying_name(variable);
        name_intern(memory, &usage.input_names, name, strlen(name));
        if (ir_has_layout(&variable->qualifiers, IR_LAYOUT_LOCATION))
            *map_insert(memory, &usage.input_locations,
                        variable->qualifiers.layouts[IR_LAYOUT_LOCATION]) = 0;
    }
    return usage;
}

/* An output that is never written is declared if a stage may read it, or feedback records it. */
static bool is_awaited(const ir_variable *output, const stage_usage *next, bool is_separable)
{
    const char *name = varying_name(output);
    const ir_qualifiers *qualifiers = &output->qualifiers;
    if (ir_has_layout(qualifiers, IR_LAYOUT_XFB_OFFSET))
        return true;
    if (!next)
        return is_separable && qualifiers->builtin == IR_BUILTIN_NONE;
    return name_find(&next->input_names, name, strlen(name)) != NAME_ABSENT ||
           (ir_has_layout(qualifiers, IR_LAYOUT_LOCATION) &&
            map_get(&next->input_locations, qualifiers->layouts[IR_LAYOUT_LOCATION]) != MAP_ABSENT);
}

/* Programs lay out their descriptors and vertices by what a module declares. */
static bool states_place(const ir_shader *shader, const ir_variable *variable)
{
    const ir_type *type = variable->type;
    const ir_qualifiers *qualifiers = &variable->qualifiers;
    if (!shader->properties[IR_PROPERTY_IS_VULKAN] || qualifiers->builtin != IR_BUILTIN_NONE)
        return false;
    if (spirv_is_descriptor(variable))
        return ir_has_layout(qualifiers, IR_LAYOUT_BINDING) &&
               (type->base != IR_ARRAY || type->element->base != IR_ARRAY);
    return variable->mode == IR_MODE_PUSH_CONSTANT || variable->mode == IR_MODE_SPECIALIZATION ||
           (spirv_has_location(variable) && !is_hoisted_block(variable));
}

static spirv_interface choose_variables(const program *linked, const spirv_usage *usage,
                                        bool keeps_unused)
{
    arena *memory = &linked->ctx->memory;
    spirv_interface chosen = {0};
    stage_usage usages[IR_STAGE_COUNT];
    const stage_usage *next = NULL;
    for (ir_stage stage = IR_STAGE_COUNT; stage-- > 0;) {
        const ir_shader *shader = linked->stages[stage];
        if (!shader)
            continue;
        usages[stage] = find_stage_usage(memory, shader, usage->stages[stage]);
        for (uint32_t i = 0; i < shader->variables.count; i++) {
            ir_variable *variable = shader->variables.items[i];
            bool is_varying = variable->mode == IR_MODE_OUTPUT && stage != IR_STAGE_FRAGMENT &&
                              spirv_has_location(variable) && !is_hoisted_block(variable);
            if (usages[stage].is_used[variable->id] ||
                (keeps_unused && states_place(shader, variable)) ||
                (is_varying && is_awaited(variable, next, linked->is_separable)))
                VEC_PUSH(memory, &chosen.stages[stage], variable);
        }
        next = &usages[stage];
    }
    return chosen;
}

/* An unused variable is numbered too, so that stages which are compiled apart agree, and a number
 * does not depend on the optimiser. */
static void assign_locations(program *linked)
{
    numbering n = {.memory = &linked->ctx->memory, .layout = IR_LAYOUT_LOCATION};
    uint32_t boundary = 0;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const ir_shader *shader = linked->stages[stage];
        for (uint32_t i = 0; shader && i < shader->variables.count; i++) {
            ir_variable *variable = shader->variables.items[i];
            if (spirv_has_location(variable) && !is_hoisted_block(variable))
                request_location(&n, shader, variable,
                                 boundary + (variable->mode == IR_MODE_OUTPUT));
        }
        if (shader && n.has_new_types)
            ir_refresh_all_derefs(linked->stages[stage]);
        boundary += shader != NULL;
    }
    assign_numbers(&n);
}

spirv_interface spirv_assign_interface(program *linked, const spirv_usage *usage,
                                       const spirv_interface_rules *rules)
{
    bool is_vulkan = rules->is_vulkan;
    arena *memory = &linked->ctx->memory;
    assign_locations(linked);
    spirv_interface chosen = choose_variables(linked, usage, rules->keeps_unused);

    numbering bindings = {.memory = memory, .layout = IR_LAYOUT_BINDING};
    numbering uniforms = {.memory = memory, .layout = IR_LAYOUT_LOCATION};
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        for (uint32_t i = 0; i < chosen.stages[stage].count; i++) {
            ir_variable *variable = chosen.stages[stage].items[i];
            bool is_counter = ir_type_without_arrays(variable->type)->base == IR_ATOMIC_COUNTER;
            if (spirv_is_descriptor(variable))
                request_binding(&bindings, linked->stages[stage], variable, rules);
            if (variable->mode == IR_MODE_UNIFORM && is_vulkan)
                variable->qualifiers.given_layouts &= (uint16_t)~BIT(IR_LAYOUT_LOCATION);
            else if (variable->mode == IR_MODE_UNIFORM && !is_counter)
                VEC_PUSH(memory, &uniforms.requests,
                         (request){variable, variable->name, 0,
                                   spirv_count_uniform_locations(variable->type), false, 0, 0});
        }
    }
    assign_numbers(&bindings);
    assign_numbers(&uniforms);
    return chosen;
}
