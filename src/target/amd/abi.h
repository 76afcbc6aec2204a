/* The plan of a program: where its resources, inputs and outputs are, and what each binary gets in
 * its registers. Nothing here knows how the code is made. */
#ifndef SHALE_TARGET_AMD_ABI_H
#define SHALE_TARGET_AMD_ABI_H

#include "ir/usage.h"
#include "target/amd/amd.h"

/* Inputs and outputs lie in slots of four words. Up to AMD_RING_SLOTS these are the slots of the
 * ESGS ring, whose order the LDS and the off-chip ring of tessellation follow too. */
enum {
    AMD_SLOT_POSITION,
    AMD_SLOT_POINT_SIZE,
    AMD_SLOT_DISTANCES, /* two slots: the clip distances, then the cull distances */
    AMD_SLOT_USER = 4,
    AMD_RING_SLOTS = AMD_SLOT_USER + AMD_MAX_LOCATIONS,
    AMD_SLOT_PRIMITIVE_ID = AMD_RING_SLOTS,
    AMD_SLOT_LAYER,
    AMD_SLOT_VIEWPORT,
    AMD_SLOT_COUNT,
    AMD_WORD_COUNT = 4 * AMD_SLOT_COUNT,
    AMD_NO_WORD = UINT16_MAX,
};

/* A patch's own values have slots apart. Attributes and colours are in the slots of their
 * locations. */
enum {
    AMD_SLOT_OUTER_LEVELS = 0,
    AMD_SLOT_INNER_LEVELS = 1,
    AMD_SLOT_DEPTH = AMD_MAX_COLORS, /* depth, stencil and sample mask */
};

/* The entries of the ring table. */
typedef enum amd_ring {
    AMD_RING_ES_WRITES = 1,
    AMD_RING_GS_READS,
    AMD_RING_COPY_READS,
    AMD_RING_GS_WRITES,
    AMD_RING_FACTORS,
    AMD_RING_OFFCHIP,
} amd_ring;

/* The targets of exports. Colours start at 0. */
enum {
    AMD_TARGET_DEPTH = 8,
    AMD_TARGET_NULL = 9,
    AMD_TARGET_POSITION = 12,
    AMD_TARGET_DUAL_SOURCE = 21, /* and the next, from GFX11 */
    AMD_TARGET_PARAMETER = 32,
};

/* What a geometry shader tells the hardware. */
enum {
    AMD_MESSAGE_DONE = 0x03,
    AMD_MESSAGE_CUT = 0x12,
    AMD_MESSAGE_EMIT = 0x22,
};

/* Bytes into an element that starts with an image. */
enum {
    AMD_FMASK_OFFSET = 32,
    AMD_SAMPLER_OFFSET = 64,
};

typedef struct amd_variable_plan {
    bool is_used;
    bool is_table;    /* a local that holds only constants */
    uint16_t *words;  /* of an input or output: the first word of each scalar of one vertex */
    uint32_t binding; /* of a block, or of a uniform's opaque values: an index into the layout */
    uint32_t offset_bytes; /* of a uniform's numbers, a shared variable or a table */
} amd_variable_plan;

typedef struct amd_stage_plan {
    ir_shader *shader;            /* null if the program lacks the stage */
    amd_variable_plan *variables; /* by id */
    ir_usage usage;               /* of inputs and outputs */
    uint64_t system_values;       /* a bit for each ir_builtin that it loads */
    bool discards;
    bool writes_memory;
    bool is_per_sample;
    bool broadcasts_color;
    bool has_second_source;
    uint32_t shared_bytes;
    VEC(uint32_t) tables; /* the words of all, which follow the code */

    /* By slot, a bit for each word. A patch's own slots are not among them. */
    uint8_t read[AMD_SLOT_COUNT];
    uint8_t written[AMD_SLOT_COUNT];
    uint32_t flat_locations;
    uint32_t patch_slots; /* that it writes */
    uint32_t clip_distances;
    uint32_t cull_distances;
} amd_stage_plan;

typedef struct amd_plan {
    context *ctx;
    program *linked;
    amd_program *compiled;
    amd_generation generation;
    amd_stage_plan stages[IR_STAGE_COUNT];

    /* The hardware takes these outputs for itself, so a fragment shader reads copies of them, from
     * these user words. Each may be AMD_NO_WORD. */
    uint16_t distances_copy;
    uint16_t viewport_copy;

    uint32_t ls_vertex_words;
    uint32_t hs_vertex_words; /* in the off-chip ring, where the patch's own slots follow */
} amd_plan;

/* clang-format off */
/* What the hardware puts in registers, besides the user SGPRs and a fragment's VGPRs. */
#define AMD_INPUTS(X) \
    X(UNUSED, unused) \
    X(ESGS_OFFSET, esgs_offset) \
    X(GSVS_OFFSET, gsvs_offset) \
    X(WAVE_ID, wave_id) \
    X(WAVE_INFO, wave_info) \
    X(OFFCHIP_OFFSET, offchip_offset) \
    X(FACTOR_OFFSET, factor_offset) \
    X(PRIMITIVE_MASK, primitive_mask) \
    X(GROUP_X, group0) X(GROUP_Y, group1) X(GROUP_Z, group2) \
    X(GROUP_INFO, group_info) \
    X(VERTEX_ID, vertex_id) \
    X(VERTEX_IN_GROUP, vertex_in_group) \
    X(VS_PRIMITIVE_ID, vs_primitive_id) \
    X(INSTANCE_ID, instance_id) \
    X(HS_PATCH_ID, hs_patch_id) \
    X(HS_PACKED_IDS, hs_packed_ids) \
    X(TESS_U, tess_u) X(TESS_V, tess_v) \
    X(PATCH_IN_GROUP, patch_in_group) \
    X(PATCH_ID, patch_id) \
    X(VERTEX_0, vertex0) X(VERTEX_1, vertex1) X(VERTEX_2, vertex2) /* merged: two in each even one */ \
    X(VERTEX_3, vertex3) X(VERTEX_4, vertex4) X(VERTEX_5, vertex5) \
    X(GS_PRIMITIVE_ID, gs_primitive_id) \
    X(GS_INVOCATION, gs_invocation) \
    X(GSVS_POSITION, gsvs_position) \
    X(LOCAL_X, local0) X(LOCAL_Y, local1) X(LOCAL_Z, local2)

typedef enum amd_input {
    AMD_END_OF_INPUTS,
#define X(name, text) AMD_IN_##name,
    AMD_INPUTS(X)
#undef X
} amd_input;
/* clang-format on */

/* One binary to be made. Each list ends in AMD_END_OF_INPUTS. */
typedef struct amd_launch {
    amd_binary *binary;
    const amd_stage_plan *first; /* of a merged program; otherwise null */
    const amd_stage_plan *main;  /* for the copy shader, the geometry shader */
    uint8_t leading_sgprs[7];    /* of a merged program: from s2 to the user SGPRs */
    uint8_t system_sgprs[5];
    uint8_t vgprs[10];
} amd_launch;

typedef VEC(amd_launch) amd_launch_list;

/* The steps of planning, in order. Each reports what the chip or the layout cannot hold. */
void amd_survey(amd_plan *plan);
void amd_plan_resources(amd_plan *plan);
void amd_plan_varyings(amd_plan *plan);
amd_launch_list amd_plan_launches(amd_plan *plan);

/* A part of the survey. */
void amd_place_tables(context *ctx, amd_stage_plan *stage);

/* Fills in the facts of a launch that follow from the plan. */
void amd_describe_stages(const amd_plan *plan, const amd_launch *launch);

/* Takes the code and the config from the binary's ELF object. */
void amd_read_object(const amd_plan *plan, const amd_launch *launch);

/* The words that one scalar takes in a variable that is laid out scalar by scalar: 1 or 2. */
uint32_t amd_scalar_words(const ir_type *type);

/* The opaque values or blocks in a type. */
uint32_t amd_descriptor_count(const ir_type *type);

/* The words of each slot that the last vertex stage exports as a parameter. */
unsigned amd_parameter_mask(const amd_plan *plan, const amd_stage_plan *stage, unsigned slot);

/* Where an output word of the first vertex is among an invocation's words of the GSVS ring. Those
 * of its later vertices follow it. */
uint32_t amd_gsvs_word(const amd_stage_plan *geometry, uint32_t word);

/* Of a slot that the fragment shader reads, from AMD_SLOT_USER on. */
uint32_t amd_attribute_of(const amd_fragment_facts *fs, unsigned slot);
uint32_t amd_point_coord_attribute(const amd_fragment_facts *fs);

/* The channels that a format keeps in 32 bits each: none, if it is packed. */
unsigned amd_whole_channels(amd_color_format format);

static inline bool amd_is_copy_shader(const amd_launch *launch)
{
    return launch->binary->stages == 0;
}

static inline bool amd_loads_system(const amd_stage_plan *stage, ir_builtin builtin)
{
    return (stage->system_values >> builtin & 1) != 0;
}

/* Reports what a valid program asks and the target cannot do. */
#define AMD_REFUSE(ctx, loc, ...) (error_at(ctx, loc, __VA_ARGS__), context_refuse(ctx))

#endif
