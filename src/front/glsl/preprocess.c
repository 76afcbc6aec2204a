/* The preprocessor's outlet: lexemes into tokens for the parser. */
#include "front/glsl/words.h"

glsl_preprocessor *prep_create(context *ctx, const source_file *file, ir_stage stage,
                               const glsl_options *options, glsl_dialect *dialect)
{
    glsl_preprocessor *pp = ARENA_NEW(&ctx->memory, glsl_preprocessor);
    pp->ctx = ctx;
    pp->memory = &ctx->memory;
    pp->dialect = dialect;
    pp->epoch = 1;
    if (options)
        pp->options = *options;
    *dialect = (glsl_dialect){.ctx = ctx, .stage = stage, .is_vulkan = pp->options.is_vulkan};

    VEC_RESERVE(pp->memory, &pp->work, 32);
    prep_init_words(pp, file->size);
    prep_open(pp, file);
    return pp;
}

glsl_preprocessor *glsl_begin_preprocessing(context *ctx, const source_file *file, ir_stage stage,
                                            const glsl_options *options, glsl_dialect *dialect)
{
    glsl_preprocessor *pp = prep_create(ctx, file, stage, options, dialect);
    prep_read_version(pp);
    prep_define_options(pp);
    return pp;
}

void prep_classify(glsl_preprocessor *pp, prep_word *word, unsigned kind, source_loc loc)
{
    word->epoch = pp->epoch;
    pp->has_seen_code = true;
    if (kind == LEXEME_NAME)
        prep_classify_name(pp, word, loc);
    else if (kind == LEXEME_NUMBER)
        prep_convert_literal(pp->dialect, word, loc, &word->token);
    else
        word->token = (glsl_token){.kind = TOKEN_LITERAL, .base = IR_VOID, .name = word->id};
}

static void report_stray(glsl_preprocessor *pp, prep_lexeme lexeme)
{
    const char *hint = "";
    if ((uint8_t)prep_spelling(pp, lexeme)[0] > 0x7f)
        hint = "; outside comments, only ASCII is";
    else if (lexeme.kind == LEXEME_HASH)
        hint = "; it starts a directive only at the start of a line";
    error_at(pp->ctx, lexeme.loc, "%s is not allowed in GLSL%s", prep_describe(pp, lexeme), hint);
}

static bool is_stray(const glsl_preprocessor *pp, prep_lexeme lexeme)
{
    return lexeme.kind > LEXEME_NUMBER &&
           (lexeme.kind != LEXEME_STRING || !glsl_has(pp->dialect, FEATURE_PRINT));
}

/* Macros, directives and the ends of files. */
static prep_lexeme resolve(glsl_preprocessor *pp, prep_lexeme lexeme)
{
    if (lexeme.kind == LEXEME_DIRECTIVE) {
        prep_obey_directive(pp, lexeme.loc);
        lexeme = prep_next_written(pp);
    } else if (lexeme.kind == TOKEN_END) {
        lexeme = prep_next_written(pp);
    }
    for (lexeme = prep_expand(pp, lexeme); is_stray(pp, lexeme); lexeme = prep_next_expanded(pp))
        report_stray(pp, lexeme);
    return lexeme;
}

void prep_next_token(glsl_preprocessor *pp, glsl_token *token)
{
    prep_finish_token(pp, pp->pending.count == 0 ? prep_lex(pp) : prep_next_written(pp), token);
}

void prep_finish_token(glsl_preprocessor *pp, prep_lexeme lexeme, glsl_token *token)
{
    if (lexeme.kind == LEXEME_NAME ? prep_word_of(pp, lexeme)->macro != NULL
                                   : lexeme.kind == TOKEN_END || lexeme.kind > LEXEME_NUMBER)
        lexeme = resolve(pp, lexeme);

    if (lexeme.kind < TOKEN_KIND_COUNT) {
        *token = (glsl_token){.kind = lexeme.kind, .loc = lexeme.loc};
        return;
    }
    prep_word *word = prep_word_of(pp, lexeme);
    if (word->epoch != pp->epoch)
        prep_classify(pp, word, lexeme.kind, lexeme.loc);
    *token = word->token;
    token->loc = lexeme.loc;
}
