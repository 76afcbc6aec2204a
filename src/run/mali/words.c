#include "run/mali/words.h"

#include <stdlib.h>

uint32_t *mali_parse_words(arena *memory, const char *text, uint32_t *word_count)
{
    uint32_t *words = ARENA_ARRAY(memory, uint32_t, strlen(text) / 8 + 1);
    *word_count = 0;
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        if (strspn(text, "0123456789abcdefABCDEF") != 8 || (text[8] != ' ' && text[8] != '\0'))
            return NULL;
        words[(*word_count)++] = (uint32_t)strtoul(text, NULL, 16);
        text += 8;
    }
    return words;
}

void mali_print_words(const uint32_t *words, uint32_t word_count, buffer *out)
{
    for (uint32_t i = 0; i < word_count; i++)
        buffer_printf(out, "%s%08x", i == 0 ? "" : " ", words[i]);
}
