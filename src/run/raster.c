/* Nothing is clipped geometrically. A triangle is three linear functions of the pixel, taken from
 * homogeneous coordinates, so it may cross the plane of the eye; the near and far planes and the
 * clip distances are tested at each pixel. */
#include "run/raster.h"

#include "run/texel.h"

#include <math.h>

#define SUBPIXELS 256.0
#define LARGEST_SNAPPED 65536.0 /* up to here, edge functions are exact in doubles */

typedef struct setup {
    const raster_state *state;
    const raster_primitive *primitive;
    double window[3][4]; /* homogeneous: window x, y and z times w, then w */
    double snapped[3][2];
    bool is_snapped; /* all vertices are in front of the eye, and near the window */

    double edges[3][3]; /* edges[i] . (x, y, 1) is zero opposite vertex i, and positive inside */
    double to_weight[3];
    double size; /* of a point */
    unsigned clip_mask;
    bool is_level; /* all of it has one depth, and nothing clips it */
    float level_z;
    bool has_started;
    bool is_constant;
    uint32_t quads_seen;
} setup;

pixel_rect rect_intersection(pixel_rect a, pixel_rect b)
{
    int32_t x = MAX(a.x, b.x);
    int32_t y = MAX(a.y, b.y);
    int64_t right = MIN((int64_t)a.x + a.width, (int64_t)b.x + b.width);
    int64_t top = MIN((int64_t)a.y + a.height, (int64_t)b.y + b.height);
    return (pixel_rect){x, y, (int32_t)MAX(right - x, 0), (int32_t)MAX(top - y, 0)};
}

static bool place_vertices(setup *shape)
{
    const viewport *view = &shape->state->viewport;
    shape->is_snapped = true;
    for (unsigned i = 0; i < 3; i++) {
        const raster_vertex *vertex = shape->primitive->vertices[i];
        double *window = shape->window[i];
        double w = vertex->is_in_window ? 1.0 / vertex->position[3] : vertex->position[3];
        for (unsigned axis = 0; axis < 3; axis++) {
            double value = vertex->position[axis];
            window[axis] = vertex->is_in_window
                               ? value * w
                               : value * view->scale[axis] + w * view->offset[axis];
            if (!isfinite(window[axis]))
                return false;
        }
        window[3] = w;

        for (unsigned axis = 0; axis < 2; axis++) {
            shape->snapped[i][axis] = rint(window[axis] / w * SUBPIXELS) / SUBPIXELS;
            shape->is_snapped &= w > 0 && fabs(shape->snapped[i][axis]) < LARGEST_SNAPPED;
        }
    }
    return true;
}

/* Returns false if the triangle has no area. */
static bool set_up_triangle(setup *shape, raster_primitive *primitive)
{
    double corners[3][3];
    for (unsigned i = 0; i < 3; i++) {
        const double *place = shape->is_snapped ? shape->snapped[i] : shape->window[i];
        corners[i][0] = place[0];
        corners[i][1] = place[1];
        corners[i][2] = shape->is_snapped ? 1 : shape->window[i][3];
        shape->to_weight[i] = shape->is_snapped ? 1 / shape->window[i][3] : 1;
    }

    double area = 0;
    for (unsigned i = 0; i < 3; i++) {
        const double *from = corners[(i + 1) % 3];
        const double *to = corners[(i + 2) % 3];
        shape->edges[i][0] = from[1] * to[2] - from[2] * to[1];
        shape->edges[i][1] = from[2] * to[0] - from[0] * to[2];
        shape->edges[i][2] = from[0] * to[1] - from[1] * to[0];
        area += shape->edges[i][2] * corners[i][2];
    }
    for (unsigned i = 0; i < 9 && area < 0; i++)
        shape->edges[i / 3][i % 3] *= -1;
    primitive->is_front = (area < 0) == shape->state->front_is_clockwise;
    return area != 0;
}

/* Each of these three says whether a centre is covered, and gives weights in any scale. */

static bool weigh_in_triangle(const setup *shape, double x, double y, double weights[3])
{
    bool is_inside = true;
    for (unsigned i = 0; i < 3; i++) {
        const double *edge = shape->edges[i];
        double distance = edge[0] * x + edge[1] * y + edge[2];
        is_inside &= distance > 0 || (distance == 0 && (edge[0] != 0 ? edge[0] : edge[1]) > 0);
        weights[i] = distance * shape->to_weight[i];
    }
    return is_inside;
}

/* A line covers one pixel in each column, or in each row if it is steep, and not its last. */
static bool weigh_on_line(const setup *shape, double x, double y, double weights[3])
{
    const double *from = shape->snapped[0];
    const double *to = shape->snapped[1];
    const double centre[2] = {x, y};
    unsigned major = fabs(to[1] - from[1]) > fabs(to[0] - from[0]);
    unsigned minor = 1 - major;
    double along = (centre[major] - from[major]) / (to[major] - from[major]);
    double aside = centre[minor] - (from[minor] + along * (to[minor] - from[minor]));

    weights[0] = (1 - along) / shape->window[0][3];
    weights[1] = along / shape->window[1][3];
    weights[2] = 0;
    return along >= 0 && along < 1 && aside >= -0.5 && aside < 0.5;
}

static bool weigh_in_point(const setup *shape, double x, double y, double weights[3])
{
    double half = shape->size / 2;
    double across = x - shape->snapped[0][0];
    double down = y - shape->snapped[0][1];
    weights[0] = 1;
    weights[1] = weights[2] = 0;
    return across >= -half && across < half && down >= -half && down < half;
}

static bool weigh(const setup *shape, double x, double y, double weights[3])
{
    if (shape->primitive->count == 3)
        return weigh_in_triangle(shape, x, y, weights);
    return shape->primitive->count == 2 ? weigh_on_line(shape, x, y, weights)
                                        : weigh_in_point(shape, x, y, weights);
}

static double weighted(const setup *shape, const double weights[3], unsigned axis)
{
    return weights[0] * shape->window[0][axis] + weights[1] * shape->window[1][axis] +
           weights[2] * shape->window[2][axis];
}

static bool is_clipped(const setup *shape, const double weights[3], float z)
{
    for (unsigned planes = shape->clip_mask; planes; planes &= planes - 1) {
        double distance = 0;
        for (unsigned i = 0; i < 3; i++)
            distance +=
                weights[i] * shape->primitive->vertices[i]->clip_distances[lowest_bit(planes)];
        if (!(distance >= 0))
            return true;
    }
    return !(z >= 0 && z <= 1);
}

static void describe_pixel(const setup *shape, double x, double y, const double weights[3],
                           raster_pixel *pixel)
{
    double per_sum = 1 / (weights[0] + weights[1] + weights[2]);
    double per_w = 1 / weighted(shape, weights, 3);
    for (unsigned i = 0; i < 3; i++) {
        pixel->weights[i] = (float)(weights[i] * per_sum);
        pixel->linear_weights[i] = (float)(weights[i] * shape->window[i][3] * per_w);
    }
    pixel->inverse_w = (float)(per_w / per_sum);
    bool is_point = shape->primitive->count == 1;
    pixel->point_coord[0] = is_point ? (float)((x - shape->snapped[0][0]) / shape->size + 0.5) : 0;
    pixel->point_coord[1] = is_point ? (float)((y - shape->snapped[0][1]) / shape->size + 0.5) : 0;
}

static unsigned wanted_pixels(const raster_state *state, pixel_rect box, int32_t x, int32_t y)
{
    unsigned columns = (x >= box.x ? 5U : 0) | (x + 1 < box.x + box.width ? 10U : 0);
    unsigned rows = (y >= box.y ? 3U : 0) | (y + 1 < box.y + box.height ? 12U : 0);
    unsigned wanted = columns & rows;
    if (!state->wanted)
        return wanted;

    const uint8_t *first = state->wanted + (size_t)y * state->wanted_stride + x;
    for (unsigned i = 0; i < QUAD_PIXELS; i++) {
        if (wanted & BIT(i) && !first[i % 2 + i / 2 * state->wanted_stride])
            wanted &= ~BIT(i);
    }
    return wanted;
}

/* `is_inside` says that all four pixels are known to be covered. */
static void visit_quad(setup *shape, int32_t x, int32_t y, unsigned wanted, bool is_inside)
{
    const raster_state *state = shape->state;
    raster_quad quad;
    quad.x = x;
    quad.y = y;
    quad.coverage = wanted;
    if (is_inside && shape->is_constant && shape->is_level) {
        for (unsigned i = 0; i < QUAD_PIXELS; i++)
            quad.pixels[i].z = shape->level_z;
        state->take_quad(state->data, shape->primitive, &quad);
        return;
    }

    for (unsigned i = 0; i < QUAD_PIXELS; i++) {
        double across = x + 0.5 + (i & 1);
        double up = y + 0.5 + (i >> 1);
        double weights[3];
        bool is_covered = weigh(shape, across, up, weights);
        float z = shape->is_level
                      ? shape->level_z
                      : (float)(weighted(shape, weights, 2) / weighted(shape, weights, 3));
        if (!is_covered || is_clipped(shape, weights, z))
            quad.coverage &= ~BIT(i);
        quad.pixels[i].z = z;
        describe_pixel(shape, across, up, weights, &quad.pixels[i]);
    }
    if (quad.coverage == 0)
        return;

    if (!shape->has_started && state->is_constant)
        shape->is_constant = state->is_constant(state->data, shape->primitive);
    shape->has_started = true;
    state->take_quad(state->data, shape->primitive, &quad);
}

/* Visits the quads of rows y and y + 1 that a primitive may touch. A triangle's edges bound them,
 * and mark out those that are well inside; a margin of a pixel allows for rounding. */
static void visit_rows(setup *shape, pixel_rect box, int32_t y)
{
    double touched[2] = {box.x, box.x + box.width};
    double inside[2] = {-INFINITY, shape->primitive->count == 3 ? INFINITY : -INFINITY};
    for (unsigned i = 0; shape->primitive->count == 3 && i < 3; i++) {
        const double *edge = shape->edges[i];
        double lower = edge[1] * (y + 0.5) + edge[2];
        double upper = edge[1] * (y + 1.5) + edge[2];
        double widest = -MAX(lower, upper) / edge[0];
        double narrowest = -MIN(lower, upper) / edge[0];
        if (edge[0] > 0) {
            touched[0] = fmax(touched[0], widest - 1);
            inside[0] = fmax(inside[0], narrowest + 1);
        } else if (edge[0] < 0) {
            touched[1] = fmin(touched[1], widest + 1);
            inside[1] = fmin(inside[1], narrowest - 1);
        } else if (MIN(lower, upper) <= 0) {
            inside[1] = -INFINITY;
        }
    }
    if (touched[0] >= touched[1])
        return;

    for (int32_t x = (int32_t)touched[0] & ~1; x < touched[1]; x += 2) {
        unsigned wanted = wanted_pixels(shape->state, box, x, y);
        shape->quads_seen++;
        if (wanted)
            visit_quad(shape, x, y, wanted, x >= inside[0] && x + 2 <= inside[1]);
    }
}

static void find_level(setup *shape)
{
    shape->level_z = (float)(shape->window[0][2] / shape->window[0][3]);
    shape->is_level =
        shape->is_snapped && !shape->clip_mask && saturate(shape->level_z) == shape->level_z;
    for (unsigned i = 1; i < 3; i++)
        shape->is_level &= (float)(shape->window[i][2] / shape->window[i][3]) == shape->level_z;
}

static pixel_rect bounding_box(const setup *shape)
{
    if (!shape->is_snapped)
        return shape->state->bounds;

    int32_t low[2];
    int32_t high[2];
    double margin = shape->size / 2 + 1;
    for (unsigned axis = 0; axis < 2; axis++) {
        double a = shape->snapped[0][axis];
        double b = shape->snapped[1][axis];
        double c = shape->snapped[2][axis];
        low[axis] = (int32_t)floor(fmin(a, fmin(b, c)) - margin);
        high[axis] = (int32_t)ceil(fmax(a, fmax(b, c)) + margin);
    }
    pixel_rect box = {low[0], low[1], high[0] - low[0], high[1] - low[1]};
    return rect_intersection(box, shape->state->bounds);
}

uint32_t rasterize(const raster_state *state, raster_primitive *primitive)
{
    const raster_vertex *const *vertices = primitive->vertices;
    setup shape = {.state = state, .primitive = primitive, .clip_mask = vertices[0]->clip_mask};
    primitive->is_front = true;
    if (vertices[0]->cull_mask & vertices[1]->cull_mask & vertices[2]->cull_mask)
        return 0;
    if (!place_vertices(&shape))
        return 0;
    if (primitive->count == 3 ? !set_up_triangle(&shape, primitive) : !shape.is_snapped)
        return 0;
    if (primitive->count == 1) {
        double size = vertices[0]->has_point_size ? vertices[0]->point_size : state->point_size;
        shape.size = size > 1 ? MIN(size, LARGEST_SNAPPED) : 1;
    }

    find_level(&shape);
    pixel_rect box = bounding_box(&shape);
    for (int32_t y = box.y & ~1; y < box.y + box.height; y += 2)
        visit_rows(&shape, box, y);
    return MAX(shape.quads_seen, (uint32_t)box.height / 2);
}
