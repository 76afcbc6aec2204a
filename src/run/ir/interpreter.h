/* The IR interpreter. It runs a shader as it stands between any two passes.
 *
 * A group of invocations runs in lockstep under an execution mask, so each instruction is decoded
 * once for the group, derivatives find their neighbours, and barriers have nothing to wait for.
 * In a fragment shader, each four invocations are a quad. All values are raw bits, a lane to each
 * 64-bit word. */
#ifndef SHALE_RUN_IR_INTERPRETER_H
#define SHALE_RUN_IR_INTERPRETER_H

#include "ir/shader.h"
#include "run/resources.h"

enum {
    INTERPRETER_MAX_INVOCATIONS = 1024,
    INTERPRETER_SUBGROUP_SIZE = 32,
};

typedef struct interpreter interpreter;

enum {
    FILTERED_RESULT = -1
};

/* Sees, and may change, the 32-bit floats that the arithmetic of its choice takes and gives. For
 * each evaluation it is shown the sources, by their numbers, and then FILTERED_RESULT. */
typedef struct float_filter {
    bool (*wants)(void *data, const ir_instr *instr);
    float (*apply)(void *data, const ir_instr *instr, int source, float value);
    void *data;
} float_filter;

/* Whether a filter is asked about an instruction. */
static inline bool is_evaluated(const ir_instr *instr)
{
    return ir_has(instr, IR_OP_LANEWISE) || instr->op == OP_fdot;
}

/* What a shader reaches outside itself. Any of it may be null if the shader has no use for it. */
typedef struct interpreter_host {
    const texture *const *textures; /* TEXTURE_UNITS of each */
    const texture *const *images;
    void *data;
    void (*emit_vertex)(void *data, uint32_t invocation, uint32_t stream);
    void (*end_primitive)(void *data, uint32_t invocation, uint32_t stream);
    const float_filter *filter;
} interpreter_host;

typedef enum slot_space {
    SLOTS_INPUT,
    SLOTS_UNIFORM,
    SLOTS_OUTPUT,
    SLOTS_SCRATCH,
    SLOT_SPACE_COUNT
} slot_space;

typedef enum invocation_state {
    INVOCATION_LIVE,
    INVOCATION_HELPER, /* runs for its neighbours' derivatives, and has no effects */
    INVOCATION_DISCARDED,
    INVOCATION_ABSENT,
} invocation_state;

/* What the code does, found by reading it. */
typedef struct shader_traits {
    bool looks_at_neighbours;
    bool has_effects;             /* on buffers or images */
    bool tells_invocations_apart; /* by a system value, a subgroup operation or a clock */
} shader_traits;

/* For groups of up to `capacity`. The shader must not change afterwards. Allocates from `ctx`, and
 * fails there on code that it cannot run or that does not end. */
interpreter *interpreter_new(context *ctx, const ir_shader *shader, uint32_t capacity);

shader_traits interpreter_traits(const interpreter *self);
bool interpreter_mentions(const interpreter *self, const ir_variable *variable);

/* The scalars of a variable, for the host to fill before a run or read after it. Uniforms are one
 * for the whole group; so are the inputs of tessellation and geometry, and the outputs of
 * tessellation control. A sampler or image holds the number of its unit. */
uint64_t *interpreter_variable(const interpreter *self, const ir_variable *variable,
                               uint32_t invocation);

/* Four lanes, for load_system and for system variables alike. */
uint64_t *interpreter_system(const interpreter *self, ir_builtin builtin, uint32_t invocation);

/* The four lanes of a slot, or null if the code never reaches it. */
uint64_t *interpreter_slot(const interpreter *self, slot_space space, uint32_t slot,
                           uint32_t invocation);

/* Gives a block, or each of an array of blocks, its bytes; or an atomic counter its buffer. */
void interpreter_bind(interpreter *self, const ir_variable *variable, const byte_range *ranges,
                      uint32_t count);

/* Runs `count` invocations. `states` may be null, if all are live; a discard shows there.
 * Returns the steps that it took. */
uint64_t interpreter_run(interpreter *self, const interpreter_host *host, uint32_t count,
                         invocation_state *states);

#endif
