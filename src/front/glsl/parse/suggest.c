/* What a wrong name may have been meant to be. */
#include "base/guess.h"
#include "front/glsl/parse/parser.h"

static void consider_numeric_types(word_guess *guess)
{
    static const uint8_t bases[] = {IR_FLOAT, IR_INT, IR_BOOL};
    for (unsigned lanes = 1; lanes <= IR_MAX_LANES; lanes++) {
        for (size_t i = 0; i < COUNT_OF(bases); i++)
            guess_consider(guess, ir_vector_type(bases[i], lanes)->name);
        guess_consider(guess, ir_matrix_type(IR_FLOAT, lanes, lanes)->name);
    }
}

static void consider_builtins(const glsl_parser *p, word_guess *guess)
{
    const char *name;
    glsl_builtin_variable variable;
    for (size_t i = 0; (name = glsl_variable_row_name(i)); i++) {
        if (glsl_find_builtin_variable(p->dialect, name, &variable))
            guess_consider(guess, name);
    }
    for (size_t i = 0; (name = glsl_function_row_name(i)); i++) {
        if (glsl_find_builtin_function(p->dialect, name))
            guess_consider(guess, name);
    }
    for (size_t i = 0; (name = glsl_texture_row_name(i)); i++) {
        if (glsl_find_builtin_function(p->dialect, name))
            guess_consider(guess, name);
    }
}

/* What GLSL has for a word of HLSL, of the other API or of its own past; or null. */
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

    static const char in_vulkan[][2][24] = {
        {"gl_VertexID", "gl_VertexIndex"},
        {"gl_InstanceID", "gl_InstanceIndex"},
    };
    bool is_vulkan = p->dialect->is_vulkan;
    for (size_t i = 0; i < COUNT_OF(in_vulkan) && p->dialect->stage == IR_STAGE_VERTEX; i++) {
        if (strcmp(wrong, in_vulkan[i][!is_vulkan]) == 0)
            return in_vulkan[i][is_vulkan];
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

/* "camera.view" for "view", if a block has both an instance name and that member; or null. */
static const char *as_block_member(glsl_parser *p, const char *wrong)
{
    for (uint32_t i = 0; i < p->meanings.count; i++) {
        const glsl_symbol *symbol = p->meanings.items[i].symbol;
        if (!symbol || symbol->kind != SYMBOL_VARIABLE || !symbol->variable->type->is_block)
            continue;
        const ir_type *block = symbol->variable->type;
        for (uint32_t k = 0; k < block->length; k++) {
            if (strcmp(block->members[k].name, wrong) == 0)
                return arena_printf(p->memory, "%s.%s", spelling(p, i), wrong);
        }
    }
    return NULL;
}

const char *glsl_suggest_name(glsl_parser *p, const char *wrong)
{
    word_guess guess = {.wrong = wrong, .best = counterpart(p, wrong)};
    if (strcmp(wrong, "gl_FragColor") == 0 && p->dialect->stage == IR_STAGE_FRAGMENT)
        return "; declare an output, such as 'layout(location = 0) out vec4 color;'";
    if (!guess.best)
        guess.best = as_block_member(p, wrong);
    if (guess.best || is_builtin_elsewhere(wrong))
        return guess_text(p->memory, &guess);

    for (uint32_t i = 0; i < p->meanings.count; i++) {
        const glsl_meaning *meaning = &p->meanings.items[i];
        if (meaning->overloads || (meaning->symbol && !stands_for_unknown(meaning->symbol)))
            guess_consider(&guess, spelling(p, i));
    }
    consider_numeric_types(&guess);
    consider_builtins(p, &guess);
    return guess_text(p->memory, &guess);
}
