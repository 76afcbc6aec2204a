/* Runs random programs on the targets, and compares their pixels with those of the unoptimised IR.
 *
 *     random_programs [--first SEED] [--count N] [--modern] [--target T]... [--reduce] [--print]
 *
 * A target is a name as options_for_target() takes it, and then any "-O0".
 * --reduce prints each failure as a small script, and
 * --print prints every script whole. Each run has a process of its own, so a crash or a hang is one
 * more failure to reduce. */
#include "random/script.h"
#include "support/scripts.h"

#include <getopt.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_TARGETS = 8,
    HANG_SECONDS = 60,
};

typedef enum outcome {
    AGREES,
    DOES_NOT_FIT,
    DIFFERS,
    IS_REFUSED, /* an error of the compiler, or a fault that the simulator sees */
    CRASHES,
    OUTCOME_COUNT
} outcome;

typedef struct report {
    outcome outcome;
    char reason[400];
    uint8_t pixels[WINDOW_HEIGHT][WINDOW_WIDTH][4]; /* from the bottom up */
} report;

typedef struct subject {
    const char *name;
    pipeline_job job;
    unsigned counts[OUTCOME_COUNT];
} subject;

typedef struct settings {
    uint64_t first_seed;
    uint64_t count;
    bool is_modern;
    bool reduces;
    bool prints;
    subject reference;
    subject subjects[MAX_TARGETS];
    unsigned subject_count;
} settings;

static bool decode_picture(const buffer *png, report *result)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, png->bytes.items, png->bytes.count))
        return false;
    image.format = PNG_FORMAT_RGBA;
    return image.width == WINDOW_WIDTH && image.height == WINDOW_HEIGHT &&
           png_image_finish_read(&image, NULL, result->pixels, -4 * WINDOW_WIDTH, NULL);
}

static report run_here(const char *script, const subject *on)
{
    context ctx;
    context_init(&ctx);
    run_request request = {"random.shader_test", script, strlen(script), &on->job,
                           .wants_picture = true};
    run_result ran = run_script(&ctx, &request);

    report result = {.outcome = IS_REFUSED};
    if (ran.verdict == VERDICT_SKIP)
        result.outcome = DOES_NOT_FIT;
    else if (ran.verdict == VERDICT_PASS && decode_picture(&ran.png, &result))
        result.outcome = AGREES;
    snprintf(result.reason, sizeof result.reason, "%s", ran.reason);
    context_free(&ctx);
    return result;
}

static report run_apart(const char *script, const subject *on, bool is_quiet)
{
    int ends[2];
    fflush(stdout);
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) {
        perror("cannot start a process");
        exit(EXIT_FAILURE);
    }

    report result;
    if (child == 0) {
        if (is_quiet)
            close(STDERR_FILENO);
        alarm(HANG_SECONDS);
        result = run_here(script, on);
        _exit(write(ends[1], &result, sizeof result) == sizeof result ? 0 : 1);
    }

    close(ends[1]);
    if (read(ends[0], &result, sizeof result) != sizeof result)
        result = (report){.outcome = CRASHES, .reason = "crashed or hung"};
    close(ends[0]);
    waitpid(child, NULL, 0);
    return result;
}

static report compare(const char *script, const subject *on, const report *expected, bool is_quiet)
{
    report result = run_apart(script, on, is_quiet);
    if (result.outcome == AGREES &&
        memcmp(result.pixels, expected->pixels, sizeof result.pixels) != 0)
        result = (report){.outcome = DIFFERS, .reason = "the pixels differ"};
    return result;
}

static void print_script(const char *script, const report *expected)
{
    fputs(script, stdout);
    for (int y = 0; expected->outcome == AGREES && y < WINDOW_HEIGHT; y++) {
        for (int x = 0; x < WINDOW_WIDTH; x++) {
            printf("probe rgba %d %d", x, y);
            for (int channel = 0; channel < 4; channel++)
                printf(" %.3f", expected->pixels[y][x][channel] / 255.0);
            putchar('\n');
        }
    }
}

typedef struct failure {
    const subject *reference;
    const subject *on;
    report report;
} failure;

/* Places and amounts change as a script shrinks, so only the letters count. */
static bool is_same_reason(const char *a, const char *b)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz";
    for (unsigned compared = 0; compared < 48; compared++, a++, b++) {
        a += strcspn(a, letters);
        b += strcspn(b, letters);
        if (*a != *b || *a == '\0')
            break;
    }
    return a[strcspn(a, letters)] == b[strcspn(b, letters)];
}

static bool still_fails(const char *script, void *data)
{
    const failure *first = data;
    report result = run_apart(script, first->reference, true);
    if (first->on != first->reference) {
        if (result.outcome != AGREES)
            return false;
        result = compare(script, first->on, &result, true);
    }
    return result.outcome == first->report.outcome &&
           is_same_reason(result.reason, first->report.reason);
}

static void report_failure(context *ctx, const settings *given, uint64_t seed, failure found)
{
    printf("# seed %llu fails on %s: %s\n", (unsigned long long)seed, found.on->name,
           found.report.reason);
    if (!given->reduces)
        return;
    node *tree = generate_script(&ctx->memory, seed, given->is_modern);
    reduce_tree(ctx, tree, still_fails, &found);
    const char *script = render_tree(&ctx->memory, tree);
    report expected = run_apart(script, &given->reference, true);
    print_script(script, &expected);
}

static void run_seed(context *ctx, settings *given, uint64_t seed)
{
    node *tree = generate_script(&ctx->memory, seed, given->is_modern);
    const char *script = render_tree(&ctx->memory, tree);
    subject *reference = &given->reference;
    report expected = run_apart(script, reference, false);
    if (expected.outcome == DOES_NOT_FIT)
        expected.outcome = IS_REFUSED;
    reference->counts[expected.outcome]++;
    if (given->prints)
        print_script(script, &expected);
    if (expected.outcome != AGREES) {
        report_failure(ctx, given, seed, (failure){reference, reference, expected});
        return;
    }

    for (unsigned i = 0; i < given->subject_count; i++) {
        subject *on = &given->subjects[i];
        report result = compare(script, on, &expected, false);
        on->counts[result.outcome]++;
        if (result.outcome > DOES_NOT_FIT)
            report_failure(ctx, given, seed, (failure){reference, on, result});
    }
}

static void run_seeds(context *ctx, void *data)
{
    settings *given = data;
    for (uint64_t i = 0; i < given->count; i++) {
        arena_mark mark = arena_save(&ctx->memory);
        run_seed(ctx, given, given->first_seed + i);
        arena_restore(&ctx->memory, mark);
    }
}

_Noreturn static void fail_usage(void)
{
    fputs("usage: random_programs [--first SEED] [--count N] [--modern] [--target T[-O0]]... "
          "[--reduce] [--print]\n",
          stderr);
    exit(2);
}

static subject make_subject(context *ctx, const char *name)
{
    const char *suffix = strstr(name, "-O0");
    const char *bare =
        arena_string(&ctx->memory, name, suffix ? (size_t)(suffix - name) : strlen(name));
    subject made = {.name = name};
    made.job.options = options_for_target(ctx, bare, !suffix);
    if (!made.job.options.target)
        fail_usage();

    /* Whatever the target loads on first use, the child processes then inherit. */
    run_here("[require]\nSIZE 1 1\n[fragment shader]\nvoid main() {}\n", &made);
    return made;
}

static settings parse_arguments(context *ctx, int argc, char **argv)
{
    static const struct option options[] = {
        {"first", required_argument, NULL, 'f'},
        {"count", required_argument, NULL, 'c'},
        {"target", required_argument, NULL, 't'},
        {"modern", no_argument, NULL, 'm'},
        {"reduce", no_argument, NULL, 'r'},
        {"print", no_argument, NULL, 'p'},
        {0},
    };
    settings given = {.first_seed = 1, .count = 1, .reference = make_subject(ctx, "ir-O0")};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == '?' || (option == 't' && given.subject_count == MAX_TARGETS))
            fail_usage();
        if (option == 'f' || option == 'c')
            *(option == 'f' ? &given.first_seed : &given.count) = strtoull(optarg, NULL, 10);
        if (option == 't')
            given.subjects[given.subject_count++] = make_subject(ctx, optarg);
        given.is_modern |= option == 'm';
        given.reduces |= option == 'r';
        given.prints |= option == 'p';
    }
    if (optind != argc)
        fail_usage();
    return given;
}

/* A target that refuses most programs as too large has not been tested. */
static bool summarize(const subject *on)
{
    const unsigned *counts = on->counts;
    unsigned failed = counts[DIFFERS] + counts[IS_REFUSED] + counts[CRASHES];
    printf("# %s: %u right, %u wrong, %u errors, %u crashes, %u too large\n", on->name,
           counts[AGREES], counts[DIFFERS], counts[IS_REFUSED], counts[CRASHES],
           counts[DOES_NOT_FIT]);
    return failed == 0 && counts[AGREES] > counts[DOES_NOT_FIT];
}

int main(int argc, char **argv)
{
    context ctx;
    context_init(&ctx);
    settings given = parse_arguments(&ctx, argc, argv);
    bool passed = context_run(&ctx, run_seeds, &given);
    context_free(&ctx);

    passed &= summarize(&given.reference);
    for (unsigned i = 0; i < given.subject_count; i++)
        passed &= summarize(&given.subjects[i]);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
