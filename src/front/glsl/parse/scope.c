/* Scopes. Each name leads straight to its innermost symbol, which remembers the one it hides.
 * Functions are all global, and stand beside the symbols. */
#include "front/glsl/parse/parser.h"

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

static inline glsl_symbol *bind(glsl_parser *p, glsl_symbol_kind kind, uint32_t name,
                                uint32_t depth, source_loc loc)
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
    return variable;
}

void glsl_track_members(glsl_parser *p, glsl_variable *variable)
{
    const ir_type *element = ir_type_without_arrays(variable->type);
    if (element->is_block)
        variable->member_extents = ARENA_ARRAY(p->memory, uint32_t, element->length);
}

static glsl_variable *new_builtin(glsl_parser *p, const glsl_builtin_variable *builtin,
                                  source_loc loc)
{
    glsl_variable *variable =
        glsl_new_variable(p, builtin->name, builtin->type, builtin->mode, loc);
    p->uses_vulkan |= builtin->qualifiers.builtin == IR_BUILTIN_INSTANCE_INDEX ||
                      builtin->qualifiers.builtin == IR_BUILTIN_VERTEX_ID;
    glsl_track_members(p, variable);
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

glsl_symbol *glsl_declare_builtin(glsl_parser *p, uint32_t name)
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

void glsl_check_not_reserved(glsl_parser *p, uint32_t name, source_loc loc)
{
    if (glsl_is_reserved_name(spelling(p, name)))
        glsl_error(p, loc, "'%s' cannot be declared: names that begin with 'gl_' are reserved",
                   spelling(p, name));
}

void glsl_report_redeclaration(glsl_parser *p, const char *name, source_loc loc, source_loc first)
{
    glsl_error(p, loc, "'%s' is already declared in this scope", name);
    glsl_note(p, first, "the earlier declaration is here");
}

__attribute__((noinline)) static void check_name_is_free(glsl_parser *p, glsl_symbol_kind kind,
                                                         uint32_t name, source_loc loc)
{
    const glsl_meaning *meaning = meaning_of(p, name);
    const glsl_symbol *earlier = meaning->symbol;
    bool is_global = p->scope_depth == 0;

    if (glsl_is_reserved_name(spelling(p, name)))
        glsl_check_not_reserved(p, name, loc);
    else if (earlier && earlier->depth == p->scope_depth && !stands_for_unknown(earlier))
        glsl_report_redeclaration(p, spelling(p, name), loc, earlier->loc);
    else if (is_global && meaning->overloads &&
             (kind != SYMBOL_VARIABLE || has_feature(p, FEATURE_ONE_NAMESPACE)))
        glsl_report_redeclaration(p, spelling(p, name), loc, meaning->overloads->loc);
    else if (is_global && meaning->block_modes)
        glsl_error(p, loc, "'%s' is already the name of a block", spelling(p, name));
}

glsl_symbol *glsl_declare(glsl_parser *p, glsl_symbol_kind kind, uint32_t name, source_loc loc)
{
    /* Nothing speaks against most locals. */
    if (meaning_of(p, name)->symbol || p->scope_depth == 0 ||
        glsl_is_reserved_name(spelling(p, name)))
        check_name_is_free(p, kind, name, loc);
    return bind(p, kind, name, p->scope_depth, loc);
}

void glsl_report_unknown(glsl_parser *p, const char *what, uint32_t name, source_loc loc)
{
    if (p->is_recovering)
        return;

    const char *text = spelling(p, name);
    if (!glsl_was_refused(p->pp, name)) {
        glsl_error(p, loc, "unknown %s '%s'%s", what, text, glsl_suggest_name(p, text));
        glsl_explain_name(p->pp, name, loc);
        glsl_explain_builtin(p->dialect, text, loc);
    }

    /* Once is enough for each scope. */
    glsl_meaning *meaning = meaning_of(p, name);
    meaning->was_unknown = true;
    if (!meaning->symbol && !meaning->overloads) {
        bind(p, SYMBOL_VARIABLE, name, p->scope_depth, loc)->variable =
            glsl_new_variable(p, text, &glsl_error_type, IR_MODE_LOCAL, loc);
    }
}
