#include "front/glsl/builtin_state.h"

#include "front/glsl/builtins.h"

/* A member, its lanes, and the scalars and vectors that come before it. */
#define MEMBER(spelling, lanes, scalar, vector)                                                    \
    {                                                                                              \
        .name = #spelling, .type = &ir_vector_types[IR_FLOAT][(lanes)-1],                          \
        .qualifiers.precision = IR_PRECISION_HIGH, .first_scalar = (scalar),                       \
        .first_vector = (vector)                                                                   \
    }

#define STRUCTURE(spelling, list, scalar_count)                                                    \
    {                                                                                              \
        .base = IR_STRUCT, .length = COUNT_OF(list), .members = (list), .scalars = (scalar_count), \
        .vectors = COUNT_OF(list), .name = #spelling                                               \
    }

static const ir_member depth_range[] = {
    MEMBER(near, 1, 0, 0),
    MEMBER(far, 1, 1, 1),
    MEMBER(diff, 1, 2, 2),
};

static const ir_member point[] = {
    MEMBER(size, 1, 0, 0),
    MEMBER(sizeMin, 1, 1, 1),
    MEMBER(sizeMax, 1, 2, 2),
    MEMBER(fadeThresholdSize, 1, 3, 3),
    MEMBER(distanceConstantAttenuation, 1, 4, 4),
    MEMBER(distanceLinearAttenuation, 1, 5, 5),
    MEMBER(distanceQuadraticAttenuation, 1, 6, 6),
};

static const ir_member material[] = {
    MEMBER(emission, 4, 0, 0),  MEMBER(ambient, 4, 4, 1),    MEMBER(diffuse, 4, 8, 2),
    MEMBER(specular, 4, 12, 3), MEMBER(shininess, 1, 16, 4),
};

static const ir_member light_source[] = {
    MEMBER(ambient, 4, 0, 0),
    MEMBER(diffuse, 4, 4, 1),
    MEMBER(specular, 4, 8, 2),
    MEMBER(position, 4, 12, 3),
    MEMBER(halfVector, 4, 16, 4),
    MEMBER(spotDirection, 3, 20, 5),
    MEMBER(spotExponent, 1, 23, 6),
    MEMBER(spotCutoff, 1, 24, 7),
    MEMBER(spotCosCutoff, 1, 25, 8),
    MEMBER(constantAttenuation, 1, 26, 9),
    MEMBER(linearAttenuation, 1, 27, 10),
    MEMBER(quadraticAttenuation, 1, 28, 11),
};

static const ir_member light_model[] = {
    MEMBER(ambient, 4, 0, 0),
};

static const ir_member light_model_products[] = {
    MEMBER(sceneColor, 4, 0, 0),
};

static const ir_member light_products[] = {
    MEMBER(ambient, 4, 0, 0),
    MEMBER(diffuse, 4, 4, 1),
    MEMBER(specular, 4, 8, 2),
};

static const ir_member fog[] = {
    MEMBER(color, 4, 0, 0), MEMBER(density, 1, 4, 1), MEMBER(start, 1, 5, 2),
    MEMBER(end, 1, 6, 3),   MEMBER(scale, 1, 7, 4),
};

static const struct {
    ir_type type;
    char uniforms[2][28];
} structures[] = {
    {STRUCTURE(gl_DepthRangeParameters, depth_range, 3), {"gl_DepthRange"}},
    {STRUCTURE(gl_PointParameters, point, 7), {"gl_Point"}},
    {STRUCTURE(gl_MaterialParameters, material, 17), {"gl_FrontMaterial", "gl_BackMaterial"}},
    {STRUCTURE(gl_LightSourceParameters, light_source, 29), {"gl_LightSource"}},
    {STRUCTURE(gl_LightModelParameters, light_model, 4), {"gl_LightModel"}},
    {STRUCTURE(gl_LightModelProducts, light_model_products, 4),
     {"gl_FrontLightModelProduct", "gl_BackLightModelProduct"}},
    {STRUCTURE(gl_LightProducts, light_products, 12),
     {"gl_FrontLightProduct", "gl_BackLightProduct"}},
    {STRUCTURE(gl_FogParameters, fog, 8), {"gl_Fog"}},
};

const ir_type *glsl_state_type(const char *variable_name)
{
    size_t i = 0;
    while (strcmp(structures[i].uniforms[0], variable_name) != 0 &&
           strcmp(structures[i].uniforms[1], variable_name) != 0)
        i++;
    return &structures[i].type;
}

const ir_type *glsl_find_builtin_struct(const glsl_dialect *dialect, const char *name)
{
    if (name[0] != 'g' || name[1] != 'l' || dialect->is_vulkan)
        return NULL;

    /* Only the first is outside the fixed-function interface. */
    size_t count = glsl_has(dialect, FEATURE_COMPATIBILITY) ? COUNT_OF(structures) : 1;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(structures[i].type.name, name) == 0)
            return &structures[i].type;
    }
    return NULL;
}
