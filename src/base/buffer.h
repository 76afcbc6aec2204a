/* A growing run of text or bytes in an arena. Start one as `buffer out = {.memory = arena}`. */
#ifndef SHALE_BASE_BUFFER_H
#define SHALE_BASE_BUFFER_H

#include "base/vec.h"

#include <stdarg.h>

typedef struct buffer {
    arena *memory;
    VEC(char) bytes;
} buffer;

void buffer_append(buffer *out, const void *bytes, size_t size);
void buffer_puts(buffer *out, const char *string);
void buffer_putc(buffer *out, char character);

/* Floats go through buffer_put_float(), because "%f" follows the locale. */
void buffer_printf(buffer *out, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(buffer *out, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* The shortest decimal that reads back as the same float of 16, 32 or 64 bits. */
void buffer_put_float(buffer *out, double value, unsigned bits);

/* The contents as a terminated string, until the next append. */
const char *buffer_string(buffer *out);

char *arena_printf(arena *memory, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
