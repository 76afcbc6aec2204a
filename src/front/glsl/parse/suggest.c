/* What a wrong name may have been meant to be. */
#include "front/glsl/parse/parser.h"

enum {
    MAX_SUGGESTED_LENGTH = 64
};

static bool same_letter(char a, char b)
{
    return a == b || ((a | ' ') == (b | ' ') && (a | ' ') >= 'a' && (a | ' ') <= 'z');
}

/* The edits between two words, where a swap of neighbours is one and a change of case is none. */
static uint32_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint32_t rows[3][MAX_SUGGESTED_LENGTH + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = (uint32_t)j;

    for (size_t i = 1; i <= a_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i - 1) % 3];
        row[0] = (uint32_t)i;
        for (size_t j = 1; j <= b_length; j++) {
            uint32_t best = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            best = MIN(best, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, rows[(i - 2) % 3][j - 2] + 1);
            row[j] = best;
        }
    }
    return rows[a_length % 3][b_length];
}

void glsl_consider(glsl_suggestion *suggestion, const char *candidate)
{
    size_t length = strlen(suggestion->wrong);
    size_t candidate_length = strlen(candidate);
    size_t allowed = MIN(length / 3, 3U);
    size_t longer = MAX(length, candidate_length);
    if (longer > MAX_SUGGESTED_LENGTH || longer - MIN(length, candidate_length) > allowed ||
        strcmp(candidate, suggestion->wrong) == 0)
        return;

    uint32_t distance = edit_distance(suggestion->wrong, length, candidate, candidate_length);
    if (distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *glsl_suggestion_text(glsl_parser *p, const glsl_suggestion *suggestion)
{
    return suggestion->best ? arena_printf(p->memory, "; did you mean '%s'?", suggestion->best)
                            : "";
}

static void consider_numeric_types(glsl_suggestion *suggestion)
{
    static const uint8_t bases[] = {IR_FLOAT, IR_INT, IR_BOOL};
    for (unsigned lanes = 1; lanes <= IR_MAX_LANES; lanes++) {
        for (size_t i = 0; i < COUNT_OF(bases); i++)
            glsl_consider(suggestion, ir_vector_type(bases[i], lanes)->name);
        glsl_consider(suggestion, ir_matrix_type(IR_FLOAT, lanes, lanes)->name);
    }
}

static void consider_builtins(const glsl_parser *p, glsl_suggestion *suggestion)
{
    const char *name;
    glsl_builtin_variable variable;
    for (size_t i = 0; (name = glsl_variable_row_name(i)); i++) {
        if (glsl_find_builtin_variable(p->dialect, name, &variable))
            glsl_consider(suggestion, name);
    }
    for (size_t i = 0; (name = glsl_function_row_name(i)); i++) {
        if (glsl_find_builtin_function(p->dialect, name))
            glsl_consider(suggestion, name);
    }
    for (size_t i = 0; (name = glsl_texture_row_name(i)); i++) {
        if (glsl_find_builtin_function(p->dialect, name))
            glsl_consider(suggestion, name);
    }
}

/* What GLSL has for a word of HLSL, or of its own past; or null. */
static const char *counterpart(const glsl_parser *p, const char *wrong)
{
    static const char pairs[][2][24] = {
        {"float2", "vec2"},   {"float3", "vec3"},   {"float4", "vec4"},
        {"int2", "ivec2"},    {"int3", "ivec3"},    {"int4", "ivec4"},
        {"float2x2", "mat2"}, {"float3x3", "mat3"}, {"float4x4", "mat4"},
        {"lerp", "mix"},      {"frac", "fract"},    {"rsqrt", "inversesqrt"},
        {"atan2", "atan"},    {"fmod", "mod"},      {"saturate", "clamp(x, 0.0, 1.0)"},
        {"mul", "a * b"},     {"ddx", "dFdx"},      {"ddy", "dFdy"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (strcmp(wrong, pairs[i][0]) == 0)
            return pairs[i][1];
    }

    bool is_modern = glsl_is_at_least(p->dialect, 130, 300);
    if (strcmp(wrong, "tex2D") == 0 || strcmp(wrong, "texture") == 0)
        return is_modern ? "texture" : "texture2D";
    if (is_modern && (strcmp(wrong, "texture2D") == 0 || strcmp(wrong, "textureCube") == 0))
        return "texture";
    return NULL;
}

/* Whether it is spelled right, but belongs to another stage or version. */
static bool is_builtin_elsewhere(const char *name)
{
    const char *(*const tables[])(size_t) = {glsl_variable_row_name, glsl_function_row_name,
                                             glsl_texture_row_name};
    for (size_t table = 0; table < COUNT_OF(tables); table++) {
        for (size_t i = 0; tables[table](i); i++) {
            if (strcmp(tables[table](i), name) == 0)
                return true;
        }
    }
    return strlen(name) == strlen("mat2x3") && strncmp(name, "mat", 3) == 0 && name[4] == 'x';
}

const char *glsl_suggest_name(glsl_parser *p, const char *wrong)
{
    glsl_suggestion suggestion = {.wrong = wrong, .best = counterpart(p, wrong)};
    if (strcmp(wrong, "gl_FragColor") == 0 && p->dialect->stage == IR_STAGE_FRAGMENT)
        return "; declare an output, such as 'layout(location = 0) out vec4 color;'";
    if (suggestion.best || is_builtin_elsewhere(wrong))
        return glsl_suggestion_text(p, &suggestion);

    for (uint32_t i = 0; i < p->meanings.count; i++) {
        const glsl_meaning *meaning = &p->meanings.items[i];
        if (meaning->overloads || (meaning->symbol && !stands_for_unknown(meaning->symbol)))
            glsl_consider(&suggestion, spelling(p, i));
    }
    consider_numeric_types(&suggestion);
    consider_builtins(p, &suggestion);
    return glsl_suggestion_text(p, &suggestion);
}
