/* Lifting a register program to SSA: what its parts share.
 *
 * Each register becomes a variable of four floats, and opcodes of other types cast at both ends.
 * Normalising then makes SSA values of them, and most of the casts cancel. */
#ifndef SHALE_FRONT_VEC4_LIFT_H
#define SHALE_FRONT_VEC4_LIFT_H

#include "front/vec4/vec4.h"
#include "ir/builder.h"

enum {
    NO_ELEMENT = -1
};

/* What one register, or one constant buffer, stands for. */
typedef struct binding {
    const vec4_declaration *declared; /* null if there is none */
    ir_variable *variable;            /* made on first use */
    int32_t element;                  /* of that variable, if it is an array of vectors */
    uint32_t size;                    /* of a constant buffer, in registers */
} binding;

typedef VEC(binding) binding_list;

typedef struct register_range {
    uint32_t first;
    uint32_t last;
} register_range;

typedef struct lifter {
    context *ctx;
    const vec4_program *code;
    const vec4_instr *instr;
    ir_builder b;
    binding_list files[VEC4_FILE_COUNT];
    ir_variable *stack; /* of PUSHA and POPA, once one is met */
    ir_variable *stack_height;
    map arrays;    /* from a file and an id to the number of a declaration */
    map samplers;  /* from a unit and a target to the variable's place in the shader's list */
    map variables; /* from what an interface variable means to its place in the shader's list */
} lifter;

/* lift_registers.c */
void lift_declare_registers(lifter *l);

/* The binding of a register that is not indirect, or of a constant buffer. */
binding *lift_find_binding(lifter *l, vec4_file file, int32_t number);

/* The registers that an indirect index may reach; of CONST, the buffers. */
register_range lift_find_reach(lifter *l, vec4_file file, vec4_index index);

/* Whether an index, as lift_index() gives it, is that number. */
ir_value lift_is_number(lifter *l, ir_value index, uint32_t number);

/* An i32. */
ir_value lift_index(lifter *l, vec4_index index);

/* A register of a constant buffer, chosen at run time. */
ir_value lift_load_constant_row(lifter *l, int32_t number, ir_value row);

/* Of a signature. */
ir_kind lift_kind_of_letter(char type);

/* The channels that `mask` names, side by side, as a letter of a signature has them: see
 * opcodes.def. A 64-bit lane takes two. */
ir_value lift_source(lifter *l, const vec4_source *source, char type, unsigned mask);

/* Source `number` of the current instruction. */
ir_value lift_operand(lifter *l, unsigned number, unsigned mask);

/* Whether a channel of the current instruction's predicate lets it act. */
ir_value lift_predicate(lifter *l, unsigned channel);

/* Each lane of `value` goes to the next channels of the mask; or a scalar to all. */
void lift_destination(lifter *l, const vec4_destination *destination, ir_value value);

/* Lane n of `value` is for channel n, and channels past its last get 0. */
void lift_channels(lifter *l, ir_value value);

/* Between f32 and the other kinds, keeping the bits. True is all ones. */
ir_value lift_as_bits(ir_builder *b, ir_value value);
ir_value lift_from_bits(ir_builder *b, ir_value bits, ir_kind kind);

/* lift_interface.c: inputs, outputs and system values. `reg` is not indirect. */
ir_value lift_load_interface(lifter *l, const vec4_register *reg);
void lift_store_interface(lifter *l, const vec4_register *reg, ir_value value, unsigned mask);
ir_value lift_interface_ref(lifter *l, const vec4_register *reg);
ir_value lift_load_builtin(lifter *l, vec4_semantic semantic);

/* lift_arithmetic.c and lift_resources.c: the current instruction, by its form. */
void lift_arithmetic(lifter *l);
void lift_texture(lifter *l);
void lift_framebuffer_fetch(lifter *l);
void lift_memory(lifter *l);

/* lift_instr.c: any but control flow. */
void lift_instr(lifter *l, const vec4_instr *instr);

#endif
