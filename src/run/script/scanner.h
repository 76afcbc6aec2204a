/* The words and numbers of one line of a script. Parentheses, commas and semicolons count as
 * spaces. Whatever is missing or malformed fails the script at that line. */
#ifndef SHALE_RUN_SCRIPT_SCANNER_H
#define SHALE_RUN_SCRIPT_SCANNER_H

#include "api/shader_test.h"

typedef struct scanner {
    context *ctx;
    const char *next; /* the rest of the line, terminated */
    source_loc loc;
} scanner;

typedef VEC(scanner) line_list;

/* The lines that are more than a comment. The section may be null. */
line_list split_lines(context *ctx, const shader_test_section *section);

bool at_end(scanner *line);

/* Takes these whole words, if they come next. */
bool accept(scanner *line, const char *words);
void expect(scanner *line, const char *words);

const char *take_word(scanner *line);

/* The position of the next word among `names`, in which nulls are gaps. */
unsigned take_choice(scanner *line, const char *const *names, size_t count);
#define TAKE_CHOICE(line, names) take_choice(line, names, COUNT_OF(names))

/* A value as the bits of that type. Hexadecimal gives the bits of a float. */
uint64_t take_bits(scanner *line, ir_base base);

float take_float(scanner *line);
void take_floats(scanner *line, float *values, unsigned count);
int32_t take_int(scanner *line);

/* A number from `least` to `most`. */
uint32_t take_bounded(scanner *line, const char *what, uint32_t least, uint32_t most);

/* A numeric type as GLSL spells it, or null. */
const ir_type *numeric_type_named(const char *name);

#endif
