/* What counts as one file: a file, or one pipeline of a .jsonl. */
#ifndef SHALE_CLI_UNITS_H
#define SHALE_CLI_UNITS_H

#include "cli/files.h"
#include "cli/jobs.h"

typedef struct unit {
    const char *path;
    file_line pipeline; /* its text is null for a plain file */
    bool is_empty_folder;
} unit;

typedef VEC(unit) unit_list;

/* An option to set, or with no name, a source to add, whose path is the value. */
typedef struct recipe_step {
    setting option;
    buffer contents;
} recipe_step;

/* A unit, read into memory. */
typedef struct recipe {
    const char *name;
    VEC(recipe_step) steps;
} recipe;

unit_list list_units(const command_line *line, bool opens_folders);

/* Returns false after an error in `ctx`. The recipe has a name even then. */
bool read_unit(context *ctx, const unit *source, recipe *result);

void follow_recipe(shale_job *job, const recipe *steps);

/* For those who read a unit. */
void recipe_add_option(context *ctx, recipe *steps, const char *name, const char *format, ...)
    PRINTF_LIKE(4, 5);
void recipe_add_file(context *ctx, recipe *steps, const char *path);

#endif
