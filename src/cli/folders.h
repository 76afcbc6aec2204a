/* Paths and folders. */
#ifndef SHALE_CLI_FOLDERS_H
#define SHALE_CLI_FOLDERS_H

#include "cli/command_line.h"

/* What follows the last slash. */
const char *base_name(const char *path);
const char *join_path(arena *memory, const char *folder, const char *name);

/* A path that is relative to the folder of a file, or else absolute. */
const char *path_beside(arena *memory, const char *file, const char *path);

bool is_folder(const char *path);

/* The standard output, a pipe or a device: what takes one output after another. */
bool is_stream(const char *path);

/* Whether both name one regular file. */
bool is_same_file(const char *path, const char *other_path);

/* Unless it is there. Abandons the work with the reason if it cannot. */
void make_folder(context *ctx, const char *path);

/* Appends the shaders under a folder in order of name, without hidden ones or those behind a link
 * to a folder. A folder that cannot be read is appended itself, so that reading it tells why. */
void find_shaders(arena *memory, const char *folder, string_list *found);

#endif
