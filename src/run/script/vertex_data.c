/* The [vertex data] section, and the way from its columns to a program's attributes. */
#include "base/number.h"
#include "run/script/session.h"

#include <stdlib.h>

/* Integers that are narrower in the buffer reach the shader as the same numbers. */
static ir_base storage_base(scanner *line, const char *name)
{
    static const char *const names[] = {"float", "half", "double", "int",  "short",
                                        "byte",  "uint", "ushort", "ubyte"};
    static const ir_base bases[] = {IR_FLOAT, IR_HALF, IR_DOUBLE, IR_INT, IR_INT16,
                                    IR_INT,   IR_UINT, IR_UINT16, IR_UINT};
    return bases[TAKE_CHOICE((&(scanner){line->ctx, name, line->loc}), names)];
}

/* "name[element]/storage type/GLSL type or lanes/matrix column", or without the two indices. */
static vertex_column take_heading(scanner *line, bool *is_signed_byte)
{
    const char *heading = take_word(line);
    const char *fields[4] = {0};
    const char *rest = heading;
    for (unsigned i = 0; i < 4 && rest; i++) {
        fields[i] = arena_string(&line->ctx->memory, rest, strcspn(rest, "/"));
        rest = strchr(rest, '/') ? strchr(rest, '/') + 1 : NULL;
    }

    const ir_type *type = fields[2] ? numeric_type_named(fields[2]) : NULL;
    unsigned long lanes = type ? type->lanes : strtoul(fields[2] ? fields[2] : "", NULL, 10);
    if (lanes < 1 || lanes > IR_MAX_LANES)
        fail_at(line->ctx, line->loc, "the heading '%s' is not like 'position/float/vec3'",
                heading);

    const char *index = strrchr(fields[0], '[');
    size_t name_length = index ? (size_t)(index - fields[0]) : strlen(fields[0]);
    *is_signed_byte = strcmp(fields[1], "byte") == 0;
    return (vertex_column){
        .name = arena_string(&line->ctx->memory, fields[0], name_length),
        .element = index ? (uint32_t)strtoul(index + 1, NULL, 10) : 0,
        .column = fields[3] ? (uint32_t)strtoul(fields[3], NULL, 10) : 0,
        .base = storage_base(line, fields[1]),
        .lanes = (uint32_t)lanes,
        .stride = (uint32_t)lanes,
    };
}

void read_vertex_data(session *s)
{
    arena *memory = &s->ctx->memory;
    line_list lines = split_lines(s->ctx, shader_test_find(&s->test, "vertex data"));
    if (lines.count == 0)
        return;

    s->vertex_count = lines.count - 1;
    while (!at_end(&lines.items[0])) {
        bool is_signed_byte = false;
        vertex_column column = take_heading(&lines.items[0], &is_signed_byte);
        uint64_t *values = ARENA_ARRAY(memory, uint64_t, (size_t)s->vertex_count * column.lanes);
        for (size_t i = 0; i < (size_t)s->vertex_count * column.lanes; i++) {
            values[i] = take_bits(&lines.items[1 + i / column.lanes], column.base);
            if (is_signed_byte)
                values[i] = (uint32_t)(((values[i] & 0xff) ^ 0x80) - 0x80);
        }
        column.values = values;
        VEC_PUSH(memory, &s->columns, column);
    }
}

static bool is_signed(ir_base base)
{
    return base == IR_INT16 || base == IR_INT || base == IR_INT64;
}

static uint64_t convert(uint64_t bits, ir_base from, ir_base to)
{
    ir_kind kind = ir_base_kind(to);
    const ir_kind kinds[IR_MAX_OPERANDS] = {ir_base_kind(from)};
    const uint64_t sources[IR_MAX_OPERANDS] = {bits};
    if (kinds[0] == kind)
        return bits;

    ir_op op = is_signed(from) ? OP_i2i : OP_u2u;
    if (ir_kind_is_float(kinds[0]))
        op = ir_kind_is_float(kind) ? OP_f2f : OP_f2i;
    else if (ir_kind_is_float(kind))
        op = is_signed(from) ? OP_i2f : OP_u2f;
    return ir_evaluate(op, kind, kinds, sources);
}

/* OpenGL aliases gl_Vertex with location 0, which piglit_vertex has, and which the first attribute
 * gets if nothing else takes it. */
static bool is_position(const program *linked, const program_symbol *symbol)
{
    const program_symbol *first_free = NULL;
    for (uint32_t i = 0; i < linked->attributes.count; i++) {
        const program_symbol *other = &linked->attributes.items[i];
        if (other->location == 0 || symbol_builtin(other) == IR_BUILTIN_VERTEX ||
            strcmp(other->name, "piglit_vertex") == 0) {
            if (other == symbol)
                return true;
            first_free = other;
        } else if (!first_free && other->location == NO_LOCATION && !symbol_builtin(other) &&
                   (other->flags & IR_IS_READ)) {
            first_free = other;
        }
    }
    return first_free == symbol;
}

static bool feeds(const program *linked, const vertex_column *column, const program_symbol *symbol)
{
    if (strcmp(column->name, symbol->name) == 0)
        return true;
    if (strcmp(column->name, "gl_Vertex") == 0)
        return is_position(linked, symbol);
    if (strcmp(column->name, "gl_MultiTexCoord0") == 0)
        return strcmp(symbol->name, "piglit_texcoord") == 0 || symbol->location == 1;
    char *end = NULL;
    return strtoul(column->name, &end, 10) == symbol->location && *end == '\0';
}

/* Which vector of a symbol a column fills, or one past its last. A column fills a whole location,
 * which the attribute that it names may share with others. */
static uint64_t vector_fed(const program *linked, const vertex_column *column,
                           const program_symbol *symbol)
{
    for (uint32_t i = 0; i < linked->attributes.count; i++) {
        const program_symbol *named = &linked->attributes.items[i];
        bool may_share = named->location != NO_LOCATION && symbol->location != NO_LOCATION &&
                         ir_location_count(named->type) == named->type->vectors &&
                         ir_location_count(symbol->type) == symbol->type->vectors;
        if ((named != symbol && !may_share) || !feeds(linked, column, named))
            continue;
        uint64_t vector = (uint64_t)column->element * ir_type_without_arrays(named->type)->columns +
                          column->column;
        vector += (uint64_t)named->location - symbol->location;
        if (vector < symbol->type->vectors)
            return vector;
    }
    return symbol->type->vectors;
}

static void fill_vector(const vertex_column *column, const program_symbol *symbol, uint32_t vertex,
                        uint64_t *lanes)
{
    const ir_type *element = ir_type_without_arrays(symbol->type);
    const uint64_t *values = column->values + (size_t)vertex * column->stride;
    uint32_t skipped = symbol->qualifiers->layouts[IR_LAYOUT_COMPONENT];
    if (ir_kind_bits(ir_base_kind(element->base)) == 64)
        skipped /= 2;
    for (uint32_t i = 0; i < element->lanes && skipped + i < column->lanes; i++)
        lanes[i] = convert(values[skipped + i], column->base, element->base);
}

/* Lanes that no column gives come from (0, 0, 0, 1). */
attribute_feed *feed_attributes(session *s, const program *linked, const column_list *columns,
                                uint32_t first, uint32_t count)
{
    arena *scratch = &s->ctx->scratch;
    attribute_feed *result = ARENA_ARRAY(scratch, attribute_feed, linked->attributes.count);
    for (uint32_t i = 0; i < linked->attributes.count; i++) {
        const program_symbol *symbol = &linked->attributes.items[i];
        const ir_type *element = ir_type_without_arrays(symbol->type);
        uint32_t stride = symbol->type->scalars;
        uint64_t *lanes = ARENA_ARRAY(scratch, uint64_t, array_bytes(count, stride));
        for (size_t k = 3; element->lanes == 4 && k < (size_t)count * stride; k += 4)
            lanes[k] = convert(1, IR_INT, element->base);

        for (uint32_t k = 0; k < columns->count; k++) {
            const vertex_column *column = &columns->items[k];
            uint64_t vector = vector_fed(linked, column, symbol);
            for (size_t v = 0; vector < symbol->type->vectors && v < count; v++)
                fill_vector(column, symbol, first + (uint32_t)v,
                            lanes + v * stride + vector * element->lanes);
        }
        result[i] = (attribute_feed){lanes, stride};
    }
    return result;
}
