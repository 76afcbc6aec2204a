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
    ir_value operands[IR_MAX_OPERANDS]; /* a reference stands for the matrix that it refers to */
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

/* A shape, with what has been found out about it so far. */
typedef struct spv_part {
    spv_shape shape;
    spv_id type;
    spv_id pointer_type;
    spv_id image_type;      /* of a sampler, texture or image */
    struct spv_part *inner; /* its members, or one element for all */
} spv_part;

typedef struct spv_pointer {
    spv_id id;
    bool is_nonuniform;
    spv_part *part;
} spv_pointer;

typedef struct spv_struct {
    spv_id id;
    spv_part *members;
} spv_struct;

/* A function, an arm or the body of a loop. While it is open, its code dominates what is written.
 */
typedef struct spv_scope {
    uint32_t outer;
    bool is_open;
} spv_scope;

/* What a variable was last seen to hold. It counts until the block ends, or a call comes. */
typedef struct spv_held {
    spv_value value;
    uint32_t last_stretch; /* UINT32_MAX for a constant */
} spv_held;

typedef struct spv_variable {
    spv_pointer pointer;
    spv_held held;
} spv_variable;

typedef struct spv_recent_constant {
    ir_value constant;
    spv_value value;
} spv_recent_constant;

typedef struct spv_writer {
    spv_module *m;
    context *ctx;
    const target_options *options;
    bool is_vulkan;
    bool has_addresses;
    bool has_counters;
    uint32_t narrow_kinds; /* these three have a bit for each kind: see narrow.c */
    uint32_t stored_kinds;
    uint32_t computed_kinds;
    spv_words chain; /* room for the operands of an access chain */
    spv_id vector_types[IR_NUMERIC_BASE_COUNT][IR_MAX_LANES];
    spv_part *local_parts[IR_NUMERIC_BASE_COUNT][IR_MAX_LANES]; /* those of scalars and vectors */
    spv_recent_constant recent_constants[64]; /* a shortcut; the module knows them all */
    spv_id void_type;
    VEC(spv_struct) structs;
    const source_file *debug_file;
    uint32_t debug_line;

    VEC(spv_scope) scopes;
    uint32_t scope;

    /* These belong to one stage. */
    ir_shader *shader;
    spv_id entry;
    const bool *is_used;     /* by variable id */
    spv_variable *variables; /* by id */
    uint32_t stretch;        /* counts blocks and calls */
    spv_words interface;
    bool has_feedback;
    bool has_interlock;
    const ir_instr *sparse_lookup; /* the last that gave residency, and its result */
    spv_id sparse_result;
    uint32_t instruction_count;
    uint32_t loop_count;

    /* These belong to one function. */
    spv_value *values;       /* by id */
    spv_pointer *parameters; /* by id: those that are references */
} spv_writer;

/* ---- spirv.c ---- */

_Noreturn void spv_refuse(spv_writer *w, source_loc loc, const char *what);
spv_id spv_workgroup_size(spv_writer *w);

/* ---- types.c ---- */

static inline bool spv_has_layout(SpvStorageClass storage)
{
    return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassPushConstant ||
           storage == SpvStorageClassPhysicalStorageBuffer;
}

spv_id spv_void_type(spv_writer *w);
spv_id spv_declare_vector_type(spv_writer *w, ir_base base, unsigned lanes);

static inline spv_id spv_vector_type(spv_writer *w, ir_base base, unsigned lanes)
{
    spv_id known = w->vector_types[base][lanes - 1];
    return known != 0 ? known : spv_declare_vector_type(w, base, lanes);
}

spv_id spv_shape_type(spv_writer *w, spv_shape shape);
spv_id spv_pointer_type(spv_writer *w, SpvStorageClass storage, spv_id target_type);
spv_id spv_image_type(spv_writer *w, const ir_type *type, uint32_t format);

spv_part *spv_new_part(spv_writer *w, spv_shape shape);
spv_part *spv_local_part(spv_writer *w, const ir_type *type);
spv_part *spv_inner_part(spv_writer *w, spv_part *whole, uint32_t index);

static inline spv_id spv_part_type(spv_writer *w, spv_part *part)
{
    if (part->type == 0)
        part->type = spv_shape_type(w, part->shape);
    return part->type;
}

static inline spv_id spv_part_pointer_type(spv_writer *w, spv_part *part)
{
    if (part->pointer_type == 0)
        part->pointer_type = spv_pointer_type(w, part->shape.storage, spv_part_type(w, part));
    return part->pointer_type;
}

/* The base in which a shape's lanes are stored: bools that the host sees are integers. */
ir_base spv_stored_base(const spv_shape *shape);

/* Returns how many words the number takes. */
size_t spv_literal(ir_base base, uint64_t bits, uint32_t words[2]);
spv_id spv_vector_constant(spv_writer *w, ir_base base, unsigned lanes, const uint64_t *bits);
spv_id spv_shape_constant(spv_writer *w, spv_shape shape, const uint64_t *bits);

static inline spv_id spv_uint(spv_writer *w, uint32_t value)
{
    return spv_vector_constant(w, IR_UINT, 1, &(uint64_t){value});
}

/* ---- narrow.c ---- */

static inline bool spv_is_narrow(ir_kind kind)
{
    return kind == IR_I8 || kind == IR_I16 || kind == IR_F16;
}

void spv_store_narrow(spv_writer *w, ir_kind kind, spv_shape shape);
void spv_note_narrow_result(spv_writer *w, SpvOp op, spv_id type);
void spv_require_narrow_arithmetic(spv_writer *w);

/* ---- halves.c ---- */

const spv_form *spv_fuse_halves(spv_writer *w, const ir_instr *instr);
spv_value spv_write_halves(spv_writer *w, const ir_instr *instr, const spv_form *form);

/* ---- formula.c ---- */

spv_id spv_formula(spv_writer *w, const ir_formula *formula);

/* A value that SPIR-V wants as a constant, with unsigned lanes; or 0 if it is none. */
spv_id spv_constant_operand(spv_writer *w, ir_value value);

/* ---- variables.c ---- */

void spv_declare_variable(spv_writer *w, const ir_variable *variable);
void spv_declare_local(spv_writer *w, const ir_variable *local);
void spv_mark_aliases(spv_writer *w, const ir_variable_list *variables);
spv_id spv_specialization_constant(spv_writer *w, ir_base base, uint64_t bits, uint32_t number);
void spv_decorate_qualifiers(spv_writer *w, spv_id id, uint32_t member, SpvStorageClass storage,
                             const ir_type *type, const ir_qualifiers *qualifiers);

/* ---- values.c ---- */

static inline void spv_effect(spv_writer *w, SpvOp op, const uint32_t *operands, size_t count)
{
    spv_add(w->m, SPV_CODE, op, operands, count);
    w->instruction_count++;
}

void spv_open_scope(spv_writer *w);
void spv_close_scope(spv_writer *w);

/* Adds an instruction that has a result. The caller fills in its `count` operands at once. */
static inline uint32_t *spv_begin_result(spv_writer *w, SpvOp op, spv_id type, size_t count,
                                         spv_id *result)
{
    if (w->narrow_kinds != 0)
        spv_note_narrow_result(w, op, type);
    w->instruction_count++;
    *result = spv_new_id(w->m);
    uint32_t *words = spv_begin(w->m, SPV_CODE, op, 2 + count);
    words[0] = type;
    words[1] = *result;
    return words + 2;
}

/* The operands begin with the type, and lack the result. */
spv_id spv_compute(spv_writer *w, SpvOp op, const uint32_t *operands, size_t count);
spv_id spv_pure(spv_writer *w, SpvOp op, const uint32_t *operands, size_t count);

/* Looks through `vec`. */
spv_lanes spv_lanes_of(ir_value value);

static inline ir_base spv_signed_base(ir_kind kind)
{
    return ir_kind_base(kind);
}

static inline ir_base spv_unsigned_base(ir_kind kind)
{
    return (ir_base)(spv_signed_base(kind) + ir_kind_is_integer(kind));
}

/* The base that needs no cast, or IR_VOID if all lanes are constant or undefined. */
ir_base spv_natural_base(const spv_writer *w, ir_value value);
spv_id spv_gather(spv_writer *w, const spv_lanes *lanes, ir_base base);

/* For what is not simply the result of an instruction. */
spv_id spv_build_operand(spv_writer *w, ir_value value, ir_base base);

/* A value in a given base, and in whichever is cheapest. */

static inline spv_id spv_operand(spv_writer *w, ir_value value, ir_base base)
{
    spv_value made = w->values[value.def->id];
    bool is_ready = made.id != 0 && made.base == base && ir_same_value(value, ir_result(value.def));
    return is_ready ? made.id : spv_build_operand(w, value, base);
}

spv_value spv_any_operand(spv_writer *w, ir_value value);

/* That of the first value which an edge carries and which is already written. */
ir_base spv_phi_base(const spv_writer *w, const ir_instr *phi);

/* ---- forms.c, arithmetic.c, memory.c, image.c, group.c ---- */

SpvOp spv_core_opcode(ir_op op, ir_kind source_kind);

/* A form that also computes some of the instruction's sources, or null if the plain one serves. */
const spv_form *spv_fused_form(spv_writer *w, const ir_instr *instr);

/* `fused` may be null. */
spv_value spv_write_arithmetic(spv_writer *w, const ir_instr *instr, const spv_form *fused);

spv_pointer spv_reference(spv_writer *w, const ir_instr *ref);

/* From memory that nothing writes, so that one load serves all that it dominates. */
spv_id spv_load_constant(spv_writer *w, spv_pointer from);
void spv_mark_nonuniform(spv_writer *w, spv_id id);
spv_value spv_write_atomic(spv_writer *w, ir_atomic operation, spv_id pointer, ir_base base,
                           ir_value data, ir_value comparand);

spv_value spv_write_load(spv_writer *w, const ir_instr *instr);
void spv_write_store(spv_writer *w, const ir_instr *instr);

/* Whatever else takes a reference first. */
spv_value spv_write_memory(spv_writer *w, const ir_instr *instr);
spv_value spv_write_image(spv_writer *w, const ir_instr *instr);
void spv_require_subgroups(spv_writer *w, source_loc loc, SpvCapability capability);
spv_value spv_write_group(spv_writer *w, const ir_instr *instr);

/* ---- function.c, call.c ---- */

void spv_write_function(spv_writer *w, ir_function *function);

/* Writes OpFunction and the parameters. */
void spv_begin_function(spv_writer *w, const ir_function *function);
void spv_write_call(spv_writer *w, const ir_instr *call);

#endif
