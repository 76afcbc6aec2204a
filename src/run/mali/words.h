/* Machine code as draw records hold it: 8-digit hexadecimal words, separated by spaces. */
#ifndef SHALE_RUN_MALI_WORDS_H
#define SHALE_RUN_MALI_WORDS_H

#include "base/buffer.h"

/* Returns null if the text is anything else. */
uint32_t *mali_parse_words(arena *memory, const char *text, uint32_t *word_count);
void mali_print_words(const uint32_t *words, uint32_t word_count, buffer *out);

#endif
