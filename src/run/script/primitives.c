/* The fixed hardware between the stages: assembly, tessellation, rasterisation and merging. */
#include "run/script/session.h"

enum {
    BATCH_QUADS = 16 /* the widest wave */
};

typedef struct pipeline {
    session *s;
    const build *compiled;
    const draw_call *call;
    raster_state raster;
    depth_test early; /* before the fragment shader, if it asks for that */
    depth_test late;

    /* Of the primitive that is being rasterised. */
    raster_quad quads[BATCH_QUADS];
    uint32_t quad_count;
    fragment_result results[BATCH_QUADS * QUAD_PIXELS];
    bool is_constant;
    const fragment_result *constant_result; /* once it is known */
} pipeline;

/* Returns the pixels that survive. */
static inline unsigned merge_quad(const pipeline *p, depth_test test,
                                  const raster_primitive *primitive, const raster_quad *quad,
                                  const fragment_result *results, size_t result_stride)
{
    unsigned survivors = 0;
    FOR_EACH_BIT(i, quad->coverage) {
        const int32_t pixel[3] = {quad->x + (int32_t)(i % 2), quad->y + (int32_t)(i / 2),
                                  (int32_t)primitive->provoking->layer};
        if (framebuffer_write(p->call->target, test, pixel, quad->pixels[i].z,
                              &results[i * result_stride]))
            survivors |= BIT(i);
    }
    return survivors;
}

static void flush_quads(pipeline *p, const raster_primitive *primitive)
{
    if (p->quad_count == 0)
        return;
    p->s->class->shade_quads(p->compiled->machine, primitive, p->quads, p->quad_count, p->results);
    for (uint32_t i = 0; i < p->quad_count; i++) {
        fragment_result *results = &p->results[i * QUAD_PIXELS];
        for (unsigned rest = p->quads[i].coverage; rest; rest &= rest - 1)
            framebuffer_round(p->call->target, &results[lowest_bit(rest)]);
        merge_quad(p, p->late, primitive, &p->quads[i], results, 1);
    }
    p->quad_count = 0;
}

static bool is_constant(void *data, const raster_primitive *primitive)
{
    pipeline *p = data;
    const machine_class *class = p->s->class;
    bool is_watched = p->s->request->viewer && p->s->request->viewer->see_quad;
    p->is_constant = !is_watched && !p->early.is_enabled && class->shades_alike &&
                     class->shades_alike(p->compiled->machine, primitive);
    return p->is_constant;
}

static void take_quad(void *data, const raster_primitive *primitive, const raster_quad *quad)
{
    pipeline *p = data;
    if (p->constant_result) {
        merge_quad(p, p->late, primitive, quad, p->constant_result, 0);
        return;
    }

    const run_viewer *viewer = p->s->request->viewer;
    if (viewer && viewer->see_quad && !p->s->observed.is_everything)
        viewer->see_quad(viewer->data, p->compiled->machine, primitive, quad);

    raster_quad *queued = &p->quads[p->quad_count];
    *queued = *quad;
    if (p->early.is_enabled) {
        static const fragment_result depth_alone = {0};
        queued->coverage = merge_quad(p, p->early, primitive, quad, &depth_alone, 0);
    }
    p->quad_count += queued->coverage != 0;
    if (p->is_constant || p->quad_count == BATCH_QUADS)
        flush_quads(p, primitive);
    if (p->is_constant)
        p->constant_result = &p->results[lowest_bit(quad->coverage)];
}

static void rasterize_primitive(pipeline *p, raster_primitive primitive)
{
    for (unsigned i = primitive.count; i < 3; i++)
        primitive.vertices[i] = primitive.vertices[i - 1];

    raster_vertex sized;
    if (primitive.count == 1 && !p->s->takes_point_size) {
        sized = *primitive.vertices[0];
        sized.has_point_size = false;
        primitive.vertices[0] = &sized;
    }
    p->constant_result = NULL;
    count_drawing(&p->s->meter, rasterize(&p->raster, &primitive));
    flush_quads(p, &primitive);
}

/* Takes a primitive from the last stage that makes vertices. */
static void finish_primitive(pipeline *p, const raster_primitive *primitive, uint32_t stream)
{
    count_drawing(&p->s->meter, 1);
    if (p->s->feedback.layout)
        record_primitive(p->s, p->compiled, primitive, stream);
    if (stream != 0 || !p->compiled->linked->stages[IR_STAGE_FRAGMENT])
        return;
    if (primitive->count < 3 || p->s->polygon_mode == POLYGON_FILL) {
        rasterize_primitive(p, *primitive);
        return;
    }
    for (unsigned i = 0; i < 3; i++) {
        raster_primitive part = *primitive;
        part.count = p->s->polygon_mode == POLYGON_LINE ? 2 : 1;
        part.vertices[0] = primitive->vertices[i];
        part.vertices[1] = primitive->vertices[(i + 1) % 3];
        rasterize_primitive(p, part);
    }
}

static void finish_assembled(pipeline *p, const raster_vertex *vertices, assembled shape,
                             uint32_t stream)
{
    drop_adjacency(&shape);
    uint32_t provoking = p->s->first_vertex_provokes ? shape.first_provoking : shape.last_provoking;
    raster_primitive primitive = {shape.count, .provoking = &vertices[provoking], .id = shape.id};
    for (unsigned i = 0; i < shape.count; i++)
        primitive.vertices[i] = &vertices[shape.vertices[i]];
    finish_primitive(p, &primitive, stream);
}

static void finish_strips(pipeline *p, const emitted_list *emitted)
{
    const ir_shader *shader = p->compiled->linked->stages[IR_STAGE_GEOMETRY];
    ir_primitive output = shader->properties[IR_PROPERTY_OUTPUT_PRIMITIVE];
    topology kind =
        output == IR_PRIMITIVE_LINE_STRIP ? TOPOLOGY_LINE_STRIP : TOPOLOGY_TRIANGLE_STRIP;
    if (output == IR_PRIMITIVE_POINTS)
        kind = TOPOLOGY_POINTS;

    raster_vertex *vertices = ARENA_ARRAY(&p->s->ctx->scratch, raster_vertex, emitted->count);
    for (uint32_t first = 0, count; first < emitted->count; first += count) {
        const emitted_vertex *strip = &emitted->items[first];
        for (count = 0; first + count < emitted->count; count++) {
            if (count > 0 && (strip[count].begins_strip || strip[count].stream != strip->stream))
                break;
            vertices[count] = strip[count].vertex;
        }
        assembled shape;
        for (uint32_t i = 0; assemble(kind, count, i, &shape); i++)
            finish_assembled(p, vertices, shape, strip->stream);
    }
}

static void take_assembled(pipeline *p, const raster_vertex *vertices, assembled shape)
{
    if (!p->compiled->linked->stages[IR_STAGE_GEOMETRY]) {
        finish_assembled(p, vertices, shape, 0);
        return;
    }

    const raster_vertex *inputs[COUNT_OF(shape.vertices)];
    for (unsigned i = 0; i < shape.count; i++)
        inputs[i] = &vertices[shape.vertices[i]];
    arena_mark mark = arena_save(&p->s->ctx->scratch);
    emitted_list emitted = {0};
    p->s->class->shade_geometry(p->compiled->machine, inputs, shape.count, shape.id, &emitted);
    finish_strips(p, &emitted);
    arena_restore(&p->s->ctx->scratch, mark);
}

static void take_patch(pipeline *p, patch input)
{
    uint32_t properties[IR_PROPERTY_COUNT];
    for (ir_property i = 0; i < IR_PROPERTY_COUNT; i++)
        properties[i] = tessellation_property(p->compiled->linked, i);

    arena *scratch = &p->s->ctx->scratch;
    arena_mark mark = arena_save(scratch);
    p->s->class->shade_patch(p->compiled->machine, &input);
    tess_mesh mesh = tessellate(scratch, properties, &input.levels);
    count_drawing(&p->s->meter, mesh.points.count);
    raster_vertex *vertices = ARENA_ARRAY(scratch, raster_vertex, mesh.points.count);
    p->s->class->shade_domain(p->compiled->machine, mesh.points.items, mesh.points.count, vertices);

    for (uint32_t i = 0; i < mesh.indices.count; i += mesh.corners) {
        const uint32_t *indices = &mesh.indices.items[i];
        assembled shape = {mesh.corners, {0}, indices[0], indices[mesh.corners - 1], input.id};
        memcpy(shape.vertices, indices, mesh.corners * sizeof *indices);
        take_assembled(p, vertices, shape);
    }
    arena_restore(scratch, mark);
}

void run_draw(session *s, const build *compiled, const draw_call *call, uint32_t patch_vertices)
{
    pipeline p = {s, compiled, call, .quad_count = 0};
    const ir_shader *fragment = compiled->linked->stages[IR_STAGE_FRAGMENT];
    if (fragment && fragment->properties[IR_PROPERTY_EARLY_FRAGMENT_TESTS])
        p.early = call->depth;
    else
        p.late = call->depth;
    p.raster = (raster_state){
        .viewport = call->viewport,
        .bounds = s->observed.bounds,
        .wanted = s->observed.is_everything ? NULL : s->observed.wanted,
        .wanted_stride = s->window.width,
        .point_size = call->point_size,
        .is_constant = is_constant,
        .take_quad = take_quad,
        .data = &p,
    };

    raster_vertex *vertices = ARENA_ARRAY(&s->ctx->scratch, raster_vertex, call->vertex_count);
    s->class->shade_vertices(compiled->machine, call, vertices);
    if (call->topology == TOPOLOGY_PATCHES) {
        for (uint32_t i = 0; i < call->vertex_count / patch_vertices; i++)
            take_patch(
                &p, (patch){vertices + i * patch_vertices, patch_vertices, i, s->default_levels});
        return;
    }
    assembled shape;
    for (uint32_t i = 0; assemble(call->topology, call->vertex_count, i, &shape); i++)
        take_assembled(&p, vertices, shape);
}
