/* Scopes. Each name leads straight to its innermost symbol, which remembers the one it hides.
 * Functions are all global, and stand beside the symbols. */
#include "front/glsl/parse/parser.h"

enum {
    MAX_SUGGESTED_LENGTH = 64
};

void glsl_grow_meanings(glsl_parser *p, uint32_t name)
{
    VEC_RESERVE(p->memory, &p->meanings, MAX(name + 1, 128U));
    uint32_t count = MIN(name + 32, p->meanings.capacity);
    memset(p->meanings.items + p->meanings.count, 0,
           (count - p->meanings.count) * sizeof(glsl_meaning));
    p->meanings.count = count;
}

void glsl_leave_scope(glsl_parser *p)
{
    for (; p->locals && p->locals->depth == p->scope_depth; p->locals = p->locals->previous)
        p->meanings.items[p->locals->name].symbol = p->locals->shadowed;
    while (p->precisions.count > 0 && VEC_LAST(&p->precisions).depth == p->scope_depth)
        p->precisions.count--;
    p->scope_depth--;
}

static glsl_symbol *bind(glsl_parser *p, glsl_symbol_kind kind, uint32_t name, uint32_t depth,
                         source_loc loc)
{
    glsl_meaning *meaning = meaning_of(p, name);
    glsl_symbol *symbol = arena_alloc(p->memory, sizeof *symbol);
    *symbol = (glsl_symbol){
        .kind = kind, .name = name, .depth = depth, .loc = loc, .shadowed = meaning->symbol};
    meaning->symbol = symbol;
    if (depth > 0) {
        symbol->previous = p->locals;
        p->locals = symbol;
    }
    return symbol;
}

glsl_variable *glsl_new_variable(glsl_parser *p, const char *name, const ir_type *type,
                                 ir_mode mode, source_loc loc)
{
    glsl_variable *variable = ARENA_NEW(p->memory, glsl_variable);
    variable->name = name;
    variable->type = type;
    variable->mode = (uint8_t)mode;
    variable->loc = loc;

    const ir_type *element = ir_type_without_arrays(type);
    if (element->is_block)
        variable->member_extents = ARENA_ARRAY(p->memory, uint32_t, element->length);
    return variable;
}

static bool has_reserved_prefix(const char *name)
{
    return name[0] == 'g' && name[1] == 'l' && name[2] == '_';
}

static glsl_variable *new_builtin(glsl_parser *p, const glsl_builtin_variable *builtin,
                                  source_loc loc)
{
    glsl_variable *variable =
        glsl_new_variable(p, builtin->name, builtin->type, builtin->mode, loc);
    variable->is_builtin = true;
    variable->is_per_vertex = builtin->is_per_vertex;
    variable->is_const = builtin->constant != NULL;
    variable->value = builtin->constant;
    variable->qualifiers = builtin->qualifiers;
    variable->max_length = builtin->max_length;
    if (variable->is_const)
        return variable;

    if (variable->member_extents &&
        glsl_is_arrayed(p->dialect->stage, builtin->mode, builtin->qualifiers.flags))
        glsl_size_arrayed(p, variable, loc);
    VEC_PUSH(p->memory, &p->unit->globals, variable);
    return variable;
}

static glsl_symbol *declare_builtin(glsl_parser *p, uint32_t name)
{
    source_loc loc = p->previous_loc;
    glsl_builtin_variable builtin;
    if (glsl_find_builtin_variable(p->dialect, spelling(p, name), &builtin)) {
        glsl_symbol *symbol = bind(p, SYMBOL_VARIABLE, name, 0, loc);
        symbol->variable = new_builtin(p, &builtin, loc);
        return symbol;
    }

    const ir_type *type = glsl_find_builtin_struct(p->dialect, spelling(p, name));
    if (!type)
        return NULL;
    glsl_symbol *symbol = bind(p, SYMBOL_TYPE, name, 0, loc);
    symbol->type = type;
    return symbol;
}

glsl_symbol *glsl_lookup(glsl_parser *p, uint32_t name)
{
    glsl_symbol *symbol = meaning_of(p, name)->symbol;
    if (symbol || !has_reserved_prefix(spelling(p, name)))
        return symbol;
    return declare_builtin(p, name);
}

void glsl_check_not_reserved(glsl_parser *p, uint32_t name, source_loc loc)
{
    if (has_reserved_prefix(spelling(p, name)))
        glsl_error(p, loc, "'%s' cannot be declared: names that begin with 'gl_' are reserved",
                   spelling(p, name));
}

void glsl_report_redeclaration(glsl_parser *p, const char *name, source_loc loc, source_loc first)
{
    glsl_error(p, loc, "'%s' is already declared in this scope", name);
    glsl_note(p, first, "the earlier declaration is here");
}

glsl_symbol *glsl_declare(glsl_parser *p, glsl_symbol_kind kind, uint32_t name, source_loc loc)
{
    const glsl_meaning *meaning = meaning_of(p, name);
    const glsl_symbol *earlier = meaning->symbol;
    bool may_share_name = kind == SYMBOL_VARIABLE && !has_feature(p, FEATURE_ONE_NAMESPACE);
    bool is_global = p->scope_depth == 0;

    if (has_reserved_prefix(spelling(p, name)))
        glsl_check_not_reserved(p, name, loc);
    else if (earlier && earlier->depth == p->scope_depth && !stands_for_unknown(earlier))
        glsl_report_redeclaration(p, spelling(p, name), loc, earlier->loc);
    else if (is_global && meaning->overloads && !may_share_name)
        glsl_report_redeclaration(p, spelling(p, name), loc, meaning->overloads->loc);
    else if (is_global && meaning->block_modes)
        glsl_error(p, loc, "'%s' is already the name of a block", spelling(p, name));
    return bind(p, kind, name, p->scope_depth, loc);
}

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

void glsl_report_unknown(glsl_parser *p, const char *what, uint32_t name, source_loc loc)
{
    if (p->is_recovering)
        return;

    glsl_suggestion suggestion = {.wrong = spelling(p, name)};
    for (uint32_t i = 0; i < p->meanings.count; i++) {
        const glsl_meaning *meaning = &p->meanings.items[i];
        if (meaning->overloads || meaning->builtin ||
            (meaning->symbol && !stands_for_unknown(meaning->symbol)))
            glsl_consider(&suggestion, spelling(p, i));
    }
    consider_numeric_types(&suggestion);

    glsl_error(p, loc, "unknown %s '%s'%s", what, suggestion.wrong,
               glsl_suggestion_text(p, &suggestion));
    glsl_explain_name(p->pp, name, loc);
    glsl_explain_builtin(p->dialect, suggestion.wrong, loc);

    /* Once is enough for each scope. */
    if (!meaning_of(p, name)->symbol && !meaning_of(p, name)->overloads) {
        bind(p, SYMBOL_VARIABLE, name, p->scope_depth, loc)->variable =
            glsl_new_variable(p, suggestion.wrong, &glsl_error_type, IR_MODE_LOCAL, loc);
    }
}
