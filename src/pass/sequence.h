/* The runs of passes that all targets share. */
#ifndef SHALE_PASS_SEQUENCE_H
#define SHALE_PASS_SEQUENCE_H

#include "pass/pass.h"

/* How a target likes its code. */
typedef struct optimize_style {
    uint32_t unroll_limit;    /* the most scalar operations that a loop may unroll to; 0: never */
    uint32_t flatten_limit;   /* the most instructions in an if that becomes selects */
    bool has_narrow_floats;   /* floats may have 16 bits, so no rewrite may risk their range */
    bool keeps_numbered_flow; /* an assembly source keeps its ifs and loops, to be read beside it */
} optimize_style;

/* Leaves one function with no calls, returns, copies or globals. Locals become SSA values, but for
 * arrays that are indexed at run time. Every target but the interpreter needs this, even at -O0. */
void normalize_shader(ir_shader *shader);

/* The same, but it leaves dead code to optimize_shader(). */
void normalize_for_optimizer(ir_shader *shader);

/* Optimises a normalised shader until nothing more is to be had. */
void optimize_shader(ir_shader *shader, const optimize_style *style);

/* The same, for an optimised shader that has since lost only stores, or lanes of them. */
void optimize_for_fewer_stores(ir_shader *shader, const optimize_style *style);

/* For a target with only floats, where nothing is to be optimised: a register program casts at both
 * ends of each instruction, and only the optimiser finds that the casts cancel. */
void optimize_if_it_casts(ir_shader *shader, const optimize_style *style);

/* One quick round of simplification and dead code removal, to follow a lowering. Its rules never
 * bring in an opcode that the shader does not already use, other than fneg. */
void tidy_shader(ir_shader *shader, const optimize_style *style);

#endif
