/* Tokens, and how errors are reported and survived. */
#include "front/glsl/parse/parser.h"

const ir_type glsl_error_type = {.base = IR_VOID, .name = "<error>"};

void glsl_advance_held(glsl_parser *p)
{
    if (p->is_recovering)
        return;
    p->token = p->ahead;
    p->has_ahead = false;
}

glsl_token_kind glsl_peek(glsl_parser *p)
{
    if (p->is_recovering)
        return TOKEN_END;
    if (!p->has_ahead)
        glsl_next_token(p->pp, &p->ahead);
    p->has_ahead = true;
    return p->ahead.kind;
}

glsl_expr *glsl_error_expr(glsl_parser *p, source_loc loc)
{
    glsl_expr *expr = glsl_new_expr(p, EXPR_ERROR, &glsl_error_type, loc, NULL, 0);
    expr->traits = TRAIT_VARIES;
    return expr;
}

glsl_expr *glsl_error(glsl_parser *p, source_loc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!p->is_recovering)
        report_at(p->ctx, SEVERITY_ERROR, loc, format, arguments);
    va_end(arguments);
    return glsl_error_expr(p, loc);
}

void glsl_note(glsl_parser *p, source_loc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!p->is_recovering)
        report_at(p->ctx, SEVERITY_NOTE, loc, format, arguments);
    va_end(arguments);
}

bool glsl_needs(glsl_parser *p, glsl_feature feature, source_loc loc, const char *subject)
{
    if (p->is_recovering)
        return has_feature(p, feature);
    return subject ? glsl_require_for(p->dialect, feature, loc, subject)
                   : glsl_require(p->dialect, feature, loc);
}

void glsl_too_deep(glsl_parser *p, const char *what)
{
    fail_at(p->ctx, p->token.loc, "%s are nested past the limit 'nesting' of %u levels", what,
            p->ctx->limits.nesting);
}

static const char *describe_token(glsl_parser *p)
{
    switch (p->token.kind) {
    case TOKEN_IDENTIFIER:
        return arena_printf(p->memory, "'%s'", spelling(p, p->token.name));
    case TOKEN_TYPE:
        return arena_printf(p->memory, "the type '%s'", p->token.type->name);
    case TOKEN_END:
    case TOKEN_LITERAL:
        return glsl_token_kind_text(p->token.kind);
    default:
        return arena_printf(p->memory, "%s'%s'", p->token.kind >= TOKEN_BREAK ? "the keyword " : "",
                            glsl_token_kind_text(p->token.kind));
    }
}

void glsl_syntax_error(glsl_parser *p, const char *what)
{
    if (p->is_recovering)
        return;
    error_at(p->ctx, p->token.loc, "expected %s, but found %s", what, describe_token(p));
    if (is_at(p, TOKEN_IDENTIFIER))
        glsl_explain_name(p->pp, p->token.name, p->token.loc);
    if (is_at(p, TOKEN_ELSE))
        note_at(p->ctx, NO_LOC,
                "no 'if' ends here: look for a ';' after its condition, or for "
                "braces that are missing");
    if (is_at(p, TOKEN_END))
        context_abandon(p->ctx);
    p->is_recovering = true;
    p->interrupted_kind = p->token.kind;
    p->token.kind = TOKEN_END;
}

static bool is_word_character(char c)
{
    return c == '_' || c == '.' || (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

/* Just after the last token, if this one is on a later line; otherwise NO_LOC. */
static source_loc end_of_last_line(glsl_parser *p)
{
    source_place last = source_locate(p->ctx, p->previous_loc);
    if (!last.file || last.line == source_locate(p->ctx, p->token.loc).line)
        return NO_LOC;

    const char *text = last.file->bytes + last.offset;
    uint32_t length = 1;
    while (is_word_character(text[0]) && is_word_character(text[length]))
        length++;
    return p->previous_loc + length;
}

void glsl_missing_token(glsl_parser *p, glsl_token_kind kind)
{
    if (p->is_recovering)
        return;

    /* A line that lacks only its semicolon needs no recovery. */
    source_loc line_end = kind == TOKEN_SEMICOLON ? end_of_last_line(p) : NO_LOC;
    if (line_end != NO_LOC)
        error_at(p->ctx, line_end, "expected ';' at the end of this line");
    else
        glsl_syntax_error(p, arena_printf(p->memory, "'%s'", glsl_token_kind_text(kind)));
}

void glsl_open_brace(glsl_parser *p)
{
    p->open_braces += is_at(p, TOKEN_LEFT_BRACE);
    expect(p, TOKEN_LEFT_BRACE);
}

void glsl_close_brace(glsl_parser *p)
{
    p->open_braces -= is_at(p, TOKEN_RIGHT_BRACE);
    expect(p, TOKEN_RIGHT_BRACE);
}

void glsl_recover(glsl_parser *p, uint32_t braces)
{
    p->is_recovering = false;
    p->token.kind = p->interrupted_kind;
    p->pending_type = NULL;

    /* Braces that the statement had opened hold members or values, and a semicolon follows them.
     * Those that open from here on hold its body. */
    bool has_body = p->open_braces == braces;
    for (;;) {
        glsl_token_kind kind = p->token.kind;
        if (kind == TOKEN_END)
            context_abandon(p->ctx);
        if (kind == TOKEN_RIGHT_BRACE && p->open_braces == braces && braces > 0)
            return;
        p->open_braces += kind == TOKEN_LEFT_BRACE;
        p->open_braces -= kind == TOKEN_RIGHT_BRACE && p->open_braces > braces;
        advance(p);

        bool is_end = kind == TOKEN_SEMICOLON || (kind == TOKEN_RIGHT_BRACE && has_body);
        if (is_end && p->open_braces == braces && !is_at(p, TOKEN_ELSE))
            return;
    }
}
