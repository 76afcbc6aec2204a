#include "base/buffer.h"

#include "base/number.h"

#include <stdio.h>

/* Makes room for `size` more bytes and a terminator. */
static char *reserve(buffer *out, size_t size)
{
    VEC_RESERVE(out->memory, &out->bytes, out->bytes.count + size + 1);
    return out->bytes.items + out->bytes.count;
}

void buffer_append(buffer *out, const void *bytes, size_t size)
{
    if (size == 0)
        return;
    memcpy(reserve(out, size), bytes, size);
    out->bytes.count += (uint32_t)size;
}

void buffer_puts(buffer *out, const char *string)
{
    buffer_append(out, string, strlen(string));
}

void buffer_putc(buffer *out, char character)
{
    buffer_append(out, &character, 1);
}

void buffer_vprintf(buffer *out, const char *format, va_list arguments)
{
    enum {
        USUAL_BYTES = 63
    };
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(reserve(out, USUAL_BYTES), USUAL_BYTES + 1, format, arguments);
    if (length > USUAL_BYTES)
        length = vsnprintf(reserve(out, (size_t)length), (size_t)length + 1, format, again);
    va_end(again);
    out->bytes.count += (uint32_t)MAX(length, 0);
}

void buffer_printf(buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(out, format, arguments);
    va_end(arguments);
}

void buffer_put_float(buffer *out, double value, unsigned bits)
{
    char digits[FLOAT_TEXT_BYTES];
    format_float(digits, value, bits);
    buffer_puts(out, digits);
}

const char *buffer_string(buffer *out)
{
    *reserve(out, 0) = '\0';
    return out->bytes.items;
}

char *arena_printf(arena *memory, const char *format, ...)
{
    buffer out = {.memory = memory};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&out, format, arguments);
    va_end(arguments);
    return out.bytes.items;
}
