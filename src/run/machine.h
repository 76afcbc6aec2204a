/* A machine runs what one target emitted: the IR interpreter, or a simulator with its driver.
 *
 * The runner plays OpenGL and the fixed hardware, and a machine runs the shaders. It is given
 * values by symbol, and lays them out as its code expects. Coordinates are OpenGL's, with y
 * upwards. A machine reports a fault with fail_at() on the context that loaded it, which fails the
 * script. */
#ifndef SHALE_RUN_MACHINE_H
#define SHALE_RUN_MACHINE_H

#include "run/assemble.h"
#include "run/drawing_limit.h"
#include "run/framebuffer.h"
#include "run/resources.h"
#include "run/tessellate.h"
#include "target/target.h"

/* Vertex v has the symbol's scalars at `lanes + v * stride`, as bits of the symbol's own type. */
typedef struct attribute_feed {
    const uint64_t *lanes;
    uint32_t stride;
} attribute_feed;

typedef struct draw_call {
    /* By position in the program's lists. A uniform has its type's scalars, as bits; a bool is 0 or
     * 1, and a sampler is the number of a unit. Built-in state is among them. */
    const uint64_t *const *uniforms;
    const attribute_feed *attributes;
    const texture *const *textures; /* TEXTURE_UNITS of them; null where none is bound */
    const texture *const *images;
    const byte_range *const *blocks;   /* by position too: a range for each element of an array */
    const byte_range *counter_buffers; /* BUFFER_BINDINGS of them */
    drawing_meter *meter;              /* for the steps that the shaders take; may be null */

    topology topology;
    uint32_t first_vertex; /* the attributes start at it; only gl_VertexID needs it */
    uint32_t vertex_count;
    uint32_t instance;

    const framebuffer *target;
    viewport viewport;
    depth_test depth;
    float point_size; /* unless the shader writes one */
} draw_call;

typedef struct patch {
    const raster_vertex *vertices;
    uint32_t count;
    uint32_t id;
    tess_levels levels;
} patch;

/* Either stage may state it. */
static inline uint32_t tessellation_property(const program *linked, ir_property property)
{
    const ir_shader *evaluation = linked->stages[IR_STAGE_TESS_EVALUATION];
    const ir_shader *control = linked->stages[IR_STAGE_TESS_CONTROL];
    uint32_t value = evaluation ? evaluation->properties[property] : 0;
    return value == 0 && control ? control->properties[property] : value;
}

typedef struct emitted_vertex {
    raster_vertex vertex;
    uint32_t stream;
    bool begins_strip;
} emitted_vertex;

typedef VEC(emitted_vertex) emitted_list;

/* Each kind of machine defines its own state, for one compiled program. */
typedef void machine;

typedef struct machine_class {
    const char *prefix; /* of the names of its targets */

    /* Allocates from `ctx`. The other arguments outlive the machine. `capture` is null, or what
     * begin_capture() returned. */
    machine *(*load)(context *ctx, const program *linked, const target_output *output,
                     const target_options *options, void *capture);

    /* Begins a draw, or an instance of one: fills `call->vertex_count` zeroed vertices. The call,
     * and what is allocated from ctx->scratch, last until the draw ends. */
    void (*shade_vertices)(machine *self, const draw_call *call, raster_vertex *vertices);

    /* Fills QUAD_PIXELS results for each quad; those of uncovered pixels are ignored. */
    void (*shade_quads)(machine *self, const raster_primitive *primitive, const raster_quad *quads,
                        uint32_t count, fragment_result *results);

    /* Whether all fragments of a primitive must get the same result, so that one quad can stand for
     * the rest: the shader sees nothing that varies, and has no other effect. May be null. */
    bool (*shades_alike)(machine *self, const raster_primitive *primitive);

    /* Runs the control shader, if there is one, which replaces the default levels. Then evaluates
     * points of that patch. These and the next three are null if no target has the stage. */
    void (*shade_patch)(machine *self, patch *input);
    void (*shade_domain)(machine *self, const tess_point *points, uint32_t count,
                         raster_vertex *vertices);

    /* Appends what the geometry shader emits for a primitive, invocation by invocation. */
    void (*shade_geometry)(machine *self, const raster_vertex *const *inputs, uint32_t count,
                           uint32_t id, emitted_list *emitted);

    /* The scalars of an output variable in a finished vertex. Null without transform feedback. */
    const uint64_t *(*read_output)(machine *self, const raster_vertex *vertex,
                                   const ir_variable *variable);

    void (*dispatch)(machine *self, const draw_call *call, const uint32_t groups[3]);

    /* These are null if the machine cannot capture. One capture spans all of a script's programs;
     * the machine adds its draws. Clears and probes are of the window. A null colour or depth is
     * not cleared. */
    void *(*begin_capture)(context *ctx, const char *path, const framebuffer *window);
    void (*capture_clear)(void *capture, const float *color, const float *depth);
    void (*capture_probe)(void *capture, const probe *wanted);
    void (*end_capture)(void *capture,
                        buffer *out); /* also after a failure; outside context_run() */
} machine_class;

/* The machine that runs a target's code, or null. See machines.c. */
const machine_class *find_machine(const target *for_target);

#endif
