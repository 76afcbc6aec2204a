/* The flags: a few of the command's own, and a long one for each option of the library. */
#ifndef SHALE_CLI_FLAGS_H
#define SHALE_CLI_FLAGS_H

#include "cli/command_line.h"

typedef enum flag_kind {
    FLAG_SETTING, /* an option of the library */
    FLAG_VALUE,   /* a string in command_line, for the commands that list the flag */
    FLAG_LIST,    /* the same, but it may be repeated, into a string_list */
    FLAG_TARGETS,
    FLAG_INCLUDE_FOLDER,
    FLAG_THREAD_COUNT,
    FLAG_HELP,
    FLAG_VERSION,
} flag_kind;

typedef struct flag {
    const char *spelling;
    const char *value; /* its placeholder; null if it takes none */
    const char *help;
    flag_kind kind;
    size_t offset;             /* of a value or a list, in command_line */
    const char *setting;       /* the name of a setting */
    const char *implied_value; /* of a setting whose value may be left out */
} flag;

typedef VEC(flag) flag_list;

flag_list list_flags(arena *memory);

/* Whether the line's command names it among its flags. */
bool lists_flag(const command_line *line, const char *spelling);

/* help.c */
void print_help(const command_line *line, flag_list flags);

#endif
