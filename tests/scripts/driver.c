/* Runs the scripts of this folder, with and without optimising: on the targets that are named, or
 * else on every one that has a machine and needs no variant.
 *
 * A script must pass, unless it needs something that the target is known to lack. */
#include "run/machine.h"
#include "support/scripts.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

/* A skip is excused if its target, its path and its reason hold these words. */
static const struct {
    const char *target;
    const char *path;
    const char *reason;
} excuses[] = {
    {"mali-", "/modern/", ""},  {"vec4", "/modern/", ""},           {"arb", "/modern/", ""},
    {"arb", "", "loop"},        {"arb", "", "derivative"},          {"tgsi", "", "8 bits"},
    {"spirv", "", "subgroups"}, {"amd:", "", "transform feedback"},
};

static bool may_skip(const char *path, const char *target_name, const char *reason)
{
    for (size_t i = 0; i < COUNT_OF(excuses); i++) {
        if (strstr(target_name, excuses[i].target) && strstr(path, excuses[i].path) &&
            strstr(reason, excuses[i].reason))
            return true;
    }
    return false;
}

static bool run_on_target(const glob_t *paths, const char *name)
{
    unsigned counts[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < 2 * paths->gl_pathc; i++) {
        const char *path = paths->gl_pathv[i / 2];
        script_outcome outcome = run_script_file(path, name, i % 2);
        if (outcome.verdict == VERDICT_SKIP && !may_skip(path, name, outcome.reason))
            outcome.verdict = VERDICT_FAIL;
        if (outcome.verdict == VERDICT_FAIL)
            printf("%s on %s at %s: %s\n", path, name, i % 2 ? "-O" : "-O0", outcome.reason);
        counts[outcome.verdict]++;
    }
    printf("%s: %u passed, %u failed, %u skipped\n", name, counts[VERDICT_PASS],
           counts[VERDICT_FAIL], counts[VERDICT_SKIP]);
    return counts[VERDICT_FAIL] == 0;
}

int main(int argc, char **argv)
{
    glob_t paths;
    bool is_good = glob("tests/scripts/*.shader_test", 0, NULL, &paths) == 0 &&
                   glob("tests/scripts/modern/*.shader_test", GLOB_APPEND, NULL, &paths) == 0;
    for (int i = 1; i < argc; i++)
        is_good &= run_on_target(&paths, argv[i]);
    for (size_t i = 0; argc == 1 && target_at(i); i++) {
        if (find_machine(target_at(i)) && !target_at(i)->check_variant)
            is_good &= run_on_target(&paths, target_at(i)->name);
    }
    globfree(&paths);
    return is_good ? EXIT_SUCCESS : EXIT_FAILURE;
}
