/* #define, #undef, and the macros that are there without them. */
#include "front/glsl/words.h"

prep_lexeme prep_number(glsl_preprocessor *pp, uint32_t value)
{
    char digits[10 + SOURCE_PADDING] = {0};
    uint32_t first = 10;
    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    const prep_word *word = prep_intern(pp, digits + first, 10 - first);
    return (prep_lexeme){.kind = LEXEME_NUMBER, .word = word->id};
}

/* 0 if the name is not predefined as a number. */
static uint32_t predefined_value(const glsl_dialect *dialect, const char *name)
{
    if (strcmp(name, "__VERSION__") == 0)
        return dialect->version;
    if (strcmp(name, "VULKAN") == 0)
        return dialect->is_vulkan ? 100 : 0;
    if (strncmp(name, "GL_", 3) != 0)
        return 0;

    bool has_profiles = glsl_is_at_least(dialect, 150, 0);
    if (strcmp(name, "GL_ES") == 0)
        return dialect->is_es;
    if (strcmp(name, "GL_es_profile") == 0)
        return glsl_is_at_least(dialect, 0, 300);
    if (strcmp(name, "GL_FRAGMENT_PRECISION_HIGH") == 0)
        return glsl_is_at_least(dialect, 130, 100);
    if (strcmp(name, "GL_core_profile") == 0)
        return has_profiles && !dialect->is_compatibility;
    if (strcmp(name, "GL_compatibility_profile") == 0)
        return has_profiles && dialect->is_compatibility;
    return glsl_offers_extension(dialect, glsl_find_extension(name));
}

const prep_macro *prep_predefined(glsl_preprocessor *pp, const char *name)
{
    static const prep_macro line = {.kind = MACRO_LINE};
    static const prep_macro file = {.kind = MACRO_FILE};
    if (strcmp(name, "__LINE__") == 0)
        return &line;
    if (strcmp(name, "__FILE__") == 0)
        return &file;

    uint32_t value = predefined_value(pp->dialect, name);
    if (value == 0)
        return NULL;
    prep_lexeme number = prep_number(pp, value);
    prep_macro *macro = ARENA_NEW(pp->memory, prep_macro);
    macro->body = arena_copy(pp->memory, &number, sizeof number);
    macro->body_count = 1;
    return macro;
}

/* Reads the name after #define or #undef. */
static bool read_macro_name(glsl_preprocessor *pp, const char *directive, prep_lexeme *name)
{
    *name = prep_lex(pp);
    if (name->kind != LEXEME_NAME) {
        error_at(pp->ctx, name->loc, "expected a macro's name after #%s, but found %s", directive,
                 prep_describe(pp, *name));
        return false;
    }
    if (prep_is_name(pp, *name, "defined")) {
        error_at(pp->ctx, name->loc, "'defined' cannot be a macro's name");
        return false;
    }
    return true;
}

static bool is_predefined(const prep_macro *macro)
{
    return macro && macro->loc == NO_LOC;
}

/* Pushes each parameter onto the work stack, and marks its word. */
static bool read_parameters(glsl_preprocessor *pp, prep_macro *macro)
{
    prep_lexeme next = prep_lex(pp);
    if (next.kind == TOKEN_RIGHT_PAREN)
        return true;
    while (next.kind == LEXEME_NAME) {
        if (prep_word_of(pp, next)->parameter != 0) {
            error_at(pp->ctx, next.loc, "the macro already has a parameter named '%s'",
                     prep_spelling(pp, next));
            return false;
        }
        prep_word_of(pp, next)->parameter = ++macro->parameter_count;
        VEC_PUSH(pp->memory, &pp->work, next);

        next = prep_lex(pp);
        if (next.kind == TOKEN_RIGHT_PAREN)
            return true;
        if (next.kind != TOKEN_COMMA) {
            error_at(pp->ctx, next.loc, "expected ',' or ')' after a parameter, but found %s",
                     prep_describe(pp, next));
            return false;
        }
        next = prep_lex(pp);
    }
    error_at(pp->ctx, next.loc, "expected a parameter's name, but found %s",
             prep_describe(pp, next));
    return false;
}

static bool read_body(glsl_preprocessor *pp, prep_macro *macro, prep_lexeme next)
{
    uint32_t first = pp->work.count;
    for (; next.kind != TOKEN_END; next = prep_lex(pp)) {
        if (next.kind == LEXEME_NAME && prep_word_of(pp, next)->parameter != 0) {
            next.word = prep_word_of(pp, next)->parameter - 1;
            next.kind = LEXEME_PARAMETER;
        }
        if (next.kind == LEXEME_HASH) {
            error_at(pp->ctx, next.loc, "GLSL has no strings, so a macro cannot use '#'");
            return false;
        }
        macro->pastes |= next.kind == LEXEME_PASTE;
        VEC_PUSH(pp->memory, &pp->work, next);
    }
    macro->body_count = pp->work.count - first;
    if (macro->body_count == 0)
        return true;

    macro->body =
        arena_copy(pp->memory, pp->work.items + first, macro->body_count * sizeof(prep_lexeme));
    if (macro->body[0].kind == LEXEME_PASTE || VEC_LAST(&pp->work).kind == LEXEME_PASTE) {
        error_at(pp->ctx, macro->loc, "'##' cannot start or end a macro's body");
        return false;
    }
    return true;
}

static bool read_definition(glsl_preprocessor *pp, prep_macro *macro)
{
    uint32_t first = pp->work.count;
    prep_lexeme next = prep_lex(pp);
    bool is_sound;
    if (next.kind == TOKEN_LEFT_PAREN && !next.follows_space) {
        macro->kind = MACRO_FUNCTION;
        is_sound = read_parameters(pp, macro) && read_body(pp, macro, prep_lex(pp));
    } else {
        is_sound = read_body(pp, macro, next);
    }

    uint32_t *parameters = ARENA_ARRAY(pp->memory, uint32_t, macro->parameter_count);
    for (uint32_t i = 0; i < macro->parameter_count; i++) {
        parameters[i] = pp->work.items[first + i].word;
        pp->words.items[parameters[i]]->parameter = 0;
    }
    macro->parameters = parameters;
    pp->work.count = first;
    return is_sound;
}

static bool is_same_definition(const prep_macro *a, const prep_macro *b)
{
    if (a->kind != b->kind || a->parameter_count != b->parameter_count ||
        a->body_count != b->body_count)
        return false;
    for (uint32_t i = 0; i < a->parameter_count; i++) {
        if (a->parameters[i] != b->parameters[i])
            return false;
    }
    for (uint32_t i = 0; i < a->body_count; i++) {
        if (a->body[i].kind != b->body[i].kind || a->body[i].word != b->body[i].word)
            return false;
    }
    return true;
}

void prep_define(glsl_preprocessor *pp)
{
    prep_lexeme name;
    if (!read_macro_name(pp, "define", &name))
        return;
    prep_macro *macro = ARENA_NEW(pp->memory, prep_macro);
    macro->loc = name.loc;
    if (!read_definition(pp, macro))
        return;

    prep_word *word = prep_word_of(pp, name);
    if (strncmp(word->spelling, "GL_", 3) == 0) {
        error_at(pp->ctx, name.loc, "macro names that start with 'GL_' are reserved");
    } else if (!word->macro || is_same_definition(word->macro, macro)) {
        word->macro = macro;
    } else if (is_predefined(word->macro)) {
        error_at(pp->ctx, name.loc, "'%s' is predefined, and cannot be changed", word->spelling);
    } else {
        error_at(pp->ctx, name.loc, "the macro '%s' already has another definition",
                 word->spelling);
        note_at(pp->ctx, word->macro->loc, "it is defined here");
    }
}

void prep_undefine(glsl_preprocessor *pp)
{
    prep_lexeme name;
    if (!read_macro_name(pp, "undef", &name))
        return;

    /* Desktop programs undefine an extension's macro to do without it. */
    prep_word *word = prep_word_of(pp, name);
    bool is_fixed = pp->dialect->is_es || word->spelling[0] == '_';
    if (is_predefined(word->macro) && is_fixed)
        error_at(pp->ctx, name.loc, "'%s' is predefined, and cannot be undefined", word->spelling);
    else
        word->macro = NULL;
    prep_expect_line_end(pp, "undef");
}

/* Each is read as the rest of a #define, in a source of its own so that errors can show it. */
void prep_define_options(glsl_preprocessor *pp)
{
    prep_input shader = pp->input;
    pp->is_in_directive = true;
    for (uint32_t i = 0; i < pp->options.define_count; i++) {
        const char *option = pp->options.defines[i];
        size_t split = strcspn(option, "=");
        const char *text = arena_printf(pp->memory, "%.*s %s", (int)split, option,
                                        option[split] == '=' ? option + split + 1 : "1");
        prep_open(pp, source_add_text(pp->ctx, "<command line>", text, strlen(text), 1));
        prep_define(pp);
    }
    pp->is_in_directive = false;
    pp->input = shader;
}
