/* Variables. Those of the module are made when the entry point lists or uses them. */
#include "front/spirv/built_ins.h"

ir_mode spirv_mode(spirv_reader *r, const spirv_type *pointer)
{
    switch (pointer->storage) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassAtomicCounter:
        return IR_MODE_UNIFORM;
    case SpvStorageClassInput:
        return IR_MODE_INPUT;
    case SpvStorageClassOutput:
        return IR_MODE_OUTPUT;
    case SpvStorageClassUniform:
        return pointer->pointee->is_buffer_block ? IR_MODE_BUFFER : IR_MODE_UNIFORM_BLOCK;
    case SpvStorageClassStorageBuffer:
        return IR_MODE_BUFFER;
    case SpvStorageClassPushConstant:
        return IR_MODE_PUSH_CONSTANT;
    case SpvStorageClassWorkgroup:
        return IR_MODE_SHARED;
    case SpvStorageClassPrivate:
        return IR_MODE_GLOBAL;
    case SpvStorageClassFunction:
        return IR_MODE_LOCAL;
    default:
        spirv_fail(r, "the storage class number %u is not supported", pointer->storage);
    }
}

/* An array type, with another type as its elements. */
static const ir_type *with_element(spirv_reader *r, const ir_type *array, const ir_type *element)
{
    ir_type *changed = ir_array_type(r->memory, element, array->length);
    ir_set_formula(changed, array->formula);
    return changed;
}

static const ir_type *as_counters(spirv_reader *r, const ir_type *type)
{
    if (type->base == IR_ARRAY)
        return with_element(r, type, as_counters(r, type->element));
    return &ir_atomic_counter_type;
}

/* Stages know a block by the name of its type. */
static const ir_type *as_named(spirv_reader *r, const ir_type *type, const char *name)
{
    ir_type *copy = arena_copy(r->memory, type, sizeof *type);
    if (type->base == IR_ARRAY)
        copy->element = as_named(r, type->element, name);
    else
        copy->name = name;
    return copy;
}

/* On an output, Offset is a place in a transform feedback buffer. */
static void take_offset_for_feedback(ir_qualifiers *qualifiers)
{
    if (!ir_has_layout(qualifiers, IR_LAYOUT_OFFSET))
        return;
    ir_set_layout(qualifiers, IR_LAYOUT_XFB_OFFSET, qualifiers->layouts[IR_LAYOUT_OFFSET]);
    qualifiers->given_layouts &= (uint16_t)~BIT(IR_LAYOUT_OFFSET);
    qualifiers->layouts[IR_LAYOUT_OFFSET] = 0;
}

static const ir_type *as_output(spirv_reader *r, const ir_type *type)
{
    if (type->base == IR_ARRAY)
        return with_element(r, type, as_output(r, type->element));
    if (type->base != IR_STRUCT)
        return type;

    ir_member *members = arena_copy(r->memory, type->members, type->length * sizeof *members);
    for (uint32_t i = 0; i < type->length; i++)
        take_offset_for_feedback(&members[i].qualifiers);
    ir_type *copy = arena_copy(r->memory, type, sizeof *type);
    copy->members = members;
    return copy;
}

static ir_mode mode_of_built_in(const spirv_reader *r, ir_mode mode, ir_qualifiers *qualifiers)
{
    ir_builtin builtin = (ir_builtin)qualifiers->builtin;
    if (builtin == IR_BUILTIN_TESS_LEVEL_INNER || builtin == IR_BUILTIN_TESS_LEVEL_OUTER)
        qualifiers->flags |= IR_PATCH;
    if (mode != IR_MODE_INPUT)
        return mode;
    if (builtin == IR_BUILTIN_SAMPLE_MASK)
        qualifiers->builtin = IR_BUILTIN_SAMPLE_MASK_IN;
    bool is_system = qualifiers->builtin >= IR_BUILTIN_FRAG_COORD ||
                     (builtin == IR_BUILTIN_PRIMITIVE_ID && r->shader->stage != IR_STAGE_FRAGMENT);
    return is_system ? IR_MODE_SYSTEM : mode;
}

static ir_variable *add_variable(spirv_reader *r, ir_mode mode, const ir_type *type,
                                 const char *name, ir_qualifiers qualifiers, source_loc loc)
{
    mode = mode_of_built_in(r, mode, &qualifiers);
    if (mode == IR_MODE_OUTPUT) {
        take_offset_for_feedback(&qualifiers);
        type = as_output(r, type);
    }
    ir_variable *variable = ir_add_variable(r->shader, mode, type, name);
    variable->qualifiers = qualifiers;
    variable->loc = loc;
    if (qualifiers.builtin > IR_BUILTIN_SUBGROUP_LT_MASK || (qualifiers.flags & IR_PER_VERTEX) ||
        qualifiers.builtin == IR_BUILTIN_PRIMITIVE_SHADING_RATE)
        r->shader->properties[IR_PROPERTY_IS_EXTENDED] = 1;
    return variable;
}

static ir_qualifiers qualifiers_of(spirv_reader *r, const spirv_id *id)
{
    ir_qualifiers qualifiers = {0};
    for (const spirv_decoration *each = id->decorations; each; each = each->next)
        spirv_qualify(r, each, &qualifiers);
    if (id->type->pointee->format != SpvImageFormatUnknown)
        ir_set_layout(&qualifiers, IR_LAYOUT_FORMAT, id->type->pointee->format);
    return qualifiers;
}

/* Without a name, a variable is called by its place, which is what other stages know it by. */
static const char *name_of(spirv_reader *r, const spirv_id *id, const ir_qualifiers *qualifiers)
{
    const spirv_decoration *decoration = spirv_find_decoration(id, SpvDecorationBuiltIn);
    const uint32_t *layouts = qualifiers->layouts;
    if (decoration) {
        const spirv_built_in *built_in = spirv_find_built_in(r, decoration->value);
        spirv_check_built_in(r, built_in, id->type->pointee->ir);
        return built_in->name;
    }
    if (id->name && id->name[0] != '\0')
        return id->name;
    if (ir_has_layout(qualifiers, IR_LAYOUT_LOCATION))
        return arena_printf(r->memory, "%s%u_%u",
                            id->type->storage == SpvStorageClassUniformConstant ? "uniform"
                                                                                : "location",
                            layouts[IR_LAYOUT_LOCATION], layouts[IR_LAYOUT_COMPONENT]);
    if (ir_has_layout(qualifiers, IR_LAYOUT_BINDING))
        return arena_printf(r->memory, "binding%u_%u_%u", layouts[IR_LAYOUT_SET],
                            layouts[IR_LAYOUT_BINDING], layouts[IR_LAYOUT_OFFSET]);
    return arena_printf(r->memory, "variable%u", r->module->words[id->offset + 2]);
}

static const uint64_t *read_initializer(spirv_reader *r, const ir_type *type)
{
    const ir_value *parts = spirv_parts_of_type(r, 4, type);
    uint64_t *bits = ARENA_ARRAY(r->memory, uint64_t, type->scalars);
    uint64_t *next = bits;
    for (uint32_t i = 0; i < type->vectors; i++) {
        spirv_require(r, !spirv_id_at(r, 4)->owner, "an initialiser is not constant");
        for (unsigned lane = 0; lane < parts[i].lanes; lane++)
            *next++ = spirv_default_bits(r, ir_lane(parts[i], lane));
    }
    return bits;
}

static bool is_block_of_built_ins(const ir_type *type)
{
    return type->base == IR_STRUCT && type->length > 0 &&
           type->members[0].qualifiers.builtin != IR_BUILTIN_NONE;
}

/* The variable's own instruction is the current one. */
static void define_variable(spirv_reader *r, spirv_id *id)
{
    const ir_type *type = id->type->pointee->ir;
    ir_mode mode = spirv_mode(r, id->type);
    spirv_require(r, mode != IR_MODE_LOCAL, "a function's variable stands outside functions");
    if (is_block_of_built_ins(type)) {
        id->kind = ID_BUILT_INS;
        id->members = ARENA_ARRAY(r->memory, ir_variable *, type->length);
        return;
    }

    ir_qualifiers qualifiers = qualifiers_of(r, id);
    bool is_block =
        mode == IR_MODE_UNIFORM_BLOCK || mode == IR_MODE_BUFFER || mode == IR_MODE_PUSH_CONSTANT;
    spirv_require(r, !is_block || ir_type_without_arrays(type)->is_block,
                  "a buffer's type is not a block");
    if (is_block)
        qualifiers.flags |= mode == IR_MODE_UNIFORM_BLOCK ? IR_STD140 : IR_STD430;
    if (is_block && id->type->pointee->is_nameless)
        type = as_named(r, type,
                        arena_printf(r->memory, "block%u_%u", qualifiers.layouts[IR_LAYOUT_SET],
                                     qualifiers.layouts[IR_LAYOUT_BINDING]));
    if (id->type->storage == SpvStorageClassAtomicCounter)
        type = as_counters(r, type);
    bool is_loose = mode == IR_MODE_UNIFORM && !type->holds_opaque;
    if (is_loose) /* glslang gives it a binding, which means nothing */
        qualifiers.given_layouts &= (uint16_t) ~(BIT(IR_LAYOUT_SET) | BIT(IR_LAYOUT_BINDING));
    if (is_loose || qualifiers.builtin == IR_BUILTIN_INSTANCE_ID)
        r->shader->properties[IR_PROPERTY_IS_VULKAN] = 0;

    ir_variable *variable =
        add_variable(r, mode, type, name_of(r, id, &qualifiers), qualifiers, r->b.loc);
    if (r->count > 4)
        variable->initializer = read_initializer(r, type);
    ir_value ref = ir_variable_ref(variable);
    id->parts = arena_copy(r->memory, &ref, sizeof ref);
    id->kind = ID_POINTER;
}

void spirv_create_variable(spirv_reader *r, spirv_id *id)
{
    if (id->kind != ID_VARIABLE)
        return;
    spirv_reader at_declaration = *r;
    spirv_seek(&at_declaration, id->offset);
    define_variable(&at_declaration, id);
    r->defaults_needed = at_declaration.defaults_needed;
    r->aggregate_parts = at_declaration.aggregate_parts;
}

/* A stage's own gl_PerVertex is taken apart, as GLSL's is, and members that it never uses go. */
ir_value spirv_built_in_member(spirv_reader *r, spirv_id *block, uint32_t member)
{
    const ir_type *type = block->type->pointee->ir;
    spirv_require(r, member < type->length, "a member's index is out of range");
    if (!block->members[member]) {
        const ir_member *declared = &type->members[member];
        ir_qualifiers qualifiers = declared->qualifiers;
        for (const spirv_decoration *each = block->decorations; each; each = each->next)
            spirv_qualify(r, each, &qualifiers);
        block->members[member] = add_variable(r, spirv_mode(r, block->type), declared->type,
                                              declared->name, qualifiers, declared->loc);
    }
    return ir_variable_ref(block->members[member]);
}

ir_value spirv_load_system_value(spirv_reader *r, SpvBuiltIn number)
{
    const spirv_built_in *built_in = spirv_find_built_in(r, number);
    ir_variable *variable = ir_find_builtin(r->shader, IR_MODE_SYSTEM, built_in->builtin);
    if (!variable)
        variable = add_variable(r, IR_MODE_SYSTEM, ir_kind_type(built_in->kind, 1), built_in->name,
                                (ir_qualifiers){.builtin = built_in->builtin}, r->b.loc);
    spirv_require(r, ir_type_is_value(variable->type), "a system value is declared as an array");
    variable->qualifiers.flags |= IR_IS_READ;
    return ir_load(&r->b, ir_variable_ref(variable));
}

static void read_local(spirv_reader *r, const spirv_type *pointer)
{
    const ir_type *type = pointer->pointee->ir;
    if (type->holds_opaque)
        spirv_fail(r, "a local variable holds an image or sampler; legalise the module first, with "
                      "spirv-opt --legalize-hlsl");

    const char *name = spirv_id_at(r, 2)->name;
    ir_variable *local = ir_add_local(r->b.function, type, name ? name : "local");
    local->loc = r->b.loc;
    if (spirv_id_at(r, 2)->flags & IR_RELAXED)
        local->qualifiers.precision = IR_PRECISION_MEDIUM;
    if (r->count > 4)
        local->initializer = read_initializer(r, type);
    spirv_define_as(r, ID_POINTER, ir_variable_ref(local));
}

bool spirv_read_variable(spirv_reader *r)
{
    if (r->op != SpvOpVariable)
        return false;
    const spirv_type *pointer = spirv_expect(r, 1, ID_TYPE)->type;
    spirv_require(r, pointer->pointee && !pointer->ir, "a variable's type is not a pointer");
    if (r->b.function->name) {
        read_local(r, pointer);
        return true;
    }

    spirv_id *id = spirv_define_parts(r, NULL);
    id->kind = ID_VARIABLE;
    id->offset = r->offset;

    /* Before 1.4 an entry point does not list its resources. If it is alone, they are all its. */
    bool is_interface =
        pointer->storage == SpvStorageClassInput || pointer->storage == SpvStorageClassOutput;
    if (r->module->entry_count == 1 && !is_interface)
        define_variable(r, id);
    return true;
}
