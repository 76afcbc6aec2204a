#include "amd/trial.h"

#include "amd/world.h"
#include "support/program.h"

#include <math.h>

enum {
    CORNERS = 3,
    PRIMITIVE_ID = 5,
    NUDGES = 8,
};

/* Of a value, or of 1 if the value is less. A packed colour may be off by a step of a 16-bit float
 * besides. */
#define FLOAT_TOLERANCE 1e-4
#define PACKED_TOLERANCE 0x1p-10

typedef struct observation {
    const char *what;
    uint32_t index;
    double value;
    double tolerance;
} observation;

typedef struct run {
    const trial *trial;
    const build *built;
    uint64_t seed;
    uint64_t nudge;
    arena *memory;
    const machine_class *class;
    machine *machine;
    VEC(observation) seen;
    fragment_result fragments[QUAD_PIXELS];
} run;

static build compile(context *ctx, const pipeline_job *given, bool is_reference)
{
    pipeline_job *job = arena_copy(&ctx->memory, given, sizeof *given);
    if (is_reference)
        job->options = (target_options){.target = find_target("ir")};
    program *linked = pipeline_link(ctx, job);
    if (is_reference)
        mark_unwritten(linked, NULL);

    /* The interpreter would turn Vulkan's y over, as it does OpenGL's for this qualifier. */
    if (is_reference && linked->stages[IR_STAGE_FRAGMENT])
        linked->stages[IR_STAGE_FRAGMENT]->properties[IR_PROPERTY_ORIGIN_UPPER_LEFT] = 0;
    build built = {linked, pipeline_emit(linked, job), &job->options};

    /* As in Vulkan, every distance that is written clips, and there are no planes besides. */
    job->options.key.clip_planes = UINT8_MAX;
    return built;
}

trial trial_compile(context *ctx, const pipeline_job *job)
{
    trial made = {.reference = compile(ctx, job, true), .subject = compile(ctx, job, false)};
    made.compiled = (amd_program *)made.subject.output->details;
    made.key = made.compiled->options;
    return made;
}

static void see(run *r, const char *what, uint32_t index, double value, double tolerance)
{
    VEC_PUSH(r->memory, &r->seen, (observation){what, index, value, tolerance});
}

static void see_floats(run *r, const char *what, const float *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        see(r, what, i, values[i], FLOAT_TOLERANCE);
}

static void see_vertex(run *r, const raster_vertex *vertex)
{
    see_floats(r, "position", vertex->position, 4);
    see_floats(r, "point size", &vertex->point_size, vertex->has_point_size);
    see(r, "clip mask", 0, vertex->clip_mask, 0);
    for (unsigned rest = vertex->clip_mask; rest; rest &= rest - 1)
        see(r, "clip distance", lowest_bit(rest), vertex->clip_distances[lowest_bit(rest)],
            FLOAT_TOLERANCE);
    see(r, "distances that cull", 0, count_bits(vertex->cull_mask), 0);
    see(r, "layer", 0, vertex->layer, 0);
    see(r, "viewport", 0, vertex->viewport_index, 0);
}

static uint32_t property_of(const run *r, ir_stage stage, ir_property property)
{
    const ir_shader *shader = r->trial->reference.linked->stages[stage];
    return shader ? shader->properties[property] : 0;
}

static void run_patch(run *r, raster_vertex *vertices)
{
    patch input = {vertices, r->trial->key.patch_points, PRIMITIVE_ID, {{1, 1, 1, 1}, {1, 1}}};
    r->class->shade_patch(r->machine, &input);
    bool is_quad =
        property_of(r, IR_STAGE_TESS_EVALUATION, IR_PROPERTY_INPUT_PRIMITIVE) == IR_PRIMITIVE_QUADS;
    see_floats(r, "outer level", input.levels.outer, is_quad ? 4 : 3);
    see_floats(r, "inner level", input.levels.inner, is_quad ? 2 : 1);

    tess_point points[CORNERS] = {{{0.25F, 0.5F}}, {{0.125F, 0.25F}}, {{0.625F, 0.125F}}};
    for (unsigned i = 0; i < CORNERS && !is_quad; i++)
        points[i].coord[2] = 1 - points[i].coord[0] - points[i].coord[1];
    raster_vertex *results = ARENA_ARRAY(r->memory, raster_vertex, CORNERS);
    r->class->shade_domain(r->machine, points, CORNERS, results);
    memcpy(vertices, results, CORNERS * sizeof *results);
}

/* Leaves the last vertices that were emitted, and returns whether there are any. */
static bool run_geometry(run *r, raster_vertex *vertices)
{
    const raster_vertex *inputs[CORNERS] = {&vertices[0], &vertices[1], &vertices[2]};
    emitted_list emitted = {0};
    r->class->shade_geometry(r->machine, inputs, CORNERS, PRIMITIVE_ID, &emitted);
    for (uint32_t i = 0; i < emitted.count; i++) {
        see(r, "start of a strip at vertex", i, emitted.items[i].begins_strip, 0);
        see_vertex(r, &emitted.items[i].vertex);
    }
    for (uint32_t i = 0; i < CORNERS && emitted.count > 0; i++)
        vertices[i] = emitted.items[emitted.count - 1 - i % emitted.count].vertex;
    return emitted.count > 0;
}

/* Those that an output lacks are undefined. */
static unsigned declared_channels(const run *r, unsigned location)
{
    const symbol_list *outputs = &r->trial->reference.linked->fragment_outputs;
    for (uint32_t i = 0; i < outputs->count; i++) {
        if (outputs->items[i].location == location)
            return ir_lane_mask(ir_type_without_arrays(outputs->items[i].type)->lanes);
    }
    return 15;
}

static void see_color(run *r, const fragment_result *fragment, unsigned location)
{
    static const uint8_t channels[] = {0, 1, 3, 9, 15, 15, 15, 15, 15, 15};
    uint32_t format = r->trial->key.col_format >> 4 * location & 15;
    bool is_packed = format >= AMD_COLOR_FP16_ABGR && format != AMD_COLOR_32_ABGR;
    for (unsigned rest = fragment->color_mask & BIT(location)
                             ? channels[format] & declared_channels(r, location)
                             : 0;
         rest; rest &= rest - 1)
        see(r, "colour channel", 4 * location + lowest_bit(rest),
            fragment->colors[location].f[lowest_bit(rest)],
            FLOAT_TOLERANCE + (is_packed ? PACKED_TOLERANCE : 0));
}

static void run_quad(run *r, const raster_vertex *vertices, bool is_point)
{
    raster_quad quad = {.x = 10, .y = 22, .coverage = ir_lane_mask(QUAD_PIXELS)};
    for (unsigned i = 0; i < QUAD_PIXELS; i++) {
        float u = i % 2 ? 0.375F : 0.25F;
        float v = i / 2 ? 0.4375F : 0.3125F;
        quad.pixels[i] = (raster_pixel){{u, v, 1 - u - v}, {v, u, 1 - u - v}, 0.5F, 0.75F, {u, v}};
    }
    raster_primitive primitive = {is_point ? 1 : CORNERS, .provoking = vertices, .id = PRIMITIVE_ID,
                                  .is_front = r->seed % 2};
    for (unsigned i = 0; i < CORNERS; i++)
        primitive.vertices[i] = &vertices[is_point ? 0 : i];
    r->class->shade_quads(r->machine, &primitive, &quad, 1, r->fragments);

    for (unsigned i = 0; i < QUAD_PIXELS; i++) {
        const fragment_result *fragment = &r->fragments[i];
        see(r, "discard of pixel", i, fragment->is_discarded, 0);
        if (fragment->is_discarded)
            continue;
        see_floats(r, "depth", &fragment->depth, fragment->has_depth);
        for (unsigned location = 0; location < COLOR_TARGETS; location++)
            see_color(r, fragment, location);
    }
}

static void run_draw(run *r, const draw_call *call)
{
    ir_shader *const *stages = r->trial->reference.linked->stages;
    raster_vertex vertices[WORLD_VERTICES] = {0};
    r->class->shade_vertices(r->machine, call, vertices);
    if (stages[IR_STAGE_TESS_EVALUATION])
        run_patch(r, vertices);
    if (stages[IR_STAGE_GEOMETRY] && !run_geometry(r, vertices))
        return;
    for (unsigned i = 0; i < CORNERS; i++)
        see_vertex(r, &vertices[i]);

    const ir_shader *fragment = stages[IR_STAGE_FRAGMENT];
    if (fragment)
        run_quad(r, vertices, ir_find_builtin(fragment, IR_MODE_SYSTEM, IR_BUILTIN_POINT_COORD));
}

static void see_block(run *r, const world_block *block, byte_range element)
{
    for (uint32_t i = 0; i < block->scalars; i++) {
        scalar_place place = locate_block_scalar(ir_place_block(block->declaration), i);
        uint64_t bits = read_block_scalar(element, place);
        if (ir_kind_is_float(place.kind))
            see(r, "buffer's scalar", i, ir_decode_float(place.kind, bits), FLOAT_TOLERANCE);
        else
            see(r, "buffer's scalar", i, (double)bits, 0);
    }
}

static void see_memory(run *r, const world *inputs)
{
    for (uint32_t i = 0; i < inputs->blocks.count; i++) {
        const world_block *block = &inputs->blocks.items[i];
        for (uint32_t k = 0; block->declaration->mode == IR_MODE_BUFFER &&
                             k < count_array_leaves(block->declaration->type);
             k++)
            see_block(r, block, block->elements[k]);
    }
    for (unsigned unit = 0; unit < TEXTURE_UNITS; unit++) {
        const texture *image = inputs->images[unit];
        for (uint32_t i = 0; image && i < 4 * level_texel_count(image->levels); i++)
            see(r, "image's channel", i, image->levels[0].texels[i / 4].f[i % 4], FLOAT_TOLERANCE);
    }
}

static void execute(context *ctx, void *data)
{
    run *r = data;
    const build *built = r->built;
    r->class = find_machine(built->options->target);
    r->machine = r->class->load(ctx, built->linked, built->output, built->options, NULL);

    /* The AMD code must find an instance's attributes for itself. */
    world *inputs = world_new(&ctx->memory, r->trial->reference.linked, r->seed, r->nudge);
    draw_call call =
        world_draw(inputs, built->linked,
                   built == &r->trial->reference ? r->trial->key.instance_rate_inputs : 0);
    if (built->linked->stages[IR_STAGE_COMPUTE])
        r->class->dispatch(r->machine, &call, (uint32_t[]){2, 1, 1});
    else
        run_draw(r, &call);
    see_memory(r, inputs);
}

/* Returns the fault, or null. */
static const char *attempt(run *r)
{
    context own;
    context_init(&own);
    const char *fault = NULL;
    if (!context_run(&own, execute, r))
        fault = arena_printf(r->memory, "%s",
                             own.diagnostics.count > 0 ? own.diagnostics.items[0].message
                                                       : "out of memory");
    context_free(&own);
    return fault;
}

static bool is_close(observation wanted, double value)
{
    return fabs(value - wanted.value) <= wanted.tolerance * fmax(fabs(wanted.value), 1);
}

/* Whether the last bits of the inputs decide a result, as on the edge of a shadow: the interpreter
 * itself then strays at least half as far. `nudged` are run when they are first needed. */
static bool is_unstable(const run *wanted, run nudged[NUDGES], uint32_t index, double error)
{
    observation exact = wanted->seen.items[index];
    for (unsigned i = 0; exact.tolerance > 0 && i < NUDGES; i++) {
        if (!nudged[i].trial) {
            nudged[i] =
                (run){wanted->trial, wanted->built, wanted->seed, i + 1, .memory = wanted->memory};
            attempt(&nudged[i]);
        }
        if (nudged[i].seen.count == wanted->seen.count &&
            2 * fabs(nudged[i].seen.items[index].value - exact.value) >= error)
            return true;
    }
    return false;
}

static trial_result compare(const run *wanted, const run *got)
{
    arena *memory = wanted->memory;
    trial_result result = {0};
    run nudged[NUDGES] = {0};
    for (uint32_t i = 0; !result.difference && i < MIN(wanted->seen.count, got->seen.count); i++) {
        observation a = wanted->seen.items[i];
        observation b = got->seen.items[i];
        if (strcmp(a.what, b.what) != 0 || a.index != b.index)
            result.difference = arena_printf(memory, "there is %s %u in place of %s %u", b.what,
                                             b.index, a.what, a.index);
        else if (!isfinite(a.value))
            result.undefined++;
        else if (is_close(a, b.value))
            result.compared++;
        else if (is_unstable(wanted, nudged, i, fabs(b.value - a.value)))
            result.unstable++;
        else
            result.difference =
                arena_printf(memory, "%s %u is %.8g, not %.8g", a.what, a.index, b.value, a.value);
    }
    if (!result.difference && wanted->seen.count != got->seen.count)
        result.difference = arena_printf(memory, "there are %u results, not %u", got->seen.count,
                                         wanted->seen.count);
    return result;
}

trial_result trial_run(context *ctx, const trial *self, uint64_t seed)
{
    run got = {self, &self->subject, seed, .memory = &ctx->memory};
    const char *fault = attempt(&got);
    if (fault)
        return (trial_result){.difference = fault};

    run wanted = {self, &self->reference, seed, .memory = &ctx->memory};
    fault = attempt(&wanted);
    if (fault)
        fail_at(ctx, NO_LOC, "the interpreter fails: %s", fault);
    return compare(&wanted, &got);
}

void assert_agreement(context *ctx, const trial *self)
{
    for (uint64_t seed = 1; seed <= 2; seed++) {
        trial_result result = trial_run(ctx, self, seed);
        if (result.difference || result.undefined + result.unstable > 0)
            fail_at(ctx, NO_LOC, "%s",
                    result.difference ? result.difference : "a result is undefined or unstable");
        if (result.compared == 0)
            fail_at(ctx, NO_LOC, "the program leaves nothing to compare");
    }
}

fragment_result trial_fragment(context *ctx, const trial *self)
{
    run got = {self, &self->subject, 1, .memory = &ctx->memory};
    const char *fault = attempt(&got);
    if (fault)
        fail_at(ctx, NO_LOC, "%s", fault);
    return got.fragments[0];
}
