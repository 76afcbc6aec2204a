/* Reads the qualifiers that are keywords. Each kind of declaration then says which it allows. */
#include "front/glsl/parse/parser.h"

typedef struct word_rule {
    uint8_t feature;
    uint8_t rank;    /* before GLSL 4.20, ranks must not fall; 0 may stand anywhere */
    uint32_t rivals; /* of which a declaration has one at most */
    uint32_t flag;
} word_rule;

#define RULE(name, feature, rank, rivals, flag)                                                    \
    [TOKEN_##name - TOKEN_FIRST_QUALIFIER] = {FEATURE_##feature, rank, rivals, flag}

/* A parameter may be both `const` and `in`. */
#define PLACES (STORAGE_WORDS & ~WORD(CONST))

/* clang-format off */
static const word_rule rules[TOKEN_LAST_QUALIFIER - TOKEN_FIRST_QUALIFIER + 1] = {
    RULE(PRECISE,       PRECISE,              1, 0,                   IR_PRECISE),
    RULE(INVARIANT,     INVARIANT,            2, 0,                   IR_INVARIANT),
    RULE(SMOOTH,        INTERPOLATION,        3, INTERPOLATION_WORDS, IR_SMOOTH),
    RULE(FLAT,          INTERPOLATION,        3, INTERPOLATION_WORDS, IR_FLAT),
    RULE(NOPERSPECTIVE, NOPERSPECTIVE,        3, INTERPOLATION_WORDS, IR_NOPERSPECTIVE),
    RULE(CENTROID,      CENTROID,             4, AUXILIARY_WORDS,     IR_CENTROID),
    RULE(SAMPLE,        SAMPLE_QUALIFIER,     4, AUXILIARY_WORDS,     IR_PER_SAMPLE),
    RULE(PATCH,         TESSELLATION,         4, AUXILIARY_WORDS,     IR_PATCH),
    RULE(CONST,         ALWAYS,               5, 0,                   0),
    RULE(ATTRIBUTE,     ATTRIBUTE_VARYING,    6, PLACES,              0),
    RULE(VARYING,       ATTRIBUTE_VARYING,    6, PLACES,              0),
    RULE(UNIFORM,       ALWAYS,               6, PLACES,              0),
    RULE(BUFFER,        STORAGE_BUFFERS,      6, PLACES,              0),
    RULE(SHARED,        COMPUTE_SHADERS,      6, PLACES,              0),
    RULE(IN,            ALWAYS,               6, PLACES,              0),
    RULE(OUT,           ALWAYS,               6, PLACES,              0),
    RULE(INOUT,         ALWAYS,               6, PLACES,              0),
    RULE(LOWP,          PRECISION_QUALIFIERS, 7, PRECISION_WORDS,     0),
    RULE(MEDIUMP,       PRECISION_QUALIFIERS, 7, PRECISION_WORDS,     0),
    RULE(HIGHP,         PRECISION_QUALIFIERS, 7, PRECISION_WORDS,     0),
    RULE(LAYOUT,        ALWAYS,               0, 0,                   0),
    RULE(COHERENT,      MEMORY_QUALIFIERS,    0, 0,                   IR_COHERENT),
    RULE(VOLATILE,      MEMORY_QUALIFIERS,    0, 0,                   IR_VOLATILE),
    RULE(RESTRICT,      MEMORY_QUALIFIERS,    0, 0,                   IR_RESTRICT),
    RULE(READONLY,      MEMORY_QUALIFIERS,    0, 0,                   IR_READONLY),
    RULE(WRITEONLY,     MEMORY_QUALIFIERS,    0, 0,                   IR_WRITEONLY),
    RULE(NONUNIFORM,    NONUNIFORM,           0, 0,                   0),
    RULE(PER_VERTEX,    PER_VERTEX_INPUTS,    0, INTERPOLATION_WORDS, IR_PER_VERTEX),
    RULE(SUBROUTINE,    SUBROUTINES,          0, 0,                   0),
};
/* clang-format on */

static const char *first_word_text(uint32_t words)
{
    return glsl_token_kind_text(TOKEN_FIRST_QUALIFIER + lowest_bit(words));
}

/* The words among `earlier` that should have come after this one. */
static uint32_t misplaced_words(uint32_t earlier, glsl_token_kind kind)
{
    if (kind == TOKEN_LAYOUT)
        return earlier & (STORAGE_WORDS | AUXILIARY_WORDS | PRECISION_WORDS | WORD(LAYOUT));

    unsigned rank = rules[kind - TOKEN_FIRST_QUALIFIER].rank;
    uint32_t misplaced = 0;
    for (; earlier && rank > 0; earlier &= earlier - 1) {
        if (rules[lowest_bit(earlier)].rank > rank)
            misplaced |= BIT(lowest_bit(earlier));
    }
    return misplaced;
}

static void check_combination(glsl_parser *p, uint32_t earlier, glsl_token_kind kind,
                              source_loc loc)
{
    const char *text = glsl_token_kind_text(kind);
    uint32_t rivals = earlier & rules[kind - TOKEN_FIRST_QUALIFIER].rivals;
    if (kind == TOKEN_OUT && glsl_has_extension(p->dialect, GLSL_EXT_gpu_shader4))
        rivals &= ~WORD(VARYING);

    uint32_t misplaced = misplaced_words(earlier, kind);
    if (earlier & WORD_OF(kind) && kind != TOKEN_LAYOUT) {
        glsl_error(p, loc, "'%s' is given twice", text);
    } else if (rivals) {
        glsl_error(p, loc, "'%s' cannot be combined with '%s'", text, first_word_text(rivals));
    } else if (misplaced && !has_feature(p, FEATURE_ANY_QUALIFIER_ORDER)) {
        glsl_needs(p, FEATURE_ANY_QUALIFIER_ORDER, loc,
                   arena_printf(p->memory, "'%s' after '%s'", text, first_word_text(misplaced)));
    }
}

/* '(' name {',' name} ')' */
static void parse_subroutine_types(glsl_parser *p, glsl_qualifiers *qualifiers)
{
    VEC(const glsl_function *) types = {0};
    advance(p);
    do {
        uint32_t name;
        source_loc loc;
        if (!expect_name(p, "a subroutine type", &name, &loc))
            return;
        const glsl_symbol *symbol = glsl_lookup(p, name);
        if (symbol && symbol->kind == SYMBOL_SUBROUTINE_TYPE)
            VEC_PUSH(p->memory, &types, symbol->subroutine);
        else
            glsl_error(p, loc, "'%s' is not a subroutine type", spelling(p, name));
    } while (accept(p, TOKEN_COMMA));
    expect(p, TOKEN_RIGHT_PAREN);
    qualifiers->subroutine_types = types.items;
    qualifiers->subroutine_type_count = types.count;
}

void glsl_add_qualifiers(glsl_parser *p, glsl_qualifiers *qualifiers)
{
    do {
        glsl_token_kind kind = p->token.kind;
        glsl_feature feature = rules[kind - TOKEN_FIRST_QUALIFIER].feature;
        if (feature != FEATURE_ALWAYS)
            glsl_needs(p, feature, p->token.loc, NULL);
        if (qualifiers->words)
            check_combination(p, qualifiers->words, kind, p->token.loc);
        qualifiers->words |= WORD_OF(kind);
        advance(p);

        if (kind == TOKEN_LAYOUT)
            glsl_parse_layout(p, qualifiers);
        else if (kind == TOKEN_SUBROUTINE && is_at(p, TOKEN_LEFT_PAREN))
            parse_subroutine_types(p, qualifiers);
    } while (is_at_qualifier(p));
}

void glsl_refuse_words(glsl_parser *p, const glsl_qualifiers *qualifiers, uint32_t wrong,
                       const char *subject)
{
    glsl_error(p, qualifiers->loc, "'%s' is not allowed on %s", first_word_text(wrong), subject);
}

bool glsl_allow_layouts(glsl_parser *p, const glsl_qualifiers *qualifiers, uint64_t allowed,
                        const char *subject)
{
    uint64_t wrong = qualifiers->given_layouts & ~allowed;
    if (wrong) {
        const glsl_layout *layout = &qualifiers->layouts[lowest_bit(wrong)];
        glsl_error(p, layout->loc, "the layout '%s' is not allowed on %s", layout->word, subject);
    }
    return !wrong;
}

void glsl_apply_qualifiers(const glsl_qualifiers *qualifiers, ir_qualifiers *to)
{
    for (uint32_t words = qualifiers->words; words; words &= words - 1)
        to->flags |= rules[lowest_bit(words)].flag;
    for (uint64_t given = qualifiers->given_layouts & low_bits(IR_LAYOUT_COUNT); given;
         given &= given - 1)
        ir_set_layout(to, lowest_bit(given), qualifiers->layouts[lowest_bit(given)].value);
}
