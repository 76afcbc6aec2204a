/* What the parts of the SPIR-V reader share.
 *
 * A composite is kept flat, as the IR values of its vectors. Phis become local variables, and so do
 * values that are used outside the construct that made them; variables_to_ssa undoes both.
 *
 * Nothing in a module is trusted. Operands are checked as far as building needs, each id's values
 * are made to agree with its type, and the validator checks the rest. */
#ifndef SHALE_FRONT_SPIRV_READER_H
#define SHALE_FRONT_SPIRV_READER_H

#include "front/math/math.h"
#include "front/spirv/spirv.h"
#include "ir/formula.h"

#include <spirv/unified1/spirv.h>

enum {
    SPIRV_HEADER_WORDS = 5,
    SPIRV_NO_MEMBER = INT32_MAX,
};

/* It is non-semantic, and newer than some headers. */
#define SPIRV_EXTENDED_WITH_FORWARD_REFS ((SpvOp)4433)

typedef struct spirv_module {
    const source_file *file;
    const uint32_t *words; /* in the host's order */
    uint32_t word_count;
    uint32_t id_bound;
    uint32_t first_function; /* its offset */
    uint32_t entry_count;
} spirv_module;

typedef struct spirv_type {
    const ir_type *ir; /* null for a function, and for a pointer that is not an address */
    uint32_t depth;
    uint32_t format; /* of an image, or of the images in an array */
    bool is_buffer_block;
    bool is_nameless; /* of a structure, or of those in an array */
    bool is_depth;

    const struct spirv_type *pointee; /* the rest is of a pointer */
    SpvStorageClass storage;
    uint32_t stride_bytes;
    ir_type *address; /* `ir`, if it is a physical one */
} spirv_type;

static inline bool spirv_is_wide(const spirv_type *type)
{
    return type->ir && ir_base_kind(type->ir->base) == IR_I64;
}

typedef struct spirv_decoration {
    struct spirv_decoration *next;
    uint32_t member;  /* or SPIRV_NO_MEMBER */
    uint32_t kind;    /* SpvDecoration */
    uint32_t value;   /* its first operand, or 0 */
    const char *name; /* of a member; this is then no decoration */
} spirv_decoration;

typedef enum spirv_id_kind {
    ID_UNDEFINED,
    ID_TYPE,
    ID_VALUE,
    ID_STORED, /* a value whose size is not known yet; its one part refers to a copy of it */
    ID_POINTER,
    ID_TEXEL,     /* a pointer into an image; its parts are the image, coordinate and sample */
    ID_VARIABLE,  /* of the module, and not used yet */
    ID_BUILT_INS, /* a block whose members are variables of their own */
    ID_FUNCTION,
    ID_LABEL,
    ID_GLSL_SET,
    ID_PRINT_SET,
    ID_TRINARY_SET,
    ID_IGNORED_SET,
    ID_STRING,
} spirv_id_kind;

typedef struct spirv_id {
    uint8_t kind;           /* spirv_id_kind */
    uint8_t flags;          /* for the instructions that compute it */
    bool is_specialization; /* an OpSpecConstant or its kin, even if it has been given its value */
    bool is_wide;           /* a 64-bit integer; known before its function is read */
    uint32_t offset;        /* of the instruction that declares a variable, function or string */
    const char *name;
    spirv_decoration *decorations;
    const spirv_type *type;
    const ir_function *owner; /* null outside functions */
    const ir_value *parts;    /* a pointer has one, its reference */
    ir_value extra;           /* the sampler of a sampled image; the lane that a pointer selects */
    union {
        ir_function *function;
        struct spirv_block *block;
        ir_variable **members; /* of ID_BUILT_INS: those that are used */
        ir_variable *phi;      /* the local that stands for a phi */
    };
} spirv_id;

typedef struct spirv_reader {
    context *ctx;
    arena *memory;
    const spirv_module *module;
    const spirv_read_options *options;
    ir_shader *shader;
    ir_builder b;
    bool keeps_specialization;
    source_loc defaults_needed; /* where something cannot follow a specialisation constant */

    spirv_id **ids;
    VEC(spirv_id *) called;   /* functions, in the order in which they are first called */
    uint64_t aggregate_parts; /* see spirv_count_parts() */

    /* The instruction that is being read. */
    uint32_t offset;
    const uint32_t *words;
    uint32_t count;
    SpvOp op;

    /* Of the function that is being read. A region is an arm or a loop's body. */
    ir_value returned;
    uint32_t region;
    VEC(bool) is_open;     /* by region */
    VEC(uint32_t) regions; /* by the id of an IR instruction; later ones are in `region` */
    map spills;            /* from the same to a position in the function's locals */
} spirv_reader;

/* instruction.c: the words of the current instruction. Positions count its first word as 0. */
_Noreturn void spirv_fail(const spirv_reader *r, const char *format, ...) PRINTF_LIKE(2, 3);
void spirv_require(const spirv_reader *r, bool condition, const char *fault);
void spirv_require_result_fits(const spirv_reader *r, bool fits);
_Noreturn void spirv_refuse_pointer_value(const spirv_reader *r);

/* Makes the instruction at that offset the current one, and returns the offset of the next. */
uint32_t spirv_seek(spirv_reader *r, uint32_t offset);
uint32_t spirv_word(const spirv_reader *r, uint32_t position);

char *spirv_unpack_text(arena *memory, const uint32_t *words, uint32_t count);

/* Made safe to print. Moves `*position` past the string. */
const char *spirv_string(const spirv_reader *r, uint32_t *position);
spirv_id *spirv_id_at(spirv_reader *r, uint32_t position);
spirv_id *spirv_expect(spirv_reader *r, uint32_t position, spirv_id_kind kind);

/* Gives its kind to an id that must have none yet. */
spirv_id *spirv_claim(spirv_reader *r, uint32_t position, spirv_id_kind kind);

/* A type that values can have. */
const ir_type *spirv_data_type(spirv_reader *r, uint32_t position);

/* values.c. The first also gives the builder the result's flags, so call it before building. */
const ir_type *spirv_result_type(spirv_reader *r);
ir_value *spirv_new_parts(spirv_reader *r, const ir_type *type);

/* Bounds the work on arrays and structures that makes no instructions, which would count. */
void spirv_count_parts(spirv_reader *r, uint32_t count);

/* The result: by its vectors; one value of any kind of id; and a scalar or vector, checked. */
spirv_id *spirv_define_parts(spirv_reader *r, const ir_value *parts);
spirv_id *spirv_define_as(spirv_reader *r, spirv_id_kind kind, ir_value part);
void spirv_define(spirv_reader *r, ir_value value);

/* Whether flat values of one type can stand for the other. Signedness and layout do not matter. */
bool spirv_is_alike(spirv_reader *r, const ir_type *a, const ir_type *b);

/* A value as it can be used here, wherever it was made. */
ir_value spirv_reach(spirv_reader *r, ir_value value);
uint32_t spirv_open_region(spirv_reader *r);
void spirv_close_region(spirv_reader *r, uint32_t outer);

/* The type of an operand, and some or all of its vectors. */
const ir_type *spirv_type_at(spirv_reader *r, uint32_t position);
const ir_value *spirv_some_parts(spirv_reader *r, uint32_t position, uint32_t first,
                                 uint32_t count);
const ir_value *spirv_parts(spirv_reader *r, uint32_t position, const ir_type **type);

/* Operands: of the given type; a scalar or vector; and one of a class, which is 'f', 'i', 'b' or
 * 'a' for any, with so many lanes, or with 0 any number. */
const ir_value *spirv_parts_of_type(spirv_reader *r, uint32_t position, const ir_type *type);
ir_value spirv_value(spirv_reader *r, uint32_t position);
ir_value spirv_operand(spirv_reader *r, uint32_t position, char class, unsigned lanes);
ir_value spirv_index(spirv_reader *r, uint32_t position); /* a scalar integer, made 32 bits wide */
uint32_t spirv_constant(spirv_reader *r, uint32_t position);

/* A scalar that is made outside functions, which may depend on specialisation constants. */
const ir_formula *spirv_formula(spirv_reader *r, ir_value scalar);

/* Its bits, for a use that cannot follow them. */
uint64_t spirv_default_bits(spirv_reader *r, ir_value scalar);
math_matrix spirv_matrix(spirv_reader *r, uint32_t position);
void spirv_define_matrix(spirv_reader *r, math_matrix matrix);

/* decorations.c */
const spirv_decoration *spirv_find_decoration(const spirv_id *id, SpvDecoration kind);
void spirv_qualify(spirv_reader *r, const spirv_decoration *decoration, ir_qualifiers *qualifiers);

void spirv_take_local_size(spirv_reader *r, unsigned axis, ir_value size);

/* variables.c */
ir_mode spirv_mode(spirv_reader *r, const spirv_type *pointer);
void spirv_create_variable(spirv_reader *r, spirv_id *id);
ir_value spirv_built_in_member(spirv_reader *r, spirv_id *block, uint32_t member);
ir_value spirv_load_system_value(spirv_reader *r, SpvBuiltIn number); /* a scalar one */

/* memory.c */
typedef struct spirv_pointer {
    ir_value ref;
    ir_value lane; /* of the vector that `ref` refers to, or IR_NONE */
} spirv_pointer;

spirv_pointer spirv_pointer_at(spirv_reader *r, uint32_t position);

/* Adds qualifier flags to the variable that `ref` leads into, if that is known. */
void spirv_note_use(ir_value ref, uint32_t flags);

/* If the result at hand is nonuniform, so are the indices that lead to `ref`, if there is one. */
void spirv_spread_nonuniform(spirv_reader *r, ir_value ref);

ir_value spirv_address_of(spirv_reader *r, uint32_t position);
void spirv_load_parts(spirv_reader *r, ir_value ref, ir_value *parts);
void spirv_store_parts(spirv_reader *r, ir_value ref, const ir_value *parts);
void spirv_store_value(spirv_reader *r, spirv_pointer pointer, ir_value value);

/* image.c: an atomic operation on a texel pointer. */
ir_value spirv_image_atomic(spirv_reader *r, const spirv_id *texel, ir_atomic atomic, ir_value data,
                            ir_value comparand);

/* function.c */
ir_function *spirv_declare_function(spirv_reader *r, spirv_id *id);
void spirv_read_function(spirv_reader *r, spirv_id *id);

/* Each reads the current instruction if it is one of its own, and says whether it was. */
bool spirv_read_annotation(spirv_reader *r);
bool spirv_read_type(spirv_reader *r);
bool spirv_read_constant(spirv_reader *r);
bool spirv_read_variable(spirv_reader *r);
bool spirv_read_memory(spirv_reader *r);
bool spirv_read_composite(spirv_reader *r);
bool spirv_read_arithmetic(spirv_reader *r);
bool spirv_read_image(spirv_reader *r);
bool spirv_read_parallel(spirv_reader *r);
void spirv_read_extended(spirv_reader *r);
void spirv_read_execution_mode(spirv_reader *r);

/* arithmetic.c. A pattern has a class for each operand: in lower case with the lanes of the first
 * operand, and in upper case a scalar. */
void spirv_read_operands(spirv_reader *r, uint32_t first, const char *pattern, ir_value *operands);
void spirv_define_pair(spirv_reader *r, ir_value first, ir_value second);

#endif
