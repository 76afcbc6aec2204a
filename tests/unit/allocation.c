/* Fails each allocation in turn, for each language and each target that is not LLVM's. */
#include "shale/shale.h"
#include "support/unit.h"

#include <stdlib.h>

/* The library allocates in chunks of some 60 KiB. A macro of these lengths, which it copies first,
 * moves the place in its work at which each chunk runs out. */
enum {
    PADDING_STEP = 6000,
    PADDING_STEPS = 10,
};

static const char glsl[] =
    "#define TWICE(x) ((x) + (x))\n"
    "struct Light { vec3 way; float gain; };\n"
    "uniform Light lights[3];\n"
    "uniform sampler2D picture;\n"
    "varying vec2 uv;\n"
    "float shade(Light light, vec3 normal) {\n"
    "    if (light.gain < 0.0) return 0.0;\n"
    "    return pow(max(dot(light.way, normal), 0.0), TWICE(light.gain));\n"
    "}\n"
    "void main() {\n"
    "    vec3 normal = normalize(texture2D(picture, uv).xyz);\n"
    "    gl_FragColor = vec4(0);\n"
    "    for (int i = 0; i < 3; i++) gl_FragColor += shade(lights[i], normal);\n"
    "}\n";

typedef struct source {
    const char *path;
    const void *bytes;
    size_t size;
} source;

typedef struct failing_heap {
    unsigned successes_left;
    size_t live_bytes;
} failing_heap;

static void *allocate_or_fail(void *user, size_t size)
{
    failing_heap *heap = user;
    if (heap->successes_left-- == 0)
        return NULL;
    heap->live_bytes += size;
    return malloc(size);
}

static void release_counted(void *user, void *block, size_t size)
{
    failing_heap *heap = user;
    heap->live_bytes -= size;
    free(block);
}

/* Without a target, it lists a binary. */
static shale_status work(shale_job *job, source input, const char *target)
{
    if (!target)
        return shale_disassemble(job, input.path, input.bytes, input.size);
    shale_set_option(job, "target", target);
    shale_set_option(job, "listing", NULL);
    shale_set_option(job, "reflection", NULL);
    shale_add_source(job, input.path, input.bytes, input.size);
    return shale_compile(job);
}

static void fail_each_allocation(source input, const char *target, const char *padding)
{
    shale_status status = SHALE_OUT_OF_MEMORY;
    unsigned successes = 0;
    for (; status == SHALE_OUT_OF_MEMORY; successes++) {
        failing_heap heap = {.successes_left = successes};
        shale_job *job = shale_create(&(shale_allocator){allocate_or_fail, release_counted, &heap});
        shale_set_option(job, "define", padding);
        status = work(job, input, target);

        bool has_failed = heap.successes_left > successes; /* the count has wrapped */
        assert_int_equal(status, has_failed ? SHALE_OUT_OF_MEMORY : SHALE_OK);
        assert_true(has_failed == (shale_output_at(job, 0) == NULL));
        assert_true(!has_failed || shale_diagnostic_at(job, 0) != NULL);
        shale_destroy(job);
        assert_int_equal(heap.live_bytes, 0);
    }
    assert_true(successes > 2);
}

static void fail_with_each_padding(source input, const char *target)
{
    char padding[PADDING_STEP * PADDING_STEPS];
    for (size_t length = 1; length < sizeof padding; length += PADDING_STEP) {
        memset(padding, 'P', length);
        padding[length] = '\0';
        fail_each_allocation(input, target, padding);
    }
}

static void each_target_survives(void **state)
{
    (void)state;
    static const char *const targets[] = {"mali-400", "spirv", "tgsi", "arb", "vec4", "ir"};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        fail_with_each_padding((source){"a.frag", glsl, strlen(glsl)}, targets[i]);
}

/* What one target writes is the input of another, or of the disassembler. */
static void each_reader_survives(void **state)
{
    (void)state;
    static const struct {
        const char *writer;
        const char *path;
        const char *target;
    } cases[] = {
        {"spirv", "a.spv", "spirv"}, {"tgsi", "a.tgsi", "mali-400"}, {"arb", "a.fp", "mali-400"},
        {"ir", "a.ir", "mali-400"},  {"spirv", "a.spv", NULL},       {"mali-400", "a.mbs", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shale_job *job = shale_create(NULL);
        assert_int_equal(work(job, (source){"a.frag", glsl, strlen(glsl)}, cases[i].writer),
                         SHALE_OK);
        const shale_output *made = shale_output_at(job, 0);
        fail_with_each_padding((source){cases[i].path, made->bytes, made->size}, cases[i].target);
        shale_destroy(job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_target_survives),
        cmocka_unit_test(each_reader_survives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
