/* The flags. The command has a few of its own, and each option of the library is a long flag too.
 */
#ifndef SHALE_CLI_FLAGS_H
#define SHALE_CLI_FLAGS_H

#include "cli/command_line.h"

typedef struct flag {
    const char *spelling;
    const char *value; /* its placeholder; null if it takes none */
    const char *help;
    size_t offset;       /* of the member of command_line that takes its value, or 0 */
    const char *setting; /* or the library's option that it sets */
} flag;

typedef VEC(flag) flag_list;

flag_list list_flags(arena *memory);

/* Whether the line's command names it among its flags. */
bool lists_flag(const command_line *line, const char *spelling);

static inline bool has_optional_value(const flag *each)
{
    return strcmp(each->spelling, "--dump") == 0;
}

/* help.c */
void print_help(const command_line *line, flag_list flags);

#endif
