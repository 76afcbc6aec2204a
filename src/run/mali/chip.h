/* The chip: both processors, and the fixed hardware that feeds them. Window coordinates count rows
 * from the top. A fault ends in fail_at(). */
#ifndef SHALE_RUN_MALI_CHIP_H
#define SHALE_RUN_MALI_CHIP_H

#include "run/drawing_limit.h"
#include "run/framebuffer.h"
#include "run/mali/gp.h"
#include "run/mali/pp.h"

/* What a driver uploads for a draw. */
typedef struct mali_state {
    mali_rows gp_uniforms;
    mali_rows pp_uniforms; /* not yet rounded */
    const texture *samplers[PP_SAMPLER_COUNT];
    uint32_t window_height;
    drawing_meter *meter; /* may be null */
} mali_state;

/* With one program loaded. */
typedef struct mali_chip {
    context *ctx;
    mali_binary binary;
    gp_code gp;
    pp_code pp;
    mali_state state; /* of the current draw, with the PP's uniforms rounded */
} mali_chip;

mali_chip *mali_load(context *ctx, const mali_binary *binary, mali_options options);

/* What these two allocate from ctx->scratch must last until the draw ends. */
void mali_begin_draw(mali_chip *chip, const mali_state *state);
void mali_shade_vertex(const mali_chip *chip, mali_rows attributes, raster_vertex *vertex);

/* A lane of the colour may be undefined. */
void mali_shade_quad(const mali_chip *chip, const raster_primitive *primitive,
                     const raster_quad *quad, fragment_result results[QUAD_PIXELS]);

/* Whether every pixel of the primitive must get the same result. */
bool mali_shades_alike(const mali_chip *chip, const raster_primitive *primitive);

/* Undefined at first. */
mali_rows mali_new_rows(arena *memory, uint32_t count);

#endif
