#include "cli/folders.h"

#include "api/sources.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *join_path(arena *memory, const char *folder, const char *name)
{
    return arena_printf(memory, "%s%s%s", folder, *base_name(folder) == '\0' ? "" : "/", name);
}

const char *path_beside(arena *memory, const char *file, const char *path)
{
    int folder_length = path[0] == '/' ? 0 : (int)(base_name(file) - file);
    return arena_printf(memory, "%.*s%s", folder_length, file, path);
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_stream(const char *path)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return true;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

bool is_same_file(const char *path, const char *other_path)
{
    struct stat one;
    struct stat other;
    return stat(path, &one) == 0 && S_ISREG(one.st_mode) && stat(other_path, &other) == 0 &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

void make_folder(context *ctx, const char *path)
{
    if (!is_folder(path) && mkdir(path, 0777) != 0)
        fail_in_file(ctx, path, "cannot make the folder: %s", strerror(errno));
}

void find_shaders(arena *memory, const char *folder, string_list *found)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) {
        VEC_PUSH(memory, found, folder);
        return;
    }
    for (int i = 0; i < count; i++) {
        const char *path = join_path(memory, folder, entries[i]->d_name);
        free(entries[i]);
        struct stat status;
        if (*base_name(path) == '.' || lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            find_shaders(memory, path, found);
        else if (is_source_path(path))
            VEC_PUSH(memory, found, path);
    }
    free(entries);
}
