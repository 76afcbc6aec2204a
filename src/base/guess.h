/* What a misspelled word was meant to be. */
#ifndef SHALE_BASE_GUESS_H
#define SHALE_BASE_GUESS_H

#include "base/buffer.h"

/* Start one as `word_guess guess = {.wrong = word}`. */
typedef struct word_guess {
    const char *wrong;
    const char *best; /* null if none is near */
    uint32_t distance;
} word_guess;

/* Of candidates that are equally near, the first stays. */
void guess_consider(word_guess *guess, const char *candidate);

/* "; did you mean 'best'?", or nothing. */
const char *guess_text(arena *memory, const word_guess *guess);

#endif
