/* MBS1, the container of ARM's own compiler. See docs/mali.md.
 *
 * A chunk is a tag of four characters, the size of its payload in bytes, and the payload. Numbers
 * are little-endian. */
#ifndef SHALE_TARGET_MALI_MBS_H
#define SHALE_TARGET_MALI_MBS_H

#include "target/mali/mali.h"

enum {
    MBS_TAG_BYTES = 4,
    MBS_HEADER_BYTES = 8,
    MBS_VERTEX_CORE = 6, /* both mean Mali-400 */
    MBS_FRAGMENT_CORE = 7,
    MBS_NONE = 0xffff,   /* as an offset or a parent */
    MBS_OWN_VERSION = 1, /* of the SHAL chunk, which holds the facts that ARM's have no room for */
};

typedef enum mbs_type {
    MBS_FLOAT = 1,
    MBS_INT = 2,
    MBS_BOOL = 3,
    MBS_MATRIX = 4,
    MBS_SAMPLER_2D = 5,
    MBS_SAMPLER_CUBE = 6,
    MBS_STRUCT = 8,
    MBS_SAMPLER_EXTERNAL = 9,
} mbs_type;

/* Sizes and offsets count scalars. */
typedef struct mbs_symbol {
    const char *name;
    uint8_t type; /* mbs_type */
    uint8_t precision;
    uint16_t lanes;        /* or a matrix's columns, or a sampler's dimensions */
    uint16_t element_size; /* of a matrix, that of one column */
    uint16_t length;       /* 0 unless it is an array */
    uint16_t stride;
    uint16_t offset;
    bool is_invariant;
    const float *values; /* that a uniform starts with */
    uint32_t value_count;
} mbs_symbol;

typedef enum mbs_table {
    MBS_UNIFORMS,
    MBS_ATTRIBUTES,
    MBS_VARYINGS,
    MBS_TABLE_COUNT
} mbs_table;

typedef struct mbs_shader {
    ir_stage stage;
    VEC(mbs_symbol) tables[MBS_TABLE_COUNT];
    const uint32_t *words;
    uint32_t word_count;
    source_loc code_loc;

    uint32_t prefetch;
    mali_output outputs[MALI_MAX_GP_OUTPUTS];
    uint32_t output_count;

    uint32_t stack_slots;
    bool discards;
    int color_register; /* these three may be MALI_NO_REGISTER */
    int depth_register;
    int second_color_register;
} mbs_shader;

typedef VEC(mbs_shader) mbs_file;

void mbs_write(const mali_program *compiled, buffer *out);

/* The bytes start with "MBS1", at place `start`. The first fault is reported, and abandons the
 * compilation. */
mbs_file mbs_read(context *ctx, const char *bytes, uint32_t size, source_loc start);

static inline uint32_t mbs_word_at(const char *bytes)
{
    const uint8_t *at = (const uint8_t *)bytes;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

#endif
