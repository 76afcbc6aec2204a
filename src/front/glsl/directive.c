/* The directives that are neither conditional nor about macros. */
#include "base/guess.h"
#include "front/glsl/preprocessor.h"

void prep_expect_line_end(glsl_preprocessor *pp, const char *directive)
{
    prep_lexeme next = prep_lex(pp);
    if (next.kind != TOKEN_END)
        error_at(pp->ctx, next.loc, "expected the line of #%s to end, but found %s", directive,
                 prep_describe(pp, next));
}

static bool is_known_version(uint64_t version, bool is_es)
{
    static const uint16_t desktop[] = {110, 120, 130, 140, 150, 330, 400,
                                       410, 420, 430, 440, 450, 460};
    if (is_es)
        return version == 100 || version == 300 || version == 310 || version == 320;
    for (size_t i = 0; i < COUNT_OF(desktop); i++) {
        if (version == desktop[i])
            return true;
    }
    return false;
}

static void set_version(glsl_dialect *dialect, uint32_t version, bool is_es, bool is_compatibility)
{
    dialect->version = (uint16_t)version;
    dialect->is_es = is_es;
    dialect->is_assumed = false;
    dialect->is_compatibility = is_compatibility || (!is_es && version < 140);

    /* Real programs use these without asking, as drivers let them. */
    glsl_behavior by_default = is_es ? GLSL_DISABLED : GLSL_ENABLED;
    glsl_set_extension(dialect, GLSL_ARB_texture_rectangle, by_default);
    glsl_set_extension(dialect, GLSL_ARB_draw_buffers, by_default);
}

/* Any fault is fatal, because all that follows depends on the version. */
static void obey_version(glsl_preprocessor *pp)
{
    prep_lexeme number = prep_lex(pp);
    uint64_t version = 0;
    if (number.kind != LEXEME_NUMBER || strchr(prep_spelling(pp, number), '.'))
        fail_at(pp->ctx, number.loc, "expected a number such as 330 after #version, but found %s",
                prep_describe(pp, number));
    if (!prep_convert_integer(pp, number, &version))
        context_abandon(pp->ctx);

    prep_lexeme profile = prep_lex(pp);
    bool is_es = prep_is_name(pp, profile, "es");
    bool is_compatibility = prep_is_name(pp, profile, "compatibility");
    if (profile.kind != TOKEN_END) {
        if (!is_es && !is_compatibility && !prep_is_name(pp, profile, "core"))
            fail_at(pp->ctx, profile.loc,
                    "expected 'core', 'compatibility' or 'es' after the version, but found %s",
                    prep_describe(pp, profile));
        if (version < 150)
            fail_at(pp->ctx, profile.loc, "versions before 150 take no profile");
        prep_expect_line_end(pp, "version");
    }

    is_es |= version == 100;
    if (!is_known_version(version, is_es)) {
        fail_at(pp->ctx, number.loc, "there is no GLSL %sversion %s; %s", is_es ? "ES " : "",
                prep_spelling(pp, number),
                is_known_version(version, true)
                    ? "for GLSL ES, write 'es' after it"
                    : "there are 110 to 150, 330, 400 to 460, 100, and 300 es to 320 es");
    }
    set_version(pp->dialect, (uint32_t)version, is_es, is_compatibility);
}

/* Passes the directive that starts at `loc` on to a preprocessed text. */
static void keep(glsl_preprocessor *pp, source_loc loc)
{
    const char *start = pp->input.text + (loc - pp->input.file->start);
    if (pp->keep_directive)
        pp->keep_directive(pp->keep_data, loc, start, (size_t)(pp->input.at - start));
}

void prep_read_version(glsl_preprocessor *pp)
{
    const glsl_options *options = &pp->options;
    uint32_t version = options->default_version;
    if (version == 0)
        version = options->default_is_es ? 100 : 110;
    set_version(pp->dialect, version, options->default_is_es, false);

    prep_lexeme first = prep_lex(pp);
    pp->is_in_directive = true;
    if (first.kind == LEXEME_DIRECTIVE && prep_is_name(pp, prep_lex(pp), "version")) {
        obey_version(pp);
        keep(pp, first.loc);
    } else {
        pp->input.at = pp->input.text;
        pp->dialect->is_assumed = options->default_version == 0 && !options->default_is_es;
    }
    pp->is_in_directive = false;
    if (options->forces_version)
        set_version(pp->dialect, version, options->default_is_es, false);
}

static void set_all_extensions(glsl_dialect *dialect, glsl_behavior behavior)
{
    for (unsigned i = GLSL_NO_EXTENSION + 1; i < GLSL_EXTENSION_COUNT; i++) {
        if (glsl_offers_extension(dialect, (glsl_extension)i))
            glsl_set_extension(dialect, (glsl_extension)i, behavior);
    }
}

static const char *suggest_extension(const glsl_preprocessor *pp, const char *wrong)
{
    word_guess guess = {.wrong = wrong};
    for (unsigned i = GLSL_NO_EXTENSION + 1; i < GLSL_EXTENSION_COUNT; i++) {
        if (glsl_offers_extension(pp->dialect, (glsl_extension)i))
            guess_consider(
                &guess, arena_printf(pp->memory, "GL_%s", glsl_extension_name((glsl_extension)i)));
    }
    /* Names of different extensions are often close, so only a slip of one letter counts. */
    return guess.distance <= 1 ? guess_text(pp->memory, &guess) : "";
}

static void set_extension(glsl_preprocessor *pp, prep_lexeme name, glsl_behavior behavior,
                          bool is_required)
{
    const char *spelling = prep_spelling(pp, name);
    glsl_extension extension = glsl_find_extension(spelling);
    void (*complain)(context *, source_loc, const char *, ...) =
        is_required ? error_at : warning_at;
    if (glsl_offers_extension(pp->dialect, extension)) {
        glsl_set_extension(pp->dialect, extension, behavior);
    } else if (extension != GLSL_NO_EXTENSION) {
        complain(pp->ctx, name.loc, "the extension %s is not available in %s for %s", spelling,
                 glsl_dialect_name(pp->dialect), pp->dialect->is_vulkan ? "Vulkan" : "OpenGL");
    } else if (strcmp(spelling, "all") != 0) {
        complain(pp->ctx, name.loc, "the extension %s is not supported%s", spelling,
                 suggest_extension(pp, spelling));
    } else if (behavior == GLSL_ENABLED) {
        error_at(pp->ctx, name.loc, "'all' extensions can only be set to 'warn' or 'disable'");
    } else {
        set_all_extensions(pp->dialect, behavior);
    }
    pp->epoch++;
}

static void obey_extension(glsl_preprocessor *pp, source_loc loc)
{
    prep_lexeme name = prep_lex(pp);
    if (name.kind != LEXEME_NAME || prep_lex(pp).kind != TOKEN_COLON) {
        error_at(pp->ctx, name.loc, "expected '#extension NAME : BEHAVIOR'");
        return;
    }

    prep_lexeme word = prep_lex(pp);
    bool is_required = prep_is_name(pp, word, "require");
    glsl_behavior behavior = GLSL_ENABLED;
    if (prep_is_name(pp, word, "warn")) {
        behavior = GLSL_WARNS;
    } else if (prep_is_name(pp, word, "disable")) {
        behavior = GLSL_DISABLED;
    } else if (!is_required && !prep_is_name(pp, word, "enable")) {
        error_at(pp->ctx, word.loc,
                 "expected 'require', 'enable', 'warn' or 'disable', but found %s",
                 prep_describe(pp, word));
        return;
    }
    prep_expect_line_end(pp, "extension");
    if (pp->has_seen_code)
        warning_at(pp->ctx, loc, "#extension belongs before all code; some drivers refuse it here");
    set_extension(pp, name, behavior, is_required);
}

/* Reads "(word)", and gives the word, or TOKEN_END. */
static prep_lexeme read_pragma_argument(glsl_preprocessor *pp)
{
    if (prep_lex(pp).kind != TOKEN_LEFT_PAREN)
        return (prep_lexeme){0};
    prep_lexeme argument = prep_lex(pp);
    return prep_lex(pp).kind == TOKEN_RIGHT_PAREN ? argument : (prep_lexeme){0};
}

/* Unknown pragmas are ignored, as the specifications ask. */
static void obey_pragma(glsl_preprocessor *pp, source_loc loc)
{
    prep_lexeme first = prep_lex(pp);
    if (prep_is_name(pp, first, "STDGL") && prep_is_name(pp, prep_lex(pp), "invariant") &&
        prep_is_name(pp, read_pragma_argument(pp), "all"))
        pp->dialect->invariant_all = loc;
    else if (!prep_is_name(pp, first, "debug") && !prep_is_name(pp, first, "optimize"))
        return;
    if (pp->dialect->is_in_function)
        error_at(pp->ctx, loc, "this pragma must stand outside any function");
}

static const char *unquote(const glsl_preprocessor *pp, prep_lexeme string)
{
    const prep_word *word = prep_word_of(pp, string);
    return arena_string(pp->memory, word->spelling + 1, word->length - 2);
}

static bool has_file_names(const glsl_dialect *dialect)
{
    return glsl_has_extension(dialect, GLSL_GOOGLE_cpp_style_line_directive) ||
           glsl_has_extension(dialect, GLSL_GOOGLE_include_directive);
}

static void obey_line(glsl_preprocessor *pp)
{
    int64_t line;
    int64_t string_number = pp->input.string_number;
    prep_lexeme next = prep_next_expanded(pp);
    bool is_sound = prep_evaluate(pp, &next, &line);
    if (is_sound && next.kind == LEXEME_STRING) {
        if (!has_file_names(pp->dialect))
            error_at(pp->ctx, next.loc,
                     "a file name in #line needs '#extension GL_GOOGLE_cpp_style_line_directive : "
                     "enable'");
        pp->input.path = unquote(pp, next);
        next = prep_next_expanded(pp);
    } else if (is_sound && next.kind != TOKEN_END) {
        is_sound = prep_evaluate(pp, &next, &string_number);
    }
    if (is_sound && next.kind != TOKEN_END)
        error_at(pp->ctx, next.loc, "expected the line of #line to end, but found %s",
                 prep_describe(pp, next));
    while (next.kind != TOKEN_END)
        next = prep_next_written(pp);

    /* Before GLSL 3.30 the number is that of the directive's own line. */
    uint32_t next_line = (uint32_t)line + !glsl_is_at_least(pp->dialect, 330, 100);
    pp->input.counted_bytes = (uint32_t)(pp->input.at - pp->input.text);
    pp->input.counted_lines = next_line - 2;

    /* In a section of a larger file, that file's own lines are of more use. */
    if (pp->input.file->first_line <= 1)
        source_renumber(pp->ctx, prep_loc(pp, pp->input.at), pp->input.path, next_line - 1);
    pp->input.string_number = (uint32_t)string_number;
}

/* The name in quotes or angle brackets, or null. */
static const char *read_header_name(glsl_preprocessor *pp, prep_lexeme first)
{
    if (first.kind == LEXEME_STRING)
        return unquote(pp, first);

    const char *name = pp->input.at;
    size_t length = strcspn(name, ">\r\n");
    if (first.kind != TOKEN_LESS || name[length] != '>')
        return NULL;
    pp->input.at += length + 1;
    return arena_string(pp->memory, name, length);
}

static const source_file *find_include(glsl_preprocessor *pp)
{
    prep_lexeme first = prep_lex(pp);
    const char *name = read_header_name(pp, first);
    if (!name) {
        error_at(pp->ctx, first.loc, "expected \"file\" or <file> after #include");
        return NULL;
    }
    prep_expect_line_end(pp, "include");
    if (!pp->options.include)
        fail_at(pp->ctx, first.loc, "cannot include '%s': this compilation has no access to files",
                name);
    if (pp->includers.count == pp->ctx->limits.nesting)
        fail_at(pp->ctx, first.loc, "#include is nested past the limit 'nesting' of %u levels",
                pp->ctx->limits.nesting);

    const source_file *file = pp->options.include(pp->options.include_data, pp->ctx, name,
                                                  first.kind == TOKEN_LESS, pp->input.file);
    if (!file)
        fail_at(pp->ctx, first.loc, "cannot find the file '%s' to include", name);
    trace_include(pp->ctx, file, first.loc);
    return file;
}

bool prep_close(glsl_preprocessor *pp)
{
    while (pp->conditions.count > pp->input.outer_conditions)
        error_at(pp->ctx, VEC_POP(&pp->conditions).loc, "this #if has no #endif");
    if (pp->includers.count == 0)
        return false;
    pp->input = VEC_POP(&pp->includers);
    return true;
}

static void obey_error(glsl_preprocessor *pp, source_loc loc)
{
    const char *text = pp->input.at;
    error_at(pp->ctx, loc, "#error%.*s", (int)strcspn(text, "\r\n"), text);
}

static void refuse_directive(glsl_preprocessor *pp, prep_lexeme name)
{
    static const char names[][12] = {"define",    "undef",   "if",    "ifdef",  "ifndef",
                                     "elif",      "else",    "endif", "error",  "pragma",
                                     "extension", "version", "line",  "include"};
    word_guess guess = {.wrong = prep_spelling(pp, name)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        guess_consider(&guess, names[i]);
    error_at(pp->ctx, name.loc, "%s is not the name of a directive%s", prep_describe(pp, name),
             guess_text(pp->memory, &guess));
}

void prep_obey_directive(glsl_preprocessor *pp, source_loc loc)
{
    const source_file *included = NULL;
    bool is_kept = false;
    pp->is_in_directive = true;

    prep_lexeme name = prep_lex(pp);
    if (prep_obey_conditional(pp, name) || name.kind == TOKEN_END) {
        /* A '#' alone is a directive that does nothing. */
    } else if (prep_is_name(pp, name, "define")) {
        prep_define(pp);
    } else if (prep_is_name(pp, name, "undef")) {
        prep_undefine(pp);
    } else if (prep_is_name(pp, name, "extension")) {
        obey_extension(pp, loc);
        is_kept = true;
    } else if (prep_is_name(pp, name, "pragma")) {
        obey_pragma(pp, loc);
        is_kept = true;
    } else if (prep_is_name(pp, name, "line")) {
        obey_line(pp);
        is_kept = true;
    } else if (prep_is_name(pp, name, "include")) {
        included = find_include(pp);
    } else if (prep_is_name(pp, name, "error")) {
        obey_error(pp, loc);
    } else if (prep_is_name(pp, name, "version")) {
        error_at(pp->ctx, loc, "#version must come first, before all but comments");
    } else {
        refuse_directive(pp, name);
    }

    /* Only a TOKEN_END that a macro has looked ahead at can still be pending. */
    pp->pending.count = 0;
    prep_skip_line(pp);
    pp->is_in_directive = false;
    if (is_kept)
        keep(pp, loc);
    if (included) {
        VEC_PUSH(pp->memory, &pp->includers, pp->input);
        prep_open(pp, included);
    }
}
