/* Descriptors, as fields and as the words that a shader holds. */
#ifndef SHALE_RUN_AMD_DESCRIPTOR_H
#define SHALE_RUN_AMD_DESCRIPTOR_H

#include "run/amd/isa.h"
#include "run/texture.h"

/* Four channel selects of three bits. */
enum {
    GCN_SELECT_ZERO = 0,
    GCN_SELECT_ONE = 1,
    GCN_SELECT_X = 4,
    GCN_SELECT_XYZW = 0xfac,
};

typedef enum gcn_number_format {
    GCN_UNORM,
    GCN_SNORM,
    GCN_USCALED,
    GCN_SSCALED,
    GCN_UINT,
    GCN_SINT,
    GCN_FLOAT = 7,
} gcn_number_format;

typedef struct gcn_format {
    uint8_t channels; /* 0 if it is invalid, or packs channels of different sizes */
    uint8_t channel_bytes;
    gcn_number_format number;
} gcn_format;

/* The codes are those of MTBUF instructions. */
gcn_format gcn_format_of(gcn_generation generation, uint32_t code);
uint32_t gcn_format_code(gcn_generation generation, gcn_format format);

/* What GFX10 holds against a buffer's record count. */
typedef enum gcn_range_check {
    GCN_CHECK_INDEX_AND_OFFSET,
    GCN_CHECK_INDEX,
    GCN_CHECK_NOTHING,
    GCN_CHECK_BYTES,
} gcn_range_check;

typedef struct gcn_buffer {
    uint64_t address;
    uint32_t stride;
    uint32_t records;
    uint32_t selects;
    uint32_t format;
    bool is_swizzled;
    bool adds_lane;
    uint32_t element_log2;      /* less 1; GFX10 has only elements of 4 bytes */
    uint32_t index_stride_log2; /* less 3 */
    gcn_range_check check;
} gcn_buffer;

typedef enum gcn_image_type {
    GCN_IMAGE_1D = 8,
    GCN_IMAGE_2D,
    GCN_IMAGE_3D,
    GCN_IMAGE_CUBE,
    GCN_IMAGE_1D_ARRAY,
    GCN_IMAGE_2D_ARRAY,
    GCN_IMAGE_2D_MSAA,
    GCN_IMAGE_2D_MSAA_ARRAY,
} gcn_image_type;

typedef struct gcn_image {
    uint64_t address;
    gcn_image_type type; /* 0 in a null descriptor */
    uint32_t size[3];    /* the last is the depth, the layers or the faces */
    uint32_t selects;
    uint32_t first_level;
    uint32_t last_level;
} gcn_image;

typedef enum gcn_border {
    GCN_BORDER_TRANSPARENT,
    GCN_BORDER_BLACK,
    GCN_BORDER_WHITE,
    GCN_BORDER_FROM_TABLE,
} gcn_border;

typedef struct gcn_sampler {
    sampler_state state; /* its filters, wraps, comparison, bias and range of levels of detail */
    bool is_unnormalized;
    gcn_border border;
    uint32_t border_index;
} gcn_sampler;

/* Leaves the rest of `fields->state` as it is. Returns false for a wrap that the textures lack. */
bool gcn_read_sampler(const uint32_t words[4], gcn_sampler *fields);
void gcn_write_sampler(const gcn_sampler *fields, uint32_t words[4]);

gcn_buffer gcn_read_buffer(gcn_generation generation, const uint32_t words[4]);
void gcn_write_buffer(gcn_generation generation, gcn_buffer fields, uint32_t words[4]);
gcn_image gcn_read_image(gcn_generation generation, const uint32_t words[8]);
void gcn_write_image(gcn_generation generation, gcn_image fields, uint32_t words[8]);

#endif
