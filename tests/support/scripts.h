/* Running scripts from tests. */
#ifndef SHALE_TESTS_SUPPORT_SCRIPTS_H
#define SHALE_TESTS_SUPPORT_SCRIPTS_H

#include "run/run.h"

typedef struct script_outcome {
    verdict verdict;
    char reason[252];
} script_outcome;

/* A name is that of a target, then any ":VARIANT", then any "+FLAG" for each of its options that
 * takes no value. The target is null if there is no such thing. */
target_options options_for_target(context *ctx, const char *name, bool optimizes);

script_outcome run_script_text(const char *path, const char *text, size_t size,
                               const char *target_name, bool optimizes);
script_outcome run_script_file(const char *path, const char *target_name, bool optimizes);

#endif
