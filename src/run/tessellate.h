/* The tessellator: levels in, primitives over an abstract patch out. */
#ifndef SHALE_RUN_TESSELLATE_H
#define SHALE_RUN_TESSELLATE_H

#include "ir/shader.h"

typedef struct tess_levels {
    float outer[4];
    float inner[2];
} tess_levels;

typedef struct tess_point {
    float coord[3];
} tess_point;

typedef struct tess_mesh {
    VEC(tess_point) points;
    VEC(uint32_t) indices;
    unsigned corners; /* the indices to a primitive */
} tess_mesh;

/* `properties` are those of the stages together. The mesh is empty if the patch is culled. */
tess_mesh tessellate(arena *memory, const uint32_t properties[IR_PROPERTY_COUNT],
                     const tess_levels *levels);

#endif
