/* Seeded inputs for any program: attributes, uniforms, blocks, textures and images. They are found
 * by set and binding, or else by name, so two compilations of one program get the same. */
#ifndef SHALE_TESTS_AMD_WORLD_H
#define SHALE_TESTS_AMD_WORLD_H

#include "base/names.h"
#include "run/machine.h"

enum {
    WORLD_VERTICES = 8,
    WORLD_INSTANCE = 2, /* the one that is drawn */
};

typedef struct world_block {
    const ir_variable *declaration;
    byte_range *elements;
    uint32_t scalars; /* of each, with those of a final array that has no size */
} world_block;

typedef struct world {
    arena *memory;
    uint64_t seed;
    uint64_t nudge;        /* if not 0, seeds a change in the last two bits of each float */
    name_table block_keys; /* the ids are indices into `blocks` */
    VEC(world_block) blocks;
    name_table unit_keys; /* the ids are units */
    const texture *textures[TEXTURE_UNITS];
    const texture *images[TEXTURE_UNITS];
} world;

/* Its blocks and textures are those of `model`, filled as their types there ask. */
world *world_new(arena *memory, const program *model, uint64_t seed, uint64_t nudge);

/* Every vertex gets one value for the attributes whose locations are in `instance_locations`: that
 * of the vertex which has the instance's number. */
draw_call world_draw(world *self, const program *linked, uint32_t instance_locations);

#endif
