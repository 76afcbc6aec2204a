/* Hands any bytes to one of our readers, and on through to code generation. A fault ends in
 * abort(). The length of the input chooses the target and the options, so a file alone repeats a
 * finding. */
#ifndef SHALE_TESTS_FUZZ_HARNESS_H
#define SHALE_TESTS_FUZZ_HARNESS_H

#include <stdbool.h>
#include <stddef.h>

/* The readers are glsl, spirv, tgsi, arb, ir, binary, script and capture. False for any other. */
bool fuzz_reader(const char *reader, const char *bytes, size_t size);

#endif
