/* The AMD target: its options, and all that a driver needs to launch its code. The contract is that
 * of Mesa's RADV; docs/amd.md states it, with what shale settles where RADV leaves a choice. */
#ifndef SHALE_TARGET_AMD_AMD_H
#define SHALE_TARGET_AMD_AMD_H

#include "target/amd/chip.h"
#include "target/target.h"

extern const target amd_target;

enum {
    AMD_MAX_SETS = 8,
    AMD_MAX_LOCATIONS = 32,
    AMD_MAX_COLORS = 8,
    AMD_MAX_PATCH_POINTS = 32,
};

#define AMD_NO_PARAMETER UINT32_MAX

/* ---- The pipeline layout ---- */

typedef enum amd_descriptor_type {
    AMD_SAMPLER,
    AMD_COMBINED_IMAGE_SAMPLER,
    AMD_SAMPLED_IMAGE,
    AMD_STORAGE_IMAGE,
    AMD_UNIFORM_TEXEL_BUFFER,
    AMD_STORAGE_TEXEL_BUFFER,
    AMD_UNIFORM_BUFFER,
    AMD_STORAGE_BUFFER,
    AMD_UNIFORM_BUFFER_DYNAMIC,
    AMD_STORAGE_BUFFER_DYNAMIC,
    AMD_INPUT_ATTACHMENT,
} amd_descriptor_type;

typedef struct amd_binding {
    uint32_t set;
    uint32_t binding;
    amd_descriptor_type type;
    uint32_t count;
    uint32_t stages; /* a bit for each ir_stage */

    /* The compiler works these out. A dynamic buffer's offset is in the push constant block. */
    uint32_t offset_bytes;
    uint32_t stride_bytes;
} amd_binding;

typedef struct amd_layout {
    VEC(amd_binding) bindings;
    uint32_t push_constant_bytes; /* without the dynamic buffers' descriptors */

    uint32_t set_bytes[AMD_MAX_SETS]; /* the compiler works these out */
    uint32_t dynamic_count;
} amd_layout;

/* What a variable is reached through. The nth opaque value or block in it is element n of the
 * binding. Whatever the binding's type, an image or a texel buffer is at the start of an element.
 */
typedef struct amd_resource {
    const char *name;
    const ir_variable *variables[IR_STAGE_COUNT]; /* null in a stage that does not use it */
    uint32_t binding;                             /* an index into the layout's list */

    /* It is the storage buffer of all the atomic counters that have this OpenGL binding. */
    bool holds_counters;
    uint32_t counter_binding;
} amd_resource;

/* A symbol outside any block. All lie in one uniform buffer. Scalar n of it is at
 * `offset_bytes + n * scalar_bytes`, in the low bytes if it is narrower; a bool is 0 or 1. */
typedef struct amd_loose_uniform {
    uint32_t symbol; /* an index into the program's uniforms */
    uint32_t offset_bytes;
    uint32_t scalar_bytes; /* 4 or 8 */
} amd_loose_uniform;

/* ---- Options ---- */

typedef enum amd_color_format {
    AMD_COLOR_ZERO,
    AMD_COLOR_32_R,
    AMD_COLOR_32_GR,
    AMD_COLOR_32_AR,
    AMD_COLOR_FP16_ABGR,
    AMD_COLOR_UNORM16_ABGR,
    AMD_COLOR_SNORM16_ABGR,
    AMD_COLOR_UINT16_ABGR,
    AMD_COLOR_SINT16_ABGR,
    AMD_COLOR_32_ABGR,
} amd_color_format;

/* Zeroed, everything is derived from the shaders. */
typedef struct amd_options {
    amd_layout layout;
    bool has_layout;
    uint32_t instance_rate_inputs;
    bool as_es;          /* for a last vertex stage whose geometry shader is compiled apart */
    uint32_t col_format; /* 4 bits for each location; derived, 32_ABGR for each that is written */
    bool has_col_format;
    uint32_t is_int8;
    bool unsafe_math;
    bool lacks_spill;      /* the opposite of supports_spill */
    bool wave32;           /* from GFX10; geometry and copy shaders keep 64 lanes */
    uint32_t patch_points; /* of an input patch; 0 is 3 */
    uint32_t max_vgprs;    /* 0 leaves it to the back end */
    bool writes_bare_code; /* in place of the ELF object */
} amd_options;

/* ---- Facts ---- */

/* The hardware's stages. From GFX9, HS has the vertex shader in it too, and GS the stage before. */
typedef enum amd_stage {
    AMD_LS,
    AMD_HS,
    AMD_ES,
    AMD_GS,
    AMD_VS, /* a vertex shader, an evaluation shader or the copy shader */
    AMD_PS,
    AMD_CS,
} amd_stage;

/* The user SGPRs besides the set pointers, in their order. The sets come after the first. */
typedef enum amd_user_slot {
    AMD_USER_RING_TABLE,       /* 2; in a compute shader, words 0 and 1 of the scratch descriptor */
    AMD_USER_SET_TABLE,        /* 2: the address of the indirect set pointers */
    AMD_USER_PUSH_CONSTANTS,   /* 2 */
    AMD_USER_VERTEX_BUFFERS,   /* 2 */
    AMD_USER_DRAW,             /* 3: base vertex, start instance, draw index */
    AMD_USER_GSVS,             /* 2: stride, record count */
    AMD_USER_SAMPLE_POSITIONS, /* 2 */
    AMD_USER_GROUP_COUNTS,     /* 3 */
    AMD_USER_VIEW_INDEX,       /* 1, if it is read */
    AMD_USER_SLOT_COUNT
} amd_user_slot;

typedef struct amd_user_location {
    int32_t sgpr; /* -1 if it is absent or indirect */
    uint32_t count;
    bool is_indirect;         /* the pointer is in the set table */
    uint32_t indirect_offset; /* in bytes */
} amd_user_location;

/* What the code itself asks for. */
typedef struct amd_config {
    uint32_t sgprs;
    uint32_t vgprs;
    uint32_t spilled_sgprs;
    uint32_t spilled_vgprs;
    uint32_t lds_bytes;     /* of a group */
    uint32_t scratch_bytes; /* of a wave */
    uint32_t ps_input_ena;
    uint32_t ps_input_addr;
    uint32_t float_mode;
    uint32_t waves_per_simd;
} amd_config;

/* Of a vertex, evaluation or copy shader. An ES or LS reports no exports. */
typedef struct amd_vertex_facts {
    uint32_t vgpr_comp_cnt;
    uint32_t input_mask; /* the attribute locations that it fetches */
    uint32_t param_exports;
    uint32_t pos_exports;
    uint32_t export_mask;
    bool writes_pointsize;
    bool writes_layer;
    bool writes_viewport_index;
    uint32_t clip_dist_mask;
    uint32_t cull_dist_mask;
    uint32_t prim_id_output; /* these two may be AMD_NO_PARAMETER */
    uint32_t layer_output;
    bool as_es;
    uint32_t esgs_itemsize;
} amd_vertex_facts;

typedef struct amd_fragment_facts {
    uint32_t num_interp;
    uint32_t input_mask;
    uint32_t flat_shaded_mask; /* by attribute */
    uint32_t output_mask;      /* 2^k - 1 for k colour exports */
    uint32_t color_locations;  /* a bit for each location that is exported, in order of target */
    uint32_t spi_col_format;   /* by target: the key, with its gaps closed */
    uint32_t z_format;
    bool dual_source; /* the second export is the second source of the first attachment */
    bool has_pcoord;
    bool prim_id_input;
    bool layer_input;
    bool can_discard;
    bool writes_z;
    bool writes_stencil;
    bool writes_sample_mask;
    bool writes_memory;
    bool early_fragment_test;
    bool force_persample;
} amd_fragment_facts;

typedef struct amd_geometry_facts {
    uint32_t vertices_in;
    uint32_t vertices_out;
    uint32_t invocations;
    uint32_t output_prim;
    uint32_t gsvs_vertex_size;
    uint32_t max_gsvs_emit_size;
    uint32_t es_vertices_per_group; /* merged: the most that LDS has room for */
    uint32_t primitives_per_group;
} amd_geometry_facts;

/* Of the control and the evaluation shader alike. A group is one wave. Patch p of a group has
 * LS vertices, and HS lanes, from p times the input, and the output, points. */
typedef struct amd_tessellation_facts {
    uint32_t input_points;
    uint32_t output_points;
    uint32_t patches_per_group;   /* at most */
    uint32_t offchip_patch_bytes; /* patch p is at the off-chip offset plus p times this */
    ir_primitive domain;          /* which settles how many levels the factor ring gets */
    ir_spacing spacing;
    bool is_clockwise;
    bool point_mode;
} amd_tessellation_facts;

typedef struct amd_binary {
    amd_stage hardware;
    uint32_t stages; /* a bit for each ir_stage in it; none in a copy shader */
    uint32_t wave_size;
    buffer object; /* ELF */
    const uint8_t *code;
    uint32_t code_bytes;
    uint32_t table_bytes; /* the last of those, which are constants that the code reads */
    uint32_t instructions;
    const char *listing; /* if wanted */

    amd_user_location sets[AMD_MAX_SETS];
    amd_user_location slots[AMD_USER_SLOT_COUNT];
    uint32_t num_user_sgprs; /* in a merged program: s0-s1, and those from s8 */
    uint32_t num_input_sgprs;
    uint32_t num_input_vgprs;
    amd_config config;

    /* Those that concern it; the others are zeroed. */
    amd_vertex_facts vs;
    amd_fragment_facts fs;
    amd_geometry_facts gs;
    amd_tessellation_facts tess;
    uint32_t block_size[3];
} amd_binary;

/* What target_output.details points to, in the first output of the list.
 *
 * The vertex shader finds vector i of an attribute at location `places[vertex].slot + i`, or at
 * `slot + 2 * i` and the next if it has three or four lanes of 64 bits; 64-bit lanes are fetched as
 * pairs of 32-bit words. A fragment output's location is in `places[fragment].slot`, and
 * gl_FragColor goes to every location that has a format. Varyings need nothing but the masks.
 *
 * OpenGL's shaders take the hardware's y for their own unless the key flips it. A four-lane shadow
 * lookup leaves its depth mode to the image's channel selects. */
typedef struct amd_program {
    const program *linked;
    const amd_chip *chip;
    amd_options options; /* with all that was derived */
    VEC(amd_resource) resources;
    VEC(amd_loose_uniform) loose_uniforms;
    uint32_t loose_binding; /* an index into the layout's list, if there are loose uniforms */
    uint32_t loose_bytes;
    VEC(amd_binary) binaries; /* in the order in which they run */
} amd_program;

/* As reflection spells them. */
const char *amd_stage_name(amd_stage stage);
const char *amd_user_slot_name(amd_user_slot slot);
const char *amd_descriptor_type_name(amd_descriptor_type type);

static inline bool amd_is_dynamic(amd_descriptor_type type)
{
    return type == AMD_UNIFORM_BUFFER_DYNAMIC || type == AMD_STORAGE_BUFFER_DYNAMIC;
}

#endif
