/* Errors and warnings. They are collected as data; the library never prints. */
#ifndef SHALE_BASE_DIAGNOSTIC_H
#define SHALE_BASE_DIAGNOSTIC_H

#include "base/buffer.h"
#include "base/source.h"

typedef enum severity {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_NOTE, /* adds to the error or warning before it */
} severity;

typedef struct diagnostic {
    severity level;
    source_place place;
    const char *message;
    const char *rendered; /* "file:line:column: error: message", the source line and a caret */
} diagnostic;

/* How the text from `first` to `last` came to be read. */
typedef struct text_origin {
    source_loc first;
    source_loc last;
    source_loc cause;  /* the #include, or the definition of the macro */
    const char *macro; /* null for an #include */
} text_origin;

/* An error or a warning in that file, or at that use of a macro, gets notes that lead to its cause.
 * The name is not copied. */
void trace_include(context *ctx, const source_file *file, source_loc directive);
void trace_macro(context *ctx, source_loc use, const char *name, source_loc definition);

/* Work goes on after an error, so that one run reports several, up to the context's limit. */
COLD void error_at(context *ctx, source_loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
COLD void warning_at(context *ctx, source_loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
COLD void note_at(context *ctx, source_loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
void report_at(context *ctx, severity level, source_loc loc, const char *format, va_list arguments)
    PRINTF_LIKE(4, 0);

/* Reports an error and abandons the compilation. */
_Noreturn void fail_at(context *ctx, source_loc loc, const char *format, ...) PRINTF_LIKE(3, 4);

/* The same, for a fault of a whole file, which need not have been read. */
_Noreturn void fail_in_file(context *ctx, const char *path, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
