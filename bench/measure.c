#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for wait4() */
#include "measure.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

double cpu_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

buffer read_whole_file(arena *memory, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    buffer contents = {.memory = memory};
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        buffer_append(&contents, block, size);
    fclose(file);
    buffer_string(&contents);
    return contents;
}

/* The figure includes this process's own size at the fork, so call it before loading a peer. */
long peak_kilobytes(const char *const *arguments)
{
    pid_t child = fork();
    if (child == 0) {
        int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        execv(arguments[0], (char *const *)arguments);
        _exit(127);
    }
    int status = 1;
    struct rusage usage;
    return child > 0 && wait4(child, &status, 0, &usage) == child && status == 0 ? usage.ru_maxrss
                                                                                 : 0;
}
