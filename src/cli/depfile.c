#include "cli/depfile.h"

void depfile_put_path(context *ctx, buffer *rule, const char *path)
{
    if (strpbrk(path, "\r\n"))
        fail_in_file(ctx, path, "a depfile cannot name a path with a line break in it");

    size_t backslashes = 0;
    for (const char *at = path; *at != '\0'; at++) {
        /* Backslashes are themselves escaped only where they come before an escaped character. */
        if (strchr(" \t#:", *at)) {
            for (size_t i = 0; i <= backslashes; i++)
                buffer_putc(rule, '\\');
        } else if (*at == '$') {
            buffer_putc(rule, '$');
        }
        buffer_putc(rule, *at);
        backslashes = *at == '\\' ? backslashes + 1 : 0;
    }
}
