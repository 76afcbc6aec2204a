/* From the name of a built-in function to its overloads. */
#include "front/glsl/signature.h"

static const glsl_signature *find_rows(const char *name)
{
    const glsl_signature *rows = glsl_find_function_rows(name);
    return rows ? rows : glsl_find_texture_rows(name);
}

/* Each table ends with a row that no name matches. */
static const glsl_signature *next_row(const glsl_signature *row)
{
    return memcmp(row[0].name, row[1].name, sizeof row->name) == 0 ? row + 1 : NULL;
}

static glsl_feature missing_feature(const glsl_dialect *dialect, const glsl_signature *row)
{
    for (unsigned i = 0; i < COUNT_OF(row->features); i++) {
        glsl_feature feature = (glsl_feature)row->features[i];
        if (feature != FEATURE_ALWAYS && !glsl_has(dialect, feature))
            return feature;
    }
    return FEATURE_ALWAYS;
}

static bool is_available(const glsl_dialect *dialect, const glsl_signature *row)
{
    bool derives =
        row->form == FORM_DERIVATIVE || (row->form == FORM_TEXTURE && row->code == OP_texture_lod);
    bool is_in_stage =
        derives ? glsl_has_derivatives(dialect) : (row->stages & BIT(dialect->stage)) != 0;
    return is_in_stage && missing_feature(dialect, row) == FEATURE_ALWAYS;
}

const glsl_builtin_function *glsl_find_builtin_function(const glsl_dialect *dialect,
                                                        const char *name)
{
    const glsl_signature *first = find_rows(name);
    for (const glsl_signature *row = first; row; row = next_row(row)) {
        if (is_available(dialect, row))
            return (const glsl_builtin_function *)first;
    }
    return NULL;
}

bool glsl_takes_exactly(const glsl_overload *overload, const ir_type *const *arguments,
                        uint32_t count)
{
    if (overload->parameter_count != count)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (overload->parameters[i] != arguments[i] &&
            !ir_type_equal(overload->parameters[i], arguments[i]))
            return false;
    }
    return true;
}

bool glsl_match_builtin(const glsl_dialect *dialect, const glsl_builtin_function *function,
                        const ir_type *const *arguments, uint32_t count, glsl_overload *overload)
{
    for (const glsl_signature *row = &function->first; row; row = next_row(row)) {
        if (!is_available(dialect, row))
            continue;
        bool is_deduced = row->form == FORM_TEXTURE
                              ? glsl_deduce_texture(dialect, row, arguments, count, overload)
                              : glsl_deduce_function(row, arguments, count, overload);
        if (is_deduced && glsl_takes_exactly(overload, arguments, count))
            return true;
    }
    return false;
}

static bool is_listed(const glsl_overload *overload, const glsl_overload *list, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (glsl_takes_exactly(&list[i], overload->parameters, overload->parameter_count))
            return true;
    }
    return false;
}

uint32_t glsl_builtin_overloads(arena *memory, const glsl_dialect *dialect,
                                const glsl_builtin_function *function,
                                const ir_type *const *arguments, uint32_t count,
                                glsl_overload **overloads)
{
    glsl_overload_list list = {.memory = memory};
    for (const glsl_signature *row = &function->first; row; row = next_row(row)) {
        if (!is_available(dialect, row))
            continue;
        if (row->form != FORM_TEXTURE)
            glsl_list_function(dialect, row, &list);
        else if (!arguments || count > 0)
            glsl_list_texture(dialect, row, arguments ? arguments[0] : NULL, &list);
    }

    /* Where two rows give the same parameters, the first one counts. */
    glsl_overload *all = list.overloads.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list.overloads.count; i++) {
        if ((!arguments || all[i].parameter_count == count) && !is_listed(&all[i], all, kept))
            all[kept++] = all[i];
    }
    *overloads = all;
    return kept;
}

void glsl_note_missing(const glsl_dialect *dialect, const char *name, glsl_feature feature,
                       source_loc loc)
{
    if (feature == FEATURE_ALWAYS)
        note_at(dialect->ctx, loc, "the built-in '%s' is not available in a %s shader", name,
                ir_stage_name(dialect->stage));
    else
        note_at(dialect->ctx, loc, "the built-in '%s' %s", name,
                glsl_feature_advice(dialect, feature));
}

void glsl_explain_builtin(const glsl_dialect *dialect, const char *name, source_loc loc)
{
    const glsl_signature *row = find_rows(name);
    if (glsl_explain_variable(dialect, name, loc) || !row ||
        glsl_find_builtin_function(dialect, name))
        return;
    while (row && !(row->stages & BIT(dialect->stage)))
        row = next_row(row);
    glsl_note_missing(dialect, name, row ? missing_feature(dialect, row) : FEATURE_ALWAYS, loc);
}
