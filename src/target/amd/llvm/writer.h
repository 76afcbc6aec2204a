/* Writes a binary's function as LLVM IR. Each lane of a value is a scalar of its own. Intrinsics go
 * undeclared, and without the types in their names: LLVM's parser supplies both. */
#ifndef SHALE_TARGET_AMD_LLVM_WRITER_H
#define SHALE_TARGET_AMD_LLVM_WRITER_H

#include "base/map.h"
#include "target/amd/abi.h"

/* An operand as LLVM spells it, without its type: "%v12", or a constant. */
typedef const char *term;

#define CONSTANT_POINTER "ptr addrspace(4)"
#define LDS_POINTER "ptr addrspace(3)"

/* The last operand of a buffer or image intrinsic. */
enum {
    CACHE_GLC = 1,
    CACHE_SLC = 2,
    CACHE_DLC = 4,
    CACHE_SWIZZLED = 8,
};

typedef struct writer {
    context *ctx;
    arena *memory;
    const amd_plan *plan;
    const amd_launch *launch;
    const amd_binary *binary;
    amd_generation generation;
    bool tells_places; /* as the line numbers of debug information */

    /* The text is in pieces, because a loop's phis are known only at its end. */
    VEC(buffer) pieces;
    uint32_t name_count;
    const char *block; /* the label of the current one; null after a jump */
    map label_uses;
    term ring_table;
    term sets[AMD_MAX_SETS];

    /* The rest is of the stage that is being written. */
    const amd_stage_plan *stage;
    source_loc loc;
    source_loc place;             /* the same, but NO_LOC where no line is the cause */
    term (*values)[IR_MAX_LANES]; /* by id */
    struct flow_point *flow;      /* by id */
    bool *is_seen_rounded;        /* by id: something other than a sum uses the value */
    term tables;                  /* a pointer to them */
    term attributes[AMD_MAX_LOCATIONS];
    term outputs[AMD_WORD_COUNT]; /* each an i32, or null */
    bool keeps_helpers;           /* a quad's operation follows a discard */
} writer;

void write_llvm_function(const amd_plan *plan, const amd_launch *launch, bool tells_places,
                         buffer *out);

/* ---- text.c ---- */

term ll_text(writer *w, const char *format, ...) PRINTF_LIKE(2, 3);
void ll_statement(writer *w, const char *format, ...) PRINTF_LIKE(2, 3);
term ll_instruction(writer *w, const char *format, ...) PRINTF_LIKE(2, 3);
void begin_block(writer *w, const char *label);

/* A branch that the caller writes the one arm of. */
const char *begin_guard(writer *w, term condition);
void end_guard(writer *w, const char *after);

const char *type_of(ir_kind kind);
term ll_number(writer *w, int64_t value);
term float_constant(writer *w, ir_kind kind, double value);
term lane_of(writer *w, ir_value value, unsigned lane);

/* The lane as an i1, a float or an i32, whatever its width is. */
term truth_of(writer *w, ir_value value, unsigned lane);
term float_of(writer *w, ir_value value, unsigned lane);
term integer_of(writer *w, ir_value value, unsigned lane);

/* On i32, where a null term is 0. */
term ll_add(writer *w, term a, term b);
term ll_scale(writer *w, term a, uint32_t factor);
term ll_field(writer *w, term a, unsigned offset, unsigned width);

/* The lesser, without sign. */
term ll_at_most(writer *w, term a, uint32_t limit);
term ll_select(writer *w, ir_kind kind, term condition, term yes, term no);

/* Makes some one value of what LLVM holds undefined: a branch on that would delete the code. */
term freeze(writer *w, const char *type, term value);

term as_float(writer *w, term word);
term as_word(writer *w, term real);

/* Of one element, these are the element itself. */
const char *vector_type(writer *w, const char *element, unsigned count);
term make_vector(writer *w, const char *element, const term *parts, unsigned count);
term take_element(writer *w, const char *element, unsigned count, term vector, unsigned index);

/* A scalar as one i32, or two; narrow ones are widened by value. */
unsigned split_words(writer *w, ir_kind kind, bool is_signed, term value, term words[2]);
term join_words(writer *w, ir_kind kind, const term words[2]);

/* An intrinsic of a value's words, one by one. `more` is its other operands, each after a comma. */
term on_words(writer *w, const char *name, ir_kind kind, term value, const char *more);

#define REFUSE_HERE(w, ...) AMD_REFUSE((w)->ctx, (w)->loc, __VA_ARGS__)

/* ---- Addresses: variables.c ---- */

/* Where a reference leads in a variable that is laid out scalar by scalar. */
typedef struct variable_access {
    const ir_variable *variable;
    ir_value vertex;               /* the index of a per-vertex variable, or IR_NONE */
    uint32_t scalar;               /* with each run-time index taken as 0 */
    uint32_t flags;                /* of the variable and of its member */
    VEC(const ir_instr *) indexed; /* the derefs with run-time indices, outermost first */
} variable_access;

variable_access trace_access(writer *w, const ir_instr *ref);

/* A deref's index, brought into range. */
term clamped_index(writer *w, const ir_instr *deref);

term lds_pointer(writer *w, term word);

/* ---- Descriptors: descriptors.c ---- */

term ring_descriptor(writer *w, amd_ring ring);

/* `words` of them, from `offset_bytes` into the element that the reference names. */
term load_descriptor(writer *w, const ir_instr *ref, uint32_t offset_bytes, unsigned words);
term load_sampler(writer *w, const ir_instr *ref);
term loose_descriptor(writer *w);
term load_constant(writer *w, const char *type, term pointer, term offset_bytes);

/* The cache bits of a load or store through that variable. */
unsigned cache_bits(const writer *w, const ir_variable *variable, bool is_load);

/* ---- Instructions, each kind in the file of its subject ---- */

void write_stage(writer *w, const amd_stage_plan *stage);
term write_lanewise(writer *w, ir_op op, ir_kind kind, unsigned flags, const ir_kind *kinds,
                    const term *sources);
void find_rounded_values(writer *w);
void write_arithmetic(writer *w, const ir_instr *instr);
void declare_locals(writer *w);
void define_tables(const amd_stage_plan *stage, buffer *out);
void find_tables(writer *w);
void write_variable_access(writer *w, const ir_instr *instr);
void write_buffer_access(writer *w, const ir_instr *instr);
void write_loose_load(writer *w, const ir_instr *instr, term offset_bytes, uint32_t scalar_bytes);
term write_pointer_atomic(writer *w, const ir_instr *instr, const char *pointer_type, term pointer);
const char *atomic_name(ir_atomic operation);
void write_texture(writer *w, const ir_instr *instr);
void write_subgroup(writer *w, const ir_instr *instr);
void write_barrier(writer *w, uint32_t bits);
term lane_number(writer *w);
void write_system_value(writer *w, const ir_instr *instr);

/* control.c */
bool works_on_quads(const ir_instr *instr);
void plan_flow(writer *w);
void write_control(writer *w, const ir_instr *instr);
void write_discard(writer *w, const ir_instr *instr);

/* fragment.c */
term derivative(writer *w, term real, bool is_vertical, ir_derivative detail);
term interpolate(writer *w, const ir_instr *instr, uint32_t flags, uint32_t word);
term interpolate_point_coord(writer *w, unsigned lane);
void write_fragment_exports(writer *w);

/* varyings.c */
void fetch_attributes(writer *w);
void write_varying_access(writer *w, const ir_instr *instr);

/* rings.c: each word is an i32, and `more_words` may be null. */
term load_vertex_word(writer *w, const variable_access *access, uint32_t word, term more_words);
void store_patch_word(writer *w, const variable_access *access, uint32_t word, term more_words,
                      term value);
void write_ls_outputs(writer *w);
void write_es_outputs(writer *w);
void write_tessellation_factors(writer *w);
void write_emit_vertex(writer *w);
void send_geometry_message(writer *w, unsigned message);
void load_emitted_vertex(writer *w);

/* exports.c */
void write_export(writer *w, unsigned destination, unsigned mask, const term *words, bool is_done,
                  bool has_valid_mask);
void write_vertex_exports(writer *w);

#endif
