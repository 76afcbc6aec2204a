/* The steps around the two back ends. */
#ifndef SHALE_TARGET_MALI_STEPS_H
#define SHALE_TARGET_MALI_STEPS_H

#include "target/mali/mali.h"

/* Each reports what the chip cannot do, and then refuses the program. */
void mali_check_stages(const program *linked);
void mali_check_shader(const ir_shader *shader);

/* Leaves one store to each vector of an output, outside all constructs, and no loads of it. */
void mali_store_outputs_once(ir_shader *shader);

/* Places every symbol, and leaves each stage as its back end takes it. See backend.h. */
void mali_lower_interfaces(program *linked, const target_options *options, mali_program *layout);

void mali_reflect(const mali_program *compiled, const target *chip, fact *record);

/* code_map.c. Both codes must have their origins. */
void mali_map_code(const mali_program *compiled, fact *reflection);

#endif
