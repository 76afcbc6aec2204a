/* A damaged module gets an error or is read into valid IR. It never crashes the reader. */
#include "api/pipeline.h"
#include "support/unit.h"
#include "target/spirv/spirv.h"

static const char shader[] =
    "#version 450\n"
    "layout(binding = 0) uniform sampler2D picture;\n"
    "layout(binding = 1, r32ui) uniform uimage2D counts;\n"
    "layout(binding = 2) buffer Data { mat4 m; uint total; vec4 rest[]; };\n"
    "layout(location = 0) in vec4 v;\n"
    "layout(location = 0) out vec4 color;\n"
    "void main() {\n"
    "    vec4 kept[3] = vec4[](v, v.yzwx, m * v);\n"
    "    for (int i = 0; i < rest.length(); i++) {\n"
    "        if (rest[i].x < 0.0) continue;\n"
    "        if (rest[i].y > 4.0) discard;\n"
    "        kept[i % 3] += textureLod(picture, pow(v.xy, rest[i].zw), 1.0);\n"
    "    }\n"
    "    color = kept[atomicAdd(total, imageAtomicOr(counts, ivec2(v), 1u))];\n"
    "}\n";

typedef struct module {
    uint32_t *words;
    size_t size;
} module;

static module write_module(context *ctx)
{
    pipeline_job job = {.glsl.is_vulkan = true, .options.target = &spirv_target};
    job.options.keeps_debug_info = true;
    VEC_PUSH(&ctx->memory, &job.inputs,
             (pipeline_input){"a.frag", shader, strlen(shader), .stage = IR_STAGE_FRAGMENT});
    const buffer *binary = &pipeline_emit(pipeline_link(ctx, &job), &job)->binary;
    return (module){arena_copy(&ctx->memory, binary->bytes.items, binary->bytes.count),
                    binary->bytes.count};
}

static void read_module(context *ctx, void *data)
{
    const module *given = data;
    ir_shader *shaders[IR_STAGE_COUNT];
    spirv_read(ctx, "a.spv", given->words, given->size, IR_STAGE_COUNT, &(spirv_read_options){0},
               shaders);
}

/* The first message, or null if the module is read. */
static const char *refusal_of(context *ctx, module given)
{
    context own;
    context_init(&own);
    const char *message = NULL;
    if (!context_run(&own, read_module, &given))
        message = arena_printf(&ctx->memory, "%s", own.diagnostics.items[0].rendered);
    context_free(&own);
    return message;
}

static void names_the_word_at_fault(context *ctx, void *unused)
{
    (void)unused;
    module sound = write_module(ctx);
    assert_null(refusal_of(ctx, sound));
    assert_non_null(strstr(refusal_of(ctx, (module){sound.words, 22}), "cut short"));

    sound.words[5] &= 0xffff;
    assert_string_equal(
        refusal_of(ctx, sound),
        "a.spv: error: malformed SPIR-V: an instruction has a length of 0 (at word 5)\n");
}

static void reads_either_byte_order(context *ctx, void *unused)
{
    (void)unused;
    module swapped = write_module(ctx);
    for (size_t i = 0; i < swapped.size / 4; i++)
        swapped.words[i] = __builtin_bswap32(swapped.words[i]);
    assert_null(refusal_of(ctx, swapped));
}

static void refuses_every_truncation(context *ctx, void *unused)
{
    (void)unused;
    module sound = write_module(ctx);
    for (size_t size = 0; size < sound.size; size += 4)
        assert_non_null(refusal_of(ctx, (module){sound.words, size}));
}

static void survives_changed_words(context *ctx, void *unused)
{
    (void)unused;
    module changed = write_module(ctx);
    uint32_t bound = changed.words[3];
    unsigned refusals = 0;
    for (uint64_t trial = 0; trial < 3000; trial++) {
        uint64_t random = hash_word(hash_word(1, trial), trial) >> 16;
        uint32_t *word = &changed.words[4 + random % (changed.size / 4 - 4)];
        uint32_t sound = *word;
        *word = (sound & 0xffff0000) | (uint32_t)((random >> 24) % (sound > 0xffff ? 370 : bound));
        refusals += refusal_of(ctx, changed) != NULL;
        *word = sound;
    }
    assert_in_range(refusals, 1000, 2999);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(names_the_word_at_fault),
        CONTEXT_TEST(reads_either_byte_order),
        CONTEXT_TEST(refuses_every_truncation),
        CONTEXT_TEST(survives_changed_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
