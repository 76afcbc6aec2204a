/* Where the SPIR-V target puts what an OpenGL program leaves open. */
#include "api/shader_test.h"
#include "support/file.h"
#include "support/unit.h"

/* A path has keys, and the names of records in lists, with a slash after each. */
static const fact *find(const fact *parent, const char *path)
{
    size_t length = strcspn(path, "/");
    for (uint32_t i = 0; length > 0 && i < parent->children.count; i++) {
        const fact *child = parent->children.items[i];
        const char *name = child->key ? child->key : child->children.items[0]->string;
        if (strlen(name) == length && strncmp(name, path, length) == 0)
            return find(child, path + length + 1);
    }
    assert_int_equal(length, 0);
    return parent;
}

static const fact *reflect_stages(context *ctx)
{
    const char *path = "tests/spirv/shaders/opengl.shader_test";
    const char *text = read_text_file(ctx, path);
    shader_test test = shader_test_split(ctx, path, text, strlen(text));
    pipeline_job job = {.options = {.target = find_target("spirv"), .wants_reflection = true}};
    shader_test_add_shaders(ctx, &test, &job);
    return find(pipeline_emit(pipeline_link(ctx, &job), &job)->reflection, "stages/");
}

static void assigns_locations(context *ctx, void *unused)
{
    (void)unused;
    const fact *stages = reflect_stages(ctx);
    assert_int_equal(find(stages, "vertex/inputs/gl_Vertex/location/")->integer, 0);
    assert_int_equal(find(stages, "vertex/inputs/wide/location/")->integer, 1);
    assert_int_equal(find(stages, "vertex/inputs/tint/location/")->integer, 3);
    assert_int_equal(find(stages, "vertex/outputs/Parts/members/a/location/")->integer, 4);
    assert_int_equal(find(stages, "geometry/inputs/Parts/members/c/location/")->integer, 8);
    assert_int_equal(find(stages, "geometry/outputs/gl_FrontColor/location/")->integer, 1);
    assert_int_equal(find(stages, "fragment/inputs/gl_Color/location/")->integer, 1);
}

static void gives_each_resource_its_own_binding(context *ctx, void *unused)
{
    (void)unused;
    static const char *const paths[] = {
        "uniforms/screen/",          "uniforms/depths/",
        "uniforms/layers.pictures/", "storage_blocks/gl_Counters0/",
        "uniform_blocks/Colors/",    "uniform_blocks/gl_DefaultUniformBlock/",
    };
    const fact *fragment = find(reflect_stages(ctx), "fragment/");
    uint32_t bindings = 0;
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        bindings |= BIT(find(find(fragment, paths[i]), "binding/")->integer);
    assert_int_equal(bindings, low_bits(COUNT_OF(paths)));
    assert_string_equal(find(fragment, "uniforms/layers.pictures/type/")->string, "sampler2D[6]");
}

static void stages_share_the_default_block(context *ctx, void *unused)
{
    (void)unused;
    const fact *stages = reflect_stages(ctx);
    const fact *vertex = find(stages, "vertex/uniform_blocks/gl_DefaultUniformBlock/");
    const fact *fragment = find(stages, "fragment/uniform_blocks/gl_DefaultUniformBlock/");
    assert_int_equal(find(vertex, "binding/")->integer, find(fragment, "binding/")->integer);
    assert_int_equal(find(vertex, "size/")->integer, find(fragment, "size/")->integer);
    assert_int_equal(find(fragment, "members/is_flipped/offset/")->integer, 64);
    assert_true(find(fragment, "members/transform/default/")->children.items[5]->real == 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(assigns_locations),
        CONTEXT_TEST(gives_each_resource_its_own_binding),
        CONTEXT_TEST(stages_share_the_default_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
