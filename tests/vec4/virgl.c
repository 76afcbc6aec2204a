/* Gives our TGSI to virglrenderer, which turns it into GLSL and has Mesa compile and link that.
 *
 *     virgl_accepts FILE.shader_test...
 *
 * A program is left out if shale refuses it, or if it has an opcode that virglrenderer lacks. */
#include "shale/shale.h"
#include "support/file.h"
#include "support/scripts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <virglrenderer.h>

/* From virgl's protocol. A command's first word has its code, an object type and its length. */
enum {
    CREATE_OBJECT = 1,
    LINK_SHADER = 52,
    OBJECT_SHADER = 4,
    CREATE_HEADER_WORDS = 6,

    CONTEXT = 1,
    EXIT_SKIPPED = 77,
};

static const char *const stage_labels[] = {"vert", "frag", "geom", "tesc", "tese", "comp"};

enum {
    STAGE_COUNT = COUNT_OF(stage_labels)
};

/* Most failures show only in what it prints, through a callback that takes no data. */
static char complaint[300];

static void note_complaint(const char *format, va_list arguments)
{
    size_t length = strlen(complaint);
    vsnprintf(complaint + length, sizeof complaint - length, format, arguments);
}

static bool submit(uint32_t *words, uint32_t code, uint32_t object, size_t count)
{
    words[0] = code | object << 8 | (uint32_t)(count - 1) << 16;
    return virgl_renderer_submit_cmd(words, CONTEXT, (int)count) == 0;
}

/* Its handle is its stage plus one. */
static bool create_shader(uint32_t stage, const char *text)
{
    uint32_t size = (uint32_t)strlen(text) + 1;
    size_t count = CREATE_HEADER_WORDS + (size + 3) / 4;
    uint32_t *words = calloc(count, sizeof *words);
    if (!words)
        return false;
    words[1] = stage + 1;
    words[2] = stage;
    words[3] = size;
    words[4] = size + 100; /* a bound on its tokens */
    memcpy(words + CREATE_HEADER_WORDS, text, size);
    bool is_accepted = submit(words, CREATE_OBJECT, OBJECT_SHADER, count);
    free(words);
    return is_accepted;
}

static bool accepts(const char *const texts[STAGE_COUNT])
{
    virgl_renderer_context_create(CONTEXT, 1, "x");
    complaint[0] = '\0';
    uint32_t link[1 + STAGE_COUNT] = {0};
    bool is_accepted = true;
    for (uint32_t stage = 0; stage < STAGE_COUNT && is_accepted; stage++) {
        link[1 + stage] = texts[stage] ? stage + 1 : 0;
        is_accepted = !texts[stage] || create_shader(stage, texts[stage]);
    }
    is_accepted = is_accepted && submit(link, LINK_SHADER, 0, COUNT_OF(link)) &&
                  !strstr(complaint, "error") && !strstr(complaint, "failed");
    virgl_renderer_context_destroy(CONTEXT);
    return is_accepted;
}

/* The missing ENDIF shows only once the GLSL is compiled. */
static bool can_tell_bad_from_good(void)
{
    const char *texts[STAGE_COUNT] = {
        "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nMOV OUT[0], IN[0]\nEND\n",
        "FRAG\nDCL OUT[0], COLOR\nDCL CONST[0]\nMOV OUT[0], CONST[0]\nEND\n"};
    bool accepts_good = accepts(texts);
    texts[1] = "FRAG\nDCL OUT[0], COLOR\nDCL CONST[0]\nIF CONST[0]\nMOV OUT[0], CONST[0]\nEND\n";
    return accepts_good && !accepts(texts);
}

/* Of the opcodes on doubles, it runs only some forms. */
static bool is_in_subset(const char *text)
{
    static const char *const lacking[] = {
        "I64",    "U64",   " CONT", "LDEXP", "PK2H",   "UP2H",   "IBFE",    "UBFE",    " BFI",
        " DSQRT", " DRSQ", " DRCP", " DFLR", " DCEIL", " DFRAC", " DTRUNC", " DROUND", " DSSG"};
    for (size_t i = 0; i < COUNT_OF(lacking); i++) {
        if (strstr(text, lacking[i]))
            return false;
    }
    return strlen(text) / 4 < UINT16_MAX - CREATE_HEADER_WORDS;
}

static verdict judge(shale_job *job, const char *path)
{
    size_t size = 0;
    char *source = read_whole_file(path, &size);
    if (!source)
        return VERDICT_FAIL;
    shale_set_option(job, "target", "tgsi");
    shale_add_source(job, path, source, size);
    free(source);
    if (shale_compile(job) != SHALE_OK)
        return VERDICT_SKIP;

    const char *texts[STAGE_COUNT] = {0};
    for (size_t i = 0; shale_output_at(job, i); i++) {
        const shale_output *output = shale_output_at(job, i);
        if (!is_in_subset(output->bytes))
            return VERDICT_SKIP;
        for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
            if (strcmp(output->label, stage_labels[stage]) == 0)
                texts[stage] = output->bytes;
        }
    }

    /* It compiles nothing until it has a whole program. */
    if (!texts[STAGE_COUNT - 1] && !(texts[0] && texts[1]))
        return VERDICT_SKIP;
    return accepts(texts) ? VERDICT_PASS : VERDICT_FAIL;
}

int main(int argc, char **argv)
{
    struct virgl_renderer_callbacks callbacks = {.version = 1};
    virgl_set_debug_callback(note_complaint);
    if (virgl_renderer_init(&callbacks, VIRGL_RENDERER_USE_EGL | VIRGL_RENDERER_USE_SURFACELESS,
                            &callbacks) != 0) {
        puts("skipped: virglrenderer finds no EGL");
        return EXIT_SKIPPED;
    }
    if (!can_tell_bad_from_good()) {
        printf("virglrenderer misjudges the two known programs: %s\n", complaint);
        return EXIT_FAILURE;
    }

    unsigned counts[VERDICT_COUNT] = {0};
    for (int i = 1; i < argc; i++) {
        shale_job *job = shale_create(NULL);
        verdict result = judge(job, argv[i]);
        if (result == VERDICT_FAIL)
            printf("%s: %s\n", argv[i], complaint);
        counts[result]++;
        shale_destroy(job);
    }
    printf("%u accepted, %u refused, %u left out\n", counts[VERDICT_PASS], counts[VERDICT_FAIL],
           counts[VERDICT_SKIP]);
    virgl_renderer_cleanup(&callbacks);
    return counts[VERDICT_FAIL] == 0 && counts[VERDICT_PASS] > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
