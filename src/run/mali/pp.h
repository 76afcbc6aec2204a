/* The PP simulator. What the chip would get wrong or nobody knows ends in fail_at(). */
#ifndef SHALE_RUN_MALI_PP_H
#define SHALE_RUN_MALI_PP_H

#include "base/context.h"
#include "run/mali/binary.h"
#include "run/mali/value.h"
#include "run/raster.h"
#include "run/texture.h"
#include "target/mali/pp/isa.h"

/* An instruction, with what the loader has worked out about it. */
typedef struct pp_step {
    pp_instr instr;
    mali_row constants[2];
    unsigned lanes_used[PP_FIELD_COUNT]; /* of the multipliers and adders */
} pp_step;

typedef struct pp_code {
    context *ctx;
    const pp_step *steps;
    uint32_t count;
    bool is_wide;
    uint32_t stack_slots;
    mali_row *stacks;    /* those of the four pixels, one after the other */
    bool reads_position; /* in the window or in a point */
    bool takes_derivatives;
    uint32_t implicit_lookups; /* a bit for each sampler whose level comes from derivatives */
} pp_code;

/* Decodes, and checks all that can be known without running. */
pp_code pp_load_code(context *ctx, const mali_binary *binary, mali_options options);

/* What stays the same over a primitive. */
typedef struct pp_inputs {
    mali_rows uniforms;             /* already rounded */
    const texture *const *samplers; /* PP_SAMPLER_COUNT of them; null where none is bound */
    mali_rows varyings[3];          /* of each vertex */
    bool is_front;
    uint32_t window_height;
} pp_inputs;

typedef struct pp_result {
    bool is_discarded;
    mali_row registers[PP_REGISTER_COUNT];
} pp_result;

/* The quad's y counts rows from the top. Only covered pixels get a result. Returns the steps that
 * it took. */
uint32_t pp_run(const pp_code *code, const pp_inputs *inputs, const raster_quad *quad,
                pp_result results[QUAD_PIXELS]);

_Noreturn void pp_fault(const pp_code *code, uint32_t number, const char *problem);

#endif
