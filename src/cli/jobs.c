#include "cli/jobs.h"

#include "cli/files.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct lookup {
    include_search *search;
    const char *name;
    bool is_system;
    const char *including_path;
    shale_include *found;
} lookup;

static bool try_path(const lookup *wanted, const char *path)
{
    if (access(path, R_OK) != 0)
        return false;
    context *ctx = wanted->search->ctx;
    buffer contents = read_file(ctx, path);
    *wanted->found = (shale_include){path, contents.bytes.items, contents.bytes.count};
    VEC_PUSH(&ctx->memory, &wanted->search->found, path);
    return true;
}

static void look_up(context *ctx, void *data)
{
    const lookup *wanted = data;
    arena *memory = &ctx->memory;
    if (wanted->name[0] == '/') {
        try_path(wanted, arena_printf(memory, "%s", wanted->name));
        return;
    }

    const char *from = wanted->including_path;
    const char *slash = strrchr(from, '/');
    int folder_length = slash ? (int)(slash + 1 - from) : 0;
    if (!wanted->is_system &&
        try_path(wanted, arena_printf(memory, "%.*s%s", folder_length, from, wanted->name)))
        return;

    const string_list *folders = wanted->search->folders;
    for (uint32_t i = 0; i < folders->count; i++) {
        const char *folder = folders->items[i];
        const char *separator = *folder && strchr(folder, '\0')[-1] != '/' ? "/" : "";
        if (try_path(wanted, arena_printf(memory, "%s%s%s", folder, separator, wanted->name)))
            return;
    }
}

int search_for_include(void *user, const char *name, int is_system, const char *including_path,
                       shale_include *found)
{
    include_search *search = user;
    *found = (shale_include){0};
    context_run(search->ctx, look_up, &(lookup){search, name, is_system, including_path, found});
    return found->path != NULL;
}

shale_job *new_job(const command_line *line, const char *target_name, include_search *search)
{
    shale_job *job = shale_create(NULL);
    if (target_name)
        shale_set_option(job, "target", target_name);
    for (uint32_t i = 0; i < line->settings.count; i++)
        shale_set_option(job, line->settings.items[i].name, line->settings.items[i].value);
    if (search)
        shale_set_includer(job, search_for_include, search);
    return job;
}

static bool wants_color(void)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(refusal && *refusal) && terminal &&
           strcmp(terminal, "dumb") != 0;
}

static void print_in_color(const shale_diagnostic *entry, FILE *out)
{
    static const char *const labels[] = {
        [SHALE_ERROR] = "\033[31merror:",
        [SHALE_WARNING] = "\033[35mwarning:",
        [SHALE_NOTE] = "\033[36mnote:",
    };
    fputs("\033[1m", out);
    if (entry->line > 0)
        fprintf(out, "%s:%u:%u: ", entry->path, entry->line, entry->column);
    else if (entry->path)
        fprintf(out, "%s: ", entry->path);
    fprintf(out, "%s\033[39m %s\033[0m\n", labels[entry->severity], entry->message);

    const char *excerpt =
        strchr(strstr(entry->rendered, entry->message) + strlen(entry->message), '\n') + 1;
    const char *caret = strrchr(excerpt, '^');
    if (caret)
        fprintf(out, "%.*s\033[1;32m^\033[0m\n", (int)(caret - excerpt), excerpt);
}

void print_diagnostic(const shale_diagnostic *entry, FILE *out)
{
    if (wants_color())
        print_in_color(entry, out);
    else
        fputs(entry->rendered, out);
}

const char *report_job(const shale_job *job, FILE *out)
{
    const char *first_error = NULL;
    for (size_t i = 0; shale_diagnostic_at(job, i); i++) {
        const shale_diagnostic *entry = shale_diagnostic_at(job, i);
        print_diagnostic(entry, out);
        if (!first_error && entry->severity == SHALE_ERROR)
            first_error = entry->rendered;
    }
    return first_error;
}
