/* The inside of the `ir` target's machine.
 *
 * A vertex's outputs are a record: the scalars of each output variable of its stage, end to end. */
#ifndef SHALE_RUN_IR_STAGES_H
#define SHALE_RUN_IR_STAGES_H

#include "run/ir/interpreter.h"
#include "run/machine.h"

enum {
    GROUP_SIZE = INTERPRETER_SUBGROUP_SIZE /* of vertices, and of fragments */
};

typedef struct scalar_span {
    uint32_t first;
    uint32_t count; /* 0 if there is no such output */
} scalar_span;

/* A varying, on its way from a record to an input. */
typedef struct connection {
    scalar_span from;
    const ir_variable *to;
    uint32_t first_scalar;
    uint32_t flags;
    bool is_interpolated;
} connection;

typedef struct stage_unit {
    const ir_shader *shader; /* null if the program lacks the stage */
    interpreter *code;
    VEC(connection) inputs;
    uint32_t *record_offsets; /* by the id of an output variable */
    uint32_t record_size;
    scalar_span builtins[IR_BUILTIN_COUNT]; /* in the record */
} stage_unit;

typedef struct ir_machine {
    context *ctx;
    const program *linked;
    const draw_key *key;
    stage_unit stages[IR_STAGE_COUNT];
    const stage_unit *last_vertex_stage;
    const draw_call *call;
    interpreter_host host;
} ir_machine;

/* Hands the call's uniforms, buffers and textures to all stages. */
void begin_call(ir_machine *self, const draw_call *call);

/* Runs `count` invocations of a stage. Setting them up takes about a step each. */
static inline void run_stage(const ir_machine *self, const stage_unit *unit, uint32_t count,
                             invocation_state *states)
{
    count_drawing(self->call->meter,
                  count + interpreter_run(unit->code, &self->host, count, states));
}

/* Sets the first lane of a system value. */
static inline void set_system(const stage_unit *unit, ir_builtin builtin, uint32_t invocation,
                              uint64_t bits)
{
    *interpreter_system(unit->code, builtin, invocation) = bits;
}

/* The members of machine_class. */
void ir_shade_vertices(machine *opaque, const draw_call *call, raster_vertex *vertices);
void ir_shade_patch(machine *opaque, patch *input);
void ir_shade_domain(machine *opaque, const tess_point *points, uint32_t count,
                     raster_vertex *vertices);
void ir_shade_geometry(machine *opaque, const raster_vertex *const *inputs, uint32_t count,
                       uint32_t id, emitted_list *emitted);
void ir_shade_quads(machine *opaque, const raster_primitive *primitive, const raster_quad *quads,
                    uint32_t count, fragment_result *results);
bool ir_shades_alike(machine *opaque, const raster_primitive *primitive);

#endif
