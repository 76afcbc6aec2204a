#include "front/glsl/words.h"

static void resize(glsl_preprocessor *pp, uint32_t slot_count)
{
    pp->slots = ARENA_ARRAY(pp->memory, uint32_t, slot_count);
    pp->slot_mask = slot_count - 1;
    pp->slot_shift = 64 - highest_bit(slot_count);
    for (uint32_t id = 0; id < pp->words.count; id++) {
        const pp_word *word = &pp->words.items[id];
        *pp_find_slot(pp, word->spelling, word->length) = id + 1;
    }
}

void pp_init_words(glsl_preprocessor *pp, size_t source_bytes)
{
    uint32_t expected = 64;
    while (expected < 512 && expected * 48 < source_bytes)
        expected *= 2;
    VEC_RESERVE(pp->memory, &pp->words, expected);
    resize(pp, expected * 4);
}

uint32_t pp_add_word(glsl_preprocessor *pp, uint32_t *slot, const char *characters, uint32_t length)
{
    pp_word word = {.length = length};
    pp_load_head(word.head, characters, length);
    char *spelling = arena_alloc(pp->memory, round_up(MAX(length + 1, PP_HEAD), PP_CHUNK));
    memcpy(spelling, word.head, PP_HEAD);
    for (uint32_t done = PP_HEAD; done <= length; done += PP_CHUNK) {
        uint64_t chunk = pp_load_chunk(characters + done, length - done);
        memcpy(spelling + done, &chunk, PP_CHUNK);
    }
    word.spelling = spelling;

    uint32_t id = pp->words.count;
    VEC_PUSH(pp->memory, &pp->words, word);
    *slot = id + 1;
    if (pp->words.count > pp->slot_mask / 2)
        resize(pp, (pp->slot_mask + 1) * 4);

    /* Predefined macros come to be when they are first named. */
    if (spelling[0] == 'G' || spelling[0] == '_' || spelling[0] == 'V') {
        const pp_macro *macro = pp_predefined(pp, spelling);
        pp->words.items[id].macro = macro;
    }
    return id;
}

uint32_t glsl_intern(glsl_preprocessor *pp, const char *spelling)
{
    size_t length = strlen(spelling);
    char *padded = arena_alloc_zeroed(pp->memory, length + PP_HEAD, 1);
    memcpy(padded, spelling, length + 1);
    return pp_intern(pp, padded, (uint32_t)length);
}

const char *glsl_name(const glsl_preprocessor *pp, uint32_t name)
{
    return pp->words.items[name].spelling;
}

const char *glsl_token_kind_text(glsl_token_kind kind)
{
    static const char texts[TOKEN_KIND_COUNT][20] = {"the end of the file", "a name", "a literal",
                                                     "a type",
#define X(name, text) text,
                                                     GLSL_PUNCTUATORS(X) GLSL_KEYWORDS(X)
#undef X
    };
    return texts[kind];
}

const char *pp_spelling(const glsl_preprocessor *pp, pp_lexeme lexeme)
{
    if (lexeme.kind < TOKEN_KIND_COUNT)
        return glsl_token_kind_text((glsl_token_kind)lexeme.kind);
    if (lexeme.kind <= LEXEME_STRAY)
        return glsl_name(pp, lexeme.word);
    return lexeme.kind == LEXEME_PASTE ? "##" : "#";
}

const char *pp_describe(const glsl_preprocessor *pp, pp_lexeme lexeme)
{
    if (lexeme.kind == TOKEN_END)
        return pp->is_in_directive ? "the end of the line" : "the end of the file";

    const char *spelling = pp_spelling(pp, lexeme);
    uint8_t first = (uint8_t)spelling[0];
    if (first < ' ' || first > '~')
        return arena_printf(pp->memory, "the byte 0x%02x", first);
    return lexeme.kind == LEXEME_STRING ? "a string"
                                        : arena_printf(pp->memory, "'%.80s'", spelling);
}
