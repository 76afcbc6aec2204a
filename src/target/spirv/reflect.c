/* Says where each variable of a stage went. Declared in interface.h. */
#include "ir/layout.h"
#include "target/spirv/interface.h"

enum {
    REFLECTION_VERSION = 1
};

static void add_values(fact *list, const ir_type *type, const uint64_t *bits)
{
    if (!ir_type_is_numeric(type)) {
        for (uint32_t i = 0; i < type->length; i++)
            add_values(list, ir_part_type(type, i), bits + ir_part_first_scalar(type, i));
        return;
    }

    ir_kind kind = ir_base_kind(type->base);
    bool is_signed = ir_base_is_signed(type->base);
    for (uint32_t i = 0; i < type->scalars; i++) {
        if (ir_kind_is_float(kind))
            fact_add_real(list, NULL, ir_decode_float(kind, bits[i]));
        else
            fact_add_integer(list, NULL,
                             is_signed ? ir_decode_signed(kind, bits[i]) : (int64_t)bits[i]);
    }
}

static fact *add_typed(fact *list, const char *name, const ir_type *type, const uint64_t *initial)
{
    fact *record = fact_add_record(list, NULL);
    fact_add_string(record, "name", name);
    fact_add_string(record, "type", ir_type_name(list->memory, type));
    if (initial && !ir_type_without_arrays(type)->is_block)
        add_values(fact_add_list(record, "default"), type, initial);
    return record;
}

/* The offsets of members count from the start of their own structure. */
static void add_members(fact *record, ir_placed_type whole, const uint64_t *initial)
{
    fact *members = fact_add_list(record, "members");
    whole.offset_bytes = 0;
    ir_placed_type placed = whole;
    for (uint32_t i = 0; i < whole.type->length; i++) {
        const ir_member *member = &whole.type->members[i];
        placed = i == 0 ? ir_place_part(whole, 0) : ir_place_next_member(whole, placed, i);
        ir_placed_type leaf = placed;
        leaf.type = ir_type_without_arrays(member->type);
        if (ir_type_is_opaque(leaf.type))
            continue;

        fact *entry = add_typed(members, member->name, member->type,
                                initial ? initial + member->first_scalar : NULL);
        fact_add_integer(entry, "offset", placed.offset_bytes);
        if (member->type->base == IR_ARRAY)
            fact_add_integer(entry, "array_stride", ir_part_stride_bytes(placed));
        if (ir_type_is_matrix(leaf.type)) {
            fact_add_integer(entry, "matrix_stride", ir_matrix_stride_bytes(placed));
            fact_add_bool(entry, "row_major", placed.is_row_major);
        }
        if (leaf.type->base == IR_STRUCT)
            add_members(entry, leaf, NULL);
    }
}

static void add_places(fact *record, const ir_qualifiers *qualifiers)
{
    static const struct {
        ir_layout layout;
        const char *key;
    } places[] = {
        {IR_LAYOUT_LOCATION, "location"}, {IR_LAYOUT_COMPONENT, "component"},
        {IR_LAYOUT_INDEX, "index"},       {IR_LAYOUT_SET, "set"},
        {IR_LAYOUT_BINDING, "binding"},   {IR_LAYOUT_CONSTANT_ID, "constant_id"},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (ir_has_layout(qualifiers, places[i].layout))
            fact_add_integer(record, places[i].key, qualifiers->layouts[places[i].layout]);
    }
}

/* A range of push constants is in whole words, and needs no padding after its last member. */
static uint32_t block_bytes(const ir_variable *variable)
{
    ir_placed_type whole = ir_place_block(variable);
    if (variable->mode != IR_MODE_PUSH_CONSTANT)
        return ir_size_bytes(whole);

    uint32_t end = 0;
    ir_placed_type placed = whole;
    for (uint32_t i = 0; i < whole.type->length; i++) {
        placed = i == 0 ? ir_place_part(whole, 0) : ir_place_next_member(whole, placed, i);
        end = MAX(end, placed.offset_bytes + ir_size_bytes(placed));
    }
    return round_up(end, sizeof(uint32_t));
}

static void add_variable(fact *list, const ir_variable *variable)
{
    fact *record =
        add_typed(list, spirv_interface_name(variable), variable->type, variable->initializer);
    add_places(record, &variable->qualifiers);

    const ir_type *leaf = ir_type_without_arrays(variable->type);
    ir_mode mode = variable->mode;
    if (mode == IR_MODE_UNIFORM_BLOCK || mode == IR_MODE_BUFFER || mode == IR_MODE_PUSH_CONSTANT) {
        fact_add_integer(record, "size", block_bytes(variable));
        add_members(record, ir_place_block(variable), variable->initializer);
    } else if (leaf->is_block) {
        fact *members = fact_add_list(record, "members");
        for (uint32_t i = 0; i < leaf->length; i++) {
            const ir_member *member = &leaf->members[i];
            add_places(add_typed(members, member->name, member->type, NULL), &member->qualifiers);
        }
    }
}

static void add_local_size(fact *record, const ir_shader *shader)
{
    const uint32_t *properties = shader->properties;
    fact *sizes = fact_add_list(record, "local_size");
    fact *ids = fact_add_list(record, "local_size_ids");
    for (unsigned axis = 0; axis < 3; axis++) {
        fact_add_integer(sizes, NULL, MAX(properties[IR_PROPERTY_LOCAL_SIZE_X + axis], 1));
        fact_add_integer(ids, NULL, (int64_t)properties[IR_PROPERTY_LOCAL_SIZE_X_ID + axis] - 1);
    }
}

static void add_variables(fact *record, const ir_variable_list *variables)
{
    static const char *const keys[IR_MODE_COUNT] = {
        [IR_MODE_INPUT] = "inputs",
        [IR_MODE_OUTPUT] = "outputs",
        [IR_MODE_UNIFORM] = "uniforms",
        [IR_MODE_UNIFORM_BLOCK] = "uniform_blocks",
        [IR_MODE_PUSH_CONSTANT] = "push_constants",
        [IR_MODE_SPECIALIZATION] = "specialization_constants",
        [IR_MODE_BUFFER] = "storage_blocks",
    };
    fact *lists[IR_MODE_COUNT] = {0};
    for (ir_mode mode = 0; mode < IR_MODE_COUNT; mode++)
        lists[mode] = keys[mode] ? fact_add_list(record, keys[mode]) : NULL;

    for (uint32_t i = 0; i < variables->count; i++) {
        const ir_variable *variable = variables->items[i];
        bool is_builtin = variable->mode <= IR_MODE_OUTPUT && !spirv_has_location(variable);
        if (lists[variable->mode] && !is_builtin)
            add_variable(lists[variable->mode], variable);
    }
}

fact *spirv_begin_reflection(fact *record)
{
    fact_add_integer(record, "version", REFLECTION_VERSION);
    fact_add_string(record, "target", "spirv");
    return fact_add_list(record, "stages");
}

void spirv_reflect_stage(fact *stages, const ir_shader *shader, const ir_variable_list *variables)
{
    fact *record = fact_add_record(stages, NULL);
    fact_add_string(record, "stage", ir_stage_name(shader->stage));
    fact_add_string(record, "entry", "main");
    if (shader->stage == IR_STAGE_COMPUTE)
        add_local_size(record, shader);
    add_variables(record, variables);
}
