/* What the parts of the preprocessor share.
 *
 * Text becomes lexemes (lexer.c), directives act on them (directive.c), macros replace them
 * (macro.c), and what is left becomes tokens (preprocess.c). Names and numbers are both interned
 * as words, so each spelling is classified or converted once, however often it appears. */
#ifndef SHALE_FRONT_GLSL_PREPROCESSOR_H
#define SHALE_FRONT_GLSL_PREPROCESSOR_H

#include "front/glsl/preprocess.h"

/* A lexeme is TOKEN_END, a punctuator, or one of these. */
enum {
    LEXEME_NAME = TOKEN_KIND_COUNT, /* the first four have a word */
    LEXEME_NUMBER,
    LEXEME_STRING,
    LEXEME_STRAY,
    LEXEME_HASH,
    LEXEME_PASTE,
    LEXEME_DIRECTIVE, /* a '#' that starts a line */
    LEXEME_PARAMETER, /* in a macro's body; `word` is its position */
    LEXEME_MACRO_END, /* among the pending lexemes; `word` is the macro's name */
};

typedef struct prep_lexeme {
    uint8_t kind;
    bool follows_space;
    bool is_painted; /* it named a macro inside that macro's expansion, so it never expands */
    source_loc loc;
    uint32_t word;
} prep_lexeme;

typedef enum prep_macro_kind {
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_LINE,
    MACRO_FILE,
} prep_macro_kind;

typedef struct prep_macro {
    prep_macro_kind kind;
    source_loc loc; /* NO_LOC if it is predefined */
    bool pastes;
    uint32_t parameter_count;
    uint32_t body_count;
    const uint32_t *parameters; /* words */
    const prep_lexeme *body;
} prep_macro;

typedef struct prep_word {
    glsl_token token; /* what it is to the parser, if `epoch` is the preprocessor's */
    uint64_t hash;
    struct prep_word *next; /* in its bucket */
    const prep_macro *macro;
    uint32_t id;
    uint32_t epoch;
    uint32_t length;
    uint32_t parameter; /* while a macro is being defined, its position there plus one */
    bool is_expanding;
    bool was_refused;                   /* as a reserved word */
    _Alignas(uint64_t) char spelling[]; /* ended by zeros, up to a multiple of sixteen bytes */
} prep_word;

/* A file that is being read. */
typedef struct prep_input {
    const source_file *file;
    const char *text; /* its bytes, with continued lines joined */
    const char *at;
    source_loc origin;         /* added to an address in the text, it gives the place */
    uint32_t outer_conditions; /* those that were open when it was included */
    uint32_t string_number;    /* __FILE__ */
    const char *path;          /* as the last #line gave it, or null */
    uint32_t counted_bytes;    /* lines are counted on demand, from the last count on */
    uint32_t counted_lines;
} prep_input;

typedef struct prep_condition {
    source_loc loc;
    bool was_taken;
    bool has_else;
} prep_condition;

typedef struct prep_span {
    uint32_t first;
    uint32_t end;
} prep_span;

typedef struct prep_argument {
    prep_span written; /* both lie in the work stack */
    prep_span expanded;
} prep_argument;

struct glsl_preprocessor {
    context *ctx;
    arena *memory;
    glsl_dialect *dialect;
    glsl_options options;

    prep_input input;
    VEC(prep_input) includers;
    VEC(prep_condition) conditions;
    bool is_in_directive; /* so the end of the line is TOKEN_END, and is not passed */
    bool has_seen_code;

    VEC(prep_word *) words; /* by id */
    prep_word **buckets;
    unsigned bucket_shift; /* leaves the high bits of a hash */
    uint32_t epoch;        /* moves on when an #extension may have changed the keywords */

    VEC(prep_lexeme) pending; /* to be read before the input, the next one last */
    VEC(prep_lexeme) work;    /* a stack of arguments and bodies in the making */
    VEC(prep_argument) arguments;
    uint32_t depth; /* of macro arguments and of parentheses in an #if */
    uint32_t expanded_count;

    /* When the result is text: called for each directive that stays in it. */
    void (*keep_directive)(void *data, source_loc loc, const char *text, size_t length);
    void *keep_data;
};

static inline prep_word *prep_word_of(const glsl_preprocessor *pp, prep_lexeme lexeme)
{
    return pp->words.items[lexeme.word];
}

/* `name` is shorter than sixteen bytes. */
static inline bool prep_is_name(const glsl_preprocessor *pp, prep_lexeme lexeme, const char *name)
{
    return lexeme.kind == LEXEME_NAME &&
           memcmp(prep_word_of(pp, lexeme)->spelling, name, strlen(name) + 1) == 0;
}

static inline source_loc prep_loc(const glsl_preprocessor *pp, const char *at)
{
    return pp->input.origin + (source_loc)(uintptr_t)at;
}

/* preprocess.c: ready for prep_read_version(). */
glsl_preprocessor *prep_create(context *ctx, const source_file *file, ir_stage stage,
                               const glsl_options *options, glsl_dialect *dialect);

/* The next token, whatever is needed to find it; and the same after its first lexeme was read. */
void prep_next_token(glsl_preprocessor *pp, glsl_token *token);
void prep_finish_token(glsl_preprocessor *pp, prep_lexeme lexeme, glsl_token *token);

/* Sets the token of a word, and its epoch. `kind` is that of its lexeme. */
void prep_classify(glsl_preprocessor *pp, prep_word *word, unsigned kind, source_loc loc);

/* words.c */
const char *prep_spelling(const glsl_preprocessor *pp, prep_lexeme lexeme);

/* For messages: "'x'", "the end of the line". */
const char *prep_describe(const glsl_preprocessor *pp, prep_lexeme lexeme);

/* lexer.c */
void prep_open(glsl_preprocessor *pp, const source_file *file);
prep_lexeme prep_lex(glsl_preprocessor *pp);

/* False unless the two spellings together are one lexeme, which then replaces `left`. */
bool prep_paste(glsl_preprocessor *pp, prep_lexeme *left, prep_lexeme right);

/* Passes the '#' of the next directive and returns its place, or NO_LOC at the end of the file. */
source_loc prep_skip_to_directive(glsl_preprocessor *pp);
void prep_skip_line(glsl_preprocessor *pp);

/* The line of the input's position: __LINE__. */
uint32_t prep_count_lines(glsl_preprocessor *pp);

/* directive.c */
void prep_read_version(glsl_preprocessor *pp);
void prep_obey_directive(glsl_preprocessor *pp, source_loc loc);

/* At the end of a file, goes back to the one that included it, if there is one. */
bool prep_close(glsl_preprocessor *pp);

/* Reports anything that is left on a directive's line. */
void prep_expect_line_end(glsl_preprocessor *pp, const char *directive);

/* condition.c. False if the name is not that of a conditional directive. */
bool prep_obey_conditional(glsl_preprocessor *pp, prep_lexeme name);

/* An integer expression that starts with `*next`, which becomes the lexeme after it. False after
 * an error. */
bool prep_evaluate(glsl_preprocessor *pp, prep_lexeme *next, int64_t *value);

/* define.c */
void prep_define(glsl_preprocessor *pp);
void prep_undefine(glsl_preprocessor *pp);
void prep_define_options(glsl_preprocessor *pp);

/* The predefined macro with that name, or null. */
const prep_macro *prep_predefined(glsl_preprocessor *pp, const char *name);
prep_lexeme prep_number(glsl_preprocessor *pp, uint32_t value);

/* macro.c: the next lexeme after directives, without and with expansion. */
prep_lexeme prep_next_written(glsl_preprocessor *pp);
prep_lexeme prep_next_expanded(glsl_preprocessor *pp);

/* Expands a lexeme that was just read, and gives the first one that stays. */
prep_lexeme prep_expand(glsl_preprocessor *pp, prep_lexeme lexeme);

/* Counts one level of nesting against the limit. The caller lowers `depth` again. */
void prep_nest(glsl_preprocessor *pp, source_loc loc);

/* literal.c. These report a malformed number. */
void prep_convert_literal(const glsl_dialect *dialect, const prep_word *word, source_loc loc,
                          glsl_token *token);
bool prep_convert_integer(glsl_preprocessor *pp, prep_lexeme number, uint64_t *value);

/* keywords.c: sets the word's token. */
void prep_classify_name(glsl_preprocessor *pp, prep_word *word, source_loc loc);

#endif
