/* Type specifiers: names, arrays and structures (GLSL 4.60, section 4.1). */
#include "front/glsl/parse/parser.h"

/* Structures are summarised once, since one may hold another many times over. */
static glsl_type_summary summarize(glsl_parser *p, const ir_type *type)
{
    glsl_type_summary summary = {0};
    for (; type->base == IR_ARRAY; type = type->element) {
        summary.bases = BIT(IR_ARRAY);
        summary.depth++;
    }
    summary.bases |= BIT(type->base);
    if (type->base != IR_STRUCT)
        return summary;

    uint32_t number = map_get(&p->summary_numbers, pointer_key(type));
    if (number == MAP_ABSENT) {
        glsl_type_summary members = {0};
        for (uint32_t i = 0; i < type->length; i++) {
            glsl_type_summary member = summarize(p, type->members[i].type);
            members.bases |= member.bases;
            members.depth = MAX(members.depth, member.depth);
        }
        number = p->summaries.count;
        *map_insert(p->memory, &p->summary_numbers, pointer_key(type)) = number;
        VEC_PUSH(p->memory, &p->summaries, members);
    }
    summary.bases |= p->summaries.items[number].bases;
    summary.depth += p->summaries.items[number].depth + 1;
    return summary;
}

uint32_t glsl_type_bases(glsl_parser *p, const ir_type *type)
{
    return summarize(p, type).bases;
}

/* A block that holds only an unsized array has no scalars, but an array of them has a size. */
static uint64_t count_leaves(const ir_type *type)
{
    return type->base == IR_ARRAY ? type->length * count_leaves(type->element)
                                  : MAX(type->scalars, 1);
}

static void check_limits(glsl_parser *p, const ir_type *type, source_loc loc)
{
    const context_limits *limits = &p->ctx->limits;
    if (summarize(p, type).depth > limits->nesting)
        fail_at(p->ctx, loc, "types are nested past the limit 'nesting' of %u levels",
                limits->nesting);
    if (count_leaves(type) > limits->type_scalars)
        fail_at(p->ctx, loc, "this type is past the limit 'type-size' of %u scalars",
                limits->type_scalars);
}

const ir_type *glsl_array_of(glsl_parser *p, const ir_type *element, uint32_t length,
                             source_loc loc)
{
    if (element == &ir_void_type)
        glsl_error(p, loc, "an array cannot hold 'void'");
    if (element->base == IR_VOID)
        return &glsl_error_type;
    if (element->base == IR_ARRAY)
        glsl_needs(p, FEATURE_ARRAYS_OF_ARRAYS, loc, NULL);

    const ir_type *type = ir_array_type(p->memory, element, length);
    check_limits(p, type, loc);
    return type;
}

/* 0 after an error. */
static uint32_t check_array_size(glsl_parser *p, const glsl_expr *expr)
{
    int64_t size;
    if (!glsl_constant_integer(p, expr, "an array's size", &size))
        return 0;
    if (expr->traits & TRAIT_SEQUENCE && glsl_is_at_least(p->dialect, 120, 300)) {
        glsl_error(p, expr->loc, "an array's size cannot use the comma operator");
        return 0;
    }
    if (size <= 0 && expr->traits & TRAIT_SPECIALIZED)
        return 1; /* see ir_default_length() */
    if (size <= 0) {
        glsl_error(p, expr->loc, "an array's size must be positive, not %lld", (long long)size);
        return 0;
    }
    return (uint32_t)MIN(size, UINT32_MAX);
}

/* sizes: {'[' [expression] ']'} */
const ir_type *glsl_parse_array_type(glsl_parser *p, const ir_type *element)
{
    source_loc loc = p->token.loc;
    advance(p);
    descend(p, &p->type_depth, "types");
    glsl_expr *size = is_at(p, TOKEN_RIGHT_BRACKET) ? NULL : glsl_parse_assignment(p);
    uint32_t length = size ? check_array_size(p, size) : 0;
    expect(p, TOKEN_RIGHT_BRACKET);
    element = parse_array_sizes(p, element);
    p->type_depth--;
    if (size && length == 0)
        return &glsl_error_type;

    const ir_type *type = glsl_array_of(p, element, length, loc);
    bool is_specialized = size && size->traits & TRAIT_SPECIALIZED && type != &glsl_error_type;
    return is_specialized ? glsl_specialize_length(p, type, size) : type;
}

/* A name that the list has already is found by its hint. */
static void add_member(glsl_parser *p, glsl_member_list *members, glsl_declarator member)
{
    uint32_t *hint = &meaning_of(p, member.name)->member_hint;
    if (*hint < members->count && members->items[*hint].name == member.name) {
        glsl_report_redeclaration(p, spelling(p, member.name), member.loc,
                                  members->items[*hint].loc);
        return;
    }
    if (member.type == &ir_void_type) {
        glsl_error(p, member.loc, "a member cannot be 'void'");
        member.type = &glsl_error_type;
    }
    if (p->type_depth > 1)
        VEC_PUSH(p->memory, &p->outer_hints, (glsl_member_hint){member.name, *hint});
    *hint = members->count;
    VEC_PUSH(p->memory, members, member);
}

/* members: qualifiers type name sizes {',' name sizes} ';' */
static void parse_member_line(glsl_parser *p, glsl_member_list *members, bool is_block)
{
    glsl_qualifiers qualifiers;
    parse_qualifiers(p, &qualifiers);
    glsl_declarator member = {.qualifiers = arena_copy(p->memory, &qualifiers, sizeof qualifiers)};
    if (is_at(p, TOKEN_STRUCT) && (is_block || glsl_is_at_least(p->dialect, 120, 100))) {
        glsl_error(p, p->token.loc, "a structure cannot be defined within a %s; define it first",
                   is_block ? "block" : "structure");
    }

    const ir_type *type = parse_type(p);
    do {
        if (!expect_name(p, "the name of a member", &member.name, &member.loc))
            return;
        member.type = parse_array_sizes(p, type);
        if (is_at(p, TOKEN_ASSIGN)) {
            glsl_error(p, p->token.loc, "a member cannot have an initialiser");
            advance(p);
            glsl_parse_initializer(p, &glsl_error_type);
        }
        add_member(p, members, member);
    } while (accept(p, TOKEN_COMMA));
    expect(p, TOKEN_SEMICOLON);
}

glsl_member_list glsl_parse_members(glsl_parser *p, bool is_block)
{
    glsl_member_list members = {0};
    uint32_t outer_count = p->outer_hints.count;
    descend(p, &p->type_depth, "types");
    glsl_open_brace(p);
    do {
        parse_member_line(p, &members, is_block);
    } while (!is_at(p, TOKEN_RIGHT_BRACE) && !is_at(p, TOKEN_END));
    glsl_close_brace(p);
    p->type_depth--;
    while (p->outer_hints.count > outer_count) {
        glsl_member_hint outer = VEC_POP(&p->outer_hints);
        meaning_of(p, outer.name)->member_hint = outer.position;
    }
    return members;
}

ir_member glsl_new_member(glsl_parser *p, const glsl_declarator *declarator)
{
    ir_member member = {
        .name = spelling(p, declarator->name), .type = declarator->type, .loc = declarator->loc};
    glsl_check_not_reserved(p, declarator->name, declarator->loc);
    glsl_apply_qualifiers(declarator->qualifiers, &member.qualifiers);
    member.qualifiers.precision =
        (uint8_t)precision_of(p, declarator->qualifiers, declarator->type, declarator->loc);
    return member;
}

ir_type *glsl_struct_of(glsl_parser *p, const char *name, const ir_member *members, uint32_t count,
                        source_loc loc)
{
    ir_type *type = ir_struct_type(p->memory, name, members, count);
    check_limits(p, type, loc);
    return type;
}

/* struct: 'struct' [name] '{' members {members} '}' */
static const ir_type *parse_struct(glsl_parser *p)
{
    advance(p);
    glsl_token name = p->token;
    bool is_named = accept(p, TOKEN_IDENTIFIER);
    glsl_member_list declared = glsl_parse_members(p, false);
    if (p->is_recovering)
        return &glsl_error_type;

    bool is_sound = true;
    ir_member *members = ARENA_ARRAY(p->memory, ir_member, declared.count);
    for (uint32_t i = 0; i < declared.count; i++) {
        const glsl_declarator *member = &declared.items[i];
        glsl_allow_words(p, member->qualifiers, PRECISION_WORDS | WORD(PRECISE),
                         "a member of a structure");
        if (glsl_has_unsized(member->type))
            glsl_error(p, member->loc, "an array in a structure needs a size");
        members[i] = glsl_new_member(p, member);
        is_sound &= member->type != &glsl_error_type && !glsl_has_unsized(member->type);
    }

    const ir_type *type = glsl_struct_of(p, is_named ? spelling(p, name.name) : "anonymous",
                                         members, declared.count, name.loc);
    if (!is_sound)
        type = &glsl_error_type;
    if (is_named)
        glsl_declare(p, SYMBOL_TYPE, name.name, name.loc)->type = type;
    return type;
}

bool glsl_is_at_type(glsl_parser *p)
{
    if (!is_at(p, TOKEN_IDENTIFIER))
        return is_at(p, TOKEN_TYPE) || is_at(p, TOKEN_STRUCT);
    const glsl_symbol *symbol = glsl_lookup(p, p->token.name);
    return symbol && symbol->kind == SYMBOL_TYPE;
}

bool glsl_is_at_foreign_qualifier(glsl_parser *p)
{
    if (!is_at(p, TOKEN_IDENTIFIER) || !glsl_was_refused(p->pp, p->token.name))
        return false;
    glsl_token_kind next = glsl_peek(p);
    if (next != TOKEN_IDENTIFIER)
        return next == TOKEN_TYPE || next == TOKEN_STRUCT || next >= TOKEN_FIRST_QUALIFIER;
    const glsl_symbol *symbol = meaning_of(p, p->ahead.name)->symbol;
    return glsl_was_refused(p->pp, p->ahead.name) || (symbol && symbol->kind == SYMBOL_TYPE);
}

/* What `unsigned int` or `long int` is meant to be is not known, so nothing more is said of it. */
static const ir_type *parse_foreign_type(glsl_parser *p)
{
    while (glsl_is_at_foreign_qualifier(p) || is_at_qualifier(p))
        advance(p);
    const ir_type *type = parse_type(p);
    return ir_type_without_arrays(type) == ir_scalar_type(IR_INT) ? &glsl_error_type : type;
}

static const ir_type *parse_type_name(glsl_parser *p)
{
    if (glsl_is_at_foreign_qualifier(p))
        return parse_foreign_type(p);

    glsl_token token = p->token;
    if (!accept(p, TOKEN_IDENTIFIER)) {
        glsl_syntax_error(p, "a type");
        return &glsl_error_type;
    }

    const glsl_symbol *symbol = glsl_lookup(p, token.name);
    if (symbol && symbol->kind == SYMBOL_TYPE)
        return symbol->type;
    if (!symbol && !meaning_of(p, token.name)->overloads)
        glsl_report_unknown(p, "type", token.name, token.loc);
    else if (!symbol || !stands_for_unknown(symbol))
        glsl_error(p, token.loc, "'%s' is not a type here", spelling(p, token.name));
    return &glsl_error_type;
}

/* 'unsigned' 'int', of GL_EXT_gpu_shader4 */
static const ir_type *parse_unsigned(glsl_parser *p)
{
    advance(p);
    if (is_at(p, TOKEN_TYPE) && is_scalar(p->token.type, IR_INT))
        advance(p);
    else
        glsl_syntax_error(p, "'int' after 'unsigned'");
    return ir_scalar_type(IR_UINT);
}

const ir_type *glsl_parse_other_type(glsl_parser *p)
{
    if (is_at(p, TOKEN_UNSIGNED))
        return parse_unsigned(p);
    return is_at(p, TOKEN_STRUCT) ? parse_struct(p) : parse_type_name(p);
}
