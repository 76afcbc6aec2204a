/* The commands that set fixed-function state. */
#include "run/script/session.h"

static void set_capability(session *s, scanner *line, bool is_enabled)
{
    static const char *const planes[] = {
        "GL_CLIP_PLANE0", "GL_CLIP_PLANE1", "GL_CLIP_PLANE2", "GL_CLIP_PLANE3",
        "GL_CLIP_PLANE4", "GL_CLIP_PLANE5", "GL_CLIP_PLANE6", "GL_CLIP_PLANE7",
    };
    const char *name = take_word(line);
    for (unsigned i = 0; i < COUNT_OF(planes); i++) {
        if (strcmp(name, planes[i]) == 0) {
            s->key.clip_planes =
                (uint8_t)((s->key.clip_planes & ~BIT(i)) | (unsigned)is_enabled << i);
            return;
        }
    }

    if (strcmp(name, "GL_DEPTH_TEST") == 0)
        s->depth.is_enabled = is_enabled;
    else if (strcmp(name, "GL_VERTEX_PROGRAM_TWO_SIDE") == 0)
        s->key.is_two_sided = is_enabled;
    else if (strcmp(name, "GL_PROGRAM_POINT_SIZE") == 0)
        s->takes_point_size = is_enabled;
    else
        fail_at(s->ctx, line->loc, "unknown capability '%s'", name);
}

static void enable(session *s, scanner *line)
{
    set_capability(s, line, true);
}

static void disable(session *s, scanner *line)
{
    set_capability(s, line, false);
}

static void set_clear_color(session *s, scanner *line)
{
    take_floats(line, s->clear_color, 4);
    s->clears_color = true;
}

static void set_clear_depth(session *s, scanner *line)
{
    s->clear_depth = take_float(line);
    s->clears_depth = true;
}

/* Clears the buffers that have been given a value. */
static void clear(session *s, scanner *line)
{
    if (!at_end(line))
        fail_at(s->ctx, line->loc, "unknown command 'clear %s'", line->next);
    for (unsigned i = 0; i < COLOR_TARGETS && s->target.colors[i]; i++)
        count_items(&s->meter, level_texel_count(&s->target.colors[i]->levels[0]));
    if (s->clears_color)
        framebuffer_clear_color(&s->target, s->clear_color);
    if (s->clears_depth)
        framebuffer_clear_depth(&s->target, s->clear_depth);
    if (s->capture && draws_to_window(s))
        s->class->capture_clear(s->capture, s->clears_color ? s->clear_color : NULL,
                                s->clears_depth ? &s->clear_depth : NULL);
}

static void set_clip_plane(session *s, scanner *line)
{
    take_floats(line, s->clip_planes[take_bounded(line, "plane", 0, KEY_CLIP_PLANES - 1)], 4);
}

static void set_color(session *s, scanner *line)
{
    take_floats(line, s->color, 4);
}

static void set_tex_coord(session *s, scanner *line)
{
    uint32_t unit = take_bounded(line, "unit", 0, COUNT_OF(s->tex_coords) - 1);
    take_floats(line, s->tex_coords[unit], 4);
    s->given_tex_coords |= BIT(unit);
}

/* Left, right, bottom and top; without them, the window's pixels. */
static void set_ortho(session *s, scanner *line)
{
    float box[4] = {0, (float)s->target.width, 0, (float)s->target.height};
    if (!at_end(line))
        take_floats(line, box, 4);

    memset(s->projection, 0, sizeof s->projection);
    for (unsigned axis = 0; axis < 2; axis++) {
        float low = box[2 * axis];
        float high = box[2 * axis + 1];
        s->projection[5 * axis] = 2 / (high - low);
        s->projection[12 + axis] = -(high + low) / (high - low);
    }
    s->projection[10] = -1;
    s->projection[15] = 1;
}

static void set_frustum(session *s, scanner *line)
{
    float box[6];
    take_floats(line, box, 6);
    float near = box[4];
    float far = box[5];

    memset(s->projection, 0, sizeof s->projection);
    for (unsigned axis = 0; axis < 2; axis++) {
        float low = box[2 * axis];
        float high = box[2 * axis + 1];
        s->projection[5 * axis] = 2 * near / (high - low);
        s->projection[8 + axis] = (high + low) / (high - low);
    }
    s->projection[10] = -(far + near) / (far - near);
    s->projection[11] = -1;
    s->projection[14] = -2 * far * near / (far - near);
}

static void set_shade_model(session *s, scanner *line)
{
    static const char *const models[] = {"smooth", "flat"};
    s->key.is_flat_shaded = TAKE_CHOICE(line, models);
}

static void set_provoking_vertex(session *s, scanner *line)
{
    static const char *const conventions[] = {"last", "first"};
    s->first_vertex_provokes = TAKE_CHOICE(line, conventions);
}

static void set_polygon_mode(session *s, scanner *line)
{
    static const char *const modes[] = {"GL_FILL", "GL_LINE", "GL_POINT"};
    expect(line, "GL_FRONT_AND_BACK");
    s->polygon_mode = TAKE_CHOICE(line, modes);
}

static void set_patch_parameter(session *s, scanner *line)
{
    if (accept(line, "default level outer")) {
        take_floats(line, s->default_levels.outer, 4);
    } else if (accept(line, "default level inner")) {
        take_floats(line, s->default_levels.inner, 2);
    } else {
        expect(line, "vertices");
        s->patch_vertices = take_bounded(line, "patch size", 1, 32);
    }
}

/* Hints choose nothing here, commands already take effect in order, and the stages of separate
 * programs share their uniforms. */
static void do_nothing(session *s, scanner *line)
{
    (void)s;
    (void)line;
}

const command state_commands[] = {
    {"clear color", set_clear_color},
    {"clear depth", set_clear_depth},
    {"clear", clear},
    {"enable", enable},
    {"disable", disable},
    {"clip plane", set_clip_plane},
    {"color", set_color},
    {"texcoord", set_tex_coord},
    {"ortho", set_ortho},
    {"frustum", set_frustum},
    {"shade model", set_shade_model},
    {"provoking vertex", set_provoking_vertex},
    {"polygon mode", set_polygon_mode},
    {"patch parameter", set_patch_parameter},
    {"hint", do_nothing},
    {"memory barrier", do_nothing},
    {"active shader program", do_nothing},
    {0},
};
