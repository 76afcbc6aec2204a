#include "base/guess.h"

enum {
    MAX_SUGGESTED_LENGTH = 64
};

static bool same_letter(char a, char b)
{
    return a == b || ((a | ' ') == (b | ' ') && (a | ' ') >= 'a' && (a | ' ') <= 'z');
}

/* The edits between two words, where a swap of neighbours is one and a change of case is none. */
static uint32_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint32_t rows[3][MAX_SUGGESTED_LENGTH + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = (uint32_t)j;

    for (size_t i = 1; i <= a_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i - 1) % 3];
        row[0] = (uint32_t)i;
        for (size_t j = 1; j <= b_length; j++) {
            uint32_t best = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            best = MIN(best, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, rows[(i - 2) % 3][j - 2] + 1);
            row[j] = best;
        }
    }
    return rows[a_length % 3][b_length];
}

void guess_consider(word_guess *guess, const char *candidate)
{
    size_t length = strlen(guess->wrong);
    size_t candidate_length = strlen(candidate);
    size_t allowed = MIN(length / 3, 3U);
    size_t longer = MAX(length, candidate_length);
    if (longer > MAX_SUGGESTED_LENGTH || longer - MIN(length, candidate_length) > allowed ||
        strcmp(candidate, guess->wrong) == 0)
        return;

    uint32_t distance = edit_distance(guess->wrong, length, candidate, candidate_length);
    if (distance <= allowed && (!guess->best || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

const char *guess_text(arena *memory, const word_guess *guess)
{
    return guess->best ? arena_printf(memory, "; did you mean '%s'?", guess->best) : "";
}
