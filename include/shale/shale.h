/* shale: a small, fast shader compiler.
 *
 *     shale_job *job = shale_create(NULL);
 *     shale_set_option(job, "target", "mali-400");
 *     shale_add_source(job, "scene.vert", vertex_text, vertex_size);
 *     shale_add_source(job, "scene.frag", fragment_text, fragment_size);
 *     if (shale_compile(job) == SHALE_OK)
 *         upload(shale_output_at(job, 0)->bytes, shale_output_at(job, 0)->size);
 *     for (size_t i = 0; shale_diagnostic_at(job, i); i++)
 *         fputs(shale_diagnostic_at(job, i)->rendered, stderr);
 *     shale_destroy(job);
 *
 * A job is one compilation. It copies what it is given, and owns all that it returns until
 * shale_destroy(). Jobs share nothing, so each thread may have its own. The library never prints,
 * exits or aborts.
 *
 * Structures that the library returns may gain members at their ends, and enums may gain values. */
#ifndef SHALE_SHALE_H
#define SHALE_SHALE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define SHALE_API __attribute__((visibility("default")))
#else
#define SHALE_API
#endif

typedef enum shale_status {
    SHALE_OK,
    SHALE_BAD_INPUT, /* a source is wrong, or the target cannot hold it */
    SHALE_BAD_USAGE, /* an unknown option, a bad value, or a call out of turn */
    SHALE_OUT_OF_MEMORY,
} shale_status;

/* "MAJOR.MINOR.PATCH". */
SHALE_API const char *shale_version(void);

/* Jobs */

typedef struct shale_job shale_job;

typedef struct shale_allocator {
    void *(*allocate)(void *user, size_t size); /* aligned as by malloc; null if it cannot */
    void (*release)(void *user, void *block, size_t size);
    void *user;
} shale_allocator;

/* With a null allocator it uses malloc. Returns null if there is no memory. The other functions
 * take that null as a job that has run out of memory, so one test at the end is enough. */
SHALE_API shale_job *shale_create(const shale_allocator *allocator);
SHALE_API void shale_destroy(shale_job *job);

/* Options have the names of the command's long flags, without the dashes; docs/library.md lists
 * them. One that takes no value is given null. Some, such as "define", may be repeated.
 *
 * After any call has failed, later ones on the job do nothing, and return the same status. */
SHALE_API shale_status shale_set_option(shale_job *job, const char *name, const char *value);

/* The path is for messages. Its extension gives the language and the stage, unless the option
 * "stage" is set at the time. */
SHALE_API shale_status shale_add_source(shale_job *job, const char *path, const void *bytes,
                                        size_t size);

typedef struct shale_include {
    const char *path;
    const void *bytes;
    size_t size;
} shale_include;

/* Finds `#include "name"`, or with `is_system`, `#include <name>`. It fills in `found` and returns
 * 1, or returns 0. What it gives need last only until its next call, or the end of the work. */
typedef int shale_includer(void *user, const char *name, int is_system, const char *including_path,
                           shale_include *found);

SHALE_API void shale_set_includer(shale_job *job, shale_includer *includer, void *user);

/* Work: a job does one of these, once. */

/* Links the sources into one program, and emits it for the option "target". */
SHALE_API shale_status shale_compile(shale_job *job);

/* Only accepts or rejects the sources: each on its own, or with the option "link", together. */
SHALE_API shale_status shale_check(shale_job *job);

/* Gives one output for each GLSL source, whose listing is its text after preprocessing. */
SHALE_API shale_status shale_preprocess(shale_job *job);

/* Gives one output, whose listing is that of a binary of any target. */
SHALE_API shale_status shale_disassemble(shale_job *job, const char *path, const void *bytes,
                                         size_t size);

/* Results */

typedef enum shale_severity {
    SHALE_ERROR,
    SHALE_WARNING,
    SHALE_NOTE, /* adds to the error or warning before it */
} shale_severity;

typedef struct shale_diagnostic {
    shale_severity severity;
    const char *path;     /* null if it concerns no one source */
    uint32_t line;        /* from 1; 0 if it concerns no one line */
    uint32_t column;      /* from 1, in characters */
    const char *message;  /* alone */
    const char *rendered; /* "path:line:column: error: message", the line and a caret */
} shale_diagnostic;

/* Null past the last. A job that has failed has at least one error. */
SHALE_API const shale_diagnostic *shale_diagnostic_at(const shale_job *job, size_t index);

/* A tree of named values, with the shape of JSON. */
typedef struct shale_fact shale_fact;

typedef struct shale_output {
    const char *label; /* tells several outputs apart: "vert", "frag" */
    const void *bytes; /* the binary; for a target that is text, that text */
    size_t size;
    const char *listing;          /* with the option "listing"; otherwise empty */
    const shale_fact *reflection; /* with the option "reflection"; otherwise null */
    const shale_fact *statistics; /* a list, with a record for each stage */
} shale_output;

/* Null past the last. A target has one output for each file that its format needs. */
SHALE_API const shale_output *shale_output_at(const shale_job *job, size_t index);

/* What the option "dump" asked for, as far as the work got. Never null. */
SHALE_API const char *shale_dump(const shale_job *job);

/* Facts. Each function takes a null fact, so lookups can be chained. */

typedef enum shale_fact_kind {
    SHALE_FACT_NONE, /* of null */
    SHALE_FACT_RECORD,
    SHALE_FACT_LIST,
    SHALE_FACT_BOOL,
    SHALE_FACT_INTEGER,
    SHALE_FACT_REAL,
    SHALE_FACT_STRING,
} shale_fact_kind;

SHALE_API shale_fact_kind shale_fact_kind_of(const shale_fact *node);

/* A member of a record, or an item of a record or list. Null if there is none. */
SHALE_API const shale_fact *shale_fact_get(const shale_fact *record, const char *key);
SHALE_API const shale_fact *shale_fact_at(const shale_fact *parent, size_t index);

/* The name of a member of a record; otherwise null. */
SHALE_API const char *shale_fact_key(const shale_fact *node);

/* Of a fact of another kind these give 0 or null, but a bool is an integer, and an integer a real.
 */
SHALE_API int64_t shale_fact_integer(const shale_fact *node);
SHALE_API double shale_fact_real(const shale_fact *node);
SHALE_API const char *shale_fact_string(const shale_fact *node);

#ifdef __cplusplus
}
#endif

#endif
