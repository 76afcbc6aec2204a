/* Holds shale's verdicts against piglit's accept/reject tests.
 *
 *     compile_rows [--messages] KNOWN_FAILURES
 *
 * Prints "TIER RIGHT TOTAL" for each tier. Fails on a wrong verdict that the list does not hold,
 * and on a right one that it does. --messages also prints the first error of each rejection. */
#include "support/file.h"

#include <shale/shale.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_SKIP = 77,
    PATH_BYTES = 1024,
};

typedef struct row {
    char path[512];
    char tier[16];
    char api[8];
    char links[2];
    char expected[8];
} row;

typedef struct suite {
    const char *piglit;
    const char *known_failures;
    bool shows_messages;
    unsigned right[2]; /* classic, then modern */
    unsigned total[2];
    unsigned surprises;
} suite;

/* A terminated copy to be freed, or null. */
static char *read_file(const char *folder, const char *name, size_t *size)
{
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return read_whole_file(path, size);
}

static const char *first_error(const shale_job *job)
{
    for (size_t i = 0; shale_diagnostic_at(job, i); i++) {
        if (shale_diagnostic_at(job, i)->severity == SHALE_ERROR)
            return shale_diagnostic_at(job, i)->message;
    }
    return "accepted";
}

static bool is_listed(const char *list, const char *path)
{
    const char *found = strstr(list, path);
    return found && found[strlen(path)] == '\t';
}

static void run_row(suite *s, const row *test)
{
    size_t size = 0;
    char *source = read_file(s->piglit, test->path, &size);
    if (!source) {
        printf("missing: %s\n", test->path);
        s->surprises++;
        return;
    }

    shale_job *job = shale_create(NULL);
    if (strcmp(test->api, "es") == 0)
        shale_set_option(job, "es", NULL);
    if (strcmp(test->links, "1") == 0)
        shale_set_option(job, "link", NULL);
    shale_add_source(job, test->path, source, size);
    shale_status expected = strcmp(test->expected, "pass") == 0 ? SHALE_OK : SHALE_BAD_INPUT;
    bool is_right = shale_check(job) == expected;

    bool is_modern = strcmp(test->tier, "modern") == 0;
    s->total[is_modern]++;
    s->right[is_modern] += is_right;
    if (is_right == is_listed(s->known_failures, test->path)) {
        printf("%s: %s: %s\n", is_right ? "listed, but right" : "wrong", test->path,
               first_error(job));
        s->surprises++;
    } else if (s->shows_messages && expected != SHALE_OK) {
        printf("%s: %s\n", test->path, first_error(job));
    }
    shale_destroy(job);
    free(source);
}

static void run_rows(suite *s, char *table)
{
    for (char *line = strtok(table, "\n"); line; line = strtok(NULL, "\n")) {
        row test;
        int fields = sscanf(line, "%511[^\t]\t%15s %7s %1s %7s", test.path, test.tier, test.api,
                            test.links, test.expected);
        if (fields == 5 && line[0] != '#' && strcmp(test.path, "path") != 0)
            run_row(s, &test);
    }
    printf("classic %u %u\nmodern %u %u\n", s->right[0], s->total[0], s->right[1], s->total[1]);
}

int main(int argc, char **argv)
{
    suite s = {.piglit = getenv("PIGLIT_ROOT")};
    s.shows_messages = argc == 3 && strcmp(argv[1], "--messages") == 0;
    size_t size;
    char *known = argc > 1 ? read_whole_file(argv[argc - 1], &size) : NULL;
    if (!known) {
        fputs("usage: compile_rows [--messages] KNOWN_FAILURES\n", stderr);
        return EXIT_FAILURE;
    }

    const char *shared = getenv("SHALE_SHARED");
    char *table = shared ? read_file(shared, "piglit/compile.tsv", &size) : NULL;
    int status = EXIT_SKIP;
    if (table && s.piglit && *s.piglit) {
        s.known_failures = known;
        run_rows(&s, table);
        status = s.surprises == 0 && s.total[0] > 0 && s.total[1] > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    } else {
        puts("skipped: needs piglit in $PIGLIT_ROOT, and piglit/compile.tsv in $SHALE_SHARED");
    }
    free(table);
    free(known);
    return status;
}
