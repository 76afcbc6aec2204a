/* The inside of a patch is cut by the inner levels, and the rim is stitched to it edge by edge. All
 * triangles are made anticlockwise, and each point is made once. */
#include "run/tessellate.h"

#include <math.h>

enum {
    MAX_LEVEL = 64
};

typedef struct tessellator {
    arena *memory;
    ir_spacing spacing;
    bool is_clockwise;
    tess_mesh mesh;
} tessellator;

/* The cutting of [0, 1]. */
typedef struct division {
    uint32_t segments;
    float level; /* below `segments` if two of them are shorter */
} division;

/* Points along an edge, both ends included. */
typedef struct chain {
    uint32_t segments;
    uint32_t points[MAX_LEVEL + 1];
} chain;

static division divide(float level, ir_spacing spacing)
{
    float least = spacing == IR_SPACING_FRACTIONAL_EVEN ? 2 : 1;
    float most = spacing == IR_SPACING_FRACTIONAL_ODD ? MAX_LEVEL - 1 : MAX_LEVEL;
    level = level > least ? MIN(level, most) : least;
    uint32_t segments = (uint32_t)ceilf(level);
    if (spacing == IR_SPACING_EQUAL)
        return (division){segments, (float)segments};
    return (division){segments + (segments % 2 != (spacing == IR_SPACING_FRACTIONAL_ODD)), level};
}

/* An inner level of 1 counts as a little more, unless all the levels are 1. */
static division divide_inner(const tessellator *t, float level)
{
    return divide(level > 1 ? level : nextafterf(1, 2), t->spacing);
}

/* The shorter segments lie by the middle. */
static float position(division cut, uint32_t index)
{
    if (2 * index > cut.segments)
        return 1 - position(cut, cut.segments - index);
    if (index == 0 || index < cut.segments / 2)
        return (float)index / cut.level;
    return cut.segments % 2 ? (1 - 1 / cut.level) / 2 : 0.5F;
}

static uint32_t add_point(tessellator *t, float u, float v, float w)
{
    VEC_PUSH(t->memory, &t->mesh.points, (tess_point){{u, v, w}});
    return t->mesh.points.count - 1;
}

static void add_triangle(tessellator *t, uint32_t a, uint32_t b, uint32_t c)
{
    VEC_PUSH(t->memory, &t->mesh.indices, a);
    VEC_PUSH(t->memory, &t->mesh.indices, t->is_clockwise ? c : b);
    VEC_PUSH(t->memory, &t->mesh.indices, t->is_clockwise ? b : c);
}

/* Fills the strip between two chains that run the same way, the inner one on the left. */
static void stitch(tessellator *t, const chain *outer, const chain *inner)
{
    uint32_t i = 0;
    uint32_t k = 0;
    while (i < outer->segments || k < inner->segments) {
        if (i < outer->segments && (2 * i + 1) * inner->segments <= (2 * k + 1) * outer->segments) {
            add_triangle(t, outer->points[i], outer->points[i + 1], inner->points[k]);
            i++;
        } else {
            add_triangle(t, outer->points[i], inner->points[k + 1], inner->points[k]);
            k++;
        }
    }
}

static void close_ring(chain *ring, unsigned edges)
{
    for (unsigned edge = 0; edge < edges; edge++)
        ring[edge].points[ring[edge].segments] = ring[(edge + 1) % edges].points[0];
}

/* Ring `depth` of a triangle, 0 being its rim. Edge e runs from the corner where coordinate e is
 * greatest to the next. */
static void add_triangle_ring(tessellator *t, const division cuts[3], uint32_t depth, chain ring[3])
{
    if (2 * depth == cuts[0].segments) {
        chain centre = {0, {add_point(t, 1 / 3.0F, 1 / 3.0F, 1 / 3.0F)}};
        ring[0] = ring[1] = ring[2] = centre;
        return;
    }
    for (unsigned edge = 0; edge < 3; edge++) {
        float inset = position(cuts[edge], depth) / 3;
        ring[edge].segments = cuts[edge].segments - 2 * depth;
        for (uint32_t i = 0; i < ring[edge].segments; i++) {
            float coord[3];
            coord[edge] = position(cuts[edge], cuts[edge].segments - depth - i) - inset;
            coord[(edge + 1) % 3] = position(cuts[edge], depth + i) - inset;
            coord[(edge + 2) % 3] = 2 * inset;
            ring[edge].points[i] = add_point(t, coord[0], coord[1], coord[2]);
        }
    }
    close_ring(ring, 3);
}

static void tessellate_triangle(tessellator *t, const tess_levels *levels)
{
    division cuts[3];
    bool is_whole = divide(levels->inner[0], t->spacing).segments == 1;
    for (unsigned edge = 0; edge < 3; edge++) {
        cuts[edge] = divide(levels->outer[(edge + 2) % 3], t->spacing);
        is_whole &= cuts[edge].segments == 1;
    }

    chain ring[3];
    add_triangle_ring(t, cuts, 0, ring);
    cuts[0] = cuts[1] = cuts[2] = divide_inner(t, levels->inner[0]);
    for (uint32_t depth = 1; !is_whole && 2 * depth <= cuts[0].segments; depth++) {
        chain inner[3];
        add_triangle_ring(t, cuts, depth, inner);
        for (unsigned edge = 0; edge < 3; edge++)
            stitch(t, &ring[edge], &inner[edge]);
        memcpy(ring, inner, sizeof ring);
    }
    if (ring[0].segments == 1)
        add_triangle(t, ring[0].points[0], ring[1].points[0], ring[2].points[0]);
}

/* The points inside a quad, and the triangles between them. Gives the chains around them. */
static void add_grid(tessellator *t, division across, division up, chain border[4])
{
    uint32_t first = t->mesh.points.count;
    uint32_t columns = across.segments - 1;
    uint32_t rows = up.segments - 1;
    for (uint32_t i = 0; i < rows * columns; i++) {
        uint32_t here =
            add_point(t, position(across, i % columns + 1), position(up, i / columns + 1), 0);
        if (i % columns > 0 && i / columns > 0) {
            add_triangle(t, here - columns - 1, here - columns, here);
            add_triangle(t, here - columns - 1, here, here - 1);
        }
    }

    uint32_t last = t->mesh.points.count - 1;
    border[0].segments = border[2].segments = columns - 1;
    border[1].segments = border[3].segments = rows - 1;
    for (uint32_t i = 0; i < columns; i++) {
        border[0].points[i] = first + i;
        border[2].points[i] = last - i;
    }
    for (uint32_t i = 0; i < rows; i++) {
        border[1].points[i] = first + columns - 1 + i * columns;
        border[3].points[i] = last - (columns - 1) - i * columns;
    }
}

static void tessellate_quad(tessellator *t, const tess_levels *levels)
{
    chain rim[4];
    bool is_whole = divide(levels->inner[0], t->spacing).segments == 1 &&
                    divide(levels->inner[1], t->spacing).segments == 1;
    for (unsigned edge = 0; edge < 4; edge++) {
        division cut = divide(levels->outer[(edge + 1) % 4], t->spacing);
        is_whole &= cut.segments == 1;
        rim[edge].segments = cut.segments;
        for (uint32_t i = 0; i < cut.segments; i++) {
            float along = position(cut, edge < 2 ? i : cut.segments - i);
            float side = edge == 1 || edge == 2 ? 1 : 0;
            rim[edge].points[i] =
                edge % 2 ? add_point(t, side, along, 0) : add_point(t, along, side, 0);
        }
    }
    close_ring(rim, 4);
    if (is_whole) {
        add_triangle(t, 0, 1, 2);
        add_triangle(t, 0, 2, 3);
        return;
    }

    chain border[4];
    add_grid(t, divide_inner(t, levels->inner[0]), divide_inner(t, levels->inner[1]), border);
    for (unsigned edge = 0; edge < 4; edge++)
        stitch(t, &rim[edge], &border[edge]);
}

static void tessellate_isolines(tessellator *t, const tess_levels *levels)
{
    division lines = divide(levels->outer[0], IR_SPACING_EQUAL);
    division cut = divide(levels->outer[1], t->spacing);
    t->mesh.corners = 2;
    for (uint32_t line = 0; line < lines.segments; line++) {
        add_point(t, 0, position(lines, line), 0);
        for (uint32_t i = 1; i <= cut.segments; i++) {
            uint32_t end = add_point(t, position(cut, i), position(lines, line), 0);
            VEC_PUSH(t->memory, &t->mesh.indices, end - 1);
            VEC_PUSH(t->memory, &t->mesh.indices, end);
        }
    }
}

tess_mesh tessellate(arena *memory, const uint32_t properties[IR_PROPERTY_COUNT],
                     const tess_levels *levels)
{
    tessellator t = {memory, properties[IR_PROPERTY_SPACING], properties[IR_PROPERTY_IS_CLOCKWISE],
                     .mesh.corners = 3};
    ir_primitive domain = properties[IR_PROPERTY_INPUT_PRIMITIVE];
    unsigned edges = domain == IR_PRIMITIVE_ISOLINES ? 2 : 3 + (domain == IR_PRIMITIVE_QUADS);
    for (unsigned edge = 0; edge < edges; edge++) {
        if (!(levels->outer[edge] > 0))
            return t.mesh;
    }

    if (domain == IR_PRIMITIVE_ISOLINES)
        tessellate_isolines(&t, levels);
    else if (domain == IR_PRIMITIVE_QUADS)
        tessellate_quad(&t, levels);
    else
        tessellate_triangle(&t, levels);

    if (properties[IR_PROPERTY_POINT_MODE]) {
        t.mesh.corners = 1;
        t.mesh.indices.count = 0;
        for (uint32_t i = 0; i < t.mesh.points.count; i++)
            VEC_PUSH(memory, &t.mesh.indices, i);
    }
    return t.mesh;
}
