/* Pictures of 8-bit RGBA, and PNG files. */
#ifndef SHALE_RUN_PICTURE_H
#define SHALE_RUN_PICTURE_H

#include "base/context.h"
#include "run/texture.h"

typedef struct picture {
    uint32_t width;
    uint32_t height;
    uint8_t (*pixels)[4]; /* the bottom row first */
} picture;

picture picture_new(arena *memory, uint32_t width, uint32_t height);

/* The level has normalised texels, and is as wide as the picture. */
void picture_take_rows(const picture *image, uint32_t first_row, const texture_level *level);

void picture_write_png(context *ctx, const picture *image, buffer *out);

/* A 2D texture with the picture's top at t = 1. Fails, naming `path`, on what is no PNG. */
texture *texture_from_png(context *ctx, const char *path, const void *bytes, size_t size);

#endif
