/* What a name is in a dialect: a keyword, a type, a reserved word or an identifier. */
#include "front/glsl/preprocessor.h"
#include "front/glsl/table.h"
#include "front/glsl/type_names.h"

typedef struct keyword_row {
    char name[20];
    uint8_t kind;  /* glsl_token_kind; TOKEN_IDENTIFIER for a reserved word */
    uint8_t value; /* an ir_base, or a boolean */
    uint16_t feature;
    uint16_t reserved_desktop;
    uint16_t reserved_es;
} keyword_row;

static const keyword_row keywords[] = {
#define KEYWORD(name, token, feature, desktop, es)                                                 \
    {name, TOKEN_##token, 0, FEATURE_##feature, desktop, es},
#define SCALAR(name, base, feature, desktop, es)                                                   \
    {name, TOKEN_TYPE, IR_##base, FEATURE_##feature, desktop, es},
#define RESERVED(name, desktop, es, feature)                                                       \
    {name, TOKEN_IDENTIFIER, 0, FEATURE_##feature, desktop, es},
#define BOOLEAN(name, value) {name, TOKEN_LITERAL, value, FEATURE_ALWAYS, 0, 0},
#include "front/glsl/keywords.def"
};

/* `layout` comes with any feature that has a layout qualifier. */
static bool has_layouts(const glsl_dialect *dialect)
{
    static const glsl_feature users[] = {
        FEATURE_LAYOUTS,
        FEATURE_UNIFORM_BLOCKS,
        FEATURE_ATTRIBUTE_LOCATIONS,
        FEATURE_VARYING_LOCATIONS,
        FEATURE_UNIFORM_LOCATIONS,
        FEATURE_OUTPUT_INDEX,
        FEATURE_BINDINGS,
        FEATURE_COORD_CONVENTIONS,
        FEATURE_CONSERVATIVE_DEPTH,
        FEATURE_IMAGES,
        FEATURE_ATOMIC_COUNTERS,
        FEATURE_COMPUTE_SHADERS,
        FEATURE_TESSELLATION,
        FEATURE_ADVANCED_BLENDING,
        FEATURE_STORAGE_BUFFERS,
    };
    for (size_t i = 0; i < COUNT_OF(users); i++) {
        if (glsl_has(dialect, users[i]))
            return true;
    }
    return false;
}

static bool is_granted(const glsl_dialect *dialect, const keyword_row *row)
{
    return row->kind == TOKEN_LAYOUT ? has_layouts(dialect)
                                     : glsl_has(dialect, (glsl_feature)row->feature);
}

/* After this error the word is taken as what it is elsewhere, which spares further ones. */
static void report_missing(const glsl_preprocessor *pp, const prep_word *word, glsl_feature feature,
                           source_loc loc)
{
    glsl_require_for(pp->dialect, feature, loc, arena_printf(pp->memory, "'%s'", word->spelling));
}

static const ir_type *scalar_type(ir_base base)
{
    if (base == IR_VOID)
        return &ir_void_type;
    return base == IR_ATOMIC_COUNTER ? &ir_atomic_counter_type : ir_scalar_type(base);
}

static void classify_keyword(glsl_preprocessor *pp, prep_word *word, const keyword_row *row,
                             source_loc loc)
{
    if (!is_granted(pp->dialect, row)) {
        if (!glsl_is_at_least(pp->dialect, row->reserved_desktop, row->reserved_es))
            return;
        /* Who writes `unsigned` has C in mind, and not the one extension that has it. */
        word->was_refused = row->kind == TOKEN_IDENTIFIER || row->kind == TOKEN_UNSIGNED;
        if (word->was_refused) {
            error_at(pp->ctx, loc, "'%s' is a reserved word in %s%s", row->name,
                     glsl_dialect_name(pp->dialect),
                     row->kind == TOKEN_UNSIGNED ? "; the type is 'uint'" : "");
            return;
        }
        report_missing(pp, word, (glsl_feature)row->feature, loc);
    }

    glsl_token *token = &word->token;
    token->kind = row->kind;
    if (row->kind == TOKEN_TYPE)
        token->type = scalar_type((ir_base)row->value);
    if (row->kind == TOKEN_LITERAL) {
        token->base = IR_BOOL;
        token->bits = row->value;
    }
}

/* A type stays the object that it was before an #extension. */
static void classify_type(glsl_preprocessor *pp, prep_word *word, const glsl_type_name *type,
                          const ir_type *earlier, source_loc loc)
{
    if (type->missing != FEATURE_ALWAYS) {
        if (!type->is_reserved)
            return;
        report_missing(pp, word, type->missing, loc);
    }
    word->token.kind = TOKEN_TYPE;
    word->token.type = type->numeric ? type->numeric : earlier;
    if (!word->token.type)
        word->token.type = ir_opaque_type(pp->memory, type->base, type->shape);
}

__attribute__((noinline)) static void classify_candidate(glsl_preprocessor *pp, prep_word *word,
                                                         const ir_type *earlier, source_loc loc)
{
    glsl_type_name type;
    if (glsl_read_type_name(pp->dialect, word->spelling, &type)) {
        classify_type(pp, word, &type, earlier, loc);
    } else if (word->length < sizeof keywords->name) {
        const keyword_row *row = GLSL_SEARCH_PADDED(keywords, word->spelling);
        if (row)
            classify_keyword(pp, word, row, loc);
    }
}

void prep_classify_name(glsl_preprocessor *pp, prep_word *word, source_loc loc)
{
    const ir_type *earlier = word->token.kind == TOKEN_TYPE ? word->token.type : NULL;
    word->token = (glsl_token){.kind = TOKEN_IDENTIFIER, .name = word->id};

    /* Keywords and types start in lower case, and go on so or with a width. */
    const char *name = word->spelling;
    if (name[0] >= 'a' && (name[1] >= 'a' || word->length >= strlen("i8vec2")))
        classify_candidate(pp, word, earlier, loc);
}

bool glsl_was_refused(const glsl_preprocessor *pp, uint32_t name)
{
    return pp->words.items[name]->was_refused;
}

void glsl_explain_name(glsl_preprocessor *pp, uint32_t name, source_loc loc)
{
    const char *spelling = glsl_name(pp, name);
    const keyword_row *row = GLSL_SEARCH(keywords, spelling);
    glsl_type_name type;
    glsl_feature missing = FEATURE_ALWAYS;
    if (row && row->kind != TOKEN_IDENTIFIER && !is_granted(pp->dialect, row))
        missing = (glsl_feature)row->feature;
    else if (glsl_read_type_name(pp->dialect, spelling, &type))
        missing = type.missing;
    if (missing != FEATURE_ALWAYS)
        note_at(pp->ctx, loc, "the keyword '%s' %s", spelling,
                glsl_feature_advice(pp->dialect, missing));
}
