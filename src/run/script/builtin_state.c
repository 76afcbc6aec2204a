/* OpenGL's built-in uniforms, and those that lowerings add. No command changes the modelview or
 * texture matrices, so they stay the identity. */
#include "base/number.h"
#include "pass/interface/state.h"
#include "run/script/session.h"

#include <fnmatch.h>

/* The first match counts. What none matches starts as zeros. */
static const struct {
    const char *pattern;
    float value[4];
} defaults[] = {
    {"gl_DepthRange.far", {1}},
    {"gl_DepthRange.diff", {1}},
    {"gl_NormalScale", {1}},
    {"gl_Point.size", {1}},
    {"gl_Point.sizeMax", {255}},
    {"gl_Point.fadeThresholdSize", {1}},
    {"gl_Point.distanceConstantAttenuation", {1}},
    {"gl_Fog.density", {1}},
    {"gl_Fog.end", {1}},
    {"gl_Fog.scale", {1}},
    {"gl_*PlaneS", {1, 0, 0, 0}},
    {"gl_*PlaneT", {0, 1, 0, 0}},
    {"gl_*Material.ambient", {0.2F, 0.2F, 0.2F, 1}},
    {"gl_*Material.diffuse", {0.8F, 0.8F, 0.8F, 1}},
    {"gl_LightModel.ambient", {0.2F, 0.2F, 0.2F, 1}},
    {"gl_*.sceneColor", {0.04F, 0.04F, 0.04F, 1}},
    {"gl_LightSource?0?.diffuse", {1, 1, 1, 1}},
    {"gl_LightSource?0?.specular", {1, 1, 1, 1}},
    {"gl_*LightProduct?0?.diffuse", {0.8F, 0.8F, 0.8F, 1}},
    {"gl_*.position", {0, 0, 1, 0}},
    {"gl_*.halfVector", {0, 0, 1, 1}},
    {"gl_*.spotDirection", {0, 0, -1}},
    {"gl_*.spotCutoff", {180}},
    {"gl_*.spotCosCutoff", {-1}},
    {"gl_*.constantAttenuation", {1}},
    {"gl_*.ambient", {0, 0, 0, 1}},
    {"gl_*.diffuse", {0, 0, 0, 1}},
    {"gl_*.specular", {0, 0, 0, 1}},
    {"gl_*.emission", {0, 0, 0, 1}},
};

void set_default_state(const program_symbol *symbol, uint64_t *values)
{
    if (strncmp(symbol->name, "gl_", 3) != 0)
        return;

    const ir_type *type = ir_type_without_arrays(symbol->type);
    if (ir_type_is_matrix(type)) {
        for (uint32_t i = 0; i < symbol->type->scalars; i++)
            values[i] = float_to_bits(i % type->scalars % (type->lanes + 1U) == 0 ? 1.0F : 0.0F);
        return;
    }
    for (size_t row = 0; row < COUNT_OF(defaults); row++) {
        if (fnmatch(defaults[row].pattern, symbol->name, 0) != 0)
            continue;
        for (uint32_t i = 0; i < symbol->type->scalars; i++)
            values[i] = float_to_bits(defaults[row].value[i % type->lanes]);
        return;
    }
}

/* The cofactor of an element of a 4x4 matrix. Taking the others in cyclic order keeps the sign. */
static double cofactor(const float matrix[16], unsigned column, unsigned row)
{
    double minor[3][3];
    for (unsigned i = 0; i < 9; i++)
        minor[i / 3][i % 3] = matrix[(column + 1 + i / 3) % 4 * 4 + (row + 1 + i % 3) % 4];

    double sum = 0;
    for (unsigned i = 0; i < 3; i++) {
        sum += minor[0][i] * (minor[1][(i + 1) % 3] * minor[2][(i + 2) % 3] -
                              minor[1][(i + 2) % 3] * minor[2][(i + 1) % 3]);
    }
    return (column + row) % 2 ? -sum : sum;
}

static void invert(const float matrix[16], float inverse[16])
{
    double determinant = 0;
    for (unsigned row = 0; row < 4; row++)
        determinant += matrix[row] * cofactor(matrix, 0, row);
    for (unsigned i = 0; i < 16; i++)
        inverse[i] = (float)(cofactor(matrix, i % 4, i / 4) / determinant);
}

static void set_floats(const program_symbol *symbol, uint64_t *values, const float *from,
                       uint32_t count)
{
    for (uint32_t i = 0; i < count && i < symbol->type->scalars; i++)
        values[i] = float_to_bits(from[i]);
}

static void set_projection(const session *s, const program_symbol *symbol, uint64_t *values)
{
    float inverse[16];
    const float *matrix = s->projection;
    if (strstr(symbol->name, "Inverse")) {
        invert(matrix, inverse);
        matrix = inverse;
    }
    bool is_transposed = strstr(symbol->name, "Transpose") != NULL;
    for (unsigned i = 0; i < 16; i++)
        values[i] = float_to_bits(matrix[is_transposed ? i % 4 * 4 + i / 4 : i]);
}

/* OpenGL leaves clipping undefined for a shader with no clip vertex. Like Mesa, this holds its
 * position against the planes just as they were given. */
static void set_planes(const session *s, const program_symbol *symbol, uint64_t *values)
{
    for (uint32_t i = 0; i < KEY_CLIP_PLANES * 4 && i < symbol->type->scalars; i++)
        values[i] = float_to_bits(s->clip_planes[i / 4][i % 4]);
}

viewport current_viewport(const session *s)
{
    float across = (float)s->target.width / 2;
    float up = (float)s->target.height / 2;
    return (viewport){{across, up, 0.5F}, {across, up, 0.5F}};
}

void set_current_state(const session *s, const program_symbol *symbol, uint64_t *values)
{
    const char *name = symbol->name;
    if (strncmp(name, "gl_", 3) != 0)
        return;

    viewport view = current_viewport(s);
    if (strstr(name, "ProjectionMatrix") && symbol->type->scalars == 16)
        set_projection(s, symbol, values);
    else if (strcmp(name, STATE_EYE_CLIP_PLANES) == 0 || strcmp(name, STATE_CLIP_SPACE_PLANES) == 0)
        set_planes(s, symbol, values);
    else if (strcmp(name, STATE_VIEWPORT_SCALE) == 0)
        set_floats(symbol, values, view.scale, 3);
    else if (strcmp(name, STATE_VIEWPORT_OFFSET) == 0)
        set_floats(symbol, values, view.offset, 3);
    else if (strcmp(name, STATE_WINDOW_HEIGHT) == 0)
        set_floats(symbol, values, &(float){(float)s->target.height}, 1);
}
