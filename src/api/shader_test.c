#include "api/shader_test.h"

#include <ctype.h>

static const char *end_of_line(const char *line, const char *end)
{
    const char *ending = line + strcspn(line, "\r\n");
    const char *next = ending + (ending[0] == '\r' && ending[1] == '\n' ? 2 : 1);
    return MIN(next, end);
}

/* The length of the name in a line like "[vertex shader]", or 0. A line of GLSL can begin with a
 * bracket too, as in "[[unroll]]" or "[0] = x;". */
static size_t header_length(const char *line, const char *line_end)
{
    if (line[0] != '[' || line[1] < 'a' || line[1] > 'z')
        return 0;
    const char *close = memchr(line, ']', (size_t)(line_end - line));
    if (!close)
        return 0;
    const char *rest = close + 1 + strspn(close + 1, " \t");
    return rest >= line_end || strchr("\r\n#", *rest) ? (size_t)(close - line - 1) : 0;
}

static inline bool ends_line(const char *at)
{
    return (at[0] == '\n') | ((at[0] == '\r') & (at[1] != '\n'));
}

/* In blocks of a fixed size, of which compilers make vector code. */
static uint32_t count_lines(const char *at, const char *end)
{
    enum {
        BLOCK_BYTES = 128
    };
    uint32_t count = 0;
    for (; end - at >= BLOCK_BYTES; at += BLOCK_BYTES) {
        uint8_t in_block = 0;
        for (int i = 0; i < BLOCK_BYTES; i++)
            in_block += ends_line(at + i);
        count += in_block;
    }
    for (; at < end; at++)
        count += ends_line(at);
    return count;
}

shader_test shader_test_split(context *ctx, const char *path, const char *bytes, size_t size)
{
    shader_test test = {.file = source_add_text(ctx, path, bytes, size, 1)};
    const char *start = test.file->bytes;
    const char *end = start + test.file->size;

    shader_test_section last = {.text = start, .first_line = 1};
    for (const char *line = strchr(start, '['); line; line = strchr(line + 1, '[')) {
        if (line > start && !ends_line(line - 1))
            continue;
        const char *next = end_of_line(line, end);
        size_t length = header_length(line, next);
        if (length == 0)
            continue;

        if (test.sections.count > 0)
            VEC_LAST(&test.sections).size = (size_t)(line - last.text);
        last = (shader_test_section){
            .name = arena_string(&ctx->memory, line + 1, length),
            .text = next,
            .size = (size_t)(end - next),
            .first_line = last.first_line + count_lines(last.text, line) + 1,
            .loc = test.file->start + (source_loc)(next - start),
        };
        VEC_PUSH(&ctx->memory, &test.sections, last);
    }
    return test;
}

const shader_test_section *shader_test_find(const shader_test *test, const char *name)
{
    for (uint32_t i = 0; i < test->sections.count; i++) {
        if (strcmp(test->sections.items[i].name, name) == 0)
            return &test->sections.items[i];
    }
    return NULL;
}

static bool take_word(const char **at, const char *word)
{
    *at += strspn(*at, " \t");
    bool is_there = strncmp(*at, word, strlen(word)) == 0;
    *at += is_there ? strlen(word) : 0;
    return is_there;
}

/* Of a line like "GLSL >= 1.2" or "GLSL ES >= 3.00". */
static void apply_version(const char *at, glsl_options *options)
{
    if (!take_word(&at, "GLSL"))
        return;
    bool is_es = take_word(&at, "ES");
    if (!take_word(&at, ">="))
        return;

    at += strspn(at, " \t");
    if (!isdigit((uint8_t)at[0]) || at[1] != '.' || !isdigit((uint8_t)at[2]))
        return;
    int hundredths = isdigit((uint8_t)at[3]) ? at[3] - '0' : 0;
    options->default_version = (uint32_t)((at[0] - '0') * 100 + (at[2] - '0') * 10 + hundredths);
    options->default_is_es = is_es;
}

static void apply_requirements(const shader_test_section *require, pipeline_job *job)
{
    const char *end = require->text + require->size;
    for (const char *line = require->text; line < end; line = end_of_line(line, end)) {
        char text[32] = {0};
        memcpy(text, line, MIN(sizeof text - 1, (size_t)(end_of_line(line, end) - line)));

        if (strstr(text, "SSO ENABLED"))
            job->is_separable = true;
        if (!job->glsl.forces_version)
            apply_version(text, &job->glsl);
    }
}

static bool holds_stage(const shader_test_section *section, ir_stage stage, language *written_in)
{
    static const struct {
        const char *suffix;
        language language;
        ir_stage stage; /* or IR_STAGE_COUNT for any */
    } kinds[] = {
        {" shader", LANGUAGE_GLSL, IR_STAGE_COUNT},
        {" shader tgsi", LANGUAGE_TGSI, IR_STAGE_COUNT},
        {" program", LANGUAGE_ARB_VERTEX, IR_STAGE_VERTEX},
        {" program", LANGUAGE_ARB_FRAGMENT, IR_STAGE_FRAGMENT},
    };

    size_t length = strlen(ir_stage_name(stage));
    if (strncmp(section->name, ir_stage_name(stage), length) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        *written_in = kinds[i].language;
        if (strcmp(section->name + length, kinds[i].suffix) == 0 &&
            (kinds[i].stage == IR_STAGE_COUNT || kinds[i].stage == stage))
            return true;
    }
    return false;
}

void shader_test_add_shaders(context *ctx, const shader_test *test, pipeline_job *job)
{
    const shader_test_section *require = shader_test_find(test, "require");
    if (require)
        apply_requirements(require, job);

    for (uint32_t i = 0; i < test->sections.count; i++) {
        const shader_test_section *section = &test->sections.items[i];
        for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
            language written_in;
            if (!holds_stage(section, stage, &written_in))
                continue;
            pipeline_input input = {
                .path = test->file->path,
                .bytes = section->text,
                .size = section->size,
                .first_line = section->first_line,
                .language = written_in,
                .stage = stage,
            };
            VEC_PUSH(&ctx->memory, &job->inputs, input);
            job->is_script = true;
        }
    }
}
