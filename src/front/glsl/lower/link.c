/* Joins what the shaders of one stage declare: their globals by name, and their layouts. Arrays
 * that still lack a size get one here. */
#include "base/names.h"
#include "front/glsl/lower/lower.h"

/* Uses differ from shader to shader, and one `precise` speaks for all. */
#define MERGED_FLAGS ((uint32_t)(IR_IS_READ | IR_IS_WRITTEN | IR_PRECISE | IR_REDECLARED))

static bool qualifiers_match(const ir_qualifiers *a, const ir_qualifiers *b)
{
    if ((a->flags ^ b->flags) & ~MERGED_FLAGS)
        return false;
    for (uint32_t both = a->given_layouts & b->given_layouts; both; both &= both - 1) {
        if (a->layouts[lowest_bit(both)] != b->layouts[lowest_bit(both)])
            return false;
    }
    return true;
}

/* Within a block, an array without a size matches one with. */
static bool members_match(const ir_type *a, const ir_type *b, uint32_t index)
{
    const ir_member *x = &a->members[index];
    const ir_member *y = &b->members[index];
    if (strcmp(x->name, y->name) != 0 || !qualifiers_match(&x->qualifiers, &y->qualifiers) ||
        x->qualifiers.given_layouts != y->qualifiers.given_layouts)
        return false;
    if (x->type->base == IR_ARRAY && y->type->base == IR_ARRAY &&
        (x->type->length == 0 || y->type->length == 0))
        return glsl_types_match(x->type->element, y->type->element);
    return glsl_types_match(x->type, y->type);
}

bool glsl_types_match(const ir_type *a, const ir_type *b)
{
    if (a == b)
        return true;
    if (a->base != b->base || a->length != b->length)
        return false;
    if (a->base == IR_ARRAY)
        return glsl_types_match(a->element, b->element);
    if (a->base != IR_STRUCT)
        return ir_type_equal(a, b);

    bool is_match = strcmp(a->name, b->name) == 0;
    for (uint32_t i = 0; is_match && i < a->length; i++)
        is_match = members_match(a, b, i);
    return is_match;
}

/* A block is known by the name of its type. */
static const char *linked_name(const glsl_variable *variable)
{
    const ir_type *element = ir_type_without_arrays(variable->type);
    return element->is_block ? element->name : variable->name;
}

/* How two declarations of one global differ, or null. */
static const char *global_difference(const glsl_variable *a, const glsl_variable *b)
{
    const ir_type *x = a->type;
    const ir_type *y = b->type;
    if (x->base == IR_ARRAY && y->base == IR_ARRAY && (x->length == 0 || y->length == 0)) {
        x = x->element;
        y = y->element;
    }
    if (a->mode != b->mode)
        return "in its storage";
    if (!glsl_types_match(x, y) && !(a->is_builtin && a->is_redeclared != b->is_redeclared))
        return "in its type";
    if ((*a->name == '\0') != (*b->name == '\0') ||
        (a->mode <= IR_MODE_OUTPUT && strcmp(a->name, b->name) != 0))
        return "in its instance name";
    if (!qualifiers_match(&a->qualifiers, &b->qualifiers) &&
        (!a->is_builtin || (a->is_redeclared && b->is_redeclared)))
        return "in its qualifiers";
    if (a->has_initializer && b->has_initializer &&
        (!a->value || !b->value ||
         memcmp(a->value, b->value, a->type->scalars * sizeof *a->value) != 0))
        return "in its initialiser";
    return NULL;
}

static void merge_members(const glsl_stage *stage, glsl_variable *first, const glsl_variable *other)
{
    const ir_type *block = ir_type_without_arrays(first->type);
    const ir_type *other_block = ir_type_without_arrays(other->type);
    if (!glsl_types_match(block, other_block)) {
        error_at(stage->ctx, other->loc, "every shader that uses '%s' must redeclare it alike",
                 first->name);
        return;
    }
    for (uint32_t i = 0; i < block->length; i++) {
        uint32_t extent = MAX(other->member_extents[i], other_block->members[i].type->length);
        first->member_extents[i] = MAX(first->member_extents[i], extent);
    }
}

static void merge_global(const glsl_stage *stage, glsl_variable *first, glsl_variable *other)
{
    const char *difference = global_difference(first, other);
    if (difference) {
        error_at(stage->ctx, other->loc, "'%s' differs %s from another shader's",
                 linked_name(other), difference);
        note_at(stage->ctx, first->loc, "the other declaration is here");
        return;
    }

    other->first = first;
    if (first->member_extents)
        merge_members(stage, first, other);
    if (glsl_is_unsized(first->type) && other->type->length > 0)
        first->type = other->type;
    if (other->has_initializer) {
        first->has_initializer = true;
        first->value = other->value;
    }
    first->uses += other->uses;
    first->is_redeclared |= other->is_redeclared;
    first->extent = MAX(first->extent, other->extent);
    first->qualifiers.flags |= other->qualifiers.flags;
    for (uint32_t given = other->qualifiers.given_layouts; given; given &= given - 1)
        ir_set_layout(&first->qualifiers, lowest_bit(given),
                      other->qualifiers.layouts[lowest_bit(given)]);
}

static void merge_globals(glsl_stage *stage)
{
    arena *memory = &stage->ctx->memory;
    name_table names = {0};
    for (uint32_t i = 0; i < stage->unit_count; i++) {
        const glsl_unit *unit = stage->units[i];
        for (uint32_t j = 0; j < unit->globals.count; j++) {
            glsl_variable *variable = unit->globals.items[j];
            uint32_t number = stage->globals.count;
            if (stage->unit_count > 1) {
                /* Each kind of block has names of its own. */
                const char *key = arena_printf(memory, "%s %d", linked_name(variable),
                                               variable->member_extents ? variable->mode : -1);
                number = name_intern(memory, &names, key, strlen(key));
            }
            if (number == stage->globals.count)
                VEC_PUSH(memory, &stage->globals, variable);
            else
                merge_global(stage, stage->globals.items[number], variable);
        }
    }
}

static const ir_type *with_length(const glsl_stage *stage, const ir_type *type, uint32_t length)
{
    return ir_array_type(&stage->ctx->memory, type->element, MAX(length, 1U));
}

static const ir_type *with_sized_members(const glsl_stage *stage, const glsl_variable *variable,
                                         const ir_type *type)
{
    arena *memory = &stage->ctx->memory;
    if (type->base == IR_ARRAY) {
        const ir_type *element = with_sized_members(stage, variable, type->element);
        return element == type->element ? type : ir_array_type(memory, element, type->length);
    }

    ir_member *members = NULL;
    uint32_t closed = type->length - (variable->mode == IR_MODE_BUFFER);
    for (uint32_t i = 0; i < closed; i++) {
        if (!glsl_is_unsized(type->members[i].type))
            continue;
        if (variable->mode == IR_MODE_BUFFER && variable->member_extents[i] == 0)
            error_at(stage->ctx, type->members[i].loc,
                     "this array needs a size, since it is not the last member of its buffer");
        if (!members)
            members = arena_copy(memory, type->members, type->length * sizeof *members);
        members[i].type = with_length(stage, members[i].type, variable->member_extents[i]);
        members[i].qualifiers.flags |= IR_IMPLICIT_SIZE;
    }
    if (!members)
        return type;
    ir_type *block = ir_struct_type(memory, type->name, members, type->length);
    block->is_block = true;
    return block;
}

static void size_global(const glsl_stage *stage, glsl_variable *variable)
{
    const glsl_dialect *dialect = &stage->units[0]->dialect;
    if (variable->member_extents)
        variable->type = with_sized_members(stage, variable, variable->type);
    const ir_type *type = variable->type;
    if (type->base != IR_ARRAY || (type->length == 0 && variable->has_open_length))
        return;

    uint32_t length = type->length;
    if (glsl_is_arrayed(dialect->stage, variable->mode, variable->qualifiers.flags)) {
        length = glsl_arrayed_length(dialect->stage, variable->mode, stage->shader->properties);
    } else if (length == 0) {
        length = variable->extent;
        variable->qualifiers.flags |= IR_IMPLICIT_SIZE;
    }

    if (type->length > 0 && length > 0 && type->length != length) {
        error_at(stage->ctx, variable->loc, "'%s' has %u elements, but there are %u vertices",
                 variable->name, type->length, length);
    } else if (length > 0 && variable->extent > length) {
        error_at(stage->ctx, variable->loc, "'%s' has %u elements, but is indexed at %u",
                 variable->name, length, variable->extent - 1);
    } else if (type->length == 0) {
        variable->type = with_length(stage, type, length);
    }
}

/* Takes a value that any shader may give, and no two may give differently. */
static void merge_setting(context *ctx, uint32_t *value, source_loc *loc, uint32_t other_value,
                          source_loc other_loc)
{
    if (other_loc != NO_LOC && *loc != NO_LOC && *value != other_value) {
        error_at(ctx, other_loc, "this layout conflicts with one in another shader");
        note_at(ctx, *loc, "the other layout is here");
    } else if (*loc == NO_LOC) {
        *value = other_loc != NO_LOC ? other_value : *value | other_value;
        *loc = other_loc;
    }
}

/* The first shader comes to hold the layouts of all. */
static void merge_layouts(const glsl_stage *stage, glsl_unit *first, const glsl_unit *other)
{
    for (unsigned i = 0; i < IR_PROPERTY_COUNT; i++) {
        merge_setting(stage->ctx, &first->properties[i], &first->property_locs[i],
                      other->properties[i], other->property_locs[i]);
    }
    for (unsigned i = 0; i < GLSL_MAX_XFB_BUFFERS; i++) {
        merge_setting(stage->ctx, &first->xfb_strides[i], &first->xfb_stride_locs[i],
                      other->xfb_strides[i], other->xfb_stride_locs[i]);
    }
    if (first->dialect.is_es != other->dialect.is_es)
        error_at(stage->ctx, other->loc, "GLSL ES cannot be linked with desktop GLSL");
    else if (first->dialect.is_es && first->dialect.version != other->dialect.version)
        error_at(stage->ctx, other->loc, "different versions of GLSL ES cannot be linked");
}

static void require_layouts(const glsl_stage *stage)
{
    static const struct {
        uint8_t stage;
        uint8_t property;
        char example[36];
    } required[] = {
        {IR_STAGE_TESS_CONTROL, IR_PROPERTY_OUTPUT_VERTICES, "layout(vertices = 3) out"},
        {IR_STAGE_TESS_EVALUATION, IR_PROPERTY_INPUT_PRIMITIVE, "layout(triangles) in"},
        {IR_STAGE_GEOMETRY, IR_PROPERTY_INPUT_PRIMITIVE, "layout(triangles) in"},
        {IR_STAGE_GEOMETRY, IR_PROPERTY_OUTPUT_PRIMITIVE, "layout(triangle_strip) out"},
        {IR_STAGE_GEOMETRY, IR_PROPERTY_OUTPUT_VERTICES, "layout(max_vertices = 3) out"},
        {IR_STAGE_COMPUTE, IR_PROPERTY_LOCAL_SIZE_X, "layout(local_size_x = 64) in"},
    };
    const glsl_unit *unit = stage->units[0];
    for (size_t i = 0; i < COUNT_OF(required); i++) {
        ir_property property = required[i].property;
        if (required[i].stage == unit->dialect.stage && unit->property_locs[property] == NO_LOC &&
            unit->properties[property] == 0) {
            error_at(stage->ctx, unit->loc, "a %s shader needs a declaration such as '%s;'",
                     ir_stage_name(unit->dialect.stage), required[i].example);
        }
    }
}

/* What one shader redeclares of a built-in, all that use it must (GLSL 4.60, section 7.1). */
static void check_redeclarations(const glsl_stage *stage, const glsl_unit *unit)
{
    for (uint32_t i = 0; i < unit->globals.count; i++) {
        const glsl_variable *variable = unit->globals.items[i];
        ir_builtin builtin = variable->qualifiers.builtin;
        bool is_missed = false;
        for (uint32_t j = 0; j < stage->unit_count && variable->uses > 0; j++) {
            const glsl_unit *other = stage->units[j];
            is_missed |= variable->is_per_vertex &&
                         unit->per_vertex_members != other->per_vertex_members &&
                         other->per_vertex_loc != NO_LOC;
            is_missed |= builtin == IR_BUILTIN_FRAG_COORD && !variable->is_redeclared &&
                         other->property_locs[IR_PROPERTY_ORIGIN_UPPER_LEFT] != NO_LOC;
        }
        if (is_missed) {
            error_at(stage->ctx, variable->loc,
                     "every shader that uses '%s' must redeclare it alike", variable->name);
        }
    }
}

void glsl_link_globals(glsl_stage *stage)
{
    glsl_unit *first = stage->units[0];
    uint32_t version = first->dialect.version;
    for (uint32_t i = 0; i < stage->unit_count && stage->unit_count > 1; i++)
        check_redeclarations(stage, stage->units[i]);
    for (uint32_t i = 1; i < stage->unit_count; i++) {
        merge_layouts(stage, first, stage->units[i]);
        version = MAX(version, stage->units[i]->dialect.version);
    }
    require_layouts(stage);

    uint32_t *properties = stage->shader->properties;
    memcpy(properties, first->properties, sizeof first->properties);
    properties[IR_PROPERTY_VERSION] = version;
    properties[IR_PROPERTY_IS_ES] = first->dialect.is_es;
    properties[IR_PROPERTY_IS_VULKAN] = first->dialect.is_vulkan;

    merge_globals(stage);
    for (uint32_t i = 0; i < stage->globals.count; i++)
        size_global(stage, stage->globals.items[i]);
}
