/* What the parts of the SPIR-V writer share.
 *
 * The IR's integers have no sign and SPIR-V's do, so each written value remembers its base, and is
 * cast only for a use that insists on another. Swizzles, `vec` and derefs are not written where
 * they stand, but built for each use; spv_pure() finds those that a dominating block already has.
 */
#ifndef SHALE_TARGET_SPIRV_WRITER_H
#define SHALE_TARGET_SPIRV_WRITER_H

#include "ir/layout.h"
#include "target/spirv/interface.h"
#include "target/spirv/module.h"

typedef struct spv_value {
    spv_id id;
    ir_base base;
} spv_value;

/* Up to four scalars, from anywhere. */
typedef struct spv_lanes {
    unsigned count;
    ir_value scalars[IR_MAX_LANES];
} spv_lanes;

/* What an operation asks of the sign of its integers. */
typedef enum spv_sign {
    SPV_ANY_SIGN,
    SPV_SAME_SIGN, /* operands of the result's kind have the result's type */
    SPV_UNSIGNED,  /* the same, and that is unsigned */
} spv_sign;

/* One SPIR-V instruction that computes an arithmetic one of the IR, and perhaps its sources too. */
typedef struct spv_form {
    uint16_t op; /* a GLSLstd450 if extended */
    bool is_extended;
    spv_sign sign;
    unsigned count;
    spv_lanes operands[IR_MAX_OPERANDS]; /* a reference stands for the matrix that it refers to */
} spv_form;

/* A type, and how it lies in memory. */
typedef struct spv_shape {
    ir_placed_type placed;
    SpvStorageClass storage;
    uint32_t format;       /* of an image */
    uint32_t member_flags; /* qualifiers of a block that its members carry in SPIR-V */
    bool is_buffer_block;  /* a storage block before SPIR-V 1.3 */
    bool is_in_struct;
} spv_shape;

typedef struct spv_struct {
    spv_id id;
    const spv_shape *members;
} spv_struct;

typedef struct spv_computed {
    spv_id id;
    uint32_t block;
} spv_computed;

typedef struct spv_writer {
    spv_module *m;
    context *ctx;
    const target_options *options;
    bool is_vulkan;
    bool has_addresses;
    bool has_counters;
    spv_words chain; /* room for the operands of an access chain */
    spv_id vector_types[IR_NUMERIC_BASE_COUNT][IR_MAX_LANES];
    VEC(spv_struct) structs;
    const source_file *debug_file;
    uint32_t debug_line;

    /* The rest belongs to one stage. */
    ir_shader *shader;
    spv_id entry;
    spv_id *variables; /* by id */
    spv_words interface;
    bool has_feedback;
    spv_value *values; /* by id */
    const ir_dominance *dominance;
    uint32_t block;             /* of the IR */
    VEC(spv_computed) computed; /* see spv_pure() */
    uint32_t instruction_count;
} spv_writer;

/* ---- spirv.c ---- */

_Noreturn void spv_refuse(spv_writer *w, source_loc loc, const char *what);
spv_id spv_workgroup_size(spv_writer *w);

/* ---- types.c ---- */

bool spv_has_layout(SpvStorageClass storage);
spv_id spv_vector_type(spv_writer *w, ir_base base, unsigned lanes);
spv_id spv_shape_type(spv_writer *w, spv_shape shape);
spv_id spv_pointer_type(spv_writer *w, SpvStorageClass storage, spv_id target_type);
spv_id spv_image_type(spv_writer *w, const ir_type *type, uint32_t format);
spv_shape spv_part_shape(spv_writer *w, spv_shape whole, uint32_t index);

/* The base in which a shape's lanes are stored: bools that the host sees are integers. */
ir_base spv_stored_base(spv_shape shape);

/* Returns how many words the number takes. */
size_t spv_literal(ir_base base, uint64_t bits, uint32_t words[2]);
spv_id spv_vector_constant(spv_writer *w, ir_base base, unsigned lanes, const uint64_t *bits);
spv_id spv_shape_constant(spv_writer *w, spv_shape shape, const uint64_t *bits);

static inline spv_id spv_uint(spv_writer *w, uint32_t value)
{
    return spv_vector_constant(w, IR_UINT, 1, &(uint64_t){value});
}

/* ---- variables.c ---- */

spv_shape spv_variable_shape(const spv_writer *w, const ir_variable *variable);
void spv_declare_variable(spv_writer *w, const ir_variable *variable);
void spv_mark_aliases(spv_writer *w, const ir_variable_list *variables);
spv_id spv_specialization_constant(spv_writer *w, ir_base base, uint64_t bits, uint32_t number);
void spv_decorate_qualifiers(spv_writer *w, spv_id id, uint32_t member, SpvStorageClass storage,
                             const ir_type *type, const ir_qualifiers *qualifiers);

/* ---- values.c ---- */

void spv_effect(spv_writer *w, SpvOp op, const uint32_t *operands, size_t count);

/* The operands begin with the type, and lack the result. */
spv_id spv_compute(spv_writer *w, SpvOp op, const uint32_t *operands, size_t count);
spv_id spv_pure(spv_writer *w, SpvOp op, const uint32_t *operands, size_t count);

/* Looks through `vec`. */
spv_lanes spv_lanes_of(ir_value value);
ir_base spv_signed_base(ir_kind kind);
ir_base spv_unsigned_base(ir_kind kind);

/* The base that needs no cast, or IR_VOID if all lanes are constant or undefined. */
ir_base spv_natural_base(const spv_writer *w, const spv_lanes *lanes);
spv_id spv_gather(spv_writer *w, const spv_lanes *lanes, ir_base base);

/* A value in a given base, and in whichever is cheapest. */
spv_id spv_operand(spv_writer *w, ir_value value, ir_base base);
spv_value spv_any_operand(spv_writer *w, ir_value value);

/* That of the first value which an edge carries and which is already written. */
ir_base spv_phi_base(const spv_writer *w, const ir_instr *phi);

/* ---- forms.c, arithmetic.c, memory.c, image.c, group.c ---- */

spv_form spv_plain_form(const ir_instr *instr);
spv_form spv_choose_form(ir_shader *shader, const ir_instr *instr);
spv_value spv_write_form(spv_writer *w, const ir_instr *instr, const spv_form *form);

typedef struct spv_pointer {
    spv_id id;
    spv_shape shape;
    bool is_nonuniform;
} spv_pointer;

spv_pointer spv_reference(spv_writer *w, const ir_instr *ref);
spv_id spv_load(spv_writer *w, spv_pointer from, bool is_constant);
void spv_mark_nonuniform(spv_writer *w, spv_id id);
spv_value spv_write_atomic(spv_writer *w, ir_atomic operation, spv_id pointer, ir_base base,
                           ir_value data, ir_value comparand);

spv_value spv_write_memory(spv_writer *w, const ir_instr *instr);
spv_value spv_write_image(spv_writer *w, const ir_instr *instr);
void spv_require_subgroups(spv_writer *w, source_loc loc, SpvCapability capability);
spv_value spv_write_group(spv_writer *w, const ir_instr *instr);

/* ---- function.c ---- */

void spv_write_function(spv_writer *w);

#endif
