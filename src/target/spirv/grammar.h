/* SPIR-V's grammar: the names and operands of its opcodes and enumerants. */
#ifndef SHALE_TARGET_SPIRV_GRAMMAR_H
#define SHALE_TARGET_SPIRV_GRAMMAR_H

#include "base/map.h"
#include "base/names.h"

typedef struct spv_operand_syntax {
    const char *kind; /* "IdRef", "StorageClass" */
    char quantifier;  /* '?', '*' or 0 */
} spv_operand_syntax;

/* An opcode, or an enumerant. */
typedef struct spv_syntax {
    const char *name;
    VEC(spv_operand_syntax) operands;
    bool is_bit; /* one of a mask */
} spv_syntax;

typedef struct spv_grammar {
    name_table kinds;
    VEC(spv_syntax) forms;
    map form_numbers; /* by kind and value */
} spv_grammar;

/* The kinds under which opcodes stand. */
#define SPV_CORE_OPCODES "Op"
#define SPV_GLSL_OPCODES "GLSL.std.450"

spv_grammar spv_load_grammar(arena *memory);

/* Null if that kind has no such value, or is no enumeration. */
const spv_syntax *spv_find_syntax(const spv_grammar *grammar, const char *kind, uint32_t value);

#endif
