/* Runs the pass tests. docs/ir.md describes their format.
 *
 *     pass_tests [--write] [FILE...]
 *
 * With no files it runs all, from the project's root. --write fills each `=== expect` section with
 * what the passes give, for a person to review. */
#include "ir/text.h"
#include "ir/text/spelling.h"
#include "pass/pass.h"
#include "support/file.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

/* A line that starts with "===", and the text up to the next one. */
typedef struct section {
    source_loc loc;
    const char *start;
    const char *directive; /* its first word; "case" for the text at the head of the file */
    char *arguments;
    const char *text;
    size_t size;
    uint32_t text_line;
} section;

typedef struct test_file {
    const char *path;
    bool writes;
    VEC(section) sections;
    buffer rewritten;
    uint32_t case_count;
} test_file;

typedef struct test_case {
    const test_file *file;
    const section *input; /* its `run` sections follow it */
    const section *outcome;
    const char *before;
    const char *after;
    bool has_progressed;
} test_case;

typedef struct step {
    const char *name;
    pass_args args;
    draw_key key;
} step;

static void split_sections(context *ctx, test_file *file, const source_file *source)
{
    const char *line = source->bytes;
    section head = {source->start, line, "case", NULL, line, 0, 1};
    VEC_PUSH(&ctx->memory, &file->sections, head);
    for (uint32_t number = 1; *line; number++) {
        size_t length = strcspn(line, "\n");
        const char *next = line + length + (line[length] == '\n');
        if (strncmp(line, "===", 3) == 0) {
            section found = {.start = line, .text = next, .text_line = number + 1};
            found.loc = source->start + (source_loc)(line - source->bytes);
            char *words = arena_string(&ctx->memory, line + 3, length - 3);
            const char *first = strtok_r(words, " ", &found.arguments);
            found.directive = first ? first : "";
            VEC_PUSH(&ctx->memory, &file->sections, found);
        } else {
            VEC_LAST(&file->sections).size += (size_t)(next - line);
        }
        line = next;
    }
}

static bool is_directive(const section *part, const char *directive)
{
    return strcmp(part->directive, directive) == 0;
}

static const char *print(ir_shader *shader)
{
    buffer out = {.memory = &shader->ctx->memory};
    ir_print(shader, &out);
    return buffer_string(&out);
}

static ir_shader *parse_section(context *ctx, const test_file *file, const section *part)
{
    return ir_parse(ctx, source_add_text(ctx, file->path, part->text, part->size, part->text_line));
}

static const char *print_checking_round_trip(ir_shader *shader, source_loc loc)
{
    context *ctx = shader->ctx;
    const char *text = print(shader);
    const char *again =
        print(ir_parse(ctx, source_add_text(ctx, "printed", text, strlen(text), 1)));
    if (strcmp(text, again) != 0)
        fail_at(ctx, loc, "this text:\n%s\nreads back as:\n%s", text, again);
    return text;
}

/* Numbers and the names of modes, joined by '|'. */
static uint64_t parse_value(context *ctx, source_loc loc, char *text)
{
    uint64_t value = 0;
    for (char *rest, *part = strtok_r(text, "|", &rest); part; part = strtok_r(NULL, "|", &rest)) {
        uint32_t mode = ir_find_word(ir_mode_words, (ir_word){part, (uint32_t)strlen(part)});
        char *end = NULL;
        value |= mode != WORD_ABSENT ? BIT(mode) : strtoull(part, &end, 0);
        if (end && *end)
            fail_at(ctx, loc, "'%s' is neither a number nor a mode", part);
    }
    return value;
}

static bool *find_switch(context *ctx, source_loc loc, draw_key *key, ir_word name)
{
    static const char names[] =
        "two_sided flat_shaded clamp_vertex_color clamp_fragment_color flips_y ";
    bool *switches[] = {&key->is_two_sided, &key->is_flat_shaded, &key->clamps_vertex_color,
                        &key->clamps_fragment_color, &key->flips_y};
    uint32_t index = ir_find_word(names, name);
    if (index == WORD_ABSENT)
        fail_at(ctx, loc, "an argument is one of: mask limit clip_planes compare depth_mode %s",
                names);
    return switches[index];
}

static void set_argument(context *ctx, source_loc loc, step *pending, char *word)
{
    char *equals = strchr(word, '=');
    uint64_t value = parse_value(ctx, loc, equals + 1);
    ir_word name = {word, (uint32_t)(equals - word)};
    draw_key *key = &pending->key;
    if (!pending->name)
        fail_at(ctx, loc, "an argument follows its pass");

    if (ir_word_is(name, "mask")) {
        pending->args.mask = value;
    } else if (ir_word_is(name, "limit")) {
        pending->args.limit = (uint32_t)value;
    } else if (ir_word_is(name, "clip_planes")) {
        key->clip_planes = (uint8_t)value;
    } else if (ir_word_is(name, "compare")) {
        for (size_t i = 0; i < KEY_SAMPLERS; i++)
            key->samplers[i].compare = (uint8_t)value;
    } else if (ir_word_is(name, "depth_mode")) {
        for (size_t i = 0; i < KEY_SAMPLERS; i++)
            key->samplers[i].depth_mode = (uint8_t)value;
    } else {
        *find_switch(ctx, loc, key, name) = value != 0;
    }
}

static void run_step(test_case *test, ir_shader *shader, source_loc loc, step *pending)
{
    pass_id pass = find_pass(pending->name, strlen(pending->name));
    if (pass == PASS_COUNT)
        fail_at(shader->ctx, loc, "there is no pass '%s'", pending->name);

    const char *before = print(shader);
    pending->args.key = &pending->key;
    bool has_progressed = run_pass_with(shader, pass, pending->args);
    if (!has_progressed && strcmp(before, print(shader)) != 0)
        fail_at(shader->ctx, loc, "%s changed the shader, and said it had not", pending->name);
    test->has_progressed |= has_progressed;
}

static void run_line(test_case *test, ir_shader *shader, const section *line)
{
    step pending = {0};
    char *rest = line->arguments;
    for (char *word; (word = strtok_r(NULL, " ,", &rest));) {
        if (strchr(word, '=')) {
            set_argument(shader->ctx, line->loc, &pending, word);
            continue;
        }
        if (pending.name)
            run_step(test, shader, line->loc, &pending);
        pending = (step){.name = word};
    }
    if (!pending.name)
        fail_at(shader->ctx, line->loc, "name the passes to run");
    run_step(test, shader, line->loc, &pending);
}

static void transform(context *ctx, void *data)
{
    test_case *test = data;
    ir_shader *shader = parse_section(ctx, test->file, test->input);
    test->before = print_checking_round_trip(shader, test->input->loc);
    for (const section *line = test->input + 1; line != test->outcome; line++)
        run_line(test, shader, line);
    test->after = print_checking_round_trip(shader, test->outcome->loc);
}

static void check_error(context *ctx, test_case *test)
{
    const char *wanted = test->outcome->arguments;
    context inner;
    context_init(&inner);
    const char *message = "no error";
    if (!context_run(&inner, transform, test) && inner.diagnostics.count > 0)
        message = arena_printf(&ctx->memory, "%s", inner.diagnostics.items[0].rendered);
    context_free(&inner);

    /* Only the first line: the rest quotes the source. */
    const char *found = strstr(message, wanted);
    if (*wanted == '\0' || !found || found > message + strcspn(message, "\n"))
        error_at(ctx, test->outcome->loc, "expected this error, but got:\n%s", message);
}

static void check_output(context *ctx, const test_case *test)
{
    const section *outcome = test->outcome;
    bool has_passes = test->input + 1 != outcome;
    const char *expected = arena_string(&ctx->memory, outcome->text, outcome->size);
    if (has_passes)
        expected = print(parse_section(ctx, test->file, outcome));

    size_t same = 0;
    uint32_t line = 1;
    for (; expected[same] && expected[same] == test->after[same]; same++)
        line += expected[same] == '\n';
    if (test->after[same] != '\0' || expected[same + strspn(expected + same, "\n")] != '\0')
        error_at(ctx, outcome->loc, "the output differs in its line %u:\n%s", line, test->after);
    else if (has_passes && strcmp(test->before, test->after) == 0)
        error_at(ctx, outcome->loc, "nothing changes, so write '=== unchanged'");
}

static void run_case(context *ctx, test_file *file, test_case *test, bool is_last)
{
    const section *outcome = test->outcome;
    buffer *rewritten = &file->rewritten;
    buffer_append(rewritten, test->input->start, (size_t)(outcome->text - test->input->start));
    if (file->writes && is_directive(outcome, "expect")) {
        transform(ctx, test);
        buffer_printf(rewritten, "%s%s", test->after, is_last ? "" : "\n");
        return;
    }

    buffer_append(rewritten, outcome->text, outcome->size);
    if (is_directive(outcome, "error")) {
        check_error(ctx, test);
    } else if (is_directive(outcome, "expect")) {
        transform(ctx, test);
        check_output(ctx, test);
    } else if (is_directive(outcome, "unchanged")) {
        transform(ctx, test);
        if (test->has_progressed)
            error_at(ctx, outcome->loc, "a pass reports a change, and gives:\n%s", test->after);
    } else {
        fail_at(ctx, outcome->loc, "expected 'run', 'expect', 'unchanged' or 'error'");
    }
}

static void run_file(context *ctx, void *data)
{
    test_file *file = data;
    file->rewritten.memory = &ctx->memory;
    const char *text = read_text_file(ctx, file->path);
    split_sections(ctx, file, source_add_text(ctx, file->path, text, strlen(text), 1));

    const section *part = file->sections.items;
    const section *end = part + file->sections.count;
    if (part + 1 < end && is_directive(part + 1, "case")) {
        buffer_append(&file->rewritten, part->text, part->size);
        part++;
    }
    for (; part < end; part++, file->case_count++) {
        test_case test = {.file = file, .input = part};
        if (!is_directive(part, "case"))
            fail_at(ctx, part->loc, "a further case starts with '=== case'");
        do
            part++;
        while (part < end && is_directive(part, "run"));
        if (part == end)
            fail_at(ctx, test.input->loc, "a case ends in 'expect', 'unchanged' or 'error'");
        test.outcome = part;
        run_case(ctx, file, &test, part + 1 == end);
    }

    if (file->writes) {
        FILE *stream = fopen(file->path, "wb");
        if (!stream || fputs(buffer_string(&file->rewritten), stream) < 0 || fclose(stream) != 0)
            fail_at(ctx, NO_LOC, "cannot write %s", file->path);
    }
}

int main(int argc, char **argv)
{
    bool writes = argc > 1 && strcmp(argv[1], "--write") == 0;
    char **paths = argv + 1 + writes;
    glob_t found = {0};
    if (!*paths) {
        if (glob("tests/passes/*/*.ir", 0, NULL, &found) != 0) {
            fputs("there are no pass tests here: run from the project's root\n", stderr);
            return EXIT_FAILURE;
        }
        paths = found.gl_pathv;
    }

    uint32_t cases = 0;
    uint32_t failed_files = 0;
    for (; *paths; paths++) {
        context ctx;
        context_init(&ctx);
        test_file file = {.path = *paths, .writes = writes};
        if (!context_run(&ctx, run_file, &file)) {
            failed_files++;
            fprintf(stderr, "FAILED %s\n", file.path);
            for (uint32_t i = 0; i < ctx.diagnostics.count; i++)
                fputs(ctx.diagnostics.items[i].rendered, stderr);
        }
        cases += file.case_count;
        context_free(&ctx);
    }
    globfree(&found);
    printf("%u cases run, %u files failed\n", cases, failed_files);
    return failed_files == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
