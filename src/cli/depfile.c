#include "cli/depfile.h"

#include "base/names.h"
#include "cli/files.h"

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

static void put_new_paths(context *ctx, buffer *rule, name_table *seen, const string_list *paths)
{
    for (uint32_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        uint32_t known = seen->entries.count;
        if (name_intern(&ctx->memory, seen, path, strlen(path)) < known)
            continue;
        buffer_putc(rule, ' ');
        depfile_put_path(ctx, rule, path);
    }
}

void depfile_write(context *ctx, const char *path, buffer *rule, const string_list *sources,
                   const string_list *includes)
{
    name_table seen = {0};
    buffer_putc(rule, ':');
    put_new_paths(ctx, rule, &seen, sources);
    put_new_paths(ctx, rule, &seen, includes);
    buffer_putc(rule, '\n');
    write_file(ctx, path, rule->bytes.items, rule->bytes.count);
}
