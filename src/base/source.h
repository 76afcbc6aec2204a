/* Source files and places in them. */
#ifndef SHALE_BASE_SOURCE_H
#define SHALE_BASE_SOURCE_H

#include "base/vec.h"

/* A byte of some source. The sources of a compilation lie end to end in one space, so a place is
 * one word, and lines are counted only when someone asks. */
typedef uint32_t source_loc;

#define NO_LOC ((source_loc)0)

/* What a #line or an OpLine says of the bytes from `offset` on. */
typedef struct source_mark {
    uint32_t offset;
    uint32_t line;
    const char *path; /* null for the file's own */
} source_mark;

typedef struct source_file {
    const char *path;
    const char *bytes; /* a copy, followed by SOURCE_PADDING zeros so that lexers can look ahead */
    uint32_t size;
    source_loc start;    /* the place of bytes[0] */
    uint32_t first_line; /* above 1 for a section of a larger file */
    bool is_binary;
    bool counts_words; /* a binary whose places are told as offsets in words */
    VEC(source_mark) marks;
    uint32_t *line_starts; /* built on first use */
    uint32_t line_count;
} source_file;

enum {
    SOURCE_PADDING = 16
};

typedef struct source_place {
    const source_file *file; /* null for NO_LOC */
    const char *path;        /* this and the line follow any mark */
    uint32_t offset;
    uint32_t line;   /* from 1; 0 in a binary without marks */
    uint32_t column; /* from 1, in characters */
    const char *line_text;
    uint32_t line_bytes;
} source_place;

/* Adds text to the compilation, without any byte order mark. Abandons the compilation if the text
 * is too large, in UTF-16, or binary. */
const source_file *source_add_text(context *ctx, const char *path, const char *bytes, size_t size,
                                   uint32_t first_line);
source_file *source_add_binary(context *ctx, const char *path, const void *bytes, size_t size);

/* Gives the line that holds `loc` a number, from which later lines count on; a binary has no
 * later lines. Within a file, calls come in order of place. */
void source_renumber(context *ctx, source_loc loc, const char *path, uint32_t line);

source_place source_locate(context *ctx, source_loc loc);

#endif
