#include "cli/jobs.h"

#include "cli/files.h"
#include "cli/folders.h"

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
    if (access(path, R_OK) != 0 || is_folder(path))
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
    bool is_absolute = wanted->name[0] == '/';
    bool is_found = (is_absolute || !wanted->is_system) &&
                    try_path(wanted, path_beside(memory, wanted->including_path, wanted->name));
    if (is_found || is_absolute)
        return;

    const string_list *folders = wanted->search->folders;
    for (uint32_t i = 0; i < folders->count; i++) {
        if (try_path(wanted, join_path(memory, folders->items[i], wanted->name)))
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
