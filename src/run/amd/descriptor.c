#include "run/amd/descriptor.h"

#include <string.h>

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
