/* Reads the text of a register program piece by piece. Between calls it stands at a token. */
#ifndef SHALE_FRONT_VEC4_SCANNER_H
#define SHALE_FRONT_VEC4_SCANNER_H

#include "base/words.h"

typedef struct scanner {
    context *ctx;
    const source_file *file;
    const char *next;
    bool ignores_case;
    bool has_comments; /* from # to the end of the line */
} scanner;

/* Moves on by so many characters, and past any space after them. */
void scan_advance(scanner *s, size_t count);

source_loc scan_loc(const scanner *s);
bool scan_is_at_end(const scanner *s);

/* "expected WHAT, but found ..." */
_Noreturn void scan_fail(const scanner *s, const char *what);

bool scan_accept(scanner *s, char symbol);
void scan_expect(scanner *s, char symbol);

/* Letters, digits, _ and $; empty if none stand here. It does not move on. */
text_part scan_peek_word(const scanner *s);
bool scan_word_is(const scanner *s, text_part word, const char *text);
bool scan_accept_word(scanner *s, const char *text);

/* The position of the next word in a list that ends in null. The first gives -1, and the second
 * fails, if it is not there. */
int scan_accept_choice(scanner *s, const char *const *words);
unsigned scan_choice(scanner *s, const char *const *words, const char *what);

bool scan_is_at_digit(const scanner *s);

/* In decimal, or in hexadecimal after 0x. */
uint64_t scan_unsigned(scanner *s, uint64_t maximum);

/* With any sign, rounded to 32 or 64 bits. */
double scan_float(scanner *s, unsigned bits);

#endif
