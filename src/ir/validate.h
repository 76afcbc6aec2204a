/* The validator: checks all that instr.h, shader.h and opcodes.def promise, in linear time. */
#ifndef SHALE_IR_VALIDATE_H
#define SHALE_IR_VALIDATE_H

#include "ir/shader.h"

/* Reports the first fault at its instruction, and abandons the compilation. `after_pass` names what
 * made or last changed the shader; it is null for IR that the user wrote. */
void ir_validate(ir_shader *shader, const char *after_pass);

/* What is wrong with the kinds, lanes or payload of one instruction, or null. Its sources must be
 * present. The message is in the scratch arena. */
const char *ir_find_fault(const ir_shader *shader, const ir_instr *instr);

/* Whether instructions with this opcode may stand in a function's list. */
static inline bool ir_op_stands_in_list(ir_op op)
{
    return !ir_op_has(op, IR_OP_FLOATS) && op != OP_phi && op != OP_parameter && op != OP_alias &&
           op != OP_removed && op != OP_begin && op != OP_end;
}

/* Further rules for IR that shale did not make; ir_validate() applies them once the others hold. */
void ir_validate_declarations(const ir_shader *shader);
const char *ir_find_misuse(const ir_shader *shader, const ir_instr *instr);

#endif
