/* The rasteriser and the tessellator: each place is covered once. */
#include "run/raster.h"
#include "run/tessellate.h"
#include "support/unit.h"

#include <math.h>

enum {
    SIDE = 37
};

typedef struct canvas {
    uint8_t hits[SIDE][SIDE];
    raster_pixel pixels[SIDE][SIDE];
    unsigned back_faces;
    bool is_constant;
} canvas;

static bool is_constant(void *data, const raster_primitive *primitive)
{
    (void)primitive;
    return ((canvas *)data)->is_constant;
}

static void take_quad(void *data, const raster_primitive *primitive, const raster_quad *quad)
{
    canvas *c = data;
    c->back_faces += !primitive->is_front;
    for (int32_t i = 0; i < QUAD_PIXELS; i++) {
        if (quad->coverage & BIT(i)) {
            c->hits[quad->y + i / 2][quad->x + i % 2]++;
            c->pixels[quad->y + i / 2][quad->x + i % 2] = quad->pixels[i];
        }
    }
}

static void draw_triangle(canvas *c, const raster_vertex vertices[3])
{
    raster_state state = {
        .viewport = {{SIDE, SIDE, 1}, {0, 0, 0}},
        .bounds = {0, 0, SIDE, SIDE},
        .is_constant = is_constant,
        .take_quad = take_quad,
        .data = c,
    };
    rasterize(&state, &(raster_primitive){
                          3, {vertices, vertices + 1, vertices + 2}, .provoking = vertices});
}

static void draw_mesh(canvas *c, const tess_mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->indices.count; i += 3) {
        raster_vertex vertices[3];
        for (uint32_t k = 0; k < 3; k++) {
            const float *coord = mesh->points.items[mesh->indices.items[i + k]].coord;
            vertices[k] = (raster_vertex){.position = {coord[0], coord[1], 0.5F, 1}};
        }
        draw_triangle(c, vertices);
    }
}

/* A gap or an overlap in either the mesh or the fill rule shows as a count other than 1. */
static void patches_cover_each_pixel_once(context *ctx, void *unused)
{
    (void)unused;
    uint64_t seed = 1;
    for (unsigned trial = 0; trial < 120; trial++) {
        bool is_quad = trial % 2;
        uint32_t properties[IR_PROPERTY_COUNT] = {
            [IR_PROPERTY_INPUT_PRIMITIVE] = is_quad ? IR_PRIMITIVE_QUADS : IR_PRIMITIVE_TRIANGLES,
            [IR_PROPERTY_SPACING] = trial % 3,
        };
        float levels[6];
        for (unsigned i = 0; i < 6; i++) {
            seed = hash_word(seed, i);
            levels[i] = trial < 6 ? 1 : 1.5F + (float)(seed >> 60) / 2;
        }
        tess_mesh mesh = tessellate(
            &ctx->memory, properties,
            &(tess_levels){{levels[0], levels[1], levels[2], levels[3]}, {levels[4], levels[5]}});

        canvas *c = ARENA_NEW(&ctx->memory, canvas);
        c->is_constant = trial % 4 < 2;
        draw_mesh(c, &mesh);
        assert_int_equal(c->back_faces, 0);
        for (unsigned i = 0; i < SIDE * SIDE; i++) {
            unsigned diagonal = i / SIDE + i % SIDE + 1;
            if (is_quad || diagonal != SIDE)
                assert_int_equal(c->hits[i / SIDE][i % SIDE], is_quad || diagonal < SIDE);
        }
    }
}

static void counts_follow_the_levels(context *ctx, void *unused)
{
    (void)unused;
    uint32_t properties[IR_PROPERTY_COUNT] = {[IR_PROPERTY_INPUT_PRIMITIVE] =
                                                  IR_PRIMITIVE_TRIANGLES};
    tess_levels levels = {{4, 1, 6, 3}, {5, 3}};
    assert_int_equal(tessellate(&ctx->memory, properties, &levels).points.count, 11 + 9 + 3);
    properties[IR_PROPERTY_INPUT_PRIMITIVE] = IR_PRIMITIVE_QUADS;
    assert_int_equal(tessellate(&ctx->memory, properties, &levels).points.count, 14 + 4 * 2);
    properties[IR_PROPERTY_INPUT_PRIMITIVE] = IR_PRIMITIVE_ISOLINES;
    assert_int_equal(tessellate(&ctx->memory, properties, &levels).indices.count, 4 * 2);
    levels.outer[1] = NAN;
    assert_int_equal(tessellate(&ctx->memory, properties, &levels).indices.count, 0);
}

static void window_coordinates_give_the_same_weights(context *ctx, void *unused)
{
    (void)unused;
    canvas *clip = ARENA_NEW(&ctx->memory, canvas);
    canvas *window = ARENA_NEW(&ctx->memory, canvas);
    draw_triangle(clip, (raster_vertex[]){{.position = {0, 0, 0, 1}},
                                          {.position = {4, 0, 2, 4}},
                                          {.position = {0, 1, 0, 1}}});
    draw_triangle(window, (raster_vertex[]){{{0, 0, 0, 1}, .is_in_window = true},
                                            {{SIDE, 0, 0.5F, 0.25F}, .is_in_window = true},
                                            {{0, SIDE, 0, 1}, .is_in_window = true}});

    /* Half way across the screen is a fifth of the way to a vertex four times as distant. */
    const raster_pixel *middle = &clip->pixels[0][SIDE / 2];
    ASSERT_NEAR(middle->linear_weights[1], 0.5F, 1e-6F);
    ASSERT_NEAR(middle->weights[1], 0.2F, 1e-6F);
    ASSERT_NEAR(middle->z, 0.25F, 1e-6F);
    assert_memory_equal(clip->pixels, window->pixels, sizeof clip->pixels);
}

static void a_triangle_may_pass_behind_the_eye(context *ctx, void *unused)
{
    (void)unused;
    canvas *c = ARENA_NEW(&ctx->memory, canvas);
    draw_triangle(c, (raster_vertex[]){{.position = {0, 0.5F, 0, 1}},
                                       {.position = {1, 0.5F, 0, 1}},
                                       {.position = {-0.5F, 0.5F, 0, -1}}});
    assert_int_equal(c->hits[SIDE - 1][SIDE / 2], 1);
    assert_int_equal(c->hits[0][SIDE / 2], 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(patches_cover_each_pixel_once),
        CONTEXT_TEST(counts_follow_the_levels),
        CONTEXT_TEST(window_coordinates_give_the_same_weights),
        CONTEXT_TEST(a_triangle_may_pass_behind_the_eye),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
