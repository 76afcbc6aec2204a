#include "run/assemble.h"

static assembled consecutive(unsigned count, uint32_t first, uint32_t id)
{
    assembled primitive = {count, .first_provoking = first, .last_provoking = first + count - 1,
                           id};
    for (unsigned i = 0; i < count; i++)
        primitive.vertices[i] = first + i;
    if (count > 3) {
        primitive.first_provoking += count == 4;
        primitive.last_provoking--;
    }
    return primitive;
}

/* Half of the quad with these corners. Both halves end in its last vertex, which provokes. */
static assembled half_quad(uint32_t number, uint32_t a, uint32_t b, uint32_t c, uint32_t last)
{
    bool is_second = number % 2;
    return (assembled){3, {is_second ? b : a, is_second ? c : b, last}, last, last, number / 2};
}

static assembled strip_with_adjacency(uint32_t vertex_count, uint32_t number)
{
    uint32_t v = 2 * number;
    uint32_t before = number == 0 ? 1 : v - 2;
    uint32_t after = v + 8 > vertex_count ? v + 5 : v + 6;
    if (number % 2)
        return (assembled){6, {v + 2, before, v, v + 3, v + 4, after}, v, v + 4, number};
    return (assembled){6, {v, before, v + 2, after, v + 4, v + 3}, v, v + 4, number};
}

static assembled nth_primitive(topology kind, uint32_t vertex_count, uint32_t n)
{
    switch (kind) {
    case TOPOLOGY_LINES:
        return consecutive(2, 2 * n, n);
    case TOPOLOGY_LINE_LOOP:
        if (n > 0 && n + 1 == vertex_count)
            return (assembled){2, {n, 0}, n, 0, n};
        return consecutive(2, n, n);
    case TOPOLOGY_LINE_STRIP:
        return consecutive(2, n, n);
    case TOPOLOGY_TRIANGLES:
        return consecutive(3, 3 * n, n);
    case TOPOLOGY_TRIANGLE_STRIP:
        return (assembled){3, {n + n % 2, n + 1 - n % 2, n + 2}, n, n + 2, n};
    case TOPOLOGY_TRIANGLE_FAN:
        return (assembled){3, {0, n + 1, n + 2}, n + 1, n + 2, n};
    case TOPOLOGY_POLYGON:
        return (assembled){3, {0, n + 1, n + 2}, 0, 0, 0};
    case TOPOLOGY_QUADS:
        return half_quad(n, n / 2 * 4, n / 2 * 4 + 1, n / 2 * 4 + 2, n / 2 * 4 + 3);
    case TOPOLOGY_QUAD_STRIP:
        return half_quad(n, n / 2 * 2 + 2, n / 2 * 2, n / 2 * 2 + 1, n / 2 * 2 + 3);
    case TOPOLOGY_LINES_ADJACENCY:
        return consecutive(4, 4 * n, n);
    case TOPOLOGY_LINE_STRIP_ADJACENCY:
        return consecutive(4, n, n);
    case TOPOLOGY_TRIANGLES_ADJACENCY:
        return consecutive(6, 6 * n, n);
    case TOPOLOGY_TRIANGLE_STRIP_ADJACENCY:
        return strip_with_adjacency(vertex_count, n);
    default:
        return consecutive(1, n, n);
    }
}

bool assemble(topology kind, uint32_t vertex_count, uint32_t number, assembled *primitive)
{
    *primitive = nth_primitive(kind, vertex_count, number);
    for (unsigned i = 0; i < primitive->count; i++) {
        if (primitive->vertices[i] >= vertex_count)
            return false;
    }
    return true;
}

void drop_adjacency(assembled *primitive)
{
    uint32_t *vertices = primitive->vertices;
    if (primitive->count == 4) {
        vertices[0] = vertices[1];
        vertices[1] = vertices[2];
        primitive->count = 2;
    } else if (primitive->count == 6) {
        vertices[1] = vertices[2];
        vertices[2] = vertices[4];
        primitive->count = 3;
    }
}
