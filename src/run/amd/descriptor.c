#include "run/amd/descriptor.h"

#include <math.h>
#include <string.h>

#define LOD_STEPS 256 /* levels of detail have 8 bits of fraction */

static const struct layout {
    uint8_t channels;
    uint8_t channel_bytes;
    uint8_t gfx8;  /* its data format */
    uint8_t gfx10; /* its first format; the others follow in the order of the number formats */
} layouts[] = {
    {1, 1, 1, 1},   {1, 2, 2, 7},   {2, 1, 3, 14},  {1, 4, 4, 20},  {2, 2, 5, 23},
    {4, 1, 10, 56}, {2, 4, 11, 62}, {4, 2, 12, 65}, {3, 4, 13, 72}, {4, 4, 14, 75},
};

/* 0 if there is no such format. */
static uint32_t code_of(gcn_generation generation, const struct layout *layout,
                        gcn_number_format number)
{
    uint32_t first = layout->channel_bytes == 4 ? GCN_UINT : GCN_UNORM;
    if (number < first || number == GCN_SINT + 1 ||
        (number == GCN_FLOAT && layout->channel_bytes == 1))
        return 0;
    if (generation == GCN_GFX8)
        return layout->gfx8 | (uint32_t)number << 4;
    return layout->gfx10 + MIN((uint32_t)number, GCN_SINT + 1U) - first;
}

gcn_format gcn_format_of(gcn_generation generation, uint32_t code)
{
    for (size_t i = 0; code && i < COUNT_OF(layouts); i++) {
        for (gcn_number_format number = GCN_UNORM; number <= GCN_FLOAT; number++) {
            if (code_of(generation, &layouts[i], number) == code)
                return (gcn_format){layouts[i].channels, layouts[i].channel_bytes, number};
        }
    }
    return (gcn_format){0};
}

uint32_t gcn_format_code(gcn_generation generation, gcn_format format)
{
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (layouts[i].channels == format.channels &&
            layouts[i].channel_bytes == format.channel_bytes)
            return code_of(generation, &layouts[i], format.number);
    }
    return 0;
}

gcn_buffer gcn_read_buffer(gcn_generation generation, const uint32_t words[4])
{
    gcn_buffer fields = {
        .address = words[0] | (uint64_t)gcn_field(words[1], 15, 0) << 32,
        .stride = gcn_field(words[1], 29, 16),
        .is_swizzled = words[1] >> 31,
        .records = words[2],
        .selects = gcn_field(words[3], 11, 0),
        .format = gcn_field(words[3], 18, 12),
        .element_log2 = 1,
        .index_stride_log2 = gcn_field(words[3], 22, 21),
        .adds_lane = gcn_field(words[3], 23, 23),
        .check = (gcn_range_check)gcn_field(words[3], 29, 28),
    };
    if (generation == GCN_GFX8) {
        fields.format = gcn_field(words[3], 18, 15) | gcn_field(words[3], 14, 12) << 4;
        fields.element_log2 = gcn_field(words[3], 20, 19);
    }
    return fields;
}

void gcn_write_buffer(gcn_generation generation, gcn_buffer fields, uint32_t words[4])
{
    words[0] = (uint32_t)fields.address;
    words[1] =
        (uint32_t)(fields.address >> 32) | fields.stride << 16 | (uint32_t)fields.is_swizzled << 31;
    words[2] = fields.records;
    words[3] = fields.selects | fields.index_stride_log2 << 21 | (uint32_t)fields.adds_lane << 23;
    if (generation == GCN_GFX8)
        words[3] |= fields.format >> 4 << 12 | fields.format % 16 << 15 | fields.element_log2 << 19;
    else
        words[3] |= fields.format << 12 | BIT(24) | (uint32_t)fields.check << 28;
}

gcn_image gcn_read_image(gcn_generation generation, const uint32_t words[8])
{
    uint32_t width = generation == GCN_GFX8 ? gcn_field(words[2], 13, 0)
                                            : words[1] >> 30 | gcn_field(words[2], 11, 0) << 2;
    return (gcn_image){
        .address = (words[0] | (uint64_t)gcn_field(words[1], 7, 0) << 32) << 8,
        .type = (gcn_image_type)(words[3] >> 28),
        .size = {width + 1, gcn_field(words[2], 27, 14) + 1, gcn_field(words[4], 12, 0) + 1},
        .selects = gcn_field(words[3], 11, 0),
        .first_level = gcn_field(words[3], 15, 12),
        .last_level = gcn_field(words[3], 19, 16),
    };
}

void gcn_write_image(gcn_generation generation, gcn_image fields, uint32_t words[8])
{
    uint32_t width = fields.size[0] - 1;
    memset(words, 0, 8 * sizeof *words);
    words[0] = (uint32_t)(fields.address >> 8);
    words[1] = (uint32_t)(fields.address >> 40);
    words[2] = (fields.size[1] - 1) << 14;
    words[3] = fields.selects | fields.first_level << 12 | fields.last_level << 16 |
               (uint32_t)fields.type << 28;
    words[4] = fields.size[2] - 1;
    if (generation == GCN_GFX8) {
        words[2] |= width;
        words[5] = words[4] << 13;
    } else {
        words[1] |= width << 30;
        words[2] |= width >> 2;
    }
}

static const uint8_t wrap_codes[] = {
    [WRAP_REPEAT] = 0, [WRAP_MIRROR] = 1, [WRAP_EDGE] = 2, [WRAP_CLAMP] = 4, [WRAP_BORDER] = 6,
};

static const uint8_t comparison_codes[] = {
    [COMPARE_NEVER] = 0,   [COMPARE_LESS] = 1,     [COMPARE_EQUAL] = 2,  [COMPARE_LEQUAL] = 3,
    [COMPARE_GREATER] = 4, [COMPARE_NOTEQUAL] = 5, [COMPARE_GEQUAL] = 6, [COMPARE_ALWAYS] = 7,
};

/* `count` if no entry has the code. */
static unsigned find_code(const uint8_t *codes, unsigned count, uint32_t code)
{
    unsigned found = 0;
    while (found < count && codes[found] != code)
        found++;
    return found;
}

bool gcn_read_sampler(const uint32_t words[4], gcn_sampler *fields)
{
    sampler_state *state = &fields->state;
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned wrap = find_code(wrap_codes, COUNT_OF(wrap_codes), words[0] >> 3 * axis & 7);
        if (wrap == COUNT_OF(wrap_codes))
            return false;
        state->wrap[axis] = wrap;
    }
    state->compare =
        find_code(comparison_codes, COUNT_OF(comparison_codes), gcn_field(words[0], 14, 12));
    state->min_lod = (float)gcn_field(words[1], 11, 0) / LOD_STEPS;
    state->max_lod = (float)gcn_field(words[1], 23, 12) / LOD_STEPS;
    state->bias = (float)gcn_signed(words[2], 14) / LOD_STEPS;
    state->mag = words[2] & BIT(20) ? FILTER_LINEAR : FILTER_NEAREST;
    state->min = words[2] & BIT(22) ? FILTER_LINEAR : FILTER_NEAREST;
    state->mip = (texture_filter)MIN(gcn_field(words[2], 27, 26), (uint32_t)FILTER_LINEAR);
    fields->is_unnormalized = words[0] & BIT(15);
    fields->border = (gcn_border)gcn_field(words[3], 31, 30);
    fields->border_index = gcn_field(words[3], 11, 0);
    return true;
}

static uint32_t encode_lod(float value, float least)
{
    return (uint32_t)(int32_t)(fmaxf(least, fminf(value, 15)) * LOD_STEPS);
}

void gcn_write_sampler(const gcn_sampler *fields, uint32_t words[4])
{
    const sampler_state *state = &fields->state;
    words[0] = (uint32_t)comparison_codes[state->compare] << 12 | (uint32_t)fields->is_unnormalized
                                                                      << 15;
    for (unsigned axis = 0; axis < 3; axis++)
        words[0] |= (uint32_t)wrap_codes[state->wrap[axis]] << 3 * axis;
    words[1] = encode_lod(state->min_lod, 0) | encode_lod(state->max_lod, 0) << 12;
    words[2] = gcn_field(encode_lod(state->bias, -16), 13, 0) |
               (uint32_t)(state->mag == FILTER_LINEAR) << 20 |
               (uint32_t)(state->min == FILTER_LINEAR) << 22 | (uint32_t)state->mip << 26;
    words[3] = fields->border_index | (uint32_t)fields->border << 30;
}
