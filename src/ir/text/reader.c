#include "ir/text/reader.h"

#include "base/number.h"

#include <math.h>

void reader_skip(ir_reader *r, size_t length)
{
    r->next += length;
    r->next += strspn(r->next, " \t");
    if (*r->next == '#')
        r->next += strcspn(r->next, "\r\n");
}

_Noreturn void reader_expected(ir_reader *r, const char *what)
{
    ir_word word = reader_peek_word(r);
    source_loc loc = reader_loc(r);
    if (word.length > 0)
        fail_at(r->ctx, loc, "expected %s, not '%.*s'", what, (int)word.length, word.characters);
    if (*r->next == '\0')
        fail_at(r->ctx, loc, "expected %s before the end of the file", what);
    fail_at(r->ctx, loc, "expected %s", what);
}

bool reader_at_line_end(const ir_reader *r)
{
    return *r->next == '\n' || *r->next == '\r' || *r->next == '\0';
}

void reader_skip_empty_lines(ir_reader *r)
{
    while (*r->next == '\n' || *r->next == '\r')
        reader_skip(r, 1);
}

void read_line_end(ir_reader *r)
{
    if (!reader_at_line_end(r))
        reader_expected(r, "the end of the line");
    reader_skip_empty_lines(r);
}

bool reader_accept(ir_reader *r, const char *token)
{
    size_t length = strlen(token);
    if (strncmp(r->next, token, length) != 0)
        return false;
    if (ir_is_word_character(token[0]) && ir_is_word_character(r->next[length]))
        return false;
    reader_skip(r, length);
    return true;
}

void reader_expect(ir_reader *r, const char *token)
{
    if (!reader_accept(r, token))
        reader_expected(r, arena_printf(&r->ctx->scratch, "'%s'", token));
}

ir_word reader_peek_word(const ir_reader *r)
{
    ir_word word = {r->next, 0};
    while (ir_is_word_character(word.characters[word.length]))
        word.length++;
    return word;
}

uint32_t reader_accept_listed(ir_reader *r, const char *words)
{
    ir_word word = reader_peek_word(r);
    uint32_t index = ir_find_word(words, word);
    if (index != WORD_ABSENT)
        reader_skip(r, word.length);
    return index;
}

uint32_t read_listed(ir_reader *r, const char *words, const char *what)
{
    uint32_t index = reader_accept_listed(r, words);
    if (index == WORD_ABSENT)
        reader_expected(r, what);
    return index;
}

/* 16 for what is no digit. */
static unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    char lower = (char)(c | 0x20);
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a') + 10 : 16;
}

static uint64_t read_unsigned(ir_reader *r, uint64_t highest)
{
    ir_word word = reader_peek_word(r);
    bool is_hex = word.length > 2 && strncmp(word.characters, "0x", 2) == 0;
    unsigned radix = is_hex ? 16 : 10;
    if (word.length == 0 || word.characters[word.length] == '.')
        fail_at(r->ctx, reader_loc(r), "expected an integer");

    uint64_t value = 0;
    for (uint32_t i = is_hex ? 2 : 0; i < word.length; i++) {
        unsigned digit = digit_value(word.characters[i]);
        if (digit >= radix)
            reader_expected(r, "an integer");
        if (digit > highest || value > (highest - digit) / radix)
            fail_at(r->ctx, reader_loc(r), "this number is too large");
        value = value * radix + digit;
    }
    reader_skip(r, word.length);
    return value;
}

uint32_t read_count(ir_reader *r, uint32_t highest)
{
    return (uint32_t)read_unsigned(r, highest);
}

uint32_t read_field(ir_reader *r, ir_field field, uint32_t highest)
{
    reader_expect(r, "=");
    if (!field.words)
        return read_count(r, highest);
    if (!field.is_set)
        return read_listed(r, field.words, "one of this key's values");

    uint32_t bits = 0;
    do
        bits |= BIT(read_listed(r, field.words, "one of this key's values"));
    while (reader_accept(r, "|"));
    return bits;
}

ir_kind reader_peek_literal(const ir_reader *r)
{
    ir_reader ahead = {.next = r->next + (*r->next == '-')};
    ir_word word = reader_peek_word(&ahead);
    if (ir_word_is(word, "true") || ir_word_is(word, "false"))
        return IR_B1;
    if (ir_word_is(word, "inf") || ir_word_is(word, "nan") || ir_word_is(word, "bits"))
        return IR_F32;
    if (digit_value(*ahead.next) >= 10)
        return IR_NO_VALUE;

    char after_digits = ahead.next[strspn(ahead.next, "0123456789")];
    return after_digits == '.' || after_digits == 'e' ? IR_F32 : IR_I32;
}

static uint64_t read_float(ir_reader *r, ir_kind kind)
{
    if (reader_accept(r, "nan"))
        return ir_encode_float(kind, NAN);
    if (reader_accept(r, "bits")) {
        reader_expect(r, "(");
        uint64_t bits = read_unsigned(r, low_bits(ir_kind_bits(kind)));
        reader_expect(r, ")");
        return bits;
    }

    bool is_negative = reader_accept(r, "-");
    double value = INFINITY;
    if (!reader_accept(r, "inf")) {
        size_t rest = r->file->size - (size_t)(r->next - r->file->bytes);
        size_t length = parse_float(r->next, rest, ir_kind_bits(kind), &value);
        if (length == 0)
            reader_expected(r, "a number");
        reader_skip(r, length);
    }
    return ir_encode_float(kind, is_negative ? -value : value);
}

uint64_t read_lane(ir_reader *r, ir_kind kind)
{
    if (kind == IR_B1)
        return read_listed(r, "false true ", "'true' or 'false'");
    if (ir_kind_is_float(kind))
        return read_float(r, kind);

    uint64_t mask = low_bits(ir_kind_bits(kind));
    if (reader_accept(r, "-"))
        return (0 - read_unsigned(r, mask / 2 + 1)) & mask;
    return read_unsigned(r, mask);
}

/* Leaves the reader right behind the name, where a suffix may follow. */
static const char *scan_spelling(ir_reader *r)
{
    if (*r->next != '"') {
        ir_word word = reader_peek_word(r);
        if (word.length == 0)
            reader_expected(r, "a name");
        r->next += word.length;
        return arena_string(&r->ctx->memory, word.characters, word.length);
    }

    buffer name = {.memory = &r->ctx->memory};
    for (r->next++; *r->next != '"'; r->next++) {
        if (reader_at_line_end(r))
            reader_expected(r, "a closing quote");
        char character = *r->next;
        if (character == '\\') {
            unsigned high = digit_value(r->next[1]);
            unsigned low = digit_value(r->next[2]);
            if (high >= 16 || low >= 16)
                reader_expected(r, "two hexadecimal digits after the backslash");
            character = (char)(high * 16 + low);
            r->next += 2;
        }
        buffer_putc(&name, character);
    }
    r->next++;
    return buffer_string(&name);
}

const char *read_spelling(ir_reader *r)
{
    const char *name = scan_spelling(r);
    reader_skip(r, 0);
    return name;
}

ir_binding *read_name(ir_reader *r, const char *sigil)
{
    arena *scratch = &r->ctx->scratch;
    const char *start = r->next;
    source_loc loc = reader_loc(r);
    if (strncmp(start, sigil, strlen(sigil)) != 0)
        reader_expected(r, arena_printf(scratch, "a name that starts with '%s'", sigil));

    r->next += strlen(sigil);
    const char *name = scan_spelling(r);
    if (*r->next == '~')
        r->next += 1 + strspn(r->next + 1, "0123456789");
    uint32_t id = name_intern(scratch, &r->names, start, (size_t)(r->next - start));
    reader_skip(r, 0);

    if (id == r->bindings.count) {
        ir_binding *binding = ARENA_NEW(scratch, ir_binding);
        binding->name = name;
        binding->written = r->names.entries.items[id].spelling;
        binding->first_use = loc;
        VEC_PUSH(scratch, &r->bindings, binding);
    }
    return r->bindings.items[id];
}

static bool is_visible(const ir_binding *binding, const ir_function *scope)
{
    return binding->is_defined && (!binding->scope || binding->scope == scope);
}

ir_binding *read_defined_name(ir_reader *r, const char *sigil, const ir_function *scope)
{
    source_loc loc = reader_loc(r);
    ir_binding *binding = read_name(r, sigil);
    if (!is_visible(binding, scope))
        fail_at(r->ctx, loc, "'%s' is not defined", binding->written);
    return binding;
}

ir_binding *read_new_name(ir_reader *r, const char *sigil, const ir_function *scope)
{
    source_loc loc = reader_loc(r);
    ir_binding *binding = read_name(r, sigil);
    if (is_visible(binding, scope))
        fail_at(r->ctx, loc, "'%s' is already defined", binding->written);
    binding->is_defined = false;
    binding->scope = scope;
    return binding;
}
