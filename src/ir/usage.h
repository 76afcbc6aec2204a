/* Which parts of its variables a shader touches. A variable is seen as a row of vectors: its
 * scalars, vectors, columns and opaque values, in order of declaration. */
#ifndef SHALE_IR_USAGE_H
#define SHALE_IR_USAGE_H

#include "ir/builder.h"

/* Where a reference leads. A constant index past the end counts as the last. */
typedef struct ir_path {
    ir_variable *variable;
    uint32_t vector;     /* the first, with every run-time index taken as 0 */
    uint32_t span_first; /* the vectors that it may reach */
    uint32_t span_count;
    bool is_indexed; /* at run time: the span is then the outermost array that is */
} ir_path;

/* The reference has a variable at its root. */
ir_path ir_trace(const ir_instr *ref);

/* A reference to one vector of a variable. */
ir_value ir_deref_vector(ir_builder *b, ir_variable *variable, uint32_t vector);

/* Whether its invocations form quads, which give derivatives. */
static inline bool ir_has_neighbors(const ir_shader *shader)
{
    return shader->stage == IR_STAGE_FRAGMENT ||
           shader->properties[IR_PROPERTY_DERIVATIVE_GROUP] != IR_GROUP_NONE;
}

/* Whether the outermost array of an input or output counts vertices. */
bool ir_is_per_vertex(const ir_shader *shader, const ir_variable *variable);

/* A variable's type, without any array that counts vertices. */
const ir_type *ir_vertex_type(const ir_shader *shader, const ir_variable *variable);

/* The vertices that a geometry shader is given: 1, unless it states a larger primitive. */
uint32_t ir_input_vertices(const ir_shader *geometry);

/* Whether it loads, stores or changes a texel of a storage image. */
static inline bool ir_is_image_access(const ir_instr *instr)
{
    return instr->op == OP_image_load || instr->op == OP_image_store ||
           instr->op == OP_image_atomic;
}

/* Each mask has a bit for each lane, and may have more bits than the vector has lanes. */
typedef struct ir_vector_usage {
    uint8_t read; /* whose loaded value something uses */
    uint8_t written;
    uint8_t sampled; /* that are a texture's coordinates, just as they are loaded */
    bool is_indexed;
    bool is_referenced; /* by something other than a load or a store */
    uint32_t read_span; /* this many vectors from here are known to be wholly read */
} ir_vector_usage;

typedef struct ir_usage {
    ir_vector_usage **variables; /* by id, then by vector; null for one that is never touched */
} ir_usage;

/* `modes` has a bit for each mode to look at. Their arrays have sizes. */
ir_usage ir_find_usage(arena *memory, const ir_shader *shader, uint32_t modes);

static inline ir_vector_usage ir_usage_of(ir_usage usage, const ir_variable *variable,
                                          uint32_t vector)
{
    const ir_vector_usage *vectors = variable ? usage.variables[variable->id] : NULL;
    return vectors ? vectors[vector] : (ir_vector_usage){0};
}

#endif
