/* Uniform blocks, storage buffers and atomic counters: filling them, and probing them. */
#include "run/script/session.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_BUFFER_BYTES = 1 << 27,
    COUNTER_BYTES = 4,
};

static byte_range new_range(session *s, uint32_t size)
{
    return (byte_range){ARENA_ARRAY(&s->ctx->memory, uint8_t, size), size};
}

/* Each uniform block has a buffer of its own. Storage blocks are bound at each draw. */
void create_blocks(session *s, const program *linked)
{
    arena *memory = &s->ctx->memory;
    s->blocks = ARENA_ARRAY(memory, byte_range *, linked->blocks.count);
    for (uint32_t i = 0; i < linked->blocks.count; i++) {
        const ir_variable *block = linked->blocks.items[i].declaration;
        uint32_t count = count_array_leaves(block->type);
        s->blocks[i] = ARENA_ARRAY(memory, byte_range, count);
        for (uint32_t k = 0; block->mode != IR_MODE_BUFFER && k < count; k++)
            s->blocks[i][k] = new_range(s, ir_size_bytes(ir_place_block(block)));
    }
}

/* Follows a path such as "lights[2].color" from a structure. */
static bool follow_path(ir_placed_type *placed, const char *path)
{
    for (bool is_member = true; *path; is_member = *path == '.', path += is_member) {
        const ir_type *type = placed->type;
        uint32_t part = 0;
        if (is_member && type->base == IR_STRUCT) {
            size_t length = strcspn(path, ".[");
            while (part < type->length && (strlen(type->members[part].name) != length ||
                                           memcmp(type->members[part].name, path, length) != 0))
                part++;
            path += length;
        } else if (*path == '[' && type->base == IR_ARRAY) {
            char *end = NULL;
            part = (uint32_t)strtoul(path + 1, &end, 10);
            path = end + (*end == ']');
        } else {
            return false;
        }
        bool is_unsized = type->base == IR_ARRAY && type->length == 0;
        if (part >= type->length && !is_unsized)
            return false;
        *placed = ir_place_part(*placed, part);
    }
    return true;
}

bool find_block_member(const program *linked, ir_mode mode, const char *name, uint32_t *block,
                       ir_placed_type *member)
{
    for (*block = 0; *block < linked->blocks.count; (*block)++) {
        const program_block *candidate = &linked->blocks.items[*block];
        const char *path = name;
        size_t length = strlen(candidate->name);
        if (candidate->declaration->mode != mode)
            continue;
        if (!(candidate->declaration->qualifiers.flags & IR_ANONYMOUS)) {
            if (strncmp(name, candidate->name, length) != 0 || name[length] != '.')
                continue;
            path += length + 1;
        }
        *member = ir_place_block(candidate->declaration);
        if (*path && follow_path(member, path))
            return true;
    }
    return false;
}

/* The place is given by `block` commands, for shaders whose names mean nothing. */
static void set_at_cursor(session *s, const ir_type *type, const uint64_t *values)
{
    const program *linked = require_program(s);
    const block_cursor *cursor = &s->cursor;
    ir_placed_type member = {.type = type,
                             .offset_bytes = cursor->offset,
                             .matrix_stride_bytes = cursor->matrix_stride,
                             .rule = IR_RULE_STD140,
                             .is_row_major = cursor->is_row_major};
    for (uint32_t i = 0; i < linked->blocks.count; i++) {
        const ir_variable *block = linked->blocks.items[i].declaration;
        uint32_t element =
            cursor->binding + cursor->element - block->qualifiers.layouts[IR_LAYOUT_BINDING];
        if (block->mode != IR_MODE_UNIFORM_BLOCK || element >= count_array_leaves(block->type))
            continue;
        for (uint32_t k = 0; k < type->scalars; k++)
            write_block_scalar(s->blocks[i][element], locate_block_scalar(member, k), values[k]);
    }
}

bool set_block_uniform(session *s, const char *name, const ir_type *type, const uint64_t *values)
{
    const program *linked = require_program(s);
    uint32_t block = 0;
    ir_placed_type member;
    if (!find_block_member(linked, IR_MODE_UNIFORM_BLOCK, name, &block, &member)) {
        if (s->cursor.is_given)
            set_at_cursor(s, type, values);
        return s->cursor.is_given;
    }

    const ir_type *declared = ir_type_without_arrays(member.type);
    uint32_t count = count_array_leaves(linked->blocks.items[block].declaration->type);
    if (!ir_type_is_numeric(declared))
        fail_at(s->ctx, NO_LOC, "uniform '%s' has type %s, not %s", name, declared->name,
                type->name);
    if (count > 1 && s->cursor.element >= count)
        fail_at(s->ctx, NO_LOC, "the array of blocks that holds '%s' has no element %u", name,
                s->cursor.element);
    for (uint32_t i = 0; i < MIN(type->scalars, declared->scalars); i++) {
        write_block_scalar(s->blocks[block][count > 1 ? s->cursor.element : 0],
                           locate_block_scalar(member, i), values[i]);
    }
    return true;
}

static void set_block_element(session *s, scanner *line)
{
    s->cursor.element = take_bounded(line, "index", 0, INT32_MAX);
}

static void move_cursor(session *s, scanner *line)
{
    static const char *const fields[] = {"binding", "offset", "matrix stride", "row major"};
    uint32_t is_row_major = s->cursor.is_row_major;
    uint32_t *const places[] = {&s->cursor.binding, &s->cursor.offset, &s->cursor.matrix_stride,
                                &is_row_major};
    unsigned field = TAKE_CHOICE(line, fields);
    *places[field] = take_bounded(line, fields[field], 0, INT32_MAX);
    s->cursor.is_row_major = is_row_major != 0;
    s->cursor.is_given = true;
}

static uint32_t take_binding(scanner *line)
{
    return take_bounded(line, "binding", 0, BUFFER_BINDINGS - 1);
}

static ir_base take_scalar_type(scanner *line)
{
    static const char *const names[IR_NUMERIC_BASE_COUNT] = {
        [IR_INT] = "int",       [IR_UINT] = "uint",   [IR_INT64] = "int64",
        [IR_UINT64] = "uint64", [IR_FLOAT] = "float", [IR_DOUBLE] = "double",
    };
    return TAKE_CHOICE(line, names);
}

static scalar_place take_place(scanner *line, byte_range range, ir_base base, uint32_t unit_bytes)
{
    ir_kind kind = ir_base_kind(base);
    uint64_t offset = (uint64_t)take_bounded(line, "offset", 0, MAX_BUFFER_BYTES) * unit_bytes;
    if (offset + ir_kind_bits(kind) / 8 > range.size)
        fail_at(line->ctx, line->loc, "byte %llu is outside a buffer of %u",
                (unsigned long long)offset, range.size);
    return (scalar_place){offset, kind};
}

static void set_storage(session *s, scanner *line)
{
    byte_range *range = &s->storage_buffers[take_binding(line)];
    if (!accept(line, "subdata")) {
        *range = new_range(s, take_bounded(line, "size", 0, MAX_BUFFER_BYTES));
        return;
    }
    ir_base base = take_scalar_type(line);
    scalar_place place = take_place(line, *range, base, 1);
    write_block_scalar(*range, place, take_bits(line, base));
}

static void make_counters_at(session *s, scanner *line, uint32_t binding)
{
    uint32_t count = take_bounded(line, "number of counters", 0, MAX_BUFFER_BYTES / COUNTER_BYTES);
    s->counter_buffers[binding] = new_range(s, count * COUNTER_BYTES);
}

static void make_counters(session *s, scanner *line)
{
    make_counters_at(s, line, 0);

    /* TGSI has them in its first buffer. */
    if (!s->storage_buffers[0].bytes)
        s->storage_buffers[0] = s->counter_buffers[0];
}

static void make_counter_buffer(session *s, scanner *line)
{
    make_counters_at(s, line, take_binding(line));
}

static void set_counter(session *s, scanner *line)
{
    byte_range range = s->counter_buffers[take_binding(line)];
    scalar_place place = take_place(line, range, IR_UINT, COUNTER_BYTES);
    write_block_scalar(range, place, take_bits(line, IR_UINT));
}

static void make_feedback_buffer(session *s, scanner *line)
{
    uint32_t index = take_bounded(line, "buffer", 0, FEEDBACK_BUFFERS - 1);
    s->feedback.buffers[index] = new_range(s, take_bounded(line, "size", 0, MAX_BUFFER_BYTES));
}

/* Exact for all that a script can state, up to 64-bit integers where the host's type is wide. */
static long double number_of(ir_base base, uint64_t bits)
{
    ir_kind kind = ir_base_kind(base);
    if (ir_kind_is_float(kind))
        return ir_decode_float(kind, bits);
    return base == IR_INT || base == IR_INT64 ? (long double)ir_decode_signed(kind, bits)
                                              : (long double)bits;
}

/* The rest of the line is a place, a comparison and a value. */
static void probe_value(scanner *line, byte_range range, ir_base base, uint32_t unit_bytes)
{
    static const char *const relations[] = {"<=", ">=", "<", ">", "==", "!="};
    scalar_place place = take_place(line, range, base, unit_bytes);
    unsigned relation = TAKE_CHOICE(line, relations);
    long double expected = number_of(base, take_bits(line, base));
    long double observed = number_of(base, read_block_scalar(range, place));

    const bool holds[] = {
        (observed <= expected), (observed >= expected), (observed < expected),
        (observed > expected),  (observed == expected), (observed != expected),
    };
    if (!holds[relation])
        fail_at(line->ctx, line->loc,
                "at byte %llu, expected a value %s %.10Lg but observed %.10Lg",
                (unsigned long long)place.offset, relations[relation], expected, observed);
}

static void probe_counter(session *s, scanner *line)
{
    /* With a buffer, the place is in bytes. */
    if (accept(line, "buffer"))
        probe_value(line, s->counter_buffers[take_binding(line)], IR_UINT, 1);
    else
        probe_value(line, s->counter_buffers[0], IR_UINT, COUNTER_BYTES);
}

static void probe_storage(session *s, scanner *line)
{
    ir_base base = take_scalar_type(line);
    probe_value(line, s->storage_buffers[take_binding(line)], base, 1);
}

static void probe_feedback(session *s, scanner *line)
{
    ir_base base = take_scalar_type(line);
    byte_range range = s->feedback.buffers[take_bounded(line, "buffer", 0, FEEDBACK_BUFFERS - 1)];
    scalar_place place = take_place(line, range, base, ir_kind_bits(ir_base_kind(base)) / 8);
    long double expected = number_of(base, take_bits(line, base));
    long double observed = number_of(base, read_block_scalar(range, place));
    if (!(fabsl(observed - expected) <= s->tolerance[0]))
        fail_at(s->ctx, line->loc, "at byte %llu, expected %.10Lg but observed %.10Lg",
                (unsigned long long)place.offset, expected, observed);
}

const command buffer_commands[] = {
    {"ubo array index", set_block_element},
    {"block array index", set_block_element},
    {"block", move_cursor},
    {"ssbo", set_storage},
    {"atomic counters", make_counters},
    {"atomic counter buffer", make_counter_buffer},
    {"atomic counter", set_counter},
    {"xfb buffer object", make_feedback_buffer},
    {"probe atomic counter", probe_counter},
    {"probe ssbo", probe_storage},
    {"probe xfb buffer", probe_feedback},
    {0},
};
