/* Runs piglit's execution tests, and holds the verdicts against a list of known failures.
 *
 *     run_rows ROWS TARGET -O|-O0 ONE_IN
 *
 * ROWS is a name from `groups`. The list is known/TARGET.txt: a comment gives a cause, and the
 * paths under it do not pass, at either level or at the one that follows the path. Any surprise,
 * good or bad, is printed and fails the run. Tests run in child processes, so a crash costs one
 * row; no list excuses it. */
#include "support/file.h"
#include "support/scripts.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATH_BYTES = 1024,
    MAX_ROWS = 20000,
    SECONDS_PER_ROW = 120,
    BAR_WIDTH = 40,
};

static const struct group {
    const char *name;
    const char *tier;
    const char *folder;
    const char *only_those_in;
} groups[] = {
    {"classic", "classic", "", NULL},
    {"silicon", "classic", "", "mali/silicon-pass.txt"},
    {"modern-generated", "modern", "generated_tests/", NULL},
    {"modern-written", "modern", "tests/", NULL},
    {"spirv", "spirv", "", NULL},
    {"arb", "arb", "", NULL},
};

#define CRASH_REASON "crashed, or did not end"

/* In memory that the workers share. */
typedef struct board {
    atomic_uint next;
    script_outcome outcomes[MAX_ROWS];
} board;

typedef struct suite {
    const char *target;
    const char *level;
    const char *paths[MAX_ROWS];
    unsigned count;
    board *shared;
} suite;

/* An empty text if the file is missing. */
static char *read_text(const char *folder, const char *name, const char *suffix)
{
    char path[PATH_BYTES];
    size_t size;
    snprintf(path, sizeof path, "%s/%s%s", folder, name, suffix);
    char *text = read_whole_file(path, &size);
    return text ? text : calloc(1, 1);
}

/* A list starts with a comment, so each path follows a newline. */
static bool lists(const char *list, const char *path, const char *level)
{
    char line[PATH_BYTES];
    snprintf(line, sizeof line, "\n%s\n", path);
    if (strstr(list, line))
        return true;
    snprintf(line, sizeof line, "\n%s %s\n", path, level);
    return strstr(list, line) != NULL;
}

static void choose_rows(suite *s, char *table, const struct group *group, unsigned long one_in)
{
    char *filter =
        group->only_those_in ? read_text(getenv("SHALE_SHARED"), group->only_those_in, "") : NULL;
    unsigned seen = 0;
    for (char *row = strtok(table, "\n"); row && s->count < MAX_ROWS; row = strtok(NULL, "\n")) {
        char *tab = strchr(row, '\t');
        if (!tab || strcmp(tab + 1, group->tier) != 0)
            continue;
        *tab = '\0';
        if (strncmp(row, group->folder, strlen(group->folder)) == 0 &&
            (!filter || lists(filter, row, "")) && seen++ % one_in == 0)
            s->paths[s->count++] = row;
    }
    free(filter);
}

static void show_progress(const suite *s, unsigned done)
{
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '#', (size_t)done * BAR_WIDTH / s->count);
    fprintf(stderr, "\r%s %s [%-*s] %u/%u\033[K", s->target, s->level, BAR_WIDTH, bar, done,
            s->count);
}

_Noreturn static void work(const suite *s)
{
    for (unsigned row; (row = atomic_fetch_add(&s->shared->next, 1)) < s->count;) {
        char path[PATH_BYTES];
        snprintf(path, sizeof path, "%s/%s", getenv("PIGLIT_ROOT"), s->paths[row]);
        if (row % 16 == 0 && isatty(STDERR_FILENO))
            show_progress(s, row);
        alarm(SECONDS_PER_ROW);
        s->shared->outcomes[row] = run_script_file(path, s->target, strcmp(s->level, "-O") == 0);
    }
    _exit(EXIT_SUCCESS);
}

static void start_worker(const suite *s)
{
    if (fork() == 0)
        work(s);
}

static bool run_all(suite *s)
{
    FILE *backing = tmpfile();
    if (!backing || ftruncate(fileno(backing), sizeof(board)) != 0)
        return false;
    s->shared = mmap(NULL, sizeof(board), PROT_READ | PROT_WRITE, MAP_SHARED, fileno(backing), 0);
    fclose(backing);
    if (s->shared == MAP_FAILED) /* NOLINT(performance-no-int-to-ptr): the macro is POSIX's */
        return false;

    for (unsigned row = 0; row < s->count; row++)
        s->shared->outcomes[row] = (script_outcome){VERDICT_FAIL, CRASH_REASON};
    for (long i = 0; i < sysconf(_SC_NPROCESSORS_ONLN); i++)
        start_worker(s);
    for (int status; wait(&status) > 0;) {
        if (status != 0)
            start_worker(s);
    }
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    return true;
}

static bool judge(const suite *s)
{
    char name[PATH_BYTES]; /* all the chips of a target share one list */
    snprintf(name, sizeof name, "%.*s", (int)strcspn(s->target, ":"), s->target);
    char *known = read_text("tests/conformance/known", name, ".txt");
    unsigned counts[VERDICT_COUNT] = {0};
    bool is_as_known = true;
    for (unsigned row = 0; row < s->count; row++) {
        const script_outcome *outcome = &s->shared->outcomes[row];
        bool passes = outcome->verdict == VERDICT_PASS;
        counts[outcome->verdict]++;
        bool has_crashed = strcmp(outcome->reason, CRASH_REASON) == 0;
        if (!has_crashed && passes != lists(known, s->paths[row], s->level))
            continue;
        is_as_known = false;
        fprintf(stderr, "%s %s: %s\n", verdict_name(outcome->verdict), s->paths[row],
                passes ? "take it off the list of known failures" : outcome->reason);
    }
    printf("%u passed, %u failed, %u skipped, of %u\n", counts[VERDICT_PASS], counts[VERDICT_FAIL],
           counts[VERDICT_SKIP], s->count);
    free(known);
    return is_as_known && s->count > 0;
}

int main(int argc, char **argv)
{
    const struct group *group = NULL;
    for (size_t i = 0; argc == 5 && i < COUNT_OF(groups); i++) {
        if (strcmp(argv[1], groups[i].name) == 0)
            group = &groups[i];
    }
    unsigned long one_in = group ? strtoul(argv[4], NULL, 10) : 0;
    if (one_in == 0 || !getenv("SHALE_SHARED") || !getenv("PIGLIT_ROOT")) {
        fputs("usage: with_piglit.sh run_rows ROWS TARGET -O|-O0 ONE_IN\n", stderr);
        return 2;
    }

    suite s = {.target = argv[2], .level = argv[3]};
    char *table = read_text(getenv("SHALE_SHARED"), "piglit/run.tsv", "");
    choose_rows(&s, table, group, one_in);
    bool is_good = run_all(&s) && judge(&s);
    free(table);
    return is_good ? EXIT_SUCCESS : EXIT_FAILURE;
}
