/* Primitive assembly: which of a draw's vertices make up each primitive. */
#ifndef SHALE_RUN_ASSEMBLE_H
#define SHALE_RUN_ASSEMBLE_H

#include "base/util.h"

typedef enum topology {
    TOPOLOGY_POINTS,
    TOPOLOGY_LINES,
    TOPOLOGY_LINE_STRIP,
    TOPOLOGY_LINE_LOOP,
    TOPOLOGY_TRIANGLES,
    TOPOLOGY_TRIANGLE_STRIP,
    TOPOLOGY_TRIANGLE_FAN,
    TOPOLOGY_POLYGON,
    TOPOLOGY_QUADS, /* two triangles each */
    TOPOLOGY_QUAD_STRIP,
    TOPOLOGY_LINES_ADJACENCY,
    TOPOLOGY_LINE_STRIP_ADJACENCY,
    TOPOLOGY_TRIANGLES_ADJACENCY,
    TOPOLOGY_TRIANGLE_STRIP_ADJACENCY,
    TOPOLOGY_PATCHES, /* not assembled here */
    TOPOLOGY_COUNT
} topology;

typedef struct assembled {
    unsigned count; /* 1, 2 or 3; with adjacency, 4 or 6 */
    uint32_t vertices[6];
    uint32_t first_provoking; /* the vertex that provokes, under each convention */
    uint32_t last_provoking;
    uint32_t id;
} assembled;

/* Finds primitive `number` among `vertex_count` vertices. Returns false if there is none. */
bool assemble(topology kind, uint32_t vertex_count, uint32_t number, assembled *primitive);

/* Leaves the line or triangle itself. */
void drop_adjacency(assembled *primitive);

#endif
