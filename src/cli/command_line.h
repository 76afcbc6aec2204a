/* What the user asked for. */
#ifndef SHALE_CLI_COMMAND_LINE_H
#define SHALE_CLI_COMMAND_LINE_H

#include "base/context.h"

typedef enum exit_status {
    STATUS_SUCCESS,
    STATUS_BAD_INPUT,
    STATUS_BAD_USAGE,
} exit_status;

/* For shale_set_option(). */
typedef struct setting {
    const char *name;
    const char *value;
} setting;

typedef VEC(const char *) string_list;
typedef struct command command;

typedef struct command_line {
    const command *command;
    arena *memory; /* for the main thread alone */
    string_list files;
    string_list targets; /* only stats takes several */
    string_list include_folders;
    string_list uniforms;
    string_list textures;
    string_list budgets;
    VEC(setting) settings;
    unsigned thread_count; /* 0: one for each core */

    /* The values of the command's own flags: null if not given, and empty if one takes none. */
    const char *output_path;
    const char *wants_listing;
    const char *reflection_path;
    const char *depfile_path;
    const char *writes_json;
    const char *baseline_path;
    const char *png_path;
    const char *capture_path;
    const char *picture_size;
    const char *simulates_fp32;
} command_line;

struct command {
    const char *name;
    const char *summary;
    const char *arguments;
    const char
        *flags; /* its own, and the library's that its help shows (* is all), between spaces */
    const char *example;
    exit_status (*run)(const command_line *line);
};

/* Exits after --help, --version or wrong usage. */
command_line parse_command_line(arena *memory, int argc, char **argv);

bool has_setting(const command_line *line, const char *name);

_Noreturn void usage_error(const command_line *line, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
