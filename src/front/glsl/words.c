#include "front/glsl/words.h"

static void link_word(glsl_preprocessor *pp, prep_word *word)
{
    prep_word **bucket = prep_bucket(pp, word->hash);
    word->next = *bucket;
    *bucket = word;
}

/* `capacity` is a power of two. */
static void make_room(glsl_preprocessor *pp, uint32_t capacity)
{
    VEC_RESERVE(pp->memory, &pp->words, capacity);
    pp->buckets = ARENA_ARRAY(pp->memory, prep_word *, 2 * (size_t)capacity);
    pp->bucket_shift = 63 - highest_bit(capacity);
    for (uint32_t id = 0; id < pp->words.count; id++)
        link_word(pp, pp->words.items[id]);
}

void prep_init_words(glsl_preprocessor *pp, size_t source_bytes)
{
    enum {
        USUAL_BYTES_FOR_WORD = 24
    };
    make_room(pp, BIT(highest_bit(MIN(source_bytes / USUAL_BYTES_FOR_WORD, 512) | 32) + 1));
}

__attribute__((always_inline)) static inline prep_word *
add_word(glsl_preprocessor *pp, const char *characters, size_t length, uint64_t hash)
{
    size_t last = length - length % sizeof(prep_block);
    prep_word *word = arena_alloc(pp->memory, sizeof *word + last + sizeof(prep_block));
    *word = (prep_word){.hash = hash, .id = pp->words.count, .length = (uint32_t)length};
    for (size_t done = 0; done <= last; done += sizeof(prep_block)) {
        prep_block block = prep_load_block(characters + done, length - done);
        memcpy(word->spelling + done, &block, sizeof block);
    }
    link_word(pp, word);
    pp->words.items[pp->words.count++] = word;
    if (pp->words.count == pp->words.capacity)
        make_room(pp, 4 * pp->words.count);

    /* Predefined macros come to be when they are first named. */
    const char *name = word->spelling;
    if (name[0] < 'a' &&
        (memcmp(name, "GL", 2) == 0 || memcmp(name, "__", 2) == 0 || memcmp(name, "VU", 2) == 0))
        word->macro = prep_predefined(pp, name);
    return word;
}

prep_word *prep_add_short(glsl_preprocessor *pp, const char *characters, size_t length)
{
    length %= sizeof(prep_block); /* tells the compiler that there is one block */
    return add_word(pp, characters, length,
                    prep_hash_block(0, prep_load_block(characters, length)));
}

static bool is_spelled(const prep_word *word, const char *characters, size_t length)
{
    for (size_t done = 0; done <= length; done += sizeof(prep_block)) {
        if (!prep_starts_with_block(word->spelling + done,
                                    prep_load_block(characters + done, length - done)))
            return false;
    }
    return true;
}

prep_word *prep_intern_long(glsl_preprocessor *pp, const char *characters, size_t length)
{
    uint64_t hash = prep_hash_block(0, prep_load_block(characters, sizeof(prep_block)));
    for (size_t done = sizeof(prep_block); done < length; done += sizeof(prep_block))
        hash = prep_hash_block(hash, prep_load_block(characters + done, length - done));

    for (prep_word *word = *prep_bucket(pp, hash); word; word = word->next) {
        if (word->hash == hash && is_spelled(word, characters, length))
            return word;
    }
    return add_word(pp, characters, length, hash);
}

uint32_t glsl_intern(glsl_preprocessor *pp, const char *spelling)
{
    size_t length = strlen(spelling);
    char *padded = arena_alloc_zeroed(pp->memory, length + sizeof(prep_block), 1);
    memcpy(padded, spelling, length + 1);
    return prep_intern(pp, padded, length)->id;
}

const char *glsl_name(const glsl_preprocessor *pp, uint32_t name)
{
    return pp->words.items[name]->spelling;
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

const char *prep_spelling(const glsl_preprocessor *pp, prep_lexeme lexeme)
{
    if (lexeme.kind < TOKEN_KIND_COUNT)
        return glsl_token_kind_text((glsl_token_kind)lexeme.kind);
    if (lexeme.kind <= LEXEME_STRAY)
        return glsl_name(pp, lexeme.word);
    return lexeme.kind == LEXEME_PASTE ? "##" : "#";
}

const char *prep_describe(const glsl_preprocessor *pp, prep_lexeme lexeme)
{
    if (lexeme.kind == TOKEN_END)
        return pp->is_in_directive ? "the end of the line" : "the end of the file";

    const char *spelling = prep_spelling(pp, lexeme);
    uint8_t first = (uint8_t)spelling[0];
    if (first < ' ' || first > '~')
        return arena_printf(pp->memory, "the byte 0x%02x", first);
    return lexeme.kind == LEXEME_STRING ? "a string"
                                        : arena_printf(pp->memory, "'%.80s'", spelling);
}
