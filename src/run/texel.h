/* Texels and their formats. Whatever its format, a texel is kept as four 32-bit lanes, already
 * rounded to what the format can hold. */
#ifndef SHALE_RUN_TEXEL_H
#define SHALE_RUN_TEXEL_H

#include "base/util.h"

typedef union texel {
    float f[4];
    uint32_t u[4];
    int32_t i[4];
} texel;

typedef enum texel_class {
    TEXEL_UNORM,
    TEXEL_SNORM,
    TEXEL_FLOAT,
    TEXEL_INT,
    TEXEL_UINT,
    TEXEL_DEPTH,
} texel_class;

typedef struct texel_format {
    const char *name; /* as OpenGL spells it */
    texel_class class;
    uint8_t channels;
    uint8_t bits; /* of each channel */
} texel_format;

extern const texel_format texel_rgba8;
extern const texel_format texel_depth32;

/* Null if there is none of that name. */
const texel_format *texel_format_named(const char *name);

static inline bool texel_is_integer(const texel_format *format)
{
    return format->class == TEXEL_INT || format->class == TEXEL_UINT;
}

/* What is read back after a value is stored. Missing channels come from (0, 0, 0, 1). */
texel texel_round(const texel_format *format, texel value);

/* NaN gives 0. */
static inline float saturate(float value)
{
    return value > 0 ? MIN(value, 1.0F) : 0.0F;
}

#endif
