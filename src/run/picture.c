#include "run/picture.h"

#include <png.h>

enum {
    MAX_PNG_SIZE = 4096 /* the largest texture that Mali samples */
};

picture picture_new(arena *memory, uint32_t width, uint32_t height)
{
    return (picture){width, height, arena_alloc_zeroed(memory, array_bytes(width, height), 4)};
}

void picture_take_rows(const picture *image, uint32_t first_row, const texture_level *level)
{
    uint8_t(*pixels)[4] = image->pixels + (size_t)first_row * image->width;
    for (size_t i = 0, count = 4 * level_texel_count(level); i < count; i++)
        pixels[i / 4][i % 4] = (uint8_t)(saturate(level->texels[i / 4].f[i % 4]) * 255 + 0.5F);
}

void picture_write_png(context *ctx, const picture *image, buffer *out)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image->width,
                     .height = image->height,
                     .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    VEC_RESERVE(out->memory, &out->bytes, size);
    png_int_32 bottom_up = -(png_int_32)PNG_IMAGE_ROW_STRIDE(png);
    if (!png_image_write_to_memory(&png, out->bytes.items, &size, 0, image->pixels, bottom_up,
                                   NULL))
        context_out_of_memory(ctx);
    out->bytes.count = (uint32_t)size;
}

/* Reads the header, and the pixels if there is room for them. libpng then holds no memory. */
static void read_png(context *ctx, const char *path, const void *bytes, size_t size, picture *image)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    bool is_read = png_image_begin_read_from_memory(&png, bytes, size);
    png.format = PNG_FORMAT_RGBA;
    if (is_read && image->pixels)
        is_read =
            png_image_finish_read(&png, NULL, image->pixels, -4 * (png_int_32)png.width, NULL);
    png_image_free(&png);
    if (!is_read)
        fail_in_file(ctx, path, "cannot be read as a PNG: %s", size ? png.message : "it is empty");
    image->width = png.width;
    image->height = png.height;
}

texture *texture_from_png(context *ctx, const char *path, const void *bytes, size_t size)
{
    picture read = {0};
    read_png(ctx, path, bytes, size, &read);
    if (read.width > MAX_PNG_SIZE || read.height > MAX_PNG_SIZE)
        fail_in_file(ctx, path, "the picture is %ux%u; a texture may have %u texels to a side",
                     read.width, read.height, MAX_PNG_SIZE);

    arena_mark mark = arena_save(&ctx->scratch);
    read = picture_new(&ctx->scratch, read.width, read.height);
    read_png(ctx, path, bytes, size, &read);
    texture *image = texture_new(&ctx->memory, IR_DIM_2D, false, &texel_rgba8);
    texture_level *level = texture_add_level(&ctx->memory, image, read.width, read.height, 1);
    for (size_t i = 0, count = level_texel_count(level); i < count; i++) {
        for (unsigned channel = 0; channel < 4; channel++)
            level->texels[i].f[channel] = (float)read.pixels[i][channel] / 255;
    }
    arena_restore(&ctx->scratch, mark);
    return image;
}
