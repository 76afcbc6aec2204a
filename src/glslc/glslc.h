/* shale-glslc: GLSL to SPIR-V, with the flags, output names and exit statuses of glslc. */
#ifndef SHALE_GLSLC_GLSLC_H
#define SHALE_GLSLC_GLSLC_H

#include "cli/command_line.h"

/* Where the work stops. Of several flags, the one that stops earliest wins. */
typedef enum glslc_goal {
    GOAL_LINKED,
    GOAL_OBJECT,       /* -c */
    GOAL_ASSEMBLY,     /* -S */
    GOAL_PREPROCESSED, /* -E */
    GOAL_DEPENDENCIES, /* -M */
} glslc_goal;

typedef enum glslc_format {
    FORMAT_BINARY,
    FORMAT_C,
    FORMAT_NUMBERS,
} glslc_format;

typedef struct glslc_input {
    const char *path;
    const char *stage; /* "vert", from the -fshader-stage before it; or null */
} glslc_input;

typedef struct glslc_request {
    command_line line; /* its settings, include folders and output path */
    VEC(glslc_input) inputs;
    glslc_goal goal;
    glslc_format format;
    bool writes_dependencies;
    const char *dependency_path;
    const char *dependency_target;
    bool hides_warnings;
    bool fails_on_warnings;
} glslc_request;

/* Exits after --help or --version. Wrong usage ends in fail_at(). */
glslc_request glslc_parse_arguments(context *ctx, int argc, char **argv);

/* "vert" for "vert" or "vertex". Ends in fail_at() for a stage that is unknown or not supported. */
const char *glslc_stage(context *ctx, const char *name);

/* The stage that a path's extension names, or null. */
const char *glslc_stage_of_path(const char *path);

/* Where the result of an input goes; "-" is the standard output. */
const char *glslc_output_path(const glslc_request *request, const char *input);

void glslc_write_module(context *ctx, const glslc_request *request, const char *path,
                        const void *bytes, size_t size);

/* Writes the rule for make that says what the result of an input depends on. */
void glslc_write_dependencies(context *ctx, const glslc_request *request, const char *input,
                              const string_list *includes);

#endif
