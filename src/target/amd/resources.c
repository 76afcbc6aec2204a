/* Gives each block, sampler and image a binding: in the layout that the options give, or in one
 * that is derived. For that, Vulkan's shaders keep their sets and bindings. OpenGL's, whose kinds
 * of binding overlap, are numbered afresh in set 0, after one buffer for all the loose uniforms. */
#include "base/names.h"
#include "ir/layout.h"
#include "pass/interface/state.h"
#include "target/amd/abi.h"

enum {
    MAX_SET_BYTES = 1 << 30,
    MAX_LOOSE_BYTES = 1 << 30,
    DERIVED_UNSIZED_COUNT = 1024, /* of an array that states no size */
};

typedef struct binder {
    amd_plan *plan;
    context *ctx;
    amd_program *compiled;
    amd_layout *layout;
    map by_place;     /* from a set and a binding into the layout's list */
    name_table names; /* of the resources, whose indices are the ids */
    uint32_t next_free_binding;
} binder;

uint32_t amd_descriptor_count(const ir_type *type)
{
    if (type->base == IR_ARRAY)
        return type->length * amd_descriptor_count(type->element);
    if (type->base != IR_STRUCT || type->is_block)
        return type->is_block || ir_type_is_opaque(type);

    uint32_t count = 0;
    for (uint32_t i = 0; type->holds_opaque && i < type->length; i++)
        count += amd_descriptor_count(type->members[i].type);
    return count;
}

static amd_descriptor_type natural_type(const ir_variable *variable)
{
    const ir_type *type = ir_type_without_arrays(variable->type);
    bool is_buffer = type->shape.dimension == IR_DIM_BUFFER;
    if (variable->mode != IR_MODE_UNIFORM)
        return variable->mode == IR_MODE_BUFFER ? AMD_STORAGE_BUFFER : AMD_UNIFORM_BUFFER;
    if (type->shape.dimension == IR_DIM_SUBPASS)
        return AMD_INPUT_ATTACHMENT;
    if (type->base == IR_IMAGE)
        return is_buffer ? AMD_STORAGE_TEXEL_BUFFER : AMD_STORAGE_IMAGE;
    if (is_buffer)
        return AMD_UNIFORM_TEXEL_BUFFER;
    if (type->base == IR_TEXTURE)
        return AMD_SAMPLED_IMAGE;
    return type->base == IR_SAMPLER_STATE ? AMD_SAMPLER : AMD_COMBINED_IMAGE_SAMPLER;
}

static bool serves(amd_descriptor_type given, amd_descriptor_type needed)
{
    switch (given) {
    case AMD_COMBINED_IMAGE_SAMPLER:
        return needed <= AMD_SAMPLED_IMAGE;
    case AMD_UNIFORM_BUFFER_DYNAMIC:
        return needed == AMD_UNIFORM_BUFFER;
    case AMD_STORAGE_BUFFER_DYNAMIC:
        return needed == AMD_STORAGE_BUFFER;
    default:
        return given == needed;
    }
}

static uint64_t place_key(uint32_t set, uint32_t binding)
{
    return (uint64_t)set << 32 | binding;
}

/* Adds to the derived layout, or widens what is there. */
static uint32_t derive(binder *b, amd_binding wanted)
{
    uint32_t *index =
        map_insert(&b->ctx->scratch, &b->by_place, place_key(wanted.set, wanted.binding));
    if (*index == MAP_ABSENT) {
        *index = b->layout->bindings.count;
        VEC_PUSH(&b->ctx->memory, &b->layout->bindings, wanted);
    }
    amd_binding *known = &b->layout->bindings.items[*index];
    known->stages |= wanted.stages;
    known->count = MAX(known->count, wanted.count);
    if (known->type != wanted.type && MAX(known->type, wanted.type) <= AMD_SAMPLED_IMAGE)
        known->type = AMD_COMBINED_IMAGE_SAMPLER;
    return *index;
}

static uint32_t look_up(const binder *b, const ir_variable *variable, const char *name,
                        amd_binding wanted)
{
    uint32_t index = map_get(&b->by_place, place_key(wanted.set, wanted.binding));
    if (index == MAP_ABSENT)
        fail_at(b->ctx, variable->loc, "'%s' is at set %u, binding %u, which the layout lacks",
                name, wanted.set, wanted.binding);

    const amd_binding *given = &b->layout->bindings.items[index];
    if (!serves(given->type, wanted.type))
        fail_at(b->ctx, variable->loc, "'%s' needs a descriptor of type %s, but the layout has %s",
                name, amd_descriptor_type_name(wanted.type), amd_descriptor_type_name(given->type));
    if (!(given->stages & wanted.stages))
        fail_at(b->ctx, variable->loc, "the layout does not show '%s' to the %s shader", name,
                ir_stage_name((ir_stage)lowest_bit(wanted.stages)));
    if (given->count < wanted.count)
        fail_at(b->ctx, variable->loc, "'%s' has %u elements, but its binding has %u", name,
                wanted.count, given->count);
    return index;
}

static uint32_t take_free_binding(binder *b)
{
    while (map_get(&b->by_place, place_key(0, b->next_free_binding)) != MAP_ABSENT)
        b->next_free_binding++;
    return b->next_free_binding;
}

static bool states_place(const binder *b, const ir_shader *shader, const ir_variable *variable)
{
    return b->compiled->options.has_layout ||
           (shader->properties[IR_PROPERTY_IS_VULKAN] &&
            ir_has_layout(&variable->qualifiers, IR_LAYOUT_BINDING));
}

static void bind(binder *b, amd_stage_plan *stage, const ir_variable *variable)
{
    const ir_shader *shader = stage->shader;
    const ir_type *element = ir_type_without_arrays(variable->type);
    const uint32_t *layouts = variable->qualifiers.layouts;
    const char *name = element->is_block ? element->name : variable->name;
    amd_binding wanted = {layouts[IR_LAYOUT_SET],
                          layouts[IR_LAYOUT_BINDING],
                          natural_type(variable),
                          MAX(amd_descriptor_count(variable->type), 1),
                          BIT(shader->stage),
                          0,
                          0};
    if (amd_descriptor_count(variable->type) == 0 && !b->compiled->options.has_layout)
        wanted.count = DERIVED_UNSIZED_COUNT;
    if (wanted.set >= AMD_MAX_SETS)
        AMD_REFUSE(b->ctx, variable->loc, "'%s' is in set %u; there are %d", name, wanted.set,
                   AMD_MAX_SETS);

    /* Stages share a resource if they agree on all of this. */
    const char *key = arena_printf(&b->ctx->scratch, "%s %d %u %u %u", name, wanted.type,
                                   wanted.set, wanted.binding, name[0] ? 0 : variable->id);
    uint32_t id = name_intern(&b->ctx->scratch, &b->names, key, strlen(key));
    bool is_new = id == b->compiled->resources.count;
    if (is_new)
        VEC_PUSH(&b->ctx->memory, &b->compiled->resources, (amd_resource){.name = name});
    amd_resource *resource = &b->compiled->resources.items[id];
    resource->variables[shader->stage] = variable;
    resource->holds_counters = strncmp(name, STATE_COUNTERS, strlen(STATE_COUNTERS)) == 0;
    resource->counter_binding = resource->holds_counters ? wanted.binding : 0;

    if (!states_place(b, shader, variable)) {
        wanted.set = 0;
        wanted.binding =
            is_new ? take_free_binding(b) : b->layout->bindings.items[resource->binding].binding;
    }
    resource->binding =
        b->compiled->options.has_layout ? look_up(b, variable, name, wanted) : derive(b, wanted);
    stage->variables[variable->id].binding = resource->binding;
}

static void require_push_constants(binder *b, const ir_variable *variable)
{
    uint32_t size = ir_size_bytes(ir_place_block(variable));
    if (!b->compiled->options.has_layout)
        b->layout->push_constant_bytes = MAX(b->layout->push_constant_bytes, size);
    else if (b->layout->push_constant_bytes == 0)
        fail_at(b->ctx, variable->loc, "the shader has push constants, but the layout has none");
}

/* Those that state their places come first, so that the others can keep clear of them. */
static void bind_stage(binder *b, amd_stage_plan *stage, bool takes_stated)
{
    const ir_shader *shader = stage->shader;
    for (uint32_t i = 0; shader && i < shader->variables.count; i++) {
        const ir_variable *variable = shader->variables.items[i];
        ir_mode mode = variable->mode;
        if (!stage->variables[variable->id].is_used ||
            states_place(b, shader, variable) != takes_stated)
            continue;
        if (mode == IR_MODE_PUSH_CONSTANT)
            require_push_constants(b, variable);
        else if (mode == IR_MODE_UNIFORM_BLOCK || mode == IR_MODE_BUFFER ||
                 (mode == IR_MODE_UNIFORM && variable->type->holds_opaque))
            bind(b, stage, variable);
    }
}

/* The stages that use the variable of a symbol. */
static uint32_t users_of(const amd_plan *plan, const program_symbol *symbol)
{
    uint32_t stages = 0;
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        const ir_variable *variable = symbol->places[stage].variable;
        if (variable && plan->stages[stage].variables[variable->id].is_used)
            stages |= BIT(stage);
    }
    return stages;
}

/* A variable is laid out whole, scalar by scalar, so that any index has a constant stride. */
static void gather_loose_uniforms(binder *b)
{
    amd_program *compiled = b->compiled;
    const symbol_list *uniforms = &b->plan->linked->uniforms;
    const ir_variable *current = NULL;
    uint32_t start = 0;
    uint32_t all_users = 0;
    for (uint32_t i = 0; i < uniforms->count; i++) {
        const program_symbol *symbol = &uniforms->items[i];
        uint32_t users = symbol->type->holds_opaque ? 0 : users_of(b->plan, symbol);
        if (!users)
            continue;

        const ir_variable *variable = symbol->places[lowest_bit(users)].variable;
        uint32_t scalar_bytes = 4 * amd_scalar_words(variable->type);
        if (compiled->options.has_layout)
            fail_at(b->ctx, variable->loc, "'%s' is in no block, so the layout cannot hold it",
                    variable->name);
        if (variable != current) {
            current = variable;
            start = round_up(compiled->loose_bytes, scalar_bytes);
            compiled->loose_bytes = start + variable->type->scalars * scalar_bytes;
            if (start + (uint64_t)variable->type->scalars * scalar_bytes > MAX_LOOSE_BYTES)
                AMD_REFUSE(b->ctx, variable->loc, "with '%s', the uniforms take more than %d bytes",
                           variable->name, MAX_LOOSE_BYTES);
        }
        FOR_EACH_BIT(stage, users)
            b->plan->stages[stage].variables[symbol->places[stage].variable->id].offset_bytes =
                start;
        VEC_PUSH(&b->ctx->memory, &compiled->loose_uniforms,
                 (amd_loose_uniform){i, start + symbol->first_scalar * scalar_bytes, scalar_bytes});
        all_users |= users;
    }
    if (all_users)
        compiled->loose_binding = derive(
            b, (amd_binding){0, take_free_binding(b), AMD_UNIFORM_BUFFER, 1, all_users, 0, 0});
}

/* A set holds its bindings in the order of the list. Dynamic buffers go by set, and then so. */
static void lay_out(context *ctx, amd_layout *layout)
{
    static const uint8_t sizes[] = {16, 96, 64, 64, 16, 16, 16, 16, 16, 16, 64};
    layout->push_constant_bytes = round_up(layout->push_constant_bytes, 16);
    layout->dynamic_count = 0;
    for (uint32_t set = 0; set < AMD_MAX_SETS; set++) {
        uint32_t end = 0;
        for (uint32_t i = 0; i < layout->bindings.count; i++) {
            amd_binding *binding = &layout->bindings.items[i];
            if (binding->set != set)
                continue;
            binding->stride_bytes = sizes[binding->type];
            if (amd_is_dynamic(binding->type)) {
                binding->offset_bytes = layout->push_constant_bytes + 16 * layout->dynamic_count;
                layout->dynamic_count += binding->count;
            } else {
                binding->offset_bytes = round_up(end, MIN(binding->stride_bytes, 32));
                end = binding->offset_bytes + binding->count * binding->stride_bytes;
            }
            if (end > MAX_SET_BYTES || layout->dynamic_count > MAX_SET_BYTES / 16)
                AMD_REFUSE(ctx, NO_LOC, "the descriptors of set %u take more than %d bytes", set,
                           MAX_SET_BYTES);
        }
        layout->set_bytes[set] = end;
    }
}

void amd_plan_resources(amd_plan *plan)
{
    context *ctx = plan->ctx;
    amd_layout *layout = &plan->compiled->options.layout;
    binder b = {.plan = plan, .ctx = ctx, .compiled = plan->compiled, .layout = layout};

    /* The list is the caller's so far. */
    amd_layout given = *layout;
    *layout = (amd_layout){.push_constant_bytes = given.push_constant_bytes};
    for (uint32_t i = 0; i < given.bindings.count; i++) {
        amd_binding binding = given.bindings.items[i];
        if (derive(&b, binding) != i)
            fail_at(ctx, NO_LOC, "the layout has set %u, binding %u twice", binding.set,
                    binding.binding);
    }

    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++)
        bind_stage(&b, &plan->stages[stage], true);
    gather_loose_uniforms(&b);
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++)
        bind_stage(&b, &plan->stages[stage], false);
    lay_out(ctx, layout);
}
