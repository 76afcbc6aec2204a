/* What the two back ends take.
 *
 * Each gets a shader with one function, normalised, whose interface is lowered. The only variables
 * that it still reaches by reference are local arrays with run-time indices. Arithmetic is as the
 * optimiser left it, with vectors, 32-bit integers and booleans: a back end runs the passes of
 * pass/expand that it needs. Memory holds floats alone, so a load of an integer or a boolean
 * becomes the same load of a float. Nothing has 16 or 64 bits.
 *
 *   load_input     Lanes `component` and up of attribute or varying `slot`. A load has only lanes
 *                  of one variable; loads of one slot may be merged.
 *   load_uniform   The same, of memory row `slot`. Small uniforms share rows.
 *   store_output   Floats, never indexed, after all other code and outside all control flow. No
 *                  lane is stored twice, but several stores may share a slot.
 *
 * A load may have an index: an integer that counts whole slots, and may be out of range.
 *
 * GP: an output's slot is its row. The viewport transform and the point size's clamp are in the IR.
 *
 * PP: the colour is always stored, all four lanes.
 *   load_system    FRAG_COORD, POINT_COORD and FRONT_FACING, as the hardware gives them: lane w of
 *                  the position is the clip w, and the IR holds its reciprocal.
 *   sample         Four floats from `texture.unit`. The roles are COORD, and perhaps PROJECTOR,
 *                  and BIAS or LOD. A rectangle's coordinates count texels, as the sampler's do.
 *   ddy            Grows towards smaller row numbers, as the position's y does.
 *   discard        May stand anywhere.
 */
#ifndef SHALE_TARGET_MALI_BACKEND_H
#define SHALE_TARGET_MALI_BACKEND_H

#include "target/mali/mali.h"

/* The slots of the PP's outputs. */
enum {
    MALI_SLOT_COLOR,
    MALI_SLOT_DEPTH, /* lane x */
    MALI_SLOT_SECOND_COLOR,
};

/* `layout` is complete but for its code. The style of a stage is in options->target. Each back end
 * fills in the whole of a zeroed `code`, from the context's lasting arena, and writes its own
 * nodes, schedule and allocation to options->dump. It reports what it cannot hold (the length of
 * the code, the GP's constants, an opcode that the chip lacks) and calls context_refuse(). */
void gp_compile(ir_shader *shader, const mali_program *layout, const target_options *options,
                mali_gp_code *code);
void pp_compile(ir_shader *shader, const target_options *options, mali_pp_code *code);

#endif
