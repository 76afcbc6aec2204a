/* A program: the stages that run together, and where their inputs and outputs are. */
#ifndef SHALE_LINK_PROGRAM_H
#define SHALE_LINK_PROGRAM_H

#include "ir/shader.h"

#define NO_LOCATION UINT32_MAX

/* Where a stage finds a symbol, in slots of four lanes. Vector i of it (an element or a column) is
 * at lane `slot * 4 + component + i * stride_lanes`. For a sampler, `slot + i` is its unit.
 * Only a varying can lack lanes. */
typedef struct symbol_place {
    ir_variable *variable; /* null if the stage does not have the symbol */
    const ir_type *type;   /* there: a built-in array may be longer in one stage */
    uint32_t first_scalar; /* within that variable, or within each vertex if it has several */
    uint32_t first_vector;
    bool is_placed; /* false if the stage never uses it */
    uint8_t component;
    uint8_t lane_mask;     /* the lanes of each vector that are there, side by side */
    uint32_t vector_count; /* those that are there: the unused end of an array has no place */
    uint32_t slot;
    uint32_t stride_lanes;
} symbol_place;

/* What OpenGL calls a resource: a variable, or a part of one, with no structure left in it. */
typedef struct program_symbol {
    const char *name;      /* "lights[1].color"; an array has no final index */
    const ir_type *type;   /* numeric or opaque, or an array of one */
    uint32_t first_scalar; /* in its variable; for a varying see `places`, as stages may differ */
    uint32_t first_vector;
    const ir_qualifiers *qualifiers; /* of its variable, or of its member of a block */
    uint32_t flags;                  /* of both */
    uint32_t location;               /* as the source settles it, or NO_LOCATION */
    uint32_t opaque_index;       /* the opaque values before it in its variable: add any binding */
    uint32_t sampler_number;     /* of its first element, among all samplers: see draw_key */
    const uint64_t *initializer; /* type->scalars lanes, or null */
    symbol_place places[IR_STAGE_COUNT];
} program_symbol;

typedef VEC(program_symbol) symbol_list;

/* A uniform block, storage block or push constant block, or an array of them. See ir/layout.h. */
typedef struct program_block {
    const char *name;
    const ir_variable *declaration;         /* the first of these */
    ir_variable *variables[IR_STAGE_COUNT]; /* null where a stage does not have it */
} program_block;

typedef struct program {
    context *ctx;
    ir_shader *stages[IR_STAGE_COUNT]; /* null where there is none */
    bool is_separable;                 /* other programs may supply the stages that it lacks */

    symbol_list uniforms; /* samplers and built-in state among them */
    symbol_list attributes;
    symbol_list varyings; /* placed as an output of one stage, and an input of the next */
    symbol_list fragment_outputs;
    VEC(program_block) blocks;

    uint32_t listed_variables[IR_STAGE_COUNT]; /* the linker has seen the ids below these */
} program;

static inline ir_builtin symbol_builtin(const program_symbol *symbol)
{
    return (ir_builtin)symbol->qualifiers->builtin;
}

/* The stage's place for a varying, if the stage has it in that mode; otherwise null. */
static inline symbol_place *varying_place(program_symbol *symbol, ir_stage stage, ir_mode mode)
{
    symbol_place *place = &symbol->places[stage];
    return place->variable && place->variable->mode == mode ? place : NULL;
}

#endif
