/* The steps of the vec4 back end, in order. */
#ifndef SHALE_TARGET_VEC4_BACKEND_H
#define SHALE_TARGET_VEC4_BACKEND_H

#include "pass/interface/slots.h"
#include "target/vec4/vec4.h"

enum {
    COUNTER_BINDINGS = 1 << 16, /* added to the bindings of counters, once they are blocks */
    QUERIES_IMAGE = 1, /* the detail of a size or a sample count, once it has only a unit */
    ARB_VARYINGS = 8,
    ARB_LARGEST_OFFSET = 63, /* from an address */
};

typedef struct backend {
    context *ctx;
    program *linked;
    const target_options *options;
    uint32_t *semantic_indices; /* by varying; both of its stages take the same */

    ir_shader *shader;
    vec4_stage *stage;
    vec4_program *code;
    slot_table slots; /* for a block, its first buffer; for shared memory, its first word */
    uint32_t register_counts[VEC4_FILE_COUNT];
    vec4_register system_values[IR_BUILTIN_COUNT];
    uint32_t array_counts[VEC4_FILE_COUNT];
    uint32_t unrolled_instructions;
} backend;

static inline bool speaks(const backend *be, unsigned dialects)
{
    return (be->stage->dialect & dialects) != 0;
}

/* Such a number lies in the low bits of a channel, and the rest hold anything. */
static inline bool is_narrow(ir_kind kind)
{
    return kind == IR_I8 || kind == IR_I16 || kind == IR_F16;
}

#define VEC4_ARB (VEC4_ARB_VERTEX | VEC4_ARB_FRAGMENT)

/* "TGSI cannot express WHAT", and context_refuse(). */
_Noreturn void vec4_refuse(const backend *be, source_loc loc, const char *what);

/* layout.c: gives registers to the variables that the shader uses, and declares them. */
void vec4_number_varyings(backend *be);
void vec4_lay_out(backend *be);
vec4_declaration *vec4_declare(backend *be, vec4_file file, uint32_t first, uint32_t count);

/* semantics.c */
void vec4_place_varying(backend *be, program_symbol *symbol, vec4_declaration *declared);
void vec4_declare_system_value(backend *be, ir_builtin builtin, source_loc loc);

/* lower_access.c: a pass, whose data is the backend. Inputs, outputs, uniforms and locals are then
 * reached by slot, and other memory by bytes. The index of a register with a dimension has 64 bits,
 * and the high word is the vertex or the block. A load_scratch may read an output. */
bool vec4_lower_access(ir_shader *shader, pass_args args);
uint32_t vec4_shared_words(const ir_type *type);

/* legalize.c: leaves only what selection takes. */
void vec4_legalize(backend *be);

/* select.c: appends the instructions, with a temporary for each value. */
void vec4_select(backend *be);

/* allocate.c */
void vec4_allocate(backend *be);

/* The writers. */
void vec4_write_tgsi(const vec4_program *code, buffer *out);
void vec4_write_mesa(const backend *be, buffer *out);
void vec4_write_arb(const backend *be, buffer *out);

/* What an ARB program uses, beside what the specifications promise. */
typedef struct arb_limit {
    const char *name;
    uint32_t used;
    uint32_t minimum;
} arb_limit;

enum {
    ARB_LIMIT_COUNT = 6
};

/* Returns how many apply to the stage. */
unsigned vec4_count_arb_limits(const backend *be, arb_limit limits[ARB_LIMIT_COUNT]);

/* write.c: what they share. */
void vec4_write_name(const char *name, buffer *out);
void vec4_write_channel(unsigned channel, buffer *out);
void vec4_write_mask(unsigned mask, buffer *out);
void vec4_write_swizzle(const uint8_t swizzle[4], buffer *out);
void vec4_write_constant(const vec4_immediate *constant, buffer *out);
/* Mesa IR and ARB assembly spell these two alike. */
bool vec4_needs_swz(const vec4_instr *instr);
void vec4_write_mnemonic(const vec4_instr *instr, buffer *out);
void vec4_write_extended_swizzle(const vec4_source *source, buffer *out);

/* For each instruction, the one that it branches to; and how deeply it is nested. */
typedef struct vec4_label {
    uint32_t target;
    uint32_t depth;
} vec4_label;

vec4_label *vec4_find_labels(arena *memory, const vec4_program *code);

/* reflect.c */
double vec4_initial_value(const program_symbol *symbol, uint32_t scalar);
void vec4_reflect(const backend *be, fact *record);

#endif
