/* What a preview draws: a script, or shaders over one rectangle with guessed inputs. */
#ifndef SHALE_RUN_PREVIEW_SCENE_H
#define SHALE_RUN_PREVIEW_SCENE_H

#include "run/preview/preview.h"

/* What a uniform holds in every draw, whatever the script says. */
typedef struct scene_uniform {
    const char *name;
    uint32_t first_scalar;
    uint32_t count;
    const uint64_t *values; /* null for a sampler */
    const texture *image;
} scene_uniform;

typedef struct scene {
    pipeline_job job;
    const char *path;
    const char *script;
    size_t script_size;
    bool has_own_draws;
    uint32_t size[2];
    VEC(scene_uniform) uniforms; /* later ones override earlier ones */
} scene;

scene scene_new(context *ctx, const preview_request *request, buffer *assumptions);

/* For run_viewer's before_draw. */
void scene_dress_call(const scene *self, context *ctx, const program *linked, draw_call *call);

/* guesses.c: what a name suggests. */

/* Fills the scalars of one element of a uniform. `texture_size` is that of the first texture. */
void guess_uniform(const program_symbol *symbol, const uint32_t window_size[2],
                   const uint32_t texture_size[2], double *values);

/* An attribute at a corner of the window, where each of `corner` is 0 or 1. */
void guess_attribute(const program_symbol *symbol, const float corner[2], double values[4]);

/* The text of a vertex shader that gives a lone fragment shader its varyings. */
const char *guess_vertex_shader(arena *memory, const program *linked);

/* Gentle gradients, which hide no fault and magnify none. */
texture *guess_texture(arena *memory, ir_dimension dimension);

#define SIZE_WORDS "resolution size viewport dimension"

/* Whether a name holds any of these words, which are in lower case with spaces between. */
bool name_suggests(const char *name, const char *words);

#endif
