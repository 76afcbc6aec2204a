#include "run/script/scanner.h"

#include "base/number.h"

#include <stdlib.h>

static const char separators[] = " \t\f\v(),;";

line_list split_lines(context *ctx, const shader_test_section *section)
{
    line_list lines = {0};
    for (size_t start = 0; section && start < section->size;) {
        const char *text = section->text + start;
        scanner line = {ctx, arena_string(&ctx->memory, text, strcspn(text, "#\r\n")),
                        section->loc + (source_loc)start};
        if (!at_end(&line))
            VEC_PUSH(&ctx->memory, &lines, line);
        start += strcspn(text, "\r\n") + 1;
    }
    return lines;
}

bool at_end(scanner *line)
{
    line->next += strspn(line->next, separators);
    return *line->next == '\0';
}

bool accept(scanner *line, const char *words)
{
    scanner ahead = *line;
    while (*words) {
        size_t length = strcspn(words, " ");
        if (at_end(&ahead) || *ahead.next != *words || strcspn(ahead.next, separators) != length ||
            memcmp(ahead.next, words, length) != 0)
            return false;
        ahead.next += length;
        words += length + (words[length] == ' ');
    }
    *line = ahead;
    return true;
}

_Noreturn static void fail_expecting(scanner *line, const char *what)
{
    if (at_end(line))
        fail_at(line->ctx, line->loc, "the line ends too soon: expected %s", what);
    fail_at(line->ctx, line->loc, "'%s' is out of place: expected %s", take_word(line), what);
}

void expect(scanner *line, const char *words)
{
    if (!accept(line, words))
        fail_expecting(line, arena_printf(&line->ctx->memory, "'%s'", words));
}

const char *take_word(scanner *line)
{
    if (at_end(line))
        fail_expecting(line, "a name");
    size_t length = strcspn(line->next, separators);
    line->next += length;
    return arena_string(&line->ctx->memory, line->next - length, length);
}

unsigned take_choice(scanner *line, const char *const *names, size_t count)
{
    for (unsigned i = 0; i < count; i++) {
        if (names[i] && accept(line, names[i]))
            return i;
    }

    buffer choices = {.memory = &line->ctx->memory};
    for (unsigned i = 0; i < count; i++) {
        if (names[i])
            buffer_printf(&choices, "%s%s", choices.bytes.count ? ", " : "one of ", names[i]);
    }
    fail_expecting(line, buffer_string(&choices));
}

/* Anything that is joined to the number, such as a suffix, goes with it. */
static void finish_number(scanner *line, const char *end)
{
    if (end == line->next)
        fail_expecting(line, "a number");
    line->next = end + strcspn(end, separators);
}

uint64_t take_bits(scanner *line, ir_base base)
{
    ir_kind kind = ir_base_kind(base);
    const char *text = at_end(line) ? "" : line->next;
    bool is_raw = text[0] == '0' && text[1] == 'x' &&
                  !strpbrk(take_word(&(scanner){line->ctx, text, 0}), ".p");
    char *end = NULL;
    uint64_t bits;
    if (!ir_kind_is_float(kind) || is_raw)
        bits = strtoull(text, &end, 0);
    else
        bits = ir_encode_float(kind, kind == IR_F32 ? strtof(text, &end) : strtod(text, &end));
    finish_number(line, end == text ? line->next : end);
    return kind == IR_B1 ? bits != 0 : bits & low_bits(ir_kind_bits(kind));
}

float take_float(scanner *line)
{
    return float_from_bits((uint32_t)take_bits(line, IR_FLOAT));
}

void take_floats(scanner *line, float *values, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        values[i] = take_float(line);
}

int32_t take_int(scanner *line)
{
    return (int32_t)ir_decode_signed(IR_I32, take_bits(line, IR_INT));
}

uint32_t take_bounded(scanner *line, const char *what, uint32_t least, uint32_t most)
{
    int64_t value = (int64_t)take_bits(line, IR_INT64);
    if (value < least || value > most)
        fail_at(line->ctx, line->loc, "the %s is %lld; it must be from %u to %u", what,
                (long long)value, least, most);
    return (uint32_t)value;
}

const ir_type *numeric_type_named(const char *name)
{
    size_t prefix = strspn(name, "d");
    if (prefix <= 1 && strncmp(name + prefix, "mat", 3) == 0) {
        const char *size = name + prefix + 3;
        unsigned columns = (unsigned)(size[0] - '0');
        if (columns < 2 || columns > 4)
            return NULL;
        unsigned rows = size[1] == 'x' ? (unsigned)(size[2] - '0') : columns;
        return rows < 2 || rows > 4 ? NULL
                                    : ir_matrix_type(prefix ? IR_DOUBLE : IR_FLOAT, columns, rows);
    }
    for (unsigned i = 0; i < IR_NUMERIC_BASE_COUNT * IR_MAX_LANES; i++) {
        const ir_type *type = &ir_vector_types[i / IR_MAX_LANES][i % IR_MAX_LANES];
        if (strcmp(type->name, name) == 0)
            return type;
    }
    return NULL;
}
