/* The parts of an option's value, such as "2=less,alpha". A bad one ends in fail_at(). */
#ifndef SHALE_BASE_WORDS_H
#define SHALE_BASE_WORDS_H

#include "base/context.h"

typedef struct text_part {
    const char *start; /* null once all has been taken */
    size_t length;
} text_part;

text_part whole_word(const char *text);

/* Takes from `rest` up to the next separator, and drops that. */
text_part take_part(text_part *rest, char separator);

bool word_is(text_part given, const char *text);

/* Which of `choices`, which spaces separate. `what` names it in a message. */
unsigned choose_word(context *ctx, const char *what, text_part given, const char *choices);

/* In decimal, or in hexadecimal after "0x". */
uint64_t word_number(context *ctx, const char *what, text_part given, uint64_t maximum);

#endif
