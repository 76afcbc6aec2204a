/* Declarations of what exists already: sizes for arrays that had none, qualifiers for built-in
 * variables, and gl_PerVertex cut down to the members that a shader uses (GLSL 4.60, 7.1). */
#include "front/glsl/parse/parser.h"

static bool resize_array(glsl_parser *p, glsl_variable *variable, const glsl_declarator *declarator)
{
    const ir_type *type = declarator->type;
    if (!glsl_is_unsized(variable->type) || type->base != IR_ARRAY ||
        !ir_type_equal(variable->type->element, type->element))
        return false;

    if (variable->max_length > 0 && type->length > variable->max_length) {
        glsl_error(p, declarator->loc, "'%s' can have at most %u elements", variable->name,
                   variable->max_length);
    } else if (type->length > 0 && type->length < variable->extent) {
        glsl_error(p, declarator->loc, "'%s' has been indexed at %u, so it needs more elements",
                   variable->name, variable->extent - 1);
    } else {
        variable->type = type;
    }
    return true;
}

static bool is_color(ir_builtin builtin)
{
    return builtin >= IR_BUILTIN_COLOR && builtin <= IR_BUILTIN_BACK_SECONDARY_COLOR;
}

/* What it takes to declare a built-in variable again as it is, or FEATURE_NEVER. */
static glsl_feature redeclaration_feature(ir_builtin builtin)
{
    switch (builtin) {
    case IR_BUILTIN_FRAG_COORD:
        return FEATURE_COORD_CONVENTIONS;
    case IR_BUILTIN_FRAG_DEPTH:
        return FEATURE_CONSERVATIVE_DEPTH;
    case IR_BUILTIN_POSITION:
    case IR_BUILTIN_POINT_SIZE:
        return FEATURE_VARYING_LOCATIONS;
    default:
        return is_color(builtin) ? FEATURE_INTERPOLATION : FEATURE_NEVER;
    }
}

/* Every redeclaration must give the same layouts, so those that are absent are set too. */
static void redeclare_fragment_layout(glsl_parser *p, const glsl_variable *variable,
                                      const glsl_declarator *declarator)
{
    const glsl_qualifiers *qualifiers = declarator->qualifiers;
    source_loc loc = declarator->loc;
    if (variable->uses > 0 && !variable->is_redeclared)
        glsl_error(p, loc, "'%s' must be redeclared before it is used", variable->name);

    if (variable->qualifiers.builtin == IR_BUILTIN_FRAG_DEPTH) {
        glsl_allow_layouts(p, qualifiers, LAYOUT(DEPTH), variable->name);
        glsl_set_property(p, IR_PROPERTY_DEPTH_LAYOUT,
                          layout_or(qualifiers, LAYOUT_DEPTH, IR_DEPTH_ANY), loc);
        return;
    }
    glsl_allow_layouts(p, qualifiers, LAYOUT(ORIGIN_UPPER_LEFT) | LAYOUT(PIXEL_CENTER_INTEGER),
                       variable->name);
    glsl_set_property(p, IR_PROPERTY_ORIGIN_UPPER_LEFT,
                      layout_or(qualifiers, LAYOUT_ORIGIN_UPPER_LEFT, 0), loc);
    glsl_set_property(p, IR_PROPERTY_PIXEL_CENTER_INTEGER,
                      layout_or(qualifiers, LAYOUT_PIXEL_CENTER_INTEGER, 0), loc);
}

static void requalify_builtin(glsl_parser *p, glsl_variable *variable,
                              const glsl_declarator *declarator, ir_mode mode)
{
    const glsl_qualifiers *qualifiers = declarator->qualifiers;
    ir_builtin builtin = variable->qualifiers.builtin;
    glsl_allow_words(p, qualifiers, glsl_interface_words(p, mode) | WORD(VARYING), variable->name);
    glsl_apply_qualifiers(qualifiers, &variable->qualifiers);
    if (builtin == IR_BUILTIN_FRAG_COORD || builtin == IR_BUILTIN_FRAG_DEPTH) {
        redeclare_fragment_layout(p, variable, declarator);
    } else {
        glsl_allow_layouts(p, qualifiers,
                           glsl_interface_layouts(p, mode) & (XFB_LAYOUTS | LAYOUT(STREAM)),
                           variable->name);
        glsl_check_interface_layout(p, qualifiers, variable->type, mode, &variable->qualifiers);
    }
    variable->is_redeclared = true;
    variable->loc = declarator->loc;
}

static void redeclare_builtin(glsl_parser *p, glsl_variable *variable,
                              const glsl_declarator *declarator, ir_mode mode)
{
    const char *name = variable->name;
    source_loc loc = declarator->loc;
    ir_mode own_mode = variable->mode == IR_MODE_SYSTEM ? IR_MODE_INPUT : variable->mode;
    glsl_feature feature = redeclaration_feature(variable->qualifiers.builtin);
    bool is_unsized = glsl_is_unsized(variable->type);
    bool is_hidden = variable->is_per_vertex && p->unit->per_vertex_loc != NO_LOC;

    if (feature == FEATURE_NEVER && !is_unsized)
        glsl_error(p, loc, "'%s' is built in, and cannot be declared again", name);
    else if (mode != own_mode)
        glsl_error(p, loc, "'%s' is %s, and must stay one", name, glsl_mode_subject(p, own_mode));
    else if (is_hidden)
        glsl_error(p, loc, "'%s' cannot be redeclared outside gl_PerVertex as well", name);
    else if (is_unsized ? !resize_array(p, variable, declarator)
                        : variable->type != declarator->type)
        glsl_error(p, loc, "'%s' is a '%s', and must stay one", name, type_name(p, variable->type));
    else if (is_unsized || glsl_needs(p, feature, loc, "declaring this variable again"))
        requalify_builtin(p, variable, declarator, mode);
}

glsl_variable *glsl_redeclare(glsl_parser *p, const glsl_symbol *symbol,
                              const glsl_declarator *declarator, ir_mode mode)
{
    if (symbol->kind != SYMBOL_VARIABLE || symbol->depth != p->scope_depth ||
        declarator->type == &glsl_error_type)
        return NULL;

    glsl_variable *variable = symbol->variable;
    if (variable->is_builtin) {
        redeclare_builtin(p, variable, declarator, mode);
        return variable;
    }
    if (variable->mode != mode || !resize_array(p, variable, declarator))
        return NULL;
    if (glsl_is_arrayed(p->dialect->stage, mode, variable->qualifiers.flags))
        glsl_size_arrayed(p, variable, declarator->loc);
    return variable;
}

static glsl_variable *find_builtin(glsl_parser *p, uint32_t name)
{
    const glsl_symbol *symbol = glsl_lookup(p, name);
    bool is_builtin = symbol && symbol->kind == SYMBOL_VARIABLE && symbol->variable->is_builtin;
    return is_builtin ? symbol->variable : NULL;
}

static void report_foreign_member(glsl_parser *p, const glsl_declarator *member)
{
    glsl_error(p, member->loc, "the built-in block has no member '%s' of type '%s'",
               spelling(p, member->name), type_name(p, member->type));
}

/* The members of the nameless block are variables of their own. */
static void redeclare_nameless(glsl_parser *p, const glsl_declarator *block, ir_mode mode,
                               const glsl_member_list *members)
{
    bool is_late = p->unit->per_vertex_loc != NO_LOC;
    for (uint32_t i = 0; i < p->unit->globals.count; i++) {
        const glsl_variable *variable = p->unit->globals.items[i];
        is_late |= variable->is_per_vertex && (variable->uses > 0 || variable->is_redeclared);
    }
    if (is_late)
        glsl_error(p, block->loc, "a built-in block can be redeclared once, before any use of it");
    p->unit->per_vertex_loc = block->loc;

    for (uint32_t i = 0; i < members->count; i++) {
        const glsl_declarator *member = &members->items[i];
        glsl_variable *variable = find_builtin(p, member->name);
        if (!variable || !variable->is_per_vertex ||
            (variable->type != member->type && !resize_array(p, variable, member))) {
            report_foreign_member(p, member);
            continue;
        }
        p->unit->per_vertex_members =
            hash_word(p->unit->per_vertex_members, variable->qualifiers.builtin);
        variable->qualifiers.flags |= IR_REDECLARED;
        glsl_apply_qualifiers(block->qualifiers, &variable->qualifiers);
        variable->qualifiers.given_layouts &= (uint16_t)~BIT(IR_LAYOUT_XFB_OFFSET);
        requalify_builtin(p, variable, member, mode);
    }
}

static bool redeclare_member(glsl_parser *p, const ir_type *whole, const glsl_declarator *declared,
                             ir_member *member)
{
    for (uint32_t i = 0; i < whole->length; i++) {
        if (strcmp(whole->members[i].name, spelling(p, declared->name)) != 0)
            continue;
        *member = whole->members[i];
        glsl_variable stand_in = {
            .name = member->name,
            .type = member->type,
            .max_length = glsl_member_max_length(member),
        };
        if (member->type != declared->type && !resize_array(p, &stand_in, declared))
            return false;
        member->type = stand_in.type;
        member->loc = declared->loc;
        glsl_apply_qualifiers(declared->qualifiers, &member->qualifiers);
        return true;
    }
    return false;
}

/* gl_in or gl_out. */
static void redeclare_arrayed(glsl_parser *p, const glsl_declarator *block, glsl_variable *variable,
                              const glsl_member_list *declared)
{
    if (variable->uses > 0 || variable->is_redeclared) {
        glsl_error(p, block->loc, "a built-in block can be redeclared once, before any use of it");
        return;
    }

    ir_member *members = ARENA_ARRAY(p->memory, ir_member, declared->count);
    for (uint32_t i = 0; i < declared->count; i++) {
        const glsl_declarator *member = &declared->items[i];
        glsl_allow_words(p, member->qualifiers, glsl_interface_words(p, variable->mode),
                         "a member of this block");
        if (!redeclare_member(p, variable->type->element, member, &members[i])) {
            report_foreign_member(p, member);
            return;
        }
    }
    ir_type *type = ir_struct_type(p->memory, "gl_PerVertex", members, declared->count);
    type->is_block = true;
    variable->type = glsl_array_of(p, type, block->type->length, block->loc);
    variable->is_redeclared = true;
    variable->qualifiers.flags |= IR_REDECLARED;
    variable->loc = block->loc;
    glsl_size_arrayed(p, variable, block->loc);
}

void glsl_redeclare_per_vertex(glsl_parser *p, const char *name, const glsl_declarator *block,
                               ir_mode mode, const glsl_member_list *members)
{
    ir_stage stage = p->dialect->stage;
    bool is_fragment = stage == IR_STAGE_FRAGMENT;
    bool exists = mode == IR_MODE_OUTPUT ? stage < IR_STAGE_FRAGMENT
                                         : mode == IR_MODE_INPUT && stage != IR_STAGE_VERTEX;
    if (!exists || is_fragment != (strcmp(name, "gl_PerFragment") == 0) ||
        (is_fragment && !p->dialect->is_compatibility)) {
        glsl_error(p, block->qualifiers->loc, "this shader has no such block %s to redeclare",
                   name);
        return;
    }

    if (!glsl_is_arrayed(stage, mode, 0)) {
        if (block->name != NAME_ABSENT)
            glsl_error(p, block->loc, "this %s cannot have an instance name", name);
        else
            redeclare_nameless(p, block, mode, members);
        return;
    }

    const char *instance = mode == IR_MODE_INPUT ? "gl_in" : "gl_out";
    glsl_variable *variable = block->name == NAME_ABSENT ? NULL : find_builtin(p, block->name);
    if (variable && strcmp(variable->name, instance) == 0 && block->type->base == IR_ARRAY &&
        block->type->element->base != IR_ARRAY)
        redeclare_arrayed(p, block, variable, members);
    else
        glsl_error(p, block->loc, "this %s must be declared as %s[]", name, instance);
}

/* Nothing has used the anonymous block yet, so its type can be replaced. */
static void requalify_member(glsl_parser *p, const glsl_qualifiers *qualifiers,
                             glsl_variable *block, uint32_t index)
{
    ir_type *type = arena_copy(p->memory, block->type, sizeof *type);
    ir_member *members = arena_copy(p->memory, type->members, type->length * sizeof *members);
    glsl_apply_qualifiers(qualifiers, &members[index].qualifiers);
    type->members = members;
    block->type = type;
}

static void requalify(glsl_parser *p, const glsl_qualifiers *qualifiers, uint32_t name,
                      source_loc loc)
{
    const glsl_symbol *symbol = glsl_lookup(p, name);
    if (!symbol) {
        glsl_report_unknown(p, "name", name, loc);
        return;
    }
    if (symbol->kind != SYMBOL_VARIABLE && symbol->kind != SYMBOL_MEMBER) {
        glsl_error(p, loc, "only a variable can be given a qualifier later");
        return;
    }

    glsl_variable *variable = symbol->variable;
    bool is_invariant = (qualifiers->words & WORD(INVARIANT)) != 0;
    bool is_fixed = variable->qualifiers.builtin == IR_BUILTIN_FRONT_FACING;
    if (is_invariant && (!glsl_may_be_invariant(p, variable->mode) || is_fixed))
        glsl_error(p, loc, "'%s' cannot be invariant: it is %s", spelling(p, name),
                   glsl_mode_subject(p, variable->mode));
    else if (symbol->depth != p->scope_depth)
        glsl_error(p, loc, "'%s' can only be qualified in the scope that declares it",
                   spelling(p, name));
    else if (variable->uses > 0)
        glsl_error(p, loc, "'%s' must be qualified before it is used", spelling(p, name));

    if (symbol->kind == SYMBOL_MEMBER)
        requalify_member(p, qualifiers, variable, symbol->member);
    else
        glsl_apply_qualifiers(qualifiers, &variable->qualifiers);
    variable->is_redeclared |= p->unit->per_vertex_loc == NO_LOC;
}

void glsl_parse_requalification(glsl_parser *p, const glsl_qualifiers *qualifiers, uint32_t name,
                                source_loc loc)
{
    if (!(qualifiers->words & (WORD(INVARIANT) | WORD(PRECISE)))) {
        glsl_error(p, loc, "expected a type before '%s'", spelling(p, name));
    } else if (glsl_allow_words(p, qualifiers, WORD(INVARIANT) | WORD(PRECISE),
                                "a variable that is declared already")) {
        do {
            requalify(p, qualifiers, name, loc);
        } while (accept(p, TOKEN_COMMA) && expect_name(p, "a name", &name, &loc));
    }
    expect(p, TOKEN_SEMICOLON);
}
