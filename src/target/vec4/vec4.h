/* The vec4 targets: one back end, which writes Mesa IR, TGSI or ARB assembly. See docs/vec4.md. */
#ifndef SHALE_TARGET_VEC4_VEC4_H
#define SHALE_TARGET_VEC4_VEC4_H

#include "ir/vec4/program.h"
#include "target/target.h"

extern const target vec4_mesa_target;
extern const target vec4_tgsi_target;
extern const target vec4_arb_target;

/* What a driver binds to one BUFFER, or to one constant buffer after the first. */
typedef struct vec4_buffer {
    vec4_file file;
    uint32_t number;
    const program_block *block; /* null for atomic counters */
    uint32_t element;           /* of an array of blocks; or the counters' binding */
} vec4_buffer;

typedef struct vec4_stage {
    vec4_dialect dialect;
    vec4_program *code; /* null if the program lacks the stage */
    const char *text;
    uint32_t uniform_registers; /* of constant buffer 0 */
    VEC(vec4_buffer) buffers;
} vec4_stage;

/* What target_output.details points to.
 *
 * The places of the program's symbols give the rest: a slot is a register of CONST, IN, OUT, SAMP
 * or IMAGE. In TGSI integers are native and true is all ones; in the others every value is a float.
 */
typedef struct vec4_output {
    vec4_stage stages[IR_STAGE_COUNT];
} vec4_output;

#endif
