#include "base/words.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

text_part whole_word(const char *text)
{
    return (text_part){text, strlen(text)};
}

text_part take_part(text_part *rest, char separator)
{
    text_part taken = *rest;
    const char *end = taken.start ? memchr(taken.start, separator, taken.length) : NULL;
    if (!end) {
        *rest = (text_part){0};
        return taken.start ? taken : whole_word("");
    }
    taken.length = (size_t)(end - taken.start);
    *rest = (text_part){end + 1, rest->length - taken.length - 1};
    return taken;
}

static bool same_word(text_part a, text_part b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

bool word_is(text_part given, const char *text)
{
    return given.start && same_word(given, whole_word(text));
}

unsigned choose_word(context *ctx, const char *what, text_part given, const char *choices)
{
    if (!given.start)
        given = whole_word("");
    unsigned index = 0;
    for (text_part rest = whole_word(choices); rest.start; index++) {
        if (same_word(take_part(&rest, ' '), given))
            return index;
    }
    fail_at(ctx, NO_LOC, "unknown %s '%.*s'; it is one of: %s", what, (int)given.length,
            given.start, choices);
}

uint64_t word_number(context *ctx, const char *what, text_part given, uint64_t maximum)
{
    const char *text = arena_string(&ctx->memory, given.start, given.length);
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    if (text[0] < '0' || text[0] > '9' || *end != '\0' || errno != 0 || number > maximum)
        fail_at(ctx, NO_LOC, "the %s is a number from 0 to %" PRIu64 ", not '%s'", what, maximum,
                text);
    return number;
}
