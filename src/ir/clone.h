/* Copies of runs of instructions, for inlining and unrolling. */
#ifndef SHALE_IR_CLONE_H
#define SHALE_IR_CLONE_H

#include "ir/builder.h"

typedef struct ir_cloner {
    ir_builder *builder;

    /* By the id of an original: what stands for it in the copy. Without an entry it stands for
     * itself. The caller may add entries for parameters and phis outside the run. */
    ir_value *values;

    /* The same, by the id of a variable. May be null. */
    ir_variable **variables;
} ir_cloner;

ir_value ir_cloned_value(const ir_cloner *cloner, ir_value original);

/* Copies from `first` to `last`, which hold whole constructs. Jumps to a loop around them keep
 * their loop. */
void ir_clone(const ir_cloner *cloner, const ir_instr *first, const ir_instr *last);

/* Removes the entries of a run, and of the phis of each construct that begins in it. */
void ir_forget_clones(const ir_cloner *cloner, const ir_instr *first, const ir_instr *last);

#endif
