/* The enumerations of register programs, with TGSI's spelling and the IR's meaning for each. */
#ifndef SHALE_IR_VEC4_WORDS_H
#define SHALE_IR_VEC4_WORDS_H

#include "ir/shader.h"

/* clang-format off */
#define VEC4_FILES(X) \
    X(NULL) X(CONST) X(IN) X(OUT) X(TEMP) X(SAMP) X(ADDR) X(IMM) X(SV) X(IMAGE) X(SVIEW) \
    X(BUFFER) X(MEMORY) X(CONSTBUF) X(HWATOMIC) X(PRED)

/* Name, dimension, whether it has layers, compares, and has samples. */
#define VEC4_TARGETS(X) \
    X(UNKNOWN, 2D, 0, 0, 0)         X(BUFFER, BUFFER, 0, 0, 0) \
    X(1D, 1D, 0, 0, 0)              X(SHADOW1D, 1D, 0, 1, 0) \
    X(2D, 2D, 0, 0, 0)              X(SHADOW2D, 2D, 0, 1, 0) \
    X(3D, 3D, 0, 0, 0) \
    X(CUBE, CUBE, 0, 0, 0)          X(SHADOWCUBE, CUBE, 0, 1, 0) \
    X(RECT, RECT, 0, 0, 0)          X(SHADOWRECT, RECT, 0, 1, 0) \
    X(1D_ARRAY, 1D, 1, 0, 0)        X(SHADOW1D_ARRAY, 1D, 1, 1, 0) \
    X(2D_ARRAY, 2D, 1, 0, 0)        X(SHADOW2D_ARRAY, 2D, 1, 1, 0) \
    X(CUBEARRAY, CUBE, 1, 0, 0)     X(SHADOWCUBEARRAY, CUBE, 1, 1, 0) \
    X(2D_MSAA, 2D, 0, 0, 1)         X(2D_ARRAY_MSAA, 2D, 1, 0, 1)

/* Name; the built-in that it is with index 0, with its base type and lanes. A negative count is
 * the length of an array of scalars, four to a register. Some differ by stage: see the users. */
#define VEC4_SEMANTICS(X) \
    X(NONE, NONE, FLOAT, 4) \
    X(GENERIC, NONE, FLOAT, 4) \
    X(PATCH, NONE, FLOAT, 4) \
    X(NORMAL, NONE, FLOAT, 4) \
    X(EDGEFLAG, NONE, FLOAT, 4) \
    X(VIEWPORT_MASK, NONE, FLOAT, 4) \
    X(POSITION, POSITION, FLOAT, 4) \
    X(COLOR, COLOR, FLOAT, 4) \
    X(BCOLOR, BACK_COLOR, FLOAT, 4) \
    X(FOG, FOG_COORD, FLOAT, 1) \
    X(PSIZE, POINT_SIZE, FLOAT, 1) \
    X(TEXCOORD, TEX_COORD, FLOAT, 4) \
    X(PCOORD, POINT_COORD, FLOAT, 2) \
    X(CLIPDIST, CLIP_DISTANCE, FLOAT, -8) \
    X(CLIPVERTEX, CLIP_VERTEX, FLOAT, 4) \
    X(LAYER, LAYER, INT, 1) \
    X(VIEWPORT_INDEX, VIEWPORT_INDEX, INT, 1) \
    X(PRIM_ID, PRIMITIVE_ID, INT, 1) \
    X(STENCIL, FRAG_STENCIL, INT, 1) \
    X(SAMPLEMASK, SAMPLE_MASK, INT, -1) \
    X(TESSOUTER, TESS_LEVEL_OUTER, FLOAT, -4) \
    X(TESSINNER, TESS_LEVEL_INNER, FLOAT, -2) \
    X(FACE, FRONT_FACING, BOOL, 1) \
    X(VERTEXID, VERTEX_ID, INT, 1) \
    X(VERTEXID_NOBASE, VERTEX_ID, INT, 1) \
    X(BASEVERTEX, BASE_VERTEX, INT, 1) \
    X(INSTANCEID, INSTANCE_ID, INT, 1) \
    X(BASEINSTANCE, BASE_INSTANCE, INT, 1) \
    X(DRAWID, DRAW_ID, INT, 1) \
    X(INVOCATIONID, INVOCATION_ID, INT, 1) \
    X(VERTICESIN, PATCH_VERTICES, INT, 1) \
    X(TESSCOORD, TESS_COORD, FLOAT, 3) \
    X(SAMPLEID, SAMPLE_ID, INT, 1) \
    X(SAMPLEPOS, SAMPLE_POSITION, FLOAT, 2) \
    X(HELPER_INVOCATION, HELPER_INVOCATION, BOOL, 1) \
    X(THREAD_ID, LOCAL_ID, UINT, 3) \
    X(BLOCK_ID, WORKGROUP_ID, UINT, 3) \
    X(BLOCK_SIZE, WORKGROUP_SIZE, UINT, 3) \
    X(GRID_SIZE, WORKGROUP_COUNT, UINT, 3) \
    X(WORK_DIM, NONE, UINT, 1) \
    X(CS_USER_DATA_AMD, NONE, UINT, 4) \
    X(SUBGROUP_SIZE, SUBGROUP_SIZE, UINT, 1) \
    X(SUBGROUP_INVOCATION, SUBGROUP_INVOCATION, UINT, 1) \
    X(SUBGROUP_EQ_MASK, SUBGROUP_EQ_MASK, UINT, 4) \
    X(SUBGROUP_GE_MASK, SUBGROUP_GE_MASK, UINT, 4) \
    X(SUBGROUP_GT_MASK, SUBGROUP_GT_MASK, UINT, 4) \
    X(SUBGROUP_LE_MASK, SUBGROUP_LE_MASK, UINT, 4) \
    X(SUBGROUP_LT_MASK, SUBGROUP_LT_MASK, UINT, 4) \
    /* The named attributes of ARB programs, which TGSI lacks. */ \
    X(ARB_POSITION, VERTEX, FLOAT, 4) \
    X(ARB_NORMAL, NORMAL, FLOAT, 3) \
    X(ARB_COLOR, VERTEX_COLOR, FLOAT, 4) \
    X(ARB_SECONDARY_COLOR, VERTEX_SECONDARY_COLOR, FLOAT, 4) \
    X(ARB_FOG_COORD, VERTEX_FOG_COORD, FLOAT, 1) \
    X(ARB_TEX_COORD, MULTI_TEX_COORD, FLOAT, 4)

/* Name; the IR's property that takes its value as it is, or COUNT; any words for its values. */
#define VEC4_PROPERTIES(X) \
    X(GS_INPUT_PRIMITIVE, COUNT, vec4_primitive_words) \
    X(GS_OUTPUT_PRIMITIVE, COUNT, vec4_primitive_words) \
    X(GS_MAX_OUTPUT_VERTICES, OUTPUT_VERTICES, NULL) \
    X(GS_INVOCATIONS, INVOCATIONS, NULL) \
    X(FS_COORD_ORIGIN, ORIGIN_UPPER_LEFT, vec4_origin_words) \
    X(FS_COORD_PIXEL_CENTER, PIXEL_CENTER_INTEGER, vec4_center_words) \
    X(FS_COLOR0_WRITES_ALL_CBUFS, COUNT, NULL) \
    X(FS_DEPTH_LAYOUT, COUNT, NULL) \
    X(FS_EARLY_DEPTH_STENCIL, EARLY_FRAGMENT_TESTS, NULL) \
    X(FS_POST_DEPTH_COVERAGE, COUNT, NULL) \
    X(FS_BLEND_EQUATION_ADVANCED, COUNT, NULL) \
    X(VS_PROHIBIT_UCPS, COUNT, NULL) \
    X(VS_WINDOW_SPACE_POSITION, COUNT, NULL) \
    X(VS_BLIT_SGPRS_AMD, COUNT, NULL) \
    X(TCS_VERTICES_OUT, OUTPUT_VERTICES, NULL) \
    X(TES_PRIM_MODE, COUNT, NULL) \
    X(TES_SPACING, COUNT, NULL) \
    X(TES_VERTEX_ORDER_CW, IS_CLOCKWISE, NULL) \
    X(TES_POINT_MODE, POINT_MODE, NULL) \
    X(NUM_CLIPDIST_ENABLED, COUNT, NULL) \
    X(NUM_CULLDIST_ENABLED, COUNT, NULL) \
    X(CS_FIXED_BLOCK_WIDTH, LOCAL_SIZE_X, NULL) \
    X(CS_FIXED_BLOCK_HEIGHT, LOCAL_SIZE_Y, NULL) \
    X(CS_FIXED_BLOCK_DEPTH, LOCAL_SIZE_Z, NULL) \
    X(CS_USER_DATA_COMPONENTS_AMD, COUNT, NULL) \
    X(NEXT_SHADER, COUNT, vec4_stage_words) \
    X(LAYER_VIEWPORT_RELATIVE, COUNT, NULL) \
    X(SEPARABLE_PROGRAM, COUNT, NULL) \
    X(LEGACY_MATH_RULES, COUNT, NULL) \
    X(MUL_ZERO_WINS, COUNT, NULL)

typedef enum vec4_file {
#define X(name) VEC4_FILE_##name,
    VEC4_FILES(X)
#undef X
    VEC4_FILE_COUNT
} vec4_file;

typedef enum vec4_target {
#define X(name, ...) VEC4_TARGET_##name,
    VEC4_TARGETS(X)
#undef X
    VEC4_TARGET_COUNT
} vec4_target;

typedef enum vec4_semantic {
#define X(name, ...) VEC4_SEMANTIC_##name,
    VEC4_SEMANTICS(X)
#undef X
    VEC4_SEMANTIC_COUNT
} vec4_semantic;

typedef enum vec4_property {
#define X(name, ...) VEC4_PROPERTY_##name,
    VEC4_PROPERTIES(X)
#undef X
    VEC4_PROPERTY_COUNT
} vec4_property;
/* clang-format on */

/* Each list is in the order of its values, and ends in null. Primitives are numbered as Gallium's,
 * and formats as the IR's, after "PIPE_FORMAT_". */
extern const char *const vec4_file_words[];
extern const char *const vec4_target_words[];
extern const char *const vec4_semantic_words[];
extern const char *const vec4_property_words[];
extern const char *const vec4_stage_words[];
extern const char *const vec4_primitive_words[];
extern const char *const vec4_origin_words[];
extern const char *const vec4_center_words[];
extern const char *const vec4_format_words[];

typedef struct vec4_semantic_info {
    ir_builtin builtin;
    ir_base base;
    int lanes;
} vec4_semantic_info;

typedef struct vec4_property_info {
    ir_property same;
    const char *const *words;
} vec4_property_info;

enum {
    VEC4_FORMAT_COUNT = 40, /* the IR's that follow have 64 bits */
    VEC4_MEMBAR_BITS = 5,
};

/* For each bit of a MEMBAR's operand, the IR_BARRIER_ bit. */
extern const uint8_t vec4_membar_meanings[VEC4_MEMBAR_BITS];

extern const ir_shape vec4_target_shapes[VEC4_TARGET_COUNT];
extern const vec4_semantic_info vec4_semantics[VEC4_SEMANTIC_COUNT];
extern const vec4_property_info vec4_properties[VEC4_PROPERTY_COUNT];

/* The two directions between a program's properties and a shader's. TGSI calls row 0 the top, so
 * its LOWER_LEFT is OpenGL's origin_upper_left. */
void vec4_properties_to_ir(const uint32_t properties[VEC4_PROPERTY_COUNT], ir_shader *shader);
void vec4_properties_from_ir(const ir_shader *shader, uint32_t properties[VEC4_PROPERTY_COUNT]);

/* The generic attribute that a named one aliases. `unit` is for texture coordinates. */
uint32_t vec4_attribute_alias(ir_builtin builtin, uint32_t unit);

/* Where a lookup's operands lie in its first source, whose channels start with the coordinates. The
 * reference is past the last channel if it goes in the second source. */
unsigned vec4_coordinate_count(ir_shape shape);
unsigned vec4_reference_channel(ir_shape shape);

#endif
