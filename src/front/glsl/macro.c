/* Macro expansion.
 *
 * An expansion is pushed onto the pending lexemes, which are read before the input, above a marker
 * that ends it. Until the marker is read the macro is "expanding", and its name is painted instead
 * of expanded. An argument is expanded alone by pushing it above a TOKEN_END. */
#include "front/glsl/preprocessor.h"

void prep_nest(glsl_preprocessor *pp, source_loc loc)
{
    if (++pp->depth > pp->ctx->limits.nesting)
        fail_at(pp->ctx, loc, "this is nested past the limit 'nesting' of %u levels",
                pp->ctx->limits.nesting);
}

static void spend(glsl_preprocessor *pp, uint32_t count, source_loc loc)
{
    uint32_t limit = pp->ctx->limits.macro_tokens;
    if (count > limit - pp->expanded_count)
        fail_at(pp->ctx, loc, "macros expand to more than the limit 'macro-tokens' of %u", limit);
    pp->expanded_count += count;
}

prep_lexeme prep_next_written(glsl_preprocessor *pp)
{
    while (pp->pending.count > 0) {
        prep_lexeme lexeme = VEC_POP(&pp->pending);
        if (lexeme.kind == LEXEME_MACRO_END) {
            prep_word_of(pp, lexeme)->is_expanding = false;
            continue;
        }
        lexeme.is_painted |= lexeme.kind == LEXEME_NAME && prep_word_of(pp, lexeme)->is_expanding;
        return lexeme;
    }
    for (;;) {
        prep_lexeme lexeme = prep_lex(pp);
        if (lexeme.kind == LEXEME_DIRECTIVE)
            prep_obey_directive(pp, lexeme.loc);
        else if (lexeme.kind != TOKEN_END || pp->is_in_directive || !prep_close(pp))
            return lexeme;
    }
}

/* The lexemes will be read next, in order, and then `closer`. */
static prep_lexeme *push(glsl_preprocessor *pp, const prep_lexeme *lexemes, uint32_t count,
                         prep_lexeme closer)
{
    spend(pp, count + 1, closer.loc);
    VEC_RESERVE(pp->memory, &pp->pending, pp->pending.count + count + 1);
    prep_lexeme *pushed = pp->pending.items + pp->pending.count + 1;
    pushed[-1] = closer;
    for (uint32_t i = 0; i < count; i++)
        pushed[count - 1 - i] = lexemes[i];
    pp->pending.count += count + 1;
    return pushed;
}

static prep_lexeme *push_expansion(glsl_preprocessor *pp, prep_lexeme name,
                                   const prep_lexeme *lexemes, uint32_t count)
{
    prep_word *word = prep_word_of(pp, name);
    trace_macro(pp->ctx, name.loc, word->spelling, word->macro->loc);
    word->is_expanding = true;
    name.kind = LEXEME_MACRO_END;
    return push(pp, lexemes, count, name);
}

static void add_work(glsl_preprocessor *pp, prep_lexeme lexeme)
{
    VEC_PUSH(pp->memory, &pp->work, lexeme);
}

static const prep_span NOT_EXPANDED = {UINT32_MAX, UINT32_MAX};

/* Reads up to the closing parenthesis. Each argument is added to `arguments`. */
static bool collect_arguments(glsl_preprocessor *pp, prep_lexeme name)
{
    uint32_t first = pp->work.count;
    uint32_t depth = 0;
    for (;;) {
        prep_lexeme lexeme = prep_next_written(pp);
        if (lexeme.kind == TOKEN_END) {
            error_at(pp->ctx, name.loc, "the arguments of the macro '%s' lack their ')'",
                     prep_spelling(pp, name));
            VEC_PUSH(pp->memory, &pp->pending, lexeme);
            return false;
        }
        if (depth == 0 && (lexeme.kind == TOKEN_COMMA || lexeme.kind == TOKEN_RIGHT_PAREN)) {
            VEC_PUSH(pp->memory, &pp->arguments,
                     (prep_argument){{first, pp->work.count}, NOT_EXPANDED});
            if (lexeme.kind == TOKEN_RIGHT_PAREN)
                return true;
            first = pp->work.count;
        } else {
            depth += lexeme.kind == TOKEN_LEFT_PAREN;
            depth -= lexeme.kind == TOKEN_RIGHT_PAREN;
            add_work(pp, lexeme);
        }
    }
}

static bool check_argument_count(glsl_preprocessor *pp, prep_lexeme name, const prep_macro *macro,
                                 uint32_t count)
{
    prep_span last = VEC_LAST(&pp->arguments).written;
    if (macro->parameter_count == 0 && count == 1 && last.first == last.end)
        return true;
    if (count != macro->parameter_count) {
        error_at(pp->ctx, name.loc, "the macro '%s' takes %u argument%s, not %u",
                 prep_spelling(pp, name), macro->parameter_count,
                 macro->parameter_count == 1 ? "" : "s", count);
        note_at(pp->ctx, macro->loc, "it is defined here");
    }
    return count == macro->parameter_count;
}

static bool names_macro(const glsl_preprocessor *pp, prep_lexeme lexeme)
{
    return lexeme.kind == LEXEME_NAME && prep_word_of(pp, lexeme)->macro && !lexeme.is_painted;
}

static prep_span expand_argument(glsl_preprocessor *pp, prep_span written, source_loc loc)
{
    uint32_t plain = written.first;
    while (plain < written.end && !names_macro(pp, pp->work.items[plain]))
        plain++;
    if (plain == written.end)
        return written;

    prep_nest(pp, loc);
    push(pp, pp->work.items + written.first, written.end - written.first,
         (prep_lexeme){.loc = loc});
    uint32_t first = pp->work.count;
    for (prep_lexeme next = prep_next_expanded(pp); next.kind != TOKEN_END;
         next = prep_next_expanded(pp))
        add_work(pp, next);
    pp->depth--;
    return (prep_span){first, pp->work.count};
}

static bool is_pasted(const prep_macro *macro, uint32_t index)
{
    return macro->pastes &&
           ((index > 0 && macro->body[index - 1].kind == LEXEME_PASTE) ||
            (index + 1 < macro->body_count && macro->body[index + 1].kind == LEXEME_PASTE));
}

/* Joins the lexeme at `position` of the work stack to the one before it. */
static void paste_at(glsl_preprocessor *pp, uint32_t position)
{
    prep_lexeme *right = &pp->work.items[position];
    prep_lexeme *left = right - 1;
    if (!prep_paste(pp, left, *right)) {
        error_at(pp->ctx, left->loc, "'##' cannot make one token of %s and %s",
                 prep_describe(pp, *left), prep_describe(pp, *right));
        return;
    }

    /* Pasting can double a token's length without adding to their number. */
    spend(pp, (uint32_t)(strlen(prep_spelling(pp, *left)) / 4), left->loc);
    pp->work.count--;
    memmove(right, right + 1, (pp->work.count - position) * sizeof *right);
}

/* Adds the body to the work stack, with the arguments in place of the parameters. */
static void substitute(glsl_preprocessor *pp, const prep_macro *macro, uint32_t first_argument,
                       source_loc loc)
{
    uint32_t operand = 0; /* where the left operand of a '##' starts */
    for (uint32_t i = 0; i < macro->body_count; i++) {
        prep_lexeme lexeme = macro->body[i];
        uint32_t position = pp->work.count;
        if (lexeme.kind == LEXEME_PASTE)
            continue;
        if (lexeme.kind == LEXEME_PARAMETER) {
            const prep_argument *argument = &pp->arguments.items[first_argument + lexeme.word];
            prep_span span = is_pasted(macro, i) ? argument->written : argument->expanded;
            spend(pp, span.end - span.first, loc);
            for (uint32_t from = span.first; from < span.end; from++)
                add_work(pp, pp->work.items[from]);
        } else {
            lexeme.loc = loc;
            add_work(pp, lexeme);
        }

        if (i == 0 || macro->body[i - 1].kind != LEXEME_PASTE)
            operand = position;
        else if (operand < position && position < pp->work.count)
            paste_at(pp, position);
    }
}

static void replace(glsl_preprocessor *pp, prep_lexeme name, const prep_macro *macro,
                    uint32_t first_argument)
{
    for (uint32_t i = 0; i < macro->body_count; i++) {
        if (macro->body[i].kind != LEXEME_PARAMETER || is_pasted(macro, i))
            continue;
        uint32_t index = first_argument + macro->body[i].word;
        if (pp->arguments.items[index].expanded.first == NOT_EXPANDED.first) {
            prep_span expanded = expand_argument(pp, pp->arguments.items[index].written, name.loc);
            pp->arguments.items[index].expanded = expanded;
        }
    }
    uint32_t first = pp->work.count;
    substitute(pp, macro, first_argument, name.loc);
    push_expansion(pp, name, pp->work.items + first, pp->work.count - first);
}

/* False if no parenthesis follows, so that the name is only a name. */
static bool call_macro(glsl_preprocessor *pp, prep_lexeme name, const prep_macro *macro)
{
    prep_lexeme next = prep_next_written(pp);
    if (next.kind != TOKEN_LEFT_PAREN) {
        VEC_PUSH(pp->memory, &pp->pending, next);
        return false;
    }
    uint32_t first_argument = pp->arguments.count;
    if (collect_arguments(pp, name) &&
        check_argument_count(pp, name, macro, pp->arguments.count - first_argument))
        replace(pp, name, macro, first_argument);
    pp->arguments.count = first_argument;
    return true;
}

static bool start_expansion(glsl_preprocessor *pp, prep_lexeme name)
{
    const prep_macro *macro = prep_word_of(pp, name)->macro;
    uint32_t work_count = pp->work.count;
    bool is_started = true;
    if (macro->kind == MACRO_FUNCTION) {
        is_started = call_macro(pp, name, macro);
    } else if (macro->kind != MACRO_OBJECT) {
        prep_lexeme number = prep_number(pp, macro->kind == MACRO_FILE ? pp->input.string_number
                                                                       : prep_count_lines(pp));
        push_expansion(pp, name, &number, 1)->loc = name.loc;
    } else if (macro->pastes) {
        replace(pp, name, macro, 0);
    } else {
        prep_lexeme *pushed = push_expansion(pp, name, macro->body, macro->body_count);
        for (uint32_t i = 0; i < macro->body_count; i++)
            pushed[i].loc = name.loc;
    }
    pp->work.count = work_count;
    return is_started;
}

prep_lexeme prep_expand(glsl_preprocessor *pp, prep_lexeme lexeme)
{
    while (names_macro(pp, lexeme) && start_expansion(pp, lexeme))
        lexeme = prep_next_written(pp);
    return lexeme;
}

prep_lexeme prep_next_expanded(glsl_preprocessor *pp)
{
    return prep_expand(pp, prep_next_written(pp));
}
