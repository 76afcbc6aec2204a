/* What a declaration says besides its type. Variables and members share it. */
#ifndef SHALE_IR_QUALIFIERS_H
#define SHALE_IR_QUALIFIERS_H

#include "base/util.h"

/* clang-format off */
#define IR_QUALIFIER_FLAGS(X) \
    X(INVARIANT, invariant) \
    X(PRECISE, precise) \
    X(SMOOTH, smooth)               /* written out; the default has none of these three */ \
    X(FLAT, flat) \
    X(NOPERSPECTIVE, noperspective) \
    X(CENTROID, centroid) \
    X(PER_SAMPLE, sample) \
    X(PATCH, patch) \
    X(COHERENT, coherent) \
    X(VOLATILE, volatile) \
    X(RESTRICT, restrict) \
    X(READONLY, readonly) \
    X(WRITEONLY, writeonly) \
    X(ROW_MAJOR, row_major)         /* set on every member that it governs */ \
    X(STD140, std140) \
    X(STD430, std430) \
    X(SCALAR_LAYOUT, scalar) \
    X(SHARED_LAYOUT, shared_layout) \
    X(PACKED_LAYOUT, packed) \
    X(ANONYMOUS, anonymous)         /* a block with no instance name */ \
    X(IMPLICIT_SIZE, implicit_size) /* an array sized by its largest index */ \
    X(REDECLARED, redeclared)       /* in a gl_PerVertex that the source declares */ \
    X(IS_READ, read)                /* statically, anywhere in the source */ \
    X(IS_WRITTEN, written) \
    X(PER_VERTEX, per_vertex)       /* a fragment input: an array of what the corners gave */

#define IR_LAYOUTS(X) \
    X(LOCATION, location) \
    X(COMPONENT, component) \
    X(INDEX, index) \
    X(SET, set) \
    X(BINDING, binding) \
    X(OFFSET, offset) \
    X(ALIGN, align) \
    X(MATRIX_STRIDE, matrix_stride) \
    X(STREAM, stream) \
    X(XFB_BUFFER, xfb_buffer) \
    X(XFB_OFFSET, xfb_offset) \
    X(XFB_STRIDE, xfb_stride) \
    X(CONSTANT_ID, constant_id) \
    X(ATTACHMENT, input_attachment_index) \
    X(FORMAT, format)               /* of an image, numbered as SPIR-V's Image Format */

/* The inputs, outputs and system values that a stage shares with fixed hardware. */
#define IR_BUILTINS(X) \
    X(NONE, none) \
    X(VERTEX, vertex)                       /* compatibility attributes */ \
    X(NORMAL, normal) \
    X(VERTEX_COLOR, vertex_color) \
    X(VERTEX_SECONDARY_COLOR, vertex_secondary_color) \
    X(VERTEX_FOG_COORD, vertex_fog_coord) \
    X(MULTI_TEX_COORD, multi_tex_coord)     /* the unit is the INDEX layout */ \
    X(POSITION, position) \
    X(POINT_SIZE, point_size) \
    X(CLIP_VERTEX, clip_vertex) \
    X(CLIP_DISTANCE, clip_distance) \
    X(CULL_DISTANCE, cull_distance) \
    X(COLOR, color)                         /* gl_FrontColor, and gl_Color of a fragment */ \
    X(SECONDARY_COLOR, secondary_color) \
    X(BACK_COLOR, back_color) \
    X(BACK_SECONDARY_COLOR, back_secondary_color) \
    X(TEX_COORD, tex_coord) \
    X(FOG_COORD, fog_coord) \
    X(LAYER, layer) \
    X(VIEWPORT_INDEX, viewport_index) \
    X(PRIMITIVE_ID, primitive_id) \
    X(TESS_LEVEL_OUTER, tess_level_outer) \
    X(TESS_LEVEL_INNER, tess_level_inner) \
    X(FRAG_COLOR, frag_color) \
    X(FRAG_DATA, frag_data) \
    X(FRAG_DEPTH, frag_depth) \
    X(FRAG_STENCIL, frag_stencil) \
    X(SAMPLE_MASK, sample_mask) \
    X(PRIMITIVE_SHADING_RATE, primitive_shading_rate) \
    X(FRAG_COORD, frag_coord)               /* from here on, only system values */ \
    X(FRONT_FACING, front_facing) \
    X(POINT_COORD, point_coord) \
    X(SAMPLE_ID, sample_id) \
    X(SAMPLE_POSITION, sample_position) \
    X(SAMPLE_MASK_IN, sample_mask_in) \
    X(HELPER_INVOCATION, helper_invocation) \
    X(VERTEX_ID, vertex_id)                 /* includes the base vertex: also gl_VertexIndex */ \
    X(INSTANCE_ID, instance_id) \
    X(INSTANCE_INDEX, instance_index)       /* includes the base instance */ \
    X(BASE_VERTEX, base_vertex) \
    X(BASE_INSTANCE, base_instance) \
    X(DRAW_ID, draw_id) \
    X(VIEW_INDEX, view_index) \
    X(INVOCATION_ID, invocation_id) \
    X(PATCH_VERTICES, patch_vertices) \
    X(TESS_COORD, tess_coord) \
    X(WORKGROUP_COUNT, workgroup_count) \
    X(WORKGROUP_SIZE, workgroup_size) \
    X(WORKGROUP_ID, workgroup_id) \
    X(LOCAL_ID, local_id) \
    X(LOCAL_INDEX, local_index) \
    X(GLOBAL_ID, global_id) \
    X(SUBGROUP_COUNT, subgroup_count) \
    X(SUBGROUP_ID, subgroup_id) \
    X(SUBGROUP_SIZE, subgroup_size) \
    X(SUBGROUP_INVOCATION, subgroup_invocation) \
    X(SUBGROUP_EQ_MASK, subgroup_eq_mask) \
    X(SUBGROUP_GE_MASK, subgroup_ge_mask) \
    X(SUBGROUP_GT_MASK, subgroup_gt_mask) \
    X(SUBGROUP_LE_MASK, subgroup_le_mask) \
    X(SUBGROUP_LT_MASK, subgroup_lt_mask) \
    X(BARYCENTRIC, barycentric) \
    X(LINEAR_BARYCENTRIC, linear_barycentric) \
    X(SHADING_RATE, shading_rate) \
    X(FRAG_SIZE, frag_size) \
    X(FRAG_INVOCATION_COUNT, frag_invocation_count) \
    X(FULLY_COVERED, fully_covered) \
    X(DEVICE_INDEX, device_index)

enum {
#define X(name, text) IR_##name##_BIT,
    IR_QUALIFIER_FLAGS(X)
#undef X
    IR_QUALIFIER_FLAG_COUNT
};

enum {
#define X(name, text) IR_##name = 1 << IR_##name##_BIT,
    IR_QUALIFIER_FLAGS(X)
#undef X
};

typedef enum ir_layout {
#define X(name, text) IR_LAYOUT_##name,
    IR_LAYOUTS(X)
#undef X
    IR_LAYOUT_COUNT
} ir_layout;

typedef enum ir_builtin {
#define X(name, text) IR_BUILTIN_##name,
    IR_BUILTINS(X)
#undef X
    IR_BUILTIN_COUNT
} ir_builtin;
/* clang-format on */

typedef enum ir_precision {
    IR_PRECISION_NONE,
    IR_PRECISION_LOW,
    IR_PRECISION_MEDIUM,
    IR_PRECISION_HIGH,
} ir_precision;

/* Zeroed, it says nothing. */
typedef struct ir_qualifiers {
    uint32_t flags;
    uint8_t precision;      /* ir_precision */
    uint8_t builtin;        /* ir_builtin */
    uint16_t given_layouts; /* a bit for each ir_layout */
    uint32_t layouts[IR_LAYOUT_COUNT];
} ir_qualifiers;

static inline bool ir_has_layout(const ir_qualifiers *qualifiers, ir_layout layout)
{
    return (qualifiers->given_layouts & BIT(layout)) != 0;
}

static inline void ir_set_layout(ir_qualifiers *qualifiers, ir_layout layout, uint32_t value)
{
    qualifiers->given_layouts |= (uint16_t)BIT(layout);
    qualifiers->layouts[layout] = value;
}

#endif
