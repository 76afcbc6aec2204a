/* The built-in variables that the reader knows. */
#ifndef SHALE_FRONT_SPIRV_BUILT_INS_H
#define SHALE_FRONT_SPIRV_BUILT_INS_H

#include "front/spirv/reader.h"

typedef struct spirv_built_in {
    uint16_t number; /* SpvBuiltIn */
    uint8_t builtin; /* ir_builtin */
    uint8_t kind;    /* these two are of its type, or of its elements */
    uint8_t lanes;
    char name[27]; /* as GLSL spells it */
} spirv_built_in;

/* Refuses one that the IR does not have. */
const spirv_built_in *spirv_find_built_in(const spirv_reader *r, uint32_t number);

/* Refuses a type that the built-in cannot have. */
void spirv_check_built_in(const spirv_reader *r, const spirv_built_in *built_in,
                          const ir_type *type);

#endif
