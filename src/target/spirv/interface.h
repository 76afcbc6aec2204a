/* Fits the variables of a program to SPIR-V. Afterwards each that is used has a form which SPIR-V
 * allows, and its qualifiers give its location, or its set and binding. */
#ifndef SHALE_TARGET_SPIRV_INTERFACE_H
#define SHALE_TARGET_SPIRV_INTERFACE_H

#include "target/target.h"

/* reshape.c: private passes. */

/* Takes opaque values out of structures and built-ins out of blocks, and gives arrays of resources
 * a single dimension. */
bool spirv_hoist_variables(ir_shader *shader, pass_args args);

/* By variable id: whether an instruction names it. For a shader without copies. */
bool *spirv_find_used(arena *memory, const ir_shader *shader);

/* The same for each stage. */
typedef struct spirv_usage {
    bool *stages[IR_STAGE_COUNT];
} spirv_usage;

/* For Vulkan it also moves the loose uniforms of all stages into one block. */
spirv_usage spirv_settle_variables(program *linked, bool is_vulkan);

#define SPIRV_DEFAULT_BLOCK "gl_DefaultUniformBlock"

/* tables.c: for a shader without copies. */
bool spirv_restore_tables(ir_shader *shader, pass_args args);

/* lower.c: spells out the operations that SPIR-V lacks. The mask is 1 for Vulkan. */
bool spirv_lower_operations(ir_shader *shader, pass_args args);

/* call.c: whether the shader can keep its functions and variables. */
bool spirv_takes_raw_glsl(const ir_shader *shader);

/* assign.c */

/* The variables that each stage will declare. */
typedef struct spirv_interface {
    ir_variable_list stages[IR_STAGE_COUNT];
} spirv_interface;

typedef enum spirv_resource {
    SPIRV_IMAGE,
    SPIRV_TEXTURE,
    SPIRV_SAMPLER,
    SPIRV_UNIFORM_BLOCK,
    SPIRV_STORAGE_BLOCK,
    SPIRV_RESOURCE_COUNT
} spirv_resource;

typedef struct spirv_interface_rules {
    bool is_vulkan;
    bool keeps_unused; /* of a Vulkan shader: what states its place is declared all the same */
    uint32_t binding_bases[IR_STAGE_COUNT][SPIRV_RESOURCE_COUNT];
} spirv_interface_rules;

spirv_interface spirv_assign_interface(program *linked, const spirv_usage *usage,
                                       const spirv_interface_rules *rules);

/* In OpenGL: one for each scalar, vector, matrix and opaque value. */
uint32_t spirv_count_uniform_locations(const ir_type *type);

/* What the API knows a variable by: for a block, the name of its type. */
const char *spirv_interface_name(const ir_variable *variable);

/* Whether it is an input or output with a location: all but the built-ins that SPIR-V has. */
bool spirv_has_location(const ir_variable *variable);

static inline bool spirv_is_descriptor(const ir_variable *variable)
{
    return variable->mode == IR_MODE_UNIFORM_BLOCK || variable->mode == IR_MODE_BUFFER ||
           (variable->mode == IR_MODE_UNIFORM &&
            ir_type_is_opaque(ir_type_without_arrays(variable->type)));
}

/* reflect.c. The first returns the list to which the second adds a stage. */
fact *spirv_begin_reflection(fact *record);
void spirv_reflect_stage(fact *stages, const ir_shader *shader, const ir_variable_list *variables);

#endif
