#include "run/framebuffer.h"

#include <math.h>

static void fill(const texture *image, texel value)
{
    const texture_level *level = &image->levels[0];
    texel rounded = texel_round(image->format, value);
    for (size_t i = 0, count = level_texel_count(level); i < count; i++)
        level->texels[i] = rounded;
}

static texture *new_target(arena *memory, const framebuffer *owner, const texel_format *format,
                           texel value)
{
    texture *image = texture_new(memory, IR_DIM_2D, false, format);
    texture_add_level(memory, image, owner->width, owner->height, 1);
    fill(image, value);
    return image;
}

framebuffer framebuffer_new(arena *memory, uint32_t width, uint32_t height, bool has_depth)
{
    framebuffer target = {.width = width, .height = height};
    target.colors[0] = new_target(memory, &target, &texel_rgba8, (texel){0});
    if (has_depth)
        target.depth = new_target(memory, &target, &texel_depth32, (texel){{1}});
    return target;
}

void framebuffer_clear_color(const framebuffer *target, const float color[4])
{
    for (unsigned i = 0; i < COLOR_TARGETS; i++) {
        if (target->colors[i])
            fill(target->colors[i], (texel){{color[0], color[1], color[2], color[3]}});
    }
}

void framebuffer_clear_depth(const framebuffer *target, float depth)
{
    if (target->depth)
        fill(target->depth, (texel){{depth}});
}

/* A target without layers ignores the layer. */
static inline texel *target_texel(const framebuffer *target, const texture *image,
                                  const int32_t pixel[3])
{
    const texture_level *level = &image->levels[0];
    return level_texel(level, pixel[0], pixel[1] - (int32_t)target->first_row,
                       level->size[2] > 1 ? pixel[2] : 0);
}

void framebuffer_round(const framebuffer *target, fragment_result *fragment)
{
    for (unsigned mask = fragment->is_discarded ? 0 : fragment->color_mask; mask;
         mask &= mask - 1) {
        unsigned i = lowest_bit(mask);
        if (target->colors[i])
            fragment->colors[i] = texel_round(target->colors[i]->format, fragment->colors[i]);
    }
}

bool framebuffer_write(const framebuffer *target, depth_test test, const int32_t pixel[3], float z,
                       const fragment_result *rounded)
{
    if (rounded->is_discarded)
        return false;

    texel *depth =
        test.is_enabled && target->depth ? target_texel(target, target->depth, pixel) : NULL;
    if (depth) {
        float incoming = saturate(rounded->has_depth ? rounded->depth : z);
        if (!compare_passes(test.function, incoming, depth->f[0]))
            return false;
        depth->f[0] = incoming;
    }

    for (unsigned mask = rounded->color_mask; mask; mask &= mask - 1) {
        const texture *image = target->colors[lowest_bit(mask)];
        texel *color = image ? target_texel(target, image, pixel) : NULL;
        if (color)
            *color = rounded->colors[lowest_bit(mask)];
    }
    return true;
}

static bool is_within_tolerance(const probe *wanted, const texel *observed)
{
    for (unsigned i = 0; i < wanted->channels; i++) {
        if (!(fabsf(observed->f[i] - wanted->expected[i]) <= wanted->tolerance[i]))
            return false;
    }
    return true;
}

static void put_channels(buffer *out, const float *values, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        buffer_puts(out, i == 0 ? "(" : ", ");
        buffer_put_float(out, (float)(rint(values[i] * 1e4) / 1e4), 32);
    }
    buffer_putc(out, ')');
}

bool framebuffer_probe(const framebuffer *target, const probe *wanted, buffer *reason)
{
    const texture *image = wanted->is_depth ? target->depth : target->colors[0];
    const pixel_rect *rect = &wanted->rect;
    pixel_rect inside = rect_intersection(*rect, framebuffer_rect(target));
    if (!image || inside.width != rect->width || inside.height != rect->height) {
        buffer_printf(reason, "the probe at (%d, %d) reaches outside the %ux%u %s buffer", rect->x,
                      rect->y, target->width, target->height,
                      wanted->is_depth ? "depth" : "colour");
        return false;
    }

    for (int32_t y = rect->y; y < rect->y + rect->height; y++) {
        const texel *observed = level_texel(&image->levels[0], rect->x, y, 0);
        for (int32_t x = rect->x; x < rect->x + rect->width; x++, observed++) {
            bool repeats =
                x > rect->x && memcmp(observed->u, observed[-1].u, sizeof observed->u) == 0;
            if (repeats || is_within_tolerance(wanted, observed))
                continue;
            buffer_printf(reason, "at pixel (%d, %d), expected ", x, y);
            put_channels(reason, wanted->expected, wanted->channels);
            buffer_puts(reason, " but observed ");
            put_channels(reason, observed->f, wanted->channels);
            return false;
        }
    }
    return true;
}

probed_pixels probed_pixels_new(arena *memory, const framebuffer *window)
{
    return (probed_pixels){
        .window = framebuffer_rect(window),
        .marks = ARENA_ARRAY(memory, uint8_t, (size_t)window->width * window->height),
    };
}

static uint64_t set_marks(const probed_pixels *pixels, pixel_rect rect, uint8_t mark)
{
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        memset(pixels->marks + (size_t)y * (size_t)pixels->window.width + rect.x, mark,
               (size_t)rect.width);
    return rect_area(rect);
}

uint64_t mark_probed_pixels(probed_pixels *pixels, pixel_rect rect)
{
    rect = rect_intersection(rect, pixels->window);
    if (rect_area(rect) == 0)
        return 0;

    pixel_rect old = rect_area(pixels->bounds) > 0 ? pixels->bounds : rect;
    int32_t x = MIN(old.x, rect.x);
    int32_t y = MIN(old.y, rect.y);
    pixels->bounds = (pixel_rect){x, y, MAX(old.x + old.width, rect.x + rect.width) - x,
                                  MAX(old.y + old.height, rect.y + rect.height) - y};
    return set_marks(pixels, rect, 1);
}

uint64_t unmark_probed_pixels(probed_pixels *pixels)
{
    pixel_rect marked = pixels->bounds;
    pixels->bounds = (pixel_rect){0};
    return set_marks(pixels, marked, 0);
}
