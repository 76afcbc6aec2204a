#include "front/glsl/dialect.h"

#include "front/glsl/table.h"

typedef enum client_api {
    API_ANY,
    API_OPENGL,
    API_VULKAN,
} client_api;

typedef struct extension_row {
    char name[46];
    uint16_t desktop;
    uint16_t es;
    uint8_t api;     /* client_api */
    uint8_t implied; /* glsl_extension */
} extension_row;

/* An extension's row is its number less one. */
static const extension_row extension_rows[] = {
#define EXTENSION(name, desktop, es, api, implied) {#name, desktop, es, API_##api, GLSL_##implied},
#include "front/glsl/extensions.def"
};

enum {
    MAX_GRANTORS = 4
};

typedef struct feature_row {
    uint16_t desktop;
    uint16_t es;
    uint16_t desktop_until;
    uint16_t es_until;
    bool needs_vulkan;
    uint8_t grantors[MAX_GRANTORS]; /* glsl_extension */
} feature_row;

#define GLSL_NONE GLSL_NO_EXTENSION
#define FIRST_GRANTORS(a, b, c, d, ...) GLSL_##a, GLSL_##b, GLSL_##c, GLSL_##d
#define GRANTORS(...) FIRST_GRANTORS(__VA_ARGS__, NONE, NONE, NONE, NONE)

static const feature_row feature_rows[] = {
#define FEATURE(name, text, desktop, es, ...) {desktop, es, 0, 0, false, {GRANTORS(__VA_ARGS__)}},
#define VULKAN(name, text, desktop, es, ...) {desktop, es, 0, 0, true, {GRANTORS(__VA_ARGS__)}},
#define LEGACY(name, text, desktop, desktop_until, es, es_until)                                   \
    {desktop, es, desktop_until, es_until, false, {0}},
#include "front/glsl/features.def"
};

static const char *const feature_descriptions[] = {
#define FEATURE(name, text, ...) text,
#define VULKAN(name, text, ...) text,
#define LEGACY(name, text, ...) text,
#include "front/glsl/features.def"
};

static bool is_dropped(const glsl_dialect *dialect, const feature_row *row)
{
    return !dialect->is_compatibility &&
           glsl_is_at_least(dialect, row->desktop_until, row->es_until);
}

static bool version_grants(const glsl_dialect *dialect, const feature_row *row)
{
    return glsl_is_at_least(dialect, row->desktop, row->es) && !is_dropped(dialect, row) &&
           (dialect->is_vulkan || !row->needs_vulkan);
}

/* Of the extensions that grant a feature, the most enabled. */
static glsl_extension best_grantor(const glsl_dialect *dialect, const feature_row *row)
{
    uint8_t best = GLSL_NO_EXTENSION;
    for (unsigned i = 0; i < MAX_GRANTORS && row->grantors[i] != GLSL_NO_EXTENSION; i++) {
        if (dialect->extensions[row->grantors[i]] > dialect->extensions[best])
            best = row->grantors[i];
    }
    return (glsl_extension)best;
}

bool glsl_has(const glsl_dialect *dialect, glsl_feature feature)
{
    const feature_row *row = &feature_rows[feature];
    return version_grants(dialect, row) || best_grantor(dialect, row) != GLSL_NO_EXTENSION;
}

static const char *version_name(arena *memory, unsigned version, bool is_es)
{
    return arena_printf(memory, "GLSL %s%u.%02u", is_es ? "ES " : "", version / 100, version % 100);
}

const char *glsl_dialect_name(const glsl_dialect *dialect)
{
    return version_name(&dialect->ctx->memory, dialect->version, dialect->is_es);
}

const char *glsl_feature_advice(const glsl_dialect *dialect, glsl_feature feature)
{
    arena *memory = &dialect->ctx->memory;
    const feature_row *row = &feature_rows[feature];
    const char *current = glsl_dialect_name(dialect);
    if (row->needs_vulkan && !dialect->is_vulkan)
        return "is only for shaders that are compiled for Vulkan";
    if (is_dropped(dialect, row))
        return arena_printf(memory, "is no longer in %s%s", current,
                            dialect->is_es ? "" : ", except in the compatibility profile");

    buffer ways = {.memory = memory};
    unsigned version = dialect->is_es ? row->es : row->desktop;
    if (version != 0)
        buffer_puts(&ways, version_name(memory, version, dialect->is_es));
    for (unsigned i = 0; i < MAX_GRANTORS && row->grantors[i] != GLSL_NO_EXTENSION; i++) {
        glsl_extension grantor = (glsl_extension)row->grantors[i];
        if (glsl_offers_extension(dialect, grantor))
            buffer_printf(&ways, "%s'#extension GL_%s : enable'",
                          ways.bytes.count > 0 ? " or " : "", glsl_extension_name(grantor));
    }

    bool may_mean_es = dialect->is_assumed && row->es == 100;
    const char *remedy = may_mean_es ? " (for GLSL ES, write '#version 100' or pass --es)" : "";
    if (ways.bytes.count == 0)
        return arena_printf(memory, "is not available in %s%s", current, remedy);
    return arena_printf(memory, "needs %s; this shader is in %s%s", buffer_string(&ways), current,
                        remedy);
}

bool glsl_require_for(const glsl_dialect *dialect, glsl_feature feature, source_loc loc,
                      const char *subject)
{
    const feature_row *row = &feature_rows[feature];
    if (version_grants(dialect, row))
        return true;

    glsl_extension grantor = best_grantor(dialect, row);
    if (grantor == GLSL_NO_EXTENSION) {
        error_at(dialect->ctx, loc, "%s %s", subject, glsl_feature_advice(dialect, feature));
        return false;
    }
    if (dialect->extensions[grantor] == GLSL_WARNS)
        warning_at(dialect->ctx, loc, "%s uses the extension GL_%s", subject,
                   glsl_extension_name(grantor));
    return true;
}

bool glsl_require(const glsl_dialect *dialect, glsl_feature feature, source_loc loc)
{
    return glsl_require_for(dialect, feature, loc, feature_descriptions[feature]);
}

const char *glsl_extension_name(glsl_extension extension)
{
    return extension_rows[extension - 1].name;
}

glsl_extension glsl_find_extension(const char *name)
{
    if (strncmp(name, "GL_", 3) != 0)
        return GLSL_NO_EXTENSION;
    const extension_row *row = GLSL_SEARCH(extension_rows, name + 3);
    return row ? (glsl_extension)(row - extension_rows + 1) : GLSL_NO_EXTENSION;
}

bool glsl_offers_extension(const glsl_dialect *dialect, glsl_extension extension)
{
    if (extension == GLSL_NO_EXTENSION)
        return false;
    const extension_row *row = &extension_rows[extension - 1];
    return glsl_is_at_least(dialect, row->desktop, row->es) &&
           row->api != (dialect->is_vulkan ? API_OPENGL : API_VULKAN);
}

void glsl_set_extension(glsl_dialect *dialect, glsl_extension extension, glsl_behavior behavior)
{
    if (extension == GLSL_ARB_compatibility && behavior == GLSL_ENABLED)
        dialect->is_compatibility = true;
    dialect->revision++;
    while (extension != GLSL_NO_EXTENSION) {
        dialect->extensions[extension] = (uint8_t)behavior;
        dialect->was_enabled[extension] |= behavior != GLSL_DISABLED;
        extension = (glsl_extension)extension_rows[extension - 1].implied;
    }
}
