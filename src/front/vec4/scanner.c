#include "front/vec4/scanner.h"

#include "base/number.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static int to_upper(char c)
{
    return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

void scan_advance(scanner *s, size_t count)
{
    for (s->next += count;; s->next++) {
        if (*s->next == '#' && s->has_comments)
            s->next += strcspn(s->next, "\r\n");
        if (*s->next != ' ' && (*s->next < '\t' || *s->next > '\r'))
            return;
    }
}

source_loc scan_loc(const scanner *s)
{
    return s->file->start + (source_loc)(s->next - s->file->bytes);
}

bool scan_is_at_end(const scanner *s)
{
    return s->next >= s->file->bytes + s->file->size;
}

void scan_fail(const scanner *s, const char *what)
{
    if (scan_is_at_end(s))
        fail_at(s->ctx, scan_loc(s), "expected %s, but the text ends", what);
    if (*s->next < ' ' || *s->next > '~')
        fail_at(s->ctx, scan_loc(s), "expected %s, but found the byte 0x%02x", what,
                (uint8_t)*s->next);
    size_t length = MIN(MAX(scan_peek_word(s).length, 1), 40);
    fail_at(s->ctx, scan_loc(s), "expected %s, but found '%.*s'", what, (int)length, s->next);
}

bool scan_accept(scanner *s, char symbol)
{
    if (*s->next != symbol)
        return false;
    scan_advance(s, 1);
    return true;
}

void scan_expect(scanner *s, char symbol)
{
    if (!scan_accept(s, symbol))
        scan_fail(s, (const char[]){'\'', symbol, '\'', '\0'});
}

text_part scan_peek_word(const scanner *s)
{
    const char *end = s->next;
    while (is_digit(*end) || (to_upper(*end) >= 'A' && to_upper(*end) <= 'Z') || *end == '_' ||
           *end == '$')
        end++;
    return (text_part){s->next, (size_t)(end - s->next)};
}

bool scan_word_is(const scanner *s, text_part word, const char *text)
{
    for (size_t i = 0; i < word.length; i++) {
        if (word.start[i] != text[i] &&
            (!s->ignores_case || to_upper(word.start[i]) != to_upper(text[i])))
            return false;
    }
    return text[word.length] == '\0';
}

bool scan_accept_word(scanner *s, const char *text)
{
    return scan_accept_choice(s, (const char *const[]){text, NULL}) == 0;
}

int scan_accept_choice(scanner *s, const char *const *words)
{
    text_part word = scan_peek_word(s);
    for (int i = 0; words[i]; i++) {
        if (scan_word_is(s, word, words[i])) {
            scan_advance(s, word.length);
            return i;
        }
    }
    return -1;
}

unsigned scan_choice(scanner *s, const char *const *words, const char *what)
{
    int choice = scan_accept_choice(s, words);
    if (choice < 0)
        scan_fail(s, what);
    return (unsigned)choice;
}

bool scan_is_at_digit(const scanner *s)
{
    return is_digit(*s->next);
}

static unsigned digit_value(char c)
{
    if (is_digit(c))
        return (unsigned)(c - '0');
    return to_upper(c) >= 'A' && to_upper(c) <= 'F' ? (unsigned)(to_upper(c) - 'A' + 10) : 16;
}

uint64_t scan_unsigned(scanner *s, uint64_t maximum)
{
    if (!scan_is_at_digit(s))
        scan_fail(s, "a whole number");

    bool is_hexadecimal = s->next[0] == '0' && s->next[1] == 'x' && digit_value(s->next[2]) < 16;
    unsigned base = is_hexadecimal ? 16 : 10;
    uint64_t value = 0;
    size_t length = is_hexadecimal ? 2 : 0;
    for (; digit_value(s->next[length]) < base; length++) {
        unsigned digit = digit_value(s->next[length]);
        if (digit > maximum || value > (maximum - digit) / base)
            fail_at(s->ctx, scan_loc(s), "the number here can be at most %llu",
                    (unsigned long long)maximum);
        value = value * base + digit;
    }
    scan_advance(s, length);
    return value;
}

double scan_float(scanner *s, unsigned bits)
{
    bool is_negative = scan_accept(s, '-');
    if (!is_negative)
        scan_accept(s, '+');

    double value;
    size_t length =
        parse_float(s->next, (size_t)(s->file->bytes + s->file->size - s->next), bits, &value);
    if (length == 0)
        scan_fail(s, "a number");
    scan_advance(s, length);
    return is_negative ? -value : value;
}
