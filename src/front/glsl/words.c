/* The preprocessor's table of spellings. Every name and number in a shader passes through it, so
 * it hashes and compares eight bytes at a time, which the padding of sources makes safe. */
#include "front/glsl/preprocessor.h"

enum {
    CHUNK = sizeof(uint64_t)
};

/* Up to eight characters, with zeros in place of the others. */
static inline uint64_t load_chunk(const char *characters, uint32_t length)
{
    static const uint8_t masks[2 * CHUNK] = {255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t chunk;
    uint64_t mask;
    memcpy(&chunk, characters, CHUNK);
    memcpy(&mask, masks + CHUNK - MIN(length, CHUNK), CHUNK);
    return chunk & mask;
}

static inline uint32_t hash_spelling(uint64_t head, const char *characters, uint32_t length)
{
    uint64_t hash = hash_word(0, head);
    for (uint32_t done = CHUNK; done < length; done += CHUNK)
        hash = hash_word(hash, load_chunk(characters + done, length - done));
    return (uint32_t)(hash_word(hash >> 32, hash) >> 32);
}

static inline bool has_same_tail(const pp_word *word, const char *characters)
{
    for (uint32_t done = CHUNK; done < word->length; done += CHUNK) {
        if (load_chunk(characters + done, word->length - done) !=
            load_chunk(word->spelling + done, CHUNK))
            return false;
    }
    return true;
}

static void resize(glsl_preprocessor *pp, uint32_t slot_count)
{
    pp->slots = ARENA_ARRAY(pp->memory, uint32_t, slot_count);
    pp->slot_mask = slot_count - 1;
    for (uint32_t id = 0; id < pp->words.count; id++) {
        const pp_word *word = &pp->words.items[id];
        uint32_t index = hash_spelling(word->head, word->spelling, word->length);
        while (pp->slots[index & pp->slot_mask] != 0)
            index++;
        pp->slots[index & pp->slot_mask] = id + 1;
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

__attribute__((noinline)) static uint32_t add_word(glsl_preprocessor *pp, uint32_t *slot,
                                                   const char *characters, uint32_t length)
{
    char *spelling = arena_alloc(pp->memory, round_up(length + 1, CHUNK));
    for (uint32_t done = 0; done <= length; done += CHUNK) {
        uint64_t chunk = load_chunk(characters + done, length - done);
        memcpy(spelling + done, &chunk, CHUNK);
    }

    uint32_t id = pp->words.count;
    VEC_PUSH(
        pp->memory, &pp->words,
        (pp_word){.head = load_chunk(spelling, CHUNK), .spelling = spelling, .length = length});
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

uint32_t pp_intern(glsl_preprocessor *pp, const char *characters, uint32_t length)
{
    uint64_t head = load_chunk(characters, length);
    for (uint32_t index = hash_spelling(head, characters, length);; index++) {
        uint32_t *slot = &pp->slots[index & pp->slot_mask];
        if (*slot == 0)
            return add_word(pp, slot, characters, length);
        const pp_word *word = &pp->words.items[*slot - 1];
        if (word->head == head && word->length == length && has_same_tail(word, characters))
            return *slot - 1;
    }
}

uint32_t glsl_intern(glsl_preprocessor *pp, const char *spelling)
{
    size_t length = strlen(spelling);
    char *padded = arena_alloc_zeroed(pp->memory, length + CHUNK, 1);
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
