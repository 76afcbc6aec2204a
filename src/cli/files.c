#include "cli/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGEST_FILE_BYTES = 128 << 20, /* so that an endless one, such as /dev/zero, ends */
    LONG_FILE_BYTES = 16 << 20,
};

/* Returns 0 or an errno. */
static int read_all(int descriptor, buffer *out)
{
    for (;;) {
        char block[1 << 15];
        ssize_t size = read(descriptor, block, sizeof block);
        if (size <= 0)
            return size == 0 ? 0 : errno;
        buffer_append(out, block, (size_t)size);
        if (out->bytes.count > LARGEST_FILE_BYTES)
            return EFBIG;

        /* Room that is never touched costs nothing, and doubling would touch all twice over. */
        if (out->bytes.count > LONG_FILE_BYTES)
            VEC_RESERVE(out->memory, &out->bytes, LARGEST_FILE_BYTES + 2 * sizeof block);
    }
}

buffer read_file(context *ctx, const char *path)
{
    buffer contents = {.memory = &ctx->memory};
    bool is_standard = strcmp(path, "-") == 0;
    int descriptor = is_standard ? STDIN_FILENO : open(path, O_RDONLY);
    int error = descriptor < 0 ? errno : read_all(descriptor, &contents);
    if (descriptor >= 0 && !is_standard)
        close(descriptor);
    if (error != 0)
        fail_in_file(ctx, path, "cannot read the file: %s", strerror(error));

    buffer_string(&contents);
    return contents;
}

line_list read_lines(context *ctx, const char *path)
{
    buffer contents = read_file(ctx, path);
    return lines_of(ctx, path, &contents);
}

line_list lines_of(context *ctx, const char *path, buffer *contents)
{
    char *text = contents->bytes.items;
    if (memchr(text, '\0', contents->bytes.count))
        fail_in_file(ctx, path, "the file is binary, compressed or in UTF-16; UTF-8 was expected");
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3;

    line_list lines = {0};
    for (uint32_t number = 1; *text != '\0'; number++) {
        file_line line = {text, strcspn(text, "\n"), number};
        text += line.size;
        if (*text != '\0')
            *text++ = '\0';
        if (line.text[strspn(line.text, " \t\r")] != '\0')
            VEC_PUSH(&ctx->memory, &lines, line);
    }
    if (lines.count == 0)
        fail_in_file(ctx, path, "the file is empty");
    return lines;
}

/* These return 0 or an errno. */
static int write_and_close(int descriptor, const char *bytes, size_t size)
{
    if (descriptor < 0)
        return errno;

    int error = 0;
    for (size_t done = 0; done < size && error == 0;) {
        ssize_t written = write(descriptor, bytes + done, size - done);
        if (written < 0)
            error = errno;
        else
            done += (size_t)written;
    }
    return close(descriptor) != 0 && error == 0 ? errno : error;
}

static int replace_file(arena *memory, const char *path, const struct stat *old, const void *bytes,
                        size_t size)
{
    const char *temporary = arena_printf(memory, "%s.%ld.tmp", path, (long)getpid());

    /* An interrupt waits until the temporary file is renamed or gone. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);

    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (descriptor >= 0 && old)
        fchmod(descriptor, old->st_mode & 0777);
    int error = write_and_close(descriptor, bytes, size);
    if (error == 0 && rename(temporary, path) != 0)
        error = errno;
    if (error != 0 && descriptor >= 0)
        unlink(temporary);

    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

void write_file(context *ctx, const char *path, const void *bytes, size_t size)
{
    /* Opened by name, a standard output that is redirected to a file would be replaced. */
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        if (size > 0)
            fwrite(bytes, 1, size, stdout);
        return;
    }

    /* Renaming would replace a pipe, a device or a symbolic link, and not write through it. */
    struct stat old;
    char resolved[PATH_MAX];
    int error;
    if (stat(path, &old) != 0)
        error = replace_file(&ctx->memory, path, NULL, bytes, size);
    else if (S_ISREG(old.st_mode) && realpath(path, resolved))
        error = replace_file(&ctx->memory, resolved, &old, bytes, size);
    else
        error = write_and_close(open(path, O_WRONLY), bytes, size);

    if (error != 0)
        fail_in_file(ctx, path, "cannot write the file: %s", strerror(error));
}
