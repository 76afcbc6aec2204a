#include "support/scripts.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

char *read_whole_file(const char *path, size_t *size)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 ? fopen(path, "rb") : NULL;
    if (!file)
        return NULL;

    char *bytes = calloc((size_t)status.st_size + 1, 1);
    *size = bytes ? fread(bytes, 1, (size_t)status.st_size, file) : 0;
    fclose(file);
    return bytes;
}

script_outcome run_script_text(const char *path, const char *text, size_t size,
                               const char *target_name, bool optimizes)
{
    pipeline_job job = {.options = {.target = find_target(target_name), .optimizes = optimizes}};
    if (!job.options.target)
        return (script_outcome){VERDICT_FAIL, "there is no such target"};

    context ctx;
    context_init(&ctx);
    run_result result = run_script(&ctx, &(run_request){path, text, size, .job = &job});
    script_outcome outcome = {.verdict = result.verdict};
    snprintf(outcome.reason, sizeof outcome.reason, "%s", result.reason);
    context_free(&ctx);
    return outcome;
}

script_outcome run_script_file(const char *path, const char *target_name, bool optimizes)
{
    size_t size = 0;
    char *text = read_whole_file(path, &size);
    if (!text)
        return (script_outcome){VERDICT_FAIL, "the file cannot be read"};
    script_outcome outcome = run_script_text(path, text, size, target_name, optimizes);
    free(text);
    return outcome;
}
