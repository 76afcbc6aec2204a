#include "random/rig.h"

#include "api/shader_test.h"
#include "base/names.h"
#include "base/number.h"
#include "pass/interface/state.h"
#include "random/dice.h"

enum {
    WINDOW_SIZE = 64,
    TEXTURE_SIZE = 4,
};

typedef struct feeder {
    arena *memory;
    dice values;
    dice jitter;
    bool has_jitter;
} feeder;

rig rig_load(context *ctx, const char *script, rig_setup setup)
{
    pipeline_job *job = ARENA_NEW(&ctx->memory, pipeline_job);
    job->options =
        (target_options){.target = find_target(setup.target), .optimizes = setup.optimizes};
    shader_test test = shader_test_split(ctx, "script", script, strlen(script));
    shader_test_add_shaders(ctx, &test, job);

    program *linked = pipeline_link(ctx, job);
    if (setup.adjust)
        setup.adjust(linked, setup.data);
    const target_output *output = pipeline_emit(linked, job);
    const machine_class *class = find_machine(job->options.target);
    return (rig){linked, class, class->load(ctx, linked, output, &job->options, NULL)};
}

static feeder feeder_for(arena *memory, rig_inputs inputs, const char *name)
{
    uint64_t seed = hash_word(inputs.seed, name_hash(name, strlen(name)));
    return (feeder){memory, seed_dice(seed), seed_dice(seed + inputs.jitter), inputs.jitter != 0};
}

static float jitter(feeder *f, double value)
{
    return (float)(f->has_jitter ? value * (1 + (roll_fraction(&f->jitter) - 0.5) * 0x1p-9)
                                 : value);
}

/* Floats are positive and below 1, and matrices are near the identity, as real shaders expect. */
static uint64_t *random_scalars(feeder *f, const ir_type *type)
{
    const ir_type *element = ir_type_without_arrays(type);
    uint64_t *scalars = ARENA_ARRAY(f->memory, uint64_t, type->scalars);
    for (uint32_t i = 0; i < type->scalars; i++) {
        double value = 0.125 + 0.875 * roll_fraction(&f->values);
        uint32_t within = i % element->scalars;
        if (ir_type_is_matrix(element) && within / element->lanes != within % element->lanes)
            value /= 8;
        scalars[i] = element->base == IR_FLOAT ? float_to_bits(jitter(f, value))
                                               : roll(&f->values, element->base == IR_BOOL ? 2 : 3);
    }
    return scalars;
}

/* Small, filtered and repeated, so that a small error in a coordinate is one in the colour. */
static const texture *random_texture(feeder *f, ir_shape shape)
{
    ir_dimension dimension = sampled_dimension(shape);
    const texel_format *format = shape.is_shadow ? &texel_depth32 : &texel_rgba8;
    texture *image = texture_new(f->memory, dimension, false, format);
    image->sampler.min = image->sampler.mag = FILTER_LINEAR;
    for (unsigned axis = 0; axis < 3 && dimension != IR_DIM_CUBE && dimension != IR_DIM_RECT;
         axis++)
        image->sampler.wrap[axis] = WRAP_REPEAT;

    uint32_t depth = dimension == IR_DIM_CUBE ? CUBE_FACES
                     : dimension == IR_DIM_3D ? TEXTURE_SIZE
                                              : 1;
    texture_level *level = texture_add_level(f->memory, image, TEXTURE_SIZE,
                                             dimension == IR_DIM_1D ? 1 : TEXTURE_SIZE, depth);
    for (size_t i = 0; i < level_texel_count(level); i++) {
        for (unsigned lane = 0; lane < 4; lane++)
            level->texels[i].f[lane] = jitter(f, (32 + roll(&f->values, 224)) / 255.0);
    }
    return image;
}

static const uint64_t *uniform_value(feeder *f, const program_symbol *symbol,
                                     const texture **textures)
{
    const ir_type *element = ir_type_without_arrays(symbol->type);
    uint64_t *scalars = random_scalars(f, symbol->type);
    for (uint32_t i = 0; ir_type_is_opaque(element) && i < symbol->type->scalars; i++) {
        scalars[i] = (symbol->sampler_number + i) % TEXTURE_UNITS;
        textures[scalars[i]] = random_texture(f, element->shape);
    }
    if (strcmp(symbol->name, STATE_WINDOW_HEIGHT) == 0)
        scalars[0] = float_to_bits(WINDOW_SIZE);
    for (uint32_t i = 0;
         strcmp(symbol->name, STATE_TEXTURE_SIZES) == 0 && i < symbol->type->scalars; i++)
        scalars[i] = float_to_bits(TEXTURE_SIZE);
    return scalars;
}

static draw_call random_draw(arena *memory, const program *linked, rig_inputs inputs)
{
    const uint64_t **uniforms = ARENA_ARRAY(memory, const uint64_t *, linked->uniforms.count);
    const texture **textures = ARENA_ARRAY(memory, const texture *, TEXTURE_UNITS);
    for (uint32_t i = 0; i < linked->uniforms.count; i++) {
        feeder f = feeder_for(memory, inputs, linked->uniforms.items[i].name);
        uniforms[i] = uniform_value(&f, &linked->uniforms.items[i], textures);
    }

    attribute_feed *attributes = ARENA_ARRAY(memory, attribute_feed, linked->attributes.count);
    for (uint32_t i = 0; i < linked->attributes.count; i++) {
        const program_symbol *symbol = &linked->attributes.items[i];
        feeder f = feeder_for(memory, inputs, symbol->name);
        const ir_type *all_vertices = ir_array_type(memory, symbol->type, RIG_VERTICES);
        attributes[i] = (attribute_feed){random_scalars(&f, all_vertices), symbol->type->scalars};
    }

    framebuffer *window = ARENA_NEW(memory, framebuffer);
    window->width = window->height = WINDOW_SIZE;
    window->colors[0] = texture_new(memory, IR_DIM_2D, false, &texel_rgba8);
    const float half = WINDOW_SIZE / 2.0F;
    return (draw_call){
        .uniforms = uniforms,
        .attributes = attributes,
        .textures = textures,
        .topology = TOPOLOGY_TRIANGLES,
        .vertex_count = RIG_VERTICES,
        .target = window,
        .viewport = {{half, half, 0.5F}, {half, half, 0.5F}},
        .point_size = 1,
    };
}

static raster_quad inner_quad(void)
{
    raster_quad quad = {.x = 10, .y = 22, .coverage = ir_lane_mask(QUAD_PIXELS)};
    for (unsigned i = 0; i < QUAD_PIXELS; i++) {
        float u = i % 2 ? 0.375F : 0.25F;
        float v = i / 2 ? 0.375F : 0.25F;
        quad.pixels[i] = (raster_pixel){{u, v, 1 - u - v}, {u, v, 1 - u - v}, 0.5F, 1, {u, v}};
    }
    return quad;
}

static void take_position(const raster_vertex *vertex, const viewport *view, float position[4])
{
    memcpy(position, vertex->position, sizeof vertex->position);
    if (vertex->is_in_window)
        return;
    position[3] = 1 / position[3];
    for (unsigned axis = 0; axis < 3; axis++)
        position[axis] = position[axis] * position[3] * view->scale[axis] + view->offset[axis];
}

rig_results rig_run(const rig *loaded, rig_inputs inputs)
{
    arena *scratch = &loaded->linked->ctx->scratch;
    arena_mark mark = arena_save(scratch);
    draw_call call = random_draw(scratch, loaded->linked, inputs);
    raster_vertex vertices[RIG_VERTICES] = {0};
    loaded->class->shade_vertices(loaded->machine, &call, vertices);

    rig_results results = {0};
    for (unsigned i = 0; i < RIG_VERTICES; i++)
        take_position(&vertices[i], &call.viewport, results.positions[i]);
    raster_primitive triangle = {
        RIG_VERTICES, {&vertices[0], &vertices[1], &vertices[2]}, &vertices[2], 0, inputs.seed % 2};
    raster_quad quad = inner_quad();
    loaded->class->shade_quads(loaded->machine, &triangle, &quad, 1, results.fragments);
    arena_restore(scratch, mark);
    return results;
}
