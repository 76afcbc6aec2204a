/* The IR as text. Printing, parsing and printing again gives the same bytes. See docs/ir.md. */
#ifndef SHALE_IR_TEXT_H
#define SHALE_IR_TEXT_H

#include "ir/shader.h"

enum {
    IR_TEXT_VERSION = 1
};

void ir_print(const ir_shader *shader, buffer *out);

/* The same, with comments that show blocks, dominators, loop depths and live ranges. */
void ir_print_analyzed(ir_shader *shader, buffer *out);

/* Appends the line that ir_print() gives an instruction, without its indent and newline. The
 * shader need not be valid. This takes as long as printing all of it. */
void ir_print_instr(const ir_shader *shader, const ir_instr *instr, buffer *out);

/* A valid shader. The first fault in the text is reported, and abandons the compilation. */
ir_shader *ir_parse(context *ctx, const source_file *file);

#endif
