/* The sections of a .shader_test file, the format of piglit and shader-db. */
#ifndef SHALE_API_SHADER_TEST_H
#define SHALE_API_SHADER_TEST_H

#include "api/pipeline.h"

typedef struct shader_test_section {
    const char *name; /* between the brackets */
    const char *text; /* not terminated */
    size_t size;
    uint32_t first_line;
    source_loc loc; /* of text[0] */
} shader_test_section;

typedef struct shader_test {
    const source_file *file;
    VEC(shader_test_section) sections;
} shader_test;

shader_test shader_test_split(context *ctx, const char *path, const char *bytes, size_t size);

/* The first section of that name, or null. */
const shader_test_section *shader_test_find(const shader_test *test, const char *name);

/* Adds the test's shaders to a job, and gives it the default version that [require] implies. */
void shader_test_add_shaders(context *ctx, const shader_test *test, pipeline_job *job);

#endif
