/* Which GLSL a shader is written in, and so which features it may use. */
#ifndef SHALE_FRONT_GLSL_DIALECT_H
#define SHALE_FRONT_GLSL_DIALECT_H

#include "ir/shader.h"

typedef enum glsl_extension {
    GLSL_NO_EXTENSION,
#define EXTENSION(name, ...) GLSL_##name,
#include "front/glsl/extensions.def"
    GLSL_EXTENSION_COUNT
} glsl_extension;

typedef enum glsl_feature {
#define FEATURE(name, ...) FEATURE_##name,
#define LEGACY(name, ...) FEATURE_##name,
#define VULKAN(name, ...) FEATURE_##name,
#include "front/glsl/features.def"
    GLSL_FEATURE_COUNT
} glsl_feature;

typedef enum glsl_behavior {
    GLSL_DISABLED,
    GLSL_WARNS,
    GLSL_ENABLED,
} glsl_behavior;

typedef struct glsl_dialect {
    context *ctx;
    ir_stage stage;
    uint16_t version; /* 110, 300 */
    bool is_es;
    bool is_compatibility; /* desktop GLSL before 1.40, or that profile */
    bool is_vulkan;
    bool is_assumed;   /* it is 1.10 only because nothing has stated a version */
    uint32_t revision; /* moves on whenever an extension is set */
    uint8_t extensions[GLSL_EXTENSION_COUNT]; /* glsl_behavior */
    bool was_enabled[GLSL_EXTENSION_COUNT];

    /* The latest `#pragma STDGL invariant(all)`, or NO_LOC. */
    source_loc invariant_all;
    bool is_in_function; /* set by the parser, for the pragmas that must stand outside */
} glsl_dialect;

/* Whether the version is at least the one given for its family, where 0 is never. */
static inline bool glsl_is_at_least(const glsl_dialect *dialect, unsigned desktop, unsigned es)
{
    unsigned needed = dialect->is_es ? es : desktop;
    return needed != 0 && dialect->version >= needed;
}

static inline bool glsl_has_extension(const glsl_dialect *dialect, glsl_extension extension)
{
    return dialect->extensions[extension] != GLSL_DISABLED;
}

bool glsl_has(const glsl_dialect *dialect, glsl_feature feature);

/* As glsl_has(), but reports an error that says what would allow the feature, or a warning if its
 * extension is set to `warn`. */
bool glsl_require(const glsl_dialect *dialect, glsl_feature feature, source_loc loc);

/* The same, with `subject` in place of the feature's own description. */
bool glsl_require_for(const glsl_dialect *dialect, glsl_feature feature, source_loc loc,
                      const char *subject);

/* What glsl_require() says after the subject: "needs GLSL 1.30 or GL_EXT_gpu_shader4, ...". */
const char *glsl_feature_advice(const glsl_dialect *dialect, glsl_feature feature);

/* "GLSL 1.20", "GLSL ES 3.00". */
const char *glsl_dialect_name(const glsl_dialect *dialect);

/* For the preprocessor. An extension is offered or not by the version and the API. */
const char *glsl_extension_name(glsl_extension extension);
glsl_extension glsl_find_extension(const char *name);
bool glsl_offers_extension(const glsl_dialect *dialect, glsl_extension extension);
void glsl_set_extension(glsl_dialect *dialect, glsl_extension extension, glsl_behavior behavior);

#endif
