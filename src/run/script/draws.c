/* The commands that draw and dispatch. */
#include "base/number.h"
#include "run/script/session.h"

typedef struct draw {
    topology topology;
    uint32_t first;
    uint32_t count;
    uint32_t instances;
    uint32_t patch_vertices;
    bool has_feedback;
    column_list columns;
} draw;

static void add_floats(session *s, draw *d, const char *name, const float *values, uint32_t lanes,
                       uint32_t vertices)
{
    uint64_t *bits = ARENA_ARRAY(&s->ctx->scratch, uint64_t, lanes * vertices);
    for (uint32_t i = 0; i < lanes * vertices; i++)
        bits[i] = float_to_bits(values[i]);
    vertex_column column = {name, 0, 0, IR_FLOAT, lanes, bits, vertices > 1 ? lanes : 0};
    VEC_PUSH(&s->ctx->scratch, &d->columns, column);
}

static draw begin_draw(session *s)
{
    draw d = {.instances = 1, .patch_vertices = s->patch_vertices};
    add_floats(s, &d, "gl_Color", s->color, 4, 1);
    add_floats(s, &d, "gl_Normal", (float[]){0, 0, 1}, 3, 1);
    for (unsigned units = s->given_tex_coords; units; units &= units - 1) {
        const char *name = arena_printf(&s->ctx->scratch, "gl_MultiTexCoord%u", lowest_bit(units));
        add_floats(s, &d, name, s->tex_coords[lowest_bit(units)], 4, 1);
    }
    return d;
}

/* A machine is handed all uniforms and blocks for each instance and each dispatch. */
static void count_binding(session *s, const program *linked)
{
    for (uint32_t i = 0; i < linked->uniforms.count; i++)
        count_items(&s->meter, linked->uniforms.items[i].type->scalars);
    for (uint32_t i = 0; i < linked->blocks.count; i++)
        count_drawing(&s->meter, count_array_leaves(linked->blocks.items[i].declaration->type));
}

static void check_draw(const session *s, const scanner *line, const draw *d, const program *linked)
{
    bool takes_patches = linked->stages[IR_STAGE_TESS_EVALUATION] != NULL;
    if (!linked->stages[IR_STAGE_VERTEX])
        fail_at(s->ctx, line->loc, "a compute shader cannot draw");
    if (linked->stages[IR_STAGE_TESS_CONTROL] && !takes_patches)
        fail_at(s->ctx, line->loc, "a control shader cannot draw without an evaluation shader");
    if ((d->topology == TOPOLOGY_PATCHES) != takes_patches)
        fail_at(s->ctx, line->loc, "patches need tessellation, and tessellation needs patches");
    if ((uint64_t)MAX(d->count, 1) * d->instances > MAX_VERTICES)
        fail_at(s->ctx, line->loc, "a draw may have at most %u vertices", MAX_VERTICES);
}

static void finish_draw(session *s, const scanner *line, const draw *d)
{
    s->key.patch_points = d->topology == TOPOLOGY_PATCHES ? (uint8_t)d->patch_vertices : 0;
    const build *compiled = require_build(s);
    const program *linked = compiled->linked;
    check_draw(s, line, d, linked);
    count_binding(s, linked);
    count_drawing(&s->meter,
                  (uint64_t)(d->count + 1) * linked->attributes.count * d->columns.count);
    if (d->has_feedback)
        begin_feedback(s, linked);

    find_observed_pixels(s);
    draw_call call = bind_resources(s, linked);
    call.attributes = feed_attributes(s, linked, &d->columns, d->first, d->count);
    call.topology = d->topology;
    call.first_vertex = d->first;
    call.vertex_count = d->count;
    call.target = &s->target;
    call.viewport = current_viewport(s);
    call.depth = s->depth;
    call.point_size = 1;
    const run_viewer *viewer = s->request->viewer;
    if (viewer)
        viewer->before_draw(viewer->data, s->ctx, linked, &call);
    for (; call.instance < d->instances; call.instance++) {
        arena_mark mark = arena_save(&s->ctx->scratch);
        count_binding(s, linked);
        count_drawing(&s->meter, d->count + 1);
        run_draw(s, compiled, &call, d->patch_vertices);
        arena_restore(&s->ctx->scratch, mark);
    }
    s->feedback.layout = NULL;
}

static void add_corners(session *s, draw *d, const char *name, const float rect[4])
{
    float right = rect[0] + rect[2];
    float top = rect[1] + rect[3];
    const float corners[] = {rect[0], rect[1], right, rect[1], rect[0], top, right, top};
    add_floats(s, d, name, corners, 2, 4);
}

/* draw [instanced] rect [ortho] [patch | tex] [instances] x y width height [the same for `tex`] */
static void draw_rectangle(session *s, scanner *line, bool is_instanced)
{
    draw d = begin_draw(s);
    bool is_in_pixels = accept(line, "ortho");
    bool is_textured = accept(line, "tex");
    d.topology = accept(line, "patch") ? TOPOLOGY_PATCHES : TOPOLOGY_TRIANGLE_STRIP;
    d.count = d.patch_vertices = 4;
    if (is_instanced)
        d.instances = take_bounded(line, "number of instances", 0, MAX_VERTICES);

    float rect[4];
    take_floats(line, rect, 4);
    for (unsigned i = 0; is_in_pixels && i < 4; i++) {
        double side = i % 2 ? s->target.height : s->target.width;
        rect[i] = (float)(2 * (rect[i] / side) - (i < 2));
    }
    add_corners(s, &d, "gl_Vertex", rect);
    if (is_textured) {
        take_floats(line, rect, 4);
        add_corners(s, &d, "gl_MultiTexCoord0", rect);
    }
    finish_draw(s, line, &d);
}

static void draw_rect(session *s, scanner *line)
{
    draw_rectangle(s, line, false);
}

static void draw_instanced_rect(session *s, scanner *line)
{
    draw_rectangle(s, line, true);
}

static void draw_vertex_data(session *s, scanner *line, bool has_feedback)
{
    static const char *const names[TOPOLOGY_COUNT] = {
        "GL_POINTS",
        "GL_LINES",
        "GL_LINE_STRIP",
        "GL_LINE_LOOP",
        "GL_TRIANGLES",
        "GL_TRIANGLE_STRIP",
        "GL_TRIANGLE_FAN",
        "GL_POLYGON",
        "GL_QUADS",
        "GL_QUAD_STRIP",
        "GL_LINES_ADJACENCY",
        "GL_LINE_STRIP_ADJACENCY",
        "GL_TRIANGLES_ADJACENCY",
        "GL_TRIANGLE_STRIP_ADJACENCY",
        "GL_PATCHES",
    };
    draw d = begin_draw(s);
    d.has_feedback = has_feedback;
    bool is_instanced = accept(line, "instanced");
    d.topology = TAKE_CHOICE(line, names);
    uint32_t available = s->columns.count > 0 ? s->vertex_count : MAX_VERTICES;
    d.first = take_bounded(line, "first vertex", 0, available);
    d.count = take_bounded(line, "number of vertices", 0, available - d.first);
    if (is_instanced)
        d.instances = take_bounded(line, "number of instances", 0, MAX_VERTICES);
    for (uint32_t i = 0; i < s->columns.count; i++)
        VEC_PUSH(&s->ctx->scratch, &d.columns, s->columns.items[i]);
    finish_draw(s, line, &d);
}

static void draw_arrays(session *s, scanner *line)
{
    draw_vertex_data(s, line, false);
}

static void draw_with_feedback(session *s, scanner *line)
{
    draw_vertex_data(s, line, true);
}

static void compute(session *s, scanner *line)
{
    uint32_t groups[3];
    for (unsigned axis = 0; axis < 3; axis++)
        groups[axis] = take_bounded(line, "number of work groups", 0, UINT16_MAX);
    uint64_t count = (uint64_t)groups[0] * groups[1] * groups[2];
    if (count > MAX_VERTICES)
        fail_at(s->ctx, line->loc, "a dispatch may have at most %u work groups", MAX_VERTICES);

    const build *compiled = require_build(s);
    if (!compiled->linked->stages[IR_STAGE_COMPUTE])
        fail_at(s->ctx, line->loc, "the program has no compute shader");
    count_binding(s, compiled->linked);
    draw_call call = bind_resources(s, compiled->linked);
    if (count > 0)
        s->class->dispatch(compiled->machine, &call, groups);
}

const command draw_commands[] = {
    {"draw rect", draw_rect},     {"draw instanced rect", draw_instanced_rect},
    {"draw arrays", draw_arrays}, {"xfb draw arrays", draw_with_feedback},
    {"compute", compute},         {0},
};
