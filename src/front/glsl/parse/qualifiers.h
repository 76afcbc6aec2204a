/* The qualifiers of a declaration, as they are written. */
#ifndef SHALE_FRONT_GLSL_PARSE_QUALIFIERS_H
#define SHALE_FRONT_GLSL_PARSE_QUALIFIERS_H

#include "front/glsl/tree.h"

/* Sets of the qualifiers that are keywords. */
#define WORD_OF(token) BIT((token)-TOKEN_FIRST_QUALIFIER)
#define WORD(name) WORD_OF(TOKEN_##name)
#define STORAGE_WORDS                                                                              \
    (WORD(CONST) | WORD(ATTRIBUTE) | WORD(VARYING) | WORD(UNIFORM) | WORD(BUFFER) | WORD(SHARED) | \
     DIRECTION_WORDS)
#define DIRECTION_WORDS (WORD(IN) | WORD(OUT) | WORD(INOUT))
#define AUXILIARY_WORDS (WORD(CENTROID) | WORD(SAMPLE) | WORD(PATCH))
#define INTERPOLATION_WORDS (WORD(SMOOTH) | WORD(FLAT) | WORD(NOPERSPECTIVE))
#define PRECISION_WORDS (WORD(LOWP) | WORD(MEDIUMP) | WORD(HIGHP))
#define MEMORY_WORDS                                                                               \
    (WORD(COHERENT) | WORD(VOLATILE) | WORD(RESTRICT) | WORD(READONLY) | WORD(WRITEONLY))

/* Sets of the IR's flags. */
#define INTERPOLATION_FLAGS ((uint32_t)(IR_SMOOTH | IR_FLAT | IR_NOPERSPECTIVE))
#define MEMORY_FLAGS                                                                               \
    ((uint32_t)(IR_COHERENT | IR_VOLATILE | IR_RESTRICT | IR_READONLY | IR_WRITEONLY))
#define PACKING_FLAGS                                                                              \
    ((uint32_t)(IR_STD140 | IR_STD430 | IR_SCALAR_LAYOUT | IR_SHARED_LAYOUT | IR_PACKED_LAYOUT))

/* What layout() can set. Words that exclude each other are values of one of these. */
typedef enum glsl_layout_id {
#define X(name, text) LAYOUT_##name,
    IR_LAYOUTS(X)
#undef X
    LAYOUT_PACKING,      /* one of PACKING_FLAGS */
    LAYOUT_MATRIX_ORDER, /* IR_ROW_MAJOR or 0 */
    LAYOUT_PUSH_CONSTANT,
    LAYOUT_REFERENCE,
    LAYOUT_REFERENCE_ALIGN,
    LAYOUT_ORIGIN_UPPER_LEFT,
    LAYOUT_PIXEL_CENTER_INTEGER,
    LAYOUT_DEPTH,
    LAYOUT_EARLY_FRAGMENT_TESTS,
    LAYOUT_POST_DEPTH_COVERAGE,
    LAYOUT_INTERLOCK,
    LAYOUT_BLEND_EQUATIONS,
    LAYOUT_PRIMITIVE,
    LAYOUT_SPACING,
    LAYOUT_CLOCKWISE,
    LAYOUT_POINT_MODE,
    LAYOUT_VERTICES,
    LAYOUT_MAX_VERTICES,
    LAYOUT_INVOCATIONS,
    LAYOUT_LOCAL_SIZE_X,
    LAYOUT_LOCAL_SIZE_Y,
    LAYOUT_LOCAL_SIZE_Z,
    LAYOUT_LOCAL_SIZE_X_ID,
    LAYOUT_LOCAL_SIZE_Y_ID,
    LAYOUT_LOCAL_SIZE_Z_ID,
    LAYOUT_DERIVATIVE_GROUP,
    LAYOUT_ID_COUNT
} glsl_layout_id;

#define LAYOUT_OF(id) (UINT64_C(1) << (id))
#define LAYOUT(name) LAYOUT_OF(LAYOUT_##name)
#define XFB_LAYOUTS (LAYOUT(XFB_BUFFER) | LAYOUT(XFB_OFFSET) | LAYOUT(XFB_STRIDE))

typedef struct glsl_layout {
    const char *word;
    uint32_t value;
    source_loc loc;
} glsl_layout;

typedef struct glsl_qualifiers {
    uint32_t words;
    source_loc loc;
    uint64_t given_layouts;
    glsl_layout *layouts;                   /* by glsl_layout_id; only those given are set */
    const glsl_function **subroutine_types; /* of `subroutine(a, b)` */
    uint32_t subroutine_type_count;
} glsl_qualifiers;

/* Null if it is not given. */
static inline const glsl_layout *find_layout(const glsl_qualifiers *qualifiers, glsl_layout_id id)
{
    return qualifiers->given_layouts & LAYOUT_OF(id) ? &qualifiers->layouts[id] : NULL;
}

static inline uint32_t layout_or(const glsl_qualifiers *qualifiers, glsl_layout_id id,
                                 uint32_t fallback)
{
    return qualifiers->given_layouts & LAYOUT_OF(id) ? qualifiers->layouts[id].value : fallback;
}

/* The texel type of an image format. */
ir_base glsl_format_base(uint32_t format);

#endif
