/* Sampling, where piglit's scripts cannot set it up. */
#include "run/texture.h"

#include "support/unit.h"

/* Red is the number of each texel, counted through all the levels. */
static texture *numbered(context *ctx, ir_dimension dimension, uint32_t width, uint32_t height,
                         uint32_t depth)
{
    texture *image = texture_new(&ctx->memory, dimension, false, texel_format_named("GL_R32F"));
    unsigned number = 0;
    for (; width > 0; width /= 2, height = MAX(height / 2, 1)) {
        texture_level *level = texture_add_level(&ctx->memory, image, width, height, depth);
        for (size_t i = 0; i < level_texel_count(level); i++)
            level->texels[i] = (texel){{(float)number++}};
    }
    return image;
}

static float red(const texture *image, texture_lookup lookup)
{
    return texture_sample(image, &lookup).f[0];
}

static void wraps_choose_their_texels(context *ctx, void *unused)
{
    (void)unused;
    static const float expected[][3] = {
        [WRAP_REPEAT] = {2, 1, 1.5F}, [WRAP_EDGE] = {0, 3, 3},   [WRAP_CLAMP] = {0, 3, 6},
        [WRAP_BORDER] = {9, 9, 6},    [WRAP_MIRROR] = {1, 2, 3},
    };
    texture *image = numbered(ctx, IR_DIM_1D, 4, 1, 1);
    image->sampler.border.f[0] = 9;
    for (unsigned wrap = 0; wrap < COUNT_OF(expected); wrap++) {
        image->sampler.wrap[0] = wrap;
        image->sampler.mag = FILTER_NEAREST;
        ASSERT_NEAR(red(image, (texture_lookup){.coord = {-0.3F}}), expected[wrap][0], 0);
        ASSERT_NEAR(red(image, (texture_lookup){.coord = {1.3F}}), expected[wrap][1], 0);
        image->sampler.mag = FILTER_LINEAR;
        ASSERT_NEAR(red(image, (texture_lookup){.coord = {1}}), expected[wrap][2], 0);
    }
}

static void derivatives_choose_the_level(context *ctx, void *unused)
{
    (void)unused;
    texture *image = numbered(ctx, IR_DIM_2D, 4, 4, 1);
    image->sampler.mip = FILTER_LINEAR;
    ASSERT_NEAR(red(image, (texture_lookup){.ddy = {0.25F}}), 0, 0);
    ASSERT_NEAR(red(image, (texture_lookup){.ddx = {0, 0.5F}}), 16, 0);
    ASSERT_NEAR(red(image, (texture_lookup){.ddx = {0.5F}, .lod = 0.5F}), 18, 0);
    ASSERT_NEAR(red(image, (texture_lookup){.has_lod = true, .lod = 9}), 20, 0);
    image->sampler.base_level = 1;
    ASSERT_NEAR(red(image, (texture_lookup){.ddx = {0.5F}}), 16, 0);
}

/* Each direction leans towards +x, +y and +z on the two axes that are not its own. */
static void cube_faces_lie_as_opengl_has_them(context *ctx, void *unused)
{
    (void)unused;
    static const unsigned texels[6] = {0, 1, 3, 1, 1, 0};
    const texture *image = numbered(ctx, IR_DIM_CUBE, 2, 2, 6);
    for (unsigned face = 0; face < 6; face++) {
        texture_lookup lookup = {.coord = {0.5F, 0.5F, 0.5F}};
        lookup.coord[face / 2] = face % 2 ? -1 : 1;
        assert_int_equal((unsigned)red(image, lookup), 4 * face + texels[face]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(wraps_choose_their_texels),
        CONTEXT_TEST(derivatives_choose_the_level),
        CONTEXT_TEST(cube_faces_lie_as_opengl_has_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
