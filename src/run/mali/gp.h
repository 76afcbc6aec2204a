/* The GP simulator. What the chip would get wrong or nobody knows ends in fail_at(). */
#ifndef SHALE_RUN_MALI_GP_H
#define SHALE_RUN_MALI_GP_H

#include "base/context.h"
#include "run/mali/binary.h"
#include "run/mali/value.h"

typedef struct gp_code {
    context *ctx;
    const gp_instr *instrs;
    uint32_t count;
    bool writes_memory;
} gp_code;

/* Decodes, and checks all that can be known without running. */
gp_code gp_load(context *ctx, const mali_binary *binary, mali_options options);

/* Returns the steps that it took. */
uint32_t gp_run(const gp_code *code, mali_rows memory, mali_rows attributes,
                mali_row outputs[GP_OUTPUT_ROWS]);

/* The unit that a forwarded operand names, and how many instructions back; else GP_UNIT_NONE. */
gp_unit gp_forwarded_unit(gp_operand operand, unsigned *age);

_Noreturn void gp_fault(const gp_code *code, uint32_t number, const char *problem);

#endif
