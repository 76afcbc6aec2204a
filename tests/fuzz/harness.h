/* Hands any bytes to one of our readers, and on through to code generation. A fault ends in
 * abort(). */
#ifndef SHALE_TESTS_FUZZ_HARNESS_H
#define SHALE_TESTS_FUZZ_HARNESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct fuzz_input {
    const char *bytes;
    size_t size;
    size_t choices; /* its digits, in mixed bases, choose the target, the options and the passes */
} fuzz_input;

/* Counting `choices` up to this meets every target with every option, and every pass. */
enum {
    FUZZ_CHOICES = 256
};

/* The readers are glsl, spirv, tgsi, arb, ir, binary, script and capture. False for any other. */
bool fuzz_reader(const char *reader, fuzz_input input);

#endif
