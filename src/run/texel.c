#include "run/texel.h"

#include "base/number.h"

#include <math.h>

const texel_format texel_rgba8 = {"GL_RGBA8", TEXEL_UNORM, 4, 8};
const texel_format texel_depth32 = {"GL_DEPTH_COMPONENT32F", TEXEL_DEPTH, 1, 32};

/* clang-format off */
#define FORMATS(suffix, class, bits) \
    {"GL_R" #bits suffix, class, 1, bits}, {"GL_RG" #bits suffix, class, 2, bits}, \
    {"GL_RGB" #bits suffix, class, 3, bits}, {"GL_RGBA" #bits suffix, class, 4, bits}

static const texel_format formats[] = {
    FORMATS("", TEXEL_UNORM, 8),       FORMATS("", TEXEL_UNORM, 16),
    FORMATS("_SNORM", TEXEL_SNORM, 8), FORMATS("_SNORM", TEXEL_SNORM, 16),
    FORMATS("F", TEXEL_FLOAT, 16),     FORMATS("F", TEXEL_FLOAT, 32),
    FORMATS("I", TEXEL_INT, 8),        FORMATS("I", TEXEL_INT, 16),   FORMATS("I", TEXEL_INT, 32),
    FORMATS("UI", TEXEL_UINT, 8),      FORMATS("UI", TEXEL_UINT, 16), FORMATS("UI", TEXEL_UINT, 32),

    /* OpenGL lets an implementation keep these with more precision than they ask for. */
    {"GL_RGB", TEXEL_UNORM, 3, 8},
    {"GL_RGBA", TEXEL_UNORM, 4, 8},
    {"GL_COMPRESSED_RGBA", TEXEL_UNORM, 4, 8},
    {"GL_R11F_G11F_B10F", TEXEL_FLOAT, 3, 16},
};
/* clang-format on */

const texel_format *texel_format_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strcmp(formats[i].name, name) == 0)
            return &formats[i];
    }
    return NULL;
}

static float round_normalized(float magnitude, unsigned bits)
{
    float steps = (float)(BIT(bits) - 1);
    return rintf(saturate(magnitude) * steps) / steps;
}

texel texel_round(const texel_format *format, texel value)
{
    texel result = texel_is_integer(format) ? (texel){.u = {0, 0, 0, 1}} : (texel){{0, 0, 0, 1}};
    uint32_t largest = (uint32_t)low_bits(format->bits);
    int32_t largest_signed = (int32_t)(largest >> 1);

    for (unsigned i = 0; i < format->channels; i++) {
        switch (format->class) {
        case TEXEL_UNORM:
            result.f[i] = round_normalized(value.f[i], format->bits);
            break;
        case TEXEL_SNORM:
            result.f[i] =
                copysignf(round_normalized(fabsf(value.f[i]), format->bits - 1U), value.f[i]);
            break;
        case TEXEL_FLOAT:
            result.f[i] =
                format->bits == 16 ? half_from_bits(half_to_bits(value.f[i])) : value.f[i];
            break;
        case TEXEL_INT:
            result.i[i] = MAX(-largest_signed - 1, MIN(value.i[i], largest_signed));
            break;
        case TEXEL_UINT:
            result.u[i] = MIN(value.u[i], largest);
            break;
        case TEXEL_DEPTH:
            result.f[i] = saturate(value.f[i]);
            break;
        }
    }
    return result;
}
