/* The commands that ask about the program, and compare the answer. */
#include "run/script/session.h"

static void verify(scanner *line, const char *what, int64_t observed)
{
    int32_t expected = take_int(line);
    if (expected != observed)
        fail_at(line->ctx, line->loc, "%s: expected %d but observed %lld", what, expected,
                (long long)observed);
}

static void expect_link_success(session *s, scanner *line)
{
    (void)line;
    require_program(s);
}

static void expect_link_error(session *s, scanner *line)
{
    if (s->interface->linked)
        fail_at(s->ctx, line->loc, "the program links, but should not");
    s->link_was_judged = true;
}

/* "GL_FLOAT_VEC3", "GL_DOUBLE_MAT2x4". */
static const char *gl_type_name(arena *memory, const ir_type *type)
{
    static const char *const bases[IR_NUMERIC_BASE_COUNT] = {
        "BOOL",         "INT8",  "UNSIGNED_INT8",  "INT16",   "UNSIGNED_INT16", "INT",
        "UNSIGNED_INT", "INT64", "UNSIGNED_INT64", "FLOAT16", "FLOAT",          "DOUBLE",
    };
    if (!ir_type_is_numeric(type))
        return type->name;
    const char *base = bases[type->base];
    if (type->scalars == 1)
        return arena_printf(memory, "GL_%s", base);
    if (type->columns == 1)
        return arena_printf(memory, "GL_%s_VEC%u", base, type->lanes);
    if (type->columns == type->lanes)
        return arena_printf(memory, "GL_%s_MAT%u", base, type->lanes);
    return arena_printf(memory, "GL_%s_MAT%ux%u", base, type->columns, type->lanes);
}

/* OpenGL names an array by its first element. */
static const char *take_resource_name(scanner *line)
{
    const char *name = take_word(line);
    size_t length = strlen(name);
    bool is_array = length > 3 && strcmp(name + length - 3, "[0]") == 0;
    return is_array ? arena_string(&line->ctx->memory, name, length - 3) : name;
}

static const program_symbol *find_symbol(const symbol_list *list, const char *name)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, name) == 0)
            return &list->items[i];
    }
    return NULL;
}

static void verify_uniform(session *s, scanner *line)
{
    static const char *const names[] = {
        "GL_UNIFORM_SIZE",          "GL_UNIFORM_OFFSET",       "GL_UNIFORM_ARRAY_STRIDE",
        "GL_UNIFORM_MATRIX_STRIDE", "GL_UNIFORM_IS_ROW_MAJOR",
    };
    const program *linked = require_program(s);
    const char *name = take_resource_name(line);
    const program_symbol *loose = find_symbol(&linked->uniforms, name);
    ir_placed_type member = {.type = loose ? loose->type : NULL};
    uint32_t block = 0;
    if (!loose && !find_block_member(linked, IR_MODE_UNIFORM_BLOCK, name, &block, &member))
        fail_at(s->ctx, line->loc, "the program has no uniform '%s'", name);

    const ir_type *element = ir_type_without_arrays(member.type);
    if (accept(line, "GL_UNIFORM_TYPE")) {
        expect(line, gl_type_name(&s->ctx->scratch, element));
        return;
    }

    bool is_matrix = ir_type_is_matrix(element);
    int64_t answers[COUNT_OF(names)] = {count_array_leaves(member.type), -1, -1, -1, 0};
    if (!loose) {
        answers[1] = member.offset_bytes;
        answers[2] = member.type->base == IR_ARRAY ? ir_part_stride_bytes(member) : 0;
        answers[3] = is_matrix ? ir_matrix_stride_bytes(member) : 0;
        answers[4] = is_matrix && member.is_row_major;
    }
    unsigned question = TAKE_CHOICE(line, names);
    verify(line, names[question], answers[question]);
}

static void verify_program(session *s, scanner *line)
{
    static const char *const names[] = {"GL_ACTIVE_UNIFORMS", "GL_ACTIVE_UNIFORM_BLOCKS",
                                        "GL_TRANSFORM_FEEDBACK_VARYINGS"};
    const program *linked = require_program(s);
    uint32_t answers[] = {0, 0, count_feedback_varyings(s, linked)};
    for (uint32_t i = 0; i < linked->uniforms.count; i++)
        answers[0] += (linked->uniforms.items[i].flags & IR_IS_READ) != 0;
    for (uint32_t i = 0; i < linked->blocks.count; i++) {
        const ir_variable *block = linked->blocks.items[i].declaration;
        if (block->mode == IR_MODE_UNIFORM_BLOCK) {
            answers[0] += count_resources(ir_type_without_arrays(block->type));
            answers[1] += count_array_leaves(block->type);
        }
    }
    unsigned question = TAKE_CHOICE(line, names);
    verify(line, names[question], answers[question]);
}

/* An array with no size counts as one element. */
static uint32_t block_data_size(const ir_variable *block)
{
    ir_placed_type placed = ir_place_block(block);
    if (placed.type->length == 0)
        return 0;
    ir_placed_type last = ir_place_part(placed, placed.type->length - 1);
    if (last.type->base == IR_ARRAY && last.type->length == 0)
        return round_up(last.offset_bytes + ir_part_stride_bytes(last), 16);

    /* The padding that a stated stride leaves after the last part does not count. */
    while ((last.type->base == IR_ARRAY || last.type->base == IR_STRUCT) && last.type->length > 0)
        last = ir_place_part(last, last.type->length - 1);
    if (last.matrix_stride_bytes != 0 && ir_type_is_matrix(last.type)) {
        unsigned lines = last.is_row_major ? last.type->columns : last.type->lanes;
        uint32_t line_bytes = lines * ir_kind_bits(ir_base_kind(last.type->base)) / 8;
        return round_up(
            last.offset_bytes + ir_size_bytes(last) - last.matrix_stride_bytes + line_bytes, 16);
    }
    return round_up(last.offset_bytes + ir_size_bytes(last), 16);
}

static void verify_block(session *s, scanner *line, ir_mode mode)
{
    static const char *const names[] = {"GL_BUFFER_DATA_SIZE", "GL_NUM_ACTIVE_VARIABLES"};
    const program *linked = require_program(s);
    const char *name = take_word(line);
    size_t length = strcspn(name, "[");
    for (uint32_t i = 0; i < linked->blocks.count; i++) {
        const program_block *block = &linked->blocks.items[i];
        uint32_t element =
            s->cursor.binding - block->declaration->qualifiers.layouts[IR_LAYOUT_BINDING];
        bool is_meant = s->cursor.is_given ? element < count_array_leaves(block->declaration->type)
                                           : strlen(block->name) == length &&
                                                 memcmp(block->name, name, length) == 0;
        if (block->declaration->mode != mode || !is_meant)
            continue;

        const ir_type *type = ir_type_without_arrays(block->declaration->type);
        uint32_t answers[] = {block_data_size(block->declaration), 0};
        for (uint32_t k = 0; k < type->length; k++) {
            /* Of a storage block's array, only the first element is listed. */
            const ir_type *member = type->members[k].type;
            bool is_cut = mode == IR_MODE_BUFFER && member->base == IR_ARRAY;
            answers[1] += count_resources(is_cut ? member->element : member);
        }
        unsigned question = TAKE_CHOICE(line, names);
        verify(line, names[question], answers[question]);
        return;
    }
    fail_at(s->ctx, line->loc, "the program has no block '%s'", name);
}

static void verify_port(session *s, scanner *line, const symbol_list *list)
{
    static const char *const names[] = {"GL_LOCATION", "GL_LOCATION_COMPONENT"};
    const char *name = take_resource_name(line);
    const program_symbol *symbol = find_symbol(list, name);
    if (!symbol)
        symbol = find_symbol(&require_program(s)->varyings, name);
    if (!symbol)
        fail_at(s->ctx, line->loc, "the program has no input or output '%s'", name);

    const uint32_t answers[] = {symbol->location, symbol->qualifiers->layouts[IR_LAYOUT_COMPONENT]};
    unsigned question = TAKE_CHOICE(line, names);
    verify(line, names[question], answers[question]);
}

static void verify_interface(session *s, scanner *line)
{
    static const char *const names[] = {"GL_UNIFORM_BLOCK", "GL_SHADER_STORAGE_BLOCK",
                                        "GL_PROGRAM_INPUT", "GL_PROGRAM_OUTPUT"};
    const program *linked = require_program(s);
    unsigned kind = TAKE_CHOICE(line, names);
    if (kind < 2)
        verify_block(s, line, kind == 0 ? IR_MODE_UNIFORM_BLOCK : IR_MODE_BUFFER);
    else
        verify_port(s, line, kind == 2 ? &linked->attributes : &linked->fragment_outputs);
}

static void verify_counter(session *s, scanner *line)
{
    static const char *const names[] = {"GL_PRIMITIVES_GENERATED",
                                        "GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN"};
    const uint32_t answers[] = {s->feedback.primitives_generated, s->feedback.primitives_written};
    unsigned question = TAKE_CHOICE(line, names);
    verify(line, names[question], answers[question]);
}

const command query_commands[] = {
    {"link success", expect_link_success},
    {"link error", expect_link_error},
    {"active uniform", verify_uniform},
    {"verify program_query", verify_program},
    {"verify program_interface_query", verify_interface},
    {"verify query_object", verify_counter},
    {0},
};
