/* ARB_vertex_program and ARB_fragment_program: what the parts of the parser share. */
#ifndef SHALE_FRONT_VEC4_ARB_H
#define SHALE_FRONT_VEC4_ARB_H

#include "base/names.h"
#include "front/vec4/scanner.h"
#include "front/vec4/vec4.h"

/* Those of Mesa's software drivers, far above the minimums of the specifications. */
enum {
    ARB_MAX_ENVIRONMENT = 256,
    ARB_MAX_PARAMETERS = 4096,
    ARB_MAX_ATTRIBUTES = 16,
    ARB_MAX_COORDS = 8, /* also lights, clip planes, draw buffers and program matrices */
    ARB_MAX_UNITS = 32,
};

typedef enum arb_option {
    ARB_POSITION_INVARIANT,
    ARB_FOG_EXP,
    ARB_FOG_EXP2,
    ARB_FOG_LINEAR,
    ARB_FASTEST,
    ARB_NICEST,
    ARB_DRAW_BUFFERS,
    ARB_SHADOW,
    ARB_ORIGIN_UPPER_LEFT,
    ARB_PIXEL_CENTER_INTEGER,
} arb_option;

/* A list of choices for the scanner. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef VEC(vec4_source) arb_parameters;

typedef struct arb_parser {
    scanner s;
    vec4_program *code;
    source_loc loc; /* of the statement */
    uint32_t options;
    uint32_t register_counts[VEC4_FILE_COUNT];
    map declared;              /* from what an input or output means to its register */
    name_table uniform_names;  /* the id is the constant buffer */
    VEC(uint32_t) uniforms;    /* by that id: the number of the declaration */
    uint32_t named_attributes; /* a bit for each, by the generic attribute that it aliases */
    uint32_t generic_attributes;
} arb_parser;

static inline bool arb_is_vertex(const arb_parser *p)
{
    return p->code->stage == IR_STAGE_VERTEX;
}

/* arb_program.c: adding to the register program. */
vec4_register arb_add_registers(arb_parser *p, vec4_declaration declared, uint32_t count);
vec4_register arb_temporary(arb_parser *p);
vec4_register arb_interface(arb_parser *p, vec4_file file, vec4_semantic semantic, uint32_t index);
vec4_source arb_constant(arb_parser *p, const float values[4]);

/* A vector of a uniform. With no type, it is an array of vec4 that grows to hold the vector. */
vec4_source arb_uniform(arb_parser *p, const char *name, const ir_type *type, uint32_t vector);
vec4_instr *arb_emit(arb_parser *p, vec4_op op, vec4_register to, unsigned mask,
                     const vec4_source *sources);

/* What the options add before END. `color` stands in for the result, if there is fog. */
void arb_transform_position(arb_parser *p);
void arb_apply_fog(arb_parser *p, vec4_register color);

/* arb_bindings.c. Each takes the first word too. */
vec4_register arb_parse_attribute(arb_parser *p);
vec4_register arb_parse_result(arb_parser *p);

/* Appends one parameter, or for a range or a matrix in an array, several. */
void arb_parse_parameter(arb_parser *p, bool is_in_array, arb_parameters *list);

/* "[n]", with n below `count`. */
uint32_t arb_parse_subscript(scanner *s, uint32_t count);

#endif
