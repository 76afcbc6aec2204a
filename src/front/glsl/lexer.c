/* Text into lexemes. Sources hold no NUL and end in several, so no loop tests a length. */
#include "front/glsl/byte_runs.h"
#include "front/glsl/words.h"

/* What a character can start. A punctuator that never grows is its own token kind. */
enum {
    CLASS_STRAY = 0,
    CLASS_OPERATOR = 247,
    CLASS_DOT,
    CLASS_END,
    CLASS_BLANK,
    CLASS_NEWLINE,
    CLASS_SLASH,
    CLASS_DIGIT,
    CLASS_LETTER,
};

#define FOUR(first, class)                                                                         \
    [first] = (class), [(first) + 1] = (class), [(first) + 2] = (class), [(first) + 3] = (class)
#define TEN(first, class)                                                                          \
    FOUR(first, class), FOUR((first) + 4, class), [(first) + 8] = (class), [(first) + 9] = (class)
#define ALPHABET(first)                                                                            \
    TEN(first, CLASS_LETTER), TEN((first) + 10, CLASS_LETTER), FOUR((first) + 20, CLASS_LETTER),   \
        [(first) + 24] = CLASS_LETTER, [(first) + 25] = CLASS_LETTER

/* clang-format off */
static const uint8_t classes[256] = {
    ALPHABET('a'), ALPHABET('A'), ['_'] = CLASS_LETTER, TEN('0', CLASS_DIGIT),
    [' '] = CLASS_BLANK, ['\t'] = CLASS_BLANK, ['\v'] = CLASS_BLANK, ['\f'] = CLASS_BLANK,
    ['\n'] = CLASS_NEWLINE, ['\r'] = CLASS_NEWLINE, ['\0'] = CLASS_END, ['/'] = CLASS_SLASH,
    ['('] = TOKEN_LEFT_PAREN, [')'] = TOKEN_RIGHT_PAREN,
    ['['] = TOKEN_LEFT_BRACKET, [']'] = TOKEN_RIGHT_BRACKET,
    ['{'] = TOKEN_LEFT_BRACE, ['}'] = TOKEN_RIGHT_BRACE,
    [','] = TOKEN_COMMA, [':'] = TOKEN_COLON, [';'] = TOKEN_SEMICOLON,
    ['?'] = TOKEN_QUESTION, ['~'] = TOKEN_TILDE, ['.'] = CLASS_DOT,
    ['+'] = CLASS_OPERATOR, ['-'] = CLASS_OPERATOR, ['*'] = CLASS_OPERATOR,
    ['%'] = CLASS_OPERATOR, ['&'] = CLASS_OPERATOR, ['|'] = CLASS_OPERATOR,
    ['^'] = CLASS_OPERATOR, ['<'] = CLASS_OPERATOR, ['>'] = CLASS_OPERATOR,
    ['='] = CLASS_OPERATOR, ['!'] = CLASS_OPERATOR, ['#'] = CLASS_OPERATOR,
};

/* An operator's kind alone, before '=', doubled, and doubled before '='. */
static const struct {
    uint8_t alone, assigning, doubled, doubled_assigning;
} operators[128] = {
    ['+'] = {TOKEN_PLUS, TOKEN_PLUS_ASSIGN, TOKEN_INCREMENT, 0},
    ['-'] = {TOKEN_MINUS, TOKEN_MINUS_ASSIGN, TOKEN_DECREMENT, 0},
    ['*'] = {TOKEN_STAR, TOKEN_STAR_ASSIGN, 0, 0},
    ['/'] = {TOKEN_SLASH, TOKEN_SLASH_ASSIGN, 0, 0},
    ['%'] = {TOKEN_PERCENT, TOKEN_PERCENT_ASSIGN, 0, 0},
    ['&'] = {TOKEN_AMPERSAND, TOKEN_AMPERSAND_ASSIGN, TOKEN_AND, 0},
    ['|'] = {TOKEN_BAR, TOKEN_BAR_ASSIGN, TOKEN_OR, 0},
    ['^'] = {TOKEN_CARET, TOKEN_CARET_ASSIGN, TOKEN_XOR, 0},
    ['<'] = {TOKEN_LESS, TOKEN_LESS_EQUAL, TOKEN_SHIFT_LEFT, TOKEN_SHIFT_LEFT_ASSIGN},
    ['>'] = {TOKEN_GREATER, TOKEN_GREATER_EQUAL, TOKEN_SHIFT_RIGHT, TOKEN_SHIFT_RIGHT_ASSIGN},
    ['='] = {TOKEN_ASSIGN, TOKEN_EQUAL, 0, 0},
    ['!'] = {TOKEN_BANG, TOKEN_NOT_EQUAL, 0, 0},
    ['#'] = {LEXEME_HASH, 0, LEXEME_PASTE, 0},
};
/* clang-format on */

static inline unsigned class_of(char character)
{
    return classes[(uint8_t)character];
}

/* The bytes in a backslash and the line break after it, or 0. */
static size_t continuation_length(const char *at)
{
    if (at[0] != '\\' || class_of(at[1]) != CLASS_NEWLINE)
        return 0;
    return at[1] == '\r' && at[2] == '\n' ? 3 : 2;
}

/* Removes continuations once, so that nothing else knows of them. Blanks make up for the lost bytes
 * at the next white space, which keeps every later lexeme at its offset in the source. */
static const char *join_lines(arena *memory, const source_file *file)
{
    const char *from = strchr(file->bytes, '\\');
    if (!from)
        return file->bytes;

    char *text = arena_copy(memory, file->bytes, file->size + SOURCE_PADDING);
    for (; from; from = strchr(from, '\\')) {
        char *to = text + (from - file->bytes);
        while (class_of(*from) < CLASS_END || class_of(*from) > CLASS_NEWLINE) {
            size_t skipped = continuation_length(from);
            from += skipped;
            if (skipped == 0)
                *to++ = *from++;
        }
        memset(to, ' ', (size_t)((from - file->bytes) - (to - text)));
    }
    return text;
}

void prep_open(glsl_preprocessor *pp, const source_file *file)
{
    const char *text = join_lines(pp->memory, file);
    pp->input = (prep_input){
        .file = file,
        .text = text,
        .at = text,
        .origin = file->start - (source_loc)(uintptr_t)text,
        .outer_conditions = pp->conditions.count,
    };
}

static const char *input_end(const glsl_preprocessor *pp)
{
    return pp->input.text + pp->input.file->size;
}

static const char *skip_comment(glsl_preprocessor *pp, const char *start)
{
    if (start[1] == '/')
        return start + strcspn(start, "\r\n");

    const char *end = input_end(pp);
    for (const char *at = start + 3; at < end; at++) {
        at = memchr(at, '/', (size_t)(end - at));
        if (!at)
            break;
        if (at[-1] == '*')
            return at + 1;
    }
    fail_at(pp->ctx, prep_loc(pp, start), "this comment is never closed");
}

static inline bool starts_comment(const char *at)
{
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

static inline const char *scan_name(const char *at)
{
    for (unsigned count = LONGEST_RUN; count == LONGEST_RUN; at += count)
        count = count_name_characters(at);
    return at;
}

static inline bool signs_exponent(const char *number, const char *at)
{
    return (at[-1] | ' ') == 'e' && (*at == '+' || *at == '-') &&
           !(number[0] == '0' && (number[1] | ' ') == 'x');
}

/* As in C, a number takes in all the letters and dots that touch it, and is checked later. */
static inline const char *scan_number(const char *start)
{
    const char *at = start + 1;
    for (bool has_point = *start == '.';; at++) {
        while (class_of(*at) >= CLASS_DIGIT)
            at++;
        if (*at == '.' && !has_point)
            has_point = true;
        else if (!signs_exponent(start, at))
            return at;
    }
}

static inline const char *scan_operator(const char *at, uint8_t *kind)
{
    uint8_t first = (uint8_t)at[0];
    if (at[1] == '=' && operators[first].assigning) {
        *kind = operators[first].assigning;
        return at + 2;
    }
    if (at[1] != at[0] || !operators[first].doubled) {
        *kind = operators[first].alone;
        return at + 1;
    }
    bool assigns = at[2] == '=' && operators[first].doubled_assigning;
    *kind = assigns ? operators[first].doubled_assigning : operators[first].doubled;
    return at + 2 + assigns;
}

static bool is_escaped(const char *quote)
{
    const char *first = quote;
    while (first[-1] == '\\')
        first--;
    return (quote - first) % 2 != 0;
}

/* Strings matter only to #include, #line and debugPrintfEXT(). */
static const char *scan_stray(const char *start, uint8_t *kind)
{
    const char *at = start + 1;
    *kind = LEXEME_STRAY;
    if (*start == '"') {
        const char *first_quote = at + strcspn(at, "\"\r\n");
        const char *close = first_quote;
        while (*close == '"' && is_escaped(close))
            close += 1 + strcspn(close + 1, "\"\r\n");
        if (*close == '"') {
            *kind = LEXEME_STRING;
            return close + 1;
        }

        /* Each of its escaped quotes would otherwise start the search again. */
        if (close != first_quote)
            return close;
    }
    while (is_utf8_continuation(*at))
        at++;
    return at;
}

/* Reads the lexeme at `start`, which is not white space, and returns its end. */
static inline const char *scan(glsl_preprocessor *pp, const char *start, prep_lexeme *lexeme)
{
    unsigned class = class_of(*start);
    const char *at = start + 1;
    if (class == CLASS_LETTER) {
        at = scan_name(start);
        lexeme->kind = LEXEME_NAME;
    } else if (class == CLASS_DIGIT || (class == CLASS_DOT && class_of(*at) == CLASS_DIGIT)) {
        at = scan_number(start);
        lexeme->kind = LEXEME_NUMBER;
    } else if (class == CLASS_STRAY) {
        at = scan_stray(start, &lexeme->kind);
    } else if (class < CLASS_OPERATOR || class == CLASS_DOT) {
        lexeme->kind = class == CLASS_DOT ? TOKEN_DOT : (uint8_t) class;
        return at;
    } else if (class == CLASS_OPERATOR || class == CLASS_SLASH) {
        return scan_operator(start, &lexeme->kind);
    } else {
        lexeme->kind = TOKEN_END;
        return start;
    }
    lexeme->word = prep_intern(pp, start, (size_t)(at - start))->id;
    return at;
}

prep_lexeme prep_lex(glsl_preprocessor *pp)
{
    const char *at = pp->input.at;
    bool starts_line = at == pp->input.text;
    for (;;) {
        while (class_of(*at) == CLASS_BLANK)
            at++;
        if (class_of(*at) == CLASS_NEWLINE && !pp->is_in_directive) {
            starts_line = true;
            at++;
        } else if (starts_comment(at)) {
            at = skip_comment(pp, at);
        } else {
            break;
        }
    }

    prep_lexeme lexeme = {.follows_space = at != pp->input.at, .loc = prep_loc(pp, at)};
    pp->input.at = scan(pp, at, &lexeme);
    if (starts_line && lexeme.kind == LEXEME_HASH)
        lexeme.kind = LEXEME_DIRECTIVE;
    return lexeme;
}

static inline void give_word(const glsl_preprocessor *pp, const prep_word *word, const char *start,
                             glsl_token *token)
{
    *token = word->token;
    token->loc = prep_loc(pp, start);
}

static inline void give_punctuator(glsl_preprocessor *pp, glsl_token *token, unsigned kind,
                                   const char *start, const char *end)
{
    pp->input.at = end;
    token->kind = (uint8_t)kind;
    token->loc = prep_loc(pp, start);
}

/* The functions from here on end in tail calls, and so need no registers saved unless they meet
 * something new. A word runs from `start` to the input's position. */

static inline void take_word(glsl_preprocessor *pp, glsl_token *token, const char *start,
                             prep_word *word)
{
    if (word->macro) {
        prep_lexeme name = {.kind = LEXEME_NAME, .loc = prep_loc(pp, start), .word = word->id};
        prep_finish_token(pp, name, token);
        return;
    }
    if (word->epoch != pp->epoch) {
        unsigned kind = class_of(*start) == CLASS_LETTER ? LEXEME_NAME : LEXEME_NUMBER;
        prep_classify(pp, word, kind, prep_loc(pp, start));
    }
    give_word(pp, word, start, token);
}

/* `word` is null if it has not been seen. */
__attribute__((noinline)) static void take_short_word(glsl_preprocessor *pp, glsl_token *token,
                                                      const char *start, prep_word *word)
{
    if (!word)
        word = prep_add_short(pp, start, (size_t)(pp->input.at - start));
    take_word(pp, token, start, word);
}

__attribute__((noinline)) static void read_long_word(glsl_preprocessor *pp, glsl_token *token,
                                                     const char *start)
{
    if (class_of(*start) == CLASS_LETTER)
        pp->input.at = scan_name(pp->input.at);
    take_word(pp, token, start, prep_intern_long(pp, start, (size_t)(pp->input.at - start)));
}

static inline void read_word(glsl_preprocessor *pp, glsl_token *token, const char *start,
                             size_t length)
{
    pp->input.at = start + length;
    if (length >= sizeof(prep_block)) {
        read_long_word(pp, token, start);
        return;
    }
    prep_word *word = prep_find_short(pp, start, length);
    if (word && word->epoch == pp->epoch && !word->macro)
        give_word(pp, word, start, token);
    else
        take_short_word(pp, token, start, word);
}

/* Whatever is no name, white space or punctuator that never grows. */
__attribute__((noinline)) static void read_other(glsl_preprocessor *pp, glsl_token *token,
                                                 const char *at, unsigned class)
{
    if (class == CLASS_OPERATOR ? *at != '#' : class == CLASS_SLASH && !starts_comment(at)) {
        uint8_t kind;
        const char *end = scan_operator(at, &kind);
        give_punctuator(pp, token, kind, at, end);
    } else if (class == CLASS_DOT && class_of(at[1]) != CLASS_DIGIT) {
        give_punctuator(pp, token, TOKEN_DOT, at, at + 1);
    } else if (class == CLASS_DIGIT || class == CLASS_DOT) {
        read_word(pp, token, at, (size_t)(scan_number(at) - at));
    } else {
        prep_next_token(pp, token);
    }
}

/* Most tokens are punctuators and known words, which go from the text to the parser without being
 * lexemes. The rest start again on the general path. */
void glsl_next_token(glsl_preprocessor *pp, glsl_token *token)
{
    if (pp->pending.count > 0) {
        prep_next_token(pp, token);
        return;
    }

    /* Whether one space comes first is past guessing, so it takes no branch. */
    const char *at = pp->input.at + (*pp->input.at == ' ');
    unsigned class = class_of(*at);
    if (class != CLASS_STRAY && class < CLASS_OPERATOR) {
        give_punctuator(pp, token, class, at, at + 1);
        return;
    }
    while (class == CLASS_BLANK || class == CLASS_NEWLINE) {
        at += count_white_space(at);
        class = class_of(*at);
    }
    if (class == CLASS_LETTER)
        read_word(pp, token, at, count_name_characters(at));
    else if (class != CLASS_STRAY && class < CLASS_OPERATOR)
        give_punctuator(pp, token, class, at, at + 1);
    else
        read_other(pp, token, at, class);
}

bool prep_paste(glsl_preprocessor *pp, prep_lexeme *left, prep_lexeme right)
{
    const char *first = prep_spelling(pp, *left);
    const char *second = prep_spelling(pp, right);
    size_t split = strlen(first);
    size_t length = split + strlen(second);
    char *joined = arena_alloc_zeroed(pp->memory, length + SOURCE_PADDING, 1);
    memcpy(joined, first, split + 1);
    memcpy(joined + split, second, length - split + 1);

    /* The joined text stands in for the input, for one lexeme. */
    prep_input input = pp->input;
    pp->input = (prep_input){.file = input.file, .at = joined};
    prep_lexeme pasted = starts_comment(joined) ? (prep_lexeme){0} : prep_lex(pp);
    bool is_whole = pp->input.at == joined + length;
    pp->input = input;
    if (!is_whole)
        return false;
    *left = (prep_lexeme){pasted.kind, left->follows_space, false, left->loc, pasted.word};
    return true;
}

/* Whether only blanks lie between `at` and a line break, or `line_start`. */
static bool is_first_on_line(const char *at, const char *limit, const char *line_start)
{
    while (at > limit && class_of(at[-1]) == CLASS_BLANK)
        at--;
    return at == line_start || (at > limit && class_of(at[-1]) == CLASS_NEWLINE);
}

source_loc prep_skip_to_directive(glsl_preprocessor *pp)
{
    const char *line_start = NULL; /* the end of a comment that began its line */
    const char *at = pp->input.at;
    for (;;) {
        const char *from = at;
        at += strcspn(at, "#/");
        if (*at == '\0' || (*at == '#' && is_first_on_line(at, from, line_start)))
            break;
        if (starts_comment(at)) {
            bool is_first = is_first_on_line(at, from, line_start);
            at = skip_comment(pp, at);
            line_start = is_first ? at : NULL;
        } else {
            at++;
        }
    }
    pp->input.at = at + (*at == '#');
    return *at == '#' ? prep_loc(pp, at) : NO_LOC;
}

void prep_skip_line(glsl_preprocessor *pp)
{
    const char *at = pp->input.at;
    while (class_of(*at) != CLASS_NEWLINE && *at != '\0')
        at = starts_comment(at) ? skip_comment(pp, at) : at + 1;
    pp->input.at = at;
}

uint32_t prep_count_lines(glsl_preprocessor *pp)
{
    prep_input *input = &pp->input;
    const char *bytes = input->file->bytes;
    for (; input->text + input->counted_bytes < input->at; input->counted_bytes++) {
        const char *at = bytes + input->counted_bytes;
        input->counted_lines += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
    }
    return input->counted_lines + 1;
}
