/* Linking: stages into a program. */
#ifndef SHALE_LINK_LINK_H
#define SHALE_LINK_LINK_H

#include "link/program.h"

/* Checks the stages, as the front ends made them, against each other, and lists their symbols.
 * Abandons the compilation after reporting all that does not match. */
void link_interfaces(program *linked);

/* Brings the symbols up to date, after a lowering has added uniforms or varyings. */
void link_list_symbols(program *linked);

/* Drops what one normalised stage writes and the next never reads, and moves constant and repeated
 * values into the reader. Variables stay declared. Returns a bit for each changed stage. */
unsigned link_optimize_varyings(program *linked, ir_stage producer, ir_stage consumer);

#endif
