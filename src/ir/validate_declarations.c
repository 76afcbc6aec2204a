/* What GLSL's grammar guarantees of declarations, and IR text or SPIR-V may break. The linker and
 * the lowerings rely on it. Declared in validate.h. */
#include "ir/usage.h"
#include "ir/validate.h"

enum {
    MAX_LAYOUT_NUMBER = 1 << 24, /* so that sums of locations or bindings cannot wrap */
    MAX_STREAM = 3,
    MAX_FORMAT = 41,
    MAX_BUILTIN_LENGTH = 32,
};

/* The kind, the lanes, and whether it is an array. What has no row is one integer. */
typedef struct builtin_type {
    uint8_t kind;
    uint8_t lanes;
    bool is_array;
} builtin_type;

static const builtin_type builtin_types[IR_BUILTIN_COUNT] = {
    [IR_BUILTIN_VERTEX] = {IR_F32, 4, false},
    [IR_BUILTIN_NORMAL] = {IR_F32, 3, false},
    [IR_BUILTIN_VERTEX_COLOR] = {IR_F32, 4, false},
    [IR_BUILTIN_VERTEX_SECONDARY_COLOR] = {IR_F32, 4, false},
    [IR_BUILTIN_VERTEX_FOG_COORD] = {IR_F32, 1, false},
    [IR_BUILTIN_MULTI_TEX_COORD] = {IR_F32, 4, false},
    [IR_BUILTIN_POSITION] = {IR_F32, 4, false},
    [IR_BUILTIN_POINT_SIZE] = {IR_F32, 1, false},
    [IR_BUILTIN_CLIP_VERTEX] = {IR_F32, 4, false},
    [IR_BUILTIN_CLIP_DISTANCE] = {IR_F32, 1, true},
    [IR_BUILTIN_CULL_DISTANCE] = {IR_F32, 1, true},
    [IR_BUILTIN_COLOR] = {IR_F32, 4, false},
    [IR_BUILTIN_SECONDARY_COLOR] = {IR_F32, 4, false},
    [IR_BUILTIN_BACK_COLOR] = {IR_F32, 4, false},
    [IR_BUILTIN_BACK_SECONDARY_COLOR] = {IR_F32, 4, false},
    [IR_BUILTIN_TEX_COORD] = {IR_F32, 4, true},
    [IR_BUILTIN_FOG_COORD] = {IR_F32, 1, false},
    [IR_BUILTIN_TESS_LEVEL_OUTER] = {IR_F32, 1, true},
    [IR_BUILTIN_TESS_LEVEL_INNER] = {IR_F32, 1, true},
    [IR_BUILTIN_FRAG_COLOR] = {IR_F32, 4, false},
    [IR_BUILTIN_FRAG_DATA] = {IR_F32, 4, true},
    [IR_BUILTIN_FRAG_DEPTH] = {IR_F32, 1, false},
    [IR_BUILTIN_SAMPLE_MASK] = {IR_I32, 1, true},
    [IR_BUILTIN_FRAG_COORD] = {IR_F32, 4, false},
    [IR_BUILTIN_FRONT_FACING] = {IR_B1, 1, false},
    [IR_BUILTIN_POINT_COORD] = {IR_F32, 2, false},
    [IR_BUILTIN_SAMPLE_POSITION] = {IR_F32, 2, false},
    [IR_BUILTIN_SAMPLE_MASK_IN] = {IR_I32, 1, true},
    [IR_BUILTIN_HELPER_INVOCATION] = {IR_B1, 1, false},
    [IR_BUILTIN_TESS_COORD] = {IR_F32, 3, false},
    [IR_BUILTIN_WORKGROUP_COUNT] = {IR_I32, 3, false},
    [IR_BUILTIN_WORKGROUP_SIZE] = {IR_I32, 3, false},
    [IR_BUILTIN_WORKGROUP_ID] = {IR_I32, 3, false},
    [IR_BUILTIN_LOCAL_ID] = {IR_I32, 3, false},
    [IR_BUILTIN_GLOBAL_ID] = {IR_I32, 3, false},
    [IR_BUILTIN_SUBGROUP_EQ_MASK] = {IR_I32, 4, false},
    [IR_BUILTIN_SUBGROUP_GE_MASK] = {IR_I32, 4, false},
    [IR_BUILTIN_SUBGROUP_GT_MASK] = {IR_I32, 4, false},
    [IR_BUILTIN_SUBGROUP_LE_MASK] = {IR_I32, 4, false},
    [IR_BUILTIN_SUBGROUP_LT_MASK] = {IR_I32, 4, false},
    [IR_BUILTIN_BARYCENTRIC] = {IR_F32, 3, false},
    [IR_BUILTIN_LINEAR_BARYCENTRIC] = {IR_F32, 3, false},
    [IR_BUILTIN_FRAG_SIZE] = {IR_I32, 2, false},
    [IR_BUILTIN_FULLY_COVERED] = {IR_B1, 1, false},
};

/* What a type holds, at any depth. */
typedef struct contents {
    uint64_t leaves; /* as its scalars, but an empty structure or an unsized array counts too */
    bool has_unsized_array;
    bool has_empty_struct;
    bool has_counter;
    bool has_builtin;
    const char *fault;
} contents;

typedef struct checker {
    context *ctx;
    map struct_numbers; /* each is looked into once, or the time could double with each level */
    VEC(contents) structs;
} checker;

static const char *builtin_fault(ir_builtin builtin, const ir_type *type)
{
    builtin_type wanted = builtin_types[builtin];
    if (wanted.lanes == 0)
        wanted = (builtin_type){IR_I32, 1, false};

    const ir_type *element = type->base == IR_ARRAY ? type->element : type;
    bool is_right = (type->base == IR_ARRAY) == wanted.is_array && ir_type_is_value(element) &&
                    ir_base_kind(element->base) == wanted.kind && element->lanes == wanted.lanes &&
                    type->length <= MAX_BUILTIN_LENGTH;
    return is_right ? NULL : "is or holds a built-in of the wrong type";
}

static const char *qualifier_fault(const ir_qualifiers *qualifiers, const ir_type *type)
{
    const uint32_t *layouts = qualifiers->layouts;
    const ir_type *element = ir_type_without_arrays(type);
    unsigned words = element->lanes * (ir_kind_bits(ir_base_kind(element->base)) == 64 ? 2U : 1U);
    uint32_t component = layouts[IR_LAYOUT_COMPONENT];
    if (component > 0 && (words == 0 || (uint64_t)component + words > IR_MAX_LANES))
        return "has a component at which it does not fit";
    if (layouts[IR_LAYOUT_LOCATION] > MAX_LAYOUT_NUMBER || layouts[IR_LAYOUT_STREAM] > MAX_STREAM ||
        layouts[IR_LAYOUT_FORMAT] > MAX_FORMAT)
        return "has a location, stream or format that does not exist";

    bool is_unit = qualifiers->builtin == IR_BUILTIN_MULTI_TEX_COORD;
    if (layouts[IR_LAYOUT_INDEX] > (is_unit ? 7U : 1U))
        return "has an index that does not exist";
    return qualifiers->builtin ? builtin_fault((ir_builtin)qualifiers->builtin, type) : NULL;
}

static contents look_into(checker *c, const ir_type *type);

static contents look_into_members(checker *c, const ir_type *type)
{
    contents all = {.leaves = type->length == 0, .has_empty_struct = type->length == 0};
    for (uint32_t i = 0; i < type->length && !all.fault; i++) {
        const ir_member *member = &type->members[i];
        contents one = look_into(c, member->type);
        all.leaves = MIN(all.leaves + one.leaves, UINT32_MAX);
        all.has_unsized_array |= one.has_unsized_array;
        all.has_empty_struct |= one.has_empty_struct;
        all.has_counter |= one.has_counter;
        all.has_builtin |= one.has_builtin || member->qualifiers.builtin != IR_BUILTIN_NONE;
        all.fault = one.fault ? one.fault : qualifier_fault(&member->qualifiers, member->type);
        if (one.has_counter)
            all.fault = "has an atomic counter in a structure";
        if (one.has_builtin)
            all.fault = "has a built-in inside a member";
    }
    return all;
}

static contents look_into(checker *c, const ir_type *type)
{
    if (type->base == IR_ARRAY) {
        contents all = look_into(c, type->element);
        all.leaves = MIN(all.leaves * MAX(type->length, 1), UINT32_MAX);
        all.has_unsized_array |= type->length == 0;
        if (type->element->base == IR_ARRAY && type->element->length == 0)
            all.fault = "has an array of unsized arrays";
        return all;
    }
    if (type->base != IR_STRUCT)
        return (contents){.leaves = type->scalars, .has_counter = type->base == IR_ATOMIC_COUNTER};

    uint32_t number = map_get(&c->struct_numbers, pointer_key(type));
    if (number != MAP_ABSENT)
        return c->structs.items[number];
    contents all = look_into_members(c, type);
    *map_insert(&c->ctx->scratch, &c->struct_numbers, pointer_key(type)) = c->structs.count;
    VEC_PUSH(&c->ctx->scratch, &c->structs, all);
    return all;
}

static contents check_type(checker *c, const ir_type *type, source_loc loc, const char *subject)
{
    contents all = look_into(c, type);
    if (all.fault)
        fail_at(c->ctx, loc, "'%s' %s", subject, all.fault);
    if (all.leaves > c->ctx->limits.type_scalars)
        fail_at(c->ctx, loc, "the type of '%s' is past the limit 'type-size' of %u scalars",
                subject, c->ctx->limits.type_scalars);
    return all;
}

static bool is_builtin_in_place(const ir_shader *shader, ir_builtin builtin, ir_mode mode)
{
    if (builtin >= IR_BUILTIN_FRAG_COORD || mode == IR_MODE_SYSTEM)
        return mode == IR_MODE_SYSTEM &&
               (builtin >= IR_BUILTIN_FRAG_COORD ||
                (builtin >= IR_BUILTIN_PRIMITIVE_ID && builtin <= IR_BUILTIN_TESS_LEVEL_INNER));
    if (builtin <= IR_BUILTIN_MULTI_TEX_COORD)
        return mode == IR_MODE_INPUT && shader->stage == IR_STAGE_VERTEX;
    if (builtin >= IR_BUILTIN_FRAG_COLOR && builtin != IR_BUILTIN_PRIMITIVE_SHADING_RATE)
        return mode == IR_MODE_OUTPUT && shader->stage == IR_STAGE_FRAGMENT;
    return mode == IR_MODE_INPUT ? shader->stage != IR_STAGE_VERTEX
                                 : mode == IR_MODE_OUTPUT && shader->stage != IR_STAGE_FRAGMENT;
}

static const char *interface_fault(const ir_shader *shader, const ir_variable *variable,
                                   contents held)
{
    bool is_input = variable->mode == IR_MODE_INPUT;
    if (shader->stage == IR_STAGE_COMPUTE)
        return "is an input or output, which a compute shader cannot have";
    if (held.has_empty_struct)
        return "is an input or output with an empty structure";

    bool meets_hardware = shader->stage == (is_input ? IR_STAGE_VERTEX : IR_STAGE_FRAGMENT);
    const ir_type *element = ir_type_without_arrays(variable->type);
    if (held.has_builtin && (meets_hardware || !element->is_block))
        return "cannot have a built-in as a member";
    for (uint32_t i = 0; held.has_builtin && i < element->length; i++) {
        ir_builtin builtin = (ir_builtin)element->members[i].qualifiers.builtin;
        if (builtin != IR_BUILTIN_NONE && !is_builtin_in_place(shader, builtin, variable->mode))
            return "has a built-in that cannot be a member";
    }
    return NULL;
}

static const char *mode_fault(const ir_shader *shader, const ir_variable *variable, contents held)
{
    const ir_type *type = variable->type;
    const ir_type *element = ir_type_without_arrays(type);
    ir_mode mode = variable->mode;
    ir_builtin builtin = (ir_builtin)variable->qualifiers.builtin;
    bool is_block =
        mode == IR_MODE_UNIFORM_BLOCK || mode == IR_MODE_PUSH_CONSTANT || mode == IR_MODE_BUFFER;
    bool is_descriptor = is_block || (ir_type_is_opaque(element) && !held.has_counter);

    if (type->holds_opaque && mode != IR_MODE_UNIFORM)
        return "holds a sampler, image or counter, so it must be a uniform";
    if (is_block && !element->is_block)
        return "must have a block as its type";
    if (held.has_unsized_array && !is_descriptor)
        return "holds an unsized array, and is no buffer or array of resources";
    if (variable->initializer &&
        (type->holds_opaque || is_block || mode == IR_MODE_INPUT || mode == IR_MODE_SYSTEM))
        return "cannot have an initial value";
    if (mode == IR_MODE_SPECIALIZATION && !(ir_type_is_numeric(type) && type->columns == 1))
        return "is a specialisation constant, so it must be a number";
    if ((builtin != IR_BUILTIN_NONE || mode == IR_MODE_SYSTEM) &&
        !is_builtin_in_place(shader, builtin, mode))
        return "is no built-in that this stage can have in this mode";
    return mode <= IR_MODE_OUTPUT ? interface_fault(shader, variable, held) : NULL;
}

static void check_variables(checker *c, const ir_shader *shader, const ir_variable_list *variables)
{
    for (uint32_t i = 0; i < variables->count; i++) {
        const ir_variable *variable = variables->items[i];
        const ir_type *type = variable->type;
        const char *fault =
            mode_fault(shader, variable, check_type(c, type, variable->loc, variable->name));
        if (!fault)
            fault = qualifier_fault(&variable->qualifiers,
                                    ir_is_per_vertex(shader, variable) ? type->element : type);
        if (fault)
            fail_at(c->ctx, variable->loc, "'%s' %s", variable->name, fault);
    }
}

static void check_reference(checker *c, const ir_instr *instr)
{
    if (instr->kind != IR_REF || instr->op == OP_deref)
        return;
    const char *name = ir_ops[instr->op].name;
    check_type(c, instr->ref.type, instr->loc, name);
    if (instr->ref.type->holds_opaque && instr->ref.mode != IR_MODE_UNIFORM)
        fail_at(c->ctx, instr->loc, "'%s' refers to a sampler, image or counter that is no uniform",
                name);
}

void ir_validate_declarations(const ir_shader *shader)
{
    checker c = {.ctx = shader->ctx};
    check_variables(&c, shader, &shader->variables);
    for (uint32_t i = 0; i < shader->functions.count; i++) {
        const ir_function *function = shader->functions.items[i];
        check_variables(&c, shader, &function->locals);
        for (uint32_t k = 0; k < function->parameters.count; k++)
            check_reference(&c, function->parameters.items[k]);
        IR_FOR_EACH(instr, function)
            check_reference(&c, instr);
    }
}
